// Impel's form of each row, and the table that sets it against the peers'.
#include "rows.h"

IMPEL_MAP(affine, uint32_t, (uint32_t, x), { return 3 * x + 1; });
IMPEL_PREDICATE(is_odd, (uint32_t, x), { return (x & 1) != 0; });
IMPEL_COMPARE(before, uint32_t, { return a < b; });

namespace
{

using Policy = const impel_policy *;

impel_status transform(Policy p, const Ranges &r)
{
    return impel_transform(p, r.a, r.x, affine);
}

impel_status reduce(Policy p, const Ranges &r)
{
    return impel_reduce(p, r.a, impel_value(0U), IMPEL_PLUS, r.scalar);
}

impel_status scan(Policy p, const Ranges &r)
{
    return impel_inclusive_scan(p, r.a, r.x, IMPEL_PLUS);
}

impel_status copy_if(Policy p, const Ranges &r)
{
    return impel_copy_if(p, r.a, r.x, is_odd, r.scalar);
}

impel_status merge(Policy p, const Ranges &r)
{
    return impel_merge(p, r.a, r.b, r.x, IMPEL_LESS);
}

impel_status reduce_by_key(Policy p, const Ranges &r)
{
    return impel_reduce_by_key(p, r.a, r.b, r.x, r.y, IMPEL_EQUAL, IMPEL_PLUS, r.scalar);
}

impel_status sort(Policy p, const Ranges &r)
{
    return impel_sort(p, r.x, IMPEL_LESS);
}

impel_status sort_by_key(Policy p, const Ranges &r)
{
    return impel_sort_by_key(p, r.x, r.y, IMPEL_LESS);
}

impel_status sort_comparator(Policy p, const Ranges &r)
{
    return impel_sort(p, r.x, before);
}

impel_status chain(Policy p, const Ranges &r)
{
    const impel_range kept_count = impel_slice(r.spare_y, 0, 1);
    const impel_range kept = impel_first(r.spare_x, kept_count);
    const impel_range ones = impel_first(impel_constant(1U, r.a.count), kept_count);
    IMPEL_TRY(impel_copy_if(p, r.a, r.spare_x, is_odd, kept_count));
    IMPEL_TRY(impel_sort(p, kept, IMPEL_LESS));
    return impel_reduce_by_key(p, kept, ones, r.x, r.y, IMPEL_EQUAL, IMPEL_PLUS, r.scalar);
}

impel_status histogram(Policy p, const Ranges &r)
{
    return impel_histogram_even(p, r.a, impel_slice(r.x, 0, histogram_bins), impel_value(0U),
                                impel_value_of(uint32_t, narrow_limit));
}

impel_status segmented_reduce(Policy p, const Ranges &r)
{
    return impel_segmented_reduce(p, r.a, r.b, r.x, impel_value(0U), IMPEL_PLUS);
}

impel_status segmented_sort(Policy p, const Ranges &r)
{
    return impel_segmented_sort(p, r.x, r.b, IMPEL_LESS);
}

template <decltype(impel_set_union) operation> impel_status set(Policy p, const Ranges &r)
{
    return operation(p, r.a, r.b, r.x, IMPEL_LESS, r.scalar);
}

impel_status lower_bound(Policy p, const Ranges &r)
{
    return impel_lower_bound(p, r.a, r.b, r.x, IMPEL_LESS);
}

impel_status partition(Policy p, const Ranges &r)
{
    return impel_partition_copy(p, r.a, r.x, r.y, is_odd, r.scalar);
}

impel_status unique(Policy p, const Ranges &r)
{
    return impel_unique_copy(p, r.a, r.x, IMPEL_EQUAL, r.scalar);
}

impel_status scan_by_key(Policy p, const Ranges &r)
{
    return impel_inclusive_scan_by_key(p, r.a, r.b, r.x, IMPEL_EQUAL, IMPEL_PLUS);
}

namespace cub = with_cub;
namespace thrust = with_thrust;

// clang-format off
const Row rows[] = {
    {"table", "transform", input::random, transform, cub::transform, thrust::transform},
    {"table", "reduce", input::random, reduce, cub::reduce, thrust::reduce},
    {"table", "inclusive_scan", input::random, scan, cub::scan, thrust::scan},
    {"table", "copy_if", input::random, copy_if, cub::copy_if, thrust::copy_if, keyed},
    {"table", "merge", input::two_sorted, merge, cub::merge, thrust::merge, keyed},
    {"table", "reduce_by_key", input::runs, reduce_by_key, cub::reduce_by_key,
     thrust::reduce_by_key, keyed},
    {"table", "sort", input::random, sort, cub::sort, thrust::sort, in_place | keyed},
    {"table", "sort_20_bits", input::narrow, sort, cub::sort, thrust::sort, in_place},
    {"table", "sort_u64", input::random, sort, cub::sort_u64, thrust::sort_u64,
     in_place | wide_keys | keyed},
    {"table", "sort_by_key", input::random_pairs, sort_by_key, cub::sort_by_key,
     thrust::sort_by_key, in_place | keyed},
    {"table", "sort_comparator", input::random, sort_comparator, cub::sort_comparator,
     thrust::sort_comparator, in_place | keyed},

    {"chain", "graph", input::thousands, chain, nullptr, thrust::chain, replayed},
    {"chain", "nosync", input::thousands, chain, nullptr, thrust::chain},

    {"small", "reduce", input::random, reduce, nullptr, thrust::reduce, blocking},
    {"small", "inclusive_scan", input::random, scan, nullptr, thrust::scan, blocking},
    {"small", "copy_if", input::random, copy_if, nullptr, thrust::copy_if, blocking},
    {"small", "reduce_by_key", input::runs, reduce_by_key, nullptr, thrust::reduce_by_key,
     blocking},
    {"small", "sort", input::random, sort, nullptr, thrust::sort, blocking | in_place},

    {"others", "histogram", input::narrow, histogram, cub::histogram, nullptr, keyed},
    {"others", "segmented_reduce", input::segments, segmented_reduce, cub::segmented_reduce,
     nullptr},
    {"others", "segmented_sort", input::segments, segmented_sort, cub::segmented_sort, nullptr,
     in_place | keyed},
    {"others", "set_union", input::two_sets, set<impel_set_union>, nullptr, thrust::set_union},
    {"others", "set_intersection", input::two_sets, set<impel_set_intersection>, nullptr,
     thrust::set_intersection},
    {"others", "set_difference", input::two_sets, set<impel_set_difference>, nullptr,
     thrust::set_difference},
    {"others", "set_symmetric_difference", input::two_sets, set<impel_set_symmetric_difference>,
     nullptr, thrust::set_symmetric_difference},
    {"others", "lower_bound", input::needles, lower_bound, nullptr, thrust::lower_bound},
    {"others", "partition", input::random, partition, cub::partition, nullptr, keyed},
    {"others", "unique", input::runs, unique, cub::unique, nullptr, keyed},
    {"others", "scan_by_key", input::runs, scan_by_key, cub::scan_by_key, nullptr, keyed},
};
// clang-format on

struct Cliff {
    const char *name;
    uint32_t traits;
    Keys keys;
};

const Cliff cliffs[] = {
    {"odd_size", odd_size, Keys::usual},
    {"unaligned", unaligned, Keys::usual},
    {"sorted", 0, Keys::sorted},
    {"reversed", 0, Keys::reversed},
    {"all_equal", 0, Keys::all_equal},
    {"few_valued", 0, Keys::few_valued},
    {"zipf", 0, Keys::zipf},
};

} // namespace

std::vector<Group> all_groups()
{
    return {
        {"table", "the main algorithms, with results left on the device", {20, 24, 28}},
        {"small", "blocking calls, with results brought to the host", {10, 12, 14, 16}},
        {"others", "the remaining primitives", {26}},
        {"pipelines", "whole programs, as in examples/", {16, 24}},
        {"chain", "copy_if, sort and reduce_by_key in a row", {16}},
        {"cliffs", "awkward sizes, addresses and keys", {26}},
    };
}

std::vector<Row> all_rows()
{
    std::vector<Row> all(std::begin(rows), std::end(rows));
    for (const Row &row : rows)
        for (const Cliff &cliff : cliffs)
            if (row.cub && (cliff.keys == Keys::usual || row.traits & keyed))
                all.push_back({"cliffs", row.name + "/" + cliff.name, row.input, row.impel, row.cub,
                               nullptr, row.traits | cliff.traits, cliff.keys});
    return all;
}
