/* Memory that is handed out piecemeal, never moves, and is freed at once. */
#include "base/arena.h"

#include "base/numbers.h"
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { CACHE_LINE_BYTES = 64, FIRST_PAGE_BYTES = 1024, HUGE_PAGE_BYTES = 2 << 20 };

#ifdef __SANITIZE_ADDRESS__ /* it watches only what malloc gives */
#define SMALL_PAGE_BYTES (SIZE_MAX - 1)
#else
#define SMALL_PAGE_BYTES (256 << 10)
#endif

struct arena_page {
    struct arena_page *previous;
    size_t capacity;
    unsigned char bytes[];
};

/* Host tuning: a large arena lies on huge pages. A replay touches some 30 MB of SMs and cache tags all over, and taken
 * 4 KiB at a time the page faults would cost a fifth of a short run. */
static struct arena_page *new_page(size_t capacity)
{
    struct arena_page *page;
    if (capacity <= SMALL_PAGE_BYTES) {
        page = calloc(1, sizeof *page + capacity);
    } else {
        const size_t bytes = divide_up(sizeof *page + capacity, HUGE_PAGE_BYTES) * HUGE_PAGE_BYTES;
        char *start = mmap(NULL, bytes + HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (start == MAP_FAILED)
            return NULL;
        const size_t lead = -(uintptr_t)start % HUGE_PAGE_BYTES;
        munmap(start, lead);
        munmap(start + lead + bytes, HUGE_PAGE_BYTES - lead);
        page = (void *)(start + lead);
        madvise(page, bytes, MADV_HUGEPAGE);
        capacity = bytes - sizeof *page;
    }
    if (page)
        page->capacity = capacity;
    return page;
}

void *arena_allocate(struct arena *arena, size_t count, size_t item_bytes)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, item_bytes, &bytes) || bytes > SIZE_MAX / 2)
        return NULL;
    const size_t alignment = bytes >= CACHE_LINE_BYTES ? CACHE_LINE_BYTES : alignof(max_align_t);

    if (!arena->page || arena->page->capacity - arena->used < bytes + alignment) {
        const size_t usual = arena->page ? min_u64(2 * arena->page->capacity, HUGE_PAGE_BYTES / 2) : FIRST_PAGE_BYTES;
        struct arena_page *page = new_page(max_u64(usual, bytes + alignment));
        if (!page)
            return NULL;
        page->previous = arena->page;
        *arena = (struct arena){page, 0};
    }
    const size_t start = arena->used + (-(uintptr_t)(arena->page->bytes + arena->used) & (alignment - 1));
    arena->used = start + bytes;
    return arena->page->bytes + start;
}

char *arena_copy(struct arena *arena, const void *bytes, size_t length)
{
    char *copy = arena_allocate(arena, length + 1, 1);
    return copy ? memcpy(copy, bytes, length) : NULL;
}

void arena_free(struct arena *arena)
{
    while (arena->page) {
        struct arena_page *previous = arena->page->previous;
        if (arena->page->capacity <= SMALL_PAGE_BYTES)
            free(arena->page);
        else
            munmap(arena->page, sizeof *arena->page + arena->page->capacity);
        arena->page = previous;
    }
}
