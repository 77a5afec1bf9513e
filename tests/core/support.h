// Fixtures that the tests of the core share. Every array here holds int32_t.
#ifndef TESTS_CORE_SUPPORT_H
#define TESTS_CORE_SUPPORT_H

#include "tests/algorithms/expect.h"
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// Enough for several tiles, and so several kernels, on every backend.
#define MANY 200000

#define MUST(...) cr_assert_eq((__VA_ARGS__), IMPEL_OK, "%s", impel_error())
#define INTS(...) LIST(int32_t, __VA_ARGS__)
#define COUNTER(name) impel_device_counter(NULL, IMPEL_COUNTER_##name)

// Many of these tests fail by hanging.
static inline void set_deadline(void)
{
    alarm(240);
}

static inline bool runs_on(const char *backend)
{
    return strcmp(impel_device_describe(NULL)->backend, backend) == 0;
}

static inline impel_stream *new_stream(impel_order order)
{
    impel_stream *stream = NULL;
    MUST(impel_stream_create(NULL, order, &stream));
    return stream;
}

static inline impel_event *new_gate(void)
{
    impel_event *gate = NULL;
    MUST(impel_event_create(NULL, &gate));
    return gate;
}

// Holds an in-order stream until the event is released.
static inline impel_event *shut_gate(impel_stream *stream)
{
    impel_event *gate = new_gate();
    MUST(impel_marker(&impel_par_nosync(.stream = stream, .waits = &gate, .wait_count = 1)));
    return gate;
}

// After long enough for work that is wrongly free to run to have done so.
static inline bool is_pending(impel_event *event)
{
    bool complete = true;
    usleep(20000);
    MUST(impel_event_query(event, &complete));
    return !complete;
}

static inline impel_range new_buffer(uint64_t count)
{
    impel_range buffer = impel_alloc(NULL, int32_t, count);
    MUST(impel_check(buffer));
    return buffer;
}

static inline impel_range buffer_of(impel_range contents)
{
    const impel_range buffer = new_buffer(contents.count);
    MUST(impel_copy(NULL, contents, buffer));
    return buffer;
}

// Fills `range` with the numbers from `first` on, out of order. Its length is no multiple of 7919.
static inline impel_range scramble(impel_range range, int32_t first)
{
    int32_t *numbers = calloc(range.count, sizeof *numbers);
    cr_assert_not_null(numbers);
    for (uint64_t i = 0; i < range.count; i++)
        numbers[i] = first + (int32_t)((i + 1) * 7919 % range.count);
    MUST(impel_copy(NULL, impel_host(numbers, range.count), range));
    free(numbers);
    return range;
}

// Whether element i is first + i * step.
static inline bool is_series(impel_range range, int32_t first, int32_t step)
{
    int32_t *numbers = calloc(range.count, sizeof *numbers);
    cr_assert_not_null(numbers);
    MUST(impel_copy(NULL, range, impel_host(numbers, range.count)));
    uint64_t i = 0;
    while (i < range.count && numbers[i] == first + (int32_t)i * step)
        i++;
    free(numbers);
    return i == range.count;
}

static inline impel_status sum(const impel_policy *policy, impel_range range, int32_t *total)
{
    return impel_reduce(policy, range, impel_value(0), IMPEL_PLUS, impel_result(total));
}

static inline void expect_usable(impel_stream *stream)
{
    int32_t total = 0;
    MUST(sum(&impel_par(.stream = stream), INTS(1, 2, 3), &total));
    cr_assert_eq(total, 6);
}

// A device that is not the default one.
static inline impel_device *other_device(void)
{
    impel_device *other = NULL;
    MUST(impel_device_open(runs_on("cpu") ? "tally" : "cpu", &other));
    return other;
}

// An allocator for hooks, which lends buffers and poisons each as soon as it may.
typedef struct lender {
    impel_hooks hooks;
    impel_range lent[8];
    impel_block blocks[8];
    uint32_t loans;
    uint32_t returns;
} lender;

static inline impel_status lend(void *user, impel_stream *stream, uint64_t bytes,
                                impel_block *block)
{
    lender *from = user;
    cr_assert_lt(from->loans, LENGTH(from->lent));
    impel_range *lent = &from->lent[from->loans];
    *lent = impel_alloc(&impel_par(.stream = stream), int32_t, bytes / 4 + 1);
    IMPEL_TRY(impel_check(*lent));
    IMPEL_TRY(impel_range_native(*lent, block));
    from->blocks[from->loans++] = *block;
    return IMPEL_OK;
}

static inline void take_back(void *user, impel_stream *stream, impel_event *done, impel_block block)
{
    (void)done;
    lender *from = user;
    const uint32_t latest = from->loans - 1;
    cr_assert_eq(block.handle, from->blocks[latest].handle);
    MUST(impel_fill(&impel_par_nosync(.stream = stream), from->lent[latest], impel_value(-1)));
    MUST(impel_free(&impel_par(.stream = stream), from->lent[latest]));
    from->returns++;
}

static inline const impel_hooks *lender_hooks(lender *from)
{
    // A driver may not load a kernel while a gate is shut.
    MUST(impel_fill(&impel_par(.warm_up = true), new_buffer(MANY), impel_value(-1)));
    from->hooks = (impel_hooks){from, .get_temporary = lend, .return_temporary = take_back};
    return &from->hooks;
}

#endif
