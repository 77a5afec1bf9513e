// The pool keeps what calls need again, and little else.
#include "support.h"

#include <malloc.h>
#include <sys/resource.h>

#define MIB (UINT64_C(1) << 20)

TestSuite(hoarding, .init = set_deadline);

static uint64_t grown(uint64_t count)
{
    return count + count / 20;
}

static uint64_t scratch_to_sort(impel_range range)
{
    uint64_t bytes = 0;
    MUST(impel_sort(&impel_par(.scratch_bytes = &bytes), range, IMPEL_LESS));
    return bytes;
}

// Sorts ever longer starts of `whole`, and gives the most scratch that one of the sorts needs.
static uint64_t sort_growing(const impel_policy *policy, impel_range whole)
{
    uint64_t most = 0;
    for (uint64_t count = whole.count / 16; count <= whole.count; count = grown(count)) {
        const impel_range start = impel_slice(whole, 0, count);
        const uint64_t needed = scratch_to_sort(start);
        most = needed > most ? needed : most;
        MUST(impel_sort(policy, start, IMPEL_LESS));
    }
    return most;
}

static impel_range host_zeros(uint64_t count)
{
    static int32_t zeros[31 * MIB / sizeof(int32_t)];
    return impel_host(zeros, count);
}

Test(hoarding, outgrown_scratch_is_released)
{
    const uint64_t peak = sort_growing(NULL, host_zeros(MANY));
    cr_assert_leq(COUNTER(POOL_IDLE_BYTES), 4 * peak);
}

Test(hoarding, so_is_scratch_that_was_outgrown_while_it_was_in_flight)
{
    const impel_range whole = new_buffer(MANY);
    sort_growing(&impel_par(.warm_up = true), whole);
    MUST(impel_pool_trim(NULL));
    impel_event *gate = shut_gate(NULL);
    const uint64_t peak = sort_growing(&impel_par_nosync(), whole);
    impel_event_release(gate);
    MUST(impel_stream_sync(NULL));
    cr_assert_leq(COUNTER(POOL_IDLE_BYTES), 4 * (peak + MANY * sizeof(int32_t)));
}

Test(hoarding, outgrown_buffers_do_not_pile_up)
{
    MUST(impel_stream_sync(NULL)); // a GPU's stream takes a block of its own
    const uint64_t kept = COUNTER(POOL_BYTES) - COUNTER(POOL_IDLE_BYTES);
    for (int pinned = 0; pinned < 2; pinned++) {
        for (uint64_t bytes = MIB / 4; bytes < 8 * MIB; bytes = grown(bytes)) {
            const impel_range buffer = pinned ? impel_alloc_pinned(NULL, uint8_t, bytes)
                                              : impel_alloc(NULL, uint8_t, bytes);
            MUST(impel_check(buffer));
            // A driver's pinned block may be twice as large as was asked.
            const uint64_t in_use =
                pinned ? COUNTER(POOL_BYTES) - COUNTER(POOL_IDLE_BYTES) : kept + bytes;
            MUST(impel_free(NULL, buffer));
            MUST(impel_stream_sync(NULL));
            cr_assert_leq(COUNTER(POOL_IDLE_BYTES), 4 * in_use, "pinned: %d", pinned);
        }
        MUST(impel_pool_trim(NULL));
    }
}

Test(hoarding, a_limit_from_the_user_replaces_the_default_ones)
{
    MUST(impel_pool_set_limit(NULL, 1024 * MIB));
    sort_growing(NULL, host_zeros(MANY));
    cr_assert_eq(COUNTER(RELEASES), 0);
}

Test(hoarding, calls_of_many_sizes_allocate_nothing_the_second_time)
{
    const impel_range whole = host_zeros(MANY);
    sort_growing(NULL, whole);
    cr_assert_gt(COUNTER(RELEASES), 0);
    const uint64_t allocations = COUNTER(ALLOCATIONS);
    sort_growing(NULL, whole);
    cr_assert_eq(COUNTER(ALLOCATIONS), allocations);
}

Test(hoarding, scratch_in_flight_on_many_streams_counts_as_in_use)
{
    enum {
        STREAMS = 40
    };
    impel_stream *streams[STREAMS];
    impel_range buffers[STREAMS];
    for (uint32_t i = 0; i < STREAMS; i++) {
        streams[i] = new_stream(IMPEL_IN_ORDER);
        buffers[i] = scramble(new_buffer(20000 + 1000 * i), 0);
        MUST(impel_sort(&impel_par_nosync(.warm_up = true), buffers[i], IMPEL_LESS));
    }
    MUST(impel_pool_trim(NULL));
    uint64_t allocations = 0;
    for (uint32_t round = 0; round < 2; round++) {
        allocations = COUNTER(ALLOCATIONS);
        impel_event *gate = new_gate();
        for (uint32_t i = 0; i < STREAMS; i++)
            MUST(
                impel_sort(&impel_par_nosync(.stream = streams[i], .waits = &gate, .wait_count = 1),
                           buffers[i], IMPEL_LESS));
        impel_event_release(gate);
        for (uint32_t i = 0; i < STREAMS; i++)
            MUST(impel_stream_sync(streams[i]));
    }
    cr_assert_eq(COUNTER(ALLOCATIONS), allocations);
}

// A GPU's driver reserves gigabytes of addresses, and so do many threads.
static void use_cpu_under_limit(int resource, uint64_t bytes)
{
    setenv("IMPEL_BACKEND", "cpu", 1);
    setenv("IMPEL_CPU_THREADS", "1", 1);
    mallopt(M_PERTURB, 0); // Meson turns it on, and then malloc writes to every page
    MUST(impel_stream_sync(NULL));
    cr_assert_eq(setrlimit(resource, &(struct rlimit){bytes, bytes}), 0);
}

static uint64_t idle_after_freeing(uint32_t mebibytes)
{
    impel_range *buffers = calloc(mebibytes, sizeof *buffers);
    cr_assert_not_null(buffers);
    for (uint32_t i = 0; i < mebibytes; i++)
        buffers[i] = new_buffer(MIB / sizeof(int32_t));
    MUST(impel_range_free(NULL, buffers, mebibytes));
    MUST(impel_stream_sync(NULL));
    free(buffers);
    return COUNTER(POOL_IDLE_BYTES);
}

Test(hoarding, the_program_can_still_allocate_under_an_address_limit)
{
    use_cpu_under_limit(RLIMIT_AS, 700 * MIB);
    for (uint64_t bytes = MIB; bytes <= 31 * MIB; bytes = grown(bytes)) {
        MUST(impel_sort(NULL, host_zeros(bytes / sizeof(int32_t)), IMPEL_LESS));
        void *volatile own = malloc(400 * MIB);
        cr_assert_not_null(own, "after sorting %lu bytes", bytes);
        free(own);
    }
}

Test(hoarding, idle_memory_keeps_to_a_quarter_of_the_address_limit)
{
    use_cpu_under_limit(RLIMIT_AS, 800 * MIB);
    cr_assert_eq(idle_after_freeing(300), 200 * MIB);
}

Test(hoarding, and_of_the_data_limit)
{
    use_cpu_under_limit(RLIMIT_DATA, 800 * MIB);
    cr_assert_eq(idle_after_freeing(300), 200 * MIB);
}
