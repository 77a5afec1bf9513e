// Asks the processor and the kernel about the machine.
#include "backends/cpu/machine.h"

#include "base/quota.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

enum {
    MAX_THREADS = CPU_SETSIZE,
    ZEN_5_FAMILY = 0x1a,
};

bool cpu_machine_fetches_deeply;

void cpu_machine_identify(void)
{
#ifdef __x86_64__
    __builtin_cpu_init();
    if (!__builtin_cpu_is("amd"))
        return;
    uint32_t words[4] = {0};
    __get_cpuid(1, &words[0], &words[1], &words[2], &words[3]);
    const uint32_t family = (words[0] >> 8 & 0xf) + (words[0] >> 20 & 0xff);
    cpu_machine_fetches_deeply = family >= ZEN_5_FAMILY;
#endif
}

impel_status cpu_machine_threads(uint32_t *threads)
{
    const char *text = secure_getenv("IMPEL_CPU_THREADS");
    if (!text || !text[0]) {
        *threads = (uint32_t)min_u64(MAX_THREADS, quota_processors());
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
