// Searches: linear ones that stop at the first match, and binary searches in a sorted range.
#include <impel/search.h>

#include "algorithms/lowering/adapters.h"
#include "algorithms/lowering/condition.h"
#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/tasks.h"

impel_status impel_find(const impel_policy *policy, impel_range input, impel_range value,
                        impel_range index)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_result(job, "index", &index);
    const source in = open_input(job, "input", &input, APART);
    add_first_index(job, in.length, equals_value(job, in.elements, "value", &value), &out);
    return lowering_finish(job);
}

typedef enum outcome {
    PASSES,
    FAILS,
} outcome;

static expr has_outcome(lowering *job, source *input, const impel_op *predicate, outcome wanted)
{
    expr passes = passes_predicate(job, input, predicate);
    return wanted == PASSES ? passes : expr_not(job, passes);
}

static impel_status find_outcome(lowering *job, const impel_range *input, const impel_op *predicate,
                                 outcome wanted, const impel_range *index)
{
    const sink out = open_result(job, "index", index);
    source in = open_input(job, "input", input, APART);
    expr found = has_outcome(job, &in, predicate, wanted);
    add_first_index(job, in.length, found, &out);
    return lowering_finish(job);
}

impel_status impel_find_if(const impel_policy *policy, impel_range input, impel_op predicate,
                           impel_range index)
{
    return find_outcome(lowering_begin(__func__, policy), &input, &predicate, PASSES, &index);
}

impel_status impel_find_if_not(const impel_policy *policy, impel_range input, impel_op predicate,
                               impel_range index)
{
    return find_outcome(lowering_begin(__func__, policy), &input, &predicate, FAILS, &index);
}

static impel_status test_outcome(lowering *job, const impel_range *input, const impel_op *predicate,
                                 outcome wanted, quantifier asked, const impel_range *result)
{
    const sink out = open_result(job, "result", result);
    source in = open_input(job, "input", input, APART);
    expr found = has_outcome(job, &in, predicate, wanted);
    add_test(job, in.length, found, asked, &out);
    return lowering_finish(job);
}

impel_status impel_all_of(const impel_policy *policy, impel_range input, impel_op predicate,
                          impel_range result)
{
    return test_outcome(lowering_begin(__func__, policy), &input, &predicate, FAILS, NOWHERE,
                        &result);
}

impel_status impel_any_of(const impel_policy *policy, impel_range input, impel_op predicate,
                          impel_range result)
{
    return test_outcome(lowering_begin(__func__, policy), &input, &predicate, PASSES, SOMEWHERE,
                        &result);
}

impel_status impel_none_of(const impel_policy *policy, impel_range input, impel_op predicate,
                           impel_range result)
{
    return test_outcome(lowering_begin(__func__, policy), &input, &predicate, PASSES, NOWHERE,
                        &result);
}

// Gives the inputs' length, and elements that say where they differ.
static source open_differences(lowering *job, const impel_range *first, const impel_range *second,
                               const impel_op *equal)
{
    source a = open_input(job, "first", first, APART);
    source b = open_input(job, "second", second, APART);
    join_lengths(job, &a, &b);
    const function same = open_function(job, "equal", equal);
    a.elements = expr_not(job, function_compare(job, &same, a.elements, b.elements));
    return a;
}

impel_status impel_equal(const impel_policy *policy, impel_range first, impel_range second,
                         impel_op equal, impel_range result)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_result(job, "result", &result);
    const source differs = open_differences(job, &first, &second, &equal);
    add_test(job, differs.length, differs.elements, NOWHERE, &out);
    return lowering_finish(job);
}

impel_status impel_mismatch(const impel_policy *policy, impel_range first, impel_range second,
                            impel_op equal, impel_range index)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_result(job, "index", &index);
    const source differs = open_differences(job, &first, &second, &equal);
    add_first_index(job, differs.length, differs.elements, &out);
    return lowering_finish(job);
}

// The arguments of a binary search. Any impel_by has been applied, so both sources hold keys, and
// `less` compares keys.
typedef struct bisection {
    source sorted;
    source needles;
    function less;
    expr count; // of the sorted keys
} bisection;

static expr open_keys(lowering *job, source *range, const function *less, function *key_order)
{
    *key_order = *less;
    return function_take_keys(job, key_order, range->elements);
}

