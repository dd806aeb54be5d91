/* Writes a step as the tracer would, and notes where a line was written otherwise.
 *
 * A note is a style, a number of characters, and text: the line is that many characters of the step as the style
 * spells it, and then the text. */
#include "trace/sass/spelling.h"

#include "trace/sass/line.h"
#include "trace/sass/scanner.h"

enum style {
    STYLE_MODE = 3, /* an address mode plus one, or 0 for the one that the tracer picks */
    STYLE_PADDED = 4,
    STYLE_PREFIX = 8,
    STYLE_SOURCE_LINE = 16,
    STYLE_NO_VALUE = 32,
};

enum { NOTE_HEAD_BYTES = 3, SPELLED_BYTES = 2048, PADDED_DIGITS = 16 };

/* An instruction's tokens from its destinations to its width, which no step changes. */
struct middle {
    uint32_t start, length; /* 0 until it is first spelled */
};

struct speller {
    struct dialect dialect;
    const struct code *code;
    uint32_t usual_style;
    struct parsed_line parsed;
    byte_array note, middle_texts;
    ARRAY(struct middle) middles; /* by instruction */
    char spelled[SPELLED_BYTES];
};

struct speller *speller_create(struct dialect dialect, const struct code *code, ww_error *error)
{
    struct speller *speller = calloc(1, sizeof *speller);
    if (!speller)
        return fail_memory(error), NULL;
    speller->dialect = dialect;
    speller->code = code;
    speller->usual_style = (writes_prefix(dialect) ? STYLE_PREFIX | STYLE_PADDED : 0) |
                           (dialect.has_line_info ? STYLE_SOURCE_LINE : 0) |
                           (dialect.tracer_version >= 6 ? STYLE_NO_VALUE : 0);
    return speller;
}

void speller_free(struct speller *speller)
{
    if (!speller)
        return;
    parsed_line_free(&speller->parsed);
    array_free(&speller->note);
    array_free(&speller->middle_texts);
    array_free(&speller->middles);
    free(speller);
}

/* Each of these writes a token and a space, many times faster than printf, and gives the end. */

ALWAYS_INLINE char *put_digits(char *out, uint64_t value, uint32_t radix, uint32_t count)
{
    for (uint32_t i = count; i--; value /= radix)
        out[i] = "0123456789abcdef"[value % radix];
    out[count] = ' ';
    return out + count + 1;
}

static char *put_hex(char *out, uint64_t value, uint32_t least_digits)
{
    return put_digits(out, value, 16, max_u32(least_digits, (67 - (uint32_t)__builtin_clzll(value | 1)) / 4));
}

static char *put_number(char *out, uint64_t value)
{
    uint32_t count = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10)
        count++;
    return put_digits(out, value, 10, count);
}

static char *put_signed(char *out, uint64_t value)
{
    *out = '-';
    return (int64_t)value < 0 ? put_number(out + 1, -value) : put_number(out, value);
}

static char *put_address(char *out, uint64_t address, uint32_t style)
{
    return put_hex(stpcpy(out, "0x"), address, style & STYLE_PADDED ? PADDED_DIGITS : 1);
}

static char *put_registers(char *out, const uint16_t *registers, uint32_t count)
{
    out = put_number(out, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct register_kind *kind = register_kinds;
        while (registers[i] >= kind->first + kind->count)
            kind++;
        out = put_number(stpcpy(out, kind->prefix), (uint64_t)(registers[i] - kind->first));
    }
    return out;
}

static uint64_t delta_to(const struct pattern *pattern, uint32_t i)
{
    return i < pattern->count ? (uint64_t)pattern->offsets[i] - (uint64_t)pattern->offsets[i - 1] : 0;
}

static enum address_mode usual_mode(const struct pattern *pattern, uint32_t mask)
{
    const uint64_t run = mask ? mask >> lowest_bit(mask) : 0;
    bool is_strided = pattern->count != 1 && (run & (run + 1)) == 0;
    for (uint32_t i = 2; is_strided && i < pattern->count; i++)
        is_strided = delta_to(pattern, i) == delta_to(pattern, 1);
    return is_strided ? ADDRESSES_STRIDED : ADDRESSES_DELTAS;
}

static char *put_addresses(char *out, struct operand operand, uint32_t mask, uint32_t style)
{
    const struct pattern *pattern = operand.pattern;
    const enum address_mode mode = style & STYLE_MODE ? (style & STYLE_MODE) - 1 : usual_mode(pattern, mask);
    out = put_number(out, mode);
    if (mode == ADDRESSES_LISTED) {
        for (uint32_t i = 0; i < pattern->count; i++)
            out = put_address(out, operand.base + (uint64_t)pattern->offsets[i], style);
        return out;
    }
    out = put_address(out, operand.base, style);
    for (uint32_t i = 1; i < (mode == ADDRESSES_STRIDED ? 2 : pattern->count); i++)
        out = put_signed(out, delta_to(pattern, i));
    return out;
}

