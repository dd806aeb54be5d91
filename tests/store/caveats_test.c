/* Caveats travel with a run: through sweeps, merging and pricing again. */
#include "sweep/support.h"

#define DB scratch_path("results.db")
#define GUESSED "tests/cases/unknown-opcode"

static const char *caveats_of(const char *database, int run_id)
{
    return sql_text(
        database, text_of("SELECT group_concat(caveat, ';') FROM caveats WHERE run_id = %d AND NOT of_prices", run_id));
}

Test(caveats, a_warning_is_printed_once_and_stored)
{
    const struct outcome outcome = WARPWATT("run", GUESSED, "--repeat", "3", "--db", DB);
    const char *first = strstr(outcome.err, "unknown opcode");
    cr_assert(first && !strstr(first + 1, "unknown opcode"), "%s", outcome.err);
    assert_contains(caveats_of(DB, 1), "unknown opcode");
    WARPWATT_OK("run", TINY, "--db", DB);
    assert_row(DB, "SELECT group_concat(caveats) FROM run_summary", "1,0");
}

Test(caveats, are_kept_by_pricing_again_and_merging_and_go_with_their_run)
{
    WARPWATT_OK("run", GUESSED, "--db", DB, "--interval", "kernel");
    WARPWATT_OK("power", "--run", "1", "--db", DB);
    WARPWATT_OK("power", "--run", "2", "--db", DB);
    cr_assert_str_eq(caveats_of(DB, 3), caveats_of(DB, 1));
    assert_row(DB, "SELECT group_concat(caveats) FROM run_summary", "1,2,2");
    WARPWATT_OK("delete", "1", "2", "--db", DB);
    WARPWATT_OK("merge", DB, "--db", scratch_path("merged.db"));
    cr_assert_str_eq(caveats_of(scratch_path("merged.db"), 1), caveats_of(DB, 3));
    assert_row(DB, "SELECT count(*) FROM caveats", "2");
}

Test(caveats, each_point_of_a_sweep_has_those_of_a_single_run)
{
    static const char *const traces[] = {GUESSED, "tests/cases/unknown-command", "tests/cases/future-architecture"};
    for (int i = 0; i < 3; i++) {
        const char *db = scratch_path(text_of("%d.db", i));
        WARPWATT_OK("run", traces[i], "--db", db);
        WARPWATT_OK("sweep", traces[i], "--db", db, "--vary", "gpu.sms=2,4", "--threads", "1");
        cr_assert_str_neq(caveats_of(db, 1), "NULL");
        cr_assert_str_eq(caveats_of(db, 2), caveats_of(db, 1));
        cr_assert_str_eq(caveats_of(db, 3), caveats_of(db, 1));
    }
}

Test(caveats, are_in_an_order_of_their_own)
{
    struct caveats caveats;
    caveats_init(&caveats, NULL);
    notify_warning(&caveats.listener, "kernel 10");
    notify_warning(&caveats.listener, "kernel 9");
    notify_warning(&caveats.listener, "kernel 10");
    ww_error error;
    const char **texts = caveats_sorted(&caveats, &error);
    cr_assert_str_eq(texts[0], "kernel 9");
    cr_assert_str_eq(texts[1], "kernel 10");
    cr_assert_null(texts[2]);
    free(texts);
    caveats_free(&caveats);
}
