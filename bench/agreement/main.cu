// Checks that Impel, on the selected backend, gives what Thrust gives for every shared algorithm.
// Arguments are globs that choose algorithms; --list prints their names.
#include "cases.h"

#include <thrust/device_vector.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <fnmatch.h>
#include <numeric>
#include <random>
#include <string>

namespace
{

// Between them, these give each test both of its answers.
enum Shape {
    scattered,
    runs,
    sorted,
    all_low,
    all_high,
    shape_count
};
const char *const shape_names[] = {"scattered", "runs", "sorted", "all low", "all high"};

constexpr size_t sizes[] = {0, 1, 1000, 100003};

std::vector<uint32_t> make_keys(Shape shape, size_t n, std::mt19937 &random)
{
    std::vector<uint32_t> keys(n, shape == all_low ? probe : key_limit - 1);
    if (shape == all_low || shape == all_high)
        return keys;
    for (size_t i = 0; i < n; i++)
        keys[i] = shape == runs && i > 0 && random() % 8 != 0 ? keys[i - 1] : random() % key_limit;
    if (shape == sorted)
        std::sort(keys.begin(), keys.end());
    return keys;
}

Data make_data(Shape shape, size_t n)
{
    std::mt19937 random(n * shape_count + shape);
    Data data{};
    data.a = make_keys(shape, n, random);
    data.b = make_keys(shape, n, random);
    data.c = data.d = data.p = std::vector<uint32_t>(n);
    std::generate(data.c.begin(), data.c.end(), std::ref(random));
    std::generate(data.d.begin(), data.d.end(), std::ref(random));
    std::iota(data.p.begin(), data.p.end(), 0);
    std::shuffle(data.p.begin(), data.p.end(), random);
    data.x = data.y = std::vector<uint32_t>(2 * n, 0xa5a5a5a5);
    data.r = data.s = 99;
    return data;
}

impel_status run_ours(const Case &test, Data &data)
{
    const auto range = [](std::vector<uint32_t> &v) { return impel_host(v.data(), v.size()); };
    return test.ours({range(data.a), range(data.b), range(data.c), range(data.d), range(data.p),
                      range(data.x), range(data.y), impel_result(&data.r), impel_result(&data.s)});
}

void run_theirs(const Case &test, Data &data)
{
    std::vector<uint32_t> *const arrays[] = {&data.a, &data.b, &data.c, &data.d,
                                             &data.p, &data.x, &data.y};
    std::vector<thrust::device_vector<uint32_t>> copies;
    for (const std::vector<uint32_t> *array : arrays)
        copies.emplace_back(*array);

    const auto at = [&](size_t i) { return thrust::raw_pointer_cast(copies[i].data()); };
    Theirs theirs{at(0),  at(1), at(2), at(3), at(4), at(5), at(6), int64_t(data.a.size()),
                  data.r, data.s};
    test.theirs(theirs);

    for (size_t i = 0; i < copies.size(); i++)
        thrust::copy(copies[i].begin(), copies[i].end(), arrays[i]->begin());
    data.r = theirs.r;
    data.s = theirs.s;
}

template <class T> std::string differ(const char *name, const T &ours, const T &theirs)
{
    const auto [left, right] =
        std::mismatch(ours.begin(), ours.end(), theirs.begin(), theirs.end());
    if (left == ours.end() || right == theirs.end())
        return ours.size() == theirs.size() ? "" : std::string(name) + " differs in length; ";
    return name + ("[" + std::to_string(left - ours.begin())) + "] is " + std::to_string(*left) +
           ", not " + std::to_string(*right) + "; ";
}

// Empty if the two libraries agree.
std::string disagreement(const Case &test, Shape shape, size_t n)
{
    Data ours = make_data(shape, n);
    Data theirs = ours;
    if (run_ours(test, ours) != IMPEL_OK)
        return impel_error();
    run_theirs(test, theirs);
    if (test.settle) {
        test.settle(ours);
        test.settle(theirs);
    }
    return differ("result", std::vector{ours.r, ours.s}, std::vector{theirs.r, theirs.s}) +
           differ("a", ours.a, theirs.a) + differ("b", ours.b, theirs.b) +
           differ("c", ours.c, theirs.c) + differ("d", ours.d, theirs.d) +
           differ("p", ours.p, theirs.p) + differ("x", ours.x, theirs.x) +
           differ("y", ours.y, theirs.y);
}

bool passes(const Case &test)
{
    for (const size_t n : sizes) {
        for (int shape = test.needs_sorted ? sorted : 0; shape < shape_count; shape++) {
            const std::string fault = disagreement(test, Shape(shape), n);
            if (!fault.empty()) {
                printf("FAIL %s, %zu keys, %s: %s\n", test.name, n, shape_names[shape],
                       fault.c_str());
                return false;
            }
        }
    }
    return true;
}

} // namespace

int main(int argc, char **argv)
try {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    const bool listing = argc == 2 && strcmp(argv[1], "--list") == 0;
    uint32_t passed = 0;
    uint32_t failed = 0;
    for (const auto family : {elementwise_cases, folding_cases, selecting_cases, ordering_cases}) {
        for (const Case &test : family()) {
            const auto matches = [&](const char *glob) { return fnmatch(glob, test.name, 0) == 0; };
            if (listing)
                puts(test.name);
            else if (argc == 1 || std::any_of(argv + 1, argv + argc, matches))
                (passes(test) ? passed : failed)++;
        }
    }
    if (listing)
        return 0;
    printf("%u passed, %u failed\n", passed, failed);
    return failed == 0 && passed > 0 ? 0 : 1;
} catch (const std::exception &error) {
    fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return 1;
}
