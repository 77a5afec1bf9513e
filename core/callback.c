// Keeps a user's callback from changing the work around it, or from waiting for itself.
#include "core/callback.h"

#include "base/float_mode.h"
#include "base/report.h"

static _Thread_local uint32_t driver_callbacks_running;

void callback_run(void (*function)(void *user), void *user)
{
    float_mode found;
    float_mode_use_default(&found);
    function(user);
    float_mode_restore(&found);
}

void callback_run_for_driver(void (*function)(void *user), void *user)
{
    driver_callbacks_running++;
    callback_run(function, user);
    driver_callbacks_running--;
}

impel_status callback_check_wait(const impel_device *device)
{
    if (device->backend->synchronous || driver_callbacks_running == 0)
        return IMPEL_OK;
    return fail(IMPEL_ERROR_UNSUPPORTED,
                "a callback cannot wait for " DEVICE_FORMAT ", since that could deadlock",
                DEVICE_NAME(&device->info));
}
