// The two runs, what sets them apart, their totals, and their power over time.

addCard({id: 'summary', order: 0, link: 'Summary', draw() {
    const TOTALS = {
        with_start_up_s: ['Time, with start-up', seconds], with_start_up_j: ['Energy, with start-up', joules],
        seconds: ['Time', seconds], energy_j: ['Energy', joules], avg_w: ['Average power', watts], warp_insts: ['Instructions', short],
        launch_percent: ['Time in launches', percent], alone_s: ['Time, no profiler', seconds], alone_j: ['Energy, no profiler', joules]};
    const totalTile = ({total, before, after, change_percent, remark}) => {
        const [name, format] = TOTALS[total], both = `${format(before)} \u2192 ${format(after)}`;
        return total === 'launch_percent' ? tile(name, format(after), `${format(before)} before`) : tile(name, signedPercent(change_percent), both + (remark ? `, ${remark}` : ''));
    };
    return [
        html('h1', {}, data.runs.map(titleOf).join(' \u2192 '),
            data.totals.some(row => row.total === 'with_start_up_s') && soft(': the measured region')),
        sides.map(run => html('div', {class: 'facts'}, html('span', {}, swatch(run.colour), run.label), fact('Run', run.run_id),
            fact('Model', run.model), fact('Energies', run.energies), fact('Trace', run.trace), fact('Options', run.options || null))),
        caveatList(data.caveats),
        html('div', {class: 'tiles'}, data.totals.filter(row => TOTALS[row.total]).map(totalTile)),
    ];
}});

addCard({id: 'power', order: 10, title: 'Power over time', link: 'Power', shown: data.power.length > 0, draw(card) {
    const height = 240, x = linearScale([0, most(data.power, row => row.end_s)], [64, card.width], card.width / 110);
    const y = linearScale([0, 1.06 * most(data.power, row => row.avg_w)], [height - 22, 6], 5);
    const lines = sides.map(side => ({...side, rows: data.power.filter(row => row.run_id === side.run_id)})).filter(side => side.rows.length);
    function describe(event) {
        const time = x.invert(event.clientX - event.currentTarget.getBoundingClientRect().left);
        return [seconds(time), lines.map(line => [line.label, watts(line.rows.find(row => row.end_s > time)?.avg_w), line.colour])];
    }
    card.rows = () => data.power;
    return [caption('', lines), chart(card.width, height, tooltip(describe), leftAxis(x, y, watts), bottomAxis(x, {from: y.from, to: y.from}, seconds),
        lines.map(line => polyline(steps(line.rows, x, y, row => row.avg_w), line.colour)))];
}});
