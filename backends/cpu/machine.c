// Asks the processor and the kernel about the machine.
#include "backends/cpu/machine.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>

enum {
    MAX_THREADS = CPU_SETSIZE
};

// Reads up to two positive numbers from the start of a file. What is not one reads as 0.
static void read_numbers(const char *folder, const char *name, uint64_t numbers[2])
{
    char text[PATH_MAX + 32];
    numbers[0] = numbers[1] = 0;
    snprintf(text, sizeof text, "%s/%s", folder, name);
    FILE *file = fopen(text, "re");
    if (!file)
        return;
    if (fgets(text, sizeof text, file) && text[0] != '-') {
        char *rest;
        numbers[0] = strtoull(text, &rest, 10);
        numbers[1] = strtoull(rest, NULL, 10);
    }
    fclose(file);
}

// The processors that one cgroup's quota pays for, in either version of the interface.
static uint64_t folder_quota(const char *folder)
{
    uint64_t quota[2];
    uint64_t period[2];
    read_numbers(folder, "cpu.max", quota);
    if (quota[0] && quota[1])
        return cpu_divide_up(quota[0], quota[1]);
    read_numbers(folder, "cpu.cfs_quota_us", quota);
    read_numbers(folder, "cpu.cfs_period_us", period);
    return quota[0] && period[0] ? cpu_divide_up(quota[0], period[0]) : MAX_THREADS;
}

// The tightest quota from `group` up to the root of its hierarchy.
static uint64_t group_quota(const char *root, const char *group)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s%s", root, group);
    uint64_t quota = folder_quota(root);
    for (char *slash; (slash = strrchr(folder + strlen(root), '/')); *slash = '\0')
        quota = cpu_min(quota, folder_quota(folder));
    return quota;
}

static bool names_cpu_controller(char *controllers)
{
    for (const char *name; (name = strsep(&controllers, ","));) {
        if (strcmp(name, "cpu") == 0)
            return true;
    }
    return false;
}

static uint64_t cgroup_quota(void)
{
    uint64_t quota = MAX_THREADS;
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (!file)
        return quota;
    char line[PATH_MAX / 2];
    while (fgets(line, sizeof line, file)) {
        // A line is NUMBER:CONTROLLERS:GROUP, and version 2 names no controllers.
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        if (group && !controllers[0])
            quota = cpu_min(quota, group_quota("/sys/fs/cgroup", group));
        else if (group && names_cpu_controller(controllers))
            quota = cpu_min(quota, group_quota("/sys/fs/cgroup/cpu", group));
    }
    fclose(file);
    return quota;
}

static uint64_t allowed_processors(void)
{
    cpu_set_t allowed;
    const bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    return cpu_max(1, (uint64_t)(known ? CPU_COUNT(&allowed) : get_nprocs()));
}

impel_status cpu_machine_threads(uint32_t *threads)
{
    const char *text = secure_getenv("IMPEL_CPU_THREADS");
    if (!text || !text[0]) {
        *threads = (uint32_t)cpu_min(allowed_processors(), cgroup_quota());
        return IMPEL_OK;
    }
    char *rest;
    const int64_t asked = strtoll(text, &rest, 10);
    if (*rest || asked < 1 || asked > MAX_THREADS) {
        return cpu_services->fail(IMPEL_ERROR_ARGUMENT,
                                  "IMPEL_CPU_THREADS is \"%s\", not a number from 1 to %d", text,
                                  MAX_THREADS);
    }
    *threads = (uint32_t)asked;
    return IMPEL_OK;
}

uint32_t cpu_machine_features(void)
{
    uint32_t features = 0;
#ifdef __x86_64__
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt"))
        features |= IMPEL_FEATURE_AVX2;
    if (features && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512vl"))
        features |= IMPEL_FEATURE_AVX512;
#endif
    return features;
}

uint32_t cpu_machine_level(uint32_t features)
{
    return features & IMPEL_FEATURE_AVX2 ? 1 : 0;
}

uint64_t cpu_machine_memory(void)
{
    struct sysinfo info;
    return sysinfo(&info) == 0 ? (uint64_t)info.totalram * info.mem_unit : 0;
}

void cpu_machine_name(char *name, size_t size)
{
    snprintf(name, size, "CPU");
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return;
    static const char label[] = "model name\t: ";
    char line[256];
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, label, strlen(label)) == 0) {
            const char *model = line + strlen(label);
            snprintf(name, size, "%.*s", (int)strcspn(model, "\n"), model);
            break;
        }
    }
    fclose(file);
}

void cpu_machine_architecture(char *architecture, size_t size)
{
    struct utsname system;
    snprintf(architecture, size, "%s", uname(&system) == 0 ? system.machine : "unknown");
}
