/* Parses one operand of an instruction. */
#include "tracer/sass/program.h"

#include <ctype.h>
#include <string.h>

struct cursor {
    const struct statement *statement;
    const char *at;
    int64_t *label_pc;
    bool understood;
};

static bool take(struct cursor *cursor, const char *text)
{
    size_t length = strlen(text);
    bool found = !strncmp(cursor->at, text, length);
    cursor->at += found ? length : 0;
    return found;
}

static void require(struct cursor *cursor, bool condition)
{
    cursor->understood &= condition;
}

static uint64_t take_number(struct cursor *cursor, int base)
{
    char *end;
    uint64_t number = strtoull(cursor->at, &end, base);
    require(cursor, end != cursor->at);
    cursor->at = end;
    return number;
}

static bool starts_integer(const char *text)
{
    return !strncmp(text + (*text == '-'), "0x", 2);
}

/* Takes a name such as R7 or RZ, which is `prefix` and then a number below `count` or the letter `constant`. */
static bool take_numbered(struct cursor *cursor, const char *prefix, char constant, unsigned count, int *number)
{
    size_t length = strlen(prefix);
    if (strncmp(cursor->at, prefix, length) != 0 ||
        (!isdigit((unsigned char)cursor->at[length]) && (!constant || cursor->at[length] != constant)))
        return false;
    cursor->at += length;
    if (*cursor->at == constant)
        return cursor->at++, *number = -1, true;
    uint64_t read = take_number(cursor, 10);
    require(cursor, read < count);
    *number = read < count ? (int)read : 0;
    return true;
}

static bool take_register(struct cursor *cursor, uint16_t *row)
{
    int number;
    return take_numbered(cursor, "R", 'Z', ZERO_ROW, &number) &&
           (*row = number < 0 ? ZERO_ROW : (uint16_t)number, true);
}

static bool take_uniform_register(struct cursor *cursor, uint16_t *row)
{
    int number;
    return take_numbered(cursor, "UR", 'Z', UNIFORM_REGISTERS, &number) &&
           (*row = number < 0 ? ZERO_ROW : (uint16_t)(UNIFORM_ROW + number), true);
}

static uint64_t take_symbol(struct cursor *cursor)
{
    const struct sass_program *program = cursor->statement->program;
    const struct sass_symbols *symbols = cursor->statement->symbols;
    const char *start = cursor->at;
    size_t length = strcspn(start, " +()@");
    cursor->at += length;
    uint32_t number = intern_find(&program->label_names, start, length);
    if (number != INTERN_NONE) {
        struct label label = program->labels.items[number];
        *cursor->label_pc = label.pc;
        return label.pc + (take(cursor, "@srel") ? 0 : program->sections.items[label.section].address);
    }
    uint64_t address = 0;
    char *name = strndup(start, length);
    if (name && !(symbols && symbols->find && symbols->find(symbols->context, name, &address)) &&
        intern_find(&program->declared, start, length) != INTERN_NONE)
        address = sass_system_call_address(name);
    require(cursor, address != 0);
    free(name);
    return address;
}

/* What a linker or loader would compute, such as "((kernel + .L_x_0@srel))". */
static uint64_t take_expression(struct cursor *cursor)
{
    uint64_t sum = 0;
    int depth = 0;
    do {
        if (take(cursor, "(") || take(cursor, "fun@fdesc(") || take(cursor, "fun@unified("))
            depth++;
        else if (take(cursor, ")"))
            depth--;
        else if (take(cursor, " ") || take(cursor, "+"))
            continue;
        else if (*cursor->at == '@' || !*cursor->at)
            require(cursor, false);
        else
            sum += starts_integer(cursor->at) ? take_number(cursor, 16) : take_symbol(cursor);
    } while (depth > 0 && cursor->understood);
    return sum;
}

/* Terms with "+" between them, up to "]", as in "R4.64+UR6+-0x8]". */
static void take_address(struct cursor *cursor, struct operand *operand)
{
    do {
        if (take_register(cursor, &operand->row)) {
            if (take(cursor, ".X"))
                operand->scale = (uint8_t)take_number(cursor, 10);
            else if (take(cursor, ".U32"))
                operand->decorations |= NARROW_ADDRESS;
        } else if (take(cursor, "`")) {
            operand->value += take_expression(cursor);
        } else if (!take_uniform_register(cursor, &operand->uniform_row)) {
            operand->value += take_number(cursor, 16);
        }
        take(cursor, ".64");
    } while (take(cursor, "+"));
    require(cursor, take(cursor, "]"));
}