/* Without memory it is just spelled anew each time. */
static char *put_middle(struct speller *speller, char *out, uint32_t index)
{
    const struct middle known = index < speller->middles.count ? speller->middles.items[index] : (struct middle){0};
    if (known.length)
        return mempcpy(out, speller->middle_texts.items + known.start, known.length);

    const struct instruction *instruction = code_instruction(speller->code, index);
    const char *start = out;
    out = put_registers(out, instruction->registers, instruction->destination_count);
    out = stpcpy(stpcpy(out, instruction->opcode), " ");
    out = put_registers(out, instruction->registers + instruction->destination_count, instruction->source_count);
    if (instruction->immediate_count == 2 && strstr(instruction->opcode, "GMMA"))
        out = put_number(out, instruction->closes_group);
    out = put_number(out, instruction->width_bytes);
    const struct middle middle = {(uint32_t)speller->middle_texts.count, (uint32_t)(out - start)};
    if (array_extend(&speller->middles, (size_t)index + 1) &&
        bytes_append(&speller->middle_texts, start, middle.length))
        speller->middles.items[index] = middle;
    return out;
}

struct spelled_step {
    struct step step;
    const struct operand *operands;
    struct dimensions block;
    uint32_t warp;
};

/* Fills `spelled` and gives its length. A bulk copy's fields and register values are left to a note. */
static size_t spell(struct speller *speller, const struct spelled_step *what, uint32_t style)
{
    const struct instruction *instruction = code_instruction(speller->code, what->step.instruction);
    char *out = speller->spelled;
    if (style & STYLE_PREFIX)
        out = put_number(put_number(put_number(put_number(out, what->block.x), what->block.y), what->block.z),
                         what->warp);
    if (style & STYLE_SOURCE_LINE)
        out = put_number(out, instruction->source_line);
    out = put_digits(put_hex(out, instruction->pc, 4), what->step.mask, 16, MASK_DIGITS);
    out = put_middle(speller, out, what->step.instruction);
    if (instruction->has_addresses && instruction->width_bytes && !instruction->has_bulk)
        out = put_addresses(out, what->operands[0], what->step.mask, style);
    for (uint32_t i = 0; i < instruction->immediate_count; i++)
        out = put_signed(out, (uint64_t)instruction->immediates[i]);
    if (style & STYLE_NO_VALUE)
        out = stpcpy(out, "NoVal ");
    return (size_t)(out - speller->spelled);
}

static uint32_t style_of(const struct parsed_line *parsed, const struct written_line *line)
{
    const char *address = parsed->first_address;
    return (address ? parsed->address_mode + 1 : 0) |
           (address && token_end(address) - address == 2 + PADDED_DIGITS ? STYLE_PADDED : 0) |
           (line->text != line->instruction_text ? STYLE_PREFIX : 0) |
           (parsed->has_source_line ? STYLE_SOURCE_LINE : 0) | (parsed->says_no_value ? STYLE_NO_VALUE : 0);
}

/* Leaves in the note, after room for its head, the line's tokens with one space after each. */
static bool copy_tokens(byte_array *note, const char *text)
{
    note->count = 0;
    bool copied = array_extend(note, NOTE_HEAD_BYTES);
    for (text = skip_spaces(text); copied && *text != '\n'; text = skip_spaces(token_end(text)))
        copied = bytes_append(note, text, (size_t)(token_end(text) - text)) && bytes_append(note, " ", 1);
    return copied;
}

static bool is_spelled(const struct speller *speller, size_t length, const char *text, size_t text_length)
{
    return text_length == length && memcmp(speller->spelled, text, length) == 0;
}

bool speller_take_note(struct speller *speller, const struct written_line *line, struct execution *execution,
                       ww_error *error)
{
    const struct spelled_step what = {execution->step, execution->operands, line->block, line->warp};
    const bool may_be_left_out = line->pairs == PAIRS_KEPT_AS_NOTES &&
                                 is_written_twice(code_instruction(speller->code, execution->step.instruction));
    size_t length = spell(speller, &what, speller->usual_style);
    const char *text = skip_spaces(line->text);
    if (!may_be_left_out && is_spelled(speller, length, text, (size_t)((const char *)rawmemchr(text, '\n') - text)))
        return true;

    byte_array *note = &speller->note;
    if (!copy_tokens(note, text))
        return fail_memory(error);
    char *tokens = note->items + NOTE_HEAD_BYTES;
    const size_t tokens_length = note->count - NOTE_HEAD_BYTES;
    if (!may_be_left_out && is_spelled(speller, length, tokens, tokens_length))
        return true;

    if (!line_parse(&speller->parsed, line->instruction_text, may_list_idle_lanes(speller->dialect), error))
        return false;
    const uint32_t style = style_of(&speller->parsed, line);
    length = may_be_left_out ? 0 : min_u64(spell(speller, &what, style), tokens_length);
    size_t kept = 0;
    while (kept < length && tokens[kept] == speller->spelled[kept])
        kept++;
    memmove(tokens, tokens + kept, tokens_length - kept);
    memcpy(note->items, (uint8_t[NOTE_HEAD_BYTES]){(uint8_t)style, (uint8_t)kept, (uint8_t)(kept >> 8)},
           NOTE_HEAD_BYTES);
    execution->note = note->items;
    execution->note_length = (uint32_t)(note->count - kept);
    return true;
}

