/* A memory instruction reads its registers some time after it issues, so whatever overwrites one has to wait. Finding
 * those pairs here leaves the scoreboard with one entry for each register. */
#include "timing/nvidia/sm/memory_traits.h"

#include "base/numbers.h"
#include "timing/nvidia/sm/op.h"
#include "timing/nvidia/sm/operands.h"

enum { FURTHEST_OVERWRITE = 32 };

static bool lists(const uint16_t *entries, uint32_t count, uint16_t entry)
{
    for (uint32_t i = 0; i < count; i++)
        if (entries[i] == entry)
            return true;
    return false;
}

/* The last op to name the entry before `ops[index]`, in the same basic block; or NULL. */
static const struct op *last_user(const struct op *ops, uint32_t index, uint16_t entry)
{
    const struct op *first = ops + (index > FURTHEST_OVERWRITE ? index - FURTHEST_OVERWRITE : 0);
    for (const struct op *op = ops + index; op > first && op_runs_into(op - 1, op); op--)
        if (lists(op[-1].detail->waits, op[-1].wait_count, entry))
            return op - 1;
    return NULL;
}

static struct memory_traits *traits_of(const struct op *op)
{
    return &((struct op_detail *)op->detail)->memory;
}

/* Memory instructions read their registers in order, so one never waits for another to. */
static void hold_overwritten(const struct op *ops, uint32_t index)
{
    const struct op_detail *detail = ops[index].detail;
    for (uint32_t i = 0; i < detail->write_count && ops[index].demand.pipe != PIPE_MEMORY; i++) {
        const uint16_t entry = detail->writes[i];
        const struct op *reader = last_user(ops, index, entry);
        if (!reader || reader->demand.pipe != PIPE_MEMORY ||
            lists(reader->detail->writes, reader->detail->write_count, entry))
            continue;
        struct memory_traits *traits = traits_of(reader);
        if (traits->held_count < MOST_HELD_ENTRIES)
            traits->held_entries[traits->held_count++] = entry;
    }
}

void decode_memory_traits(const struct ww_model *model, const struct op *ops, uint32_t index)
{
    const struct op *op = &ops[index];
    if (op->demand.pipe == PIPE_MEMORY || op->demand.pipe == PIPE_TEXTURE) {
        const char *opcode = op->detail->instruction->opcode;
        traits_of(op)->queue_cycles =
            (uint16_t)max_u32(model->lsu_address_interval_cycles, op->detail->read_count * model->lsu_register_cycles);
        traits_of(op)->is_coherent = op->detail->skips_l1 && has_modifier(opcode, "STRONG");
        traits_of(op)->takes_turns = op_is_atomic(op) && !has_modifier(opcode, "POPC");
    }
    if (model->lsu_operand_cycles)
        hold_overwritten(ops, index);
}
