// top_k and nth_element, by selection.
//
// A sorted sample gives a pivot on each side of the wanted rank, and only the elements between the
// pivots, or up to the upper one for top_k, are sorted. In the rare case that the sample misleads,
// the device finds that out and sorts everything. Ties are broken by index throughout, so that
// equal keys can lie on both sides of a pivot.
#include <impel/sort.h>

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/ordering.h"
#include <inttypes.h>

enum {
    SMALLEST_SAMPLED = 32768, // a shorter input sorts in less time than sampling takes
    ELEMENTS_PER_SAMPLE = 64,
    MOST_SAMPLES = 16384,
};

typedef enum side {
    BELOW = -1,
    ABOVE = 1,
} side;

// One index from each of `samples` equal strata, moved about so that periodic data is covered too.
IMPEL_MAP(sample_index, uint64_t, (uint64_t, sample), (uint64_t, count),
          IMPEL_CAPTURE(uint64_t, samples), {
              const uint64_t width = count / samples;
              const uint64_t start = sample * width + sample * (count % samples) / samples;
              return width == 0 ? start : start + (sample * 0x9e3779b97f4a7c15UL >> 24) % width;
          });

// Four standard deviations and a few places from where `rank` should fall in the sorted sample.
// That may be outside it, on either side.
IMPEL_MAP(pivot_place, uint64_t, (uint64_t, count), IMPEL_CAPTURE(uint64_t, rank),
          IMPEL_CAPTURE(uint64_t, samples), IMPEL_CAPTURE(int64_t, direction), {
              uint64_t expected = samples;
              if (rank < count)
                  expected =
                      count >> 40 == 0 ? rank * samples / count : rank / (count / samples + 1);
              const uint64_t variance = expected * (samples - expected) / samples;
              int64_t deviation = 0;
              while ((uint64_t)(deviation * deviation) < variance)
                  deviation++;
              return expected + (uint64_t)(direction * (4 * deviation + 8));
          });

typedef struct survey {
    impel_length length;
    function less; // of keys
    expr keys;
    expr indices;
    rows samples; // keys and their indices, sorted
    impel_length sample_count;
} survey;

static survey take_samples(lowering *job, const source *input, const function *less)
{
    survey taken = {.length = input->length, .less = *less};
    const uint64_t capacity = taken.length.capacity;
    taken.keys = function_take_keys(job, &taken.less, input->elements);
    taken.indices = expr_cast(job, expr_index(job), type_for_count(capacity));

    const uint64_t samples = min_u64(capacity / ELEMENTS_PER_SAMPLE, MOST_SAMPLES);
    expr count = length_value(job, taken.length);
    taken.sample_count = length_fixed(samples);
    if (taken.length.count) {
        expr zero = expr_u64(job, 0);
        taken.sample_count.count =
            expr_choose(job, expr_equal(job, count, zero), zero, expr_u64(job, samples));
    }

    const impel_op op = sample_index(samples);
    const function choose = open_function(job, "less", &op);
    expr index = function_map2(job, &choose, expr_index(job), count);
    const rows unsorted = {expr_gather(job, taken.keys, index, capacity),
                           expr_cast(job, index, taken.indices->type)};
    taken.samples = sorted_copy(job, taken.sample_count, &taken.less, unsorted);
    return taken;
}

// Whether each element comes after the pivot on that side of `rank`. A pivot outside the sample
// lies beyond every element.
static expr follows_pivot(lowering *job, const survey *taken, uint64_t rank, side which)
{
    const uint64_t samples = taken->sample_count.capacity;
    const impel_op op = pivot_place(rank, samples, which);
    const function locate = open_function(job, "less", &op);
    expr place = function_map(job, &locate, length_value(job, taken->length));
    expr is_inside = expr_less(job, place, expr_u64(job, samples));
    place = expr_choose(job, is_inside, place, expr_u64(job, 0));
    const rows chosen = {expr_gather(job, taken->samples.keys, place, samples),
                         expr_gather(job, taken->samples.values, place, samples)};
    const rows pivot = rows_temporary(job, chosen, 1);
    expr exists = expr_temporary(job, type_bool(), 1);
    add_map(job, length_fixed(1), expr_pair(job, is_inside, rows_joined(job, chosen)),
            expr_pair(job, exists, rows_joined(job, pivot)));

    exists = expr_broadcast(job, exists);
    expr key = expr_broadcast(job, pivot.keys);
    expr index = expr_broadcast(job, pivot.values);
    expr is_not_less = expr_not(job, function_compare(job, &taken->less, taken->keys, key));
    expr follows = expr_or(job, function_compare(job, &taken->less, key, taken->keys),
                           expr_and(job, is_not_less, expr_less(job, index, taken->indices)));
    return which == ABOVE ? expr_and(job, exists, follows)
                          : expr_or(job, expr_not(job, exists), follows);
}

// Packs the elements for which `keep` holds into `output`, and gives their count at every index.
static expr add_packing(lowering *job, impel_length length, expr elements, expr keep, expr output)
{
    expr count = expr_temporary(job, type_u64(), 1);
    add_select(job, length,
               (impel_select_task){.input = elements,
                                   .keep = keep,
                                   .selected = output,
                                   .selected_capacity = length.capacity,
                                   .count = count});
    return expr_broadcast(job, count);
}

typedef struct choice {
    rows elements;
    impel_length length;
} choice;

