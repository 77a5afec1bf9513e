// Filters, the selected device, memory and the clock.
#include "common.h"
#include "packs/tool.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#define TOOL_RELEASE                 \
    IMPEL__TEXT(IMPEL_VERSION_MAJOR) \
    "." IMPEL__TEXT(IMPEL_VERSION_MINOR) "." IMPEL__TEXT(IMPEL_VERSION_PATCH)

int refuse(const char *problem, const char *culprit)
{
    fprintf(stderr, "impel: %s '%s'\nTry 'impel --help'.\n", problem, culprit);
    return EXIT_USAGE;
}

const tool_services *tool_library(void)
{
    const tool_services *const services = impel__tool_services(TOOL_RELEASE);
    if (!services) {
        fprintf(stderr, "impel: this command is of release %s, but its library of %s\n",
                TOOL_RELEASE, impel_version());
        exit(EXIT_FAILURE);
    }
    return services;
}

static bool matches_any(const char *const *globs, uint32_t count, const char *name)
{
    for (uint32_t i = 0; i < count; i++) {
        if (fnmatch(globs[i], name, 0) == 0)
            return true;
    }
    return false;
}

bool options_select(const options *given, const char *name)
{
    return (given->filter_count == 0 || matches_any(given->filters, given->filter_count, name)) &&
           !matches_any(given->exceptions, given->exception_count, name);
}

const impel_device_info *selected_device(void)
{
    impel_device *device = NULL;
    if (impel_device_open(NULL, &device) != IMPEL_OK) {
        fprintf(stderr, "impel: %s\n", impel_error());
        return NULL;
    }
    return impel_device_describe(device);
}

void *allocate(uint64_t count, uint64_t size)
{
    void *memory = NULL;
    uint64_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) ||
        posix_memalign(&memory, IMPEL_MAX_ALIGNMENT, bytes > 0 ? bytes : 1) != 0) {
        fputs("impel: out of host memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memset(memory, 0, bytes);
}

void *allocate_shared(size_t bytes)
{
    void *const memory =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        fputs("impel: out of host memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static int compare_times(const void *a, const void *b)
{
    const double first = *(const double *)a;
    const double second = *(const double *)b;
    return (first > second) - (first < second);
}

double median_of(double *times, size_t count)
{
    qsort(times, count, sizeof times[0], compare_times);
    return times[count / 2];
}
