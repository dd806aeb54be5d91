/* Records what a run is: its inputs at the start, and its totals whenever rows are written. */
#include "store/record/state.h"

#include "base/clock.h"
#include "base/escape.h"
#include "model/parameters.h"
#include <math.h>
#include <string.h>

/* `ending` is NULL while the run goes on. */
static bool add_totals(struct recorder *recorder, const struct run_ending *ending, ww_error *error)
{
    static const struct run_ending unknown;
    const struct run_ending *figures = ending ? ending : &unknown;
    const struct run_totals *totals = &recorder->totals;
    const uint64_t period = recorder->run.model->clock_sample_cycles, asked = recorder->run.interval_cycles;
    const uint64_t interval_cycles =
        asked == WW_INTERVAL_KERNEL ? 0 : max_u64(asked, recorder->widest_interval_cycles / period * period);
    return writer_add(
        recorder->writer,
        ROW(RUN_UPDATE, NULL, TEXT_FIELD(status, ending && !ending->partial ? "complete" : "partial"),
            INTEGER_FIELD(finished, ending != NULL), TEXT_FIELD(trace_identity, figures->trace_identity),
            TEXT_FIELD(standing, standing_name(recorder->standing)), INTEGER_FIELD(kernels, totals->kernels),
            INTEGER_FIELD(cycles, totals->cycles),
            INTEGER_FIELD(reported_cycles, ending ? ending->reported_cycles : totals->cycles),
            REAL_FIELD(seconds, totals->seconds), INTEGER_FIELD(warp_insts, totals->warp_insts),
            INTEGER_FIELD(thread_insts, totals->thread_insts), REAL_FIELD(energy_j, totals->energy_j),
            REAL_FIELD(dynamic_energy_j, totals->dynamic_j), REAL_FIELD(profiled_energy_j, totals->profiled_j),
            REAL_FIELD(min_w, totals->min_w), REAL_FIELD(max_w, totals->max_w),
            OPTIONAL_FIELD(interval_cycles, interval_cycles),
            REAL_FIELD(tolerance_percent, figures->tolerance_percent > 0 ? figures->tolerance_percent : NAN),
            REAL_FIELD(error_bound_percent, figures->tolerance_percent > 0 ? figures->error_bound_percent : NAN),
            REAL_FIELD(spread_percent, figures->spread_percent > 0 ? figures->spread_percent : NAN),
            REAL_FIELD(wall_s, wall_clock_s() - recorder->run.wall_start_s)),
        error);
}

bool record_row(struct recorder *recorder, const struct row *row, ww_error *error)
{
    if (!recorder->is_sparing && !recorder->run.kernels_only)
        recorder->stored_bytes += writer_row_bytes(recorder->writer, row);
    return writer_add(recorder->writer, row, error) &&
           (!writer_is_full(recorder->writer) ||
            (add_totals(recorder, NULL, error) && writer_flush(recorder->writer, error)));
}

static void parameter_write_json(const struct parameter *parameter, const struct ww_model *model, FILE *stream)
{
    const struct parameter_text value = parameter_value(parameter, model);
    fprintf(stream, "\"%s\":", parameter->name);
    if (parameter->type == TYPE_TEXT || parameter->type == TYPE_CHOICE)
        escape_json(stream, value.text);
    else if (parameter->type == TYPE_FLAG)
        putc(*(const bool *)((const char *)model + parameter->offset) ? '1' : '0', stream);
    else
        fputs(value.text, stream);
}

char *parameters_json(const struct ww_model *model, const struct parameter *const *keys, size_t count)
{
    char *json = NULL;
    size_t length;
    FILE *stream = open_memstream(&json, &length);
    if (!stream)
        return NULL;
    putc('{', stream);
    for (size_t i = 0, written = 0; i < count; i++) {
        const struct parameter *parameter = keys ? keys[i] : model_parameter(model, i);
        if (!parameter || !(keys ? parameter_applies : parameter_is_in_use)(parameter, model))
            continue;
        fputs(written++ ? "," : "", stream);
        parameter_write_json(parameter, model, stream);
    }
    putc('}', stream);
    return fclose(stream) == 0 ? json : (free(json), NULL);
}

