/* What `warpwatt trace` and the stand-in library in the traced program tell each other, through files in a folder. */
#ifndef TRACER_JOB_H
#define TRACER_JOB_H

#include "model/model.h"
#include <limits.h>

#define JOB_VARIABLE "WARPWATT_TRACE_JOB" /* names the folder */

#define JOB_FILE "job"              /* a struct job */
#define JOB_CLAIM_FILE "claim"      /* made by the one process that writes the trace */
#define JOB_DONE_FILE "done"        /* made once the trace is whole */
#define JOB_ERROR_FILE "error"      /* why the library stopped the program */
#define JOB_WARNINGS_FILE "warning" /* one a line */

/* Both sides are of one build, so it is written as it lies in memory. Of the model, only plain values are used. */
struct job {
    char version[16];
    struct ww_model model;
    bool model_is_built_in;
    char kernels[PATH_MAX];
    char output[PATH_MAX], output_name[PATH_MAX]; /* the file to write, and what errors call it */
    char cuobjdump[PATH_MAX], nvdisasm[PATH_MAX];
};

/* From sm_90 on, code for one architecture alone has instructions that the portable code lacks. */
static inline const char *architecture_suffix(uint32_t architecture)
{
    return architecture >= 90 ? "a" : "";
}

#endif
