// Sums tiles of an array, while the next tile is on its way from global to shared memory.
// From sm_80 on the copies are asynchronous (cp.async); before that they go through registers.
#include <cstdio>
#include <cuda_pipeline.h>
#include <vector>

constexpr int THREADS = 128, TILES = 8, BLOCKS = 216;

__global__ void sum_tiles(const float4 *in, float *out) {
  __shared__ float4 tiles[2][THREADS];
  const float4 *mine = in + blockIdx.x * TILES * THREADS + threadIdx.x;
  __pipeline_memcpy_async(&tiles[0][threadIdx.x], mine, sizeof(float4));
  __pipeline_commit();
  float sum = 0;
  for (int tile = 0; tile < TILES; tile++) {
    if (tile + 1 < TILES)
      __pipeline_memcpy_async(&tiles[(tile + 1) % 2][threadIdx.x], mine + (tile + 1) * THREADS, sizeof(float4));
    __pipeline_commit();
    __pipeline_wait_prior(1);
    __syncthreads();
    float4 other = tiles[tile % 2][THREADS - 1 - threadIdx.x];
    sum += other.x + other.y + other.z + other.w;
    __syncthreads();
  }
  out[blockIdx.x * THREADS + threadIdx.x] = sum;
}

int main() {
  std::vector<float> in(BLOCKS * TILES * THREADS * 4), out(BLOCKS * THREADS);
  for (size_t i = 0; i < in.size(); i++) in[i] = i % 251;

  float *din, *dout;
  cudaMalloc(&din, in.size() * sizeof(float));
  cudaMalloc(&dout, out.size() * sizeof(float));
  cudaMemcpy(din, in.data(), in.size() * sizeof(float), cudaMemcpyHostToDevice);
  sum_tiles<<<BLOCKS, THREADS>>>(reinterpret_cast<float4 *>(din), dout);
  cudaMemcpy(out.data(), dout, out.size() * sizeof(float), cudaMemcpyDeviceToHost);

  int wrong = 0;
  for (int block = 0; block < BLOCKS; block++)
    for (int thread = 0; thread < THREADS; thread++) {
      float sum = 0;
      for (int i = 0; i < TILES * 4; i++)
        sum += in[((block * TILES + i / 4) * THREADS + THREADS - 1 - thread) * 4 + i % 4];
      wrong += out[block * THREADS + thread] != sum;
    }
  puts(wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
