/* Compares each trial's replay with the plain one, and stores the difference. */
#include "advise/verdicts.h"

#include "base/asset.h"
#include "store/database.h"
#include <math.h>

/* No smaller gain is offered, since the model cannot tell it from none. */
static const double least_gain_percent = 2;

struct saving {
    double time_percent, energy_percent, program_percent, seconds, joules;
};

static double percent(double part, double whole)
{
    return whole > 0 ? 100 * part / whole : 0;
}

/* A kernel is judged without its launch latency, which no change to it can shorten. */
static struct saving saving_of(const struct plan *plan, uint32_t replay, uint32_t code_id)
{
    const struct cost before = plan->plain->kernels.items[code_id].cost;
    const struct cost after = plan->replays.items[replay].outcome.kernels.items[code_id].cost;
    const double seconds = before.seconds - after.seconds, joules = before.energy_j - after.energy_j;
    return (struct saving){
        .time_percent = code_id == WHOLE_PROGRAM
                            ? percent(seconds, before.seconds)
                            : percent(before.execution_seconds - after.execution_seconds, before.execution_seconds),
        .energy_percent = percent(joules, before.energy_j),
        .program_percent = percent(seconds, plan->plain->kernels.items[WHOLE_PROGRAM].cost.seconds),
        .seconds = seconds,
        .joules = joules,
    };
}

static void bind_place(sqlite3_stmt *insert, int column, uint32_t place, uint32_t absent)
{
    if (place == absent)
        sqlite3_bind_null(insert, column);
    else
        sqlite3_bind_int64(insert, column, place);
}

static void insert_trial(const struct plan *plan, size_t number, sqlite3_stmt *insert)
{
    const struct trial *trial = &plan->trials.items[number];
    const struct saving saved = saving_of(plan, trial->replay, trial->code_id);
    double noise = least_gain_percent;
    for (uint32_t replay = FIRST_NOISE_REPLAY; replay < FIRST_TRIAL_REPLAY; replay++)
        noise = fmax(noise, 2 * fabs(saving_of(plan, replay, trial->code_id).time_percent));
    const char *const texts[] = {trial->is_to_machine ? "machine" : "code", trial->change, trial->opcode,
                                 trial->description, trial->option};
    const double reals[] = {saved.time_percent, saved.energy_percent, saved.program_percent,
                            saved.seconds,      saved.joules,         noise};
    int column = 0;
    sqlite3_bind_int64(insert, ++column, (int64_t)number + 1);
    bind_place(insert, ++column, trial->code_id, WHOLE_PROGRAM);
    bind_place(insert, ++column, trial->pc, ANY_PLACE);
    bind_place(insert, ++column, trial->source_line, ANY_PLACE);
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        sqlite3_bind_text(insert, ++column, texts[i], -1, SQLITE_STATIC);
    for (size_t i = 0; i < sizeof reals / sizeof *reals; i++)
        sqlite3_bind_double(insert, ++column, reals[i]);
    sqlite3_step(insert);
}

bool verdicts_store(const struct plan *plan, ww_results *results, int64_t run_id, ww_error *error)
{
    if (!results_begin(results, error))
        return false;
    sqlite3_stmt *insert = sql_prepare(
        results, error,
        "INSERT INTO advice_trials (run_id, trial_id, code_id, pc, source_line, kind, change, opcode, description,"
        " options, time_saved_percent, energy_saved_percent, program_saved_percent, seconds_saved, joules_saved,"
        " noise_percent) VALUES (%lld, ?, ?, ?, ?, ?, ?, ?, ?, '--change ' || nullif(?, ''), ?, ?, ?, ?, ?, ?)",
        (long long)run_id);
    bool stored = insert;
    for (size_t i = 0; stored && i < plan->trials.count; i++) {
        if (!plan->replays.items[plan->trials.items[i].replay].has_failed)
            insert_trial(plan, i, insert);
        stored = sqlite3_reset(insert) == SQLITE_OK || sql_fail(results, error);
    }
    sqlite3_finalize(insert);
    stored = stored && sql_run(results, error, asset_find("src/advise/judge.sql")->text, (long long)run_id);
    return results_end(results, stored, error);
}
