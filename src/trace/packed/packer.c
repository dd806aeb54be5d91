/* Writes a packed trace: the launches' blocks, then the codes, the source files, the launches' entries and an index. */
#include "trace/packed/packer.h"

#include "trace/packed/instructions.h"

/* Entries wait on disk, since there may be a million. */
static bool add_to_entry(struct packer *packer, const byte_array *text, ww_error *error)
{
    uint8_t count[MOST_NUMBER_BYTES];
    return spill_append(&packer->entries, count, encode_number(count, text->count), error) &&
           spill_append(&packer->entries, text->items, text->count, error);
}

bool packer_begin_launch(struct packer *packer, const struct launch *launch, const byte_array *header, ww_error *error)
{
    packer->encoder =
        (struct encoder){.writer = &packer->writer, .code = launch->code, .surveyor = surveyor_open(launch)};
    packer->launch_start = packer->writer.position;
    packer->entry_start = packer->entries.length;
    return packer->encoder.surveyor ? add_to_entry(packer, header, error) : fail_memory(error);
}

static bool finish_survey(struct packer *packer)
{
    struct surveyor *surveyor = packer->encoder.surveyor;
    packer->encoder.surveyor = NULL;
    packer->survey.count = 0;
    return surveyor_finish(surveyor, &packer->survey);
}

bool packer_end_launch(struct packer *packer, ww_error *error)
{
    encoder_finish(&packer->encoder);
    if (!finish_survey(packer))
        return fail_memory(error);
    if (!add_to_entry(packer, &packer->survey, error))
        return false;
    const struct packed_lengths lengths = {packer->writer.position - packer->launch_start,
                                           packer->entries.length - packer->entry_start, packer->encoder.code->id};
    return array_push(&packer->launches, lengths) || fail_memory(error);
}

/* Leaves the length of each code, and then that of the files. False without memory. */
static bool write_codes(struct frame_writer *writer, const struct codes *codes, uint64_t *lengths)
{
    struct written_files files = {0};
    bool written = true;
    for (size_t i = 0; written && i <= codes->by_id.count; i++) {
        const uint64_t start = writer->position;
        if (i < codes->by_id.count)
            written = write_code(writer, codes->by_id.items[i], &files);
        else
            write_files(writer, &files);
        lengths[i] = writer->position - start;
    }
    written_files_free(&files);
    return written;
}

static bool write_entries(struct packer *packer, ww_error *error)
{
    struct spill *entries = &packer->entries;
    struct spill_reader reader = {.end = entries->length - entries->pending.count};
    bool written = true;
    while (written && reader.next < reader.end) {
        const size_t count = min_u64(reader.end - reader.next, FRAME_BYTES);
        const void *bytes = spill_peek(entries, &reader, count, error);
        if ((written = bytes))
            write_bytes(&packer->writer, bytes, count);
        reader.taken += count;
    }
    array_free(&reader.buffer);
    write_bytes(&packer->writer, entries->pending.items, entries->pending.count);
    return written;
}

static void write_index(struct packer *packer, const byte_array *list, const uint64_t *lengths, size_t code_count)
{
    struct frame_writer *writer = &packer->writer;
    write_text(writer, list->items, list->count);
    write_number(writer, code_count);
    for (size_t i = 0; i < packer->launches.count; i++) {
        write_number(writer, packer->launches.items[i].blocks);
        write_number(writer, packer->launches.items[i].code);
    }
    for (size_t i = 0; i <= code_count; i++)
        write_number(writer, lengths[i]);
    for (size_t i = 0; i < packer->launches.count; i++)
        write_number(writer, packer->launches.items[i].entry);
}

bool packer_finish(struct packer *packer, const byte_array *list, const struct codes *codes, ww_error *error)
{
    uint64_t *lengths = calloc(codes->by_id.count + 1, sizeof *lengths);
    const bool written = ((lengths && write_codes(&packer->writer, codes, lengths)) || fail_memory(error)) &&
                         write_entries(packer, error);
    const uint64_t index_start = packer->writer.position;
    if (written)
        write_index(packer, list, lengths, codes->by_id.count);
    free(lengths);
    return written && frame_writer_finish(&packer->writer, index_start, error);
}

void packer_free(struct packer *packer)
{
    finish_survey(packer);
    array_free(&packer->survey);
    encoder_free(&packer->encoder);
    frame_writer_free(&packer->writer);
    spill_close(&packer->entries);
    array_free(&packer->launches);
}
