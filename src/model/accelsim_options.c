/* The options of Accel-Sim's configuration files. */
#include "model/accelsim_options.h"

#include "base/numbers.h"
#include "base/text.h"
#include <ctype.h>
#include <string.h>

enum { LONGEST_WORD = 1023 };

struct scanner {
    struct text_lines lines;
    size_t column;
    char word[LONGEST_WORD + 1];
    uint64_t line; /* where the word starts */
};

/* The next character outside a comment; a line end reads as a space, and the end of the text as 0. */
static char next_letter(struct scanner *scanner)
{
    if (scanner->column < scanner->lines.length && scanner->lines.start[scanner->column] != '#')
        return scanner->lines.start[scanner->column++];
    if (!text_next_line(&scanner->lines))
        return 0;
    scanner->column = 0;
    return ' ';
}

/* Leaves the line at 0 if there is no further word. */
static bool scan_word(struct scanner *scanner, const char *path, ww_error *error)
{
    size_t length = 0;
    bool quoted = false;
    scanner->line = 0;
    for (char letter; (letter = next_letter(scanner));) {
        if (isspace((unsigned char)letter)) {
            if (scanner->line && !quoted)
                break;
            continue;
        }
        if (!scanner->line)
            scanner->line = scanner->lines.number;
        if (letter == '"')
            quoted = !quoted;
        else if (length == LONGEST_WORD)
            return fail_at(error, path, scanner->line, "a value is longer than the limit of %d bytes%s", LONGEST_WORD,
                           quoted ? "; is its quotation mark closed?" : "");
        else
            scanner->word[length++] = letter;
    }
    scanner->word[length] = 0;
    return !quoted || fail_at(error, path, scanner->line, "a quotation mark is never closed");
}

static bool is_name(const char *word)
{
    return word[0] == '-' && isalpha((unsigned char)word[1]);
}

/* Releases have added "gpgpu_" to many names, and changed these in other ways. */
static const char *key_of(const char *name)
{
    static const char *const renamed[][2] = {
        {"rop_latency", "l2_rop_latency"},
        {"adaptive_volta_cache_config", "adaptive_cache_config"},
        {"adpative_volta_cache_config", "adaptive_cache_config"},
        {"dual_bus_interface", "dram_dual_bus_interface"},
        {"Seperate_Write_Queue_Enable", "dram_seperate_write_queue_enable"},
        {"Write_Queue_Size", "dram_write_queue_size"},
        {"Elimnate_rw_turnaround", "dram_elimnate_rw_turnaround"},
        {"cache_write_ratio", "l1_cache_write_ratio"},
        {"ptx_opcode_latency_tesnor", "ptx_opcode_latency_tensor"},
        {"perfect_l2", "l2_ideal"},
    };
    static const char prefix[] = "gpgpu_";
    if (strncmp(name, prefix, strlen(prefix)) == 0)
        name += strlen(prefix);
    for (size_t i = 0; i < COUNT_OF(renamed); i++)
        if (strcasecmp(name, renamed[i][0]) == 0)
            return renamed[i][1];
    return name;
}

bool accelsim_options_parse(struct accelsim_options *options, const char *path, const char *text, ww_error *error)
{
    struct scanner scanner = {.lines = text_lines(text)};
    if (!scan_word(&scanner, path, error))
        return false;
    while (scanner.line) {
        if (!is_name(scanner.word))
            return fail_at(error, path, scanner.line, "expected an option such as -gpgpu_n_mem, not '%.60s'",
                           scanner.word);
        const char *name = arena_copy(&options->keys.arena, scanner.word + 1, strlen(scanner.word + 1));
        const char *key = name ? key_of(name) : NULL;
        const uint32_t id = key ? intern(&options->keys, key, strlen(key)) : INTERN_NONE;
        if (id == INTERN_NONE || !array_extend(&options->list, id + 1))
            return fail_memory(error);
        struct accelsim_option *option = &options->list.items[id];
        *option = (struct accelsim_option){.name = name, .key = key, .value = "1", .path = path, .line = scanner.line};

        if (!scan_word(&scanner, path, error))
            return false;
        if (!scanner.line || is_name(scanner.word))
            continue; /* a switch with no value is on */
        option->value = arena_copy(&options->keys.arena, scanner.word, strlen(scanner.word));
        if (!option->value)
            return fail_memory(error);
        if (!scan_word(&scanner, path, error))
            return false;
    }
    return true;
}

void accelsim_options_free(struct accelsim_options *options)
{
    intern_free(&options->keys);
    array_free(&options->list);
}

struct accelsim_option *accelsim_options_find(const struct accelsim_options *options, const char *name)
{
    const char *key = key_of(name);
    const uint32_t id = intern_find(&options->keys, key, strlen(key));
    return id == INTERN_NONE ? NULL : &options->list.items[id];
}
