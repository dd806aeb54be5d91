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

struct instruction_key {
    struct instruction instruction;
    uint64_t code_id;
};

/* Instructions are told apart by a 128-bit hash of their bytes, so whatever has no meaning is zeroed. */
static void make_key(struct instruction_key *key, const struct code *code, const struct instruction *given)
{
    memset(key, 0, sizeof *key);
    key->code_id = code->id;
    struct instruction *kept = &key->instruction;
    memcpy(kept, given, offsetof(struct instruction, operand_count));
    kept->operand_count = (uint8_t)(kept->has_addresses + kept->has_bulk + kept->has_value);
    for (uint32_t i = kept->destination_count + kept->source_count; i < MOST_REGISTERS_LISTED; i++)
        kept->registers[i] = 0;
}

bool codes_add_instruction(struct codes *codes, struct code *code, const struct instruction *instruction,
                           uint32_t *index, ww_error *error)
{
    struct instruction_key key;
    make_key(&key, code, instruction);
    if (!keep_string(codes, &key.instruction.opcode) || !keep_string(codes, &key.instruction.function))
        return fail_memory(error);
    const XXH128_hash_t hash = XXH3_128bits(&key, sizeof key);
    const uint32_t known = intern_find(&codes->instructions, &hash, sizeof hash);
    *index = known == INTERN_NONE ? code->instruction_count : codes->indexes.items[known];
    if (known != INTERN_NONE)
        return true;
    if (*index == MOST_CODE_INSTRUCTIONS)
        return fail(error, "the kernel has more than the limit of %d distinct instructions", MOST_CODE_INSTRUCTIONS);

    const uint32_t segment = code_segment_of(*index);
    if (!code->segments[segment])
        code->segments[segment] =
            arena_allocate(&codes->arena, (size_t)CODE_FIRST_SEGMENT << segment, sizeof *instruction);
    if (!code->segments[segment] || !array_reserve(&codes->indexes, codes->indexes.count + 1) ||
        intern(&codes->instructions, &hash, sizeof hash) == INTERN_NONE)
        return fail_memory(error);
    codes->indexes.items[codes->indexes.count++] = code->instruction_count++;
    *code_slot(code, *index) = key.instruction;
    return true;
}

void codes_free(struct codes *codes)
{
    intern_free(&codes->kernels);
    intern_free(&codes->strings);
    intern_free(&codes->instructions);
    array_free(&codes->by_id);
    array_free(&codes->indexes);
    arena_free(&codes->arena);
}
