/* One kernel's trace file: its blocks and warps, whether they are grouped or interleaved. */
#include "trace/sass/kernel.h"

#include "trace/sass/crew.h"
#include "trace/sass/scanner.h"
#include "trace/sass/spelling.h"
#include "trace/sass/tracez.h"
#include <inttypes.h>

/* How many numbers name a line's block and warp: in raw traces, and in grouped ones before version 3. */
enum { SHORT_PREFIX = 4, CLUSTER_PREFIX = 11 };

static bool fail_here(const struct kernel *kernel, ww_error *error)
{
    return fail_input(error, kernel->input, "%s", error->message);
}

static bool return_to_file(struct kernel *kernel, ww_error *error)
{
    kernel->goes_on_in_file = false;
    kernel->file->line_number = kernel->input->line_number;
    kernel->input = kernel->file;
    return !kernel->file_error || (*error = *kernel->file_error, false);
}

/* The next line that is neither blank nor a comment. */
static bool read_line(struct kernel *kernel, struct line *line, ww_error *error)
{
    for (input_skip_empty_line(kernel->input); input_read_line(kernel->input, line, error);) {
        const char *at = line->text ? skip_spaces(line->text) : NULL;
        if (UNLIKELY(!at) && kernel->goes_on_in_file) {
            if (!return_to_file(kernel, error))
                return false;
        } else if (!at || (*at != '\n' && (*at != '#' || scan_text(&at, "#BEGIN_TB") || scan_text(&at, "#END_TB")))) {
            return true;
        }
    }
    return false;
}

const char *kernel_peek(struct kernel *kernel)
{
    struct line line;
    ww_error never;
    if (read_line(kernel, &line, &never) && line.text)
        input_unread_line(kernel->input, line);
    return kernel->input->next;
}

/* The header does not tell how many numbers start each line, so the first instruction does. */
static void learn_layout(struct kernel *kernel, const char *text)
{
    uint32_t count;
    if (!line_find_mask(text, &count))
        count = 0;
    kernel->prefix_numbers = kernel->is_raw && count >= CLUSTER_PREFIX ? CLUSTER_PREFIX
                             : kernel->is_raw || count >= SHORT_PREFIX ? SHORT_PREFIX
                                                                       : 0;
    kernel->has_instructions = true;
}

/* The grouping tool looks for the opcode in a fixed column, so source lines or SM numbers before the PC keep it from
 * dropping a pair's first. `text` follows the prefix. */
static bool learn_pairs(struct kernel *kernel, const char *text, struct step step, ww_error *error)
{
    uint32_t extra_numbers;
    if (!is_written_twice(code_instruction(kernel->launch->code, step.instruction)) ||
        !line_find_mask(text, &extra_numbers))
        return true;
    const enum pairs pairs = extra_numbers ? PAIRS_KEPT_AS_NOTES : kernel->is_raw ? PAIRS_DROPPED : PAIRS_ABSENT;
    if (kernel->is_raw && kernel->pairs != PAIRS_ABSENT && kernel->pairs != pairs)
        return fail(error, "only some of the kernel's LDGSTS lines have numbers before their PC");
    kernel->pairs = pairs;
    return true;
}

static bool check_warp(const struct kernel *kernel, ww_error *error)
{
    const struct launch *launch = &kernel->launch->launch;
    return kernel->warp < launch_warp_count(launch) ||
           fail(error, "there is no warp %u: a block of %" PRIu64 " threads has warps 0 to %u", kernel->warp,
                volume_of(launch->block), launch_warp_count(launch) - 1);
}

/* Takes as many numbers as are written the usual way, with a space after each, and says how many. */
static uint32_t take_short_numbers(const char **at, uint32_t *numbers, uint32_t most)
{
    enum { MOST_DIGITS = 9 };
    uint32_t count = 0;
    for (const char *start = *at, *end; count < most; start = end + 1) {
        uint32_t number = 0;
        for (end = start; is_digit(*end); end++)
            number = 10 * number + (uint32_t)(*end - '0');
        if (*end != ' ' || end == start || end - start > MOST_DIGITS)
            break;
        numbers[count++] = number;
        *at = end;
    }
    return count;
}

