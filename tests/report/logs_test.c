/* The reports in other programs' formats. */
#include "report/fixture.h"

#include <archive.h>
#include <sqlite3.h>

TestSuite(report_logs, .init = fixture_make);

static const char *unzipped_report(const char *name, const char *file)
{
    static char text[1 << 16];
    struct archive_entry *entry;
    struct archive *archive = archive_read_new();
    REPORT(name, "-o", scratch_path(file));
    archive_read_support_filter_gzip(archive);
    archive_read_support_format_raw(archive);
    cr_assert_eq(archive_read_open_filename(archive, scratch_path(file), 4096), ARCHIVE_OK);
    cr_assert_eq(archive_read_next_header(archive, &entry), ARCHIVE_OK);
    cr_assert_eq(archive_filter_code(archive, 0), ARCHIVE_FILTER_GZIP);
    const int length = (int)archive_read_data(archive, text, sizeof text);
    archive_read_free(archive);
    return text_of("%.*s", length, text);
}

Test(report_logs, an_output_that_ends_in_gz_is_compressed)
{
    cr_assert_str_eq(unzipped_report("power", "power.csv.gz"), REPORT_CSV("power"));
}

Test(report_logs, accelsim_totals_run_on_from_kernel_to_kernel)
{
    const char *log = REPORT("accelsim");
    assert_contains(log, "kernel_name = first_code\nkernel_launch_uid = 1\n");
    assert_contains(log, "gpu_sim_cycle = 3000\ngpu_sim_insn = 19200\ngpu_ipc =       6.4000\n"
                         "gpu_tot_sim_cycle = 4000\ngpu_tot_sim_insn = 32000\n");
    assert_contains(log, "    L2_cache_stats_breakdown[GLOBAL_ACC_R][TOTAL_ACCESS] = 12000\n");
    assert_contains(log, "0 days, 1 hrs, 2 min, 5 sec (3725 sec)\ngpgpu_simulation_rate = 8 (inst/sec)\n");
    assert_contains(log, "x\nGPGPU-Sim: *** exit detected ***\n");
}

Test(report_logs, accelwattch_report_has_the_mean_and_the_extreme_samples)
{
    const char *log = REPORT("accelwattch");
    cr_assert_eq(strstr(log, "kernel_name = first_code \nkernel_launch_uid = 1 \n\nKernel Average Power Data:\n"
                             "kernel_avg_power = 20\ngpu_avg_RFP, = 10\ngpu_avg_DRAMP, = 0\ngpu_avg_CONSTP = 10\n"
                             "gpu_avg_TOT_INST, = 200\ngpu_avg_FP_INT, = 200\n"),
                 log, "%s", log);
    assert_contains(log, "gpu_avg_IDLE_CORE_N, = 1\n");
    assert_contains(log, "gpu_tot_INT_ACC, = 14987.7\n");
    assert_contains(log, "kernel_max_power = 30\ngpu_max_RFP, = 20\n");
    assert_contains(log, "gpu_min_IDLE_CORE_N, = 2\n");
    assert_contains(log, "gpu_tot_avg_power = 42.5\ngpu_tot_max_power = 50\ngpu_tot_min_power = 10\n\n\n");
}

Test(report_logs, accelwattch_traces_have_a_row_for_each_interval)
{
    const char *power = REPORT("accelwattch-power-trace"), *metrics = REPORT("accelwattch-metric-trace");
    cr_assert_str_eq(line_of(power, 1), "power,RFP,DRAMP,CONSTP");
    cr_assert_str_eq(line_of(power, 3), "30.000000,20.000000,0.000000,10.000000,");
    cr_assert_eq(count_of_parts(metrics, "\n"), 9);
    cr_assert_eq(count_of_parts(line_of(metrics, 2), ","), 44);
    assert_cell(metrics, 2, "REG_RD", 10000);
    assert_cell(metrics, 3, "MEM_RD", 2000);
}

Test(report_logs, accelwattch_steady_states_count_in_samples)
{
    const char *states = REPORT("accelwattch-steady");
    cr_assert_eq(count_of_parts(states, "\n"), 2);
    assert_contains(states, "\n2,8,50.000000,6.400000,100.000000,");
    assert_cell(states, 1, "MEM_RD", 2000);
}

Test(report_logs, perfetto_is_json_with_a_track_for_each_stream)
{
    fixture_change("UPDATE codes SET name = 'a\"\\' || char(10, 155) WHERE code_id = 1");
    char *sql =
        sqlite3_mprintf("SELECT group_concat(value ->> 'tid'), sum(value ->> 'dur'), sum(value ->> '$.args.dram') "
                        "FROM json_each(%Q, '$.traceEvents') WHERE value ->> 'ph' <> 'M'",
                        REPORT("perfetto"));
    cr_assert_str_eq(sql_text(fixture_path(), sql), "2,3|4.0|240");
    sqlite3_free(sql);
}

Test(report_logs, aerialvision_restarts_its_counts_with_each_kernel)
{
    const char *log = unzipped_report("aerialvision", "visual.log");
    assert_contains(log, "globalcyclecount: 1000\nglobalinsncount: 12800\nglobaltotinsncount: 0\n"
                         "globalcyclecount: 500\nglobalinsncount: 3200\nglobaltotinsncount: 12800\n");
    assert_contains(log, "WarpDivergenceBreakdown: 0 950 0 0 0 0 0 0 0 0 50\n");
    assert_contains(log, "LDmemlatdist: 0 0 0 20 0 30 0 0 0 250 0 0 0 0 0\n");
    cr_assert_eq(count_of_parts(log, "WarpIssueDynamicIdBreakdown: 0\n"), 8);
    cr_assert_eq(count_of_parts(log, ": "), count_of_parts(log, "\n"));
}

Test(report_logs, aerialvision_fills_in_the_units_that_were_idle)
{
    fixture_change(
        "INSERT INTO interval_sms (run_id, start_cycle, sm, thread_insts) VALUES (1, 500, 1, 64), (1, 1000, 0, 32);"
        "INSERT INTO interval_channels (run_id, start_cycle, channel, dram_busy_cycles) VALUES (1, 0, 1, 250);"
        "INSERT INTO interval_pcs VALUES (1, 500, 1, 4096, 2)");
    const char *log = unzipped_report("aerialvision", "visual.log.gz");
    assert_contains(log, "shaderinsncount: 0 64\n");
    cr_assert_eq(count_of_parts(log, "shaderinsncount: 32 64\n"), 6);
    cr_assert_eq(count_of_parts(log, "dramutil: 0 0\n"), 8);
    assert_contains(log, "dramutil: 1 50\n");
    assert_contains(log, "CFLog00: 0 0\nCFLog01: 1 64\n");
}

Test(report_logs, the_page_keeps_the_peak_of_the_intervals_that_it_merges)
{
    fixture_change("UPDATE runs SET cycles = 4e7; UPDATE intervals SET energy_j = 1e-3 WHERE start_cycle = 1500");
    const char *pieces = strstr(REPORT("html"), "data-name=\"pieces\"");
    assert_contains(line_of(pieces, 4), "[2,1e-06,3e-06,2000,2000,");
}
