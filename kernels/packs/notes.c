// The backend through which `impel pack` learns which kernels a program needs. It has a device for
// each target, and writes each generated source to a file, called a note, instead of compiling it.
// See base/notes.h and packs/tool.h.
#include "base/notes.h"
#include "base/allocate.h"
#include "base/hash.h"
#include "kernels/kernel.h"
#include "kernels/kernels.h"
#include "kernels/packs/packs.h"
#include "packs/tool.h"
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct noted_target {
    pack_target stored;
    impel_device_info info;
    shape_table shapes;
} noted_target;

static const char *folder; // NULL unless notes are taken
static noted_target *targets;
static uint32_t target_count;
// A hash of the kernels that this thread has planned since notes_take_trail was last called.
static _Thread_local uint64_t trail;

static void read_environment(void)
{
    const char *const given = secure_getenv(NOTES_VARIABLE);
    folder = given && *given ? host_copy_text(given) : NULL;
}

bool notes_are_taken(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_environment);
    return folder != NULL;
}

bool notes_want_every_size(void)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/" NOTES_AS_MADE, folder);
    return access(path, F_OK) != 0;
}

uint64_t notes_take_trail(void)
{
    const uint64_t taken = trail;
    trail = 0;
    return taken;
}

// A note's file is named by a hash of its text, so threads and processes that write the same note
// leave only one file.
static impel_status write_note(uint32_t target, const char *suffix, const char *text)
{
    const pack_hash hash = pack_hash_of(text, strlen(text));
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%u-%016lx%016lx%s", folder, target, hash.words[0],
                   hash.words[1], suffix);
    FILE *const file = fopen(path, "wxe");
    bool is_written = file ? fputs(text, file) >= 0 : access(path, F_OK) == 0;
    if (file && fclose(file) != 0)
        is_written = false;
    return is_written ? IMPEL_OK : fail(IMPEL_ERROR_SYSTEM, "%s cannot be written", path);
}

void notes_add_refusal(const impel_device_info *device)
{
    (void)write_note(device ? device->index : 0, NOTES_REFUSAL, impel_error());
}

static impel_status probe(uint32_t *device_count)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/" NOTES_TARGETS, folder);
    pack listed;
    const char *const fault = pack_read_file(path, &listed);
    if (fault)
        return fail(IMPEL_ERROR_NO_BACKEND, "Impel %s cannot read the list of targets: %s",
                    impel_version(), fault);
    *device_count = target_count = listed.header.target_count;
    targets = host_allocate(target_count * sizeof *targets);
    for (uint32_t i = 0; targets && i < target_count; i++) {
        pack_target_at(&listed, i, &targets[i].stored);
        targets[i].info = pack_target_info(&targets[i].stored);
        shape_table_build_untuned(&targets[i].info, &targets[i].shapes);
    }
    host_release((void *)listed.bytes);
    return targets ? IMPEL_OK : IMPEL_ERROR_OUT_OF_MEMORY;
}

static impel_status describe(uint32_t index, impel_device_info *info)
{
    *info = targets[index].info;
    info->memory_bytes = UINT64_C(1) << 30; // for its stream, which is never used
    return IMPEL_OK;
}

static impel_status open_target(uint32_t index, void **device)
{
    *device = &targets[index];
    return IMPEL_OK;
}

// The prelude is added when a note is compiled, since this process may have no plugin to ask.
static const char *prelude(void *device)
{
    (void)device;
    return "";
}

static impel_status compile(void *device, const char *source, void **binary, size_t *bytes)
{
    *binary = NULL;
    *bytes = 0;
    return write_note((uint32_t)((const noted_target *)device - targets), NOTES_SOURCE, source);
}

static impel_status load(void *device, const impel_load *request, void **kernels)
{
    (void)device, (void)request, (void)kernels;
    return IMPEL_OK;
}

static impel_status launch(void *queue, void *loaded, const impel_launch *request)
{
    (void)queue, (void)loaded, (void)request;
    return fail(IMPEL_ERROR_UNSUPPORTED, "this backend only takes notes");
}

static impel_status plan_task(const impel_task *task, impel_plan *plan)
{
    const noted_target *const target = plan->device;
    const kernel_target planned = {&target->info, &target->shapes, .is_noted = true};
    const impel_status status = kernels_plan_for(planned, task, plan);
    for (const kernel *each = plan->state; status == IMPEL_OK && each; each = kernel_next(each))
        trail = hash_word(trail, (uintptr_t)each->entries);
    return status;
}

static impel_status enqueue_task(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)task, (void)plan;
    return launch(queue, NULL, NULL);
}

const impel_backend *notes_plugin(const impel_services *services)
{
    (void)services;
    static impel_backend backend = {
        .struct_size = sizeof backend,
        .abi_major = IMPEL_ABI_MAJOR,
        .abi_minor = IMPEL_ABI_MINOR,
        .name = NOTES_BACKEND,
        .on_request = true,
        .probe = probe,
        .describe = describe,
        .open = open_target,
        .prelude = prelude,
        .compile = compile,
        .load = load,
        .launch = launch,
    };
    for (uint32_t i = 0; i < IMPEL_PRIMITIVE_SLOTS; i++)
        backend.primitives[i] = (impel_primitive_slots){plan_task, enqueue_task};
    return &backend;
}
