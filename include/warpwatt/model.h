/* Machine descriptions: the built-in ones, users' files, and Accel-Sim's configurations. */
#ifndef WARPWATT_MODEL_H
#define WARPWATT_MODEL_H

#include <warpwatt/common.h>

typedef struct ww_model ww_model;

/* Shared objects whose modules a model's keys may choose (see module.h). Their code runs with all the program's rights,
 * and stays loaded until it ends. Nothing but this loads code: no model file and no database does. */
typedef struct ww_plugins {
    const char *const *paths;
    size_t count;
} ww_plugins;

/* A built-in model or a file, with the `settings` applied. Each is "SECTION.KEY=VALUE". */
WW_API ww_model *ww_model_open(const char *name_or_path, const char *const *settings, size_t setting_count,
                               ww_error *error);

/* The same with plug-ins, and before any settings. */
WW_API ww_model *ww_model_open_with(const char *name_or_path, ww_plugins plugins, ww_error *error);

/* A model of the GPU that Accel-Sim's files describe; `trace_config` may be NULL. The listener is warned of the options
 * that have no use. */
WW_API ww_model *ww_model_import(const char *gpgpusim_config, const char *trace_config, const ww_listener *listener,
                                 ww_error *error);

/* Applies settings and checks the result. After a failure the model is fit only to be freed. */
WW_API bool ww_model_set(ww_model *model, const char *const *settings, size_t setting_count, ww_error *error);

WW_API void ww_model_free(ww_model *model);

/* Writes every parameter as a model file, with derived totals in comments. */
WW_API void ww_model_write(const ww_model *model, FILE *stream);

/* One row for each built-in model. */
WW_API bool ww_model_list(const ww_output *output, ww_error *error);

/* One row for each parameter: its key, machines, default, range and meaning. */
WW_API bool ww_model_keys(const ww_output *output, ww_error *error);

#endif
