// Compiles every primitive for a GPU that this machine need not have, and lists what the kernels
// use. It fails if one does not compile, passes the device's limits, or spills heavily.
//
// Usage: compile-cuda sm_90, or compile-hip gfx90a. A second argument, such as impel_sort, picks
// calls.
#include "offline.h"
#include "tests/backends/paper.h"

#include <impel/impel.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_SKIPPED = 77,
    MAX_SPILLED_BYTES = 128
};

static const char *target;
static impel_device_info described;
static uint32_t kernel_count;
static uint32_t spilling_count;
static uint32_t failure_count;

static impel_status probe(uint32_t *device_count)
{
    *device_count = 1;
    return vendor_open(target, &described);
}

static impel_status describe(uint32_t index, impel_device_info *info)
{
    (void)index;
    *info = described;
    info->memory_bytes = (uint64_t)64 << 30;
    return IMPEL_OK;
}

// The figures stand for the binary.
static impel_status compile(void *device, const char *source, void **binary, size_t *bytes)
{
    (void)device;
    program_usage *usage = core->allocate(sizeof *usage);
    const impel_status status = usage ? vendor_compile(source, usage) : IMPEL_ERROR_OUT_OF_MEMORY;
    if (status == IMPEL_OK) {
        *binary = usage;
        *bytes = sizeof *usage;
    } else {
        core->release(usage);
    }
    return status;
}

static impel_status list_kernel(const program_usage *program, const char *name, uint32_t group_size,
                                uint32_t local_bytes)
{
    const kernel_usage *used = program->kernels;
    while (used < program->kernels + program->kernel_count && strcmp(used->name, name) != 0)
        used++;
    if (used == program->kernels + program->kernel_count)
        return core->fail(IMPEL_ERROR_SYSTEM, "the compiler says nothing of kernel %s", name);

    local_bytes += used->static_local;
    printf("  %-28s %5u %9u %7u %7u %7u\n", name, group_size, used->registers, used->spilled,
           used->stack, local_bytes);
    kernel_count++;
    spilling_count += used->spilled > 0;
    if (local_bytes > described.local_bytes)
        return core->fail(IMPEL_ERROR_SYSTEM, "%s has too much local memory", name);
    if (used->spilled > MAX_SPILLED_BYTES)
        return core->fail(IMPEL_ERROR_SYSTEM, "%s spills %u bytes", name, used->spilled);
    // An array that has left the registers costs far more than a few spills.
    if (used->stack > used->spilled + vendor_stack_limit)
        return core->fail(IMPEL_ERROR_SYSTEM, "%s has %u bytes of stack", name, used->stack);
    return IMPEL_OK;
}

static impel_status load(void *device, const impel_load *request, void **kernels)
{
    (void)device;
    program_usage program = {0};
    const size_t bytes = request->binary_bytes;
    memcpy(&program, request->binary, bytes < sizeof program ? bytes : sizeof program);
    // An empty kernel has none on AMD, but a whole program without any has been misread.
    uint32_t registers = 0;
    for (uint32_t i = 0; i < program.kernel_count; i++)
        registers += program.kernels[i].registers;
    if (registers == 0)
        return core->fail(IMPEL_ERROR_SYSTEM, "the compiler names no registers for %s",
                          request->names[0]);
    for (uint32_t i = 0; i < request->name_count; i++) {
        IMPEL_TRY(
            list_kernel(&program, request->names[i], request->group_size, request->local_bytes));
        kernels[i] = &described;
    }
    return IMPEL_OK;
}

static const impel_backend *offline_plugin(const impel_services *services)
{
    static impel_backend table = {
        .name = "offline",
        .probe = probe,
        .describe = describe,
        .prelude = vendor_prelude,
        .compile = compile,
        .load = load,
    };
    core = services;
    return paper_backend(&table, services);
}

static void report(const char *call, impel_status status)
{
    failure_count += status != IMPEL_OK;
    printf("%s %s\n", status == IMPEL_OK ? "ok    " : "FAILED", call);
    if (status != IMPEL_OK)
        printf("%s\n", impel_error());
}

int main(int argc, char **argv)
{
    if (argc != 2 && argc != 3) {
        fprintf(stderr, "usage: %s TARGET [PART OF A CALL]\n", argv[0]);
        return EXIT_FAILURE;
    }
    target = argv[1];
    setenv("IMPEL_BACKEND", "offline", 1);
    setenv("IMPEL_CACHE_MIB", "0", 1);
    if (impel_backend_register(offline_plugin) != IMPEL_OK)
        return EXIT_FAILURE;
    const impel_device_info *info = impel_device_describe(NULL);
    if (!info) {
        printf("skipped: %s\n", impel_error());
        return EXIT_SKIPPED;
    }

    printf("%s\n  %-28s %5s %9s %7s %7s %7s\n", info->compiler, "kernel", "group", "registers",
           "spilled", "stack", "local");
    const uint64_t counts[] = {1 << 24, 30000};
    for (size_t i = 0; i < LENGTH_OF(counts); i++) {
        if (warm_every_primitive(counts[i], argc == 3 ? argv[2] : "", report) != IMPEL_OK)
            report("allocating buffers", IMPEL_ERROR_OUT_OF_MEMORY);
    }
    printf("%u kernels, %u of them with spills; %u calls failed\n", kernel_count, spilling_count,
           failure_count);
    return kernel_count > 0 && failure_count == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
