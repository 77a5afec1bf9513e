// Times each primitive's first call in a fresh process: with an empty kernel cache, and then with
// the cache that this left. The first row also pays for starting the compiler.
#include "../child.h"
#include "../report.h"
#include "calls.h"

#include <algorithm>
#include <filesystem>
#include <random>

namespace
{

struct FirstCall {
    double ms;
    uint64_t programs;
    uint64_t compiled;
    uint64_t digest;
};

// Only copies touch the data here, since a kernel might be one that a call is about to need.
std::vector<FirstCall> make_first_calls(uint64_t n)
{
    const Operands operands(n);
    const impel_range arrays[] = {operands.keys, operands.values,
                                  impel_reinterpret(uint32_t, operands.wide_keys), operands.output,
                                  operands.count};
    std::vector<uint32_t> host(2 * n);
    std::generate(host.begin(), host.end(), std::minstd_rand());
    for (uint64_t i = 0; i < std::size(arrays); i++)
        check_impel(
            impel_copy(nullptr, impel_host(&host[i == 1 ? n : 0], arrays[i].count), arrays[i]));

    const auto total = [](impel_counter counter) { return impel_device_counter(nullptr, counter); };
    std::vector<FirstCall> made;
    for (const Call &call : calls) {
        const uint64_t programs = total(IMPEL_COUNTER_SOURCES);
        const uint64_t compiled = total(IMPEL_COUNTER_COMPILES);
        const double us = microseconds([&] { check_impel(call.run(nullptr, operands)); });
        FirstCall first{us / 1000, total(IMPEL_COUNTER_SOURCES) - programs,
                        total(IMPEL_COUNTER_COMPILES) - compiled, 0};
        for (const impel_range &array : arrays) {
            std::vector<uint32_t> start(std::min<uint64_t>(array.count, 1 << 16));
            check_impel(impel_copy(nullptr, impel_slice(array, 0, start.size()),
                                   impel_host(start.data(), start.size())));
            first.digest = 3 * first.digest + digest_array(start);
        }
        made.push_back(first);
    }
    return made;
}

void print_row(const FirstCall &cold, const FirstCall &cached)
{
    if (cold.programs == 0 || cold.compiled != cold.programs || cached.compiled != 0)
        throw std::runtime_error(
            "the first process did not compile everything, or the second compiled");
    if (cold.digest != cached.digest)
        throw std::runtime_error("the two processes' results differ");
    printf("  %lu compiled  cold %7.1f (%6.1f each)  cached %6.2f (%5.2f each)", cold.programs,
           cold.ms, cold.ms / double(cold.programs), cached.ms, cached.ms / double(cold.programs));
}

void measure_rows(Report &report, const Group &group, uint64_t n)
{
    const auto wanted = [&](const Call &call) { return report.wants(group, call.name); };
    if (std::none_of(calls.begin(), calls.end(), wanted))
        return;
    std::string folder = std::filesystem::temp_directory_path() / "impel-first-use-XXXXXX";
    if (!mkdtemp(folder.data()))
        throw std::runtime_error("cannot make " + folder);
    const auto run = [&] {
        return in_child(
            {{"IMPEL_CACHE_DIR", folder}, {"CUDA_CACHE_DISABLE", "1"}, {"POCL_KERNEL_CACHE", "0"}},
            [&] { return make_first_calls(n); });
    };
    const std::vector<FirstCall> cold = run();
    const std::vector<FirstCall> cached = run();
    std::filesystem::remove_all(folder);
    for (size_t i = 0; i < calls.size(); i++)
        if (wanted(calls[i]))
            report.state(calls[i].name, n, [&] { print_row(cold.at(i), cached.at(i)); });
}

} // namespace

int main(int argc, char **argv)
try {
    Report report(argc, argv,
                  {{"first_use", "milliseconds of a call, and of each kernel source in it", {24}}});
    return report.run("First calls, without the driver's own cache",
                      [&](const Group &group, uint64_t n) { measure_rows(report, group, n); });
} catch (const std::exception &error) {
    fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return 1;
}
