// What was run, the totals of what is chosen, and what limits the kernels that take the most time.

addCard({id: 'summary', order: 0, link: 'Summary', draw() {
    const {total} = view, isWhole = !describeChoice();
    const launchShare = sum(view.launches, launch => launch.launch_cycles) / sum(view.launches, launch => launch.cycles);
    return [
        html('h1', {}, titleOf(run), !isWhole && soft(`: ${describeChoice()}`)),
        html('div', {class: 'facts'},
            fact('Model', `${run.model}, ${counted(run.sms, coreNoun)} at ${hertz(run.cycles / run.seconds, 4)} (${run.time_trust})`),
            fact('Energies', `${run.energies} (${run.power_trust})`), fact('Trace', run.trace), fact('Run', run.run_id),
            fact('Area', run.area_mm2 && squareMillimetres(run.area_mm2)),
            fact('Spread of the time', run.spread_percent == null ? null : `${digits(run.spread_percent)}%`),
            run.profiler_s > 0 && fact('The whole run without a profiler',
                `${seconds(run.seconds - run.profiler_s)}, ${joules(run.energy_j - run.profiler_j)}`)),
        caveatList(data.caveats),
        html('div', {class: 'tiles'},
            tile('Time', seconds(total.seconds), counted(total.cycles, 'cycle') +
                (isWhole ? '' : `, ${percent(100 * total.seconds / run.seconds)} of the run`)),
            tile('Average power', watts(total.energy_j / total.seconds), !choice.region && `${watts(total.max_w)} at the peak`),
            tile('Energy', joules(total.energy_j), `${joules(total.energy_j / total.issued)} per instruction`),
            tile('Instructions', short(total.issued),
                isPulp ? `on ${counted(run.sms, 'core')}` : `${digits(total.thread_insts / total.issued)} active lanes each`),
            tile('IPC', digits(total.issued / total.cycles), `of a possible ${whole(run.sms * run.schedulers_per_sm)}`),
            !isPulp && tile('Launches', whole(view.launches.length), `of ${counted(view.codes.size, 'kernel')}` +
                (launchShare > 0 ? `; launching is ${percent(100 * launchShare)} of their time` : ''))),
    ];
}});

addCard({id: 'limits', order: 10, title: isPulp ? 'What limits this program' : 'What limits this run', draw(card) {
    const timeOf = launches => sum(launches, launch => launch.seconds);
    const groups = groupsOf(view.launches, launch => launch.code).sort((a, b) => timeOf(b) - timeOf(a));
    card.note = isPulp ? data.region.length > 0 && 'In its measured region.' : view.launches.length > 1 &&
        `The kernels that take the most time${view.launches.length > groups.length ? ', each judged by a typical launch' : ''}.`;
    return html('div', {class: 'findings'}, groups.slice(0, 4).map(group => {
        const {code, finding} = typical(group);
        return html('div', {style: {borderColor: code.colour}},
            !isPulp && html('div', {class: 'clip', title: code.name}, html('b', choosing({code}), code.short_name)),
            launches.size > 1 && soft(`${percent(100 * timeOf(group) / timeOf(data.kernels))} of the run's time, in ` +
                counted(group.length, 'launch', 'launches')),
            html('div', {}, finding));
    }));
}});
