// What a vendor's driver would get wrong if it were used in the obvious way. A fault here is a
// hang.
#include "support.h"

#include <stdatomic.h>
#include <unistd.h>

static const int32_t input[] = {1, 2, 3};
static impel_range source, target; // pinned
static impel_range buffer;
static impel_stream *stream;

static void set_up(void)
{
    alarm(60);
    source = impel_alloc_pinned(NULL, int32_t, 3);
    target = impel_alloc_pinned(NULL, int32_t, 3);
    buffer = impel_alloc(NULL, int32_t, 3);
    assert_ok(impel_check(source, target, buffer));
    assert_ok(impel_stream_create(NULL, IMPEL_IN_ORDER, &stream));
    memcpy(impel_data(source), input, sizeof input);
    memset(impel_data(target), 0, sizeof input);
}

TestSuite(queues, .init = set_up);

static impel_event *shut_gate(impel_stream *gated)
{
    impel_event *gate = NULL;
    assert_ok(impel_event_create(NULL, &gate));
    assert_ok(impel_marker(&impel_par_nosync(.stream = gated, .waits = &gate, .wait_count = 1)));
    return gate;
}

static void relay(impel_stream *on)
{
    assert_ok(impel_copy(&impel_par_nosync(.stream = on), source, buffer));
    assert_ok(impel_copy(&impel_par_nosync(.stream = on), buffer, target));
}

static void assert_untouched(void)
{
    usleep(20000);
    cr_assert_eq(*(volatile int32_t *)impel_data(target), 0);
}

static void assert_arrives(impel_stream *on)
{
    assert_ok(impel_stream_sync(on));
    cr_assert_arr_eq(impel_data(target), input, sizeof input);
}

Test(queues, copies_between_pinned_buffers_wait_their_turn_without_blocking)
{
    assert_ok(impel_copy(&impel_par(.stream = stream, .warm_up = true), source, target));
    impel_event *gate = shut_gate(stream);
    assert_ok(impel_copy(&impel_par_nosync(.stream = stream), source, target));
    assert_untouched();
    assert_ok(impel_event_signal(gate));
    assert_arrives(stream);
}

Test(queues, a_queued_copy_between_host_arrays_needs_no_alignment_and_no_kernel)
{
    _Alignas(16) char from[] = "abcdefgh";
    _Alignas(16) char to[] = "--------";
    assert_ok(impel_copy(&impel_par_nosync(.stream = stream), impel_host(from + 1, 4),
                         impel_host(to + 3, 4)));
    assert_ok(impel_stream_sync(stream));
    cr_assert_str_eq(to, "---bcde-");
    cr_assert_eq(impel_device_counter(NULL, IMPEL_COUNTER_SOURCES), 0);
}

Test(queues, memory_comes_and_goes_while_a_gate_is_shut)
{
    impel_event *gate = shut_gate(stream);
    const uint64_t releases = impel_device_counter(NULL, IMPEL_COUNTER_RELEASES);
    const impel_range pinned = impel_alloc_pinned(NULL, uint8_t, 8 << 20);
    const impel_range plain = impel_alloc(NULL, uint8_t, 64 << 20);
    assert_ok(impel_check(pinned, plain));
    assert_ok(impel_free(NULL, pinned));
    assert_ok(impel_free(NULL, plain));
    assert_ok(impel_stream_sync(NULL));
    assert_ok(impel_pool_trim(NULL));
    cr_assert_geq(impel_device_counter(NULL, IMPEL_COUNTER_RELEASES), releases + 2);
    impel_event_release(gate);
}

// A driver has only a few hardware queues, so the one that it frees memory on is then held too.
Test(queues, memory_comes_and_goes_while_many_streams_are_held)
{
    assert_ok(impel_free(NULL, impel_alloc(NULL, uint8_t, 64 << 20)));
    assert_ok(impel_stream_sync(NULL));
    impel_stream *held[40];
    for (size_t i = 0; i < 40; i++)
        assert_ok(impel_stream_create(NULL, IMPEL_IN_ORDER, &held[i]));
    impel_event *gate = NULL;
    assert_ok(impel_event_create(NULL, &gate));
    for (size_t i = 0; i < 40; i++)
        assert_ok(impel_copy(&impel_par_nosync(.stream = held[i], .waits = &gate, .wait_count = 1),
                             source, buffer));
    const uint64_t releases = impel_device_counter(NULL, IMPEL_COUNTER_RELEASES);
    assert_ok(impel_pool_trim(NULL));
    cr_assert_gt(impel_device_counter(NULL, IMPEL_COUNTER_RELEASES), releases);
    assert_ok(impel_check(impel_alloc(NULL, uint8_t, 96 << 20)));
    impel_event_release(gate);
    for (size_t i = 0; i < 40; i++)
        assert_ok(impel_stream_sync(held[i]));
}

Test(queues, a_released_gate_stays_open_when_the_next_is_shut)
{
    impel_event *first = shut_gate(stream);
    impel_event_release(shut_gate(stream)); // the stream has not reached this one
    impel_event *next = NULL;
    assert_ok(impel_event_create(NULL, &next));
    relay(stream);
    assert_untouched();
    assert_ok(impel_event_signal(first));
    assert_arrives(stream);

    bool complete = true;
    assert_ok(impel_event_query(next, &complete));
    cr_assert_not(complete);
}

