/* Cache-conscious wavefront scheduling (Rogers et al., MICRO 2012). A warp that misses on a line which it has lately
 * lost from L1 earns a score. Scores use up the SM's budget of warps, and the youngest warps beyond it must wait.
 * The paper holds back only their loads, and scales a score by the rate of such misses; here it is a key. */
#include <warpwatt/module.h>

enum { VICTIM_TAGS, SCORE, DECAY_CYCLES, LOOKUP_PJ };
enum { LOOKUPS, LOST_LINES, THROTTLED };
enum { MOST_VICTIM_TAGS = 64 };

struct warp_locality {
    uint64_t victims[MOST_VICTIM_TAGS]; /* each a line plus one */
    uint32_t next_victim;
    uint64_t scored_until;
};

static void observe(ww_instance *self, ww_l1_event event, const ww_request *request)
{
    struct warp_locality *warp = (struct warp_locality *)self->items + request->warp;
    const uint32_t tags = (uint32_t)self->keys[VICTIM_TAGS];
    if (event == WW_EVICT)
        warp->victims[warp->next_victim++ % tags] = request->line + 1;
    if (event != WW_MISS || request->kind != WW_LOAD)
        return;
    self->counters[LOOKUPS]++;
    for (uint32_t i = 0; i < tags; i++)
        if (warp->victims[i] == request->line + 1) {
            warp->victims[i] = 0;
            warp->scored_until = request->cycle + (uint64_t)self->keys[DECAY_CYCLES];
            self->counters[LOST_LINES]++;
        }
}

/* In warps, beyond the one that every warp counts for. */
static double score_of(const ww_instance *self, const ww_warp *warp, uint64_t cycle)
{
    const uint64_t until = ((const struct warp_locality *)self->items)[warp->slot].scored_until;
    return until > cycle ? self->keys[SCORE] * (double)(until - cycle) / self->keys[DECAY_CYCLES] : 0;
}

static void schedule(ww_instance *self, uint64_t cycle, ww_warp *warps, uint32_t count)
{
    double budget = count;
    for (ww_warp *warp = warps; warp < warps + count; warp++) {
        if (warp->is_waiting)
            continue;
        warp->is_throttled = budget <= 0;
        self->counters[THROTTLED] += warp->is_throttled;
        budget -= 1 + score_of(self, warp, cycle);
    }
}

WW_MODULE = {
    .name = "ccws",
    .description = "Throttles the youngest warps while older ones are losing their lines from L1",
    .keys = {[VICTIM_TAGS] = {"ccws.victim_tags", 16, 1, MOST_VICTIM_TAGS, "Evicted lines that each warp remembers"},
             [SCORE] = {"ccws.score", 8, 0, 256, "Other warps that one warp displaces when it has lost a line", true},
             [DECAY_CYCLES] = {"ccws.decay_cycles", 4000, 1, 1e7, "Time in which that falls to nothing"},
             [LOOKUP_PJ] = {"ccws.lookup_pj", 2, 0, 1e6, "Energy of searching a warp's tags; an estimate", true}},
    .counters = {[LOOKUPS] = {"ccws_lookups", "lookups", "Searches of a warp's victim tags", "ccws.lookup_pj"},
                 [LOST_LINES] = {"ccws_lost_lines", "misses", "Misses on a line that the warp had lately lost"},
                 [THROTTLED] = {"ccws_throttled", "warp-periods", "Scheduling periods that warps were held back"}},
    .item_bytes = sizeof(struct warp_locality),
    .scheduler = {.schedule = schedule, .observe = observe, .is_greedy = true},
};
