/* What Accel-Sim's options for caches, the crossbar and DRAM mean in our model. */
#include "base/numbers.h"
#include "base/text.h"
#include "model/derived.h"
#include "model/importer.h"
#include <ctype.h>
#include <fnmatch.h>
#include <limits.h>
#include <math.h>
#include <string.h>

enum { SECTOR_BYTES = 32, CACHE_LINE_BYTES = 128 };

/* The fields of a cache, as in S:4:128:64,L:T:m:L:L,A:512:8,16:0,32 */
enum {
    SETS = 1,
    LINE_BYTES,
    WAYS,
    REPLACEMENT,
    WRITE_POLICY,
    WRITE_ALLOCATE = 7,
    INDEXING,
    MISS_REGISTERS = 10,
    PORT_BYTES = 14
};

/* GPGPU-Sim 3 has no sectors, and so no first field. */
static unsigned cache_place(struct importer *in, const char *name, unsigned field)
{
    return isdigit((unsigned char)*import_text(in, name, NULL)) ? field - 1 : field;
}

static bool is_sectored(struct importer *in, const char *name)
{
    return *import_text(in, name, NULL) == 'S';
}

static double cache_number(struct importer *in, const char *name, unsigned field)
{
    return import_field(in, name, cache_place(in, name, field), NULL);
}

/* Any policy but the known ones is refused. */
static char cache_letter(struct importer *in, const char *name, unsigned field, const char *known)
{
    const unsigned place = cache_place(in, name, field);
    const char letter = import_letter(in, name, place, NULL);
    if (!letter || !strchr(known, letter))
        import_fail(in, "field %u must be one of the letters %s; the model has no other policy", place + 1, known);
    return letter;
}

static double cache_kib(struct importer *in, const char *name)
{
    return cache_number(in, name, SETS) * cache_number(in, name, LINE_BYTES) * cache_number(in, name, WAYS) / 1024;
}

/* A set of hundreds of ways is halved until it fits: its halves hit as often as the whole. */
static void import_data_cache(struct importer *in, const char *name, enum parameter_id ways_key,
                              enum parameter_id replacement_key, enum parameter_id mshrs_key)
{
    if (cache_number(in, name, LINE_BYTES) != CACHE_LINE_BYTES)
        import_fail(in, "a line must have %d bytes", CACHE_LINE_BYTES);
    double ways = cache_number(in, name, WAYS);
    while (ways > parameter_table[ways_key].most)
        ways = floor(ways / 2);
    import_put(in, ways_key, ways);
    import_put_text(in, replacement_key, cache_letter(in, name, REPLACEMENT, "LF") == 'F' ? "fifo" : "lru");
    import_put_nearest(in, mshrs_key, cache_number(in, name, MISS_REGISTERS));
}

/* Before -gpgpu_shmem_option, an adaptive cache had Volta's carve-outs. Kernels may opt in to all of
 * -gpgpu_shmem_size, so that is the last one. */
static void import_carveouts(struct importer *in)
{
    const double most_kib = ceil(NUMBER("gpgpu_shmem_size", "16384") / 1024);
    char list[MODEL_TEXT_BYTES] = "";
    if (NUMBER("gpgpu_adaptive_cache_config", "0")) {
        PUT_TEXT(shared_carveouts_kib, import_text(in, "gpgpu_shmem_option", "0,8,16,32,64,96"));
        const struct carveouts sizes = model_carveouts(in->model);
        if (!sizes.count)
            import_fail(in, "expected rising sizes in KiB");
        for (uint32_t i = 0; i < sizes.count && sizes.kib[i] < most_kib; i++)
            snprintf(list + strlen(list), sizeof list - strlen(list), "%u ", sizes.kib[i]);
    }
    snprintf(list + strlen(list), sizeof list - strlen(list), "%.15g", most_kib);
    PUT_TEXT(shared_carveouts_kib, list);
}

