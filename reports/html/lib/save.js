// Saving a card's charts as SVG or PNG, and its rows as CSV.

function csvOf(rows) {
    const quoted = text => `"${text.replace(/^(?=[ \n]*[=+\-@\t\r])/, "'").replaceAll('"', '""')}"`;
    const line = values => `${values.map(value => typeof value === 'string' ? quoted(value) : value).join(',')}\n`;
    const keys = Object.keys(rows[0] ?? {});
    return line(keys) + rows.map(row => line(keys.map(key => row[key]))).join('');
}

// A chart's copy, in which each shape carries its own style.
function styledCopy(chart) {
    const STYLES = ['fill', 'fill-opacity', 'opacity', 'stroke', 'stroke-width', 'stroke-dasharray', 'paint-order', 'font-size'];
    const copy = chart.cloneNode(true), originals = chart.querySelectorAll('*');
    copy.querySelectorAll('*').forEach((shape, i) => {
        const style = getComputedStyle(originals[i]);
        for (const name of ['class', 'style']) shape.removeAttribute(name);
        for (const name of STYLES) shape.setAttribute(name, style.getPropertyValue(name));
    });
    return copy;
}

// A text node, as one SVG text for each line that it takes. What its box cuts off is left out.
function textLines(node) {
    const range = new Range(), {color, fontSize, fontWeight} = getComputedStyle(node.parentElement);
    const right = node.parentElement.closest('.clip')?.getBoundingClientRect().right ?? Infinity;
    const letters = [...node.data.matchAll(/./gu)].map(({0: letter, index}) => {
        range.setStart(node, index);
        range.setEnd(node, index + letter.length);
        return {letter, box: range.getBoundingClientRect()};
    }).filter(({box}) => box.width > 0 && box.right <= right + 1);
    return groupsOf(letters, ({box}) => box.top).map(line => svg('text', {
        x: line[0].box.left, y: line[0].box.top + 0.8 * line[0].box.height, fill: color, 'font-size': fontSize, 'font-weight': fontWeight,
    }, line.map(({letter}) => letter).join('')));
}

// Legends and bars are HTML, which becomes plain shapes here, so that any program can read the picture.
function shapesOf(node) {
    if (node instanceof Text) return textLines(node);
    const {left: x, top: y, width, height} = node.getBoundingClientRect();
    if (node instanceof SVGElement) return filled(styledCopy(node), {x, y}, []);
    if (node.tagName === 'I') return svg('rect', {x, y, width, height, fill: getComputedStyle(node).backgroundColor});
    return [...node.childNodes].map(shapesOf);
}

// In the light colours, on white, for a paper.
function pictureOf(body) {
    document.documentElement.classList.add('light');
    const box = body.getBoundingClientRect(), [x, y, width, height] = [box.left - 8, box.top - 8, box.width + 16, box.height + 16];
    const picture = svg('svg', {width, height, viewBox: [x, y, width, height].join(' '), 'font-family': getComputedStyle(body).fontFamily},
        svg('rect', {x, y, width, height, fill: '#fff'}), shapesOf(body));
    document.documentElement.classList.remove('light');
    return new XMLSerializer().serializeToString(picture);
}

async function pngOf(picture) {
    const SCALE = 3, image = html('img', {src: `data:image/svg+xml,${encodeURIComponent(picture)}`});
    await image.decode();
    const canvas = html('canvas', {width: SCALE * image.width, height: SCALE * image.height});
    canvas.getContext('2d').drawImage(image, 0, 0, canvas.width, canvas.height);
    return new Promise(resolve => canvas.toBlob(resolve));
}

function saveMenu(card, body) {
    const forms = card.rows && {
        ...!body.querySelector('table') && {SVG: () => pictureOf(body), PNG: () => pngOf(pictureOf(body))}, CSV: () => csvOf(card.rows()),
    };
    async function save(form) {
        const href = URL.createObjectURL(new Blob([await forms[form]()]));
        html('a', {href, download: `${card.id}.${form.toLowerCase()}`}).click();
    }
    return forms && html('span', {class: 'save'},
        Object.keys(forms).map(form => html('button', {title: `Save as ${form}`, onclick: () => save(form)}, form)));
}
