// A table that sorts by any column, filters by the text that it shows, and draws one page of rows at a time.

// A column has a `title` and a `key`. Optional: `text(row)` or a `format` of the value, a `cell(row, text)` that dresses
// that text, a `note`, and a `style`: "text" or "wide".
function sortableTable(card, rows, allColumns, {sortBy, pageRows = 10}) {
    const columns = allColumns.filter(column => rows.some(row => row[column.key] != null));
    const state = card.state.table ??= {key: sortBy, descending: true, first: 0, filter: ''};
    const body = html('tbody'), position = soft('');
    const previous = html('button', {onclick: () => update({first: state.first - pageRows})}, 'Previous');
    const next = html('button', {onclick: () => update({first: state.first + pageRows})}, 'Next');
    const sort = column =>
        update({key: column.key, descending: state.key === column.key ? !state.descending : !column.style, first: 0});
    const headers = columns.map(column => html('th', {
        class: column.style && 'text', title: column.note, tabindex: 0,
        onclick: () => sort(column), onkeydown: event => event.key === 'Enter' ? sort(column) : undefined,
    }, column.title));

    function compare(rowA, rowB) {
        const a = rowA[state.key], b = rowB[state.key];
        if (a == null || b == null) return (a == null) - (b == null);
        return ((a > b) - (a < b)) * (state.descending ? -1 : 1);
    }

    const textOf = (row, {key, text, format}) => String(text ? text(row) : format ? format(row[key]) : row[key] ?? MISSING);
    const cell = (row, column) => html('td', {class: column.style}, (column.cell ?? ((_, text) => text))(row, textOf(row, column)));
    let texts;

    function found() {
        const wanted = state.filter.trim().toLowerCase();
        if (wanted) texts ??= rows.map(row => columns.map(column => textOf(row, column)).join('\n').toLowerCase());
        return rows.filter((_, i) => !wanted || texts[i].includes(wanted)).sort(compare);
    }

    function update(change) {
        Object.assign(state, change);
        const all = found();
        if (state.first >= all.length) state.first = 0;
        const page = all.slice(state.first, state.first + pageRows), last = state.first + page.length;
        body.replaceChildren(...page.map(row => html('tr', {}, columns.map(column => cell(row, column)))));
        position.textContent = last ? `${whole(state.first + 1)} to ${whole(last)} of ${whole(all.length)}` : 'No match';
        previous.disabled = state.first === 0;
        next.disabled = last === all.length;
        columns.forEach((column, i) => {
            headers[i].ariaSort = column.key !== state.key ? null : state.descending ? 'descending' : 'ascending';
        });
    }

    update({});
    card.rows = () => found().map(row => Object.fromEntries(columns.map(({key}) => [key, row[key]])));
    const filter = html('input', {
        type: 'search', placeholder: 'Filter', value: state.filter, oninput: event => update({filter: event.target.value, first: 0}),
    });
    return rows.length > 0 && [
        html('div', {class: 'scroll'}, html('table', {}, html('thead', {}, html('tr', {}, headers)), body)),
        (rows.length > pageRows || !!state.filter) && html('div', {class: 'pager'}, filter, position, previous, next)];
}
