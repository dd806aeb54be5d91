/* Turns an instruction's text into an op, by the row of its opcode. What the row does not list makes the op refuse. */
#include "tracer/sass/program.h"

#include <ctype.h>
#include <fenv.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define AS_TYPE_FACTS(name, bits, kind, count) {#name, bits, kind, count},
const struct type_facts sass_types[TYPE_COUNT] = {{"", 32, 0, 1}, TYPES(AS_TYPE_FACTS)};

enum { LONGEST_TEXT = 256, LONGEST_NAME = 32 };

/* Whether a list with spaces between its words has this one. */
static bool lists(const char *list, const char *word, size_t length)
{
    for (const char *at = list; length && (at = strchr(at, *word)); at++)
        if ((at == list || at[-1] == ' ') && !strncmp(at, word, length) && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

static const struct opcode *find_opcode(const char *name, size_t length)
{
#define AS_TABLE(name) sass_##name##_opcodes,
    static const struct opcode *const tables[] = {OPCODE_TABLES(AS_TABLE)};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const struct opcode *opcode = tables[i]; opcode->names; opcode++)
            if (lists(opcode->names, name, length))
                return opcode;
    return NULL;
}

static int position(const char *word, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (*word == *names[i] && !strcmp(word, names[i]))
            return (int)i;
    return -1;
}

static void apply_modifier(struct op *op, const char *word, const char *in_text)
{
#define AS_NAME(name) #name,
    static const char *const modifiers[] = {MODIFIERS(AS_NAME)};
    static const char *const comparisons[] = {"F",   "LT",  "EQ",  "LE",  "GT",  "NE",  "GE",  "NUM",
                                              "NAN", "LTU", "EQU", "LEU", "GTU", "NEU", "GEU", "T"};
    static const char *const roundings[] = {"RM", "FLOOR", "RP", "CEIL", "RZ", "TRUNC"};
    int found;
    if ((found = position(word, modifiers, COUNT_OF(modifiers))) >= 0)
        op->has[found] = true;
    if ((found = position(word, comparisons, COUNT_OF(comparisons))) >= 0)
        op->comparison = (uint8_t)found;
    if ((found = position(word, roundings, COUNT_OF(roundings))) >= 0)
        op->rounding = (int[]){FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO}[found / 2];
    if (isdigit((unsigned char)*word))
        op->shape = in_text;
    if (lists("64 128 256", word, strlen(word)))
        op->bytes = (uint8_t)(strtoul(word, NULL, 10) / 8);
    for (enum type type = 1; type < TYPE_COUNT; type++)
        if (*word == *sass_types[type].name && !strcmp(word, sass_types[type].name)) {
            op->types[!op->types[0] ? 0 : !op->types[1] ? 1 : 2] = (uint8_t)type;
            op->bytes = (uint8_t)divide_up((uint64_t)sass_types[type].bits * sass_types[type].count, 8);
        }
}

/* Reads ".E.64" and the like. Returns the first that the opcode does not list, or NULL. */
static const char *apply_modifiers(struct op *op, const struct opcode *opcode, const char *text)
{
    for (size_t length; *text++ == '.'; text += length) {
        char word[LONGEST_NAME] = "";
        length = strcspn(text, ".");
        bool is_shape = isdigit((unsigned char)*text) && lists(opcode->modifiers, "#", 1);
        if (length >= sizeof word || !(is_shape || lists(opcode->modifiers, text, length)))
            return text;
        apply_modifier(op, memcpy(word, text, length), text);
    }
    return NULL;
}

static bool fits(char letter, const struct operand *operand)
{
    enum sass_operand_kind kind = operand->kind;
    bool is_register = kind == SASS_REGISTER || kind == SASS_UNIFORM_REGISTER;
    bool is_predicate = kind == SASS_PREDICATE || kind == SASS_UNIFORM_PREDICATE;
    bool is_value = is_register || kind == SASS_INTEGER || kind == SASS_REAL ||
                    (kind == SASS_CONSTANT && operand->row == ZERO_ROW && operand->uniform_row == ZERO_ROW);
    const struct {
        char letter;
        bool fits;
        unsigned decorations;
    } letters[] = {
        {'R', is_register, 0},
        {'r', kind == SASS_REGISTER, 0},
        {'v', is_value, 0},
        {'i', is_value, NEGATED | INVERTED},
        {'f', is_value, NEGATED | ABSOLUTE},
        {'x', is_value, NEGATED | ABSOLUTE | PART},
        {'h', is_value, NEGATED | ABSOLUTE | SWIZZLE | FROM_F32},
        {'m', is_register,
         NEGATED | BY_ROWS | BY_COLUMNS | DESCRIPTORS | NEGATE_A | NEGATE_B | TRANSPOSE_A | TRANSPOSE_B},
        {'P', is_predicate, 0},
        {'p', is_predicate, INVERTED},
        {'t', is_predicate && operand->row == TRUE_ROW, INVERTED},
        {'q', is_predicate || (is_value && operand->decorations & SIGN_BIT), INVERTED | SIGN_BIT},
        {'a', kind == SASS_ADDRESS, NARROW_ADDRESS},
        {'c', kind == SASS_CONSTANT, 0},
        {'n', kind == SASS_INTEGER, 0},
        {'b', kind == SASS_CONVERGENCE_BARRIER, 0},
        {'B', kind == SASS_CONVERGENCE_BARRIER, 0},
        {'w', kind == SASS_WORD || kind == SASS_SPECIAL_REGISTER, 0},
        {'W', kind == SASS_WORD, 0},
    };
    for (size_t i = 0; i < COUNT_OF(letters); i++)
        if (letters[i].letter == letter)
            return letters[i].fits && !(operand->decorations & ~letters[i].decorations);
    return false;
}

static void clear_operands(struct op *op)
{
    for (size_t i = 0; i < COUNT_OF(op->in); i++)
        op->in[i] = op->out[i % 2] =
            (struct operand){.kind = SASS_REGISTER, .row = ZERO_ROW, .uniform_row = ZERO_ROW, .high_byte = 2};
    for (size_t i = 0; i < 2; i++)
        op->predicate[i] = op->out_predicate[i] = (struct operand){.kind = SASS_PREDICATE, .row = TRUE_ROW};
}

/* Gives each operand its place in the op, if they have this form. */
static bool match_form(const struct statement *statement, const char *form, struct op *op)
{
    struct operand *out = op->out, *in = op->in, *out_predicate = op->out_predicate, *predicate = op->predicate,
                   ignored;
    unsigned next = 0;
    clear_operands(op);
    for (; *form && *form != '|'; form += 1 + (form[1] == '?')) {
        if (*form == ' ')
            continue;
        bool written = isupper((unsigned char)*form);
        struct operand *place = *form == 'P'   ? out_predicate++
                                : *form == 'p' ? predicate++
                                : *form == 't' ? &ignored
                                : written      ? out++
                                               : in++;
        if (next < statement->operand_count && fits(*form, &statement->operands[next]))
            op->instruction.operands[next].written = written, *place = statement->operands[next++];
        else if (form[1] != '?')
            return false;
    }
    for (size_t i = 0; i < 2; i++)
        if (op->out_predicate[i].row == TRUE_ROW)
            op->out_predicate[i].row = DISCARD_ROW;
    return next == statement->operand_count;
}

static bool match_any_form(const struct statement *statement, const struct opcode *opcode, struct op *op)
{
    for (const char *form = opcode->forms; !match_form(statement, form, op); form++)
        if (!(form = strchr(form, '|')))
            return false;
    return true;
}

/* Without a form: a leading register is written, as are the predicates around it. */
static void guess_written(struct sass_instruction *instruction)
{
    unsigned registers = 0;
    bool written = true;
    for (struct sass_operand *operand = instruction->operands;
         operand < instruction->operands + instruction->operand_count; operand++) {
        if (operand->kind == SASS_REGISTER || operand->kind == SASS_UNIFORM_REGISTER)
            written &= !registers++ && operand - instruction->operands < 2;
        else
            written &= operand->kind == SASS_PREDICATE || operand->kind == SASS_UNIFORM_PREDICATE;
        operand->written = written && !operand->inverted;
    }
}

static struct sass_operand published(const struct operand *operand, int64_t label_pc)
{
    bool is_predicate = operand->kind == SASS_PREDICATE || operand->kind == SASS_UNIFORM_PREDICATE;
    return (struct sass_operand){
        .kind = operand->kind,
        .number = (uint8_t)(is_predicate                  ? operand->row % UNIFORM_PREDICATE_ROW
                            : operand->row >= UNIFORM_ROW ? operand->row - UNIFORM_ROW
                                                          : operand->row),
        .uniform = (uint8_t)(operand->uniform_row - (operand->uniform_row >= UNIFORM_ROW ? UNIFORM_ROW : 0)),
        .bank = operand->bank,
        .inverted = operand->decorations & INVERTED,
        .value = label_pc >= 0 && operand->kind == SASS_INTEGER ? label_pc : (int64_t)operand->value,
    };
}

/* Cuts off the next word, which ends at a comma or at a space outside brackets. Scheduling hints and notes end it all.
 */
static char *next_word(char **rest, bool *before_comma)
{
    char *word = *rest + strspn(*rest, " \t"), *end = word;
    if (!*word || *word == '&' || *word == '?' || !strncmp(word, "(*", 2))
        return NULL;
    for (int depth = 0;
         *end && (depth > 0 || !strchr(", \t", *end) || (end > word && end[-1] == ']' && !strncmp(end, " [", 2)));
         end++)
        depth += (*end == '(' || *end == '{') - (*end == ')' || *end == '}');
    char *next = end + strspn(end, " \t");
    *before_comma = *next == ',';
    *rest = next + *before_comma;
    *end = '\0';
    return word;
}

static void append(char shown[LONGEST_TEXT], const char *word, bool before_comma)
{
    size_t length = strlen(shown);
    snprintf(shown + length, LONGEST_TEXT - length, "%s%s%s", length ? " " : "", word, before_comma ? "," : "");
}

/* Returns the first that is not understood, or NULL. */
static const char *parse_operands(struct statement *statement, char *text, struct op *op, char shown[LONGEST_TEXT])
{
    const char *strange = NULL;
    bool comma;
    for (char *word; (word = next_word(&text, &comma));) {
        struct operand operand;
        int64_t label_pc;
        char pc[LONGEST_NAME];
        if (!sass_parse_operand(statement, word, &operand, &label_pc) || statement->operand_count == SASS_MOST_OPERANDS)
            strange = strange ? strange : word;
        bool is_label = label_pc >= 0 && operand.kind == SASS_INTEGER;
        if (is_label) {
            snprintf(pc, sizeof pc, "0x%" PRIx64, (uint64_t)label_pc);
            op->target = sass_op_at(statement->program, operand.value);
        }
        append(shown, is_label ? pc : word, comma);
        unsigned count = statement->operand_count;
        bool second_half = count && operand.kind == SASS_REAL && statement->operands[count - 1].kind == SASS_REAL;
        if (second_half || count == SASS_MOST_OPERANDS)
            continue;
        statement->operands[statement->operand_count++] = operand;
        op->instruction.operands[op->instruction.operand_count++] = published(&operand, label_pc);
    }
    return strange;
}

static bool refuse(struct statement *statement, struct op *op, const char *what, const char *name, size_t length)
{
    char text[LONGEST_TEXT];
    snprintf(text, sizeof text, "the interpreter lacks %s%.*s", what, (int)length, name);
    op->execute = sass_refuse;
    return (op->lack = arena_copy(&statement->program->arena, text, strlen(text))) != NULL;
}

static bool apply_opcode(struct statement *statement, struct op *op, const char *strange_operand)
{
    const char *name = op->instruction.opcode;
    size_t stem = strcspn(name, "."), longer = stem + (name[stem] ? 1 + strcspn(name + stem + 1, ".") : 0);
    const struct opcode *opcode = longer > stem ? find_opcode(name, longer) : NULL;
    const char *modifiers = name + (opcode ? longer : stem);
    if (!opcode && !(opcode = find_opcode(name, stem)))
        return guess_written(&op->instruction), refuse(statement, op, "the instruction ", name, strlen(name));
    op->execute = opcode->execute;
    op->space = (uint8_t)opcode->space;
    bool matched = match_any_form(statement, opcode, op);
    if (!matched)
        guess_written(&op->instruction);
    const char *strange_modifier = apply_modifiers(op, opcode, modifiers);
    if (strange_modifier)
        return refuse(statement, op, "the modifier .", strange_modifier, strcspn(strange_modifier, "."));
    if (strange_operand)
        return refuse(statement, op, "the operand ", strange_operand, strlen(strange_operand));
    return matched || refuse(statement, op, "this form of ", name, stem);
}

bool sass_decode(struct statement *statement, char *text, struct op *op)
{
    struct arena *arena = &statement->program->arena;
    char shown[LONGEST_TEXT] = "";
    const char *strange = NULL;
    bool comma;
    int64_t no_label;
    op->guard = (struct operand){.kind = SASS_PREDICATE, .row = TRUE_ROW, .uniform_row = ZERO_ROW};
    op->target = NO_OP, op->bytes = 4, op->rounding = FE_TONEAREST, op->shape = "";
    char *word = next_word(&text, &comma);
    if (word && *word == '@') {
        struct operand guard;
        append(shown, word, false);
        if (sass_parse_operand(statement, word + 1, &guard, &no_label) && fits('p', &guard))
            op->guard = guard;
        else
            strange = word;
        word = next_word(&text, &comma);
    }
    const char *name = word ? word : "";
    append(shown, name, false);
    const char *strange_operand = parse_operands(statement, text, op, shown);
    op->instruction.guard = published(&op->guard, -1);
    op->instruction.opcode = arena_copy(arena, name, strlen(name));
    op->instruction.text = arena_copy(arena, shown, strlen(shown));
    return op->instruction.opcode && op->instruction.text &&
           apply_opcode(statement, op, strange ? strange : strange_operand);
}
