// The rows that sort, select by rank, merge and search.
#include "job.h"

enum {
    TOP = 100
};

IMPEL_COMPARE(below, uint32_t, { return a < b; });

// Whether the output from `begin` to `end` holds the input's elements, in any order.
static bool is_permutation(const job *j, uint64_t begin, uint64_t end)
{
    uint64_t difference = 0;
    for (uint64_t i = begin; i < end; i++)
        difference += scramble(j->seen[0][i]) - scramble(job_input(j, 0, i));
    return difference == 0;
}

static bool is_sorted_between(const job *j, uint64_t begin, uint64_t end)
{
    for (uint64_t i = begin + 1; i < end; i++) {
        if (j->seen[0][i] < j->seen[0][i - 1])
            return false;
    }
    return is_permutation(j, begin, end);
}

static impel_status sort(job *j)
{
    return impel_sort(NULL, j->in[0], IMPEL_LESS);
}

static impel_status sort_by_comparator(job *j)
{
    return impel_sort(NULL, j->in[0], below);
}

static bool check_sort(const job *j)
{
    return is_sorted_between(j, 0, j->n);
}

static impel_status sort_floats(job *j)
{
    return impel_sort(NULL, impel_reinterpret(float, j->in[0]), IMPEL_LESS);
}

static uint32_t float_rank(uint32_t bits)
{
    return bits >> 31 != 0 ? ~bits : bits | 1U << 31;
}

static bool check_float_sort(const job *j)
{
    for (uint64_t i = 1; i < j->n; i++) {
        if (float_rank(j->seen[0][i]) < float_rank(j->seen[0][i - 1]))
            return false;
    }
    return is_permutation(j, 0, j->n);
}

static impel_status sort_wide(job *j)
{
    return impel_sort(NULL, impel_reinterpret(uint64_t, j->in[0]), IMPEL_LESS);
}

static uint64_t joined(uint32_t low, uint32_t high)
{
    return (uint64_t)high << 32 | low;
}

static bool check_wide_sort(const job *j)
{
    uint64_t previous = 0;
    uint64_t difference = 0;
    for (uint64_t i = 0; i < 2 * j->n; i += 2) {
        const uint64_t key = joined(j->seen[0][i], j->seen[0][i + 1]);
        if (key < previous)
            return false;
        previous = key;
        difference += scramble(key) - scramble(joined(job_input(j, 0, i), job_input(j, 0, i + 1)));
    }
    return difference == 0;
}

static impel_status sort_by_key(job *j)
{
    return impel_sort_by_key(NULL, j->in[0], j->in[1], IMPEL_LESS);
}

// The values are the keys' first places, so strictly rising pairs prove a stable permutation.
static bool check_sort_by_key(const job *j)
{
    const uint32_t *keys = j->seen[0];
    const uint32_t *places = j->seen[1];
    for (uint64_t i = 0; i < j->n; i++) {
        if (places[i] >= j->n || keys[i] != job_input(j, 0, places[i]) ||
            (i > 0 && joined(places[i], keys[i]) <= joined(places[i - 1], keys[i - 1])))
            return false;
    }
    return true;
}

static impel_status segmented_sort(job *j)
{
    return impel_segmented_sort(NULL, j->in[0], j->in[1], IMPEL_LESS);
}

static bool check_segmented_sort(const job *j)
{
    bool right = true;
    for (uint64_t s = 0; right && s + 1 < j->in[1].count; s++)
        right = is_sorted_between(j, job_input(j, 1, s), job_input(j, 1, s + 1));
    return right;
}

static impel_status top_k(job *j)
{
    return impel_top_k(NULL, j->in[0], impel_slice(j->out[0], 0, TOP), IMPEL_LESS,
                       impel_result(&j->count));
}

static bool check_top_k(const job *j)
{
    uint32_t least[TOP + 1];
    uint64_t count = 0;
    for (uint64_t i = 0; i < j->n; i++) {
        const uint32_t x = job_input(j, 0, i);
        uint64_t place = count;
        for (; place > 0 && x < least[place - 1]; place--)
            least[place] = least[place - 1];
        least[place] = x;
        count += count < TOP;
    }
    bool right = j->count == count;
    for (uint64_t i = 0; i < count; i++)
        right = right && j->seen[0][i] == least[i];
    return right;
}

