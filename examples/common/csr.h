// Sparse matrices on the device, in compressed rows.
#ifndef EXAMPLE_CSR_H
#define EXAMPLE_CSR_H

#include "matrix_market.h"

#include <impel/impel.h>

// Row i is entries starts[i] to starts[i + 1] - 1. The arrays of entries may have room to spare.
typedef struct csr {
    impel_range starts;  // uint32_t, one more than there are rows
    impel_range columns; // uint32_t
    impel_range values;  // double
} csr;

// Sums duplicates. Under a nosync policy, `entries` must last until the work is done.
csr csr_build(const impel_policy *policy, const coordinates *entries);

void csr_free(const impel_policy *policy, const csr *matrix);

#endif
