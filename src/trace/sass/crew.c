/* A crew of threads that parse the blocks of a long grouped file side by side. */
#include "trace/sass/crew.h"

#include "base/pool.h"

/* With fewer threads, one reader keeps up with the replay. With more parsers, they only wait for the file. */
enum { LEAST_THREADS = 4, MOST_PARSERS = 8, MOST_PORTIONS = 2 * MOST_PARSERS };

enum {
    SHORT_FILE_LINES = 100000, /* are read alone; they also show most of a kernel's instructions */
    PORTION_BYTES = 256 << 10,
    LONGEST_PORTION_BYTES = 8 << 20, /* a longer block ends the crew's work on its file */
    ROUND_BYTES = 12 << 20,
    PARSER_CACHE_BYTES = 3 << 20,
};

#define BLOCK_START "#BEGIN_TB"

struct parser {
    struct line_cache cache;
    struct builder builder;
};

struct crew {
    struct pool *pool;
    uint32_t parser_count;
    struct parser *parsers[MOST_PARSERS]; /* by worker; each is made when it is first needed */
    struct trace *trace;
};

struct portion {
    byte_array text;
    size_t length; /* the next block's first line follows; SIZE_MAX if the file goes on where the text ends */
    struct block_queue blocks;
    uint64_t block_count;
    size_t parsed_bytes;
    uint64_t parsed_lines;
    enum pairs pairs; /* that the parser went by */
};

struct round {
    struct portion portions[MOST_PORTIONS];
    uint32_t count;
};

/* The crew's work on one file. */
struct shift {
    struct kernel *kernel;
    struct round rounds[2], *parsed, *cut;
    uint32_t next_portion;
    bool is_cut_to_its_end;
    struct portion *portion; /* whose blocks are being handed out, or NULL */
    struct input view;       /* of the rest of it */
    ww_error read_error;
};

struct crew *crew_create(struct trace *trace, uint32_t threads)
{
    ww_error ignored;
    struct crew *crew = threads >= LEAST_THREADS ? calloc(1, sizeof *crew) : NULL;
    if (!crew)
        return NULL;
    crew->trace = trace;
    crew->parser_count = min_u32(threads / 2, MOST_PARSERS);
    crew->pool = pool_create(crew->parser_count, MOST_PORTIONS + 1, &ignored);
    return crew->pool ? crew : (free(crew), NULL);
}

void crew_free(struct crew *crew)
{
    if (!crew)
        return;
    pool_destroy(crew->pool);
    for (uint32_t i = 0; i < crew->parser_count; i++) {
        if (crew->parsers[i]) {
            line_cache_free(&crew->parsers[i]->cache);
            builder_free(&crew->parsers[i]->builder);
        }
        free(crew->parsers[i]);
    }
    free(crew);
}

void shift_free(struct shift *shift)
{
    for (size_t round = 0; shift && round < COUNT_OF(shift->rounds); round++) {
        for (uint32_t i = 0; i < MOST_PORTIONS; i++) {
            array_free(&shift->rounds[round].portions[i].text);
            block_queue_release(&shift->rounds[round].portions[i].blocks);
        }
    }
    free(shift);
}

/* Cutting */

/* The first line in memory that starts a block, or NULL. */
static const char *find_block(const struct input *input)
{
    for (const char *at = input->next; (at = memchr(at, '#', (size_t)(input->end - at))); at++)
        if ((at == input->next || at[-1] == '\n') && strncmp(at, BLOCK_START, strlen(BLOCK_START)) == 0)
            return at;
    return NULL;
}

static bool take_text(struct portion *portion, const char *start, const char *end)
{
    const size_t count = (size_t)(end - start);
    if (!array_reserve(&portion->text, portion->text.count + count + INPUT_SLACK_BYTES))
        return false;
    memset(mempcpy(portion->text.items + portion->text.count, start, count), 0, INPUT_SLACK_BYTES);
    portion->text.count += count;
    return true;
}

/* False if it is the last, whether at the file's end, in a long block or for want of memory. */
static bool cut_portion(struct shift *shift, struct portion *portion)
{
    struct input *file = shift->kernel->file;
    *portion = (struct portion){.text = {portion->text.items, 0, portion->text.capacity}, .length = SIZE_MAX};
    while (portion->text.count < LONGEST_PORTION_BYTES && input_fill(file, &shift->read_error) &&
           file->next < file->end) {
        const char *block = portion->text.count >= PORTION_BYTES ? find_block(file) : NULL;
        const size_t length = portion->text.count + (size_t)(block ? block - file->next : 0);
        if (!take_text(portion, file->next, block ? (const char *)rawmemchr(block, '\n') + 1 : file->end))
            return false;
        file->next = block ? block : file->end;
        if (block)
            return portion->length = length, true;
    }
    return false;
}

static void cut_round(struct shift *shift)
{
    struct round *round = shift->cut;
    const uint32_t most = 2 * shift->kernel->crew->parser_count;
    round->count = 0;
    for (size_t bytes = 0; !shift->is_cut_to_its_end && round->count < most && bytes < ROUND_BYTES; round->count++) {
        shift->is_cut_to_its_end = !cut_portion(shift, &round->portions[round->count]);
        bytes += round->portions[round->count].text.count;
    }
    for (uint32_t i = round->count; i < MOST_PORTIONS; i++)
        array_free(&round->portions[i].text);
}

