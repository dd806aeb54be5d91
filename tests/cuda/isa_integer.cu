/* Integer and bit instructions. */
#include "isa.cuh"

typedef unsigned __int128 u128;
#define LEAST(x, y) ((x) < (y) ? (x) : (y))
#define MOST(x, y) ((x) > (y) ? (x) : (y))

SAME(add3, u32, u32, a - b + c)
SAME(add64, u64, u64, a - b + c)
SAME(subtract64, u64, u64, 0 - a - b - 77)
SAME(add128, u64, u64, (u64)((((u128)a << 64 | b) - ((u128)c << 64 | a) + b) >> 48))
SAME(mad, u32, u32, a * b - c)
SAME(mad64, u64, u64, a * b - c)
SAME(mad_wide, int, s64, (s64)a * b - (s64)c * 4096)
SAME(mad_wide_unsigned, u32, u64, (u64)a * b + ((u64)c << 32 | a))
SAME(multiply128, u64, u64, (u64)(((u128)a << 64 | b) * ((u128)c << 64 | a) >> 56))
EXACT(high, int, int, __mulhi(a, b) + c, (u32)((s64)a * b >> 32) + c)
EXACT(high_unsigned, u32, u32, __umulhi(a, b), (u64)a * b >> 32)
EXACT(high64, s64, s64, __mul64hi(a, b), (__int128)a * b >> 64)
EXACT(high64_unsigned, u64, u64, __umul64hi(a, b), (u128)a * b >> 64)
EXACT(mul24, int, int, __mul24(a, b), (s64)((int)((u32)a << 8) >> 8) * ((int)((u32)b << 8) >> 8))
SAME(divide, int, int, b == 0 || b == -1 ? 0 : a / b ^ c % b)
SAME(divide_unsigned, u32, u32, b ? a / b ^ c % b : 0)
SAME(divide16, short, short, b == 0 || b == -1 ? 0 : a / b ^ c % b)
SAME(divide8, u8, u8, b ? a / b ^ c % b : 0)
SAME(divide64, s64, s64, b == 0 || b == -1 ? 0 : a / b ^ c % b)
SAME(divide64_unsigned, u64, u64, b ? a / b ^ c % b : 0)
SAME(divide128, u64, u64, c ? (u64)(((u128)a << 64 | b) / c) : 0)
SAME(divide_by_constants, int, int, a / 7 ^ b % 10 ^ c / -16 ^ (u32)a / 1000)
SAME(divide64_by_constants, s64, s64, a / 7 ^ b % 1000003 ^ c / 64 ^ (u64)a / 10)
SAME(scale_and_add, u64, u64, (a << 5) + b + (u64)(int)c * 16)
SAME(scale_and_subtract, u64, u64, (b - (a << 3)) ^ ((c << 7) - a) ^ (a + (b >> 37)))
SAME(scale32, u32, u32, (b - (a << 3)) ^ ((c << 7) - a) ^ (a + (b >> 5)) ^ (c - (a >> 9)) ^ (b + ((int)c >> 3)))
SAME(shifts, u32, u32, a << (b & 31) ^ c >> (a & 31) ^ (int)b >> (c & 31))
SAME(shifts64, u64, u64, a << (b & 63) ^ c >> (a & 63) ^ (s64)b >> (c & 63))
SAME(rotate64, u64, u64, (a << 13 | a >> 51) ^ (b >> (c & 63) | b << (-c & 63)))
EXACT(shift_clamped, u32, u32, PTX("shl.b32 %0, %1, %2;"), b > 31 ? 0 : a << b)
EXACT(shift_clamped_signed, u32, u32, PTX("shr.s32 %0, %1, %2;"), (int)a >> LEAST(b, 31))
EXACT(funnel_left, u32, u32, __funnelshift_l(a, b, c), ((u64)b << 32 | a) << (c & 31) >> 32)
EXACT(funnel_left_clamped, u32, u32, __funnelshift_lc(a, b, c), ((u64)b << 32 | a) << LEAST(c, 32) >> 32)
EXACT(funnel_right, u32, u32, __funnelshift_r(a, b, c), ((u64)b << 32 | a) >> (c & 31))
EXACT(funnel_right_clamped, u32, u32, __funnelshift_rc(a, b, c), ((u64)b << 32 | a) >> LEAST(c, 32))
SAME(logic, u32, u32, (a & ~b | b & c) ^ ~(a | c))
SAME(logic_tests, u32, u32, (a & b ? 1 : 8) + ((a & 4) && !(c & 16) ? 2 : 32) + ((int)(a ^ c) < 0 != (b > 5) ? 4 : 64))
SAME(compare, int, int, (a < b) + 2 * (a >= c && b != c) + 4 * ((u32)a > (u32)b || a == c) + 8 * ((a <= 0) ^ (b > 0)))
SAME(compare64, s64, int, (a < b) + 2 * (a >= c && b != c) + 4 * ((u64)a > (u64)b || a == c) + 8 * ((u64)b <= (u64)c))
SAME(bounds, int, int, LEAST(MOST(a, b), c) ^ LEAST((u32)a, (u32)c) ^ MOST(MOST(a, b), c) ^ MOST((int)((u32)a + b), c))
SAME(bounds64, s64, s64, LEAST(MOST(a, b), c) ^ LEAST((u64)a, (u64)c) ^ MOST((u64)b, (u64)c))
SAME(bounds16, short, short, LEAST(MOST(a, b), c) ^ LEAST((u16)a, (u16)c))
SAME(narrow, int, int, (signed char)a * (short)b + (u8)(c >> 8) + (short)(a >> 16) + (signed char)(b >> 16))
SAME(fields, int, int, ((int)((u32)a << 7) >> 19) ^ (b >> 3 & 0x7ff) ^ (c & ~0xff0 | a << 4 & 0xff0))
EXACT(absolute, int, u32, abs(a) + llabs((s64)b * c), (a < 0 ? -(u32)a : a) + llabs((s64)b * c))
EXACT(sad, int, u32, __sad(a, b, c) ^ __usad(a, b, 1), (llabs((s64)a - b) + c) ^ (llabs((s64)(u32)a - (u32)b) + 1))
EXACT(average, int, int, __hadd(a, b) ^ __urhadd(a, c), ((s64)a + b) >> 1 ^ ((u64)(u32)a + (u32)c + 1) >> 1)
EXACT(add_saturated, int, int, PTX("add.sat.s32 %0, %1, %2;"), LEAST(MOST((s64)a + b, INT32_MIN), INT32_MAX))
EXACT(population, u64, int, __popcll(a) + __popc(~b), __builtin_popcountll(a) + __builtin_popcount(~b))
EXACT(leading, u32, int, __clz(a), a ? __builtin_clz(a) : 32)
EXACT(leading64, u64, int, __clzll(a), a ? __builtin_clzll(a) : 64)
EXACT(first_set, u64, int, __ffs(a) + 64 * __ffsll(b), __builtin_ffs(a) + 64 * __builtin_ffsll(b))
EXACT(find_signed, int, int, PTX("bfind.s32 %0, %1;"), 30 - __builtin_clrsb(a))
EXACT(bit_mask, u32, u32, PTX("bmsk.clamp.b32 %0, %1, %2;"), a > 31 ? 0 : ((1ull << LEAST(b, 32)) - 1) << a)
EXACT(bit_mask_wrapped, u32, u32, PTX("bmsk.wrap.b32 %0, %1, %2;"), ((1ull << (b & 31)) - 1) << (a & 31))
EXACT(zero_extend, u32, u32, PTX("szext.wrap.u32 %0, %1, %2;"), a & ((1u << (b & 31)) - 1))
EXACT(sign_extend, u32, u32, PTX("szext.clamp.s32 %0, %1, %2;"), b > 31 ? a : b ? (int)(a << (32 - b)) >> (32 - b) : 0)
EXACT(extract, u32, u32, PTX("bfe.u32 %0, %1, %2, %3;"), (u64)a >> LEAST(b & 255, 32) & ((1ull << LEAST(c & 255, 32)) - 1))

