/* Runs a launch's clusters one after another, and starts more at once only when those that run must wait for them. */
#include "tracer/sass/lanes.h"

#include <fenv.h>
#include <sys/mman.h>

enum { MOST_CLUSTER_BLOCKS = 16, MOST_SHARED_BYTES = 1 << 20, PAGE_BYTES = 4096 };
/* Polling that changes nothing is a deadlock after this many instructions. A sleep counts as several. */
enum { MOST_IDLE_INSTRUCTIONS = 1 << 28, SLEEP_INSTRUCTIONS = 1 << 10 };

struct scheduler {
    struct machine *machine;
    struct cluster *resident, *spare;
    uint64_t resident_count, most_resident, started, total;
    /* As they were when all warps last waited. */
    uint64_t changes, effort, fingerprint;
};

#define FOR_EACH_WARP(warp, machine, cluster)                                                         \
    for (struct warp *warp = (cluster)->blocks[0].warps,                                              \
                     *warp##_end = warp + (size_t)(machine)->cluster_blocks * (machine)->block_warps; \
         warp < warp##_end; warp++)
#define FOR_EACH_RESIDENT_WARP(warp, scheduler)                                             \
    for (struct cluster *cluster = (scheduler)->resident; cluster; cluster = cluster->next) \
        FOR_EACH_WARP (warp, (scheduler)->machine, cluster)

/* Mapped, so that registers that a kernel does not use take no memory. */
static struct cluster *new_cluster(struct machine *machine)
{
    size_t blocks = machine->cluster_blocks;
    size_t head_bytes = divide_up(sizeof(struct cluster) + blocks * sizeof(struct block), PAGE_BYTES) * PAGE_BYTES;
    size_t warps_bytes = blocks * machine->block_warps * sizeof(struct warp);
    size_t bytes = head_bytes + warps_bytes + blocks * machine->shared_bytes;
    uint8_t *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    struct cluster *cluster = (void *)memory;
    cluster->mapped_bytes = bytes;
    for (size_t i = 0; i < blocks; i++) {
        cluster->blocks[i].warps = (struct warp *)(memory + head_bytes) + i * machine->block_warps;
        cluster->blocks[i].shared = memory + head_bytes + warps_bytes + i * machine->shared_bytes;
    }
    return cluster;
}

static void free_clusters(struct machine *machine, struct cluster *cluster)
{
    for (struct cluster *next; cluster; cluster = next) {
        next = cluster->next;
        FOR_EACH_WARP (warp, machine, cluster)
            free(warp->stacks);
        munmap(cluster, cluster->mapped_bytes);
    }
}

static void start_warp(struct machine *machine, struct block *block, uint32_t index)
{
    struct warp *warp = &block->warps[index];
    uint32_t threads = min_u32(machine->block_threads - index * SASS_LANES, SASS_LANES);
    warp->machine = machine, warp->block = block, warp->index = index;
    warp->alive = ALL_LANES >> (SASS_LANES - threads);
    warp->predicates[TRUE_ROW] = ALL_LANES;
    warp->paths[0] = (struct path){.next_op = machine->entry, .lanes = warp->alive};
    warp->path_count = 1;
    warp->arrived_in_cluster = 0;
    memset(warp->arrived, 0, sizeof warp->arrived);
    memset(&warp->poll, 0, offsetof(struct poll, watches));
}

static void start_block(struct machine *machine, struct cluster *cluster, uint64_t number, uint32_t rank)
{
    struct block *block = &cluster->blocks[rank];
    *block =
        (struct block){.cluster = cluster,
                       .rank = rank,
                       .sm = (uint32_t)((number * machine->cluster_blocks + rank) % max_u32(machine->device->sms, 1)),
                       .live_warps = machine->block_warps,
                       .shared = block->shared,
                       .warps = block->warps};
    for (size_t axis = 0; axis < 3; axis++) {
        uint32_t size = machine->cluster_size[axis], count = machine->launch->grid[axis] / size;
        block->index[axis] = (uint32_t)(number % count) * size + rank % size;
        number /= count, rank /= size;
    }
    memset(block->shared, 0, machine->shared_bytes);
    for (uint32_t i = 0; i < machine->block_warps; i++)
        start_warp(machine, block, i);
    if (machine->sink &&
        !(block->in_sink = machine->sink->begin_block(machine->sink->context, block->index, machine->error)))
        machine->failed = true;
}

/* Starts up to `count` more clusters. False if there is none, or no room. */
static bool admit(struct scheduler *scheduler, uint64_t count)
{
    struct machine *machine = scheduler->machine;
    count = min_u64(
        count, min_u64(scheduler->total - scheduler->started, scheduler->most_resident - scheduler->resident_count));
    struct cluster **end = &scheduler->resident;
    while (*end)
        end = &(*end)->next;
    for (uint64_t i = 0; i < count && !machine->failed; i++, end = &(*end)->next) {
        struct cluster *cluster = *end = scheduler->spare ? scheduler->spare : new_cluster(machine);
        if (!cluster)
            return machine->failed = true, fail_memory(machine->error);
        scheduler->spare = cluster->next;
        cluster->next = NULL;
        cluster->live_blocks = machine->cluster_blocks;
        for (uint32_t rank = 0; rank < machine->cluster_blocks && !machine->failed; rank++)
            start_block(machine, cluster, scheduler->started, rank);
        scheduler->started++, scheduler->resident_count++;
    }
    return count;
}

/* Runs until all its warps have ended or wait for something outside it. False if none could run. */
static bool run_cluster(struct machine *machine, struct cluster *cluster)
{
    bool ever = false;
    for (bool ran = true; ran && cluster->live_blocks && !machine->failed; ever |= ran) {
        ran = false;
        FOR_EACH_WARP (warp, machine, cluster)
            ran |= sass_run_warp(warp);
        if (ran)
            continue;
        /* YIELD in a loop lets the warp's other lanes pass a BSYNC: one of them may hold the lock that it waits for. */
        FOR_EACH_WARP (warp, machine, cluster)
            ran |= warp->poll.yields && sass_abandon_convergence(warp);
    }
    return ever;
}

static bool run_resident(struct scheduler *scheduler)
{
    struct machine *machine = scheduler->machine;
    bool ran = false;
    for (struct cluster **link = &scheduler->resident, *cluster; (cluster = *link) && !machine->failed;) {
        ran |= run_cluster(machine, cluster);
        if (cluster->live_blocks) {
            link = &cluster->next;
            continue;
        }
        for (uint32_t i = 0; machine->sink && i < machine->cluster_blocks && !machine->failed; i++)
            machine->failed =
                !machine->sink->end_block(machine->sink->context, cluster->blocks[i].in_sink, machine->error);
        *link = cluster->next;
        cluster->next = scheduler->spare;
        scheduler->spare = cluster;
        scheduler->resident_count--;
    }
    return ran;
}

/* A hash of all that decides what the warps do next, other than memory. */
static uint64_t fingerprint(const struct scheduler *scheduler)
{
    const uint64_t prime = 0x100000001b3;
    uint64_t hash = scheduler->machine->clock_reads;
    FOR_EACH_RESIDENT_WARP (warp, scheduler) {
        for (size_t row = 0; row < REGISTER_ROWS && warp->path_count; row++)
            LANES(l) hash = (hash ^ warp->registers[row].u[l]) * prime;
        for (size_t row = 0; row < DISCARD_ROW; row++)
            hash = (hash ^ warp->predicates[row]) * prime;
        for (size_t i = 0; i < warp->path_count; i++)
            hash += (warp->paths[i].next_op * prime ^ warp->paths[i].lanes) * prime;
    }
    return hash;
}

/* Whether polling has come back to the same state, or has gone on too long, without changing memory. */
static bool is_futile(struct scheduler *scheduler)
{
    const struct machine *machine = scheduler->machine;
    uint64_t effort = machine->totals.warp_instructions + machine->sleeps * SLEEP_INSTRUCTIONS;
    bool computing = false;
    FOR_EACH_RESIDENT_WARP (warp, scheduler)
        computing |= sass_waiting_lanes(warp, POLLING) && !warp->poll.watch_count;
    if (scheduler->changes != machine->changes || computing)
        scheduler->effort = effort;
    uint64_t before = scheduler->fingerprint;
    scheduler->fingerprint = scheduler->changes == machine->changes ? fingerprint(scheduler) : 0;
    scheduler->changes = machine->changes;
    return (before && before == scheduler->fingerprint) || effort - scheduler->effort > MOST_IDLE_INSTRUCTIONS;
}

static void report_deadlock(struct scheduler *scheduler)
{
    static const char *const waits[] = {
        [AT_BSYNC] = "for the rest of its warp",
        [AT_WARPSYNC] = "for the rest of its warp",
        [AT_BARRIER] = "at a barrier that others never reach",
        [AT_CLUSTER_BARRIER] = "at a cluster's barrier that others never reach",
        [POLLING] = "in a loop that nothing will end",
    };
    struct warp *blamed = NULL;
    const struct path *path = NULL;
    FOR_EACH_RESIDENT_WARP (warp, scheduler)
        for (size_t i = 0; i < warp->path_count; i++)
            if (!path || warp->paths[i].wait > path->wait)
                blamed = warp, path = &warp->paths[i];
    if (!path)
        return;
    scheduler->machine->op = &scheduler->machine->program->ops[path->next_op - (path->wait != POLLING)];
    sass_fault(blamed, lowest_bit(path->lanes), "deadlock%s: a thread waits %s",
               scheduler->started < scheduler->total ? ", with as many blocks running as the GPU holds" : "",
               waits[path->wait]);
}

/* Every warp waits. */
static void break_stall(struct scheduler *scheduler)
{
    bool polling = false, for_other_blocks = false, freed = false;
    FOR_EACH_RESIDENT_WARP (warp, scheduler)
        if (sass_waiting_lanes(warp, POLLING))
            polling = true, for_other_blocks |= warp->poll.reads_global;
    if (for_other_blocks && admit(scheduler, scheduler->resident_count))
        return;
    if (polling && !is_futile(scheduler)) {
        FOR_EACH_RESIDENT_WARP (warp, scheduler)
            sass_time_out(warp);
        return;
    }
    FOR_EACH_RESIDENT_WARP (warp, scheduler)
        freed |= sass_abandon_convergence(warp);
    if (!freed)
        report_deadlock(scheduler);
}

static bool prepare(struct machine *machine, ww_error *error)
{
    const struct sass_launch *launch = machine->launch;
    const struct sass_program *program = machine->program;
    uint32_t label = intern_find(&program->label_names, launch->kernel, strlen(launch->kernel));
    if (label == INTERN_NONE)
        return fail(error, "the disassembly has no kernel %s", launch->kernel);
    machine->entry = program->sections.items[program->labels.items[label].section].first_op;

    uint64_t threads = 1, blocks = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        machine->cluster_size[axis] = max_u32(launch->cluster[axis], 1);
        threads *= min_u32(launch->block[axis], UINT16_MAX), blocks *= min_u32(machine->cluster_size[axis], UINT16_MAX);
        if (launch->grid[axis] % machine->cluster_size[axis])
            return fail(error, "the grid of %s is not a whole number of clusters", launch->kernel);
    }
    if (!threads || threads > (uint64_t)MOST_WARPS * SASS_LANES || blocks > MOST_CLUSTER_BLOCKS ||
        (uint64_t)launch->static_shared_bytes + launch->dynamic_shared_bytes > MOST_SHARED_BYTES)
        return fail(error, "no GPU runs blocks or clusters of the size that %s was launched with", launch->kernel);
    machine->block_threads = (uint32_t)threads;
    machine->block_warps = (uint32_t)divide_up(threads, SASS_LANES);
    machine->cluster_blocks = (uint32_t)blocks;
    sass_prepare_banks(machine);
    return true;
}

