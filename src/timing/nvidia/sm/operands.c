/* The registers that an instruction really uses, from its opcode's modifiers. */
#include "timing/nvidia/sm/operands.h"

#include "base/numbers.h"
#include <stdlib.h>
#include <string.h>

enum { UNIFORM_ZERO = REGISTER_UNIFORM + 63, WIDEST_OPERAND = 8 };

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool has_modifier(const char *opcode, const char *modifier)
{
    const size_t length = strlen(modifier);
    for (const char *dot = strchr(opcode, '.'); dot; dot = strchr(dot + 1, '.'))
        if (strncmp(dot + 1, modifier, length) == 0 && (dot[length + 1] == '.' || !dot[length + 1]))
            return true;
    return false;
}

static bool has_64_bit_integer(const char *opcode)
{
    return has_modifier(opcode, "64") || has_modifier(opcode, "U64") || has_modifier(opcode, "S64");
}

uint32_t access_bytes(const char *opcode)
{
    if (has_modifier(opcode, "256"))
        return 32;
    if (has_modifier(opcode, "128") || has_modifier(opcode, "F32x4"))
        return 16;
    if (has_64_bit_integer(opcode) || has_modifier(opcode, "F64") || has_modifier(opcode, "F32x2"))
        return 8;
    if (has_modifier(opcode, "U16") || has_modifier(opcode, "S16") || has_modifier(opcode, "16"))
        return 2;
    return has_modifier(opcode, "U8") || has_modifier(opcode, "S8") || has_modifier(opcode, "8") ? 1 : 4;
}

uint32_t matrix_count(const char *opcode)
{
    return has_modifier(opcode, "4") ? 4 : has_modifier(opcode, "2") ? 2 : 1;
}

static uint32_t mma_input_bits(const char *opcode)
{
    switch (opcode[0]) {
    case 'B':
        return 1;
    case 'D':
        return 64;
    case 'O':
        return 4;
    case 'I':
    case 'Q':
        return has_modifier(opcode, "S4") || has_modifier(opcode, "U4") ? 4 : 8;
    default:
        return has_modifier(opcode, "TF32") ? 32 : 16;
    }
}

static uint32_t read_dimension(const char *text, char **rest)
{
    return (uint32_t)min_u64(max_u64(strtoul(text, rest, 10), 1), 512);
}

/* A shape is written "64x128x16", or run together as "16816", where M is 8 or 16 and N is 8. */
struct mma_shape mma_shape(const char *opcode)
{
    struct mma_shape shape = {
        .m = 16,
        .n = 8,
        .k = 8,
        .input_bits = mma_input_bits(opcode),
        .is_sparse = has_modifier(opcode, "SP"),
        .is_scaled = has_modifier(opcode, "SF"),
        .is_step = strstr(opcode, ".STEP") != NULL,
    };
    const bool is_half = (opcode[0] == 'H' || opcode[0] == 'Q') && !has_modifier(opcode, "F32");
    shape.result_bits = shape.input_bits == 64 ? 64 : is_half ? 16 : 32;
    shape.sums_floats = shape.result_bits == 32 && opcode[0] != 'I' && opcode[0] != 'B';

    const char *digits = strpbrk(opcode, "0123456789");
    char *rest;
    if (!digits || digits == opcode || digits[-1] != '.')
        return shape;
    const uint32_t first = read_dimension(digits, &rest);
    if (*rest == 'x') {
        shape.m = first;
        shape.n = read_dimension(rest + 1, &rest);
        shape.k = *rest == 'x' ? read_dimension(rest + 1, &rest) : shape.k;
    } else if (starts_with(digits, "88")) {
        shape.m = 8;
        shape.k = read_dimension(digits + 2, &rest);
    } else if (starts_with(digits, "168")) {
        shape.k = read_dimension(digits + 3, &rest);
    }
    return shape;
}

/* How many registers the result and the first sources take. */
struct widths {
    uint32_t result, sources[4];
};

static uint32_t fragment_registers(uint32_t elements, uint32_t bits)
{
    return min_u32(max_u32(elements * bits / (32 * WARP_LANES), 1), WIDEST_OPERAND);
}

static struct widths mma_widths(const char *opcode)
{
    const struct mma_shape shape = mma_shape(opcode);
    if (shape.is_step)
        return (struct widths){2, {2, 2, 2, 1}};
    const uint32_t sum = fragment_registers(shape.m * shape.n, shape.result_bits);
    const uint32_t a = fragment_registers(shape.m * shape.k >> shape.is_sparse, shape.input_bits);
    return (struct widths){sum, {a, fragment_registers(shape.n * shape.k, shape.input_bits), sum, 1}};
}

