#include "trace/reading.h"

#include "trace/selection.h"

#define CLEAN "tests/cases/clean"

static const char *shown(const char *trace, const char *view)
{
    return strchr(WARPWATT_OK("info", trace, "--show", view, "--format", "csv"), '\n') + 1;
}

Test(info, counts_launches_copies_and_the_mix)
{
    assert_contains(shown(CLEAN, "summary"), "nvidia,70,1,1,28,832,1,4096,no");
    assert_contains(shown(CLEAN, "launches"), "1,0,2x1x1,64x1x1,16,0,2,28,832,scale");
    assert_contains(shown(CLEAN, "mix"), "global store,4,64,14.29");
    assert_contains(shown(CLEAN, "opcodes"), "LDG,4,128,14.29");
    assert_contains(shown(HOPPER, "kernels"), "2,4,36,");
}

Test(info, counts_only_the_chosen_launches)
{
    assert_contains(WARPWATT_OK("info", HOPPER, "--kernels", "2", "--format", "csv"), "\n2,0,2x1x1,");
    assert_contains(WARPWATT("info", HOPPER, "--kernels", "3").err, "none of the trace's 2 launches matches");
}

Test(info, finds_damage)
{
    const struct outcome outcome = WARPWATT("info", "tests/cases/cut-mid-line");
    cr_assert_eq(outcome.status, 1);
    cr_assert_str_empty(outcome.out);
}

Test(selection, takes_positions_ranges_and_parts_of_either_name)
{
    ww_error error;
    struct selection *selection = selection_parse("2, 4-5,9-,pair<int, float>,5scale", &error);
    for (int position = 1; position <= 10; position++)
        cr_assert_eq(selection_matches(selection, position, &(struct launch){.name = "k"}),
                     "-x-xx---xx"[position - 1] == 'x');
    cr_assert(selection_matches(selection, 1, &(struct launch){.name = "_Z4pairIifEvv"}));
    cr_assert(selection_matches(selection, 1, &(struct launch){.name = "_Z5scalePf"}));
    cr_assert_not(selection_matches(selection, 1, &(struct launch){.name = "_Z4pairIiiEvv"}));
    selection_free(selection);
}

Test(selection, refuses_what_chooses_nothing)
{
    ww_error error;
    const char *const texts[] = {"", "0", "5-2", "-3", "1-2-3"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        cr_assert_null(selection_parse(texts[i], &error), "%s", texts[i]);
}
