/* A set of warnings that stands between a piece of work and its listener. */
#include "base/caveats.h"

#include <string.h>

bool caveats_add(struct caveats *caveats, const char *text)
{
    pthread_mutex_lock(&caveats->mutex);
    const size_t known = caveats->texts.keys.count;
    const uint32_t number = intern(&caveats->texts, text, strlen(text));
    caveats->ran_out_of_memory |= number == INTERN_NONE;
    pthread_mutex_unlock(&caveats->mutex);
    return number >= known;
}

void caveats_add_all(struct caveats *caveats, struct caveats *from)
{
    if (!from)
        return;
    pthread_mutex_lock(&from->mutex);
    for (size_t i = 0; i < from->texts.keys.count; i++)
        caveats_add(caveats, from->texts.keys.items[i].bytes);
    caveats->ran_out_of_memory |= from->ran_out_of_memory;
    pthread_mutex_unlock(&from->mutex);
}

static void keep_warning(void *context, const char *message)
{
    struct caveats *caveats = context;
    if (caveats_add(caveats, message))
        notify_warning(caveats->outer, "%s", message);
}

static bool pass_progress(void *context, double done)
{
    return notify_progress(((const struct caveats *)context)->outer, done);
}

void caveats_init(struct caveats *caveats, const ww_listener *outer)
{
    *caveats = (struct caveats){.listener = {.context = caveats, .warn = keep_warning, .progress = pass_progress},
                                .outer = outer,
                                .mutex = PTHREAD_MUTEX_INITIALIZER};
}

void caveats_free(struct caveats *caveats)
{
    intern_free(&caveats->texts);
    pthread_mutex_destroy(&caveats->mutex);
}

/* Numbers are in order of value, so that kernel 2 comes before kernel 10. */
static int compare_texts(const void *a, const void *b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

const char **caveats_sorted(struct caveats *caveats, ww_error *error)
{
    pthread_mutex_lock(&caveats->mutex);
    const size_t count = caveats->texts.keys.count;
    const char **texts = caveats->ran_out_of_memory ? NULL : calloc(count + 1, sizeof *texts);
    for (size_t i = 0; texts && i < count; i++)
        texts[i] = caveats->texts.keys.items[i].bytes;
    pthread_mutex_unlock(&caveats->mutex);
    if (!texts)
        return fail_memory(error), NULL;
    qsort(texts, count, sizeof *texts, compare_texts);
    return texts;
}
