// What every sorting algorithm does: take any rows and any order, and write the rows in that order.
#ifndef ALGORITHMS_LOWERING_SORTED_ROWS_H
#define ALGORITHMS_LOWERING_SORTED_ROWS_H

#include "algorithms/lowering/ordering.h"

typedef struct sort_request {
    impel_length length;
    const function *less; // must last until the call is finished
    rows given;
    rows targets;  // the keys' may be a discard
    bool in_place; // the targets write the elements that are given; otherwise they are apart
    const impel_segments *segments; // or NULL. The length then ends with the last segment.
} sort_request;

void add_sorted_rows(lowering *job, const sort_request *request);

#endif
