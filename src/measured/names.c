/* Tools spell one name in different ways. Where a demangler prints
 *
 *     void (anonymous namespace)::add<double const, 4u, true>(double const*)
 *
 * Nsight Compute prints
 *
 *     void unnamed>::add<const double, (unsigned int)4, 1>(T1 *)
 *
 * and it may leave out outer namespaces, or all but the function's name. */
#include "measured/names.h"

#include "base/demangle.h"
#include <ctype.h>
#include <stdio.h>

static size_t word_length(const char *at)
{
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_' || at[length] == '$')
        length++;
    return length;
}

static bool is_word(const char *at, const char *word)
{
    return word_length(at) == strlen(word) && strncmp(at, word, strlen(word)) == 0;
}

static void blank_out(char *name, const char *part)
{
    for (char *at = name; (at = strstr(at, part)); at += strlen(part))
        memset(at, ' ', strlen(part));
}

/* Where the argument that starts here ends: at a comma or a closing bracket outside all brackets. */
static const char *argument_end(const char *at)
{
    for (int depth = 0; *at; at++) {
        depth += (strchr("<([{", *at) != NULL) - (strchr(">)]}", *at) != NULL);
        if (depth < 0 || (!depth && *at == ','))
            break;
    }
    return at;
}

/* The length of a cast such as the "(int)" of "(int)4", or 0. */
static size_t cast_length(const char *at)
{
    const size_t length = *at == '(' ? 1 + strcspn(at + 1, "()") : 0;
    return length && at[length] == ')' && (isdigit((unsigned char)at[length + 1]) || at[length + 1] == '-') ? length + 1
                                                                                                            : 0;
}

static void write_word(FILE *out, const char *at, size_t length)
{
    if (is_word(at, "true") || is_word(at, "false"))
        fputc(*at == 't' ? '1' : '0', out);
    else if (isdigit((unsigned char)*at))
        fwrite(at, 1, strspn(at, "0123456789"), out);
    else if (at[length] != ':' && !is_word(at, "void") && !is_word(at, "restrict") && !is_word(at, "__restrict__"))
        fwrite(at, 1, length, out);
}

/* A const may stand on either side of its type, so only their number is kept. No two tools name a lambda alike. */
static void write_argument(FILE *out, const char *at, const char *end)
{
    if (memmem(at, (size_t)(end - at), "lambda", strlen("lambda")))
        return;
    unsigned consts = 0;
    while (at < end) {
        const size_t length = word_length(at);
        if (is_word(at, "const"))
            consts++;
        else if (length)
            write_word(out, at, length);
        else if (!cast_length(at) && strchr("*&<>[],-", *at))
            fputc(*at, out);
        at += length ? length : cast_length(at) ? cast_length(at) : 1;
    }
    fprintf(out, "/%u", consts);
}

static char *signature_of(const char *function, const char *list)
{
    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    fputs(function, out);
    for (const char *at = list; *at && strchr("<(,", *at); at = argument_end(at + 1)) {
        fputc(*at, out);
        write_argument(out, at + 1, argument_end(at + 1));
    }
    return fclose(out) == 0 ? text : (free(text), NULL);
}

bool kernel_name_read(struct kernel_name *name, const char *text)
{
    *name = (struct kernel_name){.is_mangled = strncmp(text, "_Z", 2) == 0};
    char *plain = demangle(text, true);
    if (!plain)
        return false;
    blank_out(plain, "(anonymous namespace)::");
    blank_out(plain, "<unnamed>::");
    blank_out(plain, "unnamed>::");
    const char *list = plain + strcspn(plain, "<(["), *end = list;
    while (end > plain && end[-1] == ' ')
        end--;
    const char *start = end;
    while (start > plain && start[-1] != ' ' && start[-1] != ':')
        start--;
    name->function = strndup(start, (size_t)(end - start));
    name->signature = name->function ? signature_of(name->function, list) : NULL;
    free(plain);
    return name->signature;
}

void kernel_name_free(struct kernel_name *name)
{
    free(name->function);
    free(name->signature);
}
