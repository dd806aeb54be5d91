/* Output files that appear whole or not at all: written beside their place, then renamed. */
#include "base/file.h"

#include "base/error.h"
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct output_file {
    FILE *stream;
    char path[PATH_MAX];
    char draft[PATH_MAX + 32]; /* empty for a pipe or a device, which is written in place */
};

static bool is_database(const char *path)
{
    static const char magic[] = "SQLite format 3";
    char start[sizeof magic] = "";
    struct stat status;
    const int file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return false;
    const bool matches = read(file, start, sizeof start) == sizeof start && memcmp(start, magic, sizeof magic) == 0;
    close(file);
    return matches;
}

/* A database's newest rows may be in the log beside it. */
static bool is_beside_database(const char *path)
{
    const char *suffix = strrchr(path, '-');
    if (!suffix || (strcmp(suffix, "-wal") != 0 && strcmp(suffix, "-shm") != 0 && strcmp(suffix, "-journal") != 0))
        return false;
    char database[PATH_MAX];
    snprintf(database, sizeof database, "%.*s", (int)(suffix - path), path);
    return is_database(database);
}

/* Renaming would replace even a file that cannot be written. */
static bool check_replaceable(const char *path, ww_error *error)
{
    if (is_database(path) || is_beside_database(path))
        return fail_at(error, path, 0, "this file holds a database; choose another for the output, or remove it");
    return !file_is_protected(path) ||
           fail_at(error, path, 0, "this file is write-protected; choose another for the output");
}

struct output_file *output_file_create(const char *path, ww_error *error)
{
    if (!check_replaceable(path, error))
        return NULL;
    struct output_file *file = calloc(1, sizeof *file);
    if (!file)
        return fail_memory(error), NULL;
    if (!realpath(path, file->path)) /* a link's target is replaced, not the link */
        snprintf(file->path, sizeof file->path, "%s", path);

    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (!exists || S_ISREG(old.st_mode))
        snprintf(file->draft, sizeof file->draft, "%s.%d.part", file->path, gettid());
    file->stream = fopen(*file->draft ? file->draft : path, "we");
    if (!file->stream) {
        fail_errno(error, path);
        free(file);
        return NULL;
    }
    if (exists && *file->draft)
        fchmod(fileno(file->stream), old.st_mode);
    return file;
}

FILE *output_file_stream(const struct output_file *file)
{
    return file->stream;
}

bool output_file_keep(struct output_file *file, ww_error *error)
{
    bool kept = fflush(file->stream) == 0 && !ferror(file->stream);
    if (kept && *file->draft)
        kept = fsync(fileno(file->stream)) == 0 && rename(file->draft, file->path) == 0;
    if (!kept)
        fail_errno(error, file->path);
    output_file_discard(file);
    return kept;
}

void output_file_discard(struct output_file *file)
{
    if (!file)
        return;
    fclose(file->stream);
    if (*file->draft)
        unlink(file->draft);
    free(file);
}
