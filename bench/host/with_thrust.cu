// Thrust on host arrays.
#include "with_thrust.h"

#include "../cuda/thrust_policy.h"

#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

namespace
{

using Vector = thrust::device_vector<uint32_t>;

// The vector is never destroyed, since the CUDA runtime may be gone by the end of the program.
Vector &upload(const uint32_t *data, uint64_t n)
{
    static Vector *const kept = new Vector;
    kept->resize(n);
    thrust::copy(data, data + n, kept->begin());
    return *kept;
}

} // namespace

void with_thrust::reduce(uint32_t *data, uint64_t n, uint32_t *total)
{
    const Vector &words = upload(data, n);
    *total = thrust::reduce(policy(nullptr), words.begin(), words.end());
}

void with_thrust::transform(uint32_t *data, uint64_t n, uint32_t * /*total*/)
{
    Vector &words = upload(data, n);
    thrust::transform(policy(nullptr), words.begin(), words.end(), words.begin(),
                      cuda::std::negate<uint32_t>());
    thrust::copy(words.begin(), words.end(), data);
}

void with_thrust::sort(uint32_t *data, uint64_t n, uint32_t * /*total*/)
{
    Vector &words = upload(data, n);
    thrust::sort(policy(nullptr), words.begin(), words.end());
    thrust::copy(words.begin(), words.end(), data);
}

void with_thrust::copy(uint32_t *data, uint64_t n, bool and_back)
{
    const Vector &words = upload(data, n);
    if (and_back)
        thrust::copy(words.begin(), words.end(), data);
}
