/* What each of Accel-Sim's options means in our model. Where an option is absent, Accel-Sim's default stands in. */
#include "model/import.h"

#include "base/numbers.h"
#include "base/text.h"
#include "model/derived.h"
#include "model/importer.h"
#include "model/load.h"
#include <math.h>
#include <string.h>

/* Older releases have no compute capability, but name the newest PTX that the GPU takes. */
static double architecture_of(struct importer *in)
{
    const double newest_ptx = NUMBER("gpgpu_ptx_force_max_capability", "0");
    if (newest_ptx && !import_has(in, "gpgpu_compute_capability_major"))
        return newest_ptx;
    return 10 * NUMBER("gpgpu_compute_capability_major", "7") + NUMBER("gpgpu_compute_capability_minor", "0");
}

static void import_chip(struct importer *in)
{
    const double clusters = NUMBER("gpgpu_n_clusters", NULL), cluster_sms = NUMBER("gpgpu_n_cores_per_cluster", "3");
    PUT(crossbar_sms_per_port, cluster_sms);
    PUT(gpu_sms, NUMBER("gpgpu_n_clusters", NULL) * cluster_sms);
    PUT(model_architecture, architecture_of(in));
    PUT(clock_core_mhz, import_field(in, "gpgpu_clock_domains", 0, NULL));
    PUT(clock_crossbar_mhz, import_field(in, "gpgpu_clock_domains", 1, NULL));
    PUT(clock_l2_mhz, import_field(in, "gpgpu_clock_domains", 2, NULL));
    PUT(clock_dram_mhz, import_field(in, "gpgpu_clock_domains", 3, NULL));
    PUT_NEAREST(clock_sample_cycles, NUMBER("gpgpu_runtime_stat", "10000"));
    if (NUMBER("gpgpu_concurrent_kernel_sm", "0"))
        PUT_NEAREST(gpu_concurrent_kernels, NUMBER("gpgpu_max_concurrent_kernel", "32"));

    PUT(launch_latency_cycles, NUMBER("gpgpu_kernel_launch_latency", "0"));
    PUT(launch_repeat_latency_cycles, in->model->launch_latency_cycles);
    const double least_cycles = parameter_table[PARAMETER_launch_block_latency_cycles].least;
    PUT(launch_block_latency_cycles, fmax(NUMBER("gpgpu_TB_launch_latency", "0"), least_cycles));
    PUT(launch_blocks_per_cycle, clusters);
    PUT(launch_warp_interval_cycles, 0);
}

static void import_scheduler(struct importer *in)
{
    const char *policy = import_text(in, "gpgpu_scheduler", "gto");
    if (strcmp(policy, "lrr") == 0 || strcmp(policy, "rrr") == 0) {
        PUT_TEXT(sm_scheduler, "round-robin");
    } else if (strcmp(policy, "gto") == 0) {
        PUT_TEXT(sm_scheduler, "greedy-oldest");
    } else if (strstr(policy, "two_level_active")) {
        PUT_TEXT(sm_scheduler, "two-level");
        PUT(sm_two_level_warps, import_field(in, "gpgpu_scheduler", 1, NULL));
    } else {
        import_fail(in, "there is no scheduler '%.60s' here; use lrr, gto or two_level_active", policy);
    }
}

static void import_sm(struct importer *in)
{
    import_scheduler(in);
    PUT(sm_schedulers, NUMBER("gpgpu_num_sched_per_core", "1"));
    PUT(sm_warps, NUMBER("gpgpu_shader_core_pipeline", "1024:32") / 32);
    if (import_field(in, "gpgpu_shader_core_pipeline", 1, "1024:32") != 32)
        import_fail(in, "a warp must have 32 threads");
    PUT_NEAREST(sm_blocks, NUMBER("gpgpu_shader_cta", "32"));
    PUT(sm_registers, NUMBER("gpgpu_shader_registers", "8192"));
    PUT(sm_register_granule, 4 * 32);
    const double sub_cores = NUMBER("gpgpu_sub_core_model", "0") ? in->model->sm_schedulers : 1;
    PUT_NEAREST(sm_register_banks, fmax(NUMBER("gpgpu_num_reg_banks", "8") / sub_cores, 1));
    PUT_NEAREST(sm_register_bank_ports, NUMBER("gpgpu_reg_file_port_throughput", "1"));
    PUT(sm_register_reuse, false);
    PUT(sm_clock_gated_lanes, NUMBER("gpgpu_clock_gated_lanes", "0"));

    /* A configuration gives no cost for these. */
    PUT(sm_predicate_latency_cycles, 0);
    PUT(sm_barrier_latency_cycles, 1);
    PUT(branch_latency_cycles, 1);
    PUT(branch_taken_latency_cycles, 1);
    PUT(branch_divergence_latency_cycles, 1);
    PUT(lsu_fence_latency_cycles, 1);
    PUT(lsu_address_interval_cycles, 1);
    PUT(lsu_interval_cycles, 1);
    PUT(l1_interval_cycles, 1);
    PUT(l1_hits_pass_misses, true);
}

