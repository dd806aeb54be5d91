// What the reader has chosen to look at. Every card of the run draws only that.

// `choice` has any of: a `code`, the `path` of a range, `times` from and to, and PULP's measured `region`.
// `view` has the choice's `pieces`, their `total`, and the `launches` and `codes` that they are of.
let choice = {}, view;

function look(wanted) {
    const {code, path, times} = wanted;
    const parts = pieces.filter(({launch, start_s, end_s}) => (!code || launch.code === code) &&
        (!path || `${launch.path}/`.startsWith(`${path}/`)) && (!times || end_s > times[0] + INSTANT_S && start_s < times[1] - INSTANT_S));
    if (!parts.length) return false;
    const total = merged(parts), shown = [...new Set(parts.map(part => part.launch))];
    choice = {...wanted, times: times && [total.start_s, total.end_s]};
    view = {pieces: parts, launches: shown, codes: new Set(shown.map(launch => launch.code)),
        total: wanted.region ? {...total, ...data.region[0]} : total};
    return true;
}

function describeChoice({region, code, path} = choice) {
    const times = choice.times && `${seconds(choice.times[0], 4)} to ${seconds(choice.times[1], 4)}`;
    return [region && 'the measured region', code?.short_name, path, times].filter(Boolean).join(', ');
}

function drawChoice() {
    const kinds = isPulp ? data.region.map(() => ({label: 'Measured region', region: true})) :
        [...codes.values()].map(code => ({label: code.short_name, code}));
    const all = [{label: isPulp ? 'Whole program' : 'All kernels'}, ...kinds];
    const chosen = all.findIndex(kind => kind.code === choice.code && kind.region === choice.region);
    const pick = ({code, region}) => choose({...choice, code, region, times: isPulp ? null : choice.times}) || choose({code});
    document.getElementById('choice').replaceChildren(...[
        (isPulp ? kinds.length > 0 : kinds.length > 1) && dropDown('Show', all.map(kind => kind.label), chosen, index => pick(all[index])),
        html('span', {}, describeChoice({path: choice.path})),
        describeChoice() && html('button', {onclick: () => choose({})}, 'Whole run')].filter(Boolean));
}

function choose(wanted) {
    if (!look(wanted)) return false;
    hideTooltip();
    drawChoice();
    drawPage();
    return true;
}

// Attributes of an element that narrows the choice when it is clicked.
const choosing = wanted => ({class: 'choosable', onclick: () => choose({...choice, ...wanted})});

// For a card whose data is kept only for all launches of a kernel together.
const rowsOfCodes = rows => rows.filter(row => view.codes.has(codes.get(row.code_id)));
const isPartOfCodes = () => view.pieces.length < sum([...view.codes], code => code.pieces) || !!choice.region;
const noteOfCodes = () => !isPartOfCodes() ? '' : isPulp ? ' Covers the whole program.' : ' Covers all launches of the chosen kernels.';

for (const {launch} of pieces) launch.code.pieces = (launch.code.pieces ?? 0) + 1;
look(data.region.length ? {region: true} : {});
drawChoice();
