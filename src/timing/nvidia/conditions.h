/* What a replay assumes that its trace does not say: who watches the program, and what is left to chance. */
#ifndef TIMING_NVIDIA_CONDITIONS_H
#define TIMING_NVIDIA_CONDITIONS_H

#include "model/model.h"

/* Sets the keys that launch.conditions stands for. */
void conditions_apply(struct ww_model *model);

enum chance { CHANCE_PAGES, CHANCE_REFRESH, CHANCE_FIRST_PORT, CHANCE_FIRST_SUBCORE };

/* A number below `count` that depends only on spread.seed, `chance` and `occasion`. With seed 0 it is 0. */
uint32_t conditions_draw(const struct ww_model *model, enum chance chance, uint32_t occasion, uint32_t count);

#endif
