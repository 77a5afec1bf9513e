// Segments for trials, in each of the three ways that a call can be given them.
#ifndef CONFORM_SEGMENTS_H
#define CONFORM_SEGMENTS_H

#include "trial.h"

typedef struct segments {
    uint64_t count;
    const array *begins; // the offsets, unless there are `ends`
    const array *ends;   // under TWIST_BEGINS_ENDS, or else NULL
    uint64_t row_length; // under TWIST_ROWS, or else 0
} segments;

// Segments among t->size elements.
segments draw_segments(trial *t);

// `count` rows of `length` elements, from element `first` on.
segments equal_rows(trial *t, uint64_t first, uint64_t count, uint64_t length);

uint64_t segment_begin(const segments *all, uint64_t segment);
uint64_t segment_end(const segments *all, uint64_t segment);

// What to pass as `offsets`. Only valid once trial_next has been called.
impel_range segments_range(const segments *all);

// Flags for `count` elements and one more, which the caller frees. The first are true wherever a
// segment begins or ends, and the second for the elements that are in one.
bool *segment_edges(const segments *all, uint64_t count);
bool *segment_members(const segments *all, uint64_t count);

// Under TWIST_BAD_INDEX, makes the segments faulty. Call it once the results are worked out.
void spoil_segments(const trial *t, const segments *all);

#endif
