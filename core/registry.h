// The list of backends that this process knows, whether linked in, registered by the program or
// found as plugins. The caller of every function here holds LOCK_REGISTRY.
#ifndef CORE_REGISTRY_H
#define CORE_REGISTRY_H

#include "base/words.h"
#include <impel/backend.h>

typedef enum backend_state {
    BACKEND_FOUND,  // only its name and path are known
    BACKEND_LOADED, // its own table is read
    BACKEND_PROBED, // its slots are complete, and its devices described
    BACKEND_UNUSABLE,
} backend_state;

typedef struct backend {
    char name[WORD_BYTES];
    impel_plugin_entry entry; // NULL until its file is opened
    backend_state state;
    impel_backend slots;
    const struct backend *parent;
    bool synchronous;        // it has no queues of its own, so worker threads call its slots
    const char *no_compiler; // why it has no compiler, or NULL
    bool resolving;          // it is being probed; detects a cycle of parents
    uint32_t generation;     // of the process that probed it
    impel_backend_info info;
    impel_backend_info left_out; // reported in place of `info` while IMPEL_BACKEND omits it
    struct backend *next;
} backend;

// Fills the list, the first time that it is called. Call it before the other functions.
impel_status registry_start(void);

// Adds a plugin file without loading it. Does nothing if a backend of that name is known already.
impel_status registry_add_file(const char *name, const char *path);

// Calls registry_add_file for each plugin file. Of two with the same name, the first found wins.
impel_status discover_plugins(void);

// Asks a plugin for its table of slots, and checks it. Slots past the end of an older plugin's
// table are left NULL.
impel_status table_read(impel_plugin_entry entry, impel_backend *slots);

// Fills the backend's empty slots from its parent, or else with the defaults.
void table_complete(backend *probed);

backend *registry_find(const char *name);

// Loads the backends that `wanted` accepts, or none if it is NULL. Then sorts the whole list by
// priority, highest first, and returns its head.
backend *registry_sorted(bool (*wanted)(const backend *));

// Brings the backend to BACKEND_PROBED, or fails with the reason why it is unusable.
impel_status backend_probe(backend *probed);

#endif
