// Sets each pipeline's two forms against each other, on the same arrays.
#include "pipelines.h"

void *Arrays::allocate(uint64_t bytes)
{
    void *memory = nullptr;
    check_cuda(cudaMalloc(&memory, bytes));
    return blocks.emplace_back(memory, cudaFree).get();
}

void Arrays::copy(const void *from, void *to, uint64_t bytes) const
{
    check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
    check_cuda(cudaStreamSynchronize(stream));
}

void Arrays::poison() const
{
    for (const Result &result : results)
        check_cuda(cudaMemsetAsync(result.data, poison_byte, result.bytes, stream));
}

void Arrays::restore() const
{
    for (const Result &result : results)
        if (result.original)
            copy(result.original, result.data, result.bytes);
}

uint64_t Arrays::digest() const
{
    uint64_t hash = 0;
    for (const Result &result : results)
        hash = 3 * hash + digest_words(stream, static_cast<const uint32_t *>(result.data),
                                       result.bytes / sizeof(uint32_t));
    return hash;
}

uint64_t GroupBy::Best::hash() const
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < limit; i++) {
        const Summary &s = summaries[i];
        for (const uint64_t field :
             {uint64_t{shops[i]}, s.count, s.sum, uint64_t{s.min}, uint64_t{s.max}})
            total = 1000003 * total + field;
    }
    return total;
}

namespace
{

template <class Pipeline>
void measure(Report &report, const Queue &queue, const char *name, uint64_t n)
{
    Arrays arrays(queue.native);
    const Pipeline job(arrays, uint32_t(n));
    const auto contender = [&](const char *library, const std::function<uint64_t()> &run) {
        const auto digest = [&, run] {
            arrays.poison();
            arrays.restore();
            const uint64_t answer = run();
            return answer + arrays.digest();
        };
        return Contender{library, [&] { arrays.restore(); }, run, digest};
    };
    report.measure(name, n,
                   {contender("impel", with_impel::runner(queue, job)),
                    contender("thrust", [&] { return with_thrust::run(queue.native, job); })});
}

} // namespace

void measure_pipelines(Report &report, const Group &group, const Queue &queue, uint64_t n)
{
    const std::pair<const char *, decltype(&measure<Bfs>)> rows[] = {
        {"kmer_count", measure<KmerCount>},
        {"coo_to_csr", measure<CooToCsr>},
        {"bfs", measure<Bfs>},
        {"cell_list", measure<CellList>},
        {"group_by", measure<GroupBy>},
    };
    for (const auto &[name, measure_row] : rows)
        if (report.wants(group, name))
            measure_row(report, queue, name, n);
}
