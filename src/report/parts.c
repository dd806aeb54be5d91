/* Pastes shared SQL into a script. Three parts come from the table of counters rather than from files. */
#include "report/parts.h"

#include "base/asset.h"
#include "counters/counters.h"
#include <stdlib.h>
#include <string.h>

static void paste(FILE *out, const char *text, enum pasting pasting, bool is_part);

static void print_counter_columns(FILE *out)
{
    for (unsigned i = 0; i < COUNTER_COUNT; i++)
        fprintf(out, "%s%s", i ? ", " : "", counter_table[i].name);
}

static void print_counter_sums(FILE *out)
{
    for (unsigned i = 0; i < COUNTER_COUNT; i++)
        fprintf(out, "%ssum(%s) AS %s", i ? ", " : "", counter_table[i].name, counter_table[i].name);
}

/* The column that the column `counter` names. */
static void print_counter_value(FILE *out)
{
    fputs("CASE counter", out);
    for (unsigned i = 0; i < COUNTER_COUNT; i++)
        fprintf(out, " WHEN '%s' THEN %s", counter_table[i].name, counter_table[i].name);
    fputs(" END", out);
}

/* False if `text` does not start with a part's name in braces. */
static bool paste_part(FILE *out, const char *text, enum pasting pasting)
{
    char name[64], closing = 0;
    if (sscanf(text, "{%63[a-z_/-]%c", name, &closing) != 2 || closing != '}')
        return false;
    const struct asset *part = asset_find("reports/parts/%s.sql", name);
    if (!part)
        part = asset_find("reports/%s.sql", name);

    if (part)
        paste(out, part->text, pasting, true);
    else if (strcmp(name, "counter_columns") == 0)
        print_counter_columns(out);
    else if (strcmp(name, "counter_sums") == 0)
        print_counter_sums(out);
    else if (strcmp(name, "counter_value") == 0)
        print_counter_value(out);
    else
        return false;
    return true;
}

/* A comment, a quoted string, or one character. */
static size_t token_length(const char *text)
{
    if (text[0] == '-' && text[1] == '-')
        return strcspn(text, "\n");
    const char *closing = *text == '\'' || *text == '"' ? strchr(text + 1, *text) : NULL;
    return closing ? (size_t)(closing - text) + 1 : 1;
}

static void paste(FILE *out, const char *text, enum pasting pasting, bool is_part)
{
    const bool flattened = is_part && pasting == PASTE_ON_ONE_LINE;
    while (*text) {
        size_t length = token_length(text);
        if (*text == '{' && paste_part(out, text, pasting))
            length = strcspn(text, "}") + 1;
        else if (flattened && (*text == '\n' || (*text == '-' && length > 1)))
            putc(' ', out);
        else
            fwrite(text, 1, length, out);
        text += length;
    }
}

char *parts_paste(const char *script, enum pasting pasting, ww_error *error)
{
    char *whole = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&whole, &length);
    if (!out)
        return fail_memory(error), NULL;
    paste(out, script, pasting, false);
    const bool complete = !ferror(out);
    if (fclose(out) == 0 && complete)
        return whole;
    free(whole);
    return fail_memory(error), NULL;
}
