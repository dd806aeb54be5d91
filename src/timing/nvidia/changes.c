/* Reading changes, and making those that need only an instruction's class and registers, or a launch's header. */
#include "timing/nvidia/changes.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/spelling.h"
#include "model/reliefs.h"
#include <ctype.h>
#include <string.h>

/* Uniform registers that no GPU has. */
enum { FIRST_SPARE_REGISTER = REGISTER_UNIFORM + 128, SPARE_REGISTERS = 120 };

const char *const change_names[CHANGE_KINDS] = {
    [CHANGE_COALESCE] = "coalesce",
    [CHANGE_NO_BANK_CONFLICTS] = "no-bank-conflicts",
    [CHANGE_NO_CONTENTION] = "no-contention",
    [CHANGE_HIT] = "hit",
    [CHANGE_PREFETCH] = "prefetch",
    [CHANGE_NO_BARRIER] = "no-barrier",
    [CHANGE_REGISTERS] = "registers",
    [CHANGE_SHARED_MEMORY] = "shared-memory",
    [CHANGE_FUSE] = "fuse",
};

/* Takes a word and the number after it from the front of the text, if both are there. */
static bool take_field(const char **text, const char *word, int base, uint32_t *value)
{
    const size_t length = strlen(word);
    if (strncmp(*text, word, length) != 0 || !isxdigit((unsigned char)(*text)[length]))
        return false;
    char *end;
    const unsigned long long number = strtoull(*text + length, &end, base);
    if (end == *text + length || number >= ANY_PLACE)
        return false;
    *value = (uint32_t)number;
    *text = end;
    return true;
}

static bool fail_unknown(const char *name, ww_error *error)
{
    struct spelling spelling = {.typed = name};
    for (size_t kind = 0; kind < CHANGE_KINDS; kind++)
        spelling_consider(&spelling, change_names[kind]);
    for (const struct relief *relief = reliefs; relief->name; relief++)
        spelling_consider(&spelling, relief->name);
    if (relief_named(name))
        return fail(error, "--change %s is to the whole machine, so it takes no place", name);
    return fail(error, "--change: there is no change '%s'; the nearest is '%s'", name, spelling.nearest);
}

static bool parse(struct change *change, const char *text, ww_error *error)
{
    *change = (struct change){.text = text, .code_id = ANY_PLACE, .pc = ANY_PLACE, .source_line = ANY_PLACE};
    char name[32];
    const char *rest = text + strcspn(text, "=,");
    snprintf(name, sizeof name, "%.*s", (int)min_u64((uint64_t)(rest - text), sizeof name - 1), text);
    while (change->kind < CHANGE_KINDS && strcmp(name, change_names[change->kind]) != 0)
        change->kind++;
    if (change->kind == CHANGE_KINDS)
        return fail_unknown(name, error);

    const bool has_value = change->kind == CHANGE_REGISTERS || change->kind == CHANGE_SHARED_MEMORY;
    const bool has_place = change->kind < CHANGE_REGISTERS;
    bool is_good = !has_value || take_field(&rest, "=", 10, &change->value);
    while (is_good && *rest)
        is_good = take_field(&rest, ",code=", 10, &change->code_id) ||
                  (has_place && (take_field(&rest, ",pc=", 16, &change->pc) ||
                                 take_field(&rest, ",line=", 10, &change->source_line)));
    return is_good || fail(error, "--change %.100s: expected %s%s[,code=N]%s", text, name, has_value ? "=N" : "",
                           has_place ? "[,pc=HEX][,line=N]" : "");
}

bool changes_parse(struct changes *changes, const struct timing_options *options, ww_error *error)
{
    for (size_t i = 0; i < options->change_count; i++) {
        struct change change;
        if (!relief_named(options->changes[i]) &&
            !(parse(&change, options->changes[i], error) && (array_push(&changes->list, change) || fail_memory(error))))
            return false;
    }
    return true;
}

void changes_free(struct changes *changes)
{
    array_free(&changes->list);
}

