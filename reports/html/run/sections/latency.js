// The time that requests spend beyond L1: its mean by stage, and its distribution.

{
    const STAGES = palette([
        ['l1', 'L1', 'yellow'], ['outbound', 'Crossbar out', 'sky'], ['l2', 'L2', 'orange'],
        ['dram_queue', 'DRAM queue', 'wine'], ['dram', 'DRAM', 'red'], ['back', 'Crossbar back', 'blue']]);
    const KINDS = palette([['loads', 'Loads', 'teal'], ['stores', 'Stores', 'violet']]);
    const cycles = value => `${whole(value)} cycles`;

    // A kind's requests, with their mean cycles in each stage.
    function meansOf({key, label}) {
        const kind = key.slice(0, -1), requests = view.total[`${kind}_requests`];
        const stages = Object.fromEntries(STAGES.map(stage => [stage.key, view.total[`${kind}_${stage.key}`] / requests]));
        return {kind: label, requests, mean_cycles: sum(STAGES, stage => stages[stage.key]), ...stages};
    }

    function drawMeans(rows) {
        const longest = most(rows, row => row.mean_cycles);
        return html('div', {class: 'bars', style: {margin: '6px 0 14px'}}, rows.map(row => [
            html('span', {}, row.kind), bar(partsOf(row, STAGES), longest, cycles),
            html('span', {}, cycles(row.mean_cycles)), soft(`${short(row.requests)} requests`)]));
    }

    function drawHistogram(rows, width, height) {
        const power = value => Math.log2(Math.max(1, value));
        const first = Math.floor(power(rows[0].from_cycles / 1.5)), last = Math.ceil(power(rows.at(-1).until_cycles * 1.5));
        const x = linearScale([first, last], [48, width], Math.min(width / 60, last - first)), at = value => x(power(value));
        const y = linearScale([0, most(rows, row => Math.max(row.loads, row.stores)) * 1.1], [height - 22, 8], 3);
        const columns = rows.map(row => {
            const left = at(row.from_cycles) + 2, each = (at(row.until_cycles) - left - 2) / KINDS.length, parts = partsOf(row, KINDS);
            const describe = () => [`${whole(row.from_cycles)} to ${cycles(row.until_cycles - 1)}`,
                parts.map(part => [part.label, whole(part.value), part.colour])];
            return parts.map((part, i) => svg('rect', {x: left + i * each, y: y(part.value), width: Math.max(1, each),
                height: y.from - y(part.value), style: {fill: part.colour}, ...tooltip(describe)}));
        });
        return chart(width, height, {}, leftAxis(x, y, short), bottomAxis(x, y, tick => whole(2 ** tick)), columns);
    }

    addCard({id: 'latency', order: 60, title: 'Memory latency', link: 'Memory', half: true,
        shown: pieces.some(piece => piece.load_requests + piece.store_requests > 0),
        draw(card) {
            const means = KINDS.map(meansOf).filter(row => row.requests > 0);
            const buckets = groupsOf(rowsOfCodes(data.latencies), row => row.from_cycles).map(rows => ({
                from_cycles: rows[0].from_cycles, until_cycles: rows[0].until_cycles,
                loads: sum(rows, row => row.loads), stores: sum(rows, row => row.stores)}));
            const columns = Object.fromEntries(Object.keys({...means[0], ...buckets[0]}).map(key => [key, null]));
            card.note = 'Of the requests that left L1.';
            card.rows = () => [...means, ...buckets].map(row => ({...columns, ...row}));
            return means.length > 0 && [caption('Mean', STAGES), drawMeans(means), buckets.length > 0 &&
                [caption(`Requests by cycles taken${isPartOfCodes() ? ', in all launches of these kernels' : ''}`, KINDS), drawHistogram(buckets, card.width, 170)]];
        },
    });
}
