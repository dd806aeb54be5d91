/* Making a block's itinerary from its polls and the kernel's flags. */
#include "timing/nvidia/polling/plan.h"

#include "base/error.h"
#include "base/numbers.h"
#include <string.h>

/* The passes of a polling loop that holds a barrier, which every warp of the block must then leave out alike. */
struct barrier_range {
    uint64_t first, last; /* the steps after the first of these barriers, up to the last */
    uint32_t flag;
};

struct planner {
    struct block *block;
    const struct polls *polls;
    const struct program *program;
    struct flags *flags;
    ARRAY(struct stop) stops;
    ARRAY(size_t) leg_ends;
    ARRAY(struct barrier_range) ranges;
    size_t next_poll;

    /* Of the warp. */
    uint32_t warp;
    uint64_t serial, position, barriers;
    uint64_t polls_end; /* the position after the last read of its latest poll */
    size_t next_range, range_stop;
    ARRAY(uint32_t) used_flags;
};

static bool add_stop(struct planner *planner, struct stop stop)
{
    stop.position = planner->position + 1;
    return array_push(&planner->stops, stop);
}

/* NULL if memory runs out. */
static struct flag_use *use_of(struct planner *planner, uint32_t flag)
{
    struct flag_use *use = &planner->flags->list.items[flag].use;
    if (use->serial == planner->serial + 1)
        return use;
    *use = (struct flag_use){.serial = planner->serial + 1};
    return array_push(&planner->used_flags, flag) ? use : NULL;
}

static bool add_wait(struct planner *planner, uint32_t flag, bool is_atomic)
{
    struct flag_use *use = use_of(planner, flag);
    if (!use)
        return false;
    use->waits++;
    use->last_try = is_atomic ? planner->stops.count + 1 : 0;
    const uint32_t round = use->habit == HABIT_WRITES_FIRST ? use->writes : use->waits;
    return add_stop(planner, (struct stop){.kind = STOP_WAIT, .flag = flag, .round = round});
}

/* A warp that adds to a flag may also clear it for the next time, and that ends no wait. */
static bool add_write(struct planner *planner, uint32_t number, bool counts)
{
    const struct flag *flag = &planner->flags->list.items[number];
    struct flag_use *use = use_of(planner, number);
    if (!use)
        return false;
    if (use->counts && !counts)
        return true;
    if (use->habit == HABIT_ONLY_WAITS)
        use->habit = use->waits ? HABIT_WAITS_FIRST : HABIT_WRITES_FIRST;
    if (use->last_try && use->habit == HABIT_WAITS_FIRST)
        planner->stops.items[use->last_try - 1].kind = STOP_LOCK;
    use->last_try = 0;
    use->writes++;
    use->counts = counts;
    return add_stop(planner,
                    (struct stop){.kind = STOP_WRITE, .flag = number, .writer = (uint32_t)flag->writers.count}) &&
           (!counts || !flag->is_barrier_count || add_wait(planner, number, false));
}

static bool add_writes(struct planner *planner, const struct op *op, const struct operand *addresses)
{
    for (uint32_t i = 0; i < addresses->pattern->count; i++) {
        if (i && addresses->pattern->offsets[i] == addresses->pattern->offsets[i - 1])
            continue;
        const uint32_t flag = flags_find(planner->flags, operand_value(addresses, i));
        if (flag != NO_FLAG && !add_write(planner, flag, op->detail->counts))
            return false;
    }
    return true;
}

/* The count of a barrier, at which the warp has waited already; or NO_FLAG. */
static uint32_t barrier_count_of(const struct planner *planner, const struct poll *poll)
{
    const uint32_t flag = poll->barrier_count ? flags_find(planner->flags, poll->barrier_count) : NO_FLAG;
    return flag != NO_FLAG && planner->flags->list.items[flag].is_barrier_count ? flag : NO_FLAG;
}

/* The flag whose writers decide whether the poll's repeats are left out. */
static uint32_t deciding_flag(const struct planner *planner, const struct poll *poll)
{
    uint32_t chosen = barrier_count_of(planner, poll);
    for (size_t i = poll->first_address; i < poll->end_address && chosen == NO_FLAG; i++)
        chosen = flags_find(planner->flags, planner->polls->addresses.items[i]);
    return chosen;
}

