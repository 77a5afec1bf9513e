// Expansions of top_k and nth_element.
//
// A sorted sample of the keys gives a pivot on each side of the wanted rank. Only the elements
// between the pivots are then sorted; for top_k, all those up to the upper pivot. In the rare case
// that the rank falls outside them, the device detects it and sorts everything. Ties are broken by
// index throughout, so that equal keys can lie on both sides of a pivot.
//
// top_k first tries two quicker ways: selected_front below, and best_blocks.h.
#include "algorithms/expansions/best_blocks.h"
#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/ordering.h"
#include "algorithms/lowering/tasks.h"

enum {
    SMALLEST_SAMPLED = 32768, // a shorter input sorts in less time than sampling takes
    SMALLEST_SAMPLED_ON_GPU = 1 << 21,
    ELEMENTS_PER_SAMPLE = 64,
    MOST_SAMPLES = 16384,
};

// The inputs for which top_k uses an nth_element task. See suits_radix_select.
enum {
    SMALLEST_SELECTED = 1 << 16,
    LARGEST_SELECTED = 1 << 22,
    FEWEST_SELECTED_BITS = 17, // narrower keys take so few passes that a sort is as fast
    FEWEST_KEYS_A_RESULT = 64,
};

typedef enum side {
    BELOW = -1,
    ABOVE = 1,
} side;

// Stratified sampling: one index from each of `samples` equal slices of the input. The position
// within a slice is hashed, so that periodic data is sampled fairly too.
IMPEL_MAP(sample_index, uint64_t, (uint64_t, sample), (uint64_t, count),
          IMPEL_CAPTURE(uint64_t, samples), {
              const uint64_t width = count / samples;
              const uint64_t start = sample * width + sample * (count % samples) / samples;
              return width == 0 ? start : start + (sample * 0x9e3779b97f4a7c15UL >> 24) % width;
          });

// The pivot's position in the sorted sample: four standard deviations plus 8 places away from where
// `rank` is expected, in `direction`. It may be beyond either end of the sample.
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

typedef struct sampling {
    impel_length length;
    impel_comparison order;
    expr keys;
    expr indices;
    rows samples; // keys and their indices, sorted
    impel_length sample_count;
} sampling;

static bool is_worth_sampling(lowering *job, sorting how)
{
    return how.length.capacity >=
           (call_is_on_gpu(job->call) ? SMALLEST_SAMPLED_ON_GPU : SMALLEST_SAMPLED);
}

static sampling take_samples(lowering *job, sorting how, expr keys)
{
    sampling taken = {.length = how.length, .order = how.order, .keys = keys};
    const uint64_t capacity = taken.length.capacity;
    taken.indices = expr_narrow_index(job, capacity);

    const uint64_t samples = min_u64(capacity / ELEMENTS_PER_SAMPLE, MOST_SAMPLES);
    expr count = length_value(job, taken.length);
    taken.sample_count = length_fixed(samples);
    if (taken.length.count) {
        expr zero = expr_u64(job, 0);
        taken.sample_count.count =
            expr_choose(job, expr_equal(job, count, zero), zero, expr_u64(job, samples));
    }

    expr index = function_call(job, sample_index(samples), (expr[]){expr_index(job), count}, 2);
    const rows unsorted = {expr_gather(job, taken.keys, index, capacity),
                           expr_cast(job, index, taken.indices->type)};
    taken.samples = sorted_copy(job, (sorting){taken.sample_count, how.order, NULL}, unsorted);
    return taken;
}

// Whether each element comes after the pivot on the side `which` of `rank`. A pivot that is outside
// the sample counts as below every element, or above every one.
static expr follows_pivot(lowering *job, const sampling *taken, uint64_t rank, side which)
{
    const uint64_t samples = taken->sample_count.capacity;
    expr count = length_value(job, taken->length);
    expr place = function_call(job, pivot_place(rank, samples, which), &count, 1);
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
    expr is_not_less = expr_not(job, expr_apply(job, taken->order.less, taken->keys, key));
    expr follows = expr_or(job, expr_apply(job, taken->order.less, key, taken->keys),
                           expr_and(job, is_not_less, expr_less(job, index, taken->indices)));
    return which == ABOVE ? expr_and(job, exists, follows)
                          : expr_or(job, expr_not(job, exists), follows);
}

