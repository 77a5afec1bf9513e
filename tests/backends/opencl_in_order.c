// Out-of-order streams on a driver whose out-of-order queues start their commands in order. A fault
// here is a hang.
#include "support.h"

#include <unistd.h>

static impel_stream *stream;

static void set_up(void)
{
    alarm(60);
    setenv("OPENCL_LAYERS", FIXTURE_DIR "/libin-order-layer.so", 1);
    const impel_device_info *info = impel_device_describe(NULL);
    cr_assert_not_null(info, "%s", impel_error());
    if (!strstr(info->compiler, "in-order layer"))
        cr_skip_test("this ICD loader does not load layers");
    assert_ok(impel_stream_create(NULL, IMPEL_OUT_OF_ORDER, &stream));
}

TestSuite(opencl_in_order, .init = set_up);

static void assert_fill_passes_held_one(void)
{
    const impel_policy blocking = impel_par(.stream = stream);
    const impel_range both = impel_alloc(NULL, int32_t, 8);
    const impel_range held = impel_slice(both, 0, 4);
    const impel_range passing = impel_slice(both, 4, 4);
    impel_event *gate = NULL;
    int32_t seen[8] = {0};
    assert_ok(impel_fill(&blocking, both, impel_value(1)));
    assert_ok(impel_event_create(NULL, &gate));
    assert_ok(impel_fill(&impel_par_nosync(.stream = stream, .waits = &gate, .wait_count = 1), held,
                         impel_value(2)));
    assert_ok(impel_fill(&blocking, passing, impel_value(3)));
    assert_ok(impel_copy(&blocking, both, impel_host(seen, 8)));
    cr_assert_arr_eq(seen, ((int32_t[]){1, 1, 1, 1, 3, 3, 3, 3}), sizeof seen);

    impel_event_release(gate);
    assert_ok(impel_stream_sync(stream));
    assert_ok(impel_copy(&blocking, both, impel_host(seen, 8)));
    cr_assert_arr_eq(seen, ((int32_t[]){2, 2, 2, 2, 3, 3, 3, 3}), sizeof seen);
}

Test(opencl_in_order, a_blocking_fill_passes_a_held_one)
{
    assert_fill_passes_held_one();
}

Test(opencl_in_order, also_once_the_program_has_the_streams_queue)
{
    void *native = NULL;
    assert_ok(impel_stream_native(stream, &native));
    assert_fill_passes_held_one();
}
