/* What a Vortex instruction word means: RV32 with floats and atomics, and Vortex's own warp control. */
#ifndef TRACE_VORTEX_ENCODING_H
#define TRACE_VORTEX_ENCODING_H

#include "trace/trace.h"

enum vortex_kind {
    VORTEX_UNSUPPORTED,
    VORTEX_INTEGER,
    VORTEX_MULTIPLY,
    VORTEX_DIVIDE,
    VORTEX_BRANCH,     /* jumps and system calls too */
    VORTEX_FLOAT_MOVE, /* comparisons too */
    VORTEX_FLOAT_ADD,
    VORTEX_FLOAT_MULTIPLY,
    VORTEX_FLOAT_MULTIPLY_ADD,
    VORTEX_FLOAT_DIVIDE, /* square roots too */
    VORTEX_FLOAT_CONVERT,
    VORTEX_LOAD, /* atomics too */
    VORTEX_STORE,
    VORTEX_FENCE,
    VORTEX_CSR,
    VORTEX_SET_MASK,
    VORTEX_SPAWN,
    VORTEX_DIVERGE, /* SPLIT, JOIN and PRED, whose outcome is in the later masks */
    VORTEX_BARRIER,
    VORTEX_BARRIER_ARRIVE,
    VORTEX_BARRIER_WAIT,
    VORTEX_WARP_SYNC,
    VORTEX_KIND_COUNT
};

/* Integer registers are 0 to 31 and floats 32 to 63. */
enum { VORTEX_REGISTERS = 64 };

struct vortex_meaning {
    enum vortex_kind kind;
    uint8_t destination, sources[3]; /* 0, which is x0, for none */
    uint8_t values;                  /* how many of its sources' values the timing depends on */
    uint8_t access_bytes;            /* 0 unless it has addresses */
    int32_t immediate;               /* an address's offset, or a CSR's number */
};

struct vortex_meaning vortex_decode(uint32_t word);

/* The word to replay for an instruction of this name. For a scalar instruction that a user has added to simx, it is
 * that of an addition of the same registers; for any other, the word itself. */
uint32_t vortex_stand_in(uint32_t word, const char *name, bool writes_float);

#endif