static bool run_clusters(struct machine *machine)
{
    const struct sass_launch *launch = machine->launch;
    struct scheduler scheduler = {
        .machine = machine,
        .total = (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2] / machine->cluster_blocks,
        .most_resident = max_u32(launch->resident_blocks / machine->cluster_blocks, 1),
    };
    while (!machine->failed && (scheduler.resident || admit(&scheduler, launch->grid_workspace ? scheduler.total : 1)))
        if (!run_resident(&scheduler) && !machine->failed)
            break_stall(&scheduler);
    free_clusters(machine, scheduler.resident);
    free_clusters(machine, scheduler.spare);
    return !machine->failed;
}

bool sass_run(const struct sass_program *program, const struct sass_launch *launch, const struct sass_device *device,
              const struct sass_sink *sink, struct sass_totals *totals, ww_error *error)
{
    struct machine *machine = aligned_alloc(_Alignof(struct machine), sizeof *machine);
    if (!machine)
        return fail_memory(error);
    memset(machine, 0, sizeof *machine);
    machine->program = program, machine->launch = launch, machine->device = device, machine->sink = sink;
    machine->error = error;

    fenv_t callers; /* a program built with -ffast-math has turned subnormal numbers off */
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    bool ran = prepare(machine, error) && run_clusters(machine);
    fesetenv(&callers);

    if (totals)
        *totals = machine->totals;
    array_free(&machine->extents);
    free(machine);
    return ran;
}
