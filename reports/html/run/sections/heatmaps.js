// SMs and DRAM channels, with a column for each stretch of time, launch or kernel: the finest that the run has.

{
    const heat = share => ({fill: colour('hot'), fillOpacity: 0.06 + 0.94 * share});
    const allColumns = data.heat_columns.map(column => ({...column, code: codes.get(column.code_id)}));

    function titleOfColumn({code, kernel_id, launches, start_s, end_s}) {
        const name = isPulp ? 'the program' : code?.short_name ?? 'several kernels';
        if (run.has_interval_units) return `${name}, ${seconds(start_s)} to ${seconds(end_s)}`;
        return isPulp ? name : `${name}, ${kernel_id ? `launch ${kernel_id}` : counted(launches, 'launch', 'launches')}`;
    }

    function chosenColumns() {
        const ids = new Set(view.launches.map(launch => launch.kernel_id)), {start_s, end_s} = view.total;
        return allColumns.filter(column => (column.kernel_id ? ids.has(column.kernel_id) : !column.code || view.codes.has(column.code)) &&
            (!run.has_interval_units || column.end_s > start_s + INSTANT_S && column.start_s < end_s - INSTANT_S));
    }

    const describe = (map, cell) => tooltip(() => [`${map.noun} ${cell.unit}, in ${titleOfColumn(cell.column)}`,
        map.metrics.map(metric => [metric.label, metric.format(cell[metric.key])])]);

    // With only one column, each unit is a tile that shows its value.
    function drawTiles(map, [column], cells, metric, top, width) {
        const square = Math.ceil(Math.sqrt(map.units)), even = [0, 1, 2, 3].find(more => map.units % (square + more) === 0);
        const across = Math.min(square + (even ?? 0), Math.floor(width / 50));
        const tileWidth = width / across, down = Math.ceil(map.units / across), tileHeight = Math.max(24, Math.min(56, 260 / down));
        const byUnit = new Map(cells.map(cell => [cell.unit, cell]));
        return chart(width, down * tileHeight, {}, Array.from({length: map.units}, (_, unit) => {
            const cell = byUnit.get(unit) ?? {unit, column}, value = cell[metric.key] ?? 0;
            const x = unit % across * tileWidth, y = Math.floor(unit / across) * tileHeight;
            return svg('g', describe(map, cell),
                svg('rect', {x, y, width: tileWidth - 2, height: tileHeight - 2, rx: 3, style: heat(value / top)}),
                label(x + tileWidth / 2 - 1, y + tileHeight / 2 + 3, metric.format(value), 'middle',
                    {style: {fill: value > 0.6 * top ? '#fff' : colour('ink')}}));
        }));
    }

    // Neighbouring columns of one kernel share a band with its name.
    function drawNames(columns, x) {
        let band = 0;
        return groupsOf(columns, column => band += column.code !== columns[columns.indexOf(column) - 1]?.code).map(([first, ...rest]) => {
            const left = x(columns.indexOf(first)), width = x(1 + rest.length) - x(0), {code} = first;
            return svg('g', {class: 'kernel', ...tooltip(() => [code?.name ?? 'Several kernels', []])},
                svg('rect', {x: left, width: width - (width > 4), height: 18, style: {fill: code?.colour ?? colour('pale')}}),
                code && width > 30 && label(left + 4, 13, clipped(code.short_name, Math.floor((width - 6) / 6.2)), 'start'));
        });
    }

    function drawGrid(map, columns, cells, metric, top, width) {
        const height = 270, x = linearScale([0, columns.length], [32, width], Math.min(columns.length, width / 90));
        const y = linearScale([0, map.units], [isPulp ? 0 : 20, height - 20], Math.min(8, map.units));
        const tick = column => run.has_interval_units ? seconds(column.start_s) : column.kernel_id ? `#${column.kernel_id}` : '';
        return chart(width, height, {'shape-rendering': 'crispEdges'}, !isPulp && drawNames(columns, x),
            svg('rect', {x: x.from, y: y.from, width: x.to - x.from, height: y.to - y.from, style: heat(0)}),
            cells.filter(cell => cell[metric.key] > 0).map(cell => svg('rect', {x: x(columns.indexOf(cell.column)), y: y(cell.unit),
                width: x(1) - x(0), height: y(1) - y(0), style: heat(cell[metric.key] / top), ...describe(map, cell)})),
            y.ticks.filter(unit => Number.isInteger(unit) && unit < map.units).map(
                unit => label(x.from - 7, Math.max(9, y(unit + 0.5) + 4), unit, 'end')),
            x.ticks.filter(i => columns[i] && x(i) < width - 40).map(i => label(x(i), height - 5, tick(columns[i]), 'start')));
    }

    function drawKey(columns, metric, top) {
        const shown = [...new Set(columns.map(column => column.code))].filter(Boolean);
        const ramp = chart(90, 9, {class: 'ramp'}, Array.from({length: 10}, (_, i) => svg('rect', {x: 9 * i, width: 9, height: 9, style: heat(i / 9)})));
        return [shown.length > 2 && legend(shown.slice(0, 12).map(code => ({label: code.short_name, colour: code.colour}))),
            html('div', {class: 'caption'}, html('h3', {}, metric.label), columns.length === 1 && !isPulp && soft(`in ${titleOfColumn(columns[0])}`),
                html('div', {class: 'legend'}, html('span', {}, metric.format(0)), ramp, html('span', {}, metric.format(top))))];
    }

    function addHeatMap(section, map) {
        const byId = new Map(allColumns.map(column => [column.column_id, column]));
        for (const cell of map.cells) cell.column = byId.get(cell.column_id);
        map.metrics = map.metrics.filter(Boolean).map(([key, label, format]) => ({key, label, format}))
            .filter(metric => map.cells.some(cell => cell[metric.key] > 0));
        addCard({...section, half: true, shown: map.metrics.length > 0, draw(card) {
            const columns = chosenColumns(), cells = map.cells.filter(cell => columns.includes(cell.column));
            const metric = chosenIn(card, map.metrics), top = most(cells, cell => cell[metric.key]);
            card.note = run.has_interval_units ? null : isPulp ? 'Over the whole program.' :
                `After the launch${sum(allColumns, column => column.launches) < launches.size ? ', in the launches that were kept by SM' : ''}.`;
            card.rows = () => cells.map(({column_id, column, ...values}) => ({of: titleOfColumn(column), ...values}));
            return top > 0 && [(columns.length > 1 ? drawGrid : drawTiles)(map, columns, cells, metric, top, card.width), drawKey(columns, metric, top)];
        }});
    }

    addHeatMap({id: 'sms', order: 70, title: isNvidia ? 'SMs' : 'Cores'}, {
        cells: data.sms, units: run.sms, noun: isNvidia ? 'SM' : 'Core', metrics: [
            ['ipc', 'Instructions per cycle', digits], !isPulp && ['warps', 'Resident warps', digits],
            !isPulp && ['lanes', 'Active lanes', digits], ['dynamic_w', 'Dynamic power', watts]],
    });
    addHeatMap({id: 'channels', order: 80, title: 'DRAM channels'}, {
        cells: data.channels.filter(cell => cell.busy_percent != null), units: run.channels, noun: 'Channel', metrics: [
            ['busy_percent', 'Data bus, of its cycles', value => `${digits(value)}%`],
            ['row_hit_percent', 'Row hits, of accesses', percent], ['l2_read_hits', 'L2 read hits', short]],
    });
}
