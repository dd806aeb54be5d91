/* Integer instructions that may treat a register as two halves or four bytes. */
#include "tracer/sass/lanes.h"

/* Field i of each lane of an operand. */
ALWAYS_INLINE pairs read_field(struct warp *warp, const struct operand *operand, unsigned bits, bool is_signed,
                               unsigned i)
{
    words word = read_bits(warp, operand);
    int64_t sign = operand->decorations & NEGATED ? -1 : 1;
    pairs field;
    LANES(l) field.s[l] = sign * extend(word.u[l] >> bits * i, bits, is_signed);
    return field;
}

ALWAYS_INLINE void put_field(words *word, const pairs *field, unsigned bits, unsigned i)
{
    LANES(l) word->u[l] |= (uint32_t)extend(field->u[l], bits, false) << bits * i;
}

static void add_in_fields(struct warp *warp, const struct op *op, uint32_t lanes, unsigned bits, bool is_signed)
{
    words result = {0};
    for (unsigned i = 0; i < 32 / bits; i++) {
        pairs a = read_field(warp, &op->in[0], bits, is_signed, i),
              b = read_field(warp, &op->in[1], bits, is_signed, i);
        LANES(l) a.s[l] = HAS(op, ISAT) ? saturate(a.s[l] + b.s[l], bits, is_signed) : a.s[l] + b.s[l];
        put_field(&result, &a, bits, i);
    }
    write_result(warp, op, lanes, &result);
}

/* The type is the first modifier, and so part of the opcode's name. */
static void add_fields(struct warp *warp, const struct op *op, uint32_t lanes)
{
    const char *type = strchr(op->instruction.opcode, '.') + 1;
    add_in_fields(warp, op, lanes, (unsigned)strtoul(type + strspn(type, "US"), NULL, 10), *type == 'S');
}

/* The least of the operands where the predicate is true, and otherwise the greatest. The predicates that are written
 * say whether the first operand won, in the low and in the high field. */
ALWAYS_INLINE void bound_fields(struct warp *warp, const struct op *op, uint32_t lanes, bool adds)
{
    unsigned bits = sass_types[op->types[0]].bits;
    bool is_signed = !is_unsigned(op->types[0]);
    uint32_t least = read_predicate(warp, &op->predicate[0]), first_won[4] = {0};
    words result = {0};
    for (unsigned i = 0; i < 32 / bits; i++) {
        pairs best = read_field(warp, &op->in[0], bits, is_signed, i);
        for (const struct operand *operand = &op->in[1]; operand->present; operand++) {
            pairs next = read_field(warp, operand, bits, is_signed, i);
            if (adds && operand == &op->in[1]) {
                LANES(l) best.s[l] = extend(best.u[l] + next.u[l], bits, is_signed);
                continue;
            }
            first_won[i] = COMPARE(EQUAL, best.s, next.s) | ~(COMPARE(LESS, best.s, next.s) ^ least);
            LANES(l) best.s[l] = has_lane(first_won[i], l) ? best.s[l] : next.s[l];
        }
        if (HAS(op, RELU))
            LANES(l) best.s[l] = best.s[l] < 0 ? 0 : best.s[l];
        put_field(&result, &best, bits, i);
    }
    for (size_t i = 0; i < 2; i++)
        write_predicate(warp, &op->out_predicate[i], lanes, first_won[i]);
    write_result(warp, op, lanes, &result);
}

VECTORIZED static void bound(struct warp *warp, const struct op *op, uint32_t lanes)
{
    bound_fields(warp, op, lanes, false);
}

VECTORIZED static void add_and_bound(struct warp *warp, const struct op *op, uint32_t lanes)
{
    bound_fields(warp, op, lanes, true);
}

/* c plus the products of a's fields with b's bytes: all four, or the low or the high two. */
VECTORIZED static void dot_product(struct warp *warp, const struct op *op, uint32_t lanes)
{
    unsigned bits = sass_types[op->types[0]].bits;
    words sum = read_integer(warp, &op->in[2]);
    for (unsigned i = 0; i < 32 / bits; i++) {
        pairs a = read_field(warp, &op->in[0], bits, !is_unsigned(op->types[0]), i);
        pairs b = read_field(warp, &op->in[1], 8, !is_unsigned(op->types[1]), i + (HAS(op, HI) && bits == 16 ? 2 : 0));
        LANES(l) sum.u[l] += (uint32_t)a.u[l] * (uint32_t)b.u[l];
    }
    write_result(warp, op, lanes, &sum);
}

/* Each field's |a - b|, kept apart or added to c. */
static void differ(struct warp *warp, const struct op *op, uint32_t lanes, unsigned bits, bool accumulates)
{
    words result = accumulates ? read_bits(warp, &op->in[2]) : broadcast(0);
    bool is_signed = !is_unsigned(op->types[0]);
    for (unsigned i = 0; i < 32 / bits; i++) {
        pairs a = read_field(warp, &op->in[0], bits, is_signed, i),
              b = read_field(warp, &op->in[1], bits, is_signed, i);
        LANES(l) result.u[l] += (uint32_t)llabs(a.s[l] - b.s[l]) << (accumulates ? 0 : bits * i);
    }
    write_result(warp, op, lanes, &result);
}

static void differ_words(struct warp *warp, const struct op *op, uint32_t lanes)
{
    differ(warp, op, lanes, 32, true);
}

static void differ_bytes(struct warp *warp, const struct op *op, uint32_t lanes)
{
    differ(warp, op, lanes, 8, HAS(op, ACC));
}

#define FIELDS "RELU U32 S32 U16x2 S16x2 U8x4 S8x4"

const struct opcode sass_packed_opcodes[] = {
    {"VIADD.16x2 VIADD.U16x2 VIADD.S16x2 VIADD.U8x4 VIADD.S8x4 VIADD.S32 VIADD.U32", "R f f", "ISAT", add_fields,
     SASS_NO_SPACE},
    {"VIMNMX UVIMNMX VIMNMX3", "R P? P? v v v? p", FIELDS, bound, SASS_NO_SPACE},
    {"VIADDMNMX", "R f f v p", FIELDS, add_and_bound, SASS_NO_SPACE},
    {"IDP", "R v v i", "4A 2A LO HI U8 S8 U16 S16", dot_product, SASS_NO_SPACE},
    {"VABSDIFF", "R v v v", "U32", differ_words, SASS_NO_SPACE},
    {"VABSDIFF4", "R v v v", "U8 S8 ACC", differ_bytes, SASS_NO_SPACE},
    {0},
};
