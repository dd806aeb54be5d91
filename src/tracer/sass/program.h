/* A loaded program, and the steps of loading one. */
#ifndef TRACER_SASS_PROGRAM_H
#define TRACER_SASS_PROGRAM_H

#include "base/intern.h"
#include "tracer/sass/op.h"

struct section {
    const char *name;
    uint64_t address;
    uint32_t first_op, op_count;
};

struct label {
    uint32_t section, pc;
};

struct sass_program {
    unsigned architecture;
    struct op *ops; /* one more than `op_count`: the last stops a thread that runs past the end */
    uint32_t op_count;
    ARRAY(struct section) sections;
    struct intern_table label_names; /* of sections and functions too */
    ARRAY(struct label) labels;
    struct intern_table declared; /* the names of functions, with or without code */
    struct arena arena;
};

/* The index of the op at an address, or NO_OP. */
uint32_t sass_op_at(const struct sass_program *program, uint64_t address);

/* One instruction's text, and what is needed to read it. */
struct statement {
    struct sass_program *program;
    const struct sass_symbols *symbols;
    uint64_t encoding[2];
    struct operand operands[SASS_MOST_OPERANDS];
    unsigned operand_count;
};

/* Reads one operand. False if it has a part that is not understood. A label's pc goes to `label_pc`. */
bool sass_parse_operand(const struct statement *statement, const char *text, struct operand *operand,
                        int64_t *label_pc);

/* Fills in an op from its text. False only when memory runs out. */
bool sass_decode(struct statement *statement, char *text, struct op *op);

/* What an op with a `lack` does. */
execute_function sass_refuse;

#endif
