// The program that command.sh traces. Its first argument says what it does.
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <nvtx3/nvToolsExt.h>

__device__ __noinline__ int twice(int value) { return 2 * value; }
__global__ void fill(int *data) { data[threadIdx.x] = twice(threadIdx.x); }
__global__ void speak(const int *data) { printf("device says %d\n", data[21]); }
__global__ void spin(volatile int *flag) { while (!*flag) continue; }

int main(int argc, char **argv) {
  const char *what = argc > 1 ? argv[1] : "";
  int *data;
  cudaMalloc(&data, 128);
  if (!strcmp(what, "idle")) return 0;
  nvtxRangePushA("outer");
  cudaStream_t first, second;
  cudaEvent_t filled;
  cudaStreamCreate(&first), cudaStreamCreate(&second), cudaEventCreate(&filled);
  nvtxRangePushA("inner");
  fill<<<1, strcmp(what, "overrun") ? 32 : 1024, 0, first>>>(data);
  nvtxRangePop();
  cudaEventRecord(filled, first);
  fill<<<1, 32, 0, second>>>(data);
  nvtxRangePop();
  cudaStreamWaitEvent(second, filled);
  speak<<<1, 1, 0, second>>>(data);
  puts("host says hello");
  cudaDeviceSynchronize();

  cudaIpcMemHandle_t handle;
  if (!strcmp(what, "lacking")) cudaIpcGetMemHandle(&handle, data);
  if (!strcmp(what, "deadlock")) spin<<<1, 1>>>(data);
  if (!strcmp(what, "crash")) raise(SIGKILL);
  return atoi(what);
}