static bool write_noted(struct speller *speller, const struct spelled_step *what, const struct note *note,
                        byte_array *text)
{
    uint8_t head[NOTE_HEAD_BYTES] = {0};
    const size_t head_bytes = min_u64(note->length, sizeof head);
    memcpy(head, note->bytes, head_bytes);
    const size_t kept = min_u64(spell(speller, what, head[0]), head[1] + 256U * head[2]);
    return bytes_append(text, speller->spelled, kept) &&
           bytes_append_line(text, note->bytes + head_bytes, note->length - head_bytes);
}

static bool append_spelled(const struct speller *speller, const char *end, byte_array *text)
{
    return bytes_append(text, speller->spelled, (size_t)(end - speller->spelled));
}

/* The fields after a bulk copy's width. Bytes that no transfer accounts for lie outside the tensor. */
static bool write_bulk_fields(struct speller *speller, uint32_t width, const struct operand *operands, byte_array *text)
{
    const struct operand transfers = operands[0], values = operands[1];
    const uint64_t ranks = operand_value(&values, BULK_MULTICAST_RANKS), bytes = operand_value(&values, BULK_BYTES);
    const uint64_t inside = min_u64((uint64_t)transfers.pattern->count * width, bytes);
    char *out = put_number(put_address(speller->spelled, operand_value(&values, BULK_MBARRIER), 0), ranks != 0);
    out = ranks ? put_address(out, ranks, 0) : out;
    out = put_number(put_number(put_number(out, inside), bytes - inside), TRANSFERS_LISTED);
    bool written = append_spelled(speller, put_number(out, transfers.pattern->count), text);
    for (uint32_t i = 0; written && i < transfers.pattern->count; i++)
        written = append_spelled(speller, put_address(speller->spelled, operand_value(&transfers, i), 0), text);
    return written && bytes_append_line(text, "0 0 NoVal ", strlen("0 0 NoVal "));
}

/* Registers whose values were not kept are written as 0. */
static bool write_values(struct speller *speller, const struct instruction *instruction, struct operand values,
                         byte_array *text)
{
    const bool is_barrier = strncmp(instruction->opcode, "BAR", strlen("BAR")) == 0;
    char *out = stpcpy(speller->spelled, "Val ");
    for (uint32_t group = 0; group < (uint32_t)instruction->destination_count + instruction->source_count; group++) {
        const bool is_kept = is_barrier || group == instruction->destination_count + 1U;
        const uint32_t count = is_kept ? values.pattern->count : 1;
        out = put_number(out, count);
        for (uint32_t i = 0; i < count; i++)
            out = put_hex(out, is_kept ? operand_value(&values, i) : 0, MASK_DIGITS);
    }
    return bytes_append_line(text, speller->spelled, (size_t)(out - speller->spelled));
}

/* A step that was never text has no note, even if it has the fields that spell() leaves out. */
static bool write_unnoted(struct speller *speller, const struct spelled_step *what, byte_array *text)
{
    const struct instruction *instruction = code_instruction(speller->code, what->step.instruction);
    if (!instruction->has_bulk && !instruction->has_value)
        return bytes_append_line(text, speller->spelled, spell(speller, what, speller->usual_style));
    if (!bytes_append(text, speller->spelled, spell(speller, what, speller->usual_style & ~(uint32_t)STYLE_NO_VALUE)))
        return false;
    return instruction->has_bulk && instruction->has_addresses
               ? write_bulk_fields(speller, instruction->width_bytes, what->operands, text)
               : write_values(speller, instruction, what->operands[instruction->operand_count - 1], text);
}

bool speller_write(struct speller *speller, const struct segment *segment, struct dimensions block, uint32_t warp,
                   byte_array *text, ww_error *error)
{
    struct spelled_step what = {.operands = segment->operands, .block = block, .warp = warp};
    struct notes notes = segment->notes;
    const struct note *note = notes_take(&notes);
    bool written = true;
    for (uint32_t i = 0; written && i < segment->step_count; i++) {
        what.step = segment->steps[i];
        if (!note || note->step != i)
            written = write_unnoted(speller, &what, text);
        for (; written && note && note->step == i; note = notes_take(&notes))
            written = write_noted(speller, &what, note, text);
        what.operands += code_instruction(speller->code, what.step.instruction)->operand_count;
    }
    return written || fail_memory(error);
}
