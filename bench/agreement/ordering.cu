// The algorithms that sort, and those that merge sorted ranges.
#include "cases.h"

#include <thrust/merge.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>

IMPEL_COMPARE(by_last_digit, uint32_t, { return a % 10 < b % 10; });

namespace
{

struct ByLastDigit {
    __host__ __device__ bool operator()(uint32_t a, uint32_t b) const
    {
        return a % 10 < b % 10;
    }
};

} // namespace

std::vector<Case> ordering_cases()
{
    return {
        {"sort", [](const Ours &o) { return impel_sort(nullptr, o.c, IMPEL_LESS); },
         [](Theirs &t) { thrust::sort(device, t.c, t.c + t.n); }},
        {"stable_sort",
         [](const Ours &o) { return impel_stable_sort(nullptr, o.c, by_last_digit); },
         [](Theirs &t) { thrust::stable_sort(device, t.c, t.c + t.n, ByLastDigit{}); }},
        {"sort_by_key",
         [](const Ours &o) { return impel_sort_by_key(nullptr, o.p, o.c, IMPEL_LESS); },
         [](Theirs &t) { thrust::sort_by_key(device, t.p, t.p + t.n, t.c); }},
        {"stable_sort_by_key",
         [](const Ours &o) { return impel_stable_sort_by_key(nullptr, o.a, o.c, IMPEL_GREATER); },
         [](Theirs &t) {
             thrust::stable_sort_by_key(device, t.a, t.a + t.n, t.c, thrust::greater<uint32_t>());
         }},
        {"is_sorted", [](const Ours &o) { return impel_is_sorted(nullptr, o.a, IMPEL_LESS, o.r); },
         [](Theirs &t) { t.r = thrust::is_sorted(device, t.a, t.a + t.n); }},
        {"is_sorted_until",
         [](const Ours &o) { return impel_is_sorted_until(nullptr, o.a, IMPEL_LESS, o.r); },
         [](Theirs &t) { t.r = thrust::is_sorted_until(device, t.a, t.a + t.n) - t.a; }},
        {"merge", [](const Ours &o) { return impel_merge(nullptr, o.a, o.b, o.x, IMPEL_LESS); },
         [](Theirs &t) { thrust::merge(device, t.a, t.a + t.n, t.b, t.b + t.n, t.x); }, true},
        {"merge_by_key",
         [](const Ours &o) {
             return impel_merge_by_key(nullptr, o.a, o.b, o.c, o.d, o.x, o.y, IMPEL_LESS);
         },
         [](Theirs &t) {
             thrust::merge_by_key(device, t.a, t.a + t.n, t.b, t.b + t.n, t.c, t.d, t.x, t.y);
         },
         true},
        {"set_union",
         [](const Ours &o) { return impel_set_union(nullptr, o.a, o.b, o.x, IMPEL_LESS, o.r); },
         [](Theirs &t) {
             t.r = thrust::set_union(device, t.a, t.a + t.n, t.b, t.b + t.n, t.x) - t.x;
         },
         true},
        {"set_intersection",
         [](const Ours &o) {
             return impel_set_intersection(nullptr, o.a, o.b, o.x, IMPEL_LESS, o.r);
         },
         [](Theirs &t) {
             t.r = thrust::set_intersection(device, t.a, t.a + t.n, t.b, t.b + t.n, t.x) - t.x;
         },
         true},
        {"set_difference",
         [](const Ours &o) {
             return impel_set_difference(nullptr, o.a, o.b, o.x, IMPEL_LESS, o.r);
         },
         [](Theirs &t) {
             t.r = thrust::set_difference(device, t.a, t.a + t.n, t.b, t.b + t.n, t.x) - t.x;
         },
         true},
        {"set_symmetric_difference",
         [](const Ours &o) {
             return impel_set_symmetric_difference(nullptr, o.a, o.b, o.x, IMPEL_LESS, o.r);
         },
         [](Theirs &t) {
             t.r = thrust::set_symmetric_difference(device, t.a, t.a + t.n, t.b, t.b + t.n, t.x) -
                   t.x;
         },
         true},
        {"set_union_by_key",
         [](const Ours &o) {
             return impel_set_union_by_key(nullptr, o.a, o.b, o.c, o.d, o.x, o.y, IMPEL_LESS, o.r);
         },
         [](Theirs &t) {
             t.r = thrust::set_union_by_key(device, t.a, t.a + t.n, t.b, t.b + t.n, t.c, t.d, t.x,
                                            t.y)
                       .first -
                   t.x;
         },
         true},
        {"set_intersection_by_key",
         [](const Ours &o) {
             return impel_set_intersection_by_key(nullptr, o.a, o.b, o.c, o.x, o.y, IMPEL_LESS,
                                                  o.r);
         },
         [](Theirs &t) {
             t.r = thrust::set_intersection_by_key(device, t.a, t.a + t.n, t.b, t.b + t.n, t.c, t.x,
                                                   t.y)
                       .first -
                   t.x;
         },
         true},
        {"set_difference_by_key",
         [](const Ours &o) {
             return impel_set_difference_by_key(nullptr, o.a, o.b, o.c, o.x, o.y, IMPEL_LESS, o.r);
         },
         [](Theirs &t) {
             t.r = thrust::set_difference_by_key(device, t.a, t.a + t.n, t.b, t.b + t.n, t.c, t.d,
                                                 t.x, t.y)
                       .first -
                   t.x;
         },
         true},
        {"set_symmetric_difference_by_key",
         [](const Ours &o) {
             return impel_set_symmetric_difference_by_key(nullptr, o.a, o.b, o.c, o.d, o.x, o.y,
                                                          IMPEL_LESS, o.r);
         },
         [](Theirs &t) {
             t.r = thrust::set_symmetric_difference_by_key(device, t.a, t.a + t.n, t.b, t.b + t.n,
                                                           t.c, t.d, t.x, t.y)
                       .first -
                   t.x;
         },
         true},
    };
}
