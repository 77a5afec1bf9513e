// Calls on host arrays, whose time is mostly that of moving them to the device and back.
#include "../buffers.h"
#include "../report.h"
#include "with_thrust.h"

#include <cstdio>
#include <cstdlib>
#include <memory>

namespace
{

struct Job {
    const char *name;
    impel_status (*impel)(const impel_policy *policy, impel_range data, uint32_t *total);
    void (*thrust)(uint32_t *data, uint64_t n, uint32_t *total);
    bool copies_back;
};

impel_status reduce(const impel_policy *policy, impel_range data, uint32_t *total)
{
    return impel_reduce(policy, data, impel_value(0U), IMPEL_PLUS, impel_result(total));
}

impel_status transform(const impel_policy *policy, impel_range data, uint32_t * /*total*/)
{
    return impel_transform(policy, data, data, IMPEL_NEGATE);
}

impel_status sort(const impel_policy *policy, impel_range data, uint32_t * /*total*/)
{
    return impel_sort(policy, data, IMPEL_LESS);
}

const Job jobs[] = {
    {"reduce", reduce, with_thrust::reduce, false},
    {"transform", transform, with_thrust::transform, true},
    {"sort", sort, with_thrust::sort, true},
};

// A host array, and the noise that each run starts from.
struct Array {
    impel_range range;
    uint32_t *words;
    const Buffer &noise;

    void restore() const
    {
        check_impel(impel_copy(nullptr, noise, range));
    }
};

void measure(Report &report, const std::string &row, const Job &job, const Array &array,
             bool nosync)
{
    uint32_t total = 0;
    impel_policy policy{};
    policy.nosync = nosync;
    const auto contender = [&](const char *library, const std::function<void()> &run) {
        const auto digest = [&, run] {
            array.restore();
            total = 0;
            run();
            return total + digest_range(array.range);
        };
        return Contender{library, [&] { array.restore(); }, run, digest};
    };
    const auto with_impel = [&] {
        check_impel(job.impel(&policy, array.range, &total));
        check_impel(impel_stream_sync(nullptr));
    };
    report.measure(row, array.range.count,
                   {contender("impel", with_impel), contender("thrust", [&] {
                        job.thrust(array.words, array.range.count, &total);
                    })});
}

void time_copies(Report &report, const std::string &row, const Job &job, const Array &array)
{
    const auto run = [&] { with_thrust::copy(array.words, array.range.count, job.copies_back); };
    report.state(row, array.range.count, [&] {
        double best = microseconds(run);
        for (uint32_t round = 0; round < 3; round++)
            best = std::min(best, microseconds(run));
        printf("the copies alone, at best: %.0f\n", best);
    });
}

void measure_size(Report &report, const Group &group, uint64_t n)
{
    const Buffer noise(IMPEL_TYPE(uint32_t), n);
    fill_with_noise(noise);
    const std::unique_ptr<uint32_t[]> words(new uint32_t[n]);
    const Array pageable{impel_host(words.get(), n), words.get(), noise};
    const impel_range pinned_range = impel_alloc_pinned(nullptr, uint32_t, n);
    check_impel(impel_check(pinned_range));
    const Array pinned{pinned_range, static_cast<uint32_t *>(impel_data(pinned_range)), noise};
    for (const Job &job : jobs) {
        const std::string name = job.name;
        if (report.wants(group, name))
            measure(report, name, job, pageable, false);
        if (report.wants(group, name + "/nosync"))
            measure(report, name + "/nosync", job, pageable, true);
        if (report.wants(group, name + "/pinned")) {
            measure(report, name + "/pinned", job, pinned, false);
            time_copies(report, name + "/pinned", job, pinned);
        }
    }
    check_impel(impel_free(nullptr, pinned_range));
}

} // namespace

int main(int argc, char **argv)
try {
    Report report(argc, argv, {{"host", "arrays of u32 in host memory", {18, 21, 28}}});
    setenv("IMPEL_BACKEND", "cuda:0", 1);
    impel_device *device = nullptr;
    check_impel(impel_device_open(nullptr, &device));
    return report.run(impel_device_describe(device)->name,
                      [&](const Group &group, uint64_t n) { measure_size(report, group, n); });
} catch (const std::exception &error) {
    fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return 1;
}
