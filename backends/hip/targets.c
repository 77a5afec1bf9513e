// What is known of AMD's GPUs without one at hand. Code for a processor's plain name runs whatever
// its settings of xnack and sramecc are, but on no other processor.
#include "targets.h"

#include <stdio.h>
#include <string.h>

enum {
    NEWEST_MAJOR = 7,
    OLDEST_MAJOR = 5,
};

// The processors from gfx10 on have waves of 32, unless a program asks for 64.
static hip_target target_named(const char *name)
{
    hip_target target = {.wave_width = strncmp(name, "gfx1", strlen("gfx1")) == 0 ? 32 : 64};
    (void)snprintf(target.name, sizeof target.name, "%s", name);
    return target;
}

impel_status hip_target_describe(const char *name, impel_device_info *info)
{
    if (strncmp(name, "gfx", strlen("gfx")) != 0 || strchr(name, ':'))
        return IMPEL_DECLINED;
    IMPEL_TRY(hip_compiler_check_clash());
    impel_status status = IMPEL_ERROR_NO_BACKEND;
    for (int major = NEWEST_MAJOR; major >= OLDEST_MAJOR && status != IMPEL_OK; major--)
        status = hip_compiler_open(major * HIP_MAJOR_UNIT);
    IMPEL_TRY(status);
    const hip_target target = target_named(name);
    IMPEL_TRY(hip_compiler_check_target(&target));

    hip_compiler_describe(&target, info);
    (void)snprintf(info->name, sizeof info->name, "any %s", name);
    info->kind = IMPEL_DEVICE_DISCRETE_GPU;
    info->max_group_size = 1024;
    info->local_bytes = info->unit_local_bytes = 64 << 10;
    // The rest are those of an MI210.
    info->compute_units = 104;
    info->unit_registers = 65536;
    info->unit_work_items = 2048;
    info->cache_bytes = 8 << 20;
    return IMPEL_OK;
}

impel_status hip_target_compile(const char *name, const char *source, void **binary, size_t *bytes)
{
    const hip_target target = target_named(name);
    return hip_compile(&target, source, binary, bytes);
}

impel_status hip_target_check(const hip_target *own, const impel_device_info *target)
{
    const size_t length = strcspn(own->name, ":");
    if (strlen(target->architecture) != length ||
        strncmp(target->architecture, own->name, length) != 0)
        return core->fail(IMPEL_ERROR_UNSUPPORTED, "code for %s does not run on %s",
                          target->architecture, own->name);
    return IMPEL_OK;
}
