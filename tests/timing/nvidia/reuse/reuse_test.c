/* What a tolerance reuses, what it does not, and that its bound holds. */
#include "timing/nvidia/reuse/application.h"

#include "property/generate.h"
#include <math.h>

#define DB APPLICATION_DB
#define LAUNCH(...) application_launch((struct made_launch){__VA_ARGS__})

TestSuite(reuse, .timeout = 600);

/* Returns the share of blocks that were reused. */
static double assert_within_bound(void)
{
    const struct comparison found = application_compare(application_end(), "1");
    cr_assert(found.error_percent <= 1 && found.bound_percent <= 1.5 &&
                  (found.bound_percent > 0 || found.error_percent == 0),
              "%g against %g", found.error_percent, found.bound_percent);
    return found.reused_share;
}

static const char *layers(unsigned count)
{
    application_begin(1);
    for (unsigned layer = 0; layer < count; layer++) {
        LAUNCH(.code = 1, .blocks = 16, .loops = 8, .flops = 4, .input = 1000 + 32 * layer, .output = 0);
        LAUNCH(.code = 2, .blocks = 8, .loops = 2, .flops = 12, .input = 0, .output = 100);
    }
    return scratch_path("kernelslist.g");
}

Test(reuse, launches_whose_addresses_only_shift_are_replayed_a_few_times_and_marked)
{
    layers(100);
    cr_assert_gt(assert_within_bound(), 0.75);
    assert_row(DB,
               "SELECT count(*) FROM kernels k JOIN kernels o ON o.run_id = 2 AND o.kernel_id = k.reused_from"
               " WHERE k.run_id = 2 AND (o.reused_from NOTNULL OR o.cycles != k.cycles OR o.code_id != k.code_id)",
               "0");
    assert_row(DB, "SELECT group_concat(coalesce(tolerance_percent, '-') || ' ' || caveats) FROM run_summary",
               "- 0,1.0 1");
    assert_contains(sql_text(DB, "SELECT caveat FROM caveats"), "with 95% confidence");
}

Test(reuse, results_are_the_same_packed_or_not_on_any_threads_in_a_sweep_and_priced_again)
{
    layers(40);
    const char *text = application_end(), *packed = scratch_path("layers.wwt");
    WARPWATT_OK("pack", text, "-o", packed);
    WARPWATT_OK("run", text, "--db", DB, "--tolerance", "1", "--threads", "1");
    WARPWATT_OK("run", text, "--db", DB, "--tolerance", "1", "--threads", "3");
    WARPWATT_OK("run", packed, "--db", DB, "--tolerance", "1", "--threads", "3");
    WARPWATT_OK("sweep", packed, "--db", DB, "--tolerance", "1");
    WARPWATT_OK("power", "--run", "1", "--db", DB);
    assert_row(DB,
               "SELECT count(*), error_bound_percent > 0 FROM runs GROUP BY cycles, round(energy_j, 12), "
               "error_bound_percent, options",
               "5|1");
    assert_row(DB, "SELECT 1 FROM kernels GROUP BY kernel_id, cycles, reused_from HAVING count(*) != 5", "");
}

Test(reuse, every_report_of_a_run_works)
{
    layers(30);
    application_compare(application_end(), "2");
    for (const char *const *name =
             (const char *[]){"kernels", "power", "intervals", "instructions", "stalls", "memory", "sms", "channels",
                              "latency", "extremes", "limits", "waits", "perfetto", "accelsim", "html", NULL};
         *name; name++)
        cr_assert_str_not_empty(WARPWATT_OK("report", *name, "--db", DB), "%s", *name);
    assert_contains(WARPWATT_OK("diff", "1", "2", "--db", DB), "step1");
}

Test(reuse, the_same_launch_on_data_in_l2_and_on_new_data_are_two_groups)
{
    application_begin(1);
    for (unsigned i = 0; i < 120; i++)
        LAUNCH(.blocks = 16, .loops = 8, .flops = 1, .input = 1000 + 32 * (i < 60 ? 0 : i));
    cr_assert_gt(assert_within_bound(), 0.6);
    cr_assert_gt(sql_number(DB, "SELECT 1.0 * b.cycles / a.cycles FROM kernels a, kernels b"
                                " WHERE a.run_id = 2 AND a.kernel_id = 59 AND b.run_id = 2 AND b.kernel_id = 119"),
                 1.1);
}

