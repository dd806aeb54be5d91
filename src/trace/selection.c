/* A choice of launches by position and by name. */
#include "trace/selection.h"

#include "base/arena.h"
#include "base/array.h"
#include "base/demangle.h"
#include "base/error.h"
#include <ctype.h>
#include <string.h>
#include <strings.h>

struct range {
    uint64_t first, last;
};

struct selection {
    ARRAY(struct range) ranges;
    ARRAY(const char *) names;
    bool names_gpu;
    uint64_t gpu;
    struct arena arena;
};

static bool add_range(struct selection *selection, const char *item, ww_error *error)
{
    char *rest;
    struct range range = {.first = strtoull(item, &rest, 10)};
    range.last = range.first;
    rest += strspn(rest, " ");
    if (*rest == '-') {
        rest += 1 + strspn(rest + 1, " ");
        range.last = isdigit((unsigned char)*rest) ? strtoull(rest, &rest, 10) : UINT64_MAX;
    }
    if (*rest || *item == '-' || range.first == 0 || range.last < range.first)
        return fail(error, "cannot choose kernels \"%s\": launches count from 1, as in 3, 2-5 or 7-", item);
    return array_push(&selection->ranges, range) || fail_memory(error);
}

static bool add_gpu(struct selection *selection, const char *number, ww_error *error)
{
    if (selection->names_gpu || !*number || number[strspn(number, "0123456789")])
        return fail(error, "cannot choose the kernels of gpu=%s: give one GPU's number, as in gpu=0", number);
    selection->names_gpu = true;
    selection->gpu = strtoull(number, NULL, 10);
    return true;
}

static bool add_item(struct selection *selection, const char *text, size_t length, ww_error *error)
{
    while (length && *text == ' ')
        text++, length--;
    while (length && text[length - 1] == ' ')
        length--;
    if (!length)
        return true;
    const char *item = arena_copy(&selection->arena, text, length);
    if (item && strspn(item, "0123456789- ") == length)
        return add_range(selection, item, error);
    if (item && strncasecmp(item, "gpu=", strlen("gpu=")) == 0)
        return add_gpu(selection, item + strlen("gpu="), error);
    return (item && array_push(&selection->names, item)) || fail_memory(error);
}

/* A comma between a name's brackets belongs to the name. */
static size_t item_length(const char *text)
{
    size_t length = 0;
    for (int depth = 0; text[length] && (text[length] != ',' || depth > 0); length++)
        depth += (text[length] == '<' || text[length] == '(') - (text[length] == '>' || text[length] == ')');
    return length;
}

static bool add_items(struct selection *selection, const char *text, ww_error *error)
{
    while (*text) {
        const size_t length = item_length(text);
        if (!add_item(selection, text, length, error))
            return false;
        text += length + (text[length] == ',');
    }
    if (selection->ranges.count || selection->names.count)
        return true;
    return selection->names_gpu
               ? add_range(selection, "1-", error)
               : fail(error,
                      "the choice of kernels is empty; give numbers, ranges or parts of names, as in 1,4-9,gemm");
}

struct selection *selection_parse(const char *text, ww_error *error)
{
    struct selection *selection = calloc(1, sizeof *selection);
    if (!selection)
        return fail_memory(error), NULL;
    if (!add_items(selection, text ? text : "1-", error))
        return selection_free(selection), NULL;
    return selection;
}

void selection_free(struct selection *selection)
{
    if (!selection)
        return;
    array_free(&selection->ranges);
    array_free(&selection->names);
    arena_free(&selection->arena);
    free(selection);
}

static bool is_in_a_range(const struct selection *selection, uint64_t position)
{
    for (size_t i = 0; i < selection->ranges.count; i++)
        if (selection->ranges.items[i].first <= position && position <= selection->ranges.items[i].last)
            return true;
    return false;
}

bool selection_matches(const struct selection *selection, uint64_t position, const struct launch *launch)
{
    if (selection->names_gpu && launch->gpu != selection->gpu)
        return false;
    const char *name = launch->name;
    bool matches = is_in_a_range(selection, position);
    if (matches || !selection->names.count)
        return matches;
    char *plain = demangle(name, true);
    for (size_t i = 0; i < selection->names.count && !matches; i++)
        matches = strstr(name, selection->names.items[i]) || (plain && strstr(plain, selection->names.items[i]));
    free(plain);
    return matches;
}

bool selection_may_match(const struct selection *selection, uint64_t position)
{
    return selection->names.count || is_in_a_range(selection, position);
}