static bool add_poll(struct planner *planner, const struct poll *poll)
{
    const struct op_detail *detail = planner->program->ops[poll->op].detail;
    const bool is_atomic = detail->role == ROLE_ATOMIC, has_waited = barrier_count_of(planner, poll) != NO_FLAG;
    if (is_atomic && !detail->is_polling)
        return true;
    planner->polls_end = poll->last + 1;
    for (size_t i = poll->first_address; i < poll->end_address && !has_waited; i++) {
        const uint32_t flag = flags_find(planner->flags, planner->polls->addresses.items[i]);
        if (flag != NO_FLAG &&
            !(detail->is_polling ? add_wait(planner, flag, is_atomic)
                                 : add_stop(planner, (struct stop){.kind = STOP_GLANCE, .flag = flag})))
            return false;
    }
    const struct stop skip = {
        .kind = STOP_SKIP, .resume = poll->last + 1, .flag = deciding_flag(planner, poll), .is_atomic = is_atomic};
    return !poll->has_spun || poll->first_barrier != poll->last_barrier || add_stop(planner, skip);
}

static bool pass_barrier(struct planner *planner)
{
    planner->barriers++;
    if (planner->next_range == planner->ranges.count)
        return true;
    const struct barrier_range *range = &planner->ranges.items[planner->next_range];
    if (planner->barriers == range->last) {
        planner->stops.items[planner->range_stop].resume = planner->position + 1;
        planner->next_range++;
    } else if (planner->barriers == range->first) {
        planner->range_stop = planner->stops.count;
        return add_stop(planner, (struct stop){.kind = STOP_SKIP, .flag = range->flag});
    }
    return true;
}

static bool plan_step(struct planner *planner, const struct op *op, const struct operand *operands, uint32_t mask)
{
    const enum role role = op->detail->role;
    if (role == ROLE_MARKER)
        return array_push(&planner->stops, (struct stop){.kind = STOP_SKIP,
                                                         .position = planner->position,
                                                         .resume = planner->position + 1,
                                                         .flag = NO_FLAG});
    if (role == ROLE_BARRIER && mask)
        return pass_barrier(planner);
    if (planner->next_poll < planner->polls->list.count) {
        const struct poll *poll = &planner->polls->list.items[planner->next_poll];
        if (poll->warp == planner->warp && poll->first == planner->position &&
            (planner->next_poll++, !add_poll(planner, poll)))
            return false;
    }
    const bool writes = role == ROLE_STORE || (role == ROLE_ATOMIC && planner->position >= planner->polls_end);
    return !writes || !planner->flags->list.count || add_writes(planner, op, operands);
}

static bool plan_segment(void *context, struct warp_cursor cursor, ww_error *error)
{
    struct planner *planner = context;
    for (; cursor.step != cursor.end; cursor.step++, planner->position++) {
        const struct op *op = &planner->program->ops[cursor.step->instruction];
        if (!plan_step(planner, op, cursor.operand, cursor.step->mask))
            return fail_memory(error);
        cursor.operand += op->operand_count;
    }
    return true;
}

/* Only now is it known how the warp uses each flag. */
static bool finish_warp(struct planner *planner, size_t first_stop)
{
    for (size_t i = first_stop; i < planner->stops.count; i++) {
        struct stop *stop = &planner->stops.items[i];
        if (stop->kind == STOP_WAIT) {
            stop->habit = planner->flags->list.items[stop->flag].use.habit;
            stop->rounds = planner->flags->list.items[stop->flag].use.waits;
        }
    }
    for (size_t i = 0; i < planner->used_flags.count; i++) {
        struct flag *flag = &planner->flags->list.items[planner->used_flags.items[i]];
        const struct flag_writer writer = {.serial = planner->serial,
                                           .block = planner->block->id,
                                           .writes = flag->use.writes,
                                           .habit = flag->use.habit,
                                           .counts = flag->use.counts};
        if (writer.writes && !array_push(&flag->writers, writer))
            return false;
    }
    return array_push(&planner->leg_ends, planner->stops.count);
}

static bool plan_warps(struct planner *planner, uint64_t first_serial, ww_error *error)
{
    for (planner->warp = 0; planner->warp < planner->block->warp_count; planner->warp++) {
        const size_t first_stop = planner->stops.count;
        planner->serial = first_serial + planner->warp;
        planner->position = planner->barriers = planner->polls_end = 0;
        planner->next_range = planner->used_flags.count = 0;
        if (!block_preview_warp(planner->block, planner->warp, plan_segment, planner, error))
            return false;
        if (!finish_warp(planner, first_stop))
            return fail_memory(error);
    }
    return true;
}

