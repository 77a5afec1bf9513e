// Copies host memory from a queue's callback.
#include "host_copy.h"

#include <string.h>

typedef struct host_copy {
    void *to;
    const void *from;
    size_t bytes;
} host_copy;

static void run(void *user)
{
    host_copy *copy = user;
    memmove(copy->to, copy->from, copy->bytes);
    core->release(copy);
}

impel_status queue_host_copy(callback_slot *callback, void *queue, void *to, const void *from,
                             size_t bytes)
{
    host_copy *copy = core->allocate(sizeof *copy);
    if (!copy)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    *copy = (host_copy){to, from, bytes};
    const impel_status status = callback(queue, run, copy);
    if (status != IMPEL_OK)
        core->release(copy);
    return status;
}
