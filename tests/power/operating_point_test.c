/* Clock, voltage, lane gating and the power cap, as a user meets them. */
#include "power/runs.h"

/* The first kernel keeps four SMs busy, and the second hardly one. */
static const char hot_and_cold[] = "kernel hot; 4x block; 8x warp; 200x R1 = FFMA R2 R3 R4; EXIT;"
                                   "kernel cold; 50x R1 = FADD R1; EXIT";

#define SMALL_CHIP "--set", "gpu.sms=4", "--set", "launch.latency_cycles=0"
#define CAPPED_CHIP           \
    SMALL_CHIP, "--energies", \
        scratch_file("e.csv", \
                     ENERGY_FILE "FP_MULP,compute,fp_mul_lanes,50,pJ\nboard,constant,sm_cycles,30,W/chip,0\n")

static double component_j(int run_id, const char *component)
{
    return sql_number(DATABASE, text_of("SELECT sum(energy_j) FROM kernel_power WHERE run_id = %d AND component = '%s'",
                                        run_id, component));
}

Test(dvfs, a_lower_clock_takes_the_curves_voltage_and_the_total_is_the_sum)
{
    const char *script = "R1 = LDG.E R2 @0x1000+4; 9x R1 = FFMA R1; EXIT";
    RUN_OK(script, "--set", "power.curve=1000:0.8 1447:1");
    RUN_OK(script, "--set", "power.curve=1000:0.8 1447:1", "--set", "clock.core_mhz=1000");
    assert_kernel(1, "clock_mhz, voltage", "1000.0|0.8");
    assert_near(component_j(2, "FP_MULP"), 0.64 * component_j(1, "FP_MULP"), 1e-12);
    assert_near(component_j(2, "MCP"), component_j(1, "MCP"), 1e-12);
    assert_near(sql_number(DATABASE, "SELECT sum(avg_w) FROM kernel_power WHERE run_id = 2"), kernel_watts(1), 1e-12);
}

Test(dvfs, pricing_again_at_a_voltage_is_the_same_as_a_replay_at_it)
{
    RUN_OK(hot_and_cold, "--set", "power.voltage=0.85");
    const char *columns = "printf('%.9e %.9e %.9e', energy_j, min_w, max_w)";
    const char *replayed = sql_text(DATABASE, KERNEL_QUERY(1, columns));
    RUN_OK(hot_and_cold, "--label", "nominal");
    WARPWATT_OK("power", "--run", "nominal", "--db", DATABASE, "--set", "power.voltage=0.85");
    assert_kernel(1, columns, replayed);
}

Test(dvfs, a_clock_above_the_curve_keeps_its_last_voltage_with_a_caveat)
{
    const struct outcome outcome = RUN("EXIT", "--set", "power.curve=1000:0.8 1500:1", "--set", "clock.core_mhz=3000");
    assert_contains(outcome.err, "no voltage is known above 1500 MHz");
    assert_kernel(1, "voltage", "1.0");
    WARPWATT_OK("power", "--run", "1", "--db", DATABASE, "--set", "power.voltage=1.2");
    cr_assert_str_eq(sql_text(DATABASE, "SELECT group_concat(caveats) FROM run_summary"), "1,0");
}

Test(activity, constant_data_saves_the_datapaths_share_and_nothing_of_control)
{
    RUN_OK(hot_and_cold, SMALL_CHIP);
    WARPWATT_OK("power", "--run", "1", "--db", DATABASE, "--set", "power.activity=0");
    assert_near(component_j(2, "FP_MULP"), 0.2 * component_j(1, "FP_MULP"), 1e-12);
    assert_near(component_j(2, "SCHEDP"), component_j(1, "SCHEDP"), 1e-12);
}

Test(tensor_energy, follows_the_width_of_the_operands)
{
    static const char *const opcodes[] = {"HMMA.16816.F32", "IMMA.16832.S8.S8", "HMMA.1688.F32.TF32"};
    for (int i = 0; i < 3; i++) {
        RUN_OK(text_of("R8 = %s R0 R4 R8; EXIT", opcodes[i]), "--model", "a100");
        assert_kernel(1, "tensor_work", "4096");
        assert_near(component_j(i + 1, "TENSORP"), component_j(1, "TENSORP"), 1e-12);
    }
    cr_assert_str_eq(sql_text(DATABASE, "SELECT group_concat(tensor_flops) FROM kernels"), "4096,8192,2048");
}

