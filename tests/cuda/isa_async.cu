/* Asynchronous copies and mbarriers; on sm_90, bulk and tensor copies, clusters and warpgroup MMA. */
#include "isa.cuh"
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cuda_pipeline.h>

#pragma nv_diag_suppress static_var_with_dynamic_init
namespace cg = cooperative_groups;
typedef cuda::barrier<cuda::thread_scope_block> block_barrier;
#define T ((int)threadIdx.x)
#define SHARED(pointer) ((u32)__cvta_generic_to_shared(pointer))

static int *counting(int count)
{
    int *items = managed<int>(count);
    for (int i = 0; i < count; i++)
        items[i] = i;
    return items;
}

__global__ void copy_asynchronously(const int *in)
{
    __shared__ __align__(16) int cells[256], more[64];
    __pipeline_memcpy_async(cells + 4 * T, in + 4 * T, 16, 4);
    __pipeline_memcpy_async(more + T, in + 63 - T, 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    REQUIRE(cells[255 - T] == (T % 4 ? 255 - T : 0) && more[T] == 63 - T);
    __syncthreads();
#if ARCH >= 800
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2; cp.async.wait_all;" : : "r"(SHARED(cells + 4 * T)), "l"(in + 4 * T + 4), "r"(T % 5 * 4) : "memory");
    for (int i = 0; i < 4; i++)
        REQUIRE(cells[4 * T + i] == (i < T % 5 ? 4 * T + 4 + i : 0));
    asm volatile("{.reg .pred p; setp.ne.u32 p, %2, 0; cp.async.ca.shared.global [%0], [%1], 8, p; cp.async.wait_all;}"
                 : : "r"(SHARED(cells + 4 * T)), "l"(T % 2 ? NULL : in + 8), "r"(T % 2) : "memory");
    REQUIRE(cells[4 * T + 1] == (T % 2 ? 0 : 9));
    __syncthreads();
#endif
    cg::memcpy_async(cg::this_thread_block(), cells, in + 100, sizeof cells);
    cg::wait(cg::this_thread_block());
    REQUIRE(cells[200 - T] == 300 - T);
}

__global__ void arrive_and_wait(const int *in)
{
    __shared__ block_barrier barrier;
    __shared__ __align__(16) int cells[128];
    if (T == 0)
        init(&barrier, blockDim.x);
    __syncthreads();
    for (int round = 0; round < 3; round++) {
        cuda::memcpy_async(cg::this_thread_block(), cells, in + 128 * round, cuda::aligned_size_t<16>(sizeof cells), barrier);
        barrier.arrive_and_wait();
        REQUIRE(cells[127 - T] == 128 * round + 127 - T);
        barrier.wait(barrier.arrive());
    }
    if (T % 3 == 0)
        return barrier.arrive_and_drop();
    for (int round = 0; round < 3; round++) {
        cells[T] = round;
        barrier.arrive_and_wait();
        REQUIRE(cells[94] == round && cells[1] == round);
        (void)barrier.arrive();
        barrier.wait_parity(1);
    }
}

__global__ void produce_and_consume(const int *in)
{
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    __shared__ int cells[2][32];
    auto pipeline = cuda::make_pipeline(cg::this_thread_block(), &state, T < 32 ? cuda::pipeline_role::consumer : cuda::pipeline_role::producer);
    for (int round = 0; round < 7; round++)
        if (T >= 32) {
            pipeline.producer_acquire();
            cuda::memcpy_async(&cells[round % 2][T - 32], in + 32 * round + T, sizeof(int), pipeline);
            pipeline.producer_commit();
        } else {
            pipeline.consumer_wait();
            REQUIRE(cells[round % 2][31 - T] == 32 * round + 63 - T);
            pipeline.consumer_release();
        }
}

TEST(copies_and_barriers)
{
    RUN(copy_asynchronously, 2, 64, counting(1024));
    RUN(arrive_and_wait, 2, 96, counting(1024));
    RUN(produce_and_consume, 2, 64, counting(1024));
}

#if ARCH >= 900
__device__ void start_barrier(u64 *barrier, int count)
{
    if (T == 0)
        asm volatile("mbarrier.init.shared.b64 [%0], %1; fence.mbarrier_init.release.cluster; fence.proxy.async;" : : "r"(SHARED(barrier)), "r"(count) : "memory");
    __syncthreads();
}

__device__ void expect_bytes(u64 *barrier, int bytes)
{
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" : : "r"(SHARED(barrier)), "r"(bytes) : "memory");
}

__device__ void await(u64 *barrier, int parity)
{
    asm volatile("{.reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra again;}" : : "r"(SHARED(barrier)), "r"(parity) : "memory");
}

__device__ bool elected()
{
    u32 chosen;
    asm volatile("{.reg .pred p; elect.sync _|p, 0xffffffff; selp.b32 %0, 1, 0, p;}" : "=r"(chosen));
    return chosen;
}

__global__ void copy_in_bulk(int *cells)
{
    __shared__ __align__(16) int tile[256];
    __shared__ u64 barrier;
    start_barrier(&barrier, 1);
    if (T / 32 == 1 && elected()) {
        asm volatile("cp.async.bulk.prefetch.L2.global [%0], 1024;" : : "l"(cells));
        asm volatile("mbarrier.expect_tx.shared.b64 [%0], 24;" : : "r"(SHARED(&barrier)) : "memory");
        expect_bytes(&barrier, 1000);
        asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 1024, [%2];" : : "r"(SHARED(tile)), "l"(cells), "r"(SHARED(&barrier)) : "memory");
    }
    await(&barrier, 0);
    REQUIRE(tile[4 * T] == 4 * T);
    if (T == 0) {
        asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 512;" : : "l"(cells + 256), "r"(SHARED(tile)) : "memory");
        asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.s32 [%0], [%1], 64;" : : "l"(cells + 512), "r"(SHARED(tile)) : "memory");
        asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" : : : "memory");
        REQUIRE(cells[383] == 127 && cells[384] == 384 && cells[527] == 542 && cells[528] == 528);
    }
}

/* The tensor is 40 by 20 integers, and a box is 32 by 8, swizzled in rows of 128 bytes. */
__global__ void copy_tensor(const __grid_constant__ CUtensorMap map, const int *cells)
{
    __shared__ __align__(1024) int tile[8][32];
    __shared__ u64 barrier;
    start_barrier(&barrier, 1);
    if (T == 0) {
        asm volatile("prefetch.tensormap [%0];" : : "l"(&map));
        asm volatile("cp.async.bulk.prefetch.tensor.2d.L2.global [%0, {0, 0}];" : : "l"(&map));
        expect_bytes(&barrier, sizeof tile);
        asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {12, 3}], [%2];" : : "r"(SHARED(tile)), "l"(&map), "r"(SHARED(&barrier)) : "memory");
    }
    await(&barrier, 0);
    for (int y = 0; y < 8; y++)
        REQUIRE(tile[y][T ^ y * 4] == (T < 28 ? (y + 3) * 40 + 12 + T : 0));
    if (T == 0) {
        asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {0, 16}], [%1];" : : "l"(&map), "r"(SHARED(tile)) : "memory");
        asm volatile("cp.reduce.async.bulk.tensor.2d.global.shared::cta.add.bulk_group [%0, {0, 0}], [%1];" : : "l"(&map), "r"(SHARED(tile)) : "memory");
        asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0; cp.async.bulk.wait_group 0;" : : : "memory");
        REQUIRE(cells[17 * 40 + 5] == 4 * 40 + 17 && cells[800] == 800 && cells[41] == 41 + 4 * 40 + 13);
    }
}

