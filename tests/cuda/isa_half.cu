/* FP16, BF16 and FP8, against the conversions that CUDA's headers give the host. */
#include "isa.cuh"
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

/* Results are compared as floats, so that every NaN is the same. */
#define H(x) __ushort_as_half(x)
#define H2(x) as<__half2>(x)
#define HF(x) __half2float(as<__half>((u16)(x)))
#define TO_H(x) __half2float(__double2half(x))
#define B(x) __ushort_as_bfloat16(x)
#define B2(x) as<__nv_bfloat162>(x)
#define BF(x) as<float>((u32)(x) << 16)
#define TO_B(x) __bfloat162float(__double2bfloat16(x))

static float least(float a, float b)
{
    return a != a || b < a || (a == b && std::signbit(b)) ? b : a;
}

EXACT(widen, u16, float, __half2float(H(a)), HF(a))
EXACT(widen_high, u32, float, __high2float(H2(a)) - __low2float(H2(b)), HF(a >> 16) - HF(b))
SAME(narrow, float, float, __half2float(__float2half_rn(a)))
SAME(narrow_rz, float, float, __half2float(__float2half_rz(a)))
SAME(narrow_ru, float, float, __half2float(__float2half_ru(a)))
SAME(narrow_rd, float, float, __half2float(__float2half_rd(a)))
SAME(narrow_double, double, float, __half2float(__double2half(a)))
SAME(narrow_pair, float, float, __high2float(__floats2half2_rn(a, b)) - __low2float(__floats2half2_rn(a, b)))
EXACT(from_int, int, float, __int2half_rn(a), TO_H(a))
EXACT(from_short, u16, float, __ushort2half_rz(a), __half2float(__float2half_rz(a)))
EXACT(to_int, u16, int, __half2int_rn(H(a & 0xfbff)), (int)rintf(HF(a & 0xfbff)))
EXACT(to_short, u16, short, __half2short_rd(H(a & 0xf3ff)), (short)floorf(HF(a & 0xf3ff)))
EXACT(add, u16, float, __hsub(H(a), __habs(H(b))), TO_H((double)HF(a) - fabs(HF(b))))
EXACT(multiply, u16, float, __hmul(H(a), H(b)), TO_H((double)HF(a) * HF(b)))
EXACT(fma, u16, float, __hfma(H(a), H(b), __hneg(H(c))), TO_H((double)HF(a) * HF(b) - HF(c)))
EXACT(fma_high, u32, float, __high2float(__hfma2(H2(a), __lowhigh2highlow(H2(b)), __low2half2(H2(c)))),
      TO_H((double)HF(a >> 16) * HF(b) + HF(c)))
EXACT(constants, u32, float, __high2float(__hadd2(H2(a), __floats2half2_rn(1.5f, -0.25f))), TO_H(HF(a >> 16) - 0.25))
EXACT(scale, u32, float, __low2float(__hmul2(H2(a), __floats2half2_rn(3, 5))), TO_H(HF(a) * 3.0))
EXACT(saturate, u16, float, __hadd_sat(H(a), H(b)), HF(a) + HF(b) > 0 ? fminf(TO_H((double)HF(a) + HF(b)), 1) : 0)
EXACT(divide, u16, float, __hdiv(H(a), H(b)), TO_H((double)HF(a) / HF(b)))
EXACT(compare, u16, int, __hlt(H(a), H(b)) + 2 * __hgeu(H(a), H(c)) + 4 * __hisnan(H(b)),
      (HF(a) < HF(b)) + 2 * !(HF(a) < HF(c)) + 4 * std::isnan(HF(b)))
EXACT(compare_pairs, u32, u32, as<u32>(__hgt2(H2(a), H2(b))), (HF(a) > HF(b)) * 0x3c00 + (HF(a >> 16) > HF(b >> 16)) * 0x3c000000)
EXACT(compare_both, u32, int, __hble2(H2(a), H2(b)), HF(a) <= HF(b) && HF(a >> 16) <= HF(b >> 16))
EXACT(compare_masks, u32, u32, PTX("set.lt.u32.f16x2 %0, %1, %2;"), (HF(a) < HF(b)) * 0xffff + (HF(a >> 16) < HF(b >> 16)) * 0xffff0000)
EXACT(compare_predicates, u32, u32, PTX("{.reg .pred p, q; setp.gt.f16x2 p|q, %1, %2; selp.b32 %0, 1, 0, p; @q add.u32 %0, %0, 2;}"),
      (HF(a) > HF(b)) + 2 * (HF(a >> 16) > HF(b >> 16)))
