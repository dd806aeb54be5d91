/* Records a run's caveats: those of its replay, which pricing again keeps, and then those of its prices. */
#include "store/record/state.h"

static bool inherit_caveats(struct caveats *caveats, const struct run_ending *ending, ww_error *error)
{
    sqlite3_stmt *rows =
        sql_prepare(ending->original, error, "SELECT caveat FROM caveats WHERE run_id = %lld AND NOT of_prices",
                    (long long)ending->original_id);
    while (sql_next(rows))
        caveats_add(caveats, sql_column_text(rows, 0));
    return sql_finish(ending->original, rows, error);
}

static bool record_texts(struct recorder *recorder, struct caveats *caveats, bool of_prices, uint64_t *count,
                         ww_error *error)
{
    const char **texts = caveats_sorted(caveats, error);
    bool recorded = texts;
    for (const char **text = texts; recorded && *text; text++) {
        ++*count;
        recorded = record_row(recorder,
                              ROW(TABLE_caveats, NULL, INTEGER_FIELD(caveat_id, *count), TEXT_FIELD(caveat, *text),
                                  INTEGER_FIELD(of_prices, of_prices)),
                              error);
    }
    free(texts);
    return recorded;
}

bool record_caveats(struct recorder *recorder, const struct run_ending *ending, ww_error *error)
{
    struct caveats of_replay;
    caveats_init(&of_replay, NULL);
    caveats_add_all(&of_replay, ending->caveats);
    uint64_t count = 0;
    const bool recorded = (!ending->original || inherit_caveats(&of_replay, ending, error)) &&
                          record_texts(recorder, &of_replay, false, &count, error) &&
                          record_texts(recorder, &recorder->price_caveats, true, &count, error);
    caveats_free(&of_replay);
    return recorded;
}
