// The chosen launches, with the sentence on what limits each.

{
    // The launches of one code together, with the limit of a typical one.
    function together(kernels) {
        const total = key => sum(kernels, kernel => kernel[key]), cycles = total('cycles');
        const mean = key => kernels[0][key] == null ? null : sum(kernels, kernel => kernel[key] * kernel.cycles) / cycles;
        return {
            ...typical(kernels),
            kernel_id: null, reused_from: null, launches: kernels.length, cycles, seconds: total('seconds'), energy_j: total('energy_j'),
            ipc: mean('ipc'), occupancy_percent: mean('occupancy_percent'),
            avg_w: total('energy_j') / total('seconds'), max_w: most(kernels, kernel => kernel.max_w),
        };
    }

    const nameCell = ({code, finding, kernel_id, start_s, end_s}) => [
        html('div', {class: 'clip', title: code.name}, swatch(code.colour),
            html('b', choosing(kernel_id && launches.size > codes.size ? {code, times: [start_s, end_s]} : {code}), code.short_name)),
        soft(finding)];

    const columns = [
        {title: '#', key: 'kernel_id', style: 'text'},
        {title: 'Kernel, and what limits it', key: 'name', style: 'wide', text: row => `${row.code.short_name} ${row.finding}`, cell: nameCell},
        {title: 'Limit', key: 'limited_by', style: 'text'},
        {title: 'Copy of', key: 'reused_from', note: 'The launch whose result --tolerance reused'},
        {title: 'Launches', key: 'launches', format: whole},
        {title: 'Cycles', key: 'cycles', format: whole},
        {title: 'Time', key: 'seconds', format: seconds},
        {title: 'IPC', key: 'ipc', format: digits, note: 'Warp instructions per cycle, on the whole chip'},
        {title: 'Occupancy', key: 'occupancy_percent', format: percent, note: `Resident warps, of those that an active ${coreNoun} can hold`},
        {title: 'Power', key: 'avg_w', format: watts},
        {title: 'Peak', key: 'max_w', format: watts},
        {title: 'Energy', key: 'energy_j', format: joules},
    ];
    for (const launch of data.kernels) launch.name = launch.code.name;

    addCard({id: 'kernels', order: 90, title: 'Kernels', link: 'Kernels', shown: !isPulp, draw(card) {
        const forms = [{label: 'Launches of a kernel together', grouped: true}, {label: 'Each launch'}];
        const {grouped} = chosenIn(card, forms.slice(launches.size > codes.size ? 0 : 1));
        card.note = 'Click a heading to sort, or a name to choose it.';
        return sortableTable(card, grouped ? groupsOf(view.launches, launch => launch.code).map(together) : view.launches,
            columns, {sortBy: 'cycles'});
    }});
}
