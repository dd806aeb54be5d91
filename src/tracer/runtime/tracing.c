/* The stand-in's job, lock and trace, and how it ends. */
#include "tracer/runtime/tracing.h"

#include "trace/selection.h"
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <unistd.h>

enum { MOST_WARNINGS = 10, MOST_PRINTED_BYTES = 1 << 20 };

struct copy {
    uint64_t address, bytes;
};

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static struct {
    const char *folder;
    struct job job;
    struct selection *selection;
    pid_t writer; /* the process that opened the trace */
    FILE *stream;
    struct capture *capture;
    ARRAY(struct copy) copies; /* since the last traced launch */
    byte_array printed;
    uint32_t warning_count;
} tracing;

void stop(const char *format, ...)
{
    char message[sizeof(ww_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    tracing_flush_printed();
    fflush(stdout);
    ww_error error = {0};
    if (!tracing.folder ||
        !write_whole(path_join(tracing.folder, JOB_ERROR_FILE).text, message, strlen(message), &error))
        fprintf(stderr, "warpwatt: %s\n", message);
    _exit(EXIT_FAILURE);
}

void stop_unless(bool succeeded, const ww_error *error)
{
    if (!succeeded)
        stop("%s", error->message);
}

void need_memory(bool got)
{
    if (!got)
        stop("out of memory");
}

void *new_zeroed(size_t bytes)
{
    void *memory = calloc(1, bytes + !bytes);
    need_memory(memory);
    return memory;
}

void warn(const char *format, ...)
{
    if (tracing.warning_count++ >= MOST_WARNINGS)
        return;
    FILE *stream = fopen(path_join(tracing.folder, JOB_WARNINGS_FILE).text, "ae");
    if (!stream)
        stop("%s: %m", tracing.folder);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stream, format, arguments);
    va_end(arguments);
    fputc('\n', stream);
    fclose(stream);
}

static void read_job(void)
{
    const char *folder = getenv(JOB_VARIABLE);
    byte_array bytes = {0};
    if (!folder || !read_whole(path_join(folder, JOB_FILE).text, &bytes))
        stop("this library stands in for CUDA only while `warpwatt trace` runs the program");
    need_memory((tracing.folder = strdup(folder)));
    if (bytes.count != sizeof tracing.job || strcmp(bytes.items, WW_VERSION) != 0)
        stop("libwarpwatt-cuda.so is of another release than this warpwatt; build or install it again");
    memcpy(&tracing.job, bytes.items, sizeof tracing.job);
    array_free(&bytes);
    ww_error error = {0};
    stop_unless((tracing.selection = selection_parse(tracing.job.kernels, &error)), &error);
}

bool tracing_enter(void)
{
    pthread_mutex_lock(&lock);
    if (!tracing.folder)
        read_job();
    return true;
}

void tracing_leave(const bool *entered)
{
    (void)entered;
    pthread_mutex_unlock(&lock);
}

const struct job *tracing_job(void)
{
    return &tracing.job;
}

struct path tracing_scratch_folder(void)
{
    struct path folder = path_join(tracing.folder, "XXXXXX");
    if (!mkdtemp(folder.text))
        stop("%s: %m", tracing.folder);
    return folder;
}

bool tracing_traces(uint64_t position, const char *kernel, const char *range)
{
    return selection_matches(tracing.selection, position, &(struct launch){.name = kernel, .range = range});
}

static bool make_file(const char *name)
{
    const int descriptor = open(path_join(tracing.folder, name).text, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600);
    if (descriptor < 0 && errno != EEXIST)
        stop("%s: %m", tracing.folder);
    return descriptor >= 0 && close(descriptor) == 0;
}

static void open_capture(void)
{
    if (!make_file(JOB_CLAIM_FILE))
        stop("a second process launches kernels, and a trace is of one; trace each program on its own");
    if (!(tracing.stream = fopen(tracing.job.output, "we")))
        stop("%s: %m", tracing.job.output_name);
    setbuf(tracing.stream, NULL); /* or a forked child would write the buffer again */
    tracing.writer = getpid();
    ww_error error = {0};
    stop_unless((tracing.capture = capture_open(tracing.stream, tracing.job.output_name, &error)), &error);
}

struct capture *tracing_capture(void)
{
    if (tracing.writer != getpid())
        open_capture();
    if (!tracing.capture)
        stop("a kernel was launched while the program was ending, after its trace was closed");
    ww_error error = {0};
    for (const struct copy *copy = tracing.copies.items; tracing.copies.count; copy++, tracing.copies.count--)
        stop_unless(capture_copy(tracing.capture, copy->address, copy->bytes, &error), &error);
    return tracing.capture;
}

void tracing_note_copy(uint64_t address, uint64_t bytes)
{
    need_memory(array_push(&tracing.copies, (struct copy){address, bytes}));
}

void tracing_flush_printed(void)
{
    if (tracing.printed.count)
        fwrite(tracing.printed.items, 1, tracing.printed.count, stdout);
    tracing.printed.count = 0;
}

void tracing_print(void *context, const char *text, size_t length)
{
    (void)context;
    need_memory(bytes_append(&tracing.printed, text, length));
    if (tracing.printed.count > MOST_PRINTED_BYTES)
        tracing_flush_printed();
}

/* This runs after the program's own destructors, which may still call CUDA. */
__attribute__((destructor)) static void finish(void)
{
    if (!tracing.folder || (tracing.writer && tracing.writer != getpid()))
        return;
    ENTER();
    tracing_flush_printed();
    if (!tracing.capture)
        return;
    ww_error error = {0};
    stop_unless(capture_finish(tracing.capture, &error), &error);
    if (fclose(tracing.stream) != 0)
        stop("%s: %m", tracing.job.output_name);
    capture_free(tracing.capture);
    tracing.capture = NULL;
    make_file(JOB_DONE_FILE);
}
