/* The built-in GPUs against measurements of real ones: the latencies and bandwidths of RRZE-HPC/gpu-benches, and the
 * launch times of sarchlab/mgpusim. Where another product of the chip was measured, settings turn the model into it. */
#include "base/numbers.h"
#include "timing/nvidia/memory/memory_system.h"
#include "timing/replay.h"
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* Cycles and GB/s; 0 was not measured. */
static const struct measured {
    const char *product, *settings;
    double l1_cycles, l2_cycles, far_l2_cycles, dram_cycles, triad_gbs, l2_gbs;
} gpus[] = {
    {"V100 PCIe", "model=gv100 clock.core_mhz=1380 clock.dram_mhz=877", 28, 212, 0, 425, 788, 2400},
    {"A100 80 GB", "model=a100", 33, 206, 406, 535, 1794, 5400},
    {"A40", "model=a40", 33, 250, 0, 550, 670, 2500},
    {"L40", "model=l40", 34, 274, 0, 624, 830, 5200},
    {"H100 PCIe", "model=h100-pcie", 0, 0, 0, 0, 1832, 6900},
    {"GH200", "model=h100-sxm dram.channels=48 l2.size_kib=61440 l2.latency_cycles=168", 32, 280, 0, 645, 3783, 0},
};

#define FOR_EACH_GPU(gpu, figure)                                               \
    for (const struct measured *gpu = gpus; gpu < gpus + COUNT_OF(gpus); gpu++) \
        if (gpu->figure)

enum { BLOCK_WARPS = 16, MIB = 1 << 20 };

static const double LATENCY_TOLERANCE = 0.05, BANDWIDTH_TOLERANCE = 0.1;

static void expect_near(const char *product, double simulated, double measured, double tolerance)
{
    cr_log_info("%s: %.0f against %.0f", product, simulated, measured);
    cr_expect_leq(fabs(simulated / measured - 1), tolerance, "%s: %.0f is not %.0f", product, simulated, measured);
}

struct script {
    FILE *stream;
    char *text;
    size_t length;
};

static void begin(struct script *script, const char *start)
{
    script->stream = open_memstream(&script->text, &script->length);
    fputs(start, script->stream);
}

static const struct replay *run(struct script *script, const char *settings)
{
    fclose(script->stream);
    const struct replay *result = REPLAY_WITH(script->text, settings, .threads = 1);
    free(script->text);
    return result;
}

struct chase {
    double mean, longest;
};

/* One thread visits `lines` lines, scattered over `bytes`, `laps` times. The result is of the last lap. */
static struct chase chase(const char *start, const char *settings, uint32_t lines, uint64_t bytes, uint32_t laps)
{
    struct script script;
    begin(&script, start);
    for (uint32_t i = 0; i <= lines * laps; i++) {
        const uint64_t step = i % lines, line = step * (step + 1) / 2 * 2654435761U % (bytes / LINE_BYTES);
        fprintf(script.stream, "pc=0 mask=1 R2 = LDG.E.64 R2 @%" PRIu64 ";", line * LINE_BYTES);
    }
    const struct replay *result = run(&script, settings);
    const struct issue_record *last = &result->issues.items[result->issues.count - 1], *first = last - lines;
    struct chase lap = {.mean = (double)(last->cycle - first->cycle) / lines};
    for (; first < last; first++)
        lap.longest = fmax(lap.longest, (double)(first[1].cycle - first->cycle));
    return lap;
}

Test(gpus, a_chase_within_l1_takes_the_measured_cycles)
{
    FOR_EACH_GPU(gpu, l1_cycles)
    expect_near(gpu->product, chase("", gpu->settings, 64, MIB, 2).mean, gpu->l1_cycles, LATENCY_TOLERANCE);
}

Test(gpus, a_chase_within_l2_takes_the_measured_cycles)
{
    FOR_EACH_GPU(gpu, l2_cycles)
    expect_near(gpu->product, chase("", gpu->settings, 4096, MIB, 2).mean, gpu->l2_cycles, LATENCY_TOLERANCE);
}

Test(gpus, a_line_in_the_far_half_of_l2_takes_the_measured_cycles)
{
    FOR_EACH_GPU(gpu, far_l2_cycles)
    {
        const char *settings = text_of("%s l2.warmed_by_copies=true", gpu->settings);
        expect_near(gpu->product, chase("copy 0 1048576;", settings, 64, MIB, 1).longest, gpu->far_l2_cycles,
                    LATENCY_TOLERANCE);
    }
}

Test(gpus, a_chase_through_dram_takes_the_measured_cycles)
{
    FOR_EACH_GPU(gpu, dram_cycles)
    expect_near(gpu->product, chase("", gpu->settings, 2048, 1 << 30, 1).mean, gpu->dram_cycles, LATENCY_TOLERANCE);
}

