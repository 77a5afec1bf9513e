// Loads backends, checks their tables, and completes them from a parent and from defaults.
#include "core/registry.h"

#include "backends/cpu/cpu.h"
#include "core/device.h"
#include "core/process.h"
#include "core/report.h"
#include "core/step.h"
#include "core/worker.h"
#include <dlfcn.h>
#include <stdio.h>

#ifndef BUILTIN_BACKENDS
#define BUILTIN_BACKENDS
#endif
#define X(name) const impel_backend *name##_plugin(const impel_services *services);
BUILTIN_BACKENDS
#undef X

#define SLOT(name) offsetof(impel_backend, name)

typedef void (*any_slot)(void);

static const impel_services services = {
    .struct_size = sizeof services,
    .abi_major = IMPEL_ABI_MAJOR,
    .abi_minor = IMPEL_ABI_MINOR,
    .fail = fail,
    .log = log_message,
    .allocate = host_allocate,
    .release = host_release,
    .plan_allocate = plan_allocate,
};

#define NAMED(name) SLOT(name), #name

// Groups of slots that are filled whole or not at all.
static const struct {
    size_t offset;
    const char *name;
} groups[][12] = {
    // clang-format off
    {{NAMED(probe)}, {NAMED(describe)}},
    {{NAMED(memory_allocate)}, {NAMED(memory_release)}, {NAMED(pinned_allocate)},
     {NAMED(pinned_release)}, {NAMED(upload)}, {NAMED(download)}, {NAMED(copy)}},
    {{NAMED(queue_create)}, {NAMED(queue_release)}, {NAMED(queue_wait)}, {NAMED(queue_callback)},
     {NAMED(queue_record)}, {NAMED(event_create)}, {NAMED(event_signal)}, {NAMED(event_query)},
     {NAMED(event_wait)}, {NAMED(event_elapsed)}, {NAMED(event_release)}},
    {{NAMED(prelude)}, {NAMED(compile)}, {NAMED(load)}, {NAMED(launch)}},
    {{NAMED(graph_begin)}, {NAMED(graph_end)}, {NAMED(graph_launch)}, {NAMED(graph_release)}},
    {{NAMED(queue_is_captured)}, {NAMED(capture_hold)}},
    {{NAMED(trace_begin)}, {NAMED(trace_end)}},
    // clang-format on
};

static backend *backends;

static any_slot slot_at(const impel_backend *table, size_t offset)
{
    any_slot slot = NULL;
    memcpy(&slot, (const char *)table + offset, sizeof slot);
    return slot;
}

static impel_status check_slots(const impel_backend *table)
{
    for (size_t group = 0; group < COUNT_OF(groups); group++) {
        const bool has_first = slot_at(table, groups[group][0].offset) != NULL;
        for (size_t i = 1; groups[group][i].name; i++)
            if (has_first != (slot_at(table, groups[group][i].offset) != NULL))
                return fail(IMPEL_ERROR_NO_BACKEND, "it lacks the required slot `%s`",
                            groups[group][has_first ? i : 0].name);
    }
    bool runs_tasks = table->launch != NULL;
    for (uint32_t i = 0; i < IMPEL_PRIMITIVE_SLOTS; i++) {
        if (!table->primitives[i].plan != !table->primitives[i].enqueue)
            return fail(IMPEL_ERROR_NO_BACKEND, "primitive %u needs both `plan` and `enqueue`", i);
        runs_tasks = runs_tasks || table->primitives[i].plan;
    }
    if (!table->parent && (!table->probe || !runs_tasks))
        return fail(IMPEL_ERROR_NO_BACKEND, "it lacks the required slot `%s`",
                    table->probe ? "launch" : "probe");
    return IMPEL_OK;
}

static impel_status read_table(impel_plugin_entry entry, impel_backend *slots)
{
    const impel_backend *const table = entry(&services);
    if (!table)
        return fail(IMPEL_ERROR_NO_BACKEND, "it gave no table");
    if (table->abi_major != IMPEL_ABI_MAJOR)
        return fail(IMPEL_ERROR_NO_BACKEND, "it has ABI major version %u, and this library has %d",
                    table->abi_major, IMPEL_ABI_MAJOR);
    *slots = (impel_backend){0};
    memcpy(slots, table, min_u64(table->struct_size, sizeof *slots));
    char word[WORD_BYTES];
    const char *name = slots->name;
    if (!next_word(&name, word) || strcmp(word, slots->name) != 0 || strchr(word, ':'))
        return fail(IMPEL_ERROR_NO_BACKEND, "its name is not one short word in lower case");
    return check_slots(slots);
}

