/* Finding the valid word that a mistyped one was meant to be. */
#ifndef BASE_SPELLING_H
#define BASE_SPELLING_H

#include <warpwatt/common.h>

/* The number of single-character edits between two words, whatever their letter case. */
size_t edit_distance(const char *a, const char *b);

/* Start with `{.typed = word}`, then consider each valid word. */
struct spelling {
    const char *typed;
    char nearest[128];
    size_t distance;
};

void spelling_consider(struct spelling *spelling, const char *valid);

#endif
