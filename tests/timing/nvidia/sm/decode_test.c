/* Latencies, pipes and rates. A MOV that reads a result shows when it was ready. */
#include "timing/replay.h"

Test(decode, independent_instructions_issue_every_cycle)
{
    expect_issues("R1 = FADD R0; R2 = FADD R0; R3 = IADD3 R0; EXIT", "", "0 1 2 3");
}

Test(decode, a_result_is_ready_after_the_latency_of_its_unit)
{
    const struct {
        const char *opcode;
        uint64_t latency_cycles;
    } units[] = {{"IADD3", 4},     {"IMAD", 5}, {"FFMA", 10},  {"HFMA2", 6}, {"DADD", 40},
                 {"MUFU.SIN", 18}, {"I2F", 14}, {"UIADD3", 8}, {"S2R", 25},  {"TEX", 90}};
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        expect_equal(last_issue(text_of("R2 = %s R0; R4 = MOV R2", units[i].opcode), ""), units[i].latency_cycles);
}

Test(decode, a_pipe_with_fewer_lanes_than_a_warp_is_held_for_several_cycles)
{
    /* 32 threads on 8 lanes take 4 cycles. */
    const char *const units[][2] = {{"IADD3", "int.lanes"},   {"IMAD", "int.multiply_lanes"}, {"FFMA", "fp32.lanes"},
                                    {"HFMA2", "fp16.lanes"},  {"DADD", "fp64.lanes"},         {"MUFU.SIN", "sfu.lanes"},
                                    {"I2F", "convert.lanes"}, {"TEX", "texture.lanes"}};
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        expect_issues(text_of("R2 = %s; R4 = %s", units[i][0], units[i][0]), text_of("%s=8", units[i][1]), "0 4");
}

Test(decode, sub_cores_divide_the_lanes_of_the_sm)
{
    /* Each of two has 8 of the 16 lanes. */
    expect_issues("2x warp; R1 = FADD; R2 = FADD", "sm.schedulers=2 fp32.lanes=16", "0 4 | 0 4");
}

Test(decode, different_pipes_work_side_by_side)
{
    expect_issues("R1 = FADD; R2 = IADD3; R3 = FADD; R4 = IADD3", "fp32.lanes=8 int.lanes=8", "0 1 4 5");
}

Test(decode, integer_multiplies_take_the_fp32_pipe_unless_it_has_lanes_to_spare)
{
    expect_issues("R1 = IMAD; R2 = FADD", "fp32.lanes=8 int.multiply_lanes=8", "0 4");
    expect_issues("R1 = IMAD; R2 = FADD", "fp32.lanes=16 int.multiply_lanes=8", "0 1");
}

Test(decode, conversions_share_the_special_function_pipe)
{
    expect_issues("R1 = MUFU.SIN; R2 = I2F", "sfu.lanes=4", "0 8");
}

Test(decode, a_half_rate_opcode_takes_two_passes)
{
    /* Two passes of 4 cycles; the result comes 5 cycles after the second begins. */
    expect_issues("R2 = IMAD.WIDE; R4 = IMAD", "int.multiply_lanes=8", "0 8");
    expect_issues("R2 = IMAD.WIDE; R4 = MOV R2", "int.multiply_lanes=8", "0 9");
}

Test(decode, the_architecture_of_the_code_chooses_an_opcodes_pipe)
{
    expect_issues("kernel architecture=80; R2 = I2F.F64 R0; R4 = MOV R2", "", "0 14");
    expect_issues("kernel architecture=86; R2 = I2F.F64 R0; R4 = MOV R2", "", "0 40");
}

Test(decode, the_uniform_datapath_has_its_own_pipe_and_registers)
{
    expect_issues("UR4 = UMOV; R4 = MOV R4; UR5 = UMOV; R1 = IADD3 UR5", "uniform.interval_cycles=3", "0 1 3 11");
}

Test(decode, a_branch_delays_its_warp_and_longer_when_taken)
{
    const char *settings = "branch.latency_cycles=5 branch.taken_latency_cycles=12";
    expect_issues("BRA; NOP", settings, "0 5");
    expect_issues("BRA; pc=0x100 NOP", settings, "0 12");
    expect_issues("NOP; BRA; pc=0 NOP", settings, "0 1 13");
}

