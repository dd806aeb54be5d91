/* Finds the host memory behind a warp's addresses. */
#include "tracer/sass/memory.h"

#include <inttypes.h>

enum { FIRST_STACK_BYTES = 256 };

VECTORIZED static void form_addresses(struct warp *warp, const struct operand *operand, enum sass_space space,
                                      pairs *addresses)
{
    const words *uniform = &warp->registers[operand->uniform_row];
    uint64_t base = (uniform[0].u[0] | (uint64_t)uniform[1].u[0] << 32) + operand->value;
    words low = warp->registers[operand->row];
    if (space == SASS_SHARED || space == SASS_LOCAL) {
        uint32_t scale = operand->scale;
        LANES(l) addresses->u[l] = (low.u[l] * scale + (uint32_t)base) % WINDOW_BYTES;
    } else {
        words high = warp->registers[operand->decorations & NARROW_ADDRESS ? ZERO_ROW : operand->row + 1];
        LANES(l) addresses->u[l] = (low.u[l] | (uint64_t)high.u[l] << 32) + base;
    }
}

void sass_form_addresses(struct warp *warp, const struct operand *operand, enum sass_space space, pairs *addresses)
{
    form_addresses(warp, operand, space, addresses);
}

static bool holds(const struct sass_allocation *allocation, uint64_t address, uint64_t bytes)
{
    return allocation->bytes >= bytes && address - allocation->address <= allocation->bytes - bytes;
}

/* The allocation that holds an address, or NULL. */
static const struct sass_allocation *allocation_at(struct machine *machine, uint64_t address)
{
    struct sass_allocation *cached = &machine->allocations[machine->op->instruction.index % CACHED_ALLOCATIONS];
    if (holds(cached, address, 1))
        return cached;
    uint64_t bank = (address - CONSTANT_WINDOW) / BANK_BYTES;
    if (bank < SASS_CONSTANT_BANKS)
        *cached = (struct sass_allocation){CONSTANT_WINDOW + bank * BANK_BYTES, machine->banks[bank].bytes,
                                           (void *)machine->banks[bank].data};
    else if (!machine->device->find_allocation(machine->device->context, address, cached))
        return *cached = (struct sass_allocation){0}, NULL;
    return cached;
}

static uint8_t *global_bytes(struct warp *warp, unsigned lane, uint64_t address, uint64_t bytes)
{
    const struct sass_allocation *allocation = allocation_at(warp->machine, address);
    if (allocation && holds(allocation, address, bytes))
        return (uint8_t *)allocation->data + (address - allocation->address);
    sass_fault(warp, lane, "an access of %" PRIu64 " bytes at 0x%" PRIx64 " is outside any allocation", bytes, address);
    return NULL;
}

uint8_t *sass_shared_bytes(struct warp *warp, unsigned lane, uint32_t address, uint64_t bytes)
{
    const struct machine *machine = warp->machine;
    uint32_t rank = address >> RANK_SHIFT, offset = address % WINDOW_BYTES;
    if (rank < machine->cluster_blocks && offset + bytes <= machine->shared_bytes)
        return warp->block->cluster->blocks[rank].shared + offset;
    sass_fault(warp, lane, "an access of %" PRIu64 " bytes at 0x%x is outside the block's %u bytes of shared memory",
               bytes, address, machine->shared_bytes);
    return NULL;
}

/* Stacks grow as they are used, which moves them. */
static bool reach_depth(struct warp *warp, unsigned lane, uint32_t offset, uint64_t bytes)
{
    uint32_t depth = STACK_TOP - offset, size = max_u32(warp->stack_bytes, FIRST_STACK_BYTES);
    if (depth > MOST_STACK_BYTES || depth < bytes) {
        sass_fault(warp, lane, "an access of %" PRIu64 " bytes at 0x%x is outside the thread's local memory", bytes,
                   offset);
        return false;
    }
    if (depth <= warp->stack_bytes)
        return true;
    while (size < depth)
        size *= 2;
    uint8_t *stacks = calloc(SASS_LANES, size);
    if (!stacks)
        return sass_fault(warp, lane, "out of memory"), false;
    for (size_t l = 0; l < SASS_LANES && warp->stacks; l++)
        memcpy(stacks + (l + 1) * size - warp->stack_bytes, warp->stacks + l * warp->stack_bytes, warp->stack_bytes);
    free(warp->stacks);
    warp->stacks = stacks, warp->stack_bytes = size;
    return true;
}