struct pipe {
    double lanes, interval_cycles, latency_cycles;
    bool is_for_ptx;
};

/* A pipe's timing is trace.config's. Without that file it is the figure for PTX, for an add. */
static struct pipe pipe_of(struct importer *in, const char *trace_kind, const char *ptx_kind, double units)
{
    char name[64], latency_name[64], interval_name[64];
    snprintf(name, sizeof name, "trace_opcode_latency_initiation_%s", trace_kind);
    snprintf(latency_name, sizeof latency_name, "ptx_opcode_latency_%s", ptx_kind);
    snprintf(interval_name, sizeof interval_name, "ptx_opcode_initiation_%s", ptx_kind);
    const bool traced = import_has(in, name);
    const double latency = traced ? import_field(in, name, 0, NULL) : NUMBER(latency_name, "4");
    const double interval = fmax(traced ? import_field(in, name, 1, NULL) : NUMBER(interval_name, "1"), 1);
    return (struct pipe){fmax(32 * units / interval, 1), interval, latency + PIPELINE_STAGES, !traced};
}

/* The pipe of the specialized unit with this name, if there is one. */
static struct pipe specialized_pipe(struct importer *in, const char *unit_name, struct pipe otherwise)
{
    for (int number = 1; number <= 8; number++) {
        char name[32], kind[32];
        snprintf(name, sizeof name, "specialized_unit_%d", number);
        snprintf(kind, sizeof kind, "spec_op_%d", number);
        if (import_has(in, name) && import_find_field(in, name, unit_name) >= 0 && NUMBER(name, NULL))
            return pipe_of(in, kind, kind, import_field(in, name, 1, NULL));
    }
    return otherwise;
}

/* Accel-Sim gives every MMA one interval. We take it to be that of the architecture's usual shape. */
static double usual_mma_fma(uint32_t architecture, const struct pipe *pipe)
{
    if (pipe->is_for_ptx)
        return 16 * 16 * 16;
    if (architecture < 75)
        return 256; /* one step of HMMA.884 */
    return architecture == 75 ? 16 * 8 * 8 : 16 * 8 * 16;
}

static void import_pipes(struct importer *in)
{
    const double sp_units = NUMBER("gpgpu_num_sp_units", "1"), int_units = NUMBER("gpgpu_num_int_units", "0");
    const double sfu_units = NUMBER("gpgpu_num_sfu_units", "1"), dp_units = NUMBER("gpgpu_num_dp_units", "0");

    /* Its integer pipe also multiplies, converts, reads special registers and loads constants. */
    const struct pipe integer = pipe_of(in, "int", "int", int_units ? int_units : sp_units);
    PUT(int_lanes, integer.lanes);
    PUT(int_multiply_lanes, integer.lanes);
    PUT(convert_lanes, integer.lanes);
    PUT(int_latency_cycles, integer.latency_cycles);
    PUT(int_multiply_latency_cycles, integer.latency_cycles);
    PUT(convert_latency_cycles, integer.latency_cycles);
    PUT(sm_special_register_latency_cycles, integer.latency_cycles);
    PUT(constant_latency_cycles, integer.latency_cycles);

    const struct pipe single = pipe_of(in, "sp", "fp", sp_units);
    PUT(fp32_lanes, single.lanes);
    PUT(fp16_lanes, single.lanes);
    PUT(fp32_latency_cycles, single.latency_cycles);
    PUT(fp16_latency_cycles, single.latency_cycles);

    const struct pipe fp64 = pipe_of(in, "dp", "dp", dp_units ? dp_units : sfu_units);
    PUT(fp64_lanes, fp64.lanes);
    PUT(fp64_latency_cycles, fp64.latency_cycles);

    const struct pipe sfu = pipe_of(in, "sfu", "sfu", sfu_units);
    PUT(sfu_lanes, sfu.lanes);
    PUT(sfu_latency_cycles, sfu.latency_cycles);

    PUT(branch_interval_cycles, specialized_pipe(in, "BRA", integer).interval_cycles);
    const struct pipe texture = specialized_pipe(in, "TEX", integer);
    PUT(texture_lanes, texture.lanes);
    PUT(texture_latency_cycles, texture.latency_cycles);
    const struct pipe uniform = specialized_pipe(in, "UDP", integer);
    PUT(uniform_interval_cycles, uniform.interval_cycles);
    PUT(uniform_latency_cycles, uniform.latency_cycles);

    const struct pipe tensor = specialized_pipe(
        in, "TENSOR", pipe_of(in, "tensor", "tensor", fmax(NUMBER("gpgpu_num_tensor_core_units", "0"), 1)));
    PUT(tensor_fp16_fma_per_cycle, usual_mma_fma(in->model->model_architecture, &tensor) * tensor.lanes / 32);
    PUT(tensor_latency_cycles, fmax(tensor.latency_cycles - tensor.interval_cycles, 0));
}

