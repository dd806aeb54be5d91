/* The container of a packed trace. */
#include "trace/packed/frames.h"

#include <endian.h>
#include <xxhash.h>

/* The first level that weighs matches against each other. Higher ones gain a few percent, and take twice as long. */
enum { THOROUGH_LEVEL = 16, HURRIED_LEVEL = 5 };

static void write_to_file(struct frame_writer *writer, const void *bytes, size_t count)
{
    if (!writer->has_failed && fwrite(bytes, 1, count, writer->stream) != count)
        writer->has_failed = !fail_errno(&writer->error, writer->name);
}

void frame_writer_start(struct frame_writer *writer)
{
    struct packed_head head = {.version = htole32(PACKED_VERSION)};
    memcpy(head.magic, PACKED_MAGIC, sizeof head.magic);
    write_to_file(writer, &head, sizeof head);
    writer->compressor = ZSTD_createCCtx();
    if (!writer->compressor || !array_reserve(&writer->frame, FRAME_BYTES) ||
        !array_reserve(&writer->compressed, ZSTD_COMPRESSBOUND(FRAME_BYTES))) {
        writer->has_failed = !fail_memory(&writer->error);
        return;
    }
    ZSTD_CCtx_setParameter(writer->compressor, ZSTD_c_compressionLevel,
                           writer->is_hurried ? HURRIED_LEVEL : THOROUGH_LEVEL);
    ZSTD_CCtx_setParameter(writer->compressor, ZSTD_c_checksumFlag, 1);
}

static void write_frame(struct frame_writer *writer)
{
    const size_t count = ZSTD_compress2(writer->compressor, writer->compressed.items, writer->compressed.capacity,
                                        writer->frame.items, writer->frame.count);
    if (ZSTD_isError(count))
        writer->has_failed = !fail_at(&writer->error, writer->name, 0, "%s", ZSTD_getErrorName(count));
    const uint32_t size = htole32((uint32_t)count);
    write_to_file(writer, &size, sizeof size);
    write_to_file(writer, writer->compressed.items, count);
    writer->frame.count = 0;
}

void write_bytes(struct frame_writer *writer, const void *bytes, size_t count)
{
    writer->position += count;
    for (size_t done = 0, part; done < count && !writer->has_failed; done += part) {
        part = min_u64(count - done, FRAME_BYTES - writer->frame.count);
        bytes_append(&writer->frame, (const char *)bytes + done, part);
        if (writer->frame.count == FRAME_BYTES)
            write_frame(writer);
    }
}

void write_number(struct frame_writer *writer, uint64_t value)
{
    if (writer->has_failed || writer->frame.count + MOST_NUMBER_BYTES >= FRAME_BYTES) {
        uint8_t bytes[MOST_NUMBER_BYTES];
        write_bytes(writer, bytes, encode_number(bytes, value));
        return;
    }
    const size_t count = encode_number((uint8_t *)writer->frame.items + writer->frame.count, value);
    writer->frame.count += count;
    writer->position += count;
}

void write_signed(struct frame_writer *writer, uint64_t value)
{
    write_number(writer, fold_sign(value));
}

void write_text(struct frame_writer *writer, const void *bytes, size_t count)
{
    write_number(writer, count);
    write_bytes(writer, bytes, count);
}

static uint64_t checksum_of(const struct packed_foot *foot)
{
    return htole64(XXH3_64bits(foot, offsetof(struct packed_foot, checksum)));
}

bool frame_writer_finish(struct frame_writer *writer, uint64_t index_start, ww_error *error)
{
    if (writer->frame.count && !writer->has_failed)
        write_frame(writer);
    struct packed_foot foot = {htole64(index_start), htole64(writer->position), 0};
    foot.checksum = checksum_of(&foot);
    write_to_file(writer, &foot, sizeof foot);
    if (writer->has_failed)
        *error = writer->error;
    return !writer->has_failed;
}

void frame_writer_free(struct frame_writer *writer)
{
    ZSTD_freeCCtx(writer->compressor);
    array_free(&writer->frame);
    array_free(&writer->compressed);
}

static bool fail_damaged(const struct frame_file *frames, const char *cause, ww_error *error)
{
    return fail_at(error, frames->file.name, 0, "the packed trace is cut short or damaged (%s); copy or pack it again",
                   cause);
}

static bool read_ends(struct frame_file *frames, ww_error *error)
{
    struct packed_head head;
    struct packed_foot *foot = &frames->foot;
    if (frames->file.length < sizeof head + sizeof *foot)
        return fail_damaged(frames, "it has no index", error);
    if (!span_read(&frames->file, 0, &head, sizeof head, error) ||
        !span_read(&frames->file, frames->file.length - sizeof *foot, foot, sizeof *foot, error))
        return false;
    if (memcmp(head.magic, PACKED_MAGIC, sizeof head.magic) != 0)
        return fail_at(error, frames->file.name, 0, "the packed trace has been compressed again; decompress it first");
    frames->version = le32toh(head.version);
    if (!frames->version || frames->version > PACKED_VERSION)
        return fail_at(error, frames->file.name, 0,
                       "the packed trace has format %u, and this warpwatt reads up to format %d; use a newer one",
                       frames->version, PACKED_VERSION);
    if (foot->checksum != checksum_of(foot))
        return fail_damaged(frames, "it has no index", error);
    *foot = (struct packed_foot){le64toh(foot->index_start), le64toh(foot->length), 0};
    return foot->index_start < foot->length || fail_damaged(frames, "it has no index", error);
}

