/* The whole public API of libwarpwatt. */
#ifndef WARPWATT_WARPWATT_H
#define WARPWATT_WARPWATT_H

#include <warpwatt/advise.h>
#include <warpwatt/common.h>
#include <warpwatt/correlate.h>
#include <warpwatt/fit.h>
#include <warpwatt/model.h>
#include <warpwatt/power.h>
#include <warpwatt/report.h>
#include <warpwatt/results.h>
#include <warpwatt/run.h>
#include <warpwatt/sweep.h>
#include <warpwatt/trace.h>
#include <warpwatt/tracer.h>

#endif
