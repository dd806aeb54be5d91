/* The coalescer: which lines and sectors a warp's access touches, and how many passes it takes.
 * That depends only on its pattern and alignment, so answers are remembered. */
#ifndef TIMING_NVIDIA_SM_COALESCER_H
#define TIMING_NVIDIA_SM_COALESCER_H

#include "base/numbers.h"
#include "model/model.h"
#include "timing/nvidia/memory/memory_system.h"
#include "timing/nvidia/sm/banks.h"
#include "timing/nvidia/sm/warp.h"

enum { MOST_LINES = 2 * WARP_LANES, REMEMBERED_SHIFT = 10, REMEMBERED_FOOTPRINTS = 256 };

struct line_access {
    uint64_t line;  /* from the line of the operand's base */
    uint32_t words; /* that it covers whole */
    uint8_t sectors, partial, repeats;
};

/* All that a footprint depends on. */
struct access_shape {
    uint64_t lanes; /* the pattern's id and the mask */
    uint32_t form;  /* the alignment, the width, and whether lanes take turns */
};

struct footprint {
    _Alignas(64) uint64_t shape_lanes;
    uint32_t shape_form;
    uint8_t line_count, passes;
    uint16_t sector_count;
    struct line_access lines[MOST_LINES];
};

struct shared_footprint {
    uint64_t shape_lanes;
    uint32_t shape_form;
    struct bank_passes banks;
};

struct coalescer {
    struct shared_footprint shared[1 << REMEMBERED_SHIFT];
    struct footprint global[REMEMBERED_FOOTPRINTS];
};

/* The address of each lane that gives one, were the operand's base this one. */
void spread_addresses(const struct execution *execution, uint64_t base, struct lane_addresses *lanes);

/* Fills in all but the shape. */
void coalesce(const struct ww_model *model, const struct lane_addresses *lanes, bool is_atomic,
              struct footprint *footprint);

/* For the functions below. */
void remember_global(const struct ww_model *model, const struct execution *execution, struct footprint *footprint);
void remember_shared(const struct ww_model *model, const struct execution *execution,
                     struct shared_footprint *footprint);

ALWAYS_INLINE struct access_shape shape_of(const struct execution *execution, uint32_t alignment)
{
    const struct op *op = execution->op;
    return (struct access_shape){
        (uint64_t)execution->operands->pattern->id << 32 | (execution->mask & op->detail->address_lanes),
        alignment << 16 | (uint32_t)op->detail->memory.takes_turns << 8 | op->detail->width_bytes};
}

ALWAYS_INLINE uint32_t shape_hash(struct access_shape shape)
{
    return (uint32_t)((shape.lanes + shape.form * UINT64_C(0x2545F4914F6CDD1D)) * UINT64_C(0x9E3779B97F4A7C15) >>
                      (64 - REMEMBERED_SHIFT));
}

/* A pattern of id 0 is not shared, and so never remembered. */
ALWAYS_INLINE bool is_remembered(uint64_t lanes, uint32_t form, struct access_shape shape)
{
    return LIKELY(lanes == shape.lanes && form == shape.form && shape.lanes >> 32);
}

ALWAYS_INLINE uint32_t global_alignment(const struct execution *execution)
{
    return execution->operands->base % LINE_BYTES;
}

/* Moving all addresses by whole units only turns the banks. */
ALWAYS_INLINE uint32_t shared_alignment(const struct execution *execution)
{
    return (uint32_t)execution->operands->base & (execution->op->detail->width_bytes > 4 ? SECTOR_BYTES - 1 : 3);
}

/* The footprint lasts until the next call. */
ALWAYS_INLINE const struct footprint *coalesce_global(struct coalescer *coalescer, const struct ww_model *model,
                                                      const struct execution *execution)
{
    const struct access_shape shape = shape_of(execution, global_alignment(execution));
    struct footprint *footprint = &coalescer->global[shape.lanes >> 32 ? shape_hash(shape) % REMEMBERED_FOOTPRINTS : 0];
    if (!is_remembered(footprint->shape_lanes, footprint->shape_form, shape)) {
        footprint->shape_lanes = shape.lanes;
        footprint->shape_form = shape.form;
        remember_global(model, execution, footprint);
    }
    return footprint;
}

ALWAYS_INLINE struct bank_passes coalesce_shared(struct coalescer *coalescer, const struct ww_model *model,
                                                 const struct execution *execution)
{
    const struct access_shape shape = shape_of(execution, shared_alignment(execution));
    struct shared_footprint *footprint = &coalescer->shared[shape_hash(shape)];
    if (!is_remembered(footprint->shape_lanes, footprint->shape_form, shape)) {
        footprint->shape_lanes = shape.lanes;
        footprint->shape_form = shape.form;
        remember_shared(model, execution, footprint);
    }
    return footprint->banks;
}

#endif
