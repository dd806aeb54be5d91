#include "timing/replay.h"

#define BUSY_BLOCKS                                                                                       \
    "12x block; 3x warp; R1 = LDG.E R2 @0+132; R4 = LDC @64; STS R2 R1 @0+8; BAR.SYNC; R4 = LDS R2 @0+4;" \
    "4x mask=0xff R4 = FFMA R4; R6 = MUFU.RSQ R4; RED.E.ADD R2 R6 @0x9000; STG.E R2 R6 @0x20000+256; EXIT;"
#define TWO_KERNELS "kernel a stream=7;" BUSY_BLOCKS "kernel b stream=8;" BUSY_BLOCKS
#define SMALL_GPU                                                                                                   \
    "gpu.sms=3 sm.schedulers=2 sm.blocks=2 launch.latency_cycles=130 clock.sample_cycles=100 icache.perfect=false " \
    "dram.channels=2 dram.scheduler=fr-fcfs l2.size_kib=4 l1.miss_registers=40"

static const char *const machines[] = {SMALL_GPU, SMALL_GPU " gpu.concurrent_kernels=2"};

#define FOR_EACH_RUN(run)                                                                                       \
    for (size_t machine = 0; machine < 2; machine++)                                                            \
        for (const struct replay *run = REPLAY_WITH(TWO_KERNELS, machines[machine], .sample_units = true); run; \
             run = NULL)

static bool is_slot(enum counter counter)
{
    return counter >= COUNTER_issue_lanes_0 && counter <= COUNTER_stall_dram;
}

static uint64_t sum_of(const union counters *counters, enum counter first, enum counter last)
{
    uint64_t sum = 0;
    for (enum counter counter = first; counter <= last; counter++)
        sum += counters->at[counter];
    return sum;
}

/* An SM that holds no block is not listed, so idle slots are left out. */
static void expect_same(const union counters *parts, const union counters *whole, enum counter_scope scope)
{
    for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
        const bool is_compared =
            scope == PC ? !is_slot(counter) && counter != COUNTER_not_selected_cycles : counter != COUNTER_stall_idle;
        if (counter_table[counter].scopes & scope && is_compared && parts->at[counter] != whole->at[counter])
            cr_expect_fail("%s does not add up", counter_table[counter].name);
    }
}

Test(sampling, samples_tile_the_run_and_start_afresh_with_each_kernel)
{
    const struct replay *run = replay("2x kernel; 120x NOP", "clock.sample_cycles=100");
    const char *samples = "";
    for (size_t i = 0; i < run->samples.count; i++)
        samples =
            text_of("%s %d+%d", samples, (int)run->samples.items[i].start_cycle, (int)run->samples.items[i].cycles);
    expect_text(samples, " 0+100 100+20 120+100 220+20");
    expect_equal(run->samples.items[1].total.warp_insts, 20);
}

Test(sampling, the_slots_of_a_kernel_are_its_cycles_times_the_schedulers)
{
    const struct replay *run = replay(TWO_KERNELS, SMALL_GPU);
    for (const struct replayed_kernel *kernel = run->kernels.items; kernel < run->kernels.items + 2; kernel++) {
        expect_equal(sum_of(&kernel->total, COUNTER_issue_lanes_0, COUNTER_stall_dram), kernel->end.cycles * 3 * 2);
        expect_equal(sum_of(&kernel->total, COUNTER_issue_lanes_0, COUNTER_issue_lanes_29_32), 12 * 3 * 13);
        expect_equal(sum_of(&kernel->sms[1], COUNTER_issue_lanes_0, COUNTER_stall_dram), kernel->end.cycles * 2);
    }
}

Test(sampling, sms_and_channels_add_up_to_their_kernel)
{
    FOR_EACH_RUN(run)
    {
        for (size_t i = 0; i < run->kernels.count; i++) {
            expect_same(&run->kernels.items[i].all_sms, &run->kernels.items[i].total, SM);
            expect_same(&run->kernels.items[i].all_channels, &run->kernels.items[i].total, CHANNEL);
        }
    }
}

