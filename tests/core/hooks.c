// Hooks, workspaces, queries, and the policies that are refused.
#include "support.h"

#include <pthread.h>

static impel_stream *active;
static impel_range keys;
static pthread_t caller;
static uint32_t asked;
static impel_status answer;

static void set_up(void)
{
    set_deadline();
    active = new_stream(IMPEL_IN_ORDER);
    keys = scramble(new_buffer(MANY), 0);
    caller = pthread_self();
}

TestSuite(hooks, .init = set_up);

static impel_status sort(impel_policy policy)
{
    policy.stream = active;
    return impel_sort(&policy, keys, IMPEL_LESS);
}

static void expect_untouched_and_usable(void)
{
    cr_assert(is_series(impel_slice(keys, 0, 20), 7919, 7919));
    MUST(sort(impel_par()));
    cr_assert(is_series(keys, 0, 1));
}

static void note_call(void *user)
{
    cr_assert(user == &asked && pthread_equal(pthread_self(), caller));
    asked++;
}

static impel_stream *give_stream(void *user)
{
    note_call(user);
    return active;
}

Test(hooks, get_stream_is_asked_in_each_call_that_names_none)
{
    const impel_hooks hooks = {&asked, .get_stream = give_stream};
    impel_event *gate = shut_gate(active);
    impel_event *done = NULL;
    MUST(impel_marker(&impel_par_nosync(.hooks = &hooks, .done = &done)));
    impel_stream *named = active = new_stream(IMPEL_IN_ORDER);
    MUST(impel_marker(&impel_par(.hooks = &hooks)));
    active = NULL;
    MUST(impel_marker(&impel_par(.hooks = &hooks)));
    MUST(impel_marker(&impel_par(.hooks = &hooks, .stream = named)));
    cr_assert_eq(asked, 3);
    cr_assert(is_pending(done));
    impel_event_release(gate);
    impel_event_release(done);
}

static impel_status wait_not_at_all(void *user, impel_stream *stream, impel_event *done)
{
    note_call(user);
    cr_assert(stream == active && done);
    return answer;
}

static void finish_late(void *finished)
{
    usleep(30000);
    *(atomic_bool *)finished = true;
}

Test(hooks, a_call_blocks_even_if_synchronize_does_not)
{
    const impel_hooks hooks = {&asked, .synchronize = wait_not_at_all};
    const impel_policy policy = impel_par(.stream = active, .hooks = &hooks);
    atomic_bool finished[2] = {false, false};
    MUST(impel_marker(&impel_par_nosync(.stream = active, .hooks = &hooks)));
    MUST(impel_callback(&policy, finish_late, &finished[0]));
    cr_assert(finished[0] && asked == 1);

    answer = IMPEL_ERROR_SYSTEM;
    FAILS(HOOK, "synchronize hook failed with IMPEL_ERROR_SYSTEM",
          impel_callback(&policy, finish_late, &finished[1]));
    cr_assert(finished[1]);
    expect_usable(active);
}

static impel_block offered;
static uint32_t returns;
static impel_event *gate_to_open;

static impel_status offer(void *user, impel_stream *stream, uint64_t bytes, impel_block *block)
{
    note_call(user);
    cr_assert(stream == active && bytes > 0);
    *block = offered;
    return answer;
}

static void count_return(void *user, impel_stream *stream, impel_event *done, impel_block block)
{
    note_call(user);
    cr_assert(stream == active && block.handle == offered.handle);
    cr_assert(gate_to_open ? is_pending(done) : !done);
    returns++;
}

static const impel_hooks offering = {&asked, .get_temporary = offer,
                                     .return_temporary = count_return};

static impel_block enough_scratch(void)
{
    uint64_t bytes = 0;
    impel_block block;
    MUST(sort(impel_par(.scratch_bytes = &bytes)));
    MUST(impel_range_native(new_buffer(bytes / 4 + 4), &block));
    block.bytes = bytes;
    return block;
}

Test(hooks, a_block_comes_back_with_the_event_that_ends_its_use)
{
    offered = enough_scratch();
    gate_to_open = shut_gate(active);
    MUST(sort(impel_par_nosync(.hooks = &offering)));
    cr_assert(asked == 2 && returns == 1);
    impel_event_release(gate_to_open);
    MUST(impel_stream_sync(active));
    cr_assert(is_series(keys, 0, 1));
}

