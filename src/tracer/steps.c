/* Turns the interpreter's steps into a trace's. */
#include "tracer/steps.h"

enum { BARRIER_THREADS_SHIFT = 16, LEAST_TRANSFER_BYTES = 16 };

/* A trace gives all the transfers of a bulk copy one width. */
static uint32_t transfer_bytes(const struct sass_bulk_copy *copy)
{
    uint32_t divisor = 0;
    for (size_t i = 0; i < copy->extent_count; i++)
        for (uint32_t other = copy->extents[i].bytes; other;) {
            const uint32_t rest = divisor % other;
            divisor = other;
            other = rest;
        }
    return divisor ? divisor : LEAST_TRANSFER_BYTES;
}

/* A bulk copy's width and a barrier's operands belong to the instruction, so each of their values makes one. */
static uint32_t variant_of(const struct sass_step *step, uint32_t otherwise)
{
    if (step->bulk_copy)
        return transfer_bytes(step->bulk_copy);
    return step->values && step->executed ? step->values[lowest_bit(step->executed)] : otherwise;
}

static bool describe_site(struct step_maker *maker, struct traced_kernel *kernel, const struct sass_step *step,
                          struct site *site, ww_error *error)
{
    const struct sass_instruction *disassembled = step->instruction;
    struct instruction instruction = describe_listed(disassembled, kernel->tracer_version);
    const bool is_named_barrier = instruction.immediate_count == 2 && strncmp(instruction.opcode, "BAR", 3) == 0;
    site->varies = instruction.has_bulk || is_named_barrier;
    site->variant = variant_of(step, instruction.has_bulk ? LEAST_TRANSFER_BYTES : UINT32_MAX);
    if (instruction.has_bulk)
        instruction.width_bytes = site->variant;
    if (is_named_barrier && site->variant != UINT32_MAX) {
        instruction.immediates[0] = (uint16_t)site->variant;
        instruction.immediates[1] = site->variant >> BARRIER_THREADS_SHIFT;
        instruction.destination_count = instruction.source_count = 0; /* a listed one would be taken to hold them */
    }
    instruction.detail = site->instruction
                             ? site->instruction->detail
                             : describe_detail(&maker->details, disassembled, outermost_location(disassembled));
    if (!instruction.detail)
        return fail_memory(error);
    if (!codes_add_instruction(&maker->codes, kernel->code, &instruction, &site->index, error))
        return false;
    site->instruction = code_instruction(kernel->code, site->index);
    site->is_plain = !site->varies && !site->instruction->operand_count;
    return true;
}

VECTORIZED static bool follows(const struct pattern *pattern, const uint64_t *values, uint32_t count)
{
    uint64_t differences = pattern->count != count;
    for (uint32_t i = 0, end = differences ? 0 : count; i < end; i++)
        differences |= (values[i] - values[0]) ^ (uint64_t)pattern->offsets[i];
    return !differences;
}

static bool lane_addresses(struct step_maker *maker, struct site *site, const struct sass_step *step,
                           struct operand *operand)
{
    const uint64_t *addresses = step->addresses;
    const uint32_t count = count_bits(step->executed);
    if (count < WARP_LANES || step->space == SASS_NO_SPACE) {
        uint64_t *next = maker->gathered;
        FOR_EACH_BIT (lane, step->executed)
            *next++ = step->space == SASS_NO_SPACE ? 0 : step->addresses[lane];
        addresses = maker->gathered;
    }
    if (count && site->last_pattern && follows(site->last_pattern, addresses, count)) {
        *operand = (struct operand){addresses[0], site->last_pattern};
        return true;
    }
    if (!operand_of_values(&maker->sharing, &maker->rooms[0], addresses, count, operand))
        return false;
    site->last_pattern = operand->pattern->id ? operand->pattern : NULL;
    return true;
}

static bool lane_values(struct step_maker *maker, const struct sass_step *step, struct operand *operand)
{
    uint64_t values[WARP_LANES] = {0};
    bool differ = false;
    if (step->values && step->executed) {
        const uint32_t first = step->values[lowest_bit(step->executed)];
        for (uint32_t lane = 0; lane < WARP_LANES; lane++) {
            values[lane] = step->executed >> lane & 1 ? step->values[lane] : first;
            differ |= values[lane] != first;
        }
    }
    return operand_of_values(&maker->sharing, &maker->rooms[1], values, differ ? WARP_LANES : 1, operand);
}

static bool bulk_operands(struct step_maker *maker, const struct sass_bulk_copy *copy, uint32_t width_bytes,
                          struct operand operands[2])
{
    maker->values.count = 0;
    for (size_t i = 0; i < copy->extent_count; i++)
        for (uint32_t done = 0; done < copy->extents[i].bytes; done += width_bytes)
            if (!array_push(&maker->values, copy->extents[i].address + done))
                return false;
    const uint64_t values[BULK_VALUE_COUNT] = {
        [BULK_MBARRIER] = copy->mbarrier, [BULK_BYTES] = copy->bytes, [BULK_MULTICAST_RANKS] = copy->multicast_mask};
    return operand_of_values(&maker->sharing, &maker->rooms[0], maker->values.items, (uint32_t)maker->values.count,
                             &operands[0]) &&
           operand_of_values(&maker->sharing, &maker->rooms[1], values, BULK_VALUE_COUNT, &operands[1]);
}

static bool make_operands(struct step_maker *maker, struct site *site, const struct sass_step *step,
                          struct operand *operands, uint32_t *count)
{
    static const struct sass_bulk_copy no_copy;
    const struct instruction *instruction = site->instruction;
    *count = instruction->has_bulk ? 2 : 0;
    if (*count)
        return bulk_operands(maker, step->bulk_copy ? step->bulk_copy : &no_copy, instruction->width_bytes, operands);
    return (!instruction->has_addresses || lane_addresses(maker, site, step, &operands[(*count)++])) &&
           (!instruction->has_value || lane_values(maker, step, &operands[(*count)++]));
}

bool steps_add_slowly(struct step_maker *maker, struct traced_kernel *kernel, const struct sass_step *step,
                      struct warp_log *log, ww_error *error)
{
    struct site *site = &kernel->sites[step->instruction->index];
    if ((!site->instruction || (site->varies && variant_of(step, site->variant) != site->variant)) &&
        !describe_site(maker, kernel, step, site, error))
        return false;
    if (step->bulk_copy && step->bulk_copy->bytes > MOST_BULK_BYTES)
        return fail(error, "a bulk copy is longer than the limit of %d bytes", MOST_BULK_BYTES);
    struct operand operands[MOST_OPERANDS];
    uint32_t count;
    if (!make_operands(maker, site, step, operands, &count))
        return fail_memory(error);
    return warp_log_add(log, &maker->store, (struct step){site->index, step->executed}, operands, count, error);
}

void step_maker_free(struct step_maker *maker)
{
    codes_free(&maker->codes);
    details_free(&maker->details);
    sharing_free(&maker->sharing);
    for (size_t i = 0; i < COUNT_OF(maker->rooms); i++)
        array_free(&maker->rooms[i]);
    array_free(&maker->values);
    spill_close(&maker->store.spill);
}
