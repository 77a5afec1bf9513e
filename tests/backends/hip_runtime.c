// The HIP plugin against the real runtime, on a machine without an AMD card, beside PoCL.
#include "support.h"

#include <dlfcn.h>
#include <unistd.h>

static void require_runtime_without_card(void)
{
    if (access("/dev/kfd", F_OK) == 0 || access("/dev/dxg", F_OK) == 0)
        cr_skip_test("this machine may have an AMD card");
}

TestSuite(hip_runtime, .init = require_runtime_without_card);

Test(hip_runtime, says_that_there_is_no_device_and_selection_moves_on)
{
    setenv("IMPEL_BACKEND", "hip,cpu", 1);
    const impel_backend_info *hip = backend_named("hip");
    if (strstr(hip->reason, "not found"))
        cr_skip_test("the HIP runtime is not installed");
    cr_assert_not(hip->usable);
    cr_assert_str_eq(hip->reason, "there is no AMD device");
    cr_assert_str_eq(impel_device_describe(NULL)->backend, "cpu");
    assert_sums(NULL);
}

// Where the two have different copies of LLVM, both just work.
static void assert_works_or_names_the_clash(const char *list)
{
    impel_device *device = NULL;
    if (impel_device_open(list, &device) == IMPEL_OK)
        assert_sums(device);
    else if (!strstr(impel_error(), "there is no") && !strstr(impel_error(), "not found"))
        assert_holds(impel_error(), "cannot share libLLVM");
}

// A runtime with a card loads its compiler as it starts, so the test does that for it.
Test(hip_runtime, opencl_survives_coming_after_the_compiler)
{
    if (!dlopen("libamd_comgr.so.2", RTLD_NOW) && !dlopen("libamd_comgr.so.3", RTLD_NOW))
        cr_skip_test("HIP's compiler is not installed");
    assert_works_or_names_the_clash("opencl");
    assert_sums(NULL);
}

Test(hip_runtime, survives_coming_after_opencl)
{
    impel_device *device = NULL;
    if (impel_device_open("opencl", &device) != IMPEL_OK)
        cr_skip_test("there is no OpenCL device");
    assert_works_or_names_the_clash("hip");
    assert_sums(device);
}

Test(hip_runtime, every_backend_can_be_listed)
{
    cr_assert(backend_named("cpu")->usable);
    assert_sums(NULL);
}
