/* Turns instruction lines into steps, mostly without parsing them. */
#include "trace/sass/line_cache.h"

#include "trace/sass/scanner.h"
#include "trace/sass/stencil.h"

enum { BYTES_PER_LINE = 160, MOST_KNOWN_LINE_BYTES = 1024 };

/* Once an access has had new addresses this often in a row, only one in so many is looked for among the shared ones. */
enum { SHARING_PATIENCE = 16 };

_Static_assert((int)STENCIL_BYTES <= INPUT_SLACK_BYTES, "a stencil may reach past the last line");

static void forget_order(struct line_cache *cache)
{
    cache->last = NULL;
    if (cache->warp_slot)
        memset(cache->last_of_warps, 0, sizeof cache->last_of_warps);
    cache->warp_slot = 0;
}

void line_cache_use(struct line_cache *cache, struct code *code, struct dialect dialect)
{
    if (cache->code != code || memcmp(&cache->dialect, &dialect, sizeof dialect) != 0)
        forget_order(cache);
    cache->code = code;
    cache->dialect = dialect;
}

/* A pattern suits only masks with as many lanes. */
static bool take_mask(struct known_line *known, const char *digits)
{
    uint64_t mask;
    if (!read_hole(digits, MASK_DIGITS, &mask) || (known->pattern && known->pattern->count != count_bits(mask)))
        return false;
    known->step.mask = (uint32_t)mask;
    known->is_approved = false;
    memcpy(known->mask_digits, digits, MASK_DIGITS);
    return true;
}

/* Whether the line at `text` is the known one, which then has its step. Lines up to `end` are in memory. */
ALWAYS_INLINE bool match(struct known_line *known, const char *text, const char *end, uint64_t *base)
{
    if (UNLIKELY(!known || known->length > end - text || !fits_stencil(text, known->stencil, known->length)))
        return false;
    const char *mask = text + known->holes.mask;
    return (LIKELY(memcmp(mask, known->mask_digits, MASK_DIGITS) == 0) || take_mask(known, mask)) &&
           (!known->pattern || read_hole(text + known->holes.address, known->holes.address_digits, base));
}

static void follow(struct known_line *last, struct known_line *next)
{
    if (last && last->successors[0] != next) {
        last->successors[1] = last->successors[0];
        last->successors[0] = next;
    }
}

ALWAYS_INLINE struct known_line *match_successor(struct known_line *last, const char *text, const char *end,
                                                 uint64_t *base)
{
    struct known_line *next = last->successors[0];
    if (LIKELY(match(next, text, end, base)))
        return next;
    if (!match(next = last->successors[1], text, end, base))
        return NULL;
    follow(last, next);
    return next;
}

static struct operand operand_at(const struct known_line *known, uint64_t base)
{
    return (struct operand){known->step.mask ? base : 0, known->pattern};
}

void line_cache_approve(struct line_cache *cache)
{
    if (cache->last_is_current)
        cache->last->is_approved = true;
}

/* The tracer writes no leading zeros, and 0 where no lane is active. */
static bool needs_no_note(const struct known_line *known, const char *text, uint64_t base)
{
    return known->is_approved && (!known->pattern || (known->step.mask ? text[known->holes.address] != '0' : !base));
}

VECTORIZED uint64_t line_cache_read_expected(struct line_cache *cache, struct input *input, struct builder *builder,
                                             uint64_t most)
{
    const char *text = input->next, *end = input->end;
    struct known_line *last = cache->last, *known;
    struct step *step = builder->steps + builder->step_count, *first = step;
    const struct step *steps_end = step + min_u64(most, builder_step_room(builder));
    struct operand *operand = builder->operands + builder->operand_count;
    const struct operand *operands_end = operand + builder_operand_room(builder);

    for (uint64_t base = 0; last && step < steps_end && operand < operands_end; last = known) {
        if (!(known = match_successor(last, text, end, &base)) || known->may_pair ||
            (cache->keeps_notes && !needs_no_note(known, text, base)))
            break;
        text += known->length;
        *step++ = known->step;
        if (known->pattern)
            *operand++ = operand_at(known, base);
    }
    const uint32_t count = (uint32_t)(step - first);
    builder->step_count += count;
    builder->operand_count = (uint32_t)(operand - builder->operands);
    input->next = text;
    input->line_number += count;
    cache->last = last;
    return count;
}

/* The digits of the first token that starts with "0x", or NULL. */
static const char *find_address(const char *at, const char *end)
{
    while ((at = memchr(at, 'x', (size_t)(end - at))))
        if (memcmp(++at - strlen(" 0x"), " 0x", strlen(" 0x")) == 0)
            return at;
    return NULL;
}

