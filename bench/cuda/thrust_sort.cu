// Thrust's sorts.
#include "thrust_policy.h"

#include <thrust/sort.h>

void with_thrust::sort(Job &job)
{
    thrust::sort(policy(job), job.x, job.x + job.n);
}

void with_thrust::sort_u64(Job &job)
{
    uint64_t *keys = reinterpret_cast<uint64_t *>(job.x);
    thrust::sort(policy(job), keys, keys + job.n);
}

void with_thrust::sort_by_key(Job &job)
{
    thrust::stable_sort_by_key(policy(job), job.x, job.x + job.n, job.y);
}

void with_thrust::sort_comparator(Job &job)
{
    thrust::sort(policy(job), job.x, job.x + job.n, Before{});
}