static uint8_t *local_bytes(struct warp *warp, unsigned lane, uint32_t offset, uint64_t bytes)
{
    return reach_depth(warp, lane, offset, bytes)
               ? warp->stacks + (size_t)(lane + 1) * warp->stack_bytes - (STACK_TOP - offset)
               : NULL;
}

uint8_t *sass_generic_bytes(struct warp *warp, unsigned lane, uint64_t address, uint64_t bytes)
{
    switch (space_of(address)) {
    case SASS_SHARED:
        return sass_shared_bytes(warp, lane, (uint32_t)address, bytes);
    case SASS_LOCAL:
        return local_bytes(warp, lane, (uint32_t)(address - SASS_LOCAL_WINDOW), bytes);
    default:
        return global_bytes(warp, lane, address, bytes);
    }
}

static bool locate_each(struct warp *warp, enum sass_space space, uint64_t *addresses, uint32_t lanes, uint32_t bytes,
                        uint8_t **cells)
{
    uint64_t window = space == SASS_SHARED  ? SASS_SHARED_WINDOW + (warp->block->rank << RANK_SHIFT)
                      : space == SASS_LOCAL ? SASS_LOCAL_WINDOW
                                            : 0;
    const uint8_t *stacks;
    do {
        stacks = warp->stacks;
        FOR_EACH_BIT (bit, lanes) {
            unsigned lane = (unsigned)bit;
            uint64_t address = addresses[lane];
            if (address & (bytes - 1))
                return sass_fault(warp, lane, "an access of %u bytes at 0x%" PRIx64 " is misaligned", bytes, address),
                       false;
            if (!(cells[lane] = space == SASS_GLOBAL ? global_bytes(warp, lane, address, bytes)
                                                     : sass_generic_bytes(warp, lane, window + address, bytes)))
                return false;
        }
    } while (stacks != warp->stacks);
    if (space == SASS_GENERIC && warp->machine->cluster_blocks > 1) /* a trace's shared window is one block's */
        LANES(l)
    addresses[l] =
        space_of(addresses[l]) == SASS_SHARED ? SASS_SHARED_WINDOW + addresses[l] % WINDOW_BYTES : addresses[l];
    return true;
}

/* The usual case: all lanes are aligned, and in one allocation. */
VECTORIZED static bool locate_together(const struct sass_allocation *allocation, const uint64_t *restrict addresses,
                                       uint32_t lanes, uint32_t bytes, uint8_t **restrict cells)
{
    uint64_t start = allocation->address, last = allocation->bytes - bytes, wrong = 0, low_bits = bytes - 1;
    uintptr_t data = (uintptr_t)allocation->data;
    LANES(l)
    {
        uint64_t offset = addresses[l] - start;
        wrong |= ((offset | (last - offset)) >> 63 | (addresses[l] & low_bits)) & -(uint64_t)(lanes >> l & 1);
        cells[l] = (uint8_t *)(data + offset); // NOLINT(performance-no-int-to-ptr): idle lanes may point anywhere
    }
    return !wrong;
}

bool sass_locate(struct warp *warp, enum sass_space space, uint64_t addresses[SASS_LANES], uint32_t lanes,
                 uint32_t bytes, uint8_t *cells[SASS_LANES])
{
    struct machine *machine = warp->machine;
    struct sass_allocation shared = {0, machine->shared_bytes, warp->block->shared};
    uint64_t first = addresses[lowest_bit(lanes)];
    const struct sass_allocation *together = space == SASS_SHARED ? &shared
                                             : space != SASS_LOCAL && space_of(first) == SASS_GLOBAL
                                                 ? allocation_at(machine, first)
                                                 : NULL;
    return (together && locate_together(together, addresses, lanes, bytes, cells)) ||
           locate_each(warp, space, addresses, lanes, bytes, cells);
}

bool sass_access(struct warp *warp, const struct op *op, const struct operand *operand, uint32_t lanes,
                 uint8_t *cells[SASS_LANES])
{
    pairs *addresses = &warp->machine->addresses;
    form_addresses(warp, operand, op->space, addresses);
    warp->poll.signature = warp->poll.signature * 0x100000001b3 + lanes + addresses->u[lowest_bit(lanes)] +
                           3 * addresses->u[31 - __builtin_clz(lanes)];
    return sass_locate(warp, op->space, addresses->u, lanes, op->bytes, cells);
}