static bool record_inputs(struct recorder *recorder, ww_error *error)
{
    char *json = parameters_json(recorder->run.model, NULL, MOST_PARAMETERS);
    char *model = json || fail_memory(error) ? model_text(recorder->run.model, error) : NULL;
    char *energies = model ? energies_text(recorder->run.energies, error) : NULL;
    const bool recorded =
        energies && record_row(recorder,
                               ROW(TABLE_run_inputs, NULL, TEXT_FIELD(parameters_json, json),
                                   TEXT_FIELD(model_text, model), TEXT_FIELD(energies_text, energies)),
                               error);
    free(json);
    free(model);
    free(energies);
    return recorded;
}

static bool record_chip(void *context, const struct chip_record *chip, ww_error *error)
{
    struct recorder *recorder = context;
    const struct run_description *run = &recorder->run;
    const struct ww_model *model = run->model;
    const struct parameter_text machine = machine_name((enum machine)model->model_machine);
    recorder->chip = recorder->governor.chip = *chip;
    const double area_mm2 = energies_area_mm2(run->energies, model);
    const char *measured_error = run->energies->measured_error;
    return record_row(recorder,
                      ROW(TABLE_runs, NULL, TEXT_FIELD(point_key, run->point_key), TEXT_FIELD(label, run->label),
                          TEXT_FIELD(version, WW_VERSION), TEXT_FIELD(options, run->options),
                          TEXT_FIELD(trace, run->trace), TEXT_FIELD(machine, machine.text),
                          TEXT_FIELD(model, model->model_name), TEXT_FIELD(energies, run->energies->name),
                          TEXT_FIELD(energies_error, *measured_error ? measured_error : NULL),
                          {"area_mm2", area_mm2 > 0 ? SQLITE_FLOAT : SQLITE_NULL, .real = area_mm2},
                          INTEGER_FIELD(sms, chip->sms), INTEGER_FIELD(schedulers_per_sm, chip->schedulers_per_sm),
                          INTEGER_FIELD(warps_per_sm, chip->warps_per_sm), INTEGER_FIELD(warp_lanes, chip->warp_lanes),
                          INTEGER_FIELD(channels, chip->channels), INTEGER_FIELD(sector_bytes, chip->sector_bytes),
                          REAL_FIELD(clock_mhz, model->clock_core_mhz),
                          INTEGER_FIELD(sample_cycles, model->clock_sample_cycles)),
                      error) &&
           record_inputs(recorder, error) && record_modules(recorder, error) && record_components(recorder, error);
}

static bool begin(struct recorder *recorder, ww_results *results, const struct run_description *description,
                  ww_error *error)
{
    *recorder = (struct recorder){.run = *description,
                                  .is_sparing = !description->interval_cycles && !description->kernels_only,
                                  .as_opened = *description,
                                  .results = results,
                                  .governor = {.model = description->model, .energies = description->energies},
                                  .standing = description->energies->standing,
                                  .totals = {.min_w = INFINITY, .max_w = -INFINITY}};
    caveats_init(&recorder->price_caveats, description->listener);
    if (description->wall_start_s == 0)
        recorder->run.wall_start_s = wall_clock_s();
    if (description->kernels_only)
        recorder->run.interval_cycles = WW_INTERVAL_KERNEL;
    else if (!description->interval_cycles)
        recorder->run.interval_cycles = description->model->clock_sample_cycles;
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++)
        if (strncmp(counter_table[counter].name, "stall_", strlen("stall_")) == 0)
            recorder->stalls.counters[recorder->stalls.count++] = (uint16_t)counter;

    recorder->writer = writer_open(results, (enum machine)description->model->model_machine, description->point_key,
                                   description->threaded, error);
    return recorder->writer;
}

struct recorder *recorder_open(ww_results *results, const struct run_description *description, ww_error *error)
{
    struct recorder *recorder = malloc(sizeof *recorder);
    if (!recorder)
        return fail_memory(error), NULL;
    if (begin(recorder, results, description, error))
        return recorder;
    recorder_close(recorder);
    return NULL;
}

