// A call on the CPU needs no more of its thread's stack than docs/deployment.md says.
#include "support.h"

#include <pthread.h>

#define DOCUMENTED_BYTES (40L * 1024)
#define PAINT 0x5a

static uint8_t stack[1024 * 1024] __attribute__((aligned(64)));
static const uint8_t *first_frame;
static impel_status (*measured)(void);
static impel_status status;

static void *run_measured(void *unused)
{
    first_frame = __builtin_frame_address(0);
    status = measured();
    return unused;
}

// Each test has a process of its own, so this includes starting the library.
static void expect_to_fit(impel_status (*function)(void))
{
    pthread_attr_t attributes;
    pthread_t thread = 0;
    measured = function;
    memset(stack, PAINT, sizeof stack);
    cr_assert(pthread_attr_init(&attributes) == 0 &&
              pthread_attr_setstack(&attributes, stack, sizeof stack) == 0 &&
              pthread_create(&thread, &attributes, run_measured, NULL) == 0 &&
              pthread_join(thread, NULL) == 0);
    cr_assert_eq(status, IMPEL_OK);
    const uint8_t *deepest = stack;
    while (*deepest == PAINT)
        deepest++;
    cr_log_info("%td bytes", first_frame - deepest);
    cr_assert_leq(first_frame - deepest, DOCUMENTED_BYTES);
}

// These are not locals, since a range is 1 KiB and the figure leaves out the caller's own frame.
static impel_range keys, values, out, count;

static void make_ranges(void)
{
    static int32_t columns[3][MANY];
    static uint64_t kept;
    for (uint32_t i = 0; i < MANY; i++)
        columns[0][i] = columns[1][i] = (int32_t)(i * 7919 % 100003);
    keys = ALL(columns[0]);
    values = ALL(columns[1]);
    out = ALL(columns[2]);
    count = impel_result(&kept);
}

TestSuite(stack_depth, .init = make_ranges);

IMPEL_COMPARE(is_below, int32_t, { return a < b; });

static impel_status sort_both_ways(void)
{
    IMPEL_TRY(impel_sort_by_key(NULL, keys, values, IMPEL_LESS));
    return impel_sort_by_key(NULL, values, keys, is_below);
}

Test(stack_depth, of_sorts)
{
    expect_to_fit(sort_both_ways);
}

static impel_status scan_and_select(void)
{
    IMPEL_TRY(impel_inclusive_scan_by_key(NULL, keys, values, out, IMPEL_EQUAL, IMPEL_MAX));
    return impel_unique_copy(NULL, keys, out, IMPEL_EQUAL, count);
}

Test(stack_depth, of_scans_and_selects)
{
    expect_to_fit(scan_and_select);
}

static impel_status compile_text(void)
{
    const impel_parameter x = {"x", IMPEL_TYPE(int32_t), IMPEL_ROLE_ARGUMENT};
    const impel_op_definition *definition = NULL;
    int32_t number = 1;
    IMPEL_TRY(impel_op_define(&(impel_op_text){"f", x.type, &x, 1, .body = "{ return -x; }"},
                              &definition));
    return impel_transform(NULL, impel_host(&number, 1), impel_host(&number, 1),
                           impel_op_bind(definition, NULL));
}

Test(stack_depth, of_an_operator_given_as_text)
{
    expect_to_fit(compile_text);
}
