#include "timing/script.h"

#include "base/numbers.h"
#include "support/scratch.h"
#include <criterion/criterion.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { LANES = 32 };
enum level { KERNEL, BLOCK, WARP, LEVELS };

/* A kernel, block or warp whose end has not come yet. */
struct part {
    FILE *stream;
    char *text;
    size_t length;
    uint64_t repeats, children;
};

struct writer {
    FILE *list;
    struct part open[LEVELS];
    uint64_t kernels, most_warps, pc;
    const char *kernel_words;
};

/* The number after "KEY=" in some words. */
static uint64_t option(const char *words, const char *key, uint64_t otherwise)
{
    const char *found = strstr(words, key);
    return found ? strtoull(found + strlen(key), NULL, 0) : otherwise;
}

static void write_kernel(struct writer *writer, const struct part *kernel)
{
    const char *words = writer->kernel_words, *file = text_of("kernel-%" PRIu64 ".traceg", ++writer->kernels);
    const int name_length = (int)strcspn(words, " =");
    const char *name = name_length && words[name_length] != '=' ? text_of("%.*s", name_length, words) : file;
    scratch_file(file,
                 text_of("-kernel name = %s\n-kernel id = %" PRIu64 "\n-grid dim = (%" PRIu64 ",1,1)\n"
                         "-block dim = (%" PRIu64 ",1,1)\n-shmem = %" PRIu64 "\n-nregs = %" PRIu64 "\n"
                         "-binary version = %" PRIu64 "\n-cuda stream id = %" PRIu64 "\n"
                         "-shmem base_addr = " SCRIPT_SHARED_BASE "\n-local mem base_addr = " SCRIPT_LOCAL_BASE "\n"
                         "-accelsim tracer version = 6\n#\n%s",
                         name, writer->kernels, kernel->children, writer->most_warps * LANES,
                         option(words, "shared=", 0), option(words, "registers=", 16),
                         option(words, "architecture=", 70), option(words, "stream=", 0), kernel->text));
    fprintf(writer->list, "%s\n", file);
}

static void write_block(struct writer *writer, const struct part *block)
{
    struct part *kernel = &writer->open[KERNEL];
    const uint64_t x = kernel->children++, cluster = option(writer->kernel_words, "cluster=", 0);
    fprintf(kernel->stream, "#BEGIN_TB\nthread block = %" PRIu64 ",0,0\n", x);
    if (cluster)
        fprintf(kernel->stream,
                "cluster id = %" PRIu64 ",0,0\ncluster cta = %" PRIu64 ",0,0\ncluster rank = %" PRIu64 "\n",
                x / cluster, x % cluster, x % cluster);
    fprintf(kernel->stream, "%s#END_TB\n", block->text);
    writer->most_warps = max_u64(writer->most_warps, block->children);
}

static void write_warp(struct writer *writer, const struct part *warp)
{
    struct part *block = &writer->open[BLOCK];
    fprintf(block->stream, "warp = %" PRIu64 "\ninsts = %" PRIu64 "\n%s", block->children++, warp->children,
            warp->text);
}

/* Ends the part that is open at this level, and those inside it. */
static void end_part(struct writer *writer, enum level level)
{
    if (level == LEVELS || !writer->open[level].stream)
        return;
    end_part(writer, level + 1);
    struct part *part = &writer->open[level];
    fclose(part->stream);
    while (part->repeats--)
        (level == KERNEL ? write_kernel : level == BLOCK ? write_block : write_warp)(writer, part);
    free(part->text);
    *part = (struct part){0};
}

static void begin_part(struct writer *writer, enum level level, uint64_t repeats)
{
    end_part(writer, level);
    if (level > KERNEL && !writer->open[level - 1].stream)
        begin_part(writer, level - 1, 1);
    struct part *part = &writer->open[level];
    part->stream = open_memstream(&part->text, &part->length);
    part->repeats = repeats;
    writer->pc = 0;
    if (level == KERNEL) {
        writer->most_warps = 1;
        writer->kernel_words = "";
    }
}

