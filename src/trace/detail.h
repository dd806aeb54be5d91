/* What the compiler says of an instruction, and NVBit does not record. */
#ifndef TRACE_DETAIL_H
#define TRACE_DETAIL_H

#include <stdbool.h>
#include <stdint.h>

enum { SCOREBOARDS = 6, NO_SCOREBOARD = 7, NO_CONSTANT = UINT32_MAX, CONSTANT_BANK_SHIFT = 16 };

struct source_file {
    const char *path;
    const char *text; /* NULL where it could not be read */
};

/* The control bits, by which the compiler schedules a warp. */
struct control {
    uint8_t stall_cycles; /* the least before the warp's next issue */
    bool yields;
    uint8_t write_scoreboard, read_scoreboard; /* held until the result is written, and the sources are read */
    uint8_t wait_mask;                         /* a bit for each scoreboard */
    uint8_t reuse_mask;                        /* a bit for each operand slot */
};

struct instruction_detail {
    const char *text;               /* such as "@P0 LDG.E R2, [R4.64]" */
    const struct source_file *file; /* of the instruction's source line, which is the outermost call's; or NULL */
    const char *inlined;            /* the lines within that call, innermost first, as "a.h:3 < b.h:9"; or NULL */
    uint64_t uniform_reads, uniform_writes;     /* bit n is URn; a wide operand gives only its first */
    uint16_t predicate_reads, predicate_writes; /* bit n is Pn, and bit 8 + n is UPn; the guard is read */
    uint32_t constant;                          /* the bank and offset of a c[bank][offset] operand, or NO_CONSTANT */
    struct control control;
};

#endif
