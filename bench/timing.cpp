// Times contenders in alternating batches, so that a drifting clock rate favours none of them.
#include "timing.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <stdexcept>

namespace
{

constexpr uint32_t batches = 3;
constexpr uint32_t most_runs = 50; // in a batch
constexpr double batch_us = 5000;
constexpr double long_run_us = 20000; // a batch has one such run, and at least two shorter ones

using Runs = std::vector<double>;

double median(Runs runs)
{
    std::sort(runs.begin(), runs.end());
    return (runs[(runs.size() - 1) / 2] + runs[runs.size() / 2]) / 2;
}

void time_batch(const Contender &contender, Runs &runs)
{
    double total = 0;
    for (uint32_t i = 0; i < most_runs && total < (i < 2 ? long_run_us : batch_us); i++) {
        contender.prepare();
        runs.push_back(microseconds(contender.run));
        total += runs.back();
    }
}

// A slow peer that is far behind another cannot be the row's best, so it gets no more batches.
bool is_out_of_the_race(const std::vector<Runs> &runs, size_t peer)
{
    double best = INFINITY;
    for (size_t i = 1; i < runs.size(); i++)
        best = std::min(best, median(runs[i]));
    const double quickest_run = *std::min_element(runs[peer].begin(), runs[peer].end());
    return quickest_run > batch_us && quickest_run > 2 * best;
}

uint64_t agreed_digest(const std::vector<Contender> &contenders)
{
    const uint64_t ours = contenders[0].digest();
    std::string others;
    for (size_t i = 1; i < contenders.size(); i++)
        if (contenders[i].digest() != ours)
            others += " " + contenders[i].name;
    if (!others.empty())
        throw std::runtime_error("the result differs from that of" + others);
    return ours;
}

} // namespace

double microseconds(const std::function<void()> &run)
{
    using clock = std::chrono::steady_clock;
    const clock::time_point start = clock::now();
    run();
    return std::chrono::duration<double, std::micro>(clock::now() - start).count();
}

Measurement compare(const std::vector<Contender> &contenders)
{
    Measurement measurement{{}, agreed_digest(contenders)};
    std::vector<Runs> runs(contenders.size());
    for (uint32_t batch = 0; batch < batches; batch++)
        for (size_t i = 0; i < contenders.size(); i++)
            if (batch == 0 || i == 0 || !is_out_of_the_race(runs, i))
                time_batch(contenders[i], runs[i]);
    if (contenders[0].digest() != measurement.digest)
        throw std::runtime_error("the result changed once scratch had been reused");

    for (size_t i = 0; i < contenders.size(); i++)
        measurement.times.push_back({contenders[i].name, median(runs[i])});
    return measurement;
}
