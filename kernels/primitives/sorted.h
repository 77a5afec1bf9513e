// What the sorts share: what is to be sorted, and the spare copy that it moves to and from.
#ifndef KERNELS_SORTED_H
#define KERNELS_SORTED_H

#include "kernels/primitives/primitives.h"

// As PIECES in device/pieces.cl.
typedef enum sort_extent {
    WHOLE_INPUT,
    LONG_ROWS,
    LISTED_SEGMENTS,
} sort_extent;

// Places in the scratch.
typedef struct spare_copy {
    uint64_t keys;
    uint64_t values;
} spare_copy;

// See device/long_list.cl.
typedef struct long_list {
    uint64_t place; // in the scratch
    uint64_t most;  // segments
} long_list;

typedef struct sort_job {
    impel_length length;
    const impel_view *keys;
    const impel_view *values; // or NULL
    impel_comparison order;
    sort_extent extent;
    const impel_segments *segments; // of a segmented sort
    long_list listed;
    const spare_copy *spare; // one that an earlier kernel has set aside, or NULL
    bool maps_keys;          // `keys` is no memory, but gives the key of a value that is argument 0
} sort_job;

// Of a key together with its value.
uint32_t entry_bytes(const sort_job *sort);

// The job's own spare copy if it has one, or else a new one of `count` rows.
spare_copy spare_for(kernel *built, const sort_job *sort, uint64_t count);

// Binds p->keys and p->spare_keys as `key_name`, and p->values and p->spare_values as value_t.
void bind_sorted(kernel *built, const char *key_name, const sort_job *sort, spare_copy spare);

// Binds what device/radix_keys.cl needs, but for DIGIT_BITS.
void bind_radix_order(kernel *built, const sort_job *sort);

// Sets room aside for the segments that have more than `longest_local` elements.
long_list reserve_long_list(kernel *built, uint64_t capacity, uint32_t longest_local);

// `list` is NULL if the source has none.
void bind_long_list(kernel *built, const long_list *list);

// Call after kernel_fit. Binds what device/pieces.cl needs, and gives the most tiles there can be.
uint64_t bind_pieces(kernel *built, const sort_job *sort);

// The most segments that are sorted apart, and the most elements that one has.
uint64_t most_segments(const sort_job *sort);
uint64_t longest_segment(const sort_job *sort);

#endif
