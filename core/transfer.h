// Copies bytes between host and device memory, so that callers need not choose among the backend's
// upload, download and copy slots.
#ifndef CORE_TRANSFER_H
#define CORE_TRANSFER_H

#include "core/call.h"

// Queues a copy between places that are each on `device` or on the host, but not both on the host.
impel_status transfer_enqueue(const impel_device *device, void *queue, const storage *to,
                              const storage *from, uint64_t bytes);

// Copies between any two places, and waits until that is done. It uses none of the user's streams,
// so a driver that blocks on pageable memory holds up no other work.
impel_status transfer(const storage *to, const storage *from, uint64_t bytes);

#endif
