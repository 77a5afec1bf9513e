// A backend whose GPUs exist only as descriptions. It plans any call, and launches nothing.
#ifndef TESTS_BACKENDS_PAPER_H
#define TESTS_BACKENDS_PAPER_H

#include <impel/backend.h>

static const impel_services *paper_services;

static inline impel_status paper_probe(uint32_t *device_count)
{
    *device_count = 1;
    return IMPEL_OK;
}

static inline const char *paper_prelude(void *device)
{
    (void)device;
    return "";
}

static inline impel_status paper_compile(void *device, const char *source, void **binary,
                                         size_t *bytes)
{
    (void)device, (void)source;
    *bytes = 1;
    *binary = paper_services->allocate(*bytes);
    return *binary ? IMPEL_OK : IMPEL_ERROR_OUT_OF_MEMORY;
}

static inline impel_status paper_load(void *device, const impel_load *request, void **kernels)
{
    (void)device;
    for (uint32_t i = 0; i < request->name_count; i++)
        kernels[i] = &paper_services;
    return IMPEL_OK;
}

static inline impel_status paper_launch(void *queue, void *kernel, const impel_launch *shape)
{
    (void)queue, (void)kernel, (void)shape;
    return paper_services->fail(IMPEL_ERROR_UNSUPPORTED, "the device is not there");
}

// Completes a table that has a name and `describe`, and perhaps slots of its own.
static inline const impel_backend *paper_backend(impel_backend *table,
                                                 const impel_services *services)
{
    paper_services = services;
    table->struct_size = sizeof *table;
    table->abi_major = IMPEL_ABI_MAJOR;
    table->abi_minor = IMPEL_ABI_MINOR;
    table->on_request = true;
    table->probe = table->probe ? table->probe : paper_probe;
    table->prelude = table->prelude ? table->prelude : paper_prelude;
    table->compile = table->compile ? table->compile : paper_compile;
    table->load = table->load ? table->load : paper_load;
    table->launch = paper_launch;
    return table;
}

#endif
