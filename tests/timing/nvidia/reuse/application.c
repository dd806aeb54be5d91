#include "timing/nvidia/reuse/application.h"

#include <inttypes.h>

enum { WARPS = 2, LANES = 32, WORD_BYTES = 4 };

static const uint64_t HEAP = 0x7f0000000000;
static FILE *list;
static unsigned launches, random_state;

void application_begin(unsigned seed)
{
    list = fopen(scratch_path("kernelslist.g"), "we");
    launches = 0;
    random_state = seed;
}

const char *application_end(void)
{
    cr_assert_eq(fclose(list), 0);
    return scratch_path("kernelslist.g");
}

static unsigned below(unsigned limit)
{
    return (unsigned)rand_r(&random_state) % limit;
}

static void write_load(FILE *file, const struct made_launch *launch, uint64_t row)
{
    const unsigned stride_bytes = WORD_BYTES * (launch->lane_stride ? launch->lane_stride : 1);
    const uint64_t base = HEAP + 1024 * launch->input;
    if (!launch->scatter_kib) {
        fprintf(file, "0010 ffffffff 1 R6 LDG.E.SYS 1 R2 4 1 0x%" PRIx64 " %u\n", base + row * LANES * stride_bytes,
                stride_bytes);
        return;
    }
    fputs("0010 ffffffff 1 R6 LDG.E.SYS 1 R2 4 0", file);
    for (unsigned lane = 0; lane < LANES; lane++)
        fprintf(file, " 0x%" PRIx64, base + (uint64_t)WORD_BYTES * below(launch->scatter_kib * 1024 / WORD_BYTES));
    putc('\n', file);
}

static void write_warp(FILE *file, const struct made_launch *launch, unsigned block, unsigned warp)
{
    const unsigned weight = launch->giant && block == launch->giant             ? 100
                            : launch->heavy_from && block >= launch->heavy_from ? 4
                                                                                : 1;
    const unsigned loops = weight * launch->loops + below(launch->more_loops + 1);
    const uint64_t number = (uint64_t)block * WARPS + warp;
    fprintf(file, "warp = %u\ninsts = %u\n", warp,
            3 + launch->is_fenced + launch->dropped_lanes + loops * (1 + launch->flops));
    fputs("0000 ffffffff 1 R2 S2R 0 0\n", file);
    for (unsigned loop = 0; loop < loops; loop++) {
        write_load(file, launch, (block < launch->cached_until ? 0 : number * launch->loops) + loop);
        for (unsigned i = 0; i < launch->flops; i++)
            fprintf(file, "%04x ffffffff 1 R7 FFMA 3 R6 R7 R7 0\n", 0x20 + 0x10 * i);
    }
    for (unsigned i = 0; i < launch->dropped_lanes; i++)
        fprintf(file, "1000 %08x 1 R7 FADD 2 R7 R7 0\n", ~(1U << below(LANES) | 1U << below(4)));
    if (launch->is_fenced)
        fputs("1010 ffffffff 0 MEMBAR.SC.GPU 0 0\n", file);
    fprintf(file, "1020 ffffffff 0 STG.E.SYS 2 R2 R7 4 1 0x%" PRIx64 " 4\n1030 ffffffff 0 EXIT 0 0\n",
            HEAP + 1024 * launch->output + number * LANES * WORD_BYTES);
}

void application_launch(struct made_launch launch)
{
    const char *name = text_of("kernel-%u.traceg", ++launches);
    fprintf(list, "%s\n", name);
    FILE *file = fopen(scratch_path(name), "we");
    fprintf(
        file,
        "-kernel name = step%u\n-kernel id = %u\n-grid dim = (%u,1,1)\n-block dim = (%u,1,1)\n-shmem = 0\n-nregs = 16\n"
        "-binary version = 70\n-cuda stream id = 0\n-accelsim tracer version = 3\n\n",
        launch.code, launches, launch.blocks, WARPS * LANES);
    for (unsigned block = 0; block < launch.blocks; block++) {
        fprintf(file, "#BEGIN_TB\nthread block = %u,0,0\n", block);
        for (unsigned warp = 0; warp < WARPS; warp++)
            write_warp(file, &launch, block, warp);
        fputs("#END_TB\n", file);
    }
    cr_assert_eq(fclose(file), 0);
}

static void assert_both_have(int near, const char *table, const char *sums, const char *keys)
{
    const char *query = "SELECT %s, %s FROM %s WHERE run_id = %d GROUP BY %s";
    assert_row(APPLICATION_DB,
               text_of("%s EXCEPT %s", text_of(query, keys, sums, table, near - 1, keys),
                       text_of(query, keys, sums, table, near, keys)),
               "");
}

static void assert_adds_up(int run)
{
    assert_row(APPLICATION_DB,
               text_of("SELECT abs(sum(i.energy_j) / r.energy_j - 1) < 1e-9, sum(i.cycles) = r.cycles, "
                       "sum(i.warp_insts) = r.warp_insts,"
                       " abs((SELECT sum(energy_j) FROM kernel_power WHERE run_id = r.run_id) / r.energy_j - 1) < 1e-9,"
                       " (SELECT sum(cycles) FROM kernels WHERE run_id = r.run_id) = r.cycles"
                       " FROM runs r JOIN intervals i USING (run_id) WHERE run_id = %d",
                       run),
               "1|1|1|1|1");
    assert_row(
        APPLICATION_DB,
        text_of("SELECT kernel_id FROM kernel_counters JOIN kernels k USING (run_id, kernel_id) WHERE run_id = %d AND"
                " counter IN (SELECT counter FROM counters WHERE unit = 'slots') GROUP BY kernel_id HAVING sum(value) "
                "!= 2 * 4 * k.cycles",
                run),
        "");
}

struct comparison application_compare(const char *trace, const char *percent)
{
    APPLICATION_RUN(trace, "--label", "exact");
    APPLICATION_RUN(trace, "--tolerance", percent);
    const char *db = APPLICATION_DB;
    const int near = (int)sql_number(db, "SELECT max(run_id) FROM runs");
    assert_both_have(near, "kernels", "warp_insts, thread_insts, blocks, position", "kernel_id");
    assert_both_have(near, "instructions", "warp_insts, thread_insts", "code_id, instruction_id");
    assert_adds_up(near);
    return (struct comparison){
        sql_number(db, text_of("SELECT 100 * max(abs(1.0 * n.cycles / e.cycles - 1), abs(n.energy_j / e.energy_j - 1))"
                               " FROM runs n, runs e WHERE n.run_id = %d AND e.run_id = %d",
                               near, near - 1)),
        sql_number(db, text_of("SELECT error_bound_percent FROM runs WHERE run_id = %d", near)),
        sql_number(db, text_of("SELECT total(reused_blocks) / sum(blocks) FROM kernels WHERE run_id = %d", near))};
}
