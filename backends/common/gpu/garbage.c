// Objects whose release would wait for queued work, or harm it, and so is left to a later one.
#include "gpu.h"

struct gpu_garbage {
    gpu_garbage *next;
    gpu_disposal *dispose;
    void *object;
};

static void keep(gpu_device *device, gpu_garbage *garbage)
{
    pthread_mutex_lock(&device->lock);
    garbage->next = device->garbage;
    device->garbage = garbage;
    pthread_mutex_unlock(&device->lock);
}

// Tries the objects that have this function, or all if it is NULL.
static void collect(gpu_device *device, gpu_disposal *dispose)
{
    pthread_mutex_lock(&device->lock);
    gpu_garbage *all = device->garbage;
    device->garbage = NULL;
    pthread_mutex_unlock(&device->lock);
    while (all) {
        gpu_garbage *each = all;
        all = each->next;
        if ((!dispose || each->dispose == dispose) && each->dispose(device, each->object))
            core->release(each);
        else
            keep(device, each);
    }
}

void gpu_collect(gpu_device *device)
{
    collect(device, NULL);
}

void gpu_discard(gpu_device *device, gpu_disposal *dispose, void *object)
{
    // Nothing that was put off can go while the device is held, and the list may be long then.
    if (!gpu_is_held(device))
        collect(device, dispose);
    if (dispose(device, object))
        return;
    gpu_garbage *garbage = core->allocate(sizeof *garbage);
    if (!garbage)
        return; // a leak is better than a deadlock
    *garbage = (gpu_garbage){.dispose = dispose, .object = object};
    keep(device, garbage);
}
