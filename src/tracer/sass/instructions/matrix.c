/* Tensor cores, and moves of matrices. Fragments lie in registers as the PTX manual gives them: a group of four lanes
 * holds a row of A or of the sum, or a column of B. Products are summed in doubles and rounded once. */
#include "tracer/sass/instructions/formats.h"
#include "tracer/sass/memory.h"

enum { ROWS = 16, TILE = 8, DEEPEST = 256, ROW_BYTES = 16 };

/* Lines are A's rows or B's columns. */
struct factor {
    double at[DEEPEST][ROWS]; /* by depth and line */
};

struct product {
    unsigned rows, columns, depth;
    enum type sum, a, b; /* NO_TYPE for single bits */
};

ALWAYS_INLINE unsigned bits_in(enum type type)
{
    return type ? sass_types[type].bits : 1;
}

ALWAYS_INLINE void decode_elements(pairs *values, enum type type)
{
    unsigned bits = bits_in(type), dropped = type == TYPE_TF32 ? 13 : 0;
    struct format format = format_of(type);
    if (sass_types[type].kind != 'F')
        LANES(l) values->f[l] = (double)extend(values->u[l], bits, sass_types[type].kind == 'S');
    else if (type != TYPE_F64)
        LANES(l) values->f[l] = widen(values->u[l] >> dropped, format);
}

/* Element n of each lane's fragment. */
ALWAYS_INLINE pairs read_elements(const struct warp *warp, const struct operand *operand, enum type type, unsigned n)
{
    unsigned bit = n * bits_in(type);
    const words *low = &warp->registers[row_after(operand, bit / 32)],
                *high = &warp->registers[row_after(operand, bit / 32 + 1)];
    pairs values;
    LANES(l) values.u[l] = (low->u[l] | (uint64_t)high->u[l] << 32) >> bit % 32;
    decode_elements(&values, type);
    if (operand->decorations & NEGATED)
        LANES(l) values.f[l] = -values.f[l];
    return values;
}

VECTORIZED static void read_factor(const struct warp *warp, const struct operand *operand, enum type type,
                                   unsigned lines, unsigned depth, struct factor *factor)
{
    unsigned packed = max_u32(32 / bits_in(type), 1), tiles = lines / TILE;
    for (unsigned n = 0; n < lines * depth / SASS_LANES; n++) {
        pairs values = read_elements(warp, operand, type, n);
        unsigned word = n / packed, first_line = word % tiles * TILE, first = word / tiles * 4 * packed + n % packed;
        LANES(l) factor->at[first + l % 4 * packed][first_line + l / 4] = values.f[l];
    }
}

/* Writes `count` elements of each lane's sum, from element `first`. */
ALWAYS_INLINE void write_sums(struct warp *warp, const struct op *op, enum type type, const pairs *sums, unsigned first,
                              unsigned count)
{
    words word = {0}, high;
    for (unsigned i = 0; i < count; i++) {
        unsigned row = (first + i) * bits_in(type) / 32;
        if (type == TYPE_F16)
            LANES(l) word.u[l] = word.u[l] >> 16 | narrow(sums[i].f[l], format_of(TYPE_F16), FE_TONEAREST, false) << 16;
        else if (type == TYPE_F32)
            LANES(l) word.f[l] = (float)sums[i].f[l];
        else if (type == TYPE_S32)
            LANES(l)
        word.u[l] = (uint32_t)(HAS(op, SAT) ? saturate((int64_t)sums[i].f[l], 32, true) : (int64_t)sums[i].f[l]);
        else LANES(l) word.u[l] = (uint32_t)sums[i].u[l], high.u[l] = (uint32_t)(sums[i].u[l] >> 32);
        if (type != TYPE_F16 || i % 2)
            write_after(warp, &op->out[0], row, ALL_LANES, &word);
        if (type == TYPE_F64)
            write_after(warp, &op->out[0], row + 1, ALL_LANES, &high);
    }
}

