/* The device's memory. As with NVIDIA's driver, small buffers share a 2 MiB page and large ones start their own. */
#include "tracer/runtime/heap.h"

#include "base/intern.h"
#include <sys/mman.h>

/* Linux puts neither programs nor libraries here, and no sanitizer its shadow. */
#define HEAP_START UINT64_C(0x1e0000000000)
#define HEAP_BYTES (UINT64_C(1) << 40)

enum { PAGE_BYTES = 2 << 20 };

typedef ARRAY(char *) free_list;

static struct {
    ARRAY(struct allocation) allocations; /* by address; a freed one stays, for the next of its size */
    ARRAY(char *) views;                  /* the starts of those that heap_register() made */
    struct intern_table sizes;
    ARRAY(free_list) free_lists; /* by size */
    uint64_t next_page, next_small, small_end, used_bytes;
} heap;

static size_t room_for(size_t bytes)
{
    const size_t granule = bytes > PAGE_BYTES / 2 ? PAGE_BYTES : ALLOCATION_ALIGNMENT;
    return divide_up(bytes, granule) * granule;
}

static free_list *free_list_of(size_t room)
{
    const uint32_t number = intern(&heap.sizes, &room, sizeof room);
    need_memory(number != INTERN_NONE && array_extend(&heap.free_lists, (size_t)number + 1));
    return &heap.free_lists.items[number];
}

/* How many allocations start at or below an address. */
static size_t count_up_to(const void *address)
{
    size_t low = 0;
    for (size_t high = heap.allocations.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if ((uintptr_t)heap.allocations.items[middle].start <= (uintptr_t)address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* 0 if there is no room. */
static uint64_t take_pages(size_t bytes)
{
    const uint64_t start = heap.next_page ? heap.next_page : HEAP_START + PAGE_BYTES;
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
    if (start + bytes > HEAP_START + HEAP_BYTES ||
        mmap(pointer_to(start), bytes, PROT_READ | PROT_WRITE, flags, -1, 0) != pointer_to(start))
        return 0;
    heap.next_page = start + bytes;
    return start;
}

static uint64_t take_small(size_t room)
{
    if (heap.next_small + room > heap.small_end) {
        const uint64_t page = take_pages(PAGE_BYTES);
        if (!page)
            return 0;
        heap.next_small = page;
        heap.small_end = page + PAGE_BYTES;
    }
    heap.next_small += room;
    return heap.next_small - room;
}

static struct allocation *take(size_t room)
{
    free_list *freed = free_list_of(room);
    if (freed->count)
        return &heap.allocations.items[count_up_to(freed->items[--freed->count]) - 1];
    char *start = pointer_to(room >= PAGE_BYTES ? take_pages(room) : take_small(room));
    if (!start)
        return NULL;
    const size_t place = count_up_to(start);
    need_memory(array_reserve(&heap.allocations, heap.allocations.count + 1));
    struct allocation *allocation = &heap.allocations.items[place];
    memmove(allocation + 1, allocation, (heap.allocations.count++ - place) * sizeof *allocation);
    allocation->start = start;
    return allocation;
}

static struct allocation *allocate(size_t bytes, enum memory_kind kind)
{
    struct allocation *allocation = bytes <= DEVICE_BYTES - heap.used_bytes ? take(room_for(bytes)) : NULL;
    if (allocation) {
        *allocation = (struct allocation){allocation->start, bytes, allocation->start, kind};
        heap.used_bytes += bytes;
    }
    return allocation;
}

void *heap_allocate(size_t bytes, enum memory_kind kind)
{
    const struct allocation *allocation = allocate(bytes, kind);
    return allocation ? allocation->start : NULL;
}

void *heap_reserve(size_t bytes)
{
    void *start = heap_allocate(bytes + !bytes, MEMORY_OF_RUNTIME);
    need_memory(start);
    return bytes < PAGE_BYTES ? memset(start, 0, bytes) : start;
}

bool heap_register(void *data, size_t bytes)
{
    struct allocation *view = allocate(bytes, MEMORY_PINNED);
    if (view) {
        view->data = data;
        need_memory(array_push(&heap.views, view->start));
    }
    return view;
}

static bool is_in_heap(const void *address)
{
    return (uintptr_t)address - HEAP_START < HEAP_BYTES;
}

const struct allocation *heap_find(const void *address)
{
    if (is_in_heap(address)) {
        const size_t count = count_up_to(address);
        const struct allocation *found = count ? &heap.allocations.items[count - 1] : NULL;
        return found && found->kind && (size_t)((const char *)address - found->start) < found->bytes ? found : NULL;
    }
    for (size_t i = 0; i < heap.views.count; i++) {
        const struct allocation *view = &heap.allocations.items[count_up_to(heap.views.items[i]) - 1];
        if ((uintptr_t)address - (uintptr_t)view->data < view->bytes)
            return view;
    }
    return NULL;
}

void heap_free(const struct allocation *allocation)
{
    const size_t room = room_for(allocation->bytes);
    free_list *freed = free_list_of(room);
    need_memory(array_push(freed, allocation->start));
    if (room >= PAGE_BYTES)
        madvise(allocation->start, room, MADV_DONTNEED);
    for (size_t i = 0; allocation->data != allocation->start && i < heap.views.count; i++)
        if (heap.views.items[i] == allocation->start)
            heap.views.items[i] = heap.views.items[--heap.views.count];
    heap.used_bytes -= allocation->bytes;
    heap.allocations.items[allocation - heap.allocations.items].kind = MEMORY_FREE;
}

void heap_free_programs(void)
{
    for (size_t i = heap.allocations.count; i--;)
        if (heap.allocations.items[i].kind != MEMORY_FREE && heap.allocations.items[i].kind != MEMORY_OF_RUNTIME)
            heap_free(&heap.allocations.items[i]);
}

char *heap_reach(const void *address, size_t bytes)
{
    if (!is_in_heap(address))
        return (char *)address;
    const struct allocation *allocation = heap_find(address);
    const size_t offset = allocation ? (size_t)((const char *)address - allocation->start) : 0;
    return allocation && bytes <= allocation->bytes - offset ? allocation->data + offset : NULL;
}

uint64_t heap_used_bytes(void)
{
    return heap.used_bytes;
}
