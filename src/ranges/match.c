/* Finds a profiler's launch for each of a run's, by name and order. The profile and the trace come from separate
 * executions, and either may cover more of the program than the other. */
#include "ranges/ranges.h"

struct matching {
    const struct profiled_launch *profiled;
    struct run_launch *launches;
    int64_t profiled_count, launch_count;
    int64_t suspect; /* the launch that last ruled out a shift; as programs loop, it rules out most of the next */
};

/* Whether the launch is of the kernel that the profile has at its position less `shift`. */
static bool agrees(const struct matching *job, const struct run_launch *launch, int64_t shift)
{
    const int64_t place = launch->position - shift;
    return place >= 0 && place < job->profiled_count && job->profiled[place].name == launch->name;
}

static bool all_agree(struct matching *job, const struct run_launch *launches, int64_t count, int64_t shift)
{
    if (job->suspect < count && !agrees(job, &launches[job->suspect], shift))
        return false;
    for (job->suspect = 0; job->suspect < count; job->suspect++)
        if (!agrees(job, &launches[job->suspect], shift))
            return false;
    return true;
}

static void take_paths(const struct matching *job, struct run_launch *launches, int64_t count, int64_t shift)
{
    for (int64_t i = 0; i < count; i++)
        launches[i].path = job->profiled[launches[i].position - shift].path;
}

/* The run holds all of the profile, once or more, as when one step of a loop was profiled. */
static bool match_profile_in_run(struct matching *job)
{
    bool found = false;
    for (int64_t first = 0; first + job->profiled_count <= job->launch_count; first++) {
        struct run_launch *stretch = job->launches + first;
        if (all_agree(job, stretch, job->profiled_count, stretch->position)) {
            take_paths(job, stretch, job->profiled_count, stretch->position);
            first += job->profiled_count - 1;
            found = true;
        }
    }
    return found;
}

/* The profile holds all of the run: at the same positions, or else at the first place that fits, if the next that fits
 * gives the same ranges. */
static bool match_run_in_profile(struct matching *job)
{
    if (all_agree(job, job->launches, job->launch_count, 1)) {
        take_paths(job, job->launches, job->launch_count, 1);
        return true;
    }
    int64_t fits[2] = {0}, count = 0;
    for (int64_t place = 0; place < job->profiled_count && count < 2; place++)
        if (all_agree(job, job->launches, job->launch_count, job->launches->position - place))
            fits[count++] = job->launches->position - place;
    for (int64_t i = 0; count == 2 && i < job->launch_count; i++)
        if (job->profiled[job->launches[i].position - fits[0]].path !=
            job->profiled[job->launches[i].position - fits[1]].path)
            return false;
    if (count)
        take_paths(job, job->launches, job->launch_count, fits[0]);
    return count;
}

/* The n-th launch of a kernel is its n-th in the profile, for the kernels that both launch equally often. */
static bool match_each_name(const struct matching *job, size_t name_count, ww_error *error)
{
    struct kernel {
        int64_t surplus, next;
    } *kernels = calloc(name_count, sizeof *kernels);
    int64_t *following = calloc((size_t)job->profiled_count + 1, sizeof *following);
    const bool allocated = kernels && following;
    for (int64_t place = job->profiled_count - 1; allocated && place >= 0; place--) {
        struct kernel *kernel = &kernels[job->profiled[place].name];
        following[place] = kernel->next;
        *kernel = (struct kernel){kernel->surplus + 1, place};
    }
    for (int64_t i = 0; allocated && i < job->launch_count; i++)
        if (job->launches[i].name != INTERN_NONE)
            kernels[job->launches[i].name].surplus--;
    for (struct run_launch *launch = job->launches; allocated && launch < job->launches + job->launch_count; launch++) {
        if (launch->name != INTERN_NONE && !kernels[launch->name].surplus) {
            launch->path = job->profiled[kernels[launch->name].next].path;
            kernels[launch->name].next = following[kernels[launch->name].next];
        }
    }
    free(kernels);
    free(following);
    return allocated || fail_memory(error);
}

bool ranges_match_profiled(const struct range_file *file, struct run_launch *launches, size_t count, ww_error *error)
{
    struct matching job = {file->profiled.items, launches, (int64_t)file->profiled.count, (int64_t)count, 0};
    return match_profile_in_run(&job) || match_run_in_profile(&job) ||
           match_each_name(&job, file->texts.keys.count, error);
}
