// The runtime's memory calls, variables, arrays and textures, and the errors that they return.
#include "expect.cuh"
#include <vector>

__device__ int counter = 5;
__managed__ int managed = 7;
__constant__ float table[16];
__device__ int *to_counter = &counter;

__global__ void add(int *data, int n, int amount) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] += amount;
}

__global__ void use_variables(float *out) {
  out[threadIdx.x] = table[threadIdx.x];
  if (threadIdx.x == 0) *to_counter += managed++;
}

__global__ void sample(cudaTextureObject_t flat, cudaTextureObject_t line, float *out) {
  out[threadIdx.x] = tex2D<float>(flat, threadIdx.x + 0.5f, 2.5f) + tex1Dfetch<float>(line, threadIdx.x);
}

struct Large { int values[1000]; };
__global__ void last_of(char first, Large large, int *out) { *out = first + large.values[999]; }

static void kinds_of_memory() {
  int *device, *pinned, *shared, *view, own[64] = {3};
  OK(cudaMalloc(&device, 256));
  OK(cudaMallocHost(&pinned, 256));
  OK(cudaMallocManaged(&shared, 256));
  OK(cudaHostRegister(own, sizeof own, cudaHostRegisterMapped));
  OK(cudaHostGetDevicePointer(&view, own, 0));
  OK(cudaMemset(device, 1, 256));
  pinned[0] = 1, shared[0] = 2;
  for (int *data : {device, pinned, shared, view, &own[0]}) add<<<1, 32>>>(data, 1, 10);
  int first;
  OK(cudaMemcpy(&first, device, 4, cudaMemcpyDefault));
  EXPECT(first == 0x01010101 + 10 && pinned[0] == 11 && shared[0] == 12 && own[0] == 23);

  cudaPointerAttributes attributes;
  OK(cudaPointerGetAttributes(&attributes, shared + 1));
  EXPECT(attributes.type == cudaMemoryTypeManaged && attributes.hostPointer == shared + 1);
  OK(cudaPointerGetAttributes(&attributes, &first));
  EXPECT(attributes.type == cudaMemoryTypeUnregistered);

  last_of<<<1, 1>>>(1, [] { Large large{}; large.values[999] = 41; return large; }(), shared);
  OK(cudaDeviceSynchronize());
  EXPECT(*shared == 42);

  EXPECT(cudaFree(pinned) == cudaErrorInvalidValue && cudaFree(device + 1) == cudaErrorInvalidValue);
  EXPECT(cudaMalloc(&view, size_t(1) << 50) == cudaErrorMemoryAllocation);
  EXPECT(cudaGetLastError() == cudaErrorMemoryAllocation && cudaGetLastError() == cudaSuccess);
  OK(cudaHostUnregister(own));
  OK(cudaFreeHost(pinned));
  OK(cudaFree(device));
  EXPECT(cudaFree(device) == cudaErrorInvalidValue);
  for (int i = 0; i < 2000; i++) {
    OK(cudaMalloc(&device, 1 << 30));
    OK(cudaFree(device));
  }
}

static void variables() {
  float *out, values[16];
  for (int i = 0; i < 16; i++) values[i] = i * 1.5f;
  OK(cudaMallocManaged(&out, sizeof values));
  OK(cudaMemcpyToSymbol(table, values, sizeof values));
  EXPECT(cudaMemcpyToSymbol(table, values, sizeof values, 4) == cudaErrorInvalidValue);
  managed += 3;
  use_variables<<<1, 16>>>(out);
  int count;
  size_t bytes;
  OK(cudaMemcpyFromSymbol(&count, counter, sizeof count));
  OK(cudaGetSymbolSize(&bytes, table));
  EXPECT(count == 15 && managed == 11 && out[15] == 22.5f && bytes == sizeof values);
}

static void textures() {
  const int width = 32, height = 4;
  std::vector<float> texels(width * height);
  for (size_t i = 0; i < texels.size(); i++) texels[i] = i;
  float *pitched, *out;
  size_t pitch;
  OK(cudaMallocPitch(&pitched, &pitch, width * 4, height));
  OK(cudaMemcpy2D(pitched, pitch, texels.data(), width * 4, width * 4, height, cudaMemcpyHostToDevice));
  OK(cudaMallocManaged(&out, width * 4));

  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc array = {cudaResourceTypeArray}, linear = {cudaResourceTypeLinear};
  OK(cudaMallocArray(&array.res.array.array, &format, width, height));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(pitched, pitch, width, height);
  copy.dstArray = array.res.array.array;
  copy.extent = make_cudaExtent(width, height, 1);
  copy.kind = cudaMemcpyDeviceToDevice;
  OK(cudaMemcpy3D(&copy));
  linear.res.linear = {pitched, format, width * 4};
  cudaTextureDesc sampling = {};
  cudaTextureObject_t flat, line;
  OK(cudaCreateTextureObject(&flat, &array, &sampling, nullptr));
  OK(cudaCreateTextureObject(&line, &linear, &sampling, nullptr));
  sample<<<1, width>>>(flat, line, out);
  OK(cudaDeviceSynchronize());
  for (int x = 0; x < width; x++) EXPECT(out[x] == 2 * width + 2 * x);
  OK(cudaDestroyTextureObject(flat));
  OK(cudaFreeArray(array.res.array.array));
}

int main() {
  kinds_of_memory();
  variables();
  textures();
  puts("PASSED");
}
