/* The stand-in's job, lock and trace, and how it ends. */
#include "tracer/runtime/session.h"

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
} session;

void stop(const char *format, ...)
{
    char message[sizeof(ww_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    session_flush_printed();
    fflush(stdout);
    ww_error error;
    if (!session.folder ||
        !write_whole(path_join(session.folder, JOB_ERROR_FILE).text, message, strlen(message), &error))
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
    if (session.warning_count++ >= MOST_WARNINGS)
        return;
    FILE *stream = fopen(path_join(session.folder, JOB_WARNINGS_FILE).text, "ae");
    if (!stream)
        stop("%s: %m", session.folder);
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
    need_memory((session.folder = strdup(folder)));
    if (bytes.count != sizeof session.job || strcmp(bytes.items, WW_VERSION) != 0)
        stop("libwarpwatt-cuda.so is of another release than this warpwatt; build or install it again");
    memcpy(&session.job, bytes.items, sizeof session.job);
    array_free(&bytes);
    ww_error error;
    stop_unless((session.selection = selection_parse(session.job.kernels, &error)), &error);
}

bool session_enter(void)
{
    pthread_mutex_lock(&lock);
    if (!session.folder)
        read_job();
    return true;
}

void session_leave(const bool *entered)
{
    (void)entered;
    pthread_mutex_unlock(&lock);
}

const struct job *session_job(void)
{
    return &session.job;
}

struct path session_scratch_folder(void)
{
    struct path folder = path_join(session.folder, "XXXXXX");
    if (!mkdtemp(folder.text))
        stop("%s: %m", session.folder);
    return folder;
}

bool session_traces(uint64_t position, const char *kernel, const char *range)
{
    return selection_matches(session.selection, position, &(struct launch){.name = kernel, .range = range});
}

static bool make_file(const char *name)
{
    const int descriptor = open(path_join(session.folder, name).text, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600);
    if (descriptor < 0 && errno != EEXIST)
        stop("%s: %m", session.folder);
    return descriptor >= 0 && close(descriptor) == 0;
}

static void open_capture(void)
{
    if (!make_file(JOB_CLAIM_FILE))
        stop("a second process launches kernels, and a trace is of one; trace each program on its own");
    if (!(session.stream = fopen(session.job.output, "we")))
        stop("%s: %m", session.job.output_name);
    setbuf(session.stream, NULL); /* or a forked child would write the buffer again */
    session.writer = getpid();
    ww_error error;
    stop_unless((session.capture = capture_open(session.stream, session.job.output_name, &error)), &error);
}

struct capture *session_capture(void)
{
    if (session.writer != getpid())
        open_capture();
    if (!session.capture)
        stop("a kernel was launched while the program was ending, after its trace was closed");
    ww_error error;
    for (const struct copy *copy = session.copies.items; session.copies.count; copy++, session.copies.count--)
        stop_unless(capture_copy(session.capture, copy->address, copy->bytes, &error), &error);
    return session.capture;
}

void session_note_copy(uint64_t address, uint64_t bytes)
{
    need_memory(array_push(&session.copies, (struct copy){address, bytes}));
}

void session_flush_printed(void)
{
    if (session.printed.count)
        fwrite(session.printed.items, 1, session.printed.count, stdout);
    session.printed.count = 0;
}

void session_print(void *context, const char *text, size_t length)
{
    (void)context;
    need_memory(bytes_append(&session.printed, text, length));
    if (session.printed.count > MOST_PRINTED_BYTES)
        session_flush_printed();
}

/* This runs after the program's own destructors, which may still call CUDA. */
__attribute__((destructor)) static void finish(void)
{
    if (!session.folder || (session.writer && session.writer != getpid()))
        return;
    ENTER();
    session_flush_printed();
    if (!session.capture)
        return;
    ww_error error;
    stop_unless(capture_finish(session.capture, &error), &error);
    if (fclose(session.stream) != 0)
        stop("%s: %m", session.job.output_name);
    capture_free(session.capture);
    session.capture = NULL;
    make_file(JOB_DONE_FILE);
}
