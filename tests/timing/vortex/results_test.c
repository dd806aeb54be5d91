/* What a Vortex run stores and reports. */
#include "timing/vortex/log.h"

#define SAMPLE "traces/vortex-saxpy/run.log"

#define SLOTS_USED                                                                                                     \
    "warp_insts + stall_idle + stall_fetch + stall_barrier + stall_pipe + stall_memory_pipe + stall_int + stall_fp + " \
    "stall_sfu + stall_shared + stall_l1 + stall_l2 + stall_dram"

static const char *perf_lines(void)
{
    return WARPWATT_OK("report", "vortex", "--db", simx_results());
}

/* The store is decoded at 159. The cycle count is read at the next pick, and the count of stores 6 cycles later, before
 * the store has reached the LSU at 169. Only the store has committed by the last pick, at 171. */
Test(vortex_results, each_counter_of_2_x_is_of_the_moment_when_it_is_read)
{
    WARP(0, 0, STORE(GLOBAL, 4), CSR(1, 0xB00), CSR(2, 0xB10), CSR(3, 0xB02));
    RUN();
    assert_equal(simx_value("runs", "reported_cycles"), 159);
    assert_contains(perf_lines(), "PERF: stores=0\n");
    assert_contains(perf_lines(), "PERF: ifetches=4\n");
    assert_contains(perf_lines(), "PERF: instrs=4, cycles=159, IPC=0.025157\n");
    assert_equal(TOTAL("store_lanes"), 4);
}

Test(vortex_results, version_3_counts_warps_up_to_the_end)
{
    MACHINE(30);
    WARP(0, 0, CSR(1, 0xB00), STORE(GLOBAL, 4), END);
    RUN();
    assert_equal(simx_value("runs", "reported_cycles"), TOTAL("cycles"));
    assert_contains(perf_lines(), text_of("PERF: instrs=3, cycles=%ld, IPC=", TOTAL("cycles")));
}

Test(vortex_results, the_report_has_both_classes_for_each_core_and_in_total)
{
    MACHINE(22, .cores = 2, .socket_cores = 2);
    WARP(0, 0, LOAD(1, GLOBAL, 4), USE(1), STORE(LOCAL, 4));
    WARP(1, 0, CSR(1, 0xCC0), USE(1), JUMP, JUMP, JUMP, LOAD(1, GLOBAL, 4));
    RUN_WITH("--set", "l2.enabled=true", "--set", "l3.enabled=true");
    static const char *const lines[] = {
        "(alu=0%, fpu=0%, lsu=100%, csrs=0%, wctl=0%)\nPERF: core0: sfu stalls=0 (0%)",
        "PERF: core1: sfu stalls=6 (100%) (csrs=100%, wctl=0%)\n",
        "PERF: core0: lmem writes=4\nPERF: core0: lmem bank stalls=6 (utilization=40%)\n",
        "PERF: core1: icache reads=9\nPERF: core1: icache read misses=2 (hit ratio=77%)\n",
        "PERF: core1: dcache reads=2\n",
        "PERF: core1: instrs=24, ",
        "PERF: loads=8\n",
        "PERF: dcache reads=2\n",
        "PERF: l2cache reads=2\nPERF: l2cache writes=0\nPERF: l2cache read misses=2 (hit ratio=0%)\n",
        "PERF: l3cache reads=2\n",
        /* 20 cycles for the code, and 7 more for the data, which first closes that row. */
        "PERF: memory requests=2 (reads=2, writes=0)\nPERF: memory latency=23 cycles\nPERF: instrs=36, ",
    };
    const char *report = perf_lines();
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++)
        assert_contains(report, lines[i]);
    RUN();
    cr_assert_null(strstr(perf_lines(), "l2cache"));
}

Test(vortex_results, the_sample_is_priced_profiled_and_compared)
{
    const char *summary = WARPWATT_OK("run", SAMPLE, "--db", simx_results(), "--label", "base");
    assert_contains(summary, "uncalibrated");
    assert_equal(TOTAL("fp32_flops"), 2 * 64);
    assert_equal(simx_value("instructions", "sum(warp_insts)"), TOTAL("warp_insts"));
    assert_equal(simx_value("intervals", "abs(sum(energy_j) / (SELECT energy_j FROM runs) - 1) < 1e-9"), 1);
    const long cycles = TOTAL("cycles");
    WARPWATT_OK("run", SAMPLE, "--db", simx_results(), "--label", "slow", "--set", "dram.latency_cycles=200");
    cr_assert_gt(TOTAL("cycles"), cycles + 4L * 198);
    assert_contains(WARPWATT_OK("diff", "base", "slow", "--db", simx_results()), "kernel");
    assert_contains(WARPWATT_OK("report", "instructions", "--db", simx_results()), "FMADD.S");
}

Test(vortex_results, a_repeated_launch_keeps_the_caches)
{
    WARPWATT_OK("run", SAMPLE, "--db", simx_results(), "--repeat", "2");
    assert_equal(TOTAL("sum(icache_misses + l1_read_misses) FILTER (WHERE kernel_id = 2)"), 0);
    assert_equal(TOTAL("min(warp_insts) = max(warp_insts)"), 1);
}

