/* The stack of open ranges, and its path. */
#include "ranges/ranges.h"

#include <string.h>

static size_t path_length(const struct nesting *nesting, size_t depth)
{
    return depth ? nesting->open.items[depth - 1].path_length : 0;
}

void nesting_advance(struct nesting *nesting, double moment)
{
    while (nesting->open.count && nesting->open.items[nesting->open.count - 1].end <= moment)
        nesting->open.count--;
    nesting->path[path_length(nesting, nesting->open.count)] = '\0';
}

bool nesting_open(struct nesting *nesting, const char *name, double end, const char *file, ww_error *error)
{
    size_t length = path_length(nesting, nesting->open.count);
    const char *slash = strrchr(nesting->path, '/');
    if (*name && strcmp(slash ? slash + 1 : nesting->path, name) != 0) {
        length += (size_t)snprintf(nesting->path + length, MOST_PATH_BYTES - length, "%s%s", length ? "/" : "", name);
        if (length >= MOST_PATH_BYTES)
            return fail_at(error, file, 0, "the names of the ranges around '%.40s' take more than %d bytes", name,
                           MOST_PATH_BYTES - 1);
    }
    return array_push(&nesting->open, (struct open_range){end, length}) || fail_memory(error);
}

void range_file_free(struct range_file *file)
{
    intern_free(&file->texts);
    array_free(&file->listed);
    array_free(&file->profiled);
}
