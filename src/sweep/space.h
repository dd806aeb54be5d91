/* A design space: axes of choices, and a point for each way to take one choice from every axis.
 * The traces are an axis; so are the models, the rows of a file of points, and each varied key. */
#ifndef SWEEP_SPACE_H
#define SWEEP_SPACE_H

#include "base/arena.h"
#include "base/array.h"
#include "model/parameters.h"

enum { MOST_POINTS = 1000000 };

struct setting {
    const struct parameter *parameter;
    const char *value; /* as a model file would write it */
};

/* Any text may be NULL. */
struct choice {
    const char *trace, *model;
    const char *name; /* stands for the choice's model and settings in the name of a design */
    uint64_t line;    /* in the file of points */
    size_t first_setting, setting_count;
};

struct axis {
    size_t first_choice, choice_count;
};

/* A zeroed one is empty. */
struct space {
    ARRAY(struct axis) axes;
    ARRAY(struct choice) choices;
    ARRAY(struct setting) settings;
    const struct parameter *keys[MOST_PARAMETERS]; /* all that any choice sets */
    size_t key_count;
    struct arena texts;
    struct ww_model scratch;
};

/* One point, with its choices put together. */
struct design {
    const char *trace, *model;
    uint64_t line;
    size_t setting_count;
    struct setting settings[MOST_PARAMETERS];
    char name[4096]; /* such as "a100 l2.size_kib=4096"; the same for every trace */
};

void space_free(struct space *space);

/* A choice goes to the latest axis, and a setting to the latest choice. The choice's texts are copied. */
bool space_add_axis(struct space *space, ww_error *error);
bool space_add_choice(struct space *space, struct choice choice, ww_error *error);
bool space_add_setting(struct space *space, const struct parameter *parameter, const char *value, ww_error *error);

/* The parameter of this name, whatever its machine. No key may be claimed twice. */
const struct parameter *space_claim_key(struct space *space, const char *name, ww_error *error);

/* Each of these adds an axis: of one "KEY=VALUE"; of "KEY=VALUE,..." with its ranges; of the rows of a CSV file. */
bool space_set(struct space *space, const char *assignment, ww_error *error);
bool space_vary(struct space *space, const char *assignment, ww_error *error);
bool space_parse_points(struct space *space, const char *path, const char *text, ww_error *error);

bool space_count_points(const struct space *space, uint32_t *count, ww_error *error);

/* Points count from 0, with the last axis changing fastest. */
void space_design(const struct space *space, uint32_t number, struct design *design);

#endif
