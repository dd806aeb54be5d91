// Time and energy by layer, operator or other named range.

{
    const NONE = '(no range)';

    // Adds the launches to each of the ranges that `pathsOf` gives for their names.
    function summed(pathsOf) {
        const rows = new Map();
        for (const group of groupsOf(view.launches, launch => launch.path)) {
            for (const path of pathsOf((group[0].path ?? NONE).split('/'))) {
                const row = rows.get(path) ?? rows.set(path, {path, launches: 0, seconds: 0, energy_j: 0}).get(path);
                row.launches += group.length;
                for (const key of ['seconds', 'energy_j']) row[key] += sum(group, launch => launch[key]);
            }
        }
        const [allSeconds, allJoules] = ['seconds', 'energy_j'].map(key => sum(view.launches, launch => launch[key]));
        return [...rows.values()].map(row => ({...row, avg_w: row.energy_j / row.seconds,
            time_percent: 100 * row.seconds / allSeconds, energy_percent: 100 * row.energy_j / allJoules}));
    }

    const forms = [
        {label: 'Ranges, with those within them', choosable: true, pathsOf: names => names.map((_, i) => names.slice(0, i + 1).join('/'))},
        {label: 'Innermost ranges, by name', pathsOf: names => names.slice(-1)}];

    addCard({id: 'ranges', order: 88, title: 'Layers and operators', link: 'Layers', shown: data.kernels.some(launch => launch.path), draw(card) {
        const {pathsOf, choosable} = chosenIn(card, forms);
        const nameCell = ({path}) => html('span', choosable && path !== NONE ? choosing({path}) : {},
            soft(path.replace(/[^/]*$/, '').replaceAll('/', ' / ')), html('b', {}, baseName(path)));
        card.note = 'Shares are of all the chosen launches.';
        return sortableTable(card, summed(pathsOf), [
            {title: 'Range', key: 'path', style: 'wide', cell: nameCell},
            {title: 'Launches', key: 'launches', format: whole},
            {title: 'Time', key: 'seconds', format: seconds}, {title: 'Of the time', key: 'time_percent', format: percent},
            {title: 'Power', key: 'avg_w', format: watts},
            {title: 'Energy', key: 'energy_j', format: joules}, {title: 'Of the energy', key: 'energy_percent', format: percent},
        ], {sortBy: 'seconds'});
    }});
}
