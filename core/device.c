// Describes a backend's devices, applying the limits that the environment sets, and opens or wraps
// them. An open device is shared by all who ask for it, and is never closed.
#include "core/device.h"

#include "base/allocate.h"
#include "base/arithmetic.h"
#include "base/entry.h"
#include "base/linked.h"
#include "base/process.h"
#include "base/report.h"
#include "core/pool.h"
#include <stdlib.h>

static const char *const feature_names[] = {
    "addresses", "host_memory", "maps_pinned",    "f64",  "ieee",   "atomics_64",
    "subgroups", "look_back",   "ordered_groups", "avx2", "avx512", "clusters",
};

static impel_device *open_devices;

const char *impel_feature_name(impel_feature feature)
{
    for (uint32_t bit = 0; bit < COUNT_OF(feature_names); bit++)
        if (feature == 1U << bit)
            return feature_names[bit];
    return NULL;
}

// IMPEL_DISABLE can turn features off, so that one machine can test the code for devices that lack
// them.
static uint32_t disabled_features(void)
{
    const char *const list = secure_getenv("IMPEL_DISABLE");
    uint32_t disabled = 0;
    for (uint32_t bit = 0; bit < COUNT_OF(feature_names); bit++)
        disabled |= (uint32_t)list_has_word(list, feature_names[bit]) << bit;
    if (disabled & IMPEL_FEATURE_AVX2)
        disabled |= IMPEL_FEATURE_AVX512;
    return disabled & ~(uint32_t)IMPEL_FEATURE_ADDRESSES;
}

// IMPEL_MEMORY_MIB leaves the rest of a GPU's memory to other programs.
uint64_t device_memory_cap(const impel_device_info *info)
{
    const char *const given = secure_getenv("IMPEL_MEMORY_MIB");
    const uint64_t mib = given ? strtoul(given, NULL, 10) : 0;
    const bool is_capped = mib > 0 && mib <= UINT32_MAX;
    return is_capped && !(info->features & IMPEL_FEATURE_HOST_MEMORY) ? mib << 20 : UINT64_MAX;
}

static impel_status describe(const backend *owner, uint32_t index, uint32_t count,
                             impel_device_info *info)
{
    *info = (impel_device_info){sizeof *info, index, .backend = owner->name};
    IMPEL_TRY(owner->slots.describe(index, info));
    // A plugin may have assigned the whole struct.
    info->struct_size = sizeof *info;
    info->index = index;
    info->backend = owner->name;
    info->device_count = count;
    info->features &= ~disabled_features();
    info->memory_bytes = min_u64(info->memory_bytes, device_memory_cap(info));
    if (!(info->features & IMPEL_FEATURE_SUBGROUPS))
        info->subgroup_width = 1;
    if (owner->slots.launch && (info->max_group_size == 0 || info->subgroup_width == 0))
        return fail(IMPEL_ERROR_NO_BACKEND, "its `max_group_size` or `subgroup_width` is 0");
    return IMPEL_OK;
}

// A backend that has no compiler is usable only if a kernel pack serves one of its devices.
static impel_status check_compiler(backend *probed)
{
    const impel_status status =
        probed->slots.compiler_status ? probed->slots.compiler_status() : IMPEL_OK;
    if (status == IMPEL_OK || status == IMPEL_ERROR_OUT_OF_MEMORY)
        return status;
    host_release((char *)probed->no_compiler); // left by a probe that ran out of memory
    probed->no_compiler = host_copy_text(impel_error());
    if (!probed->no_compiler)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    for (uint32_t index = 0; index < probed->info.device_count; index++)
        if (packs_serve(&probed->slots, probed->info.devices[index]))
            return IMPEL_OK;
    return fail(status, "%s", probed->no_compiler);
}

impel_status describe_devices(backend *probed)
{
    uint32_t count = 0;
    IMPEL_TRY(probed->slots.probe(&count));
    if (count == 0)
        return fail(IMPEL_ERROR_NO_BACKEND, "it has no device");
    const impel_device_info **const list =
        host_allocate(count * (sizeof(impel_device_info *) + sizeof(impel_device_info)));
    if (!list)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    impel_device_info *const infos = (impel_device_info *)(list + count);
    host_release((void *)probed->info.devices); // left by a probe that ran out of memory
    probed->info.devices = list;
    for (uint32_t index = 0; index < count; index++) {
        IMPEL_TRY(describe(probed, index, count, &infos[index]));
        list[index] = &infos[index];
    }
    probed->info.device_count = count;
    return check_compiler(probed);
}

impel_status backend_check_fork(const backend *owner)
{
    if (owner->synchronous || owner->generation == process_generation())
        return IMPEL_OK;
    return fail(IMPEL_ERROR_FORKED,
                "the %s driver was started before fork(), and a child cannot use it", owner->name);
}

