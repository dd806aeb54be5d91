/* Loads, stores and atomics in each memory space. */
#include "isa.cuh"
#include <cuda/atomic>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__host__ __device__ u32 sort_locally(u32 seed, u32 pick)
{
    short items[40];
    for (int i = 0; i < 40; i++) {
        int at = i;
        short item = (short)((seed = seed * 1664525 + 1013904223) >> 16);
        for (; at && items[at - 1] > item; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
    return items[pick % 40];
}
SAME(local_array, u32, u32, sort_locally(a, b))

__constant__ signed char small_constants[4] = {-1, 2, -3, 4};
__constant__ double2 wide_constants[2] = {{1, 2}, {3, 4}};
__device__ uint4 cells[64];

__device__ __noinline__ int through_pointer(uint4 *p, int value)
{
    *p = make_uint4(value, 0x8081fffe, 3, 4);
    volatile signed char *bytes = (signed char *)p;
    bytes[8] = 5;
    return p->x + bytes[4] + ((volatile u8 *)p)[5] + ((volatile short *)p)[3] + ((volatile u16 *)p)[2] + *((volatile u64 *)p + 1);
}

KERNEL_TEST(spaces, 1, 64)
{
    __shared__ uint4 shared[64];
    uint4 local[3];
    int t = threadIdx.x + zero;
    uint4 *p = t % 3 == 0 ? cells + t : t % 3 == 1 ? shared + t : local + t % 2;
    REQUIRE(through_pointer(p, t) == t - 2 + 255 - 0x7f7f + 0xfffe + 5);
    REQUIRE(__isGlobal(p) == (t % 3 == 0) && __isShared(p) == (t % 3 == 1) && __isLocal(p) == (t % 3 == 2));
    REQUIRE(t % 3 != 1 || (shared[t].w == 4 && __cvta_shared_to_generic(__cvta_generic_to_shared(p)) == p));
    REQUIRE(t % 3 != 2 || local[t % 2].z == 5);
    REQUIRE(small_constants[t % 4] == (t % 2 ? 1 : -1) * (t % 4 + 1) && wide_constants[t % 2].y == t % 2 * 2 + 2);
    const void *volatile constant = &wide_constants[1].x;
    REQUIRE(*(const double *)constant == 3 && wide_constants[zero].x == 1);
}

KERNEL_TEST(cache_hints, 1, 32)
{
    uint4 *p = cells + threadIdx.x + zero;
    __stcg(&p->x, 1), __stcs(&p->y, 2), __stwt(&p->z, 3), __stwb(&p->w, 4);
    asm volatile("prefetch.global.L2 [%0]; prefetch.global.L1 [%0];" : : "l"(p));
    __threadfence_block(), __threadfence_system();
    REQUIRE(__ldca(&p->x) + __ldcg(&p->y) + __ldcs(&p->z) + __ldlu(&p->w) + __ldcv(&p->x) + __ldg(p).y == 13);
#if ARCH >= 800
    u32 value;
    asm volatile("{.reg .b64 policy; createpolicy.fractional.L2::evict_last.b64 policy, 0.5;"
                 "ld.global.L1::no_allocate.L2::cache_hint.L2::128B.u32 %0, [%1], policy;}" : "=r"(value) : "l"(p));
    REQUIRE(value == 1);
#endif
}

struct totals {
    int sum, least, most, exchanged;
    u32 up, down, bits, odd, cleared, greatest;
    u64 wide, wide_most, wide_bits, swapped;
    s64 wide_least;
    float real;
    double precise;
    __half2 pair;
    __half halves[2];
    __nv_bfloat162 brain;
    u16 shorts[2];
};

__device__ __forceinline__ void accumulate(totals *to, int t)
{
    atomicAdd(&to->sum, t), atomicSub(&to->sum, 1), atomicMin(&to->least, 5 - t), atomicMax(&to->most, t - 9);
    atomicExch(&to->exchanged, 7), atomicInc(&to->up, 9), atomicDec(&to->down, 9), atomicOr(&to->bits, 1 << t % 20);
    atomicXor(&to->odd, t + 1), atomicAnd(&to->cleared, t), atomicMax(&to->greatest, (u32)-t);
    atomicAdd(&to->wide, 0x80000000ull), atomicMax(&to->wide_most, (u64)t << 33), atomicOr(&to->wide_bits, 1ull << t);
    atomicMin(&to->wide_least, (s64)-t << 32), atomicAdd(&to->real, 0.5f), atomicAdd(&to->precise, 0.25);
    atomicAdd(&to->pair, __floats2half2_rn(1, 2)), atomicAdd(&to->halves[1], __float2half(1));
#if ARCH >= 800
    atomicAdd(&to->brain, __floats2bfloat162_rn(1, 2));
#endif
    for (u64 seen = 0, old; (old = atomicCAS(&to->swapped, seen, seen + 3)) != seen;)
        seen = old;
    atomicCAS(&to->shorts[1], (u16)0, (u16)8);
    REQUIRE(atomicAdd(&to->real, 0) > 0 && atomicAdd(&to->wide, t / 64) > 0 && atomicMax(&to->most, t) >= t - 9);
    __syncthreads();
    REQUIRE(to->sum == 1952 && to->least == -58 && to->most == 63 && to->exchanged == 7 && to->up == 4 && to->down == 6);
    REQUIRE(to->bits == 0xfffff && to->odd == 64 && !to->cleared && to->greatest == ~0u && to->wide == 1ull << 37);
    REQUIRE(to->wide_most == 63ull << 33 && to->wide_bits == ~0ull && to->wide_least == -(63ll << 32) && to->swapped == 192);
    REQUIRE(to->real == 32 && to->precise == 16 && __high2float(to->pair) == 128 && (float)to->halves[1] == 64);
    REQUIRE(ARCH < 800 || __high2float(to->brain) == 128);
    REQUIRE(to->shorts[0] == 0 && to->shorts[1] == 8 && (float)to->halves[0] == 0);
}

__device__ uint4 global_totals[2][sizeof(totals) / 16 + 1];

KERNEL_TEST(global_atomics, 1, 64)
{
    accumulate((totals *)global_totals[0], threadIdx.x);
}

KERNEL_TEST(shared_atomics, 1, 64)
{
    __shared__ u64 shared[64];
    shared[threadIdx.x] = 0;
    __syncthreads();
    accumulate((totals *)shared, threadIdx.x);
}

KERNEL_TEST(generic_atomics, 2, 64)
{
    __shared__ u64 shared[64];
    shared[threadIdx.x] = 0;
    __syncthreads();
    accumulate(blockIdx.x ? (totals *)shared : (totals *)global_totals[1], threadIdx.x);
}

__device__ int counter, flag;

KERNEL_TEST(ordered_atomics, 2, 64)
{
    __shared__ u32 bins[4];
    bins[threadIdx.x % 4] = 0;
    __syncthreads();
    atomicAdd(&bins[threadIdx.x % 4], 1);
    cuda::atomic_ref<int, cuda::thread_scope_device> count(counter);
    cuda::atomic_ref<int, cuda::thread_scope_system> done(flag);
    if (count.fetch_add(1, cuda::memory_order_acq_rel) == 127)
        done.store(1, cuda::memory_order_release);
    done.wait(0, cuda::memory_order_acquire);
    REQUIRE(count.load() == 128 && bins[1] == 16);
}

#if ARCH >= 900
__device__ float4 vector_sum;
struct __align__(16) wide {
    u64 low, high;
};
__device__ wide wide_cell;

KERNEL_TEST(vector_atomics, 1, 32)
{
    atomicAdd(&vector_sum, make_float4(1, 2, 3, 4));
    REQUIRE(atomicAdd((float2 *)&vector_sum, make_float2(1, 1)).y >= 2);
    atomicCAS(&wide_cell, wide{0, 0}, wide{5, 6});
    REQUIRE(atomicExch(&wide_cell, wide{5, 6}).high == 6);
    __syncthreads();
    REQUIRE(vector_sum.x == 64 && vector_sum.y == 96 && vector_sum.w == 128);
}
#endif

struct big_argument {
    int items[100];
};

__global__ void dynamic_shared(const __grid_constant__ big_argument argument, u32 bytes)
{
    extern __shared__ int dynamic[];
    __shared__ int fixed[3];
    u32 size;
    asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(size));
    const int *volatile items = argument.items;
    fixed[threadIdx.x % 3] = 1, dynamic[bytes / 4 - 1 - threadIdx.x] = argument.items[threadIdx.x];
    __syncthreads();
    REQUIRE(size == bytes && dynamic[bytes / 4 - 8] == 49 && fixed[2] == 1 && items[9] == 81);
}

TEST(dynamic_shared)
{
    big_argument argument;
    for (int i = 0; i < 100; i++)
        argument.items[i] = i * i;
    dynamic_shared<<<1, 64, 40000>>>(argument, 40000);
    finish("dynamic_shared");
}
