// Lists of backends, in IMPEL_BACKEND and given to impel_device_open.
#include "support.h"

#include <dlfcn.h>
#include <impel/backend.h>

static const char *chosen_by(const char *list)
{
    impel_device *device = NULL;
    MUST(impel_device_open(list, &device));
    return impel_device_describe(device)->backend;
}

Test(selection, takes_the_first_usable_entry_in_any_case_and_spacing)
{
    cr_assert_str_eq(chosen_by(" CPU "), "cpu");
    cr_assert_str_eq(chosen_by("Tally : 0,cpu"), "tally");
    cr_assert_str_eq(chosen_by(",, nonesuch,\ttally:1, cpu:00 ,tally"), "cpu");
    impel_device *devices[2];
    MUST(impel_device_open("cpu", &devices[0]));
    MUST(impel_device_open("cpu:0", &devices[1]));
    cr_assert_eq(devices[0], devices[1]);
}

Test(selection, says_what_is_wrong_with_each_entry)
{
    impel_device *device = NULL;
    FAILS(NO_BACKEND, "nonesuch: there is no backend of that name; found cpu",
          impel_device_open("cpu:1,nonesuch", &device));
    FAILS(NO_BACKEND, "cpu:1: its devices are numbered 0 to 0",
          impel_device_open("cpu:1,nonesuch", &device));
    FAILS(NO_BACKEND, "numbered", impel_device_open("cpu:18446744073709551616", &device));
    FAILS(NO_BACKEND, "numbered", impel_device_open("cpu:4294967296", &device));
    FAILS(NO_BACKEND, "a device number must follow", impel_device_open("cpu:", &device));
    FAILS(NO_BACKEND, "a device number must follow", impel_device_open("cpu:-0", &device));
    FAILS(NO_BACKEND, "it names none", impel_device_open(" , ", &device));
    cr_assert_null(device);
}

Test(selection, an_unmet_variable_fails_every_call_and_never_falls_back)
{
    int32_t numbers[] = {2, 1};
    setenv("IMPEL_BACKEND", "nonesuch", 1);
    FAILS(NO_BACKEND, "IMPEL_BACKEND=\"nonesuch\"", impel_sort(NULL, ALL(numbers), IMPEL_LESS));
    FAILS(NO_BACKEND, "nonesuch", impel_stream_sync(NULL));
    cr_assert_null(impel_device_describe(NULL));
    HOLDS(numbers, 2, 1);
}

Test(selection, a_blank_variable_is_an_unset_one)
{
    setenv("IMPEL_BACKEND", " ", 1);
    expect_usable(NULL);
}

Test(selection, opens_no_backend_outside_the_list)
{
    setenv("IMPEL_BACKEND", "nonesuch,tally", 1);
    expect_usable(NULL);
    uint32_t left_out = 0;
    for (uint32_t index = 0; impel_backend_describe(index); index++) {
        const impel_backend_info *backend = impel_backend_describe(index);
        if (!backend->path)
            continue;
        const bool named = strcmp(backend->name, "tally") == 0;
        cr_assert_eq(dlopen(backend->path, RTLD_NOW | RTLD_NOLOAD) != NULL, named, "%s",
                     backend->name);
        cr_assert(named || strstr(backend->reason, "IMPEL_BACKEND does not name it"));
        left_out += !named;
    }
    cr_assert_gt(left_out, 0);
}

Test(selection, says_why_when_not_even_the_cpu_is_usable)
{
    impel_device *device = NULL;
    setenv("IMPEL_CPU_THREADS", "many", 1);
    if (impel_device_open(NULL, &device) == IMPEL_OK)
        cr_skip_test("this machine has a GPU");
    FAILS(NO_BACKEND, "cpu: IMPEL_CPU_THREADS", impel_device_open(NULL, &device));
}
