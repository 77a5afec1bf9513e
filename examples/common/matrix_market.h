// Reads sparse matrices in the Matrix Market coordinate format.
#ifndef EXAMPLE_MATRIX_MARKET_H
#define EXAMPLE_MATRIX_MARKET_H

#include <stdint.h>

// Entries in the file's order, with indices from 0. The mirror image of each entry of a symmetric
// file is listed too, and the entries of a pattern file are 1.
typedef struct coordinates {
    uint32_t row_count;
    uint32_t column_count;
    uint32_t count;
    uint32_t *rows;
    uint32_t *columns;
    double *values;
} coordinates;

// Takes real, integer and pattern files, general or symmetric. Fails on any other, naming the line.
coordinates matrix_market_read(const char *path);

void coordinates_free(coordinates *matrix);

#endif
