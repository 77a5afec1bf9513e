// The memory slots of a backend whose device memory is host memory.
#include "base/allocate.h"
#include "base/linked.h"
#include <string.h>

static impel_status allocate(void *device, uint64_t bytes, void **handle)
{
    (void)device;
    return host_allocate_array(bytes, handle);
}

static void release(void *device, void *handle)
{
    (void)device;
    host_release(handle);
}

static impel_status allocate_pinned(void *device, uint64_t bytes, void **host, void **handle)
{
    IMPEL_TRY(allocate(device, bytes, handle));
    *host = *handle;
    return IMPEL_OK;
}

static void release_pinned(void *device, void *host, void *handle)
{
    (void)host;
    release(device, handle);
}

static impel_status upload(void *queue, impel_memory to, const void *from, uint64_t bytes)
{
    (void)queue;
    memmove((char *)to.handle + to.offset, from, bytes);
    return IMPEL_OK;
}

static impel_status download(void *queue, void *to, impel_memory from, uint64_t bytes)
{
    return upload(queue, (impel_memory){to, 0}, (const char *)from.handle + from.offset, bytes);
}

static impel_status copy(void *queue, impel_memory to, impel_memory from, uint64_t bytes)
{
    return download(queue, (char *)to.handle + to.offset, from, bytes);
}

void use_host_memory(impel_backend *slots)
{
    slots->memory_allocate = allocate;
    slots->memory_release = release;
    slots->pinned_allocate = allocate_pinned;
    slots->pinned_release = release_pinned;
    slots->upload = upload;
    slots->download = download;
    slots->copy = copy;
}