TEST(tensor_memory_accelerator)
{
    RUN(copy_in_bulk, 1, 64, counting(1024));
    decltype(&cuTensorMapEncodeTiled) encode;
    cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", (void **)&encode, cudaEnableDefault);
    CUtensorMap map;
    int *cells = counting(1024);
    cuuint64_t size[] = {40, 20}, stride[] = {160};
    cuuint32_t box[] = {32, 8}, steps[] = {1, 1};
    EXPECT(!encode(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, cells, size, stride, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
                   CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE));
    RUN(copy_tensor, 1, 32, map, cells);
}

__device__ u32 in_block(const void *pointer, u32 rank)
{
    u32 address;
    asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(address) : "r"(SHARED(pointer)), "r"(rank));
    return address;
}

__global__ void __cluster_dims__(2, 2) share_in_cluster(const int *in)
{
    __shared__ __align__(16) int cells[64], total, received[12];
    __shared__ u64 barrier;
    cg::cluster_group cluster = cg::this_cluster();
    u32 rank = cluster.block_rank(), next = (rank + 1) % 4, value;
    REQUIRE(rank == blockIdx.x % 2 + blockIdx.y % 2 * 2 && cluster.num_blocks() == 4 && cluster.dim_blocks().y == 2);
    REQUIRE(cluster.block_index().y == blockIdx.y % 2 && __clusterIdx().x == blockIdx.x / 2 && __clusterIdx().y == blockIdx.y / 2);
    REQUIRE(__clusterGridDimInClusters().x == 3 && __clusterGridDimInClusters().y == 2 && __clusterDimIsSpecified());
    cells[T] = rank * 100 + T, total = 0;
    start_barrier(&barrier, 2);
    cluster.sync();
    int *remote = cluster.map_shared_rank(cells, next);
    asm volatile("ld.shared::cluster.u32 %0, [%1];" : "=r"(value) : "r"(in_block(cells + T, next)) : "memory");
    REQUIRE(remote[T] == next * 100 + T && value == remote[T] && cluster.query_shared_rank(remote) == next);
    atomicAdd(cluster.map_shared_rank(&total, 0), 1);
    if (T == 0) {
        expect_bytes(&barrier, ARCH == 900 ? 36 : 20); /* sm_120 has no instruction for multicast */
        asm volatile("st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.u32 [%0], %1, [%2];" : : "r"(in_block(received, next)), "r"(rank), "r"(in_block(&barrier, next)) : "memory");
        asm volatile("cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%0], [%1], 16, [%2];" : : "r"(in_block(received + 8, next)), "r"(SHARED(cells)), "r"(in_block(&barrier, next)) : "memory");
        asm volatile("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];" : : "r"(in_block(&barrier, next)) : "memory");
        if (ARCH == 900 && rank == 3)
            asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1], 16, [%2], %3;" : : "r"(SHARED(received + 4)), "l"(in + 20), "r"(SHARED(&barrier)), "h"((u16)15) : "memory");
    }
    await(&barrier, 0);
    cluster.sync();
    REQUIRE(total == (rank ? 0 : 256) && received[0] == (rank + 3) % 4 && (ARCH != 900 || received[5] == 21) && received[9] == (rank + 3) % 4 * 100 + 1);
}

