// The pieces of the timeline. Each is a stretch of one launch, with sums that add up to those of any kernel or time.

const pieces = data.pieces.filter(piece => piece.launch = launches.get(piece.kernel_id));
const SUMMED = Object.keys(data.pieces[0] ?? {}).filter(key => !/^(kernel_id|launch|start_s|end_s|max_.*)$/.test(key));
const INSTANT_S = run.seconds * 1e-11;

// The sums of pieces that are in order of time. Time in which kernels overlap counts once.
function merged(parts) {
    const total = {start_s: parts[0].start_s, end_s: 0, seconds: 0, parts};
    for (const key of SUMMED) total[key] = parts[0][key] == null ? null : sum(parts, part => part[key]);
    for (const part of parts) {
        total.seconds += Math.max(0, part.end_s - Math.max(total.end_s, part.start_s));
        total.end_s = Math.max(total.end_s, part.end_s);
    }
    const peak = rowWithMost(parts, part => part.max_w + 1e-9 * part.energy_j / (part.end_s - part.start_s));
    return Object.assign(total, {
        cycles: total.cycles * total.seconds / sum(parts, part => part.end_s - part.start_s),
        max_w: peak.max_w, peakLaunch: peak.launch, max_ipc: most(parts, part => part.max_ipc),
    });
}

// At most one point for each pixel of the scale `x`. A piece that is wider stays by itself, unless others overlap it.
function thinned(parts, x) {
    let point = 0, start = -Infinity, end = -Infinity;
    return groupsOf(parts, part => {
        const joins = part.start_s < end - INSTANT_S || x(part.end_s) - x(start) < 1.5;
        if (!joins) [point, start] = [point + 1, part.start_s];
        end = Math.max(end, part.end_s);
        return point;
    }).map(merged);
}
