// An impel_event wraps a backend's event with a reference count, so that the user, streams and the
// pool can share it. It also remembers completion, which saves asking the driver again.
#ifndef CORE_EVENT_H
#define CORE_EVENT_H

#include "core/device.h"

struct impel_event {
    _Atomic uint32_t references;
    impel_device *device;
    void *handle;
    uint32_t generation;
    bool from_user; // made by impel_event_create
    bool wrapped;   // a native event, which its owner may record again; `complete` stays false
    atomic_bool complete;              // known to be complete; for a user's event, signalled
    _Atomic uint32_t waiters, pollers; // how many threads are in event_wait and in event_poll
    struct faults *faults;             // of its stream, if the user can wait for it
    uint64_t stream_serial;            // of the out-of-order stream that recorded it, or 0
    struct stream_queue *queue;        // the queue of that stream that it was recorded on
    uint64_t ticket;                   // see faults_ticket
};

// Allocates an event that has no backend handle yet. Until it has one, free it with host_release.
// Returns NULL, with the error message set, if memory runs out.
impel_event *event_blank(impel_device *device);

// These add and drop a reference. Both ignore NULL.
impel_event *event_keep(impel_event *event);
void event_drop(impel_event *event);

// Fails unless the event is one of this process, and of `device` if that is not NULL.
impel_status event_check(const impel_event *event, const impel_device *device);

// Returns true for NULL, and false if the backend's query fails.
bool event_is_complete(impel_event *event);

// Like event_is_complete, for housekeeping that must not block. Returns false while another thread
// waits for the event, since a driver may block a query until that wait ends.
bool event_poll(impel_event *event);

// Makes later work on `queue` wait for the event. Ignores NULL.
impel_status event_follow(const impel_event *event, void *queue);

// The one place where the host waits for a device. `reason` is for the log.
impel_status event_wait(impel_event *event, const char *reason);

#endif
