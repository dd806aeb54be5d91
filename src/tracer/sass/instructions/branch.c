/* Branches, calls and exits, and the instructions that bring a warp's paths together again. */
#include "tracer/sass/lanes.h"

#include <inttypes.h>

/* Most of these may carry a second condition beside their guard. */
static uint32_t chosen(const struct warp *warp, const struct op *op, uint32_t lanes)
{
    return lanes & read_predicate(warp, &op->predicate[0]);
}

static void go_to(struct warp *warp, uint32_t lanes, uint32_t target)
{
    sass_divert(warp, (struct path){.next_op = target, .lanes = lanes});
}

/* .DIV and .CONV ask whether any of some lanes, by default all, is elsewhere or has a false guard. With them or with
 * .U, the path goes as a whole or stays. */
static void branch(struct warp *warp, const struct op *op, uint32_t lanes)
{
    uint32_t active = running_path(warp)->lanes, taken = chosen(warp, op, lanes);
    if (HAS(op, DIV) || HAS(op, CONV)) {
        uint32_t wanted = op->in[1].present ? read_integer(warp, &op->in[0]).u[0] : ALL_LANES;
        taken = active & all_if(((wanted & warp->alive & ~taken) != 0) == HAS(op, DIV));
    }
    if (HAS(op, U))
        taken = active & all_if(HAS(op, ANY) ? taken != 0 : taken == active);
    if (op->target == NO_OP || (op->in[1].present && !HAS(op, DIV) && !HAS(op, CONV)))
        return sass_fault_form(warp);
    go_to(warp, taken, op->target);
    if (taken && op->target <= op->instruction.index && running_path(warp)->next_op == op->target)
        sass_end_iteration(warp);
}

/* Each lane goes to its own address: that of a pair of registers or a constant, plus `base`. */
static void scatter(struct warp *warp, const struct operand *operand, uint64_t base, uint32_t lanes)
{
    pairs targets = read_pair_bits(warp, operand);
    struct path staying = *running_path(warp);
    staying.lanes &= ~lanes;
    warp->path_count--;
    for (uint32_t group; lanes; lanes &= ~group) {
        uint64_t target = targets.u[lowest_bit(lanes)];
        uint32_t next_op = sass_op_at(warp->machine->program, base + target);
        group = lanes & LANES_WHERE(l, targets.u[l] == target);
        if (next_op != NO_OP) {
            warp->paths[warp->path_count++] = (struct path){.next_op = next_op, .lanes = group};
            continue;
        }
        if (!sass_system_call(warp, base + target, group))
            sass_fault(warp, lowest_bit(group), "a jump to 0x%" PRIx64 ", where there is no code", base + target);
        staying.lanes |= group;
    }
    if (staying.lanes)
        warp->paths[warp->path_count++] = staying;
}

/* A call leaves its return address to the code before it. */
static void jump(struct warp *warp, const struct op *op, uint32_t lanes)
{
    if (op->in[0].kind == SASS_INTEGER && op->target != NO_OP)
        go_to(warp, chosen(warp, op, lanes), op->target);
    else
        scatter(warp, &op->in[0], op->in[1].value, chosen(warp, op, lanes));
}

static void jump_by_table(struct warp *warp, const struct op *op, uint32_t lanes)
{
    uint64_t base = op->target != NO_OP ? op->in[1].value : op->address + SASS_INSTRUCTION_BYTES + op->in[1].value;
    scatter(warp, &op->in[0], base, chosen(warp, op, lanes));
}

static void load_pc(struct warp *warp, const struct op *op, uint32_t lanes)
{
    WRITE_PAIR(u, op->in[0].present ? op->in[0].value : op->address);
}

static void exit_lanes(struct warp *warp, const struct op *op, uint32_t lanes)
{
    if (!(lanes = chosen(warp, op, lanes)))
        return;
    warp->alive &= ~lanes;
    if (!(running_path(warp)->lanes &= ~lanes))
        warp->path_count--;
    warp->machine->changes++;
    sass_note_exit(warp);
}

static void trap(struct warp *warp, const struct op *op, uint32_t lanes)
{
    (void)op;
    sass_fault(warp, lowest_bit(lanes), "the kernel trapped");
}

VECTORIZED static void set_barrier(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words members = broadcast(lanes = chosen(warp, op, lanes));
    blend(&warp->convergence[op->out[0].row], lanes, &members);
}