Test(reuse, a_launch_after_reused_ones_finds_their_data_in_l2_and_not_what_they_evicted)
{
    application_begin(1);
    LAUNCH(.code = 1, .blocks = 16, .loops = 8, .input = 500);
    for (unsigned i = 0; i < 70; i++)
        LAUNCH(.code = 2, .blocks = 16, .loops = 8, .input = 1000 + 32 * i);
    LAUNCH(.code = 3, .blocks = 16, .loops = 8, .input = 1000 + 32 * 69);
    LAUNCH(.code = 4, .blocks = 16, .loops = 8, .input = 500);
    assert_within_bound();
    assert_row(DB, "SELECT count(reused_from) >= 3 FROM kernels WHERE run_id = 2 AND kernel_id BETWEEN 68 AND 71", "1");
    assert_row(DB, "SELECT group_concat(l2_read_misses) FROM kernels WHERE kernel_id > 71", "0,1024,0,1024");
}

Test(reuse, the_bound_holds_when_the_weights_that_each_token_reads_barely_fit_in_l2)
{
    for (unsigned layer_count = 6; layer_count <= 9; layer_count++) {
        application_begin(1);
        for (unsigned i = 0; i < 30 * layer_count; i++)
            LAUNCH(.blocks = 16, .loops = 8, .flops = 2, .input = 1000 + 32 * (i % layer_count));
        const struct comparison found = application_compare(application_end(), "1");
        cr_assert_leq(found.error_percent, found.bound_percent, "%u layers", layer_count);
        cr_assert_gt(found.reused_share, 0.3, "%u layers", layer_count);
    }
}

Test(reuse, a_reused_launch_shows_the_latencies_of_its_original)
{
    layers(20);
    assert_within_bound();
    const char *reused = sql_text(DB, "SELECT max(kernel_id) FROM kernels WHERE reused_from");
    const char *original = sql_text(DB, text_of("SELECT max(reused_from) FROM kernels WHERE kernel_id = %s", reused));
    const char *histogram = WARPWATT_OK("report", "latency-histogram", "--db", DB, "--kernel", reused);
    cr_assert_str_eq(histogram, WARPWATT_OK("report", "latency-histogram", "--db", DB, "--kernel", original));
    cr_assert_not_null(strpbrk(histogram, "123456789"));
}

Test(reuse, launches_of_a_graph_search_look_alike_and_are_not)
{
    application_begin(1);
    for (unsigned level = 0; level < 40; level++)
        LAUNCH(.blocks = 16, .loops = 1, .flops = 2, .input = 1000, .scatter_kib = 512,
               .more_loops = level < 20 ? level : 40 - level);
    cr_assert_lt(assert_within_bound(), 0.3);
}

Test(reuse, launches_that_differ_in_a_few_lanes_stand_for_each_other_and_keep_their_own_counts)
{
    application_begin(1);
    for (unsigned i = 0; i < 80; i++)
        LAUNCH(.blocks = 16, .loops = 8, .flops = 8, .input = 1000, .dropped_lanes = 2);
    cr_assert_gt(assert_within_bound(), 0.7);
    cr_assert_gt(sql_number(DB, "SELECT count(DISTINCT thread_insts) FROM kernels WHERE reused_from"), 5);
}

static double reused_of_one(struct made_launch launch)
{
    launch.blocks = 12000, launch.loops = 4, launch.flops = 6, launch.input = 10000;
    application_begin(1);
    application_launch(launch);
    return assert_within_bound();
}

Test(reuse, most_waves_of_a_long_launch_are_skipped_and_its_sms_still_add_up)
{
    cr_assert_gt(reused_of_one((struct made_launch){0}), 0.4);
    assert_row(DB,
               "SELECT abs(sum(s.warp_insts) - k.warp_insts) <= 2 FROM kernel_sms s JOIN kernels k USING (run_id) "
               "WHERE run_id = 2",
               "1");
}

