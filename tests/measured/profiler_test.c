#include "measured/pairing.h"
#include "support/program.h"
#include "support/scratch.h"
#include <criterion/criterion.h>
#include <math.h>

static struct profile profile;
static ww_error error;

static void free_profile(void)
{
    profile_free(&profile);
}

TestSuite(profiler, .fini = free_profile);

static const double *parse(const char *text)
{
    cr_assert(profile_recognizes(text));
    cr_assert(profile_parse(&profile, "p.csv", text, &error), "%s", error.message);
    return profile.kernels.items[0].at;
}

static struct pairing pairing;

/* The cycles in each launch's row, or "-" where it has none. Launches without a number are numbered in order. */
static const char *cycles_of(struct paired_launch *launches, size_t count)
{
    for (uint32_t i = 0; i < count; i++)
        launches[i].number = launches[i].number ? launches[i].number : i + 1;
    cr_assert(profile_pair(&profile, launches, count, &pairing, &error));
    const char *text = "";
    for (size_t i = 0; i < count; i++)
        text = text_of("%s %s", text, launches[i].row ? text_of("%g", launches[i].row->at[MEASURE_cycles]) : "-");
    return text + 1;
}

#define LAUNCH(...)         \
    {                       \
        .name = __VA_ARGS__ \
    }
#define expect_cycles(wanted, ...)                                                 \
    do {                                                                           \
        struct paired_launch launches[] = {__VA_ARGS__};                           \
        const char *got = cycles_of(launches, sizeof launches / sizeof *launches); \
        cr_assert_str_eq(got, wanted);                                             \
    } while (0)

#define HEADER "ID,Kernel Name,gpc__cycles_elapsed.max\n"

Test(profiler, a_raw_page_is_scaled_by_its_row_of_units)
{
    const double *at =
        parse("==PROF== Connected to process 7 (a, b)\n"
              "ID,Kernel Name,Grid Size,gpu__time_duration.sum,dram__bytes_read.sum,gpc__cycles_elapsed.max\n"
              ",,,usecond,Kbyte,cycle\n"
              "0,add,\"(2, 1, 1)\",4,64,\"5,774\"\n");
    cr_assert_float_eq(at[MEASURE_seconds], 4e-6, 1e-18);
    cr_assert_eq(at[COUNTER_dram_reads], 2000);
    cr_assert_eq(at[MEASURE_cycles], 5774);
    cr_assert(isnan(at[COUNTER_dram_writes]));
}

Test(profiler, a_second_row_of_units_does_not_hide_the_profilers)
{
    cr_assert_eq(parse("ID,Kernel Name,Duration\n-,,-\n,,nsecond\n0,add,2720\n")[MEASURE_seconds], 2.72e-6);
}

Test(profiler, a_details_page_is_gathered_by_launch)
{
    const double *at = parse("ID,Kernel Name,Section Name,Metric Name,Metric Unit,Metric Value\n"
                             "0,add,SOL,Elapsed Cycles,cycle,100\n"
                             "1,add,SOL,Elapsed Cycles,cycle,200\n"
                             "0,add,SOL,Duration,ms,2\n"
                             "0,add,Launch,Function Cache Configuration,,CachePreferNone\n"
                             "0,add,Metrics,dram__sectors_read.sum,sector,n/a\n");
    cr_assert_eq(profile.kernels.count, 2);
    cr_assert_eq(at[MEASURE_cycles], 100);
    cr_assert_float_eq(at[MEASURE_seconds], 0.002, 1e-15);
    cr_assert(isnan(at[COUNTER_dram_reads]));
}

Test(profiler, hits_and_misses_follow_from_nvprofs_rates)
{
    const double *at =
        parse("Device,Kernel,l2_tex_read_transactions,l2_tex_read_hit_rate\n,,,%\nGTX,_Z3addPf,80,25.0\n");
    cr_assert_eq(at[COUNTER_l2_read_hits], 20);
    cr_assert_eq(at[COUNTER_l2_read_misses], 60);
    cr_assert_eq(profile.including[COUNTER_l2_read_hits], COUNTER_l2_read_merges);
}

Test(profiler, nvprofs_summaries_of_events_and_metrics_are_joined)
{
    const double *at =
        parse("==1== Event result:\nDevice,Kernel,Invocations,Event Name,Min,Max,Avg,Total\n"
              "GTX,add(float*),2,elapsed_cycles_sm,100,300,200,400\n"
              "==1== Metric result:\nDevice,Kernel,Invocations,Metric Name,Metric Description,Min,Max,Avg\n"
              "GTX,add(float*),2,sm_efficiency,Activity,10%,90%,50.0%\n");
    cr_assert(profile.is_summary);
    cr_assert_eq(at[COUNTER_active_sm_cycles], 100);
}

Test(profiler, nvprofs_timeline_leaves_out_copies)
{
    const double *at = parse("Start,Duration,Grid X,Grid Y,Grid Z,Device,Name\nms,us,,,,,\n"
                             "1.0,9.0,,,,GTX,[CUDA memcpy HtoD]\n2.0,3.0,4,2,1,GTX,add(float*) [112]\n");
    cr_assert_eq(at[COUNTER_blocks], 8);
    expect_cycles("nan", LAUNCH("_Z3addPf"));
}

