/* Plug-ins, built and loaded as a user would. */
#include "support/program.h"
#include "support/scratch.h"
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>
#include <warpwatt/results.h>

#define DB scratch_path("runs.db")
#define SAXPY "traces/saxpy", "--db", DB, "--set", "gpu.sms=2"

static const char *build(const char *name, const char *source)
{
    const char *path = scratch_path(name);
    cr_assert_eq(system(text_of("cc -shared -fPIC -Iinclude %s -o %s", source, path)), 0);
    return path;
}

static const char *plugin_of(const char *code)
{
    return build("mine.so", scratch_file("mine.c", text_of("#include <warpwatt/module.h>\n%s", code)));
}

static void expect_refused(struct outcome outcome, const char *cause)
{
    cr_expect_eq(outcome.status, 1);
    assert_contains(outcome.err, cause);
}

Test(plugin, its_keys_counters_and_energies_reach_the_results)
{
    const char *plugin = build("example.so", "examples/plugin.c");
    WARPWATT_OK("run", SAXPY, "--plugin", plugin, "--set", "dead-loads.lookup_pj=1000", "--set",
                "l1.replacement=dead-loads");
    const double lookups = sql_number(DB, "SELECT value FROM kernel_counters WHERE counter = 'dead_load_lookups'");
    cr_expect_gt(lookups, 0);
    cr_expect_eq(sql_number(DB, "SELECT sum(value) FROM sm_counters WHERE counter = 'dead_load_lookups'"), lookups);
    cr_expect_gt(sql_number(DB, "SELECT sum(value) FROM interval_counters WHERE counter = 'dead_load_bypasses'"), 0);
    uint64_t by_name = 0;
    ww_results *results = ww_results_open(DB, WW_READ, &(ww_error){0});
    cr_expect(ww_results_counter(results, 1, WW_ALL, WW_ALL, "dead_load_lookups", &by_name, &(ww_error){0}));
    cr_expect_eq(by_name, lookups);
    ww_results_close(results);
    const char *energy = "SELECT energy_j FROM kernel_power WHERE component = 'dead-loads' ORDER BY run_id DESC";
    cr_expect_float_eq(sql_number(DB, energy) / lookups, 1e-9, 2e-10); /* at about the energies' own voltage */
    cr_expect_eq(sql_number(DB, "SELECT value FROM run_parameters WHERE key = 'dead-loads.threshold'"), 4);
    cr_expect_str_eq(sql_text(DB, "SELECT module, length(plugin_hash) FROM run_modules"), "dead-loads|16");
    assert_contains(WARPWATT_OK("report", "counters", "--db", DB), "dead_load_bypasses");

    const double first_j = sql_number(DB, energy);
    expect_refused(WARPWATT("power", "--run", "1", "--db", DB), "--plugin");
    WARPWATT_OK("power", "--run", "1", "--db", DB, "--plugin", plugin);
    cr_expect_float_eq(sql_number(DB, energy), first_j, 1e-9 * first_j);
}

Test(plugin, a_sweep_varies_its_keys_and_replays_again_when_its_file_changes)
{
    const char *code = "static uint32_t wait(ww_instance *self, const ww_request *r) { return self->keys[0] + %d; }"
                       "WW_MODULE = {\"slow\", .keys = {{\"slow.cycles\", 0, 0, 99}}, .translation = {wait}};";
    for (int build = 0; build < 3; build++) {
        WARPWATT_OK("sweep", SAXPY, "--plugin", plugin_of(text_of(code, build / 2)), "--set", "l1.translation=slow",
                    "--vary", "slow.cycles=0,50");
        cr_expect_eq(sql_number(DB, "SELECT max(run_id) FROM runs"), build < 2 ? 2 : 4);
        cr_expect_str_eq(sql_text(DB, "SELECT count(DISTINCT cycles), sum(slow_cycles) FROM sweep_points"), "2|50");
    }
}

Test(plugin, a_model_file_can_choose_its_module_but_cannot_load_it)
{
    const char *plugin = build("example.so", "examples/plugin.c");
    const char *model = scratch_file("m.ini", "[model]\nextends = gv100\n[l2]\nreplacement = dead-loads\n"
                                              "[dead-loads]\nthreshold = 0\n");
    expect_refused(WARPWATT("run", SAXPY, "--model", model), "m.ini:4: l2.replacement is 'dead-loads'");
    WARPWATT_OK("run", SAXPY, "--model", model, "--plugin", plugin);
    cr_expect_gt(sql_number(DB, "SELECT value FROM kernel_counters WHERE counter = 'dead_load_bypasses'"), 0);
    assert_contains(WARPWATT_OK("model", "show", model, "--plugin", plugin), "[dead-loads]\nthreshold = 0\n");
}