void recorder_keep_intervals(struct recorder *recorder)
{
    recorder->is_played_back = recorder->run.interval_cycles != WW_INTERVAL_KERNEL;
}

uint64_t recorder_stored_bytes(const struct recorder *recorder)
{
    return recorder->stored_bytes;
}

const ww_listener *recorder_price_listener(struct recorder *recorder)
{
    return &recorder->price_caveats.listener;
}

struct governor *recorder_governor(struct recorder *recorder)
{
    return &recorder->governor;
}

struct observer recorder_observer(struct recorder *recorder)
{
    const bool profiled = !recorder->run.kernels_only;
    return (struct observer){.context = recorder,
                             .chip = record_chip,
                             .kernel_start = record_kernel_start,
                             .sample = record_sample,
                             .kernel_end = record_kernel_end,
                             .instruction = profiled ? record_instruction : NULL,
                             .wait = profiled ? record_wait : NULL,
                             .issue = record_issue,
                             .region = record_region};
}

/* What a replay found out about its own error holds at any prices. */
static bool inherit_figures(struct run_ending *ending, ww_error *error)
{
    sqlite3_stmt *row =
        sql_prepare(ending->original, error,
                    "SELECT tolerance_percent, error_bound_percent, spread_percent FROM runs WHERE run_id = %lld",
                    (long long)ending->original_id);
    if (sql_next(row)) {
        ending->tolerance_percent = sqlite3_column_double(row, 0);
        ending->error_bound_percent = sqlite3_column_double(row, 1);
        ending->spread_percent = sqlite3_column_double(row, 2);
    }
    return sql_finish(ending->original, row, error);
}

static bool record_ending(struct recorder *recorder, const struct run_ending *ending, ww_error *error)
{
    if (!recorder->totals.kernels)
        return ending->partial ? fail_stopped(error, "stopped before any kernel had finished, so nothing was stored")
                               : fail(error, "no kernel was replayed, so nothing was stored");
    for (uint32_t group = 0; group < recorder->group_count; group++)
        if (!record_row(recorder,
                        ROW(TABLE_component_groups, NULL, INTEGER_FIELD(group_id, group + 1),
                            TEXT_FIELD(group_name, recorder->group_names[group]),
                            REAL_FIELD(energy_j, recorder->totals.group_j[group])),
                        error))
            return false;
    governor_warn_of_excess(&recorder->governor, recorder_price_listener(recorder));
    return record_caveats(recorder, ending, error) && add_totals(recorder, ending, error);
}

bool recorder_finish(struct recorder *recorder, const struct run_ending *ending, int64_t *run_id, ww_error *error)
{
    if (!recorders_finish(&recorder, 1, ending, error))
        return false;
    *run_id = writer_run_id(recorder->writer);
    return true;
}

bool recorders_finish(struct recorder *const *recorders, size_t count, const struct run_ending *ending, ww_error *error)
{
    ARRAY(struct writer *) writers = {0};
    struct run_ending whole = *ending;
    bool finished = !ending->original || inherit_figures(&whole, error);
    for (size_t i = 0; finished && i < count; i++)
        finished = record_ending(recorders[i], &whole, error) &&
                   (array_push(&writers, recorders[i]->writer) || fail_memory(error));
    finished = finished && writers_finish(writers.items, count, ending->original, ending->original_id, error);
    array_free(&writers);
    return finished;
}

static void release(struct recorder *recorder)
{
    writer_close(recorder->writer);
    for (size_t i = 0; i < recorder->prices.count; i++)
        free(recorder->prices.items[i]);
    caveats_free(&recorder->price_caveats);
    free(recorder->with_modules);
    intern_free(&recorder->sources);
    array_free(&recorder->prices);
    array_free(&recorder->running);
    array_free(&recorder->codes);
    array_free(&recorder->interval.sms.units);
    array_free(&recorder->interval.channels.units);
}

bool recorder_restart(struct recorder *recorder, ww_error *error)
{
    struct run_description description = recorder->as_opened;
    description.wall_start_s = recorder->run.wall_start_s;
    release(recorder);
    return begin(recorder, recorder->results, &description, error);
}

void recorder_close(struct recorder *recorder)
{
    if (recorder)
        release(recorder);
    free(recorder);
}
