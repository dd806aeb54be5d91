/* Instructions' details in a packed trace, and the source files that they name. */
#include "trace/packed/details.h"

enum { MOST_STALL_CYCLES = 15, REUSE_SLOTS = 4 };

/* NULL is written as an empty text. */
static void write_string(struct frame_writer *writer, const char *text, size_t most_bytes)
{
    write_text(writer, text, text ? strnlen(text, most_bytes) : 0);
}

/* From 1, or 0 for no file. INTERN_NONE without memory. */
static uint32_t number_of_file(struct written_files *files, const struct source_file *file)
{
    if (!file)
        return 0;
    const uint32_t number = intern(&files->numbers, file->path, strlen(file->path));
    if (number == INTERN_NONE || (number == files->list.count && !array_push(&files->list, file)))
        return INTERN_NONE;
    return number < MOST_SOURCE_FILES ? number + 1 : 0;
}

bool write_detail(struct frame_writer *writer, const struct instruction_detail *detail, struct written_files *files)
{
    const struct control *control = &detail->control;
    const uint32_t file = number_of_file(files, detail->file);
    write_string(writer, detail->text, MOST_DETAIL_TEXT_BYTES);
    write_string(writer, detail->inlined, MOST_DETAIL_TEXT_BYTES);
    const uint64_t numbers[] = {file,
                                detail->uniform_reads,
                                detail->uniform_writes,
                                detail->predicate_reads,
                                detail->predicate_writes,
                                detail->constant + 1U,
                                control->stall_cycles,
                                control->yields,
                                control->write_scoreboard,
                                control->read_scoreboard,
                                control->wait_mask,
                                control->reuse_mask};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        write_number(writer, numbers[i]);
    return file != INTERN_NONE;
}

void write_files(struct frame_writer *writer, const struct written_files *files)
{
    const size_t count = min_u64(files->list.count, MOST_SOURCE_FILES);
    write_number(writer, count);
    for (size_t i = 0, room = MOST_SOURCE_BYTES; i < count; i++) {
        const struct source_file *file = files->list.items[i];
        const size_t bytes = file->text && strlen(file->text) <= room ? strlen(file->text) : 0;
        write_string(writer, file->path, MOST_DETAIL_TEXT_BYTES);
        write_text(writer, file->text, bytes);
        room -= bytes;
    }
}

void written_files_free(struct written_files *files)
{
    intern_free(&files->numbers);
    array_free(&files->list);
}

/* NULL if it is empty. */
static const char *read_string(struct section *section, uint32_t most_bytes, struct arena *arena)
{
    byte_array text = {0};
    const char *copy = NULL;
    if (read_text(section, most_bytes, &text) && text.count) {
        if (memchr(text.items, '\0', text.count))
            section_damaged(section, "a text holds a NUL");
        else if (!(copy = arena_copy(arena, text.items, text.count)))
            section_out_of_memory(section);
    }
    array_free(&text);
    return copy;
}

void read_files(struct section *section, struct read_files *files, struct arena *arena)
{
    const uint32_t count = read_up_to(section, MOST_SOURCE_FILES);
    struct source_file *items = arena_allocate(arena, count + 1, sizeof *items);
    if (!items) {
        section_out_of_memory(section);
        return;
    }
    for (uint32_t i = 0, room = MOST_SOURCE_BYTES; i < count; i++) {
        if (!(items[i].path = read_string(section, MOST_DETAIL_TEXT_BYTES, arena)))
            section_damaged(section, "a source file has no name");
        if ((items[i].text = read_string(section, room, arena)))
            room -= (uint32_t)strlen(items[i].text);
    }
    *files = (struct read_files){items, count};
}

static void read_control(struct section *section, struct control *control)
{
    control->stall_cycles = (uint8_t)read_up_to(section, MOST_STALL_CYCLES);
    control->yields = read_up_to(section, true);
    control->write_scoreboard = (uint8_t)read_up_to(section, NO_SCOREBOARD);
    control->read_scoreboard = (uint8_t)read_up_to(section, NO_SCOREBOARD);
    control->wait_mask = (uint8_t)read_up_to(section, (1 << SCOREBOARDS) - 1);
    control->reuse_mask = (uint8_t)read_up_to(section, (1 << REUSE_SLOTS) - 1);
}

const struct instruction_detail *read_detail(struct section *section, const struct read_files *files,
                                             struct arena *arena)
{
    struct instruction_detail *detail = arena_allocate(arena, 1, sizeof *detail);
    if (!detail)
        return section_out_of_memory(section), NULL;
    if (!(detail->text = read_string(section, MOST_DETAIL_TEXT_BYTES, arena)))
        section_damaged(section, "an instruction has no text");
    detail->inlined = read_string(section, MOST_DETAIL_TEXT_BYTES, arena);
    const uint32_t file = read_up_to(section, files->count);
    detail->file = file ? &files->items[file - 1] : NULL;
    detail->uniform_reads = read_number(section);
    detail->uniform_writes = read_number(section);
    detail->predicate_reads = (uint16_t)read_up_to(section, UINT16_MAX);
    detail->predicate_writes = (uint16_t)read_up_to(section, UINT16_MAX);
    detail->constant = read_up_to(section, UINT32_MAX) - 1;
    read_control(section, &detail->control);
    return detail;
}
