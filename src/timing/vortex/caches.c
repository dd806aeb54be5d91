/* Ports, banks and miss registers around the shared tag array. A port passes on one request a cycle, in order. A bank
 * does one thing a cycle: it fills a line, answers a miss that waited for it, or takes a request. */
#include "timing/vortex/caches.h"

#include "timing/memory/cache.h"
#include "timing/vortex/controller.h"
#include "timing/vortex/lsu.h"

/* Addresses in this range are devices, and pass every cache by. */
enum { IO_START = 0x40, IO_END = 0x10000 };

enum outcome { HIT, MERGE, MISS, OUTCOMES };

/* A line that a bank has asked the next level for. */
struct fill {
    struct event link; /* to the bank's next */
    struct vortex_cache *cache;
    struct queue waiting; /* the requests that missed it */
    uint32_t line, victim;
};

struct bank {
    uint64_t free_at, taken_at;
    struct event *fills;
    uint32_t misses;
};

struct port {
    struct stage stage;
    struct vortex_cache *cache;
};

struct vortex_cache {
    const struct level_shape *shape;
    enum level level;
    struct cache tags;
    struct interleave bank_of_line;
    struct port *ports;
    struct bank *banks;
    uint32_t *writers; /* by slot, if it writes back: the instruction that last stored to the line */
};

static const struct {
    enum counter accesses[2][OUTCOMES]; /* reads, then writes */
    enum counter bank_stalls, miss_register_stalls;
} counters_of[CACHE_LEVELS] = {
    {{{COUNTER_icache_hits, COUNTER_icache_misses, COUNTER_icache_misses}},
     COUNTER_NONE, /* it has one port */
     COUNTER_icache_miss_register_stalls},
    {{{COUNTER_l1_read_hits, COUNTER_l1_read_merges, COUNTER_l1_read_misses},
      {COUNTER_l1_write_hits, COUNTER_l1_write_merges, COUNTER_l1_write_misses}},
     COUNTER_l1_bank_stalls,
     COUNTER_l1_miss_register_stalls},
    {{{COUNTER_l2_read_hits, COUNTER_l2_read_merges, COUNTER_l2_read_misses},
      {COUNTER_l2_write_hits, COUNTER_l2_write_merges, COUNTER_l2_write_misses}},
     COUNTER_l2_bank_stalls,
     COUNTER_l2_miss_register_stalls},
    {{{COUNTER_l3_read_hits, COUNTER_l3_read_misses, COUNTER_l3_read_misses},
      {COUNTER_l3_write_hits, COUNTER_l3_write_misses, COUNTER_l3_write_misses}},
     COUNTER_l3_bank_stalls,
     COUNTER_l3_miss_register_stalls},
};

ALWAYS_INLINE struct tally tally_at(const struct device *device, const struct request *request)
{
    struct tally tally = tally_of(device->replay, request->core->id, request->instruction);
    if (request->level >= LEVEL_L2)
        tally.unit = &device->replay->channels[vortex_channel_of(device, request->address)];
    return tally;
}

static uint32_t line_of(const struct request *request)
{
    return request->address / VORTEX_LINE_BYTES;
}

static struct bank *bank_of(const struct vortex_cache *cache, uint32_t line)
{
    return &cache->banks[interleave_place(&cache->bank_of_line, line).place];
}

void vortex_reply(struct device *device, struct request *request, enum level served_by, uint64_t at)
{
    request->served_by = (uint8_t)served_by;
    if (request->answered)
        calendar_add(&device->calendar, &request->event, at + request->return_cycles, request->answered);
    else
        spare_return(&device->requests, &request->event);
}

static void pass_on(struct device *device, const struct vortex_cache *cache, struct request *request, uint64_t at)
{
    request->return_cycles += cache->shape->exit_cycles;
    vortex_send(device, request, cache->level == LEVEL_ICACHE ? LEVEL_L2 : cache->level + 1,
                at + device->model->caches_miss_cycles + cache->shape->exit_cycles);
}

static void write_back(struct device *device, const struct vortex_cache *cache, struct core *core, uint32_t slot,
                       uint64_t at)
{
    struct request *request = vortex_new_request(device, core, cache->writers[slot]);
    *cache_dirty(&cache->tags, slot) = 0;
    if (!request)
        return;
    request->address = cache_line_in(&cache->tags, slot) * VORTEX_LINE_BYTES;
    request->writes = true;
    pass_on(device, cache, request, at);
}

static void store_in(const struct vortex_cache *cache, uint32_t slot, const struct request *request)
{
    *cache_dirty(&cache->tags, slot) = 1;
    cache->writers[slot] = request->instruction;
}

