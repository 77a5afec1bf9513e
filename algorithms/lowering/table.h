// Keys with optional values, so that an algorithm and its _by_key form share one lowering.
#ifndef ALGORITHMS_LOWERING_TABLE_H
#define ALGORITHMS_LOWERING_TABLE_H

#include "algorithms/lowering/operand.h"

typedef struct rows {
    expr keys;   // the elements, where there are no values
    expr values; // or NULL
} rows;

typedef struct table {
    source keys; // with the length of both columns
    rows elements;
    rows targets;
    uint64_t capacity; // of the targets
    sink keys_out;     // these two are only for a copy
    sink values_out;
} table;

// Rows that are both input and output. `values` may be NULL.
table open_table(lowering *job, const impel_range *keys, const impel_range *values);

// Rows of which up to `most` go to other ranges. `values` and `values_out` may be NULL.
table open_table_copy(lowering *job, const impel_range *keys, const impel_range *values,
                      const impel_range *keys_out, const impel_range *values_out, uint64_t most);

// write_all or write_among.
typedef expr output_writer(lowering *job, const sink *output, const impel_type *type,
                           impel_length length);

// The same where the outputs need room for every row.
table open_table_whole_copy(lowering *job, const impel_range *keys, const impel_range *values,
                            const impel_range *keys_out, const impel_range *values_out,
                            output_writer *write);

// Both columns as one view, and back. `like` says whether there are values.
expr rows_joined(lowering *job, rows columns);
rows rows_split(lowering *job, expr joined, rows like);

// The rows from number `first` on.
rows rows_from(lowering *job, rows columns, uint64_t first);

rows rows_temporary(lowering *job, rows like, uint64_t count);

// Writes each column of `from` to that of `to`, unless it is there already.
void add_row_copy(lowering *job, impel_length length, rows from, rows to);

#endif
