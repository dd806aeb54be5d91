/* Each built-in GPU's energies, against readings that they were not fitted to. */
#include "base/numbers.h"
#include "model/load.h"
#include "power/curve.h"
#include "power/support.h"

enum { CYCLES = 1000, LANES = 32, SECTOR_BYTES = 32 };

static struct ww_model model;
static struct energies energies;
static struct price_list prices;

/* With a clock of 0, at the model's own. */
static void load_board(const char *name, double clock_mhz)
{
    ww_error error;
    cr_assert(model_load(&model, name, &error) && energies_load(&energies, model.power_energies, &error), "%s",
              error.message);
    if (clock_mhz > 0)
        model.clock_core_mhz = clock_mhz;
    cr_assert(price_list_make(&prices, &energies, &model, &(struct chip_record){.sms = model.gpu_sms},
                              model.clock_core_mhz, &error));
}

/* Loads the next NVIDIA model and its prices. */
static bool next_board(const struct asset **asset)
{
    do {
        if (!(*asset = next_built_in_model(*asset)))
            return false;
        const char *file = basename((*asset)->path);
        load_board(text_of("%.*s", (int)(strlen(file) - strlen(".ini")), file), 0);
    } while (model.model_machine != MACHINE_NVIDIA);
    return true;
}

static double watts_of(union counters counters)
{
    struct sample_share share = {.counters = counters};
    power_derive_sample(&(struct sample_record){.cycles = CYCLES, .shares = &share, .share_count = 1},
                        &(struct chip_record){.sms = model.gpu_sms});
    return price_counters(&prices, &share.counters, NULL).total_j * model.clock_core_mhz * 1e6 / CYCLES;
}

/* From gpu-roofline of RRZE-HPC/gpu-benches. The fit's table holds other points of that loop, and none of these. */
static const struct reading {
    const char *model;
    double clock_mhz, dram_gb_per_s, gflop_per_s, watts;
} readings[] = {
    {"a100-40gb", 1410, 722.5, 17526, 237.5}, {"a100-40gb", 1410, 148, 19010, 183.5}, {"a40", 1740, 679, 2885.5, 223},
    {"a40", 1695, 237, 22796.5, 300},         {"l40", 2505, 844, 13718, 283},         {"l40", 1867.5, 439, 42256, 331},
    {"h200", 1980, 3760, 8459, 615},          {"h200", 1980, 642, 41232, 428},
};

/* The loop loads four sectors at a time, with three more instructions, and its FFMAs read three registers. */
static union counters streaming(const struct reading *reading)
{
    const double ns = CYCLES * 1e3 / reading->clock_mhz;
    const uint64_t sectors = (uint64_t)(reading->dram_gb_per_s * ns / SECTOR_BYTES);
    const uint64_t fmas = (uint64_t)(reading->gflop_per_s * ns / 2 / LANES), insts = fmas + sectors;
    return (union counters){.active_sm_cycles = (uint64_t)CYCLES * model.gpu_sms,
                            .warp_insts = insts,
                            .icache_hits = insts / 2,
                            .pipeline_lanes = LANES * insts,
                            .register_reads = LANES * (3 * fmas + sectors),
                            .register_writes = LANES * insts,
                            .alu_insts = fmas,
                            .alu_active_lanes = LANES * fmas,
                            .fp_mul_lanes = LANES * fmas,
                            .l1_read_misses = sectors,
                            .crossbar_flits = sectors * 5 / 4,
                            .l2_read_misses = sectors,
                            .dram_reads = sectors};
}

Test(boards, readings_that_the_fit_never_saw_are_met_at_their_measured_rates)
{
    for (const struct reading *reading = readings; reading < readings + COUNT_OF(readings); reading++) {
        load_board(reading->model, reading->clock_mhz);
        assert_near(watts_of(streaming(reading)), reading->watts, 0.2);
    }
}

Test(boards, at_rest_each_is_far_below_its_limit)
{
    for (const struct asset *board = NULL; next_board(&board);) {
        cr_assert_lt(watts_of((union counters){0}), 0.45 * model.power_limit_w, "%s", model.model_name);
    }
}

Test(boards, holding_a_block_never_saves_power)
{
    for (const struct asset *board = NULL; next_board(&board);) {
        union counters work = {.active_sm_cycles = (uint64_t)CYCLES * model.gpu_sms};
        const double least_w = 0.98 * watts_of((union counters){0});
        cr_assert_geq(watts_of(work), least_w, "%s", model.model_name);
        work.alu_insts = work.alu_active_lanes = work.int_lanes = work.int_mul_lanes = 1;
        cr_assert_geq(watts_of(work), least_w, "%s", model.model_name);
    }
}

Test(boards, each_has_its_own_energies_and_a_curve_through_its_clock)
{
    for (const struct asset *board = NULL; next_board(&board);) {
        struct curve curve;
        ww_error error;
        cr_assert_str_eq(model.power_energies, model.model_name);
        cr_assert(curve_parse(&curve, model.power_curve, &error));
        cr_assert_lt(curve.points[0].mhz, model.clock_core_mhz);
        cr_assert_geq(curve.points[curve.count - 1].mhz, model.clock_core_mhz);
    }
}

Test(boards, each_set_is_stated_at_the_sizes_of_its_model)
{
    for (const struct asset *board = NULL; next_board(&board);) {
        cr_assert_gt(energies.area_mm2, 0);
        cr_assert_eq(energies_area_mm2(&energies, &model), energies.area_mm2, "run `make energies` for %s",
                     model.model_name);
    }
}

Test(boards, only_those_with_an_error_on_real_programs_are_stored_as_validated)
{
    for (const struct asset *board = NULL; next_board(&board);)
        cr_assert_eq(prices.standing == STANDING_VALIDATED, strstr(energies.measured_error, "real kernels") != NULL,
                     "%s", model.model_name);
}
