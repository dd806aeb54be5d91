/* A module: the kernels and variables of one cubin. It is loaded when the program first uses it. */
#ifndef TRACER_RUNTIME_MODULE_H
#define TRACER_RUNTIME_MODULE_H

#include "tracer/runtime/images.h"

/* Start with all zero but `source`. */
struct module {
    const void *source; /* as image_load() takes it; needed until the module is loaded */
    struct image image;
    char **sections;                    /* where each of the cubin's lies in the device's memory, or NULL */
    const struct sass_program *program; /* of the whole cubin, if that has been disassembled */
};

/* Start with all zero but `module` and `name`. */
struct kernel {
    struct module *module;
    const char *name;
    bool is_loaded;
    struct cubin_kernel facts;
    struct sass_bank banks[SASS_CONSTANT_BANKS];
    const struct sass_program *program;

    /* What the program may set. */
    uint32_t most_dynamic_shared_bytes;
    int carveout_percent;
    bool allows_large_clusters;
};

void module_load(struct module *module);

/* False if the module has no such variable. */
bool module_variable(struct module *module, const char *name, void **start, size_t *bytes);

/* Reads all but the kernel's code, which takes longest. */
struct kernel *kernel_load(struct kernel *kernel);
const struct sass_program *kernel_program(struct kernel *kernel);

#endif
