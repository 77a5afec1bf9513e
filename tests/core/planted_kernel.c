// Runs a kernel with the fault that its argument names, to show that a tool which watches kernels
// reports it. An operator cannot reach local memory or barriers, so the fault is added to the
// prelude of the plugin that is named. The last three faults are for CUDA alone.
//
// Usage: planted-kernel PLUGIN FAULT
#include "require.h"

#include <dlfcn.h>
#include <impel/backend.h>
#include <string.h>

#define COUNT 4096

static const char *const faults[][2] = {
    {"overrun", "cells[x + 4096] = x;"},
    {"race", "cells[0] = x;"},
    {"local-race", "__shared__ unsigned shared[64];"
                   "shared[x % 61] = x;"
                   "cells[x] = shared[(x + 33) % 61];"},
    {"missing-barrier", "\n#undef impel_barrier\n#define impel_barrier() __syncwarp()\n"},
    {"bad-barrier", "__shared__ volatile unsigned shared[1024];"
                    "const unsigned lane = threadIdx.x % 32;"
                    "const unsigned lower_half = __ballot_sync(~0u, lane < 16);"
                    "if (lane <= 16) {"
                    "    shared[threadIdx.x] = x;"
                    "    __syncwarp(lower_half);"
                    "    cells[x] = shared[threadIdx.x ^ 1];"
                    "}"},
};

static impel_plugin_entry real_entry;
static const impel_backend *real;
static const char *fault;

// The generator puts u_ before the names in an operator.
static const char *prelude_with_fault(void *device)
{
    static char *text;
    if (!text)
        REQUIRE(asprintf(&text,
                         "%s\nIMPEL_FN void u_misbehave(unsigned x, IMPEL_GLOBAL unsigned *cells)"
                         "{ %s }\n",
                         real->prelude(device), fault) > 0);
    return text;
}

static const impel_backend *plugin_with_fault(const impel_services *services)
{
    static impel_backend table;
    real = real_entry(services);
    table = *real;
    table.prelude = prelude_with_fault;
    return &table;
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 3);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        fault = strcmp(argv[2], faults[i][0]) == 0 ? faults[i][1] : fault;
    void *plugin = dlopen(argv[1], RTLD_NOW);
    REQUIRE(plugin && fault);
    real_entry = (impel_plugin_entry)dlsym(plugin, "impel_plugin");
    MUST(impel_backend_register(plugin_with_fault));

    const impel_parameter parameters[] = {{"x", IMPEL_TYPE(uint32_t), IMPEL_ROLE_ARGUMENT},
                                          {"cells", IMPEL_TYPE(uint32_t), IMPEL_ROLE_WRITES}};
    const impel_op_text text = {.name = "planted",
                                .parameters = parameters,
                                .parameter_count = 2,
                                .body = "{ void misbehave(unsigned, IMPEL_GLOBAL unsigned *);"
                                        "  misbehave(x, cells); }"};
    const impel_op_definition *definition = NULL;
    const impel_range cells = impel_alloc(NULL, uint32_t, COUNT);
    MUST(impel_op_define(&text, &definition));
    MUST(impel_for_each(NULL, impel_counting(uint32_t, 0, COUNT),
                        impel_op_bind(definition, (const void *[]){&cells})));
    // It passes sums between sub-groups, and what they are steers nothing.
    float total = 0;
    MUST(impel_reduce(NULL, impel_constant(1.0F, COUNT), impel_value(0.0F), IMPEL_PLUS,
                      impel_result(&total)));
    return EXIT_SUCCESS;
}
