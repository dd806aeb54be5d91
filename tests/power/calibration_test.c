#include "power/support.h"
#include <warpwatt/power.h>

static const char start_text[] = ENERGY_FILE "alu,compute,int_lanes,10,pJ\n"
                                             "fpu,compute,fp_lanes,10,pJ\n"
                                             "dram,memory,dram_reads,2000,pJ\n"
                                             "tensor,compute,tensor_lanes,30,pJ\n"
                                             "board,constant,sm_cycles,40,W/chip\n";

struct truth {
    double int_pj, fp_pj, dram_pj, board_w;
};

static struct energies fitted;
static ww_calibration *calibration;
static const ww_calibration_summary *summary;
static ww_error error;

static void free_calibration(void)
{
    ww_calibration_free(calibration);
}

TestSuite(calibration, .fini = free_calibration);

static double uniform(unsigned *seed)
{
    return rand_r(seed) / (double)RAND_MAX;
}

/* Each row is a microsecond of random work. Its watts are off by up to the share `noise`. */
static const char *measure(struct truth truth, int count, double noise)
{
    unsigned seed = 7;
    const char *text = "cycles,clock_mhz,voltage,int_lanes,fp_lanes,dram_reads,watts\n";
    for (int i = 0; i < count; i++) {
        const double ints = 5e6 * uniform(&seed), floats = 5e6 * uniform(&seed), reads = 2e4 * uniform(&seed);
        const double watts =
            (ints * truth.int_pj + floats * truth.fp_pj + reads * truth.dram_pj) * 1e-6 + truth.board_w;
        text = text_of("%s1000,1000,1,%f,%f,%f,%f\n", text, ints, floats, reads,
                       watts * (1 + noise * (2 * uniform(&seed) - 1)));
    }
    return text;
}

static bool try_to_calibrate(const char *measurements, const char *kept)
{
    ww_model *model = ww_model_open("gv100", NULL, 0, &error);
    calibration = ww_calibrate(&(ww_calibration_options){.measurements = scratch_file("m.csv", measurements),
                                                         .model = model,
                                                         .energies = scratch_file("start.csv", start_text),
                                                         .kept = &kept,
                                                         .kept_count = kept != NULL},
                               &error);
    ww_model_free(model);
    return calibration;
}

static void calibrate_keeping(const char *measurements, const char *kept)
{
    cr_assert(try_to_calibrate(measurements, kept), "%s", error.message);
    summary = ww_calibration_summarize(calibration);
    FILE *stream = fopen(scratch_path("fitted.csv"), "w");
    ww_calibration_write(calibration, stream);
    fclose(stream);
    cr_assert(energies_load(&fitted, scratch_path("fitted.csv"), &error), "%s", error.message);
}

static void calibrate(const char *measurements)
{
    calibrate_keeping(measurements, NULL);
}

Test(calibration, recovers_known_energies_from_noisy_measurements)
{
    calibrate(measure((struct truth){5, 16, 3000, 30}, 200, 0.03));
    assert_near(energy_value(&fitted, "alu", "int_lanes"), 5, 0.05);
    assert_near(energy_value(&fitted, "fpu", "fp_lanes"), 16, 0.05);
    assert_near(energy_value(&fitted, "dram", "dram_reads"), 3000, 0.05);
    assert_near(energy_value(&fitted, "board", "sm_cycles"), 30, 0.05);
    assert_near(summary->cross_validated_error, 0.015, 0.15); /* the mean size of the noise */
    cr_assert_eq(fitted.standing, STANDING_VALIDATED);
}

Test(calibration, names_the_energy_that_nothing_exercised)
{
    calibrate(measure((struct truth){5, 16, 3000, 30}, 40, 0.01));
    cr_assert_eq(summary->determined, 4);
    cr_assert_str_eq(ww_calibration_energy(calibration, 3).component, "tensor");
    cr_assert_not(ww_calibration_energy(calibration, 3).is_determined);
    assert_contains(file_text(scratch_path("fitted.csv")), "not exercised");
}

