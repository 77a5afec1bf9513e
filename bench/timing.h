// Checks that contenders agree, and times them.
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

// One library's way to do a row's job. Each function throws on failure.
struct Contender {
    std::string name;
    std::function<void()> prepare;    // restores what a run destroys; not timed
    std::function<void()> run;        // returns when the work is complete
    std::function<uint64_t()> digest; // runs once on clean outputs, and hashes the results
};

struct Timing {
    std::string name;
    double us; // the median
};

struct Measurement {
    std::vector<Timing> times; // in the contenders' order
    uint64_t digest;
};

// Throws unless every contender's result is that of the first.
Measurement compare(const std::vector<Contender> &contenders);

double microseconds(const std::function<void()> &run);

#endif