bool frame_file_open(struct frame_file *frames, const struct span *file, ww_error *error)
{
    if (!span_open(file, &frames->file, error) || !read_ends(frames, error))
        return false;
    const uint64_t end = frames->file.length - sizeof frames->foot, count = (frames->foot.length - 1) / FRAME_BYTES + 1;
    uint64_t offset = sizeof(struct packed_head);
    for (uint32_t size; offset < end && frames->offsets.count < count; offset += sizeof size + le32toh(size)) {
        if (!array_push(&frames->offsets, offset))
            return fail_memory(error);
        if (!span_read(&frames->file, offset, &size, sizeof size, error))
            return false;
        if (!size || le32toh(size) > ZSTD_COMPRESSBOUND(FRAME_BYTES))
            break;
    }
    if (offset != end || frames->offsets.count != count)
        return fail_damaged(frames, "its frames do not add up", error);
    return (array_push(&frames->offsets, end) && (frames->decompressor = ZSTD_createDCtx())) || fail_memory(error);
}

void frame_file_close(struct frame_file *frames)
{
    span_close(&frames->file);
    ZSTD_freeDCtx(frames->decompressor);
    for (size_t i = 0; i < COUNT_OF(frames->cached); i++)
        array_free(&frames->cached[i].bytes);
    array_free(&frames->offsets);
    array_free(&frames->compressed);
}

static bool holds(const struct cached_frame *frame, uint64_t number)
{
    return frame->bytes.count && frame->number == number;
}

static const char *frame_bytes(struct frame_file *frames, uint64_t number, ww_error *error)
{
    struct cached_frame *frame = &frames->cached[0];
    for (size_t i = 1; i < COUNT_OF(frames->cached) && !holds(frame, number); i++) {
        const struct cached_frame older = frames->cached[i];
        frames->cached[i] = *frame;
        *frame = older;
    }
    if (holds(frame, number))
        return frame->bytes.items;

    const uint64_t start = frames->offsets.items[number] + sizeof(uint32_t);
    const size_t size = frames->offsets.items[number + 1] - start;
    const size_t length = min_u64(FRAME_BYTES, frames->foot.length - number * FRAME_BYTES);
    frame->bytes.count = 0;
    if (!array_reserve(&frames->compressed, size) || !array_reserve(&frame->bytes, length))
        return fail_memory(error), NULL;
    if (!span_read(&frames->file, start, frames->compressed.items, size, error))
        return NULL;
    const size_t got =
        ZSTD_decompressDCtx(frames->decompressor, frame->bytes.items, length, frames->compressed.items, size);
    if (got != length)
        return fail_damaged(frames, ZSTD_isError(got) ? ZSTD_getErrorName(got) : "a frame is too short", error), NULL;
    frame->number = number;
    frame->bytes.count = length;
    return frame->bytes.items;
}

void section_open(struct section *section, struct frame_file *frames, uint64_t start, uint64_t end)
{
    *section = (struct section){.frames = frames, .position = start, .limit = end};
}

void section_close(struct section *section)
{
    array_free(&section->buffer);
}

static bool stop(struct section *section)
{
    section->has_failed = true;
    section->next = section->end;
    return false;
}

bool section_damaged(struct section *section, const char *cause)
{
    if (!section->has_failed)
        fail_damaged(section->frames, cause, &section->error);
    return stop(section);
}

bool section_out_of_memory(struct section *section)
{
    section_damaged(section, "");
    return fail_memory(&section->error);
}

bool section_check(const struct section *section, ww_error *error)
{
    if (section->has_failed)
        *error = section->error;
    return !section->has_failed;
}

bool section_has_ended(const struct section *section)
{
    return section->next == section->end && section->position == section->limit;
}

/* The bytes are copied, since several launches may be open and the frame may not stay. */
static bool refill(struct section *section)
{
    if (section->has_failed || section->position >= section->limit)
        return section_damaged(section, "a section ends early");
    const char *frame = frame_bytes(section->frames, section->position / FRAME_BYTES, &section->error);
    const size_t offset = section->position % FRAME_BYTES;
    const size_t count = min_u64(FRAME_BYTES - offset, section->limit - section->position);
    section->buffer.count = 0;
    if (!frame || (!bytes_append(&section->buffer, frame + offset, count) && !fail_memory(&section->error)))
        return stop(section);
    section->position += count;
    section->next = (const uint8_t *)section->buffer.items;
    section->end = section->next + count;
    return true;
}

uint64_t read_number_slowly(struct section *section)
{
    uint64_t value = 0;
    for (uint32_t shift = 0; shift < 64; shift += 7) {
        if (section->next == section->end && !refill(section))
            return 0;
        const uint8_t byte = *section->next++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            break;
    }
    return value;
}

bool read_text(struct section *section, uint32_t most, byte_array *text)
{
    const size_t length = read_up_to(section, most);
    text->count = 0;
    if (!array_reserve(text, length + 1))
        return fail_memory(&section->error), stop(section);
    while (text->count < length && (section->next < section->end || refill(section))) {
        const size_t part = min_u64(length - text->count, (uint64_t)(section->end - section->next));
        bytes_append(text, section->next, part);
        section->next += part;
    }
    text->items[text->count] = '\0';
    return !section->has_failed;
}
