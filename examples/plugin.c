/* A plug-in: a cache policy that lets a load bypass the cache once its lines have kept leaving unused.
 *
 *     cc -O2 -shared -fPIC plugin.c $(pkg-config --cflags warpwatt) -o plugin.so
 *     warpwatt run traces/saxpy --plugin plugin.so --set l1.replacement=dead-loads --set l1.size_kib=128
 */
#include <warpwatt/module.h>

enum { THRESHOLD, LOOKUP_PJ };
enum { LOOKUPS, BYPASSES };
enum { ENTRIES = 256, INSTRUCTION_BYTES = 16, SAMPLED_SETS = 8 };

/* How many lines in a row the load at this PC has brought in for nothing. */
static uint32_t *dead_lines(const ww_instance *self, uint32_t pc)
{
    return (uint32_t *)self->state + pc / INSTRUCTION_BYTES % ENTRIES;
}

static void hit(ww_instance *self, const ww_request *request, const ww_set *set, uint32_t way)
{
    (void)request;
    bool *was_used = set->items;
    was_used[way] = true;
    *dead_lines(self, set->lines[way].pc) = 0;
}

static void insert(ww_instance *self, const ww_request *request, const ww_set *set, uint32_t way,
                   const ww_request *victim)
{
    (void)request;
    bool *was_used = set->items;
    if (victim && !was_used[way])
        ++*dead_lines(self, victim->pc);
    was_used[way] = false;
}

/* A few sets never bypass, so that a load can prove itself useful again. */
static bool bypass(ww_instance *self, const ww_request *request, const ww_set *set)
{
    const bool is_dead = request->kind == WW_LOAD && set->index % SAMPLED_SETS &&
                         *dead_lines(self, request->pc) >= self->keys[THRESHOLD];
    self->counters[LOOKUPS]++;
    self->counters[BYPASSES] += is_dead;
    return is_dead;
}

WW_MODULE = {
    .name = "dead-loads",
    .description = "Keeps out the lines of loads whose lines are never used again",
    .keys = {[THRESHOLD] = {"dead-loads.threshold", 4, 0, 1024, "Unused lines in a row after which a load bypasses"},
             [LOOKUP_PJ] = {"dead-loads.lookup_pj", 1, 0, 1e6, "Energy of one lookup in the table", true}},
    .counters = {[LOOKUPS] = {"dead_load_lookups", "misses", "Lookups in the table of loads", "dead-loads.lookup_pj"},
                 [BYPASSES] = {"dead_load_bypasses", "misses", "Misses that took no line"}},
    .state_bytes = ENTRIES * sizeof(uint32_t),
    .item_bytes = sizeof(bool),
    .replacement = {.hit = hit, .insert = insert, .bypass = bypass},
};
