// Multiplies a sparse matrix by a vector of ones, and prints the result, one row a line.
#include "common/csr.h"
#include "common/example.h"

#include <stdio.h>
#include <stdlib.h>

// y = A x. The products are a view, so they are never stored.
static void multiply(const impel_policy *policy, const csr *a, impel_range x, impel_range y)
{
    const impel_range entry_count = impel_slice(a->starts, a->starts.count - 1, 1);
    const impel_range factors = impel_zip(a->values, impel_permuted(x, a->columns));
    const impel_range products = impel_first(impel_map(IMPEL_MULTIPLIES, factors), entry_count);
    check(impel_segmented_reduce(policy, products, a->starts, y, impel_value(0.0), IMPEL_PLUS));
}

int main(int argc, char **argv)
{
    if (argc != 2)
        fail("usage: spmv FILE.mtx");
    coordinates entries = matrix_market_read(argv[1]);

    // With `reproducible`, every backend prints the same digits.
    const impel_policy queue = impel_par_nosync(.reproducible = true);
    const csr a = csr_build(&queue, &entries);
    const impel_range x = impel_alloc(&queue, double, entries.column_count);
    check(impel_fill(&queue, x, impel_value(1.0)));

    double *y = resize(NULL, entries.row_count, sizeof *y);
    multiply(&impel_par(.reproducible = true), &a, x, impel_host(y, entries.row_count));
    for (uint32_t row = 0; row < entries.row_count; row++)
        printf("%.17g\n", y[row]);

    free(y);
    check(impel_free(&queue, x));
    csr_free(&queue, &a);
    coordinates_free(&entries);
    return finish_output();
}