Test(plugin, a_scheduler_hears_of_l1_in_order_of_time_and_never_of_the_future)
{
    const char *plugin = plugin_of(
        "static void at(ww_instance *self, uint64_t cycle)"
        "{ uint64_t *last = self->state; self->counters[0] += cycle < *last; *last = cycle; }"
        "static void observe(ww_instance *self, ww_l1_event event, const ww_request *request)"
        "{ at(self, request->cycle); self->counters[1] += event == WW_FILL; }"
        "static void schedule(ww_instance *self, uint64_t cycle, ww_warp *warps, uint32_t count) { at(self, cycle); }"
        "WW_MODULE = {\"clocked\", .counters = {{\"backwards\"}, {\"fills\"}}, .state_bytes = 8,"
        " .scheduler = {schedule, observe}};");
    WARPWATT_OK("run", SAXPY, "--plugin", plugin, "--set", "sm.scheduler=clocked", "--set", "l1.miss_registers=8");
    cr_expect_eq(sql_number(DB, "SELECT value FROM kernel_counters WHERE counter = 'backwards'"), 0);
    cr_expect_gt(sql_number(DB, "SELECT value FROM kernel_counters WHERE counter = 'fills'"), 100);
}

Test(plugin, a_scheduler_that_ranks_the_youngest_first_every_cycle_is_the_built_in_one)
{
    const char *plugin = plugin_of("static void schedule(ww_instance *s, uint64_t c, ww_warp *warps, uint32_t count)"
                                   "{ while (count--) warps[count].priority = count; }"
                                   "WW_MODULE = {\"young\", .scheduler = {schedule, .is_greedy = true}};");
    WARPWATT_OK("sweep", SAXPY, "--plugin", plugin, "--set", "sm.scheduler_period_cycles=1", "--vary",
                "sm.scheduler=young,greedy-youngest,greedy-oldest");
    cr_expect_str_eq(sql_text(DB, "SELECT count(DISTINCT cycles), count(DISTINCT cycles) FILTER "
                                  "(WHERE sm_scheduler GLOB '*young*') FROM sweep_points"),
                     "2|1");
}

Test(plugin, one_that_breaks_the_rules_ends_the_run_and_is_named)
{
    const char *plugin = plugin_of("static void schedule(ww_instance *s, uint64_t c, ww_warp *warps, uint32_t count)"
                                   "{ while (count--) warps[count].is_throttled = true; }"
                                   "static uint32_t place(ww_instance *s, const ww_block *b, const uint32_t *room)"
                                   "{ return 0; }"
                                   "WW_MODULE = {\"bad\", .scheduler = {schedule}, .placement = {place}};");
    expect_refused(WARPWATT("run", SAXPY, "--plugin", plugin, "--set", "sm.scheduler=bad"), "bad has let no warp");
    expect_refused(WARPWATT("run", SAXPY, "--plugin", plugin, "--set", "gpu.placement=bad"), "SM 0, which has no room");
}

Test(plugin, a_file_that_is_not_a_sound_plug_in_is_refused_with_the_cause)
{
#define WITH(fields) "static uint32_t f() { return 0; } WW_MODULE = {.translation = {f}, " fields "};"
    static const char *const cases[][2] = {
        {"int nothing;", "defines no WW_MODULE"},
        {"const uint32_t ww_plugin_abi = 0; const ww_module ww_plugin_module;", "build it again"},
        {"WW_MODULE = {\"idle\"};", "no interface"},
        {WITH(".name = \"a b\""), "small letters"},
        {WITH(".name = \"stride\""), "is taken"},
        {WITH(".name = \"l1\""), "is taken"},
        {WITH(".name = \"a\", .keys = {{\"b.size\"}}"), "must be 'a.'"},
        {WITH(".name = \"a\", .keys = {{\"a.size\", 0, 1, 2}}"), "default of a.size"},
        {WITH(".name = \"a\", .counters = {{\"dram_reads\"}}"), "a name of its own"},
        {WITH(".name = \"a\", .counters = {{\"mine\", .energy_key = \"a.pj\"}}"), "energy of mine"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_refused(WARPWATT("run", SAXPY, "--plugin", plugin_of(cases[i][0])), cases[i][1]);
    expect_refused(WARPWATT("run", SAXPY, "--plugin", "README.md"), "cc -shared -fPIC");
    expect_refused(WARPWATT("model", "show", "vortex-2.2", "--set", "l2.replacement=srrip"), "only nvidia models");
}
