/* Streams and events, and the order that they impose on launches. */
#include "tracer/runtime/streams.h"

enum { LEGACY_HANDLE = 1, PER_THREAD_HANDLE = 2, FLAG_NON_BLOCKING = 1, LOWEST_PRIORITY = 0, HIGHEST_PRIORITY = -5 };

/* A set of traced launches. Bit i is the one i + 1 places before launch number `before`. */
struct launches {
    uint64_t before, bits;
};

struct stream {
    uint64_t id;
    unsigned flags;
    int priority;
    struct launches ended; /* by the time that its work is done */
};

struct event {
    bool is_recorded;
    double seconds;
    struct launches ended;
};

static struct {
    uint64_t launch_count, stream_count;
    struct stream legacy;
    struct launches ended_for_host, ended_in_blocking_streams;
    double seconds;
} order;

static uint64_t bits_now(struct launches set)
{
    const uint64_t age = order.launch_count - set.before;
    return age < 64 ? set.bits << age : 0;
}

static void include(struct launches *set, struct launches more)
{
    *set = (struct launches){order.launch_count, bits_now(*set) | bits_now(more)};
}

static struct stream *stream_of(struct stream *handle)
{
    static _Thread_local struct stream per_thread;
    if ((uintptr_t)handle != PER_THREAD_HANDLE)
        return (uintptr_t)handle <= LEGACY_HANDLE ? &order.legacy : handle;
    if (!per_thread.id)
        per_thread.id = ++order.stream_count;
    return &per_thread;
}

/* The legacy stream and the blocking streams wait for each other. */
static struct stream *catch_up(struct stream *handle)
{
    struct stream *stream = stream_of(handle);
    include(&stream->ended, order.ended_for_host);
    if (stream->flags & FLAG_NON_BLOCKING)
        return stream;
    include(&stream->ended, stream == &order.legacy ? order.ended_in_blocking_streams : order.legacy.ended);
    include(&order.ended_in_blocking_streams, stream->ended);
    return stream;
}

void stream_add_work(struct stream *handle)
{
    catch_up(handle);
}

void stream_add_launch(struct stream *handle, struct captured_launch *launch)
{
    struct stream *stream = catch_up(handle);
    launch->stream = stream->id;
    launch->waits_for = stream->ended.bits;
    include(&stream->ended, (struct launches){++order.launch_count, 1});
    catch_up(handle);
}

void streams_pass_time(double seconds)
{
    order.seconds += seconds;
}

static status wait_on_host(struct launches ended)
{
    include(&order.ended_for_host, ended);
    tracing_flush_printed();
    return SUCCESS;
}

status cudaStreamSynchronize(struct stream *handle)
{
    ENTER();
    return wait_on_host(catch_up(handle)->ended);
}
ALSO_PER_THREAD(cudaStreamSynchronize, ptsz);
ALSO(cuStreamSynchronize, cudaStreamSynchronize);
/* A query always finds the work done, and the program may rely on that as on a wait. */
ALSO(cudaStreamQuery, cudaStreamSynchronize);
ALSO(cuStreamQuery, cudaStreamSynchronize);
ALSO_PER_THREAD(cudaStreamQuery, ptsz);

status cudaDeviceSynchronize(void)
{
    ENTER();
    return wait_on_host((struct launches){
        order.launch_count, order.launch_count < 64 ? (UINT64_C(1) << order.launch_count) - 1 : UINT64_MAX});
}
ALSO(cudaThreadSynchronize, cudaDeviceSynchronize);
ALSO(cuCtxSynchronize, cudaDeviceSynchronize);
ALSO(cuCtxSynchronize_v2, cudaDeviceSynchronize);

API status cudaStreamCreateWithPriority(struct stream **handle, unsigned flags, int priority)
{
    ENTER();
    *handle = new_zeroed(sizeof **handle);
    priority = priority < HIGHEST_PRIORITY ? HIGHEST_PRIORITY : priority > LOWEST_PRIORITY ? LOWEST_PRIORITY : priority;
    **handle = (struct stream){.id = ++order.stream_count, .flags = flags, .priority = priority};
    return SUCCESS;
}
ALSO(cuStreamCreateWithPriority, cudaStreamCreateWithPriority);

API status cudaStreamCreateWithFlags(struct stream **handle, unsigned flags)
{
    return cudaStreamCreateWithPriority(handle, flags, LOWEST_PRIORITY);
}
ALSO(cuStreamCreate, cudaStreamCreateWithFlags);

API status cudaStreamCreate(struct stream **handle)
{
    return cudaStreamCreateWithFlags(handle, 0);
}

API status cudaStreamDestroy(struct stream *handle)
{
    if ((uintptr_t)handle <= PER_THREAD_HANDLE)
        return refuse(INVALID_HANDLE);
    free(handle);
    return SUCCESS;
}
ALSO(cuStreamDestroy_v2, cudaStreamDestroy);

