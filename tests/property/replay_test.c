/* What holds for any trace on any model, seen through the public API. */
#include "property/generate.h"
#include "support/program.h"
#include "support/scratch.h"
#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FOR_EACH_SEED(usual) for (uint32_t seed = 0; seed < seed_count(usual); seed++)

static ww_results *results;

static void close_results(void)
{
    ww_results_close(results);
    results = NULL;
}

TestSuite(property, .fini = close_results);

/* The run is the only one in `results`. */
static bool try_run(const struct workload *workload, ww_error *error)
{
    close_results();
    results = ww_results_open(NULL, WW_CREATE, error);
    int64_t run_id;
    return results && ww_run(results, workload->trace, &workload->options, &run_id, error);
}

static void run(const struct workload *workload, uint32_t seed)
{
    ww_error error;
    cr_assert(try_run(workload, &error), "seed %u: %s", seed, error.message);
}

/* As CSV without its header. */
static const char *rows(const char *sql)
{
    char *text;
    size_t length;
    ww_error error;
    const ww_output output = {open_memstream(&text, &length), WW_FORMAT_CSV};
    cr_assert(ww_results_query(results, sql, &output, &error), "%s", error.message);
    fclose(output.stream);
    const char *kept = text_of("%s", text + strcspn(text, "\n") + !!length);
    free(text);
    return kept;
}

static double number(const char *sql)
{
    return strtod(rows(sql), NULL);
}

#define SLOT "(counter GLOB 'issue_lanes_*' OR counter GLOB 'stall_*')"
#define DIFFERS(a, b) "abs((" a ") - (" b ")) > 1e-9 * (" b ")"

/* Each of these lists what breaks a law. */
static const char *const breaches[] = {
    "SELECT 'negative', counter FROM interval_counters WHERE value < 0",
    "SELECT 'intervals', kernel_id, counter, sum(value) FROM interval_counters GROUP BY 2, 3 "
    "EXCEPT SELECT 'intervals', kernel_id, counter, value FROM kernel_counters",
    "SELECT 'sms', kernel_id, counter, sum(value) FROM sm_counters WHERE counter != 'stall_idle' GROUP BY 2, 3 "
    "EXCEPT SELECT 'sms', kernel_id, counter, value FROM kernel_counters",
    "SELECT 'slots', start_cycle, sum(value) FROM interval_counters WHERE " SLOT " GROUP BY 2 "
    "EXCEPT SELECT 'slots', start_cycle, i.cycles * sms * schedulers_per_sm FROM intervals i, runs",
    "SELECT 'cycles' FROM runs WHERE cycles != (SELECT sum(cycles) FROM interval_power)",
    "SELECT 'sectors', kernel_id FROM kernels WHERE l1_sectors != l1_read_hits + l1_read_merges + l1_read_misses + "
    "l1_write_hits + l1_write_merges + l1_write_misses",
    "SELECT 'occupancy', kernel_id FROM kernels WHERE achieved_occupancy > theoretical_occupancy + 1e-9",
    "SELECT 'interval energy' FROM runs WHERE " DIFFERS("SELECT sum(energy_j) FROM interval_power", "energy_j"),
    "SELECT 'kernel energy' FROM runs WHERE " DIFFERS("SELECT sum(energy_j) FROM kernel_summary", "energy_j"),
    "SELECT 'component energy' FROM runs WHERE " DIFFERS("SELECT sum(energy_j) FROM kernel_power", "energy_j"),
    "SELECT 'profile energy' FROM runs WHERE profiled_energy_j > dynamic_energy_j * (1 + 1e-9) OR " DIFFERS(
        "SELECT total(dynamic_energy_j) FROM instruction_profile", "profiled_energy_j"),
    "SELECT 'profile' FROM runs WHERE warp_insts != (SELECT total(warp_insts) FROM instruction_profile)",
};

/* These hold once every request has been answered. */
static const char *const final_breaches[] = {
    "SELECT 'histogram', kernel_id, total(requests) FROM latencies GROUP BY 2 "
    "EXCEPT SELECT 'histogram', kernel_id, load_requests + store_requests FROM kernels",
    "SELECT 'traffic', sum(crossbar_flits), sum(dram_reads), sum(dram_writes) FROM instructions "
    "EXCEPT SELECT 'traffic', sum(crossbar_flits), sum(dram_reads), sum(dram_writes) FROM kernels",
};

