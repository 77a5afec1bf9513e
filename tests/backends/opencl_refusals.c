// What an OpenCL driver refuses reaches the caller as a message, and as nothing else.
#include "support.h"

#include <criterion/redirect.h>

IMPEL_MAP(does_not_compile, int32_t, (int32_t, x), {
    extern int optind;
    return x + optind;
});

Test(opencl_refusals, a_compile_error_is_not_printed)
{
    int32_t number = 1;
    unsetenv("IMPEL_LOG");
    cr_redirect_stderr();
    cr_assert_eq(
        impel_transform(NULL, impel_host(&number, 1), impel_host(&number, 1), does_not_compile),
        IMPEL_ERROR_COMPILE);
    assert_holds(impel_error(), "extern_works_on_the_cpu_alone");
    cr_assert_stderr_eq_str("");
}

Test(opencl_refusals, a_buffer_that_is_too_large_is_told_the_limit)
{
    const uint64_t bytes = 64 * impel_device_describe(NULL)->memory_bytes;
    cr_assert_eq(impel_check(impel_alloc(NULL, uint8_t, bytes)), IMPEL_ERROR_OUT_OF_MEMORY);
    if (strstr(impel_error(), "CL_MEM_OBJECT_ALLOCATION_FAILURE"))
        cr_skip_test("the driver sets no limit on a single buffer");
    assert_holds(impel_error(), "the device's largest buffer");
}
