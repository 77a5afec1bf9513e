// Every workload has exact integer results, so all shapes must give the same hash.
#include "workloads.h"

IMPEL_FUNCTION(uint64_t, mixed, (uint64_t x), {
    x = (x ^ x >> 31) * 0x9e3779b97f4a7c15UL;
    x = (x ^ x >> 32) * 0xd6e8feb86659fd93UL;
    return x ^ x >> 32;
});

IMPEL_MAP(in_runs_of, uint32_t, (uint64_t, i), IMPEL_CAPTURE(uint64_t, length),
          { return (uint32_t)mixed(i / length + 1); });
IMPEL_MAP(rising, uint32_t, (uint64_t, i), IMPEL_CAPTURE(uint64_t, half),
          { return (uint32_t)(i % half * 3 + mixed(i) % 3); });
IMPEL_MAP(ragged, uint32_t, (uint64_t, i), IMPEL_CAPTURE(uint64_t, mean),
          { return (uint32_t)(i * mean + mixed(i) % mean); });
IMPEL_MAP(placed, uint64_t, (uint64_t, i), (uint32_t, x), { return mixed(i << 32 | x); });
IMPEL_MAP(top_bits, uint32_t, (uint32_t, x), IMPEL_CAPTURE(uint32_t, bits),
          { return x >> (32 - bits); });
IMPEL_PREDICATE(is_even, (uint32_t, x), { return x % 2 == 0; });
IMPEL_COMPARE(ascends, uint32_t, { return a < b; });
IMPEL_MAP(narrowed, uint16_t, (uint32_t, x), { return (uint16_t)(x >> 15); });
IMPEL_STRUCT(quad, (uint32_t, a), (uint32_t, b), (uint32_t, c), (uint32_t, d));
IMPEL_COMPARE(quad_ascends, quad, { return a.a < b.a; });

impel_status arrays_make(uint64_t count, arrays *made)
{
    const struct {
        impel_range *range;
        uint64_t count;
        impel_op element;
    } parts[] = {
        {&made->random, count, in_runs_of(1)},      {&made->runs, count, in_runs_of(16)},
        {&made->halves, count, rising(count / 2)},  {&made->short_offsets, count / 3, ragged(3)},
        {&made->offsets, count / 256, ragged(256)}, {&made->out[0], count, in_runs_of(1)},
        {&made->out[1], count, in_runs_of(1)},      {&made->results, 2, in_runs_of(1)},
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        *parts[i].range = impel_alloc(NULL, uint32_t, parts[i].count);
        IMPEL_TRY(impel_tabulate(NULL, *parts[i].range, parts[i].element));
    }
    return IMPEL_OK;
}

impel_status arrays_reset(const arrays *all)
{
    IMPEL_TRY(impel_copy(NULL, all->random, all->out[0]));
    IMPEL_TRY(impel_copy(NULL, all->random, all->out[1]));
    return impel_copy(NULL, impel_slice(all->random, 0, all->results.count), all->results);
}

impel_status arrays_hash(const arrays *all, uint64_t *hash)
{
    const impel_range outputs[] = {all->out[0], all->out[1], all->results};
    *hash = 0;
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        const impel_range indices = impel_counting(uint64_t, 0, outputs[i].count);
        IMPEL_TRY(impel_transform_reduce(NULL, impel_zip(indices, outputs[i]), placed,
                                         impel_value(scramble(*hash)), IMPEL_PLUS,
                                         impel_result(hash)));
    }
    return IMPEL_OK;
}

static impel_range first(impel_range of, uint64_t count)
{
    return impel_slice(of, 0, count);
}

static impel_range half(impel_range of, uint64_t which)
{
    return impel_slice(of, which * (of.count / 2), of.count / 2);
}

static impel_range wide(impel_range of)
{
    return impel_reinterpret(uint64_t, of);
}

static impel_range quads(impel_range of)
{
    return impel_reinterpret(quad, of);
}

static impel_range rows_of(const arrays *on, uint64_t length)
{
    return impel_rows(on->random.count / length, length);
}

// A smaller tile may suit short segments, and yet be too small for common rows, which then take
// half as long again. So both count.
static impel_status sort_segments(const impel_policy *policy, const arrays *on, impel_op less)
{
    IMPEL_TRY(impel_segmented_sort(policy, on->out[0], on->offsets, less));
    return impel_segmented_sort(policy, on->out[1], rows_of(on, 4096), less);
}

#define ZERO impel_value(0U)
#define RESULT first(on->results, 1)

// A small input of narrow elements may go to another kernel, so wide ones count too.
static impel_status total_segments(const impel_policy *policy, const arrays *on)
{
    IMPEL_TRY(
        impel_segmented_reduce(policy, on->random, on->offsets, on->out[0], ZERO, IMPEL_PLUS));
    return impel_segmented_reduce(policy, impel_cast(uint64_t, on->random), on->offsets,
                                  wide(on->out[1]), impel_value(0UL), IMPEL_PLUS);
}

