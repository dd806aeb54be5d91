// Kernels, power, IPC, scheduler slots and DRAM traffic on one time axis. A drag across it chooses a stretch of time.

{
    const LEFT = 64, hasIntervals = run.interval_cycles != null;
    const perSecond = point => 1 / point.seconds;

    // A series' value is its sum times the track's `scale`. Without intervals, only each launch's mean is known.
    const tracks = [
        {title: hasIntervals ? 'Power' : 'Mean power of each launch', unit: 'w', height: 210, format: watts, peak: 'max_w',
            scale: perSecond, stack: POWER_GROUPS},
        {title: 'Instructions per cycle', unit: 'per_cycle', height: 80, format: digits, peak: 'max_ipc',
            scale: point => 1 / point.cycles, stack: palette([['issued', 'Instructions', 'green']])},
        {title: isPulp ? "Shares of all the cores' cycles" : 'Shares of all scheduler slots', unit: 'percent', height: 130, format: percent,
            top: 100, scale: point => 100 / sum(SLOTS, slot => point[slot.key]), stack: SLOTS},
        {title: 'DRAM traffic', unit: 'bytes_per_s', height: 80, format: bytesPerSecond, scale: point => run.sector_bytes / point.seconds,
            stack: palette([['dram_reads', 'Reads', 'red'], ['dram_writes', 'Writes', 'wine']])},
        data.kernels.some(launch => launch.clock_mhz !== data.kernels[0].clock_mhz) &&
            {title: 'Core clock', unit: 'hz', height: 80, format: hertz, scale: perSecond, stack: palette([['cycles', 'Clock', 'sky']])},
    ].filter((track, i) => track && (hasIntervals || i === 0))
        .map(track => ({...track, stack: track.stack.filter(series => pieces.some(piece => piece[series.key] > 0))}))
        .filter(track => track.stack.length);

    const valuesOf = (track, point) => {
        const scale = track.scale(point);
        return track.stack.map(series => (point[series.key] ?? 0) * scale || 0);
    };
    const totalOf = (track, point) => sum(valuesOf(track, point), value => value);

    // Points that follow each other without a gap.
    function stretchesOf(points) {
        let stretch = 0, end;
        return groupsOf(points, point => {
            stretch += point.start_s > end + INSTANT_S;
            end = point.end_s;
            return stretch;
        });
    }

    // Drawn from the top layer down, each layer reaching the axis, so that no seams show between them.
    function stackedAreas(track, points, x, y) {
        const values = new Map(points.map(point => [point, valuesOf(track, point)]));
        return track.stack.map((series, layer) => svg('polygon', {style: {fill: series.colour}, points: stretchesOf(points).flatMap(stretch => [
            [x(stretch[0].start_s), y.from], ...steps(stretch, x, y, point => sum(values.get(point).slice(0, layer + 1), value => value)),
            [x(stretch.at(-1).end_s), y.from]]).join(' ')})).reverse();
    }

    const meanDots = (track, points, x, y) => points.map(point => svg('circle', {
        cx: x((point.start_s + point.end_s) / 2), cy: y(totalOf(track, point)), r: points.length > 200 ? 1.5 : 4,
        style: {fill: point.peakLaunch.code.colour}}));

    function drawTrack(track, points, x, isLast) {
        const hasPeaks = hasIntervals && track.peak && points.some(point => point[track.peak] > 1.001 * totalOf(track, point));
        const highest = most(points, point => Math.max(totalOf(track, point), hasPeaks ? point[track.peak] : 0));
        const y = linearScale([0, track.top ?? highest * 1.06], [track.height, 6], track.height > 100 ? 5 : 3);
        const edges = isPulp ? data.region.flatMap(region => [region.start_s, region.end_s]) :
            view.launches.length < (x.to - x.from) / 12 ? view.launches.map(launch => launch.start_s) : [];
        const boundaries = edges.map(x).filter(at => at > x.from && at < x.to).map(
            at => svg('line', {class: 'boundary', x1: at, x2: at, y1: 0, y2: y.from}));
        const peaks = hasPeaks && stretchesOf(points).map(stretch => svg('polyline',
            {class: 'line peak', points: steps(stretch, x, y, point => point[track.peak]).join(' ')}));
        const precision = 3 + Math.max(0, Math.ceil(Math.log10(x.invert(x.to) / (x.invert(x.to) - x.invert(x.from)))));
        return [
            caption(track.title, [...hasIntervals && track.stack.length > 1 ? track.stack : [], ...hasPeaks ? palette([['', 'Peak', 'ink']]) : []]),
            chart(x.to, track.height + (isLast ? 22 : 5), tooltip(event => describe(track, points, x, event)),
                leftAxis(x, y, track.format), isLast && bottomAxis(x, {from: y.from, to: y.from}, time => seconds(time, precision)),
                (hasIntervals ? stackedAreas : meanDots)(track, points, x, y), peaks, boundaries),
        ];
    }

    // A pixel may hold many launches. The tooltip is for the highest peak that is under the pointer, and names its kernel.
    function describe(track, points, x, event) {
        const at = event.clientX - event.currentTarget.getBoundingClientRect().left;
        const distance = point => Math.max(0, x(point.start_s) - at, at - x(point.end_s)), nearest = least(points, distance);
        const point = rowWithMost(points.filter(other => distance(other) <= Math.max(nearest, 1)), other => other.max_w);
        const values = valuesOf(track, point), {code, kernel_id} = point.peakLaunch, total = totalOf(track, point);
        const count = new Set(point.parts.map(part => part.launch)).size, launch = `${code.short_name}, launch ${kernel_id}`;
        return [`${seconds(point.start_s, 5)}${isPulp ? '' : `, in ${count > 1 ? `${count} launches` : launch}`}`, [
            ['Most power in', count > 1 ? launch : null], ['Peak', point[track.peak] > 1.001 * total ? track.format(point[track.peak]) : null],
            ['Total', track.stack.length > 1 && !track.top ? track.format(total) : null],
            ...track.stack.map((series, i) => [series.label, track.format(values[i]), series.colour]).reverse()]];
    }

    const describeLaunch = launch => [clipped(launch.code.name, 200), [
        ['Launch', whole(launch.kernel_id)], ['Range', launch.path], ['Copy of launch', launch.reused_from], ['Time', seconds(launch.seconds)],
        ['Power', watts(launch.avg_w)], ['Energy', joules(launch.energy_j)], ['Limit', launch.limited_by]]];

    // A box that is pale before the time `bold_s`.
    function drawBox({start_s, bold_s, end_s}, x, row, paint, [paleName, name], attributes) {
        const [left, bold, right] = [start_s, bold_s, end_s].map(time => Math.max(x.from, Math.min(x.to, x(time))));
        const box = (from, opacity) => svg('rect', {x: from, y: 22 * row, width: Math.max(1, right - from - (right - left > 8)),
            height: 20, style: {fill: paint, opacity}});
        return svg('g', {class: 'kernel', ...attributes}, box(left, 0.25), bold < x.to && box(bold, 1),
            bold - left > 60 && label(left + 6, 22 * row + 14, paleName, 'start', {style: {fill: colour('soft')}}),
            right - bold > 40 && label(bold + 6, 22 * row + 14, clipped(name, Math.floor((right - bold - 10) / 6.2)), 'start'));
    }

    // One row for each stream, with each kernel pale until its first block starts. A pixel shows its first kernel.
    function drawKernels(x) {
        const streams = [...new Set(data.kernels.map(launch => launch.stream))].slice(0, 8), covered = [];
        const boxes = view.launches.map(launch => {
            const {code, start_s, end_s} = launch, row = streams.indexOf(launch.stream);
            if (row < 0 || x(end_s) < covered[row] + 1) return null;
            covered[row] = x(end_s);
            return drawBox({start_s, end_s, bold_s: start_s + launch.seconds * launch.launch_cycles / launch.cycles}, x, row, code.colour,
                ['launch', code.short_name], {...tooltip(() => describeLaunch(launch)),
                    onclick: event => event.pointerType !== 'touch' && choose({...choice, code, times: [start_s, end_s]})});
        });
        const names = streams.map((_, row) => label(x.from - 7, 22 * row + 14, streams.length > 1 ? `Stream ${row + 1}` : 'Kernels', 'end'));
        return chart(x.to, 22 * streams.length, {}, names, boxes);
    }

    const drawRegion = x => data.region.map(({start_s, end_s}) => chart(x.to, 22, {}, label(x.from - 7, 14, 'Measured', 'end'),
        x(end_s) > x.from && drawBox({start_s: 0, bold_s: start_s, end_s}, x, 0, colour('blue'), ['start-up', 'region'],
            tooltip(() => ['The measured region', [['From', seconds(start_s)], ['To', seconds(end_s)]]]))));

    // A finger that moves up or down scrolls the page, and the browser then cancels the drag.
    function dragging(box, x) {
        const cursor = box.appendChild(html('div', {class: 'cursor', hidden: true}));
        const pixel = event => Math.max(x.from, Math.min(x.to, event.clientX - box.getBoundingClientRect().left));
        let start = null;
        box.onpointerdown = event => { start = pixel(event); };
        box.onpointermove = event => {
            const here = pixel(event), from = start ?? here;
            Object.assign(cursor.style, {left: `${Math.min(from, here)}px`, width: `${Math.abs(here - from)}px`});
            cursor.hidden = false;
        };
        box.onpointerup = box.onpointerleave = box.onpointercancel = event => {
            const edges = [start ?? pixel(event), pixel(event)].sort((a, b) => a - b);
            [start, cursor.hidden] = [null, true];
            if (event.type !== 'pointercancel' && edges[1] - edges[0] > 10) choose({...choice, region: undefined, times: edges.map(x.invert)});
        };
        return box;
    }

    const rowOf = point => Object.fromEntries([
        ['start_s', point.start_s], ['seconds', point.seconds], ['kernel_id', point.peakLaunch.kernel_id], ['peak_w', point.max_w],
        ...tracks.flatMap(track => valuesOf(track, point).map((value, i) => [`${track.stack[i].label} (${track.unit})`, value]))]);

    addCard({id: 'timeline', order: 20, title: 'Over time', link: 'Timeline', draw(card) {
        const x = linearScale(choice.times ?? [0, most(pieces, piece => piece.end_s)], [LEFT, card.width], card.width / 110);
        const points = thinned(view.pieces, x);
        card.note = (hasIntervals ? '' : 'This run was stored without intervals. ') + 'Drag across a chart to choose a stretch of time.';
        card.rows = () => thinned(view.pieces, time => time / INSTANT_S).map(rowOf);
        return dragging(html('div', {class: 'tracks'}, isPulp ? drawRegion(x) : drawKernels(x),
            tracks.map(track => drawTrack(track, points, x, track === tracks.at(-1)))), x);
    }});
}
