/* AccelWattch's four files, in its layouts, so that scripts which read them keep working. */
#include "power/accelwattch.h"
#include "report/periods.h"
#include "report/script.h"
#include <locale.h>
#include <math.h>
#include <string.h>

enum { MOST_READERS = 3 };

struct layout {
    FILE *out;
    struct run_prices prices;
    struct period_reader readers[MOST_READERS];
    int64_t sms, sample_cycles;
};

static double ratio(double dividend, double divisor)
{
    return divisor > 0 ? dividend / divisor : 0;
}

static double count_of(const struct period *period, unsigned input)
{
    const enum counter counter = input == INPUT_NONE ? COUNTER_NONE : input_counter(input, MACHINE_NVIDIA);
    return counter == COUNTER_NONE ? 0 : period->counters[counter];
}

/* The input's mean over the `samples` that make up the period. */
static double mean_input(const struct layout *layout, const struct accelwattch_input *input,
                         const struct period *period, double samples)
{
    const double count = count_of(period, input->input) + count_of(period, input->merges);
    const double unit = accelwattch_unit(input, period->cycles / samples, (double)layout->sms);
    return ratio(count, unit * samples) * (input->form == FORM_SCALED_COUNT ? input->scale : 1);
}

static double watts_of(const struct period *period)
{
    return ratio(period->energy_j, period->seconds);
}

/* Most values are zero, and printf is slow. */
static void print_field(FILE *out, double value)
{
    if (value == 0)
        fputs("0.000000,", out);
    else
        fprintf(out, "%f,", value);
}

static void print_input_names(FILE *out)
{
    for (const struct accelwattch_input *input = accelwattch_inputs; input->name; input++)
        fprintf(out, "%s,", input->name);
    fputs("constant_power\n", out);
}

static void print_input_fields(const struct layout *layout, const struct period *period)
{
    for (const struct accelwattch_input *input = accelwattch_inputs; input->name; input++)
        print_field(layout->out, mean_input(layout, input, period, (double)period->count));
    fputs("0.000000,\n", layout->out);
}

static void print_power_trace(struct layout *layout)
{
    fputs("power", layout->out);
    for (size_t i = 0; i < layout->prices.components.count; i++)
        fprintf(layout->out, ",%s", layout->prices.components.items[i]);
    putc('\n', layout->out);
    for (const struct period *period; (period = period_next(layout->readers));) {
        print_field(layout->out, watts_of(period));
        for (size_t i = 0; i < layout->prices.components.count; i++)
            print_field(layout->out, ratio(period->component_j[i], period->seconds));
        putc('\n', layout->out);
    }
}

static void print_metric_trace(struct layout *layout)
{
    print_input_names(layout->out);
    for (const struct period *period; (period = period_next(layout->readers));)
        print_input_fields(layout, period);
}

static void print_steady_states(struct layout *layout)
{
    fputs("start,end,power,IPC,", layout->out);
    print_input_names(layout->out);
    for (const struct period *period; (period = period_next(layout->readers));) {
        fprintf(layout->out, "%lld,%lld,", (long long)period->key, (long long)period->key + period->count);
        print_field(layout->out, watts_of(period));
        print_field(layout->out, ratio(period->counters[COUNTER_thread_insts], period->cycles));
        print_input_fields(layout, period);
    }
}

/* Its labels end in a comma, but for the last two components and the last counter. */
static void print_report_inputs(const struct layout *layout, const char *kind, const struct period *period,
                                double samples, double factor)
{
    for (const struct accelwattch_input *input = accelwattch_inputs; input->name; input++)
        fprintf(layout->out, "gpu_%s_%s, = %g\n", kind, input->name,
                factor * mean_input(layout, input, period, samples));
    fprintf(layout->out, "gpu_%s_constant_power = 0\n", kind);
}

static void print_report_block(const struct layout *layout, const char *title, const char *kind,
                               const struct period *period, double samples)
{
    fprintf(layout->out, "\nKernel %s Power Data:\nkernel_%s_power = %g\n", title, kind, watts_of(period));
    for (size_t i = 0; i < layout->prices.components.count; i++) {
        const char *name = layout->prices.components.items[i];
        fprintf(layout->out, "gpu_%s_%s%s = %g\n", kind, name,
                strcmp(name, "CONSTP") == 0 || strcmp(name, "STATICP") == 0 ? "" : ",",
                ratio(period->component_j[i], period->seconds));
    }
    print_report_inputs(layout, kind, period, samples, 1);
}

static void print_report(struct layout *layout)
{
    double energy_j = 0, seconds = 0, max_w = 0, min_w = INFINITY;
    for (struct period_reader *kernels = layout->readers; kernels->has_row;) {
        fprintf(layout->out, "kernel_name = %s \n", sql_column_text(kernels->rows, FIRST_OTHER_COLUMN));
        const struct period *kernel = period_next(kernels), *highest = period_next(&layout->readers[1]),
                            *lowest = period_next(&layout->readers[2]);
        if (!highest || !lowest)
            return;
        const double samples = ratio(kernel->cycles, (double)layout->sample_cycles);
        fprintf(layout->out, "kernel_launch_uid = %lld \n", (long long)kernel->key);
        print_report_block(layout, "Average", "avg", kernel, samples);
        fprintf(layout->out, "gpu_avg_threads_per_warp = %g\n",
                ratio(kernel->counters[COUNTER_alu_active_lanes], kernel->counters[COUNTER_alu_insts]));
        print_report_inputs(layout, "tot", kernel, samples, samples);
        print_report_block(layout, "Maximum", "max", highest, 1);
        print_report_block(layout, "Minimum", "min", lowest, 1);

        energy_j += kernel->energy_j;
        seconds += kernel->seconds;
        max_w = fmax(max_w, watts_of(highest));
        min_w = fmin(min_w, watts_of(lowest));
        fprintf(layout->out,
                "\nAccumulative Power Statistics Over Previous Kernels:\n"
                "gpu_tot_avg_power = %g\ngpu_tot_max_power = %g\ngpu_tot_min_power = %g\n\n\n",
                ratio(energy_j, seconds), max_w, min_w);
    }
}

