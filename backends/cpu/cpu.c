// The CPU backend's table. Memory, streams, events and graphs are the library's defaults.
#include "backends/cpu/cpu.h"

#include "backends/cpu/machine.h"
#include "backends/cpu/primitives/primitives.h"

#include <stdio.h>

const impel_services *cpu_services;

static impel_status probe(uint32_t *device_count)
{
    uint32_t threads;
    *device_count = 1;
    return cpu_machine_threads(&threads);
}

static impel_status describe(uint32_t index, impel_device_info *info)
{
    (void)index;
    cpu_machine_name(info->name, sizeof info->name);
    cpu_machine_architecture(info->architecture, sizeof info->architecture);
    snprintf(info->compiler, sizeof info->compiler, "the program's own");
    info->kind = IMPEL_DEVICE_CPU;
    info->features = IMPEL_FEATURE_ADDRESSES | IMPEL_FEATURE_HOST_MEMORY |
                     IMPEL_FEATURE_MAPS_PINNED | IMPEL_FEATURE_F64 | IMPEL_FEATURE_IEEE |
                     IMPEL_FEATURE_ATOMICS_64 | cpu_machine_features();
    info->memory_bytes = cpu_machine_memory();
    return cpu_machine_threads(&info->compute_units);
}

#define SLOTS(NAME, name, ...) [IMPEL_PRIMITIVE_##NAME] = {cpu_plan_##name, cpu_run_##name},

static const impel_backend backend = {
    .struct_size = sizeof backend,
    .abi_major = IMPEL_ABI_MAJOR,
    .abi_minor = IMPEL_ABI_MINOR,
    .name = "cpu",
    .priority = 100,
    .probe = probe,
    .describe = describe,
    .primitives = {CPU_TASKS(SLOTS)},
};

const impel_backend *cpu_plugin(const impel_services *services)
{
    cpu_services = services;
    cpu_machine_identify();
    return &backend;
}
