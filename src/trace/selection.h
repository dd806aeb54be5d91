/* A choice of launches, such as "1,4-9,20-,gemm": positions from 1, ranges of them, and parts of names. */
#ifndef TRACE_SELECTION_H
#define TRACE_SELECTION_H

#include "trace/trace.h"

struct selection;

/* A NULL text chooses every launch. */
struct selection *selection_parse(const char *text, ww_error *error);
void selection_free(struct selection *selection);

/* A part of a name is looked for in both its mangled and its demangled form. */
bool selection_matches(const struct selection *selection, uint64_t position, const struct launch *launch);

/* Whether a launch at this position can match, whatever its name: if not, it need not be opened. */
bool selection_may_match(const struct selection *selection, uint64_t position);

#endif
