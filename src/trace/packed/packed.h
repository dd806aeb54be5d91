/* The packed trace format, which docs/packed-format.md specifies. */
#ifndef TRACE_PACKED_PACKED_H
#define TRACE_PACKED_PACKED_H

#include "trace/reader.h"

extern const struct format packed_format;

enum block_tag { TAG_NO_MORE_BLOCKS, TAG_BLOCK, TAG_BLOCK_IN_CLUSTER };
enum segment_tag { TAG_END_OF_WARP, TAG_FORGET, TAG_NEW_PATH, TAG_FIRST_PATH };
enum mask_tag { MASK_FULL, MASK_EMPTY, MASK_LAST_WRITTEN, MASK_WRITTEN, MASK_TAGS };
enum pattern_tag { TAG_NEW_PATTERN, TAG_FIRST_PATTERN };

enum instruction_flag {
    FLAG_CLOSES_GROUP = 1,
    FLAG_ADDRESSES = 2,
    FLAG_BULK = 4,
    FLAG_VALUE = 8,
    FLAG_DETAIL = 16,
    ALL_FLAGS = 31
};

/* A launch numbers its paths and patterns. The writer forgets them all before a segment once they pass the first size,
 * and a reader refuses more than the second. */
enum { FORGET_TABLES_BYTES = 2 << 20, MOST_TABLES_BYTES = 8 << 20 };

/* The most that the patterns of one segment's operands take, each counted as often as it is used. */
enum { MOST_SEGMENT_PATTERN_BYTES = 4 << 20 };

/* What a path of so many steps, or a pattern of so many offsets, counts for. */
static inline size_t table_entry_bytes(uint32_t count)
{
    return 64 + 8 * (size_t)count;
}

/* A base is stored as its distance from the last one in its slot. An instruction's first operand has its own. */
static inline uint32_t slot_of_operand(uint32_t instruction, uint32_t operand)
{
    return operand ? 0 : instruction + 1;
}

#endif
