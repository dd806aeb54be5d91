/* The source of kernels_sm*.sass. To make one again:
 *     nvcc -arch=sm_90 -cubin -lineinfo kernels.cu
 *     nvdisasm -c -gi -hex kernels.cubin | sed "s|$PWD/||g" | tr -s " " > kernels_sm90.sass */
__device__ __forceinline__ int third(int x)
{
    return x / 3;
}

__device__ __noinline__ int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

extern "C" __global__ void recurse(int *out)
{
    out[threadIdx.x] = fibonacci(third(threadIdx.x));
}

extern "C" __global__ void divide(float *out)
{
    out[threadIdx.x] = 1.1f / threadIdx.x;
}

/* Each block waits for the next, and adds one to its count. */
extern "C" __global__ void count_down(volatile int *out)
{
    int after = 0;
    while (blockIdx.x + 1 < gridDim.x && !(after = out[blockIdx.x + 1]))
        ;
    out[blockIdx.x] = after + 1;
}