/* Joins f(0) to f(count - 1), which are fields of equal width. */
template <class F> static u32 join(int count, F f)
{
    u32 word = 0, bits = 32 / count;
    for (int i = 0; i < count; i++)
        word |= ((u32)f(i) & ((1u << bits) - 1)) << bits * i;
    return word;
}
#define BYTES(expression) join(4, [=](int i) { return (expression); })
#define HALVES(expression) join(2, [=](int i) { return (expression); })
#define U8(x) ((int)(u8)((x) >> 8 * i))
#define S8(x) ((int)(signed char)((x) >> 8 * i))
#define U16(x) ((int)(u16)((x) >> 16 * i))
#define S16(x) ((int)(short)((x) >> 16 * i))
#define PICK(n) (u8)(((u64)b << 32 | a) >> 8 * ((n) & 7))

EXACT(reverse, u32, u32, __brev(a), join(32, [=](int i) { return a >> (31 - i); }))
EXACT(permute, u32, u32, __byte_perm(a, b, c), BYTES(PICK(c >> 4 * i)))
EXACT(permute_signs, u32, u32, PTX("prmt.b32 %0, %1, %2, %3;"),
      BYTES(c >> 4 * i & 8 ? -(PICK(c >> 4 * i) >> 7) : PICK(c >> 4 * i)))
