/* Walks a stored run's intervals in order, starting and ending its kernels around them. */
#include "store/playback.h"

#include "base/array.h"
#include "store/schema.h"
#include <string.h>

enum cursor_id {
    KERNELS,
    EXTREMES,
    INTERVALS,
    KERNEL_SMS,
    KERNEL_CHANNELS,
    INTERVAL_SMS,
    INTERVAL_CHANNELS,
    INSTRUCTIONS,
    CURSOR_COUNT
};

/* Each gives these columns, then the table's counters. */
static const struct {
    enum table_id table;
    const char *columns, *rest;
} queries[CURSOR_COUNT] = {
    [KERNELS] =
        {TABLE_kernels,
         "kernel_id, code_id, traced_id, (SELECT mangled_name FROM codes c WHERE c.run_id = t.run_id AND c.code_id = "
         "t.code_id),"
         " stream, grid_x, grid_y, grid_z, block_x, block_y, block_z, registers, shared_bytes, carveout_bytes,"
         " blocks_per_sm, warps_per_sm, occupancy_limit, clock_mhz, start_cycle, launch_cycles, cycles, partial,"
         " measured_voltage, position, reused_from, reused_blocks",
         "ORDER BY kernel_id"},
    [EXTREMES] = {TABLE_kernel_extremes, "kernel_id, start_cycle, cycles", "AND kernel_id = ?"},
    [INTERVALS] = {TABLE_intervals, "kernel_id, start_cycle, cycles", "ORDER BY start_cycle, kernel_id"},
    [KERNEL_SMS] = {TABLE_kernel_sms, "sm", "AND kernel_id = ?"},
    [KERNEL_CHANNELS] = {TABLE_kernel_channels, "channel", "AND kernel_id = ?"},
    [INTERVAL_SMS] = {TABLE_interval_sms, "sm", "AND start_cycle = ?"},
    [INTERVAL_CHANNELS] = {TABLE_interval_channels, "channel", "AND start_cycle = ?"},
    [INSTRUCTIONS] = {TABLE_instructions,
                      "code_id, instruction_id, pc, source_line, opcode, function, file, disassembly, inlined",
                      "ORDER BY code_id, instruction_id"},
};

enum { PERIOD_KERNEL, PERIOD_START, PERIOD_CYCLES, MOST_UNITS = 1 << 16 };

struct cursor {
    sqlite3_stmt *row;
    struct counter_list list;
};

struct stored_kernel {
    uint32_t kernel_id;
    uint64_t start_cycle, cycles;
    bool partial;
    uint64_t reused_blocks;
};

struct units {
    ARRAY(struct unit_record) records;
    ARRAY(union counters) counters;
};

struct playback {
    ww_results *source;
    struct recorder *recorder;
    struct observer observer;
    struct cursor cursors[CURSOR_COUNT];
    uint64_t run_cycles;
    bool coarse, has_interval_units;
    uint32_t latest_kernel_id;
    ARRAY(struct stored_kernel) running;
    ARRAY(struct sample_share) shares;
    struct units sms, channels;
};

static uint64_t u64(sqlite3_stmt *row, int column)
{
    return (uint64_t)sqlite3_column_int64(row, column);
}

static uint32_t u32(sqlite3_stmt *row, int column)
{
    return (uint32_t)sqlite3_column_int64(row, column);
}

static const char *text(sqlite3_stmt *row, int column)
{
    return (const char *)sqlite3_column_text(row, column);
}

static void read_counters(const struct cursor *cursor, union counters *counters)
{
    const int first = sqlite3_column_count(cursor->row) - (int)cursor->list.count;
    memset(counters, 0, sizeof *counters);
    for (uint32_t i = 0; i < cursor->list.count; i++)
        counters->at[cursor->list.counters[i]] = u64(cursor->row, first + (int)i);
    if (!counters->tensor_work) /* a run that did not count it is priced as if all were FP16 */
        counters->tensor_work = counters->tensor_flops;
}