API status cudaStreamGetFlags(struct stream *handle, unsigned *flags)
{
    ENTER();
    *flags = stream_of(handle)->flags;
    return SUCCESS;
}
ALSO_PER_THREAD(cudaStreamGetFlags, ptsz);

API status cudaStreamGetPriority(struct stream *handle, int *priority)
{
    ENTER();
    *priority = stream_of(handle)->priority;
    return SUCCESS;
}
ALSO_PER_THREAD(cudaStreamGetPriority, ptsz);

API status cudaStreamGetId(struct stream *handle, uint64_t *id)
{
    ENTER();
    *id = stream_of(handle)->id;
    return SUCCESS;
}
ALSO_PER_THREAD(cudaStreamGetId, ptsz);

API status cudaStreamIsCapturing(struct stream *handle, int *capture_status)
{
    (void)handle;
    *capture_status = 0;
    return SUCCESS;
}
ALSO_PER_THREAD(cudaStreamIsCapturing, ptsz);

API status cudaDeviceGetStreamPriorityRange(int *lowest, int *highest)
{
    if (lowest)
        *lowest = LOWEST_PRIORITY;
    if (highest)
        *highest = HIGHEST_PRIORITY;
    return SUCCESS;
}
ALSO(cuCtxGetStreamPriorityRange, cudaDeviceGetStreamPriorityRange);

/* A callback runs without the lock, since it may wait for another thread that calls CUDA. */
static void order_callback(struct stream *handle)
{
    ENTER();
    stream_add_work(handle);
    tracing_flush_printed();
}

API status cudaStreamAddCallback(struct stream *handle, void (*callback)(struct stream *, status, void *), void *data)
{
    order_callback(handle);
    callback(handle, SUCCESS, data);
    return SUCCESS;
}
ALSO_PER_THREAD(cudaStreamAddCallback, ptsz);
ALSO(cuStreamAddCallback, cudaStreamAddCallback);

API status cudaLaunchHostFunc(struct stream *handle, void (*function)(void *), void *data)
{
    order_callback(handle);
    function(data);
    return SUCCESS;
}
ALSO_PER_THREAD(cudaLaunchHostFunc, ptsz);
ALSO(cuLaunchHostFunc, cudaLaunchHostFunc);

API status cudaEventCreate(struct event **event)
{
    *event = new_zeroed(sizeof **event);
    return SUCCESS;
}
ALSO(cudaEventCreateWithFlags, cudaEventCreate);
ALSO(cuEventCreate, cudaEventCreate);

API status cudaEventDestroy(struct event *event)
{
    free(event);
    return event ? SUCCESS : refuse(INVALID_HANDLE);
}
ALSO(cuEventDestroy_v2, cudaEventDestroy);

API status cudaEventRecord(struct event *event, struct stream *handle)
{
    ENTER();
    if (!event)
        return refuse(INVALID_HANDLE);
    *event = (struct event){true, order.seconds, catch_up(handle)->ended};
    return SUCCESS;
}
ALSO_PER_THREAD(cudaEventRecord, ptsz);
ALSO(cudaEventRecordWithFlags, cudaEventRecord);
ALSO_PER_THREAD(cudaEventRecordWithFlags, ptsz);
ALSO(cuEventRecord, cudaEventRecord);

API status cudaStreamWaitEvent(struct stream *handle, const struct event *event)
{
    ENTER();
    if (!event)
        return refuse(INVALID_HANDLE);
    include(&stream_of(handle)->ended, event->ended);
    stream_add_work(handle);
    return SUCCESS;
}
ALSO_PER_THREAD(cudaStreamWaitEvent, ptsz);
ALSO(cuStreamWaitEvent, cudaStreamWaitEvent);

API status cudaEventSynchronize(const struct event *event)
{
    ENTER();
    return event ? wait_on_host(event->ended) : refuse(INVALID_HANDLE);
}
ALSO(cudaEventQuery, cudaEventSynchronize);
ALSO(cuEventSynchronize, cudaEventSynchronize);
ALSO(cuEventQuery, cudaEventSynchronize);

API status cudaEventElapsedTime(float *milliseconds, const struct event *start, const struct event *end)
{
    static bool has_warned;
    ENTER();
    if (!start || !end || !start->is_recorded || !end->is_recorded)
        return refuse(INVALID_HANDLE);
    if (!has_warned)
        warn("the times that the program measured are not a GPU's; `warpwatt run` on the trace predicts those");
    has_warned = true;
    *milliseconds = (float)(1e3 * (end->seconds - start->seconds));
    return SUCCESS;
}
ALSO(cudaEventElapsedTime_v2, cudaEventElapsedTime);
ALSO(cuEventElapsedTime, cudaEventElapsedTime);
ALSO(cuEventElapsedTime_v2, cudaEventElapsedTime);