static uint32_t install(struct device *device, const struct fill *fill, struct core *core)
{
    struct vortex_cache *cache = fill->cache;
    struct cache *tags = &cache->tags;
    const bool chosen = device->model->caches_victim_on_miss;
    const uint32_t line = fill->line, set = cache_set_of(tags, line);
    const uint32_t slot = chosen ? fill->victim : cache_victim(tags, set);
    if (*cache_dirty(tags, slot))
        write_back(device, cache, core, slot, now_of(device));
    if (chosen && tags->replacement == REPLACE_LRU && cache_line_in(tags, slot) != CACHE_MISS)
        cache_install(tags, slot, line);
    else
        cache_replace(tags, set, slot, line);
    return slot;
}

static void fill_arrived(struct device *device, struct event *event)
{
    const struct request *read = (struct request *)event;
    struct fill *fill = read->fill;
    struct bank *bank = bank_of(fill->cache, fill->line);
    struct event **link = &bank->fills;
    while (*link != &fill->link)
        link = &(*link)->next;
    *link = fill->link.next;

    const uint32_t slot = install(device, fill, read->core);
    uint64_t turn = max_u64(now_of(device), bank->free_at);
    for (; fill->waiting.first; bank->misses--) {
        struct request *request = queue_pop(&fill->waiting);
        if (request->writes)
            store_in(fill->cache, slot, request);
        vortex_reply(device, request, read->served_by, turn++ + device->model->caches_fill_cycles);
    }
    bank->free_at = turn + 1;
    spare_return(&device->fills, &fill->link);
    spare_return(&device->requests, event);
}

/* A load that misses is taken to wait for the next level, until it is known which one answered. */
static void note_miss(const struct device *device, const struct request *request)
{
    if (request->level == LEVEL_L1 && !request->writes) {
        const bool has_outer_cache = device->model->l2_enabled || device->model->l3_enabled;
        enum counter *stall = stall_of_load(request->flight);
        *stall = has_outer_cache && *stall != COUNTER_stall_dram ? COUNTER_stall_l2 : COUNTER_stall_dram;
    }
}

/* NULL if memory runs out. */
static struct fill *request_fill(struct device *device, struct vortex_cache *cache, struct bank *bank, uint32_t set,
                                 const struct request *missed)
{
    struct fill *fill = spare_take(device, &device->fills, sizeof *fill);
    struct request *read = vortex_new_request(device, missed->core, missed->instruction);
    if (!fill || !read)
        return NULL;
    *fill = (struct fill){
        .link.next = bank->fills, .cache = cache, .line = line_of(missed), .victim = cache_victim(&cache->tags, set)};
    bank->fills = &fill->link;
    read->answered = fill_arrived;
    read->fill = fill;
    read->address = fill->line * VORTEX_LINE_BYTES;
    read->is_code = missed->is_code;
    pass_on(device, cache, read, now_of(device));
    return fill;
}

static enum outcome await_line(struct device *device, struct vortex_cache *cache, struct bank *bank, uint32_t set,
                               struct request *request)
{
    struct fill *fill = (struct fill *)bank->fills;
    while (fill && fill->line != line_of(request))
        fill = (struct fill *)fill->link.next;
    const enum outcome outcome = fill ? MERGE : MISS;
    if (fill || (fill = request_fill(device, cache, bank, set, request))) {
        note_miss(device, request);
        queue_push(&fill->waiting, &request->event);
        bank->misses++;
    }
    return outcome;
}

static void look_up(struct device *device, struct vortex_cache *cache, struct bank *bank, struct request *request)
{
    const struct tally tally = tally_at(device, request);
    const enum counter *counters = counters_of[cache->level].accesses[request->writes];
    const uint32_t set = cache_set_of(&cache->tags, line_of(request));
    const uint32_t slot = cache_find(&cache->tags, set, line_of(request));
    enum outcome outcome = slot == CACHE_MISS ? MISS : HIT;
    if (outcome == HIT)
        cache_touch(&cache->tags, set, slot);
    if (request->writes && !cache->shape->writes_back) {
        request->address = line_of(request) * VORTEX_LINE_BYTES;
        pass_on(device, cache, request, now_of(device));
    } else if (outcome == HIT) {
        if (request->writes)
            store_in(cache, slot, request);
        vortex_reply(device, request, cache->level, now_of(device) + cache->shape->hit_cycles);
    } else {
        outcome = await_line(device, cache, bank, set, request);
    }
    tally_add(tally, counters[outcome], 1);
}

/* The bank that can take a request in this cycle, or else NULL and a later cycle for the port to try again. */
static struct bank *claim_bank(struct device *device, struct port *port, const struct request *request)
{
    const struct vortex_cache *cache = port->cache;
    struct bank *bank = bank_of(cache, line_of(request));
    const uint64_t now = now_of(device);
    port->stage.free_at = max_u64(now + 1, bank->free_at);
    if (bank->free_at > now) {
        if (bank->taken_at == now)
            tally_at(device, request).unit->at[counters_of[cache->level].bank_stalls]++;
        return NULL;
    }
    if (bank->misses == cache->shape->miss_registers && (!request->writes || cache->shape->writes_back)) {
        tally_at(device, request).unit->at[counters_of[cache->level].miss_register_stalls]++;
        return NULL;
    }
    bank->taken_at = now;
    bank->free_at = now + 1;
    return bank;
}

