/* SQLite gives the side files the database's own permissions. Those of a read-only database therefore outlive the
 * program that made them, and block every writer even after the database is made writable. */
#include "store/side_files.h"

#include "base/file.h"
#include "base/numbers.h"
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

struct file_name {
    char text[PATH_MAX + sizeof "-wal"];
};

/* They lie beside a link's target. */
static struct file_name name_with(const char *path, const char *suffix)
{
    char target[PATH_MAX];
    struct file_name name;
    snprintf(name.text, sizeof name.text, "%s%s", realpath(path, target) ? target : path, suffix);
    return name;
}

bool folder_is_writable(const char *path)
{
    struct file_name name = name_with(path, "");
    return access(dirname(name.text), W_OK) == 0;
}

static bool disk_is_full(const char *path)
{
    enum { LOG_INDEX_BYTES = 32768 };
    struct statvfs disk;
    return statvfs(path, &disk) == 0 && disk.f_blocks && disk.f_bavail * disk.f_frsize < LOG_INDEX_BYTES;
}

bool side_files_are_impossible(const char *path)
{
    struct stat log;
    if (stat(name_with(path, "-wal").text, &log) == 0)
        return log.st_size == 0 && disk_is_full(path);
    return file_is_protected(path) || !folder_is_writable(path) || disk_is_full(path);
}

bool side_files_prepare_for_writing(const char *path, ww_error *error)
{
    static const char *const suffixes[] = {"-wal", "-shm"};
    struct stat database;
    if (stat(path, &database) != 0)
        return true;
    if (file_is_protected(path) || !folder_is_writable(path))
        return fail_at(error, path, 0, "the database%s is read-only; name another with --db",
                       file_is_protected(path) ? "" : "'s folder");
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        const struct file_name side = name_with(path, suffixes[i]);
        if (file_is_protected(side.text) && chmod(side.text, database.st_mode) != 0)
            return fail_at(error, side.text, 0, "another user's file keeps the database from being written");
    }
    return true;
}
