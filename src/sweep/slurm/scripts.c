/* Writes the job scripts, and each task's file of points. */
#include "sweep/slurm/scripts.h"

#include "base/error.h"
#include "base/escape.h"
#include "base/file.h"
#include <csv.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

struct output_file *submission_create(const struct submission *submission, const char *name, ww_error *error)
{
    char path[PATH_MAX + NAME_MAX];
    snprintf(path, sizeof path, "%s/%s", submission->folder, name);
    return output_file_create(path, error);
}

static void print_cell(FILE *stream, const char *text)
{
    putc(',', stream);
    if (text)
        csv_fwrite(stream, text, strlen(text));
}

static void print_point(FILE *stream, const struct space *space, const struct point *point)
{
    struct design design;
    space_design(space, point->number, &design);
    csv_fwrite(stream, design.trace, strlen(design.trace));
    print_cell(stream, design.model);
    print_cell(stream, design.name);
    for (size_t key = 0, setting = 0; key < space->key_count; key++) {
        const bool is_set = setting < design.setting_count && design.settings[setting].parameter == space->keys[key];
        print_cell(stream, is_set ? design.settings[setting++].value : NULL);
    }
    putc('\n', stream);
}

static bool write_points(const struct submission *submission, uint32_t task, ww_error *error)
{
    char name[32];
    snprintf(name, sizeof name, "task-%u.csv", task);
    struct output_file *file = submission_create(submission, name, error);
    if (!file)
        return false;
    FILE *stream = output_file_stream(file);
    const struct space *space = &submission->sweep->space;
    fputs("trace,model,design", stream);
    for (size_t key = 0; key < space->key_count; key++)
        fprintf(stream, ",%s", space->keys[key]->name);
    putc('\n', stream);
    for (size_t group = task; group < submission->group_count; group += submission->tasks)
        for (size_t i = 0; i < submission->groups[group].count; i++)
            print_point(stream, space, &submission->groups[group].points[i]);
    return output_file_keep(file, error);
}

static void print_word(FILE *stream, const char *before, const char *word)
{
    fputs(before, stream);
    escape_shell(stream, word);
}

static void print_replay_options(FILE *stream, const ww_run_options *run)
{
    if (run->kernels)
        print_word(stream, " --kernels=", run->kernels);
    fprintf(stream, "%s%s", run->warm_up ? " --warm-up" : "", run->overlap ? " --overlap" : "");
    fputs(run->keep_whole_kernels ? " --keep-whole-kernels" : "", stream);
    if (run->tolerance_percent > 0) {
        char percent[REAL_TEXT_BYTES];
        format_real(percent, run->tolerance_percent, 0);
        fprintf(stream, " --tolerance=%s", percent);
    }
    if (run->repeat > 1)
        fprintf(stream, " --repeat=%u", run->repeat);
    if (run->interval_cycles == WW_INTERVAL_KERNEL)
        fputs(" --interval=kernel", stream);
    else if (run->interval_cycles)
        fprintf(stream, " --interval=%" PRIu64, run->interval_cycles);
}

/* The tasks load a copy, so that the plug-in can be built again while they wait. */
static bool pass_plugin(const struct submission *submission, size_t index, FILE *script, ww_error *error)
{
    char name[32], bytes[4096];
    snprintf(name, sizeof name, "plugin-%zu.so", index + 1);
    const char *path = submission->sweep->options.plugins.paths[index];
    FILE *original = fopen(path, "rbe");
    if (!original)
        return fail_errno(error, path);
    struct output_file *copy = submission_create(submission, name, error);
    for (size_t count; copy && (count = fread(bytes, 1, sizeof bytes, original));)
        fwrite(bytes, 1, count, output_file_stream(copy));
    fclose(original);
    print_word(script, " --plugin=", submission->folder);
    fprintf(script, "/%s", name);
    return copy && output_file_keep(copy, error);
}

/* Each script has a command before any text of the user's, since sbatch reads #SBATCH lines only up to the first. */
static bool write_task_script(const struct submission *submission, ww_error *error)
{
    char here[PATH_MAX];
    if (!getcwd(here, sizeof here))
        return fail_errno(error, ".");
    struct output_file *file = submission_create(submission, TASK_SCRIPT, error);
    if (!file)
        return false;
    FILE *stream = output_file_stream(file);
    print_word(stream, "#!/bin/sh\nset -eu\ncd ", here);
    print_word(stream, "\ntask=", submission->folder);
    print_word(stream, "/task-$SLURM_ARRAY_TASK_ID\nexec ", submission->program);
    print_word(stream,
               " sweep --points \"$task.csv\" --db \"$task.db\" --threads \"${SLURM_CPUS_PER_TASK:-1}\" --label=",
               submission->sweep->options.label);
    print_replay_options(stream, &submission->sweep->run);
    for (size_t i = 0; i < submission->sweep->options.plugins.count; i++)
        if (!pass_plugin(submission, i, stream, error))
            return output_file_discard(file), false;
    putc('\n', stream);
    return output_file_keep(file, error);
}

static bool write_merge_script(const struct submission *submission, ww_error *error)
{
    struct output_file *file = submission_create(submission, MERGE_SCRIPT, error);
    if (!file)
        return false;
    FILE *stream = output_file_stream(file);
    print_word(stream, "#!/bin/sh\nset -eu\ncd ", submission->folder);
    print_word(stream, "\nset -- task-*.db\n[ -e \"$1\" ] || exit 0\n", submission->program);
    print_word(stream, " merge \"$@\" --db=", submission->database);
    fputs("\nrm -f task-*.db task-*.db-wal task-*.db-shm\n", stream);
    return output_file_keep(file, error);
}

bool submission_write(const struct submission *submission, ww_error *error)
{
    for (uint32_t task = 0; task < submission->tasks; task++)
        if (!write_points(submission, task, error))
            return false;
    return write_task_script(submission, error) && write_merge_script(submission, error);
}
