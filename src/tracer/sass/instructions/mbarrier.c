/* Barriers in shared memory, which count arrivals and, from sm_90, the bytes of copies. Their bits are as the
 * compiler's code initializes and reads them. */
#include "tracer/sass/memory.h"

/* Counts of arrivals are negative, and rise to zero. */
struct mbarrier {
    uint64_t : 1, expected : 20, transactions : 21, : 1, pending : 20, phase : 1;
};
enum { COUNT_MASK = (1 << 20) - 1, TRANSACTION_MASK = (1 << 21) - 1 };

/* The low word is 2^30 less the arrivals of a phase. The high word counts up, and carries into its top bit. */
void sass_arrive_at_early_mbarrier(struct machine *machine, uint8_t *cell)
{
    uint32_t state[2];
    memcpy(state, cell, sizeof state);
    if (!(++state[1] & ~SIGN))
        state[1] += (state[0] + (1u << 30)) & ~SIGN;
    memcpy(cell, state, sizeof state);
    machine->changes++;
}

static void update(struct machine *machine, uint8_t *cell, uint32_t arrivals, uint32_t dropped, uint32_t transactions)
{
    struct mbarrier state;
    memcpy(&state, cell, sizeof state);
    state.expected = (state.expected + dropped) & COUNT_MASK;
    state.transactions = (state.transactions + transactions) & TRANSACTION_MASK;
    state.pending = (state.pending + arrivals) & COUNT_MASK;
    if (!state.pending && !state.transactions)
        state.pending = state.expected, state.phase ^= 1;
    memcpy(cell, &state, sizeof state);
    machine->changes++;
}

void sass_complete_transaction(struct warp *warp, unsigned lane, uint32_t mbarrier, uint32_t bytes)
{
    uint8_t *cell = sass_shared_bytes(warp, lane, mbarrier, sizeof(struct mbarrier));
    if (cell)
        update(warp->machine, cell, 0, 0, -bytes);
}

/* An mbarrier's address keeps its rank, since it may be another block's. */
static bool find_mbarriers(struct warp *warp, const struct op *op, uint32_t lanes, uint8_t **cells)
{
    struct machine *machine = warp->machine;
    const struct operand *at = &op->in[0];
    machine->values = read_bits(warp, &op->in[1]);
    machine->step.values = machine->values.u;
    FOR_EACH_BIT (l, lanes) {
        uint32_t address =
            warp->registers[at->row].u[l] * at->scale + warp->registers[at->uniform_row].u[0] + (uint32_t)at->value;
        machine->addresses.u[l] = address;
        if (address % sizeof(struct mbarrier))
            return sass_fault(warp, (unsigned)l, "the mbarrier at 0x%x is misaligned", address), false;
        if (!(cells[l] = sass_shared_bytes(warp, (unsigned)l, address, sizeof(struct mbarrier))))
            return false;
    }
    return true;
}

static void initialize(struct warp *warp, const struct op *op, uint32_t lanes)
{
    uint8_t *cells[SASS_LANES];
    if (op->out[0].row != ZERO_ROW)
        return sass_fault_form(warp);
    if (find_mbarriers(warp, op, lanes, cells))
        FOR_EACH_BIT (l, lanes)
            gather_words(warp, &op->in[1], (unsigned)l, cells[l], sizeof(struct mbarrier));
    warp->machine->changes++;
}

/* The modifier names the Arrivals and the Transaction bytes: 0, 1, the Register's, or X for its negative. Without one
 * it is A1TR. With .TMASK the low word would list the lanes that share the result; here each has its own. */
static void arrive(struct warp *warp, const struct op *op, uint32_t lanes)
{
    uint8_t *cells[SASS_LANES];
    if (!find_mbarriers(warp, op, lanes, cells))
        return;
    FOR_EACH_BIT (l, lanes) {
        uint32_t value = warp->machine->values.u[l], before[2];
        uint32_t arrivals = HAS(op, ART0) ? value : !(HAS(op, A0T1) || HAS(op, A0TR) || HAS(op, A0TX));
        uint32_t bytes = HAS(op, ART0) || HAS(op, A1T0) ? 0 : HAS(op, A0T1) ? 1 : HAS(op, A0TX) ? -value : value;
        memcpy(before, cells[l], sizeof before);
        before[0] = HAS(op, TMASK) ? 0 : before[0];
        update(warp->machine, cells[l], arrivals, HAS(op, OPTOUT) ? arrivals : 0, bytes);
        scatter_words(warp, &op->out[0], (unsigned)l, before, sizeof before);
    }
}

