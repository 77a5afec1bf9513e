// A copy between two pieces of host memory in a queue's order, which no vendor's API has.
#ifndef BACKENDS_COMMON_HOST_COPY_H
#define BACKENDS_COMMON_HOST_COPY_H

#include "plugin.h"

// A backend's `queue_callback` slot.
typedef impel_status callback_slot(void *queue, void (*function)(void *user), void *user);

// Not for a queue that is being captured, since the copy can run only once.
impel_status queue_host_copy(callback_slot *callback, void *queue, void *to, const void *from,
                             size_t bytes);

#endif
