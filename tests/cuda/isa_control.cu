/* Divergence, calls, warp-wide instructions, barriers, and threads that wait for each other. */
#include "isa.cuh"
#include <cassert>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;
#define ALL 0xffffffffu
#define LANE ((int)threadIdx.x % 32)

__host__ __device__ __noinline__ u32 fibonacci(u32 n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
SAME(recursion, u32, u32, fibonacci(a % 11))

__host__ __device__ u32 collatz(u32 n, u32 limit)
{
    u32 steps = 0;
    for (; n > 1; steps++) {
        if (n % 2 == 0) {
            n /= 2;
            continue;
        }
        for (u32 i = 0; i < n % 5; i++)
            if (steps + i * n % 7 > limit)
                return ~steps;
        n = 3 * n + 1;
    }
    return steps;
}
SAME(loops, u32, u32, collatz(a % 1000, b % 100))

__host__ __device__ u32 interpret(u32 program, u32 x, u32 y)
{
    for (; program; program /= 11)
        switch (program % 11) {
        case 0: x += y / (x | 1); break;
        case 1: x = fibonacci(x % 4) + y; break;
        case 2: y ^= x * x;
        case 3: x = x % (y | 3); break;
        case 4: y = collatz(x % 9, 3); break;
        case 5: x -= 77; break;
        case 6: y *= y + 1; break;
        case 7: x = ~x >> 3; break;
        case 8: return x;
        case 9: y = x / 13; break;
        }
    return x ^ y;
}
SAME(switch_table, u32, u32, interpret(a, b, c))

struct shape {
    __device__ virtual int area(int side) const = 0;
};
struct square : shape {
    __device__ int area(int side) const override { return side * side; }
};
struct triangle : shape {
    __device__ int area(int side) const override { return side * side / 2; }
};
__device__ int twice(int x) { return 2 * x; }
__device__ int negated(int x) { return -x; }
__device__ int (*functions[2])(int) = {twice, negated};

KERNEL_TEST(indirect_calls, 1, 64)
{
    shape *made = LANE % 3 ? (shape *)new square : new triangle;
    REQUIRE(made->area(LANE) == LANE * LANE / (LANE % 3 ? 1 : 2));
    free(made);
    REQUIRE(functions[LANE % 2](LANE) == (LANE % 2 ? -LANE : 2 * LANE));
    REQUIRE(functions[zero](4) == 8);
    assert(zero == 0);
    if (zero)
        __trap();
    if (threadIdx.x == 33)
        REQUIRE(printf("%s %d %5.2f %llx\n", "printf", -LANE, 2.5, 1ull << 40) == 4);
}

KERNEL_TEST(shuffles, 1, 64)
{
    int x = LANE * 3 + zero;
    REQUIRE(__shfl_sync(ALL, x, 5) == 15 && __shfl_sync(ALL, x, 10, 8) == (LANE / 8 * 8 + 2) * 3);
    REQUIRE(__shfl_up_sync(ALL, x, 2, 16) == (LANE % 16 < 2 ? x : x - 6));
    REQUIRE(__shfl_down_sync(ALL, x, 3 + zero) == (LANE > 28 ? x : x + 9));
    REQUIRE(__shfl_xor_sync(ALL, (double)x, 9) == (LANE ^ 9) * 3);
    if (LANE % 2)
        REQUIRE(__shfl_sync(ALL, x, 0) == 0);
    else
        REQUIRE(__shfl_sync(ALL, x, 1) == 3);
    u32 mine = 0xfu << LANE / 4 * 4;
    REQUIRE(__shfl_xor_sync(mine, x, 1) == (LANE ^ 1) * 3);
}

KERNEL_TEST(votes, 1, 32)
{
    int x = LANE + zero, same;
    REQUIRE(__ballot_sync(ALL, x % 4 == 1) == 0x22222222 && __any_sync(ALL, x == 7) && !__all_sync(ALL, x < 31));
    REQUIRE(__uni_sync(ALL, x < 0) && !__uni_sync(ALL, x < 3));
    REQUIRE(__match_any_sync(ALL, x / 8) == 0xffu << x / 8 * 8 && __match_any_sync(ALL, (u64)(x % 2) << 40) == 0x55555555u << x % 2);
    REQUIRE(__match_all_sync(ALL, zero, &same) == ALL && same);
    REQUIRE(__match_all_sync(ALL, x, &same) == 0 && !same);
    u32 half = x < 16 ? 0xffff : 0xffff0000;
    REQUIRE(__ballot_sync(half, x % 2) == (0xaaaaaaaa & half));
    if (x < 5)
        REQUIRE(__activemask() >> x & 1);
#if ARCH >= 800
    REQUIRE(__reduce_add_sync(ALL, x) == 496 && __reduce_min_sync(ALL, x - 4) == -4 && __reduce_max_sync(ALL, (u32)x - 4) == ALL);
    REQUIRE(__reduce_or_sync(ALL, x) == 31 && __reduce_and_sync(half, x) == (x & 16) && __reduce_xor_sync(ALL, x | 1) == 0);
#endif
}

#define SPECIAL(name) [] { u32 value; asm volatile("mov.u32 %0, %%" name ";" : "=r"(value)); return value; }()

KERNEL_TEST(special_registers, dim3(2, 3, 4), dim3(5, 4, 3))
{
    u32 thread = threadIdx.x + 5 * threadIdx.y + 20 * threadIdx.z, bit = 1u << thread % 32;
    REQUIRE(gridDim.x == 2 && gridDim.y == 3 && gridDim.z == 4 && blockDim.x == 5 && blockDim.y == 4 && blockDim.z == 3);
    REQUIRE(SPECIAL("laneid") == thread % 32 && SPECIAL("lanemask_eq") == bit && SPECIAL("lanemask_lt") == bit - 1);
    REQUIRE(SPECIAL("lanemask_ge") == -bit && SPECIAL("lanemask_le") == ~SPECIAL("lanemask_gt"));
    REQUIRE(SPECIAL("smid") < SPECIAL("nsmid") && SPECIAL("warpid") < SPECIAL("nwarpid"));
    REQUIRE(SPECIAL("dynamic_smem_size") == 0 && SPECIAL("total_smem_size") < 2048);
    u64 grid, before, after;
    asm volatile("mov.u64 %0, %%gridid; mov.u64 %1, %%globaltimer;" : "=l"(grid), "=l"(before));
    for (s64 start = clock64(); clock64() < start + 1000;)
        __nanosleep(20);
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(after));
    REQUIRE(after >= before && grid < 1000 && clock() != 1);
}