static void assert_standing(const char *setting, const char *standing)
{
    const char *summary = RUN_OK("EXIT", "--model", "gv100", "--set", setting);
    assert_contains(summary, "real kernels left out of the fit");
    cr_assert_null(strstr(summary, "validated"));
    cr_assert_eq(strstr(summary, "gv100: extrapolated") != NULL, strcmp(standing, "extrapolated") == 0);
    cr_assert_str_eq(sql_text(DATABASE, "SELECT standing FROM run_summary ORDER BY run_id DESC"), standing);
}

Test(standing, is_stored_and_printed_and_holds_only_for_the_chip_that_was_measured)
{
    assert_standing("sm.scheduler=round-robin", "validated");
    assert_standing("clock.core_mhz=1200", "extrapolated");
    assert_standing("power.voltage=0.9", "extrapolated");
    assert_standing("power.activity=0.5", "extrapolated");
    assert_standing("gpu.sms=40", "extrapolated");
    assert_standing("l2.size_kib=12288", "extrapolated");
}

Test(lane_gating, without_it_half_of_the_inactive_lanes_draw_power)
{
    const char *script = "10x mask=0xff R1 = FFMA R1; EXIT";
    RUN_OK(script, "--set", "sm.clock_gated_lanes=true");
    assert_kernel(1, "fp_mul_lanes", "80");
    RUN_OK(script, "--set", "sm.clock_gated_lanes=false");
    assert_kernel(1, "fp_mul_lanes", "200");
    assert_near(component_j(2, "FP_MULP"), 2.5 * component_j(1, "FP_MULP"), 1e-12);
}

Test(power_cap, each_kernel_gets_the_highest_clock_that_stays_under_it)
{
    RUN_OK(hot_and_cold, CAPPED_CHIP, "--power-cap", "38");
    const double hot_mhz = kernel_number(1, "clock_mhz");
    cr_assert(hot_mhz > 600 && hot_mhz < 1447, "%g", hot_mhz);
    cr_assert_leq(kernel_watts(1), 38);
    assert_kernel(2, "clock_mhz", "1627.0");
    assert_near(sql_number(DATABASE, "SELECT seconds FROM runs"),
                sql_number(DATABASE, "SELECT sum(cycles / clock_mhz) / 1e6 FROM kernels"), 1e-12);
    RUN_OK(hot_and_cold, CAPPED_CHIP, "--set", text_of("clock.core_mhz=%g", hot_mhz + 15));
    cr_assert_gt(kernel_watts(1), 38);
}

Test(power_cap, a_cap_that_no_clock_meets_gives_the_lowest_and_a_warning)
{
    const struct outcome outcome = RUN(hot_and_cold, CAPPED_CHIP, "--power-cap", "10");
    successful(outcome);
    assert_contains(outcome.err, "even at the curve's lowest clock, 600 MHz");
    assert_kernel(1, "clock_mhz", "600.0");
}

Test(power_cap, counts_the_launches_that_are_chosen_and_repeated)
{
    RUN_OK(hot_and_cold, CAPPED_CHIP, "--power-cap", "38", "--kernels", "cold", "--warm-up");
    assert_kernel(1, "clock_mhz", "1627.0");
    RUN_OK(hot_and_cold, CAPPED_CHIP, "--power-cap", "38", "--repeat", "2", "--set", "launch.repeat_latency_cycles=0");
    cr_assert_lt(kernel_number(3, "clock_mhz"), 1447);
    cr_assert_leq(kernel_watts(3), 38);
}

Test(power_cap, needs_a_curve_and_kernels_that_run_in_turn)
{
    assert_refused(RUN("EXIT", "--power-cap", "100", "--set", "power.curve="), "set power.curve");
    assert_refused(RUN("EXIT", "--power-cap", "100", "--overlap"), "its own clock");
}

static void assert_extremes(const char *rows, const char *summary)
{
    static const char *const columns[][2] = {{"average", "avg_w"}, {"at_min_w", "min_w"}, {"at_max_w", "max_w"}};
    for (size_t i = 0; i < 3; i++)
        assert_near(csv_number(rows, 3, columns[i][0]),
                    sql_number(DATABASE, text_of("SELECT %s FROM %s", columns[i][1], summary)), 1e-6);
}

Test(extremes, are_those_of_the_run_or_of_one_kernel_whatever_the_clocks)
{
    RUN_OK(hot_and_cold, CAPPED_CHIP, "--power-cap", "38");
    const char *rows = WARPWATT_OK("report", "extremes", "--db", DATABASE, "--format", "csv");
    assert_extremes(rows, "run_summary");
    assert_contains(rows, "\nFP_MULP,W,");
    assert_contains(rows, "\nsm_cycles,SM-cycles per cycle,4");
    assert_extremes(WARPWATT_OK("report", "extremes", "--db", DATABASE, "--format", "csv", "--kernel", "2"),
                    "kernel_summary WHERE kernel_id = 2");
}
