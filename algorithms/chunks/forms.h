// A task's chunked form does the task's work one chunk at a time, and gives the same results.
#ifndef ALGORITHMS_CHUNKS_FORMS_H
#define ALGORITHMS_CHUNKS_FORMS_H

#include "algorithms/chunks/window.h"
#include "algorithms/lowering/sorted_rows.h"

// `length` is the task's actual length, which the host has already read if it was on the device.
typedef void chunked_form(series *parts, uint64_t length, const impel_task *task);

// elements.c
chunked_form map_by_chunks, find_by_chunks, select_by_chunks;

// totals.c
chunked_form reduce_by_chunks, scan_by_chunks, histogram_by_chunks, reduce_by_index_by_chunks;

// top_k.c
chunked_form top_k_by_chunks;

// sort.c
void sort_by_chunks(series *parts, uint64_t length, const sort_request *request);

#endif
