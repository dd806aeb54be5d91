// Where the energy went. Components are kept for each kernel, and only their groups for each stretch of time.

addCard({id: 'energy', order: 30, title: 'Energy', link: 'Energy', half: true, draw(card) {
    const LISTED = 12, groups = partsOf(view.total, POWER_GROUPS).filter(group => group.value > 0);
    const components = groupsOf(rowsOfCodes(data.components), row => row.component).map(rows => ({
        label: rows[0].meaning ?? rows[0].component, note: rows[0].component, value: sum(rows, row => row.energy_j),
        colour: POWER_GROUPS.find(group => group.name === rows[0].group_name)?.colour ?? colour('grey'),
    }));
    const all = (isPartOfCodes() ? [...groups] : components).sort((a, b) => b.value - a.value);
    const parts = all.slice(0, all.length > LISTED ? LISTED - 1 : LISTED), rest = all.slice(parts.length);
    if (rest.length) parts.push({
        label: `${rest.length} others`, note: rest.map(part => part.label).join(', '), value: sum(rest, part => part.value), colour: colour('pale'),
    });
    card.note = `By ${isPartOfCodes() ? 'group of components' : 'component'}, as shares of ${joules(view.total.energy_j)}.`;
    card.rows = () => all.map(part => ({part: part.label, energy_j: part.value}));
    return parts.length > 0 && [bar(groups, view.total.energy_j, joules, 'tall'), barList(parts, joules)];
}});