static bool is_global(const char *opcode)
{
    static const char *const starts[] = {"LDG",   "STG",   "LD.",  "ST.",  "LD ", "ST ",
                                         "ATOM.", "ATOMG", "RED.", "REDG", "T",   "SU"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (strncmp(opcode, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

static void write_addresses(FILE *stream, const char *opcode, char *at, uint32_t lanes)
{
    uint64_t bases[LANES];
    uint32_t count = 0;
    do
        bases[count++] = strtoull(at + 1, &at, 0);
    while (*at == ',');
    for (uint32_t i = 0; i < count; i++)
        bases[i] += is_global(opcode) && bases[i] < SCRIPT_GLOBAL_BASE ? SCRIPT_GLOBAL_BASE : 0;
    const int64_t stride = *at == '+' ? strtoll(at + 1, NULL, 0) : 0;
    fprintf(stream, " %d %d", strstr(opcode, ".128") ? 16 : strstr(opcode, ".64") ? 8 : 4, count == 1);
    if (count == 1)
        fprintf(stream, " 0x%" PRIx64 " %" PRId64, bases[0], stride);
    for (uint32_t lane = 0; count > 1 && lane < lanes; lane++)
        fprintf(stream, " 0x%" PRIx64, bases[lane % count] + lane / count * stride);
}

static void write_instruction(struct writer *writer, char *words)
{
    FILE *stream = writer->open[WARP].stream;
    const uint32_t mask = option(words, "mask=", UINT32_MAX);
    writer->pc = option(words, "pc=", writer->pc);
    fprintf(stream, "%04" PRIx64 " %08x", writer->pc, mask);
    writer->pc += 16;
    writer->open[WARP].children++;

    const char *at = strpbrk(words, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"), *equals = strstr(at, " = ");
    fprintf(stream, " %d %.*s", !!equals, equals ? (int)(equals + 1 - at) : 0, at);
    at = equals ? equals + 3 : at;
    const int opcode_length = (int)strcspn(at, " "), sources_length = (int)strcspn(at + opcode_length, "@#$|");
    int sources = 0;
    for (int i = 0; i < sources_length; i++)
        sources += at[opcode_length + i] == 'R';
    fprintf(stream, "%.*s %d %.*s", opcode_length, at, sources, sources_length, at + opcode_length);

    if (strchr(at, '|'))
        fputs(strchr(at, '|') + 1, stream);
    else if (strchr(at, '@'))
        write_addresses(stream, at, strchr(words, '@'), count_bits(mask));
    else
        fputs(" 0", stream);
    for (const char *immediate = at; (immediate = strchr(immediate + 1, '#'));)
        fprintf(stream, " %lld", strtoll(immediate + 1, NULL, 0));
    for (int i = 0; strchr(at, '$') && i < sources + !!equals; i++)
        fprintf(stream, "%s 1 %08" PRIx64, i ? "" : " Val", option(at, "$", 0));
    fputc('\n', stream);
}

static void write_statement(struct writer *writer, char *words)
{
    uint64_t repeats = strtoull(words, &words, 10);
    repeats = *words == 'x' ? repeats : 1;
    words += strspn(words, "x ");
    if (strncmp(words, "copy", 4) == 0) {
        end_part(writer, KERNEL);
        const uint64_t address = strtoull(words + 4, &words, 0) % SCRIPT_GLOBAL_BASE + SCRIPT_GLOBAL_BASE;
        fprintf(writer->list, "MemcpyHtoD,0x%016" PRIx64 ",%llu\n", address, strtoull(words, NULL, 0));
    } else if (strncmp(words, "kernel", 6) == 0) {
        begin_part(writer, KERNEL, repeats);
        writer->kernel_words = words + 6 + strspn(words + 6, " ");
    } else if (strcmp(words, "block") == 0 || strcmp(words, "warp") == 0) {
        begin_part(writer, *words == 'b' ? BLOCK : WARP, repeats);
    } else if (*words) {
        if (!writer->open[WARP].stream)
            begin_part(writer, WARP, 1);
        while (repeats--)
            write_instruction(writer, words);
    }
}

const char *script_trace(const char *script)
{
    const char *path = scratch_path("kernelslist.g");
    struct writer writer = {.list = fopen(path, "w")};
    cr_assert_not_null(writer.list);
    char *copy = strdup(script), *rest = NULL;
    for (char *words = strtok_r(copy, ";", &rest); words; words = strtok_r(NULL, ";", &rest))
        write_statement(&writer, words);
    end_part(&writer, KERNEL);
    free(copy);
    fclose(writer.list);
    return path;
}
