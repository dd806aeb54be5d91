/* Each step from line to line votes for a period, so that a garbled time or a gated clock does no harm. */
#include "trace/pulp/clock.h"

#include "base/error.h"
#include "base/escape.h"

/* The range of clock.core_mhz. */
enum { SHORTEST_PERIOD_PS = 10, LONGEST_PERIOD_PS = 1000000 };

/* A period is a whole number of picoseconds: 72 MHz is written as 13889. */
enum { CLOCK_DIGITS = 4 };

static void vote(struct cluster_clock *clock, uint64_t length_ps)
{
    struct period *period = clock->periods, *rarest = period;
    for (; period < clock->periods + PERIODS_KEPT && period->length_ps != length_ps; period++)
        if (period->steps < rarest->steps)
            rarest = period;
    if (period == clock->periods + PERIODS_KEPT)
        *(period = rarest) = (struct period){length_ps, 0};
    period->steps++;
    clock->steps++;
}

void cluster_clock_note(struct cluster_clock *clock, uint64_t cycle, uint64_t time_ps)
{
    if (clock->time_ps && cycle > clock->cycle && time_ps > clock->time_ps) {
        const uint64_t length_ps = (time_ps - clock->time_ps) / (cycle - clock->cycle);
        if (length_ps >= SHORTEST_PERIOD_PS && length_ps <= LONGEST_PERIOD_PS)
            vote(clock, length_ps);
    }
    clock->cycle = cycle;
    clock->time_ps = time_ps;
}

void cluster_clock_conclude(const struct cluster_clock *clock, struct trace_summary *summary,
                            const ww_listener *listener)
{
    const struct period *commonest = clock->periods;
    for (size_t i = 1; i < PERIODS_KEPT; i++)
        if (clock->periods[i].steps > commonest->steps)
            commonest = &clock->periods[i];
    if (!commonest->steps)
        return;
    char mhz[REAL_TEXT_BYTES];
    format_real(mhz, 1e6 / (double)commonest->length_ps, CLOCK_DIGITS);
    snprintf(summary->settings, sizeof summary->settings, "clock.core_mhz=%.16s ", mhz);
    if (100 * commonest->steps < 99 * clock->steps)
        notify_warning(listener,
                       "the cluster's clock changes during the trace, but a run has one; the commonest is %s MHz", mhz);
}