static impel_status nth_element(job *j)
{
    return impel_nth_element(NULL, j->in[0], j->n / 2, IMPEL_LESS);
}

static bool check_nth_element(const job *j)
{
    const uint32_t median = j->seen[0][j->n / 2];
    for (uint64_t i = 0; i < j->n; i++) {
        if (i < j->n / 2 ? j->seen[0][i] > median : j->seen[0][i] < median)
            return false;
    }
    return is_permutation(j, 0, j->n);
}

static impel_status merge(job *j)
{
    j->count = j->n;
    return impel_merge(NULL, j->in[0], j->in[1], j->out[0], IMPEL_LESS);
}

static impel_status set_union(job *j)
{
    return impel_set_union(NULL, j->in[0], j->in[1], j->out[0], IMPEL_LESS,
                           impel_result(&j->count));
}

static impel_status set_intersection(job *j)
{
    return impel_set_intersection(NULL, j->in[0], j->in[1], j->out[0], IMPEL_LESS,
                                  impel_result(&j->count));
}

// Past the end of an input, something above every key.
static uint64_t key_or_end(const job *j, uint32_t which, uint64_t i)
{
    return i < j->in[which].count ? job_input(j, which, i) : UINT64_MAX;
}

// The output has a key that is in one input `if_single` times, and one in both `if_shared` times.
static bool check_merged(const job *j, uint32_t if_single, uint32_t if_shared)
{
    uint64_t written = 0;
    for (uint64_t a = 0, b = 0; a + b < j->n;) {
        const uint64_t first = key_or_end(j, 0, a);
        const uint64_t second = key_or_end(j, 1, b);
        for (uint32_t copies = first == second ? if_shared : if_single; copies > 0; copies--) {
            if (j->seen[0][written++] != smaller(first, second))
                return false;
        }
        a += first <= second;
        b += second <= first;
    }
    return j->count == written;
}

static bool check_merge(const job *j)
{
    return check_merged(j, 1, 2);
}

static bool check_union(const job *j)
{
    return check_merged(j, 1, 1);
}

static bool check_intersection(const job *j)
{
    return check_merged(j, 0, 1);
}

static impel_status lower_bound(job *j)
{
    return impel_lower_bound(NULL, j->in[0], j->in[1], j->out[0], IMPEL_LESS);
}

static bool check_lower_bound(const job *j)
{
    for (uint64_t i = 0; i < j->n; i++) {
        const uint32_t needle = job_input(j, 1, i);
        const uint32_t place = j->seen[0][i];
        if (key_or_end(j, 0, place) < needle ||
            (place > 0 && key_or_end(j, 0, place - 1) >= needle))
            return false;
    }
    return true;
}

const row ordering_rows[] = {
    {"sort/u32", 8, {RECIPE_RANDOM}, 0, sort, check_sort},
    {"sort/u32_20_bits", 8, {RECIPE_20_BITS}, 0, sort, check_sort},
    {"sort/u32_comparator", 8, {RECIPE_RANDOM}, 0, sort_by_comparator, check_sort},
    {"sort/f32", 8, {RECIPE_FLOAT}, 0, sort_floats, check_float_sort},
    {"sort/u64", 16, {RECIPE_WIDE}, 0, sort_wide, check_wide_sort},
    {"sort_by_key/u32", 16, {RECIPE_RANDOM, RECIPE_INDEX}, 0, sort_by_key, check_sort_by_key},
    {"segmented_sort/u32",
     8.0625,
     {RECIPE_RANDOM, RECIPE_OFFSETS},
     0,
     segmented_sort,
     check_segmented_sort},
    {"top_k/u32", 4, {RECIPE_RANDOM}, 1, top_k, check_top_k},
    {"nth_element/u32", 8, {RECIPE_RANDOM}, 0, nth_element, check_nth_element},
    {"merge/u32", 8, {RECIPE_ASCENDING, RECIPE_ASCENDING}, 1, merge, check_merge},
    {"set_union/u32", 7.5, {RECIPE_ASCENDING, RECIPE_ASCENDING}, 1, set_union, check_union},
    {"set_intersection/u32",
     4.5,
     {RECIPE_ASCENDING, RECIPE_ASCENDING},
     1,
     set_intersection,
     check_intersection},
    {"lower_bound/u32", 10, {RECIPE_ASCENDING, RECIPE_NEEDLES}, 1, lower_bound, check_lower_bound},
    {0},
};
