// Runs Impel and Boost.Compute on one OpenCL queue and the same buffers, and compares them.
#include "../report.h"

#include <impel/impel.h>

#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/fill.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/function.hpp>

#include <algorithm>
#include <cstdio>
#include <random>

IMPEL_PREDICATE(is_odd, (uint32_t, x), { return (x & 1) != 0; });

namespace
{

namespace compute = boost::compute;

BOOST_COMPUTE_FUNCTION(bool, odd, (uint32_t x), { return (x & 1) != 0; });

struct Job {
    compute::command_queue queue;
    compute::vector<uint32_t> input, output;
    impel_policy policy;
    impel_range in, out;
    uint32_t scalar;
};

struct Row {
    std::string name;
    impel_status (*impel)(Job &job);
    void (*boost)(Job &job);
};

const Row rows[] = {
    {"reduce",
     [](Job &j) {
         return impel_reduce(&j.policy, j.in, impel_value(0U), IMPEL_PLUS, impel_result(&j.scalar));
     },
     [](Job &j) { compute::reduce(j.input.begin(), j.input.end(), &j.scalar, j.queue); }},
    {"inclusive_scan",
     [](Job &j) { return impel_inclusive_scan(&j.policy, j.in, j.out, IMPEL_PLUS); },
     [](Job &j) {
         compute::inclusive_scan(j.input.begin(), j.input.end(), j.output.begin(), j.queue);
     }},
    {"copy_if",
     [](Job &j) { return impel_copy_if(&j.policy, j.in, j.out, is_odd, impel_result(&j.scalar)); },
     [](Job &j) {
         j.scalar = compute::copy_if(j.input.begin(), j.input.end(), j.output.begin(), odd, j.queue)
                        .get_index();
     }},
    {"sort", [](Job &j) { return impel_sort(&j.policy, j.out, IMPEL_LESS); },
     [](Job &j) { compute::sort(j.output.begin(), j.output.end(), j.queue); }},
};

void measure(Report &report, Job &job, std::vector<uint32_t> &host, const Row &row)
{
    const auto prepare = [&] {
        if (row.name == "sort")
            compute::copy(job.input.begin(), job.input.end(), job.output.begin(), job.queue);
        job.queue.finish();
    };
    const auto contender = [&](const char *name, const std::function<void()> &run) {
        return Contender{
            name, prepare, run, [&, run] {
                compute::fill(job.output.begin(), job.output.end(), 0xa5a5a5a5, job.queue);
                job.scalar = 0;
                prepare();
                run();
                compute::copy(job.output.begin(), job.output.end(), host.begin(), job.queue);
                return digest_array(host) + job.scalar;
            }};
    };
    const auto run_boost = [&] {
        row.boost(job);
        job.queue.finish();
    };
    report.measure(
        row.name, host.size(),
        {contender("impel", [&] { check_impel(row.impel(job)); }), contender("boost", run_boost)});
}

void measure_rows(Report &report, const impel_policy &policy, const Group &group, uint64_t n)
{
    const auto wanted = [&](const Row &row) { return report.wants(group, row.name); };
    if (std::none_of(std::begin(rows), std::end(rows), wanted))
        return;

    std::vector<uint32_t> host(n);
    std::generate(host.begin(), host.end(), std::mt19937(std::random_device{}()));
    void *native = nullptr;
    check_impel(impel_stream_native(policy.stream, &native));
    compute::command_queue queue(static_cast<cl_command_queue>(native));
    Job job{queue, {host, queue}, compute::vector<uint32_t>(n, queue.get_context()), policy, {}, {},
            0};
    job.in = impel_wrap(policy.device, uint32_t, job.input.get_buffer().get(), n);
    job.out = impel_wrap(policy.device, uint32_t, job.output.get_buffer().get(), n);
    for (const Row &row : rows)
        if (wanted(row))
            measure(report, job, host, row);
}

} // namespace

int main(int argc, char **argv)
try {
    impel_policy policy{};
    check_impel(impel_device_open("opencl", &policy.device));
    check_impel(impel_stream_default(policy.device, &policy.stream));
    const impel_device_info *info = impel_device_describe(policy.device);
    const uint32_t exponent = info->kind == IMPEL_DEVICE_DISCRETE_GPU ? 28 : 22;

    Report report(argc, argv, {{"opencl", "blocking calls through OpenCL", {exponent}}});
    return report.run(info->name, [&](const Group &group, uint64_t n) {
        measure_rows(report, policy, group, n);
    });
} catch (const std::exception &error) {
    fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return 1;
}
