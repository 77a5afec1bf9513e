// libimpel-mpi against plain loops. Every rank makes the whole input, and checks its own part.
//
// Usage: mpirun -n RANKS collectives [huge]
#include "tests/core/require.h"

#include <impel-mpi.h>
#include <string.h>

#define COUNT 5003
#define WORLD MPI_COMM_WORLD

typedef enum layout {
    LAYOUT_EVEN,
    LAYOUT_GROWING,
    LAYOUT_ON_LAST,    // the other ranks are empty
    LAYOUT_WITH_HOLES, // every second rank is
    LAYOUT_TWO_ELEMENTS,
    LAYOUT_EMPTY,
    LAYOUT_COUNT,
} layout;

typedef enum pattern {
    KEYS_RANDOM,
    KEYS_SKEWED,
    KEYS_EQUAL,
    KEYS_FALLING, // in long runs
    KEYS_COUNT,
} pattern;

// x * times + plus. Composing two is associative, but does not commute.
IMPEL_STRUCT(line, (uint32_t, times), (uint32_t, plus));
IMPEL_COMBINE(then, line, {
    const line both = {a.times * b.times, a.plus * b.times + b.plus};
    return both;
});
IMPEL_COMPARE(by_tens, uint32_t, { return a / 10 < b / 10; });
IMPEL_COMPARE(at_random, uint32_t, { return (a * 31 + b * 17) % 7 < 3; });

static uint64_t rank;
static uint64_t size;
static uint32_t keys[COUNT];
static line lines[COUNT];

static line compose(line a, line b)
{
    return (line){a.times * b.times, a.plus * b.times + b.plus};
}

static uint64_t start_of(layout how, uint64_t of)
{
    switch (how) {
    case LAYOUT_EVEN:
        return COUNT * of / size;
    case LAYOUT_GROWING:
        return COUNT * of * of * of / (size * size * size);
    case LAYOUT_ON_LAST:
        return of == size ? COUNT : 0;
    case LAYOUT_WITH_HOLES:
        return COUNT * ((of + 1) / 2) / ((size + 1) / 2);
    case LAYOUT_TWO_ELEMENTS:
        return 2 * of / size;
    default:
        return 0;
    }
}

typedef struct part {
    uint64_t start;
    uint64_t count;
    uint64_t total;
} part;

static void make_input(pattern how)
{
    for (uint32_t i = 0; i < COUNT; i++) {
        const uint32_t noise = (i + 1) * 2654435761U;
        const uint32_t choices[] = {noise, noise >> (20 + i % 12), 7, (COUNT - i) / 1400};
        keys[i] = choices[how];
        lines[i] = (line){noise | 1, i};
    }
}

static uint32_t divisor;

static int compare_places(const void *first, const void *second)
{
    const uint32_t a = *(const uint32_t *)first;
    const uint32_t b = *(const uint32_t *)second;
    if (keys[a] / divisor != keys[b] / divisor)
        return keys[a] / divisor < keys[b] / divisor ? -1 : 1;
    return a < b ? -1 : 1;
}

static void check_sort(part own, bool with_values)
{
    static uint32_t order[COUNT];
    static uint32_t sorted[COUNT];
    static uint32_t places[COUNT];
    for (uint32_t i = 0; i < own.total; i++)
        order[i] = i;
    divisor = with_values ? 1 : 10;
    qsort(order, own.total, sizeof *order, compare_places);

    uint64_t share = 0;
    MUST(impel_mpi_share(WORLD, own.count, &share));
    REQUIRE(share == (own.total + size - 1 - rank) / size);
    const uint64_t longer = own.total % size;
    const uint64_t start = own.total / size * rank + (rank < longer ? rank : longer);
    const impel_range input = impel_host(keys + own.start, own.count);
    MUST(with_values ? impel_mpi_sort_by_key(
                           NULL, WORLD, input, impel_counting(uint32_t, own.start, own.count),
                           impel_host(sorted, share), impel_host(places, share), IMPEL_LESS)
                     : impel_mpi_sort(NULL, WORLD, input, impel_host(sorted, share), by_tens));
    for (uint64_t i = 0; i < share; i++)
        REQUIRE(sorted[i] == keys[order[start + i]] &&
                (!with_values || places[i] == order[start + i]));
}

static bool is_same(line a, line b)
{
    return a.times == b.times && a.plus == b.plus;
}

