// Calls that reach every primitive and path, with operators that use the whole dialect.
#include "offline.h"

#include <impel/impel.h>
#include <math.h>
#include <string.h>

IMPEL_STRUCT(affine, (float, scale), (float, shift));
IMPEL_STRUCT(body, (float, position, 3), (uint8_t, kind), (double, mass));

IMPEL_FUNCTION(float, length_of, (body of), {
    return sqrtf(of.position[0] * of.position[0] + of.position[1] * of.position[1]);
});
IMPEL_FUNCTION(affine, unit, (void), { return (affine){1, 0}; });

IMPEL_COMBINE(compose, affine, {
    return (affine){.scale = a.scale * b.scale, .shift = a.shift * b.scale + b.shift};
});
IMPEL_MAP(as_affine, affine, (uint32_t, x), {
    if (x) {
        const affine narrowed = {x, 0.5 * x};
        return narrowed;
    }
    return unit();
});
IMPEL_MAP(energy, double, (body, each), IMPEL_CAPTURE(float, limit), IMPEL_READS(float, weights), {
    IMPEL_GLOBAL const float *weight = weights + each.kind;
    const float capped = fminf(expf(length_of(each)), limit);
    return isnan(capped) ? INFINITY : fabs(pow(each.mass, 2)) * floorf(capped) * *weight;
});
IMPEL_MAP(shift_of, float, (affine, x), { return x.shift; });
IMPEL_COMPARE(nearer, body, { return length_of(a) < length_of(b); });
IMPEL_COMPARE(by_tens, uint32_t, { return a / 10 < b / 10; });
IMPEL_PREDICATE(above, (uint32_t, x), IMPEL_CAPTURE(uint32_t, limit), { return x > limit; });
IMPEL_PREDICATE(heavy, (body, each), { return each.mass > 1; });
IMPEL_ACTION(tally, (uint32_t, x), IMPEL_WRITES(uint32_t, counts), IMPEL_WRITES(int64_t, extremes),
             IMPEL_WRITES(float, sums), IMPEL_WRITES(double, totals), {
                 impel_atomic_add_u32(&counts[x % 8], 1);
                 impel_atomic_cas_u32(&counts[8], 0, x);
                 impel_atomic_min_i64(&extremes[0], x);
                 impel_atomic_xor_i64(&extremes[1], x);
                 impel_atomic_add_f32(&sums[0], (float)x);
                 impel_atomic_add_f64(&totals[0], x);
             });

typedef struct odd {
    uint8_t bin;
    __attribute__((packed)) uint32_t grid[2][3];
    _Alignas(32) uint64_t seed;
} odd;
IMPEL_ADOPT_STRUCT(odd, (uint8_t, bin), (uint32_t, grid, 2, 3), (uint64_t, seed));

IMPEL_GROUP_KERNEL(find_least, IMPEL_READS(odd, in), IMPEL_WRITES(float, out), {
    IMPEL_GROUP_ARRAY(uint32_t, least, 16, 16);
    IMPEL_EACH_2D (x, y, 16, 16) {
        least[y][x] = UINT32_MAX;
    }
    IMPEL_EACH (i, 1000) {
        impel_group_atomic_min_u32(&least[group.y][in[i].bin % 16], in[i].grid[1][2]);
    }
    IMPEL_EACH (i, 16) {
        out[i] = impel_normal_f32(in[i].seed, least[group.y][i]);
    }
});

typedef struct buffers {
    impel_range u8, u32, other_u32, third_u32, fourth_u32, u64, i64, f32, f64, affines, bodies;
    impel_range other_bodies, count;
} buffers;

#define WARM(call) (strstr(#call, only) ? report(#call, call) : (void)0)

