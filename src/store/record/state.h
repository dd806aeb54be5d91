/* What the parts of the recorder share. */
#ifndef STORE_RECORD_STATE_H
#define STORE_RECORD_STATE_H

#include "power/price.h"
#include "store/recorder.h"
#include "store/writer.h"

enum { GROUP_COLUMNS = 8 };

struct prices {
    uint32_t price_id;
    double measured_voltage; /* or 0 */
    struct price_list list;
    struct price_list dynamic[COLUMNS_COUNT]; /* its dynamic terms, for the counters that a table has */
};

struct extreme {
    double watts, energy_j;
    uint64_t start_cycle, cycles; /* no cycles before the first sample */
    union counters counters;
};

struct running_kernel {
    struct kernel_record record; /* its texts are not kept */
    char occupancy_limit[32];
    const struct prices *prices;
    double start_s;
    bool in_interval;
    union counters total, interval;
    struct extreme least, most;
};

/* An instruction's counters are summed over launches, which may differ in voltage. It is priced as in the first, and
 * scaled by what the launches cost together against what they would at those prices. */
struct code_prices {
    const struct prices *first;
    double dynamic_j, dynamic_at_first_j;
    uint64_t detailed_launches;
    double min_w, max_w; /* of its stored extremes */
};

/* One SM's or channel's part of the open interval. */
struct unit_sum {
    bool used;
    union counters counters;
};

struct unit_sums {
    ARRAY(struct unit_sum) units; /* by index */
};

struct run_totals {
    uint64_t kernels, cycles, warp_insts, thread_insts;
    double seconds, energy_j, dynamic_j, profiled_j, min_w, max_w;
    double group_j[GROUP_COLUMNS];
};

struct recorder {
    struct run_description run, as_opened;
    struct energies *with_modules; /* its own copy, where modules have energies */
    ww_results *results;
    struct writer *writer;
    struct chip_record chip;
    struct run_totals totals;
    enum standing standing;
    struct governor governor;
    struct caveats price_caveats;

    ARRAY(struct prices *) prices;
    uint8_t group_of_component[MOST_COMPONENTS];
    const char *group_names[GROUP_COLUMNS];
    uint32_t group_count;

    ARRAY(struct running_kernel) running;
    ARRAY(struct code_prices) codes; /* by code id */

    struct {
        uint64_t cycle;
        double seconds, hertz;
    } clock; /* since it last changed */

    struct {
        uint64_t start_cycle, cycles;
        uint32_t samples;
        double start_s, min_w, max_w;
        const struct prices *prices;
        struct unit_sums sms, channels;
    } interval;

    bool is_sparing;     /* no interval was asked for: they widen, and most launches keep no SMs or channels */
    bool is_played_back; /* each sample is a stored interval */
    uint64_t unit_rows;  /* of launches */
    uint64_t stored_bytes, widest_interval_cycles;
    struct intern_table sources; /* the files whose text is stored */
    uint64_t issue_count;
    struct counter_list stalls;
};

/* Adds a row, and writes the rows so far if they are many. */
bool record_row(struct recorder *recorder, const struct row *row, ww_error *error);

/* A row of kernel_sms, kernel_channels, interval_sms or interval_channels. `place` is the kernel or the start cycle. */
bool record_unit(struct recorder *recorder, enum table_id table, uint64_t place, const struct unit_record *unit,
                 const struct prices *prices, ww_error *error);

/* Also adds what their counters cost to the run's energies, so it comes before the components are recorded. */
bool record_modules(struct recorder *recorder, ww_error *error);

bool record_components(struct recorder *recorder, ww_error *error);
bool record_caveats(struct recorder *recorder, const struct run_ending *ending, ww_error *error);

/* The prices at a kernel's clock and voltage, which are stored when first asked for. */
const struct prices *prices_for(struct recorder *recorder, const struct kernel_record *kernel, ww_error *error);

/* Of those counters alone that are stored with it, so that SQL, or pricing again, finds the same. */
double dynamic_energy_j(const struct prices *prices, enum columns columns, const union counters *counters);

/* Also adds each group's part to `group_j`. */
struct price price_by_group(const struct recorder *recorder, const struct prices *prices,
                            const union counters *counters, double group_j[GROUP_COLUMNS]);

/* NULL if it is not running. */
struct running_kernel *running_kernel(const struct recorder *recorder, uint32_t kernel_id);

double seconds_at(const struct recorder *recorder, uint64_t cycle);

/* Stores the open interval, if there is one. */
bool close_interval(struct recorder *recorder, ww_error *error);

/* The observer's functions. */
bool record_kernel_start(void *context, const struct kernel_record *record, ww_error *error);
bool record_sample(void *context, const struct sample_record *sample, ww_error *error);
bool record_kernel_end(void *context, const struct kernel_end_record *end, ww_error *error);
bool record_instruction(void *context, const struct instruction_record *record, ww_error *error);
bool record_wait(void *context, const struct wait_record *record, ww_error *error);
bool record_issue(void *context, const struct issue_record *record, ww_error *error);
bool record_region(void *context, const struct region_record *record, ww_error *error);

#endif
