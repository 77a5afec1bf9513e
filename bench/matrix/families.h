// A family is one algorithm: the arrays that it reads and writes, and Impel's call.
#ifndef BENCH_MATRIX_FAMILIES_H
#define BENCH_MATRIX_FAMILIES_H

#include "elements.h"
#include "peer.h"

// A Job's arrays as Impel's ranges.
struct Operands {
    const Job &job;
    const Element &key;   // the row's only type, or that of its keys
    const Element &value; // that of its values; u32 if it has none
    impel_range a{}, b{}, x{}, y{};
    impel_range offsets{};  // in memory
    impel_range segments{}; // the same, but impel_rows if the segments are equal
    impel_range result{};
};

enum class Holds {
    keys,
    values, // or indices, counts and lengths
};

// The length of an array. The last three depend on the count in the result.
enum class Extent {
    none,
    all,
    segments,
    haystack,
    k,
    k_for_each_segment,
    columns, // of a matrix whose rows are the segments
    bins,
    edges,
    counted,
    accepted, // the count; but all, in a partition in place
    rejected,
};

using Fill = void(const Operands &operands, const Element &element, const impel_range &array);

struct Array {
    Holds holds;
    Extent extent;
    Fill *fill; // null for an output
};

enum class Result {
    none,
    total,
    index, // or a count
    two_indices,
};

enum Trait : uint32_t {
    ALWAYS_IN_PLACE = 1 << 0,
    HAS_OFFSETS = 1 << 1,
    SPLITS_AT_MEDIAN = 1 << 2, // each side of the middle element may be in any order
};

struct Family {
    const char *name;
    Array a, b, x, y;
    Result result;
    uint32_t traits;
    impel_status (*call)(const impel_policy *policy, const Operands &operands);
};

// Throws for an unknown name.
const Family &family_named(const std::string &name);

#endif
