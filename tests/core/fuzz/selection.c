// For libFuzzer: any text as a list of backends.
#include <impel/device.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *list = strndup((const char *)data, size);
    impel_device *device = NULL;
    const impel_status status = impel_device_open(list, &device);
    if (status == IMPEL_OK ? !device : status != IMPEL_ERROR_NO_BACKEND || device)
        abort();
    setenv("IMPEL_BACKEND", list, 1);
    if (!impel_backend_describe(0))
        abort();
    free(list);
    return 0;
}
