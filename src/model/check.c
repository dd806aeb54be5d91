/* Combinations of values that no machine can have. Each message names the keys that disagree. */
#include "base/error.h"
#include "model/derived.h"
#include "model/modules.h"

enum { MOST_CORE_CYCLES_PER_CYCLE = 100 };
enum { MOST_WARPS_PER_SCHEDULER = 64, LINE_BYTES = 128, LINES_PER_KIB = 1024 / LINE_BYTES };

#define AT_MOST(section, key, limit_section, limit_key)                               \
    at_most(#section "." #key, model->section##_##key, #limit_section "." #limit_key, \
            model->limit_section##_##limit_key, error)
#define POWER_OF_TWO(section, key) power_of_two(#section "." #key, model->section##_##key, error)

static bool at_most(const char *name, uint32_t value, const char *limit_name, uint32_t limit, ww_error *error)
{
    return value <= limit || fail(error, "%s (%u) is more than %s (%u)", name, value, limit_name, limit);
}

static bool power_of_two(const char *name, uint32_t value, ww_error *error)
{
    return (value & (value - 1)) == 0 || fail(error, "%s (%u) must be a power of two", name, value);
}

/* A clock far slower than that is a mistake, such as GHz for MHz, and would keep a replay going for days. */
static bool check_clock(const char *name, double mhz, const struct ww_model *model, ww_error *error)
{
    return !mhz || mhz * MOST_CORE_CYCLES_PER_CYCLE >= model->clock_core_mhz ||
           fail(error, "%s (%g) is more than %d times slower than clock.core_mhz (%g)", name, mhz,
                MOST_CORE_CYCLES_PER_CYCLE, model->clock_core_mhz);
}

static bool check_sm(const struct ww_model *model, ww_error *error)
{
    if (model->sm_warps > MOST_WARPS_PER_SCHEDULER * model->sm_schedulers)
        return fail(error, "sm.warps (%u) is too many for sm.schedulers (%u): each holds at most %d", model->sm_warps,
                    model->sm_schedulers, MOST_WARPS_PER_SCHEDULER);
    return AT_MOST(sm, register_granule, sm, registers);
}

static bool check_l1(const struct ww_model *model, ww_error *error)
{
    const struct carveouts carveouts = model_carveouts(model);
    if (!carveouts.count)
        return fail(error, "shared.carveouts_kib must be up to %d rising sizes, such as '0 8 16 32'", MOST_CARVEOUTS);
    const uint32_t largest_kib = carveouts.kib[carveouts.count - 1];
    if (model->l1_unified && largest_kib > model->l1_size_kib)
        return fail(error,
                    "shared.carveouts_kib goes up to %u, which is more than l1.size_kib (%u), while l1.unified is true",
                    largest_kib, model->l1_size_kib);
    if (model->l1_ways > model->l1_size_kib * LINES_PER_KIB)
        return fail(error, "l1.size_kib (%u) does not hold one set of l1.ways (%u) lines", model->l1_size_kib,
                    model->l1_ways);
    return at_most("shared.carveout_kib", model->shared_carveout_kib, "the last of shared.carveouts_kib", largest_kib,
                   error);
}

static bool check_l2(const struct ww_model *model, ww_error *error)
{
    const uint32_t slices = model->dram_channels * model->l2_slices_per_channel;
    if (slices * model->l2_ways > model->l2_size_kib * LINES_PER_KIB)
        return fail(error,
                    "l2.size_kib (%u) does not hold one set of l2.ways (%u) lines for each of l2.slices_per_channel "
                    "(%u) times dram.channels (%u) slices",
                    model->l2_size_kib, model->l2_ways, model->l2_slices_per_channel, model->dram_channels);
    if (model->l2_split && model->l2_slices_per_channel % 2)
        return fail(error, "l2.split needs an even number of l2.slices_per_channel (%u)", model->l2_slices_per_channel);
    return POWER_OF_TWO(l2, fetch_bytes);
}

static bool check_dram(const struct ww_model *model, ww_error *error)
{
    if (model->dram_banks % model->dram_bank_groups)
        return fail(error, "dram.banks (%u) is not a multiple of dram.bank_groups (%u)", model->dram_banks,
                    model->dram_bank_groups);
    if (model->dram_trefi_ns && 2 * model->dram_trfc_ns > model->dram_trefi_ns)
        return fail(error,
                    "dram.trfc_ns (%g) is more than half of dram.trefi_ns (%g), so DRAM would do little but refresh",
                    model->dram_trfc_ns, model->dram_trefi_ns);
    if (model->dram_write_queue_entries && !AT_MOST(dram, write_high_watermark, dram, write_queue_entries))
        return false;
    if (model->dram_write_queue_entries && model->dram_write_low_watermark >= model->dram_write_high_watermark)
        return fail(error, "dram.write_low_watermark (%u) is not below dram.write_high_watermark (%u)",
                    model->dram_write_low_watermark, model->dram_write_high_watermark);
    if (model->dram_interleave_bytes < LINE_BYTES)
        return fail(error, "dram.interleave_bytes (%u) is less than a line of %d", model->dram_interleave_bytes,
                    LINE_BYTES);
    return POWER_OF_TWO(dram, interleave_bytes) && POWER_OF_TWO(dram, row_bytes);
}

static bool check_code_caches(const struct ww_model *model, ww_error *error)
{
    const uint32_t set_bytes = model->code_line_bytes * model->code_ways;
    if (model->code_private_bytes % set_bytes)
        return fail(error, "code.private_bytes (%u) is not a multiple of code.line_bytes times code.ways (%u)",
                    model->code_private_bytes, set_bytes);
    if (model->code_shared_bytes % (set_bytes * model->code_shared_banks))
        return fail(error,
                    "code.shared_bytes (%u) is not a multiple of code.line_bytes times code.ways times "
                    "code.shared_banks (%u)",
                    model->code_shared_bytes, set_bytes * model->code_shared_banks);
    return POWER_OF_TWO(code, line_bytes);
}

bool model_check(const struct ww_model *model, ww_error *error)
{
    if (!modules_check(model, error))
        return false;
    if (model->model_machine == MACHINE_PULP)
        return check_code_caches(model, error);
    if (!check_clock("clock.dram_mhz", model->clock_dram_mhz, model, error))
        return false;
    return model->model_machine != MACHINE_NVIDIA ||
           (check_clock("clock.crossbar_mhz", model->clock_crossbar_mhz, model, error) &&
            check_clock("clock.l2_mhz", model->clock_l2_mhz, model, error) && check_sm(model, error) &&
            check_l1(model, error) && check_l2(model, error) && check_dram(model, error));
}
