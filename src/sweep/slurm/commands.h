/* Running Slurm's own commands, which are found on PATH. */
#ifndef SWEEP_SLURM_COMMANDS_H
#define SWEEP_SLURM_COMMANDS_H

#include <warpwatt/sweep.h>

#define CLUSTER_FORMAT "%63[^ \r\n]" /* scans one into a ww_slurm_state */

/* The most tasks that the site allows in one array. */
bool slurm_array_limit(uint32_t *tasks, ww_error *error);

struct slurm_job {
    const char *folder, *script;
    const char *log;    /* a pattern for its file in that folder, unless the user's options name another */
    const char *option; /* prevails over the user's */
};

/* To the state's cluster; if that has none yet, it gains the one that sbatch chose. */
bool slurm_submit(const ww_slurm_options *options, const struct slurm_job *job, uint64_t *id, ww_slurm_state *state,
                  ww_error *error);

void slurm_cancel_array(const ww_slurm_state *state);

/* Fills in what the queue holds of the state's jobs. */
bool slurm_look_up(ww_slurm_state *state, ww_error *error);

#endif
