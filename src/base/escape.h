/* Writing untrusted text, and exact numbers, into other languages. */
#ifndef BASE_ESCAPE_H
#define BASE_ESCAPE_H

#include <stdint.h>
#include <stdio.h>

enum { REAL_TEXT_BYTES = 32 };

/* Prints text so that it cannot drive a terminal: control characters and bytes that are not UTF-8 appear as \xNN.
 * Text longer than `most_columns` is cut and ends in "...". Returns the columns taken; a NULL stream only measures. */
size_t escape_terminal(FILE *stream, const char *text, size_t most_columns);

/* One word of a POSIX shell, in quotes unless it is plain. */
void escape_shell(FILE *stream, const char *text);

/* A quoted JSON string, which is also safe inside an HTML script element. */
void escape_json(FILE *stream, const char *text);

/* One CSV field. Text that a spreadsheet would take for a formula gets a leading apostrophe. */
void escape_csv(FILE *stream, const char *text);

/* The same, with control characters spelled out as \xNN. */
void escape_csv_for_terminal(FILE *stream, const char *text);

/* As "%.*g" in the C locale. With `digits` 0, as few digits as read back to the same value. */
void format_real(char text[REAL_TEXT_BYTES], double value, int digits);

#endif
