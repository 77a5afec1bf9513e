// Reads the command line.
#include "options.h"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <fnmatch.h>
#include <sstream>
#include <stdexcept>

namespace
{

constexpr uint32_t least_exponent = 8;
constexpr uint32_t greatest_exponent = 30;
constexpr uint32_t most_jobs = 256;

std::vector<std::string> split(const std::string &list)
{
    std::vector<std::string> items;
    std::istringstream stream(list);
    for (std::string item; std::getline(stream, item, ',');)
        items.push_back(item);
    if (items.empty())
        throw std::invalid_argument("the list is empty");
    return items;
}

uint64_t parse_number(const std::string &text, uint64_t least, uint64_t greatest)
{
    uint64_t number = 0;
    const char *end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, number);
    if (error != std::errc() || stop != end || number < least || number > greatest)
        throw std::invalid_argument("'" + text + "' is not a number from " + std::to_string(least) +
                                    " to " + std::to_string(greatest));
    return number;
}

void print_usage(const char *program, const std::vector<Group> &groups)
{
    printf("Usage: %s [OPTION]...\n\n"
           "  --filter GLOB,...     rows to run, matched against GROUP/ROW, as in 'grid/sort/*'\n"
           "  --sizes EXPONENT,...  powers of two, in place of each group's own\n"
           "  --seed NUMBER         draws further rows of the matrix\n"
           "  --jobs NUMBER         how many rows of the matrix run at once\n"
           "  --json FILE           adds a line of JSON to the file for each row\n\n"
           "Groups:\n",
           program);
    for (const Group &group : groups)
        printf("  %-9s %s\n", group.name, group.description);
}

void apply(Options &options, const std::string &option, const std::string &value)
{
    if (option == "--filter") {
        options.filters = split(value);
    } else if (option == "--sizes") {
        std::vector<uint32_t> exponents;
        for (const std::string &item : split(value))
            exponents.push_back(uint32_t(parse_number(item, least_exponent, greatest_exponent)));
        for (Group &group : options.groups)
            group.exponents = exponents;
    } else if (option == "--seed") {
        options.seed = parse_number(value, 0, UINT64_MAX);
    } else if (option == "--jobs") {
        options.jobs = uint32_t(parse_number(value, 1, most_jobs));
    } else if (option == "--json" && !value.empty()) {
        options.json = value;
    } else {
        throw std::invalid_argument("see --help");
    }
}

} // namespace

Options::Options(int argc, char **argv, std::vector<Group> all_groups)
    : groups(std::move(all_groups))
{
    for (int i = 1; i < argc; i += 2) {
        const std::string option = argv[i];
        if (option == "--help") {
            print_usage(argv[0], groups);
            exit(0);
        }
        try {
            apply(*this, option, i + 1 < argc ? argv[i + 1] : "");
        } catch (const std::invalid_argument &error) {
            fprintf(stderr, "%s: bad option %s: %s\n", argv[0], argv[i], error.what());
            exit(2);
        }
    }
}

bool Options::wants(const Group &group, const std::string &row) const
{
    const std::string name = group.name + ("/" + row);
    const auto matches = [&](const std::string &glob) {
        return fnmatch(glob.c_str(), name.c_str(), 0) == 0;
    };
    return filters.empty() || std::any_of(filters.begin(), filters.end(), matches);
}
