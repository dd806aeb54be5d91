/* When no warp can go on: ending the waits that may be mistaken, or else telling why. */
#include "base/error.h"
#include "timing/nvidia/chip.h"
#include <inttypes.h>

struct stuck_warp {
    struct sm *sm;
    struct warp *warp;
};

typedef ARRAY(struct stuck_warp) stuck_warps;

/* Such as "in block (1,0,0), warp 1 at PC 0010 (BAR.SYNC) waits for barrier 1, which 1 of its warps have reached". */
static void describe(struct stuck_warp held, char *text, size_t size)
{
    const struct warp_sync *sync = &held.warp->sync;
    char awaited[128] = "the other blocks of its cluster";
    if (sync->hold == HOLD_BARRIER)
        snprintf(awaited, sizeof awaited, "barrier %u, which %u of its warps have reached", sync->held_for,
                 sync->block->barriers.named[sync->held_for].arrived);
    if (sync->hold == HOLD_FLAG)
        snprintf(awaited, sizeof awaited, "another block's write");
    const struct mbarrier *mbarrier = sync->hold == HOLD_MBARRIER ? mbarrier_find(sync->block, sync->held_for) : NULL;
    if (mbarrier)
        snprintf(awaited, sizeof awaited,
                 "the mbarrier at 0x%x, which lacks %" PRId64 " of %" PRId64 " arrivals and %" PRId64 " bytes",
                 sync->held_for, mbarrier->missing_arrivals, mbarrier->expected, mbarrier->missing_bytes);

    const struct dimensions block = sync->block->trace->id;
    const struct instruction *instruction = sm_op(held.sm, sync->held_by)->detail->instruction;
    snprintf(text, size, "in block (%u,%u,%u), warp %u at PC %04x (%.60s) waits for %s", block.x, block.y, block.z,
             sync->index, instruction->pc, instruction->opcode, awaited);
}

/* The waits that are likeliest to be mistaken come first. The last cannot be. */
enum doubt { DOUBT_FLAG, DOUBT_PROBE, DOUBT_MBARRIER, DOUBT_NONE };

static enum doubt doubt_of(struct stuck_warp held)
{
    const struct warp_sync *sync = &held.warp->sync;
    if (sync->hold == HOLD_MBARRIER)
        return sm_op(held.sm, sync->held_by)->detail->is_polling ? DOUBT_MBARRIER : DOUBT_PROBE;
    return sync->hold == HOLD_FLAG ? DOUBT_FLAG : DOUBT_NONE;
}

/* The trace goes on after each of these waits, so under the tracer they ended. */
static bool let_go(const struct chip *chip, struct kernel *kernel, const stuck_warps *stuck, ww_error *error)
{
    struct stuck_warp first = stuck->items[0];
    for (size_t i = 1; i < stuck->count; i++)
        first = doubt_of(stuck->items[i]) < doubt_of(first) ? stuck->items[i] : first;
    const enum doubt doubt = doubt_of(first);
    char wait[320];
    describe(first, wait, sizeof wait);
    struct decoder *decoder = kernel->on_sm.program->decoder;
    if (doubt == DOUBT_NONE)
        return fail_at(error, kernel->queued.launch->file, 0,
                       "the trace cannot go on: %s, and no warp is left to end the wait", wait);
    if (doubt == DOUBT_FLAG) {
        caveat_once(decoder, CAVEAT_STUCK_FLAG,
                    "%s, which cannot come first; the GPU may hold too few of the kernel's blocks at once. Such waits "
                    "end when nothing else can run",
                    wait);
        flags_let_go(&kernel->intake.flags, first.warp->sync.held_for, chip->workers, chip->until);
        return true;
    }
    caveat_once(decoder, CAVEAT_STUCK_MBARRIER,
                "%s, and nothing in the trace ends the wait; such waits end when nothing else can run", wait);
    for (const struct stuck_warp *held = stuck->items; held < stuck->items + stuck->count; held++) {
        if (doubt_of(*held) == doubt) {
            sm_attach(held->sm, chip->workers);
            held->sm->next_event = 0;
            mbarrier_let_go(held->sm, held->warp, chip->until);
        }
    }
    return true;
}

/* Leaves `stuck` empty if any warp can still run. False if memory runs out. */
static bool find_stuck(const struct kernel *kernel, stuck_warps *stuck)
{
    for (size_t i = 0; i < kernel->sms.count; i++) {
        struct sm *sm = kernel->sms.items[i];
        for (const struct subcore *subcore = sm->subcores; subcore < sm->subcores + sm->subcore_count; subcore++) {
            FOR_EACH_BIT (slot, subcore->scheduler.occupied) {
                if (subcore->warps[slot].sync.hold == HOLD_NONE)
                    return stuck->count = 0, true;
                if (!array_push(stuck, (struct stuck_warp){sm, &subcore->warps[slot]}))
                    return false;
            }
        }
    }
    return true;
}

/* Kernels never wait for each other, so each is looked at alone. */
static bool check_kernel(const struct chip *chip, struct kernel *kernel, ww_error *error)
{
    if (dispatch_has_room(chip, kernel))
        return true;
    stuck_warps stuck = {0};
    const bool goes_on =
        (find_stuck(kernel, &stuck) || fail_memory(error)) && (!stuck.count || let_go(chip, kernel, &stuck, error));
    array_free(&stuck);
    return goes_on;
}

bool deadlock_check(const struct chip *chip, ww_error *error)
{
    for (uint32_t k = 0; k < chip->running_count; k++)
        if (!check_kernel(chip, chip->running[k], error))
            return false;
    return true;
}
