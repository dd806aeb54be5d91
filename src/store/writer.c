/* Two batches: while the caller fills one, a thread of the writer's own may write the other. */
#include "store/writer.h"

#include "store/copy.h"
#include "store/runs.h"

/* Small enough to stay in cache and to hold the lock for a millisecond or two; large enough to hide a commit. */
enum { BATCH_BYTES = 512 * 1024 };

struct writer {
    ww_results *results;
    const char *point_key;
    int64_t run_id;         /* 0 until a batch has been committed */
    int64_t written_run_id; /* the same within a transaction */
    bool finished, threaded;
    bool gave_way; /* to another program, which completed the same point */
    struct batch batches[2], *filling;

    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    struct batch *handed; /* these four are guarded by the mutex */
    bool closing, broken;
    ww_error error;
};

static bool copy_unpriced_rows(const struct writer *writer, ww_results *original, int64_t original_id, ww_error *error)
{
    static const enum table_id tables[] = {TABLE_interval_pcs,  TABLE_latencies,    TABLE_sources,
                                           TABLE_waits,         TABLE_issues,       TABLE_regions,
                                           TABLE_region_totals, TABLE_kernel_ranges};
    struct copier copier = {.target = writer->results, .source = original};
    bool copied = true;
    for (size_t i = 0; copied && i < COUNT_OF(tables); i++)
        copied = copy_rows(&copier, tables[i], original_id, writer->written_run_id, error);
    copier_free(&copier);
    return copied;
}

static bool write_batch(struct writer *writer, struct batch *batch, ww_error *error)
{
    writer->written_run_id = writer->run_id;
    if (writer->point_key && !writer->run_id && !writer->gave_way &&
        !runs_clear_point(writer->results, writer->point_key, &writer->gave_way, error))
        return false;
    if (writer->gave_way)
        batch_clear(batch);
    return batch_write(batch, writer->results, &writer->written_run_id, error);
}

static bool commit_batch(struct writer *writer, struct batch *batch, ww_error *error)
{
    if (!results_begin(writer->results, error) ||
        !results_end(writer->results, write_batch(writer, batch, error), error))
        return false;
    writer->run_id = writer->written_run_id;
    return true;
}

static void *write_in_background(void *context)
{
    struct writer *writer = context;
    ww_error error;
    if (results_lock(writer->results, &error)) /* makes a new file meanwhile; a failure comes again with a batch */
        results_unlock(writer->results);

    pthread_mutex_lock(&writer->mutex);
    while (writer->handed || !writer->closing) {
        if (!writer->handed) {
            pthread_cond_wait(&writer->changed, &writer->mutex);
            continue;
        }
        pthread_mutex_unlock(&writer->mutex);
        const bool committed = commit_batch(writer, writer->handed, &error);
        pthread_mutex_lock(&writer->mutex);
        if (!committed) {
            writer->broken = true;
            writer->error = error;
        }
        writer->handed = NULL;
        pthread_cond_signal(&writer->changed);
    }
    pthread_mutex_unlock(&writer->mutex);
    return NULL;
}

struct writer *writer_open(ww_results *results, enum machine machine, const char *point_key, bool threaded,
                           ww_error *error)
{
    struct writer *writer = malloc(sizeof *writer);
    if (!writer)
        return fail_memory(error), NULL;
    *writer = (struct writer){.results = results,
                              .point_key = point_key,
                              .filling = writer->batches,
                              .mutex = PTHREAD_MUTEX_INITIALIZER,
                              .changed = PTHREAD_COND_INITIALIZER};
    results_expect_runs(results, 1);
    batch_init(&writer->batches[0], machine);
    writer->batches[1] = writer->batches[0];
    writer->threaded = threaded && pthread_create(&writer->thread, NULL, write_in_background, writer) == 0;
    return writer;
}

bool writer_add(struct writer *writer, const struct row *row, ww_error *error)
{
    return batch_add(writer->filling, row, error);
}

size_t writer_row_bytes(const struct writer *writer, const struct row *row)
{
    return batch_row_bytes(writer->filling, row);
}

bool writer_is_full(const struct writer *writer)
{
    return batch_bytes(writer->filling) >= BATCH_BYTES;
}

/* Waits until the thread has written its batch, then hands it the next, which may be NULL. */
static bool hand_over(struct writer *writer, struct batch *batch, ww_error *error)
{
    pthread_mutex_lock(&writer->mutex);
    while (writer->handed)
        pthread_cond_wait(&writer->changed, &writer->mutex);
    const bool broken = writer->broken;
    if (broken)
        *error = writer->error;
    writer->handed = broken ? NULL : batch;
    writer->closing = broken || !batch;
    pthread_cond_signal(&writer->changed);
    pthread_mutex_unlock(&writer->mutex);
    return !broken;
}

bool writer_flush(struct writer *writer, ww_error *error)
{
    struct batch *full = writer->filling;
    if (!writer->threaded)
        return commit_batch(writer, full, error);
    if (!hand_over(writer, full, error))
        return false;
    writer->filling = &writer->batches[full == writer->batches];
    return true;
}

bool writers_finish(struct writer *const *writers, size_t count, ww_results *original, int64_t original_id,
                    ww_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (writers[i]->threaded && !hand_over(writers[i], NULL, error))
            return false;
    ww_results *results = writers[0]->results;
    if (!results_begin(results, error))
        return false;
    bool written = true;
    for (size_t i = 0; written && i < count; i++)
        written = write_batch(writers[i], writers[i]->filling, error) &&
                  (!original || writers[i]->gave_way || copy_unpriced_rows(writers[i], original, original_id, error));
    if (!results_end(results, written, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        writers[i]->run_id = writers[i]->written_run_id;
        writers[i]->finished = true;
    }
    return true;
}

int64_t writer_run_id(const struct writer *writer)
{
    return writer->run_id;
}

void writer_close(struct writer *writer)
{
    if (!writer)
        return;
    ww_error ignored; /* a run that cannot be removed, as on a full disk, stays unfinished */
    if (writer->threaded) {
        hand_over(writer, NULL, &ignored);
        pthread_join(writer->thread, NULL);
    }
    if (writer->run_id && !writer->finished)
        ww_results_delete(writer->results, &writer->run_id, 1, &ignored);
    batch_free(&writer->batches[0]);
    batch_free(&writer->batches[1]);
    pthread_mutex_destroy(&writer->mutex);
    pthread_cond_destroy(&writer->changed);
    free(writer);
}
