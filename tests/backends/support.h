// What the backends' tests share.
#ifndef TESTS_BACKENDS_SUPPORT_H
#define TESTS_BACKENDS_SUPPORT_H

#include <criterion/criterion.h>
#include <impel/backend.h>
#include <impel/impel.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define assert_ok(...) cr_assert_eq((__VA_ARGS__), IMPEL_OK, "%s", impel_error())

#define assert_holds(text, part) cr_assert(strstr(text, part), "no \"%s\" in: %s", part, text)

static inline void assert_sums(impel_device *device)
{
    const int32_t numbers[] = {1, 2, 3};
    int32_t sum = 0;
    assert_ok(impel_reduce(&impel_par(.device = device), impel_host(numbers, 3), impel_value(0),
                           IMPEL_PLUS, impel_result(&sum)));
    cr_assert_eq(sum, 6);
}

static const impel_services *lent_services;

static inline const impel_backend *take_services(const impel_services *services)
{
    lent_services = services;
    return NULL;
}

// For a test that calls a plugin's code itself.
static inline const impel_services *borrow_services(void)
{
    cr_assert_neq(impel_backend_register(take_services), IMPEL_OK);
    return lent_services;
}

// This opens every backend of a higher priority too.
static inline const impel_backend_info *backend_named(const char *name)
{
    const impel_backend_info *found = impel_backend_describe(0);
    for (uint32_t index = 1; found && strcmp(found->name, name) != 0; index++)
        found = impel_backend_describe(index);
    cr_assert_not_null(found, "no backend is named %s", name);
    return found;
}

enum {
    TRANSCRIPT_BYTES = 1 << 14
};

// A log callback whose `user` is a string of TRANSCRIPT_BYTES.
static inline void transcribe(void *user, impel_log_topic topic, const char *message)
{
    (void)topic;
    const size_t used = strlen(user);
    snprintf((char *)user + used, TRANSCRIPT_BYTES - used, "%s\n", message);
}

#endif
