// A sweep. Its sections stand above the run's own.

{
    const [sweep] = data.sweep;
    const times = orMissing(value => `${Number(value.toPrecision(4))}\u00d7`);
    const ratio = orMissing(value => `${value.toFixed(3)}\u00d7`);
    const TIME = {label: 'Time', colour: colour('blue')}, ENERGY = {label: 'Energy', colour: colour('orange')};

    // Covers the values with a margin, and at least 4% of their size, so that noise does not look like a trend.
    function scaleAround(values, range, tickCount) {
        const low = least(values, value => value), high = most(values, value => value);
        const margin = Math.max(0.06 * (high - low), 0.02 * Math.abs(high));
        return linearScale([low - margin, high + margin], range, tickCount);
    }

    const dot = (cx, cy, r, fill, describe) => svg('circle', {cx, cy, r, style: {fill}, ...tooltip(describe)});

    // A design's name without its last key, and that key's value if it is a number.
    function lastKey(row) {
        const [, rest = row.design, value] = row.design.match(/^(.*?)\s*\S+=(\S+)$/) ?? [];
        return {rest, value: Number(value) || 0};
    }

    // The best of the front, and the rows that are as good to within their spread, or else to the digits shown.
    function winner(front, rows, cost) {
        const row = rowWithMost(front, one => -cost(one));
        const margin = other => Math.max(0.05, row.spread_percent ?? 0, other.spread_percent ?? 0) / 100;
        return {row, ties: rows.filter(other => other !== row && cost(other) <= cost(row) * (1 + margin(other)))};
    }

    function drawTrade(rows, width) {
        const [time, energy] = rows[0].run_id ? [value => seconds(value, 4), value => joules(value, 4)] : [times, times];
        const height = 360, x = scaleAround(rows.map(row => row.time), [64, width], width / 100);
        const y = scaleAround(rows.map(row => row.energy), [height - 38, 20], 6);
        const front = rows.filter(row => row.on_front).sort((a, b) => a.time - b.time);
        // Designs that differ only in their last key are joined, while they are few enough to tell apart.
        const kin = groupsOf([...rows].sort((a, b) => lastKey(a).value - lastKey(b).value), row => lastKey(row).rest);
        const families = kin.length > 1 && kin.length <= 7 && kin.length < rows.length ?
            kin.map((members, i) => ({members, label: lastKey(members[0]).rest, colour: seriesColour(i < 4 ? i : i + 1)})) : [];
        const smallest = least(rows, row => row.area_mm2), largest = most(rows, row => row.area_mm2), areasDiffer = smallest < largest;
        const at = row => [x(row.time), y(row.energy)];
        const point = (row, r, paint) => dot(...at(row), areasDiffer ? 2.5 + 3 * (row.area_mm2 - smallest) / (largest - smallest) : r, paint,
            () => [row.design, [['Time', time(row.time)], ['Energy', energy(row.energy)], ['Area', squareMillimetres(row.area_mm2)], ['Run', whole(row.run_id)]]]);
        const marks = [['Fastest', 'blue', row => row.time], ['Least energy \u00d7 delay', 'violet', row => row.time * row.energy],
            ['Least energy', 'green', row => row.energy]].map(([title, name, cost]) => ({title, paint: colour(name), ...winner(front, rows, cost)}));
        return html('div', {}, caption('', [...families, {label: 'Pareto front', colour: colour('red')}]),
            chart(width, height, {}, leftAxis(x, y, energy), label(0, 10, 'Energy', 'start'),
                areasDiffer && label(width, 10, `Dots grow with the area, from ${digits(smallest)} to ${squareMillimetres(largest)}`, 'end'),
                bottomAxis(x, y, time, rows[0].run_id ? 'Time' : 'Time, against the baseline'),
                families.map(family => [polyline(family.members.map(at), family.colour, {opacity: 0.4}),
                    family.members.map(row => point(row, 3, family.colour))]),
                !families.length && rows.map(row => point(row, 3, colour('grey'))),
                polyline(front.map(at), colour('red')),
                marks.map(({row, paint}, i) => svg('circle',
                    {cx: x(row.time), cy: y(row.energy), r: 8 + 2 * i, style: {fill: 'none', stroke: paint, strokeWidth: 1.5}})),
                front.map(row => point(row, 4.5, colour('red')))),
            marks.map(({title, paint, row, ties}) => html('div', {}, swatch(paint), soft(`${title}: `), row.design, ties.length > 0 &&
                soft(`, tied with ${ties.length > 2 ? `${ties.length} others` : ties.map(tie => tie.design).join(' and ')}`))));
    }

    // `series` have a colour and a `key` of the rows. Values that are not numbers stand at equal steps.
    // The upright axis covers `allRows`, so that charts side by side share it.
    function drawLines(rows, valueKey, series, {width, height, title, describe, allRows = rows}) {
        const numeric = rows.every(row => typeof row[valueKey] === 'number');
        const places = rows.map((row, i) => numeric ? row[valueKey] : i), spare = numeric ? 0.04 * (places.at(-1) - places[0]) : 0.5;
        const x = linearScale([places[0] - spare, places.at(-1) + spare], [52, width]);
        if (!numeric || rows.length <= 4) x.ticks = places;
        const y = scaleAround(series.flatMap(one => allRows.map(row => row[one.key])), [height - 38, 8], 4);
        const tick = place => numeric ? String(Number(place.toPrecision(6))) : clipped(String(rows[place][valueKey]), width / rows.length / 7);
        return chart(width, height, {}, leftAxis(x, y, times), bottomAxis(x, y, tick, title), series.map(one => [
            numeric && polyline(rows.map((row, i) => [x(places[i]), y(row[one.key])]), one.colour),
            rows.map((row, i) => dot(x(places[i]), y(row[one.key]), row === one.best ? 7 : 3, one.colour, () => describe(row)))]));
    }

    function drawClocks(rows, width) {
        const top = rows.at(-1), relative = rows.map(row => ({...row, time: row.seconds / top.seconds, energy: row.energy_j / top.energy_j,
            edp: row.energy_j * row.seconds / top.energy_j / top.seconds}));
        const best = key => relative.reduce((a, b) => b[key] < a[key] ? b : a);
        const at = row => `least at ${row.clock_mhz} MHz, ${digits(row.voltage)} V`;
        const series = [{...TIME, key: 'time'}, {...ENERGY, key: 'energy', best: best('energy'), label: `Energy: ${at(best('energy'))}`},
            {key: 'edp', colour: colour('violet'), best: best('edp'), label: `Energy \u00d7 delay: ${at(best('edp'))}`}];
        return html('div', {}, caption(top.others, series), drawLines(relative, 'clock_mhz', series, {width, height: 280, title: 'Core clock, MHz',
            describe: row => [`${row.clock_mhz} MHz`, [['Voltage', `${digits(row.voltage)} V`], ['Time', seconds(row.seconds)], ['Energy', joules(row.energy_j)]]]}));
    }

    // The groups of rows that a card's list chooses among.
    function chosenRows(card, rows, key, labelOf) {
        const chosen = chosenIn(card, groupsOf(rows, row => row[key]).map(group => ({rows: group, label: labelOf(group[0])}))).rows;
        card.rows = () => chosen;
        return chosen;
    }

    addCard({id: 'sweep', order: -40, link: 'Sweep', title: 'Time against energy', half: true, shown: data.sweep_trade.length > 0, draw(card) {
        card.note = `${sweep.sweep}: ${whole(sweep.complete)} of ${counted(sweep.points, 'point')}${data.region.length ? ', by their measured regions' : ''}`;
        return [caveatList(data.sweep_caveats), drawTrade(chosenRows(card, data.sweep_trade, 'place', row => clipped(row.workload, 40)), card.width)];
    }});

    addCard({id: 'sweep-designs', order: -30, title: 'Designs', half: true, shown: data.sweep_means.length > 0, draw(card) {
        const remark = row => row.is_baseline ? ' (baseline)' : row.within_spread ? ' (time within the spread)' : '';
        card.note = 'Geometric means over the workloads, against the baseline.';
        return sortableTable(card, data.sweep_means, [
            {title: 'Design', key: 'design', style: 'wide', cell: row => [row.design, soft(remark(row))]},
            ...data.sweep_means.some(row => row.workloads !== data.sweep_means[0].workloads) ?
                [{title: 'Workloads', key: 'workloads', format: whole}] : [],
            {title: 'Speed-up', key: 'speedup', format: ratio},
            {title: 'Energy', key: 'energy_ratio', format: ratio},
            {title: 'EDP', key: 'edp_ratio', format: ratio, note: 'Energy times delay'},
            {title: 'Area', key: 'area_mm2', format: squareMillimetres},
        ], {sortBy: 'speedup', pageRows: 12});
    }});

    addCard({id: 'sweep-keys', order: -20, title: 'Sensitivity', half: data.sweep_clocks.length > 0, shown: data.sweep_keys.length > 0, draw(card) {
        const keys = groupsOf(data.sweep_keys, row => row.key), across = Math.max(1, Math.min(keys.length, Math.floor(card.width / 280)));
        const series = [{...TIME, key: 'time_ratio'}, {...ENERGY, key: 'energy_ratio'}];
        card.note = 'Against each key\u2019s first value, with the other keys held. The charts share one scale.';
        card.rows = () => data.sweep_keys;
        return [caption('', series), html('div', {style: {display: 'flex', flexWrap: 'wrap'}}, keys.map(rows =>
            drawLines(rows, 'value', series, {width: Math.floor(card.width / across), height: 280, title: rows[0].key, allRows: data.sweep_keys,
                describe: row => [`${row.key}=${row.value}`,
                    [['Time', times(row.time_ratio) + (row.within_spread ? ', within the spread' : '')], ['Energy', times(row.energy_ratio)], ['Pairs of points', whole(row.pairs)]]]})))];
    }});

    addCard({id: 'sweep-clocks', order: -10, title: 'Best clock', half: true, shown: data.sweep_clocks.length > 0, draw(card) {
        card.note = 'Against the highest clock.';
        return drawClocks(chosenRows(card, data.sweep_clocks, 'rank', row => `${clipped(row.name, 40)} (${clipped(row.workload, 28)})`), card.width);
    }});
}
