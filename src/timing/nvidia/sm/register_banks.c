/* Register banks and the reuse cache. Where a trace holds no reuse flags, the compiler is taken to set all that it can.
 */
#include "timing/nvidia/sm/register_banks.h"

#include "base/numbers.h"

/* Lists the different registers that the reuse cache lacks, and returns how many. */
static uint32_t banked_reads(const struct ww_model *model, const struct op_detail *op, const struct op_detail *previous,
                             uint16_t read[BANKED_OPERANDS])
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < BANKED_OPERANDS; i++) {
        const uint16_t source = op->sources[i];
        bool is_free =
            source == REGISTER_ZERO || (model->sm_register_reuse && previous && previous->sources[i] == source &&
                                        !(previous->sources_not_kept >> i & 1));
        for (uint32_t other = 0; other < count; other++)
            is_free |= read[other] == source;
        if (!is_free)
            read[count++] = source;
    }
    return count;
}

uint32_t register_bank_cycles(const struct ww_model *model, const struct op_detail *op,
                              const struct op_detail *previous)
{
    uint16_t read[BANKED_OPERANDS];
    uint32_t most_in_a_bank = 1;
    for (uint32_t i = 1, count = banked_reads(model, op, previous, read); i < count; i++) {
        uint32_t in_its_bank = 1;
        for (uint32_t other = 0; other < i; other++)
            in_its_bank += read[other] % model->sm_register_banks == read[i] % model->sm_register_banks;
        most_in_a_bank = max_u32(most_in_a_bank, in_its_bank);
    }
    return (most_in_a_bank - 1) / model->sm_register_bank_ports;
}

void decode_register_banks(const struct ww_model *model, const struct register_use *use, const struct op *op,
                           struct op_detail *detail)
{
    /* A slower pipe has time to read its operands in turn. */
    const bool is_banked = op->demand.pipe == PIPE_INT || op->demand.pipe == PIPE_FMA ||
                           op->demand.pipe == PIPE_MULTIPLY || op->demand.pipe == PIPE_FP16;
    for (uint32_t i = 0; i < BANKED_OPERANDS; i++) {
        const bool is_read = is_banked && i < use->source_count && use->sources[i].first < REGISTER_ZERO;
        detail->sources[i] = is_read ? use->sources[i].first : REGISTER_ZERO;
    }
    detail->bank_conflicts = (uint8_t)register_bank_cycles(model, detail, NULL);
}

void decode_register_reads(const struct ww_model *model, struct op *op, struct op_detail *detail, bool has_previous)
{
    const uint32_t rate = model->sm_register_reads_per_cycle;
    if (!rate || op->demand.pipe != PIPE_FMA)
        return;
    const struct op_detail *previous = has_previous && op_runs_into(op - 1, op) ? op[-1].detail : NULL;
    uint16_t read[BANKED_OPERANDS];
    const uint32_t reads = banked_reads(model, detail, previous, read) + (previous ? previous->reads_owed : 0);
    op->demand.interval_cycles = (uint16_t)max_u32(op->demand.interval_cycles, reads / rate);
    detail->reads_owed = (uint8_t)(reads - min_u32(reads, op->demand.interval_cycles * rate));
}
