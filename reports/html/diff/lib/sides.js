// The two runs, each with its label and colour.

const sides = data.runs.map((run, i) => ({...run, label: `${i ? 'After' : 'Before'}: ${titleOf(run)}`, colour: colour(i ? 'blue' : 'slate')}));
document.title = `${data.runs.map(titleOf).join(' \u2192 ')} \u00b7 warpwatt`;
