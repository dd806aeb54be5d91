/* A transcript has a fixed size: whenever its pieces run out, neighbours are joined. */
#include "timing/nvidia/reuse/transcript.h"

#include "base/numbers.h"

void piece_add(struct piece *sum, uint64_t cycles, const union counters *counters)
{
    sum->cycles += cycles;
    counters_add(&sum->counters, counters);
}

/* Changes the largest of a range of counters so that the range sums to `wanted`, as far as it can. */
static void balance(union counters *counters, enum counter first, enum counter last, uint64_t wanted)
{
    uint64_t sum = 0, *largest = &counters->at[first];
    for (enum counter counter = first; counter <= last; counter++) {
        sum += counters->at[counter];
        largest = counters->at[counter] > *largest ? &counters->at[counter] : largest;
    }
    *largest = max_u64(wanted, sum - *largest) - (sum - *largest);
}

void piece_set_instructions(struct piece *piece, uint64_t warp_insts, uint64_t thread_insts, uint64_t slots)
{
    piece->counters.warp_insts = warp_insts;
    piece->counters.thread_insts = thread_insts;
    balance(&piece->counters, COUNTER_issue_lanes_0, COUNTER_issue_lanes_29_32, warp_insts);
    balance(&piece->counters, COUNTER_stall_idle, COUNTER_stall_dram, slots - min_u64(slots, warp_insts));
}

/* The counters of power.def are derived from each sample period, and so must not be derived again from their sum. */
bool piece_tell(const struct piece *piece, const struct kernel_record *kernel, uint64_t start_cycle,
                const struct observer *observer, ww_error *error)
{
    struct sample_share share = {kernel->kernel_id, piece->counters};
    const struct sample_record sample = {.start_cycle = start_cycle,
                                         .cycles = piece->cycles,
                                         .clock_mhz = kernel->clock_mhz,
                                         .shares = &share,
                                         .share_count = 1,
                                         .is_derived = piece->counters.sm_cycles};
    return OBSERVE(observer, sample, &sample, error);
}

void transcript_begin(struct transcript *transcript, struct work_sum work)
{
    *transcript = (struct transcript){.work = work, .samples_per_piece = 1};
}

void transcript_add(struct transcript *transcript, uint64_t cycles, const union counters *counters)
{
    struct piece *pieces = transcript->pieces;
    if (transcript->samples == MOST_PIECES * transcript->samples_per_piece) {
        for (size_t i = 0; i < MOST_PIECES / 2; i++) {
            pieces[i] = pieces[2 * i];
            piece_add(&pieces[i], pieces[2 * i + 1].cycles, &pieces[2 * i + 1].counters);
        }
        memset(pieces + MOST_PIECES / 2, 0, MOST_PIECES / 2 * sizeof *pieces);
        transcript->samples_per_piece *= 2;
    }
    transcript->piece_count = (uint32_t)(transcript->samples++ / transcript->samples_per_piece) + 1;
    piece_add(&pieces[transcript->piece_count - 1], cycles, counters);
    piece_add(&transcript->whole, cycles, counters);
}

void transcript_end(struct transcript *transcript, const struct kernel_end_record *end, double error_cycles)
{
    for (size_t i = 0; i < end->units.sm_count; i++) {
        const uint32_t sm = end->units.sms[i].index % MOST_NOTED_SMS;
        transcript->sms.bits[sm / 64] |= 1ULL << sm % 64;
    }
    transcript->end = *end;
    transcript->end.units = (struct unit_records){0};
    transcript->error_cycles = error_cycles;
}

/* Each piece takes a part of the difference in proportion to what it and those after it hold. */
static uint64_t take_part(uint64_t count, uint64_t *count_left, uint64_t *wanted_left)
{
    const uint64_t part =
        count == *count_left ? *wanted_left : (uint64_t)((double)*wanted_left * (double)count / (double)*count_left);
    *count_left -= count;
    *wanted_left -= part;
    return part;
}

bool transcript_tell(const struct transcript *transcript, struct kernel_record kernel, struct work_sum work,
                     uint64_t schedulers, const struct observer *observer, ww_error *error)
{
    kernel.reused_from = transcript->end.kernel_id;
    if (!OBSERVE(observer, kernel_start, &kernel, error))
        return false;
    uint64_t warps = transcript->whole.counters.warp_insts, threads = transcript->whole.counters.thread_insts;
    uint64_t warps_wanted = warps + work.warp_insts - transcript->work.warp_insts;
    uint64_t threads_wanted = threads + work.thread_insts - transcript->work.thread_insts;
    const bool is_same = warps == warps_wanted && threads == threads_wanted;
    uint64_t cycle = kernel.start_cycle;
    for (const struct piece *piece = transcript->pieces; piece < transcript->pieces + transcript->piece_count;
         piece++) {
        struct piece changed;
        if (!is_same) {
            changed = *piece;
            piece_set_instructions(&changed, take_part(piece->counters.warp_insts, &warps, &warps_wanted),
                                   take_part(piece->counters.thread_insts, &threads, &threads_wanted),
                                   piece->cycles * schedulers);
        }
        if (!piece_tell(is_same ? piece : &changed, &kernel, cycle, observer, error))
            return false;
        cycle += piece->cycles;
    }
    struct kernel_end_record end = transcript->end;
    end.kernel_id = kernel.kernel_id;
    end.reused_blocks = transcript->whole.counters.blocks;
    return OBSERVE(observer, kernel_end, &end, error);
}
