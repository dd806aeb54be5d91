/* Ranges from a CSV file or PyTorch's profiler. The sample's two launches are partial_sums and final_sum. */
#include "ranges/ranges.h"
#include "report/fixture.h"

#define PROFILE "tests/fuzz/seeds/ranges/profile.json"
#define REPLAY(...) WARPWATT_OK("run", "traces/reduction", "--db", fixture_path(), __VA_ARGS__)

static struct outcome try_ranges(const char *text)
{
    return WARPWATT("ranges", scratch_file("ranges", text), "--db", fixture_path());
}

static const char *paths_after(const char *text)
{
    successful(try_ranges(text));
    return sql_text(fixture_path(), "SELECT group_concat(kernel_id || ' ' || path, ', ') FROM kernel_ranges");
}

Test(ranges, a_profile_gives_each_launch_the_modules_and_operators_of_its_own_thread)
{
    REPLAY("--repeat", "2");
    cr_assert_str_eq(paths_after(file_text(PROFILE)), "1 ProfilerStep/Linear_0/aten::addmm, 2 SumBackward0, "
                                                      "3 ProfilerStep/Linear_0/aten::addmm, 4 SumBackward0");
}

Test(ranges, a_launch_that_was_replayed_alone_keeps_its_range)
{
    REPLAY("--kernels", "2");
    cr_assert_str_eq(paths_after(file_text(PROFILE)), "1 SumBackward0");
    cr_assert_str_eq(paths_after("name,first,last\na,1,1\nb,2,2\n"), "1 b");
}

Test(ranges, those_of_a_trace_reach_every_launch_and_survive_repricing)
{
    const char *kernel = scratch_file(
        "kernel-1.traceg", text_of("-nvtx range = net/layer\n%s", file_text("tests/cases/clean/kernel-1.traceg")));
    assert_contains(WARPWATT_OK("run", kernel, "--db", fixture_path(), "--repeat", "200", "--tolerance", "5"),
                    "report ranges");
    WARPWATT_OK("power", "--run", "1", "--db", fixture_path());
    cr_assert_str_eq(sql_text(fixture_path(), "SELECT count(*), min(launches) FROM range_summary"), "4|200");
}

Test(ranges, listed_ranges_nest_in_any_order_however_the_file_was_saved)
{
    REPLAY("--label", "x");
    cr_assert_str_eq(paths_after("\xef\xbb\xbfMy layers\r\n\r\nLast;Name;First\r\n2;mlp;2\r\n2;block;1\r\n"),
                     "1 block, 2 block/mlp");
}

Test(ranges, a_bad_file_is_refused_and_the_ranges_stay)
{
    REPLAY("--label", "x");
    paths_after("name,first,last\nkept,1,2\n");
    assert_refused(try_ranges("name,first,last\na,1,2\nb,2,3\n"), "ranges:3: 'b' starts within 'a' and ends after it");
    assert_refused(try_ranges("name,first,last\na,0,2\n"), "ranges:2: column 'first': launches are counted from 1");
    assert_refused(try_ranges("name,first,last\na,2,1\n"), "ends before its first");
    assert_refused(try_ranges("name,first,last\na,7,9\n"), "none of the run's launches");
    assert_refused(try_ranges(text_of("%.200s", file_text(PROFILE))), "is the file whole?");
    assert_refused(try_ranges("{\"traceEvents\": []}"), "holds no kernel");
    assert_refused(try_ranges("[{\"cat\": \"kernel\", \"name\": \"other\"}]"), "match none");
    cr_assert_eq(sql_number(fixture_path(), "SELECT launches FROM range_summary WHERE path = 'kept'"), 2);
}

/* Each letter is a launch of that kernel; a space in the run is one that was left out. The profile's n-th launch has
 * the path n. Gives each launch's path, or '-'. */
static const char *matched(const char *run, const char *profile)
{
    struct range_file file = {0};
    struct run_launch launches[16];
    size_t count = 0;
    for (uint32_t i = 0; profile[i]; i++)
        cr_assert(array_push(&file.profiled, (struct profiled_launch){intern(&file.texts, profile + i, 1), i}));
    for (int i = 0; run[i]; i++)
        if (run[i] != ' ')
            launches[count++] = (struct run_launch){i + 1, intern_find(&file.texts, run + i, 1), INTERN_NONE};
    ww_error error;
    cr_assert(ranges_match_profiled(&file, launches, count, &error));
    range_file_free(&file);
    const char *paths = "";
    for (size_t i = 0; i < count; i++)
        paths = text_of("%s%c", paths, launches[i].path == INTERN_NONE ? '-' : '0' + (int)launches[i].path);
    return paths;
}

Test(ranges, a_profile_of_one_step_serves_every_step_and_no_start_up)
{
    cr_assert_str_eq(matched("aaxabaaba", "aba"), "---012012");
}

Test(ranges, a_trace_of_part_of_the_profile_is_placed_unless_that_is_in_doubt)
{
    cr_assert_str_eq(matched("abc", "aaxabca"), "345");
    cr_assert_str_eq(matched("  a a", "abaca"), "24");
    cr_assert_str_eq(matched("ab", "xabyab"), "--");
}

Test(ranges, otherwise_only_kernels_that_are_launched_equally_often_match)
{
    cr_assert_str_eq(matched("axbab", "aybabb"), "0--3-");
}

Test(ranges, reports_give_the_tree_and_the_innermost_ranges)
{
    fixture_make();
    assert_refused(TRY_REPORT("ranges"), "warpwatt ranges FILE");
    fixture_change("INSERT INTO kernel_ranges VALUES (1, 2, 'net/mm')");
    const char *csv = REPORT_CSV("ranges");
    assert_contains(line_of(csv, 2), "net,1,3e-06,75,");
    assert_contains(line_of(csv, 3), "\"  mm\",1,3e-06,75,");
    assert_contains(line_of(csv, 4), "(no range),1,1e-06,25,");
    fixture_change("INSERT INTO kernel_ranges VALUES (1, 1, 'other/mm')");
    csv = REPORT_CSV("operators");
    cr_assert_eq(count_of_parts(csv, "\n"), 2);
    assert_cell(csv, 1, "energy_j", 170e-6);
}
