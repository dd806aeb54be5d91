/* Writes one run, a batch to a transaction, so that memory stays flat and other writers get their turn. */
#ifndef STORE_WRITER_H
#define STORE_WRITER_H

#include "store/batch.h"

struct writer;

/* A run with a `point_key` takes the place of one with that key which is unfinished, or else gives way to it.
 * With `threaded`, batches are written while the caller goes on. */
struct writer *writer_open(ww_results *results, enum machine machine, const char *point_key, bool threaded,
                           ww_error *error);

/* The first row is that of `runs`. */
bool writer_add(struct writer *writer, const struct row *row, ww_error *error);

size_t writer_row_bytes(const struct writer *writer, const struct row *row);

/* Whether it is time to add a RUN_UPDATE row and flush. */
bool writer_is_full(const struct writer *writer);
bool writer_flush(struct writer *writer, ww_error *error);

/* Writes what is left of several runs in one transaction, with the rows that hold no price of an `original` run, if
 * there is one. Unless this succeeds, closing removes the runs again. */
bool writers_finish(struct writer *const *writers, size_t count, ww_results *original, int64_t original_id,
                    ww_error *error);

/* Of a run that is finished; 0 if it gave way. */
int64_t writer_run_id(const struct writer *writer);

void writer_close(struct writer *writer);

#endif
