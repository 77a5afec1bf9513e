// The first k of a short row of numbers, by one vector sort of the whole row. That is more work
// than keeping the best so far, but it has no branch on the keys.
#ifndef BACKENDS_CPU_BEST_WORDS_H
#define BACKENDS_CPU_BEST_WORDS_H

#include "backends/cpu/sorting/radix_keys.h"
#include "backends/cpu/sorting/word_sort.h"
#include "backends/cpu/threads/job.h"

typedef struct cpu_best_words {
    const cpu_word_sorter *sorter; // NULL if the order or the processor does not allow this
    cpu_ranking ranking;
    uint64_t longest;
    uint64_t words;
} cpu_best_words;

// For rows of up to `longest` keys.
cpu_best_words cpu_plan_best_words(cpu_job *job, const impel_type *key, impel_comparison order,
                                   uint64_t longest);

// Whether this is the quickest way for a row of `count` keys.
static inline bool cpu_best_words_suit(const cpu_best_words *plan, uint64_t count, uint64_t k)
{
    return plan->sorter && k > 1 && count <= plan->longest &&
           count <= k * plan->sorter->most_in_registers / 2;
}

// Gives the places of the first `k` keys that a stable sort would give. `k` is at most `count`.
// Returns false if keys among those differ only in bits for which a word has no room.
bool cpu_find_best_words(const cpu_best_words *plan, const cpu_worker *worker, const void *keys,
                         uint64_t count, uint64_t k, uint64_t *places);

#endif
