/* Shortening names so that different ones still look different. */
#ifndef BASE_SHORT_NAMES_H
#define BASE_SHORT_NAMES_H

#include "base/arena.h"
#include <stdbool.h>

enum { LEAST_SHORT_COLUMNS = 16 };

/* Replaces each name that is wider than `columns`, at least LEAST_SHORT_COLUMNS, with one in the arena that fits.
 * Equal names stay equal. False if memory runs out. */
bool names_shorten(const char **names, size_t count, size_t columns, struct arena *arena);

#endif
