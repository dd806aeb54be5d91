/* Tensor cores: wmma, mma with the fragments that the PTX manual gives, and moves of matrices. */
#include "isa.cuh"
#include <cuda_bf16.h>
#include <cuda_fp8.h>
#include <mma.h>

using namespace nvcuda::wmma;

/* Small integers, which every type holds exactly. */
__device__ int element(int matrix, int row, int column)
{
    return (row * 7 + column * 13 + row * column / 3 + matrix * 5) % 7 - 3;
}

__device__ int product(int row, int column, int depth)
{
    int sum = element(2, row, column);
    for (int k = 0; k < depth; k++)
        sum += element(0, row, k) * element(1, k, column);
    return sum;
}

template <class Layout, class T> __device__ int fill(T *to, int matrix, int rows, int columns)
{
    bool by_rows = std::is_same<Layout, row_major>::value;
    for (int i = threadIdx.x; i < rows * columns; i += 32)
        to[i] = (T)(float)(by_rows ? element(matrix, i / columns, i % columns) : element(matrix, i % rows, i / rows));
    __syncwarp();
    return by_rows ? columns : rows;
}

template <int M, int N, int K, class In, class Out, class LayoutA, class LayoutB, class Stored = In> __global__ void multiply()
{
    __shared__ __align__(32) Stored a[M * K], b[K * N];
    __shared__ __align__(32) Out c[M * N];
    fragment<matrix_a, M, N, K, In, LayoutA> from_a;
    fragment<matrix_b, M, N, K, In, LayoutB> from_b;
    fragment<accumulator, M, N, K, Out> sum;
    load_matrix_sync(from_a, a, fill<LayoutA>(a, 0, M, K));
    load_matrix_sync(from_b, b, fill<LayoutB>(b, 1, K, N));
    load_matrix_sync(sum, c, fill<row_major>(c, 2, M, N), mem_row_major);
    mma_sync(sum, from_a, from_b, sum);
    store_matrix_sync(c, sum, M, mem_col_major);
    __syncwarp();
    for (int i = threadIdx.x; i < M * N; i += 32)
        REQUIRE((float)c[i] == product(i % M, i / M, K));
}
#define WMMA(...) (multiply<__VA_ARGS__><<<1, 32>>>(), finish(#__VA_ARGS__))

TEST(wmma)
{
    WMMA(16, 16, 16, half, float, row_major, col_major);
    WMMA(16, 16, 16, half, float, col_major, row_major);
    WMMA(16, 16, 16, half, half, row_major, row_major);
    WMMA(32, 8, 16, half, float, col_major, col_major);
    WMMA(8, 32, 16, half, half, col_major, col_major);
#if ARCH >= 750
    WMMA(16, 16, 16, signed char, int, row_major, col_major);
    WMMA(32, 8, 16, signed char, int, col_major, row_major);
#endif
#if ARCH >= 800
    WMMA(16, 16, 16, __nv_bfloat16, float, row_major, row_major);
    WMMA(16, 16, 8, precision::tf32, float, row_major, col_major, float);
    WMMA(8, 8, 4, double, double, row_major, col_major);
#endif
}

#define GROUP ((int)threadIdx.x / 4)
#define MEMBER ((int)threadIdx.x % 4)

/* A register of A (matrix 0) or B (matrix 1): the elements of one row or column, from `k` on. */
template <class T> __device__ u32 pack(int matrix, int line, int k)
{
    T items[4 / sizeof(T)];
    for (int i = 0; i < 4 / sizeof(T); i++)
        items[i] = (T)(float)(matrix ? element(1, k + i, line) : element(0, line, k + i));
    u32 word;
    memcpy(&word, items, 4);
    return word;
}

#define MMA(name, In, Out, K, text)                                                                       \
    KERNEL_TEST(name, 1, 32)                                                                              \
    {                                                                                                     \
        u32 a[4], b[2], c[4], each = 4 / sizeof(In);                                                      \
        for (int i = 0; i < 4; i++) {                                                                     \
            a[i] = pack<In>(0, GROUP + i % 2 * 8, (MEMBER + i / 2 * 4) * each);                           \
            b[i / 2] = pack<In>(1, GROUP, (MEMBER + i / 2 * 4) * each);                                   \
            c[i] = as<u32>((Out)element(2, GROUP + i / 2 * 8, MEMBER * 2 + i % 2));                       \
        }                                                                                                 \
        asm("mma.sync.aligned." text ", {%0, %1, %2, %3};"                                                \
            : "+r"(c[0]), "+r"(c[1]), "+r"(c[2]), "+r"(c[3])                                              \
            : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));                          \
        for (int i = 0; i < 4; i++)                                                                       \
            REQUIRE(as<Out>(c[i]) == product(GROUP + i / 2 * 8, MEMBER * 2 + i % 2, K));                  \
    }
