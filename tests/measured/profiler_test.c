#include "measured/profiler.h"
#include "support/program.h"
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

static double cycles_of_next(const char *traced_name)
{
    const struct profiled_kernel *kernel = profile_take(&profile, traced_name, &error);
    cr_assert(kernel, "%s", error.message);
    return kernel->at[MEASURE_cycles];
}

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
    cr_assert(profile_take(&profile, "_Z3addPf", &error));
}

Test(profiler, launches_are_matched_by_whole_name_and_then_in_order_by_function)
{
    parse("ID,Kernel Name,gpc__cycles_elapsed.max\n0,void ns::add<int>(int *),1\n1,void ns::add<float>(float "
          "*),2\n2,mul,3\n3,mul,4\n");
    cr_assert_eq(cycles_of_next("_ZN2ns3addIfEEvPf"), 2);
    cr_assert_eq(cycles_of_next("_Z3mulIiEvPT_"), 3);
    cr_assert_eq(cycles_of_next("_Z3mulIfEvPT_"), 4);
    cr_assert_not(profile.ran_out);
    cr_assert_eq(cycles_of_next("_Z3mulIiEvPT_"), 3);
    cr_assert(profile.ran_out);
}

Test(profiler, a_kernel_with_no_row_lists_the_candidates)
{
    parse("ID,Kernel Name,gpc__cycles_elapsed.max\n0,add,1\n1,_Z3mulPi,2\n2,add,3\n");
    cr_assert_null(profile_take(&profile, "_Z3mulPf", &error));
    cr_assert_str_eq(error.message, "p.csv: has no row for kernel '_Z3mulPf'; it has 'add', 'mul(int*)'");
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