/* Adds A B to the eight columns of the sum that are the `tile`th. */
VECTORIZED static void accumulate(struct warp *warp, const struct op *op, const struct product *product,
                                  const struct factor *a, const struct factor *b, const struct operand *addend,
                                  unsigned tile)
{
    unsigned count = product->rows / 4;
    double total[TILE][ROWS] = {0};
    pairs sums[4];
    for (unsigned i = 0; i < count; i++) {
        sums[i] = read_elements(warp, addend, product->sum, tile * count + i);
        LANES(l) total[l % 4 * 2 + i % 2][l / 4 + i / 2 * TILE] = sums[i].f[l];
    }
    for (unsigned k = 0; k < product->depth; k++)
        for (unsigned column = 0; column < TILE; column++)
            if (HAS(op, XOR))
                for (unsigned row = 0; row < product->rows; row++)
                    total[column][row] += a->at[k][row] != b->at[k][column];
            else
                for (unsigned row = 0; row < ROWS; row++)
                    total[column][row] = fma(a->at[k][row], b->at[k][column], total[column][row]);
    for (unsigned i = 0; i < count; i++)
        LANES(l) sums[i].f[l] = total[l % 4 * 2 + i % 2][l / 4 + i / 2 * TILE];
    write_sums(warp, op, product->sum, sums, tile * count, count);
}

/* Reads a shape such as "16816" or "64x128x16", and the types. The first letter of the opcode gives the defaults. */
static bool read_product(struct warp *warp, const struct op *op, uint32_t lanes, struct product *product)
{
    char family = *op->instruction.opcode, *rest;
    const char *shape = op->shape;
    if (shape[strspn(shape, "0123456789")] == 'x') {
        product->rows = (unsigned)strtoul(shape, &rest, 10);
        product->columns = (unsigned)strtoul(rest + 1, &rest, 10);
        product->depth = *rest == 'x' ? (unsigned)strtoul(rest + 1, NULL, 10) : 0;
    } else {
        bool tall = !strncmp(shape, "168", 3);
        product->rows = tall ? 16 : 8, product->columns = TILE;
        product->depth = tall || !strncmp(shape, "88", 2) ? (unsigned)strtoul(shape + 2 + tall, NULL, 10) : 0;
    }
    const uint8_t *inputs = op->types + (family == 'H' || family == 'Q');
    product->sum = family == 'D' ? TYPE_F64 : inputs == op->types ? TYPE_S32 : op->types[0];
    product->a = family == 'D' ? TYPE_F64 : family == 'H' && !inputs[0] ? TYPE_F16 : inputs[0];
    product->b = inputs[1] ? inputs[1] : product->a;
    if (lanes != ALL_LANES)
        sass_fault(warp, lowest_bit(~lanes), "a matrix instruction needs every thread of its warp");
    else if (!product->depth || product->depth > DEEPEST || product->depth * bits_in(product->a) % 128 ||
             bits_in(product->a) != bits_in(product->b) || product->columns % TILE || product->columns > DEEPEST)
        sass_fault_form(warp);
    return !warp->machine->failed;
}

/* Volta multiplies in four octets, each of lanes 4n to 4n + 3 and those 16 above. A line of A or B lies along one
 * lane's elements or across four lanes. Each step gives two registers of the sum. */
static void multiply_in_octets(struct warp *warp, const struct op *op)
{
    enum type type = op->types[0];
    unsigned count = type == TYPE_F16 ? 4 : 2,
             first = count * (HAS(op, STEP1) + 2u * HAS(op, STEP2) + 3u * HAS(op, STEP3));
    pairs a[4], b[4], sums[4];
    for (unsigned i = 0; i < 4; i++)
        a[i] = read_elements(warp, &op->in[0], TYPE_F16, i), b[i] = read_elements(warp, &op->in[1], TYPE_F16, i);
    for (unsigned i = 0, n = first; i < count; i++, n++) {
        sums[i] = read_elements(warp, &op->in[2], type, i);
        LANES(l)
        {
            unsigned row = type == TYPE_F16 ? l % 4 : (l & 1) + (n & 2),
                     column = type == TYPE_F16 ? n : (n & 5) + (l & 2);
            unsigned a_quad = l & ~3u, b_quad = (l & 12) + column / 4 * 16;
            for (unsigned k = 0; k < 4; k++)
                sums[i].f[l] +=
                    (op->in[0].decorations & BY_ROWS ? a[k].f[a_quad + row] : a[row].f[a_quad + k]) *
                    (op->in[1].decorations & BY_ROWS ? b[column % 4].f[b_quad + k] : b[k].f[b_quad + column % 4]);
        }
    }
    write_sums(warp, op, type, sums, 0, count);
}