// Packs the elements for which `keep` holds into `output`, and gives their count at every index.
static expr add_packing(lowering *job, impel_length length, expr elements, expr keep, expr output)
{
    expr count = expr_temporary(job, type_u64(), 1);
    add_select_task(job, length,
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

// Sorts the `count` rows in `chosen`. If `missed` holds, the wanted rank is not among them, so
// `all` the rows are copied into `chosen` and sorted instead.
static choice sorted_choice(lowering *job, sorting how, rows all, rows chosen, expr count,
                            expr missed)
{
    expr length = length_value(job, how.length);
    how.length.count = expr_choose(job, missed, length, expr_u64(job, 0));
    add_row_copy(job, how.length, all, chosen);
    how.length.count = expr_choose(job, missed, length, count);
    return (choice){sorted_in_place(job, how, chosen), how.length};
}

// At least the first `count` rows, sorted.
static rows sorted_front(lowering *job, sorting how, rows all, uint64_t count)
{
    const impel_length length = how.length;
    if (!is_worth_sampling(job, how) || count > length.capacity / 2)
        return sorted_copy(job, how, all);

    const sampling taken = take_samples(job, how, all.keys);
    expr is_near = expr_not(job, follows_pivot(job, &taken, count, ABOVE));
    const rows front = rows_temporary(job, all, length.capacity);
    expr kept = add_packing(job, length, rows_joined(job, all), is_near, rows_joined(job, front));
    expr missed = expr_less(job, kept, expr_u64(job, count));
    return sorted_choice(job, how, all, front, kept, missed).elements;
}

// Whether nth_element's kernels are the quickest way to the first `count` rows. They move every
// row, so sampling beats them on a long input, and a plain sort beats them on a short one.
static bool suits_radix_select(lowering *job, sorting how, uint64_t count)
{
    const uint64_t capacity = how.length.capacity;
    const bool has_wide_keys =
        how.order.by_radix && how.order.end_bit - how.order.begin_bit >= FEWEST_SELECTED_BITS;
    return has_wide_keys && !call_is_on_cpu(job->call) && capacity >= SMALLEST_SELECTED &&
           capacity <= LARGEST_SELECTED && count > 0 && count <= capacity / FEWEST_KEYS_A_RESULT;
}

// Moves the first `count` rows to the front of a copy, and sorts only those.
static rows selected_front(lowering *job, sorting how, rows all, uint64_t count)
{
    const sort_layout layout = lay_out_sort(job, how.length, all, NULL, false);
    add_nth_element_task(job, how.length,
                         (impel_nth_element_task){layout.carried.keys, layout.carried.values,
                                                  how.order, count - 1, layout.memory.keys,
                                                  layout.memory.values});
    how.length = length_shorter(job, how.length, length_fixed(count));
    add_sort(job, how, layout.memory);
    return layout.sorted;
}

void expand_top_k(lowering *job, impel_length length, const impel_top_k_task *task)
{
    const sorting how = {length, task->order, NULL};
    const rows all = {task->keys, task->values};
    const rows targets = {task->keys_out, task->values_out};
    const uint64_t k = task->k.capacity;
    if (suits_radix_select(job, how, k))
        add_row_copy(job, task->k, selected_front(job, how, all, k), targets);
    else if (!is_worth_sampling(job, how) || !top_k_by_blocks(job, length, task))
        add_row_copy(job, task->k, sorted_front(job, how, all, k), targets);
}

// Writes the rows up to the lower pivot, then the rows between the pivots, and then the rest. Only
// the middle group is sorted.
static void split_at_rank(lowering *job, sorting how, rows all, rows targets, uint64_t rank)
{
    const impel_length length = how.length;
    const uint64_t capacity = length.capacity;
    const sampling taken = take_samples(job, how, all.keys);
    expr past_lower = follows_pivot(job, &taken, rank, BELOW);
    expr past_upper = follows_pivot(job, &taken, rank, ABOVE);

    // If the keys are discarded, the two unsorted groups need to keep only their values.
    const bool drops_keys = all.values && targets.keys->kind == IMPEL_VIEW_DISCARD;
    expr kept = drops_keys ? all.values : rows_joined(job, all);
    expr target = drops_keys ? targets.values : rows_joined(job, targets);
    expr outer = expr_temporary(job, kept->type, capacity);
    const rows inner = rows_temporary(job, all, capacity);
    expr before = add_packing(job, length, kept, expr_not(job, past_lower), outer);
    expr inside =
        add_packing(job, length, rows_joined(job, all),
                    expr_and(job, past_lower, expr_not(job, past_upper)), rows_joined(job, inner));
    expr after = add_packing(job, length, kept, past_upper, elements_reversed(job, outer, length));

    // A comparison that contradicts itself can put a row in two groups. The counts then do not add
    // up, and all the rows are sorted instead, so that none is lost.
    expr packed = expr_plus(job, expr_plus(job, before, inside), after);
    expr is_inside = expr_less(job, expr_minus(job, expr_u64(job, rank), before), inside);
    expr missed =
        expr_not(job, expr_and(job, is_inside, expr_equal(job, packed, length_value(job, length))));
    const choice sorted = sorted_choice(job, how, all, inner, inside, missed);
    expr start = expr_choose(job, missed, expr_u64(job, 0), before);
    add_map(job, length, outer, target);
    add_map(job, sorted.length,
            drops_keys ? sorted.elements.values : rows_joined(job, sorted.elements),
            expr_gather(job, target, expr_plus(job, start, expr_index(job)), capacity));
}

void expand_nth_element(lowering *job, impel_length length, const impel_nth_element_task *task)
{
    const sorting how = {length, task->order, NULL};
    const rows all = {task->keys, task->values};
    const rows targets = {task->keys_out, task->values_out};
    if (!is_worth_sampling(job, how))
        add_row_copy(job, length, sorted_at(job, how, all, targets), targets);
    else
        split_at_rank(job, how, all, targets, task->nth);
}
