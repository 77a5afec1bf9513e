// The algorithms that reduce, scan or search.
#include "cases.h"

#include <thrust/binary_search.h>
#include <thrust/count.h>
#include <thrust/equal.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/logical.h>
#include <thrust/mismatch.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/transform_reduce.h>
#include <thrust/transform_scan.h>

IMPEL_COMBINE(add, uint32_t, { return a + b; });

std::vector<Case> folding_cases()
{
    return {
        {"reduce",
         [](const Ours &o) {
             return impel_reduce(nullptr, o.c, impel_value_of(uint32_t, other), add, o.r);
         },
         [](Theirs &t) { t.r = thrust::reduce(device, t.c, t.c + t.n, other); }},
        {"reduce_by_key",
         [](const Ours &o) {
             return impel_reduce_by_key(nullptr, o.a, o.c, o.x, o.y, IMPEL_EQUAL, IMPEL_PLUS, o.r);
         },
         [](Theirs &t) {
             t.r = thrust::reduce_by_key(device, t.a, t.a + t.n, t.c, t.x, t.y).first - t.x;
         }},
        {"transform_reduce",
         [](const Ours &o) {
             return impel_transform_reduce(nullptr, o.c, affine, impel_value_of(uint32_t, other),
                                           add, o.r);
         },
         [](Theirs &t) {
             t.r = thrust::transform_reduce(device, t.c, t.c + t.n, Affine{}, other,
                                            thrust::plus<uint32_t>());
         }},
        {"inner_product",
         [](const Ours &o) {
             return impel_inner_product(nullptr, o.a, o.b, impel_value(uint64_t(other)), IMPEL_PLUS,
                                        IMPEL_MULTIPLIES, o.r);
         },
         [](Theirs &t) {
             t.r = thrust::inner_product(device, t.a, t.a + t.n, t.b, uint64_t(other));
         }},
        {"count",
         [](const Ours &o) {
             return impel_count(nullptr, o.a, impel_value_of(uint32_t, probe), o.r);
         },
         [](Theirs &t) { t.r = thrust::count(device, t.a, t.a + t.n, probe); }},
        {"count_if", [](const Ours &o) { return impel_count_if(nullptr, o.a, is_low, o.r); },
         [](Theirs &t) { t.r = thrust::count_if(device, t.a, t.a + t.n, IsLow{}); }},
        {"min_element",
         [](const Ours &o) { return impel_min_element(nullptr, o.a, IMPEL_LESS, o.r); },
         [](Theirs &t) { t.r = thrust::min_element(device, t.a, t.a + t.n) - t.a; }},
        {"max_element",
         [](const Ours &o) { return impel_max_element(nullptr, o.a, IMPEL_LESS, o.r); },
         [](Theirs &t) { t.r = thrust::max_element(device, t.a, t.a + t.n) - t.a; }},
        {"minmax_element",
         [](const Ours &o) { return impel_minmax_element(nullptr, o.a, IMPEL_LESS, o.r, o.s); },
         [](Theirs &t) {
             const auto found = thrust::minmax_element(device, t.a, t.a + t.n);
             t.r = found.first - t.a;
             t.s = found.second - t.a;
         }},
        {"find",
         [](const Ours &o) {
             return impel_find(nullptr, o.a, impel_value_of(uint32_t, probe), o.r);
         },
         [](Theirs &t) { t.r = thrust::find(device, t.a, t.a + t.n, probe) - t.a; }},
        {"find_if", [](const Ours &o) { return impel_find_if(nullptr, o.a, is_low, o.r); },
         [](Theirs &t) { t.r = thrust::find_if(device, t.a, t.a + t.n, IsLow{}) - t.a; }},
        {"find_if_not", [](const Ours &o) { return impel_find_if_not(nullptr, o.a, is_low, o.r); },
         [](Theirs &t) { t.r = thrust::find_if_not(device, t.a, t.a + t.n, IsLow{}) - t.a; }},
        {"all_of", [](const Ours &o) { return impel_all_of(nullptr, o.a, is_low, o.r); },
         [](Theirs &t) { t.r = thrust::all_of(device, t.a, t.a + t.n, IsLow{}); }},
        {"any_of", [](const Ours &o) { return impel_any_of(nullptr, o.a, is_low, o.r); },
         [](Theirs &t) { t.r = thrust::any_of(device, t.a, t.a + t.n, IsLow{}); }},
        {"none_of", [](const Ours &o) { return impel_none_of(nullptr, o.a, is_low, o.r); },
         [](Theirs &t) { t.r = thrust::none_of(device, t.a, t.a + t.n, IsLow{}); }},
        {"equal", [](const Ours &o) { return impel_equal(nullptr, o.a, o.b, IMPEL_EQUAL, o.r); },
         [](Theirs &t) { t.r = thrust::equal(device, t.a, t.a + t.n, t.b); }},
        {"mismatch",
         [](const Ours &o) { return impel_mismatch(nullptr, o.a, o.b, IMPEL_EQUAL, o.r); },
         [](Theirs &t) { t.r = thrust::mismatch(device, t.a, t.a + t.n, t.b).first - t.a; }},
        {"lower_bound",
         [](const Ours &o) {
             return impel_lower_bound(nullptr, o.a, impel_reversed(o.b), o.x, IMPEL_LESS);
         },
         [](Theirs &t) {
             thrust::reverse_iterator<uint32_t *> needles(t.b + t.n);
             thrust::lower_bound(device, t.a, t.a + t.n, needles, needles + t.n, t.x);
         },
         true},
        {"upper_bound",
         [](const Ours &o) {
             return impel_upper_bound(nullptr, o.a, impel_reversed(o.b), o.x, IMPEL_LESS);
         },
         [](Theirs &t) {
             thrust::reverse_iterator<uint32_t *> needles(t.b + t.n);
             thrust::upper_bound(device, t.a, t.a + t.n, needles, needles + t.n, t.x);
         },
         true},
        {"binary_search",
         [](const Ours &o) {
             return impel_binary_search(nullptr, o.a, impel_reversed(o.b), o.x, IMPEL_LESS);
         },
         [](Theirs &t) {
             thrust::reverse_iterator<uint32_t *> needles(t.b + t.n);
             thrust::binary_search(device, t.a, t.a + t.n, needles, needles + t.n, t.x);
         },
         true},
        {"equal_range",
         [](const Ours &o) {
             return impel_equal_range(nullptr, o.a, impel_value_of(uint32_t, probe), o.r, o.s,
                                      IMPEL_LESS);
         },
         [](Theirs &t) {
             const auto found = thrust::equal_range(device, t.a, t.a + t.n, probe);
             t.r = found.first - t.a;
             t.s = found.second - t.a;
         },
         true},
        {"inclusive_scan",
         [](const Ours &o) { return impel_inclusive_scan(nullptr, o.c, o.x, IMPEL_PLUS); },
         [](Theirs &t) { thrust::inclusive_scan(device, t.c, t.c + t.n, t.x); }},
        {"exclusive_scan",
         [](const Ours &o) {
             return impel_exclusive_scan(nullptr, o.c, o.x, impel_value_of(uint32_t, other),
                                         IMPEL_PLUS);
         },
         [](Theirs &t) { thrust::exclusive_scan(device, t.c, t.c + t.n, t.x, other); }},
        {"inclusive_scan_by_key",
         [](const Ours &o) {
             return impel_inclusive_scan_by_key(nullptr, o.a, o.c, o.x, IMPEL_EQUAL, IMPEL_PLUS);
         },
         [](Theirs &t) { thrust::inclusive_scan_by_key(device, t.a, t.a + t.n, t.c, t.x); }},
        {"exclusive_scan_by_key",
         [](const Ours &o) {
             return impel_exclusive_scan_by_key(
                 nullptr, o.a, o.c, o.x, impel_value_of(uint32_t, other), IMPEL_EQUAL, IMPEL_PLUS);
         },
         [](Theirs &t) { thrust::exclusive_scan_by_key(device, t.a, t.a + t.n, t.c, t.x, other); }},
        {"transform_inclusive_scan",
         [](const Ours &o) {
             return impel_transform_inclusive_scan(nullptr, o.c, o.x, affine, IMPEL_PLUS);
         },
         [](Theirs &t) {
             thrust::transform_inclusive_scan(device, t.c, t.c + t.n, t.x, Affine{},
                                              thrust::plus<uint32_t>());
         }},
        {"transform_exclusive_scan",
         [](const Ours &o) {
             return impel_transform_exclusive_scan(nullptr, o.c, o.x, affine,
                                                   impel_value_of(uint32_t, other), IMPEL_PLUS);
         },
         [](Theirs &t) {
             thrust::transform_exclusive_scan(device, t.c, t.c + t.n, t.x, Affine{}, other,
                                              thrust::plus<uint32_t>());
         }},
    };
}
