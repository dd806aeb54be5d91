/* A poll is a coherent read whose value steers a branch, with nothing else done meanwhile. It is known to be a wait if
 * it repeats, if its branch could repeat it, if the tracer marked it, or if it has a barrier's or look-back's form. */
#include "timing/nvidia/polling/survey.h"

#include "base/error.h"
#include "timing/nvidia/sm/mbarrier.h"
#include "timing/nvidia/sm/spaces.h"
#include <string.h>

enum {
    LONGEST_PASS_STEPS = 64,
    LONGEST_PASS_BYTES = 16 * LONGEST_PASS_STEPS,
    NEIGHBOUR_STEPS = 4,    /* reads that are this close belong to one pass */
    MOST_GLANCES = 1 << 12, /* past this many flags, a read that may be no wait adds none */
    MOST_POLLED = 2 * WARP_LANES,
    ENTRIES = ENTRY_FIRST_REGISTER + TRACKED_REGISTERS,
};

#define NO_POSITION (UINT64_MAX / 2)

/* The poll that a warp may be in. */
struct open_poll {
    struct poll poll;
    const struct op *op; /* of its latest read; NULL if there is no poll */
    uint64_t addresses[MOST_POLLED], value;
    uint32_t address_count;
    bool has_steered, has_pass_steered, follows_own_add;
    bool may_look_back, has_voted; /* the warp has just published a flag, and now its lanes each read one */
    bool tainted[ENTRIES];         /* the scoreboard entries that depend on what this pass has read */
};

/* The warp's latest atomic on a single address. */
struct own_add {
    uint64_t position, address;
    bool is_fenced, has_steered;
};

struct surveyor {
    const struct launch *launch;
    const struct block *block;
    struct program *program;
    struct flags *flags;
    struct polls *polls;
    uint32_t warp;
    uint64_t position, barriers, fence_position, publish_position;
    bool is_in_region;
    uint32_t work_pc;              /* of the latest step that no polling loop would hold; like those below, plus one */
    uint32_t written_pcs[ENTRIES]; /* of the latest step that wrote each entry */
    struct own_add own_add;
    struct open_poll open;
};

static bool is_recent(const struct surveyor *surveyor, uint64_t position)
{
    return surveyor->position - position <= LONGEST_PASS_STEPS;
}

static struct op_detail *first_detail(const struct surveyor *surveyor)
{
    return program_detail(surveyor->program, surveyor->open.poll.op);
}

static void confirm(struct surveyor *surveyor)
{
    first_detail(surveyor)->is_polling = true;
    program_detail(surveyor->program, (uint32_t)(surveyor->open.op - surveyor->program->ops))->is_polling = true;
}

static bool add_flag(struct surveyor *surveyor, uint64_t address, size_t most)
{
    if (surveyor->flags->list.count < most)
        return flags_add(surveyor->flags, address);
    if (most == MOST_FLAGS && flags_find(surveyor->flags, address) == NO_FLAG)
        caveat_once(surveyor->program->decoder, CAVEAT_MANY_FLAGS,
                    "a kernel polls more than %d addresses; its blocks do not wait at the rest", MOST_FLAGS);
    return true;
}

static bool keep_addresses(struct surveyor *surveyor, const struct op_detail *detail)
{
    const struct open_poll *open = &surveyor->open;
    for (uint32_t i = 0; i < (detail->is_polling ? open->address_count : 1); i++) {
        const size_t most = detail->is_polling ? MOST_FLAGS : detail->role == ROLE_LOOK ? MOST_GLANCES : 0;
        if (!array_push(&surveyor->polls->addresses, open->addresses[i]) ||
            !add_flag(surveyor, open->addresses[i], most))
            return false;
    }
    if (!open->poll.barrier_count || !detail->is_polling)
        return true;
    if (!add_flag(surveyor, open->poll.barrier_count, MOST_FLAGS))
        return false;
    const uint32_t count = flags_find(surveyor->flags, open->poll.barrier_count);
    if (count != NO_FLAG)
        surveyor->flags->list.items[count].is_barrier_count = true;
    return true;
}