/* A conversion names the type that it gives, then the one that it takes, and leaves out the usual 32-bit ones. */
static struct widths conversion_widths(const char *opcode)
{
    const uint32_t real = has_modifier(opcode, "F64") ? 2 : 1, integer = has_64_bit_integer(opcode) ? 2 : 1;
    if (starts_with(opcode, "I2F"))
        return (struct widths){real, {integer, 1, 1, 1}};
    if (starts_with(opcode, "F2I"))
        return (struct widths){integer, {real, 1, 1, 1}};
    if (!starts_with(opcode, "F2F"))
        return (struct widths){real, {real, 1, 1, 1}};
    const bool widens = strstr(opcode, ".F64.F32") || strstr(opcode, ".F64.F16");
    const bool narrows = strstr(opcode, "32.F64") || strstr(opcode, "16.F64");
    return (struct widths){narrows ? 1 : real, {widens ? 1 : real, 1, 1, 1}};
}

static struct widths widths_of(const char *opcode, const struct opcode_class *class)
{
    const uint32_t address = has_modifier(opcode, "E") ? 2 : 1;
    const uint32_t data = max_u32(access_bytes(opcode) / 4, 1);
    switch (class->action) {
    case ACTION_LOAD:
        return (struct widths){data, {address, 1, 1, 1}};
    case ACTION_STORE:
    case ACTION_ATOMIC:
    case ACTION_REDUCE:
        return (struct widths){data, {address, data, data, 1}};
    case ACTION_LOAD_MATRIX:
    case ACTION_STORE_MATRIX:
        return (struct widths){matrix_count(opcode), {1, matrix_count(opcode), 1, 1}};
    case ACTION_ASYNC_COPY:
        return (struct widths){1, {1, address, 1, 1}};
    case ACTION_MMA:
        return mma_widths(opcode);
    default:
        break;
    }
    if (class->unit == UNIT_CONVERT || starts_with(opcode, "F2F"))
        return conversion_widths(opcode);
    if (class->unit == UNIT_FP64)
        return (struct widths){2, {2, 2, 2, 1}};
    if (has_modifier(opcode, "WIDE"))
        return (struct widths){2, {1, 1, 2, 1}};
    const bool is_pair = has_modifier(opcode, "64") || (starts_with(opcode, "CS2R") && !has_modifier(opcode, "32"));
    return (struct widths){is_pair ? 2 : 1, {1, 1, 1, 1}};
}

static struct register_span span_of(uint16_t first, uint32_t count)
{
    const bool is_zero = first == REGISTER_ZERO || first == UNIFORM_ZERO || first == REGISTER_UNIFORM + REGISTER_ZERO;
    if (is_zero || first >= REGISTER_PREDICATE)
        return (struct register_span){REGISTER_ZERO, 0};
    return (struct register_span){first, (uint16_t)min_u32(count, REGISTER_ZERO - first % REGISTER_UNIFORM)};
}

/* The tracer calls operand 0 the destination, if it is a register, and all the others sources. */
static uint32_t listed_results(const struct instruction *instruction, const struct opcode_class *class)
{
    const bool only_reads = class->unit == UNIT_CONTROL || class->action == ACTION_BARRIER;
    /* Since Volta a texture fetch names two results. The first is for a third and fourth channel, and usually RZ. */
    if (class->unit == UNIT_TEXTURE && instruction->destination_count && instruction->source_count &&
        instruction->registers[0] == REGISTER_ZERO && class->action == ACTION_LOAD)
        return 2;
    if (instruction->destination_count)
        return only_reads ? 0 : 1;
    const char *opcode = instruction->opcode;
    const bool follows_predicate = class->action == ACTION_SHUFFLE || class->action == ACTION_ATOMIC ||
                                   starts_with(opcode, "LOP") || starts_with(opcode, "MATCH");
    return follows_predicate && instruction->source_count ? 1 : 0;
}

struct register_use registers_used(const struct instruction *instruction, const struct opcode_class *class)
{
    const struct widths widths = widths_of(instruction->opcode, class);
    const uint32_t results = listed_results(instruction, class);
    const uint32_t listed = (uint32_t)instruction->destination_count + instruction->source_count;

    const uint16_t result = results ? instruction->registers[results - 1] : REGISTER_ZERO;
    struct register_use use = {.result = span_of(result, widths.result), .result_width = widths.result};
    for (uint32_t i = results; i < listed; i++, use.source_count++) {
        const uint32_t width = use.source_count < COUNT_OF(widths.sources) ? widths.sources[use.source_count] : 1;
        use.sources[use.source_count] = span_of(instruction->registers[i], width);
    }
    return use;
}
