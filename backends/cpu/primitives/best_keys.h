// The first k keys of a stretch of a view, as a stable sort would give them, and their values.
#ifndef BACKENDS_CPU_BEST_KEYS_H
#define BACKENDS_CPU_BEST_KEYS_H

#include "backends/cpu/sorting/best_words.h"
#include "backends/cpu/sorting/selector.h"

typedef struct cpu_best_keys {
    const impel_plan *plan;
    const cpu_program *keys;
    const cpu_program *values; // or NULL, with `values_out`
    const cpu_program *keys_out;
    const cpu_program *values_out;
    cpu_selector selector;
    cpu_best_words words;
    cpu_columns like; // a candidate is a key, with its index if there are values
    uint64_t tile;
    bool by_radix;

    // Insertion by a loop of the comparison's is quickest for up to this many, of this many keys.
    uint64_t most_inserted;
    uint64_t longest_inserted;

    uint64_t parts;
    uint64_t room; // for one part's candidates
    uint64_t candidates;
    uint64_t bar; // a tile of copies
    uint64_t buffer;
    uint64_t flags;
    uint64_t passed;
    uint64_t gathered; // room for a tile of values
} cpu_best_keys;

// Into how many parts `capacity` keys can be cut before their candidates cost too much. May be 0.
uint64_t cpu_best_keys_parts(uint64_t capacity, uint64_t k);

// Plans for up to `asked->k.capacity` keys. The job's workers are already limited as above, and may
// be limited further, so this comes last.
void cpu_plan_best_keys(cpu_job *job, cpu_best_keys *best, const impel_top_k_task *asked,
                        uint64_t capacity);

// Writes them from index `place` on. `k` is from 1 to the length of the stretch. `worker` is NULL
// if all are to help.
void cpu_write_best_keys(const cpu_best_keys *best, const cpu_worker *worker, uint64_t begin,
                         uint64_t end, uint64_t k, uint64_t place);

#endif
