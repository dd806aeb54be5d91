/* Finding the valid word that a mistyped one was meant to be. */
#include "base/spelling.h"

#include "base/numbers.h"
#include <ctype.h>
#include <string.h>

enum { LONGEST_WORD = 127 };

size_t edit_distance(const char *a, const char *b)
{
    const size_t a_length = strnlen(a, LONGEST_WORD), b_length = strnlen(b, LONGEST_WORD);
    size_t row[LONGEST_WORD + 1];
    for (size_t j = 0; j <= b_length; j++)
        row[j] = j;
    for (size_t i = 0; i < a_length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < b_length; j++) {
            const size_t replaced = diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j]));
            diagonal = row[j + 1];
            row[j + 1] = min_u64(replaced, min_u64(row[j], row[j + 1]) + 1);
        }
    }
    return row[b_length];
}

void spelling_consider(struct spelling *spelling, const char *valid)
{
    const size_t distance = edit_distance(spelling->typed, valid);
    if (!*spelling->nearest || distance < spelling->distance) {
        snprintf(spelling->nearest, sizeof spelling->nearest, "%s", valid);
        spelling->distance = distance;
    }
}