/* Parsing */

static struct input view_of(const struct kernel *kernel, const struct portion *portion, uint64_t line_number)
{
    static const char nothing[INPUT_SLACK_BYTES];
    char *text = portion->text.items ? portion->text.items : (char *)nothing;
    return (struct input){.name = kernel->launch->launch.file,
                          .line_number = line_number,
                          .next = text + portion->parsed_bytes,
                          .end = text + portion->text.count,
                          .buffer = text,
                          .filled = portion->text.count,
                          .drained = true};
}

/* Passes blank lines and comments. */
static bool has_block(struct kernel *kernel, const struct portion *portion)
{
    return portion->length == SIZE_MAX || kernel_peek(kernel) < portion->text.items + portion->length;
}

static struct parser *parser_of(struct crew *crew, uint32_t worker)
{
    struct parser *parser = crew->parsers[worker];
    if (parser || !(parser = calloc(1, sizeof *parser)))
        return parser;
    parser->cache.codes = &crew->trace->codes;
    parser->cache.sharing = &crew->trace->store.sharing;
    parser->cache.most_bytes = PARSER_CACHE_BYTES;
    parser->cache.adds_no_instruction = parser->builder.spills_nothing = true;
    parser->builder.store = &crew->trace->store;
    return crew->parsers[worker] = parser;
}

static void parse_portion(const struct kernel *own, struct parser *parser, struct portion *portion)
{
    struct input view = view_of(own, portion, 0);
    struct kernel kernel = {.launch = own->launch,
                            .builder = &parser->builder,
                            .cache = &parser->cache,
                            .input = &view,
                            .has_instructions = true,
                            .prefix_numbers = own->prefix_numbers,
                            .pairs = portion->pairs = own->pairs};
    line_cache_use(kernel.cache, own->launch->code, own->launch->dialect);
    ww_error ignored;
    for (struct held_block *block; has_block(&kernel, portion) && kernel_read_block(&kernel, &block, &ignored);) {
        if (kernel.pairs != portion->pairs) {
            block_release(&block->block);
            return;
        }
        block_queue_push(&portion->blocks, block);
        portion->block_count++;
        portion->parsed_bytes = (size_t)(view.next - portion->text.items);
        portion->parsed_lines = view.line_number;
    }
}

static void run_task(void *context, uint32_t worker, uint32_t task)
{
    struct shift *shift = context;
    struct portion *portion = task ? &shift->parsed->portions[task - 1] : NULL;
    struct parser *parser = portion && portion->length != SIZE_MAX ? parser_of(shift->kernel->crew, worker) : NULL;
    if (!portion)
        cut_round(shift);
    else if (parser)
        parse_portion(shift->kernel, parser, portion);
}

/* Handing out */

static void run_round(struct shift *shift)
{
    struct round *done = shift->parsed;
    shift->parsed = shift->cut;
    shift->cut = done;
    shift->next_portion = 0;
    pool_run(shift->kernel->crew->pool, 1 + shift->parsed->count, run_task, shift);
}

/* A parser could not check its blocks against those before them. */
static bool may_follow(const struct kernel *kernel, const struct portion *portion)
{
    const struct dimensions last = kernel->place.id, grid = kernel->launch->launch.grid;
    return portion->pairs == kernel->pairs && memcmp(&portion->blocks.first->place.id, &last, sizeof last) != 0 &&
           (double)(kernel->blocks_read + portion->block_count) <= (double)grid.x * grid.y * grid.z;
}

static void take_up_portion(struct shift *shift)
{
    struct kernel *kernel = shift->kernel;
    const uint64_t line_number = kernel->input->line_number;
    if (shift->next_portion == shift->parsed->count)
        run_round(shift);
    struct portion *portion = shift->portion = &shift->parsed->portions[shift->next_portion++];
    if (portion->blocks.first && may_follow(kernel, portion)) {
        kernel->place = portion->blocks.last->place;
        kernel->blocks_read += portion->block_count;
    } else {
        block_queue_release(&portion->blocks);
        portion->parsed_lines = portion->parsed_bytes = 0;
    }
    shift->view = view_of(kernel, portion, line_number + portion->parsed_lines);
    kernel->input = &shift->view;
    kernel->goes_on_in_file = portion->length == SIZE_MAX;
    kernel->file_error = *shift->read_error.message ? &shift->read_error : NULL;
}

static void start_shift(struct kernel *kernel)
{
    struct shift *shift = kernel->shift = calloc(1, sizeof *shift);
    if (!shift)
        return;
    shift->kernel = kernel;
    shift->parsed = &shift->rounds[0];
    shift->cut = &shift->rounds[1];
    cut_round(shift);
}

bool crew_next_block(struct kernel *kernel, struct held_block **block, ww_error *error)
{
    if (!kernel->shift && kernel->has_instructions && kernel->input->line_number > SHORT_FILE_LINES)
        start_shift(kernel);
    for (struct shift *shift = kernel->shift; shift; take_up_portion(shift)) {
        if (shift->portion && (*block = block_queue_pop(&shift->portion->blocks))) {
            (*block)->block.instruction_count = kernel->launch->code->instruction_count;
            return true;
        }
        if (shift->portion && has_block(kernel, shift->portion))
            break;
    }
    return kernel_read_block(kernel, block, error);
}