static bool parse_prefix(struct kernel *kernel, const char **at, ww_error *error)
{
    uint32_t numbers[CLUSTER_PREFIX] = {0};
    for (uint32_t i = take_short_numbers(at, numbers, kernel->prefix_numbers); i < kernel->prefix_numbers; i++)
        if (!scan_u32(at, UINT32_MAX, &numbers[i]))
            return fail_expected(error, *at,
                                 i || !kernel->is_raw ? "the numbers of a block and a warp"
                                                      : "#BEGIN_TB, or the numbers of a block and a warp");
    if (!kernel->is_raw)
        return true;
    kernel->place = (struct block_place){.id = {numbers[0], numbers[1], numbers[2]},
                                         .cluster = {numbers[4], numbers[5], numbers[6]},
                                         .within_cluster = {numbers[7], numbers[8], numbers[9]},
                                         .cluster_rank = numbers[10],
                                         .names_cluster = kernel->prefix_numbers == CLUSTER_PREFIX};
    kernel->warp = numbers[3];
    line_cache_turn_to(kernel->cache, warp_slot((struct dimensions){numbers[0], numbers[1], numbers[2]}, numbers[3]));
    return launch_check_place(&kernel->launch->launch, &kernel->place, error) && check_warp(kernel, error);
}

/* Whether the grouped form of a line has the numbers of its block and warp. */
static bool keeps_prefix(const struct kernel *kernel)
{
    return kernel->prefix_numbers == SHORT_PREFIX && (!kernel->is_raw || writes_prefix(kernel->launch->dialect));
}

/* Grouping may make any line the first, so each must tell the same layout. `at` follows the prefix. */
static bool check_layout(const char *text, const char *at, ww_error *error)
{
    uint32_t count;
    return line_find_mask(text, &count) == line_find_mask(at, &count) ||
           fail(error, "a number before the PC has so many digits that the mask cannot be told");
}

static bool parse_instruction(struct kernel *kernel, const char *text, struct execution *execution, ww_error *error)
{
    const char *at = text;
    if (!kernel->has_instructions)
        learn_layout(kernel, text);
    if (!parse_prefix(kernel, &at, error) ||
        !line_cache_read(kernel->cache, at, kernel->input->next, execution, error) ||
        (keeps_prefix(kernel) && !check_layout(text, at, error)) ||
        (execution->operand_count && !learn_pairs(kernel, at, execution->step, error)))
        return fail_here(kernel, error);
    if (!kernel->speller)
        return true;

    const struct written_line written = {.text = keeps_prefix(kernel) ? text : at,
                                         .instruction_text = at,
                                         .pairs = kernel->pairs,
                                         .block = kernel->place.id,
                                         .warp = kernel->warp};
    if (!speller_take_note(kernel->speller, &written, execution, error))
        return false;
    if (!execution->note_length && !kernel->prefix_numbers)
        line_cache_approve(kernel->cache);
    return true;
}

static bool read_instructions(struct kernel *kernel, uint64_t promised, ww_error *error)
{
    const uint64_t promise_line = kernel->input->line_number;
    for (uint64_t count = 0; count < promised; count++) {
        if (kernel->has_instructions && !kernel->prefix_numbers) {
            count += line_cache_read_expected(kernel->cache, kernel->input, kernel->builder, promised - count);
            if (count == promised)
                break;
        }
        struct line line;
        struct execution execution;
        if (!read_line(kernel, &line, error))
            return false;
        const char *at = line.text;
        if (!at || scan_text(&at, "#") || scan_text(&at, "warp"))
            return fail_input(error, kernel->input,
                              "warp %u has only %" PRIu64 " of the %" PRIu64 " instructions that line %" PRIu64
                              " promises%s",
                              kernel->warp, count, promised, promise_line, at ? "" : "; the file is cut short");
        if (!parse_instruction(kernel, line.text, &execution, error))
            return false;
        kernel->builder->pairs = kernel->pairs;
        if (!builder_add(kernel->builder, &execution, error))
            return false;
    }
    return true;
}

/* `*at` moves past "KEY =". */
ALWAYS_INLINE bool scan_key(const char **at, const char *key)
{
    const char *next = *at;
    if (!scan_text(&next, key) || !scan_text(&next, "="))
        return false;
    *at = next;
    return true;
}

