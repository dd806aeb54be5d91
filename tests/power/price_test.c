#include "power/curve.h"
#include "power/steady.h"
#include "power/support.h"

static struct energies energies;
static struct ww_model model;
static struct price_list list;
static ww_error error;

static void make_list(double clock_mhz)
{
    cr_assert(price_list_make(&list, &energies, &model, &(struct chip_record){.sms = 10}, clock_mhz, &error), "%s",
              error.message);
}

static void load_small_set(void)
{
    model_defaults(&model);
    cr_assert(energies_parse(&energies, "small",
                             "standing,validated\nclock_mhz,1000\n" ENERGY_FILE "alu,compute,int_lanes,5,pJ,2\n"
                             "leak,static,idle_sm_cycles,0.5,W,1\n"
                             "board,constant,sm_cycles,20,W/chip,0\n",
                             &error),
              "%s", error.message);
}

TestSuite(price, .init = load_small_set);

/* 1,000 cycles of ten SMs, four of them idle. */
static const union counters work = {{.int_lanes = 1000000, .sm_cycles = 10000, .idle_sm_cycles = 4000}};

Test(price, events_cost_joules_and_time_costs_watts)
{
    double component_j[3];
    make_list(1000);
    const struct price price = price_counters(&list, &work, component_j);
    assert_near(component_j[0], 5e-6, 1e-12);
    assert_near(component_j[1], 4 * 0.5 * 1e-6, 1e-12);
    assert_near(component_j[2], 20e-6, 1e-12);
    assert_near(price.total_j, 27e-6, 1e-12);
    assert_near(price.dynamic_j, 5e-6, 1e-12);
}

Test(price, a_slower_clock_costs_more_only_for_time)
{
    make_list(500);
    assert_near(price_counters(&list, &work, NULL).total_j, 5e-6 + 2 * 22e-6, 1e-12);
}

Test(price, each_energy_follows_its_own_power_of_the_voltage)
{
    cr_assert(model_set(&model, "power.curve=500:0.6 1500:1", &error));
    make_list(1000);
    assert_near(list.point.voltage, 0.8, 1e-12);
    assert_near(price_counters(&list, &work, NULL).total_j, (5 * 0.64 + 2 * 0.8 + 20) * 1e-6, 1e-12);
}

Test(price, a_set_voltage_overrides_the_curve)
{
    cr_assert(model_set(&model, "power.curve=500:0.6 1500:1", &error) &&
              model_set(&model, "power.voltage=1.1", &error));
    make_list(1000);
    assert_near(list.point.voltage, 1.1, 0);
}

Test(price, validated_energies_are_extrapolated_at_another_clock_or_voltage)
{
    make_list(1000);
    cr_assert_eq(list.standing, STANDING_VALIDATED);
    make_list(800);
    cr_assert_eq(list.standing, STANDING_EXTRAPOLATED);
    model.power_voltage = 0.9;
    make_list(1000);
    cr_assert_eq(list.standing, STANDING_EXTRAPOLATED);
}

Test(price, validated_energies_are_extrapolated_on_another_model)
{
    cr_assert(energies_load(&energies, "accelwattch-sim", &error) && model_load(&model, "gv100", &error));
    make_list(1447);
    cr_assert_eq(list.standing, STANDING_VALIDATED);
    strcpy(model.model_name, "other");
    make_list(1447);
    cr_assert_eq(list.standing, STANDING_EXTRAPOLATED);
}

Test(price, every_component_has_a_term_on_a_counter_of_the_machine)
{
    cr_assert(energies_load(&energies, "accelwattch-sim", &error));
    make_list(1447);
    uint64_t components = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        cr_assert(counter_table[list.terms[i].counter].machines & NVIDIA);
        components |= 1ULL << list.terms[i].component;
    }
    cr_assert_eq(components, (1ULL << 33) - 1);
}

Test(price, the_repeats_of_a_poll_cost_nothing)
{
    cr_assert(energies_load(&energies, "gv100", &error));
    make_list(1447);
    const double once_j = price_counters(&list, &(union counters){.warp_insts = 10}, NULL).total_j;
    cr_assert_gt(once_j, 0);
    assert_near(price_counters(&list, &(union counters){{.warp_insts = 910, .skipped_insts = 900}}, NULL).total_j,
                once_j, 1e-9);
}

Test(curve, is_linear_within_and_flat_beyond_either_end)
{
    struct curve curve;
    cr_assert(curve_parse(&curve, "500:0.7, 1000:0.8  1500:1.0", &error));
    assert_near(curve_volts(&curve, 100), 0.7, 0);
    assert_near(curve_volts(&curve, 750), 0.75, 1e-12);
    assert_near(curve_volts(&curve, 1250), 0.9, 1e-12);
    assert_near(curve_volts(&curve, 2000), 1, 0);
}

Test(curve, names_a_bad_point)
{
    struct curve curve;
    cr_assert_not(curve_parse(&curve, "500:0.7 1000:850", &error));
    assert_contains(error.message, "'1000:850' is not MHZ:VOLTS");
    cr_assert_not(curve_parse(&curve, "500:0.7 400:0.8", &error));
    assert_contains(error.message, "'400:0.8' the clock must rise");
}

Test(steady, a_state_ends_where_an_interval_strays_from_its_mean)
{
    struct steady_detector detector = {.tolerance_w = 8, .more_than = 4};
    struct stretch state;
    const double watts[] = {50, 100, 104, 96, 105, 95};
    for (size_t i = 0; i < 6; i++)
        cr_assert_not(steady_add(&detector, watts[i], &state));
    cr_assert(steady_add(&detector, 109, &state));
    cr_assert_eq(state.first, 1);
    cr_assert_eq(state.count, 5);
    assert_near(state.mean_w, 100, 1e-12);
}

Test(steady, a_stretch_must_be_longer_than_the_minimum)
{
    struct steady_detector detector = {.tolerance_w = 8, .more_than = 4};
    struct stretch state;
    for (int i = 0; i < 4; i++)
        steady_add(&detector, 100, &state);
    cr_assert_not(steady_end(&detector, &state));
}
