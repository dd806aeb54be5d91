/* Questions about files, beside the ww_file functions of the API. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

/* Whether the file exists and must not be written. Root could write any, but meant it when it cleared the bits. */
static inline bool file_is_protected(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && (access(path, W_OK) != 0 || !(status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)));
}

#endif
