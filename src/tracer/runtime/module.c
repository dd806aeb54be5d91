/* Loads a cubin as the driver would: puts its data in the device's memory, and relocates it. */
#include "tracer/runtime/module.h"

#include "tracer/runtime/device.h"
#include "tracer/runtime/heap.h"

/* nvdisasm takes about as long to start as to disassemble this much. */
enum { SMALL_CODE_BYTES = 96 << 10 };

enum { FIRST_TEXTURE_SYMBOL = 10, LAST_TEXTURE_SYMBOL = 12 };
enum relocation {
    R_CUDA_32 = 1,
    R_CUDA_64 = 2,
    R_CUDA_G32 = 3,
    R_CUDA_G64 = 4,
    R_CUDA_FUNC_DESC_64 = 35,
    R_CUDA_UNIFIED = 102
};

static bool is_named(const struct cubin *cubin, uint32_t section, const char *prefix)
{
    return strncmp(cubin_section_name(cubin, section), prefix, strlen(prefix)) == 0;
}

/* Bank 0 is made anew for each launch. */
static void place_data(struct module *module)
{
    const struct cubin *cubin = &module->image.cubin;
    module->sections = new_zeroed(cubin->section_count * sizeof *module->sections);
    for (uint32_t i = 1; i < cubin->section_count; i++) {
        const Elf64_Shdr *section = &cubin->sections[i];
        if (!is_named(cubin, i, ".nv.global") &&
            (!is_named(cubin, i, ".nv.constant") || is_named(cubin, i, ".nv.constant0")))
            continue;
        if (section->sh_type != SHT_PROGBITS && section->sh_type != SHT_NOBITS)
            stop("the cubin is relocatable; link it first, as with nvcc -dlink");
        module->sections[i] = heap_reserve(section->sh_size);
        if (section->sh_type == SHT_PROGBITS)
            memcpy(module->sections[i], cubin->bytes + section->sh_offset, section->sh_size);
    }
}

/* Code is not in the device's memory, so its sections only need addresses that are far apart. */
static uint64_t address_of(const struct module *module, const Elf64_Sym *symbol)
{
    const struct cubin *cubin = &module->image.cubin;
    if (symbol->st_shndx == SHN_UNDEF || symbol->st_shndx >= cubin->section_count)
        return sass_system_call_address(cubin_symbol_name(cubin, symbol));
    if (is_named(cubin, symbol->st_shndx, ".text."))
        return (UINT64_C(1) << 44) + ((uint64_t)symbol->st_shndx << 24) + symbol->st_value;
    return (uintptr_t)module->sections[symbol->st_shndx] + symbol->st_value;
}

static void relocate(const struct module *module, uint32_t section, const Elf64_Rela *relocation, bool has_addend)
{
    const struct cubin *cubin = &module->image.cubin;
    const uint64_t type = ELF64_R_TYPE(relocation->r_info), index = ELF64_R_SYM(relocation->r_info);
    const size_t bytes = type == R_CUDA_32 || type == R_CUDA_G32 ? sizeof(uint32_t) : sizeof(uint64_t);
    const uint64_t size = cubin->sections[section].sh_size;
    if (index >= cubin->symbol_count)
        stop("the cubin is damaged");
    const Elf64_Sym *symbol = &cubin->symbols[index];
    if (ELF64_ST_TYPE(symbol->st_info) >= FIRST_TEXTURE_SYMBOL && ELF64_ST_TYPE(symbol->st_info) <= LAST_TEXTURE_SYMBOL)
        return;
    if (type > R_CUDA_G64 && type != R_CUDA_FUNC_DESC_64 && type != R_CUDA_UNIFIED)
        stop("warpwatt lacks relocation %d, which the cubin has for %s", (int)type, cubin_symbol_name(cubin, symbol));
    if (size < bytes || relocation->r_offset > size - bytes)
        stop("the cubin is damaged");
    char *place = module->sections[section] + relocation->r_offset;
    uint64_t value = (uint64_t)relocation->r_addend;
    if (!has_addend)
        memcpy(&value, place, bytes);
    value += address_of(module, symbol);
    memcpy(place, &value, bytes);
}

