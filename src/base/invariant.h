/* Rules that the code must keep, whatever its input. They are checked only in a build with -DCHECK_INVARIANTS, such as
 * that of `make sanitize`, where a breach ends the program. */
#ifndef BASE_INVARIANT_H
#define BASE_INVARIANT_H

#include <assert.h>

#ifdef CHECK_INVARIANTS
#define CHECKS_INVARIANTS 1
#else
#define CHECKS_INVARIANTS 0
#endif

#define INVARIANT(rule)        \
    do {                       \
        if (CHECKS_INVARIANTS) \
            assert(rule);      \
    } while (0)

#endif
