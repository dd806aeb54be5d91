/* What the file system allows: to a database, and to the log and the index that SQLite keeps beside it. */
#ifndef STORE_SIDE_FILES_H
#define STORE_SIDE_FILES_H

#include "base/error.h"

bool folder_is_writable(const char *path);

/* Whether a reader must do without the log and its index, since it cannot make them and no writer has. */
bool side_files_are_impossible(const char *path);

/* Refuses a database that cannot be written before SQLite sees it, and mends side files that would block a writer. */
bool side_files_prepare_for_writing(const char *path, ww_error *error);

#endif
