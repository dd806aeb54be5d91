/* Barriers among the warps of a block, a warpgroup or a cluster; and fences, which have nothing to wait for here. */
#include "tracer/sass/lanes.h"

static void complete_if_all_arrived(struct block *block, uint32_t id)
{
    struct barrier *barrier = &block->barriers[id];
    uint32_t warps = block->warps->machine->block_warps,
             awaited = (uint32_t)divide_up(barrier->expected_threads, SASS_LANES);
    if (!barrier->arrived_warps || barrier->arrived_warps < (awaited && awaited < warps ? awaited : block->live_warps))
        return;
    const struct op *op = barrier->op;
    uint32_t result = HAS(op, POPC) ? barrier->votes
                      : HAS(op, OR) ? barrier->votes != 0
                                    : barrier->votes == barrier->threads;
    for (struct warp *warp = block->warps; warp < block->warps + warps; warp++) {
        uint32_t waiting = sass_lanes_at(warp, AT_BARRIER, id);
        if (waiting && !warp->arrived[id]) {
            warp->barrier_result = result;
            warp->interrupted = true;
            sass_release(warp, waiting);
        }
    }
    *barrier = (struct barrier){0};
}

/* A warp arrives once all its lanes have. */
static void count_if_whole(struct warp *warp, uint32_t id)
{
    if (warp->arrived[id] && !(warp->alive & ~warp->arrived[id])) {
        warp->arrived[id] = 0;
        warp->block->barriers[id].arrived_warps++;
    }
    complete_if_all_arrived(warp->block, id);
}

static void arrive(struct warp *warp, const struct op *op, uint32_t lanes, uint32_t id, uint32_t threads)
{
    struct barrier *barrier = &warp->block->barriers[id];
    barrier->op = op;
    barrier->expected_threads = threads;
    barrier->threads += count_bits(lanes);
    barrier->votes += count_bits(lanes & read_predicate(warp, &op->predicate[0]));
    warp->arrived[id] |= lanes;
    if (!HAS(op, ARV))
        sass_divert(warp, (struct path){running_path(warp)->next_op, lanes, AT_BARRIER, id});
    count_if_whole(warp, id);
}

/* Where one register gives both, the count of threads is in its high half. */
static void named_barrier(struct warp *warp, const struct op *op, uint32_t lanes)
{
    struct machine *machine = warp->machine;
    uint32_t id = read_bits(warp, &op->in[0]).u[lowest_bit(lanes)] % NAMED_BARRIERS;
    uint32_t threads = read_bits(warp, &op->in[1]).u[lowest_bit(lanes)];
    threads = (is_register(&op->in[0]) && is_register(&op->in[1]) ? threads >> 16 : threads) & 0xfff;
    machine->values = broadcast(id | threads << 16);
    machine->step.values = machine->values.u;
    arrive(warp, op, lanes, id, threads);
}

static void read_barrier_result(struct warp *warp, const struct op *op, uint32_t lanes)
{
    write_predicate(warp, &op->out_predicate[0], lanes, all_if(warp->barrier_result));
    WRITE_RESULT(u, warp->barrier_result);
}

/* A warpgroup's MMA ends for all its warps together: after waiting for it, any one may give its inputs back. */
static void wait_for_warpgroup(struct warp *warp, const struct op *op, uint32_t lanes)
{
    arrive(warp, op, lanes, NAMED_BARRIERS + warp->index / WARPGROUP_WARPS, WARPGROUP_WARPS * SASS_LANES);
}

static void complete_cluster_barrier(struct warp *arriving)
{
    const struct machine *machine = arriving->machine;
    struct warp *first = arriving->block->cluster->blocks[0].warps;
    struct warp *end = first + (size_t)machine->cluster_blocks * machine->block_warps;
    for (const struct warp *warp = first; warp < end; warp++)
        if (warp->alive & ~warp->arrived_in_cluster)
            return;
    for (struct warp *warp = first; warp < end; warp++) {
        warp->arrived_in_cluster = 0;
        sass_release(warp, sass_waiting_lanes(warp, AT_CLUSTER_BARRIER));
    }
}

static void arrive_in_cluster(struct warp *warp, const struct op *op, uint32_t lanes)
{
    (void)op;
    warp->arrived_in_cluster |= lanes;
    complete_cluster_barrier(warp);
}

static void wait_in_cluster(struct warp *warp, const struct op *op, uint32_t lanes)
{
    (void)op;
    if (warp->arrived_in_cluster & lanes)
        sass_divert(warp, (struct path){running_path(warp)->next_op, lanes, AT_CLUSTER_BARRIER, 0});
}

void sass_note_exit(struct warp *warp)
{
    struct block *block = warp->block;
    if (!warp->alive && !--block->live_warps)
        block->cluster->live_blocks--;
    for (uint32_t id = 0; id < BARRIERS; id++)
        if (block->barriers[id].op)
            count_if_whole(warp, id);
    complete_cluster_barrier(warp);
}

/* Every access, copy and matrix product has finished by the time the next instruction starts. */
static void nothing(struct warp *warp, const struct op *op, uint32_t lanes)
{
    (void)warp, (void)op, (void)lanes;
}

/* Every warp has all registers, so a request for more succeeds. */
static void grant_registers(struct warp *warp, const struct op *op, uint32_t lanes)
{
    write_predicate(warp, &op->out_predicate[0], lanes, ALL_LANES);
}

const struct opcode sass_barrier_opcodes[] = {
    {"BAR", "v v? p?", "SYNC ARV RED POPC AND OR DEFER_BLOCKING", named_barrier, SASS_NO_SPACE},
    {"B2R.RESULT", "R P?", "", read_barrier_result, SASS_NO_SPACE},
    {"WARPGROUP.DEPBAR", "w n", "LE", wait_for_warpgroup, SASS_NO_SPACE},
    {"UCGABAR_ARV", "", "", arrive_in_cluster, SASS_NO_SPACE},
    {"UCGABAR_WAIT", "", "", wait_in_cluster, SASS_NO_SPACE},
    {"USETMAXREG", "P? n", "TRY_ALLOC DEALLOC CTAPOOL", grant_registers, SASS_NO_SPACE},
    {"NOP ERRBAR CGAERRBAR LDGDEPBAR UTMACMDFLUSH WARPGROUP.ARRIVE ACQBULK PREEXIT", "", "", nothing, SASS_NO_SPACE},
    {"PMTRIG", "n", "", nothing, SASS_NO_SPACE},
    {"DEPBAR", "w? n? w?", "LE ALL", nothing, SASS_NO_SPACE},
    {"MEMBAR", "", "SC ALL MMIO CTA SM GPU SYS VC", nothing, SASS_NO_SPACE},
    {"FENCE", "", "VIEW ASYNC S G T", nothing, SASS_NO_SPACE},
    {"SYNCS.CCTL UTMACCTL", "a?", "IV IVALL PF", nothing, SASS_NO_SPACE},
    {"UBLKPF UTMAPF", "a a? v? w?", "L2 #", nothing, SASS_NO_SPACE},
    {0},
};
