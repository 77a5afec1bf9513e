// One row of the benchmark: its data, its call and its check.
//
// Every input element is a function of a seed and its index. The device fills the buffers from that
// function and the host checks the results against it, so only outputs cross between them.
#ifndef BENCH_JOB_H
#define BENCH_JOB_H

#include "../common.h"

// These are macros because an operator's body cannot name the host's enumerators.
#define RUN_LENGTH 16
#define SEGMENT_LENGTH 64 // on average

#define RECIPE_NONE 0
#define RECIPE_RANDOM 1
#define RECIPE_20_BITS 2
#define RECIPE_SKEWED 3    // the same, but seven in eight are 0
#define RECIPE_RUNS 4      // of RUN_LENGTH equal keys
#define RECIPE_ASCENDING 5 // strictly; half as many as the row's size
#define RECIPE_INDEX 6
#define RECIPE_FLOAT 7    // the bits of a float between -2 and 2
#define RECIPE_WIDE 8     // twice as many random words, to be taken in pairs
#define RECIPE_OFFSETS 9  // of segments that cover the row's size
#define RECIPE_NEEDLES 10 // anywhere among the ascending keys

typedef struct job job;

typedef struct row {
    const char *name;
    double traffic;     // bytes that any implementation must move, for each element
    uint32_t inputs[2]; // recipes
    uint32_t outputs;
    impel_status (*run)(job *j);
    bool (*check)(const job *j);
} row;

// All buffers hold uint32_t.
struct job {
    const row *row;
    uint64_t n;
    uint64_t seed;
    impel_range in[2];
    impel_range out[2]; // of over n elements each
    uint64_t count;
    uint32_t total;
    float float_total;
    uint32_t *seen[2]; // copies of the outputs, or of the inputs of a row that has none
};

// Each list ends with a row that has no name. The first streaming row is the plain copy.
extern const row streaming_rows[];
extern const row ordering_rows[];

impel_status job_allocate(job *j);
impel_status job_fill(job *j, uint64_t seed);
impel_status job_fetch(job *j);
void job_release(job *j);

// Element i of input `which`, as job_fill made it.
uint32_t job_input(const job *j, uint32_t which, uint64_t i);

#endif
