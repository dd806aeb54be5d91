// The functions, source lines and instructions at which warps wait longest or spend the most energy.

{
    const codeCell = (_, text) => html('div', {class: 'code clip', title: text}, text);
    const nameColumn = (title, key) => ({title, key, style: 'text', text: row => clipped(row[key] ?? '', 32)});
    const STALLS = SLOTS.filter(slot => slot.key !== 'issued' && slot.key !== 'idle');
    const accesses = {
        nvidia: ['Sectors', 'Per global or local request', 'shared memory'],
        vortex: ['Lines', 'Cache lines per request', 'local memory'], pulp: [null, null, 'the TCDM']}[run.machine];

    function addTable(section, allRows, columns, note = '') {
        addCard({...section, shown: allRows.length > 0, draw(card) {
            const stallCycles = sum([...view.codes], code => code.stall_cycles);
            const rows = rowsOfCodes(allRows).map(row => ({...row, kernel: view.codes.size > 1 ? codes.get(row.code_id).short_name : null,
                stall_percent: 100 * row.stall_cycles / stallCycles, caused_percent: 100 * row.caused_cycles / stallCycles}));
            const longest = most(rows, row => row.stall_cycles);
            card.note = note + noteOfCodes();
            return rows.length > 0 && [
                html('div', {class: 'caption'}, legend(STALLS.filter(stall => rows.some(row => row[stall.key] > 0)))),
                sortableTable(card, rows, [nameColumn('Kernel', 'kernel'), ...columns,
                    {title: 'Executions', key: 'warp_insts', format: short},
                    {title: accesses[0], key: 'sectors_per_request', format: digits, note: accesses[1]},
                    {title: 'Conflicts', key: 'bank_conflicts', format: short, note: `Extra passes through the banks of ${accesses[2]}`},
                    {title: 'Stall cycles', key: 'stall_cycles', text: () => '', cell: row => bar(partsOf(row, STALLS), longest, short)},
                    {title: 'Of all stalls', key: 'stall_percent', format: percent, note: 'Its share of the stall cycles of what is chosen'},
                    {title: 'Caused', key: 'caused_percent', format: percent, note: 'The share of them that waited for its results'},
                    {title: 'Energy', key: 'dynamic_energy_j', format: joules, note: 'Dynamic energy, with the memory traffic that it causes'},
                ], {sortBy: 'stall_percent'})];
        }});
    }

    addTable({id: 'functions', order: 95, title: 'Hottest functions', link: 'Functions'}, data.functions,
        [{title: 'Function', key: 'function', style: 'wide', cell: codeCell}]);
    addTable({id: 'lines', order: 100, title: 'Hottest source lines', link: 'Source'}, data.lines, [
        nameColumn('Function', 'function'),
        {title: 'File', key: 'file', style: 'text', text: row => baseName(row.file ?? ''), cell: (row, text) => html('span', {title: row.file}, text)},
        {title: 'Line', key: 'line'},
        {title: 'Source', key: 'text', style: 'wide', text: row => row.text?.trim() ?? '', cell: codeCell},
    ], 'A stall counts at the line that waits, and as caused at the line that it waits for.');
    addTable({id: 'instructions', order: 110, title: 'Hottest instructions', link: 'Instructions'}, data.instructions, [
        nameColumn('Function', 'function'),
        {title: 'PC', key: 'pc', format: hexadecimal, cell: codeCell}, {title: 'Line', key: 'line'},
        {title: 'Instruction', key: 'instruction', style: 'text', cell: codeCell},
        {title: 'Waits most for', key: 'waits_for', style: 'wide', text: row => row.waits_for ?? '', cell: codeCell}]);
}