static bool read_line_of_block(struct kernel *kernel, const char **text, ww_error *error)
{
    struct line line;
    if (!read_line(kernel, &line, error))
        return false;
    *text = line.text;
    return line.text || fail_input(error, kernel->input, "the file ends inside a block; it is cut short");
}

/* `at` follows "warp =". */
static bool read_warp(struct kernel *kernel, const char *at, ww_error *error)
{
    uint64_t promised;
    if (!scan_u32(&at, UINT32_MAX, &kernel->warp) || !at_line_end(at))
        return fail_expected(error, at, "the warp's number") || fail_here(kernel, error);
    if (!check_warp(kernel, error))
        return fail_here(kernel, error);
    if (builder_has_warp(kernel->builder, kernel->warp))
        return fail_input(error, kernel->input, "warp %u is listed twice in its block", kernel->warp);
    if (!read_line_of_block(kernel, &at, error))
        return false;
    if (!scan_key(&at, "insts") || !scan_up_to(&at, INT64_MAX, &promised) || !at_line_end(at))
        return fail_expected(error, at, "\"insts = \" and a count") || fail_here(kernel, error);
    return builder_begin_warp(kernel->builder, kernel->warp, error) && read_instructions(kernel, promised, error);
}

/* Finds the repeats that show without remembering every block. */
static bool count_block(struct kernel *kernel, struct dimensions last, ww_error *error)
{
    const struct dimensions id = kernel->place.id, grid = kernel->launch->launch.grid;
    if (kernel->blocks_read++ && id.x == last.x && id.y == last.y && id.z == last.z)
        return fail_input(error, kernel->input, "block %u,%u,%u is listed twice", id.x, id.y, id.z);
    return (double)kernel->blocks_read <= (double)grid.x * grid.y * grid.z ||
           fail_input(error, kernel->input,
                      "there are more blocks than the grid of (%u,%u,%u) has; one is listed twice", grid.x, grid.y,
                      grid.z);
}

/* Reads the lines that name the block and its cluster, and gives the line after them. */
static bool read_place(struct kernel *kernel, const char **at, ww_error *error)
{
    struct block_place *place = &kernel->place;
    const struct dimensions last = place->id;
    *place = (struct block_place){0};
    if (!read_line_of_block(kernel, at, error))
        return false;
    bool is_valid = scan_key(at, "thread block") && scan_dimensions(*at, &place->id);
    if (is_valid && !count_block(kernel, last, error))
        return false;
    while (is_valid) {
        if (!launch_check_place(&kernel->launch->launch, place, error))
            return fail_here(kernel, error);
        if (!read_line_of_block(kernel, at, error))
            return false;
        if (scan_key(at, "cluster id"))
            is_valid = scan_dimensions(*at, &place->cluster);
        else if (scan_key(at, "cluster cta"))
            is_valid = scan_dimensions(*at, &place->within_cluster);
        else if (scan_key(at, "cluster rank"))
            is_valid = scan_u32(at, UINT32_MAX, &place->cluster_rank) && at_line_end(*at);
        else
            return true;
        place->names_cluster = true;
    }
    return fail_expected(error, *at, "a block's or cluster's place, as in \"thread block = 3,0,0\"") ||
           fail_here(kernel, error);
}

bool kernel_read_block(struct kernel *kernel, struct held_block **block, ww_error *error)
{
    struct line line;
    *block = NULL;
    if (!read_line(kernel, &line, error))
        return false;
    const char *at = line.text;
    if (!at)
        return true;
    if (!scan_text(&at, "#BEGIN_TB"))
        return fail_expected(error, at, "#BEGIN_TB") || fail_here(kernel, error);
    if (!builder_begin_block(kernel->builder, kernel->launch->code, launch_warp_count(&kernel->launch->launch),
                             kernel->pairs, error) ||
        !read_place(kernel, &at, error))
        return false;
    while (scan_key(&at, "warp"))
        if (!read_warp(kernel, at, error) || !read_line_of_block(kernel, &at, error))
            return false;

    uint32_t count;
    if (line_find_mask(at, &count))
        return fail_input(error, kernel->input, "there are more instructions than the last \"insts\" line promises");
    if (!scan_text(&at, "#END_TB"))
        return fail_expected(error, at, "\"warp = \" or #END_TB") || fail_here(kernel, error);
    return (*block = builder_end_block(kernel->builder, &kernel->place, error));
}

