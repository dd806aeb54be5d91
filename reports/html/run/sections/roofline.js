// Each kernel's arithmetic rate against its operations per byte of DRAM traffic, under the model's ceilings.

{
    function rateOf(parts) {
        const total = merged(parts), {name, short_name, colour} = parts[0].launch.code;
        const bytes = (total.dram_reads + total.dram_writes) * run.sector_bytes;
        return {name, short_name, colour, seconds: total.seconds, rate: total.flops / total.seconds, intensity: bytes ? total.flops / bytes : null};
    }

    const ceilings = data.ceilings.filter(ceiling => ceiling.flops_per_s > 0);
    const bandwidth = run.peak_dram_bytes_per_s;

    function drawCeiling(ceiling, x, y) {
        const left = x.invert(x.from), top = y(ceiling.flops_per_s);
        return [
            polyline([[x.from, y(left * bandwidth)], [x(ceiling.flops_per_s / bandwidth), top], [x.to, top]], colour('slate')),
            label(x.to - 3, top - 4, `${ceiling.name} ${flopsPerSecond(ceiling.flops_per_s)}`, 'end')];
    }

    // A kernel with no DRAM traffic is a ring at the right edge. `labelled` holds the heights of the names so far.
    function drawKernel(kernel, x, y, labelled) {
        const cx = kernel.intensity ? x(kernel.intensity) : x.to - 12, cy = y(kernel.rate), paint = kernel.colour;
        const r = 3.5 + 7 * Math.sqrt(kernel.seconds / view.total.seconds), onLeft = cx > (x.from + x.to) / 2;
        const hasRoom = labelled.length < 4 && labelled.every(other => Math.abs(other - cy) > 16);
        if (hasRoom) labelled.push(cy);
        const describe = () => [clipped(kernel.name, 200), [
            ['Rate', flopsPerSecond(kernel.rate)], ['Operations per DRAM byte', kernel.intensity ? digits(kernel.intensity) : 'no traffic'],
            ['Time', seconds(kernel.seconds)]]];
        return [
            svg('circle', {cx, cy, r, style: {fill: paint, fillOpacity: kernel.intensity ? 0.75 : 0, stroke: paint, strokeWidth: 1.5},
                ...tooltip(describe)}),
            hasRoom && label(cx + (onLeft ? -r - 4 : r + 4), cy + 4, kernel.short_name, onLeft ? 'end' : 'start', {class: 'label'})];
    }

    addCard({id: 'roofline', order: 40, title: 'Roofline', half: true, shown: ceilings.length > 0 && bandwidth > 0,
        draw(card) {
            const kernels = groupsOf(view.pieces, piece => piece.launch.code).map(rateOf).filter(kernel => kernel.rate > 0)
                .sort((a, b) => b.seconds - a.seconds), {width} = card;
            card.note = `Larger dots take more time${kernels.every(kernel => kernel.intensity) ? '' : '; a ring has no DRAM traffic'}.`;
            card.rows = () => kernels.map(({name, seconds, rate, intensity}) => ({name, seconds, flops_per_s: rate, flops_per_byte: intensity}));
            const height = 330, top = most(ceilings, ceiling => ceiling.flops_per_s), ridge = top / bandwidth;
            const intensities = [ridge / 30, ridge * 3, ...kernels.map(kernel => kernel.intensity)];
            const x = logScale([least(intensities, value => value), most(intensities, value => value)], [48, width]);
            const lowest = Math.min(x.invert(x.from) * bandwidth, least(kernels, kernel => kernel.rate));
            const y = logScale([lowest, top * 1.6], [height - 38, 8]), labelled = [];
            return kernels.length > 0 && chart(width, height, {},
                leftAxis(x, y, short), bottomAxis(x, y, tick => tick < 1 ? digits(tick) : short(tick), 'Floating-point operations per byte of DRAM traffic'),
                ceilings.map(ceiling => drawCeiling(ceiling, x, y)),
                label(x.from + 8, y.to + 14, `FLOP/s, with DRAM at ${bytesPerSecond(bandwidth)}`, 'start'),
                kernels.map(kernel => drawKernel(kernel, x, y, labelled)).reverse());
        },
    });
}
