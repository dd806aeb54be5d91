// What the schedulers did with their slots.

addCard({id: 'stalls', order: 50, title: 'Issue and stalls', link: 'Stalls', half: true, draw(card) {
    const parts = partsOf(view.total, SLOTS).filter(part => part.value > 0 && part.key !== 'idle');
    const occupied = sum(parts, part => part.value);
    card.note = `Shares of the ${isPulp ? "cores' cycles that had work" : 'scheduler slots that had a warp'}, which are ` +
        `${percent(100 * occupied / (occupied + view.total.idle))} of all.`;
    card.rows = () => partsOf(view.total, SLOTS).map(part => ({use: part.label, slots: part.value}));
    return occupied > 0 && [bar(parts, occupied, short, 'tall'), barList(parts, short)];
}});
