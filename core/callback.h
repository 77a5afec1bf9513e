// Runs the functions that the user queues with impel_callback, so that they cannot change the
// floating-point mode of the work around them, or deadlock a driver by waiting for it.
#ifndef CORE_CALLBACK_H
#define CORE_CALLBACK_H

#include "core/device.h"

// Runs `function` in the default floating-point mode, and undoes any change that it makes to the
// mode.
void callback_run(void (*function)(void *user), void *user);

// The same for a backend with its own queues; this is impel_services' `run_callback`.
void callback_run_for_driver(void (*function)(void *user), void *user);

// Fails if this thread is inside callback_run_for_driver and `device` has a driver's queues. The
// work that the thread would wait for may be queued behind the callback, and only the driver knows
// whether it is.
impel_status callback_check_wait(const impel_device *device);

#endif
