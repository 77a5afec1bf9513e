// Impel's side of every row, on every device. To add a family, add a line to the table here, its
// rows to grid.cpp, and a Peer for each library that can do it.
#include "families.h"

#include "inputs.h"
#include "kernels.h"

#include <stdexcept>

namespace
{

using Policy = const impel_policy *;
using In = const Operands &;

const impel_range &source(In o)
{
    return o.job.row.in_place ? o.x : o.a;
}

impel_range zero(const Element &element)
{
    alignas(16) static const uint8_t zeros[Job::value_bytes] = {};
    return impel_range_constant(element.type, zeros, 1);
}

impel_op plus(In o)
{
    return o.job.row.op == Op::user ? o.key.plus : IMPEL_PLUS;
}

impel_op less(In o)
{
    switch (o.job.row.op) {
    case Op::user:
        return o.key.less;
    case Op::by_key:
        return impel_by(o.key.key, IMPEL_LESS);
    case Op::bits:
        return impel_by_bits(0, narrow_bits, IMPEL_LESS);
    default:
        return IMPEL_LESS;
    }
}

impel_op function(In o)
{
    switch (o.job.row.op) {
    case Op::user:
        return o.key.affine;
    case Op::looping:
        return o.key.three_rounds;
    default:
        return IMPEL_NEGATE;
    }
}

impel_op accept(In o)
{
    return o.key.below(o.job.pivot.address);
}

impel_range first(In o, const impel_range &both)
{
    return impel_slice(both, 0, o.job.split);
}

impel_range second(In o, const impel_range &both)
{
    return impel_slice(both, o.job.split, o.job.n - o.job.split);
}

template <decltype(impel_set_union) operation> impel_status set(Policy p, In o)
{
    return operation(p, first(o, o.a), second(o, o.a), o.x, less(o), o.result);
}

// The inputs.
constexpr Array none{Holds::keys, Extent::none, nullptr};
constexpr Array keys{Holds::keys, Extent::all, fill::keys};
constexpr Array addends{Holds::keys, Extent::all, fill::addends};
constexpr Array runs{Holds::keys, Extent::all, fill::runs};
constexpr Array two_sorted{Holds::keys, Extent::all, fill::two_sorted};
constexpr Array samples{Holds::keys, Extent::all, fill::samples};
constexpr Array bin_indices{Holds::keys, Extent::all, fill::bin_indices};
constexpr Array edges{Holds::keys, Extent::edges, fill::edges};
constexpr Array haystack{Holds::keys, Extent::haystack, fill::haystack};
constexpr Array run_values{Holds::keys, Extent::segments, fill::keys};
constexpr Array run_lengths{Holds::values, Extent::segments, fill::lengths};
constexpr Array values{Holds::values, Extent::all, fill::addends};
constexpr Array keys_values{Holds::values, Extent::all, fill::from_keys};
constexpr Array permutation{Holds::values, Extent::all, fill::permutation};

// The outputs.
constexpr Array all_keys{Holds::keys, Extent::all, nullptr};
constexpr Array all_values{Holds::values, Extent::all, nullptr};
constexpr Array some_keys{Holds::keys, Extent::counted, nullptr};
constexpr Array some_values{Holds::values, Extent::counted, nullptr};
constexpr Array accepted{Holds::keys, Extent::accepted, nullptr};
constexpr Array rejected{Holds::keys, Extent::rejected, nullptr};
constexpr Array k_keys{Holds::keys, Extent::k, nullptr};
constexpr Array k_values{Holds::values, Extent::k, nullptr};
constexpr Array bins{Holds::values, Extent::bins, nullptr};
constexpr Array totals{Holds::keys, Extent::segments, nullptr};
constexpr Array column_totals{Holds::keys, Extent::columns, nullptr};
constexpr Array places{Holds::values, Extent::segments, nullptr};
constexpr Array rows_of_k{Holds::keys, Extent::k_for_each_segment, nullptr};

// clang-format off
constexpr Family families[] = {
    // name, a, b, x, y, result, traits, call
    {"transform", addends, none, all_keys, none, Result::none, 0, [](Policy p, In o) {
        return impel_transform(p, source(o), o.x, function(o)); }},
    {"gather", keys, permutation, all_keys, none, Result::none, 0, [](Policy p, In o) {
        return impel_gather(p, o.b, o.a, o.x); }},
    {"scatter", keys, permutation, all_keys, none, Result::none, 0, [](Policy p, In o) {
        return impel_scatter(p, o.a, o.b, o.x); }},

    {"reduce", addends, none, none, none, Result::total, 0, [](Policy p, In o) {
        return impel_reduce(p, o.a, zero(o.key), plus(o), o.result); }},
    {"count_if", keys, none, none, none, Result::index, 0, [](Policy p, In o) {
        return impel_count_if(p, o.a, accept(o), o.result); }},
    {"min_element", keys, none, none, none, Result::index, 0, [](Policy p, In o) {
        return impel_min_element(p, o.a, less(o), o.result); }},
    {"minmax_element", keys, none, none, none, Result::two_indices, 0, [](Policy p, In o) {
        return impel_minmax_element(p, o.a, less(o), impel_slice(o.result, 0, 1),
                                    impel_slice(o.result, 1, 1)); }},
    {"reduce_by_key", runs, values, some_keys, some_values, Result::index, 0, [](Policy p, In o) {
        return impel_reduce_by_key(p, o.a, o.b, o.x, o.y, IMPEL_EQUAL, IMPEL_PLUS, o.result); }},

    {"inclusive_scan", addends, none, all_keys, none, Result::none, 0, [](Policy p, In o) {
        return impel_inclusive_scan(p, source(o), o.x, plus(o)); }},
    {"exclusive_scan", addends, none, all_keys, none, Result::none, 0, [](Policy p, In o) {
        return impel_exclusive_scan(p, source(o), o.x, zero(o.key), plus(o)); }},
    {"inclusive_scan_by_key", runs, values, none, all_values, Result::none, 0, [](Policy p, In o) {
        return impel_inclusive_scan_by_key(p, o.a, o.b, o.y, IMPEL_EQUAL, IMPEL_PLUS); }},
    {"exclusive_scan_by_key", runs, values, none, all_values, Result::none, 0, [](Policy p, In o) {
        return impel_exclusive_scan_by_key(p, o.a, o.b, o.y, zero(o.value), IMPEL_EQUAL,
                                           IMPEL_PLUS); }},

    {"copy_if", keys, none, some_keys, none, Result::index, 0, [](Policy p, In o) {
        return o.job.row.in_place
            ? impel_remove_if(p, o.x, o.key.not_below(o.job.pivot.address), o.result)
            : impel_copy_if(p, o.a, o.x, accept(o), o.result); }},
    {"partition", keys, none, accepted, rejected, Result::index, 0, [](Policy p, In o) {
        return o.job.row.in_place ? impel_partition(p, o.x, accept(o), o.result)
                                  : impel_partition_copy(p, o.a, o.x, o.y, accept(o), o.result); }},
    {"unique", runs, none, some_keys, none, Result::index, 0, [](Policy p, In o) {
        return o.job.row.in_place ? impel_unique(p, o.x, IMPEL_EQUAL, o.result)
                                  : impel_unique_copy(p, o.a, o.x, IMPEL_EQUAL, o.result); }},
    {"run_length_encode", runs, none, some_keys, some_values, Result::index, 0, [](Policy p, In o) {
        return impel_run_length_encode(p, o.a, o.x, o.y, o.result); }},
    {"run_length_decode", run_values, run_lengths, all_keys, none, Result::none, HAS_OFFSETS,
     [](Policy p, In o) { return impel_run_length_decode(p, o.a, o.b, o.x, impel_discard()); }},

    {"merge", two_sorted, none, all_keys, none, Result::none, 0, [](Policy p, In o) {
        return impel_merge(p, first(o, o.a), second(o, o.a), o.x, less(o)); }},
    {"merge_by_key", two_sorted, values, all_keys, all_values, Result::none, 0, [](Policy p, In o) {
        return impel_merge_by_key(p, first(o, o.a), second(o, o.a), first(o, o.b), second(o, o.b),
                                  o.x, o.y, less(o)); }},
    {"set_union", two_sorted, none, some_keys, none, Result::index, 0, set<impel_set_union>},
    {"set_intersection", two_sorted, none, some_keys, none, Result::index, 0,
     set<impel_set_intersection>},
    {"set_difference", two_sorted, none, some_keys, none, Result::index, 0,
     set<impel_set_difference>},
    {"set_symmetric_difference", two_sorted, none, some_keys, none, Result::index, 0,
     set<impel_set_symmetric_difference>},

    {"sort", keys, none, all_keys, none, Result::none, ALWAYS_IN_PLACE, [](Policy p, In o) {
        return impel_sort(p, o.x, less(o)); }},
    {"sort_by_key", keys, keys_values, all_keys, all_values, Result::none, ALWAYS_IN_PLACE,
     [](Policy p, In o) { return impel_sort_by_key(p, o.x, o.y, less(o)); }},
    {"sort_zip", keys, values, all_keys, all_values, Result::none, ALWAYS_IN_PLACE,
     [](Policy p, In o) { return impel_sort(p, impel_zip(o.x, o.y), less(o)); }},
    {"top_k", keys, none, k_keys, none, Result::none, 0, [](Policy p, In o) {
        return impel_top_k(p, o.a, o.x, less(o), impel_discard()); }},
    {"top_k_by_key", keys, keys_values, k_keys, k_values, Result::none, 0, [](Policy p, In o) {
        return impel_top_k_by_key(p, o.a, o.b, o.x, o.y, less(o), impel_discard()); }},
    {"nth_element", keys, none, all_keys, none, Result::none, ALWAYS_IN_PLACE | SPLITS_AT_MEDIAN,
     [](Policy p, In o) { return impel_nth_element(p, o.x, o.job.n / 2, less(o)); }},

    {"find_if", keys, none, none, none, Result::index, 0, [](Policy p, In o) {
        return impel_find_if(p, o.a, accept(o), o.result); }},
    {"lower_bound", haystack, keys, none, all_values, Result::none, 0, [](Policy p, In o) {
        return impel_lower_bound(p, o.a, o.b, o.y, less(o)); }},
    {"histogram_even", samples, none, none, bins, Result::none, 0, [](Policy p, In o) {
        return impel_histogram_even(p, o.a, o.y, impel_value(0),
                                    impel_value_of(uint32_t, o.job.row.bins * o.job.bin_width)); }},
    {"histogram_range", samples, edges, none, bins, Result::none, 0, [](Policy p, In o) {
        return impel_histogram_range(p, o.a, o.b, o.y); }},
    {"reduce_by_index", bin_indices, values, none, bins, Result::none, 0, [](Policy p, In o) {
        return impel_reduce_by_index(p, o.a, o.b, o.y, zero(o.value), IMPEL_PLUS); }},

    {"segmented_reduce", addends, none, totals, none, Result::none, HAS_OFFSETS,
     [](Policy p, In o) {
        return impel_segmented_reduce(p, o.a, o.segments, o.x, zero(o.key), plus(o)); }},
    {"segmented_scan", addends, none, all_keys, none, Result::none, HAS_OFFSETS,
     [](Policy p, In o) {
        return impel_segmented_inclusive_scan(p, source(o), o.segments, o.x, plus(o)); }},
    {"segmented_sort", keys, none, all_keys, none, Result::none, HAS_OFFSETS | ALWAYS_IN_PLACE,
     [](Policy p, In o) { return impel_segmented_sort(p, o.x, o.segments, less(o)); }},
    {"segmented_sort_by_key", keys, keys_values, all_keys, all_values, Result::none,
     HAS_OFFSETS | ALWAYS_IN_PLACE,
     [](Policy p, In o) { return impel_segmented_sort_by_key(p, o.x, o.y, o.segments, less(o)); }},
    {"segmented_min_element", keys, none, none, places, Result::none, HAS_OFFSETS,
     [](Policy p, In o) { return impel_segmented_min_element(p, o.a, o.segments, o.y, less(o)); }},
    {"segmented_top_k", keys, none, rows_of_k, none, Result::none, HAS_OFFSETS, [](Policy p, In o) {
        return impel_segmented_top_k(p, o.a, o.segments, o.job.row.k, o.x, less(o)); }},

    {"reduce_columns", addends, none, column_totals, none, Result::none, 0, [](Policy p, In o) {
        return impel_reduce_columns(p, o.a, o.job.row.length, o.x, zero(o.key), plus(o)); }},
    {"scan_columns", addends, none, all_keys, none, Result::none, 0, [](Policy p, In o) {
        return impel_inclusive_scan_columns(p, o.a, o.job.row.length, o.x, plus(o)); }},

    {"stencil", addends, none, all_keys, none, Result::none, 0, run_stencil},
    {"transpose", keys, none, all_keys, none, Result::none, 0, run_transpose},
};
// clang-format on

} // namespace

const Family &family_named(const std::string &name)
{
    for (const Family &family : families)
        if (name == family.name)
            return family;
    throw std::runtime_error("no family is named " + name);
}
