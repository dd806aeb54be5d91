/* Warps repeat a few paths, and lanes a few patterns, so each is worked out once and then only counted. */
#include "trace/survey/walker.h"

#include "base/intern.h"
#include "base/numbers.h"
#include <xxhash.h>

enum { MOST_PATH_STEPS = 1 << 19, REMEMBERED_SHAPES = 64, WINDOW_BYTES = 1 << 24 };

enum access { ACCESS_VALUE, ACCESS_ON_CHIP, ACCESS_READ, ACCESS_WRITE };

/* What the opcode says of an instruction's addresses. */
struct role {
    uint64_t last_base;
    uint32_t width_bytes;
    uint8_t access, operand_count;
    bool is_generic, communicates;
};

struct path {
    uint64_t uses, thread_insts;
    size_t first_user, user_count; /* of the instructions that take operands */
    bool communicates;
};

struct byte_run {
    int64_t offset;
    uint64_t bytes;
};

/* A pattern, with neighbouring lanes joined. */
struct shape {
    uint32_t pattern_id, width_bytes, run_count;
    uint64_t hash;
    struct byte_run runs[WARP_LANES];
};

struct walker {
    const struct launch *launch;
    sector_visitor *visit;
    void *context;
    struct work_sum work;
    uint64_t warp_insts, hash;
    executed_array counts; /* of the paths that have been forgotten */

    ARRAY(struct role) roles; /* by instruction */
    struct intern_table steps;
    ARRAY(struct path) paths;
    ARRAY(uint32_t) users;
    size_t path_steps;
    struct shape shapes[REMEMBERED_SHAPES];
};

struct walker *walker_open(const struct launch *launch, sector_visitor *visit, void *context)
{
    struct walker *walker = calloc(1, sizeof *walker);
    if (walker)
        walker->launch = launch, walker->visit = visit, walker->context = context;
    return walker;
}

void walker_close(struct walker *walker)
{
    if (!walker)
        return;
    array_free(&walker->counts);
    array_free(&walker->roles);
    intern_free(&walker->steps);
    array_free(&walker->paths);
    array_free(&walker->users);
    free(walker);
}

static bool starts_with_any(const char *opcode, const char *const *starts)
{
    while (*starts && strncmp(opcode, *starts, strlen(*starts)) != 0)
        starts++;
    return *starts;
}

/* A survey is stored with its trace, so it cannot depend on a model's table of opcodes. */
static struct role role_of(const struct instruction *instruction)
{
    static const char *const on_chip[] = {"LDS", "STS", "ATOMS", "REDAS", "STAS",    "LDL",
                                          "STL", "LDC", "ULDC",  "SYNCS", "ARRIVES", NULL};
    static const char *const writing[] = {"ST",      "ATOM",     "RED",     "SUST",       "SUATOM", "SURED",
                                          "UTMASTG", "UTMAREDG", "UBLKRED", "UBLKCP.G.S", NULL};
    static const char *const generic[] = {"LD.", "ST.", "ATOM.", NULL};
    const char *opcode = instruction->opcode;
    const bool is_coherent = strstr(opcode, ".STRONG") && strncmp(opcode, "RED", strlen("RED")) != 0;
    return (struct role){.width_bytes = instruction->width_bytes,
                         .access = !instruction->has_addresses        ? ACCESS_VALUE
                                   : starts_with_any(opcode, on_chip) ? ACCESS_ON_CHIP
                                   : starts_with_any(opcode, writing) ? ACCESS_WRITE
                                                                      : ACCESS_READ,
                         .operand_count = instruction->operand_count,
                         .is_generic = starts_with_any(opcode, generic) || strlen(opcode) == strlen("LD"),
                         .communicates = is_coherent || strncmp(opcode, "MEMBAR", strlen("MEMBAR")) == 0};
}

