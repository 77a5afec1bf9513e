// Chooses the rows, has Impel's kernels compiled on all cores, and then measures row by row.
#include "matrix.h"

#include "../child.h"
#include "../report.h"
#include "grid.h"
#include "trial.h"
#include "workers.h"

#include <algorithm>
#include <random>
#include <set>
#include <thread>

namespace
{

// Larger inputs use the same kernels, and one for each core would not fit the device.
constexpr uint64_t largest_warm_up = 1 << 23;
constexpr uint32_t rows_worth_a_process = 8;
constexpr uint32_t most_warming_processes = 16;

struct Device {
    impel_device_kind kind;
    uint32_t compute_units;
    char label[32];
    char name[sizeof(impel_device_info::name)];
};

struct Task {
    RowLabel label;
    Row row;
};

std::string &peer_notes()
{
    static std::string notes;
    return notes;
}

// Asks in a child, since a process that has opened a device cannot fork workers.
Device describe_device()
{
    return in_child({},
                    [] {
                        Device device{};
                        snprintf(device.label, sizeof device.label, "%s", device_label().c_str());
                        const impel_device_info *info = impel_device_describe(nullptr);
                        snprintf(device.name, sizeof device.name, "%s", info->name);
                        device.kind = info->kind;
                        device.compute_units = info->compute_units;
                        check_digest();
                        return std::vector<Device>{device};
                    })
        .at(0);
}

std::vector<Group> groups_for(const Device &device, bool alone)
{
    const bool is_gpu = device.kind == IMPEL_DEVICE_DISCRETE_GPU;
    const bool has_threads = device.kind == IMPEL_DEVICE_CPU && device.compute_units > 1;
    const uint32_t large = is_gpu ? 26 : has_threads ? 24 : 22;
    std::vector<Group> groups = {
        {"grid", "every family, across types and shapes", {large}},
        {"drawn", "shapes between the grid's points; needs --seed", {large}},
    };
    if (!has_threads)
        groups.push_back({"kernels", "work-group kernels", {large}});
    if (!has_threads && !alone) {
        Group ranks{"ranks", "the median and top-k, at every size", {10, 14, 17, 20, 22}};
        if (is_gpu)
            ranks.exponents.push_back(large);
        groups.push_back(ranks);
    }
    if (is_gpu)
        groups.push_back({"halves", "floats of 16 bits", {large}});
    if (is_gpu && !alone) {
        groups[0].exponents.push_back(20);
        groups.push_back({"table", "the main algorithms, mostly on 32-bit integers", {20, 24, 28}});
        groups.push_back({"wide", "sorts of 64-bit keys", {28}});
        groups.push_back({"small", "blocking calls, with results on the host", {10, 12, 14, 16}});
        groups.push_back({"awkward", "odd sizes, unaligned arrays and unusual keys", {large}});
    }
    return groups;
}

std::vector<Task> choose_tasks(const Options &options, const Device &device)
{
    std::vector<Task> tasks;
    for (const Group &group : options.groups) {
        if (group.name == std::string("drawn") && !options.seed)
            continue;
        for (const uint32_t exponent : group.exponents)
            for (const Row &row : rows_of(group.name, 1UL << exponent, options.seed.value_or(0)))
                if (options.wants(group, name_of(row)))
                    tasks.push_back(
                        {{device.label, group.name, name_of(row), exponent, row.n}, row});
    }
    return tasks;
}

// After a fault in a kernel, CUDA refuses all further work of the process.
Verdict verdict_after_failure()
{
    try {
        check_digest();
        return Verdict::failed;
    } catch (const std::exception &) {
        return Verdict::failed_for_good;
    }
}

// Runs each row once, which leaves its kernels in the disk cache. A failure here is met again, and
// reported, when the row is measured.
void warm_up(const std::vector<Task> &tasks)
{
    std::vector<Row> rows;
    std::set<std::pair<std::string, uint64_t>> seen;
    for (const Task &task : tasks) {
        const Row row =
            task.row.n > largest_warm_up ? resized(task.row, largest_warm_up) : task.row;
        if (seen.emplace(task.label.row, row.n).second)
            rows.push_back(row);
    }
    // Neighbours share kernels, and would compile them at the same time.
    std::shuffle(rows.begin(), rows.end(), std::minstd_rand());

    const uint32_t workers = std::min({std::thread::hardware_concurrency(), most_warming_processes,
                                       uint32_t(rows.size() / rows_worth_a_process)});
    const auto warm = [&](uint64_t index) {
        try {
            check_impel(impel_pool_trim(nullptr));
            Trial(rows[index]).contenders()[0].digest();
            return Verdict::fine;
        } catch (const std::exception &) {
            return verdict_after_failure();
        }
    };
    if (workers > 1) {
        const double us = microseconds(
            [&] { run_in_workers(rows.size(), workers, warm, [](uint64_t, const auto &) {}); });
        printf("%u processes compiled Impel's kernels in %.0f s\n", workers, us / 1e6);
    }
}

Verdict measure(const Options &options, const Task &task, bool alone)
{
    try {
        Trial trial(task.row);
        if (!alone && trial.collect_forms().empty())
            log_skipped(options, task.label, "no peer has this row on this device");
        else
            log_measured(options, task.label, compare(trial.contenders()));
        return Verdict::fine;
    } catch (const std::exception &error) {
        log_failed(options, task.label, error.what());
        return verdict_after_failure();
    }
}

} // namespace

PeerNote::PeerNote(const std::string &text)
{
    peer_notes() += text + "\n";
}

int run_matrix(int argc, char **argv, const char *backend)
try {
    const bool alone = backend == nullptr;
    if (!alone)
        setenv("IMPEL_BACKEND", backend, 1);
    const Device device = describe_device();
    const Options options(argc, argv, groups_for(device, alone));
    const std::vector<Task> tasks = choose_tasks(options, device);
    if (tasks.empty())
        return exit_status(0, 0);

    printf("\n== The matrix on %s, %s\n%s", device.label, device.name, peer_notes().c_str());
    if (device.kind != IMPEL_DEVICE_CPU)
        warm_up(tasks);
    uint64_t failed = 0;
    const double us = microseconds([&] {
        failed = run_in_workers(
            tasks.size(), options.jobs,
            [&](uint64_t index) { return measure(options, tasks[index], alone); },
            [&](uint64_t index, const std::string &why) {
                log_failed(options, tasks[index].label, why);
            });
    });
    printf("%zu rows in %.0f s, of which %lu failed\n", tasks.size(), us / 1e6, failed);
    fflush(stdout);
    return exit_status(tasks.size(), failed);
} catch (const std::exception &error) {
    fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return 1;
}
