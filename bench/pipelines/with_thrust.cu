// Thrust's pipelines. Iterators fuse what they can. Its radix sort cannot be told which bits
// matter, as CUB's and Impel's can.
#include "../cuda/thrust_policy.h"
#include "functors.h"

#include <cuda/functional>
#include <cuda/iterator>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/gather.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/remove.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>
#include <thrust/transform_scan.h>

uint64_t with_thrust::run(cudaStream_t stream, const KmerCount &job)
{
    const auto windows = thrust::make_transform_iterator(
        indices, cuda::proclaim_return_type<uint64_t>(KmerAt{job.words.data}));
    thrust::tabulate(policy(stream), job.words.data, job.words.end(), Pack{job.letters});
    uint64_t *end = thrust::remove_copy(policy(stream), windows, windows + job.letters.count,
                                        job.kmers.data, no_kmer);
    thrust::sort(policy(stream), job.kmers.data, end);
    const auto ends =
        thrust::reduce_by_key(policy(stream), job.kmers.data, end, cuda::constant_iterator(1U),
                              job.distinct.data, job.counts.data);
    return ends.first - job.distinct.data;
}

uint64_t with_thrust::run(cudaStream_t stream, const CooToCsr &job)
{
    uint32_t *rows = job.distinct_rows.data;
    const auto distinct = thrust::make_transform_output_iterator(
        thrust::make_zip_iterator(rows, job.distinct_columns.data), SplitPlace{job.index_bits});
    thrust::transform(policy(stream), job.rows.data, job.rows.end(), job.columns.data,
                      job.places.data, JoinPlace{job.index_bits});
    thrust::stable_sort_by_key(policy(stream), job.places.data, job.places.end(), job.values.data);
    const auto ends = thrust::reduce_by_key(policy(stream), job.places.data, job.places.end(),
                                            job.values.data, distinct, job.sums.data);
    const uint64_t length = ends.second - job.sums.data;
    thrust::lower_bound(policy(stream), rows, rows + length, indices, indices + job.starts.count,
                        job.starts.data);
    check_cuda(cudaStreamSynchronize(stream));
    return length;
}

uint64_t with_thrust::run(cudaStream_t stream, const Bfs &job)
{
    thrust::tabulate(policy(stream), job.distances.data, job.distances.end(), StartSearch{job});
    uint32_t begin = 0;
    uint32_t end = 1;
    for (int32_t level = 1; begin < end; level++) {
        const Array<uint32_t> frontier{job.visited.data + begin, end - begin};
        const uint32_t *last = thrust::transform_inclusive_scan(
                                   policy(stream), frontier.data, frontier.end(), job.ends.data,
                                   Degree{job.starts.data}, cuda::std::plus<>{}) -
                               1;
        thrust::for_each_n(policy(stream), indices, fetch(stream, last),
                           FollowEdge{job, frontier, level});
        begin = end;
        end = fetch(stream, job.visited_count.data);
    }
    return end;
}

uint64_t with_thrust::run(cudaStream_t stream, const CellList &job)
{
    const LaterNeighbours neighbours{job.ordered.data, job.starts.data, job.side,
                                     1 / float(job.side)};
    uint64_t pairs = 0;
    for (uint32_t step = 0; step < CellList::steps; step++) {
        thrust::transform(policy(stream), job.particles.data, job.particles.end(), indices,
                          thrust::make_zip_iterator(job.cells.data, job.order.data),
                          CellAndIndex{job.side});
        thrust::stable_sort_by_key(policy(stream), job.cells.data, job.cells.end(), job.order.data);
        thrust::gather(policy(stream), job.order.data, job.order.end(), job.particles.data,
                       job.ordered.data);
        thrust::lower_bound(policy(stream), job.cells.data, job.cells.end(), indices,
                            indices + job.starts.count, job.starts.data);
        thrust::transform(policy(stream), job.ordered.data, job.ordered.end(), job.particles.data,
                          Advance{});
        // Last, so that its wait is the step's only one.
        pairs = thrust::transform_reduce(policy(stream), indices, indices + job.ordered.count,
                                         neighbours, pairs, cuda::std::plus<>{});
    }
    return pairs;
}

uint64_t with_thrust::run(cudaStream_t stream, const GroupBy &job)
{
    const auto sales = thrust::make_zip_iterator(job.all_shops.data, job.all_amounts.data);
    const auto kept = thrust::make_zip_iterator(job.shops.data, job.amounts.data);
    uint32_t *shops_end =
        job.shops.data +
        (thrust::copy_if(policy(stream), sales, sales + job.all_shops.count, kept, LargeSale{}) -
         kept);
    thrust::stable_sort_by_key(policy(stream), job.shops.data, shops_end, job.amounts.data);
    const auto ends = thrust::reduce_by_key(
        policy(stream), job.shops.data, shops_end,
        thrust::make_transform_iterator(job.amounts.data, SummaryOf{}), job.groups.data,
        job.summaries.data, cuda::std::equal_to<>{}, JoinSummaries{});
    thrust::stable_sort_by_key(policy(stream), job.summaries.data, ends.second, job.groups.data,
                               GreaterSum{});

    GroupBy::Best *best = mailbox<GroupBy::Best>();
    thrust::copy_n(policy(stream), thrust::make_zip_iterator(job.summaries.data, job.groups.data),
                   GroupBy::limit, thrust::make_zip_iterator(&best->summaries[0], &best->shops[0]));
    check_cuda(cudaStreamSynchronize(stream));
    return best->hash();
}

uint64_t with_thrust::run(cudaStream_t stream, const Chain &job)
{
    uint32_t *kept = job.kept.data;
    uint32_t *end = thrust::copy_if(policy(stream), job.keys.data, job.keys.end(), kept, IsOdd{});
    thrust::sort(policy(stream), kept, end);
    thrust::reduce_by_key(policy(stream), kept, end, cuda::constant_iterator(1U), job.distinct.data,
                          job.counts.data);
    return 0;
}
