// A word holds a key's highest bits that vary, and then its place in the row.
#include "backends/cpu/sorting/best_words.h"

#include <string.h>

enum {
    LONGEST_ROW = 1024
};

cpu_best_words cpu_plan_best_words(cpu_job *job, const impel_type *key, impel_comparison order,
                                   uint64_t longest)
{
    cpu_best_words plan = {.longest = min_u64(longest, LONGEST_ROW)};
    plan.sorter = order.by_radix ? cpu_word_sorter_for(job->compiler.plan->info->features) : NULL;
    if (plan.sorter) {
        plan.ranking = cpu_ranking_of(key, order, &job->compiler);
        plan.words = cpu_reserve_private(job, 2 * plan.longest * sizeof(uint32_t));
    }
    return plan;
}

// Whether the first `k` sorted words are in the order of their whole keys, and no later word that
// ties with the k-th belongs before it.
CPU_SPECIALIZED bool ties_are_in_order(uint32_t size, const cpu_ranking *ranking, const char *keys,
                                       const uint32_t *words, uint64_t count, uint64_t k,
                                       uint32_t place_mask)
{
    for (uint64_t i = 1; i < count; i++) {
        const bool tie = (words[i - 1] ^ words[i]) <= place_mask;
        if (!tie && i >= k)
            break;
        const uint64_t a = words[i - 1] & place_mask;
        const uint64_t b = words[i] & place_mask;
        if (tie && memcmp(keys + a * size, keys + b * size, size) != 0 &&
            cpu_rank(ranking, keys, b) < cpu_rank(ranking, keys, a))
            return false;
    }
    return true;
}

bool cpu_find_best_words(const cpu_best_words *plan, const cpu_worker *worker, const void *keys,
                         uint64_t count, uint64_t k, uint64_t *places)
{
    const cpu_ranking *ranking = &plan->ranking;
    const uint64_t varying = cpu_rank_varying(ranking, keys, count, cpu_rank(ranking, keys, 0));
    const uint32_t place_bits = cpu_bit_width(count - 1);
    const uint32_t place_mask = (1U << place_bits) - 1;
    const uint32_t lowest = cpu_top_digit(varying, 32 - place_bits).shift;
    uint32_t *words = cpu_private(worker, plan->words);
    cpu_rank_rows(ranking, keys, count, lowest, place_bits, words);
    cpu_sort_words(plan->sorter, words, words + plan->longest, count);
    for (uint64_t i = 0; i < k; i++)
        places[i] = words[i] & place_mask;
    if ((varying & ((UINT64_C(1) << lowest) - 1)) == 0)
        return true;
    // Only keys of 4 and 8 bytes can have bits left over.
    return ranking->size == sizeof(uint32_t)
               ? ties_are_in_order(sizeof(uint32_t), ranking, keys, words, count, k, place_mask)
               : ties_are_in_order(sizeof(uint64_t), ranking, keys, words, count, k, place_mask);
}
