// Which rows the matrix has.
#ifndef BENCH_MATRIX_GRID_H
#define BENCH_MATRIX_GRID_H

#include "row.h"

#include <vector>

// The rows of a group that fit in `n` elements. Only the group "drawn" uses the seed.
std::vector<Row> rows_of(const std::string &group, uint64_t n, uint64_t seed);

// The row at `n` elements, or as near below as its shape allows.
Row resized(Row row, uint64_t n);

#endif
