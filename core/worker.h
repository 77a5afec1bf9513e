// Asynchronous queues and events for backends that only work synchronously.
#ifndef CORE_WORKER_H
#define CORE_WORKER_H

#include <impel/backend.h>

// Fills the queue and event slots. Work reaches a queue through `queue_callback`.
void use_worker_queues(impel_backend *slots);

// In place of `queue_flush`: runs the queue `handle` on the calling thread for as long as it can,
// up to the event `goal`. A blocking call on an idle queue then involves no other thread.
void worker_help(void *handle, void *goal);

#endif
