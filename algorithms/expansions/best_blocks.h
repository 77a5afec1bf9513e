// Speeds up the expansion of a top-k, by narrowing the search down to k blocks of the input.
#ifndef ALGORITHMS_EXPANSIONS_BEST_BLOCKS_H
#define ALGORITHMS_EXPANSIONS_BEST_BLOCKS_H

#include "algorithms/lowering/lowering.h"

// Adds tasks that do the work of `task`. Returns false, and adds nothing, if blocks would not help.
bool top_k_by_blocks(lowering *job, impel_length length, const impel_top_k_task *task);

#endif
