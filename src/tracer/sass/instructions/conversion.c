/* Conversions among integer and floating-point types. The host is in the op's rounding mode. */
#include "tracer/sass/instructions/formats.h"

/* The op's first floating-point or integer type. One that is left out is F32 or S32. */
static enum type type_among(const struct op *op, bool real)
{
    for (size_t i = 0; i < COUNT_OF(op->types) && op->types[i]; i++)
        if ((sass_types[op->types[i]].kind == 'F') == real)
            return op->types[i];
    return real ? TYPE_F32 : TYPE_S32;
}

ALWAYS_INLINE pairs read_real(struct warp *warp, const struct op *op, const struct operand *operand, enum type type)
{
    if (type == TYPE_F64)
        return read_double(warp, operand);
    pairs value;
    if (type == TYPE_F32) {
        words single = read_float(warp, operand, HAS(op, FTZ));
        LANES(l) value.f[l] = single.f[l];
        return value;
    }
    words bits = read_bits(warp, operand);
    struct format format = format_of(type);
    uint64_t keep = operand->decorations & ABSOLUTE ? ~WIDE_SIGN : UINT64_MAX;
    uint64_t flip = operand->decorations & NEGATED ? WIDE_SIGN : 0;
    LANES(l) value.u[l] = (bits_of(widen(bits.u[l] >> 8 * operand->byte, format)) & keep) ^ flip;
    return value;
}

ALWAYS_INLINE words narrowed(const struct op *op, const pairs *value, enum type type)
{
    struct format format = format_of(type);
    int rounding = op->rounding;
    bool finite = HAS(op, SATFINITE), positive = HAS(op, RELU);
    words bits;
    LANES(l)
    bits.u[l] = narrow(double_of(choose_wide(positive & (value->f[l] <= 0), 0, value->u[l])), format, rounding, finite);
    if (type == TYPE_F32 && HAS(op, FTZ))
        LANES(l) bits.u[l] = flush_subnormal(bits.u[l]);
    return bits;
}

ALWAYS_INLINE void write_real(struct warp *warp, const struct op *op, uint32_t lanes, const pairs *value,
                              enum type type)
{
    if (type == TYPE_F64) {
        write_pair(warp, op, lanes, value);
    } else {
        words bits = narrowed(op, value, type);
        write_result(warp, op, lanes, &bits);
    }
}

/* For a narrower result, the bits that a double cannot hold are folded into its last, so that it is rounded once. */
static double double_of_long(uint64_t bits, bool is_signed, bool final)
{
    bool large = is_signed ? (int64_t)bits >> 53 != (int64_t)bits >> 63 : bits >> 53 != 0;
    if (large && !final && bits & 0x7ff)
        bits = (bits & ~UINT64_C(0x7ff)) | 0x800;
    return (double)(is_signed ? (long double)(int64_t)bits : (long double)bits);
}

VECTORIZED static void integer_to_real(struct warp *warp, const struct op *op, uint32_t lanes)
{
    enum type from = type_among(op, false), to = type_among(op, true);
    unsigned bits = sass_types[from].bits, shift = 8u * op->in[0].byte;
    pairs value;
    if (op->in[0].decorations & ~PART) {
        sass_fault_form(warp);
        return;
    }
    if (bits == 64) {
        value = read_pair_bits(warp, &op->in[0]);
        LANES(l) value.f[l] = double_of_long(value.u[l], !is_unsigned(from), to == TYPE_F64);
    } else {
        words word = read_bits(warp, &op->in[0]);
        LANES(l) value.f[l] = (double)extend(word.u[l] >> shift, bits, !is_unsigned(from));
    }
    write_real(warp, op, lanes, &value, to);
}

/* Rounds and saturates. NaN gives only the top bit, or with .NTZ zero. */
static uint64_t to_integer(const struct op *op, double value, enum type type)
{
    unsigned bits = sass_types[type].bits;
    bool is_signed = !is_unsigned(type);
    uint64_t top_bit = UINT64_C(1) << (bits - 1), most = is_signed ? top_bit - 1 : top_bit - 1 + top_bit;
    double whole = nearbyint(value), limit = double_of((uint64_t)(1023 + bits - is_signed) << 52);
    if (isnan(value))
        return HAS(op, NTZ) ? 0 : top_bit;
    if (whole >= limit)
        return most;
    if (whole < 0)
        return !is_signed || HAS(op, RELU) ? 0 : whole <= -limit ? ~most : (uint64_t)(int64_t)whole;
    return (uint64_t)whole;
}

static void real_to_integer(struct warp *warp, const struct op *op, uint32_t lanes)
{
    enum type to = type_among(op, false);
    pairs value = read_real(warp, op, &op->in[0], type_among(op, true));
    if (sass_types[to].bits == 64)
        WRITE_PAIR(u, to_integer(op, value.f[l], to));
    else
        WRITE_RESULT(u, (uint32_t)to_integer(op, value.f[l], to));
}

VECTORIZED static void real_to_real(struct warp *warp, const struct op *op, uint32_t lanes)
{
    pairs value = read_real(warp, op, &op->in[0], op->types[1] ? op->types[1] : TYPE_F32);
    write_real(warp, op, lanes, &value, type_among(op, true));
}

