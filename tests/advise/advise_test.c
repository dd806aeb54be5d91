#include "power/runs.h"

#define ADVISE(trace, ...) WARPWATT_OK("advise", trace, "--db", DATABASE, "--format", "csv", __VA_ARGS__)

/* One kernel that is all bank conflicts, and one that is all double-precision work. */
static const char two_kernels[] = "kernel conflicts; 8x warp; 20x pc=0x40 R1 = LDS R2 @0+128; FADD R1; EXIT;"
                                  "kernel doubles; 32x warp; 50x pc=0 R4 = DFMA R2 R2; EXIT";

static const char *best_for(const char *kernel, const char *columns)
{
    return sql_text(DATABASE, text_of("SELECT %s FROM advice WHERE kernel = '%s' ORDER BY seconds_saved DESC LIMIT 1",
                                      columns, kernel));
}

Test(advise, each_kernel_gets_the_change_that_it_needs)
{
    const char *rows = ADVISE(script_trace(two_kernels), "--model", "gv100");
    assert_contains(rows, "kernel,change,pc,source_line,opcode,time_saved_percent,energy_saved_percent");
    assert_contains(rows, "conflicts,no-bank-conflicts,0040,,LDS,");
    cr_assert_str_eq(best_for("conflicts", "change, pc"), "no-bank-conflicts|64");
    cr_assert_str_eq(best_for("doubles", "change"), "fp64-pipe");
    cr_assert_eq(sql_number(DATABASE, "SELECT count(*) FROM advice WHERE change = 'fuse' AND code_id IS NULL"), 1);
}

Test(advise, a_change_that_gains_nothing_is_tried_but_not_offered)
{
    ADVISE(script_trace(two_kernels), "--model", "gv100");
    cr_assert_str_eq(sql_text(DATABASE, "SELECT time_saved_percent = 0, helps FROM advice_trials "
                                        "WHERE change = 'fp64-pipe' AND code_id = 1"),
                     "1|0");
    cr_assert_eq(sql_number(DATABASE, "SELECT count(*) FROM advice_trials WHERE change GLOB 'tensor*'"), 0);
}

Test(advise, run_gives_the_saving_that_was_promised)
{
    const char *trace = script_trace(two_kernels);
    ADVISE(trace, "--model", "gv100");
    const double seconds = strtod(best_for("conflicts", "seconds_saved"), NULL);
    const double joules = strtod(best_for("conflicts", "joules_saved"), NULL);
    const double before_s = kernel_number(1, "seconds"), before_j = kernel_number(1, "energy_j");
    WARPWATT_OK("run", trace, "--model", "gv100", "--db", DATABASE, "--change",
                best_for("conflicts", "replace(options, '--change ', '')"));
    cr_assert_float_eq(before_s - kernel_number(1, "seconds"), seconds, 1e-9 * seconds);
    cr_assert_float_eq(before_j - kernel_number(1, "energy_j"), joules, 1e-9 * joules);
}

Test(advise, fewer_registers_are_offered_where_blocks_wait_for_room)
{
    const char *script = "kernel k registers=255";
    for (int block = 0; block < 4; block++)
        script = text_of("%s; block; 8x warp; 20x R1 = MUFU.RCP R1; EXIT", script);
    ADVISE(script_trace(script), "--model", "gv100", "--set", "gpu.sms=1");
    cr_assert_str_eq(sql_text(DATABASE, "SELECT description FROM advice WHERE change = 'registers'"),
                     "128 registers, not 255, so that an SM holds 2 blocks, not 1");
}

Test(advise, a_kernel_is_offered_only_its_clock_of_least_energy)
{
    ADVISE("traces/saxpy", "--threads", "2");
    cr_assert_str_eq(sql_text(DATABASE, "SELECT count(*), joules_saved = (SELECT max(joules_saved) FROM advice_trials "
                                        "WHERE change = 'clock') FROM advice WHERE change = 'clock'"),
                     "1|1");
    cr_assert_str_eq(sql_text(DATABASE, "SELECT options FROM advice WHERE change = 'hit'"),
                     "--change hit,code=1,line=9");
}

Test(advise, threads_do_not_change_the_advice)
{
    const char *trace = script_trace(two_kernels), *alone = ADVISE(trace, "--threads", "1");
    const char *shared = ADVISE(trace, "--threads", "4");
    cr_assert_str_eq(alone, shared);
}

Test(advise, a_pulp_program_is_judged_by_its_measured_region)
{
    ADVISE("traces/pulp-rows/trace.log", "--set", "tcdm.banks=1");
    const double percent =
        sql_number(DATABASE, "SELECT time_saved_percent FROM advice_trials WHERE change = 'shared-bandwidth'");
    WARPWATT_OK("run", "traces/pulp-rows/trace.log", "--db", DATABASE, "--set", "tcdm.banks=2");
    cr_assert_float_eq(sql_number(DATABASE, "SELECT 100 - 100.0 * b.cycles / a.cycles FROM measured_summary a, "
                                            "measured_summary b WHERE a.run_id = 1 AND b.run_id = 2"),
                       percent, 1e-9);
}

Test(advise, a_plain_run_has_no_advice_to_report)
{
    RUN_OK("EXIT", "--label", "plain");
    assert_refused(WARPWATT("report", "advice", "--db", DATABASE), "warpwatt advise TRACE");
}
