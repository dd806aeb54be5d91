/* Records each kernel when it ends: its totals and extremes, its SMs and channels, and its latencies. */
#include "store/record/state.h"

#include "base/demangle.h"
#include <math.h>
#include <string.h>

struct running_kernel *running_kernel(const struct recorder *recorder, uint32_t kernel_id)
{
    for (size_t i = 0; i < recorder->running.count; i++)
        if (recorder->running.items[i].record.kernel_id == kernel_id)
            return &recorder->running.items[i];
    return NULL;
}

double seconds_at(const struct recorder *recorder, uint64_t cycle)
{
    const double cycles = (double)cycle - (double)recorder->clock.cycle;
    return recorder->clock.seconds + (cycles == 0 ? 0 : cycles / recorder->clock.hertz);
}

static double hertz_of(const struct kernel_record *record)
{
    return record->clock_mhz * 1e6;
}

static bool record_code(struct recorder *recorder, const struct kernel_record *record, const struct prices *prices,
                        ww_error *error)
{
    if (!array_extend(&recorder->codes, (size_t)record->code_id + 1))
        return fail_memory(error);
    if (recorder->codes.items[record->code_id].first)
        return true;
    recorder->codes.items[record->code_id] = (struct code_prices){.first = prices, .min_w = INFINITY};

    char *name = demangle(record->name, false), *signature = demangle(record->name, true);
    const bool recorded =
        ((name && signature) || fail_memory(error)) &&
        record_row(recorder,
                   ROW(TABLE_codes, NULL, INTEGER_FIELD(code_id, record->code_id), TEXT_FIELD(name, name),
                       TEXT_FIELD(signature, signature), TEXT_FIELD(mangled_name, record->name)),
                   error);
    free(name);
    free(signature);
    return recorded;
}

bool record_kernel_start(void *context, const struct kernel_record *record, ww_error *error)
{
    struct recorder *recorder = context;
    const struct prices *prices = prices_for(recorder, record, error);
    if (!prices || !record_code(recorder, record, prices, error))
        return false;
    if (record->range && *record->range &&
        !record_row(recorder,
                    ROW(TABLE_kernel_ranges, NULL, INTEGER_FIELD(kernel_id, record->kernel_id),
                        TEXT_FIELD(path, record->range)),
                    error))
        return false;
    if (!array_extend(&recorder->running, recorder->running.count + 1))
        return fail_memory(error);
    if (!recorder->clock.hertz) {
        recorder->clock.hertz = hertz_of(record);
    } else if (recorder->clock.hertz != hertz_of(record)) {
        recorder->clock.seconds = seconds_at(recorder, record->start_cycle);
        recorder->clock.cycle = record->start_cycle;
        recorder->clock.hertz = hertz_of(record);
    }

    struct running_kernel *kernel = &recorder->running.items[recorder->running.count - 1];
    kernel->record = *record;
    kernel->prices = prices;
    kernel->start_s = seconds_at(recorder, record->start_cycle);
    snprintf(kernel->occupancy_limit, sizeof kernel->occupancy_limit, "%s",
             record->occupancy_limit ? record->occupancy_limit : "");
    return true;
}

