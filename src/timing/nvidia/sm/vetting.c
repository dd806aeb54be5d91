/* Refusing what a GPU cannot run, and saying what a trace lacks. */
#include "timing/nvidia/sm/vetting.h"

#include "base/error.h"
#include "timing/nvidia/sm/operands.h"
#include "timing/nvidia/sm/sm.h"
#include <string.h>

bool vet_launch(struct decoder *decoder, const struct launch *launch, ww_error *error)
{
    if (decoder->has_gpu && launch->gpu != decoder->gpu)
        return fail_at(
            error, launch->file, 0,
            "this kernel ran on GPU %u and an earlier one on GPU %u, but a run is of one GPU; choose one, as "
            "with --kernels gpu=%u",
            launch->gpu, decoder->gpu, launch->gpu);
    decoder->has_gpu = true;
    decoder->gpu = launch->gpu;
    if (decoder->model->gpu_concurrent_kernels > 1 && !launch->knows_waits && launch->stream && decoder->stream &&
        launch->stream != decoder->stream)
        caveat_once(decoder, CAVEAT_STREAMS,
                    "the trace holds no events between streams, so kernels may overlap that the program kept apart");
    decoder->stream = launch->stream ? launch->stream : decoder->stream;
    return true;
}

/* A unit that only some architectures have. */
struct feature {
    const char *name; /* NULL if every GPU has what the op needs */
    uint32_t first, last;
    bool has_stand_in; /* other instructions do the same job, at much the same cost */
};

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool uses_tensor_memory(const char *opcode)
{
    return starts_with(opcode, "UTC") || starts_with(opcode, "LDTM") || starts_with(opcode, "STTM");
}

static struct feature tensor_feature(const struct op *op, uint32_t architecture)
{
    const char *opcode = op->detail->instruction->opcode;
    const struct mma_shape shape = mma_shape(opcode);
    if (architecture < 70)
        return (struct feature){"tensor cores", 70, UINT32_MAX, false};
    if (op->action == ACTION_GROUP_MMA)
        return (struct feature){"tensor cores that a warpgroup drives", 90, 90, architecture > 90};
    if (shape.input_bits > 16 || has_modifier(opcode, "BF16"))
        return (struct feature){"tensor cores for BF16, TF32 or FP64", 80, UINT32_MAX, false};
    if (*opcode == 'I' || *opcode == 'B')
        return (struct feature){"tensor cores for integers", 72, UINT32_MAX, false};
    if (*opcode == 'O' || shape.is_scaled)
        return (struct feature){"tensor cores for FP4 or scaled blocks", 100, UINT32_MAX, false};
    return (struct feature){*opcode == 'Q' ? "tensor cores for FP8" : NULL, 89, UINT32_MAX, false};
}

static struct feature feature_of(const struct op *op, uint32_t architecture)
{
    if (uses_tensor_memory(op->detail->instruction->opcode))
        return (struct feature){"tensor memory", 100, 119, false};
    switch (op->action) {
    case ACTION_MMA:
    case ACTION_GROUP_MMA:
        return tensor_feature(op, architecture);
    case ACTION_BULK_LOAD:
    case ACTION_BULK_STORE:
    case ACTION_BULK_PREFETCH:
        return (struct feature){"tensor memory accelerator (TMA)", 90, UINT32_MAX, false};
    case ACTION_CLUSTER_ARRIVE:
    case ACTION_CLUSTER_WAIT:
        return (struct feature){"clusters of blocks", 90, UINT32_MAX, false};
    case ACTION_MBARRIER:
        return (struct feature){"mbarrier unit", 90, UINT32_MAX, true};
    case ACTION_ASYNC_COPY:
        return (struct feature){"asynchronous copies", 80, UINT32_MAX, true};
    case ACTION_LOAD_MATRIX:
        return (struct feature){"matrix loads", 75, UINT32_MAX, true};
    default:
        return (struct feature){op->demand.pipe == PIPE_UNIFORM ? "uniform datapath" : NULL, 75, UINT32_MAX, true};
    }
}

static bool check_feature(struct decoder *decoder, const struct op *op, const char *file, ww_error *error)
{
    const struct ww_model *model = decoder->model;
    const char *opcode = op->detail->instruction->opcode;
    const uint32_t architecture = model->model_architecture;
    const struct feature feature = feature_of(op, architecture);
    if (!architecture || !feature.name || (architecture >= feature.first && architecture <= feature.last))
        return true;
    if (!feature.has_stand_in)
        return fail_at(error, file, 0,
                       "%s (sm_%u) has no %s, so it cannot run %.60s at PC %04x; choose another --model, or suppose "
                       "the unit with --set model.architecture=%u",
                       model->model_name, architecture, feature.name, opcode, op->pc, feature.first);
    caveat_once(
        decoder, CAVEAT_STAND_IN,
        "%s (sm_%u) has no %s, and would need the program compiled for it; instructions such as %.60s run as if "
        "it had their units",
        model->model_name, architecture, feature.name, opcode);
    return true;
}