/* A line is known by its stencil, then its kernel, its dialect and, if it has addresses, its number of lanes. False for
 * a line that cannot be known. */
static bool make_key(struct line_cache *cache, const char *text, const char *end, struct holes *holes)
{
    uint32_t leading_numbers;
    uint64_t mask, base;
    const size_t length = (size_t)(end - text);
    const char *digits = line_find_mask(text, &leading_numbers);
    if (length > MOST_KNOWN_LINE_BYTES || !digits || !read_hole(digits, MASK_DIGITS, &mask))
        return false;
    *holes = (struct holes){.mask = (uint16_t)(digits - text)};
    const char *address = find_address(digits + MASK_DIGITS, end);
    if (address) {
        holes->address = (uint16_t)(address - text);
        holes->address_digits =
            (uint8_t)min_u64((uint64_t)(take_hex_digits(address, &base) - address), MOST_HOLE_DIGITS);
    }
    const uint32_t context[] = {cache->code->id, cache->dialect.tracer_version, cache->dialect.has_line_info,
                                address ? count_bits(mask) : 0};
    cache->key.count = 0;
    if (!bytes_append(&cache->key, text, length) || !bytes_append(&cache->key, context, sizeof context))
        return false;
    memset(cache->key.items + holes->mask, 0, MASK_DIGITS);
    memset(cache->key.items + holes->address, 0, holes->address_digits);
    return true;
}

static void clear(struct line_cache *cache)
{
    intern_free(&cache->texts);
    arena_free(&cache->arena);
    array_free(&cache->lines);
    cache->bytes = 0;
    forget_order(cache);
}

/* Whether another line with the same key can differ from this one only in its mask and base address. */
static bool can_be_known(const struct parsed_line *parsed, const struct execution *execution, const char *address)
{
    if (parsed->has_more_fields)
        return false;
    if (!parsed->first_address)
        return !address;
    return parsed->address_mode != ADDRESSES_LISTED && address == parsed->first_address + strlen("0x") &&
           execution->operands[0].pattern->id;
}

static size_t stencil_bytes(size_t length)
{
    return divide_up(length, STENCIL_BYTES) * STENCIL_BYTES;
}

/* A line for the key, which is new, with the first `length` bytes of that as its stencil. NULL without memory. */
static struct known_line *add_line(struct line_cache *cache, size_t length, size_t tail_length)
{
    if (cache->bytes > cache->most_bytes)
        clear(cache);
    struct known_line *known = arena_allocate(&cache->arena, 1, sizeof *known + stencil_bytes(length) + tail_length);
    if (!known || !array_reserve(&cache->lines, cache->lines.count + 1) ||
        intern(&cache->texts, cache->key.items, cache->key.count) != cache->lines.count)
        return NULL;
    memcpy(known->stencil, cache->key.items, length);
    cache->bytes += stencil_bytes(length) + length + BYTES_PER_LINE;
    return cache->lines.items[cache->lines.count++] = known;
}

/* Without memory the line just stays unknown. */
static void learn(struct line_cache *cache, const char *text, size_t length, struct holes holes,
                  const struct execution *execution)
{
    struct known_line *known = add_line(cache, length, 0);
    if (!known)
        return;
    *known = (struct known_line){.pattern = execution->operand_count ? execution->operands[0].pattern : NULL,
                                 .step = execution->step,
                                 .length = (uint16_t)length,
                                 .holes = holes,
                                 .may_pair =
                                     cache->parsed.has_extra_numbers && is_written_twice(&cache->parsed.instruction)};
    memcpy(known->mask_digits, text + holes.mask, MASK_DIGITS);
    follow(cache->last, known);
    cache->last = known;
    cache->last_is_current = true;
}

/* Its key is its stencil, its kernel and dialect, and its instruction, which tells it from the key of any whole line.
 */
static void learn_scattered(struct line_cache *cache, const char *text, const char *end,
                            const struct execution *execution)
{
    const struct parsed_line *parsed = &cache->parsed;
    const size_t length = (size_t)(parsed->addresses - text), tail_length = (size_t)(end - parsed->tail);
    const uint32_t context[] = {cache->code->id, cache->dialect.tracer_version, execution->step.instruction,
                                UINT32_MAX};
    uint32_t leading_numbers;
    const size_t mask = (size_t)(line_find_mask(text, &leading_numbers) - text);
    cache->key.count = 0;
    if (length > MOST_KNOWN_LINE_BYTES || tail_length > UINT8_MAX || !bytes_append(&cache->key, text, length) ||
        !bytes_append(&cache->key, context, sizeof context))
        return;
    memset(cache->key.items + mask, 0, MASK_DIGITS);
    const uint32_t number = intern_find(&cache->texts, cache->key.items, cache->key.count);
    struct known_line *known =
        number == INTERN_NONE ? add_line(cache, length, tail_length) : cache->lines.items[number];
    if (known && number == INTERN_NONE) {
        *known = (struct known_line){.step = execution->step,
                                     .length = (uint16_t)length,
                                     .tail_length = (uint8_t)tail_length,
                                     .holes.mask = (uint16_t)mask};
        memcpy(known->stencil + stencil_bytes(length), parsed->tail, tail_length);
    }
    if (cache->last)
        cache->last->scattered_successor = known;
    cache->last = known;
}

