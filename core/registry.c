// Keeps the list of backends. Each is loaded and probed only when it is needed, since probing
// starts a vendor's driver.
#include "core/registry.h"

#include "base/allocate.h"
#include "base/arithmetic.h"
#include "base/entry.h"
#include "base/notes.h"
#include "base/process.h"
#include "base/report.h"
#include "builtin_backends.h"
#include "core/device.h"
#include <dlfcn.h>
#include <stdio.h>

// The build names the backends that are linked in; the CPU backend always is.
#define X(name) const impel_backend *name##_plugin(const impel_services *services);
BUILTIN_BACKENDS
#undef X

static backend *backends;

static impel_status open_file(backend *opened)
{
    void *const file = dlopen(opened->info.path, RTLD_NOW | RTLD_LOCAL);
    if (!file)
        return fail(IMPEL_ERROR_NO_BACKEND, "it does not load: %s", dlerror());
    void *const symbol = dlsym(file, "impel_plugin");
    if (!symbol)
        return fail(IMPEL_ERROR_NO_BACKEND, "it lacks the symbol impel_plugin");
    memcpy(&opened->entry, &symbol, sizeof symbol);
    IMPEL_TRY(table_read(opened->entry, &opened->slots));
    if (strcmp(opened->slots.name, opened->name) != 0)
        return fail(IMPEL_ERROR_NO_BACKEND, "it calls itself %s", opened->slots.name);
    return IMPEL_OK;
}

static void give_up(backend *unusable)
{
    const char *const reason = host_copy_text(impel_error());
    unusable->state = BACKEND_UNUSABLE;
    unusable->info.reason = reason ? reason : "out of memory";
    unusable->info.device_count = 0;
    log_message(IMPEL_LOG_SELECT, "%s is not usable: %s", unusable->name, unusable->info.reason);
}

static void load(backend *loaded)
{
    if (loaded->state != BACKEND_FOUND)
        return;
    loaded->state = BACKEND_LOADED;
    if (open_file(loaded) != IMPEL_OK) {
        fail(IMPEL_ERROR_NO_BACKEND, "%s is refused: %s", loaded->info.path, impel_error());
        loaded->slots = (impel_backend){0};
        give_up(loaded);
    }
}

backend *registry_find(const char *name)
{
    backend *found = backends;
    while (found && strcmp(found->name, name) != 0)
        found = found->next;
    return found;
}

static backend *append(const char *name)
{
    backend *const added = host_allocate(sizeof *added);
    if (!added)
        return NULL;
    (void)snprintf(added->name, sizeof added->name, "%s", name);
    added->info = (impel_backend_info){sizeof added->info, .name = added->name, .reason = ""};
    backend **end = &backends;
    while (*end)
        end = &(*end)->next;
    return *end = added;
}

impel_status registry_add_file(const char *name, const char *path)
{
    if (registry_find(name))
        return IMPEL_OK;
    char *const copy = host_copy_text(path);
    backend *const added = copy ? append(name) : NULL;
    if (!added) {
        host_release(copy);
        return IMPEL_ERROR_OUT_OF_MEMORY;
    }
    added->info.path = copy;
    log_message(IMPEL_LOG_SELECT, "found %s", path);
    return IMPEL_OK;
}

static impel_status add_entry(impel_plugin_entry entry)
{
    impel_backend slots = {0};
    if (table_read(entry, &slots) != IMPEL_OK)
        return fail(IMPEL_ERROR_ARGUMENT, "the backend %s is refused: %s",
                    slots.name ? slots.name : "given", impel_error());
    backend *added = registry_find(slots.name);
    if (added && added->entry == entry)
        return IMPEL_OK;
    if (added && added->state == BACKEND_PROBED)
        return fail(IMPEL_ERROR_ARGUMENT, "a backend named %s is in use already", slots.name);
    added = added ? added : append(slots.name);
    if (!added)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    host_release((char *)added->info.path);
    added->info = (impel_backend_info){sizeof added->info, .name = added->name, .reason = ""};
    added->entry = entry;
    added->slots = slots;
    added->state = BACKEND_LOADED;
    return IMPEL_OK;
}

impel_status registry_start(void)
{
#define X(name) name##_plugin,
    static const impel_plugin_entry builtin[] = {BUILTIN_BACKENDS};
#undef X
    static bool started;
    if (started)
        return IMPEL_OK;
    for (size_t i = 0; i < COUNT_OF(builtin); i++)
        IMPEL_TRY(add_entry(builtin[i]));
    if (notes_are_taken())
        IMPEL_TRY(add_entry(notes_plugin));
    IMPEL_TRY(discover_plugins());
    started = true;
    return IMPEL_OK;
}

impel_status impel_backend_register(impel_plugin_entry entry)
{
    LIBRARY_SCOPE();
    if (!entry)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_backend_register: `entry` is NULL");
    lock(LOCK_REGISTRY);
    impel_status status = registry_start();
    if (status == IMPEL_OK)
        status = add_entry(entry);
    unlock(LOCK_REGISTRY);
    return status;
}

backend *registry_sorted(bool (*wanted)(const backend *))
{
    for (backend *each = backends; each; each = each->next)
        if (wanted && wanted(each))
            load(each);
    backend *rest = backends;
    backends = NULL;
    while (rest) {
        backend *const moved = rest;
        rest = rest->next;
        backend **place = &backends;
        while (*place && ((*place)->slots.priority > moved->slots.priority ||
                          ((*place)->slots.priority == moved->slots.priority &&
                           strcmp((*place)->name, moved->name) < 0)))
            place = &(*place)->next;
        moved->next = *place;
        *place = moved;
    }
    return backends;
}

static impel_status complete(backend *probed)
{
    backend *const parent = probed->slots.parent ? registry_find(probed->slots.parent) : NULL;
    if (probed->slots.parent && (!parent || parent->resolving))
        return fail(IMPEL_ERROR_NO_BACKEND, "its parent %s is missing, or its own descendant",
                    probed->slots.parent);
    const impel_status status = parent ? backend_probe(parent) : IMPEL_OK;
    if (status != IMPEL_OK)
        return fail(status, "its parent %s is not usable: %s", parent->name, impel_error());
    probed->parent = parent;
    table_complete(probed);
    return describe_devices(probed);
}

impel_status backend_probe(backend *probed)
{
    load(probed);
    if (probed->state == BACKEND_LOADED) {
        probed->resolving = true;
        probed->info.reason = "";
        probed->generation = process_generation();
        const impel_status status = complete(probed);
        probed->resolving = false;
        probed->info.usable = status == IMPEL_OK;
        if (status == IMPEL_OK) {
            probed->state = BACKEND_PROBED;
        } else if (status == IMPEL_ERROR_OUT_OF_MEMORY) {
            probed->info.reason = "out of memory"; // may be temporary, so it is probed again
            return status;
        } else {
            give_up(probed);
        }
    }
    if (probed->state == BACKEND_UNUSABLE)
        return fail(IMPEL_ERROR_NO_BACKEND, "%s", probed->info.reason);
    return backend_check_fork(probed);
}
