/* Turning a static instruction into an op: its pipe, its latency and what it does. */
#include "timing/nvidia/sm/decode.h"

#include "base/numbers.h"
#include "timing/nvidia/changes.h"
#include "timing/nvidia/memory/memory_system.h"
#include "timing/nvidia/sm/fetch.h"
#include "timing/nvidia/sm/operands.h"
#include "timing/nvidia/sm/register_banks.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { WARPGROUP_WARPS = 4 };

struct unit_timing {
    enum pipe pipe;
    uint32_t interval_cycles, latency_cycles;
    enum counter cause;
};

/* A sub-core has its share of an SM's lanes. */
static uint32_t warp_cycles(const struct ww_model *model, double lanes_per_sm)
{
    return (uint32_t)ceil(WARP_LANES * model->sm_schedulers / lanes_per_sm);
}

static struct unit_timing unit_timing(const struct ww_model *m, enum unit unit)
{
    switch (unit) {
    case UNIT_INT:
        return (struct unit_timing){PIPE_INT, warp_cycles(m, m->int_lanes), m->int_latency_cycles, COUNTER_stall_int};
    case UNIT_INT_MULTIPLY:
        /* Where only some FP32 lanes multiply integers, the others stay free for floats. */
        return (struct unit_timing){m->int_multiply_lanes < m->fp32_lanes ? PIPE_MULTIPLY : PIPE_FMA,
                                    warp_cycles(m, m->int_multiply_lanes), m->int_multiply_latency_cycles,
                                    COUNTER_stall_int};
    case UNIT_FP32:
        return (struct unit_timing){PIPE_FMA, warp_cycles(m, m->fp32_lanes), m->fp32_latency_cycles, COUNTER_stall_fp};
    case UNIT_FP16:
        return (struct unit_timing){PIPE_FP16, warp_cycles(m, m->fp16_lanes), m->fp16_latency_cycles, COUNTER_stall_fp};
    case UNIT_FP64:
        return (struct unit_timing){PIPE_FP64, warp_cycles(m, m->fp64_lanes * (m->fp64_shared ? m->sm_schedulers : 1)),
                                    m->fp64_latency_cycles, COUNTER_stall_fp64};
    case UNIT_SFU:
        return (struct unit_timing){PIPE_SFU, warp_cycles(m, m->sfu_lanes), m->sfu_latency_cycles, COUNTER_stall_sfu};
    case UNIT_CONVERT:
        return (struct unit_timing){PIPE_SFU, warp_cycles(m, m->convert_lanes), m->convert_latency_cycles,
                                    COUNTER_stall_sfu};
    case UNIT_TENSOR:
        return (struct unit_timing){PIPE_TENSOR, 1, m->tensor_latency_cycles + 1, COUNTER_stall_tensor};
    case UNIT_UNIFORM:
        return (struct unit_timing){PIPE_UNIFORM, m->uniform_interval_cycles, m->uniform_latency_cycles,
                                    COUNTER_stall_int};
    case UNIT_SPECIAL_REGISTER:
        return (struct unit_timing){PIPE_NONE, 1, m->sm_special_register_latency_cycles, COUNTER_stall_int};
    case UNIT_MEMORY:
        return (struct unit_timing){PIPE_MEMORY, 1, m->shared_latency_cycles, COUNTER_stall_shared};
    case UNIT_TEXTURE:
        return (struct unit_timing){PIPE_TEXTURE, warp_cycles(m, m->texture_lanes), m->texture_latency_cycles,
                                    COUNTER_stall_l1};
    default:
        return (struct unit_timing){PIPE_CONTROL, m->branch_interval_cycles, m->int_latency_cycles, COUNTER_stall_int};
    }
}

static bool is_branch(enum action action)
{
    return action == ACTION_BRANCH || action == ACTION_RECONVERGE;
}

static bool is_mma(enum action action)
{
    return action == ACTION_MMA || action == ACTION_GROUP_MMA;
}

/* One warp's part. A Volta step is a quarter (or, with 16-bit sums, half) of four 8x8x4 products. */
static uint32_t mma_multiplies(struct mma_shape shape, enum action action)
{
    const uint32_t all = shape.m * shape.n * shape.k;
    if (shape.is_step)
        return shape.result_bits == 16 ? 2 * all : all;
    return action == ACTION_GROUP_MMA ? all / WARPGROUP_WARPS : all;
}

