/* Small arithmetic, bit and compiler helpers. */
#ifndef BASE_NUMBERS_H
#define BASE_NUMBERS_H

#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Compiles a function, with all that can be inlined into it, once for each vector width; the loader picks the CPU's.
 * Given all of x86-64-v4, GCC would also move scalar maxima into vectors, which is slower.
 * Loaders pick before a sanitizer is ready, and Clang 14 cannot clone by architecture level. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
#define VECTORIZED __attribute__((flatten, target_clones("avx512f", "arch=x86-64-v3", "default")))
#else
#define VECTORIZED
#endif

/* Runs its body with `bit` at the position of each set bit of `bits`, lowest first. */
#define FOR_EACH_BIT(bit, bits)                                                                  \
    for (uint64_t bit##_left = (bits), bit = 0; bit##_left && (bit = lowest_bit(bit##_left), 1); \
         bit##_left &= bit##_left - 1)

/* Also takes the line from any other core. GCC would not on x86-64, though a CPU that cannot just ignores it. */
ALWAYS_INLINE void host_prefetch_to_write(const void *address)
{
#ifdef __x86_64__
    __asm__("prefetchw (%0)" : : "r"(address));
#else
    __builtin_prefetch(address, 1);
#endif
}

static inline uint32_t lowest_bit(uint64_t bits)
{
    return (uint32_t)__builtin_ctzll(bits);
}

static inline uint32_t count_bits(uint64_t bits)
{
    return (uint32_t)__builtin_popcountll(bits);
}

static inline uint64_t min_u64(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t max_u64(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint32_t min_u32(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static inline uint32_t max_u32(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static inline uint64_t divide_up(uint64_t value, uint64_t divisor)
{
    return (value + divisor - 1) / divisor;
}

#endif