/* Only an adaptive L1 takes the room that shared memory leaves. Before -gpgpu_unified_l1d_size, the whole was the two
 * together. */
static void import_l1_size(struct importer *in, double cache_size_kib)
{
    const double shared_kib = ceil(NUMBER("gpgpu_shmem_size", "16384") / 1024);
    const double unified_kib = NUMBER("gpgpu_unified_l1d_size", "0");
    PUT(l1_unified, NUMBER("gpgpu_adaptive_cache_config", "0") != 0);
    if (!in->model->l1_unified)
        PUT(l1_size_kib, cache_size_kib);
    else
        PUT(l1_size_kib, unified_kib ? fmax(unified_kib, shared_kib) : cache_size_kib + shared_kib);
}

static void import_l1(struct importer *in)
{
    const char *const l1 = "gpgpu_cache:dl1";
    const bool has_l1 = strcmp(import_text(in, l1, "none"), "none") != 0;
    PUT(l1_unified, false);
    if (has_l1) {
        import_data_cache(in, l1, PARAMETER_l1_ways, PARAMETER_l1_replacement, PARAMETER_l1_miss_registers);
        const char policy = cache_letter(in, l1, WRITE_POLICY, "TEL");
        const bool allocates = cache_letter(in, l1, WRITE_ALLOCATE, "NWFL") != 'N';
        PUT_TEXT(l1_write_policy, policy != 'T' ? "evict" : allocates ? "through-allocate" : "through");
        import_l1_size(in, cache_kib(in, l1));
    }
    PUT(l1_caches_global_loads, !NUMBER("gpgpu_gmem_skip_L1D", "0") && has_l1);
    if (in->model->l1_caches_global_loads && !is_sectored(in, l1))
        import_lacks(in, "an L1 that fetches whole lines");
    PUT(l1_latency_cycles, NUMBER("gpgpu_l1_latency", "1") + L1_STAGES);
    const double ports = NUMBER("gpgpu_mem_unit_ports", "1");
    PUT_NEAREST(l1_tags_per_cycle, ports * NUMBER("gpgpu_l1_banks", "1"));
    PUT(l1_bytes_per_cycle, SECTOR_BYTES * in->model->l1_tags_per_cycle);
    PUT(l1_flush_between_kernels, NUMBER("gpgpu_flush_l1_cache", "0"));
}

static void import_other_sm_memories(struct importer *in)
{
    import_carveouts(in);
    PUT(shared_granule_bytes, 1);
    PUT(shared_banks, NUMBER("gpgpu_shmem_num_banks", "16"));
    PUT(shared_latency_cycles, NUMBER("gpgpu_smem_latency", "3") + PIPELINE_STAGES);
    PUT(shared_conflict_latency_cycles, 1);

    const bool both_perfect = NUMBER("gpgpu_perfect_inst_const_cache", "0");
    PUT(icache_perfect, NUMBER("perfect_instruction_cache", "0") || both_perfect);
    if (NUMBER("perfect_constant_cache", "0") || both_perfect)
        PUT(constant_miss_cycles, 0);
    if (import_has(in, "gpgpu_cache:il1"))
        PUT(icache_size_kib, ceil(cache_kib(in, "gpgpu_cache:il1")));
    if (import_has(in, "gpgpu_const_cache:l1"))
        PUT(constant_size_kib, ceil(cache_kib(in, "gpgpu_const_cache:l1")));
}