Test(reuse, a_change_of_pace_within_a_launch_is_found)
{
    cr_assert_gt(reused_of_one((struct made_launch){.heavy_from = 6000}), 0.2);
    cr_assert_gt(reused_of_one((struct made_launch){.cached_until = 6000}), 0.2);
    cr_assert_gt(reused_of_one((struct made_launch){.giant = 11900}), 0.2);
}

Test(reuse, blocks_that_may_wait_for_each_other_are_all_replayed)
{
    cr_assert_eq(reused_of_one((struct made_launch){.is_fenced = true}), 0);
}

Test(reuse, is_refused_with_options_that_need_every_cycle)
{
    assert_contains(WARPWATT("run", TINY, "--db", DB, "--tolerance", "1", "--max-cycles", "99").err, "leave out one");
    cr_assert_eq(WARPWATT("run", TINY, "--db", DB, "--tolerance", "-1").status, 2);
}

static struct made_launch random_step(unsigned code, unsigned *state)
{
    const unsigned kind = rand_r(state) % 8;
    return (struct made_launch){.code = code,
                                .blocks = kind == 7 ? 400 : 1 + rand_r(state) % 40,
                                .loops = 1 + rand_r(state) % (kind == 7 ? 2 : 6),
                                .flops = rand_r(state) % 8,
                                .input = 200 * (uint64_t)(rand_r(state) % 4),
                                .output = 200 * (uint64_t)(rand_r(state) % 4),
                                .lane_stride = kind == 0 ? 1U << rand_r(state) % 5 : 0,
                                .scatter_kib = kind == 1 ? 16U << rand_r(state) % 7 : 0,
                                .more_loops = kind == 2 ? rand_r(state) % 4 : 0,
                                .dropped_lanes = kind == 3};
}

/* A few steps in a loop. Some walk on through memory, by a distance of their own. */
static const char *random_application(unsigned seed)
{
    enum { MOST_STEPS = 4 };
    unsigned state = seed * 7919 + 1, shifts[MOST_STEPS];
    struct made_launch steps[MOST_STEPS];
    const unsigned count = 1 + rand_r(&state) % MOST_STEPS, rounds = 10 + rand_r(&state) % 50;
    for (unsigned i = 0; i < count; i++) {
        steps[i] = random_step(i, &state);
        shifts[i] = rand_r(&state) % 2 ? 1 + rand_r(&state) % 60 : 0;
    }
    application_begin(seed);
    for (unsigned i = 0; i < rounds * count; i++) {
        application_launch(steps[i % count]);
        steps[i % count].input += shifts[i % count];
    }
    return application_end();
}

static const char *random_long_launch(unsigned seed)
{
    unsigned state = seed * 7919 + 1;
    struct made_launch launch = random_step(0, &state);
    launch.blocks = 3000 + rand_r(&state) % 6000;
    launch.input = 100000;
    launch.heavy_from = rand_r(&state) % 4 ? 0 : rand_r(&state) % launch.blocks;
    launch.cached_until = rand_r(&state) % 4 ? 0 : rand_r(&state) % launch.blocks;
    application_begin(seed);
    application_launch(launch);
    return application_end();
}

/* The bound is one of 95% confidence, so it may fail now and then, but never by much. */
static void assert_bound_mostly_holds(const char *(*make)(unsigned seed), unsigned seeds)
{
    unsigned misses = 0;
    double reused = 0;
    for (unsigned seed = 0; seed < seeds; seed++) {
        const struct comparison found = application_compare(make(seed), seed % 2 ? "1" : "3");
        cr_log_info("seed %u: error %.3f%%, bound %.3f%%, reused %.2f", seed, found.error_percent, found.bound_percent,
                    found.reused_share);
        cr_expect_leq(found.error_percent, 2 * fmax(found.bound_percent, seed % 2 ? 1 : 3), "seed %u", seed);
        misses += found.error_percent > found.bound_percent + 1e-9;
        reused += found.reused_share / seeds;
    }
    cr_assert_leq(misses, 1 + seeds / 20);
    cr_assert_gt(reused, 0.2);
}

Test(reuse, the_bound_holds_for_random_applications)
{
    assert_bound_mostly_holds(random_application, seed_count(8));
}

Test(reuse, the_bound_holds_for_random_long_launches)
{
    assert_bound_mostly_holds(random_long_launch, seed_count(4));
}
