// From coordinates to compressed rows: sort, sum the duplicates, and find where each row starts.
#include "csr.h"

#include "example.h"

csr csr_build(const impel_policy *policy, const coordinates *entries)
{
    const uint64_t n = entries->count;
    const uint64_t start_count = (uint64_t)entries->row_count + 1;
    const impel_range rows = new_buffer(policy, uint32_t, n);
    const impel_range columns = new_buffer(policy, uint32_t, n);
    const impel_range values = new_buffer(policy, double, n);
    check(impel_copy(policy, impel_host(entries->rows, n), rows));
    check(impel_copy(policy, impel_host(entries->columns, n), columns));
    check(impel_copy(policy, impel_host(entries->values, n), values));

    const impel_range distinct_rows = new_buffer(policy, uint32_t, n);
    const impel_range distinct = new_buffer(policy, uint64_t, 1);
    const csr matrix = {
        .starts = new_buffer(policy, uint32_t, start_count),
        .columns = new_buffer(policy, uint32_t, n),
        .values = new_buffer(policy, double, n),
    };

    // Zips compare field by field. How many entries are distinct is never read by the host.
    const impel_range places = impel_zip(rows, columns);
    check(impel_sort_by_key(policy, places, values, IMPEL_LESS));
    check(impel_reduce_by_key(policy, places, values, impel_zip(distinct_rows, matrix.columns),
                              matrix.values, IMPEL_EQUAL, IMPEL_PLUS, distinct));
    check(impel_lower_bound(policy, impel_first(distinct_rows, distinct),
                            impel_counting(uint32_t, 0, start_count), matrix.starts, IMPEL_LESS));

    free_buffers(policy, rows, columns, values, distinct_rows, distinct);
    return matrix;
}

void csr_free(const impel_policy *policy, const csr *matrix)
{
    free_buffers(policy, matrix->starts, matrix->columns, matrix->values);
}
