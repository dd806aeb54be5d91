/* The choices of the model's keys. Each list gives a key its words and the code its constants, in one order.
 * The code that acts on a list says with IMPLEMENTS how many it knows, so a word without code does not compile. */
#ifndef MODEL_CHOICES_H
#define MODEL_CHOICES_H

// clang-format off
#define INDEXINGS(X)           X(INDEXING_LINEAR, "linear") X(INDEXING_HASHED, "hashed")
#define REPLACEMENTS(X)        X(REPLACE_LRU, "lru") X(REPLACE_FIFO, "fifo") X(REPLACE_RANDOM, "random")
#define L1_WRITE_POLICIES(X)   X(L1_WRITE_THROUGH, "through") X(L1_WRITE_ALLOCATE, "through-allocate") \
                               X(L1_WRITE_EVICT, "evict")
#define L2_WRITE_POLICIES(X)   X(WRITE_BACK, "back") X(WRITE_THROUGH, "through")
#define WRITE_ALLOCATIONS(X)   X(ALLOCATE_LAZILY, "lazy") X(ALLOCATE_AND_FETCH, "fetch") X(ALLOCATE_NEVER, "none")
#define DRAM_SCHEDULERS(X)     X(DRAM_SIMPLE, "simple") X(DRAM_FIFO, "fifo") X(DRAM_FR_FCFS, "fr-fcfs")
#define BANK_GROUPINGS(X)      X(GROUP_BY_LOW_BITS, "low-bits") X(GROUP_BY_HIGH_BITS, "high-bits")
#define WARP_SCHEDULERS(X)     X(ROUND_ROBIN, "round-robin") X(GREEDY_OLDEST, "greedy-oldest") \
                               X(GREEDY_YOUNGEST, "greedy-youngest") X(TWO_LEVEL, "two-level") \
                               X(GREEDY_OLDEST_BLOCK, "greedy-oldest-block")
#define LAUNCH_CONDITIONS(X)   X(AS_SET, "as-set") X(ALONE, "alone") X(NSIGHT_SYSTEMS, "nsight-systems") \
                               X(NSIGHT_COMPUTE, "nsight-compute") \
                               X(NSIGHT_COMPUTE_UNFLUSHED, "nsight-compute-unflushed")
#define VORTEX_ISSUES(X)       X(ISSUE_ROTATING, "rotating") X(ISSUE_ROUND_ROBIN, "round-robin") \
                               X(ISSUE_GREEDY_OLDEST, "greedy-oldest")
#define VORTEX_WORDS(X)        X(WORDS_WIDE, "wide") X(WORDS_NARROW, "narrow")
#define VORTEX_WRITE_BACKS(X)  X(WRITE_BACK_NEVER, "never") X(WRITE_BACK_ALONE, "alone") X(WRITE_BACK_ALWAYS, "always")

#define CHOICE_CONSTANT(constant, word) constant,
#define CHOICE_WORD(constant, word) word "|"
#define CHOICE_ONE(constant, word) +1
#define IMPLEMENTS(list, count) \
    _Static_assert((0 list(CHOICE_ONE)) == (count), "each choice of " #list " needs its code here")

enum indexing          { INDEXINGS(CHOICE_CONSTANT) };
enum replacement       { REPLACEMENTS(CHOICE_CONSTANT) };
enum l1_write_policy   { L1_WRITE_POLICIES(CHOICE_CONSTANT) };
enum write_policy      { L2_WRITE_POLICIES(CHOICE_CONSTANT) };
enum write_allocate    { WRITE_ALLOCATIONS(CHOICE_CONSTANT) };
enum dram_scheduler    { DRAM_SCHEDULERS(CHOICE_CONSTANT) };
enum bank_grouping     { BANK_GROUPINGS(CHOICE_CONSTANT) };
enum warp_scheduler    { WARP_SCHEDULERS(CHOICE_CONSTANT) };
enum conditions        { LAUNCH_CONDITIONS(CHOICE_CONSTANT) };
enum vortex_issue      { VORTEX_ISSUES(CHOICE_CONSTANT) };
enum vortex_words      { VORTEX_WORDS(CHOICE_CONSTANT) };
enum vortex_write_back { VORTEX_WRITE_BACKS(CHOICE_CONSTANT) };
// clang-format on

#endif
