/* Atomic operations and reductions. Lanes take their turns in order. */
#include "tracer/sass/instructions/formats.h"
#include "tracer/sass/memory.h"

enum { WIDEST_BYTES = 16 };

static uint64_t reduce_reals(const struct op *op, enum type type, uint64_t old, uint64_t operand)
{
    if (type == TYPE_F64)
        return bits_of(double_of(old) + double_of(operand));
    bool flushes = HAS(op, FTZ) && sass_types[type].bits == 32;
    struct format format = format_of(type);
    double a = widen(flushes ? flush_subnormal((uint32_t)old) : old, format);
    double b = widen(flushes ? flush_subnormal((uint32_t)operand) : operand, format);
    uint32_t result =
        narrow(HAS(op, ADD) ? add_to_odd(a, b) : bound_reals(a, b, HAS(op, MIN), false), format, FE_TONEAREST, false);
    return flushes ? flush_subnormal(result) : result;
}

static uint64_t reduce_integers(const struct op *op, enum type type, unsigned bits, uint64_t old, uint64_t operand)
{
    if (HAS(op, MIN) || HAS(op, MAX)) {
        bool less =
            sass_types[type].kind == 'S' ? extend(old, bits, true) < extend(operand, bits, true) : old < operand;
        return less == HAS(op, MIN) ? old : operand;
    }
    if (HAS(op, POPC))
        return old + 1;
    if (HAS(op, INC))
        return old < operand ? old + 1 : 0;
    if (HAS(op, DEC))
        return old && old <= operand ? old - 1 : operand;
    if (HAS(op, ADD) || HAS(op, EXCH))
        return HAS(op, ADD) ? old + operand : operand;
    return HAS(op, OR) ? old | operand : HAS(op, XOR) ? old ^ operand : old & operand;
}

void sass_reduce(struct machine *machine, const struct op *op, enum type type, uint8_t *cell, const uint8_t *operand,
                 size_t bytes)
{
    size_t each = type ? sass_types[type].bits / 8u : min_u32(op->bytes, 8);
    for (size_t at = 0; at + each <= bytes; at += each) {
        uint64_t old = 0, other = 0;
        memcpy(&old, cell + at, each);
        memcpy(&other, operand + at, each);
        uint64_t result = sass_types[type].kind == 'F' ? reduce_reals(op, type, old, other)
                                                       : reduce_integers(op, type, 8 * (unsigned)each, old, other);
        machine->changes += result != old;
        memcpy(cell + at, &result, each);
    }
}

/* .CAS gives the old value, and .CAST whether it stored. */
static bool compare_and_swap(struct warp *warp, const struct op *op, unsigned lane, uint8_t *cell,
                             const uint8_t *expected)
{
    uint8_t replacement[WIDEST_BYTES];
    gather_words(warp, &op->in[2], lane, replacement, op->bytes);
    if (memcmp(cell, expected, op->bytes) != 0)
        return false;
    warp->machine->changes += memcmp(cell, replacement, op->bytes) != 0;
    memcpy(cell, replacement, op->bytes);
    return true;
}

/* A generic atomic says in its predicate whether it was done. On a GPU some fail in shared memory, and code follows
 * that does them another way. */
static void atomic(struct warp *warp, const struct op *op, uint32_t lanes)
{
    uint8_t *cells[SASS_LANES];
    if (!sass_access(warp, op, &op->in[0], lanes, cells))
        return;
    uint32_t done = lanes;
    FOR_EACH_BIT (bit, lanes) {
        unsigned lane = (unsigned)bit;
        uint8_t old[WIDEST_BYTES] = {0}, operand[WIDEST_BYTES];
        memcpy(old, cells[lane], op->bytes);
        gather_words(warp, &op->in[1], lane, operand, op->bytes);
        if (HAS(op, CAST)) {
            bool stored = compare_and_swap(warp, op, lane, cells[lane], operand);
            memcpy(old, &(uint64_t){stored}, sizeof(uint64_t));
            done &= op->space == SASS_SHARED && !stored ? ~(1u << lane) : ALL_LANES;
        } else if (HAS(op, CAS)) {
            compare_and_swap(warp, op, lane, cells[lane], operand);
        } else if (HAS(op, ARRIVE)) {
            sass_arrive_at_early_mbarrier(warp->machine, cells[lane]);
        } else {
            sass_reduce(warp->machine, op, op->types[0], cells[lane], operand, op->bytes);
        }
        scatter_words(warp, &op->out[0], lane, old, op->bytes);
    }
    write_predicate(warp, &op->out_predicate[0], lanes, done);
    if (op->out[0].row != ZERO_ROW)
        sass_note_shared_read(warp, cells, lanes, op->space != SASS_SHARED);
}

#define OPERATIONS " ADD MIN MAX INC DEC AND OR XOR EXCH CAS CAST SPIN 32 64 128 U32 S32 U64 S64 "
#define REALS " FTZ RN F32 F64 F16x2 F16x4 F16x8 BF16x2 BF16x4 BF16x8 F32x2 F32x4 "

const struct opcode sass_atomic_opcodes[] = {
    {"ATOM", "P? R a r r?", OPERATIONS REALS CACHING, atomic, SASS_GENERIC},
    {"ATOMG", "P? R a r r?", OPERATIONS REALS CACHING, atomic, SASS_GLOBAL},
    {"ATOMS", "P? R? a r? r?", OPERATIONS "POPC ARRIVE", atomic, SASS_SHARED},
    {"RED", "a r", OPERATIONS REALS CACHING, atomic, SASS_GENERIC},
    {"REDG", "a r", OPERATIONS REALS CACHING, atomic, SASS_GLOBAL},
    {0},
};