/* Before Hopper, constants whose address is fixed are mostly operands of other instructions. */
static bool lacks_constant_addresses(const struct program *program, const struct op_detail *detail)
{
    const struct instruction *instruction = detail->instruction;
    return detail->route == ROUTE_CONSTANT && !instruction->has_addresses && !instruction->detail &&
           (program->architecture < 90 || detail->read_count);
}

static void note_missing_addresses(const struct program *program, const struct op *op)
{
    struct decoder *decoder = program->decoder;
    if (op->detail->lacks_addresses)
        caveat_once(decoder, CAVEAT_TEXTURES,
                    "the trace holds no addresses for its texture and surface accesses, so they all hit in L1; their "
                    "traffic, its time and its energy are missing");
    if (lacks_constant_addresses(program, op->detail))
        caveat_once(decoder, CAVEAT_CONSTANTS,
                    "the trace holds no addresses for its loads of constants (LDC), so each is taken to hit, with all "
                    "its lanes at one address; lanes that differ would take longer");
    if (op->action >= ACTION_BULK_LOAD && op->action <= ACTION_BULK_PREFETCH && !op->detail->instruction->has_bulk)
        caveat_once(decoder, CAVEAT_BULK,
                    "the trace holds no addresses for its bulk copies (TMA), so their traffic, its time and its energy "
                    "are missing; trace it with Accel-Sim 2.0");
}

static void note_missing_values(struct decoder *decoder, const struct op *op)
{
    const struct instruction *instruction = op->detail->instruction;
    const bool lists_registers = instruction->destination_count || instruction->source_count;
    if (op->detail->role == ROLE_PHASE_TEST && !instruction->has_value)
        caveat_once(decoder, CAVEAT_VALUES,
                    "the trace waits on mbarriers but holds no register values, so those waits take no time and its "
                    "cycles are too few; trace it with ALLOW_REG_VAL_TRACING=1");
    if (op->action == ACTION_BARRIER && !barrier_is_known(instruction) &&
        (lists_registers || op->detail->arrives_only || instruction->immediates[0]))
        caveat_once(decoder, CAVEAT_BARRIERS,
                    "the trace uses named barriers but does not hold their numbers and thread counts, so each is taken "
                    "as a barrier of the whole block; trace it with Accel-Sim 2.0 and ALLOW_REG_VAL_TRACING=1");
    if ((op->action == ACTION_ASYNC_COMMIT && !instruction->immediate_count) ||
        (op->action == ACTION_GROUP_MMA && instruction->immediate_count < 2))
        caveat_once(decoder, CAVEAT_GROUPS,
                    "the trace does not say which of its asynchronous copies or MMAs each wait is for, so they may "
                    "overlap other work less than they did; trace it with Accel-Sim 2.0");
    if (uses_tensor_memory(instruction->opcode))
        caveat_once(decoder, CAVEAT_TENSOR_MEMORY,
                    "the trace uses Blackwell's tensor memory but does not hold the shapes of its MMAs, so their time, "
                    "operations and energy are a guess");
}

bool vet_op(const struct program *program, const struct op *op, const char *file, ww_error *error)
{
    if (!check_feature(program->decoder, op, file, error))
        return false;
    note_missing_addresses(program, op);
    note_missing_values(program->decoder, op);
    return true;
}

/* A copy of no bytes may name any address, and the tracer leaves that of a bulk copy's single transfer 0. */
void vet_first_line(struct sm *sm, const struct execution *execution)
{
    const struct instruction *instruction = execution->op->detail->instruction;
    if (execution->op->action == ACTION_ASYNC_COPY || instruction->has_bulk)
        return;
    const uint32_t lanes = execution->operands->pattern->count;
    uint32_t zeros = 0;
    for (uint32_t i = 0; i < lanes; i++)
        zeros += !operand_value(execution->operands, i);
    if (!zeros || (zeros < lanes && lanes < WARP_LANES && sm->kernel->launch->lists_idle_lanes))
        return;
    const struct dimensions block = execution->warp->sync.block->trace->id;
    ww_error error;
    fail_at(
        &error, sm->kernel->launch->file, 0,
        "in block (%u,%u,%u), warp %u at PC %04x (%.60s) accesses global address 0, which no program can; the tracer "
        "has lost the addresses, so trace the program again with a current one",
        block.x, block.y, block.z, execution->warp->sync.index, instruction->pc, instruction->opcode);
    sm_fail(sm, &error);
}
