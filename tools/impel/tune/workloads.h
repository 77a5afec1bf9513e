// The calls that `impel tune` times: one for each kernel whose shape it chooses.
#ifndef TUNE_WORKLOADS_H
#define TUNE_WORKLOADS_H

#include "../common.h"

// All hold uint32_t, and are the same in every process.
typedef struct arrays {
    impel_range random;
    impel_range runs;          // of 16 equal keys
    impel_range halves;        // two sorted ones
    impel_range short_offsets; // of ragged segments, about 3 long
    impel_range offsets;       // the same, about 256 long
    impel_range out[2];        // a workload starts with copies of `random` in these
    impel_range results;       // two of them
} arrays;

typedef struct workload {
    const char *kernel; // as the tile shapes name it
    bool has_any_items; // a work-item's share need not be a power of two
    impel_status (*call)(const impel_policy *policy, const arrays *on);
} workload;

// The list ends with one that has no kernel.
extern const workload workloads[];

impel_status arrays_make(uint64_t count, arrays *made);

// Puts the outputs back as a workload expects them.
impel_status arrays_reset(const arrays *all);

// A hash of all the outputs.
impel_status arrays_hash(const arrays *all, uint64_t *hash);

#endif
