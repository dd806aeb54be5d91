/* The parts of the benchmark. Each works in the current folder. The environment names the programs $WARPWATT and
 * $GENERATE, the repository $SOURCE, and perhaps $ACCELSIM. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include "measure.h"

enum size { SMALL, LARGE };

static inline const char *size_name(enum size size)
{
    return size == SMALL ? "small" : "large";
}

struct settings {
    enum size largest;
    unsigned repeats;
};

void bench_replay(const struct settings *settings);
void bench_peer(const struct settings *settings);
void bench_commands(const struct settings *settings);
void bench_sweep(const struct settings *settings);
void bench_views(const struct settings *settings);
void bench_trace(const struct settings *settings);

/* A generated trace, as the options of $GENERATE. */
struct workload {
    const char *name, *options[LARGE + 1];
};

/* Ends with a workload without a name. */
extern const struct workload workloads[];

/* Makes trace/ and trace.wwt, and returns the number of warp instructions. The replay is left in runs.db. */
uint64_t generate_trace(const char *options);

/* Likewise, for a trace of 4 kernels or of 1,000, and with a second run in runs.db. */
void make_stored_runs(enum size size);

/* The whole job through the command line, into a new database. */
struct cost measure_replay(const struct settings *settings, const char *trace, unsigned threads);

/* How the CPU time of a threaded replay divides, in percent. */
struct shares {
    double parallel; /* SMs and memory partitions, which any number of threads share */
    double beside;   /* reading and storing, on threads of their own */
    double serial;   /* the rest */
};

struct shares measure_shares(const char *trace);

#endif
