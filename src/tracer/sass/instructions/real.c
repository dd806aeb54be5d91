/* FP32 and FP64 arithmetic. The host is in the op's rounding mode. */
#include "tracer/sass/instructions/formats.h"

#define FLOAT(n) read_float(warp, &op->in[n], HAS(op, FTZ))
#define DOUBLE(n) read_double(warp, &op->in[n])

/* The GPU has one NaN. */
ALWAYS_INLINE void write_float(struct warp *warp, const struct op *op, uint32_t lanes, words *value)
{
    LANES(l) value->u[l] = choose((int32_t)(value->u[l] & ~SIGN) > 0x7f800000, ~SIGN, value->u[l]);
    if (HAS(op, FTZ))
        LANES(l) value->u[l] = flush_subnormal(value->u[l]);
    if (HAS(op, SAT))
        LANES(l) value->f[l] = value->f[l] > 1 ? 1 : value->f[l] > 0 ? value->f[l] : 0;
    write_result(warp, op, lanes, value);
}

VECTORIZED static void add(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words a = FLOAT(0), b = FLOAT(1);
    LANES(l) a.f[l] += b.f[l];
    write_float(warp, op, lanes, &a);
}

VECTORIZED static void multiply(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words a = FLOAT(0), b = FLOAT(1);
    double scale = HAS(op, M2)   ? 2
                   : HAS(op, M4) ? 4
                   : HAS(op, M8) ? 8
                   : HAS(op, D2) ? 0.5
                   : HAS(op, D4) ? 0.25
                   : HAS(op, D8) ? 0.125
                                 : 1;
    LANES(l) a.f[l] = (float)(scale * a.f[l] * b.f[l]);
    write_float(warp, op, lanes, &a);
}

VECTORIZED static void multiply_add(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words a = FLOAT(0), b = FLOAT(1), c = FLOAT(2);
    LANES(l) a.f[l] = fmaf(a.f[l], b.f[l], c.f[l]);
    write_float(warp, op, lanes, &a);
}

/* .XORSIGN gives the result the product of the operands' own signs. */
static void bound(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words a = FLOAT(0);
    uint32_t least = read_predicate(warp, &op->predicate[0]);
    for (unsigned i = 1; op->in[i].present; i++) {
        words b = FLOAT(i);
        LANES(l) a.f[l] = (float)bound_operands(op, a.f[l], b.f[l], has_lane(least, l));
    }
    if (HAS(op, XORSIGN)) {
        words first = read_bits(warp, &op->in[0]), second = read_bits(warp, &op->in[1]);
        LANES(l) a.u[l] = (a.u[l] & ~SIGN) | ((first.u[l] ^ second.u[l]) & SIGN);
    }
    write_float(warp, op, lanes, &a);
}

/* FSETP writes predicates; FSET writes 1.0 or a mask. */
VECTORIZED static void compare(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words a = FLOAT(0), b = FLOAT(1);
    uint32_t holds = COMPARE(op->comparison, a.f, b.f);
    if (op->out[0].present) {
        uint32_t set = combine(op, holds, read_predicate(warp, &op->predicate[0])),
                 truth = HAS(op, BF) ? 0x3f800000 : UINT32_MAX;
        WRITE_RESULT(u, truth & all_if(has_lane(set, l)));
    } else {
        write_outcomes(warp, op, lanes, holds, ~holds);
    }
}

/* Whether a / b leaves the range of exponents in which the compiler's inline division is right. */
VECTORIZED static void check_division(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words a = FLOAT(0), b = FLOAT(1);
    LANES(l) a.s[l] = (a.s[l] >> 23 & 255) - 127, b.s[l] = (b.s[l] >> 23 & 255) - 127;
    write_predicate(warp, &op->out_predicate[0], lanes,
                    LANES_WHERE(l, (a.s[l] <= -103) | (a.s[l] >= 128) | (b.s[l] <= -126) | (b.s[l] >= 125) |
                                       (a.s[l] - b.s[l] <= -125) | (a.s[l] - b.s[l] >= 127)));
}

/* A GPU approximates these to a few units in the last place. Here they are rounded once. Angles are in turns. */
static double special_function(const struct op *op, double x)
{
    if (HAS(op, RCP) || HAS(op, RCP64H))
        return 1 / x;
    if (HAS(op, RSQ) || HAS(op, RSQ64H))
        return 1 / sqrt(x);
    if (HAS(op, SIN) || HAS(op, COS))
        return (HAS(op, SIN) ? sin : cos)(2 * M_PI * (x - nearbyint(x)));
    return HAS(op, SQRT) ? sqrt(x) : HAS(op, EX2) ? exp2(x) : HAS(op, LG2) ? log2(x) : tanh(x);
}