// Sorts the `count` rows in `chosen`; or, if they have `missed` the rank, all the rows in their
// place.
static choice sorted_choice(lowering *job, const table *columns, const function *less, rows chosen,
                            expr count, expr missed)
{
    const uint64_t capacity = columns->keys.length.capacity;
    expr all = length_value(job, columns->keys.length);
    add_row_copy(job, (impel_length){capacity, expr_choose(job, missed, all, expr_u64(job, 0))},
                 columns->elements, chosen);
    const impel_length length = {capacity, expr_choose(job, missed, all, count)};
    return (choice){sorted_in_place(job, length, less, chosen), length};
}

// At least the first `count` rows, sorted.
static rows sorted_front(lowering *job, const table *columns, const function *less, uint64_t count)
{
    const impel_length length = columns->keys.length;
    if (length.capacity < SMALLEST_SAMPLED || count > length.capacity / 2)
        return sorted_copy(job, length, less, columns->elements);

    const survey taken = take_samples(job, &columns->keys, less);
    expr is_near = expr_not(job, follows_pivot(job, &taken, count, ABOVE));
    const rows front = rows_temporary(job, columns->elements, length.capacity);
    expr kept = add_packing(job, length, rows_joined(job, columns->elements), is_near,
                            rows_joined(job, front));
    expr missed = expr_less(job, kept, expr_u64(job, count));
    return sorted_choice(job, columns, less, front, kept, missed).elements;
}

// `values` and `values_out` may be NULL.
static impel_status top_k(lowering *job, const impel_range *keys, const impel_range *values,
                          const impel_range *keys_out, const impel_range *values_out,
                          const impel_op *less, const impel_range *count)
{
    const sink count_out = open_result(job, "count", count);
    // The keys' output says how many are wanted, unless it has no length.
    const bool is_by_values = values && keys_out->count == UINT64_MAX;
    const uint64_t wanted =
        min_u64(is_by_values ? values_out->count : keys_out->count, keys->count);
    const table columns = open_table_copy(job, keys, values, keys_out, values_out, wanted);
    if (values && columns.capacity < wanted) {
        call_fail(job->call, IMPEL_ERROR_LENGTH,
                  "`values_out` has length %" PRIu64 ", but needs a length of %" PRIu64,
                  columns.capacity, wanted);
    }
    const function order = open_function(job, "less", less);

    const impel_length room =
        sink_length(job, is_by_values ? &columns.values_out : &columns.keys_out);
    const impel_length written = length_shorter(job, columns.keys.length, room);
    add_row_copy(job, written, sorted_front(job, &columns, &order, wanted), columns.targets);
    add_map(job, length_fixed(1), length_value(job, written), write_count(job, &count_out, wanted));
    return lowering_finish(job);
}

impel_status impel_top_k(const impel_policy *policy, impel_range input, impel_range output,
                         impel_op less, impel_range count)
{
    return top_k(lowering_begin(__func__, policy), &input, NULL, &output, NULL, &less, &count);
}

impel_status impel_top_k_by_key(const impel_policy *policy, impel_range keys, impel_range values,
                                impel_range keys_out, impel_range values_out, impel_op less,
                                impel_range count)
{
    return top_k(lowering_begin(__func__, policy), &keys, &values, &keys_out, &values_out, &less,
                 &count);
}

// The elements up to the lower pivot, then those up to the upper one, sorted, and then the rest.
static void split_at_rank(lowering *job, const table *column, const function *less, uint64_t rank)
{
    const impel_length length = column->keys.length;
    const uint64_t capacity = length.capacity;
    const survey taken = take_samples(job, &column->keys, less);
    expr past_lower = follows_pivot(job, &taken, rank, BELOW);
    expr past_upper = follows_pivot(job, &taken, rank, ABOVE);

    expr elements = column->elements.keys;
    expr outer = expr_temporary(job, elements->type, capacity);
    expr inner = expr_temporary(job, elements->type, capacity);
    expr before = add_packing(job, length, elements, expr_not(job, past_lower), outer);
    expr inside = add_packing(job, length, elements,
                              expr_and(job, past_lower, expr_not(job, past_upper)), inner);
    add_packing(job, length, elements, past_upper, elements_reversed(job, outer, length));

    expr missed =
        expr_not(job, expr_less(job, expr_minus(job, expr_u64(job, rank), before), inside));
    const choice sorted = sorted_choice(job, column, less, (rows){inner, NULL}, inside, missed);
    expr start = expr_choose(job, missed, expr_u64(job, 0), before);
    expr target = column->targets.keys;
    add_map(job, length, outer, target);
    add_map(job, sorted.length, sorted.elements.keys,
            expr_gather(job, target, expr_plus(job, start, expr_index(job)), capacity));
}

impel_status impel_nth_element(const impel_policy *policy, impel_range range, uint64_t nth,
                               impel_op less)
{
    lowering *job = lowering_begin(__func__, policy);
    const table column = open_table(job, &range, NULL);
    const impel_length length = column.keys.length;
    const function order = open_function(job, "less", &less);
    if (nth > length.capacity) {
        call_fail(job->call, IMPEL_ERROR_LENGTH,
                  "`nth` is %" PRIu64 ", past the end of `range`, which has length %" PRIu64, nth,
                  length.capacity);
    }

    if (length.capacity < SMALLEST_SAMPLED)
        add_row_copy(job, length, sorted_in_place(job, length, &order, column.elements),
                     column.targets);
    else
        split_at_rank(job, &column, &order, nth);
    return lowering_finish(job);
}