static void relocate_data(const struct module *module)
{
    const struct cubin *cubin = &module->image.cubin;
    for (const Elf64_Shdr *table = cubin->sections; table < cubin->sections + cubin->section_count; table++) {
        const bool has_addends = table->sh_type == SHT_RELA;
        if ((!has_addends && table->sh_type != SHT_REL) || table->sh_info >= cubin->section_count ||
            !module->sections[table->sh_info])
            continue;
        const size_t entry_bytes = has_addends ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel);
        for (size_t at = 0; at + entry_bytes <= table->sh_size; at += entry_bytes) {
            Elf64_Rela relocation = {0};
            memcpy(&relocation, cubin->bytes + table->sh_offset + at, entry_bytes);
            relocate(module, table->sh_info, &relocation, has_addends);
        }
    }
}

void module_load(struct module *module)
{
    if (module->sections)
        return;
    module->image = image_load(module->source);
    place_data(module);
    relocate_data(module);
}

bool module_variable(struct module *module, const char *name, void **start, size_t *bytes)
{
    module_load(module);
    const Elf64_Sym *symbol = cubin_find_symbol(&module->image.cubin, name);
    if (!symbol || !module->sections[symbol->st_shndx])
        return false;
    *start = pointer_to(address_of(module, symbol));
    *bytes = symbol->st_size;
    return true;
}

/* A bank is the kernel's own, or else the module's. */
static struct sass_bank find_bank(const struct kernel *kernel, uint32_t number)
{
    const struct cubin *cubin = &kernel->module->image.cubin;
    char own[32], common[32];
    snprintf(own, sizeof own, ".nv.constant%u.", number);
    snprintf(common, sizeof common, ".nv.constant%u", number);
    uint32_t section = cubin_find_section(cubin, own, kernel->name);
    section = section ? section : cubin_find_section(cubin, common, "");
    return (struct sass_bank){kernel->module->sections[section], (uint32_t)cubin->sections[section].sh_size};
}

struct kernel *kernel_load(struct kernel *kernel)
{
    if (kernel->is_loaded)
        return kernel;
    module_load(kernel->module);
    ww_error error = {0};
    stop_unless(cubin_read_kernel(&kernel->module->image.cubin, kernel->name, &kernel->facts, &error), &error);
    for (uint32_t bank = 0; bank < SASS_CONSTANT_BANKS; bank++)
        kernel->banks[bank] = find_bank(kernel, bank);
    kernel->most_dynamic_shared_bytes = USUAL_SHARED_BYTES - min_u32(kernel->facts.shared_bytes, USUAL_SHARED_BYTES);
    kernel->carveout_percent = -1;
    kernel->is_loaded = true;
    return kernel;
}

static bool find_symbol(void *module, const char *name, uint64_t *address)
{
    const Elf64_Sym *symbol = cubin_find_symbol(&((const struct module *)module)->image.cubin, name);
    if (symbol)
        *address = address_of(module, symbol);
    return symbol;
}

static uint64_t code_bytes(const struct cubin *cubin)
{
    uint64_t bytes = 0;
    for (uint32_t i = 1; i < cubin->section_count; i++)
        bytes += is_named(cubin, i, ".text.") ? cubin->sections[i].sh_size : 0;
    return bytes;
}

/* Without a kernel, all of the cubin. */
static const struct sass_program *disassemble(struct module *module, const struct kernel *kernel)
{
    char symbol[16];
    snprintf(symbol, sizeof symbol, "%u", kernel ? kernel->facts.symbol : 0);
    const char *const arguments[] = {tracing_job()->nvdisasm, "-c",   "-gi", "-hex", "-ndf", module->image.path,
                                     kernel ? "-fun" : NULL,  symbol, NULL};
    ww_error error = {0};
    char *listing = tool_run(arguments, NULL, &error);
    if (!listing)
        stop("%s; use the nvdisasm of the CUDA release that compiled the program", error.message);
    const struct sass_program *program =
        sass_load(listing, module->image.cubin.architecture, &(struct sass_symbols){module, find_symbol}, &error);
    stop_unless(program, &error);
    free(listing);
    return program;
}

const struct sass_program *kernel_program(struct kernel *kernel)
{
    struct module *module = kernel->module;
    const struct cubin *cubin = &module->image.cubin;
    if (kernel->program)
        return kernel->program;
    if (!module->program && (cubin_is_linked(cubin) || code_bytes(cubin) <= SMALL_CODE_BYTES))
        module->program = disassemble(module, NULL);
    return kernel->program = module->program ? module->program : disassemble(module, kernel);
}
