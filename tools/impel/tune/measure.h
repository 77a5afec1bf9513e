// Times workloads under some tile shapes. A process reads its shapes once, and a bad shape might
// crash or hang, so each set of shapes gets a process of its own. The caller never opens a device.
#ifndef TUNE_MEASURE_H
#define TUNE_MEASURE_H

#include "workloads.h"

enum {
    MAX_TARGETS = 128
};

// A workload on `count` elements, and what came of it.
typedef struct measurement {
    const workload *timed; // NULL to pass it over
    uint64_t count;
    double seconds; // 0 if the call failed, crashed or hung
    uint64_t hash;
} measurement;

// Runs `body` in a child process, and says whether it returned true.
bool in_child(bool (*body)(void *context), void *context);

// `shapes` is the value for IMPEL_TUNE. Each measurement has the count of the first or the last.
void measure_all(const char *shapes, measurement *all, uint32_t count);

#endif
