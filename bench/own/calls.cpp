// The calls themselves.
#include "calls.h"

IMPEL_COMPARE(precedes, uint32_t, { return a < b; });
IMPEL_PREDICATE(is_even, (uint32_t, x), { return x % 2 == 0; });

Operands::Operands(uint64_t n)
    : keys(IMPEL_TYPE(uint32_t), n), values(IMPEL_TYPE(uint32_t), n),
      wide_keys(IMPEL_TYPE(uint64_t), n), output(IMPEL_TYPE(uint32_t), 2 * n),
      count(IMPEL_TYPE(uint32_t), 1)
{
}

namespace
{

using Policy = const impel_policy *;
using In = const Operands &;

impel_range half(In o, uint64_t which)
{
    return impel_slice(o.output, which * o.keys.count, o.keys.count);
}

} // namespace

// clang-format off
const std::vector<Call> calls = {
    {"sort_by_key", [](Policy p, In o) {
        return impel_sort_by_key(p, o.keys, o.values, IMPEL_LESS); }, 8},
    {"sort", [](Policy p, In o) { return impel_sort(p, o.keys, IMPEL_LESS); }, 4},
    {"sort_u64", [](Policy p, In o) { return impel_sort(p, o.wide_keys, IMPEL_LESS); }, 8},
    {"sort_comparator", [](Policy p, In o) { return impel_sort(p, o.values, precedes); }, 4},
    {"segmented_sort", [](Policy p, In o) {
        const uint64_t rows = 16;
        return impel_segmented_sort(p, o.keys, impel_rows(rows, o.keys.count / rows),
                                    IMPEL_LESS); }, 4},
    {"transform", [](Policy p, In o) {
        return impel_transform(p, o.keys, half(o, 0), IMPEL_NEGATE); }, 4},
    {"reduce", [](Policy p, In o) {
        return impel_reduce(p, o.keys, impel_value(0U), IMPEL_PLUS, o.count); }, 4},
    {"inclusive_scan", [](Policy p, In o) {
        return impel_inclusive_scan(p, o.keys, half(o, 0), IMPEL_PLUS); }, 4},
    {"copy_if", [](Policy p, In o) {
        return impel_copy_if(p, o.keys, half(o, 0), is_even, o.count); }, 4},
    {"reduce_by_key", [](Policy p, In o) {
        return impel_reduce_by_key(p, o.keys, o.values, half(o, 0), half(o, 1), IMPEL_EQUAL,
                                   IMPEL_PLUS, o.count); }, 8},
    {"merge", [](Policy p, In o) {
        return impel_merge(p, o.keys, o.values, o.output, IMPEL_LESS); }, 8},
    {"set_union", [](Policy p, In o) {
        return impel_set_union(p, o.keys, o.values, o.output, IMPEL_LESS, o.count); }, 8},
    {"find", [](Policy p, In o) { return impel_find(p, o.keys, impel_value(0U), o.count); }, 4},
    {"histogram", [](Policy p, In o) {
        return impel_histogram_even(p, o.keys, impel_slice(o.output, 0, 256), impel_value(0U),
                                    impel_value(1U << 31)); }, 4},
};
// clang-format on
