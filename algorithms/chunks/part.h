// A call that works by chunks runs as a series of parts. Each part is an ordinary blocking call
// that sees only a window of the whole call's arrays. The whole call's temporaries are in host
// memory.
//
// The series is rehearsed first. A rehearsal is a dry run: each part is only planned, which tells
// how much scratch it needs and touches no data. The host then has no results to read back. So a
// chunked form must rehearse the largest parts that any results could lead to.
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
    uint64_t needed_bytes;  // the most scratch that any rehearsed part has needed
    uint64_t made_up_count; // how many results series_fetch has made up in rehearsals
    uint32_t item_number;   // which item of the outline is running, from 1
    uint32_t item_count;
    struct host_temporary *temporaries;
    bool has_faulted;
    char *fault; // the first fault's message; as in any call, the work goes on after a fault
} series;

// `count` indices from `first` on. `first` may be negative, as a number modulo 2^64.
typedef struct span {
    uint64_t first;
    uint64_t count;
} span;

// The first index that a rehearsal gives a window whose real position depends on the data. It is
// not 0, because a window at 0 has a simpler view than the real one may have.
#define REHEARSED_PLACE (UINT64_C(1) << 40)

// Whether to make more parts. False after a failure, and in a rehearsal once a part has needed more
// scratch than there is room for.
bool series_goes_on(const series *parts);

// Iterates over `length` elements, `chunk_length` at a time. Start with `*chunk` zeroed; each call
// moves it to the next chunk. Returns false at the end. A rehearsal skips most chunks.
bool series_next(const series *parts, uint64_t length, uint64_t chunk_length, span *chunk);

// Logs progress: `done` of `length` elements have had the `work` done to them.
void series_report(const series *parts, const char *work, uint64_t done, uint64_t length);

// Reads element 0 of a uint64_t view of the whole call back to the host. A rehearsal returns a
// made-up number.
uint64_t series_fetch(series *parts, expr number);

// The actual length, read back from the device if it is there. A rehearsal returns the capacity.
uint64_t series_length(series *parts, impel_length length);

// The host address of one of the whole call's temporaries, which is allocated on first use. NULL
// after a failure, and in a rehearsal.
void *series_address(series *parts, expr temporary);

// Frees the temporaries, and fails the whole call if any part met a fault.
void series_end(series *parts);

typedef struct part {
    series *parts;
    lowering *job;
    struct window *windows; // the windows made so far, for reuse
} part;

// Add tasks to the part's `job` between these two. part_finish runs them, or only plans them in a
// rehearsal.
part part_begin(series *parts);
void part_finish(const part *piece);

// A view through which the part returns a number to the host. The number is in `*variable` after
// part_finish.
expr part_result(const part *piece, uint64_t *variable);

#endif
