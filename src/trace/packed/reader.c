/* Opens a packed trace by its index, and each launch by its header and code. */
#include "trace/packed/decoder.h"
#include "trace/packed/instructions.h"
#include "trace/sass/header.h"
#include "trace/sass/list.h"

enum { MOST_SURVEY_BYTES = 64 << 20 };

struct part {
    uint64_t start, end;
};

struct packed_launch {
    struct part blocks, entry; /* in version 1 the header stands before the blocks, and there is no entry */
    uint32_t code;
};

struct packed_code {
    struct part part;
    const struct code *read_into;
};

struct packed {
    struct frame_file frames;
    ARRAY(struct packed_launch) launches;
    ARRAY(struct packed_code) codes;
    struct read_files files;
};

/* Parts lie end to end before the index, which gives only their lengths. */
static struct part read_part(struct section *index, uint64_t *position)
{
    const uint64_t length = read_number(index), start = *position;
    if (length <= index->frames->foot.index_start - start)
        *position += length;
    else
        section_damaged(index, "its index points outside it");
    return (struct part){start, *position};
}

static bool load_files(struct trace *trace, struct part part, ww_error *error)
{
    struct packed *packed = trace->state;
    struct section section;
    section_open(&section, &packed->frames, part.start, part.end);
    read_files(&section, &packed->files, &trace->codes.arena);
    const bool loaded = section_check(&section, error);
    section_close(&section);
    return loaded;
}

static bool read_index(struct trace *trace, struct section *index, byte_array *list, ww_error *error)
{
    struct packed *packed = trace->state;
    if (!read_text(index, MOST_LIST_BYTES, list))
        return section_check(index, error);
    if (!list_parse(trace, list->items, trace->file.name, NULL, NULL, error))
        return false;
    const uint32_t launch_count = (uint32_t)trace->summary.launch_count, code_count = read_up_to(index, launch_count);
    if (!code_count)
        return section_damaged(index, "it has no code") || section_check(index, error);
    if (!array_extend(&packed->launches, launch_count) || !array_extend(&packed->codes, code_count))
        return fail_memory(error);

    uint64_t position = 0;
    for (uint32_t i = 0; i < launch_count; i++) {
        packed->launches.items[i].blocks = read_part(index, &position);
        packed->launches.items[i].code = read_up_to(index, code_count - 1);
    }
    for (uint32_t i = 0; i < code_count; i++)
        packed->codes.items[i].part = read_part(index, &position);
    const bool has_entries = packed->frames.version > 1;
    const struct part files = has_entries ? read_part(index, &position) : (struct part){0};
    for (uint32_t i = 0; has_entries && i < launch_count; i++)
        packed->launches.items[i].entry = read_part(index, &position);
    if (position != packed->frames.foot.index_start || !section_has_ended(index))
        section_damaged(index, "its index does not add up");
    return section_check(index, error) && (!has_entries || load_files(trace, files, error));
}

static bool load_code(struct open_launch *launch, struct packed_code *code, ww_error *error)
{
    if (code->read_into == launch->code)
        return true;
    struct packed *packed = launch->trace->state;
    struct section section;
    section_open(&section, &packed->frames, code->part.start, code->part.end);
    const bool loaded = code->read_into || launch->code->is_whole
                            ? section_damaged(&section, "a launch has the wrong code") || section_check(&section, error)
                            : read_code(&section, &launch->trace->codes, launch->code, &packed->files, error);
    section_close(&section);
    if (loaded) {
        code->read_into = launch->code;
        launch->code->is_whole = true;
    }
    return loaded;
}

static bool read_header(struct section *section, byte_array *header, ww_error *error)
{
    if (!read_text(section, MOST_HEADER_BYTES, header) || !header->count || header->items[header->count - 1] != '\n')
        section_damaged(section, "a launch has no header");
    return section_check(section, error);
}

static bool read_entry(struct open_launch *launch, struct part entry, ww_error *error)
{
    struct packed *packed = launch->trace->state;
    struct section section;
    section_open(&section, &packed->frames, entry.start, entry.end);
    const bool read = read_header(&section, &launch->header, error) &&
                      (read_text(&section, MOST_SURVEY_BYTES, &launch->survey) || section_check(&section, error));
    section_close(&section);
    return read;
}

static bool open_launch(struct open_launch *launch, uint32_t number, ww_error *error)
{
    struct packed *packed = launch->trace->state;
    const struct packed_launch *indexed = &packed->launches.items[number];
    struct decoder *decoder = launch->state = calloc(1, sizeof *decoder);
    if (!decoder)
        return fail_memory(error);
    launch->launch.file = launch->trace->file.name;
    section_open(&decoder->section, &packed->frames, indexed->blocks.start, indexed->blocks.end);
    const bool has_header = packed->frames.version > 1 ? read_entry(launch, indexed->entry, error)
                                                       : read_header(&decoder->section, &launch->header, error);
    return has_header && header_parse(launch, error) && load_code(launch, &packed->codes.items[indexed->code], error);
}

static void close_packed(void *state)
{
    struct packed *packed = state;
    frame_file_close(&packed->frames);
    array_free(&packed->launches);
    array_free(&packed->codes);
    free(packed);
}

static bool open_packed(struct trace *trace, ww_error *error)
{
    static const struct reader reader = {open_launch, decode_block, decoder_close, NULL, close_packed};
    struct packed *packed = trace->state = calloc(1, sizeof *packed);
    trace->reader = &reader;
    if (!packed)
        return fail_memory(error);
    if (!frame_file_open(&packed->frames, &trace->file, error))
        return false;
    struct section index;
    byte_array list = {0};
    section_open(&index, &packed->frames, packed->frames.foot.index_start, packed->frames.foot.length);
    const bool read = read_index(trace, &index, &list, error);
    section_close(&index);
    array_free(&list);
    return read;
}

static bool recognises(const char *start, size_t length)
{
    return length >= PACKED_MAGIC_BYTES && memcmp(start, PACKED_MAGIC, PACKED_MAGIC_BYTES) == 0;
}

const struct format packed_format = {recognises, open_packed};
