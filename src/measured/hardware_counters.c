/* An observer that stands between a replay and the next observer, and swaps measured counters in. */
#include "measured/hardware_counters.h"

#include "base/numbers.h"
#include "base/spelling.h"
#include "base/table.h"
#include "measured/hardware_file.h"
#include "power/accelwattch.h"
#include <math.h>
#include <string.h>

enum { CHOICE_voltage = MEASURE_COUNT, CHOICE_COUNT };

/* Beside the names of counters: those of AccelWattch's -accelwattch_hybrid_perfsim_* options, and its authors' mix. */
static const struct {
    const char *name;
    unsigned choice;
} other_names[] = {
    {"cycles", MEASURE_cycles},
    {"Elapsed_Cycles", MEASURE_cycles},
    {"voltage", CHOICE_voltage},
    {"SHARED_ACC", COUNTER_shared_passes},
    {"PIPE_DUTY", COUNTER_pipeline_lanes},
    {"NUM_SM_IDLE", COUNTER_idle_sm_cycles},
    {"hybrid", COUNTER_l2_read_hits},
    {"hybrid", COUNTER_l2_read_misses},
    {"hybrid", COUNTER_l2_write_hits},
    {"hybrid", COUNTER_l2_write_misses},
    {"hybrid", COUNTER_crossbar_flits},
};

static const double most_count = 1e18;

struct filter {
    struct hardware_file file;
    bool from_replay[CHOICE_COUNT];
    const struct observer *next;
    struct chip_record chip;
    uint64_t cycle; /* at which the next kernel starts, in measured time */

    struct kernel_record kernel;
    const struct profiled_kernel *measured;
    struct sample_share replayed;
};

static bool choose(struct filter *filter, const char *name, ww_error *error)
{
    struct spelling spelling = {.typed = name};
    const struct accelwattch_input *theirs = accelwattch_input_named(name);
    const unsigned counter = theirs ? theirs->input : counter_named(name);
    bool is_known = counter < COUNTER_COUNT;
    if (is_known)
        filter->from_replay[counter] = true;
    for (size_t i = 0; i < COUNT_OF(other_names); i++) {
        spelling_consider(&spelling, other_names[i].name);
        if (table_names_match(name, other_names[i].name))
            filter->from_replay[other_names[i].choice] = is_known = true;
    }
    for (unsigned other = 0; !is_known && other < COUNTER_COUNT; other++)
        spelling_consider(&spelling, counter_table[other].name);
    for (theirs = accelwattch_inputs; !is_known && theirs->name; theirs++)
        spelling_consider(&spelling, theirs->hardware_name ? theirs->hardware_name : "cycles");
    return is_known ||
           fail(error, "--from-replay: there is no counter '%s'; the nearest is '%s'", name, spelling.nearest);
}

static bool choose_all(struct filter *filter, const char *list, ww_error *error)
{
    while (list && *(list += strspn(list, ", "))) {
        char name[64];
        const size_t length = strcspn(list, ", ");
        snprintf(name, sizeof name, "%.*s", (int)min_u64(length, sizeof name - 1), list);
        if (!choose(filter, name, error))
            return false;
        list += length;
    }
    filter->from_replay[COUNTER_active_sm_cycles] |= filter->from_replay[COUNTER_idle_sm_cycles];
    return true;
}

static bool is_measured(const struct filter *filter, unsigned measure)
{
    return !filter->from_replay[measure] && !isnan(filter->measured->at[measure]);
}

static uint64_t whole(double count)
{
    return (uint64_t)(fmin(fmax(count, 0), most_count) + 0.5);
}

/* 0 if the replay's length stands. */
static uint64_t measured_cycles(const struct filter *filter)
{
    const double *at = filter->measured->at;
    if (filter->from_replay[MEASURE_cycles])
        return 0;
    if (is_measured(filter, MEASURE_cycles))
        return whole(at[MEASURE_cycles]);
    if (is_measured(filter, COUNTER_sm_cycles))
        return whole(at[COUNTER_sm_cycles] / filter->chip.sms);
    return is_measured(filter, MEASURE_seconds) ? whole(at[MEASURE_seconds] * filter->kernel.clock_mhz * 1e6) : 0;
}

/* Occupancy is a share of a kernel's length, so it follows that length from whichever source the length comes. */
static void set_occupancy(const struct filter *filter, union counters *counters, double replayed_cycles, double cycles)
{
    const double *at = filter->measured->at;
    const double replayed_active = (double)filter->replayed.counters.active_sm_cycles;
    double active = replayed_active * cycles / replayed_cycles;
    if (is_measured(filter, COUNTER_active_sm_cycles)) {
        const double length = isnan(at[MEASURE_cycles]) ? at[COUNTER_sm_cycles] / filter->chip.sms : at[MEASURE_cycles];
        active = at[COUNTER_active_sm_cycles] * (length > 0 ? cycles / length : 1);
    }
    counters->active_sm_cycles = whole(fmin(active, cycles * filter->chip.sms));
    const double stretch = replayed_active > 0 ? (double)counters->active_sm_cycles / replayed_active : 0;
    counters->resident_block_cycles = whole((double)filter->replayed.counters.resident_block_cycles * stretch);
    if (!is_measured(filter, COUNTER_resident_warp_cycles))
        counters->resident_warp_cycles = whole((double)filter->replayed.counters.resident_warp_cycles * stretch);
}