EXACT(permute_forward, u32, u32, PTX("prmt.b32.f4e %0, %1, %2, %3;"), BYTES(PICK((c & 3) + i)))
EXACT(permute_backward, u32, u32, PTX("prmt.b32.b4e %0, %1, %2, %3;"), BYTES(PICK((c & 3) - i)))
EXACT(permute_replicate, u32, u32, PTX("prmt.b32.rc8 %0, %1, %2, %3;"), BYTES(PICK(c & 3)))
EXACT(permute_clamp_left, u32, u32, PTX("prmt.b32.ecl %0, %1, %2, %3;"), BYTES(PICK(MOST(i, (int)(c & 3)))))
EXACT(permute_clamp_right, u32, u32, PTX("prmt.b32.ecr %0, %1, %2, %3;"), BYTES(PICK(LEAST(i, (int)(c & 3)))))
EXACT(permute_halves, u32, u32, PTX("prmt.b32.rc16 %0, %1, %2, %3;"), BYTES(PICK((c & 1) * 2 + i % 2)))

template <class F> static u32 sum(int count, F f)
{
    return count ? f(count - 1) + sum(count - 1, f) : 0;
}
#define SUM(count, expression) sum(count, [=](int i) { return (u32)(expression); })

EXACT(dot4, int, u32, __dp4a(a, b, c), c + SUM(4, S8(a) * S8(b)))
EXACT(dot4_mixed, u32, u32, PTX("dp4a.u32.s32 %0, %1, %2, %3;"), c + SUM(4, U8(a) * S8(b)))
EXACT(dot2_low, int, u32, __dp2a_lo(a, b, c), c + SUM(2, S16(a) * S8(b)))
EXACT(dot2_high, u32, u32, __dp2a_hi(a, b, c), c + SUM(2, U16(a) * U8(b >> 16)))
EXACT(simd_difference, u32, u32, __vabsdiffu4(a, b), BYTES(abs(U8(a) - U8(b))))
EXACT(simd_difference_signed, u32, u32, __vabsdiffs4(a, b), BYTES(abs(S8(a) - S8(b))))
EXACT(simd_sad, u32, u32, __vsadu4(a, b) + c, c + SUM(4, abs(U8(a) - U8(b))))
EXACT(simd_sad2, u32, u32, __vsads2(a, b), SUM(2, abs(S16(a) - S16(b))))
EXACT(simd_add4, u32, u32, __vadd4(a, b), BYTES(U8(a) + U8(b)))
EXACT(simd_add2, u32, u32, __vsub2(__vadd2(a, b), c), HALVES(U16(a) + U16(b) - U16(c)))
EXACT(simd_saturate, u32, u32, __vaddss4(a, b), BYTES(LEAST(MOST(S8(a) + S8(b), -128), 127)))
EXACT(simd_saturate2, u32, u32, __vsubus2(a, b), HALVES(MOST(U16(a) - U16(b), 0)))
EXACT(simd_bounds, u32, u32, __vmaxs2(__vminu2(a, b), c), HALVES(MOST((short)LEAST(U16(a), U16(b)), S16(c))))
EXACT(simd_bounds4, u32, u32, __vmaxu4(a, b), BYTES(MOST(U8(a), U8(b))))
EXACT(simd_compare, u32, u32, __vcmpgts4(a, b), BYTES(-(S8(a) > S8(b))))
EXACT(pack_saturated, int, u32, PTX("{.reg .s16 h; cvt.sat.s16.s32 h, %1; cvt.s32.s16 %0, h;}"), LEAST(MOST(a, -32768), 32767))
EXACT(byte_saturated, int, u32, PTX("cvt.sat.u8.s32 %0, %1;"), LEAST(MOST(a, 0), 255))
#if ARCH >= 750
EXACT(pack_bytes, int, u32, PTX("cvt.pack.sat.s8.s32.b32 %0, %1, %2, %3;"),
      (u32)c << 16 | (u8)LEAST(MOST(a, -128), 127) << 8 | (u8)LEAST(MOST(b, -128), 127))