static void expect_none(const char *const *queries, size_t count, uint32_t seed)
{
    for (size_t i = 0; i < count; i++) {
        const char *found = rows(queries[i]);
        cr_expect_str_empty(found, "seed %u: %.200s", seed, found);
    }
}

#define EXPECT_NONE(queries) expect_none(queries, sizeof(queries) / sizeof *(queries), seed)

Test(property, counters_and_energy_are_conserved)
{
    FOR_EACH_SEED(12)
    {
        struct workload workload;
        generate(&workload, seed, WELL_SYNCHRONIZED, 8);
        run(&workload, seed);
        cr_expect_eq(number("SELECT warp_insts FROM runs WHERE status = 'complete'"), workload.warp_insts);
        cr_expect_eq(number("SELECT thread_insts FROM runs"), workload.thread_insts);
        EXPECT_NONE(breaches);
        EXPECT_NONE(final_breaches);
    }
}

Test(property, they_are_conserved_too_in_a_run_that_a_limit_stops)
{
    FOR_EACH_SEED(12)
    {
        struct workload workload;
        generate(&workload, seed, WELL_SYNCHRONIZED, 8);
        workload.options.repeat = 1000;
        workload.options.most_cycles = seed % 3 == 0 ? 1000 + seed * 37 % 5000 : 0;
        workload.options.most_warp_insts = seed % 3 == 1 ? workload.warp_insts : 0;
        workload.options.most_blocks = seed % 3 == 2 ? 1 + seed % 10 : 0;
        run(&workload, seed);
        cr_expect_eq(number("SELECT status = 'partial' FROM runs"), 1, "seed %u", seed);
        cr_expect(!workload.options.most_cycles || number("SELECT cycles FROM runs") == workload.options.most_cycles);
        EXPECT_NONE(breaches);
    }
}

Test(property, any_program_ends_or_is_found_to_be_stuck)
{
    uint32_t stuck = 0;
    FOR_EACH_SEED(40)
    {
        struct workload workload;
        generate(&workload, seed, ANY_PROGRAM, 4);
        ww_error error;
        if (try_run(&workload, &error)) {
            cr_expect_eq(number("SELECT warp_insts FROM runs"), workload.warp_insts, "seed %u", seed);
        } else {
            assert_contains(error.message, "the trace cannot go on");
            stuck++;
        }
    }
    cr_expect(stuck > 0 && stuck < seed_count(40), "%u were stuck", stuck);
}

#define ALL_BUT_ISSUES                                                                                    \
    "SELECT * FROM kernels; SELECT * FROM intervals; SELECT * FROM kernel_sms; SELECT * FROM latencies; " \
    "SELECT * FROM kernel_channels; SELECT * FROM instructions; SELECT * FROM waits;"

static const char *all_results(void)
{
    return rows(ALL_BUT_ISSUES "SELECT * FROM issues");
}

/* The tests with cycles worked out by hand read the log of issues, and so run the general form of the issue loop. */
Test(property, the_issue_loop_for_the_usual_sm_agrees_with_the_one_that_logs)
{
    FOR_EACH_SEED(24)
    {
        struct workload workload;
        generate(&workload, seed, WELL_SYNCHRONIZED, 8);
        add_setting(&workload, "gpu.sms=1");
        add_setting(&workload, "sm.schedulers=4");
        add_setting(&workload, "sm.warps=64");
        add_setting(&workload, "sm.blocks=8");
        run(&workload, seed);
        const char *unlogged = rows(ALL_BUT_ISSUES);
        workload.options.log_until_cycle = INT64_MAX;
        run(&workload, seed);
        cr_expect_eq(number("SELECT count(*) FROM issues"), workload.warp_insts, "seed %u", seed);
        cr_expect(strcmp(rows(ALL_BUT_ISSUES), unlogged) == 0, "seed %u", seed);
    }
}

