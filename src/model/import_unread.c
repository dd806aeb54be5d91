/* What becomes of the options that no translation reads. */
#include "base/decimal.h"
#include "base/numbers.h"
#include "model/importer.h"
#include <fnmatch.h>
#include <math.h>
#include <string.h>

enum fate { HARMLESS, REFUSED, LACKED, FOR_A_COMMAND, UNKNOWN };

/* An option is harmless while its first number is in the range, which covers the configurations that upstream ships.
 * Otherwise it meets the rule's fate. The first rule whose pattern matches the option's key holds. */
static const struct rule {
    const char *pattern;
    enum fate fate;
    const char *what;
    double least, most;
} rules[] = {
    {"*@(perfect|ideal)*|skip_l2|invalidate_l2", REFUSED, "such ideal or absent part", 0, 0},
    {"simd_model", REFUSED, "other way to reconverge", 1, 1},
    {"local_mem_map", REFUSED, "other layout of local memory", 1, 1},
    {"clock_gated_reg_file", REFUSED, "gating of the register file", 0, 0},
    {"l1_banks_byte_interleaving", REFUSED, "other interleaving of L1's banks", 32, 32},
    {"icnt_subnets", REFUSED, "network that requests and replies share", 2, 2},
    {"icnt_grant_cycles", REFUSED, "slower arbiter", 1, 1},
    {"icnt_@(in|out)_buffer_limit|dram_return_queue_size", REFUSED, "such short queues", 16, INFINITY},
    {"dram_partition_queues|n_cluster_ejection_buffer_size", REFUSED, "such short queues", 8, INFINITY},
    {"n_ldst_response_buffer_size", REFUSED, "such short queues", 2, INFINITY},
    {"operand_collector_num_units_@(gen|sp)", REFUSED, "shortage of operand collectors", 4, INFINITY},
    {"concurrent_@(mig|finegrain)|mps_sm_count", REFUSED, "partitioning of the GPU", 0, 0},

    /* Upstream's older GPUs have these. */
    {"max_insn_issue_per_warp", LACKED, "dual issue", 1, 1},
    {"shmem_warp_parts", LACKED, "shared memory that serves part of a warp at a time", 1, 1},
    {"coalesce_arch", LACKED, "coalescing by half-warps", 20, INFINITY},

    {"max_cycle", FOR_A_COMMAND, "give `run` --max-cycles", 0, 0},
    {"max_insn", FOR_A_COMMAND, "give `run` --max-insts, which counts by warps", 0, 0},
    {"max_?(completed_)cta", FOR_A_COMMAND, "give `run` --max-blocks", 0, 0},
    {"power_simulation_mode", FOR_A_COMMAND, "give `run` --hw-counters", 0, 0},
    {"accelwattch_xml_file", FOR_A_COMMAND, "name that file last, and its coefficients are imported", 0, 0},

    /* Logs and checks; the running of PTX, and what CUDA's API reports. */
    {.pattern = "visualizer_*|trace|trace_@(enabled|components|sampling_*)|*_stat?(s)|*_verbose|liveness_*|cflog_*|"
                "warpdistro_*|warp_issue_shader|deadlock_detect|mem_addr_test|power_*|steady_*|?(accel|gpu)wattch_*|"
                "hw_perf_*|dvfs_enabled"},
    {.pattern = "ptx_*|save_embedded_ptx|keep|checkpoint_*|resume_*|cdp_*|experimental_*|occupancy_sm_number|"
                "@(stack|heap)_size_limit|runtime_*_limit|ignore_resources_limitation|"
                "@(shmem|registers)_per_block|shmem_size?*|cache:dl1Pref*|num_cta_barriers"},

    /* Accel-Sim's inner workings, where ours stand in for them. */
    {.pattern = "*operand_collector*|opndcoll_model|pipeline_widths|inst_fetch_throughput|dual_issue_*|reg_bank_use_*|"
                "simt_core_sim_order|num_mem_units|n_regfile_gating_group|tex_cache:l1|l1_cache_write_ratio|"
                "l1_banks_hashing_function|shmem_limited_broadcast|icnt_arbiter_algo|mem_address_mask|perf_sim_memcpy"},

    /* Those that another option has overridden or switched off. */
    {.pattern = "max_concurrent_kernel|shmem_option|unified_l1d_size|adaptive_cache_config|inter_config_file|"
                "dram_@(scheduler|buswidth|burst_length|data_command_freq_ratio|dual_bus_interface|write_queue_size)|"
                "n_mem_per_ctrlr|cache:dl2_texture_only|tensor_core_avail|specialized_unit_[1-4]|"
                "trace_opcode_latency_initiation_@(tensor|spec_op_[1-4])"},

    {"*", UNKNOWN, NULL, 1, 0},
};