impel_status no_native(const backend *owner, const char *things)
{
    return fail(IMPEL_ERROR_UNSUPPORTED, "%s has no native %s", owner->name, things);
}

// Opens device `index`, or the caller's own if `native` is given.
static impel_status add_device(const backend *owner, uint32_t index,
                               const impel_native_device *native, impel_device **device)
{
    impel_device *const added = host_allocate(sizeof *added);
    if (!added)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    // Devices are never closed, so nothing may fail once one is open.
    added->pool = pool_allocate();
    impel_status status = IMPEL_OK;
    if (!added->pool)
        status = IMPEL_ERROR_OUT_OF_MEMORY;
    else if (native)
        status = owner->slots.device_wrap(*native, &index, &added->handle);
    else if (owner->slots.open)
        status = owner->slots.open(index, &added->handle);
    if (status == IMPEL_OK && index >= owner->info.device_count)
        status = fail(IMPEL_ERROR_ARGUMENT, "%s does not list that device", owner->name);
    if (status != IMPEL_OK) {
        host_release(added->pool);
        host_release(added);
        return status;
    }
    added->backend = owner;
    added->slots = &owner->slots;
    added->info = *owner->info.devices[index];
    added->wrapped = native != NULL;
    added->ledger.no_compiler = owner->no_compiler;
    if (native || owner->slots.device_native)
        added->native = native ? *native : owner->slots.device_native(added->handle);
    pool_start(added);
    added->next = open_devices;
    *device = open_devices = added;
    log_message(IMPEL_LOG_SELECT, "opened " DEVICE_FORMAT ", %s", DEVICE_NAME(&added->info),
                added->info.name);
    return IMPEL_OK;
}

impel_status device_open(const backend *owner, uint32_t index, impel_device **device)
{
    for (*device = open_devices; *device; *device = (*device)->next)
        if ((*device)->backend == owner && (*device)->info.index == index && !(*device)->wrapped)
            return IMPEL_OK;
    if (owner->no_compiler && !packs_serve(&owner->slots, owner->info.devices[index]))
        return fail(IMPEL_ERROR_NO_BACKEND, "no pack serves it, and %s", owner->no_compiler);
    return add_device(owner, index, NULL, device);
}

static impel_status wrap(const char *name, impel_native_device native, impel_device **device)
{
    IMPEL_TRY(registry_start());
    backend *const owner = registry_find(name);
    if (!owner)
        return fail(IMPEL_ERROR_NO_BACKEND, "there is no backend named %s", name);
    IMPEL_TRY(backend_probe(owner));
    if (!owner->slots.device_wrap)
        return no_native(owner, "devices");
    for (*device = open_devices; *device; *device = (*device)->next)
        if ((*device)->backend == owner && ((*device)->wrapped || owner->slots.device_native) &&
            memcmp(&(*device)->native, &native, sizeof native) == 0)
            return IMPEL_OK;
    return add_device(owner, 0, &native, device);
}

impel_status impel_device_wrap(const char *backend_name, impel_native_device native,
                               impel_device **device)
{
    LIBRARY_SCOPE();
    char name[WORD_BYTES];
    if (!device || !next_word(&backend_name, name))
        return fail(IMPEL_ERROR_ARGUMENT, "impel_device_wrap: an argument is NULL or empty");
    lock(LOCK_REGISTRY);
    const impel_status status = wrap(name, native, device);
    unlock(LOCK_REGISTRY);
    return status;
}

impel_status impel_device_native(impel_device *device, impel_native_device *native)
{
    LIBRARY_SCOPE();
    IMPEL_TRY(device_resolve(&device));
    if (!native)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_device_native: `native` is NULL");
    if (!device->slots->device_native)
        return no_native(device->backend, "devices");
    *native = device->slots->device_native(device->handle);
    return IMPEL_OK;
}

impel_status device_resolve(impel_device **device)
{
    if (!*device)
        IMPEL_TRY(impel_device_open(NULL, device));
    return backend_check_fork((*device)->backend);
}

impel_status device_expect(const char *thing, const impel_device *owner, const impel_device *wanted)
{
    if (!wanted || owner == wanted)
        return IMPEL_OK;
    return fail(IMPEL_ERROR_WRONG_DEVICE,
                "the %s belongs to another device, " DEVICE_FORMAT ", not to " DEVICE_FORMAT, thing,
                DEVICE_NAME(&owner->info), DEVICE_NAME(&wanted->info));
}

const impel_device_info *impel_device_describe(impel_device *device)
{
    return device || impel_device_open(NULL, &device) == IMPEL_OK ? &device->info : NULL;
}

uint64_t impel_device_counter(impel_device *device, impel_counter counter)
{
    if (counter >= COUNTER_COUNT || device_resolve(&device) != IMPEL_OK)
        return 0;
    return device->ledger.counters[counter];
}
