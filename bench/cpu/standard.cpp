// The C++ standard library's parallel algorithms.
#include "peer.h"

#include <algorithm>
#include <execution>
#include <numeric>

namespace
{

using std::execution::par;

void reduce(Job &job)
{
    job.scalar = std::reduce(par, job.input, job.input + job.n);
}

void scan(Job &job)
{
    std::inclusive_scan(par, job.input, job.input + job.n, job.out<uint32_t>());
}

void copy_if(Job &job)
{
    uint32_t *out = job.out<uint32_t>();
    job.scalar = std::copy_if(par, job.input, job.input + job.n, out, odd) - out;
}

const Peer peer("std::par", as_compiled,
                {{"reduce", reduce}, {"inclusive_scan", scan}, {"copy_if", copy_if}});

} // namespace
