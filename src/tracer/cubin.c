/* Reads a cubin: its sections and symbols, and the attributes that say how to launch a kernel. */
#include "tracer/cubin.h"

#include "base/numbers.h"
#include <string.h>

enum {
    FIRST_NEW_ABI = 8, /* which moves the architecture up by a byte */
    SYMBOL_IS_KERNEL = 0x10,
    BANK_BYTES = 1 << 16,
    RESERVED_SHARED_BYTES = 1024,
};

/* An attribute is a format, a kind and 16 bits, which in one format count the bytes that follow. */
enum { FORMAT_SIZED = 4 };
enum attribute_kind {
    ATTRIBUTE_MAX_THREADS = 0x05,
    ATTRIBUTE_PARAM_CBANK = 0x0a,
    ATTRIBUTE_REQNTID = 0x10,
    ATTRIBUTE_MIN_STACK_SIZE = 0x12,
    ATTRIBUTE_KPARAM_INFO = 0x17,
    ATTRIBUTE_REGCOUNT = 0x2f,
    ATTRIBUTE_CTA_PER_CLUSTER = 0x3d,
    ATTRIBUTE_KPARAM_INFO_V2 = 0x45,
};

static bool fail_damaged(ww_error *error)
{
    return fail(error, "the machine code is not a cubin, or is damaged");
}

size_t cubin_size(const void *header)
{
    Elf64_Ehdr elf;
    memcpy(&elf, header, sizeof elf);
    return max_u64(elf.e_shoff + elf.e_shnum * sizeof(Elf64_Shdr), elf.e_phoff + elf.e_phnum * sizeof(Elf64_Phdr));
}

static bool holds(const struct cubin *cubin, uint64_t offset, uint64_t bytes)
{
    return offset <= cubin->size && bytes <= cubin->size - offset;
}

static const Elf64_Shdr *string_table(const struct cubin *cubin, uint32_t index)
{
    const Elf64_Shdr *table = index < cubin->section_count ? &cubin->sections[index] : NULL;
    return table && table->sh_type == SHT_STRTAB && table->sh_size &&
                   !cubin->bytes[table->sh_offset + table->sh_size - 1]
               ? table
               : NULL;
}

static const char *string_at(const struct cubin *cubin, const Elf64_Shdr *table, uint32_t offset)
{
    return offset < table->sh_size ? cubin->bytes + table->sh_offset + offset : "";
}

/* Types past the standard ones are NVIDIA's, and some of those take no room in the file. */
static bool sections_fit(const struct cubin *cubin)
{
    for (const Elf64_Shdr *section = cubin->sections; section < cubin->sections + cubin->section_count; section++)
        if (section->sh_type != SHT_NOBITS && section->sh_type <= SHT_LOPROC &&
            !holds(cubin, section->sh_offset, section->sh_size))
            return false;
    return true;
}

bool cubin_open(struct cubin *cubin, const void *bytes, size_t size, ww_error *error)
{
    const Elf64_Ehdr *elf = bytes;
    *cubin = (struct cubin){.bytes = bytes, .size = size};
    if (size < sizeof *elf || memcmp(elf->e_ident, ELFMAG, SELFMAG) != 0 || elf->e_machine != EM_CUDA ||
        elf->e_shoff % _Alignof(Elf64_Shdr) || !holds(cubin, elf->e_shoff, elf->e_shnum * sizeof(Elf64_Shdr)))
        return fail_damaged(error);
    cubin->architecture = elf->e_flags >> (elf->e_ident[EI_ABIVERSION] >= FIRST_NEW_ABI ? 8 : 0) & UINT8_MAX;
    cubin->sections = (const void *)(cubin->bytes + elf->e_shoff);
    cubin->section_count = elf->e_shnum;
    if (!sections_fit(cubin) || !(cubin->section_names = string_table(cubin, elf->e_shstrndx)))
        return fail_damaged(error);
    const Elf64_Shdr *table = &cubin->sections[cubin_find_section(cubin, ".symtab", "")];
    if (table->sh_type != SHT_SYMTAB || table->sh_offset % _Alignof(Elf64_Sym) ||
        !(cubin->symbol_names = string_table(cubin, table->sh_link)))
        return fail_damaged(error);
    cubin->symbols = (const void *)(cubin->bytes + table->sh_offset);
    cubin->symbol_count = (uint32_t)(table->sh_size / sizeof(Elf64_Sym));
    return true;
}

const char *cubin_section_name(const struct cubin *cubin, uint32_t section)
{
    return string_at(cubin, cubin->section_names, cubin->sections[section].sh_name);
}

const char *cubin_symbol_name(const struct cubin *cubin, const Elf64_Sym *symbol)
{
    return string_at(cubin, cubin->symbol_names, symbol->st_name);
}

uint32_t cubin_find_section(const struct cubin *cubin, const char *prefix, const char *suffix)
{
    const size_t length = strlen(prefix);
    for (uint32_t i = 1; i < cubin->section_count; i++) {
        const char *name = cubin_section_name(cubin, i);
        if (strncmp(name, prefix, length) == 0 && strcmp(name + length, suffix) == 0)
            return i;
    }
    return 0;
}

