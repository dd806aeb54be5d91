/* The tensor memory accelerator's copies of byte ranges and of boxes of tensors. Their operands are runs of uniform
 * registers: a shared address is followed by its mbarrier's, where it is written, and then by any coordinates. */
#include "tracer/sass/memory.h"

enum { UNIT_BYTES = 16, MOST_RANK = 5 };

static uint32_t uniform_word(const struct warp *warp, const struct operand *operand, unsigned offset)
{
    return warp->registers[operand->uniform_row + offset].u[0];
}

static uint64_t uniform_pair(const struct warp *warp, const struct operand *operand)
{
    return uniform_word(warp, operand, 0) | (uint64_t)uniform_word(warp, operand, 1) << 32;
}

static void add_extent(struct warp *warp, uint64_t address, uint32_t bytes)
{
    struct machine *machine = warp->machine;
    struct sass_extent *extents = machine->extents.items;
    const size_t count = machine->extents.count;
    if (count && extents[count - 1].address + extents[count - 1].bytes == address)
        extents[count - 1].bytes += bytes;
    else if (!array_push(&machine->extents, (struct sass_extent){address, bytes}))
        sass_fault(warp, SASS_LANES, "out of memory");
}

static void report(struct machine *machine, struct sass_bulk_copy copy)
{
    copy.extents = machine->extents.items, copy.extent_count = machine->extents.count;
    machine->extents.count = 0;
    machine->bulk_copy = copy;
    machine->step.bulk_copy = &machine->bulk_copy;
    machine->changes++;
}

/* The blocks that a copy to shared memory lands in, a bit for each. */
static uint32_t receivers(const struct sass_bulk_copy *copy)
{
    return copy->multicast_mask ? copy->multicast_mask : 1u << min_u32(copy->shared_address >> RANK_SHIFT, 31);
}

static uint32_t in_block(uint32_t address, uint64_t rank)
{
    return address % WINDOW_BYTES | (uint32_t)rank << RANK_SHIFT;
}

static void transfer(struct warp *warp, const struct op *op, enum type type, uint8_t *to, const uint8_t *from,
                     size_t bytes)
{
    if (to && from && strstr(op->instruction.opcode, "RED"))
        sass_reduce(warp->machine, op, type, to, from, bytes);
    else if (to && from)
        memmove(to, from, bytes);
}

/* The first modifier is the destination's space and the second the source's. The last operand holds the length in
 * units, and from bit 16 the blocks of a multicast. */
static void copy_bytes(struct warp *warp, const struct op *op, uint32_t lanes)
{
    const char *spaces = strchr(op->instruction.opcode, '.');
    if (!spaces || strlen(spaces) < 4)
        return sass_fault_form(warp);
    unsigned lane = lowest_bit(lanes);
    uint32_t length = read_bits(warp, &op->in[2]).u[0];
    bool to_shared = spaces[1] == 'S', from_shared = spaces[3] == 'S';
    struct sass_bulk_copy copy = {.to_shared = to_shared,
                                  .shared_address = uniform_word(warp, &op->in[!to_shared], 0),
                                  .bytes = (length & 0xffff) * UNIT_BYTES,
                                  .mbarrier = to_shared ? uniform_word(warp, &op->in[0], 1) : 0,
                                  .multicast_mask = HAS(op, MULTICAST) ? (uint16_t)(length >> 16) : 0};
    uint64_t destination = uniform_pair(warp, &op->in[0]), source = uniform_pair(warp, &op->in[1]);
    if ((destination | source) % UNIT_BYTES)
        return sass_fault(warp, lane, "a bulk copy is not aligned to %d bytes", UNIT_BYTES);
    const uint8_t *from = from_shared ? sass_shared_bytes(warp, lane, (uint32_t)source, copy.bytes)
                                      : sass_generic_bytes(warp, lane, source, copy.bytes);
    if (!to_shared)
        transfer(warp, op, op->types[0], sass_generic_bytes(warp, lane, destination, copy.bytes), from, copy.bytes);
    FOR_EACH_BIT (rank, to_shared ? receivers(&copy) : 0) {
        transfer(warp, op, op->types[0], sass_shared_bytes(warp, lane, in_block(copy.shared_address, rank), copy.bytes),
                 from, copy.bytes);
        sass_complete_transaction(warp, lane, in_block(copy.mbarrier, rank), copy.bytes);
    }
    if (!to_shared || !from_shared)
        add_extent(warp, to_shared ? source : destination, copy.bytes);
    report(warp->machine, copy);
}

struct box {
    struct sass_tensor_map map;
    enum type type;
    uint32_t element_bytes, counts[MOST_RANK];
    int32_t start[MOST_RANK];
    struct sass_bulk_copy copy;
};

