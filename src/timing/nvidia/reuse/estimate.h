/* What some measurements of like work say about the rest of it, with 95% confidence. */
#ifndef TIMING_NVIDIA_REUSE_ESTIMATE_H
#define TIMING_NVIDIA_REUSE_ESTIMATE_H

#include <stdint.h>

/* Timing knows no watts, so energy is stood in for by cycles, with those in which DRAM is busy counted twice. */
enum measure { MEASURE_TIME, MEASURE_ENERGY, MEASURE_COUNT };

/* A zeroed one is empty. */
struct estimate {
    uint32_t count;
    double mean[MEASURE_COUNT], squares[MEASURE_COUNT]; /* of the distances from the mean */
};

/* `dram_cycles` are those in which a mean channel was busy. */
void estimate_add(struct estimate *estimate, double cycles, double dram_cycles);

/* How far one more measurement may lie from the true mean, as a share of it. A few that agree may do so by chance, so
 * they are pooled with two that scatter by the share `usual`. A lone one is held against `other`, the time of nearly
 * the same work; without that, the answer is infinite. */
double estimate_margin(const struct estimate *estimate, double usual, double other);

/* Mixes a value into a key. */
static inline uint64_t key_with(uint64_t key, uint64_t value)
{
    key = (key ^ value) * 0x9e3779b97f4a7c15 + 1;
    return key ^ key >> 29;
}

/* A number that is the same only for values within about `share` of each other. */
uint64_t bin_of(uint64_t value, double share);

#endif