TEST(clusters)
{
    RUN(share_in_cluster, dim3(6, 4), 64, counting(64));
}
#endif

#if ARCH == 900
__device__ int element(int matrix, int line, int k)
{
    return (line * 7 + k * 13 + line * k / 3 + matrix * 5) % 7 - 3;
}

/* Lays out 64 lines of 32 bytes of K in shared memory, and gives the matrix descriptor. */
template <class In> __device__ u64 lay_out(u8 *tile, int matrix, bool swizzled, bool transposed)
{
    for (int i = T; i < 64 * 32 / sizeof(In); i += 128) {
        int line = i % 64, k = i / 64, byte = k * sizeof(In), at;
        if (transposed)
            at = swizzled ? k * 128 + (line * 2 ^ k % 8 * 16) : line / 8 * 256 + k / 8 * 128 + k % 8 * 16 + line % 8 * 2;
        else
            at = swizzled ? line * 128 + (byte ^ line % 8 * 16) : line / 8 * 256 + byte / 16 * 128 + line % 8 * 16 + byte % 16;
        *(In *)(tile + at) = (In)(float)element(matrix, line, k);
    }
    asm volatile("fence.proxy.async;" : : : "memory");
    __syncthreads();
    return SHARED(tile) / 16 | 8ull << 16 | (swizzled ? 64ull << 32 | 1ull << 62 : 16ull << 32);
}

