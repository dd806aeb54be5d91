/* Arithmetic on pairs of FP16 or BF16 numbers. It is done exactly in doubles, and rounded once. */
#include "tracer/sass/instructions/formats.h"

ALWAYS_INLINE struct format half_format(const struct op *op)
{
    return format_of(op->types[0] == TYPE_BF16_V2 ? TYPE_BF16 : TYPE_F16);
}

ALWAYS_INLINE uint32_t flush_half(uint32_t bits, struct format format)
{
    return bits & (all_if((bits & 0x7fff) >> format.mantissa_bits) | 0x8000);
}

/* An operand marked .F32 is a float, which is cut to a half. */
static void truncate_to_halves(words *value, struct format format)
{
    fesetround(FE_TOWARDZERO);
    LANES(l) value->u[l] = narrow(value->f[l], format, FE_TOWARDZERO, false) * 0x10001;
    fesetround(FE_TONEAREST);
}

ALWAYS_INLINE pairs read_half(struct warp *warp, const struct op *op, unsigned n, unsigned half)
{
    const struct operand *operand = &op->in[n];
    struct format format = half_format(op);
    words bits = read_bits(warp, operand);
    if (operand->decorations & FROM_F32)
        truncate_to_halves(&bits, format);
    unsigned shift = 8u * (half ? operand->high_byte : operand->byte);
    uint32_t keep = operand->decorations & ABSOLUTE ? 0x7fff : 0xffff,
             flip = operand->decorations & NEGATED ? 0x8000 : 0;
    LANES(l) bits.u[l] = (bits.u[l] >> shift & keep) ^ flip;
    if (HAS(op, FTZ))
        LANES(l) bits.u[l] = flush_half(bits.u[l], format);
    pairs value;
    LANES(l) value.f[l] = widen(bits.u[l], format);
    return value;
}

ALWAYS_INLINE void put_half(const struct op *op, words *result, pairs *value, unsigned half)
{
    struct format format = half_format(op);
    if (HAS(op, SAT))
        LANES(l) value->f[l] = value->f[l] > 1 ? 1 : value->f[l] > 0 ? value->f[l] : 0;
    if (HAS(op, RELU))
        LANES(l) value->f[l] = value->f[l] <= 0 ? 0 : value->f[l];
    words bits;
    LANES(l) bits.u[l] = narrow(value->f[l], format, FE_TONEAREST, false);
    if (HAS(op, FTZ))
        LANES(l) bits.u[l] = flush_half(bits.u[l], format);
    LANES(l) result->u[l] |= bits.u[l] << 16 * half;
}

/* With .F32 the result is the low half as a float. .MRG_H0 and .MRG_H1 write only one half. */
ALWAYS_INLINE void write_halves(struct warp *warp, const struct op *op, uint32_t lanes, words *result)
{
    uint32_t kept = HAS(op, MRG_H0) ? 0xffff0000 : HAS(op, MRG_H1) ? 0xffff : 0;
    if (op->types[0] == TYPE_F32)
        LANES(l) result->f[l] = (float)widen(result->u[l], format_of(TYPE_F16));
    if (kept)
        LANES(l) result->u[l] = (result->u[l] & ~kept) | (warp->registers[op->out[0].row].u[l] & kept);
    write_result(warp, op, lanes, result);
}

ALWAYS_INLINE void calculate(struct warp *warp, const struct op *op, uint32_t lanes, bool multiplies, bool adds)
{
    words result = {0};
    for (unsigned half = 0; half < (op->types[0] == TYPE_F32 ? 1u : 2u); half++) {
        pairs a = read_half(warp, op, 0, half);
        if (multiplies) {
            pairs b = read_half(warp, op, 1, half);
            LANES(l) a.f[l] *= b.f[l];
        }
        if (adds) {
            pairs c = read_half(warp, op, 1 + multiplies, half);
            LANES(l) a.f[l] = add_to_odd(a.f[l], c.f[l]);
        }
        put_half(op, &result, &a, half);
    }
    write_halves(warp, op, lanes, &result);
}

