#include "timing/replay.h"

/* So many instructions that the workers hand in their tallies several times, and each folio more than once. */
Test(ledger, the_profile_of_a_huge_kernel_adds_up_on_any_number_of_threads)
{
    enum { ADDS = 60000, BLOCKS = 4 };
    const char *script = text_of("%dx block; R1 = LDG.E R2 @0+4; %dx R1 = FADD R1", BLOCKS, ADDS);
    for (uint32_t threads = 1; threads <= 2; threads++) {
        const struct replay *run = REPLAY_WITH(script, "gpu.sms=2 sm.blocks=1", .threads = threads, .log_sm = 9);
        cr_assert_eq(run->instructions.count, 1 + ADDS);
        cr_assert_eq(run->waits.count, ADDS);
        expect_equal(run->instructions.items[0].counters.l1_sectors, 4 * BLOCKS);
        expect_equal(run->instructions.items[0].counters.dram_reads, 4);
        size_t right = 0;
        for (size_t i = 2; i <= ADDS; i++)
            right += run->instructions.items[i].counters.thread_insts == 32UL * BLOCKS &&
                     run->waits.items[i - 1].waited_index == i - 1 && run->waits.items[i - 1].cycles == 9UL * BLOCKS;
        expect_equal(right, ADDS - 1);
    }
}
