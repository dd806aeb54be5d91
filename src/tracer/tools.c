/* Finding and running the programs of the CUDA toolkit. */
#include "tracer/tools.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_BYTES = 1 << 16 };

struct path path_join(const char *folder, const char *name)
{
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

static bool find_in(const char *folder, const char *name, char path[PATH_MAX])
{
    char real[PATH_MAX];
    struct stat status;
    return realpath(folder, real) && snprintf(path, PATH_MAX, "%s/%s", real, name) < PATH_MAX &&
           stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

bool find_on_path(const char *name, char path[PATH_MAX])
{
    for (const char *next = getenv("PATH"); next && *next; next += strspn(next, ":")) {
        char folder[PATH_MAX];
        const size_t length = strcspn(next, ":");
        snprintf(folder, sizeof folder, "%.*s", (int)length, next);
        if (find_in(folder, name, path))
            return true;
        next += length;
    }
    return false;
}

bool tool_find(const char *name, char path[PATH_MAX], ww_error *error)
{
    char nvcc[PATH_MAX];
    if (find_on_path(name, path))
        return true;
    if (find_on_path("nvcc", path) && realpath(path, nvcc)) {
        *strrchr(nvcc, '/') = '\0';
        if (find_in(nvcc, name, path))
            return true;
    }
    return fail(error,
                "%s is not on PATH; add the CUDA toolkit's bin folder, or install it with "
                "`micromamba install -c conda-forge cuda-nvcc cuda-cuobjdump cuda-nvdisasm`",
                name);
}

bool read_to_end(int descriptor, byte_array *bytes)
{
    for (ssize_t count = 1; count;) {
        if (!array_reserve(bytes, bytes->count + READ_BYTES + 1))
            return false;
        count = read(descriptor, bytes->items + bytes->count, READ_BYTES);
        if (count < 0 && errno != EINTR)
            return false;
        bytes->count += count < 0 ? 0 : (size_t)count;
        bytes->items[bytes->count] = '\0';
    }
    return true;
}

bool read_whole(const char *path, byte_array *bytes)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    const bool read = read_to_end(descriptor, bytes);
    close(descriptor);
    return read;
}

bool write_whole(const char *path, const void *bytes, size_t count, ww_error *error)
{
    FILE *stream = fopen(path, "we");
    if (!stream)
        return fail_errno(error, path);
    const bool written = fwrite(bytes, 1, count, stream) == count;
    return (fclose(stream) == 0 && written) || fail_errno(error, path);
}

/* The tools need nothing of the environment, and are not to load the stand-in library. */
static bool run_into(const char *const *arguments, const char *folder, int output, int complaints, int *status)
{
    char *const environment[] = {NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, complaints, STDERR_FILENO);
    if (folder)
        posix_spawn_file_actions_addchdir_np(&actions, folder);
    pid_t child;
    errno = posix_spawn(&child, arguments[0], &actions, NULL, (char *const *)arguments, environment);
    posix_spawn_file_actions_destroy(&actions);
    if (errno)
        return false;
    while (waitpid(child, status, 0) < 0 && errno == EINTR)
        continue;
    return true;
}

char *tool_run(const char *const *arguments, const char *folder, ww_error *error)
{
    const int output = memfd_create("output", MFD_CLOEXEC), complaints = memfd_create("complaints", MFD_CLOEXEC);
    int status = 0;
    byte_array text = {0};
    const bool ran = output >= 0 && complaints >= 0 && run_into(arguments, folder, output, complaints, &status);
    const int wanted = status ? complaints : output;
    const bool is_read = ran && lseek(wanted, 0, SEEK_SET) == 0 && read_to_end(wanted, &text);
    if (!is_read)
        fail_errno(error, arguments[0]);
    else if (status)
        fail_at(error, arguments[0], 0, "failed: %.*s", (int)strcspn(text.items, "\n"), text.items);
    if (output >= 0)
        close(output);
    if (complaints >= 0)
        close(complaints);
    if (!is_read || status)
        array_free(&text);
    return text.items;
}
