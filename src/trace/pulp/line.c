/* The parts of one line of GVSOC's instruction trace:
 *
 *     TIME: CYCLE: [CLUSTER/peCORE/insn] FUNCTION:LINE MODE PC MNEMONIC OPERANDS VALUES
 *
 * A value is WRITTEN=HEX, READ:HEX or PA:ADDRESS; their order, and a store's operands', changed between 2024 and 2025.
 * Colour codes stand inside the brackets, and the program's own output may come before the time. */
#include "trace/pulp/line.h"

#include "base/numbers.h"
#include <ctype.h>

enum {
    HEX_DIGITS = 8,
    FIRST_FLOAT_REGISTER = 32,
    MOST_REST_BYTES = 1024, /* more is many lines that have lost their ends */
};

/* Takes a number from the end of the text, and the spaces and colon before it. */
static bool take_last_number(struct text *text, uint64_t *value)
{
    struct text digits = {text->end, text->end};
    while (digits.at > text->at && is_digit(digits.at[-1]))
        digits.at--;
    for (text->end = digits.at; text->end > text->at && (text->end[-1] == ' ' || text->end[-1] == ':');)
        text->end--;
    return take_decimal(&digits, value);
}

static bool is_word_in_hex(struct text word, uint32_t *value)
{
    uint64_t number;
    if (text_length(word) != HEX_DIGITS || !take_hex(&word, &number) || word.at != word.end)
        return false;
    *value = (uint32_t)number;
    return true;
}

static bool is_mode(struct text word)
{
    return text_length(word) == 1 && (*word.at == 'M' || *word.at == 'S' || *word.at == 'U');
}

static bool take_place_and_pc(struct text *text, struct gvsoc_line *line)
{
    struct text word;
    take_word(text, &word);
    line->place = (struct text){word.at, word.at};
    while (!is_mode(word)) {
        line->place.end = word.end;
        if (!take_word(text, &word))
            return false;
    }
    return take_word(text, &word) && is_word_in_hex(word, &line->pc);
}

/* As in "47218800ps 3401 M 1c0084f6 ...". */
static bool is_short_line(struct text text, struct gvsoc_line *line)
{
    uint64_t time;
    return take_decimal(&text, &time) && take_literal(&text, "ps ") && take_place_and_pc(&text, line);
}

enum gvsoc_line_kind gvsoc_parse_line(struct text text, struct gvsoc_line *line)
{
    const char *start = text.at;
    if (!take_through(&text, ": ["))
        return is_short_line(text, line) ? GVSOC_SHORT : GVSOC_OTHER;
    const char *path = text.at;
    if (!take_through(&text, "/pe"))
        return GVSOC_OTHER;
    line->cluster = (struct text){memchr(path, '/', (size_t)(text.at - path)), text.at};
    if (!take_decimal(&text, &line->core) || !take_literal(&text, "/insn"))
        return GVSOC_OTHER;
    struct text stamps = {start, path - strlen(": [")};
    if (!take_last_number(&stamps, &line->cycle) || !take_through(&text, "]") || !take_place_and_pc(&text, line) ||
        !take_word(&text, &line->mnemonic))
        return GVSOC_BROKEN;
    take_last_number(&stamps, &line->time_ps);
    line->rest = text;
    return text_length(text) <= MOST_REST_BYTES ? GVSOC_INSTRUCTION : GVSOC_BROKEN;
}

static bool register_named(struct text name, uint16_t *number)
{
    static const char names[][5] = {"zero", "ra", "sp", "gp", "tp",  "t0",  "t1", "t2", "s0", "s1", "a0",
                                    "a1",   "a2", "a3", "a4", "a5",  "a6",  "a7", "s2", "s3", "s4", "s5",
                                    "s6",   "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6"};
    for (size_t i = 1; i < COUNT_OF(names); i++) {
        struct text rest = name;
        if (take_literal(&rest, names[i]) && rest.at == rest.end) {
            *number = (uint16_t)i;
            return true;
        }
    }
    uint64_t index;
    const bool is_float = take_literal(&name, "f");
    if (!(is_float || take_literal(&name, "x")) || !take_decimal(&name, &index) || index >= FIRST_FLOAT_REGISTER)
        return false;
    *number = (uint16_t)(index + (is_float ? FIRST_FLOAT_REGISTER : 0));
    return *number != 0;
}

/* Adds the registers whose names are followed by `mark` to those listed, and says how many. */
static uint8_t list_marked(struct text text, char mark, uint16_t *registers, size_t room)
{
    uint8_t count = 0;
    for (struct text word; count < room && take_word(&text, &word);) {
        const char *name_end = memchr(word.at, mark, text_length(word));
        if (name_end && register_named((struct text){word.at, name_end}, &registers[count]))
            count++;
    }
    return count;
}

void gvsoc_list_registers(const struct gvsoc_line *line, struct instruction *instruction)
{
    const uint8_t written = list_marked(line->rest, '=', instruction->registers, MOST_REGISTERS_LISTED);
    instruction->destination_count = written;
    instruction->source_count =
        list_marked(line->rest, ':', instruction->registers + written, MOST_REGISTERS_LISTED - written);
}

bool gvsoc_address(const struct gvsoc_line *line, uint32_t *address)
{
    struct text text = line->rest, digits;
    return take_through(&text, "PA:") && take_word(&text, &digits) && is_word_in_hex(digits, address);
}

uint32_t gvsoc_stored_value(const struct gvsoc_line *line)
{
    struct text text = line->rest, name;
    const char *comma = memchr(text.at, ',', text_length(text));
    if (comma && comma[-1] == ')')
        text.at = comma + 1;
    take_word(&text, &name);
    char label[16] = " ";
    size_t length = 1;
    while (name.at < name.end && isalnum((unsigned char)*name.at) && length < sizeof label - sizeof ":")
        label[length++] = *name.at++;
    label[length] = ':';
    uint64_t value;
    text.at = memmem(text.at, text_length(text), label, length + 1);
    return text.at && take_literal(&text, label) && take_hex(&text, &value) ? (uint32_t)value : 0;
}

uint32_t gvsoc_last_source(const struct gvsoc_line *line, uint32_t otherwise)
{
    const char *colon = memrchr(line->rest.at, ':', text_length(line->rest));
    uint64_t value;
    return colon && take_hex(&(struct text){colon + 1, line->rest.end}, &value) ? (uint32_t)value : otherwise;
}
