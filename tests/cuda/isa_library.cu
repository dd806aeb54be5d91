/* CUB's and Thrust's algorithms, whose blocks wait for each other, against the standard library's. */
#include "isa.cuh"
#include <algorithm>
#include <numeric>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <vector>

enum { COUNT = 30000 };

template <class T> static T *random_items()
{
    T *items = managed<T>(COUNT);
    std::generate(items, items + COUNT, [] { return (T)((int)(random_bits() % 20001) - 10000); });
    return items;
}

struct is_odd {
    __host__ __device__ bool operator()(int x) const { return x & 1; }
};

struct by_magnitude {
    __host__ __device__ bool operator()(int x, int y) const { return x * x < y * y; }
};

TEST(reduce_and_scan)
{
    double *items = random_items<double>();
    std::vector<double> sums(COUNT);
    std::partial_sum(items, items + COUNT, sums.begin());
    EXPECT(thrust::reduce(thrust::device, items, items + COUNT) == sums.back());
    thrust::inclusive_scan(thrust::device, items, items + COUNT, items);
    EXPECT(std::equal(sums.begin(), sums.end(), items));
}

TEST(radix_sort)
{
    float *items = random_items<float>();
    std::vector<float> sorted(items, items + COUNT);
    std::sort(sorted.begin(), sorted.end());
    thrust::sort(thrust::device, items, items + COUNT);
    EXPECT(std::equal(sorted.begin(), sorted.end(), items));
}

TEST(select_and_merge_sort)
{
    int *items = random_items<int>(), *odd = managed<int>(COUNT);
    std::vector<int> wanted;
    std::copy_if(items, items + COUNT, std::back_inserter(wanted), is_odd());
    std::stable_sort(wanted.begin(), wanted.end(), by_magnitude());
    int *end = thrust::copy_if(thrust::device, items, items + COUNT, odd, is_odd());
    thrust::stable_sort(thrust::device, odd, end, by_magnitude());
    EXPECT(std::vector<int>(odd, end) == wanted);
}
