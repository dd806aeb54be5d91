/* Logic, shifts, and operations on bits and bytes. */
#include "tracer/sass/lanes.h"

/* Bit 4a + 2b + c of the table is the result for bits a, b and c. */
ALWAYS_INLINE uint32_t look_up(uint64_t table, uint32_t a, uint32_t b, uint32_t c)
{
#define ENTRY(n) ((c & all_if(table >> (2 * (n) + 1) & 1)) | (~c & all_if(table >> 2 * (n)&1)))
    return (a & ((b & ENTRY(3)) | (~b & ENTRY(2)))) | (~a & ((b & ENTRY(1)) | (~b & ENTRY(0))));
#undef ENTRY
}

VECTORIZED static void logic(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words a = read_bits(warp, &op->in[0]), b = read_bits(warp, &op->in[1]), c = read_bits(warp, &op->in[2]), result;
    uint64_t table = op->in[3].value;
    LANES(l) result.u[l] = look_up(table, a.u[l], b.u[l], c.u[l]);
    if (op->out_predicate[0].present) {
        uint32_t nonzero = LANES_WHERE(l, result.u[l]), other = read_predicate(warp, &op->predicate[0]);
        write_predicate(warp, &op->out_predicate[0], lanes, HAS(op, PAND) ? nonzero & other : nonzero | other);
    }
    write_result(warp, op, lanes, &result);
}

static void predicate_logic(struct warp *warp, const struct op *op, uint32_t lanes)
{
    uint32_t inputs[3];
    for (size_t i = 0; i < 3; i++)
        if (op->in[i].decorations & SIGN_BIT) {
            words value = read_bits(warp, &op->in[i]);
            inputs[i] = LANES_WHERE(l, value.s[l] < 0) ^ all_if(op->in[i].decorations & INVERTED);
        } else {
            inputs[i] = read_predicate(warp, &op->in[i]);
        }
    for (size_t i = 0; i < 2; i++)
        write_predicate(warp, &op->out_predicate[i], lanes,
                        look_up(op->in[3 + i].value, inputs[0], inputs[1], inputs[2]));
}

/* Shifts the pair c:a by b, which wraps or is clamped at the type's width, and takes one word. */
VECTORIZED static void funnel_shift(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words a = read_bits(warp, &op->in[0]), b = read_bits(warp, &op->in[1]), c = read_bits(warp, &op->in[2]);
    uint32_t width = 8u * op->bytes, wrap = HAS(op, W) ? width - 1 : UINT32_MAX, taken = HAS(op, HI) ? 32 : 0;
    pairs pair, first, second; /* two shifts, since one by 64 is not defined in C */
    LANES(l)
    {
        uint32_t count = min_u32(b.u[l] & wrap, width);
        pair.u[l] = (uint64_t)c.u[l] << 32 | a.u[l], first.u[l] = count / 2, second.u[l] = count - count / 2;
    }
    if (HAS(op, L))
        LANES(l) pair.u[l] = pair.u[l] << first.u[l] << second.u[l];
    else if (is_unsigned(op->types[0]))
        LANES(l) pair.u[l] = pair.u[l] >> first.u[l] >> second.u[l];
    else
        LANES(l) pair.s[l] = pair.s[l] >> first.u[l] >> second.u[l];
    WRITE_RESULT(u, (uint32_t)(pair.u[l] >> taken));
}

VECTORIZED static void population(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words a = read_integer(warp, &op->in[0]);
    WRITE_RESULT(u, count_bits(a.u[l]));
}

/* The position of the highest bit that differs from the sign, or with .SH its distance from the top. */
static void find_leading_one(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words a = read_integer(warp, &op->in[0]);
    if (!is_unsigned(op->types[0]))
        LANES(l) a.s[l] ^= a.s[l] >> 31;
    WRITE_RESULT(s, a.u[l] ? __builtin_clz(a.u[l]) ^ (HAS(op, SH) ? 0 : 31) : -1);
}