static bool read_box(struct warp *warp, const struct op *op, unsigned lane, struct box *box)
{
    static const enum type types[] = {TYPE_U8,  TYPE_U16, TYPE_U32,  TYPE_S32, TYPE_U64,  TYPE_S64, TYPE_F16,
                                      TYPE_F32, TYPE_F64, TYPE_BF16, TYPE_F32, TYPE_TF32, TYPE_TF32};
    const uint8_t *map = sass_generic_bytes(warp, lane, uniform_pair(warp, &op->in[1]), sizeof box->map);
    if (!map)
        return false;
    memcpy(&box->map, map, sizeof box->map);
    bool valid =
        box->map.rank == *op->shape - '0' && box->map.rank <= MOST_RANK && box->map.data_type < COUNT_OF(types);
    box->type = types[valid ? box->map.data_type : 0];
    uint64_t bytes = box->element_bytes = sass_types[box->type].bits / 8u;
    for (unsigned i = 0; valid && i < box->map.rank; i++) {
        box->map.element_stride[i] = i && box->map.element_stride[i] ? box->map.element_stride[i] : 1;
        box->counts[i] = (uint32_t)divide_up(box->map.box[i], box->map.element_stride[i]);
        box->start[i] = (int32_t)uniform_word(warp, &op->in[0], 1 + box->copy.to_shared + i);
        valid = box->counts[i] && (bytes *= box->counts[i]) < WINDOW_BYTES;
    }
    box->copy.bytes = (uint32_t)bytes;
    if (!valid)
        sass_fault(warp, lane, "the tensor map is not one of %.2s that cuTensorMapEncodeTiled made", op->shape);
    return valid;
}

/* The address of the box's nth element, or 0 if it is outside the tensor. */
static uint64_t element_address(const struct box *box, uint32_t n)
{
    uint64_t address = box->map.address;
    for (unsigned i = 0; i < box->map.rank; n /= box->counts[i++]) {
        int64_t at = box->start[i] + (int64_t)(n % box->counts[i]) * box->map.element_stride[i];
        if (at < 0 || at >= box->map.size[i])
            return 0;
        address += (uint64_t)at * (i ? box->map.stride_bytes[i - 1] : box->element_bytes);
    }
    return address;
}

static void move_elements(struct warp *warp, const struct op *op, unsigned lane, const struct box *box, uint32_t n,
                          uint32_t bytes)
{
    uint64_t address = element_address(box, n), fill[2];
    uint8_t *global = address ? sass_generic_bytes(warp, lane, address, bytes) : NULL;
    uint32_t shared = swizzle(box->copy.shared_address + n * box->element_bytes, box->map.swizzle_bytes);
    memset(fill, box->map.fill_with_nan ? 0xff : 0, sizeof fill);
    if (address)
        add_extent(warp, address, bytes);
    if (!box->copy.to_shared)
        transfer(warp, op, box->type == TYPE_TF32 ? TYPE_F32 : box->type, global,
                 sass_shared_bytes(warp, lane, shared, bytes), bytes);
    FOR_EACH_BIT (rank, box->copy.to_shared ? receivers(&box->copy) : 0)
        transfer(warp, op, box->type, sass_shared_bytes(warp, lane, in_block(shared, rank), bytes),
                 global ? global : (uint8_t *)fill, bytes);
}

static void copy_tensor(struct warp *warp, const struct op *op, uint32_t lanes)
{
    unsigned lane = lowest_bit(lanes);
    bool loads = !strncmp(op->instruction.opcode, "UTMALDG", 7);
    struct box box = {
        .copy = {.to_shared = loads,
                 .shared_address = uniform_word(warp, &op->in[0], 0),
                 .mbarrier = loads ? uniform_word(warp, &op->in[0], 1) : 0,
                 .multicast_mask = HAS(op, MULTICAST) ? (uint16_t)(read_bits(warp, &op->in[2]).u[0] >> 16) : 0}};
    if (!read_box(warp, op, lane, &box))
        return;
    /* A swizzle moves whole units, so one that lies in the tensor goes at once. */
    uint32_t in_unit = UNIT_BYTES / box.element_bytes, elements = box.copy.bytes / box.element_bytes;
    for (uint32_t n = 0, count; n < elements && !warp->machine->failed; n += count) {
        bool whole = n % in_unit == 0 && box.counts[0] % in_unit == 0 && element_address(&box, n) &&
                     element_address(&box, n + in_unit - 1);
        count = whole ? in_unit : 1;
        move_elements(warp, op, lane, &box, n, count * box.element_bytes);
    }
    FOR_EACH_BIT (rank, loads ? receivers(&box.copy) : 0)
        sass_complete_transaction(warp, lane, in_block(box.copy.mbarrier, rank), box.copy.bytes);
    report(warp->machine, box.copy);
}

#define RANKS " 1D 2D 3D 4D 5D "
#define OPERATIONS " ADD MIN MAX INC DEC AND OR XOR "

const struct opcode sass_bulk_opcodes[] = {
    {"UBLKCP", "a a v w?", "S G MULTICAST", copy_bytes, SASS_NO_SPACE},
    {"UBLKRED", "a a v w?", "S G U32 S32 U64 S64 F16 BF16 F32 F64 RN FTZ" OPERATIONS, copy_bytes, SASS_NO_SPACE},
    {"UTMALDG UTMASTG", "a a v? w?", RANKS "MULTICAST", copy_tensor, SASS_NO_SPACE},
    {"UTMAREDG", "a a w?", RANKS OPERATIONS, copy_tensor, SASS_NO_SPACE},
    {0},
};
