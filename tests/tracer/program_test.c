#include "trace/reading.h"
#include <limits.h>
#include <unistd.h>
#include <warpwatt/tracer.h>

#define FIXTURE "tests/tracer/fixture"

struct traced {
    bool succeeded;
    int status;
    const char *path;
    ww_error error;
};

/* The arguments are those of host_program.c after its cubin, and end with NULL. */
static struct traced trace_with(ww_tracer_options options, const char *const *given)
{
    static int count;
    const char *arguments[4] = {FIXTURE "/scale.cubin"};
    for (options.argument_count = 1; *given; given++)
        arguments[options.argument_count++] = *given;
    setenv("PATH", text_of(FIXTURE ":%s", getenv("PATH")), 1);
    setenv("ASAN_OPTIONS", "verify_asan_link_order=0:detect_leaks=0:abort_on_error=1", 1);
    struct traced traced = {.path = options.output ? options.output : scratch_path(text_of("%d.wwt", count++))};
    options.program = options.program ? options.program : HOST_PROGRAM;
    options.output = traced.path;
    options.stand_in = STAND_IN;
    options.arguments = arguments;
    traced.succeeded = ww_trace_program(&options, &traced.status, &traced.error);
    return traced;
}

#define TRACE_WITH(options, ...) trace_with(options, (const char *const[]){__VA_ARGS__, NULL})
#define TRACE(...) TRACE_WITH((ww_tracer_options){0}, __VA_ARGS__)

static const char *path_of(struct traced traced)
{
    cr_assert(traced.succeeded, "%s", traced.error.message);
    cr_assert_eq(traced.status, 0);
    return traced.path;
}

static const char *refusal(struct traced traced)
{
    cr_assert_not(traced.succeeded);
    cr_assert_neq(access(traced.path, F_OK), 0);
    return text_of("%s", traced.error.message);
}

static const char *replayed(const char *path)
{
    const char *db = scratch_path("results.db");
    WARPWATT_OK("run", path, "--db", db, "--threads", "1");
    return db;
}

static const char *text_of_launch(const char *path, int number)
{
    return file_text(text_of("%s/kernel-%d.traceg", unpacked(path), number));
}

Test(tracer, a_program_computes_its_result_and_its_trace_replays_on_its_model)
{
    const char *db = replayed(path_of(TRACE_WITH((ww_tracer_options){.model = "rtx3070"}, "0")));
    cr_assert_str_eq(sql_text(db, "SELECT status, model FROM run_summary"), "complete|rtx3070");
    cr_assert_eq(sql_number(db, "SELECT warp_insts FROM instruction_profile WHERE opcode LIKE 'STG%'"), 2 * 8 * 3);
}

Test(tracer, the_same_command_gives_the_same_bytes_and_the_status_passes_through)
{
    const char *first = path_of(TRACE("0"));
    const struct traced second = TRACE("7");
    cr_assert(second.succeeded && second.status == 7);
    cr_assert_eq(file_size(first), file_size(second.path));
    cr_assert_arr_eq(file_text(first), file_text(second.path), file_size(first));
}

Test(tracer, unpacking_gives_what_nvbit_would_and_leaves_out_constant_addresses)
{
    const char *path = path_of(TRACE("0")), *text = text_of_launch(path, 1);
    assert_contains(text, "-accelsim tracer version = 5\n");
    assert_contains(text, " 03ffffff 0 STG.E.STRONG.SYS 2 R");
    assert_contains(text, " LDC 0 0 0 \n");
    assert_contains(file_text(text_of("%s/kernelslist.g", unpacked(path))), "MemcpyHtoD,0x");
}

static const struct instruction *find_instruction(const char *path, const char *opcode)
{
    ww_error error = {0};
    struct trace *trace = trace_open(path, NULL, &error);
    struct launch *launch = trace ? launch_open(trace, 1, &error) : NULL;
    struct block *block = NULL;
    cr_assert(launch && launch_next_block(launch, &block, &error), "%s", error.message);
    static const void *kept[8];
    static size_t kept_count;
    kept[kept_count++] = trace, kept[kept_count++] = launch; /* until the test ends */
    const uint32_t count = block->instruction_count;
    block_release(block);
    for (uint32_t i = 0; kept[0] && i < count; i++)
        if (strncmp(code_instruction(launch->code, i)->opcode, opcode, strlen(opcode)) == 0)
            return code_instruction(launch->code, i);
    cr_assert_fail("no %s", opcode);
    return NULL;
}

