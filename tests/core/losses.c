// A device that runs out of memory while the pool holds some idle, and one that is lost while
// threads wait for it.
#include "require.h"
#include "spy.h"

#include <pthread.h>
#include <stdatomic.h>

#define THREADS 6
#define COUNT 100000

static atomic_bool is_full;
static atomic_bool is_lost;
static impel_stream *streams[2];
static impel_range buffers[THREADS];
static _Atomic uint64_t rounds;

static impel_status observe(spied what, const void *subject)
{
    (void)subject;
    if (is_full && what == SPIED_ALLOCATION &&
        impel_device_counter(NULL, IMPEL_COUNTER_POOL_IDLE_BYTES) > 0)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    return is_lost && what >= SPIED_LAUNCH ? IMPEL_ERROR_DEVICE_LOST : IMPEL_OK;
}

static void run_out_of_memory(void)
{
    impel_range buffer = impel_alloc(NULL, int32_t, COUNT);
    MUST(impel_check(buffer));
    MUST(impel_free(NULL, buffer));
    MUST(impel_stream_sync(NULL));
    REQUIRE(impel_device_counter(NULL, IMPEL_COUNTER_POOL_IDLE_BYTES) > 0);
    is_full = true;
    buffer = impel_alloc(NULL, int32_t, UINT64_C(4) * COUNT);
    MUST(impel_check(buffer));
    is_full = false;
    REQUIRE(impel_device_counter(NULL, IMPEL_COUNTER_RELEASES) > 0);
    MUST(impel_free(NULL, buffer));
}

// Each thread has one of the three ways to wait.
static impel_status work_and_wait(intptr_t thread)
{
    const impel_range buffer = buffers[thread];
    impel_stream *const stream = streams[thread % 2];
    impel_event *done = NULL;
    impel_policy policy = impel_par(.stream = stream, .done = &done);
    policy.nosync = thread % 3 > 0;
    IMPEL_TRY(impel_inclusive_scan(&policy, buffer, buffer, IMPEL_PLUS));
    impel_status status = IMPEL_OK;
    if (policy.nosync)
        status = thread % 3 == 1 ? impel_event_wait(done) : impel_stream_sync(stream);
    impel_event_release(done);
    return status;
}

static void *work_until_lost(void *thread)
{
    impel_status status = IMPEL_OK;
    for (; status == IMPEL_OK; rounds++)
        status = work_and_wait((intptr_t)thread);
    REQUIRE(status == IMPEL_ERROR_DEVICE_LOST && is_lost && *impel_error());
    return NULL;
}

static void lose_the_device(void)
{
    pthread_t threads[THREADS];
    for (impel_order order = IMPEL_IN_ORDER; order <= IMPEL_OUT_OF_ORDER; order++)
        MUST(impel_stream_create(NULL, order, &streams[order]));
    for (int i = 0; i < THREADS; i++)
        buffers[i] = impel_alloc(NULL, int32_t, COUNT);
    for (intptr_t i = 0; i < THREADS; i++)
        REQUIRE(pthread_create(&threads[i], NULL, work_until_lost, (void *)i) == 0);
    while (rounds < UINT64_C(10) * THREADS)
        usleep(1000);
    is_lost = true;
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

int main(void)
{
    alarm(120);
    MUST(spy_install(observe));
    run_out_of_memory();
    lose_the_device();
    return EXIT_SUCCESS;
}