KERNEL_TEST(barriers, 2, 100)
{
    __shared__ int cells[100];
    int t = threadIdx.x + zero;
    cells[t] = t;
    REQUIRE(__syncthreads_count(t % 3 == 0) == 34 && cells[99 - t] == 99 - t);
    REQUIRE(__syncthreads_or(t == 70) && !__syncthreads_and(t != 70) && __syncthreads_and(t < 100));
    if (t >= 50)
        return;
    cells[t] = -t;
    __syncthreads();
    REQUIRE(cells[49 - t] == t - 49);
}

KERNEL_TEST(named_barriers, 1, 96)
{
    __shared__ volatile int cells[32];
    for (int round = 0; round < 4 && threadIdx.x >= 32; round++)
        if (threadIdx.x >= 64) {
            cells[LANE] = round + LANE;
            asm volatile("bar.arrive 1, 64; bar.sync %0, %1;" : : "r"(2 + zero), "r"(64 + zero));
        } else {
            asm volatile("bar.sync %0, 64;" : : "r"(1 + zero));
            REQUIRE(cells[31 - LANE] == round + 31 - LANE);
            asm volatile("bar.arrive 2, %0;" : : "r"(64 + zero));
        }
    if (LANE % 2)
        asm volatile("barrier.sync 3;");
    else
        asm volatile("st.volatile.u32 [%0], 9; barrier.sync 3;" : : "l"(cells + LANE) : "memory");
    REQUIRE(cells[LANE & ~1] == 9);
}

__device__ int lock;
__device__ volatile int guarded, turn = 5;

KERNEL_TEST(spin_lock, 3, 64)
{
    while (atomicCAS(&lock, 0, 1))
        ;
    __threadfence();
    int before = guarded;
    guarded = before + 1;
    __threadfence();
    atomicExch(&lock, 0);
    while (guarded < 192)
        ;
    REQUIRE(before < 192 && guarded == 192);
}

KERNEL_TEST(blocks_in_reverse, 6, 64)
{
    __shared__ volatile int next;
    next = 1;
    __syncthreads();
    for (int polls = 0; turn != blockIdx.x; polls++)
        REQUIRE(polls >= 0);
    while (next != threadIdx.x / 32)
        ;
    __syncwarp();
    next = 0;
    __syncthreads();
    turn = blockIdx.x - 1;
}

KERNEL_TEST(groups, 2, 128)
{
    cg::thread_block block = cg::this_thread_block();
    auto tile = cg::tiled_partition<8>(block);
    int t = threadIdx.x + zero;
    REQUIRE(cg::reduce(tile, t, cg::plus<int>()) == t / 8 * 64 + 28 && cg::inclusive_scan(tile, 1) == t % 8 + 1);
    REQUIRE(cg::reduce(tile, (float)t, cg::greater<float>()) == (t | 7));
    if (t % 3 == 0) {
        cg::coalesced_group active = cg::coalesced_threads();
        REQUIRE(cg::exclusive_scan(active, 1) == active.thread_rank() && active.shfl(t, 0) <= t);
    }
    auto labelled = cg::labeled_partition(cg::tiled_partition<32>(block), t % 4);
    REQUIRE(labelled.size() == 8 && cg::reduce(labelled, t % 4, cg::plus<int>()) == t % 4 * 8);
#if ARCH >= 800 && CUDART_VERSION >= 12000
    REQUIRE(cg::reduce(cg::tiled_partition<64>(block), 1 + zero, cg::plus<int>()) == 64);
#endif
}

__global__ void rotate(int *cells)
{
    cg::grid_group grid = cg::this_grid();
    REQUIRE(grid.is_valid());
    for (int round = 0; round < 3; round++) {
        int next = cells[(grid.thread_rank() + 100) % grid.size()];
        grid.sync();
        cells[grid.thread_rank()] = next;
        grid.sync();
    }
}

TEST(grid_barrier)
{
    int *cells = managed<int>(640);
    for (int i = 0; i < 640; i++)
        cells[i] = i;
    void *arguments[] = {&cells};
    cudaLaunchCooperativeKernel((void *)rotate, 10, 64, arguments);
    finish("rotate");
    for (int i = 0; i < 640; i++)
        EXPECT(cells[i] == (i + 300) % 640);
}
