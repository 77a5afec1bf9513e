// A case is one algorithm, called through Impel and through Thrust on copies of the same arrays.
#ifndef BENCH_AGREEMENT_CASES_H
#define BENCH_AGREEMENT_CASES_H

#include <impel/impel.h>

#include <thrust/execution_policy.h>
#include <thrust/functional.h>

#include <vector>

// Keys lie below `key_limit`, and the predicate accepts the lower half of them.
constexpr uint32_t key_limit = 1000;
constexpr uint32_t probe = 7; // a key to look for
constexpr uint32_t other = 4242;

// Everything that a case may read or write. Afterwards all of it must agree.
struct Data {
    std::vector<uint32_t> a, b; // keys
    std::vector<uint32_t> c, d; // their values
    std::vector<uint32_t> p;    // a permutation
    std::vector<uint32_t> x, y; // outputs, twice as long
    uint64_t r, s;              // counts, indices, totals and truths
};

struct Ours {
    impel_range a, b, c, d, p, x, y, r, s;
};

struct Theirs {
    uint32_t *a, *b, *c, *d, *p, *x, *y;
    int64_t n;
    uint64_t r, s;
};

struct Case {
    const char *name;
    impel_status (*ours)(const Ours &o);
    void (*theirs)(Theirs &t);
    bool needs_sorted = false;
    void (*settle)(Data &data) = nullptr; // removes what Thrust leaves unspecified
};

std::vector<Case> elementwise_cases(), folding_cases(), selecting_cases(), ordering_cases();

using thrust::device;

IMPEL_PREDICATE(is_low, (uint32_t, x), { return x < 500; });
IMPEL_MAP(affine, uint32_t, (uint32_t, x), { return 3 * x + 1; });

struct IsLow {
    __host__ __device__ bool operator()(uint32_t x) const
    {
        return x < 500;
    }
};

struct Affine {
    __host__ __device__ uint32_t operator()(uint32_t x) const
    {
        return 3 * x + 1;
    }
};

#endif
