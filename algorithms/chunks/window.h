// A window lets a part use a slice of one of the whole call's views. Element j of the window is
// element `at.first + j` of that view. Only as much of each host array as those elements need is
// copied to the device.
//
// Every function here returns NULL for a NULL view.
#ifndef ALGORITHMS_CHUNKS_WINDOW_H
#define ALGORITHMS_CHUNKS_WINDOW_H

#include "algorithms/chunks/part.h"
#include "algorithms/lowering/table.h"

// `use` is USE_READ for an input. For an output, it is USE_OVERWRITE if the part writes every
// element, and USE_WRITE if some may keep their values.
expr window_of(part *piece, expr view, span at, storage_use use);
rows window_of_rows(part *piece, rows columns, span at, storage_use use);

// Windows of element 0 alone: one to read, and one to write. Use window_of_value for a task's
// operators too.
expr window_of_value(part *piece, expr view);
expr window_of_result(part *piece, expr view);

#endif
