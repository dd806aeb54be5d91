/* The container of a packed trace: one long string of bytes and numbers, cut into zstd frames of equal length. */
#ifndef TRACE_PACKED_FRAMES_H
#define TRACE_PACKED_FRAMES_H

#include "base/bytes.h"
#include "base/numbers.h"
#include "base/span.h"
#include <zstd.h>

#define PACKED_MAGIC "\x89WWT\r\n\x1a\n"

enum {
    PACKED_VERSION = 2,
    PACKED_MAGIC_BYTES = sizeof PACKED_MAGIC - 1,
    FRAME_BYTES = 1 << 20,
    MOST_NUMBER_BYTES = 10,
};

struct packed_head {
    char magic[PACKED_MAGIC_BYTES];
    uint32_t version;
};

struct packed_foot {
    uint64_t index_start, length; /* in the string */
    uint64_t checksum;            /* XXH3 of those two */
};

/* 0, -1, 1, -2 ... become 0, 1, 2, 3 ... */
static inline uint64_t fold_sign(uint64_t value)
{
    return value << 1 ^ -(value >> 63);
}

static inline uint64_t unfold_sign(uint64_t folded)
{
    return folded >> 1 ^ -(folded & 1);
}

/* Gives the count of bytes, at most MOST_NUMBER_BYTES. */
static inline size_t encode_number(uint8_t *bytes, uint64_t value)
{
    size_t count = 0;
    for (; value >= 0x80; value >>= 7)
        bytes[count++] = (uint8_t)(value | 0x80);
    bytes[count++] = (uint8_t)value;
    return count;
}

/* Writing. A failure is kept for frame_writer_finish(). Start with all zero but `stream`, `name` and `is_hurried`. */
struct frame_writer {
    FILE *stream;
    const char *name;
    bool is_hurried;   /* the file may be larger for being written faster */
    uint64_t position; /* in the string */
    byte_array frame, compressed;
    ZSTD_CCtx *compressor;
    bool has_failed;
    ww_error error;
};

void frame_writer_start(struct frame_writer *writer);
void write_bytes(struct frame_writer *writer, const void *bytes, size_t count);
void write_number(struct frame_writer *writer, uint64_t value);
void write_signed(struct frame_writer *writer, uint64_t value);
void write_text(struct frame_writer *writer, const void *bytes, size_t count); /* the count, then the bytes */
bool frame_writer_finish(struct frame_writer *writer, uint64_t index_start, ww_error *error);
void frame_writer_free(struct frame_writer *writer);

/* Reading. The frames of a launch's entry, its code and its blocks are all kept. */
struct frame_file {
    struct span file;
    uint32_t version;
    struct packed_foot foot;
    ARRAY(uint64_t) offsets; /* of each frame's size in the file, and then of the foot */
    struct cached_frame {
        uint64_t number;
        byte_array bytes;
    } cached[3]; /* the latest first */
    byte_array compressed;
    ZSTD_DCtx *decompressor;
};

/* `frames` is zeroed, and is to be closed even after a failure. */
bool frame_file_open(struct frame_file *frames, const struct span *file, ww_error *error);
void frame_file_close(struct frame_file *frames);

/* Reads a range of the string. After a failure it gives zeros, so a caller need only check where zeros do not end it.
 */
struct section {
    const uint8_t *next, *end; /* in the buffer */
    struct frame_file *frames;
    uint64_t position, limit; /* the part that is not yet in the buffer */
    byte_array buffer;
    bool has_failed;
    ww_error error;
};

void section_open(struct section *section, struct frame_file *frames, uint64_t start, uint64_t end);
void section_close(struct section *section);

/* Marks the section as failed, unless it is already, and is false. */
bool section_damaged(struct section *section, const char *cause);

/* Likewise, for want of memory. */
bool section_out_of_memory(struct section *section);

/* False, with the cause, if the section has failed. */
bool section_check(const struct section *section, ww_error *error);

bool section_has_ended(const struct section *section);

uint64_t read_number_slowly(struct section *section);

ALWAYS_INLINE uint64_t read_number(struct section *section)
{
    const uint8_t *next = section->next;
    if (UNLIKELY(section->end - next < MOST_NUMBER_BYTES))
        return read_number_slowly(section);
    uint64_t value = *next++;
    if (value >= 0x80) {
        value &= 0x7f;
        for (uint32_t shift = 7; shift < 64 && next[-1] >= 0x80; shift += 7)
            value |= (uint64_t)(*next++ & 0x7f) << shift;
    }
    section->next = next;
    return value;
}

ALWAYS_INLINE uint64_t read_signed(struct section *section)
{
    return unfold_sign(read_number(section));
}

/* A greater number is damage. */
ALWAYS_INLINE uint32_t read_up_to(struct section *section, uint32_t most)
{
    const uint64_t value = read_number(section);
    return LIKELY(value <= most) ? (uint32_t)value : section_damaged(section, "a number is out of range");
}

/* Replaces the array's bytes with a text of at most `most` bytes, and puts a NUL after them. */
bool read_text(struct section *section, uint32_t most, byte_array *text);

#endif
