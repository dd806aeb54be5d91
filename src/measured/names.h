/* A kernel's name, freed of the spelling of whichever tool printed it. */
#ifndef MEASURED_NAMES_H
#define MEASURED_NAMES_H

#include "base/bytes.h"

struct kernel_name {
    bool is_mangled;
    /* The function alone, as "add"; and with its template arguments, or else its parameters, as "add<float>". The
     * second is only good for comparing, and is the same as the first where the name gives no more. */
    char *function, *signature;
};

/* False if memory runs out. Free the name either way. */
bool kernel_name_read(struct kernel_name *name, const char *text);
void kernel_name_free(struct kernel_name *name);

#endif