static bool learn_path(struct walker *walker, const struct segment *segment)
{
    struct path path = {.first_user = walker->users.count};
    for (const struct step *step = segment->steps; step < segment->steps + segment->step_count; step++) {
        while (walker->roles.count <= step->instruction) {
            const struct role role = role_of(code_instruction(walker->launch->code, (uint32_t)walker->roles.count));
            if (!array_push(&walker->roles, role))
                return false;
        }
        const struct role *role = &walker->roles.items[step->instruction];
        path.thread_insts += count_bits(step->mask);
        path.communicates |= role->communicates;
        if (role->operand_count && !array_push(&walker->users, step->instruction))
            return false;
    }
    path.user_count = walker->users.count - path.first_user;
    walker->path_steps += segment->step_count;
    return array_push(&walker->paths, path);
}

static bool count_paths(struct walker *walker)
{
    if (!array_extend(&walker->counts, walker->roles.count))
        return false;
    for (size_t i = 0; i < walker->paths.count; i++) {
        const struct interned *key = &walker->steps.keys.items[i];
        const uint64_t uses = walker->paths.items[i].uses;
        for (size_t at = 0; uses && at < key->length; at += sizeof(struct step)) {
            struct step step;
            memcpy(&step, key->bytes + at, sizeof step);
            walker->counts.items[step.instruction].executions += uses;
            walker->counts.items[step.instruction].lanes += uses * count_bits(step.mask);
        }
        walker->paths.items[i].uses = 0;
    }
    return true;
}

static bool forget_paths(struct walker *walker)
{
    if (!count_paths(walker))
        return false;
    intern_free(&walker->steps);
    walker->paths.count = walker->users.count = walker->path_steps = 0;
    return true;
}

static void mix(struct walker *walker, uint64_t value)
{
    walker->hash = ((walker->hash << 23 | walker->hash >> 41) ^ value) * 0x9e3779b97f4a7c15;
}

/* Joins the lanes from `*lane` on for as long as each begins within a sector of the run so far. */
static struct byte_run next_run(const struct pattern *pattern, uint32_t width_bytes, uint32_t *lane)
{
    struct byte_run run = {pattern->offsets[(*lane)++], width_bytes};
    for (uint64_t distance; *lane < pattern->count; ++*lane) {
        distance = (uint64_t)pattern->offsets[*lane] - (uint64_t)run.offset;
        if (distance >= run.bytes + SURVEY_SECTOR_BYTES)
            break;
        run.bytes = max_u64(run.bytes, distance + width_bytes);
    }
    return run;
}

/* A bulk copy may have more transfers than a shape holds; it then has no runs. */
static const struct shape *shape_of(struct walker *walker, const struct pattern *pattern, uint32_t width_bytes)
{
    struct shape *shape = &walker->shapes[(pattern->id + width_bytes) % REMEMBERED_SHAPES];
    if (pattern->id && shape->pattern_id == pattern->id && shape->width_bytes == width_bytes)
        return shape;
    shape->pattern_id = pattern->id;
    shape->width_bytes = width_bytes;
    shape->hash = XXH3_64bits(pattern->offsets, pattern->count * sizeof *pattern->offsets);
    shape->run_count = 0;
    for (uint32_t lane = 0; lane < pattern->count && pattern->count <= WARP_LANES;)
        shape->runs[shape->run_count++] = next_run(pattern, width_bytes, &lane);
    return shape;
}

static void visit_run(struct walker *walker, uint64_t base, struct byte_run run, bool is_write)
{
    const uint64_t address = base + (uint64_t)run.offset;
    const uint64_t count = divide_up(address % SURVEY_SECTOR_BYTES + run.bytes, SURVEY_SECTOR_BYTES);
    walker->work.sectors += count;
    if (walker->visit)
        walker->visit(walker->context, address / SURVEY_SECTOR_BYTES, count, is_write);
}

static bool is_global(const struct launch *launch, const struct role *role, uint64_t address)
{
    return role->access >= ACCESS_READ &&
           !(role->is_generic && ((launch->shared_base && address - launch->shared_base < WINDOW_BYTES) ||
                                  (launch->local_base && address - launch->local_base < WINDOW_BYTES)));
}