static void multiply(struct warp *warp, const struct op *op, uint32_t lanes)
{
    struct product product;
    struct factor a, b;
    if (strstr(op->shape, "STEP") && op->types[0] == op->types[1] && lanes == ALL_LANES)
        return multiply_in_octets(warp, op);
    if (!read_product(warp, op, lanes, &product))
        return;
    if ((product.rows != TILE && product.rows != ROWS) || strstr(op->shape, "STEP"))
        return sass_fault_form(warp);
    memset(a.at, 0, product.depth * sizeof a.at[0]);
    read_factor(warp, &op->in[0], product.a, product.rows, product.depth, &a);
    read_factor(warp, &op->in[1], product.b, TILE, product.depth, &b);
    accumulate(warp, op, &product, &a, &b, &op->in[2], 0);
}

/* Where a descriptor puts a byte of a line. Memory holds cores of 8 by 16 bytes, which a swizzle joins into longer
 * rows. Transposed, lines run along those rows, and depth down them. */
static uint32_t described_address(uint64_t descriptor, bool transposed, unsigned line, unsigned k, unsigned bytes)
{
    uint32_t start = (descriptor & 0x3fff) * 16, leading = (descriptor >> 16 & 0x3fff) * 16,
             stride = (descriptor >> 32 & 0x3fff) * 16;
    uint32_t swizzled = descriptor >> 62 ? 256u >> (descriptor >> 62) : 0, width = swizzled ? swizzled : ROW_BYTES;
    uint32_t down = transposed ? k : line, along = (transposed ? line : k) * bytes;
    bool swapped = transposed && !swizzled;
    return swizzle(start + down / TILE * (swapped ? leading : stride) + down % TILE * width +
                       along / width * (swapped ? stride : leading) + along % width,
                   swizzled);
}

VECTORIZED static void read_shared_factor(struct warp *warp, uint64_t descriptor, unsigned how, enum type type,
                                          unsigned first_line, unsigned lines, unsigned depth, struct factor *factor)
{
    unsigned bytes = bits_in(type) / 8;
    for (unsigned n = 0; n < lines * depth; n += SASS_LANES) {
        pairs values = {0};
        LANES(l)
        {
            uint32_t address = described_address(descriptor, how & (TRANSPOSE_A | TRANSPOSE_B),
                                                 first_line + (n + l) % lines, (n + l) / lines, bytes);
            if (address + bytes > warp->machine->shared_bytes)
                return (void)sass_shared_bytes(warp, l, address, bytes);
            for (unsigned i = 0; i < bytes; i++)
                values.u[l] |= (uint64_t)warp->block->shared[address + i] << 8 * i;
        }
        decode_elements(&values, type);
        LANES(l)
        factor->at[(n + l) / lines][(n + l) % lines] = how & (NEGATE_A | NEGATE_B) ? -values.f[l] : values.f[l];
    }
}

/* Each warp of the group computes 16 rows. The descriptors are A's and then B's; where the predicate is false, the sum
 * starts at zero. */
static void multiply_in_warpgroup(struct warp *warp, const struct op *op, uint32_t lanes)
{
    struct product product;
    struct factor a, b;
    bool a_in_registers = op->in[2].present;
    const struct operand *described = &op->in[a_in_registers], *addend = &op->in[1 + a_in_registers],
                         zero = {.row = ZERO_ROW};
    uint64_t descriptors[2];
    gather_words(warp, described, 0, descriptors, sizeof descriptors);
    if (!read_product(warp, op, lanes, &product))
        return;
    if (product.rows != WARPGROUP_WARPS * ROWS || !(described->decorations & DESCRIPTORS) || descriptors[1] >> 49 & 7)
        return sass_fault_form(warp);
    product.rows = ROWS;
    if (a_in_registers)
        read_factor(warp, &op->in[0], product.a, ROWS, product.depth, &a);
    else
        read_shared_factor(warp, descriptors[0], described->decorations & (NEGATE_A | TRANSPOSE_A), product.a,
                           warp->index % WARPGROUP_WARPS * ROWS, ROWS, product.depth, &a);
    for (unsigned tile = 0; tile < product.columns / TILE; tile++) {
        read_shared_factor(warp, descriptors[1], described->decorations & (NEGATE_B | TRANSPOSE_B), product.b,
                           tile * TILE, TILE, product.depth, &b);
        if (warp->machine->failed)
            return;
        accumulate(warp, op, &product, &a, &b, read_predicate(warp, &op->predicate[0]) ? addend : &zero, tile);
    }
}