/* False unless the line is the scattered access that is expected. Once its addresses repeat, it is expected no more, so
 * that it may be learned whole. */
static bool read_scattered(struct line_cache *cache, const char *text, const char *end, struct execution *execution)
{
    struct known_line *known = cache->last ? cache->last->scattered_successor : NULL;
    uint64_t mask;
    if (!known || known->length >= end - text || !ends_token(text[known->length]) ||
        !fits_stencil(text, known->stencil, known->length) || !read_hole(text + known->holes.mask, MASK_DIGITS, &mask))
        return false;
    const char *tail =
        line_parse_addresses(&cache->parsed, text + known->length, (uint32_t)mask, may_list_idle_lanes(cache->dialect));
    if (!tail || end - tail != known->tail_length ||
        memcmp(tail, known->stencil + stencil_bytes(known->length), known->tail_length) != 0)
        return false;
    struct operand addresses = cache->parsed.operands[0];
    if (known->unshared_run < SHARING_PATIENCE || known->unshared_run % SHARING_PATIENCE == 0)
        addresses.pattern = share_pattern(cache->sharing, addresses.pattern);
    known->unshared_run = addresses.pattern->id ? 0 : (uint8_t)(known->unshared_run + 1);
    if (addresses.pattern->id)
        cache->last->scattered_successor = NULL;
    cache->last = known;
    execution->step = (struct step){known->step.instruction, (uint32_t)mask};
    execution->operand_count = 1;
    execution->operands[0] = addresses;
    return true;
}

static bool parse(struct line_cache *cache, const char *text, struct execution *execution, ww_error *error)
{
    const struct parsed_line *parsed = &cache->parsed;
    if (!line_parse(&cache->parsed, text, may_list_idle_lanes(cache->dialect), error))
        return false;
    uint32_t *index = &execution->step.instruction;
    if (cache->adds_no_instruction
            ? !codes_find_instruction(cache->codes, cache->code, &parsed->instruction, index) &&
                  !fail(error, "the instruction is new")
            : !codes_add_instruction(cache->codes, cache->code, &parsed->instruction, index, error))
        return false;
    execution->step.mask = parsed->mask;
    execution->operand_count = parsed->operand_count;
    for (uint32_t i = 0; i < parsed->operand_count; i++)
        execution->operands[i] =
            (struct operand){parsed->operands[i].base, share_pattern(cache->sharing, parsed->operands[i].pattern)};
    return true;
}

bool line_cache_read(struct line_cache *cache, const char *text, const char *end, struct execution *execution,
                     ww_error *error)
{
    uint64_t base = 0;
    execution->note_length = 0;
    cache->last_is_current = false;
    struct known_line *known = cache->last ? match_successor(cache->last, text, end, &base) : NULL;
    if (!known) {
        if (read_scattered(cache, text, end, execution))
            return true;
        struct holes holes;
        const bool has_key = make_key(cache, text, end, &holes);
        const uint32_t number = has_key ? intern_find(&cache->texts, cache->key.items, cache->key.count) : INTERN_NONE;
        if (number == INTERN_NONE || !match(known = cache->lines.items[number], text, end, &base)) {
            if (!parse(cache, text, execution, error))
                return false;
            if (has_key && can_be_known(&cache->parsed, execution, holes.address ? text + holes.address : NULL))
                learn(cache, text, (size_t)(end - text), holes, execution);
            else if (cache->parsed.first_address && !cache->parsed.has_more_fields)
                learn_scattered(cache, text, end, execution);
            return true;
        }
        follow(cache->last, known);
    }
    cache->last = known;
    cache->last_is_current = true;
    execution->step = known->step;
    execution->operand_count = known->pattern != NULL;
    execution->operands[0] = operand_at(known, base);
    return true;
}

void line_cache_free(struct line_cache *cache)
{
    clear(cache);
    array_free(&cache->key);
    parsed_line_free(&cache->parsed);
}
