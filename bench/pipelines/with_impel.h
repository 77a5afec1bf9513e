// Whole programs, as Impel writes them.
#ifndef BENCH_PIPELINES_WITH_IMPEL_H
#define BENCH_PIPELINES_WITH_IMPEL_H

#include "../report.h"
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
Runner runner(const Queue &queue, const KmerCount &job);
Runner runner(const Queue &queue, const CooToCsr &job);
Runner runner(const Queue &queue, const Bfs &job);
Runner runner(const Queue &queue, const CellList &job);
Runner runner(const Queue &queue, const GroupBy &job);
Runner runner(const Queue &queue, const Chain &job);
Runner graph_runner(const Queue &queue, const Chain &job);
} // namespace with_impel

#endif
