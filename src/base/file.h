/* Output files that appear whole or not at all. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include <sys/stat.h>
#include <unistd.h>
#include <warpwatt/common.h>

/* Write to its stream, then keep it or discard it; either frees it. */
struct output_file;

struct output_file *output_file_create(const char *path, ww_error *error);
FILE *output_file_stream(const struct output_file *file);
bool output_file_keep(struct output_file *file, ww_error *error);
void output_file_discard(struct output_file *file);

/* Whether the file exists and must not be written. Root could write any, but meant it when it cleared the bits. */
static inline bool file_is_protected(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && (access(path, W_OK) != 0 || !(status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)));
}

#endif