// Each is m(kernel, has_any_items, call), in terms of the policy `p` and the arrays `on`.
// clang-format off
#define WORKLOADS(m) \
    m(map, false, impel_transform(p, on->random, on->out[0], IMPEL_NEGATE)) \
    m(reduce, false, impel_reduce(p, on->random, ZERO, IMPEL_PLUS, RESULT)) \
    m(reduce_wide, false, impel_reduce(p, quads(on->random), first(quads(on->random), 1), \
                                       IMPEL_PLUS, first(quads(on->out[0]), 1))) \
    m(scan, false, impel_inclusive_scan(p, on->random, on->out[0], IMPEL_PLUS)) \
    m(scan_wide, false, impel_inclusive_scan(p, wide(on->random), wide(on->out[0]), IMPEL_PLUS)) \
    m(select, false, impel_copy_if(p, on->random, on->out[0], is_even, RESULT)) \
    m(reduce_by_key, false, impel_reduce_by_key(p, on->runs, on->random, on->out[0], on->out[1], \
                                                IMPEL_EQUAL, IMPEL_PLUS, RESULT)) \
    m(reduce_by_key_wide, false, \
      impel_reduce_by_key(p, quads(on->runs), first(wide(on->random), on->runs.count / 4), \
                          quads(on->out[0]), wide(on->out[1]), IMPEL_EQUAL, IMPEL_PLUS, RESULT)) \
    m(scan_in_runs, false, impel_inclusive_scan_by_key(p, on->runs, on->random, on->out[0], \
                                                       IMPEL_EQUAL, IMPEL_PLUS)) \
    m(radix_keys, true, impel_sort(p, on->out[0], IMPEL_LESS)) \
    m(radix_wide, true, impel_sort(p, wide(on->out[0]), IMPEL_LESS)) \
    m(radix_pairs, true, impel_sort_by_key(p, on->out[0], on->out[1], IMPEL_LESS)) \
    m(radix_mapped, true, impel_sort(p, on->out[0], impel_by(narrowed, IMPEL_LESS))) \
    m(merge_sort, true, impel_sort(p, on->out[0], ascends)) \
    m(merge, true, impel_merge(p, half(on->halves, 0), half(on->halves, 1), on->out[0], \
                               IMPEL_LESS)) \
    m(merge_narrow, true, impel_merge(p, impel_map(narrowed, half(on->halves, 0)), \
                                      impel_map(narrowed, half(on->halves, 1)), \
                                      impel_reinterpret(uint16_t, on->out[0]), IMPEL_LESS)) \
    m(merge_wide, true, impel_merge(p, quads(half(on->halves, 0)), quads(half(on->halves, 1)), \
                                    quads(on->out[0]), quad_ascends)) \
    m(merge_sort_wide, true, impel_sort(p, quads(on->out[0]), quad_ascends)) \
    m(set, true, impel_set_union(p, half(on->halves, 0), half(on->halves, 1), on->out[0], \
                                 IMPEL_LESS, RESULT)) \
    m(find, false, impel_find(p, on->halves, impel_value(UINT32_MAX), RESULT)) \
    m(search, false, impel_lower_bound(p, first(on->halves, 4096), \
                                       impel_map(top_bits(14), on->random), on->out[0], \
                                       IMPEL_LESS)) \
    m(extremes, false, impel_minmax_element(p, on->random, IMPEL_LESS, RESULT, \
                                            impel_slice(on->results, 1, 1))) \
    m(histogram, false, impel_histogram_even(p, on->random, first(on->out[0], 256), ZERO, \
                                             impel_value(UINT32_MAX))) \
    m(reduce_by_index, false, \
      impel_reduce_by_index(p, impel_map(top_bits(8), on->random), on->runs, \
                            first(on->out[0], 256), ZERO, IMPEL_PLUS)) \
    m(run_length_decode, false, \
      impel_run_length_decode(p, first(on->random, on->random.count / 64), \
                              impel_constant(64U, on->random.count / 64), on->out[0], RESULT)) \
    m(segmented_reduce, false, total_segments(p, on)) \
    m(short_totals, false, impel_segmented_reduce(p, on->random, on->short_offsets, on->out[0], \
                                                  ZERO, IMPEL_PLUS)) \
    m(long_totals, false, impel_segmented_min_element(p, on->random, rows_of(on, 8191), \
                                                      on->out[0], IMPEL_LESS)) \
    m(row_totals, false, impel_segmented_reduce(p, on->random, rows_of(on, 256), on->out[0], ZERO, \
                                                IMPEL_PLUS)) \
    m(segmented_scan, false, impel_segmented_inclusive_scan(p, on->random, on->offsets, \
                                                            on->out[0], IMPEL_PLUS)) \
    m(radix_segments, true, sort_segments(p, on, IMPEL_LESS)) \
    m(short_segments, true, sort_segments(p, on, ascends)) \
    m(top_k, false, impel_top_k(p, on->random, first(on->out[0], 50), IMPEL_LESS, RESULT)) \
    m(nth_element, false, impel_nth_element(p, on->out[0], on->out[0].count / 2, IMPEL_LESS)) \
    m(columns, false, impel_reduce_columns(p, on->random, 1024, on->out[0], ZERO, IMPEL_PLUS))
// clang-format on

#define DEFINE_CALL(kernel, has_any_items, ...)                                \
    static impel_status call_##kernel(const impel_policy *p, const arrays *on) \
    {                                                                          \
        return __VA_ARGS__;                                                    \
    }
WORKLOADS(DEFINE_CALL)

#define ENTRY(kernel, has_any_items, ...) {#kernel, has_any_items, call_##kernel},
const workload workloads[] = {WORKLOADS(ENTRY){0}};
