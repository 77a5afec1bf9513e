// The plain loops that Impel's single passes replace. Where a branch on the data could be costly,
// there is a form with it and one without.
#include "../matrix/tiles.h"
#include "forms.h"

#include <algorithm>
#include <cmath>

namespace
{

template <class T, class Function> void offer_transform(Job &job, Function function)
{
    offer<T>(job, "loop", [=](auto d) {
        for (size_t i = 0; i < d.n; i++)
            d.x[i] = function(d.in[i]);
    });
}

const Peer transform("transform", AllTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    if (job.row.op == Op::built_in)
        offer_transform<T>(job, Negate{});
    else if (job.row.op == Op::user)
        offer_transform<T>(job, Affine{});
    else
        offer_transform<T>(job, ThreeRounds{});
});

const Peer gather("gather", AllTypes{}, [](auto element, Job &job) {
    offer<decltype(element)>(job, "loop", [](auto d) {
        for (size_t i = 0; i < d.n; i++)
            d.x[i] = d.in[d.b[i]];
    });
});

const Peer scatter("scatter", SomeTypes{}, [](auto element, Job &job) {
    offer<decltype(element)>(job, "loop", [](auto d) {
        for (size_t i = 0; i < d.n; i++)
            d.x[d.b[i]] = d.in[i];
    });
});

template <class T> T sum(const T *in, size_t begin, size_t end)
{
    T total{};
    for (size_t i = begin; i < end; i++)
        total = T(total + in[i]);
    return total;
}

template <class T> void running_sums(const T *in, T *out, size_t begin, size_t end)
{
    T total{};
    for (size_t i = begin; i < end; i++)
        out[i] = total = T(total + in[i]);
}

const Peer reduce("reduce", AllTypes{}, [](auto element, Job &job) {
    offer<decltype(element)>(job, "loop", [](auto d) { *d.total = sum(d.in, 0, d.n); });
});

const Peer inclusive_scan("inclusive_scan", AllTypes{}, [](auto element, Job &job) {
    offer<decltype(element)>(job, "loop", [](auto d) { running_sums(d.in, d.x, 0, d.n); });
});

const Peer exclusive_scan("exclusive_scan", TypeList<u32>{}, [](auto element, Job &job) {
    offer<decltype(element)>(job, "loop", [](auto d) {
        decltype(element) total{};
        for (size_t i = 0; i < d.n; i++) {
            const auto addend = d.in[i];
            d.x[i] = total;
            total += addend;
        }
    });
});

// Calls visit(segment, begin, end) for each segment. Equal ones need no offsets.
template <class T, class Visit> void offer_on_segments(Job &job, Visit visit)
{
    if (job.row.spread == Spread::equal)
        offer<T>(job, "loop", [=, length = size_t{job.row.length}](auto d) {
            for (size_t s = 0; s < d.segments; s++)
                visit(d, s, s * length, (s + 1) * length);
        });
    else
        offer<T>(job, "loop", [=](auto d) {
            for (size_t s = 0; s < d.segments; s++)
                visit(d, s, d.offsets[s], d.offsets[s + 1]);
        });
}

const Peer segmented_reduce("segmented_reduce", RowTypes{}, [](auto element, Job &job) {
    offer_on_segments<decltype(element)>(
        job, [](auto d, size_t s, size_t begin, size_t end) { d.x[s] = sum(d.in, begin, end); });
});

const Peer segmented_scan("segmented_scan", RowTypes{}, [](auto element, Job &job) {
    offer_on_segments<decltype(element)>(
        job, [](auto d, size_t, size_t begin, size_t end) { running_sums(d.in, d.x, begin, end); });
});

const Peer reduce_columns("reduce_columns", TypeList<f32>{}, [](auto element, Job &job) {
    offer<decltype(element)>(job, "loop", [columns = size_t{job.row.length}](auto d) {
        std::fill_n(d.x, columns, 0);
        for (size_t row = 0; row < d.segments; row++)
            for (size_t column = 0; column < columns; column++)
                d.x[column] += d.in[row * columns + column];
    });
});

const Peer scan_columns("scan_columns", TypeList<f32>{}, [](auto element, Job &job) {
    offer<decltype(element)>(job, "loop", [columns = size_t{job.row.length}](auto d) {
        std::copy_n(d.in, columns, d.x);
        for (size_t i = columns; i < d.n; i++)
            d.x[i] = d.x[i - columns] + d.in[i];
    });
});

