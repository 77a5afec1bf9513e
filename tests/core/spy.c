// A backend that takes the name of a real one and passes everything on to it, and functions that
// the linker's --wrap puts in place of the C library's.
#include "spy.h"

#include "backends/cpu/cpu.h"
#include "base/allocate.h"
#include "base/arena.h"
#include "base/report.h"
#include "core/device.h"
#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static impel_plugin_entry real_entry;
static impel_backend real;
static spy_observer *spy_sees;
static _Atomic int64_t live_blocks;

static impel_status ask(spied what, const void *subject)
{
    const impel_status status = spy_sees(what, subject);
    return status == IMPEL_OK ? status : fail(status, "the spy made it fail");
}

// The slot, what it counts as, its subject, its parameters and its arguments.
// clang-format off
#define DRIVER_SLOTS(X)                                                                           \
    X(memory_allocate, ALLOCATION, NULL, (void *d, uint64_t n, void **h), (d, n, h))              \
    X(pinned_allocate, ALLOCATION, NULL, (void *d, uint64_t n, void **p, void **h), (d, n, p, h)) \
    X(launch, LAUNCH, q, (void *q, void *k, const impel_launch *l), (q, k, l))                    \
    X(graph_launch, LAUNCH, q, (void *q, void *g), (q, g))                                        \
    X(upload, COPY, q, (void *q, impel_memory t, const void *f, uint64_t n), (q, t, f, n))        \
    X(download, COPY, q, (void *q, void *t, impel_memory f, uint64_t n), (q, t, f, n))            \
    X(copy, COPY, q, (void *q, impel_memory t, impel_memory f, uint64_t n), (q, t, f, n))
#define QUEUE_SLOTS(X)                                                                            \
    X(queue_callback, CALLBACK, q, (void *q, void (*f)(void *), void *u), (q, f, u))              \
    X(event_query, WAIT, NULL, (void *e, bool *c), (e, c))
// clang-format on

