// The offline device as an H100, with the figures that ptxas logs.
#include "offline.h"

#include "backends/cuda/compiler.h"
#include "backends/cuda/targets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *opened;

const uint32_t vendor_stack_limit = 64;

impel_status vendor_open(const char *target, impel_device_info *info)
{
    opened = target;
    return cuda_target_describe(target, info);
}

const char *vendor_prelude(void *device)
{
    return cuda_prelude(device);
}

// Reads the N of "N unit", if the line has it.
static void read_figure(const char *line, const char *unit, uint32_t *figure)
{
    const char *start = strstr(line, unit);
    if (!start)
        return;
    while (start > line && start[-1] >= '0' && start[-1] <= '9')
        start--;
    *figure = (uint32_t)strtoul(start, NULL, 10);
}

static void read_line(void *user, impel_log_topic topic, const char *line)
{
    (void)topic;
    static const char opening[] = "Compiling entry function '";
    program_usage *usage = user;
    const char *entry = strstr(line, opening);
    if (entry && usage->kernel_count < MAX_KERNELS)
        sscanf(entry + strlen(opening), "%63[^']", usage->kernels[usage->kernel_count++].name);
    if (usage->kernel_count == 0)
        return;
    kernel_usage *kernel = &usage->kernels[usage->kernel_count - 1];
    read_figure(line, " registers", &kernel->registers);
    read_figure(line, " bytes smem", &kernel->static_local);
    // The kernel's own come first, and then those of functions that were not inlined.
    if (kernel->registers == 0) {
        read_figure(line, " bytes spill stores", &kernel->spilled);
        read_figure(line, " bytes stack frame", &kernel->stack);
    }
}

impel_status vendor_compile(const char *source, program_usage *usage)
{
    void *binary = NULL;
    size_t bytes = 0;
    impel_log_set(read_line, usage, IMPEL_LOG_COMPILE);
    const impel_status status = cuda_target_compile(opened, source, &binary, &bytes);
    impel_log_set(NULL, NULL, 0);
    core->release(binary);
    return status;
}