static uint32_t special_of_half(const struct op *op, uint32_t bits)
{
    const struct operand *operand = &op->in[0];
    struct format format = format_of(op->types[0]);
    double x = widen(bits >> (operand->kind == SASS_REAL ? 0 : 8 * operand->byte), format);
    x = operand->decorations & ABSOLUTE ? fabs(x) : x;
    return narrow(special_function(op, operand->decorations & NEGATED ? -x : x), format, FE_TONEAREST, false);
}

/* The 64H functions read and write the high word of a double. Only TANH and halves have subnormal numbers. */
static void special(struct warp *warp, const struct op *op, uint32_t lanes)
{
    bool high_word = HAS(op, RCP64H) || HAS(op, RSQ64H), flushes = !high_word && !HAS(op, TANH);
    words x = op->types[0] ? read_bits(warp, &op->in[0]) : read_float(warp, &op->in[0], flushes);
    FOR_EACH_BIT (l, lanes | op->out[0].forced_lanes) {
        if (op->types[0]) {
            x.u[l] = special_of_half(op, x.u[l]);
        } else if (high_word) {
            double wide = double_of((uint64_t)(x.u[l] & 0x7ff00000 ? x.u[l] : x.u[l] & SIGN) << 32);
            uint32_t high = (uint32_t)(bits_of(special_function(op, wide)) >> 32);
            x.u[l] = high & 0x7ff00000 ? high : high & SIGN;
        } else {
            x.f[l] = (float)special_function(op, x.f[l]);
            x.u[l] = isnan(x.f[l]) ? ~SIGN : flushes ? flush_subnormal(x.u[l]) : x.u[l];
        }
    }
    write_result(warp, op, lanes, &x);
}

VECTORIZED static void add_doubles(struct warp *warp, const struct op *op, uint32_t lanes)
{
    pairs a = DOUBLE(0), b = DOUBLE(1);
    WRITE_PAIR(f, a.f[l] + b.f[l]);
}

VECTORIZED static void multiply_doubles(struct warp *warp, const struct op *op, uint32_t lanes)
{
    pairs a = DOUBLE(0), b = DOUBLE(1);
    WRITE_PAIR(f, a.f[l] * b.f[l]);
}

VECTORIZED static void multiply_add_doubles(struct warp *warp, const struct op *op, uint32_t lanes)
{
    pairs a = DOUBLE(0), b = DOUBLE(1), c = DOUBLE(2);
    WRITE_PAIR(f, fma(a.f[l], b.f[l], c.f[l]));
}

/* With .MIN or .MAX, the first predicate says to choose a, and the second that both are NaN. */
VECTORIZED static void compare_doubles(struct warp *warp, const struct op *op, uint32_t lanes)
{
    pairs a = DOUBLE(0), b = DOUBLE(1);
    if (HAS(op, MIN) || HAS(op, MAX)) {
        uint32_t first = LANES_WHERE(l, bits_of(bound_reals(a.f[l], b.f[l], HAS(op, MIN), false)) == a.u[l]);
        write_outcomes(warp, op, lanes, first, LANES_WHERE(l, isnan(a.f[l]) && isnan(b.f[l])));
    } else {
        uint32_t holds = COMPARE(op->comparison, a.f, b.f);
        write_outcomes(warp, op, lanes, holds, ~holds);
    }
}

const struct opcode sass_real_opcodes[] = {
    {"FADD UFADD", "R f f", "FTZ SAT" ROUNDINGS, add, SASS_NO_SPACE},
    {"FMUL UFMUL", "R f f", "FTZ SAT M2 M4 M8 D2 D4 D8" ROUNDINGS, multiply, SASS_NO_SPACE},
    {"FFMA UFFMA", "R f f f", "FTZ SAT" ROUNDINGS, multiply_add, SASS_NO_SPACE},
    {"FMNMX UFMNMX FMNMX3", "R f f f? p", "FTZ NAN XORSIGN", bound, SASS_NO_SPACE},
    {"FSETP UFSETP", "P P f f p", "FTZ" COMPARISONS, compare, SASS_NO_SPACE},
    {"FSET UFSET", "R f f p", "FTZ BF" COMPARISONS, compare, SASS_NO_SPACE},
    {"FCHK", "P f f", "DIVIDE", check_division, SASS_NO_SPACE},
    {"MUFU", "R x", "RCP RSQ SQRT EX2 LG2 SIN COS TANH RCP64H RSQ64H F16 BF16", special, SASS_NO_SPACE},
    {"DADD", "R f f", ROUNDINGS, add_doubles, SASS_NO_SPACE},
    {"DMUL", "R f f", ROUNDINGS, multiply_doubles, SASS_NO_SPACE},
    {"DFMA", "R f f f", ROUNDINGS, multiply_add_doubles, SASS_NO_SPACE},
    {"DSETP", "P P f f p", "MIN MAX" COMPARISONS, compare_doubles, SASS_NO_SPACE},
    {0},
};
