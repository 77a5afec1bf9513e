// Asynchronous queues and events for backends that only work synchronously.
//
// A queue has no thread of its own. One that waits for an event is parked on it, and one that can
// run goes to an idle thread, or to a new one, since a running callback may block for ever.
#include "backends/defaults/worker.h"

#include "base/allocate.h"
#include "base/entry.h"
#include "base/linked.h"
#include "base/references.h"
#include "base/report.h"

#define MAX_THREADS 64

// Under LOCK_WORKER.
static struct {
    uint32_t generation;
    queue *ready;
    queue *last_ready; // if any is
    uint32_t ready_count;
    uint32_t threads;
    uint32_t idle_threads;
    uint32_t inner_waits; // each may hold a thread, so another may take its place
    pthread_cond_t has_work;
    pthread_cond_t progress;
} crew = {.has_work = PTHREAD_COND_INITIALIZER, .progress = PTHREAD_COND_INITIALIZER};

// The queue whose command this thread is running, or is helping with.
static _Thread_local queue *current_queue;

void *worker_current_work(void)
{
    return current_queue;
}

void worker_assist_work(void *work)
{
    current_queue = work;
}

static void enter(void)
{
    lock(LOCK_WORKER);
    if (crew.generation == process_generation())
        return;
    crew.generation = process_generation();
    crew.ready = NULL;
    crew.ready_count = crew.threads = crew.idle_threads = crew.inner_waits = 0;
    pthread_cond_init(&crew.has_work, NULL);
    pthread_cond_init(&crew.progress, NULL);
}

static void *serve(void *unused);

static bool start_thread(void)
{
    const bool started = start_library_thread(serve, "impel-stream");
    if (started) {
        crew.threads++;
        crew.idle_threads++;
    }
    return started;
}

// If no more threads start, the one that queue_create made will get to every ready queue.
static void add_thread_if_needed(void)
{
    if (crew.ready_count > crew.idle_threads && crew.threads < MAX_THREADS + crew.inner_waits)
        start_thread();
}

static void make_ready(queue *waiting)
{
    *(crew.ready ? &crew.last_ready->next : &crew.ready) = waiting;
    crew.last_ready = waiting;
    waiting->next = NULL;
    waiting->state = QUEUE_READY;
    crew.ready_count++;
    add_thread_if_needed();
    pthread_cond_signal(&crew.has_work);
}

static void settle(queue *stopped)
{
    stopped->state = QUEUE_IDLE;
    if (stopped->first) {
        make_ready(stopped);
    } else if (stopped->released) {
        host_release(stopped->spare);
        host_release(stopped);
    }
}

static void complete(event *reached)
{
    reached->complete = true;
    if (reached->timed)
        clock_gettime(CLOCK_MONOTONIC, &reached->time);
    while (reached->parked) {
        queue *const woken = reached->parked;
        reached->parked = woken->next;
        make_ready(woken);
    }
    pthread_cond_broadcast(&crew.progress);
}

static void drop(event *dropped)
{
    if (drop_reference(&dropped->references))
        host_release(dropped);
}

// Runs commands until there are none, one must wait, or `goal` is complete.
static void drain(queue *running, const event *goal)
{
    running->state = QUEUE_RUNNING;
    while (running->first && !(goal && goal->complete)) {
        command *const next = running->first;
        event *const subject = next->argument;
        if (next->kind == COMMAND_WAIT && !subject->complete) {
            running->state = QUEUE_PARKED;
            running->next = subject->parked;
            subject->parked = running;
            return;
        }
        running->first = next->next;
        if (!running->first)
            running->end = &running->first;
        const command taken = *next;
        if (taken.kind == COMMAND_SIGNAL)
            complete(subject);
        else if (!taken.is_in_event)
            host_release(next);
        if (taken.kind == COMMAND_RUN) {
            unlock(LOCK_WORKER);
            taken.function(taken.argument);
            lock(LOCK_WORKER);
        } else {
            drop(subject);
        }
    }
    settle(running);
}

static void *serve(void *unused)
{
    lock(LOCK_WORKER);
    for (;;) {
        while (!crew.ready)
            lock_wait(LOCK_WORKER, &crew.has_work);
        queue *const taken = crew.ready;
        crew.ready = taken->next;
        crew.ready_count--;
        crew.idle_threads--;
        current_queue = taken;
        drain(taken, NULL);
        crew.idle_threads++;
    }
    return unused;
}

static impel_status queue_create(void *device, impel_queue_request *request, void **handle)
{
    (void)device;
    if (request->wrap)
        return fail(IMPEL_ERROR_UNSUPPORTED, "this backend has no native streams");
    enter();
    const bool served = crew.threads > 0 || start_thread();
    unlock(LOCK_WORKER);
    if (!served)
        return fail(IMPEL_ERROR_SYSTEM, "cannot start a thread for the stream");
    queue *const created = host_allocate(sizeof *created);
    if (!created)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    created->end = &created->first;
    created->gathered_end = &created->gathered;
    *handle = created;
    return IMPEL_OK;
}

static void queue_release(void *handle)
{
    queue *const released = handle;
    enter();
    released->released = true;
    if (released->state == QUEUE_IDLE)
        settle(released);
    unlock(LOCK_WORKER);
}

static impel_status event_create(void *device, void **handle)
{
    (void)device;
    event *const created = host_allocate(sizeof *created);
    if (!created)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    created->signal = (command){COMMAND_SIGNAL, .argument = created};
    atomic_init(&created->references, 1);
    *handle = created;
    return IMPEL_OK;
}