static void take_suffixes(struct cursor *cursor, struct operand *operand)
{
    static const struct {
        const char *text;
        uint16_t decoration;
        uint8_t byte, high_byte;
    } suffixes[] = {
        {".reuse", 0, 0, 0},           {".H0_H0", SWIZZLE, 0, 0}, {".H0_H1", SWIZZLE, 0, 2},
        {".H1_H0", SWIZZLE, 2, 0},     {".H1_H1", SWIZZLE, 2, 2}, {".H0", PART, 0, 0},
        {".H1", PART, 2, 0},           {".B0", PART, 0, 0},       {".B1", PART, 1, 0},
        {".B2", PART, 2, 0},           {".B3", PART, 3, 0},       {".F32", FROM_F32, 0, 0},
        {".SIGN", SIGN_BIT, 0, 0},     {".ROW", BY_ROWS, 0, 0},   {".COL", BY_COLUMNS, 0, 0},
        {".negA", NEGATE_A, 0, 0},     {".negB", NEGATE_B, 0, 0}, {".tnspA", TRANSPOSE_A, 0, 0},
        {".tnspB", TRANSPOSE_B, 0, 0}, {"|", ABSOLUTE, 0, 0},     {".64", 0, 0, 0},
    };
    for (size_t i = 0; *cursor->at && i < COUNT_OF(suffixes); i++) {
        if (!take(cursor, suffixes[i].text))
            continue;
        operand->decorations |= suffixes[i].decoration;
        if (suffixes[i].decoration & (SWIZZLE | PART))
            operand->byte = suffixes[i].byte, operand->high_byte = suffixes[i].high_byte;
        i = SIZE_MAX; /* they come in any order */
    }
    require(cursor, !*cursor->at);
}

static bool starts_real(const char *text)
{
    text += *text == '-' || *text == '+';
    return (isdigit((unsigned char)*text) && !text[strspn(text, "0123456789.e+-")]) || !strcmp(text, "INF") ||
           !strcmp(text, "QNAN") || !strcmp(text, "SNAN") || !strcmp(text, "NAN");
}

static enum sass_operand_kind take_immediate(struct cursor *cursor, struct operand *operand)
{
    if (starts_integer(cursor->at)) {
        operand->value = take_number(cursor, 16);
    } else if (take(cursor, "`")) {
        operand->value = take_expression(cursor);
    } else if (take(cursor, "32@lo") || take(cursor, "32@hi")) {
        unsigned shift = cursor->at[-1] == 'i' ? 32 : 0;
        operand->value = (uint32_t)(take_expression(cursor) >> shift);
        *cursor->label_pc = -1;
    } else if (starts_real(cursor->at)) { /* the text does not show a NaN's bits */
        operand->value = cursor->statement->encoding[0] >> 32;
        cursor->at += strlen(cursor->at);
        return SASS_REAL;
    } else {
        return SASS_WORD;
    }
    return SASS_INTEGER;
}

static enum sass_operand_kind take_storage(struct cursor *cursor, struct operand *operand)
{
    int number;
    if (take_register(cursor, &operand->row))
        return SASS_REGISTER;
    if (take_uniform_register(cursor, &operand->row))
        return SASS_UNIFORM_REGISTER;
    if (take_numbered(cursor, "P", 'T', TRUE_ROW, &number))
        return operand->row = number < 0 ? TRUE_ROW : (uint16_t)number, SASS_PREDICATE;
    if (take_numbered(cursor, "UP", 'T', TRUE_ROW, &number))
        return operand->row = number < 0 ? TRUE_ROW : (uint16_t)(UNIFORM_PREDICATE_ROW + number),
               SASS_UNIFORM_PREDICATE;
    if (take_numbered(cursor, "B", 0, CONVERGENCE_BARRIERS, &number))
        return operand->row = (uint16_t)number, SASS_CONVERGENCE_BARRIER;
    if (take(cursor, "gdesc[")) {
        require(cursor, take_uniform_register(cursor, &operand->row) && take(cursor, "]"));
        return operand->decorations |= DESCRIPTORS, SASS_UNIFORM_REGISTER;
    }
    if (take(cursor, "c[")) {
        uint64_t bank = take_number(cursor, 16);
        require(cursor, bank < SASS_CONSTANT_BANKS && take(cursor, "]") && (take(cursor, "[") || take(cursor, " [")));
        operand->bank = (uint8_t)bank;
        take_address(cursor, operand);
        operand->value &= UINT16_MAX; /* the upper half of a bank is printed as negative */
        return SASS_CONSTANT;
    }
    if (!strncmp(cursor->at, "desc[", 5) && strstr(cursor->at, "][")) /* it holds only a cache policy */
        cursor->at = strstr(cursor->at, "][") + 1;
    return take(cursor, "[") ? (take_address(cursor, operand), SASS_ADDRESS) : SASS_WORD;
}

bool sass_parse_operand(const struct statement *statement, const char *text, struct operand *operand, int64_t *label_pc)
{
    struct cursor cursor = {statement, text, label_pc, true};
    *operand = (struct operand){.row = ZERO_ROW, .uniform_row = ZERO_ROW, .scale = 1, .high_byte = 2, .present = true};
    *label_pc = -1;
    enum sass_operand_kind kind = take_immediate(&cursor, operand);
    if (kind == SASS_WORD) {
        operand->decorations |= take(&cursor, "-") ? NEGATED : 0;
        operand->decorations |= take(&cursor, "~") || take(&cursor, "!") ? INVERTED : 0;
        operand->decorations |= take(&cursor, "|") ? ABSOLUTE : 0;
        kind = take_storage(&cursor, operand);
    }
    if (kind == SASS_WORD) {
        operand->kind = strncmp(text, "SR", 2) ? SASS_WORD : SASS_SPECIAL_REGISTER;
        operand->word = arena_copy(&statement->program->arena, text, strlen(text));
        return operand->word != NULL;
    }
    operand->kind = (uint8_t)kind;
    operand->forced_lanes = kind == SASS_UNIFORM_REGISTER || kind == SASS_UNIFORM_PREDICATE ? UINT32_MAX : 0;
    take_suffixes(&cursor, operand);
    return cursor.understood;
}
