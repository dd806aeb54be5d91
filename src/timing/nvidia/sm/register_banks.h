/* Register banks and the reuse cache. */
#ifndef TIMING_NVIDIA_SM_REGISTER_BANKS_H
#define TIMING_NVIDIA_SM_REGISTER_BANKS_H

#include "model/model.h"
#include "timing/nvidia/sm/op.h"
#include "timing/nvidia/sm/operands.h"

void decode_register_banks(const struct ww_model *model, const struct register_use *use, const struct op *op,
                           struct op_detail *detail);

/* The extra cycles that an op takes to read its registers. `previous` is the warp's last op, if the sub-core has issued
 * no other since, or else NULL. */
uint32_t register_bank_cycles(const struct ww_model *model, const struct op_detail *op,
                              const struct op_detail *previous);

/* Slows an FP32 op where its run of them reads faster than the banks can. The op before it, if any, is at `op - 1`. */
void decode_register_reads(const struct ww_model *model, struct op *op, struct op_detail *detail, bool has_previous);

#endif
