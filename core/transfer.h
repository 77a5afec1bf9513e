// Copies of bytes between host and device memory.
#ifndef CORE_TRANSFER_H
#define CORE_TRANSFER_H

#include "core/call.h"

// Queues a copy between places that are each on `device` or on the host, but not both on the host.
impel_status transfer_enqueue(const impel_device *device, void *queue, const storage *to,
                              const storage *from, uint64_t bytes);

// Copies between any two places now, apart from every stream of the user's, and waits. Drivers
// block on pageable memory, and here that holds up nobody else.
impel_status transfer(const storage *to, const storage *from, uint64_t bytes);

#endif
