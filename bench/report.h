// Prints each row as it is measured, and records it for summary.py.
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "options.h"
#include "timing.h"

struct RowLabel {
    std::string device; // as device_label gives it
    std::string group;
    std::string row;
    uint32_t exponent; // of the size that was asked for
    uint64_t n;        // the row's own size, which may be less
};

// Each writes whole lines, so that several processes can share the output.
void log_measured(const Options &options, const RowLabel &label, const Measurement &measurement);
void log_failed(const Options &options, const RowLabel &label, const std::string &why);
void log_skipped(const Options &options, const RowLabel &label, const std::string &why);

// A program's exit status: 1 if a row failed, and 3 if none was chosen.
int exit_status(uint64_t chosen, uint64_t failed);

// The main loop of a program whose rows all run in one process.
class Report
{
  public:
    Report(int argc, char **argv, std::vector<Group> all_groups);

    // Calls `measure_rows` for each group and size, and returns the program's exit status.
    int run(const std::string &title,
            const std::function<void(const Group &, uint64_t n)> &measure_rows);

    bool wants(const Group &group, const std::string &row) const;

    // Checks, times and logs one row. Ratios are to the first contender.
    void measure(const std::string &row, uint64_t n, const std::vector<Contender> &contenders);

    // A row of other figures, which `print` measures and prints. It throws on failure.
    void state(const std::string &row, uint64_t n, const std::function<void()> &print);

  private:
    void begin_row(const std::string &row, uint64_t n);

    Options options;
    RowLabel label{};
    std::string heading; // printed before the group's first row
    uint32_t chosen = 0;
    uint32_t failed = 0;
};

// The default device's backend, and for the CPU its threads too, as in "cuda" or "cpu-16".
std::string device_label();

uint64_t digest_array(const std::vector<uint32_t> &words);

// Throws with Impel's message unless `status` is IMPEL_OK.
void check_impel(int status);

#endif
