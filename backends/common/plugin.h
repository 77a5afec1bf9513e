// What every vendor's plugin needs first: the library's services, and word of the process's end.
#ifndef BACKENDS_COMMON_PLUGIN_H
#define BACKENDS_COMMON_PLUGIN_H

#include <impel/backend.h>

#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))

// Set by each plugin's entry function.
extern const impel_services *core;

// Whether the library that made `info` knows of the fields from `unit_registers` on.
static inline bool info_has_resources(const impel_device_info *info)
{
    return info->struct_size > offsetof(impel_device_info, tile_shapes);
}

// For the `probe` slot, and a status that says whether a compiler was found. From 1.1 on, the
// library asks about that by itself, since a pack may have the kernels.
static inline impel_status unless_packs_may_serve(impel_status compiler)
{
    return compiler == IMPEL_ERROR_NO_BACKEND && core->abi_minor >= 1 ? IMPEL_OK : compiler;
}

// Runs a function that the `queue_callback` slot was given.
void run_callback(void (*function)(void *user), void *user);

// A vendor's compiler is destroyed by exit handlers that it registers while it loads and while it
// first runs. Call this after each of those, and `compiler_check` before each use.
void compiler_watch_exit(void);

// Fails once exit() may have destroyed the compiler.
impel_status compiler_check(void);

#endif