// NOLINTNEXTLINE(readability-function-cognitive-complexity): each WARM counts as a branch
static void warm(const buffers *b, const char *only, void (*report)(const char *call, impel_status))
{
    const impel_policy *p = &impel_par_nosync(.warm_up = true);
    const impel_policy *exact = &impel_par_nosync(.warm_up = true, .reproducible = true);
    const impel_range zero = impel_value((uint32_t)0);
    const impel_range half = impel_slice(b->u32, 0, b->u32.count / 2);
    const impel_range other_half = impel_slice(b->other_u32, 1, b->u32.count / 2);
    const impel_range total = impel_slice(b->third_u32, 0, 1);
    const impel_range few = impel_slice(b->third_u32, 0, 256);
    const impel_range offsets = impel_slice(b->u64, 0, 257);

    WARM(impel_transform(p, b->u32, b->other_u32, IMPEL_NEGATE));
    WARM(impel_transform(p, b->bodies, b->f64, energy(2, b->f32)));
    WARM(impel_gather(p, b->u32, b->other_u32, b->third_u32));
    WARM(impel_for_each(p, b->u32, tally(b->other_u32, b->i64, b->f32, b->f64)));

    WARM(impel_reduce(p, b->u32, zero, IMPEL_PLUS, total));
    WARM(impel_reduce(exact, b->f64, impel_value(0.0), IMPEL_PLUS,
                      impel_reinterpret(double, b->count)));
    WARM(impel_transform_reduce(p, b->u32, as_affine, impel_value_of(affine, unit()), compose,
                                impel_slice(b->affines, 0, 1)));

    WARM(impel_inclusive_scan(p, b->u32, b->other_u32, IMPEL_PLUS));
    WARM(impel_inclusive_scan(p, b->f32, b->f32, IMPEL_PLUS));
    WARM(impel_inclusive_scan(p, b->affines, b->affines, compose));
    WARM(impel_exclusive_scan(exact, b->f32, b->f32, impel_value(0.0F), IMPEL_PLUS));

    WARM(impel_copy_if(p, b->u32, b->other_u32, above(7), b->count));
    WARM(impel_partition_copy(p, b->bodies, b->other_bodies, impel_discard(), heavy, b->count));
    WARM(impel_reduce_by_key(p, b->u32, b->other_u32, b->third_u32, b->fourth_u32, IMPEL_EQUAL,
                             IMPEL_PLUS, b->count));

    WARM(impel_sort(p, b->u8, IMPEL_LESS));
    WARM(impel_sort(p, b->u32, IMPEL_LESS));
    WARM(impel_sort(p, few, IMPEL_LESS));
    WARM(impel_sort_by_key(p, impel_slice(b->f32, 0, few.count), few, IMPEL_LESS));
    WARM(impel_sort(p, b->u64, IMPEL_LESS));
    WARM(impel_sort_by_key(p, b->f32, b->u32, IMPEL_GREATER));
    WARM(impel_sort(p, b->affines, impel_by(shift_of, IMPEL_LESS)));
    WARM(impel_sort(p, b->u32, by_tens));
    WARM(impel_sort_by_key(p, b->bodies, b->u32, nearer));

    WARM(impel_merge(p, half, other_half, b->third_u32, IMPEL_LESS));
    WARM(impel_set_union(p, half, other_half, b->third_u32, IMPEL_LESS, b->count));
    WARM(impel_lower_bound(p, b->u32, b->other_u32, b->u64, IMPEL_LESS));
    WARM(impel_remove_if(p, b->u32, above(7), b->count));
    WARM(impel_inclusive_scan_by_key(p, b->u32, b->f32, b->f32, IMPEL_EQUAL, IMPEL_PLUS));
    WARM(impel_minmax_element(p, b->u8, IMPEL_LESS, total, b->count));
    WARM(impel_run_length_decode(p, half, other_half, b->third_u32, b->count));
    WARM(impel_find_if(p, b->u32, above(7), b->count));
    WARM(impel_histogram_even(p, b->u32, few, zero, impel_value((uint32_t)4096)));
    WARM(impel_histogram_even(p, b->u32, b->u64, zero, impel_value(UINT32_MAX)));
    WARM(impel_histogram_even(p, b->f32, few, zero, impel_value(1.0F)));

    const impel_range rows = impel_rows(b->u32.count / 256, 256);
    const impel_range long_rows = impel_rows(2, b->u32.count / 2);
    WARM(impel_segmented_reduce(p, b->u32, offsets, few, zero, IMPEL_PLUS));
    WARM(impel_segmented_reduce(p, b->u32, impel_rows(b->u32.count / 2048, 2048), b->other_u32,
                                zero, IMPEL_PLUS));
    const impel_range many_offsets = impel_slice(b->u32, 0, b->u32.count / 8);
    const impel_range wide_rows = impel_rows(b->u32.count / 32768, 32768);
    WARM(impel_segmented_min_element(p, b->f32, many_offsets, b->u64, IMPEL_LESS));
    WARM(impel_segmented_sort(p, b->f32, many_offsets, IMPEL_LESS));
    WARM(impel_segmented_top_k(p, b->u32, wide_rows, 1000, b->u64, IMPEL_LESS));
    WARM(impel_segmented_min_element(p, b->f32, rows, b->u32, IMPEL_LESS));
    WARM(impel_segmented_inclusive_scan(p, b->f32, offsets, b->f32, IMPEL_PLUS));
    WARM(impel_segmented_sort(p, b->f32, offsets, IMPEL_LESS));
    WARM(impel_segmented_sort_by_key(p, b->f32, b->u32, rows, IMPEL_LESS));
    WARM(impel_segmented_sort(p, b->u32, long_rows, IMPEL_LESS));
    WARM(impel_segmented_sort(p, b->u32, offsets, by_tens));
    WARM(impel_top_k(p, b->f32, impel_slice(impel_reinterpret(float, few), 0, 50), IMPEL_GREATER,
                     b->count));
    WARM(impel_nth_element(p, b->f32, 1000, IMPEL_LESS));
    WARM(impel_inclusive_scan_columns(p, impel_slice(b->f32, 0, b->f32.count / 64 * 64), 64, b->f32,
                                      IMPEL_PLUS));
    WARM(impel_reduce_by_index(p, b->u32, b->other_u32, few, zero, IMPEL_PLUS));
    WARM(impel_reduce_by_index(p, b->u32, b->f32, impel_slice(b->f64, 0, b->f64.count / 32), zero,
                               IMPEL_PLUS));

    const impel_range halves = impel_reinterpret(impel_f16, b->u32);
    WARM(impel_sort(p, halves, IMPEL_LESS));
    WARM(impel_reduce(p, halves, impel_value(0), IMPEL_PLUS, impel_slice(b->f32, 0, 1)));
    WARM(impel_for_each_group(p, impel_groups(4, 4),
                              find_least(impel_reinterpret(odd, b->u64), b->f32)));
}

