// Buffers as values: made, copied, checked and freed several at a time.
#include "tests/algorithms/expect.h"

static uint64_t bytes_in_use(void)
{
    OK(impel_stream_sync(NULL));
    OK(impel_pool_trim(NULL));
    return impel_device_counter(NULL, IMPEL_COUNTER_POOL_BYTES);
}

Test(buffers, one_failure_among_several_leaks_nothing_and_keeps_its_message)
{
    const uint64_t before = bytes_in_use();
    const impel_range a = impel_alloc(NULL, int32_t, 1 << 20);
    const impel_range b = impel_alloc(NULL, int32_t, UINT64_C(1) << 58);
    const impel_range c = impel_alloc_copy(NULL, b);
    const impel_range d = impel_alloc_pinned(NULL, int32_t, 1 << 20);
    OK(impel_check(a, d));
    FAILS(OUT_OF_MEMORY, "impel_alloc: ", impel_check(a, b, d));
    FAILS(OUT_OF_MEMORY, "impel_alloc_copy: impel_alloc: ", impel_check(c));
    FAILS(OUT_OF_MEMORY, "impel_alloc: ", impel_copy(NULL, a, b));
    OK(impel_free(NULL, a, b, c, d));
    cr_expect(strstr(impel_error(), "impel_copy: `output`: impel_alloc: "));
    cr_expect_eq(bytes_in_use(), before);
}

Test(buffers, a_refused_one_does_not_keep_the_others)
{
    const uint64_t before = bytes_in_use();
    const impel_range a = impel_alloc(NULL, int32_t, 1 << 20);
    const impel_range b = impel_alloc(NULL, int32_t, 1 << 20);
    FAILS(ARGUMENT, "a view", impel_free(NULL, a, impel_reversed(b), b));
    cr_expect_eq(bytes_in_use(), before);
}

Test(buffers, a_policy_that_runs_nothing_still_frees)
{
    const uint64_t before = bytes_in_use();
    uint64_t scratch = 77;
    const impel_policy dry[] = {impel_par(.warm_up = true), impel_par(.scratch_bytes = &scratch)};
    for (size_t i = 0; i < LENGTH(dry); i++)
        OK(impel_free(&dry[i], impel_alloc(&dry[i], int32_t, 1 << 20)));
    cr_expect_eq(bytes_in_use(), before);
    cr_expect_eq(scratch, 77);
}

Test(buffers, freeing_any_number_gives_one_event_after_the_wait_list)
{
    impel_event *gate = NULL;
    impel_event *done[2] = {NULL};
    OK(impel_event_create(NULL, &gate));
    OK(impel_free(&impel_par(.waits = &gate, .wait_count = 1, .done = &done[0]), (impel_range){0}));
    OK(impel_free(&impel_par(.done = &done[1]), impel_alloc(NULL, float, 1),
                  impel_alloc(NULL, float, 2)));
    for (size_t i = 0; i < LENGTH(done); i++) {
        bool is_complete = true;
        OK(impel_event_query(done[i], &is_complete));
        cr_expect_not(is_complete);
    }
    impel_event_release(gate);
    for (size_t i = 0; i < LENGTH(done); i++) {
        OK(impel_event_wait(done[i]));
        impel_event_release(done[i]);
    }
}

Test(buffers, a_copy_has_the_type_of_its_view)
{
    const impel_range rows =
        impel_alloc_copy(NULL, impel_zip(LIST(uint8_t, 7, 8), impel_counting(double, 0.5, 2)));
    double halves[2];
    OK(impel_copy(NULL, impel_column(rows, 1), ALL(halves)));
    HOLDS(halves, 0.5, 1.5);
    OK(impel_free(NULL, rows));
}

Test(buffers, a_copy_that_fails_gives_its_memory_back)
{
    const impel_range past_the_end = impel_permuted(LIST(int32_t, 1), impel_constant(1, 1 << 20));
    FAILS(FAULT, "", impel_check(impel_alloc_copy(NULL, impel_slice(past_the_end, 0, 1))));
    const uint64_t before = bytes_in_use();
    FAILS(FAULT, "impel_alloc_copy: ", impel_check(impel_alloc_copy(NULL, past_the_end)));
    FAILS(ARGUMENT, "can only be written", impel_check(impel_alloc_copy(NULL, impel_discard())));
    cr_expect_eq(bytes_in_use(), before);
}

Test(buffers, wrapped_const_memory_is_only_read)
{
    const int32_t numbers[] = {1, 2};
    const impel_range wrapped = impel_wrap(NULL, int32_t, numbers, 2);
    int32_t out[2];
    OK(impel_copy(NULL, wrapped, ALL(out)));
    HOLDS(out, 1, 2);
    FAILS(ARGUMENT, "read-only", impel_fill(NULL, wrapped, impel_value(0)));
}