static void check_totals(part own)
{
    static line inclusive[COUNT];
    static line exclusive[COUNT];
    const line initial = {3, 5};
    line total = {0};
    const impel_range input = impel_host_of(line, lines + own.start, own.count);
    const impel_range in_place = impel_host_of(line, inclusive, own.count);
    memcpy(inclusive, lines + own.start, own.count * sizeof *lines);
    MUST(impel_mpi_inclusive_scan(NULL, WORLD, in_place, in_place, then));
    MUST(impel_mpi_exclusive_scan(NULL, WORLD, input, impel_host_of(line, exclusive, own.count),
                                  impel_value_of(line, initial), then));
    MUST(impel_mpi_reduce(NULL, WORLD, input, impel_value_of(line, initial), then,
                          impel_result_of(line, &total)));
    line so_far = {1, 0};
    for (uint64_t i = 0; i < own.total; i++) {
        const uint64_t at = i - own.start;
        REQUIRE(at >= own.count || is_same(exclusive[at], compose(initial, so_far)));
        so_far = compose(so_far, lines[i]);
        REQUIRE(at >= own.count || is_same(inclusive[at], so_far));
    }
    REQUIRE(is_same(total, compose(initial, so_far)));
}

static void check_runs(part own)
{
    static uint32_t run_keys[COUNT];
    static line totals[COUNT];
    uint32_t count = UINT32_MAX;
    MUST(impel_mpi_reduce_by_key(NULL, WORLD, impel_host(keys + own.start, own.count),
                                 impel_host_of(line, lines + own.start, own.count),
                                 impel_host(run_keys, COUNT), impel_host_of(line, totals, COUNT),
                                 IMPEL_EQUAL, then, impel_result(&count)));
    uint32_t run = 0;
    for (uint64_t i = own.start; i < own.start + own.count; i++) {
        if (i > 0 && keys[i] == keys[i - 1])
            continue;
        line total = lines[i];
        for (uint64_t next = i + 1; next < own.total && keys[next] == keys[i]; next++)
            total = compose(total, lines[next]);
        REQUIRE(run < count && run_keys[run] == keys[i] && is_same(totals[run], total));
        run++;
    }
    REQUIRE(run == count);
}

// Zipped keys, sorted in place, and a sum that needs its output's width.
static void check_views(void)
{
    uint8_t major[] = {1, 0};
    uint64_t minor[] = {size - rank, rank};
    const impel_range pairs = impel_zip(impel_host(major, 2), impel_host(minor, 2));
    MUST(impel_mpi_sort(NULL, WORLD, pairs, pairs, IMPEL_LESS));
    for (uint64_t i = 0, place = 2 * rank; i < 2; i++, place++)
        REQUIRE(major[i] == (place >= size) &&
                minor[i] == (place < size ? place : place - size + 1));
    uint64_t sum = 0;
    MUST(impel_mpi_reduce(NULL, WORLD, impel_constant((uint8_t)200, 3), impel_value(1), IMPEL_PLUS,
                          impel_result(&sum)));
    REQUIRE(sum == 600 * size + 1);
}

static void expect_failure(impel_status status, impel_status expected, uint64_t on_rank)
{
    char words[32];
    snprintf(words, sizeof words, "on rank %u:", (unsigned)on_rank);
    REQUIRE(status == expected && strstr(impel_error(), words));
}

static int64_t waits_left;

static impel_status fail_a_wait(void *user, impel_stream *stream, impel_event *done)
{
    (void)user, (void)stream, (void)done;
    return --waits_left == 0 ? IMPEL_ERROR_SYSTEM : IMPEL_OK;
}

static impel_status call_one(uint32_t which, const impel_policy *policy)
{
    static uint32_t first[8];
    static uint32_t second[8];
    const impel_range in = impel_host(keys + 8 * rank, 8);
    const impel_range out = impel_host(first, 8);
    switch (which) {
    case 0:
        return impel_mpi_sort_by_key(policy, WORLD, in, in, out, impel_host(second, 8), IMPEL_LESS);
    case 1:
        return impel_mpi_reduce(policy, WORLD, in, impel_value(0), IMPEL_PLUS, impel_result(first));
    case 2:
        return impel_mpi_inclusive_scan(policy, WORLD, in, out, IMPEL_PLUS);
    case 3:
        return impel_mpi_exclusive_scan(policy, WORLD, in, out, impel_value(0), IMPEL_PLUS);
    default:
        return impel_mpi_reduce_by_key(policy, WORLD, in, in, out, impel_host(second, 8),
                                       IMPEL_EQUAL, IMPEL_PLUS, impel_discard());
    }
}

