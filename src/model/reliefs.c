/* The table of reliefs. A pattern names the keys of every kind of machine, and a model takes those that it has. */
#include "model/reliefs.h"

#include "base/decimal.h"
#include "base/error.h"
#include "base/escape.h"
#include "model/parameters.h"
#include <fnmatch.h>
#include <math.h>
#include <string.h>

/* A faster clock moves data faster. Every wait but that between bursts then takes more cycles, and as long as before.
 */
#define DRAM_WAITS "dram.@(latency|cl|wl|trcd|trp|tras|trc|trtpl|twr|tcdlr)_cycles"

const struct relief reliefs[] = {
    {"dram-bandwidth", "twice the DRAM bandwidth", "clock.dram_mhz|" DRAM_WAITS, ""},
    {"dram-latency", "half the latency of DRAM", "", DRAM_WAITS},
    {"l2-bandwidth", "twice the L2 bandwidth", "l2.?(far_)bytes_per_cycle|l2.banks|bus.l2_banks", ""},
    {"l2-latency", "half the latency of L2", "", "l2.*latency_cycles|crossbar.latency_cycles|@(bus|code).l2_cycles"},
    {"l2-size", "an L2 of twice the size", "l2.size_kib", ""},
    {"crossbar-bandwidth", "twice the crossbar's bandwidth", "crossbar.*_flits_per_cycle", ""},
    {"l1-bandwidth", "twice the L1 bandwidth", "l1.@(bytes|tags)_per_cycle|l1.banks",
     "l1.interval_cycles|lsu.?(address_)interval_cycles|lsu.register_cycles"},
    {"l1-latency", "half the latency of L1", "", "l1.latency_cycles"},
    {"l1-size", "an L1 of twice the size", "l1.size_kib", ""},
    {"mshrs", "twice the misses in flight from L1", "l1.@(miss_registers|mshrs)|lsu.pending_loads*", ""},
    {"icache-size", "instruction caches of twice the size", "icache.size_kib|code.@(private|shared)_bytes", ""},
    {"shared-bandwidth", "twice the banks of shared memory", "@(shared|local|tcdm).banks", ""},
    {"shared-latency", "half the latency of shared memory", "", "shared.*latency_cycles"},
    {"int-pipe", "twice the integer lanes", "int.*lanes", ""},
    {"int-latency", "half the latency of integer instructions", "", "int.*latency_cycles"},
    {"fp32-pipe", "twice the FP32 and FP16 lanes", "fp@(16|32).lanes|fpu.units", ""},
    {"fp32-latency", "half the latency of FP32 and FP16 instructions", "", "fp@(16|32).*latency_cycles"},
    {"fp64-pipe", "twice the FP64 lanes", "fp64.lanes", ""},
    {"fp64-latency", "half the latency of FP64 instructions", "", "fp64.latency_cycles"},
    {"sfu-pipe", "twice the lanes for special functions and conversions", "@(sfu|convert).lanes", ""},
    {"sfu-latency", "half the latency of special functions and conversions", "", "@(sfu|convert).latency_cycles"},
    {"tensor-pipe", "tensor cores of twice the rate", "tensor.*_fma_per_cycle", ""},
    {"tensor-latency", "half the latency of the tensor cores", "", "tensor.latency_cycles"},
    {"texture-pipe", "twice the texture units", "texture.lanes", ""},
    {"clock", NULL, "", ""},
    {0},
};

const struct relief *relief_named(const char *change)
{
    const size_t length = strcspn(change, "=");
    for (const struct relief *relief = reliefs; relief->name; relief++)
        if (strlen(relief->name) == length && strncmp(change, relief->name, length) == 0)
            return relief;
    return NULL;
}

static bool is_among(const struct parameter *parameter, const char *patterns)
{
    char any[256];
    snprintf(any, sizeof any, "@(%s)", patterns);
    return fnmatch(any, parameter->name, FNM_EXTMATCH) == 0;
}

/* Whether the key changed. A 0 stays, since it means that a key is not in use. */
static bool scale(const struct parameter *parameter, struct ww_model *model, double factor)
{
    const double old = decimal_read(parameter_value(parameter, model).text, NULL);
    const double scaled = parameter->type == TYPE_REAL ? old * factor : ceil(old * factor);
    const double value = fmin(fmax(scaled, parameter->least), parameter->most);
    char text[REAL_TEXT_BYTES];
    format_real(text, value, 0);
    return old != 0 && value != old && parameter_set(parameter, model, text, &(ww_error){0});
}

bool model_relieve(struct ww_model *model, const char *change, ww_error *error)
{
    const struct relief *relief = relief_named(change);
    if (!relief)
        return true;
    const char *given = strchr(change, '=');
    if (!relief->description)
        return parameter_set(&parameter_table[PARAMETER_clock_core_mhz], model, given ? given + 1 : "", error);
    double factor = 2;
    if (given && !(decimal_parse(given + 1, '.', &factor) && factor > 0))
        return fail(error, "--change %.100s: expected a factor above 0, as in %s=4", change, relief->name);
    /* DRAM that follows the core's clock has no clock of its own to raise. */
    if (!model->clock_dram_mhz && is_among(&parameter_table[PARAMETER_clock_dram_mhz], relief->raised))
        model->clock_dram_mhz = model->clock_core_mhz;
    bool has_changed = false;
    for (const struct parameter *key = parameter_table; key < parameter_table + PARAMETER_COUNT; key++) {
        const bool rises = is_among(key, relief->raised);
        if (parameter_applies(key, model) && (rises || is_among(key, relief->lowered)))
            has_changed |= scale(key, model, rises ? factor : 1 / factor);
    }
    return has_changed || fail(error, "--change %.100s changes no key of the model %s", change, model->model_name);
}
