/* Welford's running mean and variance, and Student's t. */
#include "timing/nvidia/reuse/estimate.h"

#include "base/numbers.h"
#include <math.h>

void estimate_add(struct estimate *estimate, double cycles, double dram_cycles)
{
    const double values[MEASURE_COUNT] = {[MEASURE_TIME] = cycles, [MEASURE_ENERGY] = cycles + dram_cycles};
    estimate->count++;
    for (enum measure i = 0; i < MEASURE_COUNT; i++) {
        const double before = values[i] - estimate->mean[i];
        estimate->mean[i] += before / estimate->count;
        estimate->squares[i] += before * (values[i] - estimate->mean[i]);
    }
}

/* Two-sided, at 95%. The series is within 1% from 3 degrees of freedom on. */
static double student_t(double freedom)
{
    return 1.96 + (2.372 + (2.823 + 2.556 / freedom) / freedom) / freedom;
}

double estimate_margin(const struct estimate *estimate, double usual, double other)
{
    enum { USUAL_FREEDOM = 2 };
    if (!estimate->count || (estimate->count == 1 && other <= 0))
        return INFINITY;
    double squares = estimate->count == 1 ? pow(other / estimate->mean[MEASURE_TIME] - 1, 2) / 2 : 0;
    for (enum measure i = 0; i < MEASURE_COUNT; i++)
        squares = fmax(squares, estimate->squares[i] / (estimate->mean[i] * estimate->mean[i]));
    const double freedom = USUAL_FREEDOM + max_u32(estimate->count - 1, 1);
    return student_t(freedom) * sqrt((USUAL_FREEDOM * usual * usual + squares) / freedom);
}

uint64_t bin_of(uint64_t value, double share)
{
    return (uint64_t)(log1p((double)value) / share);
}
