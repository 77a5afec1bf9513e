// Thrust's forms of the rows that read their input once.
#include "thrust_policy.h"

#include <thrust/copy.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/merge.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/transform.h>

void with_thrust::transform(Job &job)
{
    thrust::transform(policy(job), job.a, job.a + job.n, job.x, Affine{});
}

void with_thrust::reduce(Job &job)
{
    job.returned = thrust::reduce(policy(job), job.a, job.a + job.n);
}

void with_thrust::scan(Job &job)
{
    thrust::inclusive_scan(policy(job), job.a, job.a + job.n, job.x);
}

void with_thrust::copy_if(Job &job)
{
    job.returned = thrust::copy_if(policy(job), job.a, job.a + job.n, job.x, IsOdd{}) - job.x;
}

void with_thrust::merge(Job &job)
{
    thrust::merge(policy(job), job.a, job.a + job.a_count, job.b, job.b + job.b_count, job.x);
}

void with_thrust::reduce_by_key(Job &job)
{
    const auto ends = thrust::reduce_by_key(policy(job), job.a, job.a + job.n, job.b, job.x, job.y);
    job.returned = ends.first - job.x;
}

void with_thrust::chain(Job &job)
{
    Job kept = job;
    kept.x = job.spare_x;
    copy_if(kept);
    kept.n = *kept.returned;
    sort(kept);
    const auto ends = thrust::reduce_by_key(policy(job), kept.x, kept.x + kept.n,
                                            thrust::make_constant_iterator(1U), job.x, job.y);
    job.returned = ends.first - job.x;
}
