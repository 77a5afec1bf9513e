// The lowering that all sorting algorithms share. It sorts rows of any views by any comparison, and
// writes them to their targets.
#ifndef ALGORITHMS_LOWERING_SORTED_ROWS_H
#define ALGORITHMS_LOWERING_SORTED_ROWS_H

#include "algorithms/lowering/ordering.h"

typedef struct sort_request {
    impel_length length;
    const function *less; // must last until the call is finished
    rows given;
    rows targets;  // `targets.keys` may be a discard
    bool in_place; // `targets` are the same elements as `given`; otherwise they do not overlap
    const impel_segments *segments; // or NULL. The length then ends with the last segment.
} sort_request;

void add_sorted_rows(lowering *job, const sort_request *request);

#endif
