// The plain loops, and the standard library's serial algorithms, for the rows that compare
// elements.
#include "forms.h"

#include <algorithm>

namespace
{

const Peer min_element("min_element", AllTypes{}, [](auto element, Job &job) {
    offer<decltype(element)>(job, "loop", [](auto d) {
        auto least = d.in[0];
        size_t at = 0;
        for (size_t i = 1; i < d.n; i++) {
            if (d.in[i] < least) {
                least = d.in[i];
                at = i;
            }
        }
        d.index[0] = uint32_t(at);
    });
});

const Peer minmax_element("minmax_element", SomeTypes{}, [](auto element, Job &job) {
    offer<decltype(element)>(job, "loop", [](auto d) {
        auto least = d.in[0];
        auto greatest = least;
        size_t least_at = 0;
        size_t greatest_at = 0;
        for (size_t i = 1; i < d.n; i++) {
            if (d.in[i] < least) {
                least = d.in[i];
                least_at = i;
            } else if (greatest < d.in[i]) {
                greatest = d.in[i];
                greatest_at = i;
            }
        }
        d.index[0] = uint32_t(least_at);
        d.index[1] = uint32_t(greatest_at);
    });
});

// Calls move(from, to) for each element of a merge of the two parts of `d.in`.
template <bool branchless, class Data, class Less, class Move>
void merge_parts(Data d, size_t split, Less less, Move move)
{
    size_t i = 0;
    size_t j = split;
    size_t to = 0;
    while (i < split && j < d.n) {
        const bool second = less(d.in[j], d.in[i]);
        if constexpr (branchless) {
            move(d, i + ((j - i) & -size_t(second)), to++);
            i += !second;
            j += second;
        } else if (second) {
            move(d, j++, to++);
        } else {
            move(d, i++, to++);
        }
    }
    while (i < split)
        move(d, i++, to++);
    while (j < d.n)
        move(d, j++, to++);
}

template <class K, class V, class Less, class Move> void offer_merge(Job &job, Less less, Move move)
{
    const size_t split = job.split;
    offer<K, V>(job, "loop", [=](auto d) { merge_parts<false>(d, split, less, move); });
    offer<K, V>(job, "loop/branchless", [=](auto d) { merge_parts<true>(d, split, less, move); });
}

const Peer merge("merge", AllTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    with_order<T>(job, [&](auto less) {
        offer_merge<T, u32>(job, less,
                            [](auto d, size_t from, size_t to) { d.x[to] = d.in[from]; });
    });
});

const Peer merge_by_key("merge_by_key", SomePairs{}, [](auto keyed, Job &job) {
    offer_merge<typename decltype(keyed)::Key, typename decltype(keyed)::Value>(
        job, std::less<>{}, [](auto d, size_t from, size_t to) {
            d.x[to] = d.in[from];
            d.y[to] = d.b[from];
        });
});

// The flags say which elements a set operation keeps: those that only the first part has, those
// that both have, and those that only the second has. `standard` is the library's equal.
template <bool first, bool both, bool second, class Standard> auto set_forms(Standard standard)
{
    return [=](auto element, Job &job) {
        using T = decltype(element);
        const size_t split = job.split;
        offer<T>(job, "loop", [=](auto d) {
            *d.index = uint32_t(standard(d.in, d.in + split, d.in + split, d.in + d.n, d.x) - d.x);
        });
        offer<T>(job, "loop/branchless", [=](auto d) {
            const size_t end = split;
            size_t i = 0;
            size_t j = end;
            T *out = d.x;
            while (i < end && j < d.n) {
                const bool less = d.in[i] < d.in[j];
                const bool greater = d.in[j] < d.in[i];
                *out = d.in[i + ((j - i) & -size_t(greater))];
                out += first * less + second * greater + both * (less == greater);
                i += !greater;
                j += !less;
            }
            out = std::copy(d.in + (first ? i : end), d.in + end, out);
            out = std::copy(d.in + (second ? j : d.n), d.in + d.n, out);
            *d.index = uint32_t(out - d.x);
        });
    };
}

const Peer set_union("set_union", SomeTypes{}, set_forms<true, true, true>([](auto... all) {
                         return std::set_union(all...);
                     }));
const Peer set_intersection("set_intersection", TypeList<u32>{},
                            set_forms<false, true, false>([](auto... all) {
                                return std::set_intersection(all...);
                            }));
const Peer set_difference("set_difference", TypeList<u32>{},
                          set_forms<true, false, false>([](auto... all) {
                              return std::set_difference(all...);
                          }));
const Peer set_symmetric_difference("set_symmetric_difference", TypeList<u32>{},
                                    set_forms<true, false, true>([](auto... all) {
                                        return std::set_symmetric_difference(all...);
                                    }));

// How many of the elements, of which there is at least one, come `before`. It does not branch.
template <class T, class Before> size_t count_before(const T *sorted, size_t count, Before before)
{
    size_t low = 0;
    for (; count > 1; count -= count / 2)
        low += count / 2 & -size_t(before(sorted[low + count / 2 - 1]));
    return low + before(sorted[low]);
}

const Peer lower_bound("lower_bound", AllTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    const size_t haystack = job.haystack;
    offer<T, u32, T>(job, "loop", [=](auto d) {
        for (size_t i = 0; i < d.n; i++)
            d.y[i] = uint32_t(std::lower_bound(d.in, d.in + haystack, d.b[i]) - d.in);
    });
    offer<T, u32, T>(job, "loop/branchless", [=](auto d) {
        for (size_t i = 0; i < d.n; i++)
            d.y[i] = count_before(d.in, haystack, [needle = d.b[i]](T x) { return x < needle; });
    });
    if (job.row.keys == Keys::sorted)
        offer<T, u32, T>(job, "loop/sorted_needles", [=](auto d) {
            for (size_t i = 0, at = 0; i < d.n; i++) {
                while (at < haystack && d.in[at] < d.b[i])
                    at++;
                d.y[i] = uint32_t(at);
            }
        });
});