/* False if memory runs out. */
static bool close_poll(struct surveyor *surveyor)
{
    struct open_poll *open = &surveyor->open;
    if (!open->op)
        return true;
    open->op = NULL;
    const struct op_detail *detail = first_detail(surveyor);
    if (detail->role == ROLE_ATOMIC)
        surveyor->own_add.has_steered = open->has_steered && !detail->is_polling;
    if (!open->has_steered || (detail->role == ROLE_PHASE_TEST && !open->poll.has_spun))
        return true;
    open->poll.first_address = surveyor->polls->addresses.count;
    if (detail->role != ROLE_PHASE_TEST && !keep_addresses(surveyor, detail))
        return false;
    open->poll.end_address = surveyor->polls->addresses.count;
    return array_push(&surveyor->polls->list, open->poll);
}

static bool is_polled(const struct open_poll *open, uint64_t address)
{
    for (uint32_t i = 0; i < open->address_count; i++)
        if (open->addresses[i] == address)
            return true;
    return false;
}

static bool is_one_address(const struct operand *addresses)
{
    for (uint32_t i = 1; i < addresses->pattern->count; i++)
        if (addresses->pattern->offsets[i])
            return false;
    return true;
}

static void take_addresses(struct open_poll *open, const struct operand *addresses)
{
    for (uint32_t i = 0; i < addresses->pattern->count && open->address_count < MOST_POLLED; i++)
        if (!i || addresses->pattern->offsets[i] != addresses->pattern->offsets[i - 1])
            open->addresses[open->address_count++] = operand_value(addresses, i);
}

static uint64_t phase_of(const struct op *op, const struct operand *operands)
{
    return op->detail->instruction->has_value ? operand_value(&operands[op->operand_count - 1], 0) : 0;
}

static void open_poll(struct surveyor *surveyor, const struct op *op, const struct operand *operands)
{
    struct open_poll *open = &surveyor->open;
    const struct own_add *add = &surveyor->own_add;
    const bool follows_add = op->detail->role == ROLE_LOOK && is_recent(surveyor, add->position);
    open->poll = (struct poll){.warp = surveyor->warp,
                               .op = (uint32_t)(op - surveyor->program->ops),
                               .first = surveyor->position,
                               .first_barrier = surveyor->barriers};
    open->follows_own_add = follows_add && add->address == operands->base;
    if (follows_add && !open->follows_own_add && add->is_fenced && add->has_steered)
        open->poll.barrier_count = add->address;
    open->address_count = 0;
    open->value = phase_of(op, operands);
    open->has_steered = open->has_voted = false;
    take_addresses(open, operands);
    open->may_look_back = open->address_count > 1 && is_recent(surveyor, surveyor->publish_position);
}

static bool repeats_poll(const struct open_poll *open, const struct op *op, const struct operand *operands)
{
    const struct op_detail *detail = op->detail, *last = open->op->detail;
    if (detail->role != last->role || !is_polled(open, operands->base))
        return false;
    if (detail->role == ROLE_PHASE_TEST)
        return op == open->op && phase_of(op, operands) == open->value;
    return detail->role == ROLE_LOOK || detail->instruction->opcode == last->instruction->opcode;
}

