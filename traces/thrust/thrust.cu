// Sorts keys, and then sums them as it goes, with Thrust. NVTX ranges name the two steps.
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <thrust/device_vector.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <vector>

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxRangePushA(name)
#define nvtxRangePop()
#endif

int main() {
  std::vector<unsigned> keys(1 << 14), result(keys.size());
  for (unsigned i = 0; i < keys.size(); i++) keys[i] = i * 2654435761u >> 16;
  thrust::device_vector<unsigned> on_device(keys.begin(), keys.end());

  nvtxRangePushA("sort");
  thrust::sort(on_device.begin(), on_device.end());
  nvtxRangePop();
  nvtxRangePushA("scan");
  thrust::inclusive_scan(on_device.begin(), on_device.end(), on_device.begin());
  nvtxRangePop();
  thrust::copy(on_device.begin(), on_device.end(), result.begin());

  std::sort(keys.begin(), keys.end());
  std::partial_sum(keys.begin(), keys.end(), keys.begin());
  puts(result != keys ? "FAILED" : "PASSED");
  return result != keys;
}
