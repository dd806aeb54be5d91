/* Energies and area that follow the sizes of a chip's parts. */
#include "power/runs.h"

#define SIZED_HEADER "component,counter,value,unit,grows_with,size_exponent,data_share\n"

static struct energies energies;
static ww_error error;

static double joules_with(const char *setting)
{
    struct ww_model model;
    cr_assert(model_load(&model, "gv100", &error) && model_set(&model, setting, &error));
    const struct operating_point point = operating_point_of(&model, model.gpu_sms, 1000, 1);
    return energy_joules(&energies, energies.items, &point);
}

static const char *refusal(const char *text)
{
    cr_assert_not(energies_parse(&energies, "e.csv", text, &error));
    return error.message;
}

Test(sizes, a_value_grows_with_the_power_of_its_size)
{
    cr_assert(energies_parse(&energies, "e.csv",
                             "format,2\nvoltage,1\nl2_kib,1536\n" SIZED_HEADER "l2,l2_read_hits,100,pJ,l2_kib,0.5\n",
                             &error));
    assert_near(joules_with("l2.size_kib=6144"), 200e-12, 1e-12);
    assert_near(joules_with("l2.size_kib=384"), 50e-12, 1e-12);
}

Test(sizes, inherited_values_are_stated_anew_and_a_files_own_hold_at_its_sizes)
{
    scratch_file("base.csv", "format,2\nvoltage,1\nl2_kib,1536\n" SIZED_HEADER
                             "l2,l2_read_hits,100,pJ,l2_kib,0.5\nl2,l2_write_hits,100,pJ,l2_kib,0.5\n");
    const char *larger = "format,2\nextends,base.csv\nl2_kib,6144\n" SIZED_HEADER "l2,l2_read_hits,150,pJ\n";
    cr_assert(energies_load(&energies, scratch_file("larger.csv", larger), &error), "%s", error.message);
    assert_near(energy_value(&energies, "l2", "l2_write_hits"), 200, 1e-12);
    assert_near(joules_with("l2.size_kib=6144"), 150e-12, 1e-12);
    assert_near(joules_with("l2.size_kib=24576"), 300e-12, 1e-12);
}

Test(sizes, a_file_that_leaves_one_open_is_refused)
{
    assert_contains(refusal("format,2\nvoltage,1\n" SIZED_HEADER "a,warp_insts,1,pJ,l2_kib\n"),
                    "e.csv:4: column 'grows_with': add a row 'l2_kib'");
    assert_contains(refusal("format,2\nvoltage,1\n" SIZED_HEADER "a,warp_insts,1,pJ,l2_kb\n"), "nearest is 'l2_kib'");
    assert_contains(refusal("format,2\nvoltage,1\n" SIZED_HEADER "a,warp_insts,1,pJ,,0.5\n"), "which size");
    assert_contains(refusal("format,2\nvoltage,1\n" SIZED_HEADER "a,warp_insts,1,pJ,,,1.5\n"), "more than 1");
    assert_contains(refusal("format,2\nvoltage,1\narea_mm2,9\n" SIZED_HEADER "a,warp_insts,1,pJ\n"), "add a row 'sms'");
}

static double component_j(int run_id, const char *component)
{
    return sql_number(DATABASE, text_of("SELECT energy_j FROM kernel_power WHERE run_id = %d AND component = '%s'",
                                        run_id, component));
}

Test(sizes, a_larger_cache_leaks_more_and_a_small_chip_draws_little)
{
    RUN_OK("EXIT", "--model", "gv100");
    RUN_OK("EXIT", "--model", "gv100", "--set", "l2.size_kib=24576");
    assert_near(component_j(2, "L2CP"), 4 * component_j(1, "L2CP"), 1e-9);
    RUN_OK("EXIT", "--model", "gv100", "--set", "gpu.sms=6", "--set", "dram.channels=2", "--set", "l2.size_kib=512");
    cr_assert_lt(kernel_watts(1), 15);
}

Test(sizes, energies_that_ignore_a_changed_size_or_activity_say_so)
{
    cr_assert_str_empty(RUN("EXIT", "--energies", "accelwattch-sim").err);
    assert_contains(RUN("EXIT", "--energies", "accelwattch-sim", "--set", "l1.size_kib=256").err,
                    "do not follow the sizes");
    assert_contains(RUN("EXIT", "--energies", "accelwattch-sim", "--set", "power.activity=0.5").err, "no data_share");
}

Test(area, is_the_dies_as_shipped_and_unknown_without_one)
{
    RUN_OK("EXIT", "--model", "gv100");
    RUN_OK("EXIT", "--model", "gv100", "--energies", "accelwattch-sim");
    cr_assert_str_eq(sql_text(DATABASE, "SELECT group_concat(quote(area_mm2)) FROM run_summary"), "815.0,NULL");
}

/* Two blocks: a second SM halves the time, and a third or a larger L2 only adds area. */
Test(area, is_a_third_axis_of_the_pareto_front)
{
    const char *trace = script_trace("2x block; 8x warp; 200x R1 = FFMA R2 R3 R4; EXIT");
    WARPWATT_OK("sweep", trace, "--db", DATABASE, "--set", "launch.latency_cycles=0", "--vary", "gpu.sms=1,2,3",
                "--vary", "l2.size_kib=3072,6144");
    const char *front = WARPWATT_OK("report", "pareto-area", "--db", DATABASE, "--format", "csv");
    assert_contains(front, "gpu.sms=1 l2.size_kib=3072");
    assert_contains(front, "gpu.sms=2 l2.size_kib=3072");
    cr_assert(!strstr(front, "gpu.sms=3") && !strstr(front, "l2.size_kib=6144"), "%s", front);
    cr_assert_null(strstr(WARPWATT_OK("report", "pareto", "--db", DATABASE, "--format", "csv"), "gpu.sms=1"));
}
