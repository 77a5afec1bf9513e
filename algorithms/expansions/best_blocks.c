// The input is cut into blocks, and one cheap pass finds each block's best key, the one that sorts
// first. The top k keys all lie in the k blocks with the best such keys, so only those blocks are
// searched. Ties between blocks go to the earlier one, which keeps the result stable.
#include "algorithms/expansions/best_blocks.h"

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/function.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/ordering.h"
#include "algorithms/lowering/tasks.h"

enum {
    SHORTEST_BLOCK_BITS = 6,
    // A few lanes reduce a block of this length. A longer one would take a whole work-group, which
    // costs more than the fewer best keys would save.
    LONGEST_BLOCK_BITS = 8,
    WIDEST_KEY = 4, // in bytes; the two smaller top-k tasks take too long with wider keys
};

// The candidates are the chosen blocks, one after another, and then the elements after the last
// whole block.
IMPEL_MAP(place_of_candidate, uint64_t, (uint64_t, candidate), (uint64_t, block),
          IMPEL_CAPTURE(uint32_t, bits),
          { return block << bits | (candidate & ((1UL << bits) - 1)); });
IMPEL_MAP(block_of, uint64_t, (uint64_t, index), IMPEL_CAPTURE(uint32_t, bits),
          { return index >> bits; });

// The log2 of the block length. Up to the longest, it makes the number of blocks about equal to the
// number of candidates.
static uint32_t block_bits_for(uint64_t count, uint64_t k)
{
    const uint32_t balanced = (uint32_t)(63 - __builtin_clzll(max_u64(count / k, 1))) / 2;
    return (uint32_t)min_u64(balanced, LONGEST_BLOCK_BITS);
}

static expr best_of_each(lowering *job, const impel_top_k_task *task, uint64_t blocks,
                         uint32_t bits)
{
    const uint64_t length = UINT64_C(1) << bits;
    expr a = expr_argument(job, 0, task->keys->type);
    expr b = expr_argument(job, 1, task->keys->type);
    expr best = expr_temporary(job, task->keys->type, blocks);
    const impel_segments equal_rows = {length_fixed(blocks + 1),
                                       expr_affine(job, expr_index(job), 0, length),
                                       .row_length = length};
    add_segmented_reduce_task(job, length_fixed(blocks << bits),
                              (impel_segmented_reduce_task){
                                  equal_rows, task->keys,
                                  expr_choose(job, expr_apply(job, task->order.less, b, a), b, a),
                                  .output = best});
    return best;
}

// The numbers of the k best blocks, from low to high.
static expr choose_blocks(lowering *job, const impel_top_k_task *task, expr best, uint64_t blocks)
{
    const impel_length k = length_fixed(task->k.capacity);
    const impel_type *type = type_for_count(blocks);
    expr chosen = expr_temporary(job, type, k.capacity);
    add_top_k_task(job, length_fixed(blocks),
                   (impel_top_k_task){best, expr_cast(job, expr_index(job), type), task->order, k,
                                      expr_discard(job, best->type), chosen});
    add_sort(job, (sorting){k, comparison_up_to(job, type, blocks - 1), NULL},
             (rows){chosen, NULL});
    return chosen;
}

bool top_k_by_blocks(lowering *job, impel_length length, const impel_top_k_task *task)
{
    const uint64_t k = task->k.capacity;
    const uint32_t bits = k > 0 ? block_bits_for(length.capacity, k) : 0;
    if (length.count || !task->order.by_radix || task->keys->type->size > WIDEST_KEY ||
        bits < SHORTEST_BLOCK_BITS)
        return false;

    const uint64_t blocks = length.capacity >> bits;
    expr chosen = choose_blocks(job, task, best_of_each(job, task, blocks, bits), blocks);
    expr index = expr_index(job);
    expr turn = function_call(job, block_of(bits), &index, 1);
    expr block = expr_choose(job, expr_less(job, turn, expr_u64(job, k)),
                             expr_cast(job, expr_gather(job, chosen, turn, k), type_u64()),
                             expr_u64(job, blocks));
    expr place = function_call(job, place_of_candidate(bits), (expr[]){index, block}, 2);

    impel_top_k_task among_candidates = *task;
    among_candidates.keys = expr_gather(job, task->keys, place, length.capacity);
    if (task->values)
        among_candidates.values = expr_gather(job, task->values, place, length.capacity);
    add_top_k_task(job, length_fixed(length.capacity - ((blocks - k) << bits)), among_candidates);
    return true;
}