using BinPairs = TypeList<Keyed<u32, u32>, Keyed<u32, f32>, Keyed<u32, s16>>;

const Peer reduce_by_index("reduce_by_index", BinPairs{}, [](auto keyed, Job &job) {
    using V = typename decltype(keyed)::Value;
    offer<u32, V>(job, "loop", [bins = job.row.bins](auto d) {
        std::fill_n(d.y, bins, V{});
        for (size_t i = 0; i < d.n; i++)
            if (d.in[i] < bins)
                d.y[d.in[i]] = d.y[d.in[i]] + d.b[i];
    });
});

const Peer segmented_min("segmented_min_element", TypeList<f32>{}, [](auto element, Job &job) {
    offer_on_segments<decltype(element)>(job, [](auto d, size_t s, size_t begin, size_t end) {
        size_t at = begin;
        decltype(element) least = INFINITY;
        for (size_t i = begin; i < end; i++) {
            if (d.in[i] < least) {
                least = d.in[i];
                at = i;
            }
        }
        d.y[s] = uint32_t(at - begin);
    });
});

// `value` if `keep` holds, and otherwise zero. A compiler makes a branch of the plain way to say
// so.
template <class V> V or_zero(bool keep, const V &value)
{
    const V both[] = {V{}, value};
    if constexpr (std::is_integral_v<V>)
        return V(value & -V(keep));
    else
        return both[keep];
}

// Sums addend(i) over each run of keys.
template <class K, class V, class Addend> void offer_run_sums(Job &job, Addend addend)
{
    offer<K, V>(job, "loop", [=](auto d) {
        uint32_t runs = 0;
        for (size_t i = 0; i < d.n; runs++) {
            const K key = d.in[i];
            V total{};
            for (; i < d.n && d.in[i] == key; i++)
                total = V(total + addend(d, i));
            d.x[runs] = key;
            d.y[runs] = total;
        }
        *d.index = runs;
    });
    offer<K, V>(job, "loop/branchless", [=](auto d) {
        size_t run = 0;
        V total{};
        K previous = d.in[0];
        for (size_t i = 0; i < d.n; i++) {
            const bool same = d.in[i] == previous;
            run += !same;
            d.x[run] = previous = d.in[i];
            d.y[run] = total = V(or_zero(same, total) + addend(d, i));
        }
        *d.index = uint32_t(run + 1);
    });
}

const Peer reduce_by_key("reduce_by_key", RunPairs{}, [](auto keyed, Job &job) {
    offer_run_sums<typename decltype(keyed)::Key, typename decltype(keyed)::Value>(
        job, [](auto d, size_t i) { return d.b[i]; });
});

const Peer run_length_encode("run_length_encode", SomeTypes{}, [](auto element, Job &job) {
    offer_run_sums<decltype(element), uint32_t>(job, [](auto, size_t) { return 1U; });
});

template <bool inclusive, class K, class V> void offer_scan_by_key(Job &job, Keyed<K, V> /*types*/)
{
    const auto scan = [](auto restart) {
        return [=](auto d) {
            V total{};
            K previous = d.in[0];
            for (size_t i = 0; i < d.n; i++) {
                const V before = restart(d.in[i] == previous, total);
                previous = d.in[i];
                total = V(before + d.b[i]);
                d.y[i] = inclusive ? total : before;
            }
        };
    };
    offer<K, V>(job, "loop", scan([](bool same, const V &total) { return same ? total : V{}; }));
    offer<K, V>(job, "loop/branchless",
                scan([](bool same, const V &total) { return or_zero(same, total); }));
}

const Peer inclusive_by_key("inclusive_scan_by_key", RunPairs{},
                            [](auto keyed, Job &job) { offer_scan_by_key<true>(job, keyed); });

const Peer exclusive_by_key("exclusive_scan_by_key", SomePairs{},
                            [](auto keyed, Job &job) { offer_scan_by_key<false>(job, keyed); });

const Peer run_length_decode("run_length_decode", SomeTypes{}, [](auto element, Job &job) {
    offer<decltype(element)>(job, "loop", [](auto d) {
        auto *out = d.x;
        for (size_t run = 0; run < d.segments; run++)
            out = std::fill_n(out, d.b[run], d.in[run]);
    });
});

const Peer count_if("count_if", SomeTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    offer<T>(job, "loop", [accept = predicate<T>(job)](auto d) {
        uint32_t count = 0;
        for (size_t i = 0; i < d.n; i++)
            count += accept(d.in[i]);
        *d.index = count;
    });
});

