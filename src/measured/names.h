/* Indexing an export's kernels by name. */
#ifndef MEASURED_NAMES_H
#define MEASURED_NAMES_H

#include "measured/profiler.h"

/* Makes profile_take find the entry. False if memory runs out. */
bool profile_index(struct profile *profile, uint32_t kernel);

#endif