#define SHALLOW " {%0, %1, %2, %3}, {%4, %5}, {%8}"
#define DEEP " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}"

#if ARCH >= 750
MMA(half_k8, half, float, 8, "m16n8k8.row.col.f32.f16.f16.f32" SHALLOW)

KERNEL_TEST(load_matrices, 1, 32)
{
    __shared__ __align__(16) u16 cells[32][8];
    for (int i = 0; i < 8; i++)
        cells[threadIdx.x][i] = threadIdx.x * 8 + i;
    __syncwarp();
    u32 r[4], row = __cvta_generic_to_shared(cells[threadIdx.x]), moved;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]) : "r"(row) : "memory");
    for (int i = 0; i < 4; i++)
        REQUIRE(r[i] == (i * 64 + threadIdx.x * 2) * 0x10001 + 0x10000);
    asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(moved) : "r"(r[1]));
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];" : "=r"(r[0]), "=r"(r[1]) : "r"(row) : "memory");
    REQUIRE(r[1] == (64 + MEMBER * 16 + GROUP) * 0x10001 + 0x80000 && moved == r[1]);
#if ARCH >= 900
    asm volatile("stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [%2], {%0, %1};" : : "r"(r[1]), "r"(r[0]), "r"(row) : "memory");
    __syncwarp();
    REQUIRE(cells[threadIdx.x % 16][3] == (threadIdx.x % 16 ^ 8) * 8 + 3);
#endif
}
#endif

#if ARCH >= 800
MMA(half_k16, half, float, 16, "m16n8k16.row.col.f32.f16.f16.f32" DEEP)
MMA(brain_k8, __nv_bfloat16, float, 8, "m16n8k8.row.col.f32.bf16.bf16.f32" SHALLOW)
MMA(brain_k16, __nv_bfloat16, float, 16, "m16n8k16.row.col.f32.bf16.bf16.f32" DEEP)
MMA(tf32_k4, float, float, 4, "m16n8k4.row.col.f32.tf32.tf32.f32" SHALLOW)
MMA(tf32_k8, float, float, 8, "m16n8k8.row.col.f32.tf32.tf32.f32" DEEP)
MMA(bytes_k16, signed char, int, 16, "m16n8k16.row.col.s32.s8.s8.s32" SHALLOW)
MMA(bytes_k32, signed char, int, 32, "m16n8k32.row.col.satfinite.s32.s8.s8.s32" DEEP)

KERNEL_TEST(nibbles_and_bits, 1, 32)
{
    int c = 1, d = 2, ones = 0x11111111 + zero;
    asm("mma.sync.aligned.m8n8k32.row.col.s32.s4.u4.s32 {%0, %1}, {%2}, {%3}, {%0, %1};" : "+r"(c), "+r"(d) : "r"(ones * (GROUP + 8)), "r"(ones * GROUP));
    REQUIRE(c == 1 + 32 * (GROUP - 8) * MEMBER * 2 && d == 2 + 32 * (GROUP - 8) * (MEMBER * 2 + 1));
    c = d = 0;
    asm("mma.sync.aligned.m8n8k128.row.col.s32.b1.b1.s32.and.popc {%0, %1}, {%2}, {%3}, {%0, %1};" : "+r"(c), "+r"(d) : "r"(GROUP), "r"(~GROUP));
    REQUIRE(c == 4 * __popc(GROUP & ~(MEMBER * 2)) && d == 4 * __popc(GROUP & ~(MEMBER * 2 + 1)));
}
#endif

#if ARCH >= 890 && CUDART_VERSION >= 12040
MMA(e4m3_k32, __nv_fp8_e4m3, float, 32, "m16n8k32.row.col.f32.e4m3.e4m3.f32" DEEP)
MMA(e5m2_k32, __nv_fp8_e5m2, float, 32, "m16n8k32.row.col.f32.e5m2.e5m2.f32" DEEP)
#endif

#if ARCH >= 900
KERNEL_TEST(double_k8, 1, 32)
{
    double a[4], b[2], c[4];
    for (int i = 0; i < 4; i++) {
        a[i] = element(0, GROUP + i % 2 * 8, MEMBER + i / 2 * 4), b[i / 2] = element(1, MEMBER + i / 2 * 4, GROUP);
        c[i] = element(2, GROUP + i / 2 * 8, MEMBER * 2 + i % 2);
    }
    asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64" DEEP ", {%0, %1, %2, %3};"
        : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3]) : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b[0]), "d"(b[1]));
    for (int i = 0; i < 4; i++)
        REQUIRE(c[i] == product(GROUP + i / 2 * 8, MEMBER * 2 + i % 2, 8));
}
#endif
