/* The ledger: what all workers have tallied for each site.
 *
 * Each worker has a tally for every site, in memory that the host provides only once it is touched. When they have
 * touched too much, they hand their tallies in here, where a site takes about 20 bytes, and start afresh. */
#ifndef TIMING_NVIDIA_SM_LEDGER_H
#define TIMING_NVIDIA_SM_LEDGER_H

#include "base/bytes.h"
#include "timing/nvidia/sm/worker.h"

/* Start with the first two fields set. */
struct ledger {
    struct worker *workers;
    uint32_t worker_count;
    size_t site_count, capacity;
    size_t folio_sites;       /* a folio is a run of sites whose tallies fill whole pages */
    ARRAY(byte_array) folios; /* what has been handed in, as numbers of 7 bits to a byte */
    uint64_t unchecked_issues;
};

struct reason_sum {
    uint32_t reason;
    uint64_t cycles;
};

struct site_sums {
    struct site_tally tally; /* without its reasons */
    struct memory_site memory;
    ARRAY(struct reason_sum) reasons;
};

/* Each of these is false when memory runs out. They are called between windows. */

/* The workers' tallies may move. */
bool ledger_extend(struct ledger *ledger, size_t site_count);

bool ledger_note_issues(struct ledger *ledger, uint64_t issues);

/* Gives the sums of each site in turn. */
typedef bool site_visitor(void *context, size_t site, struct site_sums *sums, ww_error *error);
bool ledger_visit(struct ledger *ledger, site_visitor *visit, void *context, ww_error *error);

bool site_sums_add_reason(struct site_sums *sums, uint32_t reason, uint64_t cycles);

void ledger_free(struct ledger *ledger);

#endif
