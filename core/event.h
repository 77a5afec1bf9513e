// Events: counted references to a backend's own.
#ifndef CORE_EVENT_H
#define CORE_EVENT_H

#include "core/device.h"

struct impel_event {
    _Atomic uint32_t references;
    impel_device *device;
    void *handle;
    uint32_t generation;
    bool from_user;
    bool wrapped;         // its owner may record it again, so it is never known to be complete
    atomic_bool complete; // known to be; for a user's event, signalled
    _Atomic uint32_t waiters, pollers; // threads in the backend's wait, and in event_poll's query
    struct faults *faults;             // of its stream, if the user can wait for it
    uint64_t stream_serial;            // of the out-of-order stream that recorded it, or 0
    struct stream_queue *queue;        // of that stream
    uint64_t ticket;                   // see faults_ticket
};

// One without a handle yet, for host_release until it gets one. NULL sets the message.
impel_event *event_blank(impel_device *device);

// Both ignore NULL.
impel_event *event_keep(impel_event *event);
void event_drop(impel_event *event);

// Whether `device` can wait for it.
impel_status event_check(const impel_event *event, const impel_device *device);

// True for NULL. False if the backend cannot say.
bool event_is_complete(impel_event *event);

// The same for housekeeping, which must not block: false while another thread waits for the event,
// since a driver may keep a query out until that wait ends.
bool event_poll(impel_event *event);

// Makes later work on `queue` follow it. Ignores NULL.
impel_status event_follow(const impel_event *event, void *queue);

// The one place where the host waits for a device. `reason` is for the log.
impel_status event_wait(impel_event *event, const char *reason);

#endif