static bool rewind_cursor(struct playback *playback, enum cursor_id id, ww_error *error)
{
    return sqlite3_reset(playback->cursors[id].row) == SQLITE_OK || sql_fail(playback->source, error);
}

static bool read_unit_list(struct playback *playback, enum cursor_id id, uint64_t place, struct units *units,
                           ww_error *error)
{
    const struct cursor *cursor = &playback->cursors[id];
    units->records.count = 0;
    sqlite3_bind_int64(cursor->row, 1, (int64_t)place);
    while (sql_next(cursor->row)) {
        if (!array_push(&units->records, (struct unit_record){.index = u32(cursor->row, 0) % MOST_UNITS}) ||
            !array_reserve(&units->counters, units->records.count))
            return fail_memory(error);
        read_counters(cursor, &units->counters.items[units->records.count - 1]);
    }
    for (size_t i = 0; i < units->records.count; i++)
        units->records.items[i].counters = &units->counters.items[i];
    return rewind_cursor(playback, id, error);
}

static bool read_units(struct playback *playback, enum cursor_id sms, enum cursor_id channels, uint64_t place,
                       struct unit_records *records, ww_error *error)
{
    if (!read_unit_list(playback, sms, place, &playback->sms, error) ||
        !read_unit_list(playback, channels, place, &playback->channels, error))
        return false;
    *records = (struct unit_records){playback->sms.records.items, playback->channels.records.items,
                                     playback->sms.records.count, playback->channels.records.count};
    return true;
}

static bool start_kernel(struct playback *playback, sqlite3_stmt *row, ww_error *error)
{
    const struct kernel_record record = {.kernel_id = u32(row, 0),
                                         .code_id = u32(row, 1),
                                         .traced_id = u32(row, 2),
                                         .name = sql_column_text(row, 3),
                                         .stream = u64(row, 4),
                                         .grid = {u32(row, 5), u32(row, 6), u32(row, 7)},
                                         .block = {u32(row, 8), u32(row, 9), u32(row, 10)},
                                         .registers = u32(row, 11),
                                         .shared_bytes = u64(row, 12),
                                         .carveout_bytes = u32(row, 13),
                                         .blocks_per_sm = u32(row, 14),
                                         .warps_per_sm = u32(row, 15),
                                         .occupancy_limit = text(row, 16),
                                         .clock_mhz = sqlite3_column_double(row, 17),
                                         .voltage = sqlite3_column_double(row, 22),
                                         .start_cycle = u64(row, 18),
                                         .launch_cycles = u64(row, 19),
                                         .position = u64(row, 23),
                                         .reused_from = u32(row, 24)};
    const struct stored_kernel kernel = {record.kernel_id, record.start_cycle, u64(row, 20), u32(row, 21) != 0,
                                         u64(row, 25)};
    playback->latest_kernel_id = record.kernel_id;
    return (array_push(&playback->running, kernel) || fail_memory(error)) &&
           OBSERVE(&playback->observer, kernel_start, &record, error);
}

/* Where the sample periods are gone, the two that were extreme before are the best candidates. */
static bool offer_extremes(struct playback *playback, uint32_t kernel_id, ww_error *error)
{
    const struct cursor *cursor = &playback->cursors[EXTREMES];
    sqlite3_bind_int64(cursor->row, 1, kernel_id);
    while (sql_next(cursor->row)) {
        struct sample_share share = {.kernel_id = kernel_id};
        read_counters(cursor, &share.counters);
        recorder_consider_period(playback->recorder,
                                 &(struct sample_record){.start_cycle = u64(cursor->row, PERIOD_START),
                                                         .cycles = u64(cursor->row, PERIOD_CYCLES),
                                                         .shares = &share,
                                                         .share_count = 1});
    }
    return rewind_cursor(playback, EXTREMES, error);
}

