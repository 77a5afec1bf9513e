// The plugin `paper`: an H100 that compiles in no time and runs nothing. PAPER_UNITS gives it other
// compute units, and PAPER_COMPILER another compiler.
#include "../backends/paper.h"

#include <stdio.h>
#include <stdlib.h>

static impel_status describe(uint32_t index, impel_device_info *info)
{
    (void)index;
    const char *const units = getenv("PAPER_UNITS");
    const char *const compiler = getenv("PAPER_COMPILER");
    *info = (impel_device_info){
        .name = "A card",
        .architecture = "sm_90",
        .kind = IMPEL_DEVICE_DISCRETE_GPU,
        .features = IMPEL_FEATURE_ADDRESSES | IMPEL_FEATURE_F64 | IMPEL_FEATURE_IEEE |
                    IMPEL_FEATURE_ATOMICS_64 | IMPEL_FEATURE_SUBGROUPS | IMPEL_FEATURE_LOOK_BACK |
                    IMPEL_FEATURE_ORDERED_GROUPS | IMPEL_FEATURE_CLUSTERS,
        .memory_bytes = 1UL << 36,
        .compute_units = units ? (uint32_t)strtoul(units, NULL, 10) : 132,
        .max_group_size = 1024,
        .local_bytes = 227 << 10,
        .argument_bytes = 4096,
        .subgroup_width = 32,
        .cluster_groups = 8,
    };
    snprintf(info->compiler, sizeof info->compiler, "%s", compiler ? compiler : "ink 1");
    return IMPEL_OK;
}

const impel_backend *impel_plugin(const impel_services *services)
{
    static impel_backend table = {.name = "paper", .describe = describe};
    return paper_backend(&table, services);
}
