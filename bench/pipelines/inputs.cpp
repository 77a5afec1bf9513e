// Makes up each pipeline's input, and takes the arrays that it works in.
#include "jobs.h"

#include <cmath>
#include <random>

namespace
{

uint32_t random_below(uint32_t limit)
{
    static std::mt19937 engine{std::random_device{}()};
    return uint32_t(uint64_t{engine()} * limit >> 32);
}

float random_fraction()
{
    return float(random_below(1U << 24)) * 0x1p-24F;
}

template <class Make> auto tabulate(uint32_t count, Make make)
{
    std::vector<decltype(make(0))> values(count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = make(i);
    return values;
}

std::vector<uint32_t> random_values(uint32_t count, uint32_t limit)
{
    return tabulate(count, [=](uint32_t) { return random_below(limit); });
}

} // namespace

// Reads of 100 bases with a gap after each, which cover a random genome eight times.
KmerCount::KmerCount(Arrays &arrays, uint32_t n)
{
    constexpr uint32_t read_length = 100;
    const std::vector<uint32_t> genome = random_values(n / 8 + read_length, 4);
    uint32_t at = 0;
    letters = arrays.input(tabulate(n, [&](uint32_t i) {
        if (i % (read_length + 1) < read_length)
            return "ACGT"[genome[at++]];
        at = random_below(n / 8);
        return 'N';
    }));
    words = arrays.temporary<Word>(n / 32 + 2);
    kmers = arrays.temporary<uint64_t>(n);
    length = arrays.temporary<uint32_t>(1);
    distinct = arrays.output<uint64_t>(n);
    counts = arrays.output<uint32_t>(n);
}

// As from assembling a mesh: 16 entries a row, near the diagonal. Whole values sum exactly.
CooToCsr::CooToCsr(Arrays &arrays, uint32_t n) : index_bits(uint32_t(std::ilogb(n / 16)))
{
    const uint32_t side = 1U << index_bits;
    const std::vector<uint32_t> row_of = random_values(n, side);
    rows = arrays.input(row_of);
    columns = arrays.input(
        tabulate(n, [&](uint32_t i) { return (row_of[i] + random_below(32) - 16) % side; }));
    values = arrays.consumed(tabulate(n, [](uint32_t) { return double(random_below(1000)); }));
    places = arrays.temporary<uint64_t>(n);
    distinct_rows = arrays.temporary<uint32_t>(n);
    length = arrays.temporary<uint32_t>(1);
    distinct_columns = arrays.output<uint32_t>(n);
    sums = arrays.output<double>(n);
    starts = arrays.output<uint32_t>(side + 1);
}

// From 1 to 15 edges leave each vertex, for random others.
Bfs::Bfs(Arrays &arrays, uint32_t n)
{
    const uint32_t vertices = n / 8;
    starts = arrays.input(tabulate(vertices + 1, [&](uint32_t vertex) {
        return 8 * vertex + (vertex % vertices == 0 ? 0 : random_below(8));
    }));
    columns = arrays.input(random_values(n, vertices));
    visited = arrays.temporary<uint32_t>(vertices);
    visited_count = arrays.temporary<uint32_t>(1);
    ends = arrays.temporary<uint32_t>(vertices);
    distances = arrays.output<int32_t>(vertices);
}

// About four particles a cell, each of which moves less than a cell in a step.
CellList::CellList(Arrays &arrays, uint32_t n) : side(uint32_t(std::ceil(std::sqrt(n / 4))))
{
    const auto speed = [&] { return (random_fraction() - 0.5F) / float(side); };
    particles = arrays.in_place(tabulate(n, [&](uint32_t) {
        return Particle{random_fraction(), random_fraction(), speed(), speed()};
    }));
    ordered = arrays.temporary<Particle>(n);
    cells = arrays.temporary<uint32_t>(n);
    order = arrays.temporary<uint32_t>(n);
    pair_counts = arrays.temporary<uint64_t>(steps);
    starts = arrays.output<uint32_t>(side * side + 1);
}

GroupBy::GroupBy(Arrays &arrays, uint32_t n)
{
    constexpr uint32_t shop_count = 1000;
    static_assert(shop_count <= 1U << shop_bits);
    all_shops = arrays.input(random_values(n, shop_count));
    all_amounts = arrays.input(random_values(n, 5 * least_amount));
    groups = arrays.temporary<uint32_t>(shop_count);
    summaries = arrays.temporary<Summary>(shop_count);
    lengths = arrays.temporary<uint32_t>(2);
    shops = arrays.output<uint32_t>(n);
    amounts = arrays.output<uint32_t>(n);
}

Chain::Chain(Arrays &arrays, uint32_t n)
{
    const std::vector<uint32_t> choices = random_values(4096, UINT32_MAX);
    keys = arrays.input(tabulate(n, [&](uint32_t) { return choices[random_below(4096)]; }));
    kept = arrays.temporary<uint32_t>(n);
    lengths = arrays.temporary<uint32_t>(2);
    distinct = arrays.output<uint32_t>(n);
    counts = arrays.output<uint32_t>(n);
}