/* LDSM and STSM move 1, 2 or 4 matrices of 8 by 8 halves. Each of the first lanes gives the address of a row. */
static void move_matrices(struct warp *warp, const struct op *op, uint32_t lanes)
{
    unsigned count = *op->shape == '4' ? 4 : *op->shape == '2' ? 2 : 1;
    uint8_t *rows[SASS_LANES];
    pairs *addresses = &warp->machine->addresses;
    sass_form_addresses(warp, &op->in[0], SASS_SHARED, addresses);
    warp->poll.signature += addresses->u[0];
    if (lanes != ALL_LANES)
        return sass_fault(warp, lowest_bit(~lanes), "a matrix instruction needs every thread of its warp");
    if (!sass_locate(warp, SASS_SHARED, addresses->u, ALL_LANES >> (SASS_LANES - TILE * count), ROW_BYTES, rows))
        return;
    bool loads = op->out[0].present;
    for (unsigned matrix = 0; matrix < count; matrix++) {
        words fragment = warp->registers[row_after(&op->in[1], matrix)];
        for (unsigned i = 0; i < TILE * TILE; i++) {
            unsigned row = HAS(op, MT88) ? i % TILE : i / TILE, column = HAS(op, MT88) ? i / TILE : i % TILE;
            uint8_t *cell = rows[matrix * TILE + row] + 2 * (size_t)column,
                    *half = (uint8_t *)&fragment + 2 * (size_t)i;
            memcpy(loads ? half : cell, loads ? cell : half, 2);
        }
        write_after(warp, &op->out[0], matrix, lanes, &fragment);
    }
    warp->machine->changes += !loads;
}

static void transpose(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words a = read_bits(warp, &op->in[0]);
    uint16_t halves[TILE][TILE];
    memcpy(halves, &a, sizeof halves);
    WRITE_RESULT(u, halves[(size_t)l % 4 * 2][l / 4] | (uint32_t)halves[l % 4 * 2 + 1][l / 4] << 16);
}

/* Widens a fragment of 8 by 32 nibbles to one of bytes, in two registers. */
static void widen_nibbles(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words a = read_bits(warp, &op->in[0]);
    for (unsigned word = 0; word < 2; word++) {
        words bytes = {0};
        for (unsigned i = 0; i < 4; i++)
            LANES(l) bytes.u[l] |= (a.u[l / 4 * 4 + word * 2 + l % 4 / 2] >> (l % 2 * 16 + 4 * i) & 15) << 8 * i;
        write_after(warp, &op->out[0], word, lanes, &bytes);
    }
}

#define INPUTS "# F16 F32 BF16 TF32 E4M3 E5M2 U8 S8 SAT "

const struct opcode sass_matrix_opcodes[] = {
    {"HMMA IMMA DMMA QMMA", "R m m m", INPUTS "U4 S4 STEP0 STEP1 STEP2 STEP3" ROUNDINGS, multiply, SASS_NO_SPACE},
    {"BMMA", "R m m m", "# AND XOR POPC", multiply, SASS_NO_SPACE},
    {"HGMMA IGMMA QGMMA", "R m m m? p? w?", INPUTS, multiply_in_warpgroup, SASS_NO_SPACE},
    {"LDSM", "R a", "16 M88 MT88 2 4", move_matrices, SASS_SHARED},
    {"STSM", "a r", "16 M88 MT88 2 4", move_matrices, SASS_SHARED},
    {"MOVM.16", "R v", "MT88", transpose, SASS_NO_SPACE},
    {"MOVM.U4TO8", "R v", "M832", widen_nibbles, SASS_NO_SPACE},
    {0},
};
