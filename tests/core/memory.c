// The pool, pinned buffers, host arrays, and copies between devices.
#include "support.h"

#define MIB (UINT64_C(1) << 20)
#define INTS_IN_A_MIB (MIB / sizeof(int32_t))

TestSuite(memory, .init = set_deadline);

static void free_and_sync(impel_range buffer)
{
    MUST(impel_free(NULL, buffer));
    MUST(impel_stream_sync(NULL));
}

Test(memory, the_pool_reuses_counts_and_trims)
{
    MUST(impel_stream_sync(NULL));
    const uint64_t held = COUNTER(POOL_BYTES);
    const uint64_t allocations = COUNTER(ALLOCATIONS);
    free_and_sync(new_buffer(INTS_IN_A_MIB));
    cr_assert_eq(COUNTER(POOL_IDLE_BYTES), MIB);
    const impel_range again = new_buffer(INTS_IN_A_MIB - 100);
    cr_assert(COUNTER(ALLOCATIONS) == allocations + 1 && COUNTER(POOL_IDLE_BYTES) == 0);
    MUST(impel_pool_trim(NULL));
    cr_assert_eq(COUNTER(POOL_BYTES), held + MIB);

    free_and_sync(again);
    FAILS(ARGUMENT, "freed already", impel_free(NULL, again));
    MUST(impel_pool_trim(NULL));
    cr_assert(COUNTER(POOL_BYTES) == held && COUNTER(RELEASES) == 1);
    cr_assert_eq(COUNTER(POOL_PEAK_BYTES), held + MIB);
}

Test(memory, the_pool_keeps_to_its_limit)
{
    impel_range buffers[5];
    for (size_t i = 0; i < LENGTH(buffers); i++)
        buffers[i] = new_buffer(INTS_IN_A_MIB);
    MUST(impel_pool_set_limit(NULL, 2 * MIB));
    for (size_t i = 0; i < LENGTH(buffers); i++)
        free_and_sync(buffers[i]);
    cr_assert_eq(COUNTER(POOL_IDLE_BYTES), 2 * MIB);
    MUST(impel_pool_set_limit(NULL, 0));
    cr_assert_eq(COUNTER(POOL_IDLE_BYTES), 0);
    expect_usable(NULL);
}

Test(memory, a_freed_buffer_lasts_until_its_work_is_done)
{
    for (impel_order order = IMPEL_IN_ORDER; order <= IMPEL_OUT_OF_ORDER; order++) {
        impel_stream *stream = new_stream(order);
        const impel_range freed = buffer_of(INTS(1, 2, 3));
        const impel_range kept = new_buffer(3);
        impel_event *gate = new_gate();
        MUST(impel_copy(&impel_par_nosync(.stream = stream, .waits = &gate, .wait_count = 1), freed,
                        kept));
        MUST(impel_free(&impel_par(.stream = stream), freed));
        usleep(20000);
        (void)buffer_of(INTS(7, 7, 7));
        MUST(impel_pool_trim(NULL));
        impel_event_release(gate);
        MUST(impel_stream_sync(stream));
        cr_assert(is_series(kept, 1, 1));
    }
}

Test(memory, a_pinned_buffer_is_a_host_array_to_every_device)
{
    impel_range pinned = impel_alloc_pinned(NULL, int32_t, MANY);
    MUST(impel_check(pinned));
    const int32_t *numbers = impel_data(pinned);
    MUST(impel_sort(&impel_par_nosync(), scramble(pinned, 0), IMPEL_LESS));
    MUST(impel_stream_sync(NULL));
    cr_assert(numbers[0] == 0 && numbers[MANY - 1] == MANY - 1 && is_series(pinned, 0, 1));
    MUST(impel_sort(&impel_par(.device = other_device()), scramble(pinned, 5), IMPEL_LESS));
    cr_assert(is_series(pinned, 5, 1));
    free_and_sync(pinned);
}

Test(memory, host_arrays_are_read_and_written_in_stream_order)
{
    static int32_t first[MANY];
    static int32_t second[MANY];
    const impel_range buffer = scramble(new_buffer(MANY), 0);
    MUST(impel_sort(&impel_par_nosync(.warm_up = true), ALL(first), IMPEL_LESS));
    MUST(impel_copy(&impel_par_nosync(.warm_up = true), ALL(first), ALL(second)));
    impel_event *gate = shut_gate(NULL);
    MUST(impel_copy(&impel_par_nosync(), buffer, ALL(first)));
    MUST(impel_sort(&impel_par_nosync(), ALL(first), IMPEL_LESS));
    MUST(impel_copy(&impel_par_nosync(), ALL(first), ALL(second)));
    impel_event_release(gate);
    MUST(impel_copy(NULL, ALL(second), buffer));
    cr_assert(is_series(buffer, 0, 1));
}

