// Keys with optional values, so that an algorithm and its _by_key form share one lowering.
#ifndef ALGORITHMS_LOWERING_TABLE_H
#define ALGORITHMS_LOWERING_TABLE_H

#include "algorithms/lowering/operand.h"

// Two columns of equal length. A row is one key with its value.
typedef struct rows {
    expr keys;   // or simply the elements, for an algorithm without values
    expr values; // or NULL
} rows;

// The opened keys and values of a call: `elements` reads them, and `targets` writes the results.
typedef struct table {
    source keys; // with the length of both columns
    rows elements;
    rows targets;
    uint64_t capacity; // of the targets
    sink keys_out;     // keys_out and values_out are not set by open_table
    sink values_out;
} table;

// Rows that are both input and output. `values` may be NULL.
table open_table(lowering *job, const impel_range *keys, const impel_range *values);

// Input rows, of which up to `most` are written to separate outputs. `values` and `values_out` may
// be NULL.
table open_table_copy(lowering *job, const impel_range *keys, const impel_range *values,
                      const impel_range *keys_out, const impel_range *values_out, uint64_t most);

// write_all or write_among.
typedef expr output_writer(lowering *job, const sink *output, const impel_type *type,
                           impel_length length);

// Like open_table_copy, but the outputs must have room for every row.
table open_table_whole_copy(lowering *job, const impel_range *keys, const impel_range *values,
                            const impel_range *keys_out, const impel_range *values_out,
                            output_writer *write);

// rows_joined makes one view of (key, value) pairs, or just gives the keys if there are no values.
// rows_split undoes that; `like` tells it whether there are values.
expr rows_joined(lowering *job, rows columns);
rows rows_split(lowering *job, expr joined, rows like);

// The rows from number `first` on.
rows rows_from(lowering *job, rows columns, uint64_t first);

rows rows_temporary(lowering *job, rows like, uint64_t count);

// Copies each column of `from` to that of `to`. Skips a column that is the same view in both.
void add_row_copy(lowering *job, impel_length length, rows from, rows to);

#endif
