// What only a PULP cluster has: the regions that its program measured, and collisions in the TCDM's banks.

addCard({id: 'regions', order: 85, title: 'Measured regions', link: 'Regions', shown: data.regions.length > 0, draw(card) {
    card.note = "The platform's seven counters.";
    return sortableTable(card, data.regions, [
        ['Region', 'region'], ['Core', 'sm'], ['cycles', 'cycles'], ['instr', 'warp_insts'], ['active cycles', 'active_sm_cycles'],
        ['ext load', 'external_loads'], ['TCDM cont', 'tcdm_wait_cycles'], ['ld stall', 'load_stall_cycles'],
        ['imiss', 'fetch_miss_cycles']].map(([title, key]) => ({title, key, format: whole})), {});
}});

addCard({id: 'collisions', order: 82, title: 'TCDM collisions', half: true, shown: data.collisions.length > 0, draw(card) {
    const column = (title, key, opcode, name) => ({title, key, style: 'text', text: row => `${row[opcode]} at ${row[key]}`,
        cell: (row, text) => html('div', {class: 'code', title: row[name]}, text)});
    card.note = noteOfCodes();
    return sortableTable(card, data.collisions, [
        column('Waits', 'pc', 'opcode', 'name'), column('Holds the bank', 'other_pc', 'other_opcode', 'other_function'),
        {title: 'Cycles', key: 'cycles', format: whole}], {sortBy: 'cycles', pageRows: 5});
}});
