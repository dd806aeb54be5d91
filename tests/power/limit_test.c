/* The board's power limit. One SM here draws 0.01 W for each MHz while it is busy, and nothing otherwise. */
#include "power/runs.h"

#define HOT "8x warp; 800x R1 = FFMA R2 R3 R4; EXIT"

/* A launch of HOT takes about 3 us at 1000 MHz, and draws 10 W. */
#define BOARD(period_ms)                                                                                        \
    "--set", "gpu.sms=1", "--set", "icache.perfect=true", "--set", "clock.core_mhz=1000", "--set",              \
        "power.curve=200:1 1000:1", "--set", "power.step_mhz=100", "--set", "launch.latency_cycles=0", "--set", \
        "launch.repeat_latency_cycles=0", "--set", "power.limit_period_ms=" period_ms, "--energies",            \
        scratch_file("e.csv", ENERGY_FILE "sm,compute,fp_mul_lanes,156.25,pJ\n")

static const char *clocks(void)
{
    return sql_text(DATABASE, "SELECT group_concat(CAST(clock_mhz AS INTEGER), ' ') FROM kernels");
}

Test(power_limit, the_clock_falls_after_a_control_period_above_it)
{
    const struct outcome outcome = RUN(HOT, BOARD("0.008"), "--set", "power.limit_w=6.5", "--repeat", "6");
    cr_assert_str_eq(clocks(), "1000 1000 1000 600 600 600", "%s", clocks());
    cr_assert_leq(kernel_watts(6), 6.5);
    assert_contains(outcome.err, "the board slowed to 600 MHz for its limit of 6.5 W");
    cr_assert_eq(sql_number(DATABASE, "SELECT caveats FROM run_summary"), 1);
}

Test(power_limit, a_shorter_run_keeps_its_clock_and_says_what_it_would_sustain)
{
    assert_contains(RUN(HOT, BOARD("1"), "--set", "power.limit_w=6.5").err, "it would slow to about 600 MHz");
    cr_assert_str_eq(clocks(), "1000");
}

Test(power_limit, a_run_under_it_or_without_one_is_left_alone)
{
    cr_assert_str_empty(RUN(HOT, BOARD("0.001"), "--set", "power.limit_w=11").err);
    cr_assert_str_empty(RUN(HOT, BOARD("0.001"), "--set", "power.limit_w=0").err);
    cr_assert_str_eq(clocks(), "1000 1000");
}

Test(power_limit, each_launch_that_outlasts_the_period_gets_its_own_clock)
{
    RUN_OK("kernel hot;" HOT "; kernel cold; 800x R1 = FADD R1; EXIT", BOARD("0.001"), "--set", "power.limit_w=6.5");
    cr_assert_str_eq(clocks(), "600 1000", "%s", clocks());
    cr_assert_eq(sql_number(DATABASE, "SELECT count(*) FROM runs"), 1);
}

Test(power_limit, the_clock_rises_again_when_the_work_cools)
{
    RUN_OK("4x kernel;" HOT "; 8x kernel; 500x R1 = FADD R1; EXIT", BOARD("0.008"), "--set", "power.limit_w=6.5");
    assert_kernel(4, "clock_mhz", "600.0");
    assert_kernel(12, "clock_mhz", "1000.0");
}

Test(power_limit, one_that_no_clock_meets_gives_the_lowest)
{
    assert_contains(RUN(HOT, BOARD("0.001"), "--set", "power.limit_w=1").err, "200 MHz, its lowest clock,");
}

Test(power_limit, pricing_again_cannot_change_the_clock_and_says_so)
{
    RUN_OK(HOT, BOARD("0.001"), "--set", "power.limit_w=11");
    assert_refused(WARPWATT("power", "--run", "1", "--db", DATABASE, "--set", "power.limit_w=5"), "warpwatt run");
    assert_contains(WARPWATT("power", "--run", "1", "--db", DATABASE, "--set", "power.voltage=1.2").err,
                    "its clock was not changed");
}

Test(power_limit, a_sweep_gives_each_point_its_own_clocks_whatever_is_stored)
{
    const char *trace = script_trace(HOT);
    WARPWATT_OK("sweep", trace, "--db", DATABASE, BOARD("0.001"), "--vary", "power.limit_w=4.5,6.5");
    WARPWATT_OK("sweep", trace, "--db", DATABASE, BOARD("0.001"), "--vary", "power.limit_w=11,12");
    WARPWATT_OK("sweep", trace, "--db", DATABASE, BOARD("0.001"), "--vary", "power.limit_w=8.5,13");
    cr_assert_str_eq(clocks(), "400 600 1000 1000 800 1000", "%s", clocks());
}
