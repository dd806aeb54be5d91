/* Compiles a CUDA program if need be, and runs it with the stand-in library in place of NVIDIA's. */
#include <warpwatt/tracer.h>

#include "base/file.h"
#include "base/numbers.h"
#include "base/text.h"
#include "trace/convert.h"
#include "trace/selection.h"
#include "tracer/job.h"
#include "tracer/process.h"
#include "tracer/tools.h"
#include <ftw.h>
#include <sys/wait.h>
#include <unistd.h>

/* Every release from CUDA 11 to 13 compiles for it. */
#define DEFAULT_MODEL "a100"

enum { FIRST_ARCHITECTURE = 70, SIGNAL_STATUS = 128 };

static const char *const library_names[] = {"libcuda.so.1",      "libcuda.so",      "libcudart.so",
                                            "libcudart.so.11.0", "libcudart.so.12", "libcudart.so.13"};

struct tracer {
    const ww_tracer_options *options;
    struct job job;
    bool is_source;
    char folder[PATH_MAX], nvcc[PATH_MAX];
    struct path program;
};

static bool find_program(struct tracer *tracer, ww_error *error)
{
    const char *name = tracer->options->program, *ending = strrchr(name, '.');
    tracer->is_source = ending && strcmp(ending, ".cu") == 0;
    if (tracer->is_source)
        return (access(name, R_OK) == 0 || fail_errno(error, name)) && tool_find("nvcc", tracer->nvcc, error);
    if (!strchr(name, '/') && access(name, F_OK) != 0 && find_on_path(name, tracer->program.text))
        return true;
    snprintf(tracer->program.text, sizeof tracer->program.text, "%s%s", strchr(name, '/') ? "" : "./", name);
    if (access(name, F_OK) != 0)
        return fail_errno(error, name);
    return access(name, X_OK) == 0 || fail_at(error, name, 0, "is neither a program nor a .cu file");
}

/* The newest that the program has machine code for, or 0. */
static uint32_t architecture_of_program(const struct tracer *tracer)
{
    ww_error has_no_code = {0};
    char *list =
        tool_run((const char *[]){tracer->job.cuobjdump, "-lelf", tracer->program.text, NULL}, NULL, &has_no_code);
    uint32_t newest = 0;
    for (const char *next = list; next && (next = strstr(next, ".sm_")); next++)
        newest = max_u32(newest, (uint32_t)strtoul(next + strlen(".sm_"), NULL, 10));
    free(list);
    return newest;
}

static bool choose_model(struct tracer *tracer, ww_error *error)
{
    const ww_tracer_options *options = tracer->options;
    struct ww_model *model = &tracer->job.model;
    const uint32_t architecture = options->model || tracer->is_source ? 0 : architecture_of_program(tracer);
    const bool chosen = architecture >= FIRST_ARCHITECTURE
                            ? model_choose(model, MACHINE_NVIDIA, architecture, options->listener, error)
                            : model_load(model, options->model ? options->model : DEFAULT_MODEL, error);
    if (!chosen)
        return false;
    tracer->job.model_is_built_in = !options->model || strcmp(options->model, model->model_name) == 0;
    return (model->model_machine == MACHINE_NVIDIA && model->model_architecture >= FIRST_ARCHITECTURE) ||
           fail(error,
                "programs can be traced for NVIDIA GPUs from sm_%d on, and %s is not one; choose another --model",
                FIRST_ARCHITECTURE, model->model_name);
}

