#include "timing/memory/dram.h"
#include "timing/memory/rig.h"
#include <criterion/criterion.h>

enum { BANKS = 8, MOST_ACCESSES = 8 };

struct access {
    uint32_t cycle, bank, row, sectors;
    bool write;
};

static struct dram_service services[MOST_ACCESSES];

/* A sector is a burst of one cycle. Even banks are one group, and odd ones the other. */
static struct dram *open_channel(struct arena *arena, const char *settings)
{
    struct ww_model model;
    model_defaults(&model);
    rig_set(&model,
            "clock.core_mhz=1000 clock.dram_mhz=0 dram.bus_bits=128 dram.transfers_per_cycle=2 "
            "dram.burst_length=2 dram.scheduler=fr-fcfs dram.latency_cycles=0 dram.write_queue_entries=0 "
            "dram.dual_command_bus=true dram.banks=8 dram.bank_groups=2 dram.row_bytes=128 "
            "dram.bank_indexing=linear dram.bank_group_indexing=low-bits dram.tccd_cycles=1 dram.tccdl_cycles=1 "
            "dram.trrd_cycles=0 dram.trcd_cycles=10 dram.tras_cycles=0 dram.trp_cycles=7 dram.trc_cycles=0 "
            "dram.cl_cycles=12 dram.wl_cycles=4 dram.tcdlr_cycles=0 dram.twr_cycles=0 dram.trtpl_cycles=0 "
            "dram.turnaround_cycles=0 dram.trefi_ns=0");
    rig_set(&model, settings);
    return dram_create(arena, &model, LINE_BYTES);
}

static void issue_until(struct dram *dram, uint64_t tick)
{
    while (dram_next_issue(dram) < tick) {
        const struct dram_service service = dram_issue(dram);
        services[service.access.owner] = service;
    }
}

/* The cycle at which each access starts, as text. Writes that are left waiting are drained at cycle 1000. */
static const char *starts_of(const char *settings, const struct access *accesses, uint32_t count)
{
    static char text[128];
    struct arena arena = {0};
    struct dram *dram = open_channel(&arena, settings);
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t arrival = (uint64_t)accesses[i].cycle * CYCLE_TICKS;
        issue_until(dram, arrival);
        cr_assert(dram_has_room(dram, accesses[i].write));
        dram_enqueue(dram,
                     &(struct dram_access){.arrival = arrival,
                                           .line = accesses[i].row * BANKS + accesses[i].bank,
                                           .owner = i,
                                           .bytes = (accesses[i].sectors ? accesses[i].sectors : 1) * SECTOR_BYTES,
                                           .write = accesses[i].write});
    }
    issue_until(dram, NEVER);
    dram_drain(dram, UINT64_C(1000) * CYCLE_TICKS);
    issue_until(dram, NEVER);
    arena_free(&arena);
    for (uint32_t i = 0, length = 0; i < count; i++)
        length += sprintf(text + length, "%s%g", i ? " " : "", (double)services[i].start / CYCLE_TICKS);
    return text;
}

#define EXPECT_STARTS(expected, settings, ...)                                                  \
    do {                                                                                        \
        const struct access accesses[] = {__VA_ARGS__};                                         \
        const char *starts = starts_of(settings, accesses, sizeof accesses / sizeof *accesses); \
        cr_expect_str_eq(starts, expected, "%s, not %s", starts, expected);                     \
    } while (0)

Test(dram, a_closed_row_takes_trcd_an_open_one_nothing_and_another_trp_more)
{
    EXPECT_STARTS("10 100 217", "", {0}, {.cycle = 100}, {.cycle = 200, .row = 1});
    cr_assert(services[0].activated && !services[0].precharged);
    cr_assert(!services[1].activated && !services[1].precharged);
    cr_assert(services[2].activated && services[2].precharged);
}

Test(dram, data_follows_the_last_burst_by_cl_and_the_controllers_latency)
{
    EXPECT_STARTS("10", "dram.latency_cycles=50", {.sectors = 4});
    cr_assert_eq(services[0].done, (10 + 12 + 4 + 50) * (uint64_t)CYCLE_TICKS);
    cr_assert_eq(services[0].busy_ticks, 4 * (uint64_t)CYCLE_TICKS);
    cr_assert_eq(services[0].pending_ticks, (10 + 12 + 4) * (uint64_t)CYCLE_TICKS);
}

Test(dram, bursts_are_tccd_apart_or_as_long_as_the_bus_needs)
{
    EXPECT_STARTS("10 16", "dram.tccd_cycles=3", {.sectors = 2}, {0});
    EXPECT_STARTS("10 18", "dram.bus_bits=16 dram.burst_length=16 dram.transfers_per_cycle=4", {.sectors = 2}, {0});
}

