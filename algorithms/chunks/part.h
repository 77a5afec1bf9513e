// A call that works by chunks is a series of parts. Each part is an ordinary blocking call, on a
// window of the whole call's arrays. The whole call's temporaries are in host memory.
//
// The series is rehearsed first: its parts are only planned, which finds out how much scratch they
// need and touches no data. Results that the host would read are then missing, so the code that
// makes a series must rehearse the largest parts that any results could lead to.
#ifndef ALGORITHMS_CHUNKS_PART_H
#define ALGORITHMS_CHUNKS_PART_H

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/tasks.h"

typedef struct series {
    lowering *whole; // any failure of a part fails this call, and so ends the series
    chunk_terms terms;
    uint64_t chunk_length; // in elements
    bool is_rehearsal;
    uint64_t planned_bytes; // in a rehearsal, the scratch of the latest part
    uint64_t needed_bytes;  // and the most of any so far
    uint64_t made_up_count; // of the numbers that a rehearsal has made up
    uint32_t item_number;   // which item of the outline is running, from 1
    uint32_t item_count;
    struct host_temporary *temporaries;
    bool has_faulted;
    char *fault; // the message of the first; as in any call, the work goes on after it
} series;

// `count` indices from `first` on. `first` may be negative, as a number modulo 2^64.
typedef struct span {
    uint64_t first;
    uint64_t count;
} span;

// Where a rehearsal puts a window whose place depends on the data. At 0 its view would be simpler.
#define REHEARSED_PLACE (UINT64_C(1) << 40)

// False after a failure, and in a rehearsal once a part has been too large.
bool series_goes_on(const series *parts);

// Moves `*chunk`, which starts as zeros, to the next `chunk_length` of `length` elements. Returns
// false at the end. A rehearsal skips most chunks.
bool series_next(const series *parts, uint64_t length, uint64_t chunk_length, span *chunk);

void series_report(const series *parts, const char *work, uint64_t done, uint64_t length);

// Element 0 of a view of uint64_t. A rehearsal makes one up.
uint64_t series_fetch(series *parts, expr number);

// The length as it is now, or its capacity in a rehearsal.
uint64_t series_length(series *parts, impel_length length);

// Where a temporary of the whole call is. NULL after a failure, and in a rehearsal.
void *series_address(series *parts, expr temporary);

// Frees the temporaries, and fails the whole call if any part met a fault.
void series_end(series *parts);

typedef struct part {
    series *parts;
    lowering *job;
    struct window *windows; // those made so far
} part;

part part_begin(series *parts);
void part_finish(const part *piece);

// A view for the part to write a number to, which is in `*variable` once the part is finished.
expr part_result(const part *piece, uint64_t *variable);

#endif
