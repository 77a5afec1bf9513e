// Implements impel/tuning.h, through which a program reads and saves a device's tile shapes.
#include <impel/tuning.h>

#include "base/allocate.h"
#include "base/entry.h"
#include "kernels/tuning/saved.h"
#include "kernels/tuning/text.h"
#include "kernels/tuning/tuning.h"
#include <stdio.h>

static impel_status find_device(impel_device *device, const impel_device_info **info)
{
    if (!device)
        IMPEL_TRY(impel_device_open(NULL, &device));
    *info = impel_device_describe(device);
    if ((*info)->max_group_size == 0)
        return fail(IMPEL_ERROR_UNSUPPORTED,
                    "%s runs no generated kernels, so it has no tile shapes", (*info)->backend);
    return IMPEL_OK;
}

impel_status impel_shapes_describe(impel_device *device, impel_shapes *shapes)
{
    LIBRARY_SCOPE();
    const impel_device_info *info = NULL;
    if (!shapes || shapes->struct_size < sizeof *shapes)
        return fail(IMPEL_ERROR_ARGUMENT,
                    "impel_shapes_describe: `shapes` is NULL, or its `struct_size` is not set");
    IMPEL_TRY(find_device(device, &info));
    shape_table table;
    text_buffer text = {0};
    shape_table_build(info, &table);
    shapes_print(&table, &text);
    const impel_status status = text.failed ? IMPEL_ERROR_OUT_OF_MEMORY : IMPEL_OK;
    if (status == IMPEL_OK) {
        (void)snprintf(shapes->origin, sizeof shapes->origin, "%s", table.origin);
        (void)snprintf(shapes->text, sizeof shapes->text, "%s", text.bytes);
    }
    text_release(&text);
    return status;
}

impel_status impel_shapes_save(impel_device *device, const char *text)
{
    LIBRARY_SCOPE();
    const impel_device_info *info = NULL;
    IMPEL_TRY(find_device(device, &info));
    shape_table table = {0};
    char *const earlier = text ? saved_shapes_read(info) : NULL;
    shapes_read(earlier, &table);
    shapes_read(text, &table);
    host_release(earlier);
    text_buffer all = {0};
    shapes_print(&table, &all);
    const impel_status status = all.failed ? IMPEL_ERROR_OUT_OF_MEMORY
                                           : saved_shapes_write(info, all.bytes ? all.bytes : "");
    text_release(&all);
    return status;
}
