// Creates, queries and waits for events. Every wait of the host passes through here, so that it is
// counted, logged, and checked for a deadlock with a driver's callback.
#include "core/event.h"

#include "base/allocate.h"
#include "base/entry.h"
#include "base/process.h"
#include "base/references.h"
#include "base/report.h"
#include "core/callback.h"
#include "core/copiers.h"
#include "core/faults.h"
#include "core/pool.h"
#include <sched.h>

impel_event *event_blank(impel_device *device)
{
    impel_event *const event = host_allocate(sizeof *event);
    if (event) {
        atomic_init(&event->references, 1);
        event->device = device;
        event->generation = process_generation();
    }
    return event;
}

// Creates an event for the user to signal or, if `native` is given, one that wraps `*native`.
static impel_status make(impel_device *device, void *const *native, impel_event **event)
{
    LIBRARY_SCOPE();
    if (!event)
        return fail(IMPEL_ERROR_ARGUMENT, "the place for the event is NULL");
    *event = NULL;
    IMPEL_TRY(device_resolve(&device));
    if (native && !device->slots->event_wrap)
        return no_native(device->backend, "events");
    impel_event *const made = event_blank(device);
    if (!made)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    made->wrapped = native != NULL;
    made->from_user = !native;
    const impel_status status =
        native ? device->slots->event_wrap(device->handle, *native, &made->handle)
               : device->slots->event_create(device->handle, &made->handle);
    if (status == IMPEL_OK)
        *event = made;
    else
        host_release(made);
    return status;
}

impel_status impel_event_create(impel_device *device, impel_event **event)
{
    return make(device, NULL, event);
}

impel_status impel_event_wrap(impel_device *device, void *native, impel_event **event)
{
    return make(device, &native, event);
}

impel_event *event_keep(impel_event *event)
{
    if (event)
        event->references++;
    return event;
}

static bool is_from_before_fork(const impel_event *event)
{
    return event->generation != process_generation();
}

void event_drop(impel_event *event)
{
    if (!event || !drop_reference(&event->references))
        return;
    if (!is_from_before_fork(event))
        event->device->slots->event_release(event->handle);
    faults_drop(event->faults);
    host_release(event);
}

impel_status event_check(const impel_event *event, const impel_device *device)
{
    if (!event)
        return fail(IMPEL_ERROR_ARGUMENT, "the event is NULL");
    IMPEL_TRY(check_generation("event", event->generation));
    return device_expect("event", event->device, device);
}

static impel_status query(impel_event *event, bool *complete)
{
    *complete = event->complete;
    if (*complete || is_from_before_fork(event))
        return IMPEL_OK;
    IMPEL_TRY(event->device->slots->event_query(event->handle, complete));
    if (*complete && !event->wrapped)
        event->complete = true;
    return IMPEL_OK;
}

bool event_is_complete(impel_event *event)
{
    bool complete = false;
    return !event || (query(event, &complete) == IMPEL_OK && complete);
}

bool event_poll(impel_event *event)
{
    if (!event || event->complete || event->device->backend->synchronous)
        return event_is_complete(event);
    if (event->waiters > 0)
        return false;
    // This pairs with wait_in_driver. Either this thread sees the new waiter and skips the query,
    // or the waiter sees this thread and lets the query finish first.
    event->pollers++;
    const bool complete = event->waiters == 0 && event_is_complete(event);
    event->pollers--;
    return complete;
}

impel_status event_follow(const impel_event *event, void *queue)
{
    return !event || event->complete ? IMPEL_OK
                                     : event->device->slots->queue_wait(queue, event->handle);
}

static impel_status wait_in_driver(impel_event *event)
{
    if (!event->complete)
        IMPEL_TRY(callback_check_wait(event->device));
    event->waiters++;
    while (event->pollers > 0)
        sched_yield();
    const impel_status status = event->device->slots->event_wait(event->handle);
    event->waiters--;
    return status;
}

impel_status event_wait(impel_event *event, const char *reason)
{
    ledger_count(&event->device->ledger, IMPEL_COUNTER_HOST_WAITS);
    log_message(IMPEL_LOG_WAIT, "%s waits for " DEVICE_FORMAT, reason,
                DEVICE_NAME(&event->device->info));
    const impel_status status = event->device->backend->synchronous
                                    ? event->device->slots->event_wait(event->handle)
                                    : wait_in_driver(event);
    if (status == IMPEL_ERROR_DEVICE_LOST)
        copiers_settle(); // the program is now free to release its arrays
    IMPEL_TRY(status);
    atomic_store_explicit(&event->complete, !event->wrapped, memory_order_release);
    pool_release_excess(event->device);
    return IMPEL_OK;
}

impel_status impel_event_signal(impel_event *event)
{
    LIBRARY_SCOPE();
    IMPEL_TRY(event_check(event, NULL));
    if (!event->from_user)
        return fail(IMPEL_ERROR_ARGUMENT, "only an event from impel_event_create is signalled");
    event_keep(event); // a thread that sees it complete may release it
    impel_status status = IMPEL_OK;
    if (!atomic_exchange(&event->complete, true))
        status = event->device->slots->event_signal(event->handle);
    if (status != IMPEL_OK)
        event->complete = false;
    event->device->signals++;
    event_drop(event);
    return status;
}

impel_status impel_event_query(impel_event *event, bool *complete)
{
    IMPEL_TRY(event_check(event, NULL));
    if (!complete)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_event_query: `complete` is NULL");
    LIBRARY_SCOPE();
    return query(event, complete);
}

static impel_status wait_and_collect(impel_event *event)
{
    IMPEL_TRY(event_check(event, NULL));
    IMPEL_TRY(event_wait(event, "impel_event_wait"));
    return event->faults ? faults_collect(event->faults, event->ticket) : IMPEL_OK;
}

impel_status impel_event_wait(impel_event *event)
{
    library_enter_to_wait();
    const impel_status status = wait_and_collect(event);
    library_leave();
    return status;
}

impel_status impel_event_elapsed(impel_event *from, impel_event *to, double *seconds)
{
    LIBRARY_SCOPE();
    IMPEL_TRY(event_check(from, NULL));
    IMPEL_TRY(event_check(to, from->device));
    if (!seconds || from->from_user || to->from_user || !event_is_complete(from) ||
        !event_is_complete(to))
        return fail(IMPEL_ERROR_ARGUMENT,
                    "impel_event_elapsed needs the events of two complete calls, and `seconds`");
    return from->device->slots->event_elapsed(from->handle, to->handle, seconds);
}

impel_status impel_event_native(impel_event *event, void **native)
{
    LIBRARY_SCOPE();
    IMPEL_TRY(event_check(event, NULL));
    if (!native)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_event_native: `native` is NULL");
    if (!event->device->slots->event_native)
        return no_native(event->device->backend, "events");
    return event->device->slots->event_native(event->handle, native);
}

void impel_event_release(impel_event *event)
{
    LIBRARY_SCOPE();
    if (event && event->from_user && impel_event_signal(event) != IMPEL_OK)
        log_message(IMPEL_LOG_WAIT, "a released event stays unsignalled: %s", impel_error());
    event_drop(event);
}
