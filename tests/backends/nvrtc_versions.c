// Which drivers and GPUs the installed NVRTC is taken to suit.
#include "support.h"

#include "backends/cuda/compiler.h"

enum {
    NEWEST_DRIVER = 99000,
    KNOWN_GPU = 90,
    FUTURE_GPU = 990,
    ANCIENT_GPU = 20,
};

static int nvrtc_version; // as a driver would give it

static void set_up(void)
{
    impel_device_info info = {0};
    char *dot = NULL;
    core = borrow_services();
    if (cuda_compiler_open(NEWEST_DRIVER, KNOWN_GPU) != IMPEL_OK)
        cr_skip_test("NVRTC is not installed");
    cuda_compiler_describe((cuda_target){.capability = KNOWN_GPU}, &info);
    const long major = strtol(info.compiler + strlen("NVRTC "), &dot, 10);
    cr_assert_eq(*dot, '.');
    nvrtc_version = (int)(1000 * major + 10 * strtol(dot + 1, NULL, 10));
}

TestSuite(nvrtc_versions, .init = set_up);

static void assert_output(uint32_t capability, const char *part)
{
    void *binary = NULL;
    size_t bytes = 0;
    assert_ok(cuda_compile((cuda_target){.capability = capability},
                           "extern \"C\" __global__ void empty() {}", &binary, &bytes));
    cr_assert(memmem(binary, bytes, part, strlen(part)));
    core->release(binary);
}

Test(nvrtc_versions, a_known_gpu_gets_machine_code_under_any_driver_of_the_major_version)
{
    assert_ok(cuda_compiler_open(nvrtc_version / 1000 * 1000, KNOWN_GPU));
    assert_output(KNOWN_GPU, "\177ELF");
}

Test(nvrtc_versions, an_unknown_gpu_gets_ptx_if_the_driver_can_read_it)
{
    assert_ok(cuda_compiler_open(nvrtc_version, FUTURE_GPU));
    assert_output(FUTURE_GPU, ".version");
}

Test(nvrtc_versions, an_older_driver_gets_no_ptx)
{
    if (cuda_compiler_open(nvrtc_version - 10, FUTURE_GPU) == IMPEL_OK)
        cr_skip_test("an older NVRTC is installed too");
    assert_holds(impel_error(), "too new for the driver");
}

Test(nvrtc_versions, a_second_gpu_that_is_too_old_is_refused_by_name)
{
    cr_assert_eq(cuda_compiler_check_target(ANCIENT_GPU), IMPEL_ERROR_UNSUPPORTED);
    assert_holds(impel_error(), "sm_20: it is too new for a GPU that old");
}
