// The algorithms that keep some elements, or split them.
#include "cases.h"

#include <thrust/copy.h>
#include <thrust/partition.h>
#include <thrust/remove.h>
#include <thrust/unique.h>

#include <algorithm>

namespace
{

void forget_tail(Data &data)
{
    data.a.resize(std::min<size_t>(data.r, data.a.size()));
    data.c.resize(data.a.size());
}

// Thrust's plain partition need not be stable.
void forget_order(Data &data)
{
    const auto middle = data.a.begin() + std::min<size_t>(data.r, data.a.size());
    std::sort(data.a.begin(), middle);
    std::sort(middle, data.a.end());
}

} // namespace

std::vector<Case> selecting_cases()
{
    return {
        {"copy_if",
         [](const Ours &o) {
             return impel_copy_if(nullptr, o.c, o.x, impel_stencil(o.a, is_low), o.r);
         },
         [](Theirs &t) { t.r = thrust::copy_if(device, t.c, t.c + t.n, t.a, t.x, IsLow{}) - t.x; }},
        {"remove",
         [](const Ours &o) {
             return impel_remove(nullptr, o.a, impel_value_of(uint32_t, probe), o.r);
         },
         [](Theirs &t) { t.r = thrust::remove(device, t.a, t.a + t.n, probe) - t.a; }, false,
         forget_tail},
        {"remove_if", [](const Ours &o) { return impel_remove_if(nullptr, o.a, is_low, o.r); },
         [](Theirs &t) { t.r = thrust::remove_if(device, t.a, t.a + t.n, IsLow{}) - t.a; }, false,
         forget_tail},
        {"remove_copy",
         [](const Ours &o) {
             return impel_remove_copy(nullptr, o.a, o.x, impel_value_of(uint32_t, probe), o.r);
         },
         [](Theirs &t) { t.r = thrust::remove_copy(device, t.a, t.a + t.n, t.x, probe) - t.x; }},
        {"remove_copy_if",
         [](const Ours &o) { return impel_remove_copy_if(nullptr, o.a, o.x, is_low, o.r); },
         [](Theirs &t) {
             t.r = thrust::remove_copy_if(device, t.a, t.a + t.n, t.x, IsLow{}) - t.x;
         }},
        {"unique", [](const Ours &o) { return impel_unique(nullptr, o.a, IMPEL_EQUAL, o.r); },
         [](Theirs &t) { t.r = thrust::unique(device, t.a, t.a + t.n) - t.a; }, false, forget_tail},
        {"unique_copy",
         [](const Ours &o) { return impel_unique_copy(nullptr, o.a, o.x, IMPEL_EQUAL, o.r); },
         [](Theirs &t) { t.r = thrust::unique_copy(device, t.a, t.a + t.n, t.x) - t.x; }},
        {"unique_by_key",
         [](const Ours &o) { return impel_unique_by_key(nullptr, o.a, o.c, IMPEL_EQUAL, o.r); },
         [](Theirs &t) { t.r = thrust::unique_by_key(device, t.a, t.a + t.n, t.c).first - t.a; },
         false, forget_tail},
        {"unique_by_key_copy",
         [](const Ours &o) {
             return impel_unique_by_key_copy(nullptr, o.a, o.c, o.x, o.y, IMPEL_EQUAL, o.r);
         },
         [](Theirs &t) {
             t.r = thrust::unique_by_key_copy(device, t.a, t.a + t.n, t.c, t.x, t.y).first - t.x;
         }},
        {"unique_count",
         [](const Ours &o) { return impel_unique_count(nullptr, o.a, IMPEL_EQUAL, o.r); },
         [](Theirs &t) { t.r = thrust::unique_count(device, t.a, t.a + t.n); }},
        {"partition", [](const Ours &o) { return impel_partition(nullptr, o.a, is_low, o.r); },
         [](Theirs &t) { t.r = thrust::partition(device, t.a, t.a + t.n, IsLow{}) - t.a; }, false,
         forget_order},
        {"stable_partition",
         [](const Ours &o) { return impel_stable_partition(nullptr, o.a, is_low, o.r); },
         [](Theirs &t) { t.r = thrust::stable_partition(device, t.a, t.a + t.n, IsLow{}) - t.a; }},
        {"partition_copy",
         [](const Ours &o) { return impel_partition_copy(nullptr, o.a, o.x, o.y, is_low, o.r); },
         [](Theirs &t) {
             t.r = thrust::partition_copy(device, t.a, t.a + t.n, t.x, t.y, IsLow{}).first - t.x;
         }},
        {"stable_partition_copy",
         [](const Ours &o) {
             return impel_stable_partition_copy(nullptr, o.a, o.x, o.y, is_low, o.r);
         },
         [](Theirs &t) {
             t.r = thrust::stable_partition_copy(device, t.a, t.a + t.n, t.x, t.y, IsLow{}).first -
                   t.x;
         }},
        {"partition_point",
         [](const Ours &o) { return impel_partition_point(nullptr, o.a, is_low, o.r); },
         [](Theirs &t) { t.r = thrust::partition_point(device, t.a, t.a + t.n, IsLow{}) - t.a; },
         true},
        {"is_partitioned",
         [](const Ours &o) { return impel_is_partitioned(nullptr, o.a, is_low, o.r); },
         [](Theirs &t) { t.r = thrust::is_partitioned(device, t.a, t.a + t.n, IsLow{}); }},
    };
}
