// An open device: a backend's handle, with the state that the library keeps for it.
#ifndef CORE_DEVICE_H
#define CORE_DEVICE_H

#include "base/ledger.h"
#include "core/registry.h"

struct impel_device {
    const backend *backend;
    const impel_backend *slots;
    void *handle;
    impel_device_info info;
    bool wrapped;
    impel_native_device native; // if the backend has native devices
    impel_device *next;

    _Atomic(impel_stream *) default_stream;
    _Atomic(impel_stream *) transfer_stream;
    _Atomic uint64_t signals; // how many of the user's events have been signalled
    ledger ledger;
    struct pool *pool;
};

// The most memory that the library may take on the device, or UINT64_MAX if there is no cap.
uint64_t device_memory_cap(const impel_device_info *info);

// The caller of these two holds LOCK_REGISTRY.
impel_status describe_devices(backend *probed);
impel_status device_open(const backend *owner, uint32_t index, impel_device **device);

// Fails in a child of fork() if the backend's driver was started in the parent.
impel_status backend_check_fork(const backend *owner);

// Returns the error for a backend that has no native `things`, such as "events".
impel_status no_native(const backend *owner, const char *things);

// Replaces NULL with the default device, and checks that this process can use it.
impel_status device_resolve(impel_device **device);

// Fails if `owner` is not the `wanted` device. A NULL `wanted` accepts any. `thing` names what
// `owner` owns, such as "event", for the message.
impel_status device_expect(const char *thing, const impel_device *owner,
                           const impel_device *wanted);

static inline bool device_has(const impel_device *device, impel_feature feature)
{
    return (device->info.features & feature) != 0;
}

#endif
