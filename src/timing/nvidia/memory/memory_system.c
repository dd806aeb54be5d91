/* Puts the crossbar and the partitions together, and does what happens to them between kernels. */
#include "timing/nvidia/memory/memory_system.h"

#include "base/error.h"
#include "timing/nvidia/memory/l2.h"
#include "timing/nvidia/memory/touch.h"
#include <math.h>
#include <stdlib.h>

struct memory_system {
    struct crossbar crossbar;
    struct partition *partitions;
    struct instance mapping;
    double core_mhz;
    struct ww_model model;
    struct arena arena;
};

static void set_clock(struct memory_system *memory, double core_mhz)
{
    const struct ww_model *model = &memory->model;
    memory->core_mhz = core_mhz;
    crossbar_set_clock(&memory->crossbar, model, core_mhz);
    for (uint32_t i = 0; i < model->dram_channels; i++)
        partition_set_clock(&memory->partitions[i], model, core_mhz);
}

static bool build(struct memory_system *memory, const struct ww_model *model, uint32_t workers, uint32_t kernel_slots)
{
    memory->model = *model;
    memory->partitions = arena_allocate(&memory->arena, model->dram_channels, sizeof *memory->partitions);
    if (!memory->partitions || !crossbar_init(&memory->crossbar, &memory->arena, model, workers, kernel_slots))
        return false;
    const struct module_host host = {.model = model, .arena = &memory->arena};
    if (!instance_create(&memory->mapping, &host, model->dram_mapping, 0))
        return false;
    memory->crossbar.map.module = memory->mapping.module ? &memory->mapping : NULL;
    for (uint32_t i = 0; i < model->dram_channels; i++)
        if (!partition_init(&memory->partitions[i], &memory->arena, model, &memory->crossbar, i))
            return false;
    set_clock(memory, model->clock_core_mhz);
    memory_time_refresh(memory, 0, 0);
    return true;
}

struct memory_system *memory_create(const struct ww_model *model, uint32_t workers, uint32_t kernel_slots,
                                    ww_error *error)
{
    struct memory_system *memory = calloc(1, sizeof *memory);
    if (memory && build(memory, model, workers, kernel_slots))
        return memory;
    memory_destroy(memory);
    (void)fail_memory(error);
    return NULL;
}

void memory_destroy(struct memory_system *memory)
{
    if (!memory)
        return;
    for (uint32_t i = 0; memory->partitions && i < memory->model.dram_channels; i++)
        l2_free(&memory->partitions[i]);
    crossbar_free(&memory->crossbar);
    arena_free(&memory->arena);
    free(memory);
}

uint32_t memory_lookahead(const struct memory_system *memory)
{
    return (uint32_t)min_u64(memory->crossbar.round_trip_ticks / CYCLE_TICKS, LONGEST_WINDOW_CYCLES);
}

uint32_t memory_sms_per_port(const struct memory_system *memory)
{
    return memory->crossbar.sms_per_port;
}

uint32_t memory_partition_count(const struct memory_system *memory)
{
    return memory->crossbar.map.channels.places;
}

bool memory_port_has_answers(const struct memory_system *memory, uint32_t port)
{
    return crossbar_port_is_busy(&memory->crossbar, port);
}

struct memory_answers memory_receive(struct memory_system *memory, struct memory_worker *worker, uint32_t port,
                                     uint64_t until)
{
    return crossbar_receive(&memory->crossbar, worker->index, port, until);
}

uint32_t memory_send(struct memory_system *memory, struct memory_request *request)
{
    return crossbar_send(&memory->crossbar, request);
}

void memory_depart(struct memory_system *memory, struct memory_worker *worker, uint32_t port, uint64_t until)
{
    crossbar_depart(&memory->crossbar, worker->index, port, until);
}

uint32_t memory_busy_partitions(struct memory_system *memory, uint32_t *partitions)
{
    uint32_t count = 0;
    for (uint32_t i = 0, total = memory_partition_count(memory); i < total; i++) {
        partitions[count] = i;
        count += exchange_is_busy(&memory->crossbar.to_partitions, i);
    }
    return count;
}

void memory_serve(struct memory_system *memory, struct memory_worker *worker, uint32_t partition, uint64_t until)
{
    partition_serve(&memory->partitions[partition], worker, until);
}

bool memory_has_failed(const struct memory_system *memory)
{
    return memory->crossbar.has_failed;
}

void memory_collect(struct memory_system *memory, uint32_t kernel, union counters *sum, union counters *channels)
{
    crossbar_collect(&memory->crossbar, kernel, sum);
    for (uint32_t i = 0; i < memory_partition_count(memory); i++)
        partition_collect(&memory->partitions[i], kernel, sum, &channels[i]);
}

void memory_collect_latencies(struct memory_system *memory, uint32_t kernel, struct kernel_end_record *end)
{
    crossbar_collect_latencies(&memory->crossbar, kernel, end);
}

uint32_t memory_touch(struct memory_system *memory, uint64_t line, uint32_t sectors, bool is_write)
{
    const struct location home = address_locate(&memory->crossbar.map, physical_line(line));
    return l2_touch(&memory->partitions[home.channel], physical_line(line), home.line, sectors, is_write);
}

void memory_copy_from_host(struct memory_system *memory, uint64_t address, uint64_t bytes)
{
    if (!memory->model.l2_warmed_by_copies || !bytes)
        return;
    const uint64_t last = (address + min_u64(bytes - 1, ~address)) / LINE_BYTES;
    const uint64_t l2_lines = (uint64_t)memory->model.l2_size_kib * (1024 / LINE_BYTES);
    for (uint64_t line = last - min_u64(last - address / LINE_BYTES, l2_lines - 1); line <= last; line++) {
        const struct location home = address_locate(&memory->crossbar.map, physical_line(line));
        l2_warm(&memory->partitions[home.channel], line, home.line);
    }
}

uint64_t memory_drain(struct memory_system *memory, struct memory_worker *worker, uint32_t kernel, uint64_t cycle,
                      uint64_t until)
{
    uint64_t end = cycle;
    for (uint32_t i = 0; i < memory_partition_count(memory); i++)
        end = max_u64(end, partition_drain(&memory->partitions[i], worker, kernel, cycle, until));
    return end;
}

void memory_move_pages(struct memory_system *memory, uint32_t pages)
{
    memory->crossbar.map.first_line = pages * ((2 << 20) / LINE_BYTES);
}

void memory_time_refresh(struct memory_system *memory, uint64_t cycle, double lead)
{
    const uint32_t count = memory_partition_count(memory);
    for (uint32_t i = 0; i < count; i++)
        dram_time_refresh(memory->partitions[i].dram, cycle * CYCLE_TICKS, fmod(lead + (double)i / count, 1));
}

void memory_start_kernel(struct memory_system *memory, double core_mhz)
{
    if (core_mhz != memory->core_mhz)
        set_clock(memory, core_mhz);
    for (uint32_t i = 0; memory->model.l2_flush_between_kernels && i < memory_partition_count(memory); i++)
        cache_invalidate_all(&memory->partitions[i].tags);
}