/* To Accel-Sim, a size of 0 is no limit. */
static bool is_in_range(const struct rule *rule, const char *value)
{
    char first[32];
    snprintf(first, sizeof first, "%.*s", (int)strcspn(value, ",:"), value);
    double number;
    return decimal_parse(first, '.', &number) &&
           ((number >= rule->least && number <= rule->most) || (number == 0 && isinf(rule->most)));
}

/* NULL if the option is harmless. */
static const struct rule *broken_rule(const struct accelsim_option *option)
{
    for (const struct rule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
        char alternatives[512];
        snprintf(alternatives, sizeof alternatives, "@(%s)", rule->pattern);
        if (fnmatch(alternatives, option->key, FNM_EXTMATCH) == 0)
            return rule->fate == HARMLESS || is_in_range(rule, option->value) ? NULL : rule;
    }
    return NULL;
}

struct name_list {
    char text[256];
};

/* The first few of the unread options that meet this fate, and how many more; "" if there is none. */
static struct name_list names_of(const struct accelsim_options *options, enum fate fate)
{
    enum { MOST_NAMED = 3 };
    struct name_list list = {""};
    size_t count = 0, length = 0;
    for (size_t i = 0; i < options->list.count; i++) {
        const struct accelsim_option *option = &options->list.items[i];
        const struct rule *rule = option->used ? NULL : broken_rule(option);
        if (!option->used && (rule ? rule->fate : HARMLESS) == fate && count++ < MOST_NAMED)
            length += (size_t)snprintf(list.text + length, sizeof list.text - length, "%s-%.60s", length ? ", " : "",
                                       option->name);
    }
    if (count > MOST_NAMED)
        snprintf(list.text + length, sizeof list.text - length, " and %zu more", count - MOST_NAMED);
    return list;
}

void import_check_unread(struct importer *in)
{
    for (size_t i = 0; i < in->options.list.count; i++) {
        in->latest = &in->options.list.items[i];
        const struct rule *rule = in->latest->used ? NULL : broken_rule(in->latest);
        if (rule && rule->fate == REFUSED)
            import_fail(in, "'%.60s' would change results, and the model has no %s; remove it to import the rest",
                        in->latest->value, rule->what);
        else if (rule && rule->fate == LACKED)
            import_lacks(in, rule->what);
    }
    const struct name_list unknown = names_of(&in->options, UNKNOWN);
    char what[sizeof unknown.text + 32];
    snprintf(what, sizeof what, "options of unknown meaning (%s)", unknown.text);
    if (*unknown.text)
        import_lacks(in, what);
}

void import_report_unread(const struct importer *in, const ww_listener *listener)
{
    if (*in->model->model_caveat)
        notify_warning(listener, "%s", in->model->model_caveat);
    for (size_t i = 0; i < in->options.list.count; i++) {
        const struct accelsim_option *option = &in->options.list.items[i];
        const struct rule *rule = option->used ? NULL : broken_rule(option);
        if (rule && rule->fate == FOR_A_COMMAND)
            notify_warning(listener, "-%s is no part of a machine: %s", option->name, rule->what);
    }
    const struct name_list harmless = names_of(&in->options, HARMLESS);
    if (*harmless.text)
        notify_warning(listener, "left out, as they change no result: %s", harmless.text);
}