/* At the tensor core's full rate. */
static uint32_t mma_cycles(const struct ww_model *model, struct mma_shape shape, enum action action)
{
    const uint64_t per_cycle = shape.input_bits == 64
                                   ? model->tensor_fp64_fma_per_cycle
                                   : max_u32(model->tensor_fp16_fma_per_cycle * 16 / shape.input_bits, 1);
    const uint64_t work = (uint64_t)mma_multiplies(shape, action) * model->sm_schedulers;
    return (uint32_t)max_u64(divide_up(work, per_cycle << shape.is_sparse), 1);
}

/* Where FP32 sums are throttled, the pipe is held for longer, but the sums themselves take no longer to add. */
static struct unit_timing mma_timing(const struct ww_model *model, const char *opcode, enum action action)
{
    const struct mma_shape shape = mma_shape(opcode);
    const uint32_t cycles = mma_cycles(model, shape, action);
    const uint32_t held = cycles * (shape.sums_floats && !shape.is_scaled ? model->tensor_fp32_sum_passes : 1);
    const bool is_fp4 = shape.sums_floats && shape.input_bits == 4 && model->tensor_fp4_latency_cycles;
    const uint32_t latency = cycles + (is_fp4 ? model->tensor_fp4_latency_cycles : model->tensor_latency_cycles);
    return (struct unit_timing){PIPE_TENSOR, held, max_u32(latency, held), COUNTER_stall_tensor};
}

static void decode_timing(const struct ww_model *model, const struct opcode_class *class, uint32_t index, struct op *op)
{
    const struct unit_timing timing = is_mma(class->action)
                                          ? mma_timing(model, op->detail->instruction->opcode, class->action)
                                          : unit_timing(model, class->unit);
    const uint32_t passes = is_mma(class->action) ? 1 : max_u32(class->passes, 1);
    op->demand.pipe = (uint8_t)(class->action == ACTION_NOTHING ? PIPE_NONE : timing.pipe);
    op->demand.interval_cycles = (uint16_t)min_u32(timing.interval_cycles * passes, INT16_MAX);
    op->result = wakeup_of(timing.latency_cycles + (passes - 1) * timing.interval_cycles, timing.cause, index);
    const uint32_t jump_cycles = class->action == ACTION_RECONVERGE ? model->branch_divergence_latency_cycles
                                 : class->action == ACTION_BRANCH   ? model->branch_taken_latency_cycles
                                                                    : 1;
    op->next_front =
        (uint32_t)wakeup_of(is_branch(class->action) ? model->branch_latency_cycles : 1, COUNTER_stall_fetch, index);
    op->jump_front = (uint32_t)wakeup_of(jump_cycles, COUNTER_stall_fetch, index);
}

/* The hardware checks no dependency of fixed latency. It holds the warp for as long as the compiler says. */
static void decode_stall_count(const struct instruction_detail *named, enum action action, uint32_t index,
                               struct op *op)
{
    const enum counter cause =
        action == ACTION_COMPUTE || action == ACTION_MMA ? wakeup_cause(op->result) : COUNTER_stall_int;
    const uint32_t stalled = (uint32_t)wakeup_of(named->control.stall_cycles, cause, index);
    if (named->control.stall_cycles > wakeup_cycle(op->next_front))
        op->next_front = stalled;
    if (named->control.stall_cycles > wakeup_cycle(op->jump_front))
        op->jump_front = stalled;
}

/* The bits of the control word go by operand, and the sources by register, so the text is what matches them up. */
static uint8_t sources_not_kept(const struct instruction_detail *named, const struct register_use *use)
{
    uint8_t mask = 0;
    for (uint32_t i = 0; i < min_u32(use->source_count, BANKED_OPERANDS); i++) {
        char plain[16], absolute[16];
        snprintf(plain, sizeof plain, "R%u.reuse", use->sources[i].first);
        snprintf(absolute, sizeof absolute, "R%u|.reuse", use->sources[i].first);
        mask |= (uint8_t)((!strstr(named->text, plain) && !strstr(named->text, absolute)) << i);
    }
    return mask;
}

