// What the planners of all the sorts share: a description of the data to sort, and of the spare
// copy in scratch that passes move it to and from.
#ifndef KERNELS_SORTED_H
#define KERNELS_SORTED_H

#include "kernels/primitives/primitives.h"

// What is sorted. These must match the values of PIECES in device/pieces.cl.
typedef enum sort_extent {
    WHOLE_INPUT,
    LONG_ROWS,
    LISTED_SEGMENTS,
} sort_extent;

// The offsets of the spare keys and values in the scratch.
typedef struct spare_copy {
    uint64_t keys;
    uint64_t values;
} spare_copy;

// The list of segments too long for local memory. See device/long_list.cl.
typedef struct long_list {
    uint64_t place; // its offset in the scratch
    uint64_t most;  // how many segments it has room for
} long_list;

typedef struct sort_job {
    impel_length length;
    const impel_view *keys;
    const impel_view *values; // or NULL
    impel_comparison order;
    sort_extent extent;
    const impel_segments *segments; // of a segmented sort
    long_list listed;
    const spare_copy *spare; // reserved by an earlier kernel of the task, or NULL
    bool maps_keys;          // `keys` is not an array, but computes a key from a value
} sort_job;

// The size of a key together with its value.
uint32_t entry_bytes(const sort_job *sort);

// Returns the job's spare copy if it has one, and otherwise reserves one of `count` elements.
spare_copy spare_for(kernel *built, const sort_job *sort, uint64_t count);

// Binds p->keys and p->spare_keys as pointers to the type `key_name`, and p->values and
// p->spare_values as pointers to value_t. With `maps_keys`, `keys` is bound as the operator
// `mapped`, whose argument 0 is the value.
void bind_sorted(kernel *built, const char *key_name, const sort_job *sort, spare_copy spare);

// Binds what device/radix_keys.cl needs, except DIGIT_BITS.
void bind_radix_order(kernel *built, const sort_job *sort);

// Reserves scratch for a list of the segments that have more than `longest_local` elements.
long_list reserve_long_list(kernel *built, uint64_t capacity, uint32_t longest_local);

// `list` is NULL if the source has none.
void bind_long_list(kernel *built, const long_list *list);

// Call after kernel_fit. Binds what device/pieces.cl needs, and gives the most tiles there can be.
uint64_t bind_pieces(kernel *built, const sort_job *sort);

// Upper bounds on the number of segments that are sorted separately, and on the length of one.
uint64_t most_segments(const sort_job *sort);
uint64_t longest_segment(const sort_job *sort);

#endif
