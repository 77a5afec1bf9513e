// An open device: a backend's handle, with the state that the library keeps for it.
#ifndef CORE_DEVICE_H
#define CORE_DEVICE_H

#include "base/linked.h"
#include "core/registry.h"

struct impel_device {
    const backend *backend;
    const impel_backend *slots;
    void *handle;
    impel_device_info info;
    bool wrapped;
    impel_native_device native; // if the backend has such
    impel_device *next;

    _Atomic(impel_stream *) default_stream;
    _Atomic(impel_stream *) transfer_stream;
    _Atomic uint64_t signals; // how many of the user's events have been signalled
    ledger ledger;
    struct pool *pool;
};

// The most memory that the library may take on such a device, or UINT64_MAX.
uint64_t device_memory_cap(const impel_device_info *info);

// These need LOCK_REGISTRY.
impel_status describe_devices(backend *probed);
impel_status device_open(const backend *owner, uint32_t index, impel_device **device);

impel_status backend_check_fork(const backend *owner);

// Fails for a backend without interop for `things`, such as "events".
impel_status no_native(const backend *owner, const char *things);

// Replaces NULL with the default device, and checks that this process can use it.
impel_status device_resolve(impel_device **device);

// Fails unless `owner`, the device of a `thing` such as "event", is `wanted`, or that is NULL.
impel_status device_expect(const char *thing, const impel_device *owner,
                           const impel_device *wanted);

static inline bool device_has(const impel_device *device, impel_feature feature)
{
    return (device->info.features & feature) != 0;
}

#endif