static void leave_barrier(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words *masks = &warp->convergence[op->in[0].row];
    for (uint32_t left = chosen(warp, op, lanes), leaving; left; left &= ~leaving) {
        uint32_t mask = masks->u[lowest_bit(left)];
        leaving = first_group(masks, left);
        LANES(l) masks->u[l] = has_lane(leaving, l) ? 0 : masks->u[l] == mask ? mask & ~leaving : masks->u[l];
    }
}

static void move_barrier(struct warp *warp, const struct op *op, uint32_t lanes)
{
    if (op->out[0].kind == SASS_CONVERGENCE_BARRIER) {
        words value = read_bits(warp, &op->in[0]);
        blend(&warp->convergence[op->out[0].row], lanes, &value);
        return;
    }
    write_result(warp, op, lanes, &warp->convergence[op->in[0].row]);
    if (HAS(op, CLEAR))
        blend(&warp->convergence[op->in[0].row], lanes, &warp->registers[ZERO_ROW]);
}

static void wait_in_warp(struct warp *warp, uint32_t lanes, enum wait wait, uint32_t barrier)
{
    sass_divert(warp, (struct path){running_path(warp)->next_op, lanes, wait, barrier});
}

static void converge(struct warp *warp, const struct op *op, uint32_t lanes)
{
    if ((lanes = chosen(warp, op, lanes)) != warp->alive)
        wait_in_warp(warp, lanes, AT_BSYNC, op->in[0].row);
}

/* With .COLLECTIVE, each lane remembers where ENDCOLLECTIVE is to take it. */
static void sync_warp(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words masks = HAS(op, ALL) ? broadcast(ALL_LANES) : read_bits(warp, &op->in[0]), resume = broadcast(op->target);
    lanes = chosen(warp, op, lanes);
    if (HAS(op, COLLECTIVE) && op->target == NO_OP)
        return sass_fault_form(warp);
    if (HAS(op, COLLECTIVE))
        blend(&warp->resume_ops, lanes, &resume);
    blend(&warp->sync_masks, lanes, &masks);
    wait_in_warp(warp, lanes, AT_WARPSYNC, 0);
}

static void end_collective(struct warp *warp, const struct op *op, uint32_t lanes)
{
    (void)op;
    if (!(running_path(warp)->lanes &= ~lanes))
        warp->path_count--;
    for (uint32_t group; lanes; lanes &= ~group) {
        group = first_group(&warp->resume_ops, lanes);
        warp->paths[warp->path_count++] =
            (struct path){.next_op = warp->resume_ops.u[lowest_bit(group)], .lanes = group};
    }
}

static void yield(struct warp *warp, const struct op *op, uint32_t lanes)
{
    (void)op, (void)lanes;
    warp->poll.yields = true;
}

static void nanosleep_lanes(struct warp *warp, const struct op *op, uint32_t lanes)
{
    struct machine *machine = warp->machine;
    machine->values = read_bits(warp, &op->in[0]);
    machine->step.values = machine->values.u;
    machine->slept_ns += machine->values.u[lowest_bit(lanes)];
    machine->sleeps++;
    yield(warp, op, lanes);
}

const struct opcode sass_branch_opcodes[] = {
    {"BRA", "p? i n?", "DIV CONV U ANY", branch, SASS_NO_SPACE},
    {"CALL RET JMP JMX JMXU", "p? v n?", "ABS REL NOINC NODEC", jump, SASS_NO_SPACE},
    {"BRX BRXU", "p? v n?", "", jump_by_table, SASS_NO_SPACE},
    {"LEPC ULEPC", "R n?", "", load_pc, SASS_NO_SPACE},
    {"EXIT", "p?", "KEEPREFCOUNT", exit_lanes, SASS_NO_SPACE},
    {"BPT", "n?", "TRAP INT", trap, SASS_NO_SPACE},
    {"BSSY", "p? B n", "RECONVERGENT RELIABLE", set_barrier, SASS_NO_SPACE},
    {"BREAK", "p? b", "RELIABLE", leave_barrier, SASS_NO_SPACE},
    {"BMOV", "R b | B v", "32 CLEAR", move_barrier, SASS_NO_SPACE},
    {"BSYNC", "p? b", "RECONVERGENT RELIABLE", converge, SASS_NO_SPACE},
    {"WARPSYNC", "p? v? n?", "ALL EXCLUSIVE COLLECTIVE", sync_warp, SASS_NO_SPACE},
    {"ENDCOLLECTIVE", "", "", end_collective, SASS_NO_SPACE},
    {"YIELD", "p?", "", yield, SASS_NO_SPACE},
    {"NANOSLEEP", "p? v", "WARP RAND SYNCS", nanosleep_lanes, SASS_NO_SPACE},
    {0},
};