EXACT(floor, u16, float, hfloor(H(a)), floorf(HF(a)))
EXACT(rint, u32, float, __high2float(h2rint(H2(a))), rintf(HF(a >> 16)))
NEAR(sqrt, u16, float, 8192, hsqrt(H(a)), TO_H(sqrt(HF(a))))
NEAR(exp, u16, float, 8192, hexp(H(a & 0xbfff)), TO_H(exp(HF(a & 0xbfff))))
NEAR(log, u16, float, 8192, hlog(H(a)), TO_H(log(HF(a))))
#if ARCH >= 750
NEAR(exp2_pair, u32, float, 8192, HF(PTX("ex2.approx.f16x2 %0, %1;") >> 16) + 1, TO_H(exp2(HF(a >> 16))) + 1)
NEAR(tanh_pair, u32, float, 8192, HF(PTX("tanh.approx.f16x2 %0, %1;")), TO_H(tanh(HF(a))))
#endif

#if ARCH >= 800
EXACT(bounds, u16, float, __hmax(__hmin(H(a), H(b)), H(c)), -least(-least(HF(a), HF(b)), -HF(c)))
EXACT(bounds_nan, u32, float, __high2float(__hmin2_nan(H2(a), H2(b))),
      std::isnan(HF(a >> 16)) || std::isnan(HF(b >> 16)) ? NAN : least(HF(a >> 16), HF(b >> 16)))
EXACT(relu, u16, float, (float)__hfma_relu(H(a), H(b), H(c)) + 0.0f,
      (double)HF(a) * HF(b) + HF(c) <= 0 ? 0 : TO_H((double)HF(a) * HF(b) + HF(c)))
EXACT(narrow_relu, float, float, HF(PTX("cvt.rn.relu.f16x2.f32 %0, %1, %2;")) + 0.0f, b <= 0 ? 0 : TO_H(b))
EXACT(brain_add, u16, float, __hadd(B(a), B(b)), TO_B((double)BF(a) + BF(b)))
EXACT(brain_multiply, u32, float, __high2float(__hmul2(B2(a), B2(b))), TO_B((double)BF(a >> 16) * BF(b >> 16)))
EXACT(brain_fma, u16, float, __hfma(B(a), B(b), B(c)), TO_B((double)BF(a) * BF(b) + BF(c)))
EXACT(brain_constant, u16, float, __hmul(B(a), __float2bfloat16(2.5f)), TO_B(BF(a) * 2.5))
EXACT(brain_bounds, u16, float, __hmin(B(a), __hneg(B(b))), least(BF(a), -BF(b)))
EXACT(brain_compare, u16, int, __hlt(B(a), B(b)) + 2 * __hneu(B(a), B(c)), (BF(a) < BF(b)) + 2 * (BF(a) != BF(c)))
EXACT(brain_compare_pairs, u32, u32, as<u32>(__hgt2(B2(a), B2(b))), (BF(a) > BF(b)) * 0x3f80 + (BF(a >> 16) > BF(b >> 16)) * 0x3f800000)
EXACT(brain_from_int, int, float, __int2bfloat16_rn(a), TO_B(a))
EXACT(brain_to_int, u16, int, __bfloat162int_rz(B(a & 0xc7ff)), (int)BF(a & 0xc7ff))
EXACT(brain_floor, u16, float, hfloor(B(a)), floorf(BF(a)))
NEAR(brain_exp, u16, float, 65536, hexp2(B(a & 0xbfff)), TO_B(exp2(BF(a & 0xbfff))))
#endif
#if ARCH >= 900
NEAR(brain_tanh, u32, float, 65536, BF(PTX("tanh.approx.bf16x2 %0, %1;") >> 16) + 2, TO_B(tanh(BF(a >> 16))) + 2)
#endif
SAME(brain_narrow, float, float, __bfloat162float(__float2bfloat16_rn(a)))
SAME(brain_narrow_rz, float, float, __bfloat162float(__float2bfloat16_rz(a)))
SAME(brain_narrow_double, double, float, __bfloat162float(__double2bfloat16(a)))
SAME(brain_narrow_pair, float, float, __high2float(__floats2bfloat162_rn(a, b)) - __low2float(__floats2bfloat162_rn(a, b)))

SAME(e4m3, float, float, (float)__nv_fp8_e4m3(a))
SAME(e5m2, float, float, (float)__nv_fp8_e5m2(a))
SAME(e4m3_pair, float, u16, a != a || b != b ? 0 : __nv_cvt_float2_to_fp8x2(make_float2(a, b), __NV_SATFINITE, __NV_E4M3))
SAME(e5m2_from_half, u16, float, (float)__nv_fp8_e5m2(as<__half>(a)))
SAME(e4m3_widen, u32, float, ((float4)as<__nv_fp8x4_e4m3>(a)).w - ((float4)as<__nv_fp8x4_e4m3>(a)).x)
SAME(e5m2_widen, u16, float, ((float2)as<__nv_fp8x2_e5m2>(a)).y)
