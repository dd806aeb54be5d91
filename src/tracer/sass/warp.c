/* Runs one warp: picks which of its paths goes next, lets paths meet again, and executes their instructions. */
#include "tracer/sass/lanes.h"

#include <fenv.h>

/* The smaller group goes first, as on Volta. */
void sass_divert(struct warp *warp, struct path moved)
{
    struct path *top = running_path(warp);
    if (!moved.lanes)
        return;
    if (!(top->lanes &= ~moved.lanes)) {
        *top = moved;
        return;
    }
    warp->path_count++;
    if (moved.wait == READY && count_bits(moved.lanes) < count_bits(top->lanes))
        top[1] = moved;
    else
        top[1] = *top, *top = moved;
}

void sass_release(struct warp *warp, uint32_t lanes)
{
    struct path freed[SASS_LANES];
    uint32_t freed_count = 0, kept = 0;
    for (uint32_t i = 0; i < warp->path_count; i++) {
        struct path path = warp->paths[i];
        if (path.lanes & lanes) {
            uint32_t same = 0;
            while (same < freed_count && freed[same].next_op != path.next_op)
                same++;
            if (same == freed_count)
                freed[freed_count++] = (struct path){.next_op = path.next_op};
            freed[same].lanes |= path.lanes & lanes;
        }
        if (path.lanes &= ~lanes)
            warp->paths[kept++] = path;
    }
    for (uint32_t i = 0; i < freed_count; i++)
        warp->paths[kept++] = freed[i];
    warp->path_count = kept;
}

uint32_t sass_waiting_lanes(const struct warp *warp, enum wait wait)
{
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < warp->path_count; i++)
        lanes |= warp->paths[i].lanes & all_if(warp->paths[i].wait == wait);
    return lanes;
}

uint32_t sass_lanes_at(const struct warp *warp, enum wait wait, uint32_t barrier)
{
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < warp->path_count; i++)
        lanes |= warp->paths[i].lanes & all_if(warp->paths[i].wait == wait && warp->paths[i].barrier == barrier);
    return lanes;
}

/* The groups among the waiting lanes that are whole. A lane's mask names its group. */
ALWAYS_INLINE uint32_t whole_groups(const struct warp *warp, const words *masks, uint32_t waiting, bool only_one)
{
    uint32_t whole = 0;
    while (waiting && !(whole && only_one)) {
        uint32_t group = first_group(masks, waiting);
        if (!(masks->u[lowest_bit(group)] & warp->alive & ~group))
            whole |= group;
        waiting &= ~group;
    }
    return whole;
}

/* Lanes that wait at different copies of a collective instruction execute one of them together. */
static void gather(struct warp *warp, uint32_t lanes)
{
    sass_release(warp, lanes);
    uint32_t next_op = running_path(warp)->next_op;
    while (warp->path_count && running_path(warp)->lanes & lanes)
        warp->path_count--;
    warp->paths[warp->path_count++] = (struct path){.next_op = next_op, .lanes = lanes};
}

/* Releases the lanes of a path at BSYNC or WARPSYNC, with those they wait for, if all have come. */
VECTORIZED static bool converge(struct warp *warp, struct path path)
{
    const struct op *op = &warp->machine->program->ops[path.next_op - 1];
    uint32_t waiting = sass_lanes_at(warp, path.wait, path.barrier);
    const words *masks = path.wait == AT_BSYNC ? &warp->convergence[path.barrier] : &warp->sync_masks;
    uint32_t whole = whole_groups(warp, masks, waiting, HAS(op, EXCLUSIVE) || HAS(op, COLLECTIVE));
    if (whole && HAS(op, COLLECTIVE))
        gather(warp, whole);
    else if (whole)
        sass_release(warp, whole);
    return whole;
}

bool sass_abandon_convergence(struct warp *warp)
{
    for (uint32_t i = warp->path_count; i--;) {
        struct path path = warp->paths[i];
        if (path.wait != AT_BSYNC)
            continue;
        words *masks = &warp->convergence[path.barrier];
        uint32_t mask = masks->u[lowest_bit(path.lanes)];
        uint32_t sharing = LANES_WHERE(l, masks->u[l] == mask);
        uint32_t leaving = sass_lanes_at(warp, AT_BSYNC, path.barrier) & sharing;
        FOR_EACH_BIT (lane, sharing)
            masks->u[lane] &= ~leaving;
        sass_release(warp, leaving);
        return true;
    }
    return false;
}

/* Puts a path that can run last. False if there is none. */
static bool choose_path(struct warp *warp)
{
    for (uint32_t i = warp->path_count; i--;)
        if ((warp->paths[i].wait == AT_BSYNC || warp->paths[i].wait == AT_WARPSYNC) && converge(warp, warp->paths[i]))
            return true;
    for (uint32_t i = warp->path_count; i--;) {
        struct path path = warp->paths[i];
        if (path.wait != READY)
            continue;
        memmove(&warp->paths[i], &warp->paths[i + 1], (warp->path_count - 1 - i) * sizeof path);
        *running_path(warp) = path;
        return true;
    }
    /* Lanes that are blocked elsewhere, as by __syncthreads() in divergent code, hold up nobody at BSYNC. */
    return sass_waiting_lanes(warp, POLLING) ? sass_wake(warp) : sass_abandon_convergence(warp);
}

ALWAYS_INLINE void execute(struct warp *warp, const struct op *op, uint32_t lanes)
{
    if (LIKELY(op->rounding == FE_TONEAREST)) {
        op->execute(warp, op, lanes);
        return;
    }
    fesetround(op->rounding);
    op->execute(warp, op, lanes);
    fesetround(FE_TONEAREST);
}

ALWAYS_INLINE void step(struct machine *machine, struct warp *warp)
{
    struct path *path = running_path(warp);
    const struct op *op = machine->op = &machine->program->ops[path->next_op++];
    uint32_t lanes = path->lanes & read_predicate(warp, &op->guard);
    machine->step = (struct sass_step){.instruction = &op->instruction,
                                       .active = path->lanes,
                                       .executed = lanes,
                                       .space = op->space,
                                       .addresses = machine->addresses.u};
    if (lanes)
        execute(warp, op, lanes);
    if (UNLIKELY(machine->failed || !machine->step.instruction))
        return;
    machine->totals.warp_instructions++;
    machine->totals.thread_instructions += count_bits(lanes);
    if (machine->sink && !machine->sink->step(warp->block->in_sink, warp->index, &machine->step, machine->error))
        machine->failed = true;
}

VECTORIZED static bool run(struct warp *warp)
{
    struct machine *machine = warp->machine;
    bool ran = false;
    warp->interrupted = false;
    while (warp->path_count && !warp->interrupted && !machine->failed &&
           (running_path(warp)->wait == READY || choose_path(warp))) {
        step(machine, warp);
        ran = true;
    }
    return ran;
}

bool sass_run_warp(struct warp *warp)
{
    return run(warp);
}
