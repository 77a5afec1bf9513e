// Cases for bools whose byte is neither 0 nor 1, as in a mask of 255s. Any byte but 0 is true.
#include "../family.h"

#include <stddef.h>

enum {
    REPEATS = 700, // of the pattern, so that wide loads and whole tiles see it too
};

static const uint8_t odd_bytes[] = {255, 0, 2, 128, 0, 0, 1};

static bool truth_at(uint64_t i)
{
    return odd_bytes[i % COUNT_OF(odd_bytes)] != 0;
}

static array *odd_mask(trial *t)
{
    array *mask = input(t, IMPEL_TYPE(bool), REPEATS * COUNT_OF(odd_bytes));
    for (uint64_t i = 0; i < mask->count; i++)
        *(uint8_t *)at(mask, i) = odd_bytes[i % COUNT_OF(odd_bytes)];
    return mask;
}

static array *indices_of_true(trial *t, uint64_t count)
{
    array *kept = packed_output(t, IMPEL_TYPE(uint32_t), count);
    for (uint64_t i = 0; i < count; i++) {
        if (truth_at(i))
            append_integer(kept, i);
    }
    return kept;
}

static impel_status keep_indices(const trial *t, impel_range mask, const array *kept,
                                 const array *count)
{
    return impel_copy_if(&t->policy, impel_counting(uint32_t, 0, mask.count), kept->range,
                         impel_stencil(mask, IMPEL_IDENTITY), count->range);
}

static void bytes_as_stencil(trial *t)
{
    const array *bytes =
        given(t, IMPEL_TYPE(uint8_t), (const uint8_t[]){255, 0, 255, 255, 0, 0}, 6);
    const array *kept = wanted(t, IMPEL_TYPE(uint32_t), (const uint32_t[]){0, 2, 3}, 3);
    const array *count = index_result(t, 3);
    while (trial_next(t))
        t->status = keep_indices(t, impel_reinterpret(bool, bytes->range), kept, count);
}

static void stencil(trial *t)
{
    const array *mask = odd_mask(t);
    const array *kept = indices_of_true(t, mask->count);
    const array *count = index_result(t, kept->appended);
    while (trial_next(t))
        t->status = keep_indices(t, mask->range, kept, count);
}

IMPEL_STRUCT(flagged, (uint16_t, number), (bool, flag));

static void field_as_stencil(trial *t)
{
    const array *rows = input(t, IMPEL_TYPE(flagged), REPEATS * COUNT_OF(odd_bytes));
    for (uint64_t i = 0; i < rows->count; i++)
        ((uint8_t *)at(rows, i))[offsetof(flagged, flag)] = odd_bytes[i % COUNT_OF(odd_bytes)];
    const array *kept = indices_of_true(t, rows->count);
    const array *count = index_result(t, kept->appended);
    while (trial_next(t))
        t->status = keep_indices(t, impel_column(rows->range, 1), kept, count);
}

static void equal_structs(trial *t)
{
    const array *both[] = {input(t, IMPEL_TYPE(flagged), 300), input(t, IMPEL_TYPE(flagged), 300)};
    for (uint64_t i = 0; i < both[0]->count; i++) {
        ((uint8_t *)at(both[0], i))[offsetof(flagged, flag)] = odd_bytes[i % COUNT_OF(odd_bytes)];
        ((flagged *)at(both[1], i))->flag = truth_at(i);
    }
    const array *same = bool_result(t, true);
    while (trial_next(t))
        t->status =
            impel_equal(&t->policy, both[0]->range, both[1]->range, IMPEL_EQUAL, same->range);
}

static void count_true(trial *t)
{
    const array *mask = odd_mask(t);
    const array *count = index_result(t, UINT64_C(4) * REPEATS);
    while (trial_next(t)) {
        const impel_range odd_true = impel_range_constant(mask->type, &odd_bytes[2], 1);
        t->status = impel_count(&t->policy, mask->range, odd_true, count->range);
    }
}

static void running_count(trial *t)
{
    const array *mask = odd_mask(t);
    array *out = output(t, IMPEL_TYPE(uint32_t), mask->count);
    for (uint64_t i = 0, total = 0; i < mask->count; i++)
        append_integer(out, total += truth_at(i));
    while (trial_next(t))
        t->status = impel_inclusive_scan(&t->policy, mask->range, out->range, IMPEL_PLUS);
}

IMPEL_MAP(as_number, uint32_t, (bool, truth),
          { return 10 + (uint32_t)truth + 2 * (uint32_t)!truth; });

static void operator_argument(trial *t)
{
    const array *mask = odd_mask(t);
    array *out = output(t, IMPEL_TYPE(uint32_t), mask->count);
    for (uint64_t i = 0; i < mask->count; i++)
        append_integer(out, truth_at(i) ? 11 : 12);
    while (trial_next(t))
        t->status = impel_transform(&t->policy, mask->range, out->range, as_number);
}

// All the true keys are equal, so they stay in order.
static void sort_by_mask(trial *t)
{
    array *mask = updated(odd_mask(t));
    array *values = updated(input(t, IMPEL_TYPE(uint32_t), mask->count));
    mask->unspecified = true;
    for (uint64_t i = 0; i < mask->count; i++)
        store_integer(values->type, i, at(values, i));
    for (uint32_t truth = 0; truth < 2; truth++) {
        for (uint64_t i = 0; i < mask->count; i++) {
            if (truth_at(i) == truth)
                append_integer(values, i);
        }
    }
    while (trial_next(t))
        t->status = impel_sort_by_key(&t->policy, mask->range, values->range, IMPEL_LESS);
}

static void runs_of_mask(trial *t)
{
    const array *mask = odd_mask(t);
    uint64_t runs = 1;
    for (uint64_t i = 1; i < mask->count; i++)
        runs += truth_at(i) != truth_at(i - 1);
    const array *count = index_result(t, runs);
    while (trial_next(t))
        t->status = impel_unique_count(&t->policy, mask->range, IMPEL_EQUAL, count->range);
}

static void greatest(trial *t)
{
    const array *mask = given(t, IMPEL_TYPE(bool), (const uint8_t[]){0, 2, 0, 255, 1}, 5);
    const array *index = index_result(t, 1);
    while (trial_next(t))
        t->status = impel_max_element(&t->policy, mask->range, IMPEL_LESS, index->range);
}

static void bins(trial *t)
{
    const array *mask = odd_mask(t);
    const array *counts =
        wanted(t, IMPEL_TYPE(uint32_t), (const uint32_t[]){3 * REPEATS, 4 * REPEATS}, 2);
    while (trial_next(t))
        t->status = impel_histogram_even(&t->policy, mask->range, counts->range, impel_value(0),
                                         impel_value(2));
}

static const example examples[] = {
    {"copy_if/odd_bools/bytes", .describe = bytes_as_stencil},
    {"copy_if/odd_bools/stencil", .describe = stencil},
    {"copy_if/odd_bools/field", .describe = field_as_stencil},
    {"equal/odd_bools", .describe = equal_structs},
    {"count/odd_bools", .describe = count_true},
    {"inclusive_scan/odd_bools", .describe = running_count},
    {"transform/odd_bools", .describe = operator_argument},
    {"sort_by_key/odd_bools", .describe = sort_by_mask},
    {"unique_count/odd_bools", .describe = runs_of_mask},
    {"max_element/odd_bools", .describe = greatest, .high_level = true},
    {"histogram_even/odd_bools", .describe = bins},
    {0},
};

const family odd_bools_family = {NULL, examples};