/* BookSim's file lies beside the configuration. Upstream's all describe one crossbar: a butterfly of a single stage. */
static void check_topology(struct importer *in)
{
    if (NUMBER("network_mode", "1") != 1 || !import_has(in, "inter_config_file"))
        return;
    const char *name = basename(import_text(in, "inter_config_file", NULL));
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", (int)(basename(in->path) - in->path), in->path, name);
    char *text = text_read(path, 1, &(ww_error){0});
    if (!text && fnmatch("config_*_islip.icnt", name, 0) != 0)
        import_lacks(in, "the network of -inter_config_file, which was not found");
    for (struct text_lines lines = text_lines(text ? text : ""); text_next_line(&lines);) {
        char line[64], topology[32];
        snprintf(line, sizeof line, "%.*s", (int)lines.length, lines.start);
        if (sscanf(line, " topology = %31[a-z0-9_]", topology) == 1 && strcmp(topology, "fly") != 0)
            import_fail(in, "its topology is '%s', but the only network here is a crossbar", topology);
    }
    free(text);
}

static void import_crossbar(struct importer *in)
{
    const double flit_bytes = NUMBER("icnt_flit_size", "32"); /* with 8 bytes of header, unless that leaves no sector */
    PUT(crossbar_flit_bytes, flit_bytes >= 40 ? flit_bytes - 8 : flit_bytes);
    PUT(crossbar_shared_replies, true);
    PUT(crossbar_request_flits_per_cycle, 1);
    PUT(crossbar_reply_flits_per_cycle, 1);
    PUT(crossbar_latency_cycles, CROSSBAR_STAGES);
}

/* What a slice can send. Accel-Sim's crossbars queue at their inputs, and so saturate at 2 - sqrt(2) of their flits
 * (Karol, Hluchyj and Morgan, 1987). */
static double crossbar_bytes_per_l2_cycle(const struct ww_model *model)
{
    return (2 - M_SQRT2) * model->crossbar_flit_bytes * model_clock_mhz(model, model->clock_crossbar_mhz) /
           model_clock_mhz(model, model->clock_l2_mhz);
}

static void import_l2_cache(struct importer *in, const char *l2, double slices)
{
    import_data_cache(in, l2, PARAMETER_l2_ways, PARAMETER_l2_replacement, PARAMETER_l2_miss_registers);
    PUT(l2_size_kib, cache_kib(in, l2) * slices);
    PUT(l2_fetch_bytes, is_sectored(in, l2) ? SECTOR_BYTES : CACHE_LINE_BYTES);
    PUT_TEXT(l2_indexing, cache_letter(in, l2, INDEXING, "LHPCX") == 'L' ? "linear" : "hashed");
    PUT_TEXT(l2_write_policy, cache_letter(in, l2, WRITE_POLICY, "BT") == 'B' ? "back" : "through");
    const char allocate = cache_letter(in, l2, WRITE_ALLOCATE, "NWFL");
    PUT_TEXT(l2_write_allocate, allocate == 'N' ? "none" : allocate == 'L' ? "lazy" : "fetch");
    const unsigned port = cache_place(in, l2, PORT_BYTES);
    const double port_bytes = import_letter(in, l2, port, NULL) ? import_field(in, l2, port, NULL) : 0;
    PUT(l2_bytes_per_cycle, fmin(port_bytes ? port_bytes : CACHE_LINE_BYTES, crossbar_bytes_per_l2_cycle(in->model)));
}

/* A slice of one line, which takes no stores, is as good as none. */
static void import_no_l2(struct importer *in, double slices)
{
    PUT(l2_ways, 1);
    PUT(l2_size_kib, ceil(slices * CACHE_LINE_BYTES / 1024));
    PUT_TEXT(l2_write_policy, "through");
    PUT_TEXT(l2_write_allocate, "none");
    PUT(l2_bytes_per_cycle, crossbar_bytes_per_l2_cycle(in->model));
}