static enum mbarrier_effect mbarrier_effect(const char *opcode)
{
    static const struct {
        const char *modifier;
        enum mbarrier_effect effect;
    } effects[] = {
        {"EXCH", MBARRIER_INITIALIZE},   {"TRYWAIT", MBARRIER_WAIT},         {"A1T0", MBARRIER_ARRIVE},
        {"ART0", MBARRIER_ARRIVE_MANY},  {"A0TR", MBARRIER_EXPECT},          {"A0T1", MBARRIER_EXPECT_ONE},
        {"A0TX", MBARRIER_COMPLETE},     {"ARRIVE", MBARRIER_ARRIVE_EXPECT}, {"ARVCNT", MBARRIER_ARRIVE},
        {"TRANSCNT", MBARRIER_COMPLETE}, {"PHASECHK", MBARRIER_TEST},
    };
    if (strncmp(opcode, "STAS", strlen("STAS")) == 0 || strncmp(opcode, "REDAS", strlen("REDAS")) == 0)
        return MBARRIER_STORE;
    for (size_t i = 0; i < COUNT_OF(effects); i++)
        if (has_modifier(opcode, effects[i].modifier))
            return effects[i].effect;
    return MBARRIER_NONE;
}

static enum route route_of(const struct instruction *instruction, const struct opcode_class *class)
{
    static const enum route by_space[SPACE_COUNT] = {[SPACE_GLOBAL] = ROUTE_GLOBAL,
                                                     [SPACE_LOCAL] = ROUTE_LOCAL,
                                                     [SPACE_SHARED] = ROUTE_SHARED,
                                                     [SPACE_GENERIC] = ROUTE_GENERIC};
    switch (class->action) {
    case ACTION_BULK_LOAD:
    case ACTION_BULK_STORE:
    case ACTION_BULK_PREFETCH:
        return instruction->has_bulk ? ROUTE_BULK : ROUTE_THROUGH;
    case ACTION_MBARRIER:
    case ACTION_ASYNC_ARRIVE:
        return ROUTE_MBARRIER;
    default:
        if (class->space == SPACE_CONSTANT && !instruction->has_bulk)
            return ROUTE_CONSTANT;
        return instruction->has_addresses && !instruction->has_bulk ? by_space[class->space] : ROUTE_THROUGH;
    }
}

static enum request_kind request_kind(enum action action)
{
    if (action == ACTION_STORE || action == ACTION_BULK_STORE)
        return REQUEST_WRITE;
    return action == ACTION_ATOMIC ? REQUEST_ATOMIC : action == ACTION_REDUCE ? REQUEST_REDUCE : REQUEST_READ;
}

/* L1 is not coherent, so what must be seen beyond the block goes past it. */
static bool skips_l1(const struct ww_model *model, enum unit unit, const struct op_detail *detail)
{
    const char *opcode = detail->instruction->opcode;
    const bool is_read_only = unit == UNIT_TEXTURE || has_modifier(opcode, "CONSTANT") || has_modifier(opcode, "CI");
    const bool is_coherent =
        has_modifier(opcode, "STRONG") && !has_modifier(opcode, "CTA") && !has_modifier(opcode, "SM");
    return is_coherent || has_modifier(opcode, "BYPASS") || has_modifier(opcode, "CG") || has_modifier(opcode, "CV") ||
           detail->route == ROUTE_BULK || detail->request_kind == REQUEST_ATOMIC ||
           detail->request_kind == REQUEST_REDUCE ||
           (!model->l1_caches_global_loads && detail->route != ROUTE_LOCAL && !is_read_only);
}

static void decode_effects(const struct ww_model *model, const struct opcode_class *class, struct op_detail *detail)
{
    const char *opcode = detail->instruction->opcode;
    const bool is_matrix = class->action == ACTION_LOAD_MATRIX || class->action == ACTION_STORE_MATRIX;
    detail->width_bytes = (uint8_t)(is_matrix ? 16 : access_bytes(opcode));
    detail->address_lanes = is_matrix ? UINT32_MAX >> (WARP_LANES - 8 * matrix_count(opcode)) : UINT32_MAX;
    detail->mbarrier = (uint8_t)mbarrier_effect(opcode);
    detail->route =
        (uint8_t)(detail->mbarrier == MBARRIER_STORE ? ROUTE_MBARRIER : route_of(detail->instruction, class));
    detail->request_kind = (uint8_t)request_kind(class->action);
    detail->skips_l1 = skips_l1(model, class->unit, detail);
    detail->arrives_only = has_modifier(opcode, "ARV");
    detail->fences_block = has_modifier(opcode, "CTA");
    detail->counts =
        (class->action == ACTION_ATOMIC || class->action == ACTION_REDUCE) && !has_modifier(opcode, "EXCH");
    if (class->unit == UNIT_TEXTURE) {
        /* The size of a texel is the texture's, so the opcode does not tell it. */
        detail->width_bytes =
            (uint8_t)(detail->instruction->width_bytes ? min_u32(detail->instruction->width_bytes, SECTOR_BYTES) : 4);
        detail->filter_cycles = (uint16_t)(model->texture_latency_cycles -
                                           min_u32(model->l1_latency_cycles, model->texture_latency_cycles));
    }
}

