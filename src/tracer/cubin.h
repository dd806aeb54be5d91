/* Reads a cubin, the ELF file that holds the machine code of one architecture. Nothing in it is trusted. */
#ifndef TRACER_CUBIN_H
#define TRACER_CUBIN_H

#include "base/array.h"
#include "base/error.h"
#include <elf.h>

struct cubin {
    const char *bytes;
    size_t size;
    uint32_t architecture; /* 80 for sm_80 */
    const Elf64_Shdr *sections;
    const Elf64_Sym *symbols;
    uint32_t section_count, symbol_count;
    const Elf64_Shdr *section_names, *symbol_names;
};

/* The size of the cubin that starts with this header. */
size_t cubin_size(const void *header);

/* The bytes are aligned as by malloc, and last as long as the cubin. Every section then lies within them. */
bool cubin_open(struct cubin *cubin, const void *bytes, size_t size, ww_error *error);

const char *cubin_section_name(const struct cubin *cubin, uint32_t section);
const char *cubin_symbol_name(const struct cubin *cubin, const Elf64_Sym *symbol);

/* The section whose name is the two parts joined, or 0. */
uint32_t cubin_find_section(const struct cubin *cubin, const char *prefix, const char *suffix);

/* The defined symbol of that name, or NULL. */
const Elf64_Sym *cubin_find_symbol(const struct cubin *cubin, const char *name);

/* Whether it has functions that kernels call in other sections than their own. */
bool cubin_is_linked(const struct cubin *cubin);

struct cubin_parameter {
    uint32_t offset, bytes; /* in constant bank 0 */
};

struct cubin_kernel {
    uint32_t symbol;
    uint32_t registers, shared_bytes, stack_bytes;
    uint32_t most_threads; /* from __launch_bounds__, or 0 */
    uint32_t cluster[3];   /* from __cluster_dims__, or zeros */
    uint32_t parameters_start, parameters_end;
    ARRAY(struct cubin_parameter) parameters; /* to be freed, even after a failure */
};

/* Fails if there is no kernel of that name. */
bool cubin_read_kernel(const struct cubin *cubin, const char *name, struct cubin_kernel *kernel, ww_error *error);

#endif
