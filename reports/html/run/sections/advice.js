// What to change: the changes that `advise` replayed, by the time that they saved.

addCard({id: 'advice', order: 15, title: 'What to change', link: 'Advice', shown: data.advice.length > 0, draw(card) {
    const rows = [...view.codes.size === codes.size ? data.advice.filter(row => row.code_id == null) : [], ...rowsOfCodes(data.advice)]
        .map(row => ({...row, kernel: codes.size > 1 ? codes.get(row.code_id)?.short_name ?? 'The whole program' : null}));
    card.note = `Each was replayed by itself, so the gains do not add up.${noteOfCodes()}`;
    return sortableTable(card, rows, [
        {title: 'Kernel', key: 'kernel', style: 'text'},
        {title: 'Change', key: 'description', style: 'wide', text: row => `${row.description} ${row.options}`,
            cell: row => [row.description, html('div', {class: 'code soft'}, row.options)]},
        {title: 'PC', key: 'pc', format: hexadecimal}, {title: 'Line', key: 'source_line'},
        {title: 'Time saved', key: 'seconds_saved', format: seconds},
        !isPulp && {title: 'Of the run', key: 'program_saved_percent', format: percent, note: "Of the whole run's time"},
        {title: 'Of its time', key: 'time_saved_percent', format: percent, note: isPulp ? null : "Of the kernel's time after its launch"},
        {title: 'Of its energy', key: 'energy_saved_percent', format: percent},
    ].filter(Boolean), {sortBy: 'seconds_saved', pageRows: 6});
}});
