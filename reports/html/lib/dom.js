// Building elements. Strings become text nodes and never markup, so users' text stays text.

function filled(element, {style = {}, ...attributes}, children) {
    for (const [name, value] of Object.entries(attributes)) {
        if (name.startsWith('on')) element[name] = value;
        else if (value != null && value !== false) element.setAttribute(name, value);
    }
    Object.assign(element.style, style);
    for (const child of children.flat(Infinity)) if (child != null && child !== false) element.append(child);
    return element;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
    filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

const soft = text => html('span', {class: 'soft'}, text);
const swatch = colour => html('i', {class: 'swatch', style: {background: colour}});
const fact = (name, value) => value != null && html('span', {}, `${name} `, html('b', {}, value));
const tile = (name, value, note) =>
    value !== MISSING && html('div', {}, html('span', {}, name), html('b', {}, value), html('span', {}, note));
const caveatList = rows => rows.map(row => html('p', {class: 'warning'}, html('b', {}, 'Caveat: '), row.caveat));

// A drop-down list of labels.
const dropDown = (name, labels, chosen, onChoice) =>
    html('select', {'aria-label': name, onchange: event => onChoice(event.target.selectedIndex)},
        labels.map((label, index) => html('option', {selected: index === chosen}, label)));

// `lines` are [label, value, colour]; the colour is optional, and a line with no value is left out.
function showTooltip(event, title, lines) {
    const tip = document.getElementById('tooltip');
    tip.replaceChildren(html('b', {}, title), ...lines.filter(([, value]) => value != null && value !== MISSING).map(
        ([label, value, colour]) => html('p', {}, colour && swatch(colour), soft(label), html('span', {}, value))));
    Object.assign(tip, {hidden: false}).style.left = 0;
    const right = event.clientX + 16;
    tip.style.left = `${Math.max(4, right + tip.offsetWidth < innerWidth ? right : right - 32 - tip.offsetWidth)}px`;
    tip.style.top = `${Math.max(4, Math.min(event.clientY + 16, innerHeight - tip.offsetHeight - 8))}px`;
}

function hideTooltip() {
    document.getElementById('tooltip').hidden = true;
}

// Attributes that give an element a tooltip. `describe` returns its title and lines, given the event.
// A finger has no hovering, so its tooltip stays until the next touch or scroll.
function tooltip(describe) {
    const show = event => showTooltip(event, ...describe(event));
    return {onpointermove: show, onpointerdown: show, onpointerleave(event) { if (event.pointerType !== 'touch') hideTooltip(); }};
}
for (const type of ['pointerdown', 'pointercancel', 'scroll']) addEventListener(type, hideTooltip, {capture: true});