VECTORIZED static void add(struct warp *warp, const struct op *op, uint32_t lanes)
{
    calculate(warp, op, lanes, false, true);
}

VECTORIZED static void multiply(struct warp *warp, const struct op *op, uint32_t lanes)
{
    calculate(warp, op, lanes, true, false);
}

/* Compilers move constants with -RZ * RZ + constant, which is worth a short cut. */
VECTORIZED static void multiply_add(struct warp *warp, const struct op *op, uint32_t lanes)
{
    bool moves = op->in[0].kind == SASS_REGISTER && op->in[0].row == ZERO_ROW && op->in[0].decorations == NEGATED &&
                 op->in[1].kind == SASS_REGISTER && op->in[1].row == ZERO_ROW && op->in[2].kind == SASS_REAL &&
                 (!op->instruction.opcode[5] || !strcmp(op->instruction.opcode + 5, ".MMA"));
    if (moves)
        WRITE_RESULT(u, (uint32_t)op->in[2].value);
    else
        calculate(warp, op, lanes, true, true);
}

static void bound(struct warp *warp, const struct op *op, uint32_t lanes)
{
    uint32_t least = read_predicate(warp, &op->predicate[0]);
    words result = {0}, first = read_bits(warp, &op->in[0]), second = read_bits(warp, &op->in[1]);
    for (unsigned half = 0; half < 2; half++) {
        pairs a = read_half(warp, op, 0, half), b = read_half(warp, op, 1, half);
        LANES(l)
        {
            uint32_t signs = first.u[l] >> 8 * (half ? op->in[0].high_byte : op->in[0].byte) ^
                             second.u[l] >> 8 * (half ? op->in[1].high_byte : op->in[1].byte);
            a.f[l] = bound_operands(op, a.f[l], b.f[l], has_lane(least, l));
            a.f[l] = HAS(op, XORSIGN) ? copysign(a.f[l], signs & 0x8000 ? -1 : 1) : a.f[l];
        }
        put_half(op, &result, &a, half);
    }
    write_result(warp, op, lanes, &result);
}

/* HSETP2 writes a predicate for each half; HSET2 writes 1.0 or a mask in each. */
static void compare(struct warp *warp, const struct op *op, uint32_t lanes)
{
    uint32_t holds[2];
    for (unsigned half = 0; half < 2; half++) {
        pairs a = read_half(warp, op, 0, half), b = read_half(warp, op, 1, half);
        holds[half] = COMPARE(op->comparison, a.f, b.f);
    }
    if (op->out[0].present) {
        uint32_t other = read_predicate(warp, &op->predicate[0]);
        uint32_t low = combine(op, holds[0], other), high = combine(op, holds[1], other);
        uint32_t truth = HAS(op, BF) ? narrow(1, half_format(op), FE_TONEAREST, false) : 0xffff;
        WRITE_RESULT(u, truth * ((uint32_t)has_lane(low, l) | (uint32_t)has_lane(high, l) << 16));
    } else if (HAS(op, H_AND)) {
        write_outcomes(warp, op, lanes, holds[0] & holds[1], ~(holds[0] & holds[1]));
    } else {
        write_outcomes(warp, op, lanes, holds[0], holds[1]);
    }
}

#define RESULTS "BF16_V2 F32 FTZ SAT MRG_H0 MRG_H1"

const struct opcode sass_half_opcodes[] = {
    {"HADD2", "R h h", RESULTS, add, SASS_NO_SPACE},
    {"HMUL2", "R h h", RESULTS, multiply, SASS_NO_SPACE},
    {"HFMA2", "R h h h", RESULTS " MMA RELU", multiply_add, SASS_NO_SPACE},
    {"HMNMX2", "R h h p", "BF16_V2 FTZ NAN XORSIGN", bound, SASS_NO_SPACE},
    {"HSETP2", "P P h h p", "BF16_V2 FTZ H_AND" COMPARISONS, compare, SASS_NO_SPACE},
    {"HSET2", "R h h p", "BF16_V2 FTZ BF" COMPARISONS, compare, SASS_NO_SPACE},
    {0},
};
