// The offline device as an AMD card, with the figures in the code object's metadata.
#include "offline.h"

#include "backends/hip/compiler.h"
#include "backends/hip/targets.h"

#include <stdio.h>
#include <string.h>

static const char *opened;
static uint32_t wave_width;

// hiprtc 5.2 keeps up to this much there in scans and comparison sorts of structs.
const uint32_t vendor_stack_limit = 128;

impel_status vendor_open(const char *target, impel_device_info *info)
{
    opened = target;
    const impel_status status = hip_target_describe(target, info);
    wave_width = info->subgroup_width;
    return status;
}

const char *vendor_prelude(void *device)
{
    return hip_prelude(device);
}

// The metadata is MessagePack, with a map for each kernel whose keys are in alphabetical order.
typedef struct cursor {
    const uint8_t *at; // NULL once a key is missing
    const uint8_t *end;
} cursor;

static bool seek(cursor *in, const char *key)
{
    const uint8_t *found =
        in->at ? memmem(in->at, (size_t)(in->end - in->at), key, strlen(key)) : NULL;
    in->at = found ? found + strlen(key) : NULL;
    return found != NULL;
}

static uint32_t read_number(cursor *in, const char *key)
{
    enum {
        FIRST_LONG_FORM = 0xcc
    };
    if (!seek(in, key))
        return 0;
    const uint8_t tag = *in->at;
    if (tag < FIRST_LONG_FORM)
        return tag;
    uint32_t number = 0;
    for (int i = 1; i <= 1 << (tag - FIRST_LONG_FORM); i++)
        number = number << 8 | in->at[i];
    return number;
}

static void read_name(cursor *in, char *name, size_t size)
{
    enum {
        SHORT_STRING = 0xa0,
        LONG_STRING = 0xd9
    };
    if (!seek(in, ".max_flat_workgroup_size") || !seek(in, ".name"))
        return;
    const bool is_long = in->at[0] == LONG_STRING;
    snprintf(name, size, "%.*s", is_long ? in->at[1] : in->at[0] - SHORT_STRING,
             (const char *)in->at + 1 + is_long);
}

static impel_status read_metadata(cursor in, program_usage *usage)
{
    for (; usage->kernel_count < MAX_KERNELS; usage->kernel_count++) {
        kernel_usage *kernel = &usage->kernels[usage->kernel_count];
        kernel->static_local = read_number(&in, ".group_segment_fixed_size");
        read_name(&in, kernel->name, sizeof kernel->name);
        kernel->stack = read_number(&in, ".private_segment_fixed_size");
        kernel->registers = read_number(&in, ".vgpr_count");
        kernel->spilled = 4 * read_number(&in, ".vgpr_spill_count");
        const uint32_t width = read_number(&in, ".wavefront_size");
        if (!in.at)
            break;
        if (width != wave_width)
            return core->fail(IMPEL_ERROR_SYSTEM, "%s has waves of %u", kernel->name, width);
    }
    return IMPEL_OK;
}

impel_status vendor_compile(const char *source, program_usage *usage)
{
    void *binary = NULL;
    size_t bytes = 0;
    IMPEL_TRY(hip_target_compile(opened, source, &binary, &bytes));
    const impel_status status = read_metadata((cursor){binary, (uint8_t *)binary + bytes}, usage);
    core->release(binary);
    return status;
}
