/* The ledger: what all workers have tallied for each site. */
#include "timing/nvidia/sm/ledger.h"

#include "base/error.h"
#include "base/numbers.h"
#include <sys/mman.h>
#include <unistd.h>

/* The hot sites of a kernel should fit in each worker's share, or it would hand them in again and again. */
enum { SHARED_BUDGET_BYTES = 6 << 20, WORKER_BUDGET_BYTES = 256 << 10 };

/* The host is asked what the workers hold after this many issues, each of which may touch a new tally. */
enum { CHECK_ISSUES = 1 << 15, WORKER_CHECK_ISSUES = 1 << 10 };

enum {
    TALLY_WORDS = sizeof(struct site_tally) / sizeof(uint64_t),
    SUM_WORDS = TALLY_WORDS + sizeof(struct memory_site) / sizeof(uint64_t),
    SITE_BYTES = SUM_WORDS * sizeof(uint64_t),
    LONGEST_NUMBER_BYTES = 10,
};
_Static_assert(SUM_WORDS <= 64 && offsetof(struct site_sums, memory) == sizeof(struct site_tally),
               "a site's sums are a row of words, with a bit of a mask for each");

static void *resize(void *start, size_t old_bytes, size_t bytes)
{
    void *moved = start ? mremap(start, old_bytes, bytes, MREMAP_MAYMOVE)
                        : mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (moved == MAP_FAILED)
        return NULL;
    madvise(moved, bytes, MADV_NOHUGEPAGE);
    return moved;
}

static bool widen(struct worker *worker, size_t capacity)
{
    struct site_tally *sites = resize(worker->sites, worker->site_capacity * sizeof *sites, capacity * sizeof *sites);
    if (!sites)
        return false;
    worker->sites = sites;
    worker->site_capacity = capacity;
    struct memory_site *memory =
        resize(worker->memory.sites, worker->memory_site_capacity * sizeof *memory, capacity * sizeof *memory);
    worker->memory.sites = memory ? memory : worker->memory.sites;
    worker->memory_site_capacity = memory ? capacity : worker->memory_site_capacity;
    return memory;
}

bool ledger_extend(struct ledger *ledger, size_t site_count)
{
    ledger->folio_sites = (size_t)sysconf(_SC_PAGESIZE) / sizeof(uint64_t);
    if (site_count > ledger->capacity) {
        const size_t folio_count = divide_up(2 * site_count, ledger->folio_sites);
        for (uint32_t i = 0; i < ledger->worker_count; i++)
            if (!widen(&ledger->workers[i], folio_count * ledger->folio_sites))
                return false;
        if (!array_extend(&ledger->folios, folio_count))
            return false;
        ledger->capacity = folio_count * ledger->folio_sites;
    }
    ledger->site_count = site_count;
    return true;
}

bool site_sums_add_reason(struct site_sums *sums, uint32_t reason, uint64_t cycles)
{
    for (size_t i = 0; i < sums->reasons.count && cycles; i++) {
        if (sums->reasons.items[i].reason == reason) {
            sums->reasons.items[i].cycles += cycles;
            return true;
        }
    }
    return !cycles || array_push(&sums->reasons, (struct reason_sum){reason, cycles});
}

static bool add_tallies(struct site_sums *sums, const struct worker *worker, size_t site)
{
    struct site_sums own = {.tally = worker->sites[site], .memory = worker->memory.sites[site]};
    for (uint32_t i = 0; i < SITE_REASONS; i++) {
        if (!site_sums_add_reason(sums, own.tally.reasons[i], own.tally.reason_cycles[i]))
            return false;
        own.tally.reason_cycles[i] = own.tally.reasons[i] = 0;
    }
    uint64_t words[SUM_WORDS], more[SUM_WORDS];
    memcpy(words, sums, sizeof words);
    memcpy(more, &own, sizeof more);
    for (size_t i = 0; i < SUM_WORDS; i++)
        words[i] += more[i];
    memcpy(sums, words, sizeof words);
    return true;
}

static void put_number(byte_array *bytes, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        bytes->items[bytes->count++] = (char)(number | 0x80);
    bytes->items[bytes->count++] = (char)number;
}