#define WGMMA(name, In, Out, swizzled, transposed, sign, text)                                                     \
    KERNEL_TEST(name, 1, 128)                                                                                      \
    {                                                                                                              \
        __shared__ __align__(1024) u8 tiles[2][8192];                                                              \
        u64 a = lay_out<In>(tiles[0], 0, swizzled, transposed), b = lay_out<In>(tiles[1], 1, swizzled, transposed); \
        u32 d[8], r[4], row = T / 32 * 16 + T % 32 / 4, each = 4 / sizeof(In);                                     \
        for (int i = 0; i < 8; i++)                                                                                \
            d[i] = as<u32>((Out)(i + zero));                                                                       \
        for (int i = 0; i < 4 * each; i++)                                                                         \
            ((In *)r)[i] = (In)(float)element(0, row + i / each % 2 * 8, (T % 4 + i / each / 2 * 4) * each + i % each); \
        asm volatile("{.reg .pred p; setp.eq.u32 p, %14, 0; wgmma.fence.sync.aligned; wgmma.mma_async.sync.aligned." text \
                     "; wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;}"                        \
                     : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3]), "+r"(d[4]), "+r"(d[5]), "+r"(d[6]), "+r"(d[7]) \
                     : "l"(a), "l"(b), "r"(r[0]), "r"(r[1]), "r"(r[2]), "r"(r[3]), "r"(zero + swizzled) : "memory"); \
        for (int i = 0; i < 8; i++) {                                                                              \
            int sum = swizzled ? 0 : i;                                                                            \
            for (int k = 0; k < 8 * each; k++)                                                                     \
                sum += sign * element(0, row + i / 2 % 2 * 8, k) * element(1, i / 4 * 8 + T % 4 * 2 + i % 2, k);   \
            REQUIRE(as<Out>(d[i]) == sum);                                                                         \
        }                                                                                                          \
    }
#define FROM_SHARED " {%0, %1, %2, %3, %4, %5, %6, %7}, %8, %9, p"
#define FROM_REGISTERS " {%0, %1, %2, %3, %4, %5, %6, %7}, {%10, %11, %12, %13}, %9, p"

WGMMA(group_half, half, float, false, false, 1, "m64n16k16.f32.f16.f16" FROM_SHARED ", 1, 1, 0, 0")
WGMMA(group_swizzled, __nv_bfloat16, float, true, false, -1, "m64n16k16.f32.bf16.bf16" FROM_SHARED ", -1, 1, 0, 0")
WGMMA(group_transposed, half, float, false, true, -1, "m64n16k16.f32.f16.f16" FROM_SHARED ", 1, -1, 1, 1")
WGMMA(group_registers, half, float, true, true, -1, "m64n16k16.f32.f16.f16" FROM_REGISTERS ", -1, 1, 1")
WGMMA(group_tf32, float, float, true, false, 1, "m64n16k8.f32.tf32.tf32" FROM_SHARED ", 1, 1")
WGMMA(group_fp8, __nv_fp8_e4m3, float, false, false, 1, "m64n16k32.f32.e4m3.e4m3" FROM_REGISTERS ", 1, 1")
WGMMA(group_bytes, signed char, int, true, false, 1, "m64n16k32.s32.s8.s8" FROM_SHARED)

__global__ void __launch_bounds__(256, 1) trade_registers()
{
    if (T < 128)
        asm volatile("setmaxnreg.dec.sync.aligned.u32 24;");
    else
        asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
    asm volatile("griddepcontrol.launch_dependents; griddepcontrol.wait;");
    REQUIRE(__syncthreads_count(1) == 256);
}

TEST(trade_registers)
{
    RUN(trade_registers, 1, 256);
}
#endif
