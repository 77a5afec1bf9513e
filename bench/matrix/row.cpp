// The names of rows, which filters and the summary go by.
#include "row.h"

std::string name_of(const Row &row)
{
    // In the order of their enumerators.
    static const char *const ops[] = {"built_in", "user", "looping", "by_key", "bits"};
    static const char *const spreads[] = {"equal", "ragged", "skewed"};
    static const char *const keys[] = {"random", "sorted",    "reversed", "all_equal", "few_valued",
                                       "zipf",   "repeating", "narrow",   "tied_top"};

    std::string name = row.family + "/" + row.type;
    const auto add = [&](bool applies, const std::string &part) {
        name += applies ? "/" + part : "";
    };
    const auto add_number = [&](const std::string &label, uint32_t number) {
        add(number > 0, label + "=" + std::to_string(number));
    };
    add(row.op != Op::built_in, ops[uint32_t(row.op)]);
    add_number(spreads[uint32_t(row.spread)], row.length);
    add_number("k", row.k);
    add_number("bins", row.bins);
    add_number("among", row.haystack);
    add(row.percent.has_value(), "pass=" + std::to_string(row.percent.value_or(0)));
    add(row.keys != Keys::random, keys[uint32_t(row.keys)]);
    add(row.in_place, "in_place");
    add(row.odd_size, "odd_size");
    add(row.unaligned, "unaligned");
    return name;
}
