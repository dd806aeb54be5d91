/* The "-key = value" lines that start a kernel's trace. */
#include "trace/sass/header.h"

#include "trace/sass/scanner.h"
#include <strings.h>

struct header {
    struct launch launch;
    struct dialect dialect;
    struct line name, range, traced_model;
};

enum value_kind { VALUE_NAME, VALUE_U32, VALUE_U64, VALUE_SIGNED, VALUE_ADDRESS, VALUE_DIMENSIONS, VALUE_VERSION };

static const char *const value_descriptions[] = {
    [VALUE_NAME] = "a name",
    [VALUE_U32] = "a whole number",
    [VALUE_U64] = "a whole number",
    [VALUE_SIGNED] = "a whole number",
    [VALUE_ADDRESS] = "a number in hex",
    [VALUE_DIMENSIONS] = "three sizes above 0, such as (256,1,1)",
    [VALUE_VERSION] = "a version number",
};

static const struct key {
    const char *name;
    size_t offset;
    enum value_kind kind;
    bool is_required;
} keys[] = {
    {"kernel name", offsetof(struct header, name), VALUE_NAME, true},
    {"kernel id", offsetof(struct header, launch.traced_id), VALUE_U32, false},
    {"grid dim", offsetof(struct header, launch.grid), VALUE_DIMENSIONS, true},
    {"block dim", offsetof(struct header, launch.block), VALUE_DIMENSIONS, true},
    {"shmem", offsetof(struct header, launch.shared_bytes), VALUE_U64, false},
    {"nregs", offsetof(struct header, launch.registers), VALUE_U32, false},
    {"binary version", offsetof(struct header, launch.architecture), VALUE_U32, true},
    {"cuda stream id", offsetof(struct header, launch.stream), VALUE_SIGNED, false},
    {"shmem base_addr", offsetof(struct header, launch.shared_base), VALUE_ADDRESS, false},
    {"local mem base_addr", offsetof(struct header, launch.local_base), VALUE_ADDRESS, false},
    {"gpu id", offsetof(struct header, launch.gpu), VALUE_U32, false},
    {"nvtx range", offsetof(struct header, range), VALUE_NAME, false},
    {"traced for", offsetof(struct header, traced_model), VALUE_NAME, false},
    {"waits for", offsetof(struct header, launch.waits_for), VALUE_ADDRESS, false},
    {"accelsim tracer version", offsetof(struct header, dialect.tracer_version), VALUE_VERSION, false},
    {"enable lineinfo", offsetof(struct header, dialect.has_line_info), VALUE_U32, false},
};

static bool belongs_to_header(const char *at)
{
    at = skip_spaces(at);
    return *at == '-' || *at == '\n' || (*at == '#' && !scan_text(&at, "#BEGIN_TB"));
}

bool header_read(struct open_launch *launch, struct input *input, ww_error *error)
{
    for (struct line line; input_read_line(input, &line, error);) {
        if (!line.text || !belongs_to_header(line.text)) {
            if (line.text)
                input_unread_line(input, line);
            return true;
        }
        if (!launch->header.count && memmem(line.text, line.length, "\r-", 2))
            return fail_input(error, input, "the lines end with CR alone; save the file with LF or CR LF");
        if (launch->header.count + line.length >= MOST_HEADER_BYTES)
            return fail_input(error, input, "the header is longer than the limit of %d MiB", MOST_HEADER_BYTES >> 20);
        if (!bytes_append_line(&launch->header, line.text, line.length))
            return fail_memory(error);
    }
    return false;
}

static struct line trimmed(const char *start, const char *end)
{
    start = skip_spaces(start);
    while (end > start && is_space(end[-1]))
        end--;
    return (struct line){start, (size_t)(end - start)};
}

static bool parse_value(enum value_kind kind, const char *at, const char *end, void *field)
{
    struct dimensions *size = field;
    uint64_t version = 0;
    switch (kind) {
    case VALUE_NAME:
        *(struct line *)field = trimmed(at, end);
        return !memchr(at, '\0', (size_t)(end - at));
    case VALUE_U32:
        return scan_u32(&at, UINT32_MAX, field) && at_line_end(at);
    case VALUE_U64:
        return scan_up_to(&at, UINT64_MAX, field) && at_line_end(at);
    case VALUE_SIGNED:
        return scan_signed(&at, field) && at_line_end(at);
    case VALUE_ADDRESS:
        return scan_hex(&at, field) && at_line_end(at);
    case VALUE_DIMENSIONS:
        return scan_dimensions(at, size) && size->x && size->y && size->z;
    case VALUE_VERSION:
        at = take_decimal_digits(skip_spaces(at), &version);
        *(uint32_t *)field = (uint32_t)min_u64(version, UINT32_MAX);
        return at;
    }
    return false;
}

/* Unknown keys are passed over. The error names no file. */
static bool parse_line(struct header *header, const char *at, const char *end, uint32_t *keys_seen, ww_error *error)
{
    const char *equals = memchr(at, '=', (size_t)(end - at));
    if (!equals || !scan_text(&at, "-"))
        return true;
    const struct line name = trimmed(at, equals);
    for (const struct key *key = keys; key < keys + COUNT_OF(keys); key++) {
        if (strlen(key->name) != name.length || strncasecmp(key->name, name.text, name.length) != 0)
            continue;
        *keys_seen |= 1U << (key - keys);
        header->launch.knows_waits |= key->offset == offsetof(struct header, launch.waits_for);
        if (!parse_value(key->kind, equals + 1, end, (char *)header + key->offset))
            return fail(error, "the value of \"%s\" should be %s", key->name, value_descriptions[key->kind]);
    }
    const struct dimensions block = header->launch.block;
    enum { MOST_THREADS = MOST_BLOCK_WARPS * WARP_LANES };
    if ((double)block.x * block.y * block.z > MOST_THREADS)
        return fail(error, "a block of (%u,%u,%u) has more than the limit of %d threads", block.x, block.y, block.z,
                    MOST_THREADS);
    return true;
}

bool header_parse(struct open_launch *launch, ww_error *error)
{
    const char *file = launch->launch.file;
    struct header header = {.launch = {.file = file, .warp_lanes = WARP_LANES}};
    uint32_t keys_seen = 0;
    uint64_t line_number = 1;
    for (size_t start = 0; start < launch->header.count; line_number++) {
        const char *line = launch->header.items + start, *end = rawmemchr(line, '\n');
        if (!parse_line(&header, line, end, &keys_seen, error))
            return fail_again_at(error, file, line_number, "%s", error->message);
        start += (size_t)(end - line) + 1;
    }
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i].is_required && !(keys_seen >> i & 1))
            return fail_at(error, file, line_number, "the header ends without a line \"-%s = ...\"", keys[i].name);
    launch->launch = header.launch;
    launch->launch.lists_idle_lanes = may_list_idle_lanes(header.dialect);
    launch->dialect = header.dialect;
    struct codes *codes = &launch->trace->codes;
    if ((header.range.length && !(launch->launch.range = codes_keep(codes, header.range.text, header.range.length))) ||
        (header.traced_model.length &&
         !(launch->launch.traced_model = codes_keep(codes, header.traced_model.text, header.traced_model.length))))
        return fail_memory(error);
    return launch_find_code(launch, header.name.text, header.name.length, error);
}
