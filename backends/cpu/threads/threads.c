// The thread pool. A loop never depends on help, so a busy pool, or a thread that cannot be
// started, only slows it.
#include "backends/cpu/threads/threads.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

typedef struct shared_loop {
    struct shared_loop *next;
    cpu_loop_body body;
    void *context;
    void *work; // the call that it belongs to
    uint64_t end;
    uint32_t seats;      // for threads, the caller included
    uint32_t seated;     // under the lock
    atomic_uint helping; // changed under the lock
    _Atomic uint64_t next_item;
} shared_loop;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t loop_opened;
    pthread_cond_t helper_left;
    _Atomic(shared_loop *) open; // the loops with a free seat; changed under the lock
    uint32_t helper_count;
    bool survives_fork;
} pool = {
    .lock = PTHREAD_MUTEX_INITIALIZER,
    .loop_opened = PTHREAD_COND_INITIALIZER,
    .helper_left = PTHREAD_COND_INITIALIZER,
};

// All the helpers want the lock at the same moment, and each holds it very briefly. If they slept
// for it, they would have to wake each other one by one.
static void lock(void)
{
    for (uint32_t spin = 0; spin < CPU_SPINS; spin++) {
        if (pthread_mutex_trylock(&pool.lock) == 0)
            return;
        cpu_pause();
    }
    pthread_mutex_lock(&pool.lock);
}

static void unlock(void)
{
    pthread_mutex_unlock(&pool.lock);
}

// A child has none of the threads, and so none of their loops, locks or waits.
static void forget_threads(void)
{
    pthread_mutex_init(&pool.lock, NULL);
    pthread_cond_init(&pool.loop_opened, NULL);
    pthread_cond_init(&pool.helper_left, NULL);
    pool.open = NULL;
    pool.helper_count = 0;
}

static void prepare_for_fork(void)
{
    pool.survives_fork = pthread_atfork(NULL, NULL, forget_threads) == 0;
}

static void take_items(shared_loop *loop, uint32_t thread)
{
    for (;;) {
        const uint64_t item = atomic_fetch_add_explicit(&loop->next_item, 1, memory_order_relaxed);
        if (item >= loop->end)
            return;
        loop->body(loop->context, thread, item);
    }
}

// Needs the lock.
static void close_loop(const shared_loop *loop)
{
    if (pool.open == loop)
        pool.open = loop->next;
    for (shared_loop *other = pool.open; other; other = other->next) {
        if (other->next == loop)
            other->next = loop->next;
    }
}

static shared_loop *join_loop(uint32_t *thread)
{
    for (uint32_t spin = 0; spin < CPU_SPINS && !pool.open; spin++)
        cpu_pause();
    lock();
    while (!pool.open)
        pthread_cond_wait(&pool.loop_opened, &pool.lock);
    shared_loop *loop = pool.open;
    *thread = loop->seated++;
    loop->helping++;
    if (loop->seated == loop->seats)
        close_loop(loop);
    unlock();
    return loop;
}

static void *help(void *unused)
{
    for (;;) {
        uint32_t thread;
        shared_loop *loop = join_loop(&thread);
        cpu_services->assist_work(loop->work);
        take_items(loop, thread);
        cpu_services->assist_work(NULL);
        lock();
        if (--loop->helping == 0)
            pthread_cond_broadcast(&pool.helper_left);
        unlock();
    }
    return unused;
}

// Needs the lock. The program's signals go to its own threads, but for those that an operator
// raises by a fault, which would otherwise end the process past its handlers.
static void start_helpers(uint32_t wanted)
{
    sigset_t blocked;
    sigset_t previous;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    sigdelset(&blocked, SIGILL);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    pthread_t helper;
    while (pool.helper_count < wanted && pthread_create(&helper, NULL, help, NULL) == 0) {
        pthread_setname_np(helper, "impel-cpu");
        pthread_detach(helper);
        pool.helper_count++;
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

static void open_loop(shared_loop *loop)
{
    lock();
    if (pool.helper_count < loop->seats - 1)
        start_helpers(loop->seats - 1);
    const bool wants_all = loop->seats > pool.helper_count;
    loop->next = pool.open;
    pool.open = loop;
    unlock();
    if (wants_all)
        pthread_cond_broadcast(&pool.loop_opened);
    for (uint32_t seat = 1; !wants_all && seat < loop->seats; seat++)
        pthread_cond_signal(&pool.loop_opened);
}

static void finish_loop(shared_loop *loop)
{
    lock();
    close_loop(loop);
    unlock();
    for (uint32_t spin = 0; spin < CPU_SPINS && loop->helping; spin++)
        cpu_pause();
    lock();
    while (loop->helping)
        pthread_cond_wait(&pool.helper_left, &pool.lock);
    unlock();
}

static bool pool_is_usable(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_for_fork);
    return pool.survives_fork;
}

void cpu_threads_run(uint32_t threads, uint64_t begin, uint64_t end, cpu_loop_body body,
                     void *context)
{
    const uint32_t seats = (uint32_t)min_u64(threads, end - begin);
    if (seats <= 1 || !pool_is_usable()) {
        for (uint64_t item = begin; item < end; item++)
            body(context, 0, item);
        return;
    }
    shared_loop loop = {.body = body,
                        .context = context,
                        .work = cpu_services->current_work(),
                        .end = end,
                        .seats = seats,
                        .seated = 1,
                        .next_item = begin};
    open_loop(&loop);
    take_items(&loop, 0);
    finish_loop(&loop);
}