static bool record_kernel_row(struct recorder *recorder, const struct running_kernel *kernel,
                              const struct kernel_end_record *end, struct price price, ww_error *error)
{
    const struct kernel_record *start = &kernel->record;
    const double warp_slots = recorder->chip.warps_per_sm;
    const double resident_warps = (double)kernel->total.resident_warp_cycles / (double)kernel->total.active_sm_cycles;
    return record_row(
        recorder,
        ROW(TABLE_kernels, &kernel->total, INTEGER_FIELD(kernel_id, start->kernel_id),
            INTEGER_FIELD(code_id, start->code_id), INTEGER_FIELD(traced_id, start->traced_id),
            INTEGER_FIELD(stream, start->stream), INTEGER_FIELD(partial, end->partial),
            INTEGER_FIELD(start_cycle, start->start_cycle), INTEGER_FIELD(cycles, end->cycles),
            INTEGER_FIELD(launch_cycles, min_u64(start->launch_cycles, end->cycles)),
            REAL_FIELD(start_s, kernel->start_s), REAL_FIELD(seconds, (double)end->cycles / hertz_of(start)),
            REAL_FIELD(energy_j, price.total_j), REAL_FIELD(dynamic_energy_j, price.dynamic_j),
            REAL_FIELD(min_w, kernel->least.watts), REAL_FIELD(max_w, kernel->most.watts),
            REAL_FIELD(clock_mhz, start->clock_mhz), REAL_FIELD(voltage, kernel->prices->list.point.voltage),
            INTEGER_FIELD(price_id, kernel->prices->price_id), INTEGER_FIELD(grid_x, start->grid[0]),
            INTEGER_FIELD(grid_y, start->grid[1]), INTEGER_FIELD(grid_z, start->grid[2]),
            INTEGER_FIELD(block_x, start->block[0]), INTEGER_FIELD(block_y, start->block[1]),
            INTEGER_FIELD(block_z, start->block[2]), INTEGER_FIELD(registers, start->registers),
            INTEGER_FIELD(shared_bytes, start->shared_bytes), INTEGER_FIELD(carveout_bytes, start->carveout_bytes),
            INTEGER_FIELD(blocks_per_sm, start->blocks_per_sm), INTEGER_FIELD(warps_per_sm, start->warps_per_sm),
            TEXT_FIELD(occupancy_limit, *kernel->occupancy_limit ? kernel->occupancy_limit : NULL),
            REAL_FIELD(theoretical_occupancy, start->warps_per_sm / warp_slots),
            REAL_FIELD(achieved_occupancy, resident_warps / warp_slots),
            REAL_FIELD(measured_voltage, start->voltage > 0 ? start->voltage : NAN),
            INTEGER_FIELD(position, start->position ? start->position : start->kernel_id),
            OPTIONAL_FIELD(reused_from, start->reused_from), OPTIONAL_FIELD(reused_blocks, end->reused_blocks)),
        error);
}

static bool record_extreme(struct recorder *recorder, const struct running_kernel *kernel, const char *name,
                           const struct extreme *extreme, ww_error *error)
{
    return !extreme->cycles ||
           record_row(recorder,
                      ROW(TABLE_kernel_extremes, &extreme->counters, INTEGER_FIELD(kernel_id, kernel->record.kernel_id),
                          TEXT_FIELD(extreme, name), INTEGER_FIELD(start_cycle, extreme->start_cycle),
                          INTEGER_FIELD(cycles, extreme->cycles),
                          REAL_FIELD(seconds, (double)extreme->cycles / hertz_of(&kernel->record)),
                          REAL_FIELD(energy_j, extreme->energy_j), INTEGER_FIELD(price_id, kernel->prices->price_id)),
                      error);
}

bool record_unit(struct recorder *recorder, enum table_id table, uint64_t place, const struct unit_record *unit,
                 const struct prices *prices, ww_error *error)
{
    const bool of_kernel = table == TABLE_kernel_sms || table == TABLE_kernel_channels;
    return record_row(
        recorder,
        ROW(table, unit->counters, {of_kernel ? "kernel_id" : "start_cycle", SQLITE_INTEGER, .integer = (int64_t)place},
            {table_list[table].columns == COLUMNS_SM ? "sm" : "channel", SQLITE_INTEGER, .integer = unit->index},
            REAL_FIELD(dynamic_energy_j, dynamic_energy_j(prices, table_list[table].columns, unit->counters))),
        error);
}

static uint64_t bucket_start_cycles(uint32_t bucket)
{
    return ((2ULL + bucket % 2) << bucket / 2) / 2;
}

static bool record_latencies(struct recorder *recorder, uint32_t kernel_id, const char *kind, const uint64_t *requests,
                             ww_error *error)
{
    for (uint32_t bucket = 0; bucket < LATENCY_BUCKETS; bucket++)
        if (requests[bucket] &&
            !record_row(recorder,
                        ROW(TABLE_latencies, NULL, INTEGER_FIELD(kernel_id, kernel_id), TEXT_FIELD(kind, kind),
                            INTEGER_FIELD(from_cycles, bucket_start_cycles(bucket)),
                            INTEGER_FIELD(until_cycles, bucket_start_cycles(bucket + 1)),
                            INTEGER_FIELD(requests, requests[bucket])),
                        error))
            return false;
    return true;
}

