// IPS4o, a samplesort that works in place, takes any order and any number of threads, and is not
// stable.
#include "forms.h"

#include <ips4o.hpp>

#include <memory>

namespace
{

// The sorter's buffers are allocated now, outside the timing. With one thread it is the sequential
// algorithm.
template <class T, class Less> auto sort_on_threads(const Job &job, Less less)
{
    using Config = ips4o::ExtendedConfig<T *, Less, ips4o::Config<>>;
    const auto sorter = std::make_shared<ips4o::ParallelSorter<Config>>(
        less, ips4o::DefaultThreadPool(int(job.threads)));
    return [sorter, n = job.n](T *data) { (*sorter)(data, data + n); };
}

const Peer sort("sort", SortTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    with_order<T>(job, [&](auto less) {
        const auto sort_all = sort_on_threads<T>(job, less);
        offer<T>(job, "ips4o", [=](auto d) { sort_all(d.x); }).threaded = true;
    });
});

const Peer sort_by_key("sort_by_key", SortPairs{}, [](auto keyed, Job &job) {
    using K = typename decltype(keyed)::Key;
    using V = typename decltype(keyed)::Value;
    const auto sort_all = sort_on_threads<KeyAndValue<K, V>>(job, std::less<>{});
    offer_on_pairs<K, V>(job, "ips4o", sort_all).threaded = true;
});

struct ByBothColumns {
    bool operator()(const KeyAndValue<u32, u32> &a, const KeyAndValue<u32, u32> &b) const
    {
        return (u64{a.key} << 32 | a.value) < (u64{b.key} << 32 | b.value);
    }
};

const Peer sort_zip("sort_zip", TypeList<Keyed<u32, u32>>{}, [](auto, Job &job) {
    const auto sort_all = sort_on_threads<KeyAndValue<u32, u32>>(job, ByBothColumns{});
    offer_on_pairs<u32, u32>(job, "ips4o", sort_all).threaded = true;
});

} // namespace
