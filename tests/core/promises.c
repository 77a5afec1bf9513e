// The promises of `par` and `par_nosync`, each on the input that breaks it in similar libraries.
#include "support.h"

#include <pthread.h>

TestSuite(promises, .init = set_deadline);

IMPEL_PREDICATE(is_even, (int32_t, x), { return x % 2 == 0; });

Test(promises, returning_scratch_does_not_wait_for_the_device)
{
    impel_stream *a = new_stream(IMPEL_IN_ORDER);
    impel_stream *b = new_stream(IMPEL_IN_ORDER);
    const impel_range input = buffer_of(INTS(1, 2, 3));
    const impel_range output = new_buffer(3);
    MUST(impel_inclusive_scan(&impel_par(.warm_up = true), input, output, IMPEL_PLUS));
    expect_usable(b);

    impel_event *gate = shut_gate(a);
    impel_event *done = NULL;
    MUST(impel_inclusive_scan(&impel_par_nosync(.stream = a, .done = &done), input, output,
                              IMPEL_PLUS));
    expect_usable(b);
    cr_assert(is_pending(done));
    impel_event_release(gate);
    int32_t sums[3] = {0};
    MUST(impel_copy(&impel_par(.stream = a), output, ALL(sums)));
    HOLDS(sums, 1, 3, 6);
    impel_event_release(done);
}

static void sort_behind_two_gates(const impel_hooks *hooks)
{
    impel_stream *streams[2];
    impel_range keys[2];
    impel_event *gates[2];
    for (int i = 0; i < 2; i++) {
        streams[i] = new_stream(IMPEL_IN_ORDER);
        keys[i] = scramble(new_buffer(MANY), i * MANY);
    }
    MUST(impel_sort(&impel_par(.warm_up = true), keys[0], IMPEL_LESS));
    for (int i = 0; i < 2; i++) {
        gates[i] = shut_gate(streams[i]);
        MUST(impel_sort(&impel_par_nosync(.stream = streams[i], .hooks = hooks), keys[i],
                        IMPEL_LESS));
    }
    cr_assert_eq(COUNTER(RELEASES), 0);
    impel_event_release(gates[1]);
    impel_event_release(gates[0]);
    for (int i = 0; i < 2; i++) {
        MUST(impel_stream_sync(streams[i]));
        cr_assert(is_series(keys[i], i * MANY, 1));
    }
}

Test(promises, lent_scratch_is_not_reused_in_flight)
{
    static lender allocator;
    sort_behind_two_gates(lender_hooks(&allocator));
    cr_assert_eq(allocator.loans, 2);
    cr_assert_eq(allocator.returns, 2);
    cr_assert_neq(allocator.blocks[0].handle, allocator.blocks[1].handle);
}

Test(promises, pooled_scratch_is_not_reused_in_flight)
{
    sort_behind_two_gates(NULL);
}

// Sorts b if asked, copies it to a, and clears it, with nothing but events to order the three.
static void copy_then_clear(impel_range b, bool sorts)
{
    impel_stream *stream = new_stream(IMPEL_OUT_OF_ORDER);
    const impel_range a = new_buffer(b.count);
    MUST(impel_fill(&impel_par(.warm_up = true), b, impel_value(0)));
    MUST(impel_sort(&impel_par(.warm_up = true), b, IMPEL_LESS));
    impel_event *events[3] = {new_gate()};
    impel_policy next = impel_par_nosync(.stream = stream, .waits = events, .wait_count = 1);
    if (sorts) {
        next.done = &events[1];
        MUST(impel_sort(&next, b, IMPEL_LESS));
        next.waits = next.done;
    }
    next.done = &events[2];
    MUST(impel_copy(&next, b, a));
    next.waits = next.done;
    next.done = NULL;
    MUST(impel_fill(&next, b, impel_value(0)));

    cr_assert(is_pending(events[2]));
    for (int i = 0; i < 3; i++)
        impel_event_release(events[i]);
    MUST(impel_stream_sync(stream));
    cr_assert(is_series(a, 1, 1));
    cr_assert(is_series(b, 0, 0));
}

Test(promises, events_order_an_out_of_order_stream)
{
    copy_then_clear(buffer_of(INTS(1, 2, 3)), false);
    copy_then_clear(scramble(new_buffer(MANY), 1), true);
}

// Sorts part 0, scans it into part 1, and packs the even ones of those into part 2.
static void run_pipeline(const impel_policy *policy, impel_range all, uint64_t *count)
{
    const uint64_t n = all.count / 3;
    MUST(impel_sort(policy, impel_slice(all, 0, n), IMPEL_LESS));
    MUST(impel_inclusive_scan(policy, impel_slice(all, 0, n), impel_slice(all, n, n), IMPEL_PLUS));
    MUST(impel_copy_if(policy, impel_slice(all, n, n), impel_slice(all, 2 * n, n), is_even,
                       impel_result(count)));
}

