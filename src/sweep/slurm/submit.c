/* Submits what is left of a sweep, and remembers the jobs in the folder's file "jobs". */
#include "base/error.h"
#include "base/file.h"
#include "base/numbers.h"
#include "sweep/slurm/commands.h"
#include "sweep/slurm/scripts.h"
#include <errno.h>
#include <glob.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEFAULT_TASKS = 100 };

#define JOBS_FORMAT(number, name) "array %" number "\nmerge %" number "\ntasks %u\ncluster " name "\n"

struct places {
    char database[PATH_MAX], folder[PATH_MAX + sizeof WW_SLURM_FOLDER_SUFFIX];
};

static bool find_places(struct places *places, const char *database, ww_error *error)
{
    if (!realpath(database, places->database))
        return fail_errno(error, database);
    snprintf(places->folder, sizeof places->folder, "%s" WW_SLURM_FOLDER_SUFFIX, places->database);
    return true;
}

bool ww_slurm_ask(const char *database, ww_slurm_state *state, ww_error *error)
{
    *state = (ww_slurm_state){0};
    struct places places;
    char path[sizeof places.folder + NAME_MAX];
    snprintf(path, sizeof path, "%s" WW_SLURM_FOLDER_SUFFIX "/jobs",
             realpath(database, places.database) ? places.database : database);
    FILE *file = fopen(path, "re");
    if (!file)
        return errno == ENOENT || fail_errno(error, path);
    const bool read = fscanf(file, JOBS_FORMAT(SCNu64, CLUSTER_FORMAT), &state->array_job, &state->merge_job,
                             &state->tasks, state->cluster) >= 3;
    fclose(file);
    return read ? slurm_look_up(state, error) : fail_at(error, path, 0, "it names no jobs; delete it");
}

static bool remember_jobs(const struct submission *submission, const ww_slurm_state *state, ww_error *error)
{
    struct output_file *file = submission_create(submission, "jobs", error);
    if (file)
        fprintf(output_file_stream(file), JOBS_FORMAT(PRIu64, "%s"), state->array_job, state->merge_job, state->tasks,
                state->cluster);
    return file && output_file_keep(file, error);
}

/* The folder's files whose names match, to be freed. */
static glob_t find_files(const char *folder, const char *names)
{
    char pattern[2 * sizeof(struct places)], *end = pattern;
    for (; *folder; folder++)
        end += sprintf(end, strchr("*?[\\", *folder) ? "\\%c" : "%c", *folder);
    sprintf(end, "/%s", names);
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    return found;
}

/* Takes in what earlier tasks left, if their merge job never ran. Their logs stay. */
static bool collect_leftovers(ww_results *results, const char *folder, ww_error *error)
{
    glob_t databases = find_files(folder, "task-*.db"), files = find_files(folder, "task-*.[cd]*");
    ww_merged merged;
    bool collected = !databases.gl_pathc || ww_results_merge(results, (const char *const *)databases.gl_pathv,
                                                             databases.gl_pathc, NULL, &merged, error);
    for (size_t i = 0; collected && i < files.gl_pathc; i++)
        collected = unlink(files.gl_pathv[i]) == 0 || errno == ENOENT || fail_errno(error, files.gl_pathv[i]);
    globfree(&databases);
    globfree(&files);
    return collected;
}

/* Leaves the database closed, for the merge job. */
static bool do_local_part(const ww_sweep *sweep, const char *database, struct places *places, struct work *work,
                          ww_sweep_tally *tally, ww_error *error)
{
    ww_results *results = ww_results_open(database, WW_CREATE, error);
    if (results)
        ww_results_listen(results, sweep->options.listener);
    const bool is_new = access(database, F_OK) != 0;
    const bool done =
        results &&
        (is_new || (find_places(places, database, error) && collect_leftovers(results, places->folder, error))) &&
        work_find(work, sweep, results, tally, error) &&
        work_run(sweep, work->groups.items, work->stored_count, results, tally, error);
    ww_results_close(results);
    return done && find_places(places, database, error);
}

/* The merge waits for the end of every task, however it ends. */
static bool submit_jobs(const struct submission *submission, const ww_slurm_options *options, ww_slurm_state *state,
                        ww_error *error)
{
    char option[64];
    const struct slurm_job array = {submission->folder, TASK_SCRIPT, "task-%a-of-%A.log", option},
                           merge = {submission->folder, MERGE_SCRIPT, "merge-%j.log", option};
    snprintf(option, sizeof option, "--array=0-%u", submission->tasks - 1);
    if (!slurm_submit(options, &array, &state->array_job, state, error))
        return false;
    state->tasks = state->waiting_tasks = submission->tasks;
    snprintf(option, sizeof option, "--dependency=afterany:%" PRIu64, state->array_job);
    state->is_active =
        slurm_submit(options, &merge, &state->merge_job, state, error) && remember_jobs(submission, state, error);
    if (!state->is_active)
        slurm_cancel_array(state);
    return state->is_active;
}

/* An array would make several merge jobs, which would write one database from several machines. */
static bool check_words(const ww_slurm_options *options, ww_error *error)
{
    for (size_t i = 0; i < options->sbatch_word_count; i++)
        if (strncmp(options->sbatch_words[i], "--arr", 5) == 0 || strncmp(options->sbatch_words[i], "-a", 2) == 0)
            return fail(error, "the sweep makes the array itself; limit its size with --tasks");
    return true;
}

bool ww_sweep_submit(const ww_sweep *sweep, const char *database, const ww_slurm_options *options,
                     ww_sweep_tally *tally, ww_slurm_state *state, ww_error *error)
{
    uint32_t limit;
    if (!check_words(options, error) || !slurm_array_limit(&limit, error) || !ww_slurm_ask(database, state, error))
        return false;
    if (state->is_active)
        return fail_at(error, database, 0,
                       "its jobs are still in the queue; wait, or 'scancel %s%s%s%" PRIu64 " %" PRIu64 "'",
                       *state->cluster ? "--clusters=" : "", state->cluster, *state->cluster ? " " : "",
                       state->array_job, state->merge_job);
    *state = (ww_slurm_state){0};
    limit = min_u32(limit, options->most_tasks ? options->most_tasks : DEFAULT_TASKS);

    struct places places;
    struct work work = {0};
    bool submitted = do_local_part(sweep, database, &places, &work, tally, error);
    if (submitted && work.groups.count > work.stored_count) {
        const size_t count = work.groups.count - work.stored_count;
        const struct submission submission = {sweep,
                                              options->program,
                                              places.database,
                                              places.folder,
                                              work.groups.items + work.stored_count,
                                              count,
                                              (uint32_t)min_u64(limit, count)};
        submitted = (mkdir(places.folder, 0777) == 0 || errno == EEXIST || fail_errno(error, places.folder)) &&
                    submission_write(&submission, error) && submit_jobs(&submission, options, state, error);
    }
    work_free(&work);
    return submitted;
}
