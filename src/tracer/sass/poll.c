/* Finds warps that wait in a loop for another thread, and suspends them until the memory that they read changes.
 * A loop that reads the same addresses again may also be plain work. So suspending is only a guess about whom to run:
 * when nothing else can run, the warp is resumed, and left alone for longer. */
#include "tracer/sass/memory.h"

/* How often an iteration must repeat: while memory stands still, while it changes, and with no reads that could end it.
 */
enum { QUIET_REPEATS = 1, BUSY_REPEATS = 256, BLIND_REPEATS = 1 << 16, MOST_PATIENCE = 1 << 16 };

static uint32_t watched_value(const struct watch *watch)
{
    uint32_t word;
    memcpy(&word, watch->cell, sizeof word);
    return word & watch->bits;
}

/* A kernel's free() may have unmapped what is watched. */
static bool drop_stale_watches(struct warp *warp)
{
    bool stale = warp->poll.frees != warp->machine->frees;
    warp->poll.frees = warp->machine->frees;
    warp->poll.watch_count = stale ? 0 : warp->poll.watch_count;
    return stale;
}

static void add_watch(struct warp *warp, const uint8_t *cell, uint32_t bits)
{
    struct poll *poll = &warp->poll;
    drop_stale_watches(warp);
    for (uint32_t i = 0; i < poll->watch_count; i++)
        if (poll->watches[i].cell == cell && poll->watches[i].bits == bits)
            return;
    if (poll->watch_count == MOST_WATCHES)
        return;
    struct watch *watch = &poll->watches[poll->watch_count++];
    *watch = (struct watch){cell, bits, 0};
    watch->value = watched_value(watch);
}

void sass_note_shared_read(struct warp *warp, uint8_t *const cells[SASS_LANES], uint32_t lanes, bool global)
{
    struct poll *poll = &warp->poll;
    poll->reads_now = true;
    poll->reads_global |= global;
    if (!poll->recording)
        return;
    FOR_EACH_BIT (lane, lanes) {
        bool local =
            warp->machine->op->space == SASS_GENERIC && space_of(warp->machine->addresses.u[lane]) == SASS_LOCAL;
        for (unsigned offset = 0; !local && offset < warp->machine->op->bytes; offset += sizeof(uint32_t))
            add_watch(warp, cells[lane] + offset - (uintptr_t)cells[lane] % sizeof(uint32_t), UINT32_MAX);
    }
}

static void suspend(struct warp *warp)
{
    warp->poll.recording = 0;
    warp->poll.repeats = 0;
    running_path(warp)->wait = POLLING;
}

void sass_await(struct warp *warp, const uint8_t *cell, uint32_t bits)
{
    add_watch(warp, cell, bits);
    suspend(warp);
}

static bool has_repeated(struct poll *poll, uint64_t signature)
{
    for (size_t i = 0; i < REMEMBERED_ITERATIONS; i++)
        if (poll->earlier[i] == signature)
            return true;
    poll->earlier[poll->oldest++ % REMEMBERED_ITERATIONS] = signature;
    return false;
}

void sass_end_iteration(struct warp *warp)
{
    struct poll *poll = &warp->poll;
    uint64_t changes = warp->machine->changes;
    uint64_t signature = (poll->signature + warp->machine->op->address * 31 + running_path(warp)->lanes) << 1 | 1;
    bool reads_now = poll->reads_now;
    poll->signature = 0;
    poll->reads_now = false;
    if (!has_repeated(poll, signature)) {
        poll->recording = poll->repeats = 0;
        poll->reads = poll->reads_global = poll->yields = false;
        poll->changes_before = changes;
        if (poll->watch_count && !sass_waiting_lanes(warp, POLLING))
            poll->watch_count = 0;
        return;
    }
    poll->reads |= reads_now;
    uint32_t enough = !poll->reads ? BLIND_REPEATS : changes == poll->changes_before ? QUIET_REPEATS : BUSY_REPEATS;
    if (poll->recording == signature) {
        drop_stale_watches(warp);
        for (uint32_t i = 0; i < poll->watch_count && !sass_waiting_lanes(warp, POLLING); i++)
            poll->watches[i].value = watched_value(&poll->watches[i]); /* so that it does not wake itself */
        suspend(warp);
    } else if (reads_now == poll->reads && ++poll->repeats >= enough + poll->patience &&
               (!poll->recording || poll->repeats - poll->recording_since > REMEMBERED_ITERATIONS)) {
        poll->recording = signature;
        poll->recording_since = poll->repeats;
    }
}

static bool resume(struct warp *warp)
{
    uint32_t polling = sass_waiting_lanes(warp, POLLING);
    if (!polling)
        return false;
    warp->poll.watch_count = 0;
    warp->poll.changes_before = warp->machine->changes;
    while (polling) { /* one at a time, since only a barrier may join paths */
        const struct path *path = warp->paths;
        while (!(path->lanes & polling))
            path++;
        uint32_t lanes = path->lanes;
        sass_release(warp, lanes);
        polling &= ~lanes;
    }
    return true;
}

bool sass_wake(struct warp *warp)
{
    struct poll *poll = &warp->poll;
    if (drop_stale_watches(warp))
        return resume(warp);
    for (uint32_t i = 0; i < poll->watch_count; i++)
        if (watched_value(&poll->watches[i]) != poll->watches[i].value)
            return poll->patience = 0, resume(warp);
    return false;
}

bool sass_time_out(struct warp *warp)
{
    if (!resume(warp))
        return false;
    warp->poll.patience = min_u32(2 * warp->poll.patience + 1, MOST_PATIENCE);
    return warp->poll.timed_out = true;
}
