// Pairs of kernels for checking `warpwatt advise`: NAME<false> has one fault, and NAME<true> has the real fix for it.
#include <cuda_runtime.h>
#include <initializer_list>

constexpr int THREADS = 256, BLOCKS = 640, ITEMS = THREADS * BLOCKS;

// coalesce: one field of 32-byte structures, or an array of its own.
template <bool fixed> __global__ void field(const float *in, float *out)
{
    const int i = blockIdx.x * THREADS + threadIdx.x;
    out[i] = 2 * in[fixed ? i : 8 * i];
}

// coalesce: each thread sums 32 values, which lie side by side or a row apart.
template <bool fixed> __global__ void row_sums(const float *in, float *out)
{
    const int i = blockIdx.x * THREADS + threadIdx.x, rows = gridDim.x * THREADS;
    float sum = 0;
#pragma unroll 1
    for (int k = 0; k < 32; k++)
        sum += in[fixed ? k * rows + i : i * 32 + k];
    out[i] = sum;
}

// no-bank-conflicts: a tile is read by columns, without or with padding.
template <bool fixed> __global__ void columns(const float *in, float *out)
{
    __shared__ float tile[32][fixed ? 33 : 32];
    const int x = threadIdx.x % 32, y = threadIdx.x / 32, first = blockIdx.x * 1024;
    for (int k = y; k < 32; k += 8)
        tile[k][x] = in[first + 32 * k + x];
    __syncthreads();
    for (int k = y; k < 32; k += 8)
        out[first + 32 * k + x] = tile[x][k];
}

// no-contention: every thread adds to one counter, or to one of many.
template <bool fixed> __global__ void counter(const float *in, float *out)
{
    const int i = blockIdx.x * THREADS + threadIdx.x;
    atomicAdd(&out[fixed ? i % 8192 : 0], in[i]);
}

// prefetch: a loop works on the value that it has just loaded, or on that of the round before.
template <bool fixed> __global__ void rounds(const float *in, float *out)
{
    const int i = blockIdx.x * THREADS + threadIdx.x, step = gridDim.x * THREADS;
    float sum = 0, next = fixed ? in[i] : 0;
#pragma unroll 1
    for (int k = 0; k < 32; k++) {
        const float value = fixed ? next : in[k * step + i];
        if (fixed)
            next = __ldca(&in[(k + 1) * step + i]); // the compiler would move a plain load back to its use
        for (int j = 0; j < 64; j++)
            sum = sum * value + 1;
    }
    out[i] = sum;
}

// no-barrier: warps take turns at having more to do, with or without a barrier that they do not need.
template <bool fixed> __global__ void turns(const float *in, float *out)
{
    const int i = blockIdx.x * THREADS + threadIdx.x;
    float value = in[i];
#pragma unroll 1
    for (int k = 0; k < 16; k++) {
        if (threadIdx.x / 32 == k % 8)
            for (int j = 0; j < 64; j++)
                value = value * value + 1;
        if (!fixed)
            __syncthreads();
    }
    out[i] = value;
}

// shared-memory: a block asks for 48 KiB, or for the 32 KiB that it uses.
template <bool fixed> __global__ void roomy(const float *in, float *out)
{
    __shared__ float staged[fixed ? 8192 : 12288];
    const int i = blockIdx.x * THREADS + threadIdx.x;
    staged[threadIdx.x * 31] = in[i];
    __syncthreads();
    out[i] = staged[(THREADS - 1 - threadIdx.x) * 31];
}

// hit: a loop loads its weight from L2 in every round, or keeps it in a register.
template <bool fixed> __global__ void weights(const float *in, float *out)
{
    const int i = blockIdx.x * THREADS + threadIdx.x;
    const float kept = fixed ? in[i] : 0;
    float sum = 0;
#pragma unroll 1
    for (int k = 0; k < 32; k++) {
        const float weight = fixed ? kept : ((const volatile float *)in)[i];
        for (int j = 0; j < 16; j++)
            sum = sum * weight + 1;
    }
    out[i] = sum;
}

// registers: the compiler takes what it likes, or is told to fit one more block on an SM.
template <bool fixed> __global__ void __launch_bounds__(THREADS, fixed ? 4 : 1) crowded(const float *in, float *out)
{
    const int i = blockIdx.x * THREADS + threadIdx.x;
    float sums[56] = {};
#pragma unroll 1
    for (int k = 0; k < 8; k++) {
        const float value = in[k * ITEMS + i];
        for (int j = 0; j < 56; j++)
            sums[j] = sums[j] * value + j;
    }
    float product = 1;
    for (float sum : sums)
        product *= sum;
    out[i] = product;
}

// fuse: two steps are a launch each, or one launch together.
template <bool scales, bool shifts> __global__ void steps(const float *in, float *out)
{
    const int i = blockIdx.x * THREADS + threadIdx.x;
    out[i] = (scales ? 3 * in[i] : out[i]) + (shifts ? 1 : 0);
}

using kernel = void (*)(const float *, float *);

// The kernels get memory that no others have touched.
static void launch(std::initializer_list<kernel> kernels, int blocks)
{
    float *in, *out;
    cudaMalloc(&in, 8 * ITEMS * sizeof *in);
    cudaMalloc(&out, 4 * ITEMS * sizeof *out);
    for (kernel next : kernels)
        next<<<blocks, THREADS>>>(in, out);
}

#define PAIR(name, blocks) launch({name<false>}, blocks), launch({name<true>}, blocks)

int main()
{
    PAIR(field, BLOCKS);
    PAIR(row_sums, 160);
    PAIR(columns, BLOCKS);
    PAIR(counter, 160);
    PAIR(rounds, 20);
    PAIR(turns, 80);
    PAIR(roomy, BLOCKS);
    PAIR(weights, 160);
    PAIR(crowded, 320);
    launch({steps<true, false>, steps<false, true>}, BLOCKS);
    launch({steps<true, true>}, BLOCKS);
    return cudaDeviceSynchronize();
}