static bool end_kernel(struct playback *playback, const struct stored_kernel *kernel, ww_error *error)
{
    struct kernel_end_record end = {.kernel_id = kernel->kernel_id,
                                    .cycles = kernel->cycles,
                                    .partial = kernel->partial,
                                    .reused_blocks = kernel->reused_blocks};
    return (!playback->coarse || offer_extremes(playback, kernel->kernel_id, error)) &&
           read_units(playback, KERNEL_SMS, KERNEL_CHANNELS, kernel->kernel_id, &end.units, error) &&
           OBSERVE(&playback->observer, kernel_end, &end, error);
}

static bool end_kernels_before(struct playback *playback, uint64_t cycle, ww_error *error)
{
    size_t kept = 0;
    for (size_t i = 0; i < playback->running.count; i++) {
        const struct stored_kernel kernel = playback->running.items[i];
        bool goes_on = kernel.start_cycle + kernel.cycles > cycle;
        for (size_t share = 0; share < playback->shares.count; share++)
            goes_on = goes_on || playback->shares.items[share].kernel_id == kernel.kernel_id;
        if (goes_on)
            playback->running.items[kept++] = kernel;
        else if (!end_kernel(playback, &kernel, error))
            return false;
    }
    playback->running.count = kept;
    return true;
}

static bool play_interval(struct playback *playback, struct sample_record *sample, ww_error *error)
{
    sample->shares = playback->shares.items;
    sample->share_count = playback->shares.count;
    if (!end_kernels_before(playback, sample->start_cycle, error))
        return false;
    while (playback->latest_kernel_id < sample->shares[sample->share_count - 1].kernel_id) {
        if (!sql_next(playback->cursors[KERNELS].row))
            return rewind_cursor(playback, KERNELS, error) &&
                   fail_at(error, playback->source->path, 0, "the run has an interval without a kernel");
        if (!start_kernel(playback, playback->cursors[KERNELS].row, error))
            return false;
    }
    return (!playback->has_interval_units ||
            read_units(playback, INTERVAL_SMS, INTERVAL_CHANNELS, sample->start_cycle, &sample->units, error)) &&
           OBSERVE(&playback->observer, sample, sample, error);
}

static bool play_intervals(struct playback *playback, const ww_listener *listener, ww_error *error)
{
    const struct cursor *cursor = &playback->cursors[INTERVALS];
    for (bool more = sql_next(cursor->row); more; playback->shares.count = 0) {
        struct sample_record sample = {.start_cycle = u64(cursor->row, PERIOD_START),
                                       .cycles = u64(cursor->row, PERIOD_CYCLES)};
        do {
            if (!array_reserve(&playback->shares, playback->shares.count + 1))
                return fail_memory(error);
            struct sample_share *share = &playback->shares.items[playback->shares.count++];
            share->kernel_id = u32(cursor->row, PERIOD_KERNEL);
            read_counters(cursor, &share->counters);
            more = sql_next(cursor->row);
        } while (more && u64(cursor->row, PERIOD_START) == sample.start_cycle);
        if (!play_interval(playback, &sample, error))
            return false;
        if (!notify_progress(listener, (double)sample.start_cycle / (double)playback->run_cycles))
            return fail_stopped(error, "stopped, so nothing was stored");
    }
    return rewind_cursor(playback, INTERVALS, error) && end_kernels_before(playback, UINT64_MAX, error);
}

static bool play_instructions(struct playback *playback, ww_error *error)
{
    const struct cursor *cursor = &playback->cursors[INSTRUCTIONS];
    for (sqlite3_stmt *row = cursor->row; sql_next(row);) {
        union counters counters;
        read_counters(cursor, &counters);
        const struct instruction_record record = {u32(row, 0),  u32(row, 1),  u32(row, 2), u32(row, 3),
                                                  text(row, 4), text(row, 5), &counters,   text(row, 6),
                                                  NULL,         text(row, 7), text(row, 8)};
        if (!OBSERVE(&playback->observer, instruction, &record, error))
            return false;
    }
    return rewind_cursor(playback, INSTRUCTIONS, error);
}

