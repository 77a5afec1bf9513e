// Writes the table that people read, and the lines of JSON that summary.py reads.
#include "report.h"

#include <impel/device.h>

#include <cstdio>
#include <fstream>
#include <stdexcept>
#include <string_view>

namespace
{

template <class... Arguments> std::string format(const char *pattern, Arguments... arguments)
{
    char text[256];
    snprintf(text, sizeof text, pattern, arguments...);
    return text;
}

std::string json_string(const std::string &text)
{
    std::string quoted = "\"";
    for (const unsigned char c : text)
        quoted += c < ' ' || c > '~' || c == '"' || c == '\\' ? format("\\u%04x", c)
                                                              : std::string(1, char(c));
    return quoted + "\"";
}

void record(const Options &options, const RowLabel &label, const std::string &members)
{
    if (options.json.empty())
        return;
    std::ofstream file(options.json, std::ios::app);
    file << "{\"device\": " + json_string(label.device) +
                ", \"group\": " + json_string(label.group) +
                ", \"row\": " + json_string(label.row) +
                format(R"(, "exponent": %u, "n": %lu, )", label.exponent, label.n) + members + "}\n"
         << std::flush;
    if (!file)
        throw std::runtime_error("cannot write to " + options.json);
}

std::string start_of_line(const RowLabel &label)
{
    return format("  %-52s %10lu", (label.group + "/" + label.row).c_str(), label.n);
}

void print_line(const RowLabel &label, const std::string &rest)
{
    fputs((start_of_line(label) + rest + "\n").c_str(), stdout);
    fflush(stdout);
}

} // namespace

void log_measured(const Options &options, const RowLabel &label, const Measurement &measurement)
{
    std::string text;
    std::string times;
    for (const auto &[name, us] : measurement.times) {
        text += format("  %s %9.1f", name.c_str(), us);
        if (!times.empty())
            text += format(" %5.2fx", us / measurement.times[0].us);
        times += (times.empty() ? "" : ", ") + json_string(name) + format(": %.2f", us);
    }
    print_line(label, text);
    record(options, label,
           format(R"("digest": "%016lx", "times": {)", measurement.digest) + times + "}");
}

void log_failed(const Options &options, const RowLabel &label, const std::string &why)
{
    print_line(label, "  FAILED: " + why);
    record(options, label, "\"failed\": " + json_string(why));
}

void log_skipped(const Options &options, const RowLabel &label, const std::string &why)
{
    print_line(label, "  skipped: " + why);
    record(options, label, "\"skipped\": " + json_string(why));
}

int exit_status(uint64_t chosen, uint64_t failed)
{
    return failed > 0 ? 1 : chosen > 0 ? 0 : 3;
}

std::string device_label()
{
    const impel_device_info *info = impel_device_describe(nullptr);
    if (!info)
        throw std::runtime_error(impel_error());
    const bool is_cpu = info->kind == IMPEL_DEVICE_CPU;
    return info->backend + (is_cpu ? "-" + std::to_string(info->compute_units) : "");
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

Report::Report(int argc, char **argv, std::vector<Group> all_groups)
    : options(argc, argv, std::move(all_groups))
{
    setvbuf(stdout, nullptr, _IOLBF, 0);
}

bool Report::wants(const Group &group, const std::string &row) const
{
    return options.wants(group, row);
}

void Report::begin_row(const std::string &row, uint64_t n)
{
    fputs(heading.c_str(), stdout);
    heading.clear();
    label.row = row;
    label.n = n;
    chosen++;
}

void Report::state(const std::string &row, uint64_t n, const std::function<void()> &print)
{
    begin_row(row, n);
    fputs(start_of_line(label).c_str(), stdout);
    fflush(stdout);
    try {
        print();
        printf("\n");
    } catch (const std::exception &error) {
        printf("  FAILED: %s\n", error.what());
        failed++;
    }
}

void Report::measure(const std::string &row, uint64_t n, const std::vector<Contender> &contenders)
{
    begin_row(row, n);
    label.device = device_label();
    try {
        log_measured(options, label, compare(contenders));
    } catch (const std::exception &error) {
        log_failed(options, label, error.what());
        failed++;
    }
}

int Report::run(const std::string &title,
                const std::function<void(const Group &, uint64_t n)> &measure_rows)
{
    for (const Group &group : options.groups) {
        label.group = group.name;
        heading = chosen == 0 ? "\n== " + title + "\n" : "";
        heading += std::string("\n") + group.name + ": " + group.description + "\n";
        for (const uint32_t exponent : group.exponents) {
            label.exponent = exponent;
            measure_rows(group, uint64_t(1) << exponent);
        }
    }
    return exit_status(chosen, failed);
}
