// The private services that the `impel` command needs from the library to make kernel packs and to
// inspect the disk cache. packs/tool.h declares them.
#include "packs/tool.h"

#include "base/entry.h"
#include "base/linked.h"
#include "base/notes.h"
#include "base/report.h"
#include "core/device.h"
#include <stdio.h>

static struct {
    const impel_backend *slots;
    impel_device *device; // NULL if the target is a kind of GPU, rather than a device here
    pack_target target;
} opened;

static bool is_any(const backend *candidate)
{
    (void)candidate;
    return true;
}

static impel_status describe_absent(const char *name, impel_device_info *info)
{
    IMPEL_TRY(registry_start());
    for (const backend *each = registry_sorted(is_any); each; each = each->next) {
        *info = (impel_device_info){sizeof *info, .backend = each->name};
        opened.slots = &each->slots;
        const impel_status status =
            each->slots.target_describe ? each->slots.target_describe(name, info) : IMPEL_DECLINED;
        if (status != IMPEL_DECLINED)
            return status;
    }
    return IMPEL_DECLINED;
}

static impel_status describe_present(const char *name, impel_device_info *info)
{
    if (impel_device_open(name, &opened.device) != IMPEL_OK)
        return fail(IMPEL_ERROR_NO_BACKEND,
                    "no backend knows it as a kind of GPU, and it is no device here: %s",
                    impel_error());
    opened.slots = opened.device->slots;
    *info = opened.device->info;
    if (!opened.slots->compile)
        return fail(IMPEL_ERROR_UNSUPPORTED, "it compiles no kernels, so it needs no pack");
    if (opened.device->ledger.no_compiler)
        return fail(IMPEL_ERROR_NO_BACKEND, "%s", opened.device->ledger.no_compiler);
    return IMPEL_OK;
}

static impel_status target_open(const char *name, pack_target *target)
{
    LIBRARY_SCOPE();
    impel_device_info info = {0};
    lock(LOCK_REGISTRY);
    const impel_status status = describe_absent(name, &info);
    unlock(LOCK_REGISTRY);
    IMPEL_TRY(status == IMPEL_DECLINED ? describe_present(name, &info) : status);

    pack_target *const made = &opened.target;
    (void)snprintf(made->name, sizeof made->name, "%s", name);
    (void)snprintf(made->backend, sizeof made->backend, "%s", info.backend);
    (void)snprintf(made->tile_shapes, sizeof made->tile_shapes, "%s",
                   info.tile_shapes ? info.tile_shapes : "");
    // No kernel depends on these fields. Clearing them makes two descriptions of one target equal.
    info.backend = info.tile_shapes = NULL;
    info.index = info.device_count = 0;
    info.memory_bytes = 0;
    made->info = info;
    *target = *made;
    return IMPEL_OK;
}

static impel_status target_compile(const char *source, compiled_note *compiled)
{
    LIBRARY_SCOPE();
    const impel_device_info info = pack_target_info(&opened.target);
    const note_compiler compiler = {opened.slots, opened.target.name, &info, opened.device != NULL,
                                    opened.device ? opened.device->handle : NULL};
    return notes_compile(&compiler, source, compiled);
}

const tool_services *impel__tool_services(const char *release)
{
    static const tool_services services = {target_open, target_compile, disk_cache_folder,
                                           disk_cache_visit};
    return strcmp(release, impel_version()) == 0 ? &services : NULL;
}
