// Runs Impel, CUB and Thrust on one stream and the same device memory, and compares them.
#include "pipelines/pipelines.h"
#include "rows.h"

#include <cstdio>
#include <memory>

namespace
{

constexpr uint64_t guard_bytes = 256;

// Device memory that is kept from row to row, since allocating gigabytes is slow.
class Memory
{
  public:
    uint32_t *at_least(uint64_t wanted)
    {
        if (wanted > bytes) {
            check_cuda(cudaFree(memory));
            check_cuda(cudaMalloc(&memory, wanted));
            bytes = wanted;
        }
        return static_cast<uint32_t *>(memory);
    }

  private:
    void *memory = nullptr;
    uint64_t bytes = 0;
};

struct Machine {
    cudaStream_t native_stream = nullptr;
    impel_device *device = nullptr;
    impel_stream *stream = nullptr;
    Memory a, b, x, y, spare_x, spare_y, scalar, scratch;
};

Job make_job(Machine &machine, const Row &row, uint64_t size)
{
    Job job{};
    job.stream = machine.native_stream;
    job.n = job.a_count = int(row.traits & odd_size ? size - 101 : size);
    job.key_bytes = row.traits & wide_keys ? 8 : 4;
    job.keys = row.keys;

    const uint64_t bytes = size * sizeof(uint64_t) + 2 * guard_bytes;
    const uint64_t shift = row.traits & unaligned ? job.key_bytes / sizeof(uint32_t) : 0;
    job.a = machine.a.at_least(bytes) + shift;
    job.b = machine.b.at_least(bytes) + shift;
    job.x = machine.x.at_least(bytes) + shift;
    job.y = machine.y.at_least(bytes) + shift;
    job.spare_x = machine.spare_x.at_least(bytes);
    job.spare_y = machine.spare_y.at_least(bytes);
    job.scalar = machine.scalar.at_least(sizeof(uint32_t));
    row.input(job);
    return job;
}

Ranges wrap(impel_device *device, const Job &job)
{
    const impel_type *key = job.key_bytes == 8 ? IMPEL_TYPE(uint64_t) : IMPEL_TYPE(uint32_t);
    return {
        impel_range_wrap(device, key, job.a, job.a_count, true),
        impel_wrap(device, uint32_t, job.b, job.b_count),
        impel_range_wrap(device, key, job.x, job.n, true),
        impel_wrap(device, uint32_t, job.y, job.n),
        impel_wrap(device, uint32_t, job.spare_x, job.n),
        impel_wrap(device, uint32_t, job.spare_y, job.n),
        impel_wrap(device, uint32_t, job.scalar, 1),
    };
}

void prepare(const Row &row, Job &job)
{
    if (row.traits & in_place) {
        queue_copy(job, job.a, job.x, uint64_t(job.n) * job.key_bytes / sizeof(uint32_t));
        queue_copy(job, job.b, job.y, job.b_count);
    }
    job.returned.reset();
    job.tidy = nullptr;
    check_cuda(cudaStreamSynchronize(job.stream));
}

// Covers the outputs' unused ends and a guard zone too, which must keep their poison.
uint64_t digest(const Row &row, Job &job, const std::function<void()> &run)
{
    const uint64_t x_bytes = uint64_t(job.n) * job.key_bytes + guard_bytes;
    const uint64_t y_bytes = uint64_t(job.n) * sizeof(uint32_t) + guard_bytes;
    check_cuda(cudaMemsetAsync(job.x, poison_byte, x_bytes, job.stream));
    check_cuda(cudaMemsetAsync(job.y, poison_byte, y_bytes, job.stream));
    check_cuda(cudaMemsetAsync(job.scalar, 0, sizeof(uint32_t), job.stream));
    prepare(row, job);
    run();
    if (job.tidy)
        job.tidy();
    if (job.returned)
        queue_copy(job, &*job.returned, job.scalar, 1);
    return digest_words(job.stream, job.x, x_bytes / sizeof(uint32_t)) +
           3 * digest_words(job.stream, job.y, y_bytes / sizeof(uint32_t)) +
           5 * digest_words(job.stream, job.scalar, 1);
}

std::shared_ptr<impel_graph> record(const Row &row, impel_policy policy, const Ranges &ranges)
{
    check_impel(impel_graph_create(&policy, &policy.graph));
    std::shared_ptr<impel_graph> graph(policy.graph, impel_graph_release);
    check_impel(row.impel(&policy, ranges));
    check_impel(impel_graph_finish(graph.get()));
    return graph;
}

std::function<void()> impel_runner(const Machine &machine, const Row &row, Job &job)
{
    impel_policy policy{};
    policy.stream = machine.stream;
    policy.nosync = !(row.traits & blocking);
    Ranges ranges = wrap(machine.device, job);

    if (row.traits & blocking) {
        const auto scalar = std::make_shared<uint32_t>(0);
        ranges.scalar = impel_result(scalar.get());
        return [=, &row, &job] {
            *scalar = 0;
            check_impel(row.impel(&policy, ranges));
            job.returned = *scalar;
        };
    }
    if (row.traits & replayed) {
        return [=, &row, graph = std::shared_ptr<impel_graph>()]() mutable {
            if (!graph)
                graph = record(row, policy, ranges);
            check_impel(impel_graph_launch(&policy, graph.get()));
            check_impel(impel_stream_sync(policy.stream));
        };
    }
    return [=, &row] {
        check_impel(row.impel(&policy, ranges));
        check_impel(impel_stream_sync(policy.stream));
    };
}

std::function<void()> cub_runner(Machine &machine, const Row &row, Job &job)
{
    size_t bytes = 0;
    check_cuda(row.cub(nullptr, bytes, job));
    void *scratch = machine.scratch.at_least(bytes + 1); // never null, which would ask again
    return [=, &row, &job]() mutable {
        check_cuda(row.cub(scratch, bytes, job));
        check_cuda(cudaStreamSynchronize(job.stream));
    };
}

std::function<void()> thrust_runner(const Row &row, Job &job)
{
    return [&] {
        row.thrust(job);
        if (!job.returned) // a call that returns a value has waited already
            check_cuda(cudaStreamSynchronize(job.stream));
    };
}

void measure(Report &report, Machine &machine, const Row &row, uint64_t size)
{
    Job job = make_job(machine, row, size);
    std::vector<Contender> contenders;
    const auto enter = [&](const char *name, const std::function<void()> &runner) {
        const auto shared = std::make_shared<std::function<void()>>(runner);
        contenders.push_back({name, [&] { prepare(row, job); }, [shared] { (*shared)(); },
                              [&, shared] { return digest(row, job, *shared); }});
    };
    enter("impel", impel_runner(machine, row, job));
    if (row.cub)
        enter("cub", cub_runner(machine, row, job));
    if (row.thrust)
        enter("thrust", thrust_runner(row, job));
    report.measure(row.name, job.n, contenders);
}

} // namespace

int main(int argc, char **argv)
try {
    Report report(argc, argv, all_groups());
    const std::vector<Row> rows = all_rows();

    Machine machine;
    check_cuda(cudaStreamCreateWithFlags(&machine.native_stream, cudaStreamNonBlocking));
    check_impel(impel_device_open("cuda:0", &machine.device));
    check_impel(impel_stream_wrap(machine.device, machine.native_stream, &machine.stream));
    const std::string title = std::string(impel_device_describe(machine.device)->name) + ", CUDA " +
                              std::to_string(CUDART_VERSION / 1000) + "." +
                              std::to_string(CUDART_VERSION % 1000 / 10);

    return report.run(title, [&](const Group &group, uint64_t size) {
        if (group.name == std::string("pipelines"))
            measure_pipelines(report, group,
                              {machine.native_stream, machine.device, machine.stream}, size);
        for (const Row &row : rows)
            if (row.group == group.name && report.wants(group, row.name))
                measure(report, machine, row, size);
    });
} catch (const std::exception &error) {
    fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return 1;
}
