// Ten times as many buffers, operators, types, streams or held calls take about ten times as long.
// A search through all of them would take a hundred times, so the margin is wide. The clock counts
// processor time, which other programs do not add to.
#include "support.h"

#include <time.h>

#define MOST_RATIO 35
#define SLACK_SECONDS 0.02

TestSuite(scaling, .init = set_deadline);

static double seconds_for(void (*work)(uint32_t count), uint32_t count)
{
    const clock_t start = clock();
    work(count);
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

static void expect_linear(void (*work)(uint32_t count), uint32_t count)
{
    expect_usable(NULL);
    const double few = seconds_for(work, count);
    const double many = seconds_for(work, 10 * count);
    cr_log_info("%u take %.4f s, and ten times as many %.4f s", count, few, many);
    cr_assert_lt(many, MOST_RATIO * few + SLACK_SECONDS);
}

// Criterion's assertions cost more than the calls that are timed here.
static void check(impel_status status)
{
    if (status != IMPEL_OK)
        cr_assert_fail("%s", impel_error());
}

static void *array_of(uint32_t count, size_t size)
{
    void *array = calloc(count, size);
    cr_assert_not_null(array);
    return array;
}

// The second round finds only blocks that are too small, and then the trim finds them all.
static void idle_buffers(uint32_t count)
{
    impel_range *buffers = array_of(count, sizeof *buffers);
    for (uint64_t bytes = 100; bytes < 10000; bytes += 5000) {
        for (uint32_t i = 0; i < count; i++)
            buffers[i] = impel_alloc(NULL, uint8_t, bytes);
        check(impel_check(buffers[count - 1]));
        check(impel_range_free(NULL, buffers, count));
        check(impel_stream_sync(NULL));
    }
    check(impel_pool_trim(NULL));
    cr_assert_eq(COUNTER(POOL_IDLE_BYTES), 0);
    free(buffers);
}

Test(scaling, of_idle_buffers)
{
    expect_linear(idle_buffers, 1500);
}

static void held_buffers(uint32_t count)
{
    impel_event *gate = shut_gate(NULL);
    for (uint32_t i = 0; i < count; i++)
        check(impel_free(NULL, impel_alloc(NULL, uint8_t, 100)));
    impel_event_release(gate);
    check(impel_stream_sync(NULL));
    check(impel_pool_trim(NULL));
    cr_assert_eq(COUNTER(POOL_IDLE_BYTES), 0);
}

Test(scaling, of_buffers_freed_behind_held_work)
{
    expect_linear(held_buffers, 800);
}

Test(scaling, of_buffers_freed_behind_held_work_and_over_the_limit)
{
    MUST(impel_pool_set_limit(NULL, 0));
    expect_linear(held_buffers, 800);
}

static void text_operators(uint32_t count)
{
    const impel_parameter x = {"x", IMPEL_TYPE(int32_t), IMPEL_ROLE_ARGUMENT};
    for (uint32_t i = 0; i < count; i++) {
        char body[64];
        const impel_op_definition *definition = NULL;
        snprintf(body, sizeof body, "{ return x + %u; }", count + i);
        check(impel_op_define(&(impel_op_text){"f", x.type, &x, 1, .body = body}, &definition));
    }
}

Test(scaling, of_text_operators)
{
    expect_linear(text_operators, 3000);
}

static void struct_types(uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        char name[16];
        const impel_type *type = NULL;
        snprintf(name, sizeof name, "s%u", count + i);
        check(impel_type_struct(name, &(impel_field){.name = "x", .type = IMPEL_TYPE(int32_t)}, 1,
                                &type));
    }
}

Test(scaling, of_struct_types)
{
    expect_linear(struct_types, 15000);
}

// Calls may run side by side, so this one writes nothing of the test's.
static impel_status use_scratch(const impel_policy *policy)
{
    return impel_exclusive_scan(policy, impel_counting(int32_t, 0, 100), impel_discard(),
                                impel_value(0), IMPEL_PLUS);
}

static void held_streams(uint32_t count)
{
    impel_stream **streams = array_of(count, sizeof(impel_stream *));
    impel_event *gate = new_gate();
    for (uint32_t i = 0; i < count; i++) {
        check(impel_stream_create(NULL, IMPEL_IN_ORDER, &streams[i]));
        check(
            use_scratch(&impel_par_nosync(.stream = streams[i], .waits = &gate, .wait_count = 1)));
    }
    impel_event_release(gate);
    for (uint32_t i = 0; i < count; i++) {
        check(impel_stream_sync(streams[i]));
        impel_stream_release(streams[i]);
    }
    check(impel_pool_trim(NULL));
    free(streams);
}

Test(scaling, of_streams_with_a_held_call)
{
    expect_linear(held_streams, 1000);
}

static void graphs(uint32_t count)
{
    impel_event *gate = shut_gate(NULL);
    for (uint32_t i = 0; i < count; i++) {
        impel_graph *graph = NULL;
        check(impel_graph_create(NULL, &graph));
        check(use_scratch(&impel_par(.graph = graph)));
        check(impel_graph_finish(graph));
        check(impel_graph_launch(&impel_par_nosync(), graph));
        impel_graph_release(graph);
    }
    impel_event_release(gate);
    check(impel_stream_sync(NULL));
    check(impel_pool_trim(NULL));
}

Test(scaling, of_held_graphs)
{
    expect_linear(graphs, 800);
}

static void held_calls(uint32_t count)
{
    impel_stream *stream = new_stream(IMPEL_OUT_OF_ORDER);
    impel_event *gate = new_gate();
    for (uint32_t i = 0; i < count; i++)
        check(use_scratch(&impel_par_nosync(.stream = stream, .waits = &gate, .wait_count = 1)));
    impel_event_release(gate);
    check(impel_stream_sync(stream));
    impel_stream_release(stream);
    check(impel_pool_trim(NULL));
}

Test(scaling, of_held_calls)
{
    expect_linear(held_calls, 800);
}

// Finding a queue is quick, but must still find the only one that is free.
Test(scaling, a_call_passes_the_most_held_calls_that_a_stream_keeps_apart)
{
    const impel_policy blocking = impel_par(.stream = new_stream(IMPEL_OUT_OF_ORDER));
    impel_event *gates[1024];
    impel_event *ends[1024];
    for (size_t i = 0; i < LENGTH(gates); i++) {
        gates[i] = new_gate();
        check(use_scratch(&impel_par_nosync(.stream = blocking.stream, .waits = &gates[i],
                                            .wait_count = 1, .done = &ends[i])));
    }
    check(use_scratch(&impel_par_nosync(.stream = blocking.stream))); // one too many
    check(impel_event_signal(gates[500]));
    check(impel_event_wait(ends[500]));
    MUST(use_scratch(&blocking));
}
