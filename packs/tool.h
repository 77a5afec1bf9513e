// What the `impel` command and the library agree on, beyond the public API. It is not installed,
// and may change in any release.
#ifndef PACKS_TOOL_H
#define PACKS_TOOL_H

#include "packs/format.h"

// The command runs a program with this variable naming a folder. The library finds the targets
// there, as a pack without kernels, and leaves a file for each kernel or refusal that it notes.
#define NOTES_VARIABLE "IMPEL_NOTES"
#define NOTES_TARGETS "targets"
#define NOTES_AS_MADE "as-made" // if this file is there, no other sizes of a call are wanted

// These follow the number of a target, a dash and a hash.
#define NOTES_SOURCE ".source"
#define NOTES_REFUSAL ".refusal"

typedef struct compiled_note {
    pack_kernel kernel; // with its key, its title and `binary_bytes`
    void *binary;       // for free
} compiled_note;

typedef struct cached_kernel {
    const char *name;
    const char *device;
    const char *title;
    const char *source;
    uint64_t bytes; // of its file
} cached_kernel;

typedef struct tool_services {
    // A process opens one target, which is a kind of GPU or else a device, as "sm_90" or
    // "opencl:0".
    impel_status (*target_open)(const char *name, pack_target *target);
    impel_status (*target_compile)(const char *source, compiled_note *compiled);

    // `path` has PATH_MAX bytes. Fails, with the reason, if no cache is in use.
    impel_status (*cache_folder)(char *path);
    // `visit` gets NULL as the source of an entry that cannot be read.
    void (*cache_visit)(void (*visit)(void *user, const cached_kernel *entry), void *user);
} tool_services;

// NULL unless `release` is the library's own.
IMPEL_API const tool_services *impel__tool_services(const char *release);

#endif