// Each Impel call that a collective makes fails in turn, on one rank.
static void fail_each_step(uint32_t which, uint64_t failing_rank)
{
    const impel_hooks hooks = {.synchronize = fail_a_wait};
    const impel_policy policy = {.hooks = rank == failing_rank ? &hooks : NULL};
    for (int64_t nth = 1;; nth++) {
        waits_left = nth;
        const impel_status status = call_one(which, &policy);
        if (status == IMPEL_OK) {
            REQUIRE(nth > 2 && waits_left > 0);
            return;
        }
        expect_failure(status, IMPEL_ERROR_HOOK, failing_rank);
    }
}

static void check_failures(void)
{
    static uint32_t sorted[COUNT];
    const bool is_last = rank == size - 1;
    const impel_range input = impel_host(keys, 100);
    const impel_range output = impel_host(sorted, 100);
    make_input(KEYS_EQUAL);
    for (uint32_t which = 0; which < 5; which++) {
        fail_each_step(which, 0);
        fail_each_step(which, size - 1);
        expect_failure(call_one(which, &(impel_policy){.nosync = is_last}), IMPEL_ERROR_UNSUPPORTED,
                       size - 1);
    }
    expect_failure(
        impel_mpi_sort(NULL, WORLD, input, impel_host(sorted, 100 - is_last), IMPEL_LESS),
        IMPEL_ERROR_LENGTH, 0);
    const impel_range counted = impel_first(input, impel_host(keys, 1));
    expect_failure(impel_mpi_sort(NULL, WORLD, is_last ? counted : input, output, IMPEL_LESS),
                   IMPEL_ERROR_ARGUMENT, size - 1);
    expect_failure(impel_mpi_inclusive_scan(NULL, WORLD, input, is_last ? impel_discard() : output,
                                            IMPEL_PLUS),
                   IMPEL_ERROR_ARGUMENT, size - 1);
    const impel_range narrow = impel_constant((uint8_t)1, 100);
    if (size > 1)
        expect_failure(impel_mpi_sort(NULL, WORLD, is_last ? narrow : input, output, IMPEL_LESS),
                       IMPEL_ERROR_TYPE, size - 1);
    make_input(KEYS_RANDOM);
    const impel_status status = impel_mpi_sort(NULL, WORLD, input, output, at_random);
    REQUIRE(status == IMPEL_OK || status == IMPEL_ERROR_FAULT);
}

IMPEL_MAP(falling_byte, uint8_t, (uint64_t, i), { return (uint8_t)(255 - i % 256); });

// Over 2^31 bytes go from the first rank to the last. It takes about 9 GiB of memory.
static void check_huge(void)
{
    const uint64_t each = (UINT64_C(1) << 23) + 5;
    const uint64_t total = 256 * each;
    const impel_range input =
        impel_map(falling_byte, impel_counting(uint64_t, 0, rank == 0 ? total : 0));
    const impel_range output = impel_alloc(NULL, uint8_t, rank == size - 1 ? total : 0);
    MUST(impel_mpi_sort(NULL, WORLD, input, output, IMPEL_LESS));
    bool is_right = false;
    const impel_range expected = impel_repeated(impel_counting(uint8_t, 0, 256), each);
    MUST(impel_equal(NULL, output, impel_slice(expected, 0, output.count), IMPEL_EQUAL,
                     impel_result(&is_right)));
    REQUIRE(is_right);
}

static void check_all(void)
{
    for (pattern how = 0; how < KEYS_COUNT; how++) {
        make_input(how);
        for (layout where = 0; where < LAYOUT_COUNT; where++) {
            const uint64_t start = start_of(where, rank);
            const part own = {start, start_of(where, rank + 1) - start, start_of(where, size)};
            check_sort(own, false);
            check_sort(own, true);
            check_totals(own);
            check_runs(own);
        }
    }
    check_views();
    check_failures();
}

int main(int argc, char **argv)
{
    int number = 0;
    alarm(400);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &number);
    rank = (uint64_t)number;
    MPI_Comm_size(WORLD, &number);
    size = (uint64_t)number;
    // The first rank has the backend under test, and the others the CPU.
    if (rank > 0)
        setenv("IMPEL_BACKEND", "cpu", 1);
    if (argc > 1)
        check_huge();
    else
        check_all();
    MPI_Finalize();
    return EXIT_SUCCESS;
}
