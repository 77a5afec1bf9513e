// The backends that this process knows. Everything here needs LOCK_REGISTRY.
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
    bool synchronous;        // its queues are the library's worker queues
    const char *no_compiler; // why it has none, or NULL
    bool resolving;          // guards against a circle of parents
    uint32_t generation;     // of the process that probed it
    impel_backend_info info;
    impel_backend_info left_out; // what is said of it while IMPEL_BACKEND does not name it
    struct backend *next;
} backend;

// Finds the backends, the first time. It comes before the rest.
impel_status registry_start(void);

// Ignored if a backend of that name is known already.
impel_status registry_add_file(const char *name, const char *path);

// Calls registry_add_file for each plugin file, in the order that they hide each other.
impel_status discover_plugins(void);

// Asks a plugin for its table, and checks it. What a shorter one lacks is left NULL.
impel_status table_read(impel_plugin_entry entry, impel_backend *slots);

// Fills the slots that it leaves to its parent, or else to the defaults.
void table_complete(backend *probed);

backend *registry_find(const char *name);

// All of them by priority, after loading those that `wanted`, if given, accepts.
backend *registry_sorted(bool (*wanted)(const backend *));

// Brings it to BACKEND_PROBED, or says why it is unusable.
impel_status backend_probe(backend *probed);

#endif
