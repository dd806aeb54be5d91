/* Replay of each kind of workload, against the cost of merely decoding its trace. */
#include "bench.h"
#include "trace/trace.h"

static bool decode_block(struct block *block, ww_error *error)
{
    bool decoded = true;
    for (uint32_t warp = 0; decoded && warp < block->warp_count; warp++) {
        struct warp_cursor cursor = {0};
        do
            decoded = block_advance_warp(block, warp, &cursor, error);
        while (decoded && cursor.step != cursor.end);
    }
    block_release(block);
    return decoded;
}

static bool decode_launch(struct trace *trace, size_t command, ww_error *error)
{
    struct launch *launch = launch_open(trace, command, error);
    if (!launch)
        return false;
    struct block *block;
    bool decoded;
    do
        decoded = launch_next_block(launch, &block, error) && (!block || decode_block(block, error));
    while (decoded && block);
    launch_close(launch);
    return decoded;
}

/* Reads all of a trace into the form that the timing model takes, and does nothing with it. */
static bool decode(const void *path, ww_error *error)
{
    struct trace *trace = trace_open(path, &(struct trace_options){0}, error);
    bool decoded = trace;
    for (size_t i = 0; decoded && i < trace_summary(trace)->command_count; i++)
        decoded = trace_command_at(trace, i).kind != COMMAND_LAUNCH || decode_launch(trace, i, error);
    trace_close(trace);
    return decoded;
}

struct cost measure_replay(const struct settings *settings, const char *trace, unsigned threads)
{
    char command[128];
    snprintf(command, sizeof command, "\"$WARPWATT\" run %s --threads %u --db out/runs.db", trace, threads);
    return measure(&(struct job){.repeats = settings->repeats, .command = command});
}

static void add_rows(struct rows *table, const struct settings *settings, const char *name, const char *options)
{
    const uint64_t warp_insts = generate_trace(options);
    for (int is_packed = 0; is_packed < 2; is_packed++) {
        const char *trace = is_packed ? "trace.wwt" : "trace";
        const struct cost one = measure_replay(settings, trace, 1), two = measure_replay(settings, trace, 2);
        const struct job decoding = {.repeats = settings->repeats, .function = decode, .argument = trace};
        const struct shares shares = measure_shares(trace);
        rows_text(table, name);
        rows_integer(table, (int64_t)warp_insts);
        rows_text(table, is_packed ? "packed" : "text");
        table_figure(table, measure(&decoding).cpu_ms);
        table_figure(table, one.cpu_ms);
        table_figure(table, (double)warp_insts / one.cpu_ms / 1e3);
        table_figure(table, one.peak_mb);
        table_figure(table, two.wall_ms);
        table_figure(table, shares.parallel);
        table_figure(table, shares.beside);
        table_figure(table, shares.serial);
    }
}

void bench_replay(const struct settings *settings)
{
    struct rows *table = table_open(
        "Replay: CPU time to decode, and to run on one thread; wall time on two; how a threaded run's work divides",
        (const char *const[]){"workload", "warp_insts", "form", "decode_ms", "run_ms", "million_per_s", "peak_mb",
                              "two_threads_ms", "parallel_pct", "beside_pct", "serial_pct", NULL});
    for (const struct workload *workload = workloads; workload->name; workload++)
        for (enum size size = SMALL; size <= settings->largest; size++)
            add_rows(table, settings, workload->name, workload->options[size]);
    table_close(table);
}
