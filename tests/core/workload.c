// The calls, and their answers in closed form.
#include "workload.h"

enum {
    RUN = 3,       // equal elements in a row of the input
    VALUES = 1000, // in the output before a call
    BINS = 16,
};

IMPEL_STRUCT(halves, (int32_t, low), (int32_t, high));
IMPEL_PREDICATE(is_odd, (int32_t, x), {
    const halves split = {x % 2, x / 2};
    return split.low == 1;
});
IMPEL_COMPARE(is_above, int32_t, { return a > b; });

const char *workload_name(workload which)
{
    static const char *const names[WORKLOAD_COUNT] = {
        "transform",  "reduce", "inclusive_scan", "copy_if", "reduce_by_key", "radix sort",
        "merge sort", "merge",  "set_union",      "find_if", "histogram_even"};
    return names[which];
}

impel_op workload_descending(void)
{
    return is_above;
}

static int32_t input_at(uint64_t i)
{
    return (int32_t)(i / RUN);
}

static int32_t output_at(uint64_t i)
{
    return (int32_t)(i * 7919 % VALUES);
}

void workload_fill_input(int32_t *input, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++)
        input[i] = input_at(i);
}

void workload_fill_output(int32_t *output, uint64_t count)
{
    for (uint64_t i = 0; i < WORKLOAD_ROOM(count); i++)
        output[i] = output_at(i);
}

impel_status workload_call(workload which, const impel_policy *policy, impel_range input,
                           impel_range output)
{
    const impel_range first = impel_slice(output, 0, input.count);
    const impel_range second = impel_slice(output, input.count, input.count);
    const impel_range both = impel_slice(output, 0, 2 * input.count);
    const impel_range last = impel_slice(output, 2 * input.count, 1);
    switch (which) {
    case WORKLOAD_MAP:
        return impel_transform(policy, input, first, IMPEL_NEGATE);
    case WORKLOAD_REDUCE:
        return impel_reduce(policy, input, impel_value(0), IMPEL_PLUS, last);
    case WORKLOAD_SCAN:
        return impel_inclusive_scan(policy, input, first, IMPEL_PLUS);
    case WORKLOAD_SELECT:
        return impel_copy_if(policy, input, first, is_odd, last);
    case WORKLOAD_REDUCE_BY_KEY:
        return impel_reduce_by_key(policy, input, input, first, second, IMPEL_EQUAL, IMPEL_PLUS,
                                   last);
    case WORKLOAD_RADIX_SORT:
        return impel_sort(policy, first, IMPEL_LESS);
    case WORKLOAD_MERGE_SORT:
        return impel_sort(policy, first, is_above);
    case WORKLOAD_MERGE:
        return impel_merge(policy, input, input, both, IMPEL_LESS);
    case WORKLOAD_SET:
        return impel_set_union(policy, input, input, both, IMPEL_LESS, last);
    case WORKLOAD_FIND:
        return impel_find_if(policy, input, is_odd, last);
    default:
        return impel_histogram_even(policy, input, impel_slice(output, 0, BINS), impel_value(0),
                                    impel_value(BINS));
    }
}

// Walks through an output from its start.
typedef struct checker {
    const int32_t *output;
    uint64_t at;
    bool is_right;
} checker;

static void expect(checker *walk, uint64_t value)
{
    walk->is_right &= (uint32_t)walk->output[walk->at++] == (uint32_t)value;
}

static void expect_untouched(checker *walk, uint64_t end)
{
    while (walk->at < end)
        expect(walk, (uint64_t)output_at(walk->at));
}

static void expect_sorted(checker *walk, uint64_t count, bool descending)
{
    uint64_t tally[VALUES] = {0};
    for (uint64_t i = 0; i < count; i++)
        tally[output_at(i)]++;
    for (uint64_t i = 0; i < VALUES; i++) {
        const uint64_t value = descending ? VALUES - 1 - i : i;
        while (tally[value]-- > 0)
            expect(walk, value);
    }
}

// How often `value` is in the input.
static uint64_t run_length(uint64_t value, uint64_t count)
{
    const uint64_t rest = value * RUN < count ? count - value * RUN : 0;
    return rest < RUN ? rest : RUN;
}

static uint64_t expect_runs(checker *walk, uint64_t count)
{
    const uint64_t runs = (count + RUN - 1) / RUN;
    for (uint64_t key = 0; key < runs; key++)
        expect(walk, key);
    expect_untouched(walk, count);
    for (uint64_t key = 0; key < runs; key++)
        expect(walk, key * run_length(key, count));
    return runs;
}

// Returns the sum of the input.
static uint64_t expect_from_each(checker *walk, workload which, uint64_t count)
{
    uint64_t total = 0;
    for (uint64_t i = 0; i < count; i++) {
        const uint64_t value = (uint64_t)input_at(i);
        total += value;
        if (which == WORKLOAD_MAP)
            expect(walk, 0 - value);
        if (which == WORKLOAD_SCAN)
            expect(walk, total);
        if (which == WORKLOAD_MERGE)
            expect(walk, value);
        if (which == WORKLOAD_MERGE || which == WORKLOAD_SET ||
            (which == WORKLOAD_SELECT && value % 2 == 1))
            expect(walk, value);
    }
    return total;
}

bool workload_is_right(workload which, const int32_t *output, uint64_t count)
{
    checker walk = {output, 0, true};
    const uint64_t total = expect_from_each(&walk, which, count);
    uint64_t last = (uint64_t)output_at(2 * count);
    switch (which) {
    case WORKLOAD_REDUCE:
        last = total;
        break;
    case WORKLOAD_SELECT:
    case WORKLOAD_SET:
        last = walk.at;
        break;
    case WORKLOAD_REDUCE_BY_KEY:
        last = expect_runs(&walk, count);
        break;
    case WORKLOAD_RADIX_SORT:
    case WORKLOAD_MERGE_SORT:
        expect_sorted(&walk, count, which == WORKLOAD_MERGE_SORT);
        break;
    case WORKLOAD_FIND:
        last = RUN;
        break;
    case WORKLOAD_HISTOGRAM:
        for (uint64_t bin = 0; bin < BINS; bin++)
            expect(&walk, run_length(bin, count));
        break;
    default:
        break;
    }
    expect_untouched(&walk, 2 * count);
    expect(&walk, last);
    return walk.is_right;
}
