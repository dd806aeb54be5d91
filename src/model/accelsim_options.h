/* The options of Accel-Sim's configuration files: "-name value", with # comments and values that may stand in quotes.
 */
#ifndef MODEL_ACCELSIM_OPTIONS_H
#define MODEL_ACCELSIM_OPTIONS_H

#include "base/error.h"
#include "base/intern.h"

struct accelsim_option {
    const char *name;  /* as written, without its dash */
    const char *key;   /* its present name, without "gpgpu_" */
    const char *value; /* without white space */
    const char *path;
    uint64_t line;
    bool used;
};

/* A zeroed set is empty. */
struct accelsim_options {
    struct intern_table keys;
    ARRAY(struct accelsim_option) list; /* by key */
};

/* Adds a file's options. As in Accel-Sim, a later value replaces an earlier one. `path` is not copied. */
bool accelsim_options_parse(struct accelsim_options *options, const char *path, const char *text, ww_error *error);
void accelsim_options_free(struct accelsim_options *options);

/* The option under this name or one that an older release gave it; or NULL. */
struct accelsim_option *accelsim_options_find(const struct accelsim_options *options, const char *name);

#endif
