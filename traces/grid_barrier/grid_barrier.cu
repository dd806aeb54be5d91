// Several steps of smoothing in one cooperative launch. All the blocks meet at a barrier after each step.
#include <cooperative_groups.h>
#include <cstdio>
#include <vector>

__global__ void smooth(int n, int steps, int *now, int *next) {
  cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  for (int step = 0; step < steps; step++) {
    for (int i = grid.thread_rank(); i < n; i += grid.size())
      next[i] = (now[(i + n - 1) & (n - 1)] + 2 * now[i] + now[(i + 1) & (n - 1)]) >> 2;
    grid.sync();
    int *old = now;
    now = next;
    next = old;
  }
}

int main() {
  int n = 1 << 15, steps = 4, sms;  // n is a power of two, and steps is even
  std::vector<int> expected(n), result(n);
  for (int i = 0; i < n; i++) expected[i] = i * 7919 % 1000;

  int *now, *next;
  cudaMalloc(&now, n * sizeof(int));
  cudaMalloc(&next, n * sizeof(int));
  cudaMemcpy(now, expected.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  void *arguments[] = {&n, &steps, &now, &next};
  cudaLaunchCooperativeKernel((void *)smooth, sms, 128, arguments);
  cudaMemcpy(result.data(), now, n * sizeof(int), cudaMemcpyDeviceToHost);

  for (int step = 0; step < steps; step++) {
    std::vector<int> old = expected;
    for (int i = 0; i < n; i++) expected[i] = (old[(i + n - 1) % n] + 2 * old[i] + old[(i + 1) % n]) >> 2;
  }
  puts(result != expected ? "FAILED" : "PASSED");
  return result != expected;
}
