/* Loads and stores, and copies from global to shared memory. */
#include "tracer/sass/memory.h"

enum { WIDEST_BYTES = 16 };

ALWAYS_INLINE void load_cells(struct warp *warp, const struct op *op, const struct operand *to, uint32_t lanes,
                              uint8_t *const *cells, unsigned offset, unsigned bytes)
{
    if (bytes < 4 && to->row != ZERO_ROW) {
        bool is_signed = !is_unsigned(op->types[0]);
        FOR_EACH_BIT (l, lanes)
            warp->registers[to->row].s[l] =
                (int32_t)extend(cells[l][0] | (uint32_t)cells[l][bytes - 1] << 8, 8 * bytes, is_signed);
        return;
    }
    for (unsigned i = 0; i < bytes / 4 && row_after(to, i) != ZERO_ROW; i++, offset += 4) {
        uint32_t *row = warp->registers[row_after(to, i)].u;
        if (lanes == ALL_LANES)
            _Pragma("GCC unroll 8") LANES(l) memcpy(&row[l], cells[l] + offset, 4);
        else
            FOR_EACH_BIT (l, lanes)
                memcpy(&row[l], cells[l] + offset, 4);
    }
}

static void load(struct warp *warp, const struct op *op, uint32_t lanes)
{
    uint8_t *cells[SASS_LANES];
    if (!sass_access(warp, op, &op->in[0], lanes, cells))
        return;
    if (op->space == SASS_SHARED || HAS(op, STRONG))
        sass_note_shared_read(warp, cells, lanes, op->space != SASS_SHARED);
    load_cells(warp, op, &op->out[0], lanes, cells, 0, op->bytes);
}

static void store(struct warp *warp, const struct op *op, uint32_t lanes)
{
    uint8_t *cells[SASS_LANES];
    if (!sass_access(warp, op, &op->in[0], lanes, cells))
        return;
    uint32_t changed = 0;
    for (unsigned byte = 0; op->bytes < 4 && byte < op->bytes; byte++)
        FOR_EACH_BIT (l, lanes) {
            uint8_t value = (uint8_t)(warp->registers[op->in[1].row].u[l] >> 8 * byte);
            changed |= cells[l][byte] ^ value;
            cells[l][byte] = value;
        }
    for (unsigned i = 0; i < op->bytes / 4u; i++) {
        const uint32_t *row = warp->registers[row_after(&op->in[1], i)].u;
        FOR_EACH_BIT (l, lanes) {
            uint32_t old;
            memcpy(&old, cells[l] + 4 * (size_t)i, 4);
            changed |= old ^ row[l];
            memcpy(cells[l] + 4 * (size_t)i, &row[l], 4);
        }
    }
    warp->machine->changes += changed && op->space != SASS_LOCAL;
}

static void load_constant(struct warp *warp, const struct op *op, uint32_t lanes)
{
    const struct operand *from = &op->in[0];
    uint32_t base = warp->registers[from->uniform_row].u[0] + (uint32_t)from->value;
    uint8_t values[SASS_LANES][WIDEST_BYTES], *cells[SASS_LANES];
    lanes |= op->out[0].forced_lanes;
    for (uint32_t left = lanes, group; left; left &= ~group) {
        uint32_t first = lowest_bit(left), offset = (base + warp->registers[from->row].u[first]) % BANK_BYTES;
        group = from->row == ZERO_ROW ? left : first_group(&warp->registers[from->row], left);
        read_constant(warp, from->bank, offset, values[first], op->bytes);
        warp->poll.signature += offset;
        FOR_EACH_BIT (l, group)
            cells[l] = values[first], warp->machine->addresses.u[l] = (uint64_t)from->bank * BANK_BYTES + offset;
    }
    load_cells(warp, op, &op->out[0], lanes, cells, 0, op->bytes);
}