Test(property, modules_keep_the_laws_and_the_same_results_on_any_number_of_threads)
{
    static const char *const choices[] = {
        "l1.prefetcher=stride",     "l2.prefetcher=next-line", "l1.replacement=srrip",    "l2.replacement=srrip",
        "sm.scheduler=ccws",        "dram.scheduler=bliss",    "dram.mapping=whole-rows", "l1.translation=tlb",
        "gpu.placement=neighbours", "l1.prefetcher=next-line"};
    FOR_EACH_SEED(8)
    {
        struct workload workload;
        generate(&workload, seed, WELL_SYNCHRONIZED, 24);
        add_setting(&workload, "gpu.sms=12");
        for (uint32_t i = 0; i < sizeof choices / sizeof *choices; i++)
            if ((seed + 1) * 2654435761U >> (16 + i) & 1)
                add_setting(&workload, choices[i]);
        run(&workload, seed);
        cr_expect_eq(number("SELECT warp_insts FROM runs WHERE status = 'complete'"), workload.warp_insts);
        EXPECT_NONE(breaches);
        const char *alone = all_results();
        workload.options.threads = 2 + seed % 3;
        run(&workload, seed);
        cr_expect(strcmp(all_results(), alone) == 0, "seed %u", seed);
    }
}

Test(property, results_are_the_same_for_any_number_of_threads)
{
    FOR_EACH_SEED(4)
    {
        struct workload workload;
        generate(&workload, seed, WELL_SYNCHRONIZED, 40);
        add_setting(&workload, "gpu.sms=16"); /* enough work for threads to be used */
        workload.options.log_until_cycle = 2000;
        run(&workload, seed);
        const char *alone = all_results();
        workload.options.threads = 2 + seed % 3;
        run(&workload, seed);
        cr_expect(strcmp(all_results(), alone) == 0, "seed %u", seed);
    }
}

Test(property, totals_do_not_depend_on_what_is_stored)
{
    const char *totals = "SELECT counter, value FROM kernel_counters; "
                         "SELECT cycles, printf('%.9e %.9e %.9e', energy_j, min_w, max_w) FROM kernels";
    FOR_EACH_SEED(6)
    {
        struct workload workload;
        generate(&workload, seed, WELL_SYNCHRONIZED, 8);
        add_setting(&workload, "clock.sample_cycles=200");
        run(&workload, seed);
        const char *by_sample = rows(totals);
        workload.options.interval_cycles = seed % 3 ? UINT64_C(200) * (2 + seed % 7) : WW_INTERVAL_KERNEL;
        workload.options.interval_units = seed % 2;
        run(&workload, seed);
        cr_expect(strcmp(rows(totals), by_sample) == 0, "seed %u", seed);
    }
}

/* The share by which its cycles move. */
static double effect_of_halving_the_window(struct workload *workload, uint32_t seed)
{
    add_setting(workload, "cluster.latency_cycles=150"); /* no window is longer than either of these */
    add_setting(workload, "launch.block_latency_cycles=150");
    add_setting(workload, "gpu.window_cycles=70");
    run(workload, seed);
    const double cycles = number("SELECT cycles FROM runs");
    add_setting(workload, "gpu.window_cycles=35");
    run(workload, seed);
    return fabs(number("SELECT cycles FROM runs") / cycles - 1);
}

/* One changed cycle can reorder all that follows in a short kernel, so the rule holds for the mean, and for any seeds.
 */
Test(property, halving_the_window_moves_a_kernel_on_a_real_gpu_by_under_half_a_percent_on_average)
{
    double mean = 0;
    FOR_EACH_SEED(30)
    {
        struct workload workload;
        generate(&workload, seed, WELL_SYNCHRONIZED, 24);
        workload.options = (ww_run_options){.model = "gv100", .kernels = "1", .settings = workload.settings};
        add_setting(&workload, "model.architecture=90");
        add_setting(&workload, "launch.latency_cycles=0");
        add_setting(&workload, seed % 2 ? "l1.miss_registers=16" : "l1.miss_registers=256");
        mean += effect_of_halving_the_window(&workload, seed) / seed_count(30);
    }
    cr_expect_lt(mean, 0.005, "%.4f", mean);
}

/* The rest of a kernel's last window passes uncounted, so the next meets DRAM at another point of its refresh; and on
 * a small machine one changed cycle can reorder all that follows. */
Test(property, halving_the_window_moves_a_run_on_any_gpu_by_under_one_percent_on_average)
{
    double mean = 0;
    FOR_EACH_SEED(24)
    {
        struct workload workload;
        generate(&workload, seed, WELL_SYNCHRONIZED, 12);
        add_setting(&workload, "gpu.concurrent_kernels=1");
        mean += effect_of_halving_the_window(&workload, seed) / seed_count(24);
    }
    cr_expect_lt(mean, 0.01, "%.4f", mean);
}
