/* What can be known of a launch without a replay. A packed trace stores it, so that a launch which is like an earlier
 * one need not even be decoded. docs/tolerance.md specifies the bytes. */
#ifndef TRACE_SURVEY_SURVEY_H
#define TRACE_SURVEY_SURVEY_H

#include "trace/survey/footprint.h"

struct survey {
    uint64_t blocks, pattern_hash;
    struct work_sum work;
    struct extent_list footprint;
    executed_array counts;
};

/* Fills in `survey`, whose `counts` are used again and are the caller's to free. False if the bytes are none, are
 * damaged or are of another version; the launch can then be surveyed anew. */
bool survey_decode(struct survey *survey, const byte_array *bytes);

/* Empty unless the trace stores one. */
const byte_array *launch_stored_survey(const struct launch *launch);

/* For a launch whose blocks are not wanted: if it stores a survey, so do the next, and reading them ahead is in vain.
 */
void launch_stop_reading_ahead(const struct launch *launch);

/* Reads the rest of an open launch, and sets `bytes` to its survey. */
bool survey_launch(struct launch *launch, byte_array *bytes, ww_error *error);

/* The same for a caller that goes through the segments itself. A failure is kept until the end. */
struct surveyor;

struct surveyor *surveyor_open(const struct launch *launch);
void surveyor_begin_block(struct surveyor *surveyor);
void surveyor_begin_warp(struct surveyor *surveyor);
void surveyor_add_segment(struct surveyor *surveyor, const struct segment *segment);
bool surveyor_add_block(struct surveyor *surveyor, struct block *block, ww_error *error);

/* Frees the surveyor. False if memory has run out. */
bool surveyor_finish(struct surveyor *surveyor, byte_array *bytes);

#endif
