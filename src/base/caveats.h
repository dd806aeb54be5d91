/* Collects the warnings that are raised while a result is made, so that they can be stored with it. */
#ifndef BASE_CAVEATS_H
#define BASE_CAVEATS_H

#include "base/error.h"
#include "base/intern.h"
#include <pthread.h>

struct caveats {
    ww_listener listener; /* give this to the work; it passes on progress, and each distinct warning once */
    const ww_listener *outer;
    pthread_mutex_t mutex;
    struct intern_table texts;
    bool ran_out_of_memory;
};

/* It must not move afterwards. `outer` may be NULL. */
void caveats_init(struct caveats *caveats, const ww_listener *outer);
void caveats_free(struct caveats *caveats);

/* These add without telling the outer listener. `caveats_add` says if the text was new; `from` may be NULL. */
bool caveats_add(struct caveats *caveats, const char *text);
void caveats_add_all(struct caveats *caveats, struct caveats *from);

/* The texts in alphabetical order, which no race between threads can change, and then NULL. Free only the list. */
const char **caveats_sorted(struct caveats *caveats, ww_error *error);

#endif
