// CUB's pipelines. Its sorts are told the same bit ranges as Impel's. A count that the next call
// needs is written straight to pinned memory, and the host waits for nothing else.
#include "functors.h"

#include <cub/device/device_find.cuh>
#include <cub/device/device_for.cuh>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cub/device/device_transform.cuh>
#include <cuda/functional>
#include <cuda/iterator>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include <array>
#include <cmath>
#include <numeric>

namespace
{

// A stream, with scratch that is ample for any call on n elements. CUB refuses one that is not.
struct Context {
    Context(Arrays &arrays, cudaStream_t on_stream, CountWidth count_width, uint32_t n)
        : stream(on_stream), width(count_width), bytes(2 * size_t{n} + (4 << 20)),
          scratch(arrays.temporary<char>(bytes).data)
    {
    }

    template <class Action> void for_each(uint32_t n, Action action) const
    {
        check_cuda(cub::DeviceFor::Bulk(n, action, stream));
    }

    RadixSort sort(uint32_t n, uint32_t bits) const
    {
        return {int32_t(n), int32_t(bits), width, stream};
    }

    void wait() const
    {
        check_cuda(cudaStreamSynchronize(stream));
    }

    uint32_t wait_for_count() const
    {
        wait();
        return *count;
    }

    cudaStream_t stream;
    CountWidth width;
    mutable size_t bytes;
    void *scratch;
    uint32_t *count = mailbox<uint32_t>();
};

template <class T> Buffers<T> with_spare(Arrays &arrays, const Array<T> &array)
{
    return {array.data, arrays.temporary<T>(array.count).data};
}

struct IsKmer {
    __device__ bool operator()(uint64_t kmer) const
    {
        return kmer != no_kmer;
    }
};

struct StorePlace {
    CooToCsr job;

    __host__ __device__ void operator()(int64_t i, uint64_t place) const
    {
        cuda::std::tie(job.distinct_rows.data[i], job.distinct_columns.data[i]) =
            SplitPlace{job.index_bits}(place);
    }
};

// Reads the number of entries on the device, and also sends it to the host.
struct FindRowStart {
    CooToCsr job;
    uint32_t *count;

    __device__ void operator()(uint32_t row) const
    {
        const uint32_t *rows = job.distinct_rows.data;
        const uint32_t length = *job.length.data;
        job.starts.data[row] = thrust::lower_bound(thrust::seq, rows, rows + length, row) - rows;
        if (row == 0)
            *count = length;
    }
};

// A fixed number of threads share the frontier's edges, so the host need not wait to learn how
// many.
struct FollowEdges {
    FollowEdge follow;
    uint32_t threads;

    __device__ void operator()(uint32_t thread) const
    {
        const uint32_t edges = follow.job.ends.data[follow.frontier.count - 1];
        for (uint32_t slot = thread; slot < edges; slot += threads)
            follow(slot);
    }
};

struct ParticleAt {
    const Particle *particles;

    __device__ Particle operator()(uint32_t i) const
    {
        return particles[i];
    }
};

struct SendBest {
    GroupBy job;
    GroupBy::Best *best;

    __device__ void operator()(uint32_t i) const
    {
        best->summaries[i] = job.summaries.data[i];
        best->shops[i] = job.groups.data[i];
    }
};

} // namespace

Runner with_cub::runner(Arrays &arrays, cudaStream_t stream, CountWidth width, const KmerCount &job)
{
    const Context on(arrays, stream, width, job.letters.count);
    return [=, unsorted = with_spare(arrays, job.kmers)] {
        const auto windows = thrust::make_transform_iterator(
            indices, cuda::proclaim_return_type<uint64_t>(KmerAt{job.words.data}));
        check_cuda(cub::DeviceTransform::Transform(indices, job.words.data, job.words.count,
                                                   Pack{job.letters}, stream));
        check_cuda(cub::DeviceSelect::If(on.scratch, on.bytes, windows, job.kmers.data, on.count,
                                         job.letters.count, IsKmer{}, stream));
        const int32_t valid = on.wait_for_count();
        Buffers<uint64_t> kmers = unsorted;
        check_cuda(on.sort(valid, 2 * KmerCount::k).keys(on.scratch, on.bytes, kmers));
        check_cuda(cub::DeviceRunLengthEncode::Encode(on.scratch, on.bytes, kmers.current,
                                                      job.distinct.data, job.counts.data, on.count,
                                                      valid, stream));
        return on.wait_for_count();
    };
}

Runner with_cub::runner(Arrays &arrays, cudaStream_t stream, CountWidth width, const CooToCsr &job)
{
    const int32_t n = job.rows.count;
    const Context on(arrays, stream, width, n);
    // The sort only moves the values, so the one for 64-bit integers serves.
    const Array<uint64_t> value_bits{reinterpret_cast<uint64_t *>(job.values.data), uint32_t(n)};
    return [=, first_places = with_spare(arrays, job.places),
            first_values = with_spare(arrays, value_bits)] {
        const auto distinct = cuda::make_tabulate_output_iterator(StorePlace{job});
        check_cuda(
            cub::DeviceTransform::Transform(cuda::std::tuple{job.rows.data, job.columns.data},
                                            job.places.data, n, JoinPlace{job.index_bits}, stream));
        Buffers<uint64_t> places = first_places;
        Buffers<uint64_t> values = first_values;
        check_cuda(on.sort(n, 2 * job.index_bits).pairs(on.scratch, on.bytes, places, values));
        check_cuda(cub::DeviceReduce::ReduceByKey(on.scratch, on.bytes, places.current, distinct,
                                                  reinterpret_cast<double *>(values.current),
                                                  job.sums.data, job.length.data,
                                                  cuda::std::plus<>{}, n, stream));
        on.for_each(job.starts.count, FindRowStart{job, on.count});
        return on.wait_for_count();
    };
}

