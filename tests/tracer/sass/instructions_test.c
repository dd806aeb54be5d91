/* What single instructions compute, worked out by hand. tests/cuda/isa_*.cu check many more against the host. */
#include "tracer/sass/bench.h"

#include <criterion/criterion.h>
#include <fenv.h>
#include <string.h>

static void expect_in_lane(unsigned lane, const char *code, uint32_t expected)
{
    uint32_t result = bench_result(code, lane);
    cr_expect_eq(result, expected, "%s gives %#x, not %#x", code, result, expected);
}

static void expect(const char *code, uint32_t expected)
{
    expect_in_lane(5, code, expected);
}

Test(sass_instructions, carries_pass_between_words)
{
    expect("IADD3 R5, P0, R0, -0x1, RZ; IADD3.X R4, RZ, 0x10, RZ, P0, !PT;", 0x11);
    expect("MOV R6, -0x1; IADD3 R5, P0, P1, R6, R6, R6; IADD3.X R4, RZ, RZ, RZ, P0, P1;", 2);
    expect("IADD3 R5, P0, RZ, -R0, RZ; IMAD.X R4, RZ, RZ, ~RZ, P0;", 0xffffffff);
    expect("IMAD.HI R4, R0, -0x1, RZ;", 0xffffffff);
    expect("IMAD.HI.U32 R4, R0, -0x1, RZ;", 4);
    expect("LEA.HI.SX32 R4, R0, 0x7, 0x1e;", 8);
}

Test(sass_instructions, bits_and_bytes)
{
    expect("LOP3.LUT R4, R0, 0x3, 0x10, 0xbe, !PT;", 0x16);
    expect("SHF.L.U32 R4, R0, 0x28, RZ;", 0);
    expect("SHF.L.W.U32 R4, R0, 0x28, RZ;", 0x500);
    expect("PRMT R4, R0, 0xc410, 0x80;", 0xff800005);
    expect("BREV R5, R0; FLO.U32.SH R4, R5;", 0);
    expect("IDP.4A.S8.U8 R4, 0x02ff, 0x03ff, R0;", (uint32_t)(5 + 6 - 255));
    expect("VIMNMX.S16x2 R4, R0, 0xffff0009, PT;", 0xffff0005);
}

Test(sass_instructions, each_rounding_mode_is_obeyed)
{
    expect("FADD R4, 0x3f800000, 0x33800000;", 0x3f800000); /* 1 + 2^-24 is a tie */
    expect("FADD.RP R4, 0x3f800000, 0x33800000;", 0x3f800001);
    expect("FFMA.RZ R4, 0x7f000000, 0x40000000, RZ;", 0x7f7fffff);
    expect("FMUL.FTZ R4, 0x00800000, 0x3f000000;", 0);
    expect("I2F.U32.RZ R4, -0x1;", 0x4f7fffff);
    expect("F2I.FLOOR.NTZ R4, 0xbf000000;", 0xffffffff);
    expect("F2I.TRUNC.NTZ R4, 0x7fc00000;", 0);
    expect("F2I.TRUNC.NTZ R4, 0x7f000000;", 0x7fffffff);
}

Test(sass_instructions, the_callers_rounding_mode_is_neither_used_nor_changed)
{
    fesetround(FE_UPWARD);
    expect("FADD R4, 0x3f800000, 0x33800000;", 0x3f800000);
    cr_expect_eq(fegetround(), FE_UPWARD);
}

Test(sass_instructions, narrow_formats_round_once)
{
    expect("HADD2 R4, 0x3c007bff, 0x10007bff;", 0x3c007c00);
    /* 1.5 * (1 + 2^-7) is a tie, which the smallest addend breaks. */
    expect("HFMA2.BF16_V2 R4, 0x3fc03fc0, 0x3f813f81, 0x80010000;", 0x3fc13fc2);
    expect("F2FP.SATFINITE.E4M3.F32.PACK_AB_MERGE_C R4, 0x7f000000, 0xbf800000, RZ;", 0x7eb8);
    expect("F2FP.F16.E5M2.UNPACK_B R4, 0x3c01;", 0x3c000100);
}

Test(sass_instructions, lanes_see_each_other)
{
    expect("SHFL.BFLY PT, R4, R0, 0x3, 0x1f;", 6);
    expect_in_lane(7, "SHFL.DOWN PT, R4, R0, 0x1, 0x181f;", 7);
    expect("ISETP.LT.AND P0, PT, R0, 0x3, PT; VOTE.ANY R4, PT, P0;", 7);
    expect("SHF.R.U32.HI R5, RZ, 0x2, R0; MATCH.ANY R4, R5;", 0xf0);
    expect("REDUX.SUM UR4, R0; MOV R4, UR4;", 496);
}

Test(sass_instructions, memory_keeps_values_in_each_space)
{
    expect("MOV R5, -0x2; STS [R0.X4], R5; LDS.S8 R4, [0x8];", 0xfffffffe);
    expect("STL [R1+-0x4], R0; STL [R1+-0x4000], RZ; LDL R4, [R1+-0x4];", 5);
    expect("MOV R5, 0x3; ATOMS.ADD R4, [RZ], R5;", 15);
    expect("LDC R4, c[0x0][0x160];", BENCH_ADDRESS);
    expect("STG.E [R2.64], R0; LDGSTS.E [R0.X4], [R2.64]; LDS R4, [0x24];", 9);
}

Test(sass_instructions, a_texture_blends_its_texels)
{
    expect("I2F R5, R0; STG.E [R2.64], R5; MOV R6, 0x40000000; UMOV UR4, 0x1; TEX RZ, R4, R6, UR4, 1D, 0x1;",
           0x3fc00000);
}

Test(sass_instructions, a_matrix_product_sums_over_four_lanes)
{
    /* Row 1 of A holds the numbers of lanes 4 to 7, four times each. */
    expect("IMAD R6, R0, 0x01010101, RZ; MOV R7, 0x01010101; IMMA.8816.S8.S8 R4, R6.ROW, R7.COL, RZ;", 4 * 22);
}

Test(sass_instructions, printf_formats_its_arguments)
{
    struct bench bench = {.threads = 1, .words = {(uint32_t)-7, 0, 0, 0x40040000, BENCH_ADDRESS + 64}};
    strcpy((char *)&bench.words[16], "ok");
    strcpy((char *)&bench.words[20], "%4d|%.2f|%-3s|%%\n");
    cr_assert(bench_run(&bench, "IADD3 R4, R2, 0x50, RZ; MOV R6, R2; CALL.ABS.NOINC `(vprintf);"), "%s",
              bench.error.message);
    cr_expect_str_eq(bench.printed, "  -7|2.50|ok |%\n");
}
