/* `warpwatt trace`: its speed on committed machine code and, where CUDA is on PATH, the way from source to report. */
#include "bench.h"

#include "tracer/tools.h"
#include <err.h>

#define FIXTURE "\"$SOURCE\"/tests/tracer/fixture"

static double warp_instructions_in(const char *path)
{
    shell("\"$WARPWATT\" info %s --show opcodes --format csv | awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) "
          "if ($i == \"warp_insts\") column = i } NR > 1 { sum += $column } END { print sum }' > count",
          path);
    byte_array text = {0};
    if (!read_whole("count", &text))
        err(1, "count");
    const double count = strtod(text.items, NULL);
    array_free(&text);
    return count;
}

static void add_kernel(struct rows *table, const char *name, unsigned blocks, unsigned rounds, unsigned repeats)
{
    char command[512];
    snprintf(command, sizeof command,
             "env PATH=" FIXTURE " \"$WARPWATT\" trace ../host-program -o traced.wwt -- " FIXTURE
             "/scale.cubin 0 %u %u",
             blocks, rounds);
    const struct cost cost = measure(&(struct job){.repeats = repeats, .command = command});
    const double millions = warp_instructions_in("traced.wwt") / 1e6;
    rows_text(table, name);
    table_figure(table, millions);
    table_figure(table, cost.cpu_ms);
    table_figure(table, 1000 * millions / cost.cpu_ms);
    table_figure(table, cost.peak_mb);
}

static void add_sample(struct rows *table, const char *name, unsigned repeats)
{
    static const char *const formats[] = {"nvcc -gencode arch=compute_80,code=sm_80 -lineinfo -cudart shared "
                                          "\"$SOURCE\"/traces/%1$s/%1$s.cu -o sample-program",
                                          "\"$WARPWATT\" trace ./sample-program -o %s.wwt",
                                          "\"$WARPWATT\" run %s.wwt --db out/runs.db"};
    rows_text(table, name);
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        char command[512];
        snprintf(command, sizeof command, formats[i], name);
        table_figure(table, measure(&(struct job){.repeats = repeats, .command = command}).cpu_ms);
    }
}

void bench_trace(const struct settings *settings)
{
    const unsigned scale = settings->largest == SMALL ? 1 : 20;
    struct rows *table =
        table_open("Tracing a loop in which two instructions in five reach memory, on one core",
                   (const char *const[]){"launch", "million_warp_insts", "cpu_ms", "million_per_s", "peak_mb", NULL});
    add_kernel(table, "many blocks", 200 * scale, 100, settings->repeats);
    add_kernel(table, "one block", 1, 20000 * scale, settings->repeats);
    table_close(table);

    char path[PATH_MAX];
    if (!find_on_path("nvcc", path) || !find_on_path("cuobjdump", path) || !find_on_path("nvdisasm", path))
        return;
    table = table_open("From source to report, in CPU time",
                       (const char *const[]){"sample", "nvcc_ms", "trace_ms", "run_ms", NULL});
    add_sample(table, "sgemm", settings->repeats);
    if (settings->largest == LARGE)
        add_sample(table, "thrust", 1);
    table_close(table);
}
