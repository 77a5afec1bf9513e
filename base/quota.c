// Reads the process's cgroups, in either version of their interface, and its resource limits.
#include "base/quota.h"

#include "base/arithmetic.h"
#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

#define CGROUP_ROOT "/sys/fs/cgroup"

// Gives the limit that one cgroup's folder sets.
typedef uint64_t (*limit_reader)(const char *folder);

// Reads up to two positive numbers from the start of a file. Anything else, such as "max" or -1,
// reads as 0.
static void read_numbers(const char *folder, const char *name, uint64_t numbers[2])
{
    char text[PATH_MAX + 32];
    numbers[0] = numbers[1] = 0;
    snprintf(text, sizeof text, "%s/%s", folder, name);
    FILE *const file = fopen(text, "re");
    if (!file)
        return;
    if (fgets(text, sizeof text, file) && text[0] != '-') {
        char *rest = NULL;
        numbers[0] = strtoull(text, &rest, 10);
        numbers[1] = strtoull(rest, NULL, 10);
    }
    fclose(file);
}

static uint64_t read_processors(const char *folder)
{
    uint64_t quota[2];
    uint64_t period[2];
    read_numbers(folder, "cpu.max", quota);
    if (quota[0] && quota[1])
        return divide_up(quota[0], quota[1]);
    read_numbers(folder, "cpu.cfs_quota_us", quota);
    read_numbers(folder, "cpu.cfs_period_us", period);
    return quota[0] && period[0] ? divide_up(quota[0], period[0]) : UINT64_MAX;
}

static uint64_t read_bytes(const char *folder)
{
    static const char *const names[] = {"memory.max", "memory.high", "memory.limit_in_bytes"};
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        uint64_t bytes[2];
        read_numbers(folder, names[i], bytes);
        least = bytes[0] ? min_u64(least, bytes[0]) : least;
    }
    return least;
}

// The tightest limit from `group` up to the root of its hierarchy.
static uint64_t group_limit(const char *root, const char *group, limit_reader reader)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s%s", root, group);
    uint64_t limit = reader(root);
    for (char *slash = NULL; (slash = strrchr(folder + strlen(root), '/')); *slash = '\0')
        limit = min_u64(limit, reader(folder));
    return limit;
}

static bool names_controller(char *controllers, const char *wanted)
{
    for (const char *name = NULL; (name = strsep(&controllers, ","));)
        if (strcmp(name, wanted) == 0)
            return true;
    return false;
}

// In version 1 each controller has a hierarchy of its own, at `own_root`.
static uint64_t cgroup_limit(const char *controller, const char *own_root, limit_reader reader)
{
    uint64_t limit = UINT64_MAX;
    FILE *const file = fopen("/proc/self/cgroup", "re");
    if (!file)
        return limit;
    char line[PATH_MAX / 2];
    while (fgets(line, sizeof line, file)) {
        // A line is NUMBER:CONTROLLERS:GROUP, and version 2 names no controllers.
        char *rest = line;
        strsep(&rest, ":");
        char *const controllers = strsep(&rest, ":");
        const char *const group = strsep(&rest, "\n");
        if (group && !controllers[0])
            limit = min_u64(limit, group_limit(CGROUP_ROOT, group, reader));
        else if (group && names_controller(controllers, controller))
            limit = min_u64(limit, group_limit(own_root, group, reader));
    }
    fclose(file);
    return limit;
}

uint64_t quota_processors(void)
{
    cpu_set_t allowed;
    const bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    const uint64_t count = max_u64(1, (uint64_t)(known ? CPU_COUNT(&allowed) : get_nprocs()));
    return min_u64(count, cgroup_limit("cpu", CGROUP_ROOT "/cpu", read_processors));
}

uint64_t quota_cgroup_bytes(void)
{
    return cgroup_limit("memory", CGROUP_ROOT "/memory", read_bytes);
}

uint64_t quota_rlimit_bytes(void)
{
    struct rlimit addresses = {RLIM_INFINITY, RLIM_INFINITY};
    struct rlimit data = addresses;
    (void)getrlimit(RLIMIT_AS, &addresses);
    (void)getrlimit(RLIMIT_DATA, &data);
    return min_u64(addresses.rlim_cur, data.rlim_cur);
}
