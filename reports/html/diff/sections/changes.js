// What moved, the largest change first.

{
    const change = (before, after) => before && after != null ? 100 * (after / before - 1) : null;

    // Kernels or ranges. The bars are the time before and after.
    function addTimes(section, allRows, nameColumns) {
        const rows = allRows.map(row => ({...row, moved_s: Math.abs((row.after_s ?? 0) - (row.before_s ?? 0)),
            time_percent: change(row.before_s, row.after_s), energy_percent: change(row.before_j, row.after_j)}));
        const longest = most(rows, row => Math.max(row.before_s, row.after_s));
        const bars = row => [row.before_s, row.after_s].map((value, i) => bar([{...sides[i], value}], longest, seconds, 'thin'));
        addCard({shown: rows.length > 0, ...section, draw: card => sortableTable(card, rows, [...nameColumns,
            {title: 'Time moved', key: 'moved_s', text: () => '', cell: bars},
            {title: 'Time before', key: 'before_s', format: seconds}, {title: 'After', key: 'after_s', format: seconds},
            {title: 'Change', key: 'time_percent', format: signedPercent},
            {title: 'Energy before', key: 'before_j', format: joules}, {title: 'After', key: 'after_j', format: joules},
            {title: 'Change', key: 'energy_percent', format: signedPercent}], {sortBy: 'moved_s'})});
    }

    addTimes({id: 'ranges', order: 20, title: 'Layers and operators', link: 'Layers'}, data.ranges, [{title: 'Range', key: 'path', style: 'wide'}]);
    addTimes({id: 'kernels', order: 30, title: 'Kernels', link: 'Kernels'}, sides[0].machine === 'pulp' ? [] : data.kernels, [
        {title: 'Kernel', key: 'name', style: 'wide', text: row => row.short_name, cell: (row, text) => html('b', {title: row.name}, text)},
        {title: 'Launches', key: 'launches', format: whole}]);

    addCard({id: 'components', order: 40, title: 'Energy by component', link: 'Energy', half: true, shown: data.component.length > 0, draw(card) {
        const rows = data.component.slice(0, 12).map(row => ({...row, moved_j: row.after_j - row.before_j}));
        const largest = Math.abs(rows[0].moved_j), signs = palette([['', 'Less', 'green'], ['', 'More', 'red']]);
        card.note = 'The largest changes. A percentage is of the component\u2019s energy before.';
        card.rows = () => data.component;
        return [caption('', signs), html('div', {class: 'bars'}, rows.map(row => [
            html('span', {class: 'clip', title: row.component}, row.meaning ?? row.component),
            bar([{...signs[+(row.moved_j > 0)], value: Math.abs(row.moved_j)}], largest, joules),
            html('span', {}, joules(row.moved_j)), soft(signedPercent(row.change_percent))]))];
    }});

    const addValues = (section, rows, name, format) => addCard({...section, half: true, shown: rows.length > 0, draw: card => sortableTable(card, rows, [
        {...name, style: 'text'}, {title: 'Before', key: 'before', format}, {title: 'After', key: 'after', format},
        {title: 'Change', key: 'change_percent', format: signedPercent}], {})});

    addValues({id: 'counters', order: 50, title: 'Counters', link: 'Counters'}, data.counter, {title: 'Counter', key: 'counter'}, short);
    addValues({id: 'settings', order: 60, title: 'Keys of the model'}, data.settings, {title: 'Key', key: 'key'});
}
