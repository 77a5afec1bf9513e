// The tables that the rows come from. Each line stands for every combination of its families, its
// types and one choice from each of its axes.
#include "grid.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <random>
#include <set>

namespace
{

using Names = std::vector<std::string>;
using Axis = std::vector<std::function<void(Row &)>>;

struct Sweep {
    Names families;
    Names types;
    std::vector<Axis> axes{};
};

// Makes a function that turns a list of values for `member` into an axis.
template <class Value, class Member = Value> auto axis_of(Member Row::*member)
{
    return [member](std::initializer_list<Value> values) {
        Axis axis;
        for (const Value value : values)
            axis.emplace_back([=](Row &row) { row.*member = value; });
        return axis;
    };
}

const auto op = axis_of<Op>(&Row::op);
const auto keys = axis_of<Keys>(&Row::keys);
const auto percent = axis_of<uint32_t, std::optional<uint32_t>>(&Row::percent);
const auto length = axis_of<uint32_t>(&Row::length);
const auto spread = axis_of<Spread>(&Row::spread);
const auto k = axis_of<uint32_t>(&Row::k);
const auto bins = axis_of<uint32_t>(&Row::bins);
const auto haystack = axis_of<uint32_t>(&Row::haystack);

const Axis in_place = axis_of<bool>(&Row::in_place)({true});
const Axis in_place_or_not = axis_of<bool>(&Row::in_place)({false, true});
const Axis blocking = axis_of<bool>(&Row::blocking)({true});
const Axis user = op({Op::user});
const Axis half = percent({50});
const Axis ragged = spread({Spread::ragged});
const Axis equal_or_ragged = spread({Spread::equal, Spread::ragged});
const Axis every_length = length({2, 8, 32, 256, 4096, 1 << 16, 1 << 20});
const Axis distributions =
    keys({Keys::sorted, Keys::reversed, Keys::all_equal, Keys::few_valued, Keys::zipf});
const Axis placements = {[](Row &row) { row.odd_size = true; },
                         [](Row &row) { row.unaligned = true; }};

// peer_types.h has the same lists.
const Names numbers = {"u8", "i16", "u32", "u64", "f32", "f64"};
const Names all_types = {"u8", "i16", "u32", "u64", "f32", "f64", "s12", "s16", "s32"};
const Names some_types = {"u8", "u32", "f64", "s16"};
const Names row_types = {"u8", "u32", "f32", "f64", "s16"};
const Names row_sort_types = {"i16", "u32", "f32", "u64"};
const Names sort_pairs = {"u32+u32", "f32+u32", "u64+u32", "u64+u64", "u32+s16"};
const Names run_pairs = {"u32+u32", "u8+u8", "i16+f32", "u64+f64", "u32+s12", "s16+u64"};
const Names some_pairs = {"u32+u32", "u64+u64"};

const Names keyed_sums = {"reduce_by_key", "inclusive_scan_by_key"};
const Names segmented_sums = {"segmented_reduce", "segmented_scan"};
const Names segmented = {"segmented_reduce", "segmented_scan", "segmented_sort"};

const std::vector<Sweep> grid = {
    {{"transform"}, all_types, {op({Op::built_in, Op::user})}},
    {{"transform"}, some_types, {user, in_place}},
    {{"transform"}, {"u32"}, {op({Op::looping})}},
    {{"gather"}, all_types},
    {{"scatter"}, some_types},
    {{"gather", "scatter"}, {"u32"}, {keys({Keys::sorted})}},

    {{"reduce", "inclusive_scan", "min_element"}, all_types},
    {{"reduce", "inclusive_scan"}, some_types, {user}},
    {{"inclusive_scan"}, some_types, {in_place}},
    {{"exclusive_scan"}, {"u32"}, {in_place_or_not}},
    {{"count_if"}, some_types, {half}},
    {{"min_element"}, {"u32"}, {keys({Keys::reversed, Keys::all_equal})}},
    {{"minmax_element"}, some_types, {keys({Keys::random, Keys::sorted})}},
    {keyed_sums, run_pairs, {length({16}), ragged}},
    {keyed_sums, {"u32+u32"}, {length({2, 16, 256, 4096, 1 << 20}), equal_or_ragged}},
    {{"exclusive_scan_by_key"}, some_pairs, {length({16, 4096}), ragged}},

    {{"copy_if"}, all_types, {percent({1, 50, 99})}},
    {{"copy_if"}, some_types, {percent({1, 50, 99}), in_place}},
    {{"partition"}, some_types, {half, in_place_or_not}},
    {{"partition"}, {"u32"}, {percent({1, 99})}},
    {{"unique", "run_length_encode"}, some_types, {length({2, 256}), ragged}},
    {{"unique"}, {"u32"}, {length({2, 256}), ragged, in_place}},
    {{"run_length_decode"}, some_types, {length({16}), ragged}},
    {{"run_length_decode"}, {"u32"}, {length({2, 256, 4096, 1 << 20}), equal_or_ragged}},

    {{"merge"}, all_types},
    {{"merge"}, {"u32", "s16"}, {user}},
    {{"merge"}, {"u32"}, {keys({Keys::all_equal, Keys::few_valued, Keys::zipf})}},
    {{"merge_by_key"}, some_pairs},
    {{"set_union"}, some_types, {keys({Keys::repeating})}},
    {{"set_intersection", "set_difference", "set_symmetric_difference"},
     {"u32"},
     {keys({Keys::repeating})}},

    {{"sort"}, all_types, {op({Op::built_in, Op::user})}},
    {{"sort"}, {"s12", "s16", "s32"}, {op({Op::by_key})}},
    {{"sort"}, {"u32", "u64"}, {distributions}},
    {{"sort"}, {"u32", "u64"}, {keys({Keys::narrow}), op({Op::built_in, Op::bits})}},
    {{"sort"}, {"u64", "s8"}, {keys({Keys::random, Keys::tied_top})}},
    {{"sort"}, {"u32"}, {user, keys({Keys::sorted, Keys::few_valued})}},
    {{"sort_by_key"}, sort_pairs},
    {{"sort_by_key"}, {"u32+u32"}, {keys({Keys::sorted, Keys::few_valued, Keys::zipf})}},
    {{"sort_by_key"}, {"u32+u32"}, {keys({Keys::narrow}), op({Op::bits})}},
    {{"sort_zip"}, {"u32+u32"}, {keys({Keys::random, Keys::few_valued, Keys::zipf})}},
    {{"top_k"}, numbers, {k({50})}},
    {{"top_k"}, {"f32"}, {k({1, 8, 1024, 1 << 16})}},
    {{"top_k"}, {"f32"}, {k({50}), distributions}},
    {{"top_k_by_key"}, {"f32+u32"}, {k({50, 1024})}},

    // The keys fall, so the first that passes is as far from the end as the percentage says.
    {{"find_if"}, all_types, {keys({Keys::reversed}), percent({0})}},
    {{"find_if"}, {"u32"}, {keys({Keys::reversed}), percent({50, 99})}},
    {{"lower_bound"}, all_types, {haystack({1 << 16})}},
    {{"lower_bound"}, {"u32"}, {haystack({256, 0}), keys({Keys::random, Keys::sorted})}},
    {{"histogram_even"}, numbers, {bins({256})}},
    {{"histogram_even"}, {"u32", "f32"}, {bins({2, 16, 4096, 1 << 16})}},
    {{"histogram_even"}, {"u8", "u32"}, {bins({256}), keys({Keys::all_equal, Keys::zipf})}},
    {{"histogram_range"}, {"f32"}, {bins({16, 256, 4096})}},
    {{"reduce_by_index"}, {"u32+u32", "u32+f32", "u32+s16"}, {bins({16, 1000})}},
    {{"reduce_by_index"}, {"u32+f32"}, {bins({1000, 1 << 16}), keys({Keys::random, Keys::zipf})}},

    {segmented, {"f32"}, {every_length, equal_or_ragged}},
    {segmented, {"f32"}, {length({256}), spread({Spread::skewed})}},
    {segmented_sums, row_types, {length({8, 4096})}},
    {segmented_sums, row_types, {length({256}), ragged}},
    {{"segmented_scan"}, {"f32"}, {length({256}), equal_or_ragged, in_place}},
    {{"segmented_sort"}, row_sort_types, {length({8, 4096})}},
    {{"segmented_sort"}, row_sort_types, {length({256}), ragged}},
    {{"segmented_sort_by_key"}, {"f32+u32"}, {length({8, 256, 4096}), equal_or_ragged}},
    {{"segmented_min_element"}, {"f32"}, {length({8, 256, 4096, 1 << 20}), equal_or_ragged}},
    {{"segmented_top_k"}, {"f32"}, {length({32, 256}), k({8}), equal_or_ragged}},
    {{"segmented_top_k"}, {"f32"}, {length({4096}), k({50}), equal_or_ragged}},
    {{"segmented_top_k"}, {"f32"}, {length({1 << 17}), k({1, 50, 1024})}},
    {{"segmented_top_k"}, {"f32"}, {length({1 << 17}), k({50}), keys({Keys::few_valued})}},

    {{"reduce_columns", "scan_columns"}, {"f32"}, {length({8, 1024, 1 << 16})}},
};

const std::vector<Sweep> table = {
    {{"transform"}, {"u32"}, {user}},
    {{"reduce", "inclusive_scan", "merge"}, {"u32"}},
    {{"copy_if"}, {"u32"}, {half}},
    {{"reduce_by_key"}, {"u32+u32"}, {length({16})}},
    {{"sort"}, {"u32", "u64"}},
    {{"sort"}, {"u32"}, {keys({Keys::narrow}), op({Op::built_in, Op::bits})}},
    {{"sort"}, {"u32"}, {user}},
    {{"sort_by_key"}, {"u32+u32"}},
};

const std::vector<Sweep> wide = {
    {{"sort"}, {"u64", "f64"}},
    {{"sort"}, {"u64"}, {keys({Keys::narrow, Keys::tied_top, Keys::few_valued, Keys::zipf})}},
    {{"sort_by_key"}, {"u64+u32", "u64+u64"}},
};

const Names halves = {"f16", "bf16"};
const std::vector<Sweep> on_halves = {
    {{"sort", "reduce"}, halves},
    {{"sort_by_key"}, {"bf16+u32"}},
    {{"top_k"}, halves, {k({50, 1024})}},
    {{"segmented_reduce"}, halves, {length({64, 4096, 1 << 17})}},
    {{"segmented_reduce"}, {"bf16"}, {length({256}), ragged}},
    {{"segmented_sort"}, {"f16"}, {length({8, 256, 4096, 1 << 17})}},
    {{"segmented_sort"}, {"f16"}, {length({256}), ragged}},
    {{"segmented_top_k"}, {"bf16"}, {length({256}), k({8})}},
    {{"segmented_top_k"}, {"bf16"}, {length({4096, 1 << 17}), k({50})}},
};

const Axis ties = keys({Keys::all_equal, Keys::few_valued, Keys::zipf});
const std::vector<Sweep> ranks = {
    {{"nth_element"}, numbers},
    {{"nth_element"}, {"f32", "u64"}, {ties}},
    {{"nth_element"}, {"f32"}, {keys({Keys::sorted})}},
    {{"nth_element"}, {"u32"}, {user, keys({Keys::random, Keys::few_valued})}},
    {{"top_k"}, {"f32"}, {k({50, 1024}), keys({Keys::random, Keys::few_valued})}},
};

// The length is that of the matrix's rows.
const std::vector<Sweep> kernels = {
    {{"stencil", "transpose"}, {"f32"}, {length({2048, 3000, 8192})}},
};

const std::vector<Sweep> small = {
    {{"reduce", "inclusive_scan", "sort"}, {"u32"}, {blocking}},
    {{"copy_if"}, {"u32"}, {half, blocking}},
    {{"reduce_by_key"}, {"u32+u32"}, {length({16}), blocking}},
};

// The table's rows join these, at each placement.
const std::vector<Sweep> awkward = {
    {{"histogram_even"}, {"u32"}, {bins({256}), placements}},
    {segmented, {"u32"}, {length({256}), ragged, placements}},
    {{"partition"}, {"u32"}, {half, placements}},
    {{"unique"}, {"u32"}, {length({16}), placements}},
    {{"inclusive_scan_by_key"}, {"u32+u32"}, {length({16}), placements}},

    {{"copy_if", "partition"}, {"u32"}, {half, distributions}},
    {{"merge", "unique"}, {"u32"}, {distributions}},
    {{"reduce_by_key", "inclusive_scan_by_key", "sort_by_key"}, {"u32+u32"}, {distributions}},
    {{"sort"}, {"u32"}, {user, distributions}},
    {{"histogram_even"}, {"u32"}, {bins({256}), distributions}},
    {{"segmented_sort"}, {"u32"}, {length({256}), ragged, distributions}},
};

constexpr uint32_t drawn_rows = 100;

std::vector<Row> cross(const std::vector<Row> &rows, const Axis &axis)
{
    std::vector<Row> crossed;
    for (const Row &row : rows)
        for (const auto &choose : axis)
            choose(crossed.emplace_back(row));
    return crossed;
}

std::vector<Row> expand(const std::vector<Sweep> &sweeps)
{
    std::vector<Row> all;
    for (const Sweep &sweep : sweeps) {
        std::vector<Row> rows;
        for (const std::string &family : sweep.families) {
            for (const std::string &type : sweep.types) {
                Row &row = rows.emplace_back();
                row.family = family;
                row.type = type;
            }
        }
        for (const Axis &axis : sweep.axes)
            rows = cross(rows, axis);
        all.insert(all.end(), rows.begin(), rows.end());
    }
    return all;
}

// Picks rows of the grid, and moves each of their numbers to somewhere between its points.
std::vector<Row> draw_rows(uint64_t n, uint64_t seed)
{
    std::mt19937_64 random(seed);
    const auto shrink = [&](uint64_t value, double octaves, uint64_t least) {
        const double fraction = double(random() >> 11) * 0x1p-53;
        const auto shrunk = uint64_t(double(value) * std::exp2(-octaves * fraction));
        return value == 0 ? 0 : uint32_t(std::max(least, shrunk));
    };
    std::vector<Row> rows = expand(grid);
    std::shuffle(rows.begin(), rows.end(), random);
    rows.resize(drawn_rows);
    for (Row &row : rows) {
        row.n = shrink(n, 2, 1);
        row.length = shrink(row.length, 4, 2);
        row.k = shrink(row.k, 4, 1);
        if (row.length > 0)
            row.k = std::min(row.k, row.length);
        row.bins = shrink(row.bins, 4, 2);
        row.haystack = shrink(row.haystack, 4, 2);
        if (row.percent)
            row.percent = uint32_t(1 + random() % 99);
    }
    return rows;
}

std::vector<Row> all_rows_of(const std::string &group, uint64_t n, uint64_t seed)
{
    if (group == "drawn")
        return draw_rows(n, seed);
    const std::map<std::string, std::vector<Sweep>> tables = {
        {"grid", grid},       {"table", table},      {"wide", wide},       {"small", small},
        {"awkward", awkward}, {"halves", on_halves}, {"kernels", kernels}, {"ranks", ranks}};
    std::vector<Row> rows = expand(tables.at(group));
    if (group == "awkward")
        for (const Row &row : cross(expand(table), placements))
            rows.push_back(row);
    return rows;
}

} // namespace

Row resized(Row row, uint64_t n)
{
    row.n = row.odd_size ? n - 101 : n;
    if (row.length > 0 && row.spread == Spread::equal && !row.odd_size)
        row.n -= row.n % row.length;
    return row;
}

std::vector<Row> rows_of(const std::string &group, uint64_t n, uint64_t seed)
{
    std::vector<Row> rows;
    std::set<std::string> names;
    for (const Row &wanted : all_rows_of(group, n, seed)) {
        const Row row = resized(wanted, wanted.n > 0 ? wanted.n : n);
        const bool fits = row.n >= std::max({row.length, row.k, row.haystack, 1U});
        if (fits && names.insert(name_of(row)).second)
            rows.push_back(row);
    }
    std::stable_sort(rows.begin(), rows.end(),
                     [](const Row &a, const Row &b) { return a.family < b.family; });
    return rows;
}
