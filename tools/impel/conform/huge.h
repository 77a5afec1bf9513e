// Byte buffers past 2^32 elements, which are too large for the harness to mirror on the host.
#ifndef CONFORM_HUGE_H
#define CONFORM_HUGE_H

#include "trial.h"

// Skips the trial if the device cannot hold `needed` bytes, scratch included.
bool huge_allocate(trial *t, uint64_t count, uint64_t needed, impel_range *bytes);

// Hands the memory back to the driver, with the call's scratch, since other jobs share the device.
void huge_free(trial *t, impel_range bytes);

// Like trial_check, but lack of memory is a skip.
bool huge_check_status(trial *t, impel_status status);

void huge_check(trial *t, impel_range bytes, uint8_t (*right)(uint64_t index));

#endif
