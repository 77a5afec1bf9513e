// The rows of the benchmark: each one's input, and how each library does its job.
#ifndef BENCH_CUDA_ROWS_H
#define BENCH_CUDA_ROWS_H

#include "../report.h"
#include "job.h"

#include <impel/impel.h>

// A Job's memory, wrapped.
struct Ranges {
    impel_range a, b, x, y, spare_x, spare_y, scalar;
};

enum Trait : uint32_t {
    in_place = 1 << 0,
    wide_keys = 1 << 1,
    odd_size = 1 << 2,
    unaligned = 1 << 3,
    blocking = 1 << 4, // Impel's call blocks, and brings its scalar to the host
    replayed = 1 << 5, // Impel's calls are a graph
    keyed = 1 << 6,    // its speed may depend on what the keys look like
};

struct Row {
    std::string group;
    std::string name;
    input::Maker *input;
    impel_status (*impel)(const impel_policy *policy, const Ranges &ranges);
    with_cub::Call *cub;
    with_thrust::Call *thrust;
    uint32_t traits = 0;
    Keys keys = Keys::usual;
};

std::vector<Group> all_groups();
std::vector<Row> all_rows();

#endif
