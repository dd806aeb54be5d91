/* What a survey finds in a launch. */
#include "trace/survey/survey.h"

#include "timing/nvidia/reuse/application.h"

static const uint64_t HEAP_SECTOR = 0x7f0000000000 / SURVEY_SECTOR_BYTES;

static struct survey survey_of(const char *path, bool must_be_stored)
{
    ww_error error;
    struct trace *trace = trace_open(path, NULL, &error);
    struct launch *launch = trace ? launch_open(trace, 0, &error) : NULL;
    byte_array bytes = {0};
    cr_assert(launch && survey_launch(launch, &bytes, &error), "%s", error.message);
    const byte_array *stored = launch_stored_survey(launch);
    cr_assert(!must_be_stored ||
              (stored->count == bytes.count && memcmp(stored->items, bytes.items, bytes.count) == 0));
    struct survey survey = {0};
    cr_assert(survey_decode(&survey, &bytes));
    array_free(&survey.counts);
    array_free(&bytes);
    launch_close(launch);
    trace_close(trace);
    return survey;
}

static struct survey surveyed(struct made_launch launch)
{
    launch.blocks = 4, launch.loops = 3, launch.flops = 2;
    application_begin(1);
    application_launch(launch);
    return survey_of(application_end(), false);
}

Test(survey, counts_work_and_lists_what_is_read_and_written)
{
    const struct survey survey = surveyed((struct made_launch){.input = 8, .output = 0});
    cr_assert(survey.blocks == 4 && survey.work.longest_warp_insts == 12 && !survey.work.communicates);
    cr_assert(survey.work.warp_insts == 96 && survey.work.thread_insts == 3072 && survey.work.sectors == 128);
    const struct extent *extents = survey.footprint.extents;
    cr_assert(survey.footprint.count == 2 && !survey.footprint.is_rough);
    cr_assert(extents[0].first == HEAP_SECTOR && extents[0].span == 32 && extents[0].is_written);
    cr_assert(extents[1].first == HEAP_SECTOR + 256 && extents[1].touched == 96 && !extents[1].is_written);
}

Test(survey, the_pattern_is_blind_to_each_arrays_shift_but_not_to_a_stride)
{
    const uint64_t hash = surveyed((struct made_launch){.input = 8}).pattern_hash;
    cr_assert_eq(surveyed((struct made_launch){.input = 800, .output = 50}).pattern_hash, hash);
    cr_assert_neq(surveyed((struct made_launch){.input = 8, .lane_stride = 2}).pattern_hash, hash);
}

Test(survey, scattered_sectors_are_joined_roughly_and_still_counted)
{
    const struct survey survey = surveyed((struct made_launch){.input = 100, .lane_stride = 32});
    cr_assert(survey.footprint.is_rough && survey.footprint.count == 2);
    cr_assert(survey.footprint.extents[1].touched == 768 && survey.footprint.extents[1].span == 4 * 767 + 1);
}

Test(survey, a_packed_trace_stores_what_reading_it_finds)
{
    WARPWATT_OK("pack", "traces/reduction/kernel-1.traceg.zst", "-o", scratch_path("a.wwt"));
    cr_assert_gt(survey_of(scratch_path("a.wwt"), true).work.sectors, 0);
}