static enum counter access_counter(enum action action)
{
    switch (action) {
    case ACTION_LOAD:
    case ACTION_LOAD_MATRIX:
    case ACTION_ASYNC_COPY:
    case ACTION_BULK_LOAD:
        return COUNTER_load_insts;
    case ACTION_STORE:
    case ACTION_STORE_MATRIX:
    case ACTION_BULK_STORE:
        return COUNTER_store_insts;
    case ACTION_ATOMIC:
    case ACTION_REDUCE:
        return COUNTER_atomic_insts;
    default:
        return COUNTER_NONE;
    }
}

static uint32_t distinct_sources(const struct instruction *instruction)
{
    const uint16_t *sources = instruction->registers + instruction->destination_count;
    uint32_t count = 0;
    for (uint32_t i = 0; i < instruction->source_count; i++) {
        bool is_new = sources[i] < REGISTER_UNIFORM;
        for (uint32_t earlier = 0; earlier < i; earlier++)
            is_new &= sources[earlier] != sources[i];
        count += is_new;
    }
    return count;
}

static struct op_kind kind_of(const struct instruction *instruction, const struct opcode_class *class)
{
    struct op_kind kind = {
        .lanes_counter = class->lanes_counter,
        .flops_counter = class->unit == UNIT_FP16   ? COUNTER_fp16_flops
                         : class->unit == UNIT_FP64 ? COUNTER_fp64_flops
                                                    : COUNTER_fp32_flops,
        .flops_per_lane = class->flops,
        .access_counter = access_counter(class->action),
        .register_reads = distinct_sources(instruction),
        .register_writes = instruction->destination_count && instruction->registers[0] < REGISTER_UNIFORM,
        .fetches = instruction->pc / 16 % 2 == 0, /* one fetch brings 32 bytes */
        .guessed = class->guessed,
    };
    if (is_mma(class->action)) {
        kind.flops_counter = COUNTER_tensor_flops;
        const struct mma_shape shape = mma_shape(instruction->opcode);
        kind.flops_per_lane = 2 * mma_multiplies(shape, class->action) / WARP_LANES;
        const uint32_t sixteenths = shape.input_bits == 64 ? 256 : shape.input_bits;
        kind.tensor_work_per_lane = kind.flops_per_lane * sixteenths / 16 >> shape.is_sparse;
    }
    return kind;
}

static bool only_computes(enum action action)
{
    return action == ACTION_COMPUTE || action == ACTION_NOTHING || action == ACTION_MMA || is_branch(action) ||
           action == ACTION_REPLAY_START || action == ACTION_REPLAY_END;
}

/* An action that needs the load/store unit goes there, and one that holds its warp does not. */
static enum unit unit_of(const struct opcode_class *class)
{
    if (only_computes(class->action))
        return class->unit;
    if (class->action == ACTION_GROUP_MMA)
        return UNIT_TENSOR;
    const bool moves_data = access_counter(class->action) != COUNTER_NONE || class->action == ACTION_SHUFFLE ||
                            class->action == ACTION_BULK_PREFETCH || class->action == ACTION_MBARRIER ||
                            class->action == ACTION_ASYNC_ARRIVE;
    return !moves_data ? UNIT_CONTROL
           : class->unit == UNIT_TEXTURE || (class->unit == UNIT_UNIFORM && class->space == SPACE_CONSTANT)
               ? class->unit
               : UNIT_MEMORY;
}

