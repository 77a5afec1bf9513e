// Runs a kernel with the fault that its argument names, to show that a tool which watches kernels
// reports it. The last two are for CUDA alone.
#include "require.h"

#include <string.h>

#define COUNT 4096

static const struct {
    const char *name;
    const char *body;
} faults[] = {
    {"overrun", "{ cells[x + 4096] = x; }"},
    {"race", "{ cells[0] = x; }"},
    {"local-race", "{ __shared__ volatile uint32_t local_cells[64];"
                   "  local_cells[x % 64] = x;"
                   "  cells[x] = local_cells[(x + 33) % 64]; }"},
    {"bad-barrier", "{ __shared__ volatile uint32_t local_cells[1024];"
                    "  const unsigned lane = threadIdx.x % 32;"
                    "  const unsigned half = __ballot_sync(__activemask(), lane < 16);"
                    "  if (lane <= 16) {"
                    "      local_cells[threadIdx.x] = x;"
                    "      __syncwarp(half);"
                    "      cells[x] = local_cells[threadIdx.x ^ 1];"
                    "  } }"},
};

int main(int argc, char **argv)
{
    const impel_parameter parameters[] = {{"x", IMPEL_TYPE(uint32_t), IMPEL_ROLE_ARGUMENT},
                                          {"cells", IMPEL_TYPE(uint32_t), IMPEL_ROLE_WRITES}};
    impel_op_text text = {.name = "planted", .parameters = parameters, .parameter_count = 2};
    for (size_t i = 0; i < sizeof faults / sizeof *faults && argc > 1; i++)
        text.body = strcmp(argv[1], faults[i].name) == 0 ? faults[i].body : text.body;
    const impel_op_definition *definition = NULL;
    impel_range cells;
    MUST(impel_op_define(&text, &definition));
    cells = impel_alloc(NULL, uint32_t, COUNT);
    MUST(impel_check(cells));
    MUST(impel_for_each(NULL, impel_counting(uint32_t, 0, COUNT),
                        impel_op_bind(definition, (const void *[]){&cells})));
    return EXIT_SUCCESS;
}
