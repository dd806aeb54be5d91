/* Hopper's TMA unit. */
#include "timing/nvidia/sm/bulk.h"

#include "timing/nvidia/sm/execute.h"
#include "timing/nvidia/sm/send.h"

/* It asks for a line each cycle, and neighbouring transfers of one line share a request. Returns how many it made. */
static uint32_t request_lines(struct sm *sm, const struct execution *execution, uint32_t owner, uint64_t cycle)
{
    const struct instruction *instruction = execution->op->detail->instruction;
    const struct operand *transfers = execution->operands;
    struct line_access line = {.repeats = 1};
    uint32_t count = 0;
    uint64_t budget_bytes = MOST_BULK_BYTES;
    land_answers(sm, execution->cycle);
    for (uint32_t i = 0; instruction->has_addresses && i < transfers->pattern->count; i++) {
        const uint64_t first = operand_value(transfers, i), bytes = min_u64(instruction->width_bytes, budget_bytes);
        budget_bytes -= bytes;
        for (uint64_t sector = first / SECTOR_BYTES; bytes && sector <= (first + bytes - 1) / SECTOR_BYTES; sector++) {
            if (line.sectors && line.line != sector / LINE_SECTORS) {
                send_request(sm, execution, line, owner, cycle + count++);
                line.sectors = 0;
            }
            line.line = sector / LINE_SECTORS;
            line.sectors |= (uint8_t)(1 << sector % LINE_SECTORS);
        }
    }
    if (line.sectors)
        send_request(sm, execution, line, owner, cycle + count++);
    return count;
}

static void finish(struct sm *sm, uint32_t number)
{
    const struct bulk_copy *copy = &sm->bulk.copies.items[number];
    struct resident_block *block = block_of_handle(sm, copy->block_handle);
    /* An SM's requests leave in order, so the unit's latency comes last, where it holds up no other access. */
    const wakeup done = copy->ready + wakeup_delay(sm->model->lsu_bulk_latency_cycles);
    const enum action action = sm_op(sm, copy->op_index)->action;
    if (block && action == ACTION_BULK_STORE)
        execute_finish_copy(sm, copy->warp, copy->ticket, done);
    else if (block && action == ACTION_BULK_LOAD)
        mbarrier_change(sm, block, (struct mbarrier_change){copy->mbarrier, 0, -(int64_t)copy->bytes},
                        copy->multicast_ranks, wakeup_cycle(done));
    if (!array_push(&sm->bulk.free_numbers, number))
        sm_fail_memory(sm);
}

void bulk_execute(struct sm *sm, const struct execution *execution, uint64_t cycle)
{
    struct bulk_unit *unit = &sm->bulk;
    const struct op *op = execution->op;
    const size_t number =
        unit->free_numbers.count ? unit->free_numbers.items[--unit->free_numbers.count] : unit->copies.count;
    if (number >= OWNER_BULK || !array_extend(&unit->copies, number + 1)) {
        sm_fail_memory(sm);
        return;
    }
    const struct operand *values = execution->operands + op->detail->instruction->has_addresses;
    struct bulk_copy *copy = &unit->copies.items[number];
    *copy = (struct bulk_copy){
        .ready = wakeup_of(cycle, COUNTER_stall_l2, execution->index),
        .warp = execution->warp,
        .block_handle = block_handle_of(sm, execution->warp),
        .op_index = execution->index,
        .lines_awaited = request_lines(sm, execution, OWNER_BULK + (uint32_t)number, cycle),
        .ticket = op->action == ACTION_BULK_STORE ? groups_start_work(&execution->warp->sync.copies) : 0,
        .mbarrier = (uint32_t)operand_value(values, BULK_MBARRIER),
        .bytes = (uint32_t)operand_value(values, BULK_BYTES),
        .multicast_ranks = (uint32_t)operand_value(values, BULK_MULTICAST_RANKS),
    };
    if (op->action != ACTION_BULK_PREFETCH)
        COUNT(sm, op, shared_passes, divide_up(copy->bytes, LINE_BYTES));
    if (!copy->lines_awaited)
        finish(sm, (uint32_t)number);
}

void bulk_answer(struct sm *sm, uint32_t number, wakeup ready)
{
    struct bulk_copy *copy = &sm->bulk.copies.items[number];
    copy->ready = max_u64(copy->ready, ready | copy->op_index);
    if (--copy->lines_awaited == 0)
        finish(sm, number);
}
