/* What the compiler says of instructions. On the round GPU an integer takes 4 cycles, a float 10 and a uniform value 8.
 */
#include "timing/replay.h"

#include "trace/convert.h"

static bool add_details(void *details, struct trace *trace, ww_error *error)
{
    (void)error;
    struct code *code = trace->codes.by_id.items[0];
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        struct instruction_detail *detail = (struct instruction_detail *)details + i;
        detail->text = detail->text ? detail->text : "NOP";
        code_slot(code, i)->detail = detail;
    }
    return true;
}

/* The cycle of the last issue. There is a detail for each of the script's instructions. */
static uint64_t last_issue_with(const char *script, const char *setting, struct instruction_detail *details)
{
    static int runs;
    ww_error error;
    const char *path = scratch_path("named.wwt"), *db = scratch_path(text_of("%d.db", runs++));
    cr_assert(convert_pack(script_trace(script), path, &(struct code_editor){details, add_details},
                           (struct trace_options){0}, &error),
              "%s", error.message);
    WARPWATT_OK("run", path, "--model", ROUND_MODEL, "--set", "sm.control_bits=true", "--set", setting, "--db", db);
    return strtoull(sql_text(db, "SELECT cycles - 1 FROM run_summary"), NULL, 10);
}

#define LAST_ISSUE(script, setting, ...) last_issue_with(script, setting, (struct instruction_detail[]){__VA_ARGS__})
#define GUARDS "sm.predicate_latency_cycles=9"

Test(dependencies, a_branch_waits_for_its_own_predicate_and_not_the_latest)
{
    const char *script = "ISETP; 20x NOP; ISETP; BRA";
    struct instruction_detail details[23] = {{.predicate_writes = 1}, [21] = {.predicate_writes = 2}};
    details[22].predicate_reads = 1;
    expect_equal(last_issue_with(script, GUARDS, details), 22);
    details[22].predicate_reads = 2;
    expect_equal(last_issue_with(script, GUARDS, details), 21 + 4 + 9);
}

Test(dependencies, a_guard_is_needed_sooner_than_an_operand)
{
    const char *script = "ISETP; R1 = SEL R2";
    expect_equal(
        LAST_ISSUE(script, GUARDS, {.predicate_writes = 4}, {.text = "SEL R1, R2, RZ, P2", .predicate_reads = 4}), 4);
    expect_equal(LAST_ISSUE(script, GUARDS, {.predicate_writes = 4}, {.text = "@!P2 MOV R1, R2", .predicate_reads = 4}),
                 4 + 9);
}

Test(dependencies, an_add_waits_for_its_carry)
{
    expect_equal(LAST_ISSUE("R1 = IADD3 R2; R3 = IADD3.X R4", GUARDS, {.predicate_writes = 1}, {.predicate_reads = 1}),
                 4);
}

Test(dependencies, uniform_registers_are_waited_for_with_their_width)
{
    expect_equal(LAST_ISSUE("ULDC.64; R1 = MOV", GUARDS, {.uniform_writes = 1 << 4}, {.uniform_reads = 1 << 5}), 8);
    expect_equal(LAST_ISSUE("ULDC; R1 = MOV", GUARDS, {.uniform_writes = 1 << 4}, {.uniform_reads = 1 << 5}), 1);
}

Test(dependencies, a_stall_count_holds_the_warp_unless_the_model_says_not)
{
    expect_equal(LAST_ISSUE("R1 = MOV; NOP", "sm.control_bits=true", {.control.stall_cycles = 6}, {0}), 6);
    expect_equal(LAST_ISSUE("R1 = MOV; NOP", "sm.control_bits=false", {.control.stall_cycles = 6}, {0}), 1);
}

Test(dependencies, only_a_flagged_operand_is_reused)
{
    /* The second reads three registers of one bank, unless R2 is at hand. */
    const char *script = "R1 = FFMA R2 R5 R7; R3 = FFMA R2 R4 R6; R9 = MOV R3", *banks = "sm.register_bank_ports=2";
    expect_equal(LAST_ISSUE(script, banks, {.text = "FFMA R1, R2, R5, R7"}, {0}, {0}),
                 LAST_ISSUE(script, banks, {.text = "FFMA R1, R2.reuse, R5, R7"}, {0}, {0}) + 1);
}
