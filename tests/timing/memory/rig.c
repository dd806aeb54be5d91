#include "timing/memory/rig.h"

#include <criterion/criterion.h>
#include <string.h>

static struct rig the_rig;

void rig_set(struct ww_model *model, const char *settings)
{
    char *copy = strdup(settings), *rest = NULL;
    ww_error error = {0};
    for (char *setting = strtok_r(copy, " ", &rest); setting; setting = strtok_r(NULL, " ", &rest))
        cr_assert(model_set(model, setting, &error), "%s", setting);
    free(copy);
}

struct rig *rig_open(const char *settings)
{
    struct rig *rig = &the_rig;
    rig_close();
    model_defaults(&rig->model);
    rig_set(&rig->model, "gpu.sms=4 clock.core_mhz=1000 clock.crossbar_mhz=0 clock.l2_mhz=0 clock.dram_mhz=0 "
                         "crossbar.sms_per_port=1 crossbar.flit_bytes=32 crossbar.request_flits_per_cycle=1 "
                         "crossbar.reply_flits_per_cycle=1 crossbar.latency_cycles=10 crossbar.queue_entries=0 "
                         "l2.latency_cycles=20 l2.size_kib=1 l2.ways=2 l2.slices_per_channel=1 l2.indexing=linear "
                         "l2.bytes_per_cycle=32 l2.warmed_by_copies=true l2.flush_between_kernels=false "
                         "l2.write_allocate=lazy dram.channels=1 dram.channel_indexing=linear dram.scheduler=simple "
                         "dram.interleave_bytes=128 dram.latency_cycles=100");
    rig_set(&rig->model, settings);
    ww_error error = {0};
    rig->workers = 1;
    rig->memory = memory_create(&rig->model, RIG_WORKERS, RIG_KERNELS, &error);
    cr_assert_not_null(rig->memory);
    return rig;
}

void rig_close(void)
{
    memory_destroy(the_rig.memory);
    memset(&the_rig, 0, sizeof the_rig);
}

const struct memory_request *rig_send(struct rig *rig, struct memory_request request)
{
    cr_assert_lt(rig->sent, RIG_REQUESTS);
    request.sectors = request.sectors ? request.sectors : 1;
    rig->requests[rig->sent] = request;
    rig->flits += memory_send(rig->memory, &rig->requests[rig->sent]);
    return &rig->requests[rig->sent++];
}

/* Ports and partitions move from worker to worker, as they may in a replay. */
static void run_window(struct rig *rig, uint64_t until)
{
    struct memory_worker worker = {.sites = rig->sites};
    for (uint32_t port = 0; port * memory_sms_per_port(rig->memory) < rig->model.gpu_sms; port++) {
        worker.index = (uint32_t)(until + port) % rig->workers;
        const struct memory_answers answers = memory_receive(rig->memory, &worker, port, until);
        for (size_t i = 0; i < answers.count; i++) {
            if (answers.requests[i]->cycle < rig->now || answers.requests[i]->cycle >= until)
                cr_assert_fail("an answer came outside its window");
            rig->answered++;
        }
        memory_depart(rig->memory, &worker, port, until);
    }
    uint32_t busy[RIG_CHANNELS];
    for (uint32_t i = memory_busy_partitions(rig->memory, busy); i-- > 0;) {
        worker.index = (uint32_t)(until + i) % rig->workers;
        memory_serve(rig->memory, &worker, busy[i], until);
    }
    rig->now = until;
}

void rig_run(struct rig *rig)
{
    const uint64_t deadline = rig->now + 10000000;
    while (rig->answered < rig->sent && rig->now < deadline)
        run_window(rig, rig->now + (rig->window_cycles ? rig->window_cycles : memory_lookahead(rig->memory)));
    cr_assert_eq(rig->answered, rig->sent);
    for (uint32_t kernel = 0; kernel < RIG_KERNELS; kernel++) {
        struct memory_worker worker = {.sites = rig->sites};
        while (memory_drain(rig->memory, &worker, kernel, rig->now, rig->now) > rig->now)
            run_window(rig, rig->now + 1);
    }
    for (uint32_t kernel = 0; kernel < RIG_KERNELS; kernel++)
        memory_collect(rig->memory, kernel, &rig->kernels[kernel], rig->channels);
}

uint64_t rig_latency(struct rig *rig, struct memory_request request)
{
    request.cycle = rig->now + 200;
    const struct memory_request *sent = rig_send(rig, request);
    rig_run(rig);
    return sent->cycle - request.cycle;
}

struct rig *rig_warm(struct rig *rig)
{
    memory_copy_from_host(rig->memory, 0, UINT64_C(8) * LINE_BYTES);
    return rig;
}
