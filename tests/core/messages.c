// What the library says: its log, and the error for an operator that does not compile.
#include "support.h"

#include <criterion/redirect.h>

TestSuite(messages, .init = set_deadline);

static char heard[IMPEL_LOG_CALL + 1][8192];

static void listen(void *user, impel_log_topic topic, const char *message)
{
    cr_assert(user == heard && topic <= IMPEL_LOG_CALL);
    const size_t used = strlen(heard[topic]);
    snprintf(heard[topic] + used, sizeof heard[topic] - used, "%s\n", message);
}

static uint64_t mentions(const char *text, const char *part)
{
    uint64_t count = 0;
    for (text = strstr(text, part); text; text = strstr(text + 1, part))
        count++;
    return count;
}

Test(messages, the_callback_hears_all_that_the_counters_count)
{
    setenv("IMPEL_CACHE_MIB", "0", 1);
    impel_log_set(listen, heard, IMPEL_LOG_ALL);
    expect_usable(NULL);
    expect_usable(NULL);
    MUST(impel_stream_sync(NULL));
    cr_assert(strstr(heard[IMPEL_LOG_SELECT], "the default device is"));
    cr_assert(strstr(heard[IMPEL_LOG_CALL], "impel_reduce on"));
    cr_assert(strstr(heard[IMPEL_LOG_WAIT], "impel_stream_sync waits for"));
    cr_assert_eq(mentions(heard[IMPEL_LOG_WAIT], "\n"), COUNTER(HOST_WAITS));
    cr_assert_eq(mentions(heard[IMPEL_LOG_MEMORY], "\n"), COUNTER(ALLOCATIONS));
    cr_assert_eq(mentions(heard[IMPEL_LOG_COMPILE], " took "), COUNTER(COMPILES));
    cr_assert(runs_on("cpu") ||
              (COUNTER(COMPILES) > 0 && strstr(heard[IMPEL_LOG_CACHE], "hit in memory")));

    memset(heard, 0, sizeof heard);
    impel_log_set(listen, heard, IMPEL_LOG_CALL);
    expect_usable(NULL);
    cr_assert(heard[IMPEL_LOG_CALL][0] && !heard[IMPEL_LOG_WAIT][0]);
}

Test(messages, the_variable_names_topics_to_print_while_there_is_no_callback)
{
    setenv("IMPEL_LOG", " Wait ,nonsense", 1);
    setenv("IMPEL_BACKEND", "cpu", 1);
    cr_redirect_stderr();
    impel_log_set(listen, heard, IMPEL_LOG_ALL);
    expect_usable(NULL);
    impel_log_set(NULL, NULL, 0);
    MUST(impel_marker(NULL));
    fflush(stderr);
    cr_assert_stderr_eq_str("impel: wait: impel_marker waits for cpu:0\n");
}

Test(messages, nothing_is_printed_unasked)
{
    unsetenv("IMPEL_LOG");
    cr_redirect_stderr();
    expect_usable(NULL);
    FAILS(ARGUMENT, "NULL", impel_callback(NULL, NULL, NULL));
    fflush(stderr);
    cr_assert_stderr_eq_str("");
}

// Only a device's compiler can tell that it lacks what an operator declares extern.
static const int line_of_operator = __LINE__ + 1;
IMPEL_MAP(calls_the_host, int32_t, (int32_t, x), {
    extern int optind;
    return x + optind;
});

Test(messages, an_operator_that_does_not_compile_is_named_with_its_place)
{
    if (runs_on("cpu"))
        cr_skip_test("the host's compiler has built it already");
    char place[256];
    snprintf(place, sizeof place, "operator calls_the_host, defined at %s:%d", __FILE__,
             line_of_operator);
    const impel_range buffer = buffer_of(INTS(3, 2, 1));
    int32_t numbers[] = {3, 2, 1};
    FAILS(COMPILE, place, impel_transform(NULL, buffer, buffer, calls_the_host));
    FAILS(COMPILE, "extern_works_on_the_cpu_alone",
          impel_sort(&impel_par_nosync(), ALL(numbers), impel_by(calls_the_host, IMPEL_LESS)));
    expect_usable(NULL);
    cr_assert(is_series(buffer, 3, -1));
    HOLDS(numbers, 3, 2, 1);
}