Test(tracer, an_instruction_has_its_details_which_packing_keeps)
{
    const char *path = packed(path_of(TRACE("0")));
    const struct instruction *load = find_instruction(path, "LDC"), *compare = find_instruction(path, "ISETP");
    cr_assert(load->has_addresses && !load->width_bytes);
    cr_assert_eq(load->source_line, 11);
    cr_assert_str_eq(load->detail->inlined, "scale.cu:5");
    cr_assert_eq(load->detail->constant >> CONSTANT_BANK_SHIFT, 3);
    cr_assert_neq(load->detail->control.write_scoreboard, NO_SCOREBOARD);
    cr_assert_str_eq(load->detail->file->text, file_text(FIXTURE "/scale.cu"));
    cr_assert_eq(compare->detail->predicate_writes, 1);
}

Test(tracer, the_profile_shows_source_with_no_option)
{
    const char *db = replayed(path_of(TRACE("0")));
    assert_contains(WARPWATT_OK("report", "source", "--db", db), "factor_of(data[i])");
    assert_contains(WARPWATT_OK("report", "instructions", "--db", db, "--format", "csv"), "ISETP.GE.AND P0, PT");
    const char *edited = scratch_file("scale.cu", "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\nthe user's own line\n12\n");
    assert_contains(WARPWATT_OK("report", "source", "--db", db, "--source", edited), "the user's own line");
}

Test(tracer, a_listing_gives_the_details_to_a_text_trace)
{
    const char *text = unpacked(path_of(TRACE("0"))), *listed = scratch_path("listed.wwt");
    WARPWATT_OK("pack", text, "--listing", FIXTURE "/scale.sass", "-o", listed);
    cr_assert_str_eq(find_instruction(listed, "LDC")->detail->inlined, "scale.cu:5");
    cr_assert_str_eq(text_of_launch(listed, 1), text_of_launch(text, 1));
    assert_contains(WARPWATT("pack", "traces/saxpy", "--listing", FIXTURE "/scale.sass", "-o", listed).err,
                    "scale.sass: lists none of the trace's kernels");
    assert_contains(WARPWATT("pack", text, "--listing", FIXTURE "/scale.cu", "-o", listed).err, "nvdisasm -c -gi -hex");
}

Test(tracer, launches_know_what_they_wait_for)
{
    const char *path = path_of(TRACE("streams"));
    const char *const masks[] = {"0x0", "0x0", "0x2", "0x7"};
    for (int i = 0; i < 4; i++)
        assert_contains(text_of_launch(path, i + 1), text_of("-waits for = %s\n", masks[i]));
}

Test(tracer, launches_that_are_not_chosen_still_run)
{
    const char *path = path_of(TRACE_WITH((ww_tracer_options){.kernels = "3"}, "streams"));
    cr_assert_str_eq(sql_text(replayed(path), "SELECT group_concat(traced_id) FROM kernels"), "3");
    assert_contains(refusal(TRACE_WITH((ww_tracer_options){.kernels = "gemm"}, "0")), "--kernels gemm");
}

Test(tracer, a_block_too_long_for_memory_is_traced_whole)
{
    const char *path = path_of(TRACE("0", "1", "60000"));
    assert_contains(WARPWATT_OK("info", path, "--show", "opcodes", "--format", "csv"), "480000");
}

Test(tracer, what_cannot_go_on_stops_with_its_cause)
{
    assert_contains(refusal(TRACE("lacking")), "calls cuGraphCreate, which warpwatt lacks");
    assert_contains(refusal(TRACE("overrun")), "scale.cu:11");
    assert_contains(refusal(TRACE("idle")), "launched no kernel");
    assert_contains(refusal(TRACE_WITH((ww_tracer_options){.model = "h100-sxm"}, "0")), "build it with -arch=sm_90");
    assert_contains(refusal(TRACE_WITH((ww_tracer_options){.model = "gtx1080"}, "0")), "from sm_70 on");
    assert_contains(refusal(TRACE_WITH((ww_tracer_options){.program = "README.md"}, "0")), "neither a program nor");
    const struct traced crashed = TRACE("crash");
    assert_contains(refusal(crashed), "ended by a signal");
    cr_assert_eq(crashed.status, 137);
}

Test(tracer, a_missing_compiler_is_named_and_no_other_file_is_replaced)
{
    const char *notes = scratch_file("notes.txt", "what a user has written");
    assert_contains(TRACE_WITH((ww_tracer_options){.output = notes}, "0").error.message, "is not a packed trace");
    setenv("PATH", "", 1);
    assert_contains(refusal(TRACE_WITH((ww_tracer_options){.program = FIXTURE "/scale.cu"}, "0")),
                    "nvcc is not on PATH");
}
