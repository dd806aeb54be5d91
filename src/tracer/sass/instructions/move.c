/* Moves and selections among registers, predicates and special registers. */
#include "tracer/sass/lanes.h"

VECTORIZED static void move(struct warp *warp, const struct op *op, uint32_t lanes)
{
    if (op->in[1].present && op->in[1].value != 15) {
        sass_fault_form(warp);
    } else if (op->bytes == 8) {
        pairs value = read_pair_bits(warp, &op->in[0]);
        write_pair(warp, op, lanes, &value);
    } else {
        words value = read_bits(warp, &op->in[0]);
        write_result(warp, op, lanes, &value);
    }
}

VECTORIZED static void select_value(struct warp *warp, const struct op *op, uint32_t lanes)
{
    uint32_t first = read_predicate(warp, &op->predicate[0]);
    if (op->bytes == 8) {
        pairs a = read_pair_bits(warp, &op->in[0]), b = read_pair_bits(warp, &op->in[1]);
        WRITE_PAIR(u, has_lane(first, l) ? a.u[l] : b.u[l]);
    } else {
        words a = read_float(warp, &op->in[0], HAS(op, FTZ)), b = read_float(warp, &op->in[1], HAS(op, FTZ));
        WRITE_RESULT(u, choose(has_lane(first, l), a.u[l], b.u[l]));
    }
}

/* Takes the first lane's value. The predicate marks the lanes that hold another. */
static void make_uniform(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words a = read_bits(warp, &op->in[0]);
    uint32_t before = HAS(op, OR) ? read_predicate(warp, &op->out_predicate[0]) : 0, first = a.u[lowest_bit(lanes)];
    write_predicate(warp, &op->out_predicate[0], lanes, before | ~first_group(&a, lanes));
    WRITE_RESULT(u, first);
}

static unsigned first_predicate(const struct operand *file)
{
    return *file->word == 'U' ? UNIFORM_PREDICATE_ROW : 0;
}

static void predicates_to_register(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words value = read_bits(warp, &op->in[1]);
    unsigned shift = HAS(op, B1) ? 8 : HAS(op, B2) ? 16 : HAS(op, B3) ? 24 : 0;
    FOR_EACH_BIT (i, op->in[2].present ? op->in[2].value & 0xff : 0xff) {
        uint32_t bit = 1u << (i + shift), set = i < TRUE_ROW ? warp->predicates[first_predicate(&op->in[0]) + i] : 0;
        LANES(l) value.u[l] = (value.u[l] & ~bit) | (bit & all_if(has_lane(set, l)));
    }
    write_result(warp, op, lanes, &value);
}

static void register_to_predicates(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words value = read_bits(warp, &op->in[0]);
    unsigned first = first_predicate(&op->out[0]);
    FOR_EACH_BIT (i, op->in[1].present ? op->in[1].value & 0x7f : 0x7f) {
        uint32_t bit = 1u << i << 8 * op->in[0].byte;
        struct operand predicate = {.row = (uint16_t)(first + i), .forced_lanes = all_if(first)};
        write_predicate(warp, &predicate, lanes, LANES_WHERE(l, value.u[l] & bit));
    }
}

/* The compiler borrows the return address's register as scratch. */
static void move_return_pc(struct warp *warp, const struct op *op, uint32_t lanes)
{
    const char *name = op->out[0].word ? op->out[0].word : op->in[0].word;
    words *half = &warp->return_pc[!strcmp(name, "Rpc.HI")];
    if (op->out[0].word) {
        words value = read_bits(warp, &op->in[0]);
        blend(half, lanes, &value);
    } else {
        write_result(warp, op, lanes, half);
    }
}

static words thread_index(const struct warp *warp, unsigned axis)
{
    const uint32_t *size = warp->machine->launch->block;
    uint32_t first = warp->index * SASS_LANES;
    uint32_t at[3] = {first % size[0], first / size[0] % size[1], first / size[0] / size[1]};
    words index;
    LANES(l)
    {
        index.u[l] = at[axis];
        if (++at[0] == size[0] && (at[0] = 0, ++at[1] == size[1]))
            at[1] = 0, at[2]++;
    }
    return index;
}