Test(sampling, sms_and_channels_add_up_to_their_sample)
{
    FOR_EACH_RUN(run)
    {
        for (size_t i = 0; i < run->samples.count; i++) {
            expect_same(&run->samples.items[i].all_sms, &run->samples.items[i].total, SM);
            expect_same(&run->samples.items[i].all_channels, &run->samples.items[i].total, CHANNEL);
        }
    }
}

Test(sampling, the_profile_adds_up_to_the_run)
{
    FOR_EACH_RUN(run)
    {
        union counters profile = {0};
        for (size_t i = 0; i < run->instructions.count; i++)
            counters_add(&profile, &run->instructions.items[i].counters);
        expect_same(&profile, &run->total, PC);
        cr_expect_gt(profile.dram_writes, 0);
        /* In each cycle of its stay, a warp issues or waits. */
        expect_equal(profile.warp_insts + sum_of(&profile, COUNTER_stall_idle, COUNTER_not_selected_cycles),
                     run->total.resident_warp_cycles);
    }
}

Test(sampling, a_latency_is_split_into_its_stages)
{
    const struct replayed_kernel *kernel = replay("R1 = LDG.E R2 @0; STG.E R2 R1 @0x1000", "")->kernels.items;
    const union counters *total = &kernel->total;
    cr_expect(total->load_l1_cycles == 20 && total->load_outbound_cycles == 10 && total->load_l2_cycles == 60 &&
              total->load_dram_queue_cycles == 0 && total->load_dram_cycles == 100 && total->load_return_cycles == 10);
    expect_equal(sum_of(total, COUNTER_store_l1_cycles, COUNTER_store_return_cycles), 100);
    expect_equal(kernel->end.load_latencies[15], 1);  /* from 192 */
    expect_equal(kernel->end.store_latencies[13], 1); /* from 96 */
}

Test(sampling, the_wait_for_a_miss_register_is_part_of_the_latency_in_l1)
{
    const union counters *total = &replay("R1 = LDG.E R2 @0; R4 = LDG.E R2 @0x1000", "l1.miss_registers=1")->total;
    expect_equal(total->load_l1_cycles, 20 + 20 + 179);
}

Test(sampling, each_request_is_in_its_kernels_histogram)
{
    FOR_EACH_RUN(run)
    {
        for (const struct replayed_kernel *kernel = run->kernels.items; kernel < run->kernels.items + 2; kernel++) {
            uint64_t loads = 0, stores = 0;
            for (size_t bucket = 0; bucket < LATENCY_BUCKETS; bucket++) {
                loads += kernel->end.load_latencies[bucket];
                stores += kernel->end.store_latencies[bucket];
            }
            expect_equal(loads, kernel->total.load_requests);
            expect_equal(stores, 12 * 3 * 33);
        }
    }
}

Test(sampling, a_sample_tells_where_each_warp_stands_on_request)
{
    const struct replay *run = REPLAY_WITH("warp; R1 = LDG.E R2 @0; R1 = MOV; warp; 2x NOP; BAR.SYNC; NOP",
                                           "clock.sample_cycles=100", .sample_units = true);
    expect_text(run->samples.items[0].pcs, "10 30");
}

Test(sampling, a_kernel_lasts_until_dram_has_taken_the_writes_that_it_queued)
{
    const char *script = "STG.E R2 R4 @0+4; 300x R1 = IADD3 R1";
    const char *settings = "clock.sample_cycles=100 l2.write_policy=through dram.scheduler=fr-fcfs "
                           "dram.write_queue_entries=64 dram.tccd_cycles=50";
    const uint64_t eager = replay(script, text_of("%s dram.write_when_idle=true", settings))->cycles;
    const struct replay *run = replay(script, text_of("%s dram.write_when_idle=false", settings));
    expect_equal(run->cycles, eager + 4UL * 50);
    expect_equal(run->samples.items[0].total.dram_writes, 0);
    expect_equal(run->total.dram_writes, 4);
    expect_equal(run->total.dram_row_hits, 3);
}
