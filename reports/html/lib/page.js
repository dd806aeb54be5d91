// A page is a list of cards. Each file in sections/ adds its own, from the rows of the queries in data/.

// A result comes as its columns' names and then its rows. [N] stands for the N-th distinct text, counted from 0.
function unpacked([columns, ...rows]) {
    const texts = [];
    return rows.map(values => {
        const row = {};
        values.forEach((value, i) => {
            if (typeof value === 'string') texts.push(value);
            row[columns[i]] = Array.isArray(value) ? texts[value[0]] : value;
        });
        return row;
    });
}

// data.NAME is the result of data/NAME.sql: an array of rows.
const data = Object.fromEntries([...document.querySelectorAll('script[data-name]')].map(
    script => [script.dataset.name, unpacked(JSON.parse(script.textContent))]));

const cards = [];

// A card has an `id`, a `title`, its `order` on the page, and `draw(card)`, which returns its content, or nothing if it
// has none just now. Optional: a `link` in the top bar, `half` the width, and `shown`.
// `draw` reads `card.width`, and keeps what the reader has set in `card.state`. It may set `card.note`, add to
// `card.controls`, and set `card.rows` to a function that gives the rows to save as CSV.
function addCard(card) {
    if (card.shown ?? true) cards.push({...card, state: {}, element: html('section', {id: card.id, class: card.half && 'half'})});
}

// Gives the card a drop-down list of choices, each with a `label`, and returns the one that is chosen.
function chosenIn(card, choices) {
    const index = card.state.choice ?? 0;
    if (choices.length > 1) card.controls.push(dropDown(card.title, choices.map(choice => choice.label), index, choice => {
        card.state.choice = choice;
        drawCard(card);
    }));
    return choices[index];
}

function drawCard(card) {
    const {element} = card, inputs = () => [...element.querySelectorAll('input, select, button')];
    const focused = inputs().indexOf(document.activeElement), scrolled = element.querySelector('.scroll')?.scrollLeft;
    Object.assign(card, {controls: [], note: null, rows: null});
    const body = html('div', {}, card.draw(card) || soft('Nothing in what is chosen.'));
    const header = html('header', {}, html('h2', {}, card.title), html('p', {}, card.note), card.controls, saveMenu(card, body));
    element.replaceChildren(...card.title ? [header, body] : [body]);
    if (scrolled) element.querySelector('.scroll')?.scrollTo(scrolled, 0);
    inputs()[focused]?.focus({preventScroll: true});
}

function drawPage() {
    const scrolled = scrollY;
    for (const card of cards) card.width = parseInt(getComputedStyle(card.element).width);
    cards.forEach(drawCard);
    scrollTo(0, scrolled);
}

addEventListener('DOMContentLoaded', () => {
    cards.sort((a, b) => a.order - b.order);
    document.querySelector('#links').append(...cards.filter(card => card.link).map(card => html('a', {href: `#${card.id}`}, card.link)));
    document.querySelector('main').append(...cards.map(card => card.element));
    let width;
    const fit = () => {
        if (width !== (width = document.body.clientWidth)) drawPage();
    };
    fit();
    new ResizeObserver(() => requestAnimationFrame(fit)).observe(document.body);
});
