/* Integer addition, multiplication and comparison. */
#include "tracer/sass/lanes.h"

/* A negated term is ~x + 1, whose carry counts. */
ALWAYS_INLINE void add_term(pairs *sum, const words *term, const struct operand *operand)
{
    uint32_t flip = all_if(operand->decorations & (NEGATED | INVERTED)), one = operand->decorations & NEGATED;
    LANES(l) sum->u[l] += (uint64_t)(term->u[l] ^ flip) + one;
}

ALWAYS_INLINE uint32_t carry_in(const struct warp *warp, const struct op *op, unsigned which)
{
    return HAS(op, X) && op->predicate[which].present ? read_predicate(warp, &op->predicate[which]) : 0;
}

/* Adds the carries of .X, and writes the sum with up to two carries of its own. */
ALWAYS_INLINE void write_sum(struct warp *warp, const struct op *op, uint32_t lanes, pairs *sum)
{
    uint32_t first = carry_in(warp, op, 0), second = carry_in(warp, op, 1);
    if (first | second)
        LANES(l) sum->u[l] += (uint32_t)has_lane(first, l) + has_lane(second, l);
    for (uint32_t i = 0; i < 2; i++)
        if (op->out_predicate[i].row != DISCARD_ROW)
            write_predicate(warp, &op->out_predicate[i], lanes, LANES_WHERE(l, (uint32_t)(sum->u[l] >> 32) > i));
    WRITE_RESULT(u, (uint32_t)sum->u[l]);
}

static void add_pairs(struct warp *warp, const struct op *op, uint32_t lanes)
{
    uint32_t first = carry_in(warp, op, 0), second = carry_in(warp, op, 1);
    unsigned __int128 sum[SASS_LANES];
    LANES(l) sum[l] = (uint32_t)has_lane(first, l) + has_lane(second, l);
    for (const struct operand *operand = op->in; operand->present; operand++) {
        pairs term = read_pair_bits(warp, operand);
        uint64_t flip = operand->decorations & (NEGATED | INVERTED) ? UINT64_MAX : 0;
        LANES(l) sum[l] += (unsigned __int128)(term.u[l] ^ flip) + (operand->decorations & NEGATED);
    }
    for (uint32_t i = 0; i < 2; i++)
        if (op->out_predicate[i].row != DISCARD_ROW)
            write_predicate(warp, &op->out_predicate[i], lanes, LANES_WHERE(l, sum[l] >> 64 > i));
    WRITE_PAIR(u, (uint64_t)sum[l]);
}

VECTORIZED static void add(struct warp *warp, const struct op *op, uint32_t lanes)
{
    if (op->bytes == 8) {
        add_pairs(warp, op, lanes);
    } else if (!HAS(op, X) && op->out_predicate[0].row == DISCARD_ROW && op->out_predicate[1].row == DISCARD_ROW) {
        words a = read_integer(warp, &op->in[0]), b = read_integer(warp, &op->in[1]),
              c = read_integer(warp, &op->in[2]);
        WRITE_RESULT(u, a.u[l] + b.u[l] + c.u[l]);
    } else {
        pairs sum = {0};
        for (const struct operand *operand = op->in; operand->present; operand++) {
            words term = read_bits(warp, operand);
            add_term(&sum, &term, operand);
        }
        write_sum(warp, op, lanes, &sum);
    }
}

/* (a << shift) + b. With .HI it takes the high word of a shifted pair, whose own high word is c or a's sign. */
VECTORIZED static void scale_and_add(struct warp *warp, const struct op *op, uint32_t lanes)
{
    unsigned shift = op->in[op->in[3].present ? 3 : 2].value & 31;
    words a = read_bits(warp, &op->in[0]), b = read_bits(warp, &op->in[1]), high = read_bits(warp, &op->in[2]);
    if (HAS(op, SX32))
        LANES(l) high.s[l] = a.s[l] >> 31;
    if (HAS(op, HI))
        LANES(l) a.u[l] = high.u[l] << shift | a.u[l] >> 1 >> (31 - shift);
    else
        LANES(l) a.u[l] <<= shift;
    pairs sum = {0};
    add_term(&sum, &a, &op->in[0]);
    add_term(&sum, &b, &op->in[1]);
    write_sum(warp, op, lanes, &sum);
}

VECTORIZED static void multiply_add(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words a = read_integer(warp, &op->in[0]), b = read_integer(warp, &op->in[1]), c = read_integer(warp, &op->in[2]);
    uint32_t carry = carry_in(warp, op, 0);
    WRITE_RESULT(u, a.u[l] * b.u[l] + c.u[l] + has_lane(carry, l));
}