EXACT(pack_halves, int, u32, PTX("cvt.pack.sat.u16.s32 %0, %1, %2;"), (u32)LEAST(MOST(a, 0), 65535) << 16 | LEAST(MOST(b, 0), 65535))
#endif
#if CUDART_VERSION >= 12000
SAME(max3_relu, int, int, __vimax3_s32_relu(a, b, c))
SAME(min3_halves, u32, u32, __vimin3_s16x2(a, b, c) ^ __vimax3_u16x2(a, b, c))
SAME(add_max, int, int, __viaddmax_s32(a / 2, b / 2, c) ^ __viaddmin_s32_relu(a / 2, b / 2, c) ^ __viaddmin_u32(a, b, c))
SAME(add_max_halves, u32, u32, __viaddmax_s16x2_relu(a, b, c) ^ __viaddmin_u16x2(a, b, c))
__host__ __device__ static u32 bounds_with_predicates(u32 a, u32 b)
{
    bool first, high, low, second;
    u32 bounds = __vibmax_s32(a, b, &first) ^ __vibmin_u16x2(a, b, &high, &low) ^ __vibmin_u32(a, b, &second) * 3;
    return bounds * 16 + first + 2 * high + 4 * low + 8 * second;
}
SAME(bounds_with_predicates, u32, u32, bounds_with_predicates(a, b) ^ bounds_with_predicates(c, c))
#endif

/* Values that a whole warp shares are computed by the uniform datapath. */
__host__ __device__ static u64 scramble(u64 x, int n, u32 block)
{
    for (int i = 0; i < n; i++) {
        x = (x << 7 | x >> 57) * 0x9e3779b1 + (s64)(n - i) * (int)block - (x >> (i & 63));
        x += x > 1ull << 62 ? block * 5 : LEAST(i, (int)block) ^ (short)x;
    }
    return x;
}

__global__ void uniform(u64 *out, u64 x, int n)
{
    out[blockIdx.x] = scramble(x, n, blockIdx.x) + __popc(n) + __clz(n) + __brev(n) + n / (blockIdx.x + 1);
}

TEST(uniform)
{
    u64 *out = managed<u64>(4);
    RUN(uniform, 4, 32, out, 12345, 70);
    for (u32 block = 0; block < 4; block++)
        EXPECT(out[block] == scramble(12345, 70, block) + 3 + 25 + 0x62000000 + 70 / (block + 1));
}