static double ratio_apart(double a, double b)
{
    return fabs(log(a / b));
}

/* The architecture decides, since it fixes the process; then the number of SMs, and DRAM's bandwidth. */
static double board_distance(const struct ww_model *board, const struct ww_model *model)
{
    return 100 * fabs((double)board->model_architecture - model->model_architecture) +
           ratio_apart(board->gpu_sms, model->gpu_sms) +
           ratio_apart(model_dram_bytes_per_s(board), model_dram_bytes_per_s(model));
}

/* A configuration has no energies: they are those of the built-in GPU that is nearest to it. That board's idle power
 * and limit are its own, and stay unknown. */
static void import_power(struct importer *in)
{
    double least = INFINITY;
    struct ww_model board;
    for (const struct asset *asset = NULL; !in->failed && (asset = next_built_in_model(asset));) {
        in->failed = !model_parse(&board, asset->path, asset->text, in->error);
        if (in->failed || board.model_machine != MACHINE_NVIDIA || board_distance(&board, in->model) >= least)
            continue;
        least = board_distance(&board, in->model);
        PUT_TEXT(power_energies, board.power_energies);
        PUT_TEXT(power_curve, board.power_curve);
    }
    PUT_NEAREST(power_steady_w, import_field(in, "steady_state_definition", 0, "8:4"));
    PUT_NEAREST(power_steady_intervals, import_field(in, "steady_state_definition", 1, "8:4"));
}

bool model_import(struct ww_model *model, const struct config_file *files, size_t count, const ww_listener *listener,
                  ww_error *error)
{
    static void (*const steps[])(struct importer *) = {import_chip,   import_sm,    import_pipes,
                                                       import_memory, import_power, import_check_unread};
    struct importer importer = {.model = model, .path = files->path, .error = error};
    model_defaults(model);
    import_put_text(&importer, PARAMETER_model_description, "Imported from an Accel-Sim configuration");
    for (size_t i = 0; i < count && !importer.failed; i++)
        importer.failed = !accelsim_options_parse(&importer.options, files[i].path, files[i].text, error);
    for (size_t i = 0; i < COUNT_OF(steps) && !importer.failed; i++)
        steps[i](&importer);
    const bool imported =
        !importer.failed && (model_check(model, error) || fail_again_at(error, files->path, 0, "%s", error->message));
    if (imported)
        import_report_unread(&importer, listener);
    accelsim_options_free(&importer.options);
    return imported;
}

ww_model *ww_model_import(const char *gpgpusim_config, const char *trace_config, const ww_listener *listener,
                          ww_error *error)
{
    enum { LIMIT_MIB = 1 };
    char *first = text_read(gpgpusim_config, LIMIT_MIB, error);
    char *second = first && trace_config ? text_read(trace_config, LIMIT_MIB, error) : NULL;
    const struct config_file files[] = {{gpgpusim_config, first}, {trace_config, second}};
    ww_model *model = malloc(sizeof *model);
    if (!first || (trace_config && !second) ||
        !(model ? model_import(model, files, trace_config ? 2 : 1, listener, error) : fail_memory(error))) {
        free(model);
        model = NULL;
    }
    free(first);
    free(second);
    return model;
}