VECTORIZED static void round_to_whole(struct warp *warp, const struct op *op, uint32_t lanes)
{
    pairs value = read_real(warp, op, &op->in[0], type_among(op, true));
    LANES(l) value.f[l] = nearbyint(value.f[l]);
    write_real(warp, op, lanes, &value, type_among(op, true));
}

/* The low bits of the result hold b, then a; the rest come from the low bits of c. */
ALWAYS_INLINE void write_packed(struct warp *warp, const struct op *op, uint32_t lanes, const words *a, const words *b,
                                const struct operand *rest, unsigned bits)
{
    words c = read_bits(warp, rest);
    uint32_t field = (1u << bits) - 1, shift = 8u * rest->byte;
    WRITE_RESULT(u, c.u[l] >> shift << bits << bits | (a->u[l] & field) << bits | (b->u[l] & field));
}

/* .PACK_AB converts two floats, and .UNPACK_B the two numbers that are packed in one operand. */
VECTORIZED static void pack_reals(struct warp *warp, const struct op *op, uint32_t lanes)
{
    enum type to = op->types[0] ? op->types[0] : TYPE_F16, from = op->types[1] ? op->types[1] : TYPE_F32;
    bool unpacks = HAS(op, UNPACK_B) || HAS(op, UNPACK_B_MERGE_C);
    if (HAS(op, PACK_B) != (to == TYPE_TF32) ||
        !(unpacks || HAS(op, PACK_B) || HAS(op, PACK_AB) || HAS(op, PACK_AB_MERGE_C))) {
        sass_fault_form(warp);
        return;
    }
    pairs high, low;
    if (unpacks) {
        words both = read_bits(warp, &op->in[0]);
        LANES(l) both.u[l] >>= 8 * op->in[0].byte;
        LANES(l)
        low.f[l] = widen(both.u[l], format_of(from)),
        high.f[l] = widen(both.u[l] >> sass_types[from].bits, format_of(from));
    } else {
        high = read_real(warp, op, &op->in[0], from), low = read_real(warp, op, &op->in[1], from);
    }
    words a = narrowed(op, &high, to), b = narrowed(op, &low, to);
    if (to == TYPE_TF32)
        WRITE_RESULT(u, a.u[l] << 13);
    else
        write_packed(warp, op, lanes, &a, &b, &op->in[unpacks ? 1 : 2], sass_types[to].bits);
}

static words to_small_integer(struct warp *warp, const struct op *op, const struct operand *operand)
{
    enum type to = op->types[0];
    words value = read_bits(warp, operand);
    if (op->types[1] == TYPE_F32)
        LANES(l) value.u[l] = (uint32_t)to_integer(op, value.f[l], to);
    else
        LANES(l)
    value.s[l] =
        (int32_t)saturate(HAS(op, RELU) && value.s[l] < 0 ? 0 : value.s[l], sass_types[to].bits, !is_unsigned(to));
    return value;
}

static void narrow_integer(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words value = to_small_integer(warp, op, &op->in[0]);
    write_result(warp, op, lanes, &value);
}

static void pack_integers(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words a = to_small_integer(warp, op, &op->in[0]), b = to_small_integer(warp, op, &op->in[1]);
    write_packed(warp, op, lanes, &a, &b, &op->in[2], min_u32(sass_types[op->types[0]].bits, 16));
}

#define INTEGERS " U8 S8 U16 S16 U32 S32 U64 S64 "
#define REALS " F16 BF16 F32 F64 "
#define TO_WHOLE " FLOOR CEIL TRUNC "

const struct opcode sass_conversion_opcodes[] = {
    {"I2F I2FP UI2F UI2FP", "R x", INTEGERS REALS ROUNDINGS, integer_to_real, SASS_NO_SPACE},
    {"F2I UF2I", "R x", "FTZ NTZ" INTEGERS REALS TO_WHOLE, real_to_integer, SASS_NO_SPACE},
    {"F2F UF2F", "R x", "FTZ" REALS ROUNDINGS, real_to_real, SASS_NO_SPACE},
    {"FRND UFRND", "R x", "FTZ" REALS TO_WHOLE, round_to_whole, SASS_NO_SPACE},
    {"F2FP UF2FP", "R x x? x?",
     "F16 BF16 TF32 F32 E4M3 E5M2 E2M1 E2M3 E3M2 RELU SATFINITE RZ PACK_AB PACK_B PACK_AB_MERGE_C UNPACK_B "
     "UNPACK_B_MERGE_C",
     pack_reals, SASS_NO_SPACE},
    {"I2I UI2I", "R v", "U8 S8 U16 S16 S32 SAT", narrow_integer, SASS_NO_SPACE},
    {"I2IP UI2IP", "R v v x", "U2 S2 U4 S4 U8 S8 U16 S16 S32 SAT RELU", pack_integers, SASS_NO_SPACE},
    {"F2IP UF2IP", "R v v x", "U8 S8 F32 NTZ RELU TRUNC", pack_integers, SASS_NO_SPACE},
    {0},
};
