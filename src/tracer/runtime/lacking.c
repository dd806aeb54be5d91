/* The calls of the runtime and the driver that the stand-in lacks. Each stops the program, and gives its name. */
#include "tracer/runtime/tracing.h"

_Noreturn static void lack(const char *call)
{
    ENTER();
    stop("the program calls %s, which warpwatt lacks", call);
}

#define LACKING(call)   \
    API void call(void) \
    {                   \
        lack(#call);    \
    }

/* The build makes this from lacking.txt. */
#include "lacking.def"
