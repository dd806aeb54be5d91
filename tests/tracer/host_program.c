/* host-program CUBIN WHAT [BLOCKS ROUNDS]: a program for the tracer's tests, which runs fixture/scale.cu through the
 * driver's calls. It is linked on its own, with host_program() as its main(). */
#include <dlfcn.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 256, IDLE_THREADS = 6, BIAS = 5, WRONG_STATUS = 99 };

/* Every argument of these calls fits a word. */
typedef int driver_call(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t,
                        uintptr_t, uintptr_t, uintptr_t);

static void call(const char *name, const uintptr_t words[11])
{
    driver_call *function;
    void *found = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
    memcpy(&function, &found, sizeof function);
    if (!found || function(words[0], words[1], words[2], words[3], words[4], words[5], words[6], words[7], words[8],
                           words[9], words[10]) != 0)
        exit(WRONG_STATUS);
}

#define CALL(name, ...) call(#name, (const uintptr_t[11]){__VA_ARGS__})
#define AT(object) ((uintptr_t) & (object))

struct work {
    uintptr_t kernel, data, blocks;
    int count, rounds;
};

static void launch(struct work *work, uintptr_t stream)
{
    void *arguments[] = {&work->data, &work->count, &work->rounds};
    CALL(cuLaunchKernel, work->kernel, work->blocks, 1, 1, THREADS, 1, 1, 0, stream, AT(arguments));
}

/* The third launch waits for the first through an event, and the fourth for all of them. */
static int launch_in_streams(struct work *work)
{
    uintptr_t streams[3], event;
    for (int i = 0; i < 3; i++)
        CALL(cuStreamCreate, AT(streams[i]));
    CALL(cuEventCreate, AT(event));
    launch(work, streams[0]);
    CALL(cuEventRecord, event, streams[0]);
    launch(work, streams[1]);
    CALL(cuStreamWaitEvent, streams[2], event);
    launch(work, streams[2]);
    launch(work, 0);
    return 4;
}

static int is_right(const struct work *work, int launches)
{
    int *result = calloc((size_t)work->count, sizeof *result), wrong = 0;
    CALL(cuMemcpyDtoH_v2, (uintptr_t)result, work->data, (size_t)work->count * sizeof *result);
    for (int i = 0; result && i < work->count; i += 1 + work->rounds / 100) {
        int expected = 0;
        for (int round = 0; round < launches * work->rounds; round++)
            expected = (expected % 4 + 1) * i + BIAS;
        wrong += result[i] != expected;
    }
    free(result);
    return !wrong;
}

int host_program(int argc, char **argv)
{
    const char *what = argv[2];
    struct work work = {.blocks = argc > 3 ? strtoul(argv[3], NULL, 10) : 2,
                        .rounds = argc > 4 ? (int)strtol(argv[4], NULL, 10) : 3};
    work.count = (int)work.blocks * THREADS - IDLE_THREADS;
    uintptr_t module;
    CALL(cuModuleLoad, AT(module), (uintptr_t)argv[1]);
    CALL(cuModuleGetFunction, AT(work.kernel), module, AT("scale"));
    CALL(cuMemAlloc_v2, AT(work.data), (size_t)work.count * sizeof(int));
    CALL(cuMemcpyHtoD_v2, work.data, AT((int){0}), sizeof(int));
    if (strcmp(what, "idle") == 0)
        return 0;
    work.count += strcmp(what, "overrun") == 0;
    const int launches = strcmp(what, "streams") == 0 ? launch_in_streams(&work) : (launch(&work, 0), 1);
    if (strcmp(what, "lacking") == 0)
        CALL(cuGraphCreate, 0);
    if (strcmp(what, "crash") == 0)
        raise(SIGKILL);
    return is_right(&work, launches) ? (int)strtol(what, NULL, 10) : WRONG_STATUS;
}
