/* Reading and writing operands, in all lanes at once. The compiler turns loops over lanes into vector instructions. */
#ifndef TRACER_SASS_LANES_H
#define TRACER_SASS_LANES_H

#include "tracer/sass/machine.h"

#include <string.h>

#define SIGN UINT32_C(0x80000000)
#define WIDE_SIGN (UINT64_C(1) << 63)

/* Modifiers that many opcodes list. */
#define ROUNDINGS " RN RM RP RZ "
#define COMPARISONS " F LT EQ LE GT NE GE NUM NAN LTU EQU LEU GTU NEU GEU T AND OR XOR "

// clang-format off
static const words lane_bits = {{
    1u << 0,  1u << 1,  1u << 2,  1u << 3,  1u << 4,  1u << 5,  1u << 6,  1u << 7,  1u << 8,  1u << 9,  1u << 10,
    1u << 11, 1u << 12, 1u << 13, 1u << 14, 1u << 15, 1u << 16, 1u << 17, 1u << 18, 1u << 19, 1u << 20, 1u << 21,
    1u << 22, 1u << 23, 1u << 24, 1u << 25, 1u << 26, 1u << 27, 1u << 28, 1u << 29, 1u << 30, 1u << 31}};
// clang-format on

ALWAYS_INLINE uint32_t all_if(bool condition)
{
    return -(uint32_t)condition;
}

ALWAYS_INLINE bool has_lane(uint32_t lanes, unsigned lane)
{
    return lanes & lane_bits.u[lane];
}

ALWAYS_INLINE uint32_t choose(bool condition, uint32_t chosen, uint32_t other)
{
    return (chosen & all_if(condition)) | (other & ~all_if(condition));
}

/* The mask of the lanes `l` in which a condition holds. */
#define LANES_WHERE(l, condition)                             \
    ({                                                        \
        uint32_t where = 0;                                   \
        LANES(l) where |= all_if(condition) & lane_bits.u[l]; \
        where;                                                \
    })

/* The lanes in which two arrays compare with one of these outcomes. */
#define COMPARE(outcomes, a, b)                                                                                  \
    ({                                                                                                           \
        uint32_t less = LANES_WHERE(l, (a)[l] < (b)[l]), equal = LANES_WHERE(l, (a)[l] == (b)[l]);               \
        uint32_t greater = LANES_WHERE(l, (a)[l] > (b)[l]);                                                      \
        (less & all_if((outcomes)&LESS)) | (equal & all_if((outcomes)&EQUAL)) |                                  \
            (greater & all_if((outcomes)&GREATER)) | (~(less | equal | greater) & all_if((outcomes)&UNORDERED)); \
    })

ALWAYS_INLINE words broadcast(uint32_t value)
{
    words all;
    LANES(l) all.u[l] = value;
    return all;
}

/* The low `bits` of a value, as a signed or an unsigned number. */
ALWAYS_INLINE int64_t extend(uint64_t value, unsigned bits, bool is_signed)
{
    uint64_t top = value << (64 - bits);
    return is_signed ? (int64_t)top >> (64 - bits) : (int64_t)(top >> (64 - bits));
}

/* A number within the range of an integer type of up to 32 bits. */
ALWAYS_INLINE int64_t saturate(int64_t value, unsigned bits, bool is_signed)
{
    int64_t most = (INT64_C(1) << (bits - is_signed)) - 1, least = is_signed ? -most - 1 : 0;
    return value > most ? most : value < least ? least : value;
}

ALWAYS_INLINE bool is_unsigned(enum type type)
{
    return sass_types[type].kind == 'U';
}

ALWAYS_INLINE bool is_register(const struct operand *operand)
{
    return operand->kind == SASS_REGISTER || operand->kind == SASS_UNIFORM_REGISTER;
}

/* The row of the register `offset` after an operand's. After RZ comes RZ. */
ALWAYS_INLINE unsigned row_after(const struct operand *operand, unsigned offset)
{
    return operand->row == ZERO_ROW ? ZERO_ROW : min_u32(operand->row + offset, REGISTER_ROWS - 1);
}

/* Copies from a constant bank; or faults, and gives zeros. */
ALWAYS_INLINE void read_constant(struct warp *warp, unsigned bank, uint32_t offset, void *to, uint32_t bytes)
{
    const struct sass_bank *from = &warp->machine->banks[bank];
    if (LIKELY((uint64_t)offset + bytes <= from->bytes)) {
        memcpy(to, (const uint8_t *)from->data + offset, bytes);
        return;
    }
    memset(to, 0, bytes);
    sass_fault(warp, SASS_LANES, "offset 0x%x is outside the %u bytes of constant bank %u", offset, from->bytes, bank);
}

/* An operand's bits, whatever is written around it. */
ALWAYS_INLINE words read_bits(struct warp *warp, const struct operand *operand)
{
    if (is_register(operand))
        return warp->registers[operand->row];
    uint32_t value = (uint32_t)operand->value;
    if (operand->kind == SASS_CONSTANT)
        read_constant(warp, operand->bank, value, &value, sizeof value);
    return broadcast(value);
}