Test(calibration, energies_that_always_come_together_are_undetermined)
{
    calibrate("cycles,int_lanes,fp_lanes,tensor_lanes,watts\n1000,3e6,3e6,1e6,190\n1000,6e6,6e6,2e6,330\n"
              "1000,0,0,0,41\n1000,1.5e6,1.5e6,5e5,115\n");
    cr_assert_not(ww_calibration_energy(calibration, 0).is_determined);
    cr_assert_not(ww_calibration_energy(calibration, 1).is_determined);
    cr_assert(ww_calibration_energy(calibration, 4).is_determined);
}

Test(calibration, no_energy_goes_below_zero)
{
    calibrate(measure((struct truth){-3, 10, 2000, 60}, 60, 0));
    assert_near(energy_value(&fitted, "alu", "int_lanes"), 0, 0);
}

Test(calibration, a_few_noisy_measurements_do_no_harm)
{
    calibrate(measure((struct truth){10, 10, 2000, 40}, 3, 0.1));
    for (size_t i = 0; i < summary->energies; i++)
        assert_near(ww_calibration_energy(calibration, i).factor, 1, 0.15);
    cr_assert_eq(fitted.standing, STANDING_EXTRAPOLATED);
}

Test(calibration, repeats_of_one_workload_do_not_validate_each_other)
{
    calibrate("cycles,int_lanes,watts\n1000,1e6,60 W\n1000,1e6,61 W\n1003,1.01e6,60.5W\n");
    cr_assert_eq(summary->folds, 1);
    cr_assert(isnan(summary->cross_validated_error));
    cr_assert_lt(summary->fitted_error, 0.01);
}

Test(calibration, rows_of_one_program_are_left_out_together)
{
    calibrate("program,cycles,int_lanes,watts\na,1000,1e6,60\na,1000,5e6,110\nb,1000,3e6,80\nb,1000,8e6,150\n");
    cr_assert_eq(summary->folds, 2);
    assert_contains(summary->measured_error, "on 4 measurements left out of the fit: a, b");
}

Test(calibration, a_fit_that_determines_no_energy_is_not_stored_as_validated)
{
    const char *text = "cycles,clock_mhz,voltage,int_lanes,fp_lanes,watts\n";
    for (int i = 0; i < 6; i++)
        text = text_of("%s1000,1000,1,%de5,%de5,%d\n", text, 40 + 2 * i, 40 + 2 * i, 120 + 4 * i);
    calibrate(text);
    cr_assert(summary->folds == 6 && summary->cross_validated_error < 0.01);
    cr_assert_eq(summary->determined, 0);
    cr_assert_eq(fitted.standing, STANDING_EXTRAPOLATED);
}

Test(calibration, a_left_out_measurement_has_no_say_in_its_own_prediction)
{
    const char *others = measure((struct truth){10, 10, 2000, 40}, 9, 0);
    const char *out = WARPWATT_OK("calibrate", scratch_file("m.csv", text_of("%s1000,1000,1,1e6,0,0,99\n", others)),
                                  "--energies", scratch_file("start.csv", start_text), "--format", "csv");
    assert_near(csv_number(out, 10, "left_out_w"), 50, 1e-5);
}

Test(calibration, kept_energies_do_not_move)
{
    calibrate_keeping(measure((struct truth){15, 15, 3000, 60}, 20, 0), "constant");
    assert_near(energy_value(&fitted, "board", "sm_cycles"), 40, 0);
    cr_assert_gt(energy_value(&fitted, "alu", "int_lanes"), 15);
}

Test(calibration, the_result_is_stated_at_the_measured_voltage)
{
    calibrate("cycles,voltage,watts\n1000,0.8,32\n");
    assert_near(fitted.voltage, 0.8, 0);
    assert_near(energy_value(&fitted, "alu", "int_lanes"), 6.4, 1e-6);
}

Test(calibration, bad_watts_are_named_by_row_and_column)
{
    cr_assert_not(try_to_calibrate("cycles,watts\n1000,50\n1000,-5\n", NULL));
    assert_contains(error.message, "m.csv:3: column 'watts': -5 is negative");
    cr_assert_not(try_to_calibrate("cycles,watts\n1000,50000\n", NULL));
    assert_contains(error.message, "check its unit");
    cr_assert_not(try_to_calibrate("name,watts\na,50\n", NULL));
    assert_contains(error.message, "say what ran");
}
