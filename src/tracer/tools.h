/* Finding and running the programs of the CUDA toolkit. */
#ifndef TRACER_TOOLS_H
#define TRACER_TOOLS_H

#include "base/bytes.h"
#include "base/error.h"
#include <limits.h>
#include <sys/types.h>

/* Looks on PATH, and then beside the nvcc that is on it. Gives an absolute path, or says how to install the tool. */
bool tool_find(const char *name, char path[PATH_MAX], ww_error *error);

/* The same on PATH alone, without an error. */
bool find_on_path(const char *name, char path[PATH_MAX]);

/* Runs a tool in a folder, which may be NULL. `arguments` start with its path and end with NULL. Gives what it printed,
 * to be freed; or NULL, with its first complaint as the error. */
char *tool_run(const char *const *arguments, const char *folder, ww_error *error);

/* Adds all that is left to read, and a NUL that is not counted. False with errno set. */
bool read_to_end(int descriptor, byte_array *bytes);

/* The same for a file. */
bool read_whole(const char *path, byte_array *bytes);
bool write_whole(const char *path, const void *bytes, size_t count, ww_error *error);

struct path {
    char text[2 * PATH_MAX];
};

struct path path_join(const char *folder, const char *name);

#endif
