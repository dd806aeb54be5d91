/* Each change to code gives what the script with the real fix gives. */
#include "power/runs.h"

#define ON_ROUND "--model", ROUND_MODEL
#define COLUMNS "cycles, l1_sectors, shared_passes, dram_reads"

static const char *outcome_of(const char *script, const char *change)
{
    RUN_OK(script, ON_ROUND, change ? "--change" : NULL, change);
    return sql_text(DATABASE, KERNEL_QUERY(1, COLUMNS));
}

static void expect_same(const char *script, const char *change, const char *fixed_script)
{
    const char *before = outcome_of(script, NULL), *changed = outcome_of(script, change);
    const char *fixed = outcome_of(fixed_script, NULL);
    cr_assert_str_eq(changed, fixed);
    cr_assert_str_neq(changed, before);
}

static long cycles_with(const char *script, const char *change)
{
    return strtol(outcome_of(script, change), NULL, 10);
}

Test(changes, coalescing_gives_each_column_of_a_tile_a_line_of_its_own)
{
    expect_same("warp; R1 = LDG.E R2 @0x100000+4096; FADD R1; warp; R1 = LDG.E R2 @0x100004+4096; FADD R1", "coalesce",
                "warp; R1 = LDG.E R2 @0x100000+4; FADD R1; warp; R1 = LDG.E R2 @0x100080+4; FADD R1");
}

Test(changes, coalescing_turns_an_array_of_structures_into_arrays)
{
    outcome_of("R1 = LDG.E R2 @0x30000+12; R3 = LDG.E R2 @0x30004+12; R4 = LDG.E R2 @0x30008+12; FADD R4", "coalesce");
    assert_kernel(1, "l1_sectors, dram_reads", "12|12");
}

Test(changes, an_access_that_wastes_no_sector_is_left_alone)
{
    const char *script = "R1 = LDG.E R2 @0x1020+4; R3 = LDG.E R2 @0x1000+4; FADD R3";
    cr_assert_eq(cycles_with(script, "coalesce"), cycles_with(script, NULL));
    assert_kernel(1, "dram_reads", "5");
}

Test(changes, only_the_named_instruction_loses_its_bank_conflicts)
{
    expect_same("R1 = LDS R2 @0+128; R3 = LDS R2 @0+8; FADD R3", "no-bank-conflicts,code=1,pc=0",
                "R1 = LDS R2 @0+4; R3 = LDS R2 @0+8; FADD R3");
}

Test(changes, uncontended_atomics_have_an_address_for_each_lane)
{
    expect_same("R1 = ATOMS.ADD R2 @0+0; FADD R1", "no-contention", "R1 = ATOMS.ADD R2 @0+4; FADD R1");
    expect_same("R1 = ATOMG.E.ADD R2 @0x1000+0; FADD R1", "no-contention", "R1 = ATOMG.E.ADD R2 @0x1000+4; FADD R1");
}

Test(changes, a_load_that_hits_makes_no_traffic)
{
    outcome_of("R1 = LDG.E R2 @0x1000+4; FADD R1", "hit");
    assert_kernel(1, "l1_read_hits, l1_read_misses, dram_reads", "4|0|0");
}

Test(changes, a_free_barrier_is_a_nop)
{
    expect_same("warp; 9x R1 = FADD R1; BAR.SYNC; EXIT; warp; BAR.SYNC; 9x R1 = FADD R1; EXIT", "no-barrier",
                "warp; 9x R1 = FADD R1; NOP; EXIT; warp; NOP; 9x R1 = FADD R1; EXIT");
}

Test(changes, a_prefetched_load_overlaps_with_its_round_but_not_with_itself)
{
#define ROUND(address) "pc=0 R1 = LDG.E R2 @" address "+4; 10x R3 = FADD R1 R3;"
    const char *loop = ROUND("0x1000") ROUND("0x2000") ROUND("0x3000") "EXIT";
    const long loads_alone = cycles_with("pc=0 R1 = LDG.E R2 @0x1000+4; pc=0 R1 = LDG.E R2 @0x2000+4;"
                                         "pc=0 R1 = LDG.E R2 @0x3000+4; EXIT R1",
                                         NULL);
    cr_assert_eq(cycles_with(loop, "prefetch"), loads_alone);
    cr_assert_gt(cycles_with(loop, NULL), loads_alone + 100);
}

Test(changes, a_launch_takes_the_resources_that_it_is_given)
{
    RUN_OK("kernel a registers=200 shared=4096; EXIT; kernel b registers=200; EXIT", "--change", "registers=32,code=2",
           "--change", "shared-memory=512,code=1", "--change", "fuse");
    assert_kernel(1, "registers, shared_bytes, launch_cycles > 0", "200|512|1");
    assert_kernel(2, "registers, shared_bytes, launch_cycles", "32|0|0");
}

Test(changes, a_relief_scales_its_keys)
{
    RUN_OK("EXIT", "--set", "l2.size_kib=1024", "--change", "l2-size=4", "--set", "l1.latency_cycles=30", "--change",
           "l1-latency", "--change", "clock=900");
    cr_assert_str_eq(sql_text(DATABASE,
                              "SELECT group_concat(CAST(value AS INTEGER)) FROM (SELECT value FROM run_parameters "
                              "WHERE key IN ('l2.size_kib', 'l1.latency_cycles', 'clock.core_mhz') ORDER BY key)"),
                     "900,15,4096");
}

Test(changes, changed_code_is_a_caveat_of_its_run)
{
    outcome_of("BAR.SYNC; EXIT", "no-barrier");
    assert_contains(sql_text(DATABASE, "SELECT caveat FROM caveats"), "--change no-barrier");
}

Test(changes, a_change_that_is_misspelt_or_changes_nothing_is_refused)
{
    assert_refused(RUN("EXIT", "--change", "coalese"), "the nearest is 'coalesce'");
    assert_refused(RUN("EXIT", "--change", "hit,pc=zz"), "expected hit[,code=N][,pc=HEX][,line=N]");
    assert_refused(RUN("EXIT", "--change", "registers"), "expected registers=N");
    assert_refused(RUN("EXIT", "--change", "l2-size,code=1"), "whole machine");
    assert_refused(RUN("EXIT", "--change", "l2-size=-1"), "a factor above 0");
    assert_refused(RUN("BAR.SYNC; EXIT", "--change", "no-barrier,pc=10"), "suits no instruction");
    assert_refused(WARPWATT("run", "traces/pulp-rows/trace.log", "--db", DATABASE, "--change", "hit"), "RISC-V");
}