/* A line that is cut may still read as a whole one. */
static bool check_raw_ending(const struct kernel *kernel, struct step last, ww_error *error)
{
    const struct input *input = kernel->input;
    const char *opcode = code_instruction(kernel->launch->code, last.instruction)->opcode;
    return !input->was_unended || strncmp(opcode, "EXIT", strlen("EXIT")) == 0 ||
           fail_input(error, input, "the file ends inside a line, before the kernel's EXIT; it is cut short");
}

static bool group_raw_lines(struct kernel *kernel, ww_error *error)
{
    struct execution execution = {0};
    for (struct line line; read_line(kernel, &line, error);) {
        if (!line.text)
            return check_raw_ending(kernel, execution.step, error) && grouper_finish(&kernel->grouper, false, error) &&
                   grouper_begin_pass(&kernel->grouper, &kernel->pass, error);
        if (!parse_instruction(kernel, line.text, &execution, error) ||
            !grouper_add(&kernel->grouper, &kernel->place, kernel->warp, &execution, error))
            return false;
    }
    return false;
}

bool kernel_next_block(struct open_launch *launch, struct held_block **block, ww_error *error)
{
    struct kernel *kernel = launch->state;
    *block = NULL;
    line_cache_use(kernel->cache, launch->code, launch->dialect);
    if (!kernel->is_raw)
        return (kernel->crew ? crew_next_block : kernel_read_block)(kernel, block, error);
    return (kernel->pass.grouper || group_raw_lines(kernel, error)) &&
           grouper_next_block(&kernel->pass, kernel->builder, launch->code, launch_warp_count(&launch->launch),
                              kernel->pairs, block, error);
}

/* The line after the header tells the three forms apart. */
static bool find_form(struct kernel *kernel, const struct span *file, ww_error *error)
{
    const bool is_tracez = kernel->input->next < kernel->input->end && *kernel->input->next == '\0';
    if (is_tracez) {
        const uint64_t header_lines = kernel->input->line_number;
        input_close(kernel->input);
        if (!(kernel->input = kernel->file = tracez_open(file, error)))
            return false;
        kernel->input->line_number = header_lines;
    }
    if (!input_fill(kernel->input, error))
        return false;
    const char *at = kernel->input->next;
    if (at == kernel->input->end)
        return fail_input(error, kernel->input,
                          "no instruction follows the header: the file is cut short, or nothing was traced");
    kernel->launch->is_raw = kernel->is_raw = !is_tracez && !scan_text(&at, "#BEGIN_TB");
    return true;
}

bool kernel_open(struct open_launch *launch, const struct span *file, uint64_t *hash, struct line_cache *cache,
                 struct crew *crew, ww_error *error)
{
    struct trace *trace = launch->trace;
    struct kernel *kernel = launch->state = calloc(1, sizeof *kernel);
    if (!kernel)
        return fail_memory(error);
    kernel->launch = launch;
    kernel->builder = &trace->builder;
    kernel->cache = cache;
    kernel->crew = crew;
    kernel->spill.abandoned = &trace->abandoned;
    kernel->grouper.spill = &kernel->spill;
    launch->launch.file = file->name;

    if (!(kernel->input = kernel->file = input_open_span(file, hash, error)) ||
        !header_read(launch, kernel->input, error))
        return false;
    if (!launch->header.count && kernel->input->next == kernel->input->end)
        return fail_at(error, file->name, 0, "the file is empty: nothing was traced");
    if (!launch->header.count)
        return fail_at(error, file->name, 1, "a kernel's trace starts with \"-kernel name = ...\", " READABLE_FORMS);
    if (!header_parse(launch, error) || !find_form(kernel, file, error))
        return false;
    return !trace->options.keeps_notes || (kernel->speller = speller_create(launch->dialect, launch->code, error));
}

void kernel_close(void *state)
{
    struct kernel *kernel = state;
    input_close(kernel->file);
    shift_free(kernel->shift);
    speller_free(kernel->speller);
    grouper_end_pass(&kernel->pass);
    grouper_free(&kernel->grouper);
    spill_close(&kernel->spill);
    free(kernel);
}