static bisection open_bisection(lowering *job, const impel_range *sorted,
                                const impel_range *needles, const impel_op *less)
{
    bisection search = {.sorted = open_input(job, "sorted", sorted, APART)};
    search.needles = open_input(job, "needles", needles, APART);
    const function order = open_function(job, "less", less);

    // Convert the needles now. Whether a constant converts depends on its value, and inside the
    // search a needle is only an argument, whose value is unknown.
    if (expr_converts(search.needles.elements, search.sorted.elements->type))
        search.needles.elements =
            expr_convert(job, search.needles.elements, search.sorted.elements->type);
    search.sorted.elements = open_keys(job, &search.sorted, &order, &search.less);
    search.needles.elements = open_keys(job, &search.needles, &order, &search.less);
    search.count = length_checked(job, search.sorted.length);
    return search;
}

typedef enum bound {
    LOWER,
    UPPER,
} bound;

// Whether a sorted key comes before the needle's lower or upper bound.
static expr is_before(lowering *job, const bisection *search, bound wanted, expr key, expr needle)
{
    if (wanted == LOWER)
        return function_compare(job, &search->less, key, needle);
    return expr_not(job, function_compare(job, &search->less, needle, key));
}

static expr bounds_of(lowering *job, const bisection *search, bound wanted)
{
    expr needle = expr_argument(job, 2, search->needles.elements->type);
    return expr_search(job, search->needles.elements, search->count,
                       is_before(job, search, wanted, search->sorted.elements, needle));
}

static expr write_bounds(lowering *job, const bisection *search, const sink *indices)
{
    return write_counts(job, indices, search->sorted.length.capacity, search->needles.length);
}

static impel_status find_bounds(lowering *job, bound wanted, const impel_range *sorted,
                                const impel_range *needles, const impel_range *indices,
                                const impel_op *less)
{
    const sink out = open_output(job, "indices", indices, needles->count);
    const bisection search = open_bisection(job, sorted, needles, less);
    const impel_type *const type = search.sorted.elements->type;
    if (search.needles.elements->type != type) {
        expr bounds = bounds_of(job, &search, wanted);
        add_map(job, search.needles.length, bounds, write_bounds(job, &search, &out));
        return lowering_finish(job);
    }
    impel_search_task task = {search.sorted.length, search.sorted.elements,
                              .needles = search.needles.elements};
    task.is_before =
        is_before(job, &search, wanted, expr_argument(job, 0, type), expr_argument(job, 1, type));
    task.output = write_bounds(job, &search, &out);
    add_search_task(job, search.needles.length, task);
    return lowering_finish(job);
}

impel_status impel_lower_bound(const impel_policy *policy, impel_range sorted, impel_range needles,
                               impel_range indices, impel_op less)
{
    return find_bounds(lowering_begin(__func__, policy), LOWER, &sorted, &needles, &indices, &less);
}

impel_status impel_upper_bound(const impel_policy *policy, impel_range sorted, impel_range needles,
                               impel_range indices, impel_op less)
{
    return find_bounds(lowering_begin(__func__, policy), UPPER, &sorted, &needles, &indices, &less);
}

impel_status impel_binary_search(const impel_policy *policy, impel_range sorted,
                                 impel_range needles, impel_range found, impel_op less)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_output(job, "found", &found, needles.count);
    const bisection search = open_bisection(job, &sorted, &needles, &less);

    expr index = bounds_of(job, &search, LOWER);
    expr candidate = expr_gather(job, search.sorted.elements, index, search.sorted.length.capacity);
    expr is_equal =
        expr_not(job, function_compare(job, &search.less, search.needles.elements, candidate));
    expr is_there =
        expr_choose(job, expr_less(job, index, search.count), is_equal, expr_bool(job, false));
    write_elements(job, search.needles.length, is_there, &out);
    return lowering_finish(job);
}

impel_status impel_equal_range(const impel_policy *policy, impel_range sorted, impel_range needles,
                               impel_range lower, impel_range upper, impel_op less)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink lower_out = open_output(job, "lower", &lower, needles.count);
    const sink upper_out = open_output(job, "upper", &upper, needles.count);
    const bisection search = open_bisection(job, &sorted, &needles, &less);

    expr bounds = expr_pair(job, bounds_of(job, &search, LOWER), bounds_of(job, &search, UPPER));
    expr lower_target = write_bounds(job, &search, &lower_out);
    add_map(job, search.needles.length, bounds,
            expr_pair(job, lower_target, write_bounds(job, &search, &upper_out)));
    return lowering_finish(job);
}
