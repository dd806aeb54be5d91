#include "model/derived.h"
#include "model/import.h"
#include "model/parameters.h"
#include "support/program.h"
#include "support/scratch.h"
#include <criterion/criterion.h>

static struct ww_model model;
static ww_error error;
static const char *warnings = "";

static bool try_import(const char *second_file)
{
    const struct config_file files[] = {{"gpgpusim.config", file_text("tests/fixtures/accelsim.config")},
                                        {"trace.config", second_file}};
    return model_import(&model, files, 2, &(ww_listener){.context = &warnings, .warn = keep_warning}, &error);
}

static void import(const char *second_file)
{
    cr_assert(try_import(second_file), "%s", error.message);
}

static const char *refusal(const char *second_file)
{
    cr_assert_not(try_import(second_file));
    return error.message;
}

#define assert_value(key, expected) \
    cr_assert_str_eq(parameter_value(&parameter_table[PARAMETER_##key], &model).text, expected)

Test(import, geometry_carries_over)
{
    import("");
    assert_value(model_architecture, "75");
    assert_value(gpu_sms, "8");
    assert_value(crossbar_sms_per_port, "2");
    assert_value(sm_warps, "32");
    assert_value(sm_scheduler, "round-robin");
    assert_value(l1_size_kib, "96");
    assert_value(l1_write_policy, "through");
    assert_value(l2_size_kib, "64"); /* 16 sets of 8 lines in each of 4 slices */
    assert_value(l2_replacement, "fifo");
    assert_value(dram_interleave_bytes, "512");
    assert_value(dram_row_bytes, "1024");
    cr_assert_eq(model_dram_bytes_per_s(&model), 2 * 16 * 2 * 500e6);
}

Test(import, a_slice_has_the_rate_of_its_port_or_else_what_the_crossbar_lets_through)
{
    import("-gpgpu_clock_domains 1000:1000:1000:500 -icnt_flit_size 40");
    cr_assert_float_eq(model.l2_bytes_per_cycle, 0.586 * 32, 0.01);
    import("-gpgpu_clock_domains 1000:4000:1000:500 -icnt_flit_size 40");
    assert_value(l2_bytes_per_cycle, "64");
}

Test(import, the_energies_are_those_of_the_nearest_built_in_gpu)
{
    struct ww_model turing;
    cr_assert(model_load(&turing, "rtx2060", &error));
    import("");
    assert_value(power_energies, turing.power_energies);
    assert_value(power_curve, turing.power_curve);
}

Test(import, a_block_may_take_all_of_shared_memory)
{
    import("");
    assert_value(shared_carveouts_kib, "0 32 64");
}

Test(import, a_pipe_is_timed_by_trace_config_or_else_as_for_ptx)
{
    import("-trace_opcode_latency_initiation_sp 2,2");
    assert_value(fp32_lanes, "64");
    assert_value(fp32_latency_cycles, "7"); /* with the five fixed stages */
    import("");
    assert_value(fp32_lanes, "32");
    assert_value(fp32_latency_cycles, "11");
}

Test(import, delays_in_core_cycles_move_to_their_own_clocks)
{
    import("");
    assert_value(l2_latency_cycles, "300");
    assert_value(dram_latency_cycles, "50");
}

Test(import, both_spellings_of_dram_timing_give_one_model)
{
    import("");
    char *named = model_text(&model, &error);
    assert_value(dram_trc_cycles, "9");
    assert_value(dram_trtpl_cycles, "13");
    import("-gpgpu_dram_timing_opt 8:1:2:3:4:5:9:7:6:10:11:2:12:13");
    char *bare = model_text(&model, &error);
    cr_assert_str_eq(bare, named);
    free(named);
    free(bare);
}

Test(import, dram_timing_without_bank_groups_has_one)
{
    import("-gpgpu_dram_timing_opt 8:1:2:3:4:5:9:7:6:10:11");
    assert_value(dram_bank_groups, "1");
    import("-gpgpu_dram_timing_opt WR=11:nbk=8:CCD=1:RRD=2:RCD=3:RAS=4:RP=5:RC=9:CL=7:WL=6:CDLR=10");
    assert_value(dram_bank_groups, "1");
    assert_value(dram_twr_cycles, "11");
}

Test(import, simple_dram_moves_a_sector_each_cycle)
{
    import("-gpgpu_simple_dram_model 1 -gpgpu_dram_buswidth 2");
    cr_assert_eq(model_dram_bytes_per_s(&model), 2 * 32 * 500e6);
}

Test(import, the_harmless_options_take_one_line)
{
    import("-visualizer_enabled -trace_sampling_core -1 -gpgpu_dram_return_queue_size 192 -gpgpu_simd_model 1");
    cr_assert_str_eq(warnings, "left out, as they change no result: -gpgpu_shmem_per_block, -visualizer_enabled, "
                               "-trace_sampling_core and 2 more\n");
    assert_value(model_caveat, "");
}

Test(import, an_older_name_means_the_same_and_the_later_one_wins)
{
    import("-l1_latency 50 -smem_latency 40 -rop_latency 200 -gmem_skip_L1D 0 -dual_bus_interface 1 "
           "-memory_partition_indexing 2 -Seperate_Write_Queue_Enable 1");
    assert_value(l1_latency_cycles, "54");
    assert_value(shared_latency_cycles, "45");
    assert_value(l2_latency_cycles, "400");
    assert_value(dram_dual_command_bus, "true");
    assert_value(dram_channel_indexing, "hashed");
    assert_value(dram_write_queue_entries, "32");
}

Test(import, a_cache_string_of_release_3_has_no_sectors)
{
    import("-gpgpu_cache:dl2 64:128:8,F:B:m:W:L,A:32:4,4:0,8 -gpgpu_cache:il1 8:128:4,L:R:f:N:L,A:2:32,4");
    assert_value(l2_size_kib, "256");
    assert_value(l2_replacement, "fifo");
    assert_value(l2_miss_registers, "32");
    assert_value(l2_bytes_per_cycle, "8");
    assert_value(l2_fetch_bytes, "128");
    assert_value(icache_size_kib, "4");
}

Test(import, l1_keeps_its_size_with_hundreds_of_ways_and_grows_only_if_adaptive)
{
    import("-gpgpu_adaptive_cache_config 0 -gpgpu_cache:dl1 S:1:128:512,L:L:m:N:L,A:256:8,16:0,32");
    assert_value(l1_size_kib, "64");
    assert_value(l1_unified, "false");
    cr_assert_geq(model.l1_ways, 256);
    import("-gpgpu_unified_l1d_size 0");
    assert_value(l1_size_kib, "80"); /* 16 of cache and 64 of shared memory */
    assert_value(l1_unified, "true");
}

Test(import, a_figure_that_makes_no_difference_past_our_range_blocks_no_import)
{
    import("-gpgpu_runtime_stat 1 -gpgpu_frfcfs_dram_sched_queue_size 99999 -gpgpu_shader_cta 1000");
    assert_value(clock_sample_cycles, "10");
    assert_value(dram_queue_entries, "1024");
}

Test(import, perfect_memory_answers_at_once)
{
    import("-gpgpu_perfect_mem");
    assert_value(l2_ideal, "true");
    assert_value(l2_latency_cycles, "1");
}

Test(import, an_l2_for_textures_alone_holds_no_data)
{
    import("-gpgpu_cache:dl2_texture_only 1 -gpgpu_cache:dl2 16:256:8,L:B:m:W:L,A:16:4,4");
    assert_value(l2_size_kib, "1");
    assert_value(l2_write_allocate, "none");
}

Test(import, an_experiment_that_the_model_cannot_have_is_refused)
{
    assert_contains(refusal("-gpgpu_scheduler warp_limiting:2:1"), "no scheduler");
    assert_contains(refusal("\n-gpgpu_perfect_l1 1"), "trace.config:2: -gpgpu_perfect_l1");
    assert_contains(refusal("-gpgpu_operand_collector_num_units_gen 1"), "operand collectors");
    assert_contains(refusal("-icnt_in_buffer_limit 2"), "short queues");
    assert_contains(refusal("-gpgpu_dram_scheduler 4"), "FR-FCFS");
    assert_contains(refusal("-gpgpu_cache:dl1 S:4:64:32,L:T:m:N:L,A:128:8,16:0,32"), "128 bytes");
    assert_contains(refusal("-gpgpu_cache:dl1 S:4:128:32,L:B:m:N:L,A:128:8,16:0,32"), "field 6");
}

Test(import, a_network_other_than_a_crossbar_is_refused)
{
    scratch_file("net.icnt", "// topology = fly;\ntopology = mesh;\n");
    const struct config_file files[] = {{scratch_path("gpgpusim.config"), file_text("tests/fixtures/accelsim.config")},
                                        {"trace.config", "-inter_config_file net.icnt"}};
    cr_assert_not(model_import(&model, files, 2, NULL, &error));
    assert_contains(error.message, "topology is 'mesh'");
}

Test(import, a_forks_own_option_is_a_caveat_of_every_run)
{
    import("-my_prefetcher 1 -gpgpu_max_insn_issue_per_warp 2");
    assert_value(model_caveat, "the model lacks what its configuration has: dual issue, and options of unknown "
                               "meaning (-my_prefetcher)");
    char *text = model_text(&model, &error);
    const char *path = scratch_file("fork.ini", text);
    free(text);
    assert_contains(WARPWATT("run", "tests/cases/clean", "--model", path, "--db", scratch_path("r.db")).err,
                    "-my_prefetcher");
}

Test(import, a_limit_on_the_run_is_sent_to_its_option)
{
    import("-gpgpu_max_cycle 1000 -gpgpu_max_insn 0");
    assert_contains(warnings, "-gpgpu_max_cycle is no part of a machine: give `run` --max-cycles\n");
    cr_assert_null(strstr(warnings, "--max-insts"));
}

Test(import, boards_of_one_architecture_are_told_apart_by_their_size)
{
    import("-gpgpu_compute_capability_major 9 -gpgpu_compute_capability_minor 0 -gpgpu_n_clusters 66 -gpgpu_n_mem 40 "
           "-gpgpu_clock_domains 1000:1000:1000:2600");
    assert_value(power_energies, "h100-sxm");
    assert_value(power_limit_w, "0");
}

Test(import, a_bad_option_is_named_with_its_line)
{
    assert_contains(refusal("\n-gpgpu_n_mem many"), "trace.config:2: -gpgpu_n_mem: expected a number");
    assert_contains(refusal("-gpgpu_n_clusters 5000"), "trace.config:1: -gpgpu_n_clusters: gpu.sms is '10000'");
    assert_contains(refusal("-gpgpu_dram_timing_opt nbk=8"), "CCD is missing");
    assert_contains(refusal("-gpgpu_scheduler best"), "no scheduler");
    assert_contains(refusal("-a \"open\n"), "trace.config:1: a quotation mark");
    assert_contains(refusal("[model]"), "trace.config:1: expected an option");
}

Test(import, another_kind_of_file_is_refused)
{
    cr_assert_not(model_import(&model, &(struct config_file){"trace.config", "-trace x"}, 1, NULL, &error));
    assert_contains(error.message, "trace.config: has no -gpgpu_n_clusters");
}
