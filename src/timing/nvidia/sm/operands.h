/* The registers that an instruction really uses: a trace lists only the first of each wide operand. */
#ifndef TIMING_NVIDIA_SM_OPERANDS_H
#define TIMING_NVIDIA_SM_OPERANDS_H

#include "model/opcodes.h"
#include "trace/trace.h"

struct register_span {
    uint16_t first, count;
};

/* Without the zero registers. */
struct register_use {
    struct register_span result;
    struct register_span sources[MOST_REGISTERS_LISTED];
    uint32_t source_count;
    uint32_t result_width; /* in registers, even if the trace lists no result */
};

struct register_use registers_used(const struct instruction *instruction, const struct opcode_class *class);

bool has_modifier(const char *opcode, const char *modifier);

/* The bytes that each lane of a load, store or atomic moves. */
uint32_t access_bytes(const char *opcode);

/* The 8x8 matrices that an LDSM or STSM moves. */
uint32_t matrix_count(const char *opcode);

struct mma_shape {
    uint32_t m, n, k;
    uint32_t input_bits, result_bits;
    bool is_sparse;
    bool sums_floats; /* in single precision */
    bool is_scaled;   /* each block of its inputs has a scale factor */
    bool is_step;     /* one of the steps into which Volta cuts an MMA */
};

struct mma_shape mma_shape(const char *opcode);

#endif