static void run_port(struct device *device, struct event *event)
{
    struct port *port = (struct port *)event;
    struct request *request = stage_begin(&port->stage);
    const bool is_io = request->address >= IO_START && request->address < IO_END && !request->is_code;
    struct bank *bank = is_io ? NULL : claim_bank(device, port, request);
    if (bank || is_io)
        stage_pop(&port->stage);
    if (bank) {
        look_up(device, port->cache, bank, request);
    } else if (is_io) {
        port->stage.free_at = now_of(device) + 1;
        note_miss(device, request);
        pass_on(device, port->cache, request, now_of(device));
    }
    stage_wake(&device->calendar, &port->stage);
}

static uint32_t port_of(const struct device *device, const struct request *request)
{
    const struct level_shape *levels = device->shape.levels;
    const uint32_t core = request->core->id;
    if (request->level < LEVEL_L2)
        return request->port;
    if (request->level == LEVEL_L3)
        return core / levels[LEVEL_L2].cores;
    return device->model->caches_crossbars ? core % levels[LEVEL_L2].cores / levels[LEVEL_L1].cores : !request->is_code;
}

void vortex_send(struct device *device, struct request *request, enum level level, uint64_t leaves)
{
    for (request->level = (uint8_t)level; request->level < CACHE_LEVELS; request->level++) {
        const struct level_shape *shape = &device->shape.levels[request->level];
        leaves += shape->entry_cycles;
        request->return_cycles += shape->entry_cycles;
        if (shape->present) {
            struct port *ports = request->core->caches[request->level]->ports;
            stage_push(&device->calendar, &ports[port_of(device, request)].stage, &request->event, leaves);
            return;
        }
    }
    vortex_send_to_dram(device, request, leaves);
}

bool vortex_l1_has_room(const struct device *device, const struct core *core)
{
    const struct vortex_cache *cache = core->caches[LEVEL_L1];
    for (uint32_t port = 0; port < cache->shape->ports; port++)
        if (cache->ports[port].stage.count >= device->model->lsu_buffer_entries)
            return false;
    return true;
}

void vortex_flush(struct device *device, enum level level)
{
    const struct level_shape *shape = &device->shape.levels[level];
    for (uint32_t id = 0; shape->present && shape->writes_back && id < device->shape.cores; id += shape->cores) {
        const struct vortex_cache *cache = device->cores[id].caches[level];
        uint64_t at = now_of(device);
        for (uint32_t slot = 0; slot < cache_slot_count(&cache->tags); slot++)
            if (*cache_dirty(&cache->tags, slot))
                write_back(device, cache, &device->cores[id], slot, at++);
    }
}

static struct vortex_cache *create_cache(struct device *device, enum level level)
{
    struct arena *arena = &device->replay->machine_arena;
    const struct level_shape *shape = &device->shape.levels[level];
    struct vortex_cache *cache = arena_allocate(arena, 1, sizeof *cache);
    if (!cache)
        return NULL;
    *cache = (struct vortex_cache){
        .shape = shape,
        .level = level,
        .bank_of_line = interleave_over(shape->banks, INDEXING_LINEAR),
        .ports = arena_allocate(arena, shape->ports, sizeof *cache->ports),
        .banks = arena_allocate(arena, shape->banks, sizeof *cache->banks),
    };
    if (!cache->ports || !cache->banks ||
        !cache_init(&cache->tags, arena, shape->sets, shape->ways, INDEXING_LINEAR, shape->replacement) ||
        (shape->writes_back &&
         !(cache->writers = arena_allocate(arena, cache_slot_count(&cache->tags), sizeof *cache->writers))))
        return NULL;
    const uint64_t cleared = device->replay->now + shape->clear_cycles;
    for (uint32_t i = 0; i < shape->ports; i++)
        cache->ports[i] = (struct port){{.event.act = run_port, .free_at = cleared}, cache};
    return cache;
}

bool vortex_create_caches(struct device *device)
{
    for (enum level level = 0; level < CACHE_LEVELS; level++) {
        const struct level_shape *shape = &device->shape.levels[level];
        struct vortex_cache *cache = NULL;
        for (uint32_t id = 0; shape->present && id < device->shape.cores; id++) {
            if (id % shape->cores == 0 && !(cache = create_cache(device, level)))
                return false;
            device->cores[id].caches[level] = cache;
        }
    }
    return true;
}