static bool read_lane_special(const struct warp *warp, const char *name, words *value)
{
    static const struct {
        const char *name;
        bool below, own, above;
    } masks[] = {
        {"EQMASK", 0, 1, 0}, {"LTMASK", 1, 0, 0}, {"LEMASK", 1, 1, 0}, {"GTMASK", 0, 0, 1}, {"GEMASK", 0, 1, 1}};
    if (!strncmp(name, "TID.", 4) && name[4] >= 'X' && name[4] <= 'Z')
        return *value = thread_index(warp, (unsigned)(name[4] - 'X')), true;
    if (!strcmp(name, "LANEID")) {
        LANES(l) value->u[l] = l;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(masks); i++)
        if (!strcmp(name, masks[i].name)) {
            LANES(l)
            value->u[l] = (((1u << l) - 1) & all_if(masks[i].below)) | (uint32_t)masks[i].own << l |
                          (~1u << l & all_if(masks[i].above));
            return true;
        }
    return false;
}

/* There is no timing here. Clocks count the launch's instructions and sleeps, so that a loop that watches one ends. */
static bool read_warp_special(struct warp *warp, const char *name, uint64_t *value)
{
    struct machine *machine = warp->machine;
    const struct block *block = warp->block;
    uint64_t clock = (machine->launch->serial << 40) + machine->totals.warp_instructions + machine->slept_ns;
    const struct {
        const char *name;
        uint64_t value;
    } specials[] = {
        {"CTAID.X", block->index[0]},
        {"CTAID.Y", block->index[1]},
        {"CTAID.Z", block->index[2]},
        {"CgaCtaId", block->rank},
        {"CgaSize", 0}, /* code uses it only to pick among copies of the driver's constants */
        {"SWINHI", SASS_SHARED_WINDOW >> 32},
        {"SMEMSZ", machine->shared_bytes},
        {"LMEMHIOFF", STACK_TOP - MOST_STACK_BYTES},
        {"VIRTUALSMID", block->sm},
        {"VIRTID", warp->index << 8},
        {"VIRTCFG", 64 << 8 | SASS_LANES},
        {"CLOCKLO", clock},
        {"CLOCKHI", clock >> 32},
        {"GLOBALTIMERLO", clock},
        {"GLOBALTIMERHI", clock >> 32},
    };
    machine->clock_reads += *name == 'G' || name[1] == 'L';
    for (size_t i = 0; i < COUNT_OF(specials); i++)
        if (!strcmp(name, specials[i].name))
            return *value = specials[i].value, true;
    return false;
}

/* CS2R writes a pair, unless it is CS2R.32. */
static void read_special(struct warp *warp, const struct op *op, uint32_t lanes)
{
    const char *name = op->in[0].word;
    uint64_t common = 0;
    words each;
    bool named = !strncmp(name, "SR_", 3) && name[3];
    if (named && read_lane_special(warp, name + 3, &each))
        write_result(warp, op, lanes, &each);
    else if (named ? !read_warp_special(warp, name + 3, &common) : strcmp(name, "SRZ") != 0)
        sass_fault(warp, SASS_LANES, "the interpreter lacks the special register %s", name);
    else if (*op->instruction.opcode == 'C' && !*op->shape)
        WRITE_PAIR(u, common);
    else
        WRITE_RESULT(u, (uint32_t)common);
}

const struct opcode sass_move_opcodes[] = {
    {"MOV UMOV", "R v n?", "64", move, SASS_NO_SPACE},
    {"SEL USEL", "R v v p", "64", select_value, SASS_NO_SPACE},
    {"FSEL UFSEL", "R f f p", "FTZ", select_value, SASS_NO_SPACE},
    {"R2UR", "P? R v", "OR", make_uniform, SASS_NO_SPACE},
    {"P2R UP2UR", "R w v? n?", "B0 B1 B2 B3", predicates_to_register, SASS_NO_SPACE},
    {"R2P UR2UP", "W x n?", "", register_to_predicates, SASS_NO_SPACE},
    {"RPCMOV", "W v | R w", "32", move_return_pc, SASS_NO_SPACE},
    {"S2R S2UR CS2R CS2UR", "R w", "32", read_special, SASS_NO_SPACE},
    {0},
};