impel_status warm_every_primitive(uint64_t count, const char *only,
                                  void (*report)(const char *call, impel_status))
{
    buffers b = {0};
    const struct {
        impel_range *range;
        const impel_type *type;
    } wanted[] = {
        {&b.u8, IMPEL_TYPE(uint8_t)},          {&b.u32, IMPEL_TYPE(uint32_t)},
        {&b.other_u32, IMPEL_TYPE(uint32_t)},  {&b.third_u32, IMPEL_TYPE(uint32_t)},
        {&b.fourth_u32, IMPEL_TYPE(uint32_t)}, {&b.u64, IMPEL_TYPE(uint64_t)},
        {&b.i64, IMPEL_TYPE(int64_t)},         {&b.f32, IMPEL_TYPE(float)},
        {&b.f64, IMPEL_TYPE(double)},          {&b.affines, IMPEL_TYPE(affine)},
        {&b.bodies, IMPEL_TYPE(body)},         {&b.other_bodies, IMPEL_TYPE(body)},
    };
    b.count = impel_alloc(NULL, uint64_t, 1);
    impel_status status = impel_check(b.count);
    for (size_t i = 0; i < LENGTH_OF(wanted) && status == IMPEL_OK; i++) {
        *wanted[i].range = impel_range_alloc(NULL, wanted[i].type, count);
        status = impel_check(*wanted[i].range);
    }
    if (status == IMPEL_OK)
        warm(&b, only, report);
    for (size_t i = 0; i < LENGTH_OF(wanted); i++)
        impel_free(NULL, *wanted[i].range);
    impel_free(NULL, b.count);
    return status;
}
