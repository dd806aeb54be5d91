// Device queries, occupancy, the checks of a launch, and the driver's calls. The real headers check our layouts.
#include "expect.cuh"
#include <cooperative_groups.h>
#include <cuda.h>

__global__ void __launch_bounds__(256) through_shared(int *out, int last) {
  extern __shared__ int dynamic[];
  __shared__ int fixed[100];
  dynamic[last] = fixed[last % 100] = 21;
  __syncthreads();
  *out = dynamic[last] + fixed[last % 100 + threadIdx.x];
}

__global__ void rank_in_cluster(int *out) {
#if __CUDA_ARCH__ >= 900
  out[blockIdx.x] = cooperative_groups::this_cluster().block_rank();
#endif
}

static const char ptx[] = R"(
.version 7.0
.target sm_70
.address_size 64
.visible .global .align 4 .u32 bias = 4;
.visible .entry put(.param .u64 to, .param .u32 value) {
  .reg .b32 %r<3>;
  .reg .b64 %rd<2>;
  ld.param.u64 %rd0, [to];
  ld.param.u32 %r0, [value];
  ld.global.u32 %r1, [bias];
  add.s32 %r2, %r0, %r1;
  st.global.u32 [%rd0], %r2;
  ret;
})";

static int attribute(cudaDeviceAttr which) {
  int value;
  OK(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

static void queries(const cudaDeviceProp &device) {
  int version;
  OK(cudaRuntimeGetVersion(&version));
  EXPECT(version / 1000 == CUDART_VERSION / 1000);
  EXPECT(device.warpSize == 32 && device.maxGridSize[2] == 65535 && device.major >= 7 && device.cooperativeLaunch);
  EXPECT(device.multiProcessorCount == attribute(cudaDevAttrMultiProcessorCount));
  EXPECT(device.l2CacheSize == attribute(cudaDevAttrL2CacheSize) && device.l2CacheSize >= 1 << 20);
  EXPECT((int)device.sharedMemPerBlockOptin == attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
  EXPECT((int)device.reservedSharedMemPerBlock == (device.major >= 8 ? 1024 : 0));
#if CUDART_VERSION >= 12000
  EXPECT(device.clusterLaunch == (device.major >= 9) && device.memoryPoolsSupported);
  static_assert(sizeof device == (CUDART_VERSION < 13000 ? 1032 : 1008), "");
#endif
  EXPECT(cudaSetDevice(1) == cudaErrorInvalidDevice && cudaGetLastError());
}

static void launches(const cudaDeviceProp &device, int *out) {
  cudaFuncAttributes kernel;
  OK(cudaFuncGetAttributes(&kernel, through_shared));
  EXPECT(kernel.maxThreadsPerBlock == 256 && kernel.sharedSizeBytes == 400 && kernel.numRegs > 0);
  EXPECT(kernel.binaryVersion == 10 * device.major + device.minor);
  int blocks;
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, through_shared, 256, 0));
  EXPECT(blocks == device.maxThreadsPerMultiProcessor / 256);

  const int bytes = 60 << 10;
  through_shared<<<1, 1, bytes>>>(out, 0);
  EXPECT(cudaGetLastError() == cudaErrorInvalidValue);
  through_shared<<<0, 1>>>(out, 0);
  EXPECT(cudaGetLastError() == cudaErrorInvalidConfiguration);
  OK(cudaFuncSetAttribute(through_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, through_shared, 32, bytes));
  EXPECT(blocks == (int)device.sharedMemPerMultiprocessor / (62 << 10));
  through_shared<<<1, 1, bytes>>>(out, bytes / 4 - 1);
  OK(cudaDeviceSynchronize());
  EXPECT(*out == 42);

  void *arguments[] = {&out};
  EXPECT(cudaLaunchCooperativeKernel((void *)rank_in_cluster, 1 << 20, 32, arguments) ==
         cudaErrorCooperativeLaunchTooLarge);
#if CUDART_VERSION >= 12000
  cudaLaunchAttribute cluster = {cudaLaunchAttributeClusterDimension};
  cluster.val.clusterDim = {2, 1, 1};
  cudaLaunchConfig_t configuration = {4, 32, 0, 0, &cluster, 1};
  EXPECT((cudaLaunchKernelEx(&configuration, rank_in_cluster, out) == cudaSuccess) == (device.major >= 9));
  OK(cudaDeviceSynchronize());
  EXPECT(device.major < 9 || (out[0] == 0 && out[1] == 1 && out[2] == 0 && out[3] == 1));
#endif
}

static void driver(int *out) {
  CUmodule module;
  CUfunction put;
  CUdeviceptr bias;
  OK(cuInit(0));
  OK(cuModuleLoadData(&module, ptx));
  EXPECT(cuModuleGetFunction(&put, module, "absent") == CUDA_ERROR_NOT_FOUND);
  OK(cuModuleGetFunction(&put, module, "put"));
  struct { int *to, value; } packed = {out, 30};
  void *arguments[] = {&packed.to, &packed.value};
  OK(cuLaunchKernel(put, 1, 1, 1, 1, 1, 1, 0, 0, arguments, nullptr));
  OK(cuCtxSynchronize());
  EXPECT(*out == 34);

  size_t bytes = sizeof packed;
  void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes, CU_LAUNCH_PARAM_END};
  OK(cuModuleGetGlobal(&bias, nullptr, module, "bias"));
  OK(cuMemsetD32(bias, 1000, 1));
  OK(cuLaunchKernel(put, 1, 1, 1, 1, 1, 1, 0, 0, nullptr, extra));
  OK(cuCtxSynchronize());
  EXPECT(*out == 1030);
}

int main() {
  cudaDeviceProp device;
  int *out;
  OK(cudaGetDeviceProperties(&device, 0));
  OK(cudaMallocManaged(&out, 64));
  queries(device);
  launches(device, out);
  driver(out);
  puts("PASSED");
}