static void reverse(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words a = read_bits(warp, &op->in[0]);
    for (uint32_t width = 16, low = 0xffff; width; width /= 2, low ^= low << width)
        LANES(l) a.u[l] = (a.u[l] & low) << width | (a.u[l] >> width & low);
    write_result(warp, op, lanes, &a);
}

/* Each nibble of b picks a byte of c:a, or with its top bit that byte's sign. A mode has four fixed selectors. */
VECTORIZED static void permute(struct warp *warp, const struct op *op, uint32_t lanes)
{
    static const struct {
        enum modifier mode;
        uint16_t selectors[4];
    } modes[] = {
        {MODIFIER_F4E, {0x3210, 0x4321, 0x5432, 0x6543}}, {MODIFIER_B4E, {0x5670, 0x6701, 0x7012, 0x0123}},
        {MODIFIER_RC8, {0x0000, 0x1111, 0x2222, 0x3333}}, {MODIFIER_ECL, {0x3210, 0x3211, 0x3222, 0x3333}},
        {MODIFIER_ECR, {0x0000, 0x1110, 0x2210, 0x3210}}, {MODIFIER_RC16, {0x1010, 0x3232, 0x1010, 0x3232}},
    };
    words a = read_bits(warp, &op->in[0]), b = read_bits(warp, &op->in[1]), c = read_bits(warp, &op->in[2]),
          result = {0};
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        if (op->has[modes[i].mode])
            LANES(l) b.u[l] = modes[i].selectors[b.u[l] & 3];
    for (unsigned i = 0; i < 4; i++)
        LANES(l)
        {
            uint32_t pick = b.u[l] >> 4 * i, byte = choose(pick & 4, c.u[l], a.u[l]) >> 8 * (pick & 3) & 255;
            result.u[l] |= choose(pick & 8, all_if(byte & 128) & 255, byte) << 8 * i;
        }
    write_result(warp, op, lanes, &result);
}

static uint32_t bit_count_of(const struct op *op, uint32_t count)
{
    return HAS(op, W) ? count & 31 : min_u32(count, 32);
}

static void extend_field(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words a = read_bits(warp, &op->in[0]), b = read_bits(warp, &op->in[1]);
    LANES(l) b.u[l] = bit_count_of(op, b.u[l]);
    WRITE_RESULT(u, b.u[l] ? (uint32_t)extend(a.u[l], b.u[l], !is_unsigned(op->types[0])) : 0);
}

static void bit_mask(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words start = read_bits(warp, &op->in[0]), width = read_bits(warp, &op->in[1]);
    WRITE_RESULT(u, (uint32_t)(((UINT64_C(1) << bit_count_of(op, width.u[l])) - 1) << bit_count_of(op, start.u[l])));
}

const struct opcode sass_bit_opcodes[] = {
    {"LOP3 ULOP3", "P? R v v v n p", "LUT PAND", logic, SASS_NO_SPACE},
    {"PLOP3 UPLOP3", "P P q q q n n", "LUT", predicate_logic, SASS_NO_SPACE},
    {"SHF USHF", "R v v v", "L R W HI U32 S32 U64 S64", funnel_shift, SASS_NO_SPACE},
    {"POPC UPOPC", "R i", "", population, SASS_NO_SPACE},
    {"FLO UFLO", "R i", "U32 SH", find_leading_one, SASS_NO_SPACE},
    {"BREV UBREV", "R v", "", reverse, SASS_NO_SPACE},
    {"PRMT UPRMT", "R v v v", "F4E B4E RC8 ECL ECR RC16", permute, SASS_NO_SPACE},
    {"SGXT USGXT", "R v v", "U32 W", extend_field, SASS_NO_SPACE},
    {"BMSK UBMSK", "R v v", "W", bit_mask, SASS_NO_SPACE},
    {0},
};
