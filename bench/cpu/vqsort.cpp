// Highway's vectorised quicksort, which has one thread and is not stable.
#include "../matrix/matrix.h"
#include "forms.h"

// Without this, the headers of Highway 1.0 do not compile for Ice Lake or later processors.
#define HWY_WANT_AVX3_DL

#include <hwy/contrib/sort/vqsort.h>
#include <hwy/highway.h>

#include <algorithm>

namespace
{

// Highway picks its code at run time. It calls AVX-512 "AVX3". The lowest bit is the best target.
const PeerNote note("vqsort: Highway " + std::to_string(HWY_MAJOR) + "." +
                    std::to_string(HWY_MINOR) + "." + std::to_string(HWY_PATCH) +
                    ", for which this processor is " +
                    hwy::TargetName(hwy::SupportedTargets() & -hwy::SupportedTargets()));

template <class T> void vqsort(T *data, size_t count)
{
    static const hwy::Sorter sorter;
    sorter(data, count, hwy::SortAscending());
}

template <class T> void vqsort_each(T *data, const uint32_t *offsets, size_t segments)
{
    for (size_t s = 0; s < segments; s++)
        vqsort(data + offsets[s], offsets[s + 1] - offsets[s]);
}

// It cannot take a user's order.
const Peer numbers("sort", TypeList<i16, u32, u64, f32, f64>{}, [](auto element, Job &job) {
    if (job.row.op != Op::user)
        offer<decltype(element)>(job, "vqsort", [](auto d) { vqsort(d.x, d.n); });
});

// Debian 12's Highway has no selection.
#if HWY_MAJOR > 1 || HWY_MINOR >= 2
const Peer median("nth_element", TypeList<i16, u32, u64, f32, f64>{}, [](auto element, Job &job) {
    if (job.row.op != Op::user)
        offer<decltype(element)>(job, "vqselect", [](auto d) {
            hwy::VQSelect(d.x, d.n, d.n / 2, hwy::SortAscending());
        });
});
#endif

// Sorts structs of two fields as one wide key. That has its high half last, and the peer is not
// charged for swapping them.
template <class Wide, class T> void offer_as(Job &job)
{
    const Step swap_fields = [d = Arrays<T>(job)] {
        for (size_t i = 0; i < d.n; i++)
            std::swap(d.x[i].field[0], d.x[i].field[1]);
    };
    Form &form = offer<Wide>(job, "vqsort", [](auto d) { vqsort(d.x, d.n); });
    form.prepare = form.tidy = swap_fields;
}

const Peer narrow_structs("sort", TypeList<s8>{}, [](s8, Job &job) { offer_as<u64, s8>(job); });

const Peer wide_structs("sort", TypeList<s16>{}, [](s16, Job &job) {
    if (job.row.op == Op::built_in)
        offer_as<hwy::uint128_t, s16>(job);
    else if (job.row.op == Op::by_key)
        offer_as<hwy::K64V64, s16>(job);
});

// Float keys go as unsigned integers in the same order, again free of charge.
void add_float_conversion(const Job &job, Form &form)
{
    const Arrays<u32> d(job);
    const auto flip = [d](uint32_t negative_sign) {
        for (size_t i = 0; i < d.n; i++)
            d.x[i] ^= d.x[i] >> 31 == negative_sign ? 0xffffffff : 0x80000000;
    };
    form.prepare = [=, join = form.prepare] {
        flip(1);
        join();
    };
    form.tidy = [=, part = form.tidy] {
        part();
        flip(0);
    };
}

const Peer narrow_pairs("sort_by_key", TypeList<Keyed<u32, u32>, Keyed<f32, u32>>{},
                        [](auto keyed, Job &job) {
                            Form &form = offer_on_pairs<u32, u32, hwy::K32V32>(
                                job, "vqsort",
                                [n = job.n](hwy::K32V32 *pairs) { vqsort(pairs, n); });
                            if (std::is_floating_point_v<typename decltype(keyed)::Key>)
                                add_float_conversion(job, form);
                        });

const Peer wide_pairs("sort_by_key", TypeList<Keyed<u64, u32>, Keyed<u64, u64>>{},
                      [](auto keyed, Job &job) {
                          offer_on_pairs<u64, typename decltype(keyed)::Value, hwy::K64V64>(
                              job, "vqsort", [n = job.n](hwy::K64V64 *pairs) { vqsort(pairs, n); });
                      });

// The first column is the high half of a 64-bit key.
const Peer zip("sort_zip", TypeList<Keyed<u32, u32>>{}, [](auto, Job &job) {
    offer_on_pairs<u32, u32, hwy::K32V32>(job, "vqsort", [n = job.n](hwy::K32V32 *pairs) {
        vqsort(reinterpret_cast<u64 *>(pairs), n);
    });
});

const Peer segments("segmented_sort", RowSortTypes{}, [](auto element, Job &job) {
    offer<decltype(element)>(job, "vqsort",
                             [](auto d) { vqsort_each(d.x, d.offsets, d.segments); });
});

const Peer top_k("segmented_top_k", TypeList<f32>{}, [](auto element, Job &job) {
    using T = decltype(element);
    offer<T>(job, "vqsort", [k = size_t{job.row.k}, sorted = job.spare<T>(job.n)](auto d) {
        for (size_t s = 0; s < d.segments; s++) {
            const size_t length = d.offsets[s + 1] - d.offsets[s];
            std::copy_n(d.in + d.offsets[s], length, sorted);
            vqsort(sorted, length);
            std::copy_n(sorted, std::min(k, length), d.x + s * k);
        }
    });
});

const Peer by_key("segmented_sort_by_key", TypeList<Keyed<f32, u32>>{}, [](auto, Job &job) {
    const auto sort = [&job](hwy::K32V32 *pairs) { vqsort_each(pairs, job.offsets, job.segments); };
    add_float_conversion(job, offer_on_pairs<u32, u32, hwy::K32V32>(job, "vqsort", sort));
});

} // namespace
