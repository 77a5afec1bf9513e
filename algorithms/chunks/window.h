// A window is a view for a part. Its element j is element `at.first + j` of a view of the whole
// call, and it has on the device only as much of each host array as those elements need.
//
// All of these give NULL for NULL.
#ifndef ALGORITHMS_CHUNKS_WINDOW_H
#define ALGORITHMS_CHUNKS_WINDOW_H

#include "algorithms/chunks/part.h"
#include "algorithms/lowering/table.h"

// `use` is USE_OVERWRITE if the part writes every element, and USE_WRITE if it may leave some.
expr window_of(part *piece, expr view, span at, storage_use use);
rows window_of_rows(part *piece, rows columns, span at, storage_use use);

// Element 0, to read or to write. Operators count as values.
expr window_of_value(part *piece, expr view);
expr window_of_result(part *piece, expr view);

#endif
