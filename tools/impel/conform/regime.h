// The ways in which a trial's call is made: blocking, or under each kind of policy.
#ifndef CONFORM_REGIME_H
#define CONFORM_REGIME_H

#include "trial.h"

typedef struct regime {
    const char *name;
    trial_step *const *steps;
    trial_step *const *replay; // if set, the description runs again on new data with these steps
} regime;

extern const regime blocking_regime;

// Every algorithm goes through all of these. The list ends with one that has no name.
extern const regime policy_regimes[];

void regime_run(const regime *how, trial_step *describe, trial *t);

#endif
