// Sets each pipeline's forms against each other, on the same arrays.
#include "../buffers.h"
#include "with_impel.h"

#include <cstdio>

constexpr int poison_byte = 0xa5;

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
    check_cuda(cudaStreamSynchronize(stream));
    uint64_t hash = 0;
    for (const Result &result : results)
        if (result.is_checked)
            hash = 3 * hash + digest_range(impel_wrap(nullptr, uint8_t, result.data, result.bytes));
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

template <class Pipeline> using MakeRunner = Runner(const Queue &queue, const Pipeline &job);

template <class Pipeline, MakeRunner<Pipeline> impel_runner = with_impel::runner>
void measure(Report &report, const Queue &queue, const char *name, uint64_t n)
{
    Arrays arrays(queue.native);
    const Pipeline job(arrays, uint32_t(n));
    const auto contender = [&](const char *library, const Runner &run) {
        const auto digest = [&, run] {
            arrays.poison();
            arrays.restore();
            const uint64_t answer = run();
            return answer + arrays.digest();
        };
        return Contender{library, [&] { arrays.restore(); }, run, digest};
    };
    const auto cub_runner = [&](CountWidth width) {
        return with_cub::runner(arrays, queue.native, width, job);
    };
    report.measure(name, n,
                   {contender("impel", impel_runner(queue, job)),
                    contender("cub/radix32", cub_runner(CountWidth::narrow)),
                    contender("cub/radix64", cub_runner(CountWidth::wide)),
                    contender("thrust", [&] { return with_thrust::run(queue.native, job); })});
}

const struct {
    std::string group;
    const char *name;
    decltype(&measure<Bfs>) run;
} rows[] = {
    {"pipelines", "kmer_count", measure<KmerCount>},
    {"pipelines", "coo_to_csr", measure<CooToCsr>},
    {"pipelines", "bfs", measure<Bfs>},
    {"pipelines", "cell_list", measure<CellList>},
    {"pipelines", "group_by", measure<GroupBy>},
    {"chain", "nosync", measure<Chain>},
    {"chain", "graph", measure<Chain, with_impel::graph_runner>},
};

} // namespace

int main(int argc, char **argv)
try {
    Report report(argc, argv,
                  {{"pipelines", "whole programs, as in examples/", {16, 24}},
                   {"chain", "copy_if, sort and run_length_encode in a row", {16}}});
    Queue queue{};
    setenv("IMPEL_BACKEND", "cuda:0", 1);
    check_impel(impel_device_open(nullptr, &queue.device));
    check_cuda(cudaStreamCreateWithFlags(&queue.native, cudaStreamNonBlocking));
    check_impel(impel_stream_wrap(queue.device, queue.native, &queue.stream));

    return report.run(impel_device_describe(queue.device)->name,
                      [&](const Group &group, uint64_t n) {
                          for (const auto &row : rows)
                              if (row.group == group.name && report.wants(group, row.name))
                                  row.run(report, queue, row.name, n);
                      });
} catch (const std::exception &error) {
    fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return 1;
}