bool change_suits(enum change_kind kind, const struct opcode_class *class)
{
    const enum action action = class->action;
    const bool is_generic = class->space == SPACE_GENERIC, is_global = is_generic || class->space == SPACE_GLOBAL;
    const bool is_atomic = action == ACTION_ATOMIC || action == ACTION_REDUCE;
    switch (kind) {
    case CHANGE_COALESCE:
        return is_global && (action == ACTION_LOAD || action == ACTION_STORE || action == ACTION_ASYNC_COPY);
    case CHANGE_NO_BANK_CONFLICTS:
        return (is_generic || class->space == SPACE_SHARED) && !is_atomic && action != ACTION_ASYNC_COPY;
    case CHANGE_NO_CONTENTION:
        return is_atomic;
    case CHANGE_HIT:
        return (is_global || class->space == SPACE_LOCAL) && (action == ACTION_LOAD || action == ACTION_ASYNC_COPY);
    case CHANGE_PREFETCH:
        return is_global && action == ACTION_LOAD;
    default:
        return kind == CHANGE_NO_BARRIER && action == ACTION_BARRIER;
    }
}

static bool is_at(uint32_t wanted, uint32_t place)
{
    return wanted == ANY_PLACE || wanted == place;
}

static struct register_span spare_register(uint32_t number)
{
    return (struct register_span){(uint16_t)(FIRST_SPARE_REGISTER + number % SPARE_REGISTERS), 1};
}

/* A prefetched load writes a spare register. Then its users need not wait, but its own next execution must: that is a
 * loop which loads one round ahead. The warp's EXIT waits for the last such load, as a real prologue would for the
 * first. */
uint8_t changes_edit_instruction(struct changes *changes, uint32_t code_id, const struct instruction *instruction,
                                 struct opcode_class *class, struct register_use *use)
{
    unsigned kinds = 0;
    for (size_t i = 0; i < changes->list.count; i++) {
        struct change *change = &changes->list.items[i];
        if (change_suits(change->kind, class) && is_at(change->code_id, code_id) &&
            is_at(change->pc, instruction->pc) && is_at(change->source_line, instruction->source_line)) {
            change->was_made = true;
            kinds |= 1U << change->kind;
        }
    }
    if (kinds >> CHANGE_NO_BARRIER & 1)
        class->action = ACTION_NOTHING;
    if (kinds >> CHANGE_PREFETCH & 1)
        use->result = spare_register(++changes->prefetched_loads);
    if (changes->prefetched_loads && strcmp(instruction->opcode, "EXIT") == 0 &&
        use->source_count < COUNT_OF(use->sources))
        use->sources[use->source_count++] = spare_register(changes->prefetched_loads);
    return (uint8_t)kinds;
}

void changes_edit_launch(struct changes *changes, struct launch *launch, struct kernel_record *record)
{
    for (size_t i = 0; i < changes->list.count; i++) {
        struct change *change = &changes->list.items[i];
        if (!is_at(change->code_id, record->code_id))
            continue;
        if (change->kind == CHANGE_REGISTERS)
            record->registers = launch->registers = change->value;
        else if (change->kind == CHANGE_SHARED_MEMORY)
            record->shared_bytes = launch->shared_bytes = change->value;
        else if (change->kind == CHANGE_FUSE && record->kernel_id > 1)
            record->launch_cycles = 0;
        else
            continue;
        change->was_made = true;
    }
}

bool changes_conclude(const struct changes *changes, const ww_listener *listener, ww_error *error)
{
    for (size_t i = 0; i < changes->list.count; i++) {
        const struct change *change = &changes->list.items[i];
        if (!change->was_made)
            return fail(error, "--change %.100s suits no %s that was replayed; `warpwatt advise` lists some that do",
                        change->text, change->kind < CHANGE_REGISTERS ? "instruction" : "launch");
        notify_warning(listener, "this is not the traced program: it has --change %.100s", change->text);
    }
    return true;
}