const Peer histogram_range("histogram_range", TypeList<f32>{}, [](auto element, Job &job) {
    using T = decltype(element);
    offer<T, u32, T>(job, "loop", [bins = size_t{job.row.bins}](auto d) {
        std::fill_n(d.y, bins, 0);
        for (size_t i = 0; i < d.n; i++) {
            const auto is_reached = [sample = d.in[i]](T edge) { return edge <= sample; };
            const size_t bin = count_before(d.b, bins + 1, is_reached) - 1;
            if (bin < bins)
                d.y[bin]++;
        }
    });
});

// vqsort has no form for bytes, and counting them beats any sort that compares.
const Peer sort_bytes("sort", TypeList<u8>{}, [](u8, Job &job) {
    if (job.row.op == Op::built_in)
        offer<u8>(job, "loop/counting", [](auto d) {
            uint32_t counts[256] = {};
            for (size_t i = 0; i < d.n; i++)
                counts[d.x[i]]++;
            u8 *out = d.x;
            for (uint32_t byte = 0; byte < 256; byte++)
                out = std::fill_n(out, counts[byte], u8(byte));
        });
});

template <class T> void sort_each(T *data, const uint32_t *offsets, size_t segments)
{
    for (size_t s = 0; s < segments; s++)
        std::sort(data + offsets[s], data + offsets[s + 1]);
}

const Peer segmented_sort("segmented_sort", RowSortTypes{}, [](auto element, Job &job) {
    offer<decltype(element)>(job, "loop", [](auto d) { sort_each(d.x, d.offsets, d.segments); });
});

const Peer by_key("segmented_sort_by_key", TypeList<Keyed<f32, u32>>{}, [](auto, Job &job) {
    offer_on_pairs<f32, u32>(job, "loop",
                             [&job](auto *pairs) { sort_each(pairs, job.offsets, job.segments); });
});

// Keeps the least k of element(0) to element(n - 1) in `kept`, which has room for `room` > k. When
// that is full, selection cuts it back to k, and sets a new bar for the elements to come.
template <class T, class Element>
void keep_least(size_t n, size_t k, T *kept, size_t room, Element element)
{
    size_t count = 0;
    for (; count < k; count++)
        kept[count] = element(count);
    T bar = *std::max_element(kept, kept + k);
    for (size_t i = k; i < n; i++) {
        if (element(i) < bar) {
            kept[count++] = element(i);
            if (count == room) {
                std::nth_element(kept, kept + k - 1, kept + room);
                bar = kept[k - 1];
                count = k;
            }
        }
    }
    std::nth_element(kept, kept + k - 1, kept + count);
    std::sort(kept, kept + k);
}

size_t room_for(size_t k)
{
    return 2 * k + 1024;
}

const Peer top_k("top_k", Numbers{}, [](auto element, Job &job) {
    using T = decltype(element);
    const size_t k = job.row.k;
    offer<T>(job, "loop/heap",
             [=](auto d) { std::partial_sort_copy(d.in, d.in + d.n, d.x, d.x + k); });
    offer<T>(job, "loop/select", [=, kept = job.spare<T>(room_for(k))](auto d) {
        keep_least(d.n, k, kept, room_for(k), [=](size_t i) { return d.in[i]; });
        std::copy_n(kept, k, d.x);
    });
});

const Peer nth_element("nth_element", Numbers{}, [](auto element, Job &job) {
    offer<decltype(element)>(job, "loop",
                             [](auto d) { std::nth_element(d.x, d.x + d.n / 2, d.x + d.n); });
});

const Peer segmented_top_k("segmented_top_k", TypeList<f32>{}, [](auto element, Job &job) {
    using T = decltype(element);
    const size_t k = job.row.k;
    offer<T>(job, "loop/heap", [=](auto d) {
        for (size_t s = 0; s < d.segments; s++)
            std::partial_sort_copy(d.in + d.offsets[s], d.in + d.offsets[s + 1], d.x + s * k,
                                   d.x + (s + 1) * k);
    });
    offer<T>(job, "loop/select", [=, kept = job.spare<T>(room_for(k))](auto d) {
        for (size_t s = 0; s < d.segments; s++) {
            const T *in = d.in + d.offsets[s];
            const size_t length = d.offsets[s + 1] - d.offsets[s];
            const size_t taken = std::min(k, length);
            if (taken > 0)
                keep_least(length, taken, kept, room_for(k), [=](size_t i) { return in[i]; });
            std::copy_n(kept, taken, d.x + s * k);
        }
    });
});

const Peer top_k_by_key("top_k_by_key", TypeList<Keyed<f32, u32>>{}, [](auto, Job &job) {
    using Pair = KeyAndValue<f32, u32>;
    const size_t k = job.row.k;
    offer<f32, u32>(job, "loop/select", [=, kept = job.spare<Pair>(room_for(k))](auto d) {
        keep_least(d.n, k, kept, room_for(k), [=](size_t i) { return Pair{d.in[i], d.b[i]}; });
        for (size_t i = 0; i < k; i++) {
            d.x[i] = kept[i].key;
            d.y[i] = kept[i].value;
        }
    });
});

} // namespace