static void compare_replays(uint64_t n)
{
    const impel_range replayed = new_buffer(3 * n);
    const impel_range direct = new_buffer(3 * n);
    uint64_t counts[2] = {0};
    impel_graph *graph = NULL;
    MUST(impel_graph_create(NULL, &graph));
    run_pipeline(&impel_par(.graph = graph), replayed, &counts[0]);
    MUST(impel_graph_finish(graph));

    int32_t *results = calloc(6 * n, sizeof *results);
    cr_assert_not_null(results);
    for (int32_t round = 0; round < 3; round++) {
        scramble(replayed, round);
        scramble(direct, round);
        MUST(impel_graph_launch(NULL, graph));
        run_pipeline(NULL, direct, &counts[1]);
        MUST(impel_copy(NULL, replayed, impel_host(results, 3 * n)));
        MUST(impel_copy(NULL, direct, impel_host(results + 3 * n, 3 * n)));
        cr_assert(memcmp(results, results + 3 * n, 3 * n * sizeof *results) == 0);
        cr_assert(counts[0] == counts[1] && counts[0] > 0);
    }
    free(results);
    impel_graph_release(graph);
}

Test(promises, a_graph_equals_its_calls_at_every_size)
{
    compare_replays(20);
    compare_replays(5000);
    compare_replays(5 * (uint64_t)MANY);
}

static void *reduce_elsewhere(void *policy)
{
    static int32_t total;
    return sum(policy, INTS(1, 2, 3), &total) == IMPEL_OK ? &total : NULL;
}

Test(promises, a_policy_works_on_a_fresh_thread)
{
    impel_policy policy = impel_par(.stream = new_stream(IMPEL_IN_ORDER));
    pthread_t thread;
    void *total = NULL;
    cr_assert_eq(pthread_create(&thread, NULL, reduce_elsewhere, &policy), 0);
    pthread_join(thread, &total);
    cr_assert(total && *(int32_t *)total == 6);
}

// Writes the even inputs, in order, and their sum. The host never reads `kept`.
static void keep_sort_and_sum(const impel_policy *policy, impel_range input, impel_range output,
                              impel_range kept, impel_range total)
{
    MUST(impel_copy_if(policy, input, output, is_even, kept));
    MUST(impel_sort(policy, impel_first(output, kept), IMPEL_LESS));
    MUST(impel_reduce(policy, impel_first(output, kept), impel_value(0), IMPEL_PLUS, total));
}

static void expect_free_of_costs(impel_range input, impel_range output, impel_range total)
{
    impel_range kept = impel_alloc(NULL, uint64_t, 1);
    MUST(impel_check(kept));
    scramble(input, 0);
    impel_policy policy = impel_par_nosync(.stream = new_stream(IMPEL_IN_ORDER), .warm_up = true);
    keep_sort_and_sum(&policy, input, output, kept, total);
    policy.warm_up = false;

    impel_event *gate = shut_gate(policy.stream);
    const uint64_t before[] = {COUNTER(ALLOCATIONS), COUNTER(HOST_WAITS), COUNTER(SOURCES),
                               COUNTER(CALLS) + 9};
    for (int round = 0; round < 3; round++)
        keep_sort_and_sum(&policy, input, output, kept, total);
    HOLDS(before, COUNTER(ALLOCATIONS), COUNTER(HOST_WAITS), COUNTER(SOURCES), COUNTER(CALLS));
    impel_event_release(gate);
    MUST(impel_stream_sync(policy.stream));
    cr_assert_gt(COUNTER(HOST_WAITS), before[1]);

    const int32_t half = (int32_t)input.count / 2;
    cr_assert(is_series(impel_slice(output, 0, (uint64_t)half), 0, 2));
    cr_assert(is_series(total, half * (half - 1), 0));
}

Test(promises, a_warm_pipeline_neither_allocates_nor_waits_nor_generates)
{
    static int32_t input[40000];
    static int32_t output[LENGTH(input)];
    static int32_t totals[2];
    const uint64_t n = LENGTH(input);
    expect_free_of_costs(new_buffer(n), new_buffer(n), new_buffer(1));
    expect_free_of_costs(new_buffer(n), new_buffer(n), impel_result(&totals[0]));
    expect_free_of_costs(ALL(input), ALL(output), impel_result(&totals[1]));
}
