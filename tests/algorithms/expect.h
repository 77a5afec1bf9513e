// Assertions on statuses, messages and arrays that the tests of this folder share.
#ifndef TESTS_ALGORITHMS_EXPECT_H
#define TESTS_ALGORITHMS_EXPECT_H

#include <criterion/criterion.h>
#include <impel/impel.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define ALL(array) impel_host(array, LENGTH(array))
#define ALL_OF(T, array) impel_host_of(T, array, LENGTH(array))

// An array of T that lasts until the end of the block, as a range.
#define LIST(T, ...) impel_host(((const T[]){__VA_ARGS__}), LENGTH(((const T[]){__VA_ARGS__})))

#define OK(...) check_status(__LINE__, (__VA_ARGS__), IMPEL_OK, "")

// The call fails with IMPEL_ERROR_`error`, and its message holds `words`.
#define FAILS(error, words, ...) check_status(__LINE__, (__VA_ARGS__), IMPEL_ERROR_##error, words)

// The array starts with these elements.
#define HOLDS(array, ...)                                                 \
    check_bytes(__LINE__, array, (__typeof__((array)[0])[]){__VA_ARGS__}, \
                sizeof((__typeof__((array)[0])[]){__VA_ARGS__}), sizeof((array)[0]))

static inline void check_status(int line, impel_status got, impel_status wanted, const char *words)
{
    const char *message = got == IMPEL_OK ? "" : impel_error();
    const bool is_right = got == wanted && strstr(message, words);
    cr_expect(is_right, "line %d: wanted %s \"%s\", got %s \"%s\"", line, impel_status_name(wanted),
              words, impel_status_name(got), message);
}

static inline void check_bytes(int line, const void *got, const void *wanted, size_t bytes,
                               size_t size)
{
    size_t at = 0;
    while (at < bytes && memcmp((const char *)got + at, (const char *)wanted + at, size) == 0)
        at += size;
    cr_expect(at == bytes, "line %d: element %zu differs", line, at / size);
}

#endif
