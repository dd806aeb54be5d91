/* The grammar of one instruction line, in every version of the tracer. */
#include "trace/sass/line.h"

#include "trace/sass/scanner.h"

enum { MOST_LEADING_NUMBERS = 14, BULK_LEAST_FIELDS = 7, IMMEDIATES = 2 };

const struct register_kind register_kinds[] = {
    {"R", 0, REGISTER_UNIFORM},
    {"UR", REGISTER_UNIFORM, REGISTER_PREDICATE - REGISTER_UNIFORM},
    {"P", REGISTER_PREDICATE, REGISTER_UNIFORM_PREDICATE - REGISTER_PREDICATE},
    {"UP", REGISTER_UNIFORM_PREDICATE, REGISTER_NUMBERS - REGISTER_UNIFORM_PREDICATE},
};

/* The mask is the first token of eight digits that a count follows. */
const char *line_find_mask(const char *text, uint32_t *leading_numbers)
{
    uint64_t value;
    if (!scan_hex(&text, &value))
        return NULL;
    for (*leading_numbers = 0; *leading_numbers <= MOST_LEADING_NUMBERS; ++*leading_numbers) {
        const char *start = skip_spaces(text);
        if (!scan_hex(&text, &value))
            return NULL;
        const char *next = skip_spaces(text);
        if (text - start == MASK_DIGITS && token_end(next) - next < MASK_DIGITS)
            return start;
    }
    return NULL;
}

/* Before the PC may stand an SM and a warp slot, and then a source line. */
static bool parse_position(struct parsed_line *line, const char **at, ww_error *error)
{
    uint32_t count, number = 0;
    uint64_t pc, mask = 0;
    if (!line_find_mask(*at, &count))
        return fail(error, "expected an instruction, which starts with its PC and a mask of 8 hex digits");
    if (count > 3)
        return fail(error, "the line has %u numbers before its PC, unlike the kernel's first line", count);
    for (uint32_t i = 0; i < count; i++)
        if (!scan_u32(at, UINT32_MAX, &number))
            return fail_expected(error, *at, "a source line number");
    line->has_extra_numbers = count > 0;
    line->has_source_line = count % 2;
    line->instruction.source_line = line->has_source_line ? number : 0;
    if (!scan_hex(at, &pc) || pc > UINT32_MAX || !scan_hex(at, &mask))
        return fail(error, "the PC does not fit in 32 bits");
    line->instruction.pc = (uint32_t)pc;
    line->mask = (uint32_t)mask;
    return true;
}

static bool scan_register(const char **at, uint16_t *number)
{
    for (const struct register_kind *kind = register_kinds; kind < register_kinds + REGISTER_KINDS; kind++) {
        const char *next = *at;
        uint32_t index;
        if (scan_text(&next, kind->prefix) && is_digit(*next) && scan_u32(&next, kind->count - 1U, &index)) {
            *number = (uint16_t)(kind->first + index);
            *at = next;
            return true;
        }
    }
    return false;
}

static bool parse_registers(const char **at, uint16_t *registers, uint32_t most, uint8_t *count, ww_error *error)
{
    uint32_t listed;
    if (!scan_u32(at, UINT32_MAX, &listed))
        return fail_expected(error, *at, "a count of registers");
    if (listed > most)
        return fail(error, "the instruction lists more than the limit of %d registers", MOST_REGISTERS_LISTED);
    *count = (uint8_t)listed;
    for (uint32_t i = 0; i < listed; i++)
        if (!scan_register(at, &registers[i]))
            return fail_expected(error, *at, "a register, such as R4 or UR2");
    return true;
}

size_t opcode_length(const char *text)
{
    size_t length = 0;
    while (length < MOST_OPCODE_BYTES && text[length] > ' ' && text[length] <= '~')
        length++;
    return (unsigned char)((*text | ' ') - 'a') < 26 ? length : 0;
}

