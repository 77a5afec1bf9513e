// A make-believe GPU that can only copy.
#include "slow_link.h"

#include "pretend.h"
#include "require.h"
#include <pthread.h>
#include <string.h>

#define MAX_COMMANDS 4096
#define PINNED_ROOM ((size_t)256 << 20)

typedef struct command {
    void (*function)(void *user); // NULL for a copy
    void *to;                     // or the function's argument
    const void *from;
    uint64_t bytes;
} command;

link_state slow_link;

static const impel_services *services;
static char *pinned_memory;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static command commands[MAX_COMMANDS];
static uint64_t queued;
static uint64_t finished;
static atomic_bool is_lost;

static void *run_commands(void *unused)
{
    pthread_mutex_lock(&lock);
    for (;;) {
        while (finished == queued)
            pthread_cond_wait(&changed, &lock);
        const command next = commands[finished % MAX_COMMANDS];
        pthread_mutex_unlock(&lock);
        is_lost = is_lost || --slow_link.losing_command == 0;
        if (!is_lost && next.function)
            services->run_callback(next.function, next.to);
        else if (!is_lost)
            memcpy(next.to, next.from, next.bytes);
        pthread_mutex_lock(&lock);
        finished++;
        pthread_cond_broadcast(&changed);
    }
    return unused;
}

static impel_status add(command added)
{
    if (--slow_link.failing_command == 0)
        return services->fail(IMPEL_ERROR_SYSTEM, "the link refuses");
    pthread_mutex_lock(&lock);
    REQUIRE(queued - finished < MAX_COMMANDS);
    commands[queued++ % MAX_COMMANDS] = added;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
    return IMPEL_OK;
}

static void note_host_side(const void *host, uint64_t bytes)
{
    if ((uintptr_t)host - (uintptr_t)pinned_memory >= PINNED_ROOM)
        slow_link.pageable_bytes += bytes;
}

static impel_status upload(void *queue, impel_memory to, const void *from, uint64_t bytes)
{
    (void)queue;
    note_host_side(from, bytes);
    return add((command){NULL, (char *)to.handle + to.offset, from, bytes});
}

static impel_status download(void *queue, void *to, impel_memory from, uint64_t bytes)
{
    (void)queue;
    note_host_side(to, bytes);
    return add((command){NULL, to, (char *)from.handle + from.offset, bytes});
}

static impel_status queue_callback(void *queue, void (*function)(void *user), void *user)
{
    (void)queue;
    return add((command){.function = function, .to = user});
}

static impel_status allocate(void *device, uint64_t bytes, void **handle)
{
    (void)device;
    *handle = services->allocate(bytes);
    return *handle ? IMPEL_OK : IMPEL_ERROR_OUT_OF_MEMORY;
}

static void release(void *device, void *handle)
{
    (void)device;
    services->release(handle);
}

// Pinned memory is never used again, so the test ends if the library asks for too much in all.
static impel_status allocate_pinned(void *device, uint64_t bytes, void **host, void **handle)
{
    (void)device;
    const uint64_t at = atomic_fetch_add(&slow_link.pinned_bytes, (bytes + 4095) / 4096 * 4096);
    REQUIRE(at + bytes <= PINNED_ROOM);
    *host = *handle = pinned_memory + at;
    return IMPEL_OK;
}

static void release_pinned(void *device, void *host, void *handle)
{
    (void)device, (void)host, (void)handle;
}

static impel_status queue_create(void *device, impel_queue_request *request, void **queue)
{
    (void)request;
    return allocate(device, 1, queue);
}

static impel_status queue_wait(void *queue, void *event)
{
    (void)queue, (void)event;
    return IMPEL_OK;
}

// An event is the number of commands before it.
static impel_status queue_record(void *queue, uint32_t flags, void **event)
{
    (void)queue, (void)flags;
    IMPEL_TRY(allocate(NULL, sizeof queued, event));
    pthread_mutex_lock(&lock);
    *(uint64_t *)*event = queued;
    pthread_mutex_unlock(&lock);
    return IMPEL_OK;
}

static impel_status health(void)
{
    return is_lost ? services->fail(IMPEL_ERROR_DEVICE_LOST, "the link is down") : IMPEL_OK;
}

static impel_status event_query(void *event, bool *complete)
{
    pthread_mutex_lock(&lock);
    *complete = finished >= *(uint64_t *)event;
    pthread_mutex_unlock(&lock);
    return health();
}

static impel_status event_wait(void *event)
{
    pthread_mutex_lock(&lock);
    while (finished < *(uint64_t *)event)
        pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
    return health();
}

static impel_status describe(uint32_t index, impel_device_info *info)
{
    (void)index;
    info->kind = IMPEL_DEVICE_DISCRETE_GPU;
    info->features = IMPEL_FEATURE_ADDRESSES;
    info->memory_bytes = UINT64_C(4) << 30;
    return IMPEL_OK;
}

static const impel_backend *plugin(const impel_services *given)
{
    static impel_backend table = {
        .name = "link",
        .describe = describe,
        .memory_allocate = allocate,
        .memory_release = release,
        .pinned_allocate = allocate_pinned,
        .pinned_release = release_pinned,
        .upload = upload,
        .download = download,
        .queue_create = queue_create,
        .queue_wait = queue_wait,
        .queue_callback = queue_callback,
        .queue_record = queue_record,
        .event_query = event_query,
        .event_wait = event_wait,
    };
    services = given;
    return pretend_backend(&table, given);
}

void slow_link_install(void)
{
    pthread_t driver = 0;
    pinned_memory = malloc(PINNED_ROOM);
    REQUIRE(pinned_memory && pthread_create(&driver, NULL, run_commands, NULL) == 0);
    pthread_detach(driver);
    setenv("IMPEL_BACKEND", "link", 1);
    MUST(impel_backend_register(plugin));
    MUST(impel_stream_sync(NULL));
}
