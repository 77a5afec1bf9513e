// The two halves of the keys trade places, a block at a time.
#include "backends/cpu/sorting/reversal.h"

#include "backends/cpu/evaluation/moves.h"

enum {
    PART = 1 << 14, // keys that a worker takes at a time
    SWAPPED = 256,  // and of those, how many it holds
};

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
    const uint64_t end = cpu_min(all->count / 2, (part + 1) * PART);
    for (uint64_t at = part * PART, count; at < end; at += count) {
        uint64_t held[SWAPPED];
        count = cpu_min(SWAPPED, end - at);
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
        cpu_rank_descent(&opposite, rows.keys, 1, count) < count)
        return false;
    cpu_job_run(plan, count, cpu_divide_up(count / 2, PART), reverse_part,
                &(reversal){rows, count});
    return true;
}
