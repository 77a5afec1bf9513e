// Plain loops, with one slice of the array for each OpenMP thread. For a selection or a scan they
// are far ahead of the parallel libraries.
#include "forms.h"

#include <omp.h>

namespace
{

// Offers two passes over each slice. The first gives summarise(arrays, begin, end). The second is
// finish(arrays, begin, end, before, own), with the sum of the earlier slices' summaries and its
// own.
template <class T, class Summary, class Summarise, class Finish>
void offer_two_passes(Job &job, Summarise summarise, Finish finish)
{
    if (job.threads == 1)
        return;
    Summary *summaries = job.spare<Summary>(job.threads);
    offer<T>(job, "openmp", [=, threads = job.threads](auto d) {
#pragma omp parallel num_threads(threads)
        {
            const size_t slice = omp_get_thread_num();
            const size_t begin = d.n * slice / omp_get_num_threads();
            const size_t end = d.n * (slice + 1) / omp_get_num_threads();
            summaries[slice] = summarise(d, begin, end);
#pragma omp barrier
            Summary before{};
            for (size_t earlier = 0; earlier < slice; earlier++)
                before = Summary(before + summaries[earlier]);
            finish(d, begin, end, before, summaries[slice]);
        }
    }).threaded = true;
}

const auto sum = [](auto d, size_t begin, size_t end) {
    std::remove_reference_t<decltype(*d.x)> total{};
    for (size_t i = begin; i < end; i++)
        total = total + d.in[i];
    return total;
};

const Peer reduce("reduce", AllTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    offer_two_passes<T, T>(job, sum, [](auto d, size_t, size_t end, T before, T own) {
        if (end == d.n)
            *d.total = T(before + own);
    });
});

const Peer scan("inclusive_scan", AllTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    offer_two_passes<T, T>(job, sum, [](auto d, size_t begin, size_t end, T total, T) {
        for (size_t i = begin; i < end; i++)
            d.x[i] = total = T(total + d.in[i]);
    });
});

const Peer copy_if("copy_if", AllTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    const Below<T> pivot = predicate<T>(job);
    const auto count = [pivot](auto d, size_t begin, size_t end) {
        uint32_t passing = 0;
        for (size_t i = begin; i < end; i++)
            passing += pivot(d.in[i]);
        return passing;
    };
    // It does not branch on the data, and it stops before it could write in the next slice's place.
    const auto pack = [pivot](auto d, size_t begin, size_t end, uint32_t before, uint32_t own) {
        const Below<T> accept = pivot;
        T *out = d.x + before;
        for (const T *in = d.in + begin, *full = out + own; out != full; in++) {
            const T candidate = *in;
            *out = candidate;
            out += accept(candidate);
        }
        if (end == d.n)
            *d.index = before + own;
    };
    if (!job.row.in_place)
        offer_two_passes<T, uint32_t>(job, count, pack);
});

} // namespace
