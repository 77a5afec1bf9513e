// Keeps the tile shapes that a user has saved in the disk cache. A new release may change the
// kernels that they were measured with, so the text starts with a line that names the release, and
// other releases ignore it.
#include "kernels/tuning/saved.h"

#include "base/allocate.h"
#include "base/text.h"
#include "kernels/disk_cache.h"
#include <string.h>

static short_text heading(void)
{
    return make_name("Tile shapes for Impel %s\n", impel_version());
}

char *saved_shapes_read(const impel_device_info *device)
{
    void *text = NULL;
    size_t bytes = 0;
    if (!disk_cache_read(device, DISK_SHAPES, "", &text, &bytes))
        return NULL;
    const short_text first_line = heading();
    const size_t length = strlen(first_line.text);
    if (strncmp(text, first_line.text, length) == 0)
        return memmove(text, (char *)text + length, bytes - length + 1);
    log_message(IMPEL_LOG_CACHE, "the saved tile shapes are of another release, and are ignored");
    host_release(text);
    return NULL;
}

impel_status saved_shapes_write(const impel_device_info *device, const char *text)
{
    text_buffer whole = {0};
    text_print(&whole, "%s%s", heading().text, text);
    if (whole.failed)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    const bool written = disk_cache_write(device, DISK_SHAPES, "", whole.bytes, whole.length);
    text_release(&whole);
    return written
               ? IMPEL_OK
               : fail(IMPEL_ERROR_SYSTEM, "the tile shapes could not be saved, since the kernel "
                                          "cache is off or cannot be written");
}
