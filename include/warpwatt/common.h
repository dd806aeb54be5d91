/* What every part of the API shares: errors, notices and output formats. */
#ifndef WARPWATT_COMMON_H
#define WARPWATT_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define WW_VERSION "0.2.0"

#ifdef __cplusplus
#define WW_API extern "C" __attribute__((visibility("default")))
#else
#define WW_API __attribute__((visibility("default")))
#endif

/* The version of the library that is running, which may not be that of this header. */
WW_API const char *ww_version(void);

typedef enum ww_error_code {
    WW_OK,
    WW_ERROR_INPUT,    /* a file, an option or a request is wrong */
    WW_ERROR_SYSTEM,   /* a file could not be opened, read or written */
    WW_ERROR_MEMORY,   /* memory ran out */
    WW_ERROR_DATABASE, /* the database is locked, full or damaged, or refused some SQL */
    WW_ERROR_STOPPED,  /* the listener asked to stop */
} ww_error_code;

/* A function that can fail takes one of these last. It returns false or NULL and leaves the cause here, as
 * "FILE:LINE: cause" where a file is at fault. */
typedef struct ww_error {
    char message[1024];
    ww_error_code code;
} ww_error;

/* How a long job talks to its caller. The listener, and each of its functions, may be NULL. */
typedef struct ww_listener {
    void *context;
    /* May be called from any thread. */
    void (*warn)(void *context, const char *message);
    /* `done` runs from 0 to 1. Returning false stops the job, which keeps what it has finished. */
    bool (*progress)(void *context, double done);
} ww_listener;

typedef enum ww_format { WW_FORMAT_TABLE, WW_FORMAT_CSV, WW_FORMAT_JSON } ww_format;

/* Where rows go, and in what form. */
typedef struct ww_output {
    FILE *stream;
    ww_format format;
} ww_output;

#endif
