/* Writing untrusted text for terminals, JSON and CSV, and numbers whatever the locale. */
#include "base/escape.h"

#include <csv.h>
#include <float.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

enum { DELETE = 0x7f, LAST_CONTROL = 0x9f };

/* The bytes in the printable UTF-8 character at `text`; 0 for a control character or a malformed sequence. */
static size_t printable_bytes(const char *text)
{
    ucs4_t point;
    const int length = u8_strmbtouc(&point, (const uint8_t *)text);
    return length > 0 && point >= ' ' && (point < DELETE || point > LAST_CONTROL) ? (size_t)length : 0;
}

/* Prints the characters that fit, and moves `*text` past them. */
static size_t print_fitting(FILE *stream, const char **text, size_t most_columns)
{
    size_t columns = 0;
    while (**text) {
        const size_t length = printable_bytes(*text), width = length ? 1 : strlen("\\xNN");
        if (width > most_columns - columns)
            break;
        if (stream && length)
            fwrite_unlocked(*text, 1, length, stream);
        else if (stream)
            fprintf(stream, "\\x%02x", (unsigned char)**text);
        columns += width;
        *text += length ? length : 1;
    }
    return columns;
}

size_t escape_terminal(FILE *stream, const char *text, size_t most_columns)
{
    const char *rest = text, *dots = "...";
    print_fitting(NULL, &rest, most_columns);
    if (!*rest || most_columns < strlen(dots))
        return print_fitting(stream, &text, most_columns);
    const size_t columns = print_fitting(stream, &text, most_columns - strlen(dots));
    return columns + print_fitting(stream, &dots, SIZE_MAX);
}

void escape_json(FILE *stream, const char *text)
{
    putc_unlocked('"', stream);
    while (*text) {
        const size_t length = printable_bytes(text);
        if (*text == '"' || *text == '\\')
            fprintf(stream, "\\%c", *text);
        else if (!length || *text == '<')
            fprintf(stream, "\\u%04x", (unsigned char)*text < 0x80 ? (unsigned)*text : 0xfffdU);
        else
            fwrite_unlocked(text, 1, length, stream);
        text += length ? length : 1;
    }
    putc_unlocked('"', stream);
}

void escape_csv(FILE *stream, const char *text)
{
    const size_t length = strlen(text);
    const char first = text[strspn(text, " \n")];
    if (first && strchr("=+-@\t\r", first)) {
        char *guarded;
        if (asprintf(&guarded, "'%s", text) < 0)
            return;
        csv_fwrite(stream, guarded, length + 1);
        free(guarded);
    } else if (!length || strpbrk(text, ",;\"\t\r\n") || *text == ' ' || text[length - 1] == ' ') {
        csv_fwrite(stream, text, length);
    } else {
        fputs_unlocked(text, stream);
    }
}

void escape_csv_for_terminal(FILE *stream, const char *text)
{
    char *printable = NULL;
    size_t length;
    FILE *memory = open_memstream(&printable, &length);
    if (!memory)
        return;
    escape_terminal(memory, text, SIZE_MAX);
    if (fclose(memory) == 0)
        escape_csv(stream, printable);
    free(printable);
}

void escape_shell(FILE *stream, const char *text)
{
    if (*text && !text[strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/")]) {
        fputs(text, stream);
        return;
    }
    putc('\'', stream);
    for (; *text; text++)
        fprintf(stream, *text == '\'' ? "'\\''" : "%c", *text);
    putc('\'', stream);
}

void format_real(char text[REAL_TEXT_BYTES], double value, int digits)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), callers = uselocale(plain);
    int tried = digits ? digits : DBL_DIG;
    do
        snprintf(text, REAL_TEXT_BYTES, "%.*g", tried, value);
    while (!digits && tried++ < DBL_DECIMAL_DIG && strtod(text, NULL) != value);
    uselocale(callers);
    freelocale(plain);
}
