/* How many of a kernel's blocks fit on an SM, and how much of L1 they take for shared memory. */
#include "timing/nvidia/occupancy.h"

#include "base/error.h"
#include "base/numbers.h"
#include "model/derived.h"
#include "trace/selection.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static uint64_t round_up(uint64_t value, uint64_t granule)
{
    return divide_up(value, granule) * granule;
}

/* Looks the launch up in shared.kernel_carveouts, and leaves `*bytes` alone if it is not there. */
static bool chosen_carveout(const struct ww_model *model, const struct launch *launch, uint64_t position,
                            uint64_t *bytes, ww_error *error)
{
    char pairs[MODEL_TEXT_BYTES], *rest;
    memcpy(pairs, model->shared_kernel_carveouts, sizeof pairs);
    for (char *pair = strtok_r(pairs, " ,", &rest); pair; pair = strtok_r(NULL, " ,", &rest)) {
        char *colon = strrchr(pair, ':'), *end = NULL;
        const uint64_t kib = colon ? strtoul(colon + 1, &end, 10) : 0;
        if (!colon || end == colon + 1 || *end)
            return fail(error, "shared.kernel_carveouts has '%s', which is not KERNEL:KIB, such as gemm:64", pair);
        *colon = '\0';
        struct selection *selection = selection_parse(pair, error);
        if (!selection)
            return false;
        if (selection_matches(selection, position, launch))
            *bytes = min_u64(kib, UINT32_MAX) * 1024;
        selection_free(selection);
    }
    return true;
}

/* The smallest that holds `bytes`, or else the largest. */
static uint64_t carveout_for(const struct carveouts *carveouts, uint64_t bytes)
{
    uint32_t i = 0;
    while (i + 1 < carveouts->count && (uint64_t)carveouts->kib[i] * 1024 < bytes)
        i++;
    return (uint64_t)carveouts->kib[i] * 1024;
}

struct resource {
    const char *name, *unit;
    uint64_t per_block, per_sm;
};

bool occupancy_of(const struct ww_model *model, const struct launch *launch, uint64_t position,
                  struct kernel_record *record, ww_error *error)
{
    uint64_t chosen_bytes = UINT64_MAX;
    if (*model->shared_kernel_carveouts && !chosen_carveout(model, launch, position, &chosen_bytes, error))
        return false;

    const struct carveouts carveouts = model_carveouts(model);
    const uint64_t warps = divide_up((uint64_t)launch->block.x * launch->block.y * launch->block.z, WARP_LANES);
    const uint64_t asked_bytes = min_u64(launch->shared_bytes, UINT64_MAX / 2) + model->shared_reserved_bytes;
    const uint64_t shared_bytes = round_up(asked_bytes, model->shared_granule_bytes);
    const uint64_t most_shared_bytes = carveout_for(&carveouts, max_u64(chosen_bytes, shared_bytes));
    /* A warp's registers all come from its own sub-core's file. */
    const uint64_t warp_registers =
        round_up((uint64_t)max_u32(launch->registers, 1) * WARP_LANES, model->sm_register_granule);
    const uint64_t file = model->sm_registers / model->sm_schedulers;

    const struct resource resources[] = {
        {"warps", "warps", warps, model->sm_warps},
        {"blocks", "block slots", 1, model->sm_blocks},
        {"registers", "registers for each warp", warp_registers > file ? warp_registers : 0, file},
        {"registers", "registers", warps * warp_registers, (file - file % warp_registers) * model->sm_schedulers},
        {"shared memory", "bytes of shared memory", asked_bytes > most_shared_bytes ? asked_bytes : shared_bytes,
         most_shared_bytes},
    };
    record->blocks_per_sm = UINT32_MAX;
    for (const struct resource *resource = resources; resource < resources + COUNT_OF(resources); resource++) {
        if (resource->per_block > resource->per_sm)
            return fail_at(error, launch->file, 0,
                           "a block needs %" PRIu64 " %s, but an SM of %s has room for %" PRIu64
                           "; choose another --model",
                           resource->per_block, resource->unit, model->model_name, resource->per_sm);
        const uint64_t blocks = resource->per_sm / max_u64(resource->per_block, 1);
        if (resource->per_block && blocks < record->blocks_per_sm) {
            record->blocks_per_sm = (uint32_t)blocks;
            record->occupancy_limit = resource->name;
        }
    }
    record->warps_per_sm = record->blocks_per_sm * (uint32_t)warps;
    const uint64_t needed_bytes =
        max_u64(record->blocks_per_sm * shared_bytes, (uint64_t)model->shared_carveout_kib * 1024);
    record->carveout_bytes =
        (uint32_t)(chosen_bytes != UINT64_MAX ? most_shared_bytes : carveout_for(&carveouts, needed_bytes));
    return true;
}
