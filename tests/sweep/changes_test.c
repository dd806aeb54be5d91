/* Sweeps whose files change or are cut short, and whose jobs go to another cluster. */
#include "sweep/support.h"

#include <sys/stat.h>

#define DB scratch_path("sweep.db")
#define SWEEP(...) WARPWATT("sweep", "--db", DB, __VA_ARGS__)
#define CLOCKS "SELECT group_concat(clock_core_mhz) FROM (SELECT * FROM sweep_points ORDER BY clock_core_mhz)"

TestSuite(changes, .timeout = 600);

static const char *copy_kernel(const char *sample, const char *name)
{
    cr_assert_eq(system(text_of("zstd -dc %s > %s", sample, scratch_path(name))), 0);
    return scratch_path(name);
}

Test(changes, points_of_a_trace_that_has_changed_leave_the_sweep_and_stay_as_runs)
{
    const char *trace = copy_kernel("traces/sgemm/kernel-1.traceg.zst", "app.traceg");
    successful(SWEEP(trace, "--vary", "clock.core_mhz=800,1000"));
    successful(SWEEP(TINY, "--vary", "clock.core_mhz=900"));
    successful(SWEEP(trace, "--vary", "clock.core_mhz=1100"));
    assert_row(DB, CLOCKS, "800,900,1000,1100");
    copy_kernel(TINY, "app.traceg");
    assert_contains(SWEEP(trace, "--vary", "clock.core_mhz=1200").err, "drops 3 earlier points");
    assert_row(DB, CLOCKS, "900,1200");
    assert_row(DB, "SELECT count(*) FROM runs", "5");
}

Test(changes, so_do_those_of_a_model_file_that_has_changed)
{
    const char *model = scratch_file("mine.ini", "[model]\nformat = 1\nextends = gv100\n[gpu]\nsms = 4\n");
    successful(SWEEP(TINY, "--model", model, "--model", "gv100", "--vary", "clock.core_mhz=800"));
    scratch_file("mine.ini", "[model]\nformat = 1\nextends = gv100\n[gpu]\nsms = 8\n");
    successful(SWEEP(TINY, "--model", model, "--vary", "clock.core_mhz=900"));
    assert_row(DB, CLOCKS, "800,900");
    assert_row(DB, "SELECT model FROM sweep_points WHERE clock_core_mhz = 800", "gv100");
}

Test(changes, merging_joins_no_points_of_other_content_under_the_same_path)
{
    const char *trace = copy_kernel("traces/sgemm/kernel-1.traceg.zst", "app.traceg"),
               *other = scratch_path("other.db");
    WARPWATT_OK("sweep", trace, "--db", other, "--vary", "clock.core_mhz=800");
    successful(SWEEP(copy_kernel(TINY, "app.traceg"), "--vary", "clock.core_mhz=900"));
    assert_contains(WARPWATT("merge", other, "--db", DB).err, "join no sweep");
    assert_row(DB, CLOCKS, "900");
    assert_row(DB, "SELECT count(*) FROM runs", "2");
}

Test(changes, a_cut_trace_gives_partial_points_that_are_not_replayed_again)
{
    copy_kernel(TINY, "kernel-1.traceg");
    cr_assert_eq(
        system(text_of("head -c 2000 %s > %s", scratch_path("kernel-1.traceg"), scratch_path("kernel-2.traceg"))), 0);
    const char *list = scratch_file("kernelslist.g", "kernel-1.traceg\nkernel-2.traceg\n");
    cr_assert_eq(SWEEP(list, "--label", "whole", "--vary", "gpu.sms=1").status, 1);
    assert_contains(successful(SWEEP(list, "--keep-whole-kernels", "--vary", "gpu.sms=1,2")), "2 replayed");
    assert_contains(successful(SWEEP(list, "--keep-whole-kernels", "--vary", "gpu.sms=1,2")), "2 stored before");
    assert_contains(
        successful(SWEEP(list, "--keep-whole-kernels", "--vary", "gpu.sms=1", "--set", "power.voltage=0.9")),
        "1 priced again");
    assert_row(DB, "SELECT count(*), min(status), max(kernels), min(caveats) > 0 FROM run_summary", "3|partial|1|1");
    assert_contains(successful(SWEEP("--status")), "0 of 3 points complete, 3 partial, 0 failed");
}

static void mock(const char *name, const char *script)
{
    cr_assert_eq(chmod(scratch_file(name, text_of("#!/bin/sh\n%s\n", script)), 0755), 0);
}

Test(changes, jobs_on_another_cluster_are_seen_and_not_submitted_again)
{
    const char *calls = scratch_path("calls");
    mock("scontrol", "echo MaxArraySize = 100");
    mock("sbatch", text_of("echo \"$*\" >> %s; echo \"$(wc -l < %s);gpu\"", calls, calls));
    mock("squeue",
         "case \"$SQUEUE_PARTITION $*\" in ' '*--clusters=gpu*) printf 'CLUSTER: gpu\\n1 CD\\n1 RQ\\n';; esac");
    setenv("PATH", text_of("%s:%s", scratch_path(""), getenv("PATH")), 1);
    setenv("SQUEUE_PARTITION", "another", 1);
    successful(SWEEP(TINY, "--vary", "gpu.sms=1,2", "--slurm", "--sbatch=--clusters=cpu,gpu"));
    assert_contains(file_text(calls), "--clusters=cpu,gpu --clusters=gpu --dependency=afterany:1");
    assert_contains(SWEEP(TINY, "--vary", "gpu.sms=1,2", "--slurm").err, "scancel --clusters=gpu 1 2");
    assert_contains(successful(SWEEP("--status")), "1 running and 1 ended");
}
