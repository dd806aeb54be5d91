/* NVTX ranges. NVTX loads this library as a tool, and hands it tables of calls to fill in. */
#include "tracer/runtime/nvtx.h"

#include "tracer/runtime/tracing.h"
#include <ctype.h>
#include <pthread.h>
#include <wchar.h>

enum { MOST_NAME_BYTES = 256, MOST_PATH_BYTES = 4096 };
enum { TABLE_OF_CALLBACKS = 1, MODULE_CORE = 1, MODULE_DOMAINS = 5 };
enum message_kind { MESSAGE_ASCII = 1, MESSAGE_WIDE, MESSAGE_REGISTERED };

struct event_attributes {
    char category_colour_and_payload[32];
    enum message_kind message_kind;
    const void *message;
};

/* A pushed range belongs to its thread and domain. One that was started belongs to the process, and has an id. */
struct range {
    char name[MOST_NAME_BYTES];
    uint64_t id;
    pthread_t thread;
    const void *domain;
};

static struct {
    ARRAY(struct range) open; /* the oldest first */
    ARRAY(char *) strings;
    uint64_t last_id;
} ranges;

static bool is_around_caller(const struct range *range)
{
    return range->id || pthread_equal(range->thread, pthread_self());
}

const char *nvtx_open_ranges(void)
{
    static char path[MOST_PATH_BYTES];
    size_t length = 0;
    for (size_t i = 0; i < ranges.open.count && length < sizeof path; i++)
        if (is_around_caller(&ranges.open.items[i]) && *ranges.open.items[i].name)
            length += (size_t)snprintf(path + length, sizeof path - length, "%s%s", length ? "/" : "",
                                       ranges.open.items[i].name);
    return length ? path : NULL;
}

/* A name goes on one line of a header. Of wide characters only ASCII is kept. */
static void copy_name(char name[MOST_NAME_BYTES], const void *message, bool is_wide)
{
    size_t length = 0;
    for (; message && length + 1 < MOST_NAME_BYTES; length++) {
        const wchar_t letter = is_wide ? ((const wchar_t *)message)[length] : ((const unsigned char *)message)[length];
        if (!letter)
            break;
        name[length] = (char)(letter < ' ' ? ' ' : is_wide && !isascii(letter) ? '?' : letter);
    }
    name[length] = '\0';
}

static void open_range(const void *domain, const struct event_attributes *attributes, uint64_t id)
{
    struct range range = {.id = id, .thread = pthread_self(), .domain = domain};
    if (attributes && attributes->message_kind >= MESSAGE_ASCII && attributes->message_kind <= MESSAGE_REGISTERED)
        copy_name(range.name, attributes->message, attributes->message_kind == MESSAGE_WIDE);
    need_memory(array_push(&ranges.open, range));
}

static bool is_pushed_in(const struct range *range, const void *domain)
{
    return !range->id && range->domain == domain && is_around_caller(range);
}

static int depth_in(const void *domain)
{
    int depth = 0;
    for (size_t i = 0; i < ranges.open.count; i++)
        depth += is_pushed_in(&ranges.open.items[i], domain);
    return depth;
}

/* The range with this id or, if that is 0, the thread's latest in the domain. */
static bool close_range(const void *domain, uint64_t id)
{
    for (size_t i = ranges.open.count; i--;) {
        struct range *range = &ranges.open.items[i];
        if (id ? range->id == id : is_pushed_in(range, domain)) {
            memmove(range, range + 1, (--ranges.open.count - i) * sizeof *range);
            return true;
        }
    }
    return false;
}

static int push_in(const void *domain, const struct event_attributes *attributes)
{
    ENTER();
    open_range(domain, attributes, 0);
    return depth_in(domain) - 1;
}

static int pop_in(const void *domain)
{
    ENTER();
    return close_range(domain, 0) ? depth_in(domain) : -1;
}

static uint64_t start_in(const void *domain, const struct event_attributes *attributes)
{
    ENTER();
    open_range(domain, attributes, ++ranges.last_id);
    return ranges.last_id;
}

static void end_in(const void *domain, uint64_t id)
{
    ENTER();
    if (id)
        close_range(domain, id);
}

static int push(const struct event_attributes *attributes)
{
    return push_in(NULL, attributes);
}

static int push_ascii(const char *name)
{
    return push(&(struct event_attributes){.message_kind = MESSAGE_ASCII, .message = name});
}

static int push_wide(const wchar_t *name)
{
    return push(&(struct event_attributes){.message_kind = MESSAGE_WIDE, .message = name});
}

static int pop(void)
{
    return pop_in(NULL);
}

static uint64_t start(const struct event_attributes *attributes)
{
    return start_in(NULL, attributes);
}

static uint64_t start_ascii(const char *name)
{
    return start(&(struct event_attributes){.message_kind = MESSAGE_ASCII, .message = name});
}

static uint64_t start_wide(const wchar_t *name)
{
    return start(&(struct event_attributes){.message_kind = MESSAGE_WIDE, .message = name});
}

static void end(uint64_t id)
{
    end_in(NULL, id);
}

/* The handle of a domain or a registered string is its name. */
static const char *keep_name(const void *message, bool is_wide)
{
    ENTER();
    char name[MOST_NAME_BYTES];
    copy_name(name, message, is_wide);
    for (size_t i = 0; i < ranges.strings.count; i++)
        if (strcmp(ranges.strings.items[i], name) == 0)
            return ranges.strings.items[i];
    char *kept = strdup(name);
    need_memory(kept && array_push(&ranges.strings, kept));
    return kept;
}

static const char *register_ascii(const void *domain, const char *name)
{
    (void)domain;
    return keep_name(name, false);
}

static const char *register_wide(const void *domain, const wchar_t *name)
{
    (void)domain;
    return keep_name(name, true);
}

static const char *create_domain_ascii(const char *name)
{
    return keep_name(name, false);
}

static const char *create_domain_wide(const wchar_t *name)
{
    return keep_name(name, true);
}

typedef void (*callback)(void);

/* Each at its number in NVTX's module. */
static const callback core_calls[] = {[4] = (callback)start, (callback)start_ascii, (callback)start_wide,
                                      (callback)end,         (callback)push,        (callback)push_ascii,
                                      (callback)push_wide,   (callback)pop};
static const callback domain_calls[] = {[2] = (callback)start_in,
                                        (callback)end_in,
                                        (callback)push_in,
                                        (callback)pop_in,
                                        [10] = (callback)register_ascii,
                                        (callback)register_wide,
                                        (callback)create_domain_ascii,
                                        (callback)create_domain_wide};

struct export_table {
    size_t bytes;
    int (*get_module)(int module, callback ***slots, unsigned *count);
};

static void fill_in(const struct export_table *table, int module, const callback *calls, size_t call_count)
{
    callback **slots;
    unsigned count;
    if (!table->get_module(module, &slots, &count))
        return;
    for (size_t i = 0; i < call_count && i < count; i++)
        if (calls[i] && slots[i])
            *slots[i] = calls[i];
}

API int InitializeInjectionNvtx2(const struct export_table *(*get_table)(uint32_t id))
{
    const struct export_table *table = get_table(TABLE_OF_CALLBACKS);
    if (!table)
        return false;
    fill_in(table, MODULE_CORE, core_calls, COUNT_OF(core_calls));
    fill_in(table, MODULE_DOMAINS, domain_calls, COUNT_OF(domain_calls));
    return true;
}