static uint32_t below(uint64_t *seed, uint32_t limit)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 33) % limit;
}

static void add_random_op(uint64_t *seed, unsigned core, unsigned warp)
{
    const uint32_t rd = below(seed, 4), rs = below(seed, 4), stride = 1U << below(seed, 14);
    const uint32_t address = (below(seed, 3) ? GLOBAL : LOCAL - 64) + 64 * below(seed, 8);
    const struct op ops[] = {ADD(rd, rs, 1, .offset = 64 * below(seed, 300)),
                             DIV(rd, rs),
                             FADD(rd, rs, 1),
                             JUMP,
                             LOAD(rd, address, stride),
                             STORE(address, stride),
                             FENCE,
                             END,
                             SPAWN(rs),
                             BARRIER(rd << 30, rs),
                             ARRIVE(0, rs),
                             AWAIT(0, rs),
                             SYNC,
                             CSR(rd, 0xB00 + rs)};
    simx_add(core, warp, &ops[below(seed, sizeof ops / sizeof *ops)], 1);
}

/* Whatever the program and the machine: every instruction issues, each slot of each interval is counted once, and the
 * sample period changes no cycle. */
Test(vortex_results, any_log_runs_to_its_end_with_every_slot_counted)
{
    static const char *const settings[] = {
        "l2.enabled=true",        "l3.enabled=true",      "l1.write_back=always",
        "dram.scheduler=simple",  "lsu.buffer_entries=1", "core.unit_queue_entries=1",
        "dram.write_when_idle=0", "dram.queue_entries=1", "core.warps_per_slot=1"};
    enum { OPS = 200, SETTINGS = sizeof settings / sizeof *settings };
    for (uint64_t round = 0; round < SETTINGS; round++) {
        uint64_t seed = round;
        MACHINE(round % 3 == 2 ? 30 : 22 + round % 3, .cores = 3, .socket_cores = 2, .clusters = 2, .warps = 3,
                .threads = 1 + below(&seed, 32));
        for (unsigned i = 0; i < OPS; i++)
            add_random_op(&seed, below(&seed, 6), below(&seed, 3));
        const char *other = settings[below(&seed, SETTINGS)];
        RUN_WITH("--set", settings[round], "--set", other);
        const long cycles = TOTAL("cycles"), slots = simx_value("runs", "sms * schedulers_per_sm");
        RUN_WITH("--set", settings[round], "--set", other, "--set", "clock.sample_cycles=37");
        assert_equal(TOTAL("cycles"), cycles);
        assert_equal(TOTAL("warp_insts"), OPS);
        assert_equal(simx_value("intervals", text_of("max(abs(" SLOTS_USED " - cycles * %ld))", slots)), 0);
        assert_equal(
            simx_value("intervals", "max(scheduler_idle_cycles > 6 * cycles OR active_sm_cycles > 6 * cycles)"), 0);
    }
}

static const char *with_perf(long cycles)
{
    return text_of("%sPERF: instrs=9, cycles=%ld, IPC=1\n", simx_text(), cycles);
}

Test(vortex_capture, the_logs_own_cycles_tell_a_missing_l2_from_an_experiment)
{
    MACHINE(22);
    WARP(0, 0, LOAD(1, GLOBAL, 0), USE(1), END);
    RUN_WITH("--set", "l2.enabled=true");
    const long with_l2 = TOTAL("cycles");
    assert_contains(TRY(with_perf(with_l2), "--label", "a").err, "add --set l2.enabled=true");
    cr_assert_str_empty(TRY(with_perf(with_l2), "--set", "l2.enabled=true", "--set", "l1.latency_cycles=500").err);
    assert_contains(TRY(with_perf(100 * with_l2), "--label", "b").err, "build options");
}

Test(vortex_capture, counters_of_an_l2_show_that_there_is_one)
{
    MACHINE(22);
    WARP(0, 0, LOAD(1, GLOBAL, 0), USE(1), END);
    RUN_WITH("--set", "l2.enabled=true");
    const long with_l2 = TOTAL("cycles");
    successful(TRY(text_of("%sPERF: l2cache reads=2\nPERF: l2cache writes=0\n", simx_text()), "--label", "a"));
    assert_equal(TOTAL("cycles"), with_l2);
}

Test(vortex_capture, a_users_own_instruction_runs_as_an_addition_with_a_caveat)
{
    MACHINE(22);
    WARP(0, 0, DIV(1, 2), ADD(3, 0, 1), USE(3), END);
    RUN();
    const long as_addition = TOTAL("cycles");
    for (uint32_t funct7 = 1; funct7 < 4; funct7++) {
        MACHINE(22);
        WARP(0, 0, DIV(1, 2), OP("DOT8", WORD(0x0B, 0, 3, 0, 1, funct7)), USE(3), END);
        assert_contains(TRY(simx_text(), "--label", "own").err, "DOT8 is unknown");
        assert_equal(TOTAL("cycles"), as_addition);
    }
}
