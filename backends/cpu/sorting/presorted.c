// Checks the order of keys in parts, and reverses them by swapping a block at a time.
#include "backends/cpu/sorting/presorted.h"

#include "backends/cpu/evaluation/moves.h"

#include <stdatomic.h>

enum {
    PART = 1 << 14, // keys that a worker takes at a time
    SWAPPED = 256,  // and of those, how many it holds
    CHECKED_FIRST = 1024,
    CHECKED_AT_ONCE = 1 << 16,
};

typedef struct order_check {
    const cpu_ranking *ranking;
    cpu_columns rows;
    uint64_t count;
    atomic_bool has_descent;
} order_check;

static bool are_in_order(const cpu_ranking *ranking, cpu_columns rows, uint64_t count)
{
    // Keys that are all the same are found sooner without their ranks.
    return count < 2 ||
           memcmp(rows.keys, rows.keys + rows.key_size, (count - 1) * rows.key_size) == 0 ||
           cpu_rank_descent(ranking, rows.keys, 1, count) == count;
}

// A part includes the first key of the next, so that every pair of neighbours is compared.
static void check_part(void *context, const cpu_worker *worker, uint64_t part)
{
    (void)worker;
    order_check *check = context;
    const uint64_t first = part * CHECKED_AT_ONCE;
    if (!check->has_descent && !are_in_order(check->ranking, cpu_columns_from(check->rows, first),
                                             min_u64(CHECKED_AT_ONCE + 1, check->count - first)))
        check->has_descent = true;
}

bool cpu_are_sorted(const impel_plan *plan, const cpu_worker *worker, const cpu_ranking *ranking,
                    cpu_columns rows, uint64_t count)
{
    if (worker)
        return are_in_order(ranking, rows, count);
    // Most inputs descend somewhere among their first few keys, and then no thread is woken.
    if (!are_in_order(ranking, rows, min_u64(CHECKED_FIRST, count)))
        return false;
    order_check check = {ranking, rows, count, false};
    cpu_job_run(plan, count, divide_up(count, CHECKED_AT_ONCE), check_part, &check);
    return !check.has_descent;
}

typedef struct reversal {
    cpu_columns rows;
    uint64_t count;
} reversal;

// Swaps PART keys of the first half with their opposites.
static void reverse_part(void *context, const cpu_worker *worker, uint64_t part)
{
    (void)worker;
    const reversal *all = context;
    const uint64_t size = all->rows.key_size;
    const uint64_t end = min_u64(all->count / 2, (part + 1) * PART);
    for (uint64_t at = part * PART, count; at < end; at += count) {
        uint64_t held[SWAPPED];
        count = min_u64(SWAPPED, end - at);
        char *const front = all->rows.keys + at * size;
        char *const last = all->rows.keys + (all->count - 1 - at) * size;
        memcpy(held, front, count * size);
        cpu_copy_pitched((uint32_t)size, count, front, size, last, 0 - size);
        cpu_copy_pitched((uint32_t)size, count, last - (count - 1) * size, size,
                         (char *)held + (count - 1) * size, 0 - size);
    }
}

// Reversing is stable only if equal keys cannot be told apart, so they must be whole integers with
// no values.
bool cpu_reverse_if_falling(const impel_plan *plan, const cpu_ranking *ranking, cpu_columns rows,
                            uint64_t count)
{
    cpu_ranking opposite = *ranking;
    opposite.flip = ~opposite.flip;
    if (rows.value_size > 0 || opposite.is_float ||
        opposite.mask != UINT64_MAX >> (64 - 8 * rows.key_size) ||
        !cpu_are_sorted(plan, NULL, &opposite, rows, count))
        return false;
    cpu_job_run(plan, count, divide_up(count / 2, PART), reverse_part, &(reversal){rows, count});
    return true;
}
