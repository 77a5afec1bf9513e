// Count, extremes, mean, variance, skewness and kurtosis in one pass, by merging central moments.
#include <cmath>
#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/transform_reduce.h>

struct moments {
    double n, min, max, mean, m2, m3, m4;
};

struct moments_of {
    __host__ __device__ moments operator()(double x) const
    {
        return {1, x, x, x, 0, 0, 0};
    }
};

struct merge_moments {
    __host__ __device__ moments operator()(moments a, moments b) const
    {
        const double n = a.n + b.n;
        const double d = (b.mean - a.mean) / n;
        const double w = a.n * b.n * n * d * d;
        moments m = {n, fmin(a.min, b.min), fmax(a.max, b.max), a.mean + b.n * d, 0, 0, 0};
        m.m2 = a.m2 + b.m2 + w;
        m.m3 = a.m3 + b.m3 + w * d * (a.n - b.n) + 3 * d * (a.n * b.m2 - b.n * a.m2);
        m.m4 = a.m4 + b.m4 + w * d * d * (a.n * a.n - a.n * b.n + b.n * b.n);
        m.m4 +=
            6 * d * d * (a.n * a.n * b.m2 + b.n * b.n * a.m2) + 4 * d * (a.n * b.m3 - b.n * a.m3);
        return m;
    }
};

int main()
{
    const thrust::device_vector<double> samples = {3, 1, 4, 1, 5, 9, 2, 6, 5, 35};
    moments m = {0, INFINITY, -INFINITY, 0, 0, 0, 0};
    m = thrust::transform_reduce(samples.begin(), samples.end(), moments_of(), m, merge_moments());
    printf("count %g, min %g, max %g, mean %g\n", m.n, m.min, m.max, m.mean);
    printf("variance %g, skewness %g, kurtosis %g\n", m.m2 / (m.n - 1),
           sqrt(m.n) * m.m3 / pow(m.m2, 1.5), m.n * m.m4 / (m.m2 * m.m2));
}