Test(dram, tccdl_holds_back_only_the_same_bank_group)
{
    EXPECT_STARTS("10 22", "dram.tccdl_cycles=3", {.sectors = 4}, {.bank = 2});
    EXPECT_STARTS("10 14", "dram.tccdl_cycles=3", {.sectors = 4}, {.bank = 1});
    EXPECT_STARTS("10 22", "dram.tccdl_cycles=3 dram.bank_group_indexing=high-bits", {.sectors = 4}, {.bank = 1});
}

Test(dram, activates_are_trrd_apart)
{
    EXPECT_STARTS("10 15 20", "dram.trrd_cycles=5", {0}, {.bank = 1}, {.bank = 2});
}

Test(dram, a_row_stays_open_for_tras)
{
    EXPECT_STARTS("10 47", "dram.tras_cycles=30", {0}, {.row = 1}); /* 30 + tRP + tRCD */
}

Test(dram, activates_of_one_bank_are_trc_apart)
{
    EXPECT_STARTS("10 60", "dram.trc_cycles=50", {0}, {.row = 1});
}

Test(dram, a_precharge_waits_trtpl_after_a_read_and_twr_after_written_data)
{
    EXPECT_STARTS("10 33", "dram.trtpl_cycles=6", {0}, {.row = 1});           /* 10 + 6 + tRP + tRCD */
    EXPECT_STARTS("10 41", "dram.twr_cycles=9", {.write = true}, {.row = 1}); /* 10 + WL + 1 + 9 + tRP + tRCD */
}

Test(dram, a_read_waits_tcdlr_after_written_data)
{
    EXPECT_STARTS("10 18", "dram.tcdlr_cycles=3", {.write = true}, {0}); /* 10 + WL + 1 + 3 */
}

Test(dram, the_bus_turns_round_between_a_read_and_a_write)
{
    EXPECT_STARTS("10 21", "dram.turnaround_cycles=2", {0}, {.write = true}); /* 10 + CL + 1 + 2 - WL */
}

Test(dram, fr_fcfs_serves_the_open_row_first_and_fifo_does_not)
{
    EXPECT_STARTS("10 28 11", "", {0}, {.row = 1}, {0});
    EXPECT_STARTS("10 27 44", "dram.scheduler=fifo", {0}, {.row = 1}, {0});
}

Test(dram, a_late_access_to_the_open_row_overtakes_one_that_waits_for_its_row)
{
    EXPECT_STARTS("10 47 15", "dram.tras_cycles=30", {0}, {.row = 1}, {.cycle = 15});
}

Test(dram, one_bank_opens_its_row_while_another_moves_data)
{
    EXPECT_STARTS("10 14 18", "", {.sectors = 4}, {.bank = 1, .sectors = 4}, {.bank = 2, .sectors = 4});
}

Test(dram, row_commands_take_column_slots_on_a_single_command_bus)
{
    EXPECT_STARTS("10 11 12", "", {0}, {.bank = 1}, {.bank = 2});
    EXPECT_STARTS("10 12 14", "dram.dual_command_bus=false", {0}, {.bank = 1}, {.bank = 2});
}

Test(dram, a_refresh_closes_the_rows_and_blocks_the_banks_for_trfc)
{
    /* 500 + tRP + 100 + tRCD; the refresh at 5000 is long over by 5300. */
    EXPECT_STARTS("10 617 5310", "dram.trefi_ns=500 dram.trfc_ns=100", {0}, {.cycle = 510}, {.cycle = 5300});
}

Test(dram, writes_wait_for_the_high_watermark_and_stop_at_the_low_one)
{
    /* The third write turns the channel. The read waits for two of them, WL and a burst. The last is drained. */
    EXPECT_STARTS("20 100 101 1000 106",
                  "dram.write_queue_entries=4 dram.write_high_watermark=3 dram.write_low_watermark=1", {.cycle = 10},
                  {.cycle = 10, .write = true}, {.cycle = 10, .write = true}, {.cycle = 100, .write = true},
                  {.cycle = 100});
}

Test(dram, a_channel_with_no_read_writes_if_the_model_says_so)
{
    EXPECT_STARTS("1000", "dram.write_queue_entries=64", {.write = true});
    EXPECT_STARTS("10", "dram.write_queue_entries=64 dram.write_when_idle=true", {.write = true});
}

Test(dram, hashed_banks_part_rows_that_would_conflict)
{
    EXPECT_STARTS("10 27", "", {0}, {.row = 1});
    EXPECT_STARTS("10 11", "dram.bank_indexing=hashed", {0}, {.row = 1});
}

Test(dram, a_simple_channel_has_only_bandwidth_and_latency)
{
    EXPECT_STARTS("0 4 6", "dram.scheduler=simple dram.latency_cycles=14", {.sectors = 4},
                  {.row = 1, .sectors = 2, .write = true}, {.row = 2});
    cr_assert_eq(services[2].done, 20 * (uint64_t)CYCLE_TICKS);
    cr_assert_not(services[2].activated);
}

Test(dram, timings_count_its_own_clock)
{
    EXPECT_STARTS("25 27.5", "clock.dram_mhz=400", {0}, {0});
}
