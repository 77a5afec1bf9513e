// Asks whether a vendor's event has completed, and waits until it has.
//
// CUDA's calls for these do just that. HIP's have three side effects (see `must_poll_events`):
//
// - hipEventQuery and hipEventSynchronize invalidate a capture of the stream that recorded the
//   event, however long ago that was. The program may begin such a capture at any moment.
// - Both read that stream even if it has been destroyed.
// - hipEventSynchronize holds the event's lock, so every other use of the event waits with it.
//
// hipEventElapsedTime has none of them, and also reports an event that is not ready. So there an
// event is timed against itself, and a wait is a loop over that.
#include "event.h"

#include <sched.h>
#include <time.h>

// HIP's own wait spins too. Once a wait is long, a sleep of a small part of it costs little.
enum {
    SPIN_NANOSECONDS = 5000000,
    SLEEP_FRACTION = 128,
    LONGEST_SLEEP_NANOSECONDS = 1000000,
};

static gpu_result query_by_timing(const gpu_driver *driver, void *native)
{
    float milliseconds = 0;
    return driver->event_elapsed(&milliseconds, native, native);
}

gpu_result gpu_query(const gpu_event *event)
{
    const gpu_driver *driver = event->device->driver;
    if (!driver->must_poll_events || event->kind == GPU_EVENT_WRAPPED) // which may not be timed
        return driver->event_query(event->native);
    // The twin comes straight after, so a wait that holds its lock is about to end.
    const gpu_result result = query_by_timing(driver, event->native);
    return result == GPU_SUCCESS && event->twin ? query_by_timing(driver, event->twin) : result;
}

static int64_t nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

static void pause_after(int64_t waited)
{
    const int64_t part = waited / SLEEP_FRACTION;
    const struct timespec sleep = {
        .tv_nsec = part < LONGEST_SLEEP_NANOSECONDS ? part : LONGEST_SLEEP_NANOSECONDS};
    if (waited < SPIN_NANOSECONDS)
        (void)sched_yield();
    else
        (void)nanosleep(&sleep, NULL);
}

gpu_result gpu_await(const gpu_event *event)
{
    const gpu_driver *driver = event->device->driver;
    if (!driver->must_poll_events)
        return driver->event_synchronize(event->native);
    const int64_t start = nanoseconds();
    gpu_result result = gpu_query(event);
    for (; result == GPU_NOT_READY; result = gpu_query(event))
        pause_after(nanoseconds() - start);
    return result;
}
