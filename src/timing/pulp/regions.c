/* The cluster's timer, and the regions that a program measures with it.
 *
 * To start, a core starts the timer and then writes 3 to the counters' mode CSR. To stop, it stops the timer and then
 * writes that CSR again. A trace does not name CSRs reliably, so the stores to the timer tell which writes these are.
 */
#include "timing/pulp/cluster.h"

enum {
    TIMER_CONFIGURATION = 0x10200400,
    TIMER_START = 0x10200418,
    TIMER_RESET = 0x10200420,
    CONFIGURATION_RUNS = 1,
    CONFIGURATION_RESETS = 2,
    MODE_COUNTING = 3,
};

static uint64_t timer_cycles(const struct timer *timer, uint64_t now)
{
    return timer->cycles + (timer->running ? now - timer->since : 0);
}

static void set_timer(struct timer *timer, uint64_t now, bool running, bool reset)
{
    *timer = (struct timer){running, reset ? 0 : timer_cycles(timer, now), now};
}

/* Adds the core's totals to what it has measured, or with a sign of -1 takes them away. */
static void add_totals(const struct cluster *cluster, struct core *core, int sign)
{
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        core->measured.at[i] += (uint64_t)sign * cluster->replay->cores[core->id].at[i];
}

/* A program clears its counters along with the timer. One that does not, adds its regions up. */
static void clear_counters(const struct cluster *cluster, struct core *core)
{
    core->measured = (union counters){0};
    if (core->region_state == REGION_OPEN || core->region_state == REGION_CLOSING)
        add_totals(cluster, core, -1);
}

void pulp_timer_store(struct cluster *cluster, struct core *core, uint32_t address, uint32_t data)
{
    struct timer *timer = &cluster->timer;
    const uint64_t now = cluster->replay->now;
    if (address == TIMER_RESET) {
        set_timer(timer, now, timer->running, true);
        clear_counters(cluster, core);
    } else if (address == TIMER_START) {
        set_timer(timer, now, true, false);
        if (core->region_state == REGION_NONE)
            core->region_state = REGION_ARMED;
    } else if (address == TIMER_CONFIGURATION) {
        set_timer(timer, now, data & CONFIGURATION_RUNS, data & CONFIGURATION_RESETS);
        if (core->region_state == REGION_OPEN)
            core->region_state = REGION_CLOSING;
    }
}

static union counters cluster_totals(const struct cluster *cluster)
{
    const struct replay *replay = cluster->replay;
    union counters totals = *replay->channels;
    for (uint32_t id = 0; id < replay->chip.sms; id++)
        counters_add(&totals, &replay->cores[id]);
    totals.sm_cycles = replay->now * replay->chip.sms;
    totals.tcdm_bank_cycles = replay->now * cluster->model->tcdm_banks;
    return totals;
}

/* Slots are counted late, so every core's are brought up to date first. */
static void settle_slots(struct cluster *cluster)
{
    for (uint32_t id = 0; id < cluster->replay->chip.sms; id++)
        pulp_count_slots(cluster, &cluster->cores[id], cluster->replay->now);
}

static void open_cluster_region(struct cluster *cluster)
{
    if (cluster->region.open_cores++)
        return;
    settle_slots(cluster);
    cluster->region.start_cycle = cluster->replay->now;
    cluster->region.before = cluster_totals(cluster);
}

static void close_cluster_region(struct cluster *cluster)
{
    struct replay *replay = cluster->replay;
    struct cluster_region *open = &cluster->region;
    if (--open->open_cores)
        return;
    settle_slots(cluster);
    union counters counters = cluster_totals(cluster);
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        counters.at[i] -= open->before.at[i];
    const struct region_record region = {++open->count, REGION_WHOLE_CHIP, open->start_cycle,
                                         replay->now - open->start_cycle, &counters};
    replay_require(replay, OBSERVE(replay->observer, region, &region, replay->error));
}

static void report_region(struct cluster *cluster, struct core *core)
{
    struct replay *replay = cluster->replay;
    add_totals(cluster, core, 1);
    const struct region_record region = {
        .region = ++core->regions,
        .sm = core->id,
        .start_cycle = core->region_start,
        .cycles = timer_cycles(&cluster->timer, replay->now),
        .counters = &core->measured,
    };
    if (core->id == 0 && region.region == 1)
        replay->reported_cycles = region.cycles;
    replay_require(replay, OBSERVE(replay->observer, region, &region, replay->error));
}

void pulp_csr_write(struct cluster *cluster, struct core *core, uint32_t data)
{
    if (core->region_state == REGION_ARMED && (data == MODE_COUNTING || data == PULP_UNKNOWN_DATA)) {
        core->region_state = REGION_OPEN;
        core->region_start = cluster->replay->now;
        add_totals(cluster, core, -1);
        open_cluster_region(cluster);
    } else if (core->region_state == REGION_CLOSING) {
        core->region_state = REGION_NONE;
        report_region(cluster, core);
        close_cluster_region(cluster);
    }
}