/* In the middle of the last kernel's execution: from a quarter of these sectors to three quarters. */
static double steady_gbs(const struct replay *result, enum counter one, enum counter other)
{
    const struct replayed_kernel *kernel = &result->kernels.items[result->kernels.count - 1];
    const uint64_t total = kernel->total.at[one] + kernel->total.at[other];
    uint64_t so_far = 0, sectors = 0, cycles = 0;
    for (size_t i = 0; i < result->samples.count; i++) {
        const struct replayed_sample *sample = &result->samples.items[i];
        const uint64_t moved = sample->total.at[one] + sample->total.at[other];
        if (sample->start_cycle < kernel->start.start_cycle)
            continue;
        if (so_far >= total / 4 && so_far < total / 4 * 3) {
            sectors += moved;
            cycles += sample->cycles;
        }
        so_far += moved;
    }
    return (double)sectors * SECTOR_BYTES / (double)cycles * kernel->start.clock_mhz / 1e3;
}

/* L2 is made small, so that a short stream outruns it. */
Test(gpus, a_triad_moves_the_measured_bytes_through_dram)
{
    enum { WARP_BYTES = 256 };
    FOR_EACH_GPU(gpu, triad_gbs)
    {
        struct script script;
        begin(&script, "");
        for (uint64_t warp = 0; warp < (uint64_t)gpu->triad_gbs * 8; warp++) {
            const uint64_t at = warp * WARP_BYTES, array = UINT64_C(1000) * MIB;
            fprintf(script.stream,
                    "%s warp; R4 = LDG.E.64 R2 @%" PRIu64 "+8; R6 = LDG.E.64 R2 @%" PRIu64
                    "+8; R8 = LDG.E.64 R2 @%" PRIu64 "+8; R4 = DFMA R4 R6 R8; STG.E.64 R2 R4 @%" PRIu64 "+8;",
                    warp % BLOCK_WARPS ? "" : "block;", at, at + array, at + 2 * array, at + 3 * array);
        }
        const struct replay *result = run(&script, text_of("%s l2.size_kib=960", gpu->settings));
        expect_near(gpu->product, steady_gbs(result, COUNTER_dram_reads, COUNTER_dram_writes), gpu->triad_gbs,
                    BANDWIDTH_TOLERANCE);
    }
}

/* Each SM reads one array, whose size divides evenly among any of these GPUs' channels. */
Test(gpus, reads_that_hit_in_l2_have_the_measured_bandwidth)
{
    enum { WARP_BYTES = 512, LOADS = 30 };
    FOR_EACH_GPU(gpu, l2_gbs)
    {
        struct script script;
        begin(&script, text_of("copy 0 %d; %ux block;", MIB, replay("EXIT", gpu->settings)->chip.sms));
        for (int warp = 0; warp < BLOCK_WARPS; warp++)
            for (int load = 0; load < LOADS; load++)
                fprintf(script.stream, "%spc=%d R%d = LDG.E.128.BYPASS R2 @%d+16;", load ? "" : "warp;", load % 4 * 16,
                        4 + load % 4 * 4, (load * BLOCK_WARPS + warp) * WARP_BYTES);
        const struct replay *result = run(&script, text_of("%s l2.warmed_by_copies=true", gpu->settings));
        expect_near(gpu->product, steady_gbs(result, COUNTER_l2_read_hits, COUNTER_l2_read_merges), gpu->l2_gbs,
                    BANDWIDTH_TOLERANCE);
    }
}

Test(gpus, reads_that_hit_in_a_v100s_l1_have_the_measured_bandwidth)
{
    const struct replay *result = replay("32x warp; 200x pc=0 R4 = LDG.E.64 R2 @0+8", gpus->settings);
    expect_near(gpus->product, 80 * steady_gbs(result, COUNTER_l1_read_hits, COUNTER_l1_read_merges), 13800,
                BANDWIDTH_TOLERANCE);
}

Test(gpus, an_empty_kernel_takes_an_h100_the_measured_cycles)
{
    static const struct {
        uint32_t blocks, warps;
        double cycles;
    } launches[] = {{1024, 8, 5055}, {4096, 8, 8314}, {16384, 8, 21062}, {1024, 32, 5442}, {4096, 32, 10034}};
    for (size_t i = 0; i < COUNT_OF(launches); i++) {
        const char *script = text_of("%ux block; %ux warp; R1 = MOV; EXIT", launches[i].blocks, launches[i].warps);
        expect_near(script, (double)replay(script, "model=h100-pcie launch.conditions=nsight-compute")->cycles,
                    launches[i].cycles, LATENCY_TOLERANCE);
    }
}