// One thread at a time adds to a queue, so a call's commands are gathered without the lock.
static void gather(queue *target, command *added)
{
    if (added->kind == COMMAND_WAIT)
        ((event *)added->argument)->references++;
    added->place = target->commands_added++;
    *target->gathered_end = added;
    target->gathered_end = &added->next;
}

// Needs the lock.
static void hand_over(queue *target)
{
    if (!target->gathered)
        return;
    *target->end = target->gathered;
    target->end = target->gathered_end;
    target->gathered = NULL;
    target->gathered_end = &target->gathered;
}

static impel_status append(queue *target, command given)
{
    // The next event outlives every command before it, so it has room for one.
    event *const end = target->spare;
    given.is_in_event = end && !end->earlier.is_in_event;
    command *const added = given.is_in_event ? &end->earlier : host_allocate(sizeof *added);
    if (!added)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    *added = given;
    gather(target, added);
    return IMPEL_OK;
}

static impel_status queue_prepare(void *handle)
{
    queue *const target = handle;
    return target->spare ? IMPEL_OK : event_create(NULL, &target->spare);
}

static impel_status queue_record(void *handle, uint32_t flags, void **recorded)
{
    queue *const target = handle;
    event *const end = *recorded = target->spare;
    target->spare = NULL;
    target->awaited = (flags & IMPEL_RECORD_AWAITED) != 0;
    end->timed = (flags & IMPEL_RECORD_TIMED) != 0;
    atomic_init(&end->references, 2); // the caller's, and the queue's
    end->source = target;
    end->unstarted = target->awaited;
    gather(target, &end->signal);
    enter();
    hand_over(target);
    unlock(LOCK_WORKER);
    return IMPEL_OK;
}

static impel_status queue_wait(void *handle, void *awaited)
{
    return append(handle, (command){COMMAND_WAIT, .argument = awaited});
}

static impel_status queue_callback(void *handle, void (*function)(void *user), void *user)
{
    return append(handle, (command){COMMAND_RUN, .function = function, .argument = user});
}

static impel_status queue_flush(void *handle)
{
    queue *const flushed = handle;
    if (flushed->awaited) {
        flushed->awaited = false;
        return IMPEL_OK;
    }
    enter();
    hand_over(flushed);
    if (flushed->state == QUEUE_IDLE)
        settle(flushed);
    unlock(LOCK_WORKER);
    return IMPEL_OK;
}

static impel_status event_signal(void *handle)
{
    enter();
    complete(handle);
    unlock(LOCK_WORKER);
    return IMPEL_OK;
}

static impel_status event_query(void *handle, bool *is_complete)
{
    enter();
    *is_complete = ((const event *)handle)->complete;
    unlock(LOCK_WORKER);
    return IMPEL_OK;
}

// The idle queue that was left for the waiter of `goal` to run, or NULL.
static queue *take_unstarted(event *goal)
{
    const bool unstarted = goal->unstarted && !goal->complete && goal->source->state == QUEUE_IDLE;
    goal->unstarted = false;
    return unstarted ? goal->source : NULL;
}

// A blocking call on an idle queue runs here, and involves no other thread.
static void run_or_wait(event *goal, queue *outer)
{
    queue *const unstarted = take_unstarted(goal);
    if (unstarted) {
        current_queue = unstarted;
        drain(unstarted, goal);
        current_queue = outer;
    }
    while (!goal->complete && outer)
        lock_wait(LOCK_WORKER, &crew.progress);
    while (!goal->complete)
        library_wait(LOCK_WORKER, &crew.progress);
}

// For an operator or a callback that `outer` is running.
static impel_status wait_inside(event *goal, queue *outer)
{
    if (event_needs_queue(goal, outer)) {
        queue *const unstarted = take_unstarted(goal);
        if (unstarted)
            settle(unstarted);
        return fail(IMPEL_ERROR_UNSUPPORTED,
                    "an operator or a callback cannot wait for work that follows its own call, as "
                    "on the same stream: that would deadlock");
    }
    inner_wait wait = {goal, outer->inner_waits};
    outer->inner_waits = &wait;
    crew.inner_waits++;
    add_thread_if_needed();
    run_or_wait(goal, outer);
    crew.inner_waits--;
    inner_wait **link = &outer->inner_waits;
    while (*link != &wait)
        link = &(*link)->next;
    *link = wait.next;
    return IMPEL_OK;
}

static impel_status event_wait(void *handle)
{
    queue *const outer = current_queue;
    impel_status status = IMPEL_OK;
    enter();
    if (outer)
        status = wait_inside(handle, outer);
    else
        run_or_wait(handle, NULL);
    unlock(LOCK_WORKER);
    return status;
}

static impel_status event_elapsed(void *from, void *to, double *seconds)
{
    const struct timespec start = ((const event *)from)->time;
    const struct timespec end = ((const event *)to)->time;
    *seconds = (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) * 1e-9;
    return IMPEL_OK;
}

static void event_release(void *handle)
{
    drop(handle);
}

void use_worker_queues(impel_backend *slots)
{
    slots->queue_create = queue_create;
    slots->queue_release = queue_release;
    slots->queue_prepare = queue_prepare;
    slots->queue_wait = queue_wait;
    slots->queue_callback = queue_callback;
    slots->queue_record = queue_record;
    slots->queue_flush = queue_flush;
    slots->event_create = event_create;
    slots->event_signal = event_signal;
    slots->event_query = event_query;
    slots->event_wait = event_wait;
    slots->event_elapsed = event_elapsed;
    slots->event_release = event_release;
}