static bool parse_opcode(struct parsed_line *line, const char **at, ww_error *error)
{
    const char *start = skip_spaces(*at), *end = start + opcode_length(start);
    if (end == start || !ends_token(*end))
        return fail_expected(error, start, "an opcode");
    *(char *)mempcpy(line->opcode, start, (size_t)(end - start)) = '\0';
    line->instruction.opcode = line->opcode;
    *at = end;
    return true;
}

/* How many tokens from here on are numbers, decimal or with "0x". */
static size_t count_numbers(const char *at)
{
    size_t count = 0;
    for (at = skip_spaces(at); is_digit(*at) || *at == '-'; at = skip_spaces(token_end(at)))
        count++;
    return count;
}

static struct pattern *add_operand(struct parsed_line *line, uint64_t base, uint32_t count, ww_error *error)
{
    struct pattern *pattern = pattern_in(&line->rooms[line->operand_count], count);
    if (!pattern)
        return fail_memory(error), NULL;
    line->operands[line->operand_count++] = (struct operand){count ? base : 0, pattern};
    return pattern;
}

static bool parse_address(const char **at, uint64_t *address, ww_error *error)
{
    const char *start = skip_spaces(*at);
    return (start[0] == '0' && (start[1] | ' ') == 'x' && scan_hex(at, address)) ||
           fail_expected(error, start, "an address in hex, such as 0x7f0000001000");
}

static bool parse_address_list(struct parsed_line *line, const char **at, uint32_t count, ww_error *error)
{
    struct pattern *pattern = add_operand(line, 0, count, error);
    if (!pattern)
        return false;
    uint64_t *base = &line->operands[0].base;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t address = 0;
        if (!parse_address(at, &address, error))
            return false;
        *base = i ? *base : address;
        pattern->offsets[i] = (int64_t)(address - *base);
    }
    return true;
}

static bool parse_deltas(struct parsed_line *line, const char **at, uint64_t base, uint32_t count, ww_error *error)
{
    struct pattern *pattern = add_operand(line, base, count, error);
    const char *next = *at;
    uint64_t offset = 0, delta = 0;
    for (uint32_t i = 0; pattern && i < count; i++) {
        if (i && !scan_signed_quickly(&next, &delta))
            return fail_expected(error, next, "the distance to the next active lane's address");
        offset += delta;
        pattern->offsets[i] = (int64_t)offset;
    }
    *at = next;
    return pattern;
}

static bool parse_stride(struct parsed_line *line, const char **at, uint64_t base, uint32_t count, ww_error *error)
{
    uint64_t stride;
    if (!scan_signed(at, &stride))
        return fail_expected(error, *at, "the stride");
    struct pattern *pattern = add_operand(line, base, count, error);
    for (uint32_t i = 0; pattern && i < count; i++)
        pattern->offsets[i] = (int64_t)(i * stride);
    return pattern;
}

static bool parse_addresses(struct parsed_line *line, const char **at, bool may_list_idle_lanes, ww_error *error)
{
    uint32_t mode;
    uint64_t base = 0;
    const uint32_t lanes = count_bits(line->mask);
    if (!scan_u32(at, ADDRESSES_DELTAS, &mode))
        return fail_expected(error, *at, "an address encoding of 0, 1 or 2");
    line->address_mode = mode;
    line->first_address = skip_spaces(*at);
    line->instruction.has_addresses = true;
    if (mode == ADDRESSES_STRIDED)
        return parse_address(at, &base, error) && parse_stride(line, at, base, lanes, error);
    if (mode == ADDRESSES_LISTED ? !parse_address_list(line, at, lanes, error)
                                 : !parse_address(at, &base, error) || !parse_deltas(line, at, base, lanes, error))
        return false;

    /* Those tracers write no immediates, so every number that is left belongs to an idle lane. */
    for (size_t surplus = may_list_idle_lanes ? count_numbers(*at) : 0; surplus; surplus--)
        *at = token_end(skip_spaces(*at));
    return true;
}

