// The rows that pass over their input once or twice.
#include "job.h"

#include <string.h>

enum {
    BINS = 256
};

IMPEL_MAP(negated, uint32_t, (uint32_t, x), { return 0U - x; });
IMPEL_COMBINE(added, uint32_t, { return a + b; });
IMPEL_PREDICATE(is_odd, (uint32_t, x), { return x % 2 == 1; });

static const impel_policy reproducible = {.reproducible = true};

static impel_status copy(job *j)
{
    return impel_copy(NULL, j->in[0], j->out[0]);
}

static bool check_multiples(const job *j, uint32_t factor)
{
    uint64_t i = 0;
    while (i < j->n && j->seen[0][i] == factor * job_input(j, 0, i))
        i++;
    return i == j->n;
}

static bool check_copy(const job *j)
{
    return check_multiples(j, 1);
}

static impel_status transform(job *j)
{
    return impel_transform(NULL, j->in[0], j->out[0], IMPEL_NEGATE);
}

static impel_status transform_user(job *j)
{
    return impel_transform(NULL, j->in[0], j->out[0], negated);
}

static bool check_transform(const job *j)
{
    return check_multiples(j, UINT32_MAX);
}

static impel_status reduce(job *j)
{
    return impel_reduce(NULL, j->in[0], impel_value(0U), IMPEL_PLUS, impel_result(&j->total));
}

static impel_status reduce_user(job *j)
{
    return impel_reduce(NULL, j->in[0], impel_value(0U), added, impel_result(&j->total));
}

static uint32_t sum_between(const job *j, uint32_t which, uint64_t begin, uint64_t end)
{
    uint32_t sum = 0;
    for (uint64_t i = begin; i < end; i++)
        sum += job_input(j, which, i);
    return sum;
}

static bool check_reduce(const job *j)
{
    return j->total == sum_between(j, 0, 0, j->n);
}

