// Graphs: where they replay, and how long they hold their memory.
#include "support.h"

static impel_range keys;

static void set_up(void)
{
    set_deadline();
    keys = new_buffer(MANY);
}

TestSuite(graphs, .init = set_up);

static impel_graph *record_sort(const impel_policy *policy)
{
    impel_graph *graph = NULL;
    MUST(impel_graph_create(policy, &graph));
    MUST(impel_sort(&impel_par(.graph = graph), keys, IMPEL_LESS));
    MUST(impel_graph_finish(graph));
    return graph;
}

static uint64_t bytes_in_use(void)
{
    return COUNTER(POOL_BYTES) - COUNTER(POOL_IDLE_BYTES);
}

Test(graphs, replay_on_any_stream_and_outlive_their_own)
{
    impel_stream *own = new_stream(IMPEL_IN_ORDER);
    impel_graph *graph = record_sort(&impel_par(.stream = own));
    impel_stream_release(own);
    for (impel_order order = IMPEL_IN_ORDER; order <= IMPEL_OUT_OF_ORDER; order++) {
        scramble(keys, (int32_t)order);
        MUST(impel_graph_launch(&impel_par(.stream = new_stream(order)), graph));
        cr_assert(is_series(keys, (int32_t)order, 1));
    }
    impel_graph_release(graph);
}

Test(graphs, replays_never_overlap)
{
    impel_graph *graph = record_sort(NULL);
    impel_stream *held = new_stream(IMPEL_IN_ORDER);
    impel_stream *other = new_stream(IMPEL_IN_ORDER);
    impel_event *gate = shut_gate(held);
    impel_event *done = NULL;
    MUST(impel_graph_launch(&impel_par_nosync(.stream = held), graph));
    MUST(impel_graph_launch(&impel_par_nosync(.stream = other, .done = &done), graph));
    cr_assert(is_pending(done));
    impel_event_release(gate);
    MUST(impel_event_wait(done));
    impel_event_release(done);
    impel_graph_release(graph);
}

Test(graphs, hold_pooled_scratch_until_released_and_done)
{
    impel_stream *stream = new_stream(IMPEL_IN_ORDER);
    scramble(keys, 0);
    const uint64_t without = bytes_in_use();
    impel_graph *graph = record_sort(NULL);
    MUST(impel_pool_trim(NULL));
    const uint64_t with = COUNTER(POOL_BYTES);
    cr_assert_geq(with, without + MANY * sizeof(int32_t));

    impel_event *gate = shut_gate(stream);
    const uint64_t before[] = {COUNTER(ALLOCATIONS), COUNTER(HOST_WAITS), with};
    MUST(impel_graph_launch(&impel_par_nosync(.stream = stream), graph));
    impel_graph_release(graph);
    MUST(impel_pool_trim(NULL));
    HOLDS(before, COUNTER(ALLOCATIONS), COUNTER(HOST_WAITS), COUNTER(POOL_BYTES));

    impel_event_release(gate);
    MUST(impel_stream_sync(stream));
    cr_assert(is_series(keys, 0, 1));
    MUST(impel_pool_trim(NULL));
    cr_assert_eq(COUNTER(POOL_BYTES), without);
}

Test(graphs, return_lent_scratch_after_the_last_replay)
{
    static lender allocator;
    impel_stream *stream = new_stream(IMPEL_IN_ORDER);
    impel_graph *graph = record_sort(&impel_par(.hooks = lender_hooks(&allocator)));
    scramble(keys, 0);
    impel_event *gate = shut_gate(stream);
    MUST(impel_graph_launch(&impel_par_nosync(.stream = stream), graph));
    cr_assert(allocator.loans == 1 && allocator.returns == 0);
    impel_graph_release(graph);
    cr_assert_eq(allocator.returns, 1);

    impel_event *poisoned = NULL;
    MUST(impel_marker(&impel_par_nosync(.done = &poisoned)));
    cr_assert(is_pending(poisoned));
    impel_event_release(poisoned);
    impel_event_release(gate);
    MUST(impel_stream_sync(stream));
    cr_assert(is_series(keys, 0, 1));
}

static void count_up(void *number)
{
    ++*(int32_t *)number;
}

Test(graphs, replay_callbacks_and_host_arrays_and_free_buffers_last)
{
    int32_t numbers[] = {0, 2, 3};
    int32_t total = 0;
    const impel_range buffer = new_buffer(3);
    impel_graph *graph = NULL;
    MUST(impel_graph_create(NULL, &graph));
    const impel_policy recorded = impel_par(.graph = graph);
    MUST(impel_callback(&recorded, count_up, numbers));
    MUST(impel_copy(&recorded, ALL(numbers), buffer));
    MUST(sum(&recorded, buffer, &total));
    MUST(impel_free(&recorded, buffer));
    MUST(impel_graph_finish(graph));
    const uint64_t in_use = bytes_in_use();
    for (int32_t wanted = 6; wanted < 9; wanted++) {
        MUST(impel_graph_launch(NULL, graph));
        cr_assert(total == wanted && bytes_in_use() == in_use);
    }
    impel_graph_release(graph);
    FAILS(ARGUMENT, "freed already", impel_free(NULL, buffer));
}

Test(graphs, report_a_fault_to_the_stream_that_replays)
{
    impel_graph *graph = NULL;
    MUST(impel_graph_create(NULL, &graph));
    MUST(
        impel_gather(&impel_par(.graph = graph), buffer_of(INTS(3)), new_buffer(3), new_buffer(1)));
    MUST(impel_graph_finish(graph));
    impel_stream *stream = new_stream(IMPEL_IN_ORDER);
    impel_event *done = NULL;
    MUST(impel_graph_launch(&impel_par_nosync(.stream = stream, .done = &done), graph));
    OK(impel_marker(&impel_par(.waits = &done, .wait_count = 1)));
    FAILS(FAULT, "out of bounds", impel_stream_sync(stream));
    FAILS(FAULT, "out of bounds", impel_graph_launch(NULL, graph));
    impel_event_release(done);
    impel_graph_release(graph);
}

Test(graphs, refuse_steps_out_of_turn)
{
    impel_graph *finished = record_sort(NULL);
    impel_graph *open = NULL;
    impel_event *done = NULL;
    MUST(impel_graph_create(NULL, &open));
    FAILS(ARGUMENT, "not finished", impel_graph_launch(NULL, open));
    FAILS(ARGUMENT, "NULL", impel_graph_launch(NULL, NULL));
    FAILS(ARGUMENT, "takes no events", impel_marker(&impel_par(.graph = open, .done = &done)));
    FAILS(ARGUMENT, "no other graph", impel_graph_launch(&impel_par(.graph = open), finished));
    FAILS(ARGUMENT, "once it is finished", impel_marker(&impel_par(.graph = finished)));
    FAILS(ARGUMENT, "finished", impel_graph_finish(finished));
    OK(impel_graph_finish(open));
    OK(impel_graph_launch(NULL, open));
    impel_graph_release(open);
    impel_graph_release(finished);
}
