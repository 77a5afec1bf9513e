// What is known of NVIDIA's GPUs without one at hand.
#include "targets.h"

#include "compiler.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    REGISTERS = 65536,
    MAX_GROUP_SIZE = 1024,
    MACHINE_CODE_RANK = 1000, // above any capability, since PTX takes seconds to load
};

// A kind of GPU, up to the next in the list.
typedef struct generation {
    uint32_t capability;
    uint32_t local_kib; // the most that a work-group can have
    uint32_t unit_work_items;
    uint32_t compute_units; // these two are those of a common card
    uint32_t cache_mib;
} generation;

static const generation generations[] = {
    {0, 48, 2048, 28, 3},     {70, 96, 2048, 80, 6},      {75, 64, 1024, 40, 4},
    {80, 163, 2048, 108, 40}, {86, 99, 1536, 82, 6},      {89, 99, 1536, 128, 72},
    {90, 227, 2048, 132, 50}, {100, 227, 2048, 148, 126}, {120, 99, 1536, 170, 96},
};

static bool read_target(const char *name, cuda_target *target)
{
    target->wants_ptx = strncmp(name, "compute_", strlen("compute_")) == 0;
    if (!target->wants_ptx && strncmp(name, "sm_", strlen("sm_")) != 0)
        return false;
    const char *const digits = strchr(name, '_') + 1;
    const size_t count = strspn(digits, "0123456789");
    target->capability = (uint32_t)strtoul(digits, NULL, 10);
    return count > 0 && count <= 3 && digits[count] == '\0';
}

// Machine code also runs on the later GPUs of its major version.
static bool runs_on(cuda_target target, uint32_t capability)
{
    return capability >= target.capability &&
           (target.wants_ptx || capability / 10 == target.capability / 10);
}

impel_status cuda_target_describe(const char *name, impel_device_info *info)
{
    cuda_target target;
    if (!read_target(name, &target))
        return IMPEL_DECLINED;
    IMPEL_TRY(cuda_compiler_open(ANY_DRIVER, target.capability));
    if (!cuda_compiler_knows(target.capability))
        return core->fail(IMPEL_ERROR_UNSUPPORTED, "this NVRTC does not know %s", name);

    const generation *own = generations;
    const generation *const end = generations + LENGTH_OF(generations);
    while (own + 1 < end && own[1].capability <= target.capability)
        own++;
    uint32_t local_kib = own->local_kib;
    for (const generation *later = own + 1; later < end; later++)
        if (runs_on(target, later->capability) && later->local_kib < local_kib)
            local_kib = later->local_kib;

    cuda_compiler_describe(target, info);
    (void)snprintf(info->name, sizeof info->name, "any %s", name);
    info->kind = IMPEL_DEVICE_DISCRETE_GPU;
    info->compute_units = own->compute_units;
    info->max_group_size = MAX_GROUP_SIZE;
    info->local_bytes = local_kib << 10;
    info->unit_registers = REGISTERS;
    info->unit_work_items = own->unit_work_items;
    info->unit_local_bytes = own->local_kib << 10;
    info->cache_bytes = own->cache_mib << 20;
    return IMPEL_OK;
}

impel_status cuda_target_compile(const char *name, const char *source, void **binary, size_t *bytes)
{
    cuda_target target;
    return read_target(name, &target) ? cuda_compile(target, source, binary, bytes)
                                      : IMPEL_DECLINED;
}

impel_status cuda_target_rank(uint32_t capability, const impel_device_info *target, uint32_t *rank)
{
    cuda_target code;
    if (!read_target(target->architecture, &code) || !runs_on(code, capability))
        return core->fail(IMPEL_ERROR_UNSUPPORTED, "code for %s does not run on sm_%u",
                          target->architecture, capability);
    *rank = code.capability + (code.wants_ptx ? 0 : MACHINE_CODE_RANK);
    return cuda_compiler_check_output(target->compiler);
}