/* By default every launch of a small run keeps its details, and in a large one only the first of each code. */
static bool keeps_details(struct recorder *recorder, const struct running_kernel *kernel,
                          const struct unit_records *units)
{
    enum { FREE_UNIT_ROWS = 16384, DETAILED_LAUNCHES = 3 };
    struct code_prices *code = &recorder->codes.items[kernel->record.code_id];
    recorder->unit_rows += units->sm_count + units->channel_count;
    code->detailed_launches += units->sm_count > 0;
    return !recorder->is_sparing || recorder->unit_rows <= FREE_UNIT_ROWS ||
           code->detailed_launches <= DETAILED_LAUNCHES;
}

static bool record_kernel_units(struct recorder *recorder, const struct kernel_end_record *end,
                                const struct prices *prices, ww_error *error)
{
    for (size_t i = 0; i < end->units.sm_count; i++)
        if (!record_unit(recorder, TABLE_kernel_sms, end->kernel_id, &end->units.sms[i], prices, error))
            return false;
    for (size_t i = 0; i < end->units.channel_count; i++)
        if (!record_unit(recorder, TABLE_kernel_channels, end->kernel_id, &end->units.channels[i], prices, error))
            return false;
    return true;
}

static bool record_details(struct recorder *recorder, const struct running_kernel *kernel,
                           const struct kernel_end_record *end, bool is_detailed, ww_error *error)
{
    if (kernel->record.reused_from)
        return true;
    return (!is_detailed || record_kernel_units(recorder, end, kernel->prices, error)) &&
           record_latencies(recorder, end->kernel_id, "load", end->load_latencies, error) &&
           record_latencies(recorder, end->kernel_id, "store", end->store_latencies, error);
}

/* A launch without details keeps its extremes only if one is the most extreme of its code so far. */
static bool record_extremes(struct recorder *recorder, const struct running_kernel *kernel, bool is_detailed,
                            ww_error *error)
{
    struct code_prices *code = &recorder->codes.items[kernel->record.code_id];
    if (kernel->record.reused_from ||
        (!is_detailed && kernel->most.watts <= code->max_w && kernel->least.watts >= code->min_w))
        return true;
    code->min_w = fmin(code->min_w, kernel->least.watts);
    code->max_w = fmax(code->max_w, kernel->most.watts);
    return record_extreme(recorder, kernel, "max", &kernel->most, error) &&
           record_extreme(recorder, kernel, "min", &kernel->least, error);
}

static struct price add_to_totals(struct recorder *recorder, const struct running_kernel *kernel, uint64_t cycles)
{
    struct run_totals *totals = &recorder->totals;
    const struct price price = price_by_group(recorder, kernel->prices, &kernel->total, totals->group_j);
    totals->kernels++;
    totals->cycles = max_u64(totals->cycles, kernel->record.start_cycle + cycles);
    totals->seconds = seconds_at(recorder, totals->cycles);
    totals->warp_insts += kernel->total.warp_insts;
    totals->thread_insts += kernel->total.thread_insts;
    totals->energy_j += price.total_j;
    totals->dynamic_j += price.dynamic_j;

    struct code_prices *code = &recorder->codes.items[kernel->record.code_id];
    code->dynamic_j += price.dynamic_j;
    code->dynamic_at_first_j += dynamic_energy_j(code->first, COLUMNS_CHIP, &kernel->total);
    return price;
}

bool record_kernel_end(void *context, const struct kernel_end_record *end, ww_error *error)
{
    struct recorder *recorder = context;
    struct running_kernel *kernel = running_kernel(recorder, end->kernel_id);
    if (!kernel)
        return fail(error, "kernel %u ended without having started", end->kernel_id);
    const bool is_detailed = keeps_details(recorder, kernel, &end->units);
    if (!close_interval(recorder, error) ||
        (!recorder->run.kernels_only && !record_details(recorder, kernel, end, is_detailed, error)) ||
        !record_extremes(recorder, kernel, is_detailed, error))
        return false;

    const struct price price = add_to_totals(recorder, kernel, end->cycles);
    if (!isfinite(recorder->totals.energy_j / fmax(recorder->totals.seconds, 1e-12)))
        return fail(error, "the energy of kernel %u is too large to hold; check the energies", end->kernel_id);
    const bool recorded = record_kernel_row(recorder, kernel, end, price, error);
    const struct running_kernel *after_last = recorder->running.items + recorder->running.count--;
    memmove(kernel, kernel + 1, (size_t)(after_last - kernel - 1) * sizeof *kernel);
    return recorded;
}
