/* GVSOC's traces as they really come. */
#include "timing/pulp/log.h"
#include "trace/pulp/line.h"
#include "trace/pulp/mnemonics.h"

#define LINE(core, rest) "100: 7: [/chip/cluster/pe" #core "/insn] " rest "\n"

static struct outcome run(const char *text)
{
    return WARPWATT("run", scratch_file("trace.log", text), "--db", results_path());
}

static uint32_t stored_by(const char *instruction)
{
    const char *text = text_of(LINE(0, "M 1c008000 %s"), instruction);
    struct gvsoc_line line;
    cr_assert_eq(gvsoc_parse_line((struct text){text, strchr(text, '\n')}, &line), GVSOC_INSTRUCTION);
    return gvsoc_stored_value(&line);
}

Test(pulp_reader, a_stores_value_is_found_in_either_years_order)
{
    cr_assert_eq(stored_by("sw a5, 512(a4) a5:000000ff a4:00204000 PA:00204200"), 0xff);
    cr_assert_eq(stored_by("sw 512(a4), a5 a4:00204000 PA:00204200 a5:000000ff"), 0xff);
    cr_assert_eq(stored_by("p.sw 4(a6!), t2 a6=10005004 a6:10005000 PA:10005000 t2:00000081"), 0x81);
    cr_assert_eq(stored_by("sw 0, 24(a0) a0:10000100 PA:10000118"), 0);
    cr_assert_eq(stored_by("sw 24(a0), 0 a0:10000100 PA:10000118"), 0);
}

Test(pulp_reader, only_loads_and_stores_have_a_width)
{
    const char *const by_width[][8] = {
        {"lui", "slli", "sub", "fsub.s", "flt.s", "lp.setup", "pv.shuffle.b", "c.li"},
        {"lb", "lbu", "sb", "p.lbu", "p.sb", "flb", "fsb", "p.lb"},
        {"lh", "lhu", "sh", "p.lhu", "p.sh", "flh", "fsh", "p.lh"},
        {"lw", "sw", "c.lwsp", "c.fswsp", "p.elw", "p.lw", "flw", "c.sw"},
    };
    for (unsigned row = 0; row < 4; row++)
        for (unsigned i = 0; i < 8; i++)
            cr_assert_eq(pulp_classify(by_width[row][i]).access_bytes, (1 << row) / 2, "%s", by_width[row][i]);
}

Test(pulp_reader, colours_the_host_and_the_programs_output_are_passed_over)
{
    const struct outcome outcome =
        run("Hello\r\n5: 1: [\x1b[34m/chip/soc/fc/insn   \x1b[0m] main:1 M 1c008000 nop\r\n"
            "9: 7: [\x1b[34m/chip/cluster/pe0/insn   \x1b[0m] f(int, int):12 M 1c008000 nop   \r\n\r\n"
            "no newline10: 8: [/chip/cluster/pe0/insn] M 1c008004 nop\r\n"
            "11: 9: [/chip/cluster/pe0/insn] -:0 M 1c008008 nop\n");
    cr_assert_str_empty(outcome.err);
    cr_assert_eq(counted("warp_insts"), 3);
    cr_assert_str_eq(sql_text(results_path(), "SELECT group_concat(function), sum(source_line) FROM instructions"),
                     "f(int, int)|12");
}

Test(pulp_reader, broken_lines_are_counted_and_the_rest_replayed)
{
    const struct outcome outcome =
        run(LINE(0, "M 1c008000 nop") LINE(0, "M 1c00") LINE(0, "M 1c008004 csrrw 0, a4, \xf3\n\x01 a4:00000003")
                LINE(0, "M 1c008008 lw a0, 0(a1) a0=00000000 a1:10000000 PA:1000"));
    cr_assert_eq(outcome.status, 0);
    assert_contains(outcome.err, "trace.log:2: broken line, the first of 3");
    cr_assert_eq(counted("warp_insts"), 2);
}

Test(pulp_reader, a_trace_that_is_cut_short_says_so)
{
    const struct outcome outcome = run(LINE(0, "M 1c008000 nop") "10: 8: [/chip/clu");
    assert_contains(outcome.err, "trace.log:2: the log ends inside a line");
    cr_assert_eq(counted("warp_insts"), 1);
}

Test(pulp_reader, a_trace_that_cannot_be_replayed_is_refused_with_the_cause)
{
    const char *const cases[][2] = {
        {"5: 1: [/chip/soc/fc/insn] M 1c008000 nop\n", "--trace=cluster/pe.*/insn:FILE"},
        {"100ps 7 M 1c008080 00000013 nop\n", "without --trace-format=short"},
        {text_of(LINE(0, "M 1c008000 nop%2000s"), "nop"), "no instruction of a cluster core"},
        {LINE(64, "M 1c008000 nop"), "trace.log:1: core 64 is beyond the limit"},
        {LINE(0, "M 1c008000 nop") "1: 7: [/chip/cluster_1/pe0/insn] M 1c008000 nop\n", ":2: this core is of another"},
        {LINE(0, "M 1c008000 wfi") "1: 9000000000: [/chip/cluster/pe0/insn] M 1c008004 nop\n", ":2: a core sleeps"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const struct outcome outcome = run(cases[i][0]);
        cr_assert_eq(outcome.status, 1);
        assert_contains(outcome.err, cases[i][1]);
    }
}

#define NOP_AT(time, cycle) #time ": " #cycle ": [/chip/cluster/pe0/insn] M 1c008000 nop\n"

static double clock_mhz(void)
{
    return sql_number(results_path(), "SELECT clock_mhz FROM runs ORDER BY run_id DESC");
}

Test(pulp_reader, the_clock_is_the_traces_unless_one_is_set)
{
    cr_assert_str_empty(run(NOP_AT(7000000, 5) NOP_AT(7005714, 6) NOP_AT(7017142, 8)).err);
    cr_assert_eq(clock_mhz(), 175);
    WARPWATT_OK("run", scratch_path("trace.log"), "--db", results_path(), "--set", "clock.core_mhz=20");
    cr_assert_eq(clock_mhz(), 20);
}

Test(pulp_reader, a_clock_that_changes_is_a_caveat)
{
    assert_contains(run(NOP_AT(10000, 1) NOP_AT(30000, 2) NOP_AT(40000, 3) NOP_AT(50000, 4)).err, "clock changes");
    cr_assert_eq(clock_mhz(), 100);
}

Test(pulp_reader, a_users_own_instruction_is_a_caveat)
{
    successful(run(LINE(0, "M 1c008000 dot8 a0, a1 a0=00000001 a1:00000002")));
    cr_assert_str_eq(sql_text(results_path(), "SELECT caveat FROM caveats"),
                     "the instruction dot8 is unknown; it runs as an integer addition");
}