static bool take_read(struct surveyor *surveyor, const struct op *op, const struct operand *operands)
{
    struct open_poll *open = &surveyor->open;
    const bool repeats = open->op && open->has_pass_steered && repeats_poll(open, op, operands);
    const bool joins_pass = open->op && !open->has_pass_steered && op->detail->role == ROLE_LOOK &&
                            open->op->detail->role == ROLE_LOOK &&
                            surveyor->position - open->poll.last <= NEIGHBOUR_STEPS && op != open->op &&
                            open->address_count + operands->pattern->count <= MOST_POLLED;
    if (!repeats && !joins_pass) {
        if (!close_poll(surveyor))
            return false;
        open_poll(surveyor, op, operands);
    } else if (!is_polled(open, operands->base)) {
        take_addresses(open, operands);
    }
    open->op = op;
    open->poll.last = surveyor->position;
    open->poll.last_barrier = surveyor->barriers;
    open->has_pass_steered = false;
    if (!joins_pass)
        memset(open->tainted, 0, surveyor->program->entry_count * sizeof *open->tainted);
    for (uint32_t i = 0; i < op->detail->write_count; i++)
        open->tainted[op->detail->writes[i]] = true;
    if (repeats) {
        open->poll.has_spun = true;
        confirm(surveyor);
    }
    return true;
}

static bool any_tainted(const struct open_poll *open, const uint16_t *entries, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (open->tainted[entries[i]])
            return true;
    return false;
}

/* Where one entry stands for all predicates, a later compare does not clean it. */
static void spread_taint(struct open_poll *open, const struct op *op)
{
    const struct op_detail *detail = op->detail;
    if (detail->sets_predicate && any_tainted(open, detail->waits, op->wait_count))
        open->tainted[ENTRY_PREDICATE] = open->tainted[ENTRY_BRANCH_PREDICATE] = true;
    const bool is_tainted = any_tainted(open, detail->waits, detail->read_count);
    open->has_voted |= is_tainted && strncmp(detail->instruction->opcode, "VOTE", strlen("VOTE")) == 0;
    for (uint32_t i = 0; i < detail->write_count; i++)
        if (is_tainted || detail->writes[i] >= ENTRY_FIRST_REGISTER)
            open->tainted[detail->writes[i]] = is_tainted;
}

static bool lies_in_loop(uint32_t pc_plus_one, uint64_t target, const struct op *branch)
{
    return pc_plus_one > target && pc_plus_one <= branch->pc;
}

/* 0 if the trace does not tell. */
static uint64_t target_of(const struct instruction *branch)
{
    const char *written = branch->detail ? strstr(branch->detail->text, "0x") : NULL;
    return written ? strtoull(written, NULL, 16) : (uint64_t)branch->immediates[0];
}

/* Whether the branch, taken or not, leads back to the read, with the same address and no work on the way. */
static bool could_repeat(const struct surveyor *surveyor, const struct op *branch)
{
    const struct op *read = surveyor->open.op;
    const uint64_t target = target_of(branch->detail->instruction);
    return target && target <= read->pc && read->pc < branch->pc && branch->pc - target <= LONGEST_PASS_BYTES &&
           !lies_in_loop(surveyor->work_pc, target, branch) &&
           !(read->detail->read_count && lies_in_loop(surveyor->written_pcs[read->detail->waits[0]], target, branch));
}

static void take_branch(struct surveyor *surveyor, const struct op *branch)
{
    struct open_poll *open = &surveyor->open;
    if (open->op->detail->role != ROLE_PHASE_TEST &&
        !any_tainted(open, branch->detail->waits, branch->detail->read_count))
        return;
    open->has_steered = open->has_pass_steered = true;
    if (open->follows_own_add || (open->may_look_back && open->has_voted) || surveyor->is_in_region ||
        could_repeat(surveyor, branch))
        confirm(surveyor);
}

static bool note_signals(struct surveyor *surveyor, const struct op *op, const struct operand *operands)
{
    const struct instruction *instruction = op->detail->instruction;
    if (instruction->has_bulk)
        return program_note_signal(surveyor->program,
                                   (uint32_t)operand_value(&operands[instruction->has_addresses], BULK_MBARRIER));
    for (uint32_t i = 0; i < operands->pattern->count; i++)
        if (!program_note_signal(surveyor->program, mbarrier_address(op->detail, operand_value(operands, i))))
            return false;
    return true;
}