static void import_l2(struct importer *in)
{
    const char *const l2 = "gpgpu_cache:dl2";
    const struct ww_model *model = in->model;
    PUT(dram_channels, NUMBER("gpgpu_n_mem", "8"));
    PUT(l2_slices_per_channel, NUMBER("gpgpu_n_sub_partition_per_mchannel", "1"));
    const double slices = model->dram_channels * model->l2_slices_per_channel;
    if (strcmp(import_text(in, l2, NULL), "none") == 0 || NUMBER("gpgpu_cache:dl2_texture_only", "0"))
        import_no_l2(in, slices);
    else
        import_l2_cache(in, l2, slices);
    PUT(l2_ideal, NUMBER("l2_ideal", "0"));
    /* -gpgpu_perf_sim_memcpy warms only addresses below 4 GiB, which no trace has. */
    PUT(l2_warmed_by_copies, false);
    PUT(l2_flush_between_kernels, NUMBER("gpgpu_flush_l2_cache", "0"));

    /* Our loads always pay L1's latency; one that skips Accel-Sim's L1 does not. Its delays are in core cycles. */
    const double counted = model->l1_caches_global_loads ? L1_STAGES : model->l1_latency_cycles;
    const double core_cycles = NUMBER("gpgpu_l2_rop_latency", "85") + L2_STAGES - 2 * CROSSBAR_STAGES - counted;
    PUT(l2_latency_cycles, fmax(core_cycles * model_clock_mhz(model, model->clock_l2_mhz) / model->clock_core_mhz, 1));
}

/* Either "nbk=16:CCD=1:..." in any order, or bare numbers in this order. */
static void import_dram_timing(struct importer *in)
{
    static const struct {
        const char *name;
        enum parameter_id id;
    } fields[] = {
        {"nbk", PARAMETER_dram_banks},         {"CCD", PARAMETER_dram_tccd_cycles},
        {"RRD", PARAMETER_dram_trrd_cycles},   {"RCD", PARAMETER_dram_trcd_cycles},
        {"RAS", PARAMETER_dram_tras_cycles},   {"RP", PARAMETER_dram_trp_cycles},
        {"RC", PARAMETER_dram_trc_cycles},     {"CL", PARAMETER_dram_cl_cycles},
        {"WL", PARAMETER_dram_wl_cycles},      {"CDLR", PARAMETER_dram_tcdlr_cycles},
        {"WR", PARAMETER_dram_twr_cycles},     {"nbkgrp", PARAMETER_dram_bank_groups},
        {"CCDL", PARAMETER_dram_tccdl_cycles}, {"RTPL", PARAMETER_dram_trtpl_cycles},
    };
    enum { FIRST_OPTIONAL = 11 };
    const char *const name = "gpgpu_dram_timing_opt";
    const char *const optional_fields = ":::::::::::1:0:0"; /* one bank group */
    const bool named = strchr(import_text(in, name, NULL), '=');
    for (unsigned i = 0; i < COUNT_OF(fields); i++) {
        const int place = named ? import_find_field(in, name, fields[i].name) : -1;
        if (!named)
            import_put(in, fields[i].id, import_field(in, name, i, optional_fields));
        else if (place >= 0)
            import_put(in, fields[i].id, import_field(in, name, (unsigned)place + 1, NULL));
        else if (i >= FIRST_OPTIONAL)
            import_put(in, fields[i].id, i == FIRST_OPTIONAL ? 1 : 0);
        else
            import_fail(in, "%s is missing", fields[i].name);
    }
    if (NUMBER("dram_elimnate_rw_turnaround", "0")) {
        PUT(dram_turnaround_cycles, 0);
        PUT(dram_tcdlr_cycles, 0);
    }
    PUT(dram_trefi_ns, 0);
}

/* In "dramid@8;...RRBBBCCCB.CCCSSSSS", 8 is the lowest channel bit, and C and S are the bits within a row. */
static void import_address_map(struct importer *in)
{
    const char *const name = "gpgpu_mem_addr_mapping";
    const char *bits = strchr(import_text(in, name, ""), ';');
    if (bits) {
        double row_bytes = 1;
        for (; *bits; bits++)
            row_bytes *= *bits == 'C' || *bits == 'S' ? 2 : 1;
        PUT(dram_row_bytes, row_bytes);
        PUT(dram_interleave_bytes, exp2(import_field(in, name, 1, NULL)));
    }
    PUT_TEXT(dram_channel_indexing, NUMBER("gpgpu_memory_partition_indexing", "0") ? "hashed" : "linear");
    PUT_TEXT(dram_bank_indexing, NUMBER("dram_bnk_indexing_policy", "0") ? "hashed" : "linear");
    PUT_TEXT(dram_bank_group_indexing, NUMBER("dram_bnkgrp_indexing_policy", "0") ? "low-bits" : "high-bits");
}

