#include "support/program.h"
#include "support/scratch.h"
#include <criterion/criterion.h>
#include <limits.h>
#include <stdlib.h>

#define LAUNCH "launch.latency_cycles"

/* The cycles of a small trace on a V100 that launches sooner and has slower DRAM, as a row. */
static const char *measured_row(const char *setting)
{
    char path[PATH_MAX];
    cr_assert_not_null(realpath("tests/cases/clean", path));
    const char *database = scratch_path(text_of("%s.db", setting));
    WARPWATT_OK("run", path, "--model", "gv100", "--set", "launch.latency_cycles=3000", "--set",
                "dram.latency_cycles=400", "--set", setting, "--db", database);
    return text_of("%s;%s;%s;%s\r\n", path, sql_text(database, "SELECT cycles FROM run_summary"), setting, setting);
}

static double value_in(const char *text, const char *section, const char *key)
{
    return strtod(strstr(strstr(text, section), key) + strlen(key), NULL);
}

Test(fit, finds_the_values_that_made_the_cycles_and_saves_them_with_their_error)
{
    const char *file = scratch_file(
        "cycles.csv", text_of("My GPU\r\n\r\nTrace;Cycles;Settings;Program\r\n%s%s%s", measured_row("l2.ideal=true"),
                              measured_row("clock.core_mhz=1000"), measured_row("clock.core_mhz=2000")));
    const char *model = scratch_path("mine.ini");
    assert_contains(WARPWATT_OK("calibrate", file, "--model", "gv100", "--fit", LAUNCH, "--fit", "dram.latency_cycles",
                                "--fit", "fp64.lanes", "-o", model),
                    "fp64.lanes stays 32");
    const char *shown = WARPWATT_OK("model", "show", model);
    assert_contains(shown, "name = mine\n");
    assert_contains(shown, "3 measurements, each left out of the fit");
    cr_expect_float_eq(value_in(shown, "[launch]", "\nlatency_cycles = "), 3000, 150);
    cr_expect_float_eq(value_in(shown, "[dram]", "\nlatency_cycles = "), 400, 20);
    const double error_percent = value_in(shown, "[model]", "time_error_percent = ");
    cr_expect(error_percent > 0 && error_percent < 5, "%g", error_percent);
}

static struct outcome fit_case(const char *rows, const char *key)
{
    char path[PATH_MAX];
    cr_assert_not_null(realpath("tests/cases/clean", path));
    cr_assert_eq(system(text_of("ln -sfn '%s' '%s'", path, scratch_path("clean"))), 0);
    return WARPWATT("calibrate", scratch_file("cycles.csv", rows), "--model", "gv100", "--fit", key, "--format", "csv");
}

Test(fit, predicts_a_program_that_is_left_out_from_the_others_alone)
{
    const struct outcome outcome = fit_case("trace,cycles,program\nclean,4000,a\nclean,8000,b\n", LAUNCH);
    const char *second = strstr(outcome.out, "\",8000,");
    cr_assert_not_null(second, "%s%s", outcome.out, outcome.err);
    cr_expect_float_eq(strtod(strrchr(second, ',') + 1, NULL), -50, 1);
    assert_contains(outcome.err, "at the start, and 25.");
    assert_contains(outcome.err, "keep them");
}

Test(fit, of_one_program_has_no_known_error)
{
    assert_contains(fit_case("trace,cycles\nclean,4000\nclean,4100\n", LAUNCH).err, "unknown");
}

Test(fit, says_what_is_wrong_and_where)
{
    const char *good = "trace,cycles\nclean,4000\n";
    assert_contains(fit_case(good, "sm.scheduler").err, "not a number");
    assert_contains(fit_case(good, "gpu.window_cycles").err, "first guess");
    assert_contains(fit_case("trace,cycles\nclean,0\n", LAUNCH).err, "cycles.csv:2: column 'cycles'");
    assert_contains(fit_case("trace,cycles\nclean,9\nabsent,9\n", LAUNCH).err, "cycles.csv:3:");
    assert_contains(fit_case("trace,cycles,settings\nclean,9,l2.size=1\n", LAUNCH).err, "cycles.csv:2: unknown key");
}
