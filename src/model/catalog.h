/* The manual's page of model keys. */
#ifndef MODEL_CATALOG_H
#define MODEL_CATALOG_H

#include <stdio.h>

void model_write_manual(FILE *stream);

#endif
