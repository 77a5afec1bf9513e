// Compiles the operators of the differential test for a GPU that this machine need not have.
//
// Usage: dialect-compile-cuda sm_90, or dialect-compile-hip gfx90a
#include "tests/backends/offline/offline.h"
#include "tests/backends/paper.h"
#include "tests/dialect/forms.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    EXIT_SKIPPED = 77
};

static const char *target;
static impel_device_info described;
static uint32_t compiled_count;

static impel_status probe(uint32_t *device_count)
{
    *device_count = 1;
    return vendor_open(target, &described);
}

static impel_status describe(uint32_t index, impel_device_info *info)
{
    (void)index;
    *info = described;
    info->kind = IMPEL_DEVICE_DISCRETE_GPU;
    info->memory_bytes = (uint64_t)1 << 30;
    info->max_group_size = 256;
    return IMPEL_OK;
}

static impel_status compile(void *device, const char *source, void **binary, size_t *bytes)
{
    program_usage usage = {0};
    IMPEL_TRY(vendor_compile(source, &usage));
    compiled_count += usage.kernel_count > 0;
    return paper_compile(device, source, binary, bytes);
}

static const impel_backend *offline_plugin(const impel_services *services)
{
    static impel_backend table = {
        .name = "offline",
        .probe = probe,
        .describe = describe,
        .prelude = vendor_prelude,
        .compile = compile,
    };
    core = services;
    return paper_backend(&table, services);
}

static bool compiles(const form *in, const batch *run)
{
    const sample s = {0};
    cell unused = {0};
    outcome *const outcomes = calloc(run->use_count, sizeof *outcomes);
    const impel_status status =
        run_batch(&impel_par(.warm_up = true), run, &s, 1, &unused, outcomes);
    if (status != IMPEL_OK)
        printf("%s: %s\n", in->name, impel_error());
    free(outcomes);
    return status == IMPEL_OK;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: %s TARGET\n", argv[0]);
        return EXIT_FAILURE;
    }
    target = argv[1];
    setenv("IMPEL_BACKEND", "offline", 1);
    setenv("IMPEL_CACHE_MIB", "0", 1);
    if (impel_backend_register(offline_plugin) != IMPEL_OK)
        return EXIT_FAILURE;
    if (!impel_device_describe(NULL)) {
        printf("skipped: %s\n", impel_error());
        return EXIT_SKIPPED;
    }

    const form *const forms[] = EVERY_FORM;
    uint32_t batch_count = 0;
    bool passes = true;
    for (size_t i = 0; i < LENGTH_OF(forms); i++) {
        for (uint32_t k = 0; k < forms[i]->batch_count; k++, batch_count++)
            passes = compiles(forms[i], &forms[i]->batches[k]) && passes;
    }
    printf("%u of %u kernels compiled for %s\n", compiled_count, batch_count, target);
    return passes && compiled_count == batch_count ? EXIT_SUCCESS : EXIT_FAILURE;
}
