/* A survey as bytes: a row of 64-bit words, mostly small, which the packed format's compression makes short. */
#include "trace/survey/survey.h"

#include "base/numbers.h"
#include <endian.h>

enum { SURVEY_VERSION = 1, FLAG_COMMUNICATES = 1, FLAG_ROUGH = 2 };

static const uint64_t SECTOR_LIMIT = UINT64_MAX / SURVEY_SECTOR_BYTES * 2;

struct surveyor {
    struct walker *walker;
    struct sector_set sectors;
    uint64_t blocks;
    bool has_failed;
};

struct surveyor *surveyor_open(const struct launch *launch)
{
    struct surveyor *surveyor = calloc(1, sizeof *surveyor);
    if (surveyor && !(surveyor->walker = walker_open(launch, sector_set_add, &surveyor->sectors)))
        return free(surveyor), NULL;
    return surveyor;
}

void surveyor_begin_block(struct surveyor *surveyor)
{
    surveyor->blocks++;
}

void surveyor_begin_warp(struct surveyor *surveyor)
{
    walker_begin_warp(surveyor->walker);
}

void surveyor_add_segment(struct surveyor *surveyor, const struct segment *segment)
{
    surveyor->has_failed = surveyor->has_failed || !walker_add_segment(surveyor->walker, segment);
}

static bool put_words(byte_array *bytes, const uint64_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const uint64_t word = htole64(words[i]);
        if (!bytes_append(bytes, &word, sizeof word))
            return false;
    }
    return true;
}

#define PUT(bytes, ...) put_words(bytes, (const uint64_t[]){__VA_ARGS__}, COUNT_OF(((const uint64_t[]){__VA_ARGS__})))

static bool encode(const struct survey *survey, byte_array *bytes)
{
    const struct extent_list *footprint = &survey->footprint;
    const uint64_t flags =
        (survey->work.communicates ? FLAG_COMMUNICATES : 0U) | (footprint->is_rough ? FLAG_ROUGH : 0U);
    bytes->count = 0;
    bool encoded = PUT(bytes, SURVEY_VERSION, flags, survey->blocks, survey->pattern_hash,
                       survey->work.longest_warp_insts, survey->work.sectors, footprint->count);
    uint64_t end = 0;
    for (const struct extent *extent = footprint->extents; extent < footprint->extents + footprint->count; extent++) {
        encoded = encoded && PUT(bytes, extent->first - end, extent->span,
                                 2 * (extent->span - extent->touched) + extent->is_written);
        end = extent->first + extent->span;
    }
    const struct executed *counts = survey->counts.items;
    for (size_t first = 0, next = 0; encoded && first < survey->counts.count; first = next) {
        while (next < survey->counts.count && memcmp(&counts[next], &counts[first], sizeof *counts) == 0)
            next++;
        encoded = PUT(bytes, next - first, counts[first].executions,
                      WARP_LANES * counts[first].executions - counts[first].lanes);
    }
    return encoded;
}

bool surveyor_add_block(struct surveyor *surveyor, struct block *block, ww_error *error)
{
    surveyor_begin_block(surveyor);
    return walker_add_block(surveyor->walker, block, error);
}

bool surveyor_finish(struct surveyor *surveyor, byte_array *bytes)
{
    if (!surveyor)
        return false;
    struct survey survey = {.blocks = surveyor->blocks,
                            .pattern_hash = walker_pattern_hash(surveyor->walker),
                            .work = walker_take_work(surveyor->walker)};
    sector_set_finish(&surveyor->sectors, &survey.footprint);
    const bool finished =
        !surveyor->has_failed && walker_take_counts(surveyor->walker, &survey.counts) && encode(&survey, bytes);
    array_free(&survey.counts);
    walker_close(surveyor->walker);
    free(surveyor);
    return finished;
}

struct words {
    const char *next;
    size_t left;
};

static uint64_t take_word(struct words *words)
{
    uint64_t word;
    memcpy(&word, words->next, sizeof word);
    words->next += sizeof word;
    words->left--;
    return le64toh(word);
}

static bool decode_footprint(struct extent_list *footprint, struct words *words)
{
    const uint64_t count = take_word(words);
    if (count > MOST_EXTENTS || 3 * count > words->left)
        return false;
    footprint->count = (uint32_t)count;
    for (uint64_t i = 0, end = 0; i < count; i++) {
        const uint64_t gap = take_word(words), span = take_word(words), rest = take_word(words);
        if (gap > SECTOR_LIMIT || span > SECTOR_LIMIT || end > SECTOR_LIMIT || rest / 2 >= span)
            return false;
        footprint->extents[i] = (struct extent){end + gap, span, span - rest / 2, rest % 2};
        end += gap + span;
    }
    return true;
}

static bool decode_counts(struct survey *survey, struct words *words)
{
    executed_array *counts = &survey->counts;
    for (counts->count = 0; words->left >= 3;) {
        const uint64_t length = take_word(words), executions = take_word(words), idle_lanes = take_word(words);
        if (length > MOST_CODE_INSTRUCTIONS - counts->count || idle_lanes > WARP_LANES * executions ||
            !array_reserve(counts, counts->count + length))
            return false;
        const struct executed executed = {executions, WARP_LANES * executions - idle_lanes};
        for (uint64_t i = 0; i < length; i++)
            counts->items[counts->count++] = executed;
        survey->work.warp_insts += length * executed.executions;
        survey->work.thread_insts += length * executed.lanes;
    }
    return !words->left;
}

bool survey_decode(struct survey *survey, const byte_array *bytes)
{
    enum { HEADER_WORDS = 7 };
    struct words words = {bytes->items, bytes->count / sizeof(uint64_t)};
    if (words.left < HEADER_WORDS || take_word(&words) != SURVEY_VERSION)
        return false;
    const uint64_t flags = take_word(&words);
    survey->work = (struct work_sum){.communicates = flags & FLAG_COMMUNICATES};
    survey->footprint.is_rough = flags & FLAG_ROUGH;
    survey->blocks = take_word(&words);
    survey->pattern_hash = take_word(&words);
    survey->work.longest_warp_insts = take_word(&words);
    survey->work.sectors = take_word(&words);
    return decode_footprint(&survey->footprint, &words) && decode_counts(survey, &words);
}
