/* Runs every example in the commands' help. */
#include "support/program.h"
#include "support/scratch.h"
#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

/* Makes the files that the examples name, and a database of three runs and a sweep. */
static const char users_files[] =
    "set -e\n"
    "for label in baseline other; do warpwatt run traces/sgemm --label $label; done\n"
    "warpwatt sweep traces/sgemm --vary gpu.sms=40\n"
    "warpwatt run traces/sgemm --label slow\n"
    "for day in monday tuesday; do warpwatt run traces/saxpy --db $day.db; done\n"
    "warpwatt pack traces/sgemm -o sgemm.wwt\n"
    "cp $SOURCE/tests/fixtures/accelsim.config gpgpusim.config\n"
    "echo '-trace_opcode_latency_initiation_sp 4,2' > trace.config\n"
    "printf 'run,watts\\nbaseline,110\\nslow,112\\n' > watts.csv\n"
    "printf 'name,cycles,fp_lanes\\nidle,500,0\\nbusy,500,900000\\n' > counters.csv\n"
    "printf 'name,cycles,fp_lanes,watts\\nidle,500,0,70\\nbusy,500,900000,110\\n' > counters-and-watts.csv\n"
    "printf 'trace,cycles\\ntraces/saxpy,12000\\ntraces/sgemm,13000\\n' > cycles.csv\n"
    "printf 'ID,Kernel Name,gpc__cycles_elapsed.max\\n0,sgemm_tiled,12000\\n' > ncu.csv\n"
    "printf 'Device,Kernel,Metric Name,Avg\\nV100,sgemm_tiled,inst_executed,416000\\n' > nvprof.csv\n"
    "printf 'name,first,last\\nproduct,1,1\\n' > layers.csv\n"
    "echo '{\"traceEvents\": [\n"
    " {\"ph\": \"X\", \"cat\": \"cpu_op\", \"name\": \"aten::mm\", \"pid\": 1, \"tid\": 1, \"ts\": 1, \"dur\": 9},\n"
    " {\"ph\": \"X\", \"cat\": \"cuda_runtime\", \"name\": \"cudaLaunchKernel\", \"pid\": 1, \"tid\": 1, \"ts\": 2,\n"
    "  \"dur\": 1, \"args\": {\"correlation\": 1}},\n"
    " {\"ph\": \"X\", \"cat\": \"kernel\", \"name\": \"sgemm_tiled\", \"pid\": 0, \"tid\": 7, \"ts\": 5, \"dur\": 8,\n"
    "  \"args\": {\"correlation\": 1}}]}' > profile.json\n";

static void run_in(const char *folder, const char *commands)
{
    const char *script = scratch_file("example.sh", text_of("SOURCE=$PWD; cd %s; PATH=.:$PATH\n%s", folder, commands));
    const int status = system(text_of("bash %s > /dev/null 2> %s", script, scratch_path("err")));
    cr_expect_eq(status, 0, "%s\n%s", commands, file_text(scratch_path("err")));
}

/* `make test-cuda` and `make test-slurm` run the like of these. */
static bool needs_other_programs(const char *example)
{
    return strstr(example, "warpwatt trace ") || strstr(example, "--slurm");
}

Test(examples, those_in_the_help_run, .timeout = 600)
{
    const char *start = scratch_path("start"), *folder = scratch_path("example");
    cr_assert_eq(system(text_of("mkdir %s && ln -s \"$PWD/traces\" \"$(realpath \"${WARPWATT:-build/warpwatt}\")\" %s",
                                start, start)),
                 0);
    run_in(start, users_files);

    int count = 0;
    const char *line = strstr(WARPWATT_OK("--help"), "Commands:\n");
    for (char name[32]; (line = strchr(line, '\n') + 1)[0] == ' ' && sscanf(line, "%31s", name) == 1;) {
        const char *rest = strstr(WARPWATT_OK(name, "--help"), "Examples:\n");
        while (*(rest = strchr(rest, '\n') + 1)) {
            const char *example = text_of("%.*s", (int)strcspn(rest, "\n"), rest);
            if (needs_other_programs(example))
                continue;
            cr_assert_eq(system(text_of("rm -rf %s && cp -r %s %s", folder, start, folder)), 0);
            run_in(folder, example);
            count++;
        }
    }
    cr_assert_gt(count, 30);
}
