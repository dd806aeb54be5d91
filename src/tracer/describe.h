/* A disassembled instruction as a trace holds it: the part that Accel-Sim's tracer would list, and the rest. */
#ifndef TRACER_DESCRIBE_H
#define TRACER_DESCRIBE_H

#include "base/intern.h"
#include "trace/detail.h"
#include "trace/trace.h"
#include "tracer/sass/sass.h"

/* The oldest version of the tracer's text that has room for what the kernel does. */
uint32_t tracer_version_for(const struct sass_program *program, const char *kernel, uint32_t architecture);

/* All but the detail, and the width of a bulk copy. */
struct instruction describe_listed(const struct sass_instruction *instruction, uint32_t tracer_version);

/* Holds details, and the source files that they name. A zeroed one is empty. */
struct details {
    struct intern_table paths;
    ARRAY(struct source_file *) files;
    struct arena arena;
};

/* Its file is that of `location`, which is one of the instruction's or NULL. NULL without memory. */
const struct instruction_detail *describe_detail(struct details *details, const struct sass_instruction *instruction,
                                                 const struct sass_location *location);

void details_free(struct details *details);

/* Inlined code is charged to its outermost call. */
const struct sass_location *outermost_location(const struct sass_instruction *instruction);

#endif