/* True once the phase differs from the operand's top bit. Like a GPU, .TRYWAIT waits for a while before it fails. */
static void check_phase(struct warp *warp, const struct op *op, uint32_t lanes)
{
    uint8_t *cells[SASS_LANES];
    if (!find_mbarriers(warp, op, lanes, cells))
        return;
    uint32_t passed = 0;
    FOR_EACH_BIT (l, lanes)
        passed |= (cells[l][7] >> 7 ^ warp->machine->values.u[l] >> 31) << l;
    if (HAS(op, TRYWAIT) && !passed && !warp->poll.timed_out) {
        running_path(warp)->next_op--;
        warp->machine->step.instruction = NULL;
        FOR_EACH_BIT (l, lanes)
            sass_await(warp, cells[l] + 4, SIGN);
        return;
    }
    warp->poll.timed_out = false;
    warp->poll.signature += warp->machine->addresses.u[lowest_bit(lanes)] + passed;
    if (passed != lanes) {
        FOR_EACH_BIT (l, lanes)
            cells[l] += 4;
        sass_note_shared_read(warp, cells, lanes, false);
    }
    write_predicate(warp, &op->out_predicate[0], lanes, passed);
}

/* Each lane's earlier copies have landed. */
static void arrive_after_copies(struct warp *warp, const struct op *op, uint32_t lanes)
{
    uint8_t *cells[SASS_LANES];
    if (!find_mbarriers(warp, op, lanes, cells))
        return;
    FOR_EACH_BIT (l, lanes)
        if (HAS(op, TRANSCNT) || HAS(op, ARVCNT))
            update(warp->machine, cells[l], HAS(op, ARVCNT), 0, all_if(HAS(op, TRANSCNT)));
        else
            sass_arrive_at_early_mbarrier(warp->machine, cells[l]);
}

/* Writes another block's shared memory. A pair of registers holds the address and that of an mbarrier to tell. */
static void write_remotely(struct warp *warp, const struct op *op, uint32_t lanes)
{
    pairs both;
    sass_form_addresses(warp, &op->in[0], SASS_GLOBAL, &both);
    FOR_EACH_BIT (bit, lanes) {
        unsigned lane = (unsigned)bit;
        uint8_t value[16], *cell = sass_shared_bytes(warp, lane, (uint32_t)both.u[lane], op->bytes);
        if (!cell)
            return;
        warp->machine->addresses.u[lane] = both.u[lane] % WINDOW_BYTES;
        gather_words(warp, &op->in[1], lane, value, op->bytes);
        if (*op->instruction.opcode == 'R')
            sass_reduce(warp->machine, op, op->types[0], cell, value, op->bytes);
        else
            memcpy(cell, value, op->bytes);
        sass_complete_transaction(warp, lane, (uint32_t)(both.u[lane] >> 32), op->bytes);
    }
}

const struct opcode sass_mbarrier_opcodes[] = {
    {"SYNCS.EXCH", "R a v", "64", initialize, SASS_SHARED},
    {"SYNCS.ARRIVE", "R a v", "TRANS64 RED OPTOUT TMASK A1T0 ART0 A0T1 A0TR A0TX", arrive, SASS_SHARED},
    {"SYNCS.PHASECHK", "P a v", "TRANS64 TRYWAIT", check_phase, SASS_SHARED},
    {"ARRIVES.LDGSTSBAR", "a", "64 TRANSCNT ARVCNT", arrive_after_copies, SASS_SHARED},
    {"STAS", "a r", "32 64 128", write_remotely, SASS_SHARED},
    {"REDAS", "a r", "ADD MIN MAX INC DEC AND OR XOR 64 U32 S32 U64 S64", write_remotely, SASS_SHARED},
    {0},
};
