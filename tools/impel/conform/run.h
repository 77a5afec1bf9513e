// Runs the chosen cases, in one process or several, and reports.
#ifndef CONFORM_RUN_H
#define CONFORM_RUN_H

#include "catalog.h"

typedef struct selection {
    const catalog *all;
    const test_case **cases; // a group's are next to each other
    uint64_t count;
    uint64_t expanded_count; // of the cases, which come first
} selection;

// Whether some passed and none failed. No device may be open yet, since this forks.
bool run_cases(const selection *picked, const options *given);

#endif
