// Plugins that are old, flawed or partial, among good ones.
#include "support.h"

static void add_fixtures(void)
{
    setenv("IMPEL_PLUGIN_PATH", FIXTURE_DIR, 1);
}

TestSuite(plugins, .init = add_fixtures);

static void assert_refused(const char *name, const char *cause)
{
    char list[64];
    char file[64];
    snprintf(list, sizeof list, "%s,cpu", name);
    snprintf(file, sizeof file, "libimpel-%s.so", name);
    setenv("IMPEL_BACKEND", list, 1);

    impel_device *device = NULL;
    cr_assert_eq(impel_device_open(name, &device), IMPEL_ERROR_NO_BACKEND);
    assert_holds(impel_error(), file);
    assert_holds(impel_error(), cause);
    cr_assert_not(backend_named(name)->usable);
    assert_holds(backend_named(name)->reason, cause);

    cr_assert_str_eq(impel_device_describe(NULL)->backend, "cpu");
    assert_sums(NULL);
}

Test(plugins, a_newer_major_version_is_refused)
{
    assert_refused("newer", "major version 2");
}

Test(plugins, a_missing_symbol_is_refused)
{
    assert_refused("nosymbol", "impel_plugin");
}

Test(plugins, a_missing_required_slot_is_refused)
{
    assert_refused("noslot", "`compile`");
}

Test(plugins, a_file_that_is_no_library_is_refused)
{
    assert_refused("text", "does not load");
}

Test(plugins, a_shorter_table_loads)
{
    impel_device *device = NULL;
    assert_ok(impel_device_open("short", &device));
    cr_assert_str_eq(impel_device_describe(device)->backend, "short");
    assert_sums(device);
}

Test(plugins, an_override_takes_its_own_case_and_declines_the_rest)
{
    static char log[TRANSCRIPT_BYTES];
    setenv("IMPEL_BACKEND", "tally", 1);
    impel_log_set(transcribe, log, IMPEL_LOG_CALL);

    uint8_t bytes[] = {3, 255, 0, 3};
    assert_ok(impel_sort(NULL, impel_host(bytes, 4), IMPEL_GREATER));
    cr_assert_arr_eq(bytes, ((uint8_t[]){255, 3, 3, 0}), sizeof bytes);
    assert_sums(NULL);
    cr_assert_null(strstr(log, "tally takes"));

    assert_ok(impel_sort(NULL, impel_host(bytes, 4), IMPEL_LESS));
    cr_assert_arr_eq(bytes, ((uint8_t[]){0, 3, 3, 255}), sizeof bytes);
    assert_holds(log, "tally takes");
}
