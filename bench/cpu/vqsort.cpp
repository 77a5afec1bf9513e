// Highway's vectorised quicksort, which has one thread and is not stable.
#include "peer.h"

#include <hwy/contrib/sort/vqsort.h>

namespace
{

const hwy::Sorter sorter;

template <class T> void sort(Job &job)
{
    sorter(job.out<T>(), job.n, hwy::SortAscending());
}

void sort_pairs(Job &job)
{
    sorter(reinterpret_cast<hwy::K32V32 *>(job.pairs), job.n, hwy::SortAscending());
    job.in_pairs = true;
}

const Peer peer("vqsort", {{"u32", sort<uint32_t>},
                           {"f32", sort<float>},
                           {"u64", sort<uint64_t>},
                           {"pairs", sort_pairs}});

} // namespace
