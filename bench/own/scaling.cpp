// Sets the CPU backend's sort on all threads against the same on one.
#include "../buffers.h"
#include "../child.h"
#include "../report.h"

#include <algorithm>

namespace
{

constexpr uint32_t runs = 3;

struct Run {
    double us;
    uint32_t threads;
    uint64_t digest;
};

std::vector<Run> time_sorts(uint64_t n)
{
    const Buffer keys(IMPEL_TYPE(uint32_t), n);
    const uint32_t threads = impel_device_describe(nullptr)->compute_units;
    std::vector<Run> made;
    while (made.size() < runs) {
        fill_with_noise(keys);
        const double us = microseconds([&] { check_impel(impel_sort(nullptr, keys, IMPEL_LESS)); });
        made.push_back({us, threads, digest_range(keys)});
    }
    const uint32_t *sorted = static_cast<const uint32_t *>(impel_data(keys));
    if (!std::is_sorted(sorted, sorted + n))
        throw std::runtime_error("the keys are not in order");
    return made;
}

// An empty `threads` allows as many as the process may have.
Run median_run(const char *threads, uint64_t n)
{
    std::vector<Run> made = in_child({{"IMPEL_BACKEND", "cpu"}, {"IMPEL_CPU_THREADS", threads}},
                                     [&] { return time_sorts(n); });
    std::sort(made.begin(), made.end(), [](const Run &a, const Run &b) { return a.us < b.us; });
    return made.at(runs / 2);
}

void print_row(uint64_t n)
{
    const Run all = median_run("", n);
    const Run one = median_run("1", n);
    if (all.digest != one.digest)
        throw std::runtime_error("the results differ");
    printf("  %u threads %9.1f  one thread %9.1f %5.2fx", all.threads, all.us, one.us,
           one.us / all.us);
}

} // namespace

int main(int argc, char **argv)
{
    Report report(argc, argv, {{"scaling", "all threads against one", {27}}});
    return report.run("Impel's CPU backend", [&](const Group &group, uint64_t n) {
        if (report.wants(group, "sort"))
            report.state("sort", n, [&] { print_row(n); });
    });
}
