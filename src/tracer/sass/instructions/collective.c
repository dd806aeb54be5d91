/* Instructions in which a warp's lanes see each other's values. */
#include "tracer/sass/lanes.h"

static void vote(struct warp *warp, const struct op *op, uint32_t lanes)
{
    uint32_t votes = read_predicate(warp, &op->predicate[0]) & lanes;
    bool outcome = HAS(op, ALL) ? votes == lanes : HAS(op, ANY) ? votes != 0 : !votes || votes == lanes;
    write_predicate(warp, &op->out_predicate[0], lanes, all_if(outcome));
    WRITE_RESULT(u, votes);
}

/* c holds the last lane that may be read, and from bit 8 the bits of a lane's number that name its segment. */
VECTORIZED static void shuffle(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words a = read_bits(warp, &op->in[0]), b = read_bits(warp, &op->in[1]), c = read_bits(warp, &op->in[2]), source;
    uint32_t valid = 0;
    bool up = HAS(op, UP), down = HAS(op, DOWN), butterfly = HAS(op, BFLY);
    for (int lane = 0; lane < SASS_LANES; lane++) {
        int step = b.s[lane] & 31, segment = c.s[lane] >> 8 & 31,
            limit = (lane & segment) | (c.s[lane] & 31 & ~segment);
        int from = up          ? lane - step
                   : down      ? lane + step
                   : butterfly ? lane ^ step
                               : (lane & segment) | (step & ~segment);
        bool inside = up ? from >= limit : from <= limit;
        source.s[lane] = inside ? from : lane;
        valid |= all_if(inside) & lane_bits.u[lane];
    }
    write_predicate(warp, &op->out_predicate[0], lanes, valid);
    WRITE_RESULT(u, a.u[source.u[l]]);
}

static void match(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words low = read_bits(warp, &op->in[0]), peers = {0};
    const words *high = &warp->registers[op->bytes == 8 ? row_after(&op->in[0], 1) : ZERO_ROW];
    for (uint32_t left = lanes, group; left; left &= ~group) {
        group = first_group(&low, left) & first_group(high, left);
        FOR_EACH_BIT (l, group)
            peers.u[l] = HAS(op, ALL) && group != lanes ? 0 : group;
    }
    write_predicate(warp, &op->out_predicate[0], lanes, all_if(peers.u[lowest_bit(lanes)]));
    write_result(warp, op, lanes, &peers);
}

/* With no modifier it is AND. */
static void reduce(struct warp *warp, const struct op *op, uint32_t lanes)
{
    words a = read_bits(warp, &op->in[0]);
    uint32_t total = a.u[lowest_bit(lanes)], bias = op->types[0] == TYPE_S32 ? SIGN : 0;
    FOR_EACH_BIT (l, lanes & (lanes - 1))
        if (HAS(op, MIN) || HAS(op, MAX))
            total = ((a.u[l] ^ bias) < (total ^ bias)) == HAS(op, MIN) ? a.u[l] : total;
        else
            total = HAS(op, SUM) ? total + a.u[l] : combine(op, total, a.u[l]);
    WRITE_RESULT(u, total);
}

static void elect(struct warp *warp, const struct op *op, uint32_t lanes)
{
    uint32_t members =
        op->in[0].present ? read_integer(warp, &op->in[0]).u[0] : read_predicate(warp, &op->predicate[0]);
    uint32_t standing = lanes & members;
    write_predicate(warp, &op->out_predicate[0], lanes, standing & -standing);
    WRITE_RESULT(u, standing ? lowest_bit(standing) : 0);
}

const struct opcode sass_collective_opcodes[] = {
    {"VOTE VOTEU", "R? P p", "ALL ANY EQ", vote, SASS_NO_SPACE},
    {"SHFL", "P R v v v", "IDX UP DOWN BFLY", shuffle, SASS_NO_SPACE},
    {"MATCH", "P? R v", "ALL ANY U64", match, SASS_NO_SPACE},
    {"REDUX", "R v", "SUM MIN MAX AND OR XOR S32", reduce, SASS_NO_SPACE},
    {"ELECT", "P R p | P R i", "", elect, SASS_NO_SPACE},
    {0},
};