/* The addend is a pair. The result is the whole sum, or its high word. */
ALWAYS_INLINE pairs wide_sum(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words a = read_integer(warp, &op->in[0]), b = read_integer(warp, &op->in[1]);
    pairs c = read_pair_bits(warp, &op->in[2]), product, sum;
    uint64_t flip = op->in[2].decorations & (NEGATED | INVERTED) ? UINT64_MAX : 0;
    uint32_t carry = carry_in(warp, op, 0) | all_if(op->in[2].decorations & NEGATED);
    if (is_unsigned(op->types[0]))
        LANES(l) product.u[l] = (uint64_t)a.u[l] * b.u[l];
    else
        LANES(l) product.s[l] = (int64_t)a.s[l] * b.s[l];
    LANES(l) sum.u[l] = product.u[l] + (c.u[l] ^ flip) + has_lane(carry, l);
    if (op->out_predicate[0].row != DISCARD_ROW)
        write_predicate(warp, &op->out_predicate[0], lanes,
                        LANES_WHERE(l, sum.u[l] < product.u[l]) | (carry & LANES_WHERE(l, sum.u[l] == product.u[l])));
    return sum;
}

VECTORIZED static void multiply_add_wide(struct warp *warp, const struct op *op, uint32_t lanes)
{
    pairs sum = wide_sum(warp, op, lanes);
    write_pair(warp, op, lanes, &sum);
}

VECTORIZED static void multiply_add_high(struct warp *warp, const struct op *op, uint32_t lanes)
{
    pairs sum = wide_sum(warp, op, lanes);
    WRITE_RESULT(u, (uint32_t)(sum.u[l] >> 32));
}

static void absolute(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words a = read_bits(warp, &op->in[0]);
    WRITE_RESULT(u, a.s[l] < 0 ? -a.u[l] : a.u[l]);
}

static uint32_t compare_pairs(struct warp *warp, const struct op *op, unsigned outcomes)
{
    pairs a = read_pair_bits(warp, &op->in[0]), b = read_pair_bits(warp, &op->in[1]);
    return is_unsigned(op->types[0]) ? COMPARE(outcomes, a.u, b.u) : COMPARE(outcomes, a.s, b.s);
}

ALWAYS_INLINE uint32_t compare_integers(struct warp *warp, const struct op *op, unsigned outcomes)
{
    if (op->bytes == 8)
        return compare_pairs(warp, op, outcomes);
    words a = read_bits(warp, &op->in[0]), b = read_bits(warp, &op->in[1]);
    return is_unsigned(op->types[0]) ? COMPARE(outcomes, a.u, b.u) : COMPARE(outcomes, a.s, b.s);
}

/* .EX compares high words: where they are equal, the low words' outcome stands. */
VECTORIZED static void compare(struct warp *warp, const struct op *op, uint32_t lanes)
{
    uint32_t holds = compare_integers(warp, op, op->comparison);
    if (HAS(op, EX)) {
        uint32_t equal = compare_integers(warp, op, EQUAL);
        holds = (holds & ~equal) | (read_predicate(warp, &op->predicate[1]) & equal);
    }
    write_outcomes(warp, op, lanes, holds, ~holds);
}

/* The lesser where the predicate is true, and otherwise the greater. */
VECTORIZED static void bound(struct warp *warp, const struct op *op, uint32_t lanes)
{
    uint32_t first = ~(compare_integers(warp, op, LESS) ^ read_predicate(warp, &op->predicate[0]));
    if (op->bytes == 8) {
        pairs a = read_pair_bits(warp, &op->in[0]), b = read_pair_bits(warp, &op->in[1]);
        WRITE_PAIR(u, has_lane(first, l) ? a.u[l] : b.u[l]);
    } else {
        words a = read_bits(warp, &op->in[0]), b = read_bits(warp, &op->in[1]);
        WRITE_RESULT(u, choose(has_lane(first, l), a.u[l], b.u[l]));
    }
}

const struct opcode sass_integer_opcodes[] = {
    {"IADD3 UIADD3 IADD UIADD VIADD", "R P? P? i i i? p? p?", "X 64", add, SASS_NO_SPACE},
    {"LEA ULEA", "R P? i i n p? | R P? i i v n p?", "HI X SX32", scale_and_add, SASS_NO_SPACE},
    {"IMAD UIMAD IMUL", "R i i i? p?", "U32 X MOV SHL IADD", multiply_add, SASS_NO_SPACE},
    {"IMAD.WIDE UIMAD.WIDE IMUL.WIDE", "R P? i i i? p?", "U32 X", multiply_add_wide, SASS_NO_SPACE},
    {"IMAD.HI UIMAD.HI", "R P? i i i p?", "U32 X", multiply_add_high, SASS_NO_SPACE},
    {"IABS UIABS", "R v", "", absolute, SASS_NO_SPACE},
    {"ISETP UISETP", "P P v v p p?", "U32 S32 U64 S64 EX" COMPARISONS, compare, SASS_NO_SPACE},
    {"IMNMX UIMNMX", "R v v p | t t R v v p t", "U32 S32 U64 S64", bound, SASS_NO_SPACE},
    {0},
};
