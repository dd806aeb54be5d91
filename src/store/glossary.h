/* The manual's page of counters. */
#ifndef STORE_GLOSSARY_H
#define STORE_GLOSSARY_H

#include <warpwatt/common.h>

bool glossary_write_manual(FILE *stream, ww_error *error);

#endif
