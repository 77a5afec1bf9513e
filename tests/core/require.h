// Assertions for the tests that are plain programs, since Criterion runs under neither
// ThreadSanitizer nor a loader of ours.
#ifndef TESTS_CORE_REQUIRE_H
#define TESTS_CORE_REQUIRE_H

#include <impel/impel.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define REQUIRE(...) require(__VA_ARGS__, __FILE__, __LINE__)
#define MUST(...) REQUIRE((__VA_ARGS__) == IMPEL_OK)

static inline void require(bool holds, const char *file, int line)
{
    if (holds)
        return;
    fprintf(stderr, "%s:%d fails (last message: %s)\n", file, line, impel_error());
    _exit(EXIT_FAILURE);
}

#endif