ALWAYS_INLINE pairs read_pair_bits(struct warp *warp, const struct operand *operand)
{
    pairs read;
    if (is_register(operand)) {
        const words *low = &warp->registers[operand->row];
        LANES(l) read.u[l] = low[0].u[l] | (uint64_t)low[1].u[l] << 32;
        return read;
    }
    uint64_t value = operand->kind == SASS_REAL ? operand->value << 32 : operand->value;
    if (operand->kind == SASS_CONSTANT)
        read_constant(warp, operand->bank, (uint32_t)value, &value, sizeof value);
    LANES(l) read.u[l] = value;
    return read;
}

ALWAYS_INLINE words read_integer(struct warp *warp, const struct operand *operand)
{
    words read = read_bits(warp, operand);
    uint32_t flip = all_if(operand->decorations & (NEGATED | INVERTED)), one = operand->decorations & NEGATED;
    LANES(l) read.u[l] = (read.u[l] ^ flip) + one;
    return read;
}

ALWAYS_INLINE uint32_t flush_subnormal(uint32_t bits)
{
    return bits & (all_if(bits & 0x7f800000) | SIGN);
}

ALWAYS_INLINE words read_float(struct warp *warp, const struct operand *operand, bool flush)
{
    words read = read_bits(warp, operand);
    uint32_t keep = operand->decorations & ABSOLUTE ? ~SIGN : UINT32_MAX,
             flip = operand->decorations & NEGATED ? SIGN : 0;
    LANES(l) read.u[l] = (read.u[l] & keep) ^ flip;
    if (flush)
        LANES(l) read.u[l] = flush_subnormal(read.u[l]);
    return read;
}

ALWAYS_INLINE pairs read_double(struct warp *warp, const struct operand *operand)
{
    pairs read = read_pair_bits(warp, operand);
    uint64_t keep = operand->decorations & ABSOLUTE ? ~WIDE_SIGN : UINT64_MAX;
    uint64_t flip = operand->decorations & NEGATED ? WIDE_SIGN : 0;
    LANES(l) read.u[l] = (read.u[l] & keep) ^ flip;
    return read;
}

ALWAYS_INLINE uint32_t read_predicate(const struct warp *warp, const struct operand *operand)
{
    return warp->predicates[operand->row] ^ all_if(operand->decorations & INVERTED);
}

ALWAYS_INLINE void write_predicate(struct warp *warp, const struct operand *operand, uint32_t lanes, uint32_t value)
{
    lanes |= operand->forced_lanes;
    warp->predicates[operand->row] = (warp->predicates[operand->row] & ~lanes) | (value & lanes);
}

ALWAYS_INLINE void blend(words *to, uint32_t lanes, const words *from)
{
    if (lanes == ALL_LANES) {
        *to = *from;
        return;
    }
    words old = *to;
    LANES(l) old.u[l] = choose(has_lane(lanes, l), from->u[l], old.u[l]);
    *to = old;
}

/* Writes the register `offset` after an operand's. */
ALWAYS_INLINE void write_after(struct warp *warp, const struct operand *operand, unsigned offset, uint32_t lanes,
                               const words *value)
{
    if (row_after(operand, offset) != ZERO_ROW)
        blend(&warp->registers[row_after(operand, offset)], lanes | operand->forced_lanes, value);
}

ALWAYS_INLINE void write_result(struct warp *warp, const struct op *op, uint32_t lanes, const words *value)
{
    write_after(warp, &op->out[0], 0, lanes, value);
}

ALWAYS_INLINE void write_pair(struct warp *warp, const struct op *op, uint32_t lanes, const pairs *value)
{
    words low, high;
    LANES(l) low.u[l] = (uint32_t)value->u[l], high.u[l] = (uint32_t)(value->u[l] >> 32);
    write_after(warp, &op->out[0], 0, lanes, &low);
    write_after(warp, &op->out[0], 1, lanes, &high);
}

/* Writes an expression of the lane `l` to the op's register, or to its pair of registers, as `member` of the union. */
#define WRITE_RESULT(member, ...)                  \
    do {                                           \
        words result;                              \
        LANES(l) result.member[l] = (__VA_ARGS__); \
        write_result(warp, op, lanes, &result);    \
    } while (0)
#define WRITE_PAIR(member, ...)                    \
    do {                                           \
        pairs result;                              \
        LANES(l) result.member[l] = (__VA_ARGS__); \
        write_pair(warp, op, lanes, &result);      \
    } while (0)

/* The op's .AND, .OR or .XOR. */
ALWAYS_INLINE uint32_t combine(const struct op *op, uint32_t a, uint32_t b)
{
    return HAS(op, OR) ? a | b : HAS(op, XOR) ? a ^ b : a & b;
}

/* Ends a comparison: each outcome is combined with the predicate that is read. */
ALWAYS_INLINE void write_outcomes(struct warp *warp, const struct op *op, uint32_t lanes, uint32_t first,
                                  uint32_t second)
{
    uint32_t other = read_predicate(warp, &op->predicate[0]);
    write_predicate(warp, &op->out_predicate[0], lanes, combine(op, first, other));
    write_predicate(warp, &op->out_predicate[1], lanes, combine(op, second, other));
}

/* The lanes among `lanes` that hold the same word as the first of them. */
ALWAYS_INLINE uint32_t first_group(const words *values, uint32_t lanes)
{
    uint32_t first = values->u[lowest_bit(lanes)];
    return lanes & LANES_WHERE(l, values->u[l] == first);
}

#endif