Test(decode, a_warp_that_turns_to_the_path_of_its_diverged_lanes_waits_longer)
{
    expect_issues("mask=0xffff BSYNC; pc=0x100 mask=0xffff0000 NOP", "", "0 35");
    expect_issues("BSYNC; NOP", "", "0 1");
}

Test(decode, control_instructions_of_a_sub_core_keep_their_interval)
{
    expect_issues("3x warp; EXIT", "branch.interval_cycles=3", "0 | 3 | 6");
}

Test(decode, an_mma_holds_the_tensor_pipe_for_its_shape)
{
    /* 128 half-precision multiply-adds a cycle; other types by their width, and 16 in double precision. */
    const struct {
        const char *opcode;
        uint64_t cycles;
    } shapes[] = {
        {"HMMA.884.F32.F32.STEP0", 8 * 8 * 4 / 128},
        {"HMMA.1688.F32", 16 * 8 * 8 / 128},
        {"HMMA.16816.F32", 16 * 8 * 16 / 128},
        {"HMMA.1688.F32.TF32", 16 * 8 * 8 / 64},
        {"IMMA.16832.S8.S8", 16 * 8 * 32 / 256},
        {"HMMA.SP.16832.F32", 16 * 8 * 32 / 2 / 128},
        {"DMMA.884", 8 * 8 * 4 / 16},
    };
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        const char *opcode = shapes[i].opcode;
        expect_equal(last_issue(text_of("R8 = %s R0 R4 R8; R16 = %s R0 R4 R16", opcode, opcode), ""), shapes[i].cycles);
        expect_equal(last_issue(text_of("R8 = %s R0 R4 R8; R1 = MOV R8", opcode), ""), shapes[i].cycles + 10);
    }
}

Test(decode, an_unknown_opcode_is_classed_by_its_name_with_one_warning)
{
    const struct replay *run = replay("2x R1 = FWOBBLE R1; R2 = MOV R1", "");
    expect_text(issue_cycles(run), "0 10 20");
    expect_equal(run->total.guessed_insts, 2);
    assert_contains(run->warnings, "FWOBBLE");
    cr_expect_eq(strchr(run->warnings, '\n')[1], '\0');
}

static uint64_t mma_spacing(const char *model, const char *opcode, bool is_chain)
{
    const char *script = "kernel architecture=70; R32 = %s R4 R12 R32; R%d = %s R4 R12 R%d";
    const int sums = is_chain ? 32 : 40;
    const struct replay *run = replay(text_of(script, opcode, sums, opcode, sums), text_of("model=%s", model));
    return run->issues.items[1].cycle - run->issues.items[0].cycle;
}

Test(decode, a_geforce_runs_fp32_sums_at_half_rate)
{
    /* 4,096 operations every 32 cycles on 512 tensor cores at 2.52 GHz are 165 TFLOP/s. */
    expect_equal(mma_spacing("rtx4090", "HMMA.16816.F32", false), 32);
    expect_equal(mma_spacing("rtx4090", "HMMA.16816.F16", false), 16);
    expect_equal(mma_spacing("rtx4090", "HMMA.1688.F32.TF32", false), 32);
    expect_equal(mma_spacing("rtx4090", "QMMA.16832.F32.E4M3.E4M3", false), 32);
    expect_equal(mma_spacing("rtx4090", "IMMA.16832.S8.S8", false), 16);
    expect_equal(mma_spacing("rtx5090", "QMMA.SF.16832.F32.E4M3.E4M3.E8", false), 16);
    expect_equal(mma_spacing("a100", "HMMA.16816.F32", false), mma_spacing("a100", "HMMA.16816.F16", false));
}

Test(decode, dependent_mmas_take_their_measured_time_on_sm_120)
{
    expect_equal(mma_spacing("rtx5090", "HMMA.16816.F32", true), 35);
    expect_equal(mma_spacing("rtx5090", "QMMA.16832.F32.E4M3.E4M3", true), 35);
    expect_equal(mma_spacing("rtx5090", "OMMA.SF.16864.F32.E2M1.E2M1.E8", true), 29);
}
