#include "power/runs.h"
#include <sqlite3.h>

static const char three_kernels[] = "kernel add_small; 8x warp; 100x R1 = FADD R2; EXIT;"
                                    "kernel add_large; 40x block; 8x warp; 100x R1 = FADD R2; EXIT;"
                                    "kernel multiply; 20x block; 8x warp; 100x R1 = IMAD R2; EXIT";

static void store_a_run(void)
{
    RUN_OK(three_kernels, "--label", "app");
}

TestSuite(calibrate_runs, .init = store_a_run);

static struct outcome calibrate(const char *measurements)
{
    return WARPWATT("calibrate", scratch_file("watts.csv", measurements), "--db", DATABASE, "--format", "csv", "-o",
                    scratch_path("fitted.csv"));
}

Test(calibrate_runs, a_row_is_a_whole_run_or_a_kernel_by_number_or_name)
{
    const char *rows = successful(calibrate("run,kernel,watts\napp,,60\n1,2,70 W\napp,mult,65\n"));
    assert_near(csv_number(rows, 1, "start_w"), sql_number(DATABASE, "SELECT avg_w FROM run_summary"), 1e-6);
    assert_near(csv_number(rows, 2, "start_w"), kernel_watts(2), 1e-6);
    assert_near(csv_number(rows, 3, "start_w"), kernel_watts(3), 1e-6);
    assert_near(csv_number(rows, 2, "measured_w"), 70, 0);
}

Test(calibrate_runs, the_fitted_file_prices_the_run_as_the_fit_said)
{
    const double measured_w = 1.2 * kernel_watts(2);
    const char *rows = successful(calibrate(text_of("run,kernel,watts\napp,1,%g\napp,2,%g\napp,3,%g\n",
                                                    1.2 * kernel_watts(1), measured_w, 1.2 * kernel_watts(3))));
    WARPWATT_OK("power", "--run", "app", "--db", DATABASE, "--energies", scratch_path("fitted.csv"));
    assert_near(kernel_watts(2), csv_number(rows, 2, "fitted_w"), 1e-6);
    assert_near(kernel_watts(2), measured_w, 0.02);
}

Test(calibrate_runs, a_row_that_names_no_one_kernel_is_refused)
{
    assert_refused(calibrate("run,kernel,watts\napp,add,60\n"), "both add_small and add_large");
    assert_refused(calibrate("run,kernel,watts\napp,1,60\napp,divide,60\n"), "watts.csv:3: run 1 has no kernel");
    assert_refused(calibrate("run,watts\nother,60\n"), "watts.csv:2");
}

Test(calibrate_runs, a_partial_or_killed_run_is_refused)
{
    RUN_OK(three_kernels, "--label", "cut", "--max-blocks", "5");
    assert_refused(calibrate("run,watts\napp,60\ncut,60\n"), "watts.csv:3: column 'run': run 2 is partial");
    sqlite3 *db;
    sqlite3_open(DATABASE, &db);
    cr_assert_eq(sqlite3_exec(db, "UPDATE runs SET finished = 0 WHERE run_id = 2", NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
    assert_refused(calibrate("run,watts\n2,60\n"), "killed");
}

Test(calibrate_runs, the_error_on_what_was_left_out_goes_with_the_energies_to_later_runs)
{
    const struct outcome outcome = calibrate("run,kernel,watts\napp,1,60\napp,2,90\napp,3,75\n");
    const char *said = "error on 3 measurements left out of the fit: app: 1, app: 2, app: 3";
    assert_contains(outcome.err, said);
    cr_assert_null(strstr(outcome.err, "validated"));
    assert_contains(RUN_OK("EXIT", "--energies", scratch_path("fitted.csv")), said);
}
