/* Translating an Accel-Sim configuration into a model. */
#ifndef MODEL_IMPORT_H
#define MODEL_IMPORT_H

#include "model/model.h"

struct config_file {
    const char *path, *text;
};

/* The listener is told of the options that are left out. The model is left without a name. */
bool model_import(struct ww_model *model, const struct config_file *files, size_t count, const ww_listener *listener,
                  ww_error *error);

#endif
