/* warpwatt calibrate --fit */
#ifndef CLI_FIT_H
#define CLI_FIT_H

#include "cli/command.h"

/* Fits the keys that --fit names to the measured cycles in the call's operand. */
bool call_fit(struct call *call, ww_error *error);

#endif