// Each is large enough to move in chunks, and the three differ in length.
Test(memory, large_host_arrays_work_under_every_policy)
{
    enum {
        COUNT = 5 * INTS_IN_A_MIB + 3
    };
    static int32_t first[COUNT];
    static int32_t second[2 * COUNT];
    static int32_t sums[COUNT + 1];
    const impel_range evens = impel_strided(ALL(second), 2);
    impel_graph *graph = NULL;
    MUST(impel_graph_create(NULL, &graph));
    MUST(impel_transform(&impel_par(.graph = graph), impel_zip(ALL(first), evens), ALL(sums),
                         IMPEL_PLUS));
    MUST(impel_graph_finish(graph));
    for (int32_t round = 0; round < 4; round++) {
        for (int32_t i = 0; i < 2 * COUNT; i++)
            first[i / 2] = second[i] = i + round;
        const impel_policy policy = {.nosync = round % 2 == 1};
        MUST(round < 2
                 ? impel_transform(&policy, impel_zip(ALL(first), evens), ALL(sums), IMPEL_PLUS)
                 : impel_graph_launch(&policy, graph));
        MUST(impel_stream_sync(NULL));
        cr_assert(is_series(impel_host(sums, COUNT), 2 * round + 1, 4) && sums[COUNT] == 0);
    }
    impel_graph_release(graph);
}

Test(memory, a_recorded_copy_between_host_arrays_is_made_at_each_replay)
{
    int32_t from[] = {1, 2, 3};
    int32_t to[3] = {0};
    impel_graph *graph = NULL;
    MUST(impel_graph_create(NULL, &graph));
    MUST(impel_copy(&impel_par(.graph = graph), ALL(from), ALL(to)));
    MUST(impel_graph_finish(graph));
    HOLDS(to, 0, 0, 0);
    for (; from[0] < 3; from[0]++) {
        MUST(impel_graph_launch(NULL, graph));
        cr_assert_arr_eq(to, from, sizeof to);
    }
    impel_graph_release(graph);
}

Test(memory, overlapping_host_arrays_stay_one_array)
{
    for (int nosync = 0; nosync < 2; nosync++) {
        const impel_policy policy = {.nosync = nosync};
        int32_t numbers[] = {1, 2, 3, 4, 5, 6};
        const impel_range evens = impel_strided(impel_host(numbers, 5), 2);
        const impel_range odds = impel_strided(impel_host(numbers + 1, 5), 2);
        MUST(impel_swap_ranges(&policy, evens, odds));
        MUST(impel_stream_sync(NULL));
        HOLDS(numbers, 2, 1, 4, 3, 6, 5);

        MUST(impel_inclusive_scan(&policy, ALL(numbers), ALL(numbers), IMPEL_PLUS));
        MUST(impel_stream_sync(NULL));
        HOLDS(numbers, 2, 3, 7, 10, 16, 21);
        FAILS(OVERLAP, "overlap",
              impel_copy(&policy, impel_host(numbers, 5), impel_host(numbers + 1, 5)));
    }
}

Test(memory, copies_cross_backends)
{
    impel_device *devices[] = {NULL, other_device(), NULL};
    MUST(impel_device_open("sim", &devices[2]));
    // More than passes through the host at once.
    const uint64_t count = 33 * INTS_IN_A_MIB;
    impel_range buffers[3];
    for (size_t i = 0; i < 3; i++)
        buffers[i] = impel_alloc(&impel_par(.device = devices[i]), int32_t, count);
    MUST(impel_sequence(NULL, buffers[0], impel_value(0), impel_value(1)));

    // Each copy goes round once more, and so moves the numbers down by one.
    for (uint64_t step = 0; step < 9; step++) {
        const uint64_t left = count - step - 1;
        MUST(impel_copy(&impel_par(.device = devices[step / 3]),
                        impel_slice(buffers[step % 3], 1, left),
                        impel_slice(buffers[(step + 1) % 3], 0, left)));
    }
    cr_assert(is_series(impel_slice(buffers[0], 0, count - 9), 9, 1));

    FAILS(UNSUPPORTED, "must block", impel_copy(&impel_par_nosync(), buffers[2], buffers[0]));
    MUST(impel_copy(&impel_par_nosync(), buffers[1], buffers[0]));
    cr_assert(is_series(impel_slice(buffers[0], 0, count - 9), 7, 1));
}
