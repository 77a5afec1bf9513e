// Runs Impel's CPU backend and the installed CPU peers on the same arrays, and compares them.
#include "../report.h"
#include "peer.h"

#include <impel/impel.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <random>
#include <thread>
#include <utility>

IMPEL_PREDICATE(is_odd, (uint32_t, x), { return (x & 1) != 0; });

namespace
{

using Policy = const impel_policy *;

template <class T> impel_status sort(Policy p, Job &job)
{
    return impel_sort(p, impel_host(job.out<T>(), job.n), IMPEL_LESS);
}

impel_status sort_pairs(Policy p, Job &job)
{
    return impel_sort_by_key(p, impel_host(job.out<uint32_t>(), job.n),
                             impel_host(job.values, job.n), IMPEL_LESS);
}

impel_status reduce(Policy p, Job &job)
{
    return impel_reduce(p, impel_host(job.input, job.n), impel_value(0U), IMPEL_PLUS,
                        impel_result(&job.scalar));
}

impel_status scan(Policy p, Job &job)
{
    return impel_inclusive_scan(p, impel_host(job.input, job.n),
                                impel_host(job.out<uint32_t>(), job.n), IMPEL_PLUS);
}

impel_status copy_if(Policy p, Job &job)
{
    return impel_copy_if(p, impel_host(job.input, job.n), impel_host(job.out<uint32_t>(), job.n),
                         is_odd, impel_result(&job.scalar));
}

struct Row {
    std::string group;
    std::string name;
    impel_status (*impel)(Policy policy, Job &job);
};

const Row rows[] = {
    {"sorts", "u32", sort<uint32_t>}, {"sorts", "f32", sort<float>},
    {"sorts", "u64", sort<uint64_t>}, {"sorts", "pairs", sort_pairs},
    {"linear", "reduce", reduce},     {"linear", "inclusive_scan", scan},
    {"linear", "copy_if", copy_if},
};

class Arrays
{
  public:
    Arrays(const Row &for_row, size_t n)
        : row(for_row), input(row.name == "u64" ? 2 * n : n), output(input.size()), values(n),
          pairs(n)
    {
        std::mt19937 random(std::random_device{}());
        std::generate(input.begin(), input.end(), std::ref(random));
        if (row.name == "f32") {
            for (uint32_t &word : input) {
                const float number = float(int32_t(word)) / 1024;
                memcpy(&word, &number, sizeof word);
            }
        }
        job = {n, input.data(), output.data(), values.data(), pairs.data(), false, 0};
    }

    // Equal keys have equal values, so that an unstable sort gives the same answer.
    void prepare()
    {
        job.in_pairs = false;
        if (row.group == "sorts")
            std::copy(input.begin(), input.end(), output.begin());
        for (size_t i = 0; row.name == "pairs" && i < job.n; i++) {
            values[i] = ~input[i];
            pairs[i] = uint64_t(input[i]) << 32 | values[i];
        }
    }

    uint64_t digest(const std::function<void()> &run)
    {
        std::fill(output.begin(), output.end(), 0xa5a5a5a5);
        job.scalar = 0;
        prepare();
        run();
        for (size_t i = 0; job.in_pairs && i < job.n; i++) {
            output[i] = uint32_t(pairs[i] >> 32);
            values[i] = uint32_t(pairs[i]);
        }
        return digest_array(output) + 3 * digest_array(values) + job.scalar;
    }

    Job job;

  private:
    const Row &row;
    std::vector<uint32_t> input, output, values;
    std::vector<uint64_t> pairs;
};

void measure(Report &report, Policy policy, const Row &row, size_t n)
{
    Arrays arrays(row, n);
    std::vector<Contender> contenders;
    const char *latest = nullptr;
    const auto enter = [&](const char *name, const std::function<void()> &run) {
        const auto prepare = [&, name] {
            // The threads of the library before may still be spinning.
            if (std::exchange(latest, name) != name)
                std::this_thread::sleep_for(std::chrono::milliseconds(50));
            arrays.prepare();
        };
        contenders.push_back({name, prepare, run, [&, run] { return arrays.digest(run); }});
    };

    enter("impel", [&] { check_impel(row.impel(policy, arrays.job)); });
    for (const Peer *peer : Peer::all())
        if (peer->rows.count(row.name))
            enter(peer->name, [&, call = peer->rows.at(row.name)] { call(arrays.job); });
    if (contenders.size() > 1)
        report.measure(row.name, n, contenders);
    else
        printf("skipped: %s/%s, for which no peer is installed\n", row.group.c_str(),
               row.name.c_str());
}

std::string describe(const impel_device_info &info)
{
    std::string text =
        std::string(info.name) + ", " + std::to_string(info.compute_units) + " threads";
    for (const impel_feature feature : {IMPEL_FEATURE_AVX2, IMPEL_FEATURE_AVX512})
        if (info.features & feature)
            text += std::string(", ") + impel_feature_name(feature);
    for (const Peer *peer : Peer::all())
        text += std::string("\n") + peer->name + ": " + peer->form;
    return text;
}

} // namespace

int main(int argc, char **argv)
try {
    Report report(
        argc, argv,
        {{"sorts", "sorts on the CPU", {24}}, {"linear", "single passes on the CPU", {24}}});
    impel_policy policy{};
    check_impel(impel_device_open("cpu", &policy.device));
    const impel_device_info *info = impel_device_describe(policy.device);

    return report.run(describe(*info), [&](const Group &group, uint64_t n) {
        for (const Row &row : rows)
            if (row.group == group.name && report.wants(group, row.name))
                measure(report, &policy, row, n);
    });
} catch (const std::exception &error) {
    fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return 1;
}
