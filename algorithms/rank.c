// top_k and nth_element, by selection.
//
// A sorted sample cuts the elements into buckets, and a histogram finds the bucket that holds the
// wanted rank. Only what is in that bucket, or before it for top_k, is then sorted. Ties are broken
// by index throughout, which keeps the buckets even when many keys are equal.
#include <impel/sort.h>

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/ordering.h"
#include <inttypes.h>

enum {
    SAMPLE_COUNT = 1024,
    BUCKET_COUNT = SAMPLE_COUNT + 1,
    SMALLEST_SAMPLED = 32 * SAMPLE_COUNT, // a shorter input sorts in less time than sampling takes
};

// One index from each of `samples` equal strata, moved about so that periodic data is covered too.
IMPEL_MAP(sample_index, uint64_t, (uint64_t, sample), (uint64_t, count),
          IMPEL_CAPTURE(uint64_t, samples), {
              const uint64_t stratum = count > samples ? count / samples : 1;
              return sample * stratum + ((sample * 0x9e3779b97f4a7c15UL) >> 24) % stratum;
          });

// Bucket b holds the entries after sample b - 1, up to and with sample b.
typedef struct buckets {
    function less;     // of keys
    expr entries;      // (key, index)
    expr samples;      // sorted entries
    expr sample_count; // at every index
    expr wanted;       // the bucket that holds the rank, at every index
} buckets;

// Needs only one comparison of keys, since the indices say which way a tie goes.
static expr precedes(lowering *job, const function *less, expr a, expr b)
{
    expr a_key = expr_field(job, a, 0);
    expr b_key = expr_field(job, b, 0);
    expr a_is_earlier = expr_less(job, expr_field(job, a, 1), expr_field(job, b, 1));
    expr left = expr_choose(job, a_is_earlier, b_key, a_key);
    expr right = expr_choose(job, a_is_earlier, a_key, b_key);
    return expr_binary(job, IMPEL_BUILTIN_NOT_EQUAL, function_compare(job, less, left, right),
                       a_is_earlier);
}

static void take_samples(lowering *job, buckets *cut, impel_length length)
{
    const impel_op op = sample_index(SAMPLE_COUNT);
    const function choose = open_function(job, "sample", &op);
    const impel_length count = length_stepped(job, length, (affine){0, 1}, SAMPLE_COUNT);
    expr index = function_map2(job, &choose, expr_index(job), length_value(job, length));
    expr key = expr_gather(job, expr_field(job, cut->entries, 0), index, length.capacity);
    const rows samples = {key, expr_cast(job, index, type_for_count(length.capacity))};
    cut->samples = rows_joined(job, sorted_copy(job, count, &cut->less, samples));
    cut->sample_count = length_value(job, count);
}

static buckets find_bucket(lowering *job, const source *input, const function *less, uint64_t rank)
{
    const impel_length length = input->length;
    const impel_type *index_type = type_for_count(length.capacity);
    buckets cut = {.less = *less};
    expr keys = function_take_keys(job, &cut.less, input->elements);
    cut.entries = expr_pair(job, keys, expr_cast(job, expr_index(job), index_type));
    take_samples(job, &cut, length);

    expr entry = expr_argument(job, 2, cut.entries->type);
    expr bucket = expr_search(job, cut.entries, cut.sample_count,
                              precedes(job, &cut.less, cut.samples, entry));
    expr sizes = expr_temporary(job, index_type, BUCKET_COUNT);
    add_histogram(job, length,
                  (impel_histogram_task){expr_cast(job, bucket, type_u32()), sizes, BUCKET_COUNT});
    add_scan(job, length_fixed(BUCKET_COUNT),
             (impel_scan_task){sizes, sum_operator(job, index_type), NULL, sizes});

    expr passes_rank = expr_less(job, expr_integer(job, index_type, rank), sizes);
    expr wanted = expr_temporary(job, type_u64(), 1);
    add_find(job, length_fixed(BUCKET_COUNT), passes_rank, wanted);
    cut.wanted = expr_broadcast(job, wanted);
    return cut;
}

// Whether each entry is in a bucket after `bucket`.
static expr is_after(lowering *job, const buckets *cut, expr bucket)
{
    expr edge = expr_gather(job, cut->samples, bucket, SAMPLE_COUNT);
    return expr_choose(job, expr_less(job, bucket, cut->sample_count),
                       precedes(job, &cut->less, edge, cut->entries), expr_bool(job, false));
}

// Packs the elements for which `keep` holds into `output`, and gives their count.
static expr add_packing(lowering *job, impel_length length, expr elements, expr keep, expr output)
{
    expr count = expr_temporary(job, type_u64(), 1);
    add_select(job, length,
               (impel_select_task){.input = elements,
                                   .keep = keep,
                                   .selected = output,
                                   .selected_capacity = length.capacity,
                                   .count = count});
    return count;
}

static rows sorted_front(lowering *job, const table *columns, const function *less, uint64_t count)
{
    const impel_length length = columns->keys.length;
    if (length.capacity < SMALLEST_SAMPLED || count > length.capacity / 2)
        return sorted_copy(job, length, less, columns->elements);

    const buckets cut = find_bucket(job, &columns->keys, less, count == 0 ? 0 : count - 1);
    const rows front = rows_temporary(job, columns->elements, length.capacity);
    expr kept =
        add_packing(job, length, rows_joined(job, columns->elements),
                    expr_not(job, is_after(job, &cut, cut.wanted)), rows_joined(job, front));
    return sorted_in_place(job, (impel_length){length.capacity, kept}, less, front);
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

    const impel_length written = length_stepped(job, columns.keys.length, (affine){0, 1}, wanted);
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

// The elements before the wanted bucket, then that bucket sorted, then the rest.
static expr split_at_rank(lowering *job, const source *input, const function *less, uint64_t rank)
{
    const impel_length length = input->length;
    const uint64_t capacity = length.capacity;
    const buckets cut = find_bucket(job, input, less, rank);
    expr zero = expr_u64(job, 0);
    expr previous = expr_minus(job, cut.wanted, expr_u64(job, 1));
    expr reaches = expr_choose(job, expr_equal(job, cut.wanted, zero), expr_bool(job, true),
                               is_after(job, &cut, previous));
    expr passes = is_after(job, &cut, cut.wanted);

    expr outer = expr_temporary(job, input->elements->type, capacity);
    expr inner = expr_temporary(job, input->elements->type, capacity);
    expr before = add_packing(job, length, input->elements, expr_not(job, reaches), outer);
    expr inside = add_packing(job, length, input->elements,
                              expr_binary(job, IMPEL_BUILTIN_NOT_EQUAL, reaches, passes), inner);
    expr end = expr_broadcast(job, expr_plus(job, before, inside));
    add_packing(job, length, input->elements, passes,
                expr_gather(job, outer, expr_plus(job, expr_index(job), end), capacity));

    const rows sorted =
        sorted_in_place(job, (impel_length){capacity, inside}, less, (rows){inner, NULL});
    expr offset = expr_minus(job, expr_index(job), expr_broadcast(job, before));
    return expr_choose(job, expr_less(job, offset, expr_broadcast(job, inside)),
                       expr_gather(job, sorted.keys, offset, capacity), outer);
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

    const rows arranged = length.capacity < SMALLEST_SAMPLED
                              ? sorted_in_place(job, length, &order, column.elements)
                              : (rows){split_at_rank(job, &column.keys, &order, nth), NULL};
    add_row_copy(job, length, arranged, column.targets);
    return lowering_finish(job);
}
