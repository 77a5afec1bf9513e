// Times contenders in alternating batches, so that a drifting clock rate favours none of them.
#include "report.h"

#include <impel/status.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fnmatch.h>
#include <sstream>
#include <stdexcept>
#include <string_view>

namespace
{

constexpr uint32_t batches = 3;
constexpr uint32_t fewest_runs = 2; // in a batch
constexpr uint32_t most_runs = 50;
constexpr double batch_us = 5000;
constexpr unsigned long largest_exponent = 30;
constexpr const char *fastest = "fastest"; // stands for each row's fastest peer

std::vector<std::string> split(const std::string &list)
{
    std::vector<std::string> items;
    std::istringstream stream(list);
    for (std::string item; std::getline(stream, item, ',');)
        items.push_back(item);
    return items;
}

[[noreturn]] void usage(const char *program, const std::vector<Group> &groups, int status)
{
    FILE *out = status == 0 ? stdout : stderr;
    fprintf(out,
            "Usage: %s [--filter GLOB,...] [--sizes EXPONENT,...]\n\n"
            "  --filter  rows to run, matched against GROUP/ROW, such as 'table/sort*'\n"
            "  --sizes   powers of two from 8 to %lu, in place of each group's own\n\n"
            "Groups:\n",
            program, largest_exponent);
    for (const Group &group : groups)
        fprintf(out, "  %-9s %s\n", group.name, group.description);
    exit(status);
}

// Empty if any item is not an exponent.
std::vector<uint32_t> parse_exponents(const std::string &list)
{
    std::vector<uint32_t> exponents;
    for (const std::string &item : split(list)) {
        char *end = nullptr;
        const unsigned long exponent = strtoul(item.c_str(), &end, 10);
        if (*end != '\0' || exponent < 8 || exponent > largest_exponent)
            return {};
        exponents.push_back(uint32_t(exponent));
    }
    return exponents;
}

void time_batch(const Contender &contender, std::vector<double> &times)
{
    double total = 0;
    for (uint32_t i = 0; i < fewest_runs || (i < most_runs && total < batch_us); i++) {
        contender.prepare();
        times.push_back(microseconds(contender.run));
        total += times.back();
    }
}

std::vector<double> median_times(const std::vector<Contender> &contenders)
{
    std::vector<std::vector<double>> times(contenders.size());
    for (uint32_t batch = 0; batch < batches; batch++)
        for (size_t i = 0; i < contenders.size(); i++)
            time_batch(contenders[i], times[i]);

    std::vector<double> medians;
    for (std::vector<double> &runs : times) {
        std::sort(runs.begin(), runs.end());
        medians.push_back((runs[(runs.size() - 1) / 2] + runs[runs.size() / 2]) / 2);
    }
    return medians;
}

void check_agreement(const std::vector<Contender> &contenders)
{
    const uint64_t ours = contenders[0].digest();
    std::string others;
    for (size_t i = 1; i < contenders.size(); i++)
        if (contenders[i].digest() != ours)
            others += " " + contenders[i].name;
    if (!others.empty())
        throw std::runtime_error("the result differs from that of" + others);
}

void print_means(const char *label, const std::map<std::string, std::vector<double>> &ratios)
{
    printf("  %s:", label);
    for (const auto &[peer, values] : ratios) {
        if (peer == fastest && ratios.size() == 2)
            continue;
        double logs = 0;
        for (const double value : values)
            logs += std::log(value);
        const auto [least, most] = std::minmax_element(values.begin(), values.end());
        printf("  %s %.3fx (%zu rows, %.2f to %.2f)", peer.c_str(),
               std::exp(logs / double(values.size())), values.size(), *least, *most);
    }
    printf("\n");
}

} // namespace

double microseconds(const std::function<void()> &run)
{
    using clock = std::chrono::steady_clock;
    const clock::time_point start = clock::now();
    run();
    return std::chrono::duration<double, std::micro>(clock::now() - start).count();
}

uint64_t digest_array(const std::vector<uint32_t> &words)
{
    const char *bytes = reinterpret_cast<const char *>(words.data());
    return std::hash<std::string_view>()({bytes, words.size() * sizeof(uint32_t)});
}

void check_impel(int status)
{
    if (status != IMPEL_OK)
        throw std::runtime_error(impel_error());
}

Report::Report(int argc, char **argv, std::vector<Group> all_groups) : groups(std::move(all_groups))
{
    setvbuf(stdout, nullptr, _IOLBF, 0);
    for (int i = 1; i < argc; i++) {
        const std::string option = argv[i];
        if (option == "--filter" && i + 1 < argc) {
            filters = split(argv[++i]);
        } else if (option == "--sizes" && i + 1 < argc && !parse_exponents(argv[++i]).empty()) {
            for (Group &group : groups)
                group.exponents = parse_exponents(argv[i]);
        } else {
            usage(argv[0], groups, option == "--help" ? 0 : 2);
        }
    }
}

bool Report::wants(const Group &group, const std::string &row) const
{
    const std::string name = group.name + ("/" + row);
    const auto matches = [&](const std::string &glob) {
        return fnmatch(glob.c_str(), name.c_str(), 0) == 0;
    };
    return filters.empty() || std::any_of(filters.begin(), filters.end(), matches);
}

void Report::state(const std::string &row, uint64_t n, const std::function<void()> &print)
{
    printf("%s%s  %-30s %10lu", preamble.c_str(), heading.c_str(), row.c_str(), n);
    fflush(stdout);
    preamble.clear();
    heading.clear();
    try {
        print();
        printf("\n");
        measured++;
    } catch (const std::exception &error) {
        printf("  FAILED: %s\n", error.what());
        failed++;
    }
}

void Report::compare(const std::vector<Contender> &contenders)
{
    check_agreement(contenders);
    const std::vector<double> times = median_times(contenders);
    check_agreement(contenders); // again, now that scratch has been reused

    const auto note = [&](const std::string &peer, double time) {
        size_ratios[peer].push_back(time / times[0]);
        group_ratios[peer].push_back(time / times[0]);
    };
    printf("  %s %9.1f", contenders[0].name.c_str(), times[0]);
    for (size_t i = 1; i < times.size(); i++) {
        printf("  %s %9.1f %5.2fx", contenders[i].name.c_str(), times[i], times[i] / times[0]);
        note(contenders[i].name, times[i]);
    }
    note(fastest, *std::min_element(times.begin() + 1, times.end()));
}

void Report::measure(const std::string &row, uint64_t n, const std::vector<Contender> &contenders)
{
    state(row, n, [&] { compare(contenders); });
}

int Report::run(const std::string &title,
                const std::function<void(const Group &, uint64_t n)> &measure_rows)
{
    preamble = "\n== " + title + "\n";
    for (const Group &group : groups) {
        heading = std::string("\n") + group.name + ": " + group.description + "\n";
        group_ratios.clear();
        for (const uint32_t exponent : group.exponents) {
            size_ratios.clear();
            measure_rows(group, uint64_t(1) << exponent);
            if (!size_ratios.empty())
                print_means("geometric mean", size_ratios);
        }
        if (group.exponents.size() > 1 && !group_ratios.empty())
            print_means("over all sizes", group_ratios);
    }
    if (measured + failed > 0)
        printf("\n%u measured, %u failed\n", measured, failed);
    return failed > 0 ? 1 : measured > 0 ? 0 : 3;
}
