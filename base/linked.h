// The generated kernels and the default slots are linked into the library. This header declares
// what the core calls in them, so that neither includes the other's headers.
#ifndef BASE_LINKED_H
#define BASE_LINKED_H

#include <impel/backend.h>

// kernels/: the slots that run tasks on any backend that can compile and launch kernels.
extern const impel_primitive_slots generated_kernels;

// The size of the `stream_memory` that the generated kernels want on this device, or 0 for none.
uint64_t generated_kernels_stream_bytes(const impel_device_info *device);

// kernels/packs/: whether any pack has kernels that this device can run.
bool packs_serve(const impel_backend *slots, const impel_device_info *device);

// kernels/cache_folder.c and disk_cache.c, for packs/tool.h.
struct cached_kernel;
impel_status disk_cache_folder(char *path);
void disk_cache_visit(void (*visit)(void *user, const struct cached_kernel *entry), void *user);

// backends/defaults/: these fill the memory slots and the queue slots of a backend that has none.
// Work reaches a worker queue through `queue_callback`.
void use_host_memory(impel_backend *slots);
void use_worker_queues(impel_backend *slots);

// impel_services' `current_work` and `assist_work`.
void *worker_current_work(void);
void worker_assist_work(void *work);

#endif
