/* Floating-point formats narrower than FP64, to and from doubles, with no branches so that they vectorize. */
#ifndef TRACER_SASS_INSTRUCTIONS_FORMATS_H
#define TRACER_SASS_INSTRUCTIONS_FORMATS_H

#include "tracer/sass/lanes.h"

#include <fenv.h>
#include <math.h>

struct format {
    unsigned exponent_bits, mantissa_bits;
    uint64_t largest; /* the encoding of the largest finite number */
    bool has_infinity;
};

ALWAYS_INLINE struct format format_of(enum type type)
{
    switch (type) {
    case TYPE_E2M1:
        return (struct format){2, 1, 0x7, false};
    case TYPE_E2M3:
        return (struct format){2, 3, 0x1f, false};
    case TYPE_E3M2:
        return (struct format){3, 2, 0x1f, false};
    case TYPE_E4M3:
        return (struct format){4, 3, 0x7e, false};
    case TYPE_E5M2:
        return (struct format){5, 2, 0x7b, true};
    case TYPE_BF16:
    case TYPE_BF16_V2:
    case TYPE_BF16x2:
    case TYPE_BF16x4:
    case TYPE_BF16x8:
        return (struct format){8, 7, 0x7f7f, true};
    case TYPE_TF32:
        return (struct format){8, 10, 0x3fbff, true};
    case TYPE_F32:
    case TYPE_F32x2:
    case TYPE_F32x4:
        return (struct format){8, 23, 0x7f7fffff, true};
    default:
        return (struct format){5, 10, 0x7bff, true};
    }
}

ALWAYS_INLINE uint64_t bits_of(double value)
{
    return (union {
               double f;
               uint64_t u;
           }){.f = value}
        .u;
}

ALWAYS_INLINE double double_of(uint64_t bits)
{
    return (union {
               uint64_t u;
               double f;
           }){.u = bits}
        .f;
}

ALWAYS_INLINE uint64_t choose_wide(bool condition, uint64_t chosen, uint64_t other)
{
    return (chosen & -(uint64_t)condition) | (other & ((uint64_t)condition - 1));
}

/* The exponent of a format's smallest normal number, as a double encodes it. */
ALWAYS_INLINE uint64_t least_exponent(struct format format)
{
    return 1025 - (UINT64_C(1) << (format.exponent_bits - 1));
}

/* Ignores the bits above the format's own. */
ALWAYS_INLINE double widen(uint64_t bits, struct format format)
{
    uint64_t width = format.exponent_bits + format.mantissa_bits, magnitude = bits & ((UINT64_C(1) << width) - 1);
    uint64_t smallest_normal = least_exponent(format) << 52, aligned = magnitude << (52 - format.mantissa_bits);
    uint64_t subnormal = bits_of(double_of(smallest_normal + aligned) - double_of(smallest_normal)) & ~WIDE_SIGN;
    uint64_t wide = choose_wide(aligned >> 52, smallest_normal + aligned - (UINT64_C(1) << 52), subnormal);
    uint64_t special =
        choose_wide(format.has_infinity & (magnitude == format.largest + 1), bits_of(INFINITY), bits_of(NAN));
    return double_of(choose_wide(magnitude > format.largest, special, wide) | bits >> width << 63);
}

/* Rounds in the host's current mode, which must be `rounding`. With `finite`, overflow gives the largest number. */
ALWAYS_INLINE uint32_t narrow(double value, struct format format, int rounding, bool finite)
{
    uint64_t bits = bits_of(value), negative = bits >> 63, width = format.exponent_bits + format.mantissa_bits;
    uint64_t magnitude = bits & ~WIDE_SIGN;
    uint64_t exponent = min_u64(max_u64(magnitude >> 52, least_exponent(format)), 1023 + 256);
    /* Adding a number whose last place is the result's leaves the rounded mantissa in the sum's low bits. */
    uint64_t shifter = (exponent + 52 - format.mantissa_bits) << 52 | (bits & WIDE_SIGN);
    uint64_t rounded =
        ((exponent - least_exponent(format)) << format.mantissa_bits) + bits_of(value + double_of(shifter)) - shifter;
    bool toward_zero =
        (rounding == FE_TOWARDZERO) | ((rounding == FE_UPWARD) & negative) | ((rounding == FE_DOWNWARD) & !negative);
    uint64_t overflow = format.largest + !(finite | (toward_zero & (magnitude != bits_of(INFINITY))));
    return (uint32_t)choose_wide(magnitude > bits_of(INFINITY), (UINT64_C(1) << width) - 1,
                                 min_u64(rounded, overflow) | negative << width);
}

/* a + b, with its last bit set if it is inexact, so that narrowing it rounds as if only once. */
ALWAYS_INLINE double add_to_odd(double a, double b)
{
    double sum = a + b, from_b = sum - a, lost = (a - (sum - from_b)) + (b - from_b);
    uint64_t inexact = (lost < 0) | (lost > 0), toward_zero = (bits_of(lost) ^ bits_of(sum)) >> 63;
    return double_of((bits_of(sum) - (inexact & toward_zero)) | inexact);
}

/* The lesser or the greater, with -0 below +0. A NaN loses, unless it `propagates`. */
ALWAYS_INLINE double bound_reals(double a, double b, bool least, bool propagates)
{
    if (isnan(a) || isnan(b))
        return propagates ? NAN : isnan(a) ? b : a;
    return (a < b || (a == b && signbit(a))) == least ? a : b;
}

/* What FMNMX and HMNMX2 compute. */
ALWAYS_INLINE double bound_operands(const struct op *op, double a, double b, bool least)
{
    return bound_reals(a, b, least, op->comparison == UNORDERED); /* .NAN reads as a comparison */
}

#endif
