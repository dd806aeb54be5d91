/* The static instructions of a trace's kernels. */
#include "trace/code.h"

#include "base/error.h"
#include "base/numbers.h"
#include <string.h>
#include <xxhash.h>

const struct instruction *code_instruction(const struct code *code, uint32_t index)
{
    return code_slot(code, index);
}

struct code *codes_find(struct codes *codes, const char *name, size_t name_length, uint32_t architecture)
{
    const uint32_t key[] = {intern(&codes->strings, name, name_length), architecture};
    const uint32_t id = key[0] == INTERN_NONE ? INTERN_NONE : intern(&codes->kernels, key, sizeof key);
    if (id == INTERN_NONE || !array_extend(&codes->by_id, (size_t)id + 1))
        return NULL;
    struct code **code = &codes->by_id.items[id];
    if (!*code && (*code = arena_allocate(&codes->arena, 1, sizeof **code)))
        **code = (struct code){.name = codes->strings.keys.items[key[0]].bytes, .id = id, .number = CODE_UNNUMBERED};
    return *code;
}

const char *codes_keep(struct codes *codes, const char *text, size_t length)
{
    const uint32_t number = intern(&codes->strings, text, length);
    return number == INTERN_NONE ? NULL : codes->strings.keys.items[number].bytes;
}

static bool keep_string(struct codes *codes, const char **string)
{
    return !*string || (*string = codes_keep(codes, *string, strlen(*string)));
}

/* Instructions are told apart by their bytes, so whatever has no meaning is zeroed. */
static void normalize(struct instruction *kept, const struct instruction *given)
{
    memset(kept, 0, sizeof *kept);
    memcpy(kept, given, offsetof(struct instruction, operand_count));
    kept->operand_count = (uint8_t)(kept->has_addresses + kept->has_bulk + kept->has_value);
    for (uint32_t i = kept->destination_count + kept->source_count; i < MOST_REGISTERS_LISTED; i++)
        kept->registers[i] = 0;
}

/* The place that holds the instruction, or the empty one that would. */
static uint32_t *place_of(const struct code *code, const struct instruction *instruction)
{
    for (uint64_t at = XXH3_64bits(instruction, sizeof *instruction);; at++) {
        uint32_t *place = &code->places[at & (code->place_count - 1)];
        if (!*place || memcmp(code_slot(code, *place - 1), (const void *)instruction, sizeof *instruction) == 0)
            return place;
    }
}

static bool double_places(struct code *code)
{
    const uint32_t count = max_u32(2 * code->place_count, 2 * CODE_FIRST_SEGMENT);
    uint32_t *places = calloc(count, sizeof *places);
    if (!places)
        return false;
    free(code->places);
    code->places = places;
    code->place_count = count;
    for (uint32_t i = 0; i < code->instruction_count; i++)
        *place_of(code, code_slot(code, i)) = i + 1;
    return true;
}

bool codes_add_instruction(struct codes *codes, struct code *code, const struct instruction *instruction,
                           uint32_t *index, ww_error *error)
{
    struct instruction kept;
    normalize(&kept, instruction);
    if (!keep_string(codes, &kept.opcode) || !keep_string(codes, &kept.function) ||
        (2 * code->instruction_count >= code->place_count && !double_places(code)))
        return fail_memory(error);
    uint32_t *place = place_of(code, &kept);
    *index = *place ? *place - 1 : code->instruction_count;
    if (*place)
        return true;
    if (*index == MOST_CODE_INSTRUCTIONS)
        return fail(error, "the kernel has more than the limit of %d distinct instructions", MOST_CODE_INSTRUCTIONS);

    const uint32_t segment = code_segment_of(*index);
    if (!code->segments[segment] &&
        !(code->segments[segment] = arena_allocate(&codes->arena, (size_t)CODE_FIRST_SEGMENT << segment, sizeof kept)))
        return fail_memory(error);
    memcpy(code_slot(code, *index), &kept, sizeof kept);
    *place = ++code->instruction_count;
    return true;
}

bool codes_find_instruction(const struct codes *codes, const struct code *code, const struct instruction *instruction,
                            uint32_t *index)
{
    struct instruction kept;
    normalize(&kept, instruction);
    const uint32_t opcode = intern_find(&codes->strings, kept.opcode, strlen(kept.opcode));
    if (opcode == INTERN_NONE || !code->place_count)
        return false;
    kept.opcode = codes->strings.keys.items[opcode].bytes;
    *index = *place_of(code, &kept) - 1;
    return *index != UINT32_MAX;
}

void codes_free(struct codes *codes)
{
    intern_free(&codes->kernels);
    intern_free(&codes->strings);
    for (size_t i = 0; i < codes->by_id.count; i++)
        free(codes->by_id.items[i] ? codes->by_id.items[i]->places : NULL);
    array_free(&codes->by_id);
    arena_free(&codes->arena);
}
