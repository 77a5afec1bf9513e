// What the library does for the process as a whole: its global locks, its threads, its handlers for
// fork(), and keeping itself loaded.
#include "base/process.h"

#include "base/arithmetic.h"
#include "base/report.h"
#include <dlfcn.h>
#include <link.h>
#include <signal.h>
#include <stdatomic.h>

static pthread_mutex_t locks[LOCK_COUNT] = {
    PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER,
    PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER,
    PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER,
};
static uint32_t generation;

// The thread that holds each lock, or 0. The fork handlers must skip the locks that the forking
// thread already holds: a driver may fork while it is being probed, with the registry locked.
static _Atomic pthread_t holders[LOCK_COUNT];

static void set_holder(lock_name name, pthread_t holder)
{
    atomic_store_explicit(&holders[name], holder, memory_order_relaxed);
}

void lock(lock_name name)
{
    pthread_mutex_lock(&locks[name]);
    set_holder(name, pthread_self());
}

void unlock(lock_name name)
{
    set_holder(name, 0);
    pthread_mutex_unlock(&locks[name]);
}

void lock_wait(lock_name name, pthread_cond_t *condition)
{
    set_holder(name, 0);
    pthread_cond_wait(condition, &locks[name]);
    set_holder(name, pthread_self());
}

bool start_library_thread(void *(*run)(void *unused), const char *name)
{
    static const int fault_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(fault_signals); i++)
        sigdelset(&blocked, fault_signals[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    pthread_t thread = 0;
    const bool started = pthread_create(&thread, NULL, run, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started) {
        pthread_setname_np(thread, name);
        pthread_detach(thread);
    }
    return started;
}

uint32_t process_generation(void)
{
    return generation;
}

impel_status check_generation(const char *thing, uint32_t made_in)
{
    if (made_in != generation)
        return fail(IMPEL_ERROR_FORKED, "the %s was made before fork()", thing);
    return IMPEL_OK;
}

// The first lock after all those that this thread holds.
static uint32_t first_to_take(void)
{
    uint32_t first = LOCK_COUNT;
    while (first > 0 && holders[first - 1] != pthread_self())
        first--;
    return first;
}

static void before_fork(void)
{
    for (uint32_t name = first_to_take(); name < LOCK_COUNT; name++)
        pthread_mutex_lock(&locks[name]);
}

static void after_fork(void)
{
    for (uint32_t name = first_to_take(); name < LOCK_COUNT; name++)
        pthread_mutex_unlock(&locks[name]);
}

static void in_child(void)
{
    generation++;
    after_fork();
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(before_fork, after_fork, in_child);
}

// The library's threads, and vendors' callbacks, outlive a dlclose. So the file that holds the
// library is marked never to be unloaded. With libimpel.a that is the user's own shared library,
// whose link flags we do not choose. An executable has no name here, and stays anyway.
__attribute__((constructor)) static void stay_loaded(void)
{
    Dl_info info;
    struct link_map *file = NULL;
    if (dladdr1(locks, &info, (void **)&file, RTLD_DL_LINKMAP) && file->l_name[0])
        (void)dlopen(file->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}
