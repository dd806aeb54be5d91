#include "power/runs.h"

static const char two_kernels[] = "kernel _Z4fillPf; R1 = LDG.E R2 @0x1000+4; 3x R1 = FADD R1; EXIT;"
                                  "kernel _Z3sumPfi; 5x R1 = IADD3 R1; EXIT";

#define HW_PERF                                                                     \
    "Benchmark,Kernel,L2_RM,DRAM_Rd,NOC,Num_Idle_SMs,Elapsed_Cycles,Chip Voltage\n" \
    "app,_Z4fillPf,700,1000,1400,20,2000.4,1.0\n"                                   \
    "app,_Z3sumPfi,0,50,0,79,3000,0.9\n"

#define RUN_WITH(text, ...) RUN(two_kernels, "--hw-counters", scratch_file("hw.csv", text), __VA_ARGS__)
#define MEASURED(text) successful(RUN_WITH(text, "--model", "gv100"))

Test(hardware_counters, accelwattchs_table_gives_its_counters_and_the_replay_the_rest)
{
    MEASURED(HW_PERF);
    assert_kernel(1, "cycles, dram_reads, l2_read_misses, idle_sm_cycles, fp_lanes", "2000|1000|700|40000|96");
    assert_kernel(2, "start_cycle, cycles, dram_reads, int_lanes", "2000|3000|50|160");
    assert_near(sql_number(DATABASE, "SELECT sum(energy_j) FROM interval_power"),
                sql_number(DATABASE, "SELECT energy_j FROM runs"), 1e-12);
}

Test(hardware_counters, the_watts_follow_from_the_measured_counts_and_length)
{
    const char *energies = scratch_file("e.csv", ENERGY_FILE "dram,,dram_reads,2,nJ,\nidle,,idle_sm_cycles,1,W,\n");
    successful(RUN_WITH(HW_PERF, "--energies", energies));
    assert_near(kernel_watts(1), 1000 * 2e-9 * 1447e6 / 2000 + 20, 1e-9);
    assert_near(kernel_watts(2), 50 * 2e-9 * 0.81 * 1447e6 / 3000 + 79 * 0.9, 1e-9);
}

Test(hardware_counters, an_nsight_export_names_kernels_in_its_own_way)
{
    MEASURED("\"ID\",\"Kernel Name\",\"gpc__cycles_elapsed.max\",\"dram__bytes_read.sum\"\n"
             "\"\",\"\",\"cycle\",\"Kbyte\"\n"
             "\"0\",\"fill(float *)\",\"4,000\",\"32\"\n"
             "\"1\",\"sum(float *, int)\",\"5,000\",\"64\"\n");
    assert_kernel(1, "cycles, dram_reads, voltage", "4000|1000|1.0");
    assert_kernel(2, "cycles, dram_reads", "5000|2000");
}

Test(hardware_counters, an_nvprof_export_sums_cycles_over_the_sms)
{
    MEASURED("==7== Profiling result:\n"
             "\"Device\",\"Kernel\",\"elapsed_cycles_sm\",\"dram_read_transactions\"\n"
             "\"Quadro GV100 (0)\",\"fill(float*)\",320000,11\n"
             "\"Quadro GV100 (0)\",\"sum(float*, int)\",400000,22\n");
    assert_kernel(1, "cycles, dram_reads", "4000|11");
    assert_kernel(2, "cycles, dram_reads", "5000|22");
}

Test(hardware_counters, each_counter_can_come_from_the_replay_under_either_name)
{
    RUN_OK(two_kernels, "--model", "gv100");
    const double replayed_cycles = kernel_number(1, "cycles");
    successful(RUN_WITH(HW_PERF, "--from-replay", "DRAM_Rd,cycles"));
    assert_kernel(1, "dram_reads, l2_read_misses", "4|700");
    assert_near(kernel_number(1, "cycles"), replayed_cycles, 0);
    successful(RUN_WITH(HW_PERF, "--from-replay", "l2_read_misses,voltage"));
    assert_kernel(1, "dram_reads, l2_read_misses", "1000|4");
    assert_kernel(2, "voltage", "1.0");
}

Test(hardware_counters, hybrid_takes_l2_and_the_crossbar_from_the_replay)
{
    successful(RUN_WITH(HW_PERF, "--from-replay", "hybrid"));
    assert_kernel(1, "dram_reads, l2_read_misses, crossbar_flits < 10", "1000|4|1");
}

Test(hardware_counters, a_misspelt_counter_gets_the_nearest_name)
{
    assert_refused(RUN_WITH(HW_PERF, "--from-replay", "dram_raeds"), "the nearest is 'dram_reads'");
}

Test(hardware_counters, a_kernel_without_a_row_is_refused_with_the_candidates)
{
    MEASURED(HW_PERF);
    const struct outcome outcome =
        RUN_WITH("Kernel,Elapsed_Cycles\n_Z4fillPf,2000\n_Z5otherv,3000\n", "--model", "gv100");
    assert_refused(outcome, "_Z3sumPfi");
    assert_contains(outcome.err, "'other");
    cr_assert_eq(sql_number(DATABASE, "SELECT count(*) FROM runs"), 1);
}

Test(hardware_counters, a_spreadsheets_row_of_totals_serves_no_kernel)
{
    const char *text = "Benchmark,Kernel,Elapsed_Cycles\napp,_Z4fillPf,2000\nTotal,,2000\n";
    assert_contains(RUN_WITH(text, "--model", "gv100").err, "hw.csv:3: column 'Benchmark': 'Total' is no measurement");
}

Test(hardware_counters, a_kernel_in_two_benchmarks_needs_a_choice)
{
    const char *table = HW_PERF "big,_Z4fillPf,0,7,0,0,9000,1\nbig,_Z3sumPfi,0,8,0,0,9000,1\n";
    assert_refused(RUN_WITH(table, "--model", "gv100"), "--hw-benchmark");
    successful(RUN_WITH(table, "--hw-benchmark", "big"));
    assert_kernel(2, "dram_reads", "8");
}

Test(hardware_counters, a_bad_value_is_named_by_row_and_column)
{
    for (const char *const *bad = (const char *const[]){"-1", "", "many", NULL}; *bad; bad++) {
        const struct outcome outcome =
            RUN_WITH(text_of(HW_PERF "app,_Z5otherv,0,%s,0,0,1,1\n", *bad), "--model", "gv100");
        assert_refused(outcome, "hw.csv:4");
        assert_contains(outcome.err, "DRAM_Rd");
    }
}

Test(hardware_counters, pricing_again_keeps_the_measured_voltage_unless_one_is_set)
{
    MEASURED(HW_PERF);
    const double watts = kernel_watts(2);
    WARPWATT_OK("power", "--run", "1", "--db", DATABASE, "--set", "power.voltage=0.8");
    assert_kernel(2, "voltage", "0.8");
    WARPWATT_OK("power", "--run", "2", "--db", DATABASE, "--set", "power.voltage=0");
    assert_kernel(2, "voltage", "0.9");
    assert_near(kernel_watts(2), watts, 1e-12);
}

Test(hardware_counters, a_launch_that_is_replayed_alone_keeps_its_row)
{
    const char *export =
        scratch_file("ncu.csv", "ID,Kernel Name,gpc__cycles_elapsed.max\n0,k,6000\n1,k,7000\n2,k,8000\n");
    RUN_OK("kernel k; EXIT; kernel k; EXIT; kernel k; EXIT", "--hw-counters", export, "--kernels", "2", "--repeat",
           "3");
    assert_kernel(1, "cycles", "7000");
    assert_kernel(3, "cycles", "7000");
}