Test(profiler, launches_are_matched_by_name_and_then_in_order)
{
    parse(HEADER "0,void ns::add<int>(T1 *),1\n1,void ns::add<float>(T1 *),2\n2,mul,3\n3,mul,4\n");
    expect_cycles("2 3 4", LAUNCH("_ZN2ns3addIfEEvPT_"), LAUNCH("_Z3mulIiEvPT_"), LAUNCH("_Z3mulIfEvPT_"));
    cr_assert_not(pairing.rows_reused);
    expect_cycles("3 4 3", LAUNCH("mul"), LAUNCH("mul"), LAUNCH("mul"));
    cr_assert(pairing.rows_reused);
}

Test(profiler, an_overload_takes_its_own_row_or_none)
{
    parse(HEADER "0,scale(float *),1\n1,scale(const float *),2\n2,\"scale(const double *, int)\",3\n");
    expect_cycles("3 2 1 -", LAUNCH("_Z5scalePKdi"), LAUNCH("_Z5scalePKf"), LAUNCH("_Z5scalePf"), LAUNCH("_Z5scalePi"));
}

Test(profiler, nsights_spelling_of_namespaces_and_template_values_is_understood)
{
    parse(HEADER "0,unnamed>::f(float),1\n1,<unnamed>::g(),2\n2,\"void b::h<(unsigned int)4, (bool)0>()\",3\n"
                 "3,\"void h<4, 1>()\",4\n");
    expect_cycles("4 3 2 1", LAUNCH("_ZN1a1b1hILj4ELb1EEEvv"), LAUNCH("_ZN1a1b1hILj4ELb0EEEvv"),
                  LAUNCH("_ZN12_GLOBAL__N_11gEv"), LAUNCH("_ZN12_GLOBAL__N_11fEf"));
}

Test(profiler, a_chosen_launch_keeps_its_row_or_is_refused)
{
    parse(HEADER "0,add,1\n1,mul,2\n2,add,3\n3,add,4\n");
    expect_cycles("3", LAUNCH("add", .number = 3));
    expect_cycles("1 3 4", LAUNCH("add", .number = 5), LAUNCH("add", .number = 6), LAUNCH("add", .number = 7));
    expect_cycles("-", LAUNCH("add", .number = 9));
    assert_contains(pairing.why.message, "any of 3 rows could be that of launch 9");
}

Test(profiler, nsights_summary_has_an_entry_for_each_shape)
{
    parse("Kernel Name,Block Size,Grid Size,Invocations,Metric Name,Metric Unit,Minimum,Maximum,Average\n"
          "add,\"(32, 1, 1)\",\"(2, 1, 1)\",2,Elapsed Cycles,cycle,1,9,5\n"
          "add,\"(32, 1, 1)\",\"(8, 1, 1)\",1,Elapsed Cycles,cycle,7,7,7\n");
    const struct launch_shape small = {{2, 1, 1}, {32, 1, 1}}, large = {{8, 1, 1}, {32, 1, 1}};
    expect_cycles("7 5 5", LAUNCH("add", .shape = large), LAUNCH("add", .shape = small), LAUNCH("add", .shape = small));
    cr_assert_not(pairing.rows_reused || pairing.shapes_differ);
    expect_cycles("5", LAUNCH("add"));
    cr_assert(pairing.shapes_differ);
}

Test(profiler, the_full_sets_rates_give_flops_and_resident_warps)
{
#define RATE(op) ",smsp__sass_thread_inst_executed_op_" op "_pred_on.sum.per_cycle_elapsed"
    const double *at = parse("ID,Kernel Name,gpc__cycles_elapsed.max,sm__cycles_active.avg,launch__sm_count,"
                             "sm__warps_active.avg.per_cycle_active" RATE("fadd") RATE("fmul")
                                 RATE("ffma") "\n0,add,1000,500,4,8,1,2,3.5\n");
    cr_assert_eq(at[COUNTER_fp32_flops], 1000 * (1 + 2 + 2 * 3.5));
    cr_assert_eq(at[COUNTER_resident_warp_cycles], 8 * 500 * 4);
}

Test(profiler, the_programs_own_output_before_the_export_is_passed_over)
{
    const char *output = "";
    for (int line = 0; line < 200; line++)
        output = text_of("%sDevice,ID;\"step %d\n", output, line);
    cr_assert_eq(parse(text_of("%s\"ID\",\"Kernel Name\",\"Elapsed Cycles\"\n0,add,7\n", output))[MEASURE_cycles], 7);
    cr_assert_eq(profile.kernels.items[0].line, 202);
}

Test(profiler, a_kernel_with_no_row_lists_the_candidates)
{
    parse(HEADER "0,add,1\n1,_Z3mulPi,2\n2,add,3\n");
    expect_cycles("-", LAUNCH("_Z3mulPf"));
    cr_assert_str_eq(pairing.why.message, "p.csv: has no row for kernel '_Z3mulPf'; it has 'add', 'mul(int*)'");
}

Test(profiler, a_bad_value_or_an_export_without_our_metrics_is_refused)
{
    cr_assert_not(profile_parse(&profile, "p.csv", "ID,Kernel Name,dram__sectors_read.sum\n0,add,-3\n", &error));
    assert_contains(error.message, "p.csv:2: column 'dram__sectors_read.sum': -3 is negative");
    cr_assert_not(profile_parse(&profile, "p.csv", "ID,Kernel Name,other\n0,add,3\n", &error));
    assert_contains(error.message, "none of the metrics");
}

Test(profiler, accelwattchs_counter_file_is_not_taken_for_an_export)
{
    cr_assert_not(profile_recognizes("Benchmark,Kernel,L1_RH\na,b,1\n"));
}
