// Streams, each served by a thread, and events.
#include "hollow.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct stream stream;

// The point after a stream's first `count` commands.
typedef struct place {
    const stream *on;
    uint64_t count;
} place;

// It does whichever of these it has, in this order.
typedef struct command {
    struct command *next;
    place awaited;
    const _Atomic uint32_t *word;
    uint32_t word_target;
    void *to;
    const void *from;
    size_t bytes;
    void (*callback)(void *stream, int result, void *user);
    void *user;
} command;

// It is never freed, since events point to it.
struct stream {
    command *first;
    command *last;
    uint64_t queued;
    uint64_t done;
    bool is_served;
    bool is_captured;
};

typedef struct event {
    place marked;
    bool is_timed;
} event;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // guards all streams and events
static pthread_cond_t progress = PTHREAD_COND_INITIALIZER;
static stream default_stream;

static stream *resolve(stream *given)
{
    return (uintptr_t)given <= 2 ? &default_stream : given;
}

static bool is_reached(place at)
{
    return !at.on || at.on->done >= at.count;
}

static int query(const place *at)
{
    pthread_mutex_lock(&lock);
    const bool reached = is_reached(*at);
    pthread_mutex_unlock(&lock);
    return reached ? SUCCESS : NOT_READY;
}

static int await(const place *at)
{
    pthread_mutex_lock(&lock);
    for (const place fixed = *at; !is_reached(fixed);)
        pthread_cond_wait(&progress, &lock);
    pthread_mutex_unlock(&lock);
    return SUCCESS;
}

static place end_of(stream *given)
{
    pthread_mutex_lock(&lock);
    const place end = {resolve(given), resolve(given)->queued};
    pthread_mutex_unlock(&lock);
    return end;
}

static void perform(stream *on, const command *work)
{
    (void)await(&work->awaited);
    while (work->word && *work->word < work->word_target)
        usleep(100);
    if (work->bytes > 0)
        memmove(work->to, work->from, work->bytes);
    if (work->callback)
        work->callback(on, SUCCESS, work->user);
}

static void *serve(void *opaque)
{
    stream *served = opaque;
    pthread_mutex_lock(&lock);
    while (served->first) {
        command *work = served->first;
        pthread_mutex_unlock(&lock);
        perform(served, work);
        pthread_mutex_lock(&lock);
        served->first = work->next;
        served->done++;
        free(work);
        pthread_cond_broadcast(&progress);
    }
    served->is_served = false;
    pthread_mutex_unlock(&lock);
    return NULL;
}

static int enqueue(stream *on, command work)
{
    on = resolve(on);
    if (on->is_captured)
        return SUCCESS;
    command *kept = malloc(sizeof *kept);
    if (!kept)
        return OUT_OF_MEMORY;
    *kept = work;
    pthread_mutex_lock(&lock);
    *(on->first ? &on->last->next : &on->first) = kept;
    on->last = kept;
    on->queued++;
    pthread_t thread;
    if (!on->is_served && (pthread_create(&thread, NULL, serve, on) || pthread_detach(thread)))
        abort();
    on->is_served = true;
    pthread_mutex_unlock(&lock);
    return SUCCESS;
}

DRIVER_FUNCTION(cuStreamCreate, stream **made)
{
    *made = calloc(1, sizeof **made);
    return *made ? SUCCESS : OUT_OF_MEMORY;
}

DRIVER_FUNCTION(cuStreamDestroy_v2, const stream *destroyed)
{
    return destroyed ? SUCCESS : INVALID_HANDLE;
}

DRIVER_FUNCTION(cuStreamQuery, stream *asked)
{
    const place end = end_of(asked);
    return query(&end);
}

DRIVER_FUNCTION(cuStreamSynchronize, stream *awaited)
{
    const place end = end_of(awaited);
    return await(&end);
}

DRIVER_FUNCTION(cuStreamWaitEvent, stream *on, const event *awaited)
{
    return enqueue(on, (command){.awaited = awaited->marked});
}

DRIVER_FUNCTION(cuStreamWaitValue32_v2, stream *on, const _Atomic uint32_t *word, uint32_t value)
{
    return enqueue(on, (command){.word = word, .word_target = value});
}

DRIVER_FUNCTION(cuStreamAddCallback, stream *on, void (*callback)(void *, int, void *), void *user)
{
    return enqueue(on, (command){.callback = callback, .user = user});
}

DRIVER_FUNCTION(cuMemcpyAsync, void *to, const void *from, size_t bytes, stream *on)
{
    return enqueue(on, (command){.to = to, .from = from, .bytes = bytes});
}

DRIVER_FUNCTION(cuStreamIsCapturing, stream *asked, int *status)
{
    *status = resolve(asked)->is_captured;
    return SUCCESS;
}

DRIVER_FUNCTION(cuStreamBeginCapture_v2, stream *captured)
{
    resolve(captured)->is_captured = true;
    return SUCCESS;
}

DRIVER_FUNCTION(cuStreamEndCapture, stream *captured, void **graph)
{
    resolve(captured)->is_captured = false;
    *graph = resolve(captured);
    return SUCCESS;
}

DRIVER_FUNCTION(cuEventCreate, event **made, unsigned flags)
{
    enum {
        DISABLE_TIMING = 2
    };
    *made = calloc(1, sizeof **made);
    if (!*made)
        return OUT_OF_MEMORY;
    (*made)->is_timed = !(flags & DISABLE_TIMING);
    return SUCCESS;
}

DRIVER_FUNCTION(cuEventDestroy_v2, event *destroyed)
{
    free(destroyed);
    return SUCCESS;
}

DRIVER_FUNCTION(cuEventRecord, event *recorded, stream *on)
{
    pthread_mutex_lock(&lock);
    recorded->marked = (place){resolve(on), resolve(on)->queued};
    pthread_mutex_unlock(&lock);
    return SUCCESS;
}

DRIVER_FUNCTION(cuEventQuery, const event *asked)
{
    return query(&asked->marked);
}

DRIVER_FUNCTION(cuEventSynchronize, const event *awaited)
{
    return await(&awaited->marked);
}

// No time passes on this card.
DRIVER_FUNCTION(cuEventElapsedTime, float *milliseconds, const event *from, const event *to)
{
    if (!from->is_timed || !to->is_timed || !from->marked.on || !to->marked.on)
        return INVALID_HANDLE;
    *milliseconds = 0;
    return query(&from->marked) == SUCCESS ? query(&to->marked) : NOT_READY;
}
