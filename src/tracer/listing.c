/* Gives a trace that NVBit captured the details that a disassembly of the traced binary has. */
#include <warpwatt/tracer.h>

#include "base/text.h"
#include "trace/convert.h"
#include "tracer/describe.h"
#include <inttypes.h>

enum { LISTING_LIMIT_MIB = 1024 };

struct lister {
    const char *path;
    struct sass_program *program;
    struct intern_table functions;
    ARRAY(size_t) starts; /* of each function in the program */
    struct details details;
};

static bool index_functions(struct lister *lister)
{
    for (size_t i = 0; i < sass_instruction_count(lister->program); i++) {
        const struct sass_instruction *instruction = sass_instruction_at(lister->program, i);
        if (instruction->pc)
            continue;
        const uint32_t number = intern(&lister->functions, instruction->function, strlen(instruction->function));
        if (number == INTERN_NONE || (number == lister->starts.count && !array_push(&lister->starts, i)))
            return false;
    }
    return true;
}

/* A traced instruction is a listed one if kernel, PC and opcode agree. Tracers spell modifiers in their own way. */
static const struct sass_instruction *find_listed(const struct lister *lister, size_t start,
                                                  const struct instruction *traced)
{
    const size_t index = start + traced->pc / SASS_INSTRUCTION_BYTES, length = strcspn(traced->opcode, ".");
    if (index >= sass_instruction_count(lister->program))
        return NULL;
    const struct sass_instruction *listed = sass_instruction_at(lister->program, index);
    const bool agrees = listed->pc == traced->pc && strcspn(listed->opcode, ".") == length &&
                        strncmp(listed->opcode, traced->opcode, length) == 0;
    return agrees ? listed : NULL;
}

/* A line that the tracer recorded stays, and chooses the file. */
static bool add_detail(struct lister *lister, const struct sass_instruction *listed, struct instruction *traced)
{
    const struct sass_location *location = traced->source_line ? listed->location : outermost_location(listed);
    while (traced->source_line && location && location->line != traced->source_line)
        location = location->inlined_at;
    if (location)
        traced->source_line = location->line;
    traced->detail = describe_detail(&lister->details, listed, location);
    return traced->detail;
}

/* A called function's PCs start again from 0, so even the right listing leaves some instructions unmatched. */
static bool edit_code(struct lister *lister, size_t start, struct code *code, ww_error *error)
{
    uint64_t matched = 0;
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        struct instruction *traced = code_slot(code, i);
        const struct sass_instruction *listed = find_listed(lister, start, traced);
        if (listed && !traced->detail && !add_detail(lister, listed, traced))
            return fail_memory(error);
        matched += listed != NULL;
    }
    return 4 * matched >= 3 * (uint64_t)code->instruction_count ||
           fail_at(error, lister->path, 0,
                   "only %" PRIu64
                   " of the %u traced instructions of %s are in it; disassemble the build that was traced",
                   matched, code->instruction_count, code->name);
}

static bool edit_trace(void *context, struct trace *trace, ww_error *error)
{
    struct lister *lister = context;
    size_t found = 0;
    for (size_t i = 0; i < trace->codes.by_id.count; i++) {
        struct code *code = trace->codes.by_id.items[i];
        const uint32_t number = intern_find(&lister->functions, code->name, strlen(code->name));
        if (number != INTERN_NONE && !edit_code(lister, lister->starts.items[number], code, error))
            return false;
        found += number != INTERN_NONE;
    }
    if (found && found < trace->codes.by_id.count)
        notify_warning(trace->options.listener, "%s lists only %zu of the trace's %zu kernels", lister->path, found,
                       trace->codes.by_id.count);
    return found || fail_at(error, lister->path, 0, "lists none of the trace's kernels");
}

static bool load_listing(struct lister *lister, const char *trace_path, ww_error *error)
{
    struct trace *trace = trace_open(trace_path, NULL, error);
    if (!trace)
        return false;
    const uint32_t architecture = trace_summary(trace)->architecture;
    trace_close(trace);
    char *text = text_read(lister->path, LISTING_LIMIT_MIB, error);
    if (!text)
        return false;
    if (!strstr(text, ".text.") || !strstr(text, "/* 0x"))
        fail_at(error, lister->path, 0, "is not a full listing; make it with `nvdisasm -c -gi -hex FILE.cubin`");
    else if (!(lister->program = sass_load(text, architecture, NULL, error)))
        fail_again_at(error, lister->path, 0, "%s", error->message);
    free(text);
    return lister->program && (index_functions(lister) || fail_memory(error));
}

bool ww_trace_pack_listed(const char *trace_path, const char *listing_path, const char *packed_path,
                          const ww_listener *listener, ww_error *error)
{
    struct lister lister = {.path = listing_path};
    const bool packed = load_listing(&lister, trace_path, error) &&
                        convert_pack(trace_path, packed_path, &(struct code_editor){&lister, edit_trace},
                                     (struct trace_options){.listener = listener}, error);
    if (lister.program)
        sass_free(lister.program);
    intern_free(&lister.functions);
    array_free(&lister.starts);
    details_free(&lister.details);
    return packed;
}