static void import_dram_bus(struct importer *in)
{
    if (NUMBER("gpgpu_simple_dram_model", "0")) { /* a channel moves one sector each cycle, or NUM in DEN cycles */
        PUT_TEXT(dram_scheduler, "simple");
        PUT(dram_transfers_per_cycle, NUMBER("gpgpu_simple_dram_service_rate_num", "1"));
        PUT(dram_burst_length, NUMBER("gpgpu_simple_dram_service_rate_den", "1"));
        PUT(dram_bus_bits, ceil(8.0 * 32 / in->model->dram_burst_length));
        return;
    }
    const double scheduler = NUMBER("gpgpu_dram_scheduler", "1");
    if (scheduler > 1)
        import_fail(in, "expected 0 for FIFO or 1 for FR-FCFS");
    PUT_TEXT(dram_scheduler, scheduler ? "fr-fcfs" : "fifo");
    PUT(dram_transfers_per_cycle, NUMBER("dram_data_command_freq_ratio", "2"));
    PUT(dram_burst_length, NUMBER("gpgpu_dram_burst_length", "4"));
    const double chips = NUMBER("gpgpu_n_mem_per_ctrlr", "1");
    PUT(dram_bus_bits, 8 * chips * NUMBER("gpgpu_dram_buswidth", "4"));
    PUT(dram_dual_command_bus, NUMBER("dram_dual_bus_interface", "0"));
}

static void import_dram_queues(struct importer *in)
{
    const struct ww_model *model = in->model;
    PUT(dram_latency_cycles,
        NUMBER("dram_latency", "30") * model_clock_mhz(model, model->clock_dram_mhz) / model->clock_core_mhz);
    const double entries = NUMBER("gpgpu_frfcfs_dram_sched_queue_size", "0"); /* 0 is no limit */
    PUT_NEAREST(dram_queue_entries, entries ? entries : INFINITY);
    PUT(dram_write_queue_entries, 0);
    if (NUMBER("dram_seperate_write_queue_enable", "0")) {
        PUT(dram_write_queue_entries, import_field(in, "dram_write_queue_size", 0, "32:28:16"));
        PUT(dram_write_high_watermark, import_field(in, "dram_write_queue_size", 1, "32:28:16"));
        PUT(dram_write_low_watermark, import_field(in, "dram_write_queue_size", 2, "32:28:16"));
    }
}

/* Whatever leaves L1 is answered at once. */
static void import_perfect_memory(struct importer *in)
{
    if (!NUMBER("gpgpu_perfect_mem", "0"))
        return;
    PUT(l2_ideal, true);
    PUT_NEAREST(l2_latency_cycles, 0);
    PUT_NEAREST(l2_atomic_cycles, 0);
    PUT_NEAREST(l2_bytes_per_cycle, INFINITY);
    PUT_NEAREST(crossbar_latency_cycles, 0);
    PUT_NEAREST(crossbar_request_flits_per_cycle, INFINITY);
    PUT_NEAREST(crossbar_reply_flits_per_cycle, INFINITY);
}

void import_memory(struct importer *in)
{
    import_l1(in);
    import_other_sm_memories(in);
    check_topology(in);
    import_crossbar(in);
    import_l2(in);
    import_dram_bus(in);
    import_dram_queues(in);
    import_dram_timing(in);
    import_address_map(in);
    import_perfect_memory(in);
}
