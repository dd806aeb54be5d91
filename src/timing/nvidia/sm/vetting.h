/* Refusing what a GPU cannot run, and saying what a trace lacks. */
#ifndef TIMING_NVIDIA_SM_VETTING_H
#define TIMING_NVIDIA_SM_VETTING_H

#include "timing/nvidia/sm/program.h"

struct execution;
struct sm;

bool vet_launch(struct decoder *decoder, const struct launch *launch, ww_error *error);

/* `file` is for errors. */
bool vet_op(const struct program *program, const struct op *op, const char *file, ww_error *error);

/* The execution asks L2 for the line of address 0. Fails the SM if a lane accesses that very address. */
void vet_first_line(struct sm *sm, const struct execution *execution);

#endif
