// The library's side of the plugin ABI: reads a table of any minor version, and completes it.
#include "base/allocate.h"
#include "base/arithmetic.h"
#include "base/linked.h"
#include "base/plan.h"
#include "base/report.h"
#include "core/callback.h"
#include "core/registry.h"

static const impel_services services = {
    .struct_size = sizeof services,
    .abi_major = IMPEL_ABI_MAJOR,
    .abi_minor = IMPEL_ABI_MINOR,
    .fail = fail,
    .log = log_message,
    .allocate = host_allocate,
    .release = host_release,
    .plan_allocate = plan_allocate,
    .run_callback = callback_run_for_driver,
    .current_work = worker_current_work,
    .assist_work = worker_assist_work,
};

typedef struct slot {
    size_t offset;
    const char *name;
    bool optional;
} slot;

// clang-format off
#define NEEDED(name) {offsetof(impel_backend, name), #name, false}
#define OPTIONAL(name) {offsetof(impel_backend, name), #name, true}

// A plugin that fills any slot of a row must fill all the NEEDED slots of that row. That way a
// plugin's slot is never given a handle that a default slot made.
static const slot groups[][20] = {
    {NEEDED(probe), NEEDED(describe), OPTIONAL(open), OPTIONAL(trim), OPTIONAL(device_wrap),
     OPTIONAL(device_native), OPTIONAL(memory_extent)},
    {NEEDED(memory_allocate), NEEDED(memory_release), NEEDED(pinned_allocate),
     NEEDED(pinned_release), NEEDED(upload), NEEDED(download), NEEDED(copy)},
    {NEEDED(queue_create), NEEDED(queue_release), NEEDED(queue_wait), NEEDED(queue_callback),
     NEEDED(queue_record), NEEDED(event_create), NEEDED(event_signal), NEEDED(event_query),
     NEEDED(event_wait), NEEDED(event_elapsed), NEEDED(event_release), OPTIONAL(queue_prepare),
     OPTIONAL(queue_flush), OPTIONAL(queue_native), OPTIONAL(event_wrap), OPTIONAL(event_native),
     OPTIONAL(graph_begin), OPTIONAL(capture_hold)},
    {NEEDED(prelude), NEEDED(compile), NEEDED(load), NEEDED(launch)},
    {NEEDED(graph_begin), NEEDED(graph_end), NEEDED(graph_launch), NEEDED(graph_release)},
    {NEEDED(queue_is_captured), NEEDED(capture_hold)},
    {NEEDED(trace_begin), NEEDED(trace_end)},
    {NEEDED(target_describe), NEEDED(target_compile), NEEDED(target_rank), NEEDED(compiler_status)},
};
// clang-format on

static impel_status check_group(const impel_backend *table, const slot *group)
{
    const char *filled = NULL;
    const char *lacking = NULL;
    for (; group->name; group++) {
        void (*function)(void) = NULL;
        memcpy(&function, (const char *)table + group->offset, sizeof function);
        if (function)
            filled = group->name;
        else if (!group->optional && !lacking)
            lacking = group->name;
    }
    if (filled && lacking)
        return fail(IMPEL_ERROR_NO_BACKEND, "it fills `%s`, but lacks the required slot `%s`",
                    filled, lacking);
    if (filled && table->parent)
        return fail(IMPEL_ERROR_NO_BACKEND, "it fills `%s`, which is for its parent", filled);
    return IMPEL_OK;
}

static impel_status check_slots(const impel_backend *table)
{
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        IMPEL_TRY(check_group(table, groups[i]));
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

impel_status table_read(impel_plugin_entry entry, impel_backend *slots)
{
    *slots = (impel_backend){0};
    fail(IMPEL_ERROR_NO_BACKEND, "no reason was given");
    const impel_backend *const table = entry(&services);
    if (!table)
        return fail(IMPEL_ERROR_NO_BACKEND, "it gave no table: %s", impel_error());
    if (table->abi_major != IMPEL_ABI_MAJOR)
        return fail(IMPEL_ERROR_NO_BACKEND, "it has ABI major version %u, and this library has %d",
                    table->abi_major, IMPEL_ABI_MAJOR);
    if (table->struct_size % sizeof(void *) != 0 || table->struct_size == 0)
        return fail(IMPEL_ERROR_NO_BACKEND, "its `struct_size` is not that of a table");
    memcpy(slots, table, min_u64(table->struct_size, sizeof *slots));
    slots->struct_size = sizeof *slots;
    char word[WORD_BYTES];
    const char *name = slots->name;
    if (!next_word(&name, word) || strcmp(word, slots->name) != 0 || strchr(word, ':'))
        return fail(IMPEL_ERROR_NO_BACKEND, "its name is not one short word in lower case");
    return check_slots(slots);
}

void table_complete(backend *probed)
{
    impel_backend *const slots = &probed->slots;
    if (probed->parent) {
        // The backend keeps its own primitive slots, since plan.c offers a declined task to each
        // parent in turn.
        impel_backend whole = probed->parent->slots;
        memcpy(&whole, slots, offsetof(impel_backend, probe));
        memcpy(whole.primitives, slots->primitives, sizeof whole.primitives);
        *slots = whole;
        probed->synchronous = probed->parent->synchronous;
    }
    if (!slots->memory_allocate)
        use_host_memory(slots);
    if (!slots->queue_create) {
        use_worker_queues(slots);
        probed->synchronous = true;
    }
}
