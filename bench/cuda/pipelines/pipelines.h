// Whole programs, as Impel and as Thrust write them.
#ifndef BENCH_CUDA_PIPELINES_PIPELINES_H
#define BENCH_CUDA_PIPELINES_PIPELINES_H

#include "../../report.h"
#include "jobs.h"

#include <impel/impel.h>

// One stream, as each library knows it.
struct Queue {
    cudaStream_t native;
    impel_device *device;
    impel_stream *stream;
};

// Each wraps the job's arrays, and returns what runs it.
namespace with_impel
{
using Runner = std::function<uint64_t()>;
Runner runner(const Queue &queue, const KmerCount &job);
Runner runner(const Queue &queue, const CooToCsr &job);
Runner runner(const Queue &queue, const Bfs &job);
Runner runner(const Queue &queue, const CellList &job);
Runner runner(const Queue &queue, const GroupBy &job);
} // namespace with_impel

void measure_pipelines(Report &report, const Group &group, const Queue &queue, uint64_t n);

#endif
