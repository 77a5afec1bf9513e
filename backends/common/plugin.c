// Holds the library's services, and keeps exit handlers away from compilers that are gone.
#include "plugin.h"

#include <stdatomic.h>
#include <stdlib.h>

// Enough for the loading and the first runs of every compiler, without growing with use.
enum {
    MAX_WATCHES = 16
};

const impel_services *core;

void run_callback(void (*function)(void *user), void *user)
{
    if (core->struct_size > offsetof(impel_services, run_callback))
        core->run_callback(function, user);
    else
        function(user);
}

static atomic_bool exiting;

static void note_exit(void)
{
    atomic_store(&exiting, true);
}

void compiler_watch_exit(void)
{
    static atomic_uint watches;
    // Handlers run in reverse, so this one runs before those that the compiler has registered.
    if (atomic_load(&watches) < MAX_WATCHES && atexit(note_exit) == 0)
        atomic_fetch_add(&watches, 1);
}

impel_status compiler_check(void)
{
    if (atomic_load(&exiting))
        return core->fail(IMPEL_ERROR_UNSUPPORTED,
                          "the process is exiting and the device's compiler is gone; "
                          "only calls that have run before still work");
    return IMPEL_OK;
}