/* Where the predicate is false it writes zeros. With .ZFILL, the source's low bits say how many last bytes are zero. */
static void copy_to_shared(struct warp *warp, const struct op *op, uint32_t lanes)
{
    struct machine *machine = warp->machine;
    uint8_t *to[SASS_LANES];
    sass_form_addresses(warp, &op->in[0], SASS_SHARED, &machine->shared_addresses);
    sass_form_addresses(warp, &op->in[1], SASS_GLOBAL, &machine->addresses);
    machine->step.shared_addresses = machine->shared_addresses.u;
    if (!sass_locate(warp, SASS_SHARED, machine->shared_addresses.u, lanes, op->bytes, to))
        return;
    uint32_t reading = lanes & read_predicate(warp, &op->predicate[0]);
    FOR_EACH_BIT (l, lanes) {
        uint64_t zeros = machine->addresses.u[l] % op->bytes, address = machine->addresses.u[l] -= zeros;
        memset(to[l], 0, op->bytes);
        if (!has_lane(reading, (unsigned)l))
            continue;
        if (zeros && !HAS(op, ZFILL))
            return sass_fault(warp, (unsigned)l, "the source of a copy of %u bytes is misaligned", op->bytes);
        const uint8_t *from = sass_generic_bytes(warp, (unsigned)l, address, op->bytes - zeros);
        if (!from)
            return;
        memcpy(to[l], from, op->bytes - zeros);
    }
    machine->changes++;
}

/* .S is the block's own shared memory, and .D that of any block in its cluster. */
static void query_space(struct warp *warp, const struct op *op, uint32_t lanes)
{
    pairs addresses;
    sass_form_addresses(warp, &op->in[0], SASS_GENERIC, &addresses);
    enum sass_space asked = HAS(op, G) ? SASS_GLOBAL : HAS(op, L) ? SASS_LOCAL : SASS_SHARED;
    uint32_t inside = LANES_WHERE(l, space_of(addresses.u[l]) == asked);
    if (HAS(op, S))
        inside &= LANES_WHERE(l, (uint32_t)addresses.u[l] >> RANK_SHIFT == warp->block->rank);
    if (op->out[0].row != ZERO_ROW)
        sass_fault_form(warp);
    write_predicate(warp, &op->out_predicate[0], lanes, inside);
}

/* A prefetch may name any address. */
static void control_cache(struct warp *warp, const struct op *op, uint32_t lanes)
{
    (void)lanes;
    if (!op->in[0].present)
        return;
    sass_form_addresses(warp, &op->in[0], SASS_GENERIC, &warp->machine->addresses);
    warp->machine->step.space = SASS_GENERIC;
}

#define WIDTHS " U8 S8 U16 S16 32 64 128 "

const struct opcode sass_load_store_opcodes[] = {
    {"LD", "R a", WIDTHS CACHING, load, SASS_GENERIC},
    {"LDG", "R a", WIDTHS CACHING, load, SASS_GLOBAL},
    {"LDS", "R a", WIDTHS "U", load, SASS_SHARED},
    {"LDL", "R a", WIDTHS CACHING, load, SASS_LOCAL},
    {"ST", "a r", WIDTHS CACHING, store, SASS_GENERIC},
    {"STG", "a r", WIDTHS CACHING, store, SASS_GLOBAL},
    {"STS", "a r", WIDTHS, store, SASS_SHARED},
    {"STL", "a r", WIDTHS CACHING, store, SASS_LOCAL},
    {"LDC ULDC LDCU", "R c", WIDTHS, load_constant, SASS_CONSTANT_BANK},
    {"LDGSTS", "a a p?", "64 128 BYPASS ZFILL" CACHING, copy_to_shared, SASS_GLOBAL},
    {"QSPC", "P R a", "E G L S D", query_space, SASS_NO_SPACE},
    {"CCTL CCTLL", "a?", "E PF1 PF2 IV IVALL WB WBALL RML2 DML2", control_cache, SASS_NO_SPACE},
    {0},
};
