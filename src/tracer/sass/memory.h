/* Finds the host memory behind a warp's addresses. An address that nothing is behind is a fault. */
#ifndef TRACER_SASS_MEMORY_H
#define TRACER_SASS_MEMORY_H

#include "tracer/sass/lanes.h"

/* How an access is cached and ordered. None of it changes a value. */
#define CACHING                                                                                     \
    " E EF EN EL LU EU NA CONSTANT WEAK STRONG MMIO CTA SM GPU SYS PRIVATE LTC64B LTC128B LTC256B " \
    "EFL2 ENL2 ELL2 "

/* Each lane's address, as the step reports it. */
void sass_form_addresses(struct warp *warp, const struct operand *operand, enum sass_space space, pairs *addresses);

/* Finds `bytes` at each lane's address, which must be aligned to them. False after a fault. */
bool sass_locate(struct warp *warp, enum sass_space space, uint64_t addresses[SASS_LANES], uint32_t lanes,
                 uint32_t bytes, uint8_t *cells[SASS_LANES]);

/* Both, for the op's own space, width and step. */
bool sass_access(struct warp *warp, const struct op *op, const struct operand *operand, uint32_t lanes,
                 uint8_t *cells[SASS_LANES]);

/* One range of any length, at a generic address or at a shared one with its block's rank. NULL after a fault. */
uint8_t *sass_generic_bytes(struct warp *warp, unsigned lane, uint64_t address, uint64_t bytes);
uint8_t *sass_shared_bytes(struct warp *warp, unsigned lane, uint32_t address, uint64_t bytes);

/* Applies the op's .ADD, .MIN and so on to `bytes` of memory, in elements of a type. */
void sass_reduce(struct machine *machine, const struct op *op, enum type type, uint8_t *cell, const uint8_t *operand,
                 size_t bytes);

/* Tells the mbarrier at a shared address that a copy of so many bytes has landed. */
void sass_complete_transaction(struct warp *warp, unsigned lane, uint32_t mbarrier, uint32_t bytes);

/* An arrival at an mbarrier of sm_80. */
void sass_arrive_at_early_mbarrier(struct machine *machine, uint8_t *cell);

ALWAYS_INLINE enum sass_space space_of(uint64_t generic)
{
    return generic >> 32 == SASS_SHARED_WINDOW >> 32    ? SASS_SHARED
           : generic - SASS_LOCAL_WINDOW < WINDOW_BYTES ? SASS_LOCAL
                                                        : SASS_GLOBAL;
}

/* Where a shared address lies when 16-byte units are swizzled within rows of 32, 64 or 128 bytes, or of none. */
ALWAYS_INLINE uint32_t swizzle(uint32_t address, uint32_t row_bytes)
{
    return row_bytes ? address ^ (address >> 3 & (row_bytes - 16) & 0x70) : address;
}

/* Copies between one lane of consecutive registers and memory, in whole words. */
ALWAYS_INLINE void gather_words(const struct warp *warp, const struct operand *operand, unsigned lane, void *to,
                                size_t bytes)
{
#pragma GCC unroll 1
    for (unsigned i = 0; i < divide_up(bytes, 4); i++)
        memcpy((uint8_t *)to + 4 * (size_t)i, &warp->registers[row_after(operand, i)].u[lane], 4);
}

ALWAYS_INLINE void scatter_words(struct warp *warp, const struct operand *operand, unsigned lane, const void *from,
                                 size_t bytes)
{
    for (unsigned i = 0; i < divide_up(bytes, 4) && row_after(operand, i) != ZERO_ROW; i++)
        memcpy(&warp->registers[row_after(operand, i)].u[lane], (const uint8_t *)from + 4 * (size_t)i, 4);
}

#endif
