// What the peer benchmarks share: options, timing, the check of results, and the table.
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

// One library's way to do a row's job. Each function throws on failure.
struct Contender {
    std::string name;
    std::function<void()> prepare;    // restores what a run destroys; not timed
    std::function<void()> run;        // returns when the work is complete
    std::function<uint64_t()> digest; // runs once on clean outputs, and hashes the results
};

struct Group {
    const char *name;
    const char *description;
    std::vector<uint32_t> exponents; // the default sizes, as powers of two
};

class Report
{
  public:
    // Exits after --help or a bad option.
    Report(int argc, char **argv, std::vector<Group> all_groups);

    // Calls `measure_rows` for each group and size. Returns the program's exit status: 1 if a row
    // failed, and 3 if none was chosen.
    int run(const std::string &title,
            const std::function<void(const Group &, uint64_t n)> &measure_rows);

    bool wants(const Group &group, const std::string &row) const;

    // Checks, times and prints one row. Ratios are to the first contender.
    void measure(const std::string &row, uint64_t n, const std::vector<Contender> &contenders);

    // A row of other figures, which `print` measures and prints. It throws on failure.
    void state(const std::string &row, uint64_t n, const std::function<void()> &print);

  private:
    void compare(const std::vector<Contender> &contenders);

    using Ratios = std::map<std::string, std::vector<double>>;

    std::vector<Group> groups;
    std::vector<std::string> filters;
    std::string preamble; // printed before the first row
    std::string heading;  // printed before the group's first row
    Ratios size_ratios;
    Ratios group_ratios;
    uint32_t measured = 0;
    uint32_t failed = 0;
};

double microseconds(const std::function<void()> &run);

uint64_t digest_array(const std::vector<uint32_t> &words);

// Throws with Impel's message unless `status` is IMPEL_OK.
void check_impel(int status);

#endif