static bool play_chip(struct playback *playback, int64_t run_id, ww_error *error)
{
    sqlite3_stmt *row =
        sql_prepare(playback->source, error,
                    "SELECT sms, schedulers_per_sm, warps_per_sm, warp_lanes, channels, sector_bytes, cycles,"
                    " interval_cycles IS NOT sample_cycles,"
                    " EXISTS (SELECT 1 FROM interval_sms s WHERE s.run_id = r.run_id)"
                    " FROM runs r WHERE run_id = %lld",
                    (long long)run_id);
    sql_next(row);
    const struct chip_record chip = {u32(row, 0), u32(row, 1), u32(row, 2), u32(row, 3), u32(row, 4), u32(row, 5)};
    playback->run_cycles = u64(row, 6);
    playback->coarse = u32(row, 7);
    playback->has_interval_units = u32(row, 8);
    if (playback->coarse)
        notify_warning(recorder_price_listener(playback->recorder),
                       "the run was stored without its sample periods, so min_w and max_w are looked for only in its "
                       "intervals and its former extremes");
    return sql_finish(playback->source, row, error) && OBSERVE(&playback->observer, chip, &chip, error);
}

/* A counter that is zero in every kernel is zero in every interval, and reading a column is most of the work here. */
static bool drop_unused_counters(struct counter_list *list, ww_results *source, int64_t run_id, ww_error *error)
{
    sqlite3_str *sql = sqlite3_str_new(NULL);
    for (uint32_t i = 0; i < list->count; i++)
        sqlite3_str_appendf(sql, "%s max(%s)", i ? "," : "SELECT", counter_table[list->counters[i]].name);
    sqlite3_str_appendf(sql, " FROM kernels WHERE run_id = %lld", (long long)run_id);
    sqlite3_stmt *row = sql_prepare_built(source, sql, error);
    const uint32_t count = sql_next(row) ? list->count : 0;
    list->count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (u64(row, (int)i))
            list->counters[list->count++] = list->counters[i];
    return sql_finish(source, row, error);
}

static bool open_cursors(struct playback *playback, int64_t run_id, enum machine machine, ww_error *error)
{
    for (enum cursor_id id = 0; id < CURSOR_COUNT; id++) {
        struct cursor *cursor = &playback->cursors[id];
        const struct table_info *table = &table_list[queries[id].table];
        counter_list_make(&cursor->list, id == KERNELS ? COLUMNS_NONE : table->columns, machine);
        if (id == INTERVALS && !drop_unused_counters(&cursor->list, playback->source, run_id, error))
            return false;
        sqlite3_str *sql = sqlite3_str_new(NULL);
        sqlite3_str_appendf(sql, "SELECT %s", queries[id].columns);
        counter_list_append(&cursor->list, sql);
        sqlite3_str_appendf(sql, " FROM %s t WHERE run_id = %lld %s", table->name, (long long)run_id, queries[id].rest);
        cursor->row = sql_prepare_built(playback->source, sql, error);
        if (!cursor->row)
            return false;
    }
    return true;
}

bool playback_run(ww_results *source, int64_t run_id, enum machine machine, struct recorder *recorder,
                  const ww_listener *listener, ww_error *error)
{
    struct playback playback = {.source = source, .recorder = recorder, .observer = recorder_observer(recorder)};
    recorder_keep_intervals(recorder);
    const bool played = open_cursors(&playback, run_id, machine, error) && play_chip(&playback, run_id, error) &&
                        play_intervals(&playback, listener, error) && play_instructions(&playback, error);
    for (enum cursor_id id = 0; id < CURSOR_COUNT; id++)
        sqlite3_finalize(playback.cursors[id].row);
    array_free(&playback.running);
    array_free(&playback.shares);
    array_free(&playback.sms.records);
    array_free(&playback.sms.counters);
    array_free(&playback.channels.records);
    array_free(&playback.channels.counters);
    return played;
}
