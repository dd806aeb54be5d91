// The run, the words of its machine, and the colours that mean the same in every chart.

const [run] = data.run;
const isPulp = run.machine === 'pulp', isNvidia = run.machine === 'nvidia';
const coreNoun = isNvidia ? 'SM' : 'core';
const nearMemory = {nvidia: 'Shared, L1', vortex: 'Local, L1', pulp: 'TCDM'}[run.machine];
document.title = `${titleOf(run)} \u00b7 warpwatt`;

// What a scheduler slot was spent on: the columns of parts/stall_groups.sql.
const SLOTS = palette([
    ['issued', 'Issued', 'green'], ['pipe', 'Pipe busy', 'teal'], ['result', 'Arithmetic result', 'blue'],
    ['fetch', 'Fetch', 'sky'], ['barrier', 'Barrier', 'violet'], ['memory_pipe', isPulp ? 'Devices' : 'Memory queue full', 'wine'],
    ['near', nearMemory, 'yellow'], ['l2', 'L2', 'orange'], ['dram', 'DRAM', 'red'], ['idle', 'Idle', 'faint']]);

// The groups of components, stacked in this order. An energy file may have groups of its own, and a killed run has none.
const KNOWN_GROUPS = palette([
    ['constant', 'Constant', 'pale'], ['static', 'Static', 'grey'], ['instruction', 'Instructions', 'violet'],
    ['registers', 'Registers', 'teal'], ['compute', 'Arithmetic', 'blue'], ['l1', nearMemory, 'yellow'],
    ['l2', isNvidia ? 'L2, crossbar' : 'L2', 'orange'], ['dram', 'DRAM', 'red']]);
const POWER_GROUPS = !data.groups.length ? palette([['energy_j', 'Power', 'grey']]) : data.groups.map(({group_id, group_name}) => {
    const known = KNOWN_GROUPS.findIndex(group => group.key === group_name);
    return {label: group_name, colour: seriesColour(group_id), ...KNOWN_GROUPS[known],
        name: group_name, key: `group${group_id}_j`, order: known < 0 ? KNOWN_GROUPS.length : known};
}).sort((a, b) => a.order - b.order);

// The distinct kernels by id, the longest first. The longest have a colour each, and the others share the last.
const codes = new Map(data.codes.map((code, rank) =>
    [code.code_id, {...code, colour: seriesColour(Math.min(rank, SERIES_COLOURS.length - 1))}]));
const launches = new Map(data.kernels.map(launch => [launch.kernel_id, Object.assign(launch, {code: codes.get(launch.code_id)})]));

// The launch that stands for others: half of their time is spent in shorter ones. So a cold first launch seldom does.
function typical(launches) {
    let cycles = sum(launches, launch => launch.cycles) / 2;
    return [...launches].sort((a, b) => a.cycles - b.cycles).find(launch => (cycles -= launch.cycles) <= 0);
}