static bool is_defined(const struct cubin *cubin, const Elf64_Sym *symbol)
{
    return symbol->st_shndx != SHN_UNDEF && symbol->st_shndx < cubin->section_count;
}

const Elf64_Sym *cubin_find_symbol(const struct cubin *cubin, const char *name)
{
    for (const Elf64_Sym *symbol = cubin->symbols; symbol < cubin->symbols + cubin->symbol_count; symbol++)
        if (is_defined(cubin, symbol) && strcmp(cubin_symbol_name(cubin, symbol), name) == 0)
            return symbol;
    return NULL;
}

bool cubin_is_linked(const struct cubin *cubin)
{
    for (const Elf64_Sym *symbol = cubin->symbols; symbol < cubin->symbols + cubin->symbol_count; symbol++)
        if (is_defined(cubin, symbol) && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && !symbol->st_value &&
            !(symbol->st_other & SYMBOL_IS_KERNEL))
            return true;
    return false;
}

static bool add_parameter(struct cubin_kernel *kernel, uint32_t place, uint32_t bytes)
{
    const uint16_t ordinal = (uint16_t)place;
    if (!array_extend(&kernel->parameters, (size_t)ordinal + 1))
        return false;
    kernel->parameters.items[ordinal] = (struct cubin_parameter){place >> 16, bytes};
    return true;
}

/* False without memory. */
static bool take_attribute(struct cubin_kernel *kernel, uint8_t kind, const uint32_t words[3])
{
    if (kind == ATTRIBUTE_KPARAM_INFO || kind == ATTRIBUTE_KPARAM_INFO_V2)
        return add_parameter(kernel, words[1], kind == ATTRIBUTE_KPARAM_INFO ? words[2] >> 18 : (uint16_t)words[2]);
    if (kind == ATTRIBUTE_PARAM_CBANK)
        kernel->parameters_start = (uint16_t)words[1];
    if (kind == ATTRIBUTE_MAX_THREADS || kind == ATTRIBUTE_REQNTID)
        kernel->most_threads = words[0] * words[1] * words[2];
    if (kind == ATTRIBUTE_CTA_PER_CLUSTER)
        memcpy(kernel->cluster, words, sizeof kernel->cluster);
    if (kind == ATTRIBUTE_REGCOUNT && words[0] == kernel->symbol)
        kernel->registers = words[1];
    if (kind == ATTRIBUTE_MIN_STACK_SIZE && words[0] == kernel->symbol && words[1] != UINT32_MAX)
        kernel->stack_bytes = words[1];
    return true;
}

static bool read_attributes(const struct cubin *cubin, uint32_t index, struct cubin_kernel *kernel, ww_error *error)
{
    const Elf64_Shdr *section = &cubin->sections[index];
    if (!holds(cubin, section->sh_offset, section->sh_size))
        return fail_damaged(error);
    const uint8_t *next = (const uint8_t *)cubin->bytes + section->sh_offset, *end = next + section->sh_size;
    while (end - next >= 4) {
        const size_t bytes = next[0] == FORMAT_SIZED ? next[2] + 256U * next[3] : 0;
        if (bytes > (size_t)(end - next) - 4)
            return fail_damaged(error);
        uint32_t words[3] = {0};
        memcpy(words, next + 4, min_u64(bytes, sizeof words));
        if (bytes && !take_attribute(kernel, next[1], words))
            return fail_memory(error);
        next += 4 + bytes;
    }
    return true;
}

bool cubin_read_kernel(const struct cubin *cubin, const char *name, struct cubin_kernel *kernel, ww_error *error)
{
    *kernel = (struct cubin_kernel){0};
    const Elf64_Sym *symbol = cubin_find_symbol(cubin, name);
    if (!symbol || !(symbol->st_other & SYMBOL_IS_KERNEL))
        return fail(error, "the machine code for sm_%u has no kernel %s", cubin->architecture, name);
    kernel->symbol = (uint32_t)(symbol - cubin->symbols);
    if (!read_attributes(cubin, cubin_find_section(cubin, ".nv.info", ""), kernel, error) ||
        !read_attributes(cubin, cubin_find_section(cubin, ".nv.info.", name), kernel, error))
        return false;

    /* From sm_90 on, the section starts with what the driver reserves. */
    kernel->shared_bytes = (uint32_t)cubin->sections[cubin_find_section(cubin, ".nv.shared.", name)].sh_size;
    if (cubin->architecture >= 90 && kernel->shared_bytes >= RESERVED_SHARED_BYTES)
        kernel->shared_bytes -= RESERVED_SHARED_BYTES;

    kernel->parameters_end = kernel->parameters_start;
    for (size_t i = 0; i < kernel->parameters.count; i++) {
        struct cubin_parameter *parameter = &kernel->parameters.items[i];
        parameter->offset += kernel->parameters_start;
        kernel->parameters_end = max_u32(kernel->parameters_end, parameter->offset + parameter->bytes);
    }
    return kernel->parameters_end <= BANK_BYTES || fail_damaged(error);
}
