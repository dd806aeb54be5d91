// Numbers and names as people read them. What a machine does not have is null, and shows as a dash.

const MISSING = '\u2013';
const orMissing = format => value => value == null || !isFinite(value) ? MISSING : format(value);

const digits = orMissing(value => String(Number(value.toPrecision(3))));
const whole = orMissing(new Intl.NumberFormat('en-US', {maximumFractionDigits: 0}).format);
const percent = orMissing(value =>
    value > 0 && value < 0.05 ? '<0.1%' : `${value.toFixed(value && Math.abs(value) < 9.95 ? 1 : 0)}%`);
const signedPercent = orMissing(value => `${value >= 0.05 ? '+' : value <= -0.05 ? '\u2212' : ''}${Math.abs(value).toFixed(1)}%`);
const hexadecimal = orMissing(value => value.toString(16).padStart(4, '0'));
const counted = (count, noun, plural = `${noun}s`) => `${whole(count)} ${count === 1 ? noun : plural}`;

const withUnit = unit => (value, precision = 3) => orMissing(() => {
    const rounded = Number(value.toPrecision(precision));
    const power = rounded ? Math.max(-5, Math.min(5, Math.floor(Math.log10(Math.abs(rounded)) / 3))) : 0;
    const prefix = ['f', 'p', 'n', '\u00b5', 'm', '', 'k', 'M', 'G', 'T', 'P'][power + 5];
    return `${Number((rounded / 1000 ** power).toPrecision(precision))} ${prefix}${unit}`.trim();
})(value);

const [seconds, watts, joules, bytesPerSecond, flopsPerSecond, hertz, short] =
    ['s', 'W', 'J', 'B/s', 'FLOP/s', 'Hz', ''].map(withUnit);

const squareMillimetres = orMissing(value => `${digits(value)} mm\u00b2`);

const clipped = (text, length) => text.length > length ? `${text.slice(0, Math.max(0, length - 1))}\u2026` : text;

const baseName = path => path.split('/').pop();

const titleOf = run =>
    run.label ?? (run.trace ? baseName(run.trace.replace(/\/(kernelslist(\.g)?|(run|trace)\.log(\.\w+)?)?$/, '')) : `Run ${run.run_id}`);

const sum = (rows, of) => rows.reduce((total, row) => total + (of(row) ?? 0), 0);
const most = (rows, of) => rows.reduce((best, row) => Math.max(best, of(row) ?? -Infinity), -Infinity);
const least = (rows, of) => -most(rows, row => of(row) == null ? null : -of(row));

const rowWithMost = (rows, of) => rows.reduce((best, row) => of(row) > of(best) ? row : best);

function groupsOf(rows, keyOf) {
    const groups = new Map();
    for (const row of rows) groups.get(keyOf(row))?.push(row) ?? groups.set(keyOf(row), [row]);
    return [...groups.values()];
}