Runner with_cub::runner(Arrays &arrays, cudaStream_t stream, CountWidth width, const Bfs &job)
{
    const Context on(arrays, stream, width, job.distances.count);
    return [=] {
        check_cuda(cub::DeviceTransform::Transform(indices, job.distances.data, job.distances.count,
                                                   StartSearch{job}, stream));
        uint32_t begin = 0;
        uint32_t end = 1;
        for (int32_t level = 1; begin < end; level++) {
            const Array<uint32_t> frontier{job.visited.data + begin, end - begin};
            const auto degrees =
                thrust::make_transform_iterator(frontier.data, Degree{job.starts.data});
            check_cuda(cub::DeviceScan::InclusiveSum(on.scratch, on.bytes, degrees, job.ends.data,
                                                     frontier.count, stream));
            const uint32_t threads = frontier.count * (job.columns.count / job.distances.count);
            on.for_each(threads, FollowEdges{{job, frontier, level}, threads});
            begin = end;
            end = fetch(stream, job.visited_count.data);
        }
        return end;
    };
}

Runner with_cub::runner(Arrays &arrays, cudaStream_t stream, CountWidth width, const CellList &job)
{
    const int32_t n = job.particles.count;
    const Context on(arrays, stream, width, n);
    return [=, first_cells = with_spare(arrays, job.cells),
            first_order = with_spare(arrays, job.order)] {
        const LaterNeighbours neighbours{job.ordered.data, job.starts.data, job.side,
                                         1 / float(job.side)};
        const uint32_t cell_bits = std::ilogb(job.side * job.side - 1) + 1;
        auto &pairs = *mailbox<std::array<uint64_t, CellList::steps>>();
        for (uint32_t step = 0; step < CellList::steps; step++) {
            Buffers<uint32_t> cells = first_cells;
            Buffers<uint32_t> order = first_order;
            check_cuda(cub::DeviceTransform::Transform(
                cuda::std::tuple{job.particles.data, indices},
                cuda::std::tuple{cells.current, order.current}, n, CellAndIndex{job.side}, stream));
            check_cuda(on.sort(n, cell_bits).pairs(on.scratch, on.bytes, cells, order));
            check_cuda(cub::DeviceTransform::Transform(order.current, job.ordered.data, n,
                                                       ParticleAt{job.particles.data}, stream));
            check_cuda(cub::DeviceFind::LowerBoundSortedValues(
                on.scratch, on.bytes, cells.current, n, indices, int32_t(job.starts.count),
                job.starts.data, cuda::std::less<>{}, stream));
            check_cuda(cub::DeviceTransform::Transform(job.ordered.data, job.particles.data, n,
                                                       Advance{}, stream));
            check_cuda(cub::DeviceReduce::TransformReduce(on.scratch, on.bytes, indices,
                                                          &pairs[step], n, cuda::std::plus<>{},
                                                          neighbours, uint64_t{0}, stream));
        }
        on.wait();
        return std::accumulate(pairs.begin(), pairs.end(), uint64_t{0});
    };
}

Runner with_cub::runner(Arrays &arrays, cudaStream_t stream, CountWidth width, const GroupBy &job)
{
    const Context on(arrays, stream, width, job.all_shops.count);
    return [=, first_shops = with_spare(arrays, job.shops),
            first_amounts = with_spare(arrays, job.amounts)] {
        check_cuda(cub::DeviceSelect::If(
            on.scratch, on.bytes,
            thrust::make_zip_iterator(job.all_shops.data, job.all_amounts.data),
            thrust::make_zip_iterator(job.shops.data, job.amounts.data), on.count,
            job.all_shops.count, LargeSale{}, stream));
        const int32_t kept = on.wait_for_count();
        Buffers<uint32_t> shops = first_shops;
        Buffers<uint32_t> amounts = first_amounts;
        check_cuda(on.sort(kept, GroupBy::shop_bits).pairs(on.scratch, on.bytes, shops, amounts));
        // Only the sort of a single tile ends in the spare arrays.
        queue_copy(stream, shops.current, job.shops.data, kept);
        queue_copy(stream, amounts.current, job.amounts.data, kept);
        check_cuda(cub::DeviceReduce::ReduceByKey(
            on.scratch, on.bytes, job.shops.data, job.groups.data,
            thrust::make_transform_iterator(job.amounts.data, SummaryOf{}), job.summaries.data,
            on.count, JoinSummaries{}, kept, stream));
        const int32_t groups = on.wait_for_count();
        check_cuda(cub::DeviceMergeSort::StableSortPairs(on.scratch, on.bytes, job.summaries.data,
                                                         job.groups.data, groups, GreaterSum{},
                                                         stream));
        GroupBy::Best *best = mailbox<GroupBy::Best>();
        on.for_each(GroupBy::limit, SendBest{job, best});
        on.wait();
        return best->hash();
    };
}

Runner with_cub::runner(Arrays &arrays, cudaStream_t stream, CountWidth width, const Chain &job)
{
    const Context on(arrays, stream, width, job.keys.count);
    return [=, unsorted = with_spare(arrays, job.kept)] {
        check_cuda(cub::DeviceSelect::If(on.scratch, on.bytes, job.keys.data, job.kept.data,
                                         on.count, job.keys.count, IsOdd{}, stream));
        const int32_t count = on.wait_for_count();
        Buffers<uint32_t> kept = unsorted;
        check_cuda(on.sort(count, 32).keys(on.scratch, on.bytes, kept));
        check_cuda(cub::DeviceRunLengthEncode::Encode(on.scratch, on.bytes, kept.current,
                                                      job.distinct.data, job.counts.data,
                                                      job.lengths.data, count, stream));
        on.wait();
        return 0;
    };
}