Test(queues, releasing_a_stream_does_not_wait)
{
    impel_event *gate = shut_gate(stream);
    impel_event *done = NULL;
    relay(stream);
    assert_ok(impel_marker(&impel_par_nosync(.stream = stream, .done = &done)));
    impel_stream_release(stream);
    assert_untouched();
    assert_ok(impel_event_signal(gate));
    assert_ok(impel_event_wait(done));
    assert_arrives(NULL);
}

static void hold(void *open)
{
    while (!*(atomic_bool *)open)
        usleep(100);
}

Test(queues, a_callback_that_blocks_holds_only_its_own_stream)
{
    static atomic_bool open;
    assert_ok(impel_callback(&impel_par_nosync(.stream = stream), hold, &open));
    assert_ok(impel_copy(&impel_par_nosync(.stream = stream), buffer, target));
    assert_ok(impel_copy(NULL, source, buffer));
    assert_untouched();
    open = true;
    assert_arrives(stream);
}

Test(queues, a_long_wait_list_holds_to_its_first_event_out_of_order)
{
    enum {
        COUNT = 40
    };
    impel_event *gates[COUNT];
    assert_ok(impel_stream_create(NULL, IMPEL_OUT_OF_ORDER, &stream));
    for (int i = 0; i < COUNT; i++)
        assert_ok(impel_event_create(NULL, &gates[i]));
    assert_ok(impel_copy(&impel_par_nosync(.stream = stream, .waits = gates, .wait_count = COUNT),
                         buffer, target));
    assert_ok(impel_copy(&impel_par(.stream = stream), source, buffer));
    for (int i = 1; i < COUNT; i++)
        assert_ok(impel_event_signal(gates[i]));
    assert_untouched();
    assert_ok(impel_event_signal(gates[0]));
    assert_arrives(stream);
}

static void set_flag(void *flag)
{
    *(bool *)flag = true;
}

Test(queues, a_callback_overtakes_gated_work_out_of_order)
{
    impel_event *gate = NULL;
    bool called = false;
    assert_ok(impel_stream_create(NULL, IMPEL_OUT_OF_ORDER, &stream));
    assert_ok(impel_event_create(NULL, &gate));
    assert_ok(impel_copy(&impel_par_nosync(.stream = stream, .waits = &gate, .wait_count = 1),
                         source, buffer));
    assert_ok(impel_callback(&impel_par(.stream = stream), set_flag, &called));
    cr_assert(called);
    impel_event_release(gate);
}

static void nap(void *user)
{
    (void)user;
    usleep(50000);
}

Test(queues, events_are_timed_in_either_order_of_stream)
{
    for (impel_order order = IMPEL_IN_ORDER; order <= IMPEL_OUT_OF_ORDER; order++) {
        impel_event *start = NULL;
        impel_event *end = NULL;
        double seconds = 0;
        assert_ok(impel_stream_create(NULL, order, &stream));
        assert_ok(impel_marker(&impel_par(.stream = stream, .done = &start)));
        assert_ok(impel_callback(&impel_par(.stream = stream, .done = &end), nap, NULL));
        assert_ok(impel_event_elapsed(start, end, &seconds));
        cr_assert(seconds >= 0.045 && seconds < 30, "%g seconds", seconds);
    }
}

Test(queues, too_much_memory_is_refused_at_once)
{
    const uint64_t bytes = 64 * impel_device_describe(NULL)->memory_bytes;
    const impel_range huge = impel_alloc(NULL, uint8_t, bytes);
    cr_assert_eq(impel_check(huge), IMPEL_ERROR_OUT_OF_MEMORY);
    relay(stream);
    assert_arrives(stream);
}

// OpenCL refuses a copy whose two sides overlap.
Test(queues, a_buffer_can_be_copied_onto_itself)
{
    assert_ok(impel_copy(&impel_par_nosync(.stream = stream), source, buffer));
    assert_ok(impel_copy(&impel_par_nosync(.stream = stream), buffer, buffer));
    assert_ok(impel_copy(&impel_par_nosync(.stream = stream), buffer, target));
    assert_arrives(stream);
}

Test(queues, a_cold_call_behind_a_gate_works_or_is_refused)
{
    relay(stream);
    impel_event *gate = shut_gate(stream);
    const impel_policy policy = impel_par_nosync(.stream = stream);
    const impel_status status = impel_inclusive_scan(&policy, buffer, buffer, IMPEL_MAX);
    if (status != IMPEL_OK) {
        cr_assert_eq(status, IMPEL_ERROR_UNSUPPORTED);
        assert_holds(impel_error(), "warm the call up");
    }
    impel_event_release(gate);
    assert_ok(impel_inclusive_scan(&policy, buffer, buffer, IMPEL_MAX));
    assert_ok(impel_copy(&policy, buffer, target));
    assert_arrives(stream);
}
