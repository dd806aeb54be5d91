/* The files of a submission. A task is an ordinary sweep: of the points in task-N.csv, into task-N.db. */
#ifndef SWEEP_SLURM_SCRIPTS_H
#define SWEEP_SLURM_SCRIPTS_H

#include "base/file.h"
#include "sweep/work.h"

#define TASK_SCRIPT "warpwatt-sweep"
#define MERGE_SCRIPT "warpwatt-merge"

/* Its paths are absolute. */
struct submission {
    const ww_sweep *sweep;
    const char *program, *database, *folder;
    const struct group *groups; /* dealt to the tasks in turn, which evens out long and short traces */
    size_t group_count;
    uint32_t tasks;
};

/* Starts a file in the folder, to be kept or discarded. */
struct output_file *submission_create(const struct submission *submission, const char *name, ww_error *error);

bool submission_write(const struct submission *submission, ww_error *error);

#endif
