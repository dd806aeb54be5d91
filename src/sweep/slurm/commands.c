/* Calls scontrol, sbatch, scancel and squeue, without a shell, and reads what they print. */
#include "sweep/slurm/commands.h"

#include "base/bytes.h"
#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

/* SQUEUE_PARTITION and its like would hide our jobs. Free only the list. */
static char **environment_without_filters(void)
{
    size_t count = 0;
    while (environ[count])
        count++;
    char **kept = calloc(count + 1, sizeof *kept);
    for (char **variable = environ, **next = kept; kept && *variable; variable++)
        if (strncmp(*variable, "SQUEUE_", strlen("SQUEUE_")) != 0)
            *next++ = *variable;
    return kept;
}

static bool start(const char *const *words, int output, pid_t *child, ww_error *error)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
    char **variables = environment_without_filters();
    const int cause = variables ? posix_spawnp(child, words[0], &files, NULL, (char *const *)words, variables) : ENOMEM;
    free(variables);
    posix_spawn_file_actions_destroy(&files);
    return !cause || fail(error, "cannot run %s: %s; is Slurm installed here?", words[0], strerror(cause));
}

/* All that a command printed, errors too, to be freed. If it fails, NULL, and that text is the error. */
static char *output_of(const char *const *words, ww_error *error)
{
    int ends[2], status = -1;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_errno(error, words[0]), NULL;
    pid_t child;
    const bool started = start(words, ends[1], &child, error);
    close(ends[1]);

    byte_array output = {0};
    char piece[4096];
    bool kept = true;
    for (ssize_t count; (count = TEMP_FAILURE_RETRY(read(ends[0], piece, sizeof piece))) > 0;)
        kept = kept && bytes_append(&output, piece, (size_t)count);
    close(ends[0]);
    if (started && TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) &&
        ((kept && bytes_append(&output, "", 1)) || fail_memory(error))) {
        if (status == 0)
            return output.items;
        error_set(error, NULL, 0, "%s failed: %s", words[0], text_trim(output.items));
    }
    array_free(&output);
    return NULL;
}

/* The number after `name` and an equals sign, or UINT32_MAX. */
static uint32_t configured(const char *configuration, const char *name)
{
    const char *found = strcasestr(configuration, name);
    uint32_t value;
    return found && sscanf(found + strlen(name), " = %" SCNu32, &value) == 1 ? value : UINT32_MAX;
}

bool slurm_array_limit(uint32_t *tasks, ww_error *error)
{
    char *configuration = output_of((const char *const[]){"scontrol", "show", "config", NULL}, error);
    if (!configuration)
        return false;
    *tasks = min_u32(configured(configuration, "MaxArraySize"), configured(configuration, "max_array_tasks"));
    free(configuration);
    return *tasks || fail(error, "this Slurm allows no job arrays");
}

/* Warnings may come before the line "ID" or "ID;CLUSTER". */
static bool read_job(const char *output, uint64_t *job, ww_slurm_state *state, ww_error *error)
{
    *job = 0;
    for (struct text_lines lines = text_lines(output); text_next_line(&lines);)
        if (strspn(lines.start, "0123456789") == strcspn(lines.start, ";\n") && lines.length)
            sscanf(lines.start, "%" SCNu64 ";" CLUSTER_FORMAT, job, state->cluster);
    return *job || fail(error, "sbatch gave no job id: %.800s", output);
}

/* Slurm reads % in any part of a log's path as a pattern, and has no way to keep both patterns and a backslash. */
static bool name_log(char *option, const struct slurm_job *job, ww_error *error)
{
    option = stpcpy(option, "--output=");
    for (const char *letter = job->folder; *letter; letter++)
        option += sprintf(option, *letter == '%' ? "%%%%" : "%c", *letter);
    sprintf(option, "/%s", job->log);
    return !strchr(job->folder, '\\') ||
           fail_at(error, job->folder, 0, "Slurm cannot write logs to a path with a backslash; choose another --db");
}

struct cluster_option {
    char text[sizeof "--clusters=" + sizeof((ww_slurm_state *)NULL)->cluster]; /* empty for the local one */
};

static struct cluster_option cluster_option(const ww_slurm_state *state)
{
    struct cluster_option option = {""};
    if (*state->cluster)
        snprintf(option.text, sizeof option.text, "--clusters=%s", state->cluster);
    return option;
}

bool slurm_submit(const ww_slurm_options *options, const struct slurm_job *job, uint64_t *id, ww_slurm_state *state,
                  ww_error *error)
{
    char script[PATH_MAX + NAME_MAX], log[2 * sizeof script];
    snprintf(script, sizeof script, "%s/%s", job->folder, job->script);
    if (!name_log(log, job, error))
        return false;
    const struct cluster_option cluster = cluster_option(state);
    const char *const last[] = {job->option, "--parsable", script, NULL};
    ARRAY(const char *) words = {0};
    bool listed = array_push(&words, "sbatch") && array_push(&words, log);
    for (size_t i = 0; listed && i < options->sbatch_word_count; i++)
        listed = array_push(&words, options->sbatch_words[i]);
    listed = listed && (!*cluster.text || array_push(&words, cluster.text));
    for (size_t i = 0; listed && i < COUNT_OF(last); i++)
        listed = array_push(&words, last[i]);

    char *output = listed || fail_memory(error) ? output_of(words.items, error) : NULL;
    const bool submitted = output && read_job(output, id, state, error);
    free(output);
    array_free(&words);
    return submitted;
}

void slurm_cancel_array(const ww_slurm_state *state)
{
    char id[32];
    ww_error ignored;
    snprintf(id, sizeof id, "%" PRIu64, state->array_job);
    const struct cluster_option cluster = cluster_option(state);
    free(output_of((const char *const[]){"scancel", id, *cluster.text ? cluster.text : NULL, NULL}, &ignored));
}

/* Any other state, such as requeued or held, may still lead to a write. */
static bool has_ended(const char *code)
{
    static const char *const endings[] = {"BF", "CA", "CD", "DL", "F", "NF", "OOM", "PR", "RV", "TO"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (strcmp(code, endings[i]) == 0)
            return true;
    return false;
}

bool slurm_look_up(ww_slurm_state *state, ww_error *error)
{
    char jobs[64];
    snprintf(jobs, sizeof jobs, "--jobs=%" PRIu64 ",%" PRIu64, state->array_job, state->merge_job);
    const struct cluster_option cluster = cluster_option(state);
    char *queue = output_of((const char *const[]){"squeue", "--noheader", "--array", "--all", "--format=%F %t", jobs,
                                                  "--states=all", *cluster.text ? cluster.text : NULL, NULL},
                            error);
    if (!queue) /* Slurm forgets a job some minutes after its end */
        return strstr(error->message, "Invalid job id");
    for (struct text_lines lines = text_lines(queue); text_next_line(&lines);) {
        uint64_t job;
        char code[8];
        if (!lines.length || sscanf(lines.start, "%" SCNu64 " %7s", &job, code) != 2 || has_ended(code))
            continue;
        const bool waits = strcmp(code, "PD") == 0;
        if (job == state->array_job)
            ++*(waits ? &state->waiting_tasks : &state->running_tasks);
        state->is_merging |= job == state->merge_job && !waits;
        state->is_active |= job == state->array_job || job == state->merge_job;
    }
    free(queue);
    return true;
}
