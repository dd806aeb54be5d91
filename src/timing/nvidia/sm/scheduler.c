/* Scheduling policies, and the ranks of warps as they come and go. */
#include "timing/nvidia/sm/scheduler.h"

#include "model/modules.h"

enum { RANK_MASK = (MOST_SCHEDULER_WARPS - 1) << PICK_RANK_SHIFT };

struct policy_rules {
    uint32_t group_warps;
    bool takes_turns;
    int32_t age_sign;
    bool ranks_blocks;
};

bool scheduling_policy_create(struct scheduling_policy *policy, const struct ww_model *model, struct arena *arena)
{
    const struct policy_rules all_rules[] = {
        [ROUND_ROBIN] = {.group_warps = MOST_SCHEDULER_WARPS, .takes_turns = true},
        [GREEDY_OLDEST] = {.group_warps = 1, .age_sign = -1},
        [GREEDY_YOUNGEST] = {.group_warps = 1, .age_sign = 1},
        [TWO_LEVEL] = {.group_warps = model->sm_two_level_warps, .takes_turns = true},
        [GREEDY_OLDEST_BLOCK] = {.group_warps = 1, .takes_turns = true, .age_sign = -1, .ranks_blocks = true},
    };
    IMPLEMENTS(WARP_SCHEDULERS, COUNT_OF(all_rules));
    const struct model_module *module = module_of_choice(model, model->sm_scheduler);
    const bool is_greedy = module && module->declared->scheduler.is_greedy;
    const struct policy_rules of_module = {.group_warps = is_greedy ? 1 : MOST_SCHEDULER_WARPS, .age_sign = -1};
    const struct policy_rules rules = module ? of_module : all_rules[model->sm_scheduler];
    const uint32_t vector_count = (uint32_t)divide_up(divide_up(model->sm_warps, model->sm_schedulers), VECTOR_SLOTS);
    const uint32_t slots = vector_count * VECTOR_SLOTS;
    int32_t *penalties = arena_allocate(arena, (size_t)(slots + 1) * slots, sizeof *penalties);
    *policy = (struct scheduling_policy){vector_count, rules.age_sign, rules.ranks_blocks, penalties};
    const int32_t had_its_turn = rules.ranks_blocks ? PICK_HAD_ITS_TURN_IN_BLOCK : PICK_HAD_ITS_TURN;

    for (uint32_t last = 0; penalties && last < slots; last++)
        for (uint32_t slot = 0; slot < slots; slot++)
            penalties[last * slots + slot] =
                (slot == last ? PICK_FAR : 0) | (rules.takes_turns && slot <= last ? had_its_turn : 0) |
                (slot / rules.group_warps != last / rules.group_warps ? PICK_OTHER_GROUP : 0);
    return penalties;
}

static void forget_last_issue(struct scheduler *scheduler, const struct scheduling_policy *policy)
{
    scheduler->penalties = penalties_after(scheduler, policy->vector_count, policy->vector_count * VECTOR_SLOTS);
}

static int32_t *order_of(const struct scheduler *scheduler, uint32_t slot)
{
    return &scheduler->vectors[slot / VECTOR_SLOTS].order[slot % VECTOR_SLOTS];
}

void scheduler_reset(struct scheduler *scheduler, const struct scheduling_policy *policy)
{
    scheduler->all_penalties = policy->penalties;
    forget_last_issue(scheduler, policy);
    scheduler->occupied = 0;
    scheduler->rank_count = 0;
    for (uint32_t slot = 0; slot < policy->vector_count * VECTOR_SLOTS; slot++) {
        scheduler->vectors[slot / VECTOR_SLOTS].ready[slot % VECTOR_SLOTS] = PICK_FAR;
        *order_of(scheduler, slot) = (int32_t)slot;
    }
}

bool scheduler_rank(const struct scheduler *scheduler, uint32_t slot, uint32_t rank, bool is_throttled)
{
    const bool was_throttled = *order_of(scheduler, slot) >= PICK_FAR;
    *order_of(scheduler, slot) = (int32_t)(rank << PICK_RANK_SHIFT | slot) | (is_throttled ? PICK_FAR : 0);
    return was_throttled;
}

/* Moves each rank from `least` up by `change`. Those of empty slots mean nothing. */
ALWAYS_INLINE void shift_ranks(const struct scheduler *scheduler, uint32_t vector_count, int32_t least, int32_t change)
{
    for (uint32_t v = 0; v < vector_count; v++) {
        int32_t *order = scheduler->vectors[v].order;
#pragma GCC unroll 1
        for (uint32_t i = 0; i < VECTOR_SLOTS; i++) {
            const int32_t rank = order[i] & RANK_MASK;
            order[i] = (order[i] ^ rank) | ((rank + (rank >= least ? change : 0)) & RANK_MASK);
        }
    }
}

static int32_t rank_step(const struct scheduling_policy *policy)
{
    return 1 << (PICK_RANK_SHIFT + policy->ranks_blocks);
}

VECTORIZED void scheduler_add(struct scheduler *scheduler, const struct scheduling_policy *policy, uint32_t slot,
                              uint64_t block_slots)
{
    const uint64_t peers = policy->ranks_blocks ? block_slots & scheduler->occupied : 0;
    int32_t rank = 0;
    if (peers)
        rank = *order_of(scheduler, lowest_bit(peers));
    else if (policy->age_sign > 0)
        shift_ranks(scheduler, policy->vector_count, 0, rank_step(policy));
    else if (policy->age_sign < 0)
        rank = scheduler->rank_count++ * rank_step(policy);
    *order_of(scheduler, slot) = (rank & RANK_MASK) | (int32_t)slot;
    scheduler->occupied |= UINT64_C(1) << slot;
}

VECTORIZED void scheduler_remove(struct scheduler *scheduler, const struct scheduling_policy *policy, uint32_t slot,
                                 uint64_t block_slots)
{
    scheduler->occupied &= ~(UINT64_C(1) << slot);
    if (!policy->age_sign || (policy->ranks_blocks && block_slots & scheduler->occupied))
        return;
    shift_ranks(scheduler, policy->vector_count, *order_of(scheduler, slot) & RANK_MASK, -rank_step(policy));
    scheduler->rank_count -= policy->age_sign < 0;
    forget_last_issue(scheduler, policy); /* the slot's next warp inherits no favour */
}

VECTORIZED void scheduler_hold_pipe(const struct scheduler *scheduler, const struct scheduling_policy *policy,
                                    int32_t pipe, int32_t free)
{
    struct slot_vectors *end = scheduler->vectors + policy->vector_count;
    for (struct slot_vectors *vectors = scheduler->vectors; vectors < end; vectors++) {
#pragma GCC unroll 1
        for (uint32_t i = 0; i < VECTOR_SLOTS; i++) {
            const int32_t gate = vectors->pipe[i] == pipe ? free : 0;
            vectors->ready[i] = vectors->ready[i] > gate ? vectors->ready[i] : gate;
        }
    }
}

VECTORIZED int32_t scheduler_pick(const struct scheduler *scheduler, const struct scheduling_policy *policy)
{
    int32_t best = INT32_MAX;
    for (size_t v = 0; v < policy->vector_count; v++) {
        const struct slot_vectors *vectors = &scheduler->vectors[v];
        const int32_t *penalties = scheduler->penalties + v * VECTOR_SLOTS;
#pragma GCC unroll 1
        for (uint32_t i = 0; i < VECTOR_SLOTS; i++)
            best = earlier_pick(best, vectors->ready[i] | vectors->order[i] | (penalties[i] & ~PICK_FAR));
    }
    return best;
}
