// From coordinates to compressed rows: sort, sum the duplicates, and find where each row starts.
#include "csr.h"

#include "example.h"

csr csr_build(const impel_policy *policy, const coordinates *entries)
{
    const uint64_t n = entries->count;
    const uint64_t start_count = (uint64_t)entries->row_count + 1;
    const impel_range rows = impel_alloc_copy(policy, impel_host(entries->rows, n));
    const impel_range columns = impel_alloc_copy(policy, impel_host(entries->columns, n));
    const impel_range values = impel_alloc_copy(policy, impel_host(entries->values, n));

    const impel_range distinct_rows = impel_alloc(policy, uint32_t, n);
    const impel_range distinct = impel_alloc(policy, uint64_t, 1);
    const csr matrix = {
        .starts = impel_alloc(policy, uint32_t, start_count),
        .columns = impel_alloc(policy, uint32_t, n),
        .values = impel_alloc(policy, double, n),
    };

    // Zips compare field by field. How many entries are distinct is never read by the host.
    const impel_range places = impel_zip(rows, columns);
    check(impel_sort_by_key(policy, places, values, IMPEL_LESS));
    check(impel_reduce_by_key(policy, places, values, impel_zip(distinct_rows, matrix.columns),
                              matrix.values, IMPEL_EQUAL, IMPEL_PLUS, distinct));
    check(impel_lower_bound(policy, impel_first(distinct_rows, distinct),
                            impel_counting(uint32_t, 0, start_count), matrix.starts, IMPEL_LESS));

    check(impel_free(policy, rows, columns, values, distinct_rows, distinct));
    return matrix;
}

void csr_free(const impel_policy *policy, const csr *matrix)
{
    check(impel_free(policy, matrix->starts, matrix->columns, matrix->values));
}
