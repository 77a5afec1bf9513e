// The simulated GPU.
#ifndef SIM_MACHINE_H
#define SIM_MACHINE_H

#include <impel/backend.h>

enum {
    MAX_GROUP_SIZE = 1024,
    MAX_WIDTH = 64,
    MAX_CLUSTER_GROUPS = 8,
    MAX_RESIDENT = 64
};

struct impel_sim;
typedef void (*sim_kernel)(const struct impel_sim *sim, const void *words);

typedef struct sim_settings {
    uint32_t width;    // of a sub-group
    uint32_t resident; // groups that run at once
    uint32_t seed;
    bool ordered; // groups start in the order of their index
} sim_settings;

extern const impel_services *services;

// Runs a launch to its end. One thread at a time may call it.
impel_status machine_run(sim_settings settings, sim_kernel kernel, const impel_launch *launch);

#endif
