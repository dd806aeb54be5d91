/* The calls with which nvcc's code registers kernels and variables, and those with which a program loads a module. */
#include "tracer/runtime/registry.h"

#include "base/intern.h"

/* A kernel, or else a variable. */
struct entry {
    struct kernel *kernel;
    struct module *module;
    const char *name;
};

struct managed_variable {
    void **pointer; /* through which the host's code reaches it */
    struct entry entry;
};

static struct {
    struct intern_table keys;
    ARRAY(struct entry) entries;
    ARRAY(struct managed_variable) unplaced;
    ARRAY(struct module *) modules;
} registry;

static struct entry *entry_for(const void *key, size_t length)
{
    const uint32_t number = intern(&registry.keys, key, length);
    need_memory(number != INTERN_NONE && array_extend(&registry.entries, (size_t)number + 1));
    return &registry.entries.items[number];
}

static struct entry *entry_at(const void *pointer)
{
    return entry_for(&pointer, sizeof pointer);
}

struct kernel *kernel_find(const void *function)
{
    struct kernel *kernel = entry_at(function)->kernel;
    return kernel ? kernel_load(kernel) : NULL;
}

static struct module *new_module(const void *source)
{
    struct module *module = new_zeroed(sizeof *module);
    module->source = source;
    need_memory(array_push(&registry.modules, module));
    return module;
}

/* A module has one kernel of each name, however often it is asked for. */
static struct kernel *kernel_named(struct module *module, const char *name)
{
    byte_array key = {0};
    need_memory(bytes_append(&key, &module, sizeof(struct module *)) && bytes_append(&key, name, strlen(name)));
    struct entry *entry = entry_for(key.items, key.count);
    array_free(&key);
    if (entry->kernel)
        return entry->kernel;
    struct kernel *kernel = entry->kernel = new_zeroed(sizeof *kernel);
    *kernel = (struct kernel){.module = module, .name = strdup(name)};
    need_memory(kernel->name);
    return entry_at(kernel)->kernel = kernel;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): nvcc's code calls these names */

API struct module *__cudaRegisterFatBinary(const void *wrapper)
{
    ENTER();
    return new_module(wrapper);
}

API void __cudaRegisterFunction(struct module *module, const void *function, const char *address, const char *name)
{
    (void)address;
    ENTER();
    struct kernel *kernel = kernel_named(module, name);
    entry_at(function)->kernel = kernel;
}

API void __cudaRegisterVar(struct module *module, const void *symbol, const char *address, const char *name)
{
    (void)address;
    ENTER();
    *entry_at(symbol) = (struct entry){.module = module, .name = name};
}

API void __cudaRegisterManagedVar(struct module *module, void **pointer, const char *address, const char *name)
{
    (void)address;
    ENTER();
    need_memory(array_push(&registry.unplaced, (struct managed_variable){pointer, {.module = module, .name = name}}));
}

/* The host's code calls this before it first uses a managed variable. */
API char __cudaInitModule(void)
{
    ENTER();
    while (registry.unplaced.count) {
        const struct managed_variable *variable = &registry.unplaced.items[--registry.unplaced.count];
        size_t bytes;
        if (module_variable(variable->entry.module, variable->entry.name, variable->pointer, &bytes))
            *entry_at(*variable->pointer) = variable->entry;
    }
    return true;
}

API status __cudaGetKernel(struct kernel **kernel, const void *function)
{
    ENTER();
    return (*kernel = entry_at(function)->kernel) ? SUCCESS : refuse(INVALID_FUNCTION);
}
ALSO(cudaGetKernel, __cudaGetKernel);
ALSO(cudaGetFuncBySymbol, __cudaGetKernel);
ALSO(cuKernelGetFunction, __cudaGetKernel);

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static status find_variable(const void *symbol, void **start, size_t *bytes)
{
    ENTER();
    const struct entry *entry = entry_at(symbol);
    return entry->module && module_variable(entry->module, entry->name, start, bytes) ? SUCCESS
                                                                                      : refuse(INVALID_SYMBOL);
}

status symbol_reach(const void *symbol, size_t offset, size_t bytes, void **start)
{
    size_t size = 0;
    const status result = find_variable(symbol, start, &size);
    if (result)
        return result;
    if (offset > size || bytes > size - offset)
        return refuse(INVALID_VALUE);
    *start = (char *)*start + offset;
    return SUCCESS;
}

API status cudaGetSymbolAddress(void **start, const void *symbol)
{
    return symbol_reach(symbol, 0, 0, start);
}

API status cudaGetSymbolSize(size_t *bytes, const void *symbol)
{
    void *start;
    return find_variable(symbol, &start, bytes);
}

API status cuModuleLoadData(struct module **module, const void *image)
{
    ENTER();
    if (!image)
        return INVALID_VALUE;
    module_load(*module = new_module(image));
    return SUCCESS;
}
ALSO(cuModuleLoadDataEx, cuModuleLoadData);
ALSO(cuModuleLoadFatBinary, cuModuleLoadData);
ALSO(cuLibraryLoadData, cuModuleLoadData);
ALSO(cudaLibraryLoadData, cuModuleLoadData);

API status cuModuleLoad(struct module **module, const char *path)
{
    byte_array image = {0};
    const status result = read_whole(path, &image) && array_extend(&image, sizeof(Elf64_Ehdr))
                              ? cuModuleLoadData(module, image.items)
                              : FILE_NOT_FOUND;
    array_free(&image);
    return result;
}
ALSO(cuLibraryLoadFromFile, cuModuleLoad);
ALSO(cudaLibraryLoadFromFile, cuModuleLoad);

API status cuModuleGetFunction(struct kernel **kernel, struct module *module, const char *name)
{
    ENTER();
    if (!cubin_find_symbol(&module->image.cubin, name))
        return NOT_FOUND;
    *kernel = kernel_named(module, name);
    return SUCCESS;
}
ALSO(cuLibraryGetKernel, cuModuleGetFunction);
ALSO(cudaLibraryGetKernel, cuModuleGetFunction);

API status cuModuleGetGlobal_v2(void **start, size_t *bytes, struct module *module, const char *name)
{
    ENTER();
    void *unwanted_start;
    size_t unwanted_bytes;
    return module_variable(module, name, start ? start : &unwanted_start, bytes ? bytes : &unwanted_bytes) ? SUCCESS
                                                                                                           : NOT_FOUND;
}
ALSO(cuLibraryGetGlobal, cuModuleGetGlobal_v2);
ALSO(cudaLibraryGetGlobal, cuModuleGetGlobal_v2);