const Peer find_if("find_if", AllTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    offer<T>(job, "loop", [accept = predicate<T>(job)](auto d) {
        *d.index = uint32_t(std::find_if(d.in, d.in + d.n, accept) - d.in);
    });
});

const Peer copy_if("copy_if", AllTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    offer<T>(job, "loop", [pivot = predicate<T>(job)](auto d) {
        const Below<T> accept = pivot;
        size_t kept = 0;
        for (size_t i = 0; i < d.n; i++)
            if (accept(d.in[i]))
                d.x[kept++] = d.in[i];
        *d.index = uint32_t(kept);
    });
    offer<T>(job, "loop/branchless", [pivot = predicate<T>(job)](auto d) {
        const Below<T> accept = pivot;
        size_t kept = 0;
        for (size_t i = 0; i < d.n; i++) {
            const T candidate = d.in[i];
            d.x[kept] = candidate;
            kept += accept(candidate);
        }
        *d.index = uint32_t(kept);
    });
});

const Peer partition("partition", SomeTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    const bool in_place = job.row.in_place;
    T *const others = in_place ? job.spare<T>(job.n + 1) : job.y;
    const auto offer_split = [&](const char *name, auto place) {
        offer<T>(job, name, [=, pivot = predicate<T>(job)](auto d) {
            const Below<T> accept = pivot;
            T *accepted = d.x;
            T *rejected = others;
            for (size_t i = 0; i < d.n; i++)
                place(d.in[i], accept(d.in[i]), accepted, rejected);
            if (in_place)
                std::copy(others, rejected, accepted);
            *d.index = uint32_t(accepted - d.x);
        });
    };
    offer_split("loop", [](T candidate, bool passes, T *&accepted, T *&rejected) {
        *(passes ? accepted++ : rejected++) = candidate;
    });
    offer_split("loop/branchless", [](T candidate, bool passes, T *&accepted, T *&rejected) {
        *accepted = *rejected = candidate;
        accepted += passes;
        rejected += !passes;
    });
});

const Peer unique("unique", SomeTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    offer<T>(job, "loop", [](auto d) {
        size_t kept = 1;
        T previous = d.x[0] = d.in[0];
        for (size_t i = 1; i < d.n; i++)
            if (!(d.in[i] == previous))
                d.x[kept++] = previous = d.in[i];
        *d.index = uint32_t(kept);
    });
    offer<T>(job, "loop/branchless", [](auto d) {
        size_t kept = 1;
        T previous = d.x[0] = d.in[0];
        for (size_t i = 1; i < d.n; i++) {
            const T candidate = d.in[i];
            d.x[kept] = candidate;
            kept += !(candidate == previous);
            previous = candidate;
        }
        *d.index = uint32_t(kept);
    });
});

const Peer histogram_even("histogram_even", Numbers{}, [](auto element, Job &job) {
    using T = decltype(element);
    offer<T>(job, "loop", [&job](auto d) {
        const uint32_t bins = job.row.bins;
        const uint32_t shift = std::ilogb(job.bin_width);
        const auto upper = decltype(+element)(uint64_t{bins} * job.bin_width);
        std::fill_n(d.y, bins, 0);
        for (size_t i = 0; i < d.n; i++) {
            const auto sample = +d.in[i];
            if (!(sample < decltype(sample){}) && sample < upper)
                d.y[uint32_t(sample) >> shift]++;
        }
    });
});

const Peer stencil("stencil", TypeList<f32>{}, [](auto, Job &job) {
    offer<f32>(job, "loop", [width = size_t{job.row.length}](auto d) {
        for (size_t y = 1; y + 1 < d.segments; y++)
            for (size_t i = y * width + 1; i + 1 < (y + 1) * width; i++)
                d.x[i] =
                    SMOOTHED(d.in[i], d.in[i - 1], d.in[i + 1], d.in[i - width], d.in[i + width]);
    });
});

const Peer transpose("transpose", TypeList<f32>{}, [](auto, Job &job) {
    const size_t width = job.row.length;
    offer<f32>(job, "loop/reads_in_order", [=](auto d) {
        for (size_t y = 0; y < d.segments; y++)
            for (size_t x = 0; x < width; x++)
                d.x[x * d.segments + y] = d.in[y * width + x];
    });
    offer<f32>(job, "loop/writes_in_order", [=](auto d) {
        for (size_t x = 0; x < width; x++)
            for (size_t y = 0; y < d.segments; y++)
                d.x[x * d.segments + y] = d.in[y * width + x];
    });
});

} // namespace