static uint64_t take_number(const char **at)
{
    for (uint64_t number = 0, shift = 0;; shift += 7) {
        const uint8_t byte = (uint8_t) * (*at)++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
}

/* A mask of the words that are not 0, those words, a count of reasons, and each with its cycles. */
static bool put_sums(byte_array *bytes, const struct site_sums *sums)
{
    if (!array_reserve(bytes, bytes->count + (2 + SUM_WORDS + 2 * sums->reasons.count) * LONGEST_NUMBER_BYTES))
        return false;
    uint64_t words[SUM_WORDS], mask = 0;
    memcpy(words, sums, sizeof words);
    for (size_t i = 0; i < SUM_WORDS; i++)
        mask |= (uint64_t)(words[i] != 0) << i;
    put_number(bytes, mask);
    FOR_EACH_BIT (i, mask)
        put_number(bytes, words[i]);
    put_number(bytes, sums->reasons.count);
    for (size_t i = 0; i < sums->reasons.count; i++) {
        put_number(bytes, sums->reasons.items[i].reason);
        put_number(bytes, sums->reasons.items[i].cycles);
    }
    return true;
}

/* `*at` is NULL in a folio that has not been handed in. */
static bool take_sums(const char **at, struct site_sums *sums)
{
    uint64_t words[SUM_WORDS] = {0};
    const uint64_t mask = *at ? take_number(at) : 0;
    FOR_EACH_BIT (i, mask)
        words[i] = take_number(at);
    memcpy(sums, words, sizeof words);
    sums->reasons.count = 0;
    for (uint64_t count = *at ? take_number(at) : 0; count; count--) {
        const uint32_t reason = (uint32_t)take_number(at);
        if (!array_push(&sums->reasons, (struct reason_sum){reason, take_number(at)}))
            return false;
    }
    return true;
}

/* Adds up the workers whose place in `chosen` is not 0, and wipes their tallies. */
static bool hand_in(struct ledger *ledger, size_t folio, const uint8_t *chosen, struct site_sums *sums)
{
    const size_t first = folio * ledger->folio_sites;
    const char *old = ledger->folios.items[folio].items;
    byte_array fresh = {0};
    bool is_done = true;
    for (size_t site = first; is_done && site < first + ledger->folio_sites; site++) {
        is_done = take_sums(&old, sums);
        for (uint32_t i = 0; is_done && i < ledger->worker_count; i++)
            is_done = !chosen[i] || add_tallies(sums, &ledger->workers[i], site);
        is_done = is_done && put_sums(&fresh, sums);
    }
    array_free(&ledger->folios.items[folio]);
    is_done = is_done && bytes_append(&ledger->folios.items[folio], fresh.items, fresh.count);
    array_free(&fresh);
    for (uint32_t i = 0; is_done && i < ledger->worker_count; i++) {
        const struct worker *worker = &ledger->workers[i];
        is_done =
            !chosen[i] ||
            (!madvise(worker->sites + first, ledger->folio_sites * sizeof *worker->sites, MADV_DONTNEED) &&
             !madvise(worker->memory.sites + first, ledger->folio_sites * sizeof *worker->memory.sites, MADV_DONTNEED));
    }
    return is_done;
}

/* Adds to every `stride`th count the pages of each folio that the host holds in memory. */
static size_t count_pages(void *start, size_t folio_count, size_t folio_pages, uint8_t *pages, uint8_t *counts,
                          size_t stride)
{
    size_t total = 0;
    if (mincore(start, folio_count * folio_pages * (size_t)sysconf(_SC_PAGESIZE), pages) != 0)
        return 0;
    for (size_t folio = 0; folio < folio_count; folio++) {
        uint8_t count = 0;
        for (size_t i = 0; i < folio_pages; i++)
            count += pages[folio * folio_pages + i] & 1;
        counts[folio * stride] += count;
        total += count;
    }
    return total;
}

static bool keep_to_budget(struct ledger *ledger, size_t budget_bytes)
{
    const size_t folio_count = divide_up(ledger->site_count, ledger->folio_sites), workers = ledger->worker_count;
    uint8_t *counts = calloc(folio_count, workers + SUM_WORDS); /* by folio and worker; and then room for pages */
    if (!counts)
        return false;
    size_t held = 0;
    for (size_t i = 0; i < workers; i++) {
        uint8_t *pages = counts + folio_count * workers;
        held += count_pages(ledger->workers[i].sites, folio_count, TALLY_WORDS, pages, counts + i, workers) +
                count_pages(ledger->workers[i].memory.sites, folio_count, SUM_WORDS - TALLY_WORDS, pages, counts + i,
                            workers);
    }
    struct site_sums sums = {0};
    bool is_done = true;
    for (size_t folio = 0; held * (size_t)sysconf(_SC_PAGESIZE) > budget_bytes && is_done && folio < folio_count;
         folio++) {
        const uint8_t *chosen = counts + folio * workers;
        size_t first = 0;
        while (first < workers && !chosen[first])
            first++;
        is_done = first == workers || hand_in(ledger, folio, chosen, &sums);
    }
    array_free(&sums.reasons);
    free(counts);
    return is_done;
}

bool ledger_note_issues(struct ledger *ledger, uint64_t issues)
{
    const size_t budget_bytes = SHARED_BUDGET_BYTES + (size_t)ledger->worker_count * WORKER_BUDGET_BYTES;
    ledger->unchecked_issues += issues;
    if (ledger->site_count * ledger->worker_count * SITE_BYTES <= 2 * budget_bytes ||
        ledger->unchecked_issues < CHECK_ISSUES + (size_t)ledger->worker_count * WORKER_CHECK_ISSUES)
        return true;
    ledger->unchecked_issues = 0;
    return keep_to_budget(ledger, budget_bytes);
}

bool ledger_visit(struct ledger *ledger, site_visitor *visit, void *context, ww_error *error)
{
    struct site_sums sums = {0};
    const char *at = NULL;
    bool is_done = true;
    for (size_t site = 0; is_done && site < ledger->site_count; site++) {
        at = site % ledger->folio_sites ? at : ledger->folios.items[site / ledger->folio_sites].items;
        is_done = take_sums(&at, &sums);
        for (uint32_t i = 0; is_done && i < ledger->worker_count; i++)
            is_done = add_tallies(&sums, &ledger->workers[i], site);
        is_done = (is_done || fail_memory(error)) && visit(context, site, &sums, error);
    }
    array_free(&sums.reasons);
    return is_done;
}

void ledger_free(struct ledger *ledger)
{
    for (uint32_t i = 0; ledger->workers && i < ledger->worker_count; i++) {
        const struct worker *worker = &ledger->workers[i];
        munmap(worker->sites, worker->site_capacity * sizeof *worker->sites);
        munmap(worker->memory.sites, worker->memory_site_capacity * sizeof *worker->memory.sites);
    }
    for (size_t i = 0; i < ledger->folios.count; i++)
        array_free(&ledger->folios.items[i]);
    array_free(&ledger->folios);
}