/* Tracers that record a bulk copy's transfers list none of its registers. */
static bool is_bulk_copy(const struct instruction *instruction, const char *at)
{
    static const char *const names[] = {"UTMALDG", "UTMASTG", "UTMAPF", "UTMAREDG", "UBLKCP", "UBLKPF", "UBLKRED"};
    if (instruction->destination_count || instruction->source_count)
        return false;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strstr(instruction->opcode, names[i]))
            return count_numbers(at) >= BULK_LEAST_FIELDS;
    return false;
}

/* The stated count includes transfers that are out of bounds, which are not listed; so the tokens are counted. */
static bool parse_transfers(struct parsed_line *line, const char **at, ww_error *error)
{
    uint64_t mode, base = 0, stated;
    if (!scan_up_to(at, TRANSFERS_DELTAS, &mode) || mode < TRANSFERS_LISTED)
        return fail_expected(error, *at, "a transfer encoding of 3 or 4");
    if (mode == TRANSFERS_DELTAS && !parse_address(at, &base, error))
        return false;
    if (!scan_up_to(at, UINT32_MAX, &stated))
        return fail_expected(error, *at, "a count of transfers");
    const size_t numbers = count_numbers(*at);
    if (numbers < IMMEDIATES)
        return fail_expected(error, "\n", "the bulk copy's two immediates");
    const uint32_t count = (uint32_t)min_u64(stated, numbers - IMMEDIATES + (mode == TRANSFERS_DELTAS));
    if (count > MOST_BULK_TRANSFERS)
        return fail(error, "the bulk copy has more than the limit of %d transfers", MOST_BULK_TRANSFERS);
    return mode == TRANSFERS_LISTED ? parse_address_list(line, at, count, error)
                                    : parse_deltas(line, at, base, count, error);
}

/* Of a tile that crosses its tensor's edge. As deltas, no transfer and a single one are both written as address 0. */
static uint64_t bytes_inside(const struct parsed_line *line, uint64_t stated_bytes, uint64_t bytes_outside)
{
    const struct operand *transfers = &line->operands[0];
    const uint64_t width = line->instruction.width_bytes;
    const bool is_all_outside =
        transfers->pattern->count == 1 && !transfers->base && stated_bytes == bytes_outside && stated_bytes > width;
    return is_all_outside ? 0 : transfers->pattern->count * width;
}

/* What follows the transfers has no meaning. */
static bool parse_bulk_copy(struct parsed_line *line, const char *at, ww_error *error)
{
    uint64_t mbarrier, is_multicast, ranks = 0, bytes, bytes_outside;
    if (!scan_u32(&at, MOST_BULK_BYTES, &line->instruction.width_bytes))
        return fail_expected(error, at, "a transfer size of at most 1 MiB");
    if (!scan_hex(&at, &mbarrier))
        return fail_expected(error, at, "an mbarrier's address");
    if (!scan_up_to(&at, 1, &is_multicast) || (is_multicast && (!scan_hex(&at, &ranks) || ranks > UINT32_MAX)))
        return fail_expected(error, at, "a multicast flag, or its mask of ranks");
    if (!scan_up_to(&at, MOST_BULK_BYTES, &bytes) || !scan_up_to(&at, MOST_BULK_BYTES, &bytes_outside))
        return fail_expected(error, at, "a count of bytes of at most 1 MiB");
    struct pattern *values;
    if (!parse_transfers(line, &at, error) || !(values = add_operand(line, mbarrier, BULK_VALUE_COUNT, error)))
        return false;
    if (bytes_outside)
        bytes = min_u64(bytes_inside(line, bytes, bytes_outside) + bytes_outside, MOST_BULK_BYTES);
    values->offsets[BULK_MBARRIER] = 0;
    values->offsets[BULK_BYTES] = (int64_t)(bytes - mbarrier);
    values->offsets[BULK_MULTICAST_RANKS] = (int64_t)(ranks - mbarrier);
    line->instruction.has_addresses = line->instruction.has_bulk = line->has_more_fields = true;
    return true;
}