static enum role role_of_access(const struct op_detail *detail)
{
    const char *opcode = detail->instruction->opcode;
    if (detail->request_kind == REQUEST_ATOMIC && detail->write_count)
        return ROLE_ATOMIC;
    if (detail->request_kind != REQUEST_READ)
        return ROLE_STORE;
    const bool is_coherent = has_modifier(opcode, "STRONG") || has_modifier(opcode, "MMIO") ||
                             has_modifier(opcode, "CG") || has_modifier(opcode, "CV");
    return is_coherent && detail->write_count ? ROLE_LOOK : ROLE_WORK;
}

static enum role role_of(const struct op *op, const struct opcode_class *class)
{
    const struct op_detail *detail = op->detail;
    if (class->action == ACTION_REPLAY_START || class->action == ACTION_REPLAY_END)
        return ROLE_MARKER;
    if (class->action == ACTION_BRANCH || class->action == ACTION_BARRIER)
        return class->action == ACTION_BRANCH ? ROLE_BRANCH : ROLE_BARRIER;
    if (detail->route == ROUTE_GLOBAL || detail->route == ROUTE_GENERIC)
        return role_of_access(detail);
    if (detail->route == ROUTE_MBARRIER && detail->instruction->has_addresses)
        return detail->mbarrier == MBARRIER_WAIT || detail->mbarrier == MBARRIER_TEST ? ROLE_PHASE_TEST
               : detail->mbarrier == MBARRIER_INITIALIZE                              ? ROLE_WORK
                                                                                      : ROLE_SIGNAL;
    if (detail->route == ROUTE_BULK && class->action == ACTION_BULK_LOAD)
        return ROLE_SIGNAL;
    const bool is_integer = class->lanes_counter == COUNTER_NONE || class->lanes_counter == COUNTER_int_lanes ||
                            class->lanes_counter == COUNTER_int_mul_lanes;
    const bool is_aside =
        class->action == ACTION_SHUFFLE || class->action == ACTION_FENCE || class->space == SPACE_CONSTANT;
    return is_aside || (only_computes(class->action) && is_integer) ? ROLE_IDLE : ROLE_WORK;
}

struct op_kind decode(const struct decoder *decoder, struct program *program, uint32_t index, struct op *op,
                      struct op_detail *detail, struct entry_lists *entries)
{
    const struct ww_model *model = decoder->model;
    const struct instruction *instruction = code_instruction(program->code, index);
    struct opcode_class class =
        opcode_classify(program->opcodes, instruction->opcode, instruction->destination_count > 0,
                        instruction->has_addresses, decoder->listener);
    class.unit = unit_of(&class);
    struct register_use use = registers_used(instruction, &class);
    if (class.unit == UNIT_TEXTURE && !instruction->has_addresses && class.action != ACTION_COMPUTE) {
        detail->lacks_addresses = true;
        class.action = ACTION_COMPUTE;
    }
    if (decoder->changes)
        detail->changes = changes_edit_instruction(decoder->changes, program->code_id, instruction, &class, &use);
    if (class.action == ACTION_GROUP_MMA)
        use.result.count = 0; /* its sums stay in the tensor core's hands until the group is waited for */

    *op = (struct op){
        .pc = instruction->pc,
        .operand_count = instruction->operand_count,
        .action = (uint8_t) class.action,
        .detail = detail,
    };
    detail->instruction = instruction;
    detail->lanes_counter = (uint16_t) class.lanes_counter;
    decode_timing(model, &class, index, op);
    if (instruction->detail && model->sm_control_bits) {
        decode_stall_count(instruction->detail, class.action, index, op);
        detail->sources_not_kept = sources_not_kept(instruction->detail, &use);
    }
    decode_dependencies(program, &class, &use, op, detail, entries);
    decode_register_banks(model, &use, op, detail);
    decode_code_line(model, program->code_number, op);
    if (!only_computes(class.action))
        decode_effects(model, &class, detail);
    detail->role = (uint8_t)role_of(op, &class);

    const bool is_shared = op->demand.pipe == PIPE_MEMORY || (op->demand.pipe == PIPE_FP64 && model->fp64_shared);
    detail->is_local = !is_shared && only_computes(class.action);
    op->demand.is_plain = detail->is_local && detail->write_count <= USUAL_WRITES && !op->operand_count &&
                          !detail->bank_conflicts && model->sm_clock_gated_lanes;
    return kind_of(instruction, &class);
}
