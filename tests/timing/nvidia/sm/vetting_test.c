#include "timing/replay.h"

static const struct replay *attempt(const char *script, const char *settings)
{
    return replay_or_fail(script, settings, (struct timing_options){0});
}

Test(vetting, an_instruction_without_a_unit_is_refused_with_the_way_to_suppose_one)
{
    static const char *const cases[][3] = {
        {"gtx1080", "R4 = HMMA.16816.F32 R8", "gtx1080 (sm_61) has no tensor cores, so it cannot run HMMA.16816.F32"},
        {"gv100", "R4 = HMMA.1688.F32.TF32 R8", "model.architecture=80"},
        {"gv100", "R4 = IMMA.8816.S8.S8 R8", "for integers"},
        {"rtx2060", "R4 = DMMA.884 R8", "FP64"},
        {"a100", "R4 = QMMA.16832.F32.E4M3.E4M3 R8", "FP8"},
        {"rtx4090", "R4 = HGMMA.64x8x16.F32 R8", "warpgroup"},
        {"a100", "mask=1 UTMALDG.2D | 32 0x400 0 32 0 3 1 0x100 0 0", "TMA"},
        {"h100-sxm", "UTCHMMA UR4", "tensor memory"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_contains(attempt(cases[i][1], text_of("model=%s", cases[i][0]))->error, cases[i][2]);
    expect_text(attempt(cases[0][1], "model=gtx1080 model.architecture=70")->error, "");
}

Test(vetting, one_that_other_instructions_could_stand_in_for_has_a_caveat)
{
    assert_contains(replay("UR4 = UMOV", "model=gv100")->warnings, "has no uniform datapath");
    expect_text(replay("UR4 = UMOV", "model=a100")->warnings, "");
}

Test(vetting, tensor_memory_and_bulk_copies_without_addresses_have_caveats)
{
    assert_contains(replay("UTCHMMA UR4", "model=b200")->warnings, "Blackwell's tensor memory");
    assert_contains(replay("UTMALDG.2D UR4", "")->warnings, "no addresses for its bulk copies");
}

Test(vetting, global_address_0_is_refused_in_any_lane_and_any_access)
{
    const char *const accesses[] = {"R4 = LDG.E R2 | 4 1 0x0 0", "STG.E R2 R4 | 4 1 0x0 4",
                                    "mask=1 RED.E.ADD R2 R4 | 4 2 0x0", "mask=3 R4 = LD.E R2 | 4 0 0x7f0000000000 0x0"};
    for (size_t i = 0; i < sizeof accesses / sizeof *accesses; i++)
        assert_contains(attempt(text_of("NOP; %s", accesses[i]), "")->error, "warp 0 at PC 0010");
    expect_text(
        attempt("mask=0 R4 = LDG.E R2 | 4 1 0x0 0; R4 = LDS R2 @0; R4 = LDL R2 @0; LDGSTS.E R1 R2 | 4 1 0x0 0", "")
            ->error,
        "");
}

Test(vetting, what_a_tracer_left_out_has_a_caveat)
{
    assert_contains(replay("R4 = LDC", "")->warnings, "loads of constants");
    expect_text(replay("R4 = LDC R2 @0x10; kernel architecture=90; R4 = LDC", "")->warnings, "");
    assert_contains(replay("LDGDEPBAR", "")->warnings, "asynchronous copies or MMAs");
    expect_text(replay("LDGDEPBAR #0", "")->warnings, "");
    const char *streams = "kernel stream=1; NOP; kernel stream=2; NOP";
    assert_contains(replay(streams, "gpu.concurrent_kernels=2")->warnings, "no events between streams");
    expect_text(replay(streams, "gpu.concurrent_kernels=1")->warnings, "");
}
