// The algorithms that compute or move each element on its own.
#include "cases.h"

#include <thrust/adjacent_difference.h>
#include <thrust/copy.h>
#include <thrust/fill.h>
#include <thrust/for_each.h>
#include <thrust/gather.h>
#include <thrust/generate.h>
#include <thrust/random.h>
#include <thrust/replace.h>
#include <thrust/reverse.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/shuffle.h>
#include <thrust/swap.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>

#include <algorithm>

IMPEL_ACTION(mark, (uint32_t, i), IMPEL_WRITES(uint32_t, out), { out[i] += i; });
IMPEL_MAP(always, uint32_t, IMPEL_CAPTURE(uint32_t, value), { return value; });
IMPEL_MAP(affine_index, uint32_t, (uint64_t, i), { return 3 * (uint32_t)i + 1; });

namespace
{

struct Mark {
    uint32_t *out;
    __host__ __device__ void operator()(uint32_t i) const
    {
        out[i] += i;
    }
};

struct Always {
    __host__ __device__ uint32_t operator()() const
    {
        return other;
    }
};

// Each library has its own permutations. Both must move something, and lose nothing.
void forget_order(Data &data)
{
    const auto x_end = data.x.begin() + data.a.size();
    data.r = data.a.size() > 100 && (!std::is_sorted(data.a.begin(), data.a.end()) ||
                                     !std::is_sorted(data.x.begin(), x_end));
    std::sort(data.a.begin(), data.a.end());
    std::sort(data.x.begin(), x_end);
}

} // namespace

std::vector<Case> elementwise_cases()
{
    return {
        {"for_each", [](const Ours &o) { return impel_for_each(nullptr, o.p, mark(o.x)); },
         [](Theirs &t) { thrust::for_each(device, t.p, t.p + t.n, Mark{t.x}); }},
        {"transform",
         [](const Ours &o) {
             return impel_transform(nullptr, impel_zip(o.a, o.c), o.x, IMPEL_MINUS);
         },
         [](Theirs &t) {
             thrust::transform(device, t.a, t.a + t.n, t.c, t.x, thrust::minus<uint32_t>());
         }},
        {"transform_if",
         [](const Ours &o) { return impel_transform_if(nullptr, o.a, o.x, affine, is_low); },
         [](Theirs &t) { thrust::transform_if(device, t.a, t.a + t.n, t.x, Affine{}, IsLow{}); }},
        {"fill",
         [](const Ours &o) { return impel_fill(nullptr, o.a, impel_value_of(uint32_t, other)); },
         [](Theirs &t) { thrust::fill(device, t.a, t.a + t.n, other); }},
        {"generate", [](const Ours &o) { return impel_generate(nullptr, o.a, always(other)); },
         [](Theirs &t) { thrust::generate(device, t.a, t.a + t.n, Always{}); }},
        {"sequence",
         [](const Ours &o) {
             return impel_sequence(nullptr, o.a, impel_value_of(uint32_t, other),
                                   impel_value_of(uint32_t, probe));
         },
         [](Theirs &t) { thrust::sequence(device, t.a, t.a + t.n, other, probe); }},
        {"tabulate", [](const Ours &o) { return impel_tabulate(nullptr, o.a, affine_index); },
         [](Theirs &t) { thrust::tabulate(device, t.a, t.a + t.n, Affine{}); }},
        {"adjacent_difference",
         [](const Ours &o) { return impel_adjacent_difference(nullptr, o.a, o.x, IMPEL_MINUS); },
         [](Theirs &t) { thrust::adjacent_difference(device, t.a, t.a + t.n, t.x); }},
        {"replace",
         [](const Ours &o) {
             return impel_replace(nullptr, o.a, impel_value_of(uint32_t, probe),
                                  impel_value_of(uint32_t, other));
         },
         [](Theirs &t) { thrust::replace(device, t.a, t.a + t.n, probe, other); }},
        {"replace_if",
         [](const Ours &o) {
             return impel_replace_if(nullptr, o.a, is_low, impel_value_of(uint32_t, other));
         },
         [](Theirs &t) { thrust::replace_if(device, t.a, t.a + t.n, IsLow{}, other); }},
        {"replace_copy",
         [](const Ours &o) {
             return impel_replace_copy(nullptr, o.a, o.x, impel_value_of(uint32_t, probe),
                                       impel_value_of(uint32_t, other));
         },
         [](Theirs &t) { thrust::replace_copy(device, t.a, t.a + t.n, t.x, probe, other); }},
        {"replace_copy_if",
         [](const Ours &o) {
             return impel_replace_copy_if(nullptr, o.a, o.x, is_low,
                                          impel_value_of(uint32_t, other));
         },
         [](Theirs &t) { thrust::replace_copy_if(device, t.a, t.a + t.n, t.x, IsLow{}, other); }},
        {"copy", [](const Ours &o) { return impel_copy(nullptr, o.a, o.x); },
         [](Theirs &t) { thrust::copy(device, t.a, t.a + t.n, t.x); }},
        {"swap_ranges", [](const Ours &o) { return impel_swap_ranges(nullptr, o.a, o.c); },
         [](Theirs &t) { thrust::swap_ranges(device, t.a, t.a + t.n, t.c); }},
        {"gather", [](const Ours &o) { return impel_gather(nullptr, o.p, o.c, o.x); },
         [](Theirs &t) { thrust::gather(device, t.p, t.p + t.n, t.c, t.x); }},
        {"gather_if",
         [](const Ours &o) { return impel_gather_if(nullptr, o.p, o.a, o.c, o.x, is_low); },
         [](Theirs &t) { thrust::gather_if(device, t.p, t.p + t.n, t.a, t.c, t.x, IsLow{}); }},
        {"scatter", [](const Ours &o) { return impel_scatter(nullptr, o.c, o.p, o.x); },
         [](Theirs &t) { thrust::scatter(device, t.c, t.c + t.n, t.p, t.x); }},
        {"scatter_if",
         [](const Ours &o) { return impel_scatter_if(nullptr, o.c, o.p, o.a, o.x, is_low); },
         [](Theirs &t) { thrust::scatter_if(device, t.c, t.c + t.n, t.p, t.a, t.x, IsLow{}); }},
        {"reverse", [](const Ours &o) { return impel_reverse(nullptr, o.c); },
         [](Theirs &t) { thrust::reverse(device, t.c, t.c + t.n); }},
        {"reverse_copy", [](const Ours &o) { return impel_reverse_copy(nullptr, o.c, o.x); },
         [](Theirs &t) { thrust::reverse_copy(device, t.c, t.c + t.n, t.x); }},
        {"shuffle", [](const Ours &o) { return impel_shuffle(nullptr, o.a, 1); },
         [](Theirs &t) {
             thrust::shuffle(device, t.a, t.a + t.n, thrust::default_random_engine());
         },
         true, forget_order},
        {"shuffle_copy", [](const Ours &o) { return impel_shuffle_copy(nullptr, o.a, o.x, 1); },
         [](Theirs &t) {
             thrust::shuffle_copy(device, t.a, t.a + t.n, t.x, thrust::default_random_engine());
         },
         true, forget_order},
    };
}
