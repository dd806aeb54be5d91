/* The changes that are worth trying, and the replays that try them. */
#ifndef ADVISE_TRIALS_H
#define ADVISE_TRIALS_H

#include "advise/outcome.h"
#include "timing/nvidia/changes.h"

enum { WHOLE_PROGRAM = 0 };

/* One change, judged by what it does to one kernel or to the whole program. */
struct trial {
    uint32_t code_id; /* or WHOLE_PROGRAM */
    bool is_to_machine;
    const char *change;
    uint32_t pc, source_line; /* each may be ANY_PLACE */
    const char *opcode;       /* or NULL */
    char description[128];
    char option[64]; /* the value of --change */
    uint32_t replay; /* the place of the replay that tries it */
};

/* One replay serves many trials. A change to the machine shows in every kernel, and each kernel's code can have a
 * change of its own. */
struct trial_replay {
    uint32_t batch; /* of changes to code: which of them share it; otherwise 0 */
    struct outcome outcome;
    bool has_failed;
    ww_error error;
};

/* The first replays are the plain one, and some that show how far chance alone moves each kernel. */
enum { REPLAY_PLAIN, FIRST_NOISE_REPLAY, FIRST_TRIAL_REPLAY = FIRST_NOISE_REPLAY + 2 };

struct plan {
    const struct ww_model *model;
    const struct outcome *plain;
    ARRAY(struct trial) trials;
    ARRAY(struct trial_replay) replays;
};

/* Each adds the trials that the plain replay makes plausible, and their replays. */
bool plan_machine_trials(struct plan *plan, ww_error *error);
bool plan_code_trials(struct plan *plan, uint32_t architecture, ww_error *error);

#endif