static bool plan_job(struct tracer *tracer, ww_error *error)
{
    const ww_tracer_options *options = tracer->options;
    struct job *job = &tracer->job;
    const char *kernels = options->kernels ? options->kernels : "1-";
    struct selection *selection = selection_parse(kernels, error);
    if (!selection)
        return false;
    selection_free(selection);
    if (snprintf(job->kernels, sizeof job->kernels, "%s", kernels) >= (int)sizeof job->kernels)
        return fail(error, "the choice of kernels is longer than the limit of %zu bytes", sizeof job->kernels - 1);
    snprintf(job->version, sizeof job->version, "%s", WW_VERSION);
    snprintf(job->output_name, sizeof job->output_name, "%s", options->output);
    return find_program(tracer, error) && tool_find("cuobjdump", job->cuobjdump, error) &&
           tool_find("nvdisasm", job->nvdisasm, error) && choose_model(tracer, error) &&
           convert_check_replaceable(options->output, error);
}

/* The loader splits its lists of paths at spaces and colons. */
static bool make_folder(struct tracer *tracer, ww_error *error)
{
    const char *parent = getenv("TMPDIR");
    if (!parent || *parent != '/' || strpbrk(parent, " :;$"))
        parent = "/tmp";
    snprintf(tracer->folder, sizeof tracer->folder, "%s/warpwatt-XXXXXX", parent);
    return mkdtemp(tracer->folder) || fail_at(error, parent, 0, "cannot make a temporary folder: %m; set TMPDIR");
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

static bool fill_folder(struct tracer *tracer, ww_error *error)
{
    char library[PATH_MAX];
    if (!realpath(tracer->options->stand_in, library))
        return fail_at(error, tracer->options->stand_in, 0, "%m; build or install warpwatt again");
    for (size_t i = 0; i < COUNT_OF(library_names); i++)
        if (symlink(library, path_join(tracer->folder, library_names[i]).text) != 0)
            return fail_errno(error, tracer->folder);
    return write_whole(path_join(tracer->folder, JOB_FILE).text, &tracer->job, sizeof tracer->job, error);
}

static bool check_compiler(const struct tracer *tracer, ww_error *error)
{
    const struct ww_model *model = &tracer->job.model;
    char wanted[32];
    snprintf(wanted, sizeof wanted, "sm_%u\n", model->model_architecture);
    ww_error cannot_say = {0};
    char *known = tool_run((const char *[]){tracer->nvcc, "--list-gpu-code", NULL}, NULL, &cannot_say);
    const bool is_known = !known || strstr(known, wanted);
    free(known);
    return is_known || fail_at(error, tracer->nvcc, 0,
                               "cannot compile for sm_%u, which %s runs; put CUDA 12.8 or 12.9 on PATH, or choose "
                               "another --model",
                               model->model_architecture, model->model_name);
}

static bool compile(struct tracer *tracer, ww_error *error)
{
    const ww_tracer_options *options = tracer->options;
    const uint32_t architecture = tracer->job.model.model_architecture;
    const char *suffix = architecture_suffix(architecture);
    tracer->program = path_join(tracer->folder, "program");
    struct process nvcc = {.path = tracer->nvcc, .speaks_aside = true};
    bool listed = process_argument(&nvcc, "%s", tracer->nvcc) &&
                  process_argument(&nvcc, "-gencode=arch=compute_%u%s,code=sm_%u%s", architecture, suffix, architecture,
                                   suffix) &&
                  process_argument(&nvcc, "-o=%s", tracer->program.text) &&
                  process_argument(&nvcc, "%s%s", *options->program == '-' ? "./" : "", options->program) &&
                  process_words(&nvcc, "-lineinfo -cudart=shared -lcuda -Wno-deprecated-gpu-targets");
    for (size_t i = 0; i < options->nvcc_option_count; i++)
        listed = listed && process_words(&nvcc, options->nvcc_options[i]);
    int status = 0;
    const bool ran = (listed || fail_memory(error)) && process_run(&nvcc, options->listener, &status, error);
    process_free(&nvcc);
    return ran &&
           (!status || fail_at(error, options->program, 0, "nvcc could not compile it; --nvcc gives it options"));
}

static bool run(struct tracer *tracer, int *status, ww_error *error)
{
    const ww_tracer_options *options = tracer->options;
    const struct path library = path_join(tracer->folder, library_names[0]);
    struct process program = {.path = tracer->program.text};
    const int name_length = (int)(strlen(options->program) - (tracer->is_source ? strlen(".cu") : 0));
    bool listed = process_argument(&program, "%.*s", name_length, options->program) &&
                  process_set(&program, JOB_VARIABLE, tracer->folder) &&
                  process_set(&program, "NVTX_INJECTION64_PATH", library.text) &&
                  process_prepend(&program, "LD_PRELOAD", library.text) &&
                  process_prepend(&program, "LD_LIBRARY_PATH", tracer->folder);
    for (size_t i = 0; i < options->argument_count; i++)
        listed = listed && process_argument(&program, "%s", options->arguments[i]);
    const bool ran = (listed || fail_memory(error)) && process_run(&program, options->listener, status, error);
    process_free(&program);
    return ran;
}

static bool has_file(const struct tracer *tracer, const char *name)
{
    return access(path_join(tracer->folder, name).text, F_OK) == 0;
}

static void pass_on_warnings(const struct tracer *tracer)
{
    byte_array text = {0};
    if (read_whole(path_join(tracer->folder, JOB_WARNINGS_FILE).text, &text))
        for (struct text_lines lines = text_lines(text.items); text_next_line(&lines);)
            notify_warning(tracer->options->listener, "%.*s", (int)lines.length, lines.start);
    array_free(&text);
}

static bool judge(const struct tracer *tracer, int ending, int *exit_status, ww_error *error)
{
    const char *program = tracer->options->program;
    pass_on_warnings(tracer);
    byte_array cause = {0};
    const bool was_stopped = read_whole(path_join(tracer->folder, JOB_ERROR_FILE).text, &cause);
    if (was_stopped)
        fail(error, "%s", cause.items);
    array_free(&cause);
    if (was_stopped)
        return false;
    *exit_status = WIFSIGNALED(ending) ? SIGNAL_STATUS + WTERMSIG(ending) : WEXITSTATUS(ending);
    if (has_file(tracer, JOB_DONE_FILE))
        return true;
    if (WIFSIGNALED(ending))
        return fail_at(error, program, 0, "was ended by a signal (%s), so no trace was written",
                       strsignal(WTERMSIG(ending)));
    if (has_file(tracer, JOB_CLAIM_FILE))
        return fail_at(error, program, 0, "left by _exit() or exec(), so no trace was written; let it call exit()");
    if (tracer->options->kernels)
        return fail_at(error, program, 0, "launched no kernel that --kernels %s chooses, so no trace was written",
                       tracer->options->kernels);
    return fail_at(error, program, 0, "launched no kernel, so no trace was written");
}

static bool trace_into(struct tracer *tracer, struct output_file *file, int *exit_status, ww_error *error)
{
    snprintf(tracer->job.output, sizeof tracer->job.output, "/proc/%d/fd/%d", getpid(),
             fileno(output_file_stream(file)));
    if (!make_folder(tracer, error))
        return false;
    int ending = 0;
    const bool traced = fill_folder(tracer, error) &&
                        (!tracer->is_source || (check_compiler(tracer, error) && compile(tracer, error))) &&
                        run(tracer, &ending, error) && judge(tracer, ending, exit_status, error);
    nftw(tracer->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return traced;
}

bool ww_trace_program(const ww_tracer_options *options, int *exit_status, ww_error *error)
{
    *exit_status = 0;
    struct tracer *tracer = calloc(1, sizeof *tracer);
    if (!tracer)
        return fail_memory(error);
    tracer->options = options;
    struct output_file *file = plan_job(tracer, error) ? output_file_create(options->output, error) : NULL;
    const bool traced = file && trace_into(tracer, file, exit_status, error);
    free(tracer);
    if (!traced)
        output_file_discard(file);
    return traced && output_file_keep(file, error);
}
