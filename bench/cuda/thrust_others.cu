// Thrust's forms of the rows that CUB lacks.
#include "thrust_policy.h"

#include <thrust/binary_search.h>
#include <thrust/set_operations.h>

void with_thrust::set_union(Job &job)
{
    const uint32_t *end = thrust::set_union(policy(job), job.a, job.a + job.a_count, job.b,
                                            job.b + job.b_count, job.x);
    job.returned = end - job.x;
}

void with_thrust::set_intersection(Job &job)
{
    const uint32_t *end = thrust::set_intersection(policy(job), job.a, job.a + job.a_count, job.b,
                                                   job.b + job.b_count, job.x);
    job.returned = end - job.x;
}

void with_thrust::set_difference(Job &job)
{
    const uint32_t *end = thrust::set_difference(policy(job), job.a, job.a + job.a_count, job.b,
                                                 job.b + job.b_count, job.x);
    job.returned = end - job.x;
}

void with_thrust::set_symmetric_difference(Job &job)
{
    const uint32_t *end = thrust::set_symmetric_difference(policy(job), job.a, job.a + job.a_count,
                                                           job.b, job.b + job.b_count, job.x);
    job.returned = end - job.x;
}

void with_thrust::lower_bound(Job &job)
{
    thrust::lower_bound(policy(job), job.a, job.a + job.n, job.b, job.b + job.n, job.x);
}