#define DEFINE(slot, what, subject, parameters, arguments) \
    static impel_status spy_##slot parameters              \
    {                                                      \
        IMPEL_TRY(ask(SPIED_##what, subject));             \
        return real.slot arguments;                        \
    }
DRIVER_SLOTS(DEFINE)
QUEUE_SLOTS(DEFINE)

#define REPLACE(slot, ...)   \
    real.slot = table->slot; \
    table->slot = real.slot ? spy_##slot : NULL;

// What the real backend made of a source or a binary. The sweeps ask for each thousands of times.
typedef struct memo {
    const struct memo *next;
    uint64_t shape; // of a load
    size_t question_bytes;
    size_t answer_bytes;
    char bytes[]; // the question, then the answer
} memo;

static _Atomic(const memo *) memos;

static const memo *recall(uint64_t shape, const void *question, size_t bytes)
{
    const memo *each = memos;
    while (each && (each->shape != shape || each->question_bytes != bytes ||
                    memcmp(each->bytes, question, bytes) != 0))
        each = each->next;
    return each;
}

static void remember(uint64_t shape, const void *question, size_t question_bytes,
                     const void *answer, size_t answer_bytes)
{
    memo *made = malloc(sizeof *made + question_bytes + answer_bytes);
    if (!made)
        abort();
    *made = (memo){NULL, shape, question_bytes, answer_bytes};
    memcpy(made->bytes, question, question_bytes);
    memcpy(made->bytes + question_bytes, answer, answer_bytes);
    while (!atomic_compare_exchange_weak(&memos, &made->next, made)) {
    }
}

static impel_status spy_compile(void *device, const char *source, void **binary, size_t *bytes)
{
    IMPEL_TRY(ask(SPIED_COMPILE, NULL));
    const memo *known = recall(0, source, strlen(source));
    if (!known) {
        IMPEL_TRY(real.compile(device, source, binary, bytes));
        remember(0, source, strlen(source), *binary, *bytes);
        return IMPEL_OK;
    }
    *bytes = known->answer_bytes;
    *binary = host_allocate(*bytes + 1);
    if (!*binary)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    memcpy(*binary, known->bytes + known->question_bytes, *bytes);
    return IMPEL_OK;
}

static impel_status spy_load(void *device, const impel_load *load, void **kernels)
{
    const void *const binary = load->binary;
    const size_t bytes = load->binary_bytes;
    IMPEL_TRY(ask(SPIED_COMPILE, NULL));
    const uint64_t shape = (uint64_t)load->group_size << 32 | load->local_bytes;
    const memo *known = recall(shape, binary, bytes);
    if (known) {
        memcpy(kernels, known->bytes + bytes, known->answer_bytes);
        return IMPEL_OK;
    }
    IMPEL_TRY(real.load(device, load, kernels));
    remember(shape, binary, bytes, kernels, load->name_count * sizeof *kernels);
    return IMPEL_OK;
}

// The table stays within reach, since the library never frees one.
void spy_forget_kernels(void)
{
    static void **forgotten;
    impel_device *device = NULL;
    void **link = malloc(2 * sizeof *link);
    if (!link || impel_device_open(NULL, &device) != IMPEL_OK)
        abort();
    link[0] = forgotten;
    link[1] = device->ledger.kernels;
    forgotten = link;
    device->ledger.kernels = NULL;
}

static impel_status spy_queue_create(void *device, impel_queue_request *request, void **queue)
{
    IMPEL_TRY(real.queue_create(device, request, queue));
    if (!request->out_of_order)
        (void)spy_sees(SPIED_NEW_STREAM, *queue);
    return IMPEL_OK;
}

// A lost device does no more work, so the real one finishes its own before these two fail.
static impel_status spy_event_wait(void *event)
{
    IMPEL_TRY(real.event_wait(event));
    return ask(SPIED_WAIT, NULL);
}

static impel_status spy_queue_record(void *queue, uint32_t flags, void **event)
{
    IMPEL_TRY(real.queue_record(queue, flags, event));
    const impel_status status = ask(SPIED_RECORD, queue);
    if (status != IMPEL_OK) {
        IMPEL_TRY(real.queue_flush ? real.queue_flush(queue) : IMPEL_OK);
        IMPEL_TRY(real.event_wait(*event));
        real.event_release(*event);
    }
    return status;
}

static impel_status spy_enqueue(const impel_task *task, const impel_plan *plan, void *queue)
{
    IMPEL_TRY(ask(SPIED_LAUNCH, NULL));
    return real.primitives[task->primitive].enqueue(task, plan, queue);
}

static void watch_queues(impel_backend *table)
{
    REPLACE(queue_create, );
    REPLACE(queue_record, );
    REPLACE(event_wait, );
    QUEUE_SLOTS(REPLACE);
    real.queue_flush = table->queue_flush;
    real.event_release = table->event_release;
}

#define WRAP(result, name, parameters)                      \
    result real_##name parameters __asm__("__real_" #name); \
    result wrap_##name parameters __asm__("__wrap_" #name); \
    result wrap_##name parameters

WRAP(void, use_worker_queues, (impel_backend * table))
{
    real_use_worker_queues(table);
    watch_queues(table);
}

WRAP(void *, call_begin, (const char *name, const impel_policy *policy))
{
    (void)spy_sees(SPIED_CALL, policy);
    return real_call_begin(name, policy);
}

WRAP(impel_status, call_finish, (void *call))
{
    const impel_status status = real_call_finish(call);
    (void)spy_sees(SPIED_CALL_END, NULL);
    return status;
}

// So that every call meets each of its allocations, and what it leaves behind is a leak.
WRAP(void, arena_recycle, (arena done))
{
    arena_release(&done);
}

static bool refuses(spied what, int cause)
{
    const bool refused = spy_sees && spy_sees(what, NULL) != IMPEL_OK;
    errno = refused ? cause : errno;
    return refused;
}

WRAP(void *, calloc, (size_t count, size_t size))
{
    void *memory = refuses(SPIED_HOST_ALLOCATION, ENOMEM) ? NULL : real_calloc(count, size);
    live_blocks += memory != NULL;
    return memory;
}

// This is the CPU's device memory.
WRAP(int, posix_memalign, (void **memory, size_t alignment, size_t size))
{
    const int error =
        refuses(SPIED_ALLOCATION, ENOMEM) ? ENOMEM : real_posix_memalign(memory, alignment, size);
    live_blocks += error == 0;
    return error;
}

WRAP(void, free, (void *memory))
{
    live_blocks -= memory != NULL;
    real_free(memory);
}

WRAP(int, open64, (const char *path, int flags, mode_t mode))
{
    return refuses(SPIED_FILE, EMFILE) ? -1 : real_open64(path, flags, mode);
}

WRAP(int, openat64, (int folder, const char *name, int flags, mode_t mode))
{
    return refuses(SPIED_FILE, EROFS) ? -1 : real_openat64(folder, name, flags, mode);
}

WRAP(ssize_t, read, (int file, void *to, size_t bytes))
{
    return refuses(SPIED_FILE, EIO) ? -1 : real_read(file, to, bytes);
}

WRAP(ssize_t, write, (int file, const void *from, size_t bytes))
{
    return refuses(SPIED_FILE, ENOSPC) ? -1 : real_write(file, from, bytes);
}

WRAP(int, renameat, (int from_folder, const char *from, int to_folder, const char *to))
{
    return refuses(SPIED_FILE, ENOSPC) ? -1 : real_renameat(from_folder, from, to_folder, to);
}

int64_t spy_live_blocks(void)
{
    return live_blocks;
}

static const impel_backend *spy_plugin(const impel_services *services)
{
    static impel_backend spy;
    impel_backend *const table = &spy;
    real = spy = *real_entry(services);
    DRIVER_SLOTS(REPLACE);
    REPLACE(compile, );
    REPLACE(load, );
    watch_queues(table);
    for (size_t i = 0; i < IMPEL_PRIMITIVE_SLOTS; i++)
        spy.primitives[i].enqueue = real.primitives[i].enqueue ? spy_enqueue : NULL;
    return table;
}

impel_status spy_install(spy_observer *observer)
{
    spy_sees = observer;
    const char *name = getenv("IMPEL_BACKEND");
    real_entry = cpu_plugin;
    if (name && strcmp(name, "cpu") != 0) {
        char path[4096];
        snprintf(path, sizeof path, "%s/libimpel-%s.so", getenv("IMPEL_PLUGIN_PATH"), name);
        void *plugin = dlopen(path, RTLD_NOW);
        if (!plugin)
            return fail(IMPEL_ERROR_NO_BACKEND, "%s", dlerror());
        real_entry = (impel_plugin_entry)dlsym(plugin, "impel_plugin");
    }
    return impel_backend_register(spy_plugin);
}
