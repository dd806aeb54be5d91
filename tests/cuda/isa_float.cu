/* FP32 and FP64 arithmetic in each rounding mode, conversions, and the math library. */
#include "isa.cuh"
#include <limits>

/* The host evaluates an expression of x, y and z, which are a, b and c, in a rounding mode. */
#define ROUNDED(mode, expression)                        \
    ([=] {                                                \
        fesetround(mode);                                \
        volatile auto x = a, y = b, z = c;               \
        (void)x, (void)y, (void)z;                       \
        volatile auto result = (expression);             \
        return result;                                   \
    }())
#define MODES(name, T, R, intrinsic, arguments, on_host)                              \
    EXACT(name##_rn, T, R, intrinsic##_rn arguments, ROUNDED(FE_TONEAREST, on_host))  \
    EXACT(name##_rz, T, R, intrinsic##_rz arguments, ROUNDED(FE_TOWARDZERO, on_host)) \
    EXACT(name##_ru, T, R, intrinsic##_ru arguments, ROUNDED(FE_UPWARD, on_host))     \
    EXACT(name##_rd, T, R, intrinsic##_rd arguments, ROUNDED(FE_DOWNWARD, on_host))

MODES(fadd, float, float, __fadd, (a, -b), x - y)
MODES(fmul, float, float, __fmul, (a, b), x * y)
MODES(ffma, float, float, __fmaf, (a, b, c), fmaf(x, y, z))
MODES(fdiv, float, float, __fdiv, (a, b), x / y)
MODES(frcp, float, float, __frcp, (a), 1 / x)
MODES(fsqrt, float, float, __fsqrt, (a), sqrtf(x))
MODES(dadd, double, double, __dadd, (fabs(a), b), fabs(x) + y)
MODES(dmul, double, double, __dmul, (a, b), x * y)
MODES(dfma, double, double, __fma, (a, b, -c), fma(x, y, -z))
MODES(ddiv, double, double, __ddiv, (a, b), x / y)
MODES(drcp, double, double, __drcp, (a), 1 / x)
MODES(dsqrt, double, double, __dsqrt, (a), sqrt(x))
MODES(narrow, double, float, __double2float, (a), (float)x)
MODES(from_int, int, float, __int2float, (a), (float)x)
MODES(from_unsigned, u32, float, __uint2float, (a), (float)(s64)x)
MODES(from_long, s64, float, __ll2float, (a), (float)x)
MODES(from_unsigned_long, u64, float, __ull2float, (a), (float)(long double)x)
MODES(double_from_long, s64, double, __ll2double, (a), (double)x)
MODES(double_from_unsigned_long, u64, double, __ull2double, (a), (double)(long double)x)

/* NaN becomes zero where both types have at most 32 bits, and otherwise has only its top bit set. */
template <class R, class T> static R saturated(T x)
{
    typedef std::numeric_limits<R> limits;
    if (x != x)
        return sizeof(T) == 8 || sizeof(R) == 8 ? (R)(1ull << (8 * sizeof(R) - 1)) : 0;
    return x >= (long double)limits::max() ? limits::max() : x <= (long double)limits::min() ? limits::min() : (R)x;
}
MODES(to_int, float, int, __float2int, (a), saturated<int>(nearbyintf(x)))
MODES(to_unsigned, float, u32, __float2uint, (a), saturated<u32>(nearbyintf(x)))
MODES(to_long, float, s64, __float2ll, (a), saturated<s64>(nearbyintf(x)))
MODES(double_to_int, double, int, __double2int, (a), saturated<int>(nearbyint(x)))
MODES(double_to_unsigned_long, double, u64, __double2ull, (a), saturated<u64>(nearbyint(x)))
EXACT(to_short, float, int, PTX("{.reg .s16 h; cvt.rzi.s16.f32 h, %1; cvt.s32.s16 %0, h;}"), saturated<short>(truncf(a)))
EXACT(to_byte, float, u32, PTX("cvt.rni.u8.f32 %0, %1;"), saturated<u8>(rintf(a)))
SAME(from_parts, int, float, (float)(signed char)(a >> 8) + (float)(u16)(b >> 16) + (float)(u8)(c >> 24) + (float)(short)a)
SAME(double_from_int, int, double, (double)a + (double)(u32)b + (double)(short)c)
SAME(widen, float, double, -(double)a)

static float flushed(float x)
{
    return fabsf(x) < 0x1p-126f ? copysignf(0, x) : x;
}
EXACT(add_flushed, float, float, as<float>(PTX("add.ftz.f32 %0, %1, %2;")), flushed(flushed(a) + flushed(b)))
EXACT(fma_flushed, float, float, as<float>(PTX("fma.rn.ftz.f32 %0, %1, %2, %3;")), flushed(fmaf(flushed(a), flushed(b), flushed(c))))
EXACT(saturate, float, float, __saturatef(a * b), a * b > 1 ? 1 : a * b > 0 ? a * b : 0)
SAME(scaled, float, float, fabsf(a) > 1e-9f && fabsf(a) < 1e9f ? a * 4 * b : 0)

#define COMPARISONS (a < b) + 2 * !(a >= c) + 4 * (b == c || a != a) + 8 * (a != b && fabs(c) > 1) + 16 * !(-a <= b)
SAME(compare, float, int, COMPARISONS)
SAME(compare_double, double, int, COMPARISONS)
SAME(select, float, float, (a > b ? 1.0f : 0.0f) - (a < c ? -b : fabsf(c)))
template <class T> static T least(T a, T b)
{
    return a != a || b < a || (a == b && std::signbit(b)) ? b : a;
}
EXACT(bounds, float, float, fmaxf(fminf(a, b), c), -least(-least(a, b), -c))
EXACT(bounds_double, double, double, fmax(fmin(a, b), c) + 0.0, -least(-least(a, b), -c) + 0.0)
#if ARCH >= 800
EXACT(min_nan, float, float, as<float>(PTX("min.NaN.f32 %0, %1, %2;")), a != a || b != b ? NAN : least(a, b))
EXACT(tf32, float, u32, a != a ? 0 : PTX("cvt.rna.tf32.f32 %0, %1;") & ~0x1fff, a != a ? 0 : (as<u32>(a) + 0x1000) & ~0x1fff)
#endif
#if ARCH >= 860
EXACT(max_xorsign, float, float, a != a || b != b ? 0 : as<float>(PTX("max.xorsign.abs.f32 %0, %1, %2;")),
      a != a || b != b ? 0 : copysignf(fmaxf(fabsf(a), fabsf(b)), as<float>(as<u32>(a) ^ as<u32>(b))))
#endif

/* The bounds are those of the CUDA programming guide, and one more for the host's own error. */
#define LIBRARY(function, ulps, ...)                                                               \
    NEAR(function##f, float, float, ulps, function##f(__VA_ARGS__), (float)function##l(__VA_ARGS__)) \
    NEAR(function, double, double, ulps, function(__VA_ARGS__), (double)function##l(__VA_ARGS__))
LIBRARY(floor, 0, a) LIBRARY(ceil, 0, a) LIBRARY(trunc, 0, a) LIBRARY(rint, 0, a) LIBRARY(round, 0, a)
LIBRARY(fmod, 0, a, b) LIBRARY(remainder, 0, a, b) LIBRARY(ldexp, 0, a, as<int>(b) % 200) LIBRARY(logb, 0, a)
LIBRARY(exp, 3, a) LIBRARY(exp2, 3, a) LIBRARY(exp10, 3, a) LIBRARY(expm1, 2, a)
LIBRARY(log, 2, a) LIBRARY(log2, 2, a) LIBRARY(log10, 3, a) LIBRARY(log1p, 2, a) LIBRARY(pow, 5, a, b)
LIBRARY(sin, 3, a) LIBRARY(cos, 3, a) LIBRARY(tan, 5, a) LIBRARY(asin, 3, a) LIBRARY(acos, 3, a)
LIBRARY(atan, 3, a) LIBRARY(atan2, 4, a, b) LIBRARY(sinh, 4, a) LIBRARY(cosh, 3, a) LIBRARY(tanh, 3, a)
LIBRARY(asinh, 4, a) LIBRARY(cbrt, 2, a) LIBRARY(hypot, 4, a, b) LIBRARY(erf, 3, a) LIBRARY(erfc, 6, a)
LIBRARY(tgamma, 11, fabs(a))
NEAR(rsqrtf, float, float, 2, rsqrtf(a), 1 / sqrt((double)a))
NEAR(rsqrt, double, double, 2, rsqrt(a), 1 / sqrtl(a))
NEAR(fast_divide, float, float, 3, fabsf(b) < 1e30f ? __fdividef(a, b) : 0, fabsf(b) < 1e30f ? a / b : 0)
NEAR(fast_sin, float, float, 8, fabsf(a) < 3 ? __sinf(a) + __cosf(a) + 4 : 0, fabsf(a) < 3 ? sin(a) + cos(a) + 4 : 0)
NEAR(fast_exp, float, float, 8, fabsf(a) < 4 ? __expf(a) : 0, fabsf(a) < 4 ? exp(a) : 0)
NEAR(fast_log, float, float, 4, a > 2 ? __logf(a) : 0, a > 2 ? log(a) : 0)
#if ARCH >= 750
NEAR(fast_tanh, float, float, 4096, as<float>(PTX("tanh.approx.f32 %0, %1;")), tanh(a))
#endif
