// The examples stop at their first error. A library would pass statuses up with IMPEL_TRY instead.
#include "example.h"

#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void fail(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vwarnx(format, values);
    va_end(values);
    exit(EXIT_FAILURE);
}

void check(impel_status status)
{
    if (status != IMPEL_OK)
        fail("%s", impel_error());
}

void *resize(void *memory, uint64_t count, size_t size)
{
    memory = count < SIZE_MAX / size ? realloc(memory, (count + 1) * size) : NULL;
    if (!memory)
        fail("out of host memory");
    return memory;
}

uint64_t argument(const char *name, const char *text, uint64_t least, uint64_t most)
{
    char *end = NULL;
    errno = 0;
    const uint64_t value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)text[0]) || *end != '\0' || errno || value < least || value > most)
        fail("%s must be a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", name, least,
             most, text);
    return value;
}

int finish_output(void)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        fail("cannot write the output: %s", strerror(errno));
    return EXIT_SUCCESS;
}

double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
