// Sets a GPU against the CPU backend, on a host array that is four times the GPU's allowed memory.
#include "../buffers.h"
#include "../report.h"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <stdexcept>

namespace
{

void measure_sort(Report &report, uint64_t n)
{
    if (impel_device_describe(nullptr)->memory_bytes != n)
        throw std::runtime_error("the size must be as many elements as IMPEL_MEMORY_MIB has bytes");
    const std::unique_ptr<uint32_t[]> words(new uint32_t[n]);
    const impel_range keys = impel_host(words.get(), n);
    const auto contender = [&](const char *name, const char *backend) {
        impel_policy policy{};
        check_impel(impel_device_open(backend, &policy.device));
        const auto restore = [=] { fill_with_noise(keys); };
        const auto run = [=] { check_impel(impel_sort(&policy, keys, IMPEL_LESS)); };
        const auto digest = [=] {
            restore();
            run();
            return digest_range(keys);
        };
        return Contender{name, restore, run, digest};
    };
    report.measure("sort", n, {contender("impel", nullptr), contender("impel/cpu", "cpu")});
    if (!std::is_sorted(words.get(), words.get() + n))
        throw std::runtime_error("the keys are not in order");
}

} // namespace

int main(int argc, char **argv)
{
    setenv("IMPEL_MEMORY_MIB", "1024", 0);
    Report report(argc, argv, {{"oversize", "u32 in host memory, against the CPU backend", {30}}});
    return report.run("A GPU with little memory", [&](const Group &group, uint64_t n) {
        if (report.wants(group, "sort"))
            measure_sort(report, n);
    });
}
