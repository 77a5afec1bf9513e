// The command line that every benchmark program takes.
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

struct Group {
    const char *name;
    const char *description;
    std::vector<uint32_t> exponents; // the sizes, as powers of two
};

struct Options {
    // Exits after --help or a bad option.
    Options(int argc, char **argv, std::vector<Group> all_groups);

    bool wants(const Group &group, const std::string &row) const;

    std::vector<Group> groups; // with the sizes that were asked for
    std::vector<std::string> filters;
    std::optional<uint64_t> seed;
    std::string json; // the file to add results to, if any
    uint32_t jobs = 1;
};

#endif