static enum role role_of_step(const struct surveyor *surveyor, const struct op *op, const struct operand *operands,
                              uint32_t mask)
{
    const enum role role = op->detail->role;
    if (!mask)
        return role == ROLE_BRANCH || role == ROLE_MARKER ? role : ROLE_IDLE;
    if ((role == ROLE_LOOK || role == ROLE_ATOMIC) && op->detail->route == ROUTE_GENERIC &&
        generic_space(surveyor->launch, surveyor->block, operands->base) != SPACE_GLOBAL)
        return ROLE_WORK;
    return role == ROLE_ATOMIC && !is_one_address(operands) ? ROLE_STORE : role;
}

static void note_add(struct surveyor *surveyor, const struct operand *addresses)
{
    surveyor->own_add = (struct own_add){.position = surveyor->position,
                                         .address = addresses->base,
                                         .is_fenced = is_recent(surveyor, surveyor->fence_position)};
}

static bool take_step(struct surveyor *surveyor, const struct op *op, const struct operand *operands, uint32_t mask)
{
    struct open_poll *open = &surveyor->open;
    const enum role role = role_of_step(surveyor, op, operands, mask);
    const bool is_work = role == ROLE_WORK || role == ROLE_STORE || role == ROLE_SIGNAL;
    if (open->op && (is_work || !is_recent(surveyor, open->poll.last)) && !close_poll(surveyor))
        return false;
    if (role == ROLE_LOOK || role == ROLE_ATOMIC || role == ROLE_PHASE_TEST) {
        if (!take_read(surveyor, op, operands))
            return false;
    } else if (open->op && role == ROLE_BRANCH) {
        take_branch(surveyor, op);
    } else if (open->op) {
        spread_taint(open, op);
    }
    if (role == ROLE_ATOMIC || (role == ROLE_STORE && op_is_atomic(op)))
        note_add(surveyor, operands);
    if (role == ROLE_STORE && op->detail->skips_l1)
        surveyor->publish_position = surveyor->position;
    surveyor->work_pc = is_work ? op->pc + 1 : surveyor->work_pc;
    surveyor->written_pcs[op->writes[0]] = op->pc + 1;
    surveyor->barriers += role == ROLE_BARRIER;
    surveyor->fence_position = op->action == ACTION_FENCE ? surveyor->position : surveyor->fence_position;
    surveyor->is_in_region = role == ROLE_MARKER ? op->action == ACTION_REPLAY_START : surveyor->is_in_region;
    return role != ROLE_SIGNAL || note_signals(surveyor, op, operands);
}

static bool take_segment(void *context, struct warp_cursor cursor, ww_error *error)
{
    struct surveyor *surveyor = context;
    for (; cursor.step != cursor.end; cursor.step++, surveyor->position++) {
        const struct op *op = &surveyor->program->ops[cursor.step->instruction];
        if (!take_step(surveyor, op, cursor.operand, cursor.step->mask))
            return fail_memory(error);
        cursor.operand += op->operand_count;
    }
    return true;
}

bool survey_block(const struct launch *launch, struct block *block, struct program *program, struct flags *flags,
                  struct polls *polls, ww_error *error)
{
    for (uint32_t warp = 0; warp < block->warp_count; warp++) {
        struct surveyor surveyor = {.launch = launch,
                                    .block = block,
                                    .program = program,
                                    .flags = flags,
                                    .polls = polls,
                                    .warp = warp,
                                    .fence_position = NO_POSITION,
                                    .publish_position = NO_POSITION,
                                    .own_add.position = NO_POSITION};
        if (!block_preview_warp(block, warp, take_segment, &surveyor, error))
            return false;
        if (!close_poll(&surveyor))
            return fail_memory(error);
    }
    return true;
}

void polls_free(struct polls *polls)
{
    array_free(&polls->list);
    array_free(&polls->addresses);
}