/* One group of values follows for each listed register. Only the one that timing needs is kept. */
static bool parse_values(struct parsed_line *line, const char **at, ww_error *error)
{
    struct instruction *instruction = &line->instruction;
    const uint32_t listed = instruction->destination_count + instruction->source_count;
    const uint32_t wanted = strncmp(line->opcode, "BAR", 3) == 0     ? 0
                            : strncmp(line->opcode, "SYNCS", 5) == 0 ? instruction->destination_count + 1U
                                                                     : listed;
    for (uint32_t group = 0; group < listed && is_digit(*skip_spaces(*at)); group++) {
        uint32_t count;
        uint64_t values[WARP_LANES] = {0};
        if (!scan_u32(at, WARP_LANES, &count) || (count != 1 && count != WARP_LANES))
            return fail(error, "a register has 1 value or 32, not %u", count);
        for (uint32_t i = 0; i < count; i++)
            if (!scan_hex(at, &values[i]))
                return fail_expected(error, *at, "a register's value in hex");
        if (group != wanted)
            continue;
        struct pattern *pattern = add_operand(line, values[0], count, error);
        if (!pattern)
            return false;
        for (uint32_t i = 0; i < count; i++)
            pattern->offsets[i] = (int64_t)(values[i] - values[0]);
        instruction->has_value = true;
    }
    return true;
}

/* Forks of the tracer append fields of their own, which are passed over. */
static bool parse_tail(struct parsed_line *line, const char *at, ww_error *error)
{
    struct instruction *instruction = &line->instruction;
    for (uint64_t value; instruction->immediate_count < IMMEDIATES && count_numbers(at);) {
        if (!scan_signed(&at, &value))
            return fail_expected(error, at, "an immediate in decimal");
        instruction->immediates[instruction->immediate_count++] = (int64_t)value;
    }
    line->says_no_value = scan_text(&at, "NoVal");
    if (!line->says_no_value && scan_text(&at, "Val")) {
        line->has_more_fields = !at_line_end(at);
        if (!parse_values(line, &at, error))
            return false;
    }
    line->has_more_fields |= !at_line_end(at);
    return !memchr(at, '\0', (size_t)((const char *)rawmemchr(at, '\n') - at)) || fail_expected(error, "", "text");
}

bool line_parse(struct parsed_line *line, const char *text, bool may_list_idle_lanes, ww_error *error)
{
    struct instruction *instruction = &line->instruction;
    memset(line, 0, offsetof(struct parsed_line, opcode));
    if (!parse_position(line, &text, error) ||
        !parse_registers(&text, instruction->registers, MOST_REGISTERS_LISTED, &instruction->destination_count,
                         error) ||
        !parse_opcode(line, &text, error) ||
        !parse_registers(&text, instruction->registers + instruction->destination_count,
                         MOST_REGISTERS_LISTED - instruction->destination_count, &instruction->source_count, error))
        return false;
    if (is_bulk_copy(instruction, text))
        return parse_bulk_copy(line, text, error);

    /* A tracer that writes a warpgroup MMA's commit flag also writes two immediates. */
    uint32_t closes_group = 0;
    if (strstr(line->opcode, "GMMA") && count_numbers(text) >= 2 + IMMEDIATES)
        instruction->closes_group = scan_u32(&text, 1, &closes_group) && closes_group;
    if (!scan_u32(&text, MOST_WIDTH_BYTES, &instruction->width_bytes))
        return fail_expected(error, text, "an access width of 0 to 256 bytes");
    line->addresses = text;
    if (instruction->width_bytes && !parse_addresses(line, &text, may_list_idle_lanes, error))
        return false;
    line->tail = text;
    return parse_tail(line, text, error);
}

const char *line_parse_addresses(struct parsed_line *line, const char *text, uint32_t mask, bool may_list_idle_lanes)
{
    ww_error ignored;
    line->mask = mask;
    line->operand_count = 0;
    return parse_addresses(line, &text, may_list_idle_lanes, &ignored) ? text : NULL;
}

void parsed_line_free(struct parsed_line *line)
{
    for (size_t i = 0; i < MOST_OPERANDS; i++)
        array_free(&line->rooms[i]);
}