static void set_counters(const struct filter *filter, union counters *counters)
{
    if (is_measured(filter, COUNTER_dram_reads)) /* rows opened for the replay's reads are not these reads' rows */
        for (unsigned counter = COUNTER_dram_row_hits; counter <= COUNTER_dram_precharges; counter++)
            counters->at[counter] = filter->from_replay[counter] ? counters->at[counter] : 0;
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++) {
        const enum counter included = filter->file.profile.including[counter];
        if (is_measured(filter, counter))
            counters->at[counter] = whole(filter->measured->at[counter]);
        if (is_measured(filter, counter) && included != COUNTER_NONE && !is_measured(filter, included))
            counters->at[included] = 0;
    }
}

static bool on_chip(void *context, const struct chip_record *chip, ww_error *error)
{
    struct filter *filter = context;
    filter->chip = *chip;
    return OBSERVE(filter->next, chip, chip, error);
}

static bool on_kernel_start(void *context, const struct kernel_record *record, ww_error *error)
{
    struct filter *filter = context;
    struct kernel_record *kernel = &filter->kernel;
    *kernel = *record;
    filter->replayed = (struct sample_share){.kernel_id = record->kernel_id};
    if (!(filter->measured = hardware_file_row(&filter->file, record->kernel_id, &kernel->voltage, error)))
        return false;
    if (filter->from_replay[CHOICE_voltage])
        kernel->voltage = 0;
    kernel->start_cycle = filter->cycle;
    if (measured_cycles(filter))
        kernel->launch_cycles = min_u64(kernel->launch_cycles, measured_cycles(filter));
    return OBSERVE(filter->next, kernel_start, kernel, error);
}

static bool on_sample(void *context, const struct sample_record *sample, ww_error *error)
{
    (void)error;
    struct filter *filter = context;
    for (size_t i = 0; i < sample->share_count; i++)
        counters_add(&filter->replayed.counters, &sample->shares[i].counters);
    return true;
}

/* A kernel that was cut short is not the one that was measured, so it keeps the replay's counters. */
static bool on_kernel_end(void *context, const struct kernel_end_record *record, ww_error *error)
{
    struct filter *filter = context;
    struct kernel_end_record end = *record;
    struct sample_share share = filter->replayed;
    if (end.cycles == 0)
        return OBSERVE(filter->next, kernel_end, &end, error);
    if (!end.partial) {
        end.cycles = measured_cycles(filter) ? measured_cycles(filter) : end.cycles;
        set_counters(filter, &share.counters);
        set_occupancy(filter, &share.counters, (double)record->cycles, (double)end.cycles);
    }
    const struct sample_record sample = {.start_cycle = filter->cycle,
                                         .cycles = end.cycles,
                                         .clock_mhz = filter->kernel.clock_mhz,
                                         .shares = &share,
                                         .share_count = 1};
    if (__builtin_add_overflow(filter->cycle, end.cycles, &filter->cycle) ||
        (double)filter->cycle * filter->chip.sms > most_count)
        return fail_at(error, filter->file.profile.path, filter->measured->line, "no kernel runs for this many cycles");
    return OBSERVE(filter->next, sample, &sample, error) && OBSERVE(filter->next, kernel_end, &end, error);
}

static bool on_instruction(void *context, const struct instruction_record *record, ww_error *error)
{
    return OBSERVE(((struct filter *)context)->next, instruction, record, error);
}

static bool on_wait(void *context, const struct wait_record *record, ww_error *error)
{
    return OBSERVE(((struct filter *)context)->next, wait, record, error);
}

static bool on_issue(void *context, const struct issue_record *record, ww_error *error)
{
    return OBSERVE(((struct filter *)context)->next, issue, record, error);
}

static bool check_options(const struct ww_model *model, const ww_run_options *run, ww_error *error)
{
    if (model->model_machine != MACHINE_NVIDIA)
        return fail(error, "hardware counters need an NVIDIA model");
    if (model->gpu_concurrent_kernels > 1)
        return fail(error, "hardware counters are measured one kernel at a time, so kernels cannot overlap");
    return run->power_cap_w == 0 || fail(error, "hardware counters were measured at one clock, so there can be no cap");
}

bool hardware_counters_replay(struct trace *trace, const struct ww_model *model, const ww_run_options *run,
                              const struct timing_options *options, const struct observer *observer,
                              struct timing_result *result, ww_error *error)
{
    struct filter filter = {.next = observer};
    const struct observer filtering = {.context = &filter,
                                       .chip = on_chip,
                                       .kernel_start = on_kernel_start,
                                       .sample = on_sample,
                                       .kernel_end = on_kernel_end,
                                       .instruction = observer->instruction ? on_instruction : NULL,
                                       .wait = observer->wait ? on_wait : NULL,
                                       .issue = observer->issue ? on_issue : NULL};
    const bool replayed =
        check_options(model, run, error) && choose_all(&filter, run->from_replay, error) &&
        hardware_file_read(&filter.file, run->hw_counters, run->hw_benchmark, model, run->listener, error) &&
        hardware_file_pair(&filter.file, trace, options->kernels, run->listener, error) &&
        timing_replay(trace, model, options, &filtering, result, error);
    result->cycles = result->reported_cycles = filter.cycle;
    hardware_file_free(&filter.file);
    return replayed;
}
