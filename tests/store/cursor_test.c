/* What a program that uses the library reads back: rows, and the codes of errors. */
#include <criterion/criterion.h>
#include <warpwatt/warpwatt.h>

static ww_results *results;
static ww_error error;

static void open_results(void)
{
    results = ww_results_open(NULL, WW_CREATE, &error);
}

static void close_results(void)
{
    ww_results_close(results);
}

TestSuite(library, .init = open_results, .fini = close_results);

Test(library, a_cursor_gives_each_row_of_a_run_on_an_opened_model)
{
    int64_t run;
    ww_model *model = ww_model_open("a100", (const char *[]){"gpu.sms=3"}, 1, &error);
    cr_assert(ww_run(results, "traces/reduction", &(ww_run_options){.opened_model = model}, &run, &error));
    ww_model_free(model);
    ww_cursor *rows = ww_cursor_open(
        results, "SELECT kernel_id, model, sms / 2.0, label FROM kernels JOIN runs USING (run_id)", &error);
    cr_assert_eq(ww_cursor_columns(rows), 4);
    int64_t count = 0;
    while (ww_cursor_next(rows, &error)) {
        cr_expect_eq(ww_cursor_value(rows, 0).integer, ++count);
        cr_expect_str_eq(ww_cursor_value(rows, 1).text, "a100");
        cr_expect_str_eq(ww_cursor_value(rows, 1).column, "model");
        cr_expect_eq(ww_cursor_value(rows, 2).real, 1.5);
        cr_expect(ww_cursor_value(rows, 3).is_null && !ww_cursor_value(rows, 4).column);
    }
    cr_expect_eq(count, 2);
    cr_expect(error.code == WW_OK && !ww_cursor_next(rows, &error));
    ww_cursor_close(rows);
}

Test(library, a_cursor_only_reads_and_tells_a_failure_from_the_end)
{
    cr_expect_null(ww_cursor_open(results, "DELETE FROM runs RETURNING run_id", &error));
    cr_expect_null(ww_cursor_open(results, "SELECT 1; SELECT 2", &error));
    ww_cursor *rows = ww_cursor_open(results, "SELECT abs(-9223372036854775807 - 1)", &error);
    cr_expect(!ww_cursor_next(rows, &error) && error.code == WW_ERROR_DATABASE);
    ww_cursor_close(rows);
}

static bool stop(void *context, double done)
{
    (void)context, (void)done;
    return false;
}

Test(library, an_errors_code_tells_its_kind)
{
    int64_t run;
    cr_expect(!ww_run(results, "traces/absent", NULL, &run, &error) && error.code == WW_ERROR_SYSTEM);
    cr_expect(!ww_run(results, "traces/saxpy", &(ww_run_options){.model = "gv1000"}, &run, &error) &&
              error.code == WW_ERROR_INPUT);
    cr_expect(!ww_contents_read("traces/saxpy", NULL, &(ww_listener){.progress = stop}, &error) &&
              error.code == WW_ERROR_STOPPED);
    cr_expect_str_eq(ww_version(), WW_VERSION);
}