static impel_status open_file(backend *opened)
{
    void *const file = dlopen(opened->info.path, RTLD_NOW | RTLD_LOCAL);
    if (!file)
        return fail(IMPEL_ERROR_NO_BACKEND, "it does not load: %s", dlerror());
    void *const symbol = dlsym(file, "impel_plugin");
    if (!symbol)
        return fail(IMPEL_ERROR_NO_BACKEND, "it lacks the symbol impel_plugin");
    memcpy(&opened->entry, &symbol, sizeof symbol);
    IMPEL_TRY(read_table(opened->entry, &opened->slots));
    if (strcmp(opened->slots.name, opened->name) != 0)
        return fail(IMPEL_ERROR_NO_BACKEND, "it calls itself %s", opened->slots.name);
    return IMPEL_OK;
}

static void give_up(backend *unusable)
{
    const char *const reason = host_copy_text(impel_error());
    unusable->stage = BACKEND_UNUSABLE;
    unusable->info.reason = reason ? reason : "out of memory";
    unusable->info.device_count = 0;
    log_message(IMPEL_LOG_SELECT, "%s is not usable: %s", unusable->name, unusable->info.reason);
}

static void load(backend *loaded)
{
    if (loaded->stage != BACKEND_FOUND)
        return;
    loaded->stage = BACKEND_LOADED;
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
    if (read_table(entry, &slots) != IMPEL_OK)
        return fail(IMPEL_ERROR_ARGUMENT, "the backend %s is refused: %s",
                    slots.name ? slots.name : "given", impel_error());
    backend *added = registry_find(slots.name);
    if (added && added->entry == entry)
        return IMPEL_OK;
    if (added && added->stage == BACKEND_PROBED)
        return fail(IMPEL_ERROR_ARGUMENT, "a backend named %s is in use already", slots.name);
    added = added ? added : append(slots.name);
    if (!added)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    host_release((char *)added->info.path);
    added->info = (impel_backend_info){sizeof added->info, .name = added->name, .reason = ""};
    added->entry = entry;
    added->slots = slots;
    added->stage = BACKEND_LOADED;
    return IMPEL_OK;
}

impel_status registry_start(void)
{
#define X(name) name##_plugin,
    static const impel_plugin_entry builtin[] = {BUILTIN_BACKENDS cpu_plugin};
#undef X
    static bool started;
    if (started)
        return IMPEL_OK;
    for (size_t i = 0; i < COUNT_OF(builtin); i++)
        IMPEL_TRY(add_entry(builtin[i]));
    IMPEL_TRY(discover_plugins());
    started = true;
    return IMPEL_OK;
}

impel_status impel_backend_register(impel_plugin_entry entry)
{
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

// Primitives are not copied: a declined task walks up the parents.
static impel_status inherit(backend *child)
{
    backend *const parent = registry_find(child->slots.parent);
    if (!parent || parent->resolving)
        return fail(IMPEL_ERROR_NO_BACKEND, "its parent %s is missing, or its own descendant",
                    child->slots.parent);
    const impel_status status = backend_probe(parent);
    if (status != IMPEL_OK)
        return fail(status, "its parent %s is not usable: %s", parent->name, impel_error());
    child->parent = parent;
    child->synchronous |= parent->synchronous && !child->slots.queue_create;
    for (size_t at = SLOT(probe); at < sizeof child->slots; at += sizeof(any_slot)) {
        const bool is_primitive = at - SLOT(primitives) < sizeof child->slots.primitives;
        if (!is_primitive && !slot_at(&child->slots, at))
            memcpy((char *)&child->slots + at, (const char *)&parent->slots + at, sizeof(any_slot));
    }
    return IMPEL_OK;
}

static impel_status complete(backend *probed)
{
    if (probed->slots.parent)
        IMPEL_TRY(inherit(probed));
    if (!probed->slots.memory_allocate)
        use_host_memory(&probed->slots);
    if (!probed->slots.queue_create) {
        use_worker_queues(&probed->slots);
        probed->synchronous = true;
    }
    return describe_devices(probed);
}

impel_status backend_probe(backend *probed)
{
    load(probed);
    if (probed->stage == BACKEND_LOADED) {
        probed->resolving = true;
        probed->info.reason = "";
        probed->generation = process_generation();
        const impel_status status = complete(probed);
        probed->resolving = false;
        probed->info.usable = status == IMPEL_OK;
        if (status == IMPEL_OK) {
            probed->stage = BACKEND_PROBED;
        } else if (status == IMPEL_ERROR_OUT_OF_MEMORY) {
            probed->info.reason = "out of memory"; // which may pass, so it is probed again
            return status;
        } else {
            give_up(probed);
        }
    }
    if (probed->stage == BACKEND_UNUSABLE)
        return fail(IMPEL_ERROR_NO_BACKEND, "%s", probed->info.reason);
    return backend_check_fork(probed);
}