static void add_addresses(struct walker *walker, struct role *role, const struct operand *operand)
{
    const struct pattern *pattern = operand->pattern;
    if (!pattern->count)
        return;
    const struct shape *shape = shape_of(walker, pattern, role->width_bytes);
    mix(walker, shape->hash + (role->last_base ? operand->base - role->last_base : 0));
    role->last_base = operand->base;
    if (!is_global(walker->launch, role, operand->base))
        return;
    for (uint32_t i = 0; i < shape->run_count; i++)
        visit_run(walker, operand->base, shape->runs[i], role->access == ACCESS_WRITE);
    for (uint32_t lane = 0; !shape->run_count && lane < pattern->count;)
        visit_run(walker, operand->base, next_run(pattern, role->width_bytes, &lane), role->access == ACCESS_WRITE);
}

static void add_operands(struct walker *walker, const struct path *path, const struct operand *operand)
{
    for (size_t user = path->first_user; user < path->first_user + path->user_count; user++) {
        struct role *role = &walker->roles.items[walker->users.items[user]];
        const struct operand *end = operand + role->operand_count;
        if (role->access != ACCESS_VALUE)
            add_addresses(walker, role, operand++);
        for (; operand < end; operand++)
            mix(walker, shape_of(walker, operand->pattern, 0)->hash + operand->base);
    }
}

void walker_begin_warp(struct walker *walker)
{
    mix(walker, 1);
    walker->warp_insts = 0;
}

bool walker_add_segment(struct walker *walker, const struct segment *segment)
{
    if (walker->path_steps > MOST_PATH_STEPS && !forget_paths(walker))
        return false;
    const uint32_t number = intern(&walker->steps, segment->steps, segment->step_count * sizeof *segment->steps);
    if (number == INTERN_NONE || (number == walker->paths.count && !learn_path(walker, segment)))
        return false;
    struct path *path = &walker->paths.items[number];
    path->uses++;
    walker->warp_insts += segment->step_count;
    walker->work.warp_insts += segment->step_count;
    walker->work.thread_insts += path->thread_insts;
    walker->work.longest_warp_insts = max_u64(walker->work.longest_warp_insts, walker->warp_insts);
    walker->work.communicates |= path->communicates;
    mix(walker, walker->steps.keys.items[number].hash);
    add_operands(walker, path, segment->operands);
    return true;
}

static bool add_warp(struct walker *walker, struct held_block *block, uint32_t warp, ww_error *error)
{
    walker_begin_warp(walker);
    for (struct segment segment; block_next_segment(block, warp, &segment, error);) {
        if (!segment.step_count)
            return true;
        if (!walker_add_segment(walker, &segment))
            return fail_memory(error);
    }
    return false;
}

/* Reading moves a warp's place, which is put back afterwards. */
bool walker_add_block(struct walker *walker, struct block *block, ww_error *error)
{
    struct held_block *held = (struct held_block *)block;
    bool added = true;
    for (uint32_t warp = 0; added && warp < block->warp_count; warp++) {
        const struct held_warp start = held->warps[warp];
        struct spill_reader reader = {0};
        if (start.spilled) {
            reader = (struct spill_reader){
                .next = start.spilled->next, .end = start.spilled->end, .batch_bytes = start.spilled->batch_bytes};
            held->warps[warp].spilled = &reader;
        }
        added = add_warp(walker, held, warp, error);
        held->warps[warp] = start;
        array_free(&reader.buffer);
    }
    return added;
}

struct work_sum walker_take_work(struct walker *walker)
{
    const struct work_sum work = walker->work;
    walker->work = (struct work_sum){0};
    return work;
}

bool walker_take_counts(struct walker *walker, executed_array *sum)
{
    if (!count_paths(walker) || !array_extend(sum, walker->counts.count))
        return false;
    for (size_t i = 0; i < walker->counts.count; i++) {
        sum->items[i].executions += walker->counts.items[i].executions;
        sum->items[i].lanes += walker->counts.items[i].lanes;
    }
    walker->counts.count = 0;
    return true;
}

uint64_t walker_pattern_hash(const struct walker *walker)
{
    return walker->hash;
}