Test(hooks, a_failing_allocator_is_named)
{
    answer = IMPEL_ERROR_OUT_OF_MEMORY;
    FAILS(HOOK, "impel_sort: the get_temporary hook refused", sort(impel_par(.hooks = &offering)));
    cr_assert_eq(returns, 0);

    answer = IMPEL_OK;
    impel_block unfit[] = {enough_scratch(), enough_scratch(), enough_scratch()};
    unfit[0].handle = NULL;
    unfit[1].bytes--;
    unfit[2].offset += 4;
    for (uint32_t i = 0; i < LENGTH(unfit); i++) {
        offered = unfit[i];
        FAILS(HOOK, "get_temporary hook gave a block", sort(impel_par(.hooks = &offering)));
        cr_assert_eq(returns, i + 1);
    }
    expect_untouched_and_usable();
}

Test(hooks, an_unfit_workspace_is_named)
{
    impel_block workspace = enough_scratch();
    workspace.offset += 4;
    FAILS(ARGUMENT, "not aligned", sort(impel_par(.workspace = workspace)));
    workspace.bytes = 16;
    FAILS(OUT_OF_MEMORY, "workspace is too small: it has 16 bytes",
          sort(impel_par(.workspace = workspace, .hooks = &offering)));
    cr_assert_eq(asked, 0);
    expect_untouched_and_usable();
}

Test(hooks, a_query_or_a_warm_up_queues_nothing)
{
    uint64_t bytes = 0;
    impel_event *done = (impel_event *)&bytes;
    const uint64_t before[] = {COUNTER(CALLS), COUNTER(HOST_WAITS), COUNTER(ALLOCATIONS)};
    MUST(sort(impel_par(.scratch_bytes = &bytes, .done = &done)));
    cr_assert(bytes >= MANY * sizeof(int32_t) && !done);
    MUST(sort(impel_par(.warm_up = true, .hooks = &offering)));
    cr_assert_eq(asked, 0);
    HOLDS(before, COUNTER(CALLS), COUNTER(HOST_WAITS), COUNTER(ALLOCATIONS));

    MUST(sort(impel_par(.warm_up = true)));
    cr_assert_geq(COUNTER(POOL_IDLE_BYTES), bytes);
    expect_untouched_and_usable();
}

Test(hooks, things_of_another_device_are_named)
{
    impel_event *event = NULL;
    impel_range buffer;
    impel_graph *graph = NULL;
    const impel_policy there = impel_par(.device = other_device());
    MUST(impel_event_create(there.device, &event));
    buffer = impel_alloc(&there, int32_t, 3);
    MUST(impel_check(buffer));
    MUST(impel_graph_create(&there, &graph));
    MUST(impel_graph_finish(graph));

    const impel_policy here = impel_par(.stream = active);
    FAILS(WRONG_DEVICE, "entry 0 of the wait list: the event belongs to another device",
          sort(impel_par(.waits = &event, .wait_count = 1)));
    FAILS(WRONG_DEVICE, "the stream belongs to", sort(there));
    FAILS(WRONG_DEVICE, "the buffer belongs to", impel_sort(&here, buffer, IMPEL_LESS));
    FAILS(WRONG_DEVICE, "the buffer belongs to", impel_free(&here, buffer));
    FAILS(WRONG_DEVICE, "another device", impel_graph_launch(&here, graph));
    OK(impel_free(NULL, buffer));
    impel_event_release(event);
    impel_graph_release(graph);
    expect_untouched_and_usable();
}

Test(hooks, malformed_policies_are_refused)
{
    FAILS(ARGUMENT, "as a pair", sort(impel_par(.hooks = &(impel_hooks){.get_temporary = offer})));
    FAILS(ARGUMENT, "the event is NULL", sort(impel_par(.wait_count = 1)));
    FAILS(UNSUPPORTED, "later version", sort(impel_par(.reserved[7] = &asked)));
    FAILS(UNSUPPORTED, "later version",
          sort(impel_par(.hooks = &(impel_hooks){.reserved[3] = &asked})));
    expect_untouched_and_usable();
}

Test(hooks, a_wait_list_works_up_to_its_limit)
{
    static impel_event *waits[IMPEL_MAX_WAITS + 1];
    for (size_t i = 0; i < LENGTH(waits); i++)
        MUST(impel_marker(&impel_par_nosync(.done = &waits[i])));
    FAILS(LIMIT, "the limit is 4096", sort(impel_par(.waits = waits, .wait_count = LENGTH(waits))));
    MUST(sort(impel_par(.waits = waits, .wait_count = IMPEL_MAX_WAITS)));
    cr_assert(is_series(keys, 0, 1));
}