/* Warps that poll together find the same ranges, and the first to find each is followed. */
static bool find_ranges(struct planner *planner)
{
    uint64_t passed = 0;
    for (size_t i = 0; i < planner->polls->list.count; i++) {
        const struct poll *poll = &planner->polls->list.items[i];
        const struct barrier_range range = {poll->first_barrier + 1, poll->last_barrier, deciding_flag(planner, poll)};
        if (!poll->has_spun || range.first >= range.last || range.first <= passed)
            continue;
        if (!array_push(&planner->ranges, range))
            return false;
        passed = range.last;
    }
    return true;
}

static bool keep_itinerary(const struct planner *planner, uint64_t first_serial)
{
    const size_t warps = planner->block->warp_count, stop_bytes = planner->stops.count * sizeof(struct stop);
    struct itinerary *itinerary = malloc(sizeof *itinerary + warps * sizeof(struct leg) + stop_bytes);
    if (!itinerary)
        return false;
    struct stop *stops = memcpy(&itinerary->legs[warps], planner->stops.items, stop_bytes);
    itinerary->flags = planner->flags;
    itinerary->first_serial = first_serial;
    for (size_t i = 0; i < warps; i++)
        itinerary->legs[i] = (struct leg){.next = stops + (i ? planner->leg_ends.items[i - 1] : 0),
                                          .end = stops + planner->leg_ends.items[i]};
    planner->block->itinerary = itinerary;
    return true;
}

bool plan_block(struct block *block, uint64_t number, const struct polls *polls, struct program *program,
                struct flags *flags, ww_error *error)
{
    if (!program->has_markers && !flags->list.count && !polls->list.count)
        return true;
    struct planner planner = {.block = block, .polls = polls, .program = program, .flags = flags};
    const uint64_t first_serial = number * MOST_BLOCK_WARPS;
    const bool planned = (find_ranges(&planner) || fail_memory(error)) && plan_warps(&planner, first_serial, error) &&
                         (!planner.stops.count || keep_itinerary(&planner, first_serial) || fail_memory(error));
    array_free(&planner.stops);
    array_free(&planner.leg_ends);
    array_free(&planner.ranges);
    array_free(&planner.used_flags);
    return planned;
}

/* The first writer whose serial lies outside a range, or NULL. */
static const struct flag_writer *other_writer(const struct flag *flag, uint64_t first_serial, uint64_t serials)
{
    for (size_t i = 0; i < flag->writers.count; i++)
        if (flag->writers.items[i].serial - first_serial >= serials)
            return &flag->writers.items[i];
    return NULL;
}

static void settle_stop(struct stop *stop, const struct block *block, uint32_t warp, struct decoder *decoder)
{
    const struct itinerary *itinerary = block->itinerary;
    const struct flag *flag = &itinerary->flags->list.items[stop->flag];
    if (stop->kind == STOP_GLANCE) {
        const struct flag_writer *writer = other_writer(flag, itinerary->first_serial, MOST_BLOCK_WARPS);
        if (writer)
            caveat_once(decoder, CAVEAT_GLANCE,
                        "block (%u,%u,%u) branches on an address that block (%u,%u,%u) writes, but reads it only once, "
                        "so the trace does not show whether it would wait; such blocks run without waiting",
                        block->id.x, block->id.y, block->id.z, writer->block.x, writer->block.y, writer->block.z);
    } else if (stop->kind == STOP_WAIT && !other_writer(flag, itinerary->first_serial + warp, 1)) {
        stop->kind = STOP_NONE;
    } else if (stop->kind == STOP_SKIP && !flag->writers.count) {
        stop->kind = STOP_NONE;
        if (!stop->is_atomic)
            caveat_once(decoder, CAVEAT_UNWRITTEN_FLAG,
                        "block (%u,%u,%u) polls an address that no block beside it writes; the host, another kernel or "
                        "another GPU may have. Such loops run as often as they did under the tracer",
                        block->id.x, block->id.y, block->id.z);
    }
}

void plan_settle(struct block *block, const struct program *program)
{
    const struct itinerary *itinerary = block->itinerary;
    for (uint32_t warp = 0; itinerary && warp < block->warp_count; warp++)
        for (struct stop *stop = itinerary->legs[warp].next; stop < itinerary->legs[warp].end; stop++)
            if (stop->flag != NO_FLAG)
                settle_stop(stop, block, warp, program->decoder);
}
