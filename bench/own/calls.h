// A call for each primitive, for the figures that are not ratios of times.
#ifndef BENCH_OWN_CALLS_H
#define BENCH_OWN_CALLS_H

#include "../buffers.h"

#include <vector>

struct Operands {
    explicit Operands(uint64_t n);

    Buffer keys, values, wide_keys, output, count;
};

struct Call {
    const char *name;
    impel_status (*run)(const impel_policy *policy, const Operands &operands);
    uint32_t element_bytes; // of its data
};

// The sorts come first, and leave their keys in order for the calls that need that.
extern const std::vector<Call> calls;

#endif
