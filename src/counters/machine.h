/* The kinds of machine that can be replayed. */
#ifndef COUNTERS_MACHINE_H
#define COUNTERS_MACHINE_H

#define MACHINES(X) X(MACHINE_NVIDIA, "nvidia") X(MACHINE_VORTEX, "vortex") X(MACHINE_PULP, "pulp")
#define MACHINE_CONSTANT(constant, word) constant,

enum machine { MACHINES(MACHINE_CONSTANT) MACHINE_COUNT };

/* Sets of machines, for the tables of counters and parameters. */
enum {
    NVIDIA = 1 << MACHINE_NVIDIA,
    VORTEX = 1 << MACHINE_VORTEX,
    PULP = 1 << MACHINE_PULP,
    GPUS = NVIDIA | VORTEX,
    ALL = NVIDIA | VORTEX | PULP,
};

#endif