static double as_float(uint32_t bits)
{
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static impel_status reduce_floats_under(const impel_policy *policy, job *j)
{
    return impel_reduce(policy, impel_reinterpret(float, j->in[0]), impel_value(0.0F), IMPEL_PLUS,
                        impel_result(&j->float_total));
}

static impel_status reduce_floats(job *j)
{
    return reduce_floats_under(NULL, j);
}

static impel_status reduce_reproducibly(job *j)
{
    return reduce_floats_under(&reproducible, j);
}

// A sum of `count` terms wanders about sqrt(count) from zero. Rounding, even in a serial float
// sum, stays well under a hundredth of that.
static bool is_near(double value, double exact, uint64_t count)
{
    return (value - exact) * (value - exact) <= 1e-5 * (double)count;
}

static bool check_float_total(const job *j)
{
    double sum = 0;
    for (uint64_t i = 0; i < j->n; i++)
        sum += as_float(job_input(j, 0, i));
    return is_near(j->float_total, sum, j->n);
}

static impel_status inclusive_scan(job *j)
{
    return impel_inclusive_scan(NULL, j->in[0], j->out[0], IMPEL_PLUS);
}

static impel_status inclusive_scan_user(job *j)
{
    return impel_inclusive_scan(NULL, j->in[0], j->out[0], added);
}

static bool check_totals(const job *j, uint32_t which, uint64_t begin, uint64_t end)
{
    uint32_t sum = 0;
    for (uint64_t i = begin; i < end; i++) {
        sum += job_input(j, which, i);
        if (j->seen[0][i] != sum)
            return false;
    }
    return true;
}

static bool check_scan(const job *j)
{
    return check_totals(j, 0, 0, j->n);
}

static impel_status scan_floats_under(const impel_policy *policy, job *j)
{
    return impel_inclusive_scan(policy, impel_reinterpret(float, j->in[0]),
                                impel_reinterpret(float, j->out[0]), IMPEL_PLUS);
}

static impel_status scan_floats(job *j)
{
    return scan_floats_under(NULL, j);
}

static impel_status scan_reproducibly(job *j)
{
    return scan_floats_under(&reproducible, j);
}

static bool check_float_scan(const job *j)
{
    double sum = 0;
    for (uint64_t i = 0; i < j->n; i++) {
        sum += as_float(job_input(j, 0, i));
        if (!is_near(as_float(j->seen[0][i]), sum, i + 1))
            return false;
    }
    return true;
}

static impel_status scan_by_key(job *j)
{
    return impel_inclusive_scan_by_key(NULL, j->in[0], j->in[1], j->out[0], IMPEL_EQUAL,
                                       IMPEL_PLUS);
}

static bool check_scan_by_key(const job *j)
{
    bool right = true;
    for (uint64_t i = 0; right && i < j->n; i += RUN_LENGTH)
        right = check_totals(j, 1, i, smaller(i + RUN_LENGTH, j->n));
    return right;
}

static impel_status copy_if(job *j)
{
    return impel_copy_if(NULL, j->in[0], j->out[0], is_odd, impel_result(&j->count));
}

static impel_status partition_copy(job *j)
{
    return impel_partition_copy(NULL, j->in[0], j->out[0], j->out[1], is_odd,
                                impel_result(&j->count));
}

static bool check_selection(const job *j)
{
    uint64_t counts[2] = {0, 0};
    for (uint64_t i = 0; i < j->n; i++) {
        const uint32_t x = job_input(j, 0, i);
        const uint32_t side = 1 - x % 2;
        if (side < j->row->outputs && j->seen[side][counts[side]++] != x)
            return false;
    }
    return j->count == counts[0];
}

static impel_status unique_copy(job *j)
{
    return impel_unique_copy(NULL, j->in[0], j->out[0], IMPEL_EQUAL, impel_result(&j->count));
}

static impel_status reduce_by_key(job *j)
{
    return impel_reduce_by_key(NULL, j->in[0], j->in[1], j->out[0], j->out[1], IMPEL_EQUAL,
                               IMPEL_PLUS, impel_result(&j->count));
}

static bool check_runs(const job *j)
{
    uint64_t run = 0;
    for (uint64_t i = 0; i < j->n; i += RUN_LENGTH, run++) {
        if (j->seen[0][run] != job_input(j, 0, i) ||
            (j->row->outputs == 2 &&
             j->seen[1][run] != sum_between(j, 1, i, smaller(i + RUN_LENGTH, j->n))))
            return false;
    }
    return j->count == run;
}

// No key has a bit this high, so the whole input is read.
static impel_status find(job *j)
{
    return impel_find(NULL, j->in[0], impel_value(UINT32_MAX), impel_result(&j->count));
}

static bool check_find(const job *j)
{
    return j->count == j->n;
}

static impel_status min_element(job *j)
{
    return impel_min_element(NULL, j->in[0], IMPEL_LESS, impel_result(&j->count));
}

static bool check_min_element(const job *j)
{
    uint64_t best = 0;
    uint32_t least = UINT32_MAX;
    for (uint64_t i = 0; i < j->n; i++) {
        const uint32_t x = job_input(j, 0, i);
        best = x < least ? i : best;
        least = x < least ? x : least;
    }
    return j->count == best;
}

static impel_status histogram(job *j)
{
    return impel_histogram_even(NULL, j->in[0], impel_slice(j->out[0], 0, BINS), impel_value(0U),
                                impel_value(1U << 20));
}

static bool check_histogram(const job *j)
{
    uint32_t counts[BINS] = {0};
    for (uint64_t i = 0; i < j->n; i++)
        counts[job_input(j, 0, i) >> 12]++;
    return memcmp(counts, j->seen[0], sizeof counts) == 0;
}

static impel_status segmented_reduce(job *j)
{
    return impel_segmented_reduce(NULL, j->in[0], j->in[1], j->out[0], impel_value(0U), IMPEL_PLUS);
}

static bool check_segmented_reduce(const job *j)
{
    bool right = true;
    for (uint64_t s = 0; right && s + 1 < j->in[1].count; s++)
        right = j->seen[0][s] == sum_between(j, 0, job_input(j, 1, s), job_input(j, 1, s + 1));
    return right;
}

static impel_status segmented_scan(job *j)
{
    return impel_segmented_inclusive_scan(NULL, j->in[0], j->in[1], j->out[0], IMPEL_PLUS);
}

static bool check_segmented_scan(const job *j)
{
    bool right = true;
    for (uint64_t s = 0; right && s + 1 < j->in[1].count; s++)
        right = check_totals(j, 0, job_input(j, 1, s), job_input(j, 1, s + 1));
    return right;
}

const row streaming_rows[] = {
    {"copy/u32", 8, {RECIPE_RANDOM}, 1, copy, check_copy},
    {"transform/u32", 8, {RECIPE_RANDOM}, 1, transform, check_transform},
    {"transform/u32_user", 8, {RECIPE_RANDOM}, 1, transform_user, check_transform},
    {"reduce/u32", 4, {RECIPE_RANDOM}, 0, reduce, check_reduce},
    {"reduce/u32_user", 4, {RECIPE_RANDOM}, 0, reduce_user, check_reduce},
    {"reduce/f32", 4, {RECIPE_FLOAT}, 0, reduce_floats, check_float_total},
    {"reduce/f32_reproducible", 4, {RECIPE_FLOAT}, 0, reduce_reproducibly, check_float_total},
    {"min_element/u32", 4, {RECIPE_RANDOM}, 0, min_element, check_min_element},
    {"find/u32", 4, {RECIPE_20_BITS}, 0, find, check_find},
    {"inclusive_scan/u32", 8, {RECIPE_RANDOM}, 1, inclusive_scan, check_scan},
    {"inclusive_scan/u32_user", 8, {RECIPE_RANDOM}, 1, inclusive_scan_user, check_scan},
    {"inclusive_scan/f32", 8, {RECIPE_FLOAT}, 1, scan_floats, check_float_scan},
    {"inclusive_scan/f32_reproducible", 8, {RECIPE_FLOAT}, 1, scan_reproducibly, check_float_scan},
    {"inclusive_scan_by_key/u32",
     12,
     {RECIPE_RUNS, RECIPE_RANDOM},
     1,
     scan_by_key,
     check_scan_by_key},
    {"copy_if/u32", 6, {RECIPE_RANDOM}, 1, copy_if, check_selection},
    {"partition_copy/u32", 8, {RECIPE_RANDOM}, 2, partition_copy, check_selection},
    {"unique_copy/u32", 4.25, {RECIPE_RUNS}, 1, unique_copy, check_runs},
    {"reduce_by_key/u32", 8.5, {RECIPE_RUNS, RECIPE_RANDOM}, 2, reduce_by_key, check_runs},
    {"histogram_even/u32", 4, {RECIPE_20_BITS}, 1, histogram, check_histogram},
    {"histogram_even/u32_skewed", 4, {RECIPE_SKEWED}, 1, histogram, check_histogram},
    {"segmented_reduce/u32",
     4.125,
     {RECIPE_RANDOM, RECIPE_OFFSETS},
     1,
     segmented_reduce,
     check_segmented_reduce},
    {"segmented_inclusive_scan/u32",
     8.0625,
     {RECIPE_RANDOM, RECIPE_OFFSETS},
     1,
     segmented_scan,
     check_segmented_scan},
    {0},
};
