// C = A * B on the tensor cores: half-precision inputs, single-precision sums, and one 16 x 16 tile of C for each warp.
#include <cstdio>
#include <mma.h>
#include <vector>

using namespace nvcuda;
constexpr int TILE = 16, WARPS = 4;

__global__ void gemm_wmma(int n, int k, const half *a, const half *b, float *c) {
  int row = blockIdx.y * TILE, col = (blockIdx.x * WARPS + threadIdx.y) * TILE;
  wmma::fragment<wmma::matrix_a, TILE, TILE, TILE, half, wmma::row_major> a_tile;
  wmma::fragment<wmma::matrix_b, TILE, TILE, TILE, half, wmma::row_major> b_tile;
  wmma::fragment<wmma::accumulator, TILE, TILE, TILE, float> sum;
  wmma::fill_fragment(sum, 0.0f);
  for (int start = 0; start < k; start += TILE) {
    wmma::load_matrix_sync(a_tile, a + row * k + start, k);
    wmma::load_matrix_sync(b_tile, b + start * n + col, n);
    wmma::mma_sync(sum, a_tile, b_tile, sum);
  }
  wmma::store_matrix_sync(c + row * n + col, sum, n, wmma::mem_row_major);
}

int main() {
  const int m = 320, n = 256, k = 128;  // 80 blocks
  std::vector<half> a(m * k), b(k * n);
  std::vector<float> c(m * n);
  for (int i = 0; i < m * k; i++) a[i] = __float2half(i % 13 - 6);
  for (int i = 0; i < k * n; i++) b[i] = __float2half(i % 11 - 5);

  half *da, *db;
  float *dc;
  cudaMalloc(&da, a.size() * sizeof(half));
  cudaMalloc(&db, b.size() * sizeof(half));
  cudaMalloc(&dc, c.size() * sizeof(float));
  cudaMemcpy(da, a.data(), a.size() * sizeof(half), cudaMemcpyHostToDevice);
  cudaMemcpy(db, b.data(), b.size() * sizeof(half), cudaMemcpyHostToDevice);
  gemm_wmma<<<dim3(n / TILE / WARPS, m / TILE), dim3(32, WARPS)>>>(n, k, da, db, dc);
  cudaMemcpy(c.data(), dc, c.size() * sizeof(float), cudaMemcpyDeviceToHost);

  int wrong = 0;
  for (int row = 0; row < m; row++)
    for (int col = 0; col < n; col++) {
      int sum = 0;
      for (int i = 0; i < k; i++) sum += ((row * k + i) % 13 - 6) * ((i * n + col) % 11 - 5);
      wrong += c[row * n + col] != sum;
    }
  puts(wrong ? "FAILED" : "PASSED");
  return wrong != 0;
}