static bool load_run(struct layout *layout, const struct report *report, ww_error *error)
{
    const long long run_id = report->run_id;
    return sql_run(report->results, error,
                   "SELECT fail('AccelWattch''s layouts are for NVIDIA GPUs; try the report ''components''') "
                   "FROM runs WHERE run_id = %lld AND machine <> 'nvidia'",
                   run_id) &&
           sql_integer(report->results, &layout->sms, error, "SELECT sms FROM runs WHERE run_id = %lld", run_id) &&
           sql_integer(report->results, &layout->sample_cycles, error,
                       "SELECT sample_cycles FROM runs WHERE run_id = %lld", run_id) &&
           run_prices_load(&layout->prices, report, error);
}

static bool write_layout(struct report *report, const char *const queries[MOST_READERS], void (*print)(struct layout *),
                         ww_error *error)
{
    struct layout layout = {.out = report->output.stream};
    bool written = load_run(&layout, report, error);
    for (size_t i = 0; written && i < MOST_READERS && queries[i]; i++)
        written = period_reader_open(&layout.readers[i], report, &layout.prices, queries[i], error);
    if (written) {
        const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), callers = uselocale(plain);
        print(&layout);
        uselocale(callers);
        freelocale(plain);
    }
    for (size_t i = 0; i < MOST_READERS; i++)
        written = period_reader_close(&layout.readers[i], report, error) && written;
    run_prices_free(&layout.prices);
    return written;
}

/* A long run keeps the extremes of only some launches. The others borrow from their kernel's last that has them. */
static bool choose_lenders(struct report *report, ww_error *error)
{
    return script_read(
        report,
        "CREATE TEMP TABLE lenders AS WITH kept AS (SELECT kernel_id FROM kernel_extremes WHERE run_id = :run)"
        " SELECT kernel_id, coalesce(reused_from, kernel_id) AS own_id, iif(reused_from IN kept, reused_from,"
        "  max(iif(kernel_id IN kept, kernel_id, NULL)) OVER (PARTITION BY code_id ORDER BY kernel_id)) AS lender_id"
        " FROM kernels WHERE run_id = :run;"
        "SELECT warn(count(*) || ' launches show the least and most power of an earlier launch of their kernel;"
        " `run --interval CYCLES` keeps their own') FROM lenders WHERE lender_id <> own_id HAVING count(*)",
        NULL, NULL, error);
}

#define EXTREMES(which)                                                                           \
    "SELECT k.kernel_id, 1, e.cycles, e.seconds, e.* FROM lenders k LEFT JOIN kernel_extremes e " \
    "ON (e.run_id, e.kernel_id, extreme) = (?1, lender_id, '" which "') ORDER BY 1"

bool accelwattch_write_report(struct report *report, ww_error *error)
{
    static const char *const queries[MOST_READERS] = {
        "SELECT kernel_id, 1, cycles, seconds, printable(mangled_name), kernels.* "
        "FROM kernels CROSS JOIN codes USING (run_id, code_id) WHERE run_id = ?1 ORDER BY 1",
        EXTREMES("max"), EXTREMES("min")};
    return choose_lenders(report, error) && write_layout(report, queries, print_report, error);
}

static const char *const each_interval[MOST_READERS] = {
    "SELECT start_cycle, 1, cycles, seconds, * FROM intervals WHERE run_id = ?1 ORDER BY 1"};

/* The rows of AccelWattch's traces have no time, so a reader takes them for equal. */
static bool warn_of_widening(struct report *report, ww_error *error)
{
    return script_read(
        report,
        "SELECT warn('the intervals widen as this run goes on; `run --interval CYCLES` keeps them equal')"
        " FROM runs JOIN intervals i USING (run_id) JOIN kernels k USING (run_id, kernel_id)"
        " WHERE run_id = :run AND i.start_cycle = 0 AND i.cycles < min(interval_cycles, k.cycles) LIMIT 1",
        NULL, NULL, error);
}

bool accelwattch_write_power_trace(struct report *report, ww_error *error)
{
    return warn_of_widening(report, error) && write_layout(report, each_interval, print_power_trace, error);
}

bool accelwattch_write_metric_trace(struct report *report, ww_error *error)
{
    return warn_of_widening(report, error) && write_layout(report, each_interval, print_metric_trace, error);
}

bool accelwattch_write_steady_states(struct report *report, ww_error *error)
{
    static const char *const queries[MOST_READERS] = {
        "SELECT first_interval, intervals, s.cycles, s.seconds, i.* FROM steady_states s CROSS JOIN intervals i "
        "WHERE run_id = ?1 AND i.start_cycle >= s.start_cycle AND i.start_cycle < s.start_cycle + s.cycles "
        "ORDER BY s.start_cycle"};
    return write_layout(report, queries, print_steady_states, error);
}
