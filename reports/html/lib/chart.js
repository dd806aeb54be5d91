// Scales, axes, legends and bars.

const colour = name => `var(--${name})`;
const SERIES_COLOURS = ['blue', 'orange', 'teal', 'violet', 'red', 'green', 'wine', 'slate'].map(colour);
const seriesColour = index => SERIES_COLOURS[index % SERIES_COLOURS.length];

// A scale maps values to pixels, and has `ticks`, `from`, `to` and `invert`.
function linearScale([low, high], [from, to], tickCount = 4) {
    const span = high - low || 1, power = 10 ** Math.floor(Math.log10(span / tickCount));
    const step = power * [1, 2, 2.5, 5, 10].find(factor => factor * power >= span / tickCount * 0.999);
    const ticks = [];
    for (let i = Math.ceil(low / step); i * step <= high + step / 1e6; i++) ticks.push(i * step);
    return Object.assign(value => from + (value - low) / span * (to - from),
        {ticks, from, to, invert: pixel => low + (pixel - from) / (to - from) * span});
}

// Covers the whole powers of ten around its values.
function logScale([low, high], range) {
    const first = Math.floor(Math.log10(low)), last = Math.max(first + 1, Math.ceil(Math.log10(high)));
    const linear = linearScale([first, last], range);
    return Object.assign(value => linear(Math.log10(value)), {
        ticks: Array.from({length: last - first + 1}, (_, i) => 10 ** (first + i)),
        from: linear.from, to: linear.to, invert: pixel => 10 ** linear.invert(pixel),
    });
}

// It has a viewBox, so that it shrinks to fit a printed page.
const chart = (width, height, attributes, ...content) =>
    svg('svg', {width, height, viewBox: `0 0 ${width} ${height}`, ...attributes}, content);

const label = (x, y, text, anchor = 'middle', attributes = {}) =>
    svg('text', {x, y, 'text-anchor': anchor, ...attributes}, text);

const leftAxis = (x, y, format) => y.ticks.map(tick => [
    svg('line', {class: 'grid', x1: x.from, x2: x.to, y1: y(tick), y2: y(tick)}),
    label(x.from - 7, y(tick) + 4, format(tick), 'end')]);

const bottomAxis = (x, y, format, title) => [
    x.ticks.map(tick => [svg('line', {class: 'grid', x1: x(tick), x2: x(tick), y1: y.from + 4, y2: y.to}),
        label(x(tick), y.from + 16, format(tick), x(tick) > x.to - 20 ? 'end' : 'middle')]),
    title && label((x.from + x.to) / 2, y.from + 32, title)];

const polyline = (points, stroke, attributes = {}) =>
    svg('polyline', {class: 'line', points: points.join(' '), style: {stroke}, ...attributes});

// The corners of a line that holds each row's value from its `start_s` to its `end_s`.
const steps = (rows, x, y, valueOf) => rows.flatMap((row, i) => [row.start_s, row.end_s].map(
    time => `${x(time).toFixed(1)},${y(valueOf(row, i)).toFixed(1)}`));

const legend = series =>
    html('div', {class: 'legend'}, series.map(one => html('span', {}, swatch(one.colour), one.label)));

const caption = (title, series = []) => html('div', {class: 'caption'}, html('h3', {}, title), legend(series));

const palette = rows => rows.map(([key, label, name]) => ({key, label, colour: colour(name)}));

// The entries of a palette that a row has values for.
const partsOf = (row, series) => series.map(one => ({...one, value: row[one.key]})).filter(part => part.value != null);

// One bar of `parts`, each with a label, value and colour. It is full at the value `full`.
function bar(parts, full, format, size = '') {
    const shown = parts.filter(part => part.value > 0);
    const describe = () => ['', shown.map(part => [part.label, format(part.value), part.colour])];
    return html('div', {class: `bar ${size}`, ...tooltip(describe)},
        shown.map(part => html('i', {style: {width: `${100 * part.value / full}%`, background: part.colour}})));
}

// A labelled bar for each of `parts`, with its value and its share of their sum.
function barList(parts, format) {
    const longest = most(parts, part => part.value), total = sum(parts, part => part.value);
    return html('div', {class: 'bars'}, parts.map(part => [
        html('span', {class: 'clip', title: part.note}, part.label), bar([part], longest, format),
        html('span', {}, percent(100 * part.value / total)), soft(format(part.value))]));
}
