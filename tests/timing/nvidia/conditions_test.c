#include "timing/replay.h"

#define PROFILERS                                                                                  \
    "launch.latency_cycles=1000 launch.repeat_latency_cycles=100 launch.nsight_systems_cycles=20 " \
    "launch.nsight_compute_cycles=50"

/* A load that takes 100 cycles if the copy is still in L2, and else 200. */
static void expect_launch_and_load(const char *conditions, uint64_t launch, uint64_t load)
{
    const struct replay *run = replay("copy 0 128; R1 = LDG.E R2 @0; R4 = MOV R1",
                                      text_of(PROFILERS " l2.warmed_by_copies=false launch.conditions=%s", conditions));
    expect_equal(run->kernels.items[0].start.launch_cycles, launch);
    expect_equal(run->issues.items[1].cycle, launch + load);
}

Test(conditions, each_has_its_launch_and_its_caches)
{
    expect_launch_and_load("as-set", 1000, 200);
    expect_launch_and_load("alone", 100, 100);
    expect_launch_and_load("nsight-systems", 120, 100);
    expect_launch_and_load("nsight-compute", 150, 200);
    expect_launch_and_load("nsight-compute-unflushed", 150, 100);
}

static uint64_t stream_cycles(const char *setting, unsigned value)
{
    const char *script = "40x block; 4x warp; R1 = LDG.E R2 @0+4096; R3 = LDG.E R1 @0x100000+4096; R4 = MOV R3";
    const struct replay *run = replay(script, text_of("model=gv100 %s=%u", setting, value));
    return run->cycles - run->kernels.items[0].start.launch_cycles;
}

Test(conditions, a_longer_launch_changes_nothing_after_it)
{
    const uint64_t cycles = stream_cycles("launch.latency_cycles", 5000);
    for (unsigned more = 1; more < 5000; more *= 7)
        expect_equal(stream_cycles("launch.latency_cycles", 5000 + more), cycles);
}

Test(conditions, a_seed_gives_cycles_of_its_own_every_time)
{
    const uint64_t cycles = stream_cycles("spread.seed", 1);
    expect_equal(stream_cycles("spread.seed", 1), cycles);
    cr_expect_neq(stream_cycles("spread.seed", 2), cycles);
}
