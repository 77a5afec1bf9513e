// The operators of the pipelines, which Thrust and CUB share.
#ifndef BENCH_PIPELINES_FUNCTORS_H
#define BENCH_PIPELINES_FUNCTORS_H

#include "jobs.h"

#include <cuda/std/tuple>
#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>

using Pair = cuda::std::tuple<uint32_t, uint32_t>;
using Particle = CellList::Particle;
using Summary = GroupBy::Summary;

constexpr uint64_t no_kmer = UINT64_MAX;
const thrust::counting_iterator<uint32_t> indices(0);

// Pinned memory is the quickest way to the host.
template <class T> T *mailbox()
{
    static T *pinned = nullptr;
    if (!pinned)
        check_cuda(cudaMallocHost(&pinned, sizeof(T)));
    return pinned;
}

inline uint32_t fetch(cudaStream_t stream, const uint32_t *word)
{
    check_cuda(
        cudaMemcpyAsync(mailbox<uint32_t>(), word, sizeof *word, cudaMemcpyDeviceToHost, stream));
    check_cuda(cudaStreamSynchronize(stream));
    return *mailbox<uint32_t>();
}

struct Pack {
    Array<char> letters;
    __device__ KmerCount::Word operator()(uint32_t word) const
    {
        KmerCount::Word packed{};
        for (uint32_t i = 32 * word; i < 32 * word + 32; i++) {
            const char c = i < letters.count ? letters.data[i] : 'N';
            packed.bases = packed.bases << 2 | ((c >> 1 ^ c >> 2) & 3);
            packed.unknown = packed.unknown << 2 | (c == 'N');
        }
        return packed;
    }
};

struct KmerAt {
    static constexpr uint32_t spare = 64 - 2 * KmerCount::k;
    const KmerCount::Word *words;

    __device__ uint64_t operator()(uint32_t i) const
    {
        const auto window = [skip = 2 * (i % 32)](uint64_t word, uint64_t next) {
            return word << skip | next >> 1 >> (63 - skip);
        };
        const KmerCount::Word word = words[i / 32];
        const KmerCount::Word next = words[i / 32 + 1];
        if (window(word.unknown, next.unknown) >> spare != 0)
            return no_kmer;
        const uint64_t forward = window(word.bases, next.bases) >> spare;
        const uint64_t bits = __brevll(~forward);
        constexpr uint64_t low = 0x5555555555555555;
        const uint64_t backward = ((bits & low) << 1 | (bits >> 1 & low)) >> spare;
        return forward < backward ? forward : backward;
    }
};

struct JoinPlace {
    uint32_t bits;
    __device__ uint64_t operator()(uint32_t row, uint32_t column) const
    {
        return uint64_t{row} << bits | column;
    }
};

struct SplitPlace {
    uint32_t bits;
    __host__ __device__ Pair operator()(uint64_t place) const
    {
        return {uint32_t(place >> bits), uint32_t(place) & ((1U << bits) - 1)};
    }
};

struct StartSearch {
    Bfs job;
    __device__ int32_t operator()(uint32_t vertex) const
    {
        if (vertex > 0)
            return -1;
        job.visited.data[0] = 0;
        *job.visited_count.data = 1;
        return 0;
    }
};

struct Degree {
    const uint32_t *starts;
    __host__ __device__ uint32_t operator()(uint32_t vertex) const
    {
        return starts[vertex + 1] - starts[vertex];
    }
};

struct FollowEdge {
    Bfs job;
    Array<uint32_t> frontier;
    int32_t level;

    __device__ void operator()(uint32_t slot) const
    {
        const uint32_t *ends = job.ends.data;
        const uint32_t *end = thrust::upper_bound(thrust::seq, ends, ends + frontier.count, slot);
        const uint32_t from = frontier.data[end - ends];
        const uint32_t to = job.columns.data[job.starts.data[from + 1] - (*end - slot)];
        if (atomicCAS(&job.distances.data[to], -1, level) == -1)
            job.visited.data[atomicAdd(job.visited_count.data, 1)] = to;
    }
};

__device__ inline uint32_t band(float at, uint32_t side)
{
    return at < 0 ? 0 : min(uint32_t(at * float(side)), side - 1);
}

struct CellAndIndex {
    uint32_t side;
    __device__ Pair operator()(Particle p, uint32_t i) const
    {
        return {band(p.y, side) * side + band(p.x, side), i};
    }
};

struct LaterNeighbours {
    const Particle *all;
    const uint32_t *starts;
    uint32_t side;
    float radius;

    __device__ uint64_t operator()(uint32_t i) const
    {
        const Particle p = all[i];
        const float reach = 1.001F * radius;
        const uint32_t left = band(p.x - reach, side);
        const uint32_t right = band(p.x + reach, side);
        uint32_t count = 0;
        for (uint32_t row = band(p.y, side); row <= band(p.y + reach, side); row++) {
            const uint32_t end = starts[row * side + right + 1];
            for (uint32_t j = max(starts[row * side + left], i + 1); j < end; j++) {
                const float x = all[j].x - p.x;
                const float y = all[j].y - p.y;
                count += fmaf(x, x, y * y) < radius * radius;
            }
        }
        return count;
    }
};

struct Advance {
    __device__ Particle operator()(Particle p) const
    {
        const float dx = p.x + p.dx < 0 || p.x + p.dx >= 1 ? -p.dx : p.dx;
        const float dy = p.y + p.dy < 0 || p.y + p.dy >= 1 ? -p.dy : p.dy;
        return {p.x + dx, p.y + dy, dx, dy};
    }
};

struct LargeSale {
    __device__ bool operator()(Pair sale) const
    {
        return cuda::std::get<1>(sale) >= GroupBy::least_amount;
    }
};

struct SummaryOf {
    __host__ __device__ Summary operator()(uint32_t amount) const
    {
        return {1, amount, amount, amount};
    }
};

struct JoinSummaries {
    __device__ Summary operator()(const Summary &a, const Summary &b) const
    {
        return {a.count + b.count, a.sum + b.sum, min(a.min, b.min), max(a.max, b.max)};
    }
};

struct GreaterSum {
    __device__ bool operator()(const Summary &a, const Summary &b) const
    {
        return a.sum > b.sum;
    }
};

struct IsOdd {
    __device__ bool operator()(uint32_t x) const
    {
        return (x & 1) != 0;
    }
};

#endif
