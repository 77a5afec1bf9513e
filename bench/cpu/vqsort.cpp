// Highway's vectorised quicksort, which has one thread and is not stable.
#include "peer.h"

#include <hwy/contrib/sort/vqsort.h>
#include <hwy/highway.h>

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

// Highway picks its code at run time. It calls AVX-512 "AVX3".
std::string form()
{
    return "Highway " + std::to_string(HWY_MAJOR) + "." + std::to_string(HWY_MINOR) + "." +
           std::to_string(HWY_PATCH) + ", whose best target here is " +
           hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
}

const Peer peer("vqsort", form(),
                {{"u32", sort<uint32_t>},
                 {"f32", sort<float>},
                 {"u64", sort<uint64_t>},
                 {"pairs", sort_pairs}});

} // namespace
