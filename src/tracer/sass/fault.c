/* Says what stopped a launch, and where. */
#include "base/demangle.h"
#include "tracer/sass/machine.h"

#include <stdarg.h>
#include <stdio.h>

enum { LONGEST_NAME = 200 };

/* `lane` is SASS_LANES for a fault of the whole warp. */
void sass_fault(struct warp *warp, unsigned lane, const char *format, ...)
{
    struct machine *machine = warp->machine;
    if (machine->failed)
        return;
    machine->failed = true;

    char what[400], who[64], inlined[200] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);

    const uint32_t *size = machine->launch->block, *block = warp->block->index;
    uint32_t thread = warp->index * SASS_LANES + lane;
    if (lane < SASS_LANES)
        snprintf(who, sizeof who, "thread (%u,%u,%u)", thread % size[0], thread / size[0] % size[1],
                 thread / size[0] / size[1]);
    else
        snprintf(who, sizeof who, "warp %u", warp->index);

    const struct sass_instruction *instruction = &machine->op->instruction;
    const struct sass_location *inner = instruction->location, *outer = inner;
    while (outer && outer->inlined_at)
        outer = outer->inlined_at;
    if (inner != outer)
        snprintf(inlined, sizeof inlined, ", inlined from %s:%u", inner->file, inner->line);

    char *kernel = demangle(machine->launch->kernel, false);
    error_set(machine->error, outer ? outer->file : NULL, outer ? outer->line : 0,
              "%s, in kernel %.*s, block (%u,%u,%u), %s, at pc 0x%x: %s%s", what, LONGEST_NAME,
              kernel ? kernel : machine->launch->kernel, block[0], block[1], block[2], who, instruction->pc,
              instruction->text, inlined);
    free(kernel);
}

void sass_fault_form(struct warp *warp)
{
    sass_fault(warp, SASS_LANES, "the interpreter lacks this form of %s", warp->machine->op->instruction.opcode);
}

void sass_refuse(struct warp *warp, const struct op *op, uint32_t lanes)
{
    (void)lanes;
    sass_fault(warp, SASS_LANES, "%s", op->lack);
}
