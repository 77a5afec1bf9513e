// Cases for the algorithms of segmented.h.
#include "../family.h"
#include "../segments.h"

#include <stdlib.h>
#include <string.h>

// A reproducible total depends on where its segment lies, so it comes from a scan of the whole
// input.
static void reduce_segments(trial *t, const array *in, segments all)
{
    const array *initial = term_value(t);
    array *out = output(t, in->type, all.count);

    bool *edges = segment_edges(&all, in->count);
    array totals = {.type = in->type, .before = allocate(in->count, in->type->size)};
    accumulator sum;
    accumulator_start(&sum, t, NULL);
    for (uint64_t i = 0; i < in->count; i++) {
        accumulator_add(&sum, at(in, i), edges[i]);
        accumulator_prefixed(&sum, at(initial, 0), at(&totals, i));
    }
    for (uint64_t i = 0; i < all.count; i++) {
        const uint64_t end = segment_end(&all, i);
        expect(out, i, segment_begin(&all, i) < end ? at(&totals, end - 1) : at(initial, 0));
    }
    free(totals.before);
    free(edges);
    spoil_segments(t, &all);
    while (trial_next(t)) {
        t->status = impel_segmented_reduce(&t->policy, in->range, segments_range(&all), out->range,
                                           initial->range, t->ops.combine.op);
    }
}

static void segmented_reduce(trial *t)
{
    const array *in = terms(t, t->size);
    reduce_segments(t, in, draw_segments(t));
}

enum {
    LISTED_LENGTHS = 7,
    LISTED_ROUNDS = 3 * LISTED_LENGTHS // each length with three types
};

static void reduce_listed_rows(trial *t, uint64_t count, const uint64_t lengths[LISTED_LENGTHS])
{
    const char *const elements[] = {"affine", "u8", "f32"};
    const uint64_t length = lengths[t->round % LISTED_LENGTHS];
    if (!trial_use(t, elements[t->round / LISTED_LENGTHS]))
        return;
    const array *in = terms(t, count * length);
    reduce_segments(t, in, equal_rows(t, 0, count, length));
}

// A GPU gives each such row one tile, which these lengths fill, fill in part, or just overflow.
static void long_rows(trial *t)
{
    reduce_listed_rows(t, 5, (const uint64_t[]){1024, 1040, 3008, 4096, 4112, 16384, 16400});
}

// A GPU's lanes load several adjacent elements of such a row, and the row ends among those.
static void odd_rows(trial *t)
{
    reduce_listed_rows(t, 301, (const uint64_t[]){5, 7, 13, 31, 42, 129, 1001});
}

static void find_extremes(trial *t, bool greatest)
{
    const array *in = keys(t, t->size);
    const segments all = draw_segments(t);
    array *out = output(t, t->element->index, all.count);
    for (uint64_t segment = 0; segment < all.count; segment++) {
        uint64_t best = segment_begin(&all, segment);
        for (uint64_t i = best; i < segment_end(&all, segment); i++) {
            if (related(&t->ops.less, at(in, greatest ? best : i), at(in, greatest ? i : best)))
                best = i;
        }
        append_integer(out, best - segment_begin(&all, segment));
    }
    spoil_segments(t, &all);
    while (trial_next(t)) {
        t->status = (greatest ? impel_segmented_max_element : impel_segmented_min_element)(
            &t->policy, in->range, segments_range(&all), out->range, t->ops.less.op);
    }
}

static void segmented_min_element(trial *t)
{
    find_extremes(t, false);
}

static void segmented_max_element(trial *t)
{
    find_extremes(t, true);
}

static void scan_segments(trial *t, bool exclusive)
{
    array *in = terms(t, t->size);
    const segments all = draw_segments(t);
    const array *initial = exclusive ? term_value(t) : NULL;
    array *out = output_for(t, in);
    bool *edges = segment_edges(&all, in->count);
    bool *members = segment_members(&all, in->count);
    serial_scan_from_heads(t, in, edges, initial, out);
    for (uint64_t i = 0; i < in->count; i++) {
        if (!members[i])
            expect(out, i, at(out, i));
    }
    free(members);
    free(edges);
    spoil_segments(t, &all);
    while (trial_next(t)) {
        const impel_range offsets = segments_range(&all);
        t->status = exclusive
                        ? impel_segmented_exclusive_scan(&t->policy, in->range, offsets, out->range,
                                                         initial->range, t->ops.combine.op)
                        : impel_segmented_inclusive_scan(&t->policy, in->range, offsets, out->range,
                                                         t->ops.combine.op);
    }
}

static void segmented_inclusive_scan(trial *t)
{
    scan_segments(t, false);
}

static void segmented_exclusive_scan(trial *t)
{
    scan_segments(t, true);
}

// Where the sorted segments go. Any of the arrays but `keys` may be NULL.
typedef struct sorted_segments {
    const array *keys;
    const array *values;
    array *keys_out;
    array *values_out;
    array *indices;
    uint64_t k; // results for each segment, in rows; or UINT64_MAX for all, where the segment is
} sorted_segments;

static void expect_sorted(const trial *t, const segments *all, sorted_segments to)
{
    for (uint64_t segment = 0; segment < all->count; segment++) {
        const uint64_t begin = segment_begin(all, segment);
        const uint64_t length = segment_end(all, segment) - begin;
        const uint64_t first = to.k == UINT64_MAX ? begin : segment * to.k;
        uint64_t *order =
            serial_order(&t->ops.less, at(to.keys, begin), to.keys->type->size, length);
        for (uint64_t i = 0; i < smaller(length, to.k); i++) {
            if (to.keys_out != NULL)
                expect(to.keys_out, first + i, at(to.keys, begin + order[i]));
            if (to.values_out != NULL)
                expect(to.values_out, first + i, at(to.values, begin + order[i]));
            if (to.indices != NULL)
                store_integer(to.indices->type, order[i], expected_at(to.indices, first + i));
        }
        free(order);
    }
    spoil_segments(t, all);
}

static void segmented_sort(trial *t)
{
    array *by = updated(keys(t, t->size));
    const segments all = draw_segments(t);
    expect_sorted(t, &all, (sorted_segments){by, .keys_out = by, .k = UINT64_MAX});
    while (trial_next(t))
        t->status =
            impel_segmented_sort(&t->policy, by->range, segments_range(&all), t->ops.less.op);
}

static void sort_pairs(trial *t, array *by, array *values, segments all)
{
    expect_sorted(t, &all, (sorted_segments){by, values, by, values, .k = UINT64_MAX});
    while (trial_next(t)) {
        t->status = impel_segmented_sort_by_key(&t->policy, by->range, values->range,
                                                segments_range(&all), t->ops.less.op);
    }
}

static void segmented_sort_by_key(trial *t)
{
    array *by = updated(keys(t, t->size));
    array *values = updated(payloads(t, t->size));
    sort_pairs(t, by, values, draw_segments(t));
}

// A GPU sorts a tile's segments together, and then separates them by their numbers. Here a tile has
// about 256 segments, which is where a number needs a second byte. A long segment follows them.
// It raises the mean length, since another method is chosen for short segments.
static void crowded_tile(trial *t)
{
    const uint64_t counts[] = {255, 256, 257};
    const char *const elements[] = {"i16", "f32"};
    const uint64_t count = counts[t->round % COUNT_OF(counts)] + 1;
    if (!trial_use(t, elements[t->round / COUNT_OF(counts)]))
        return;
    array *by = updated(keys(t, 100 * count));
    array *values = updated(payloads(t, by->count));
    const array *bounds = declare(t, t->element->index, count + 1, USAGE_READ);
    for (uint64_t i = 0; i <= count; i++)
        store_integer(bounds->type, i < count ? 2 * i : by->count, at(bounds, i));
    sort_pairs(t, by, values, (segments){count, .begins = bounds});
}

static void segmented_sort_copy(trial *t)
{
    const array *by = keys(t, t->size);
    array *out = output(t, by->type, by->count);
    const segments all = draw_segments(t);
    expect_sorted(t, &all, (sorted_segments){by, .keys_out = out, .k = UINT64_MAX});
    while (trial_next(t)) {
        t->status = impel_segmented_sort_copy(&t->policy, by->range, segments_range(&all),
                                              out->range, t->ops.less.op);
    }
}

static void segmented_sort_by_key_copy(trial *t)
{
    sorted_segments to = {keys(t, t->size), .k = UINT64_MAX};
    to.values = payloads(t, t->size);
    to.keys_out = output(t, to.keys->type, t->size);
    to.values_out = output(t, to.values->type, t->size);
    const segments all = draw_segments(t);
    expect_sorted(t, &all, to);
    while (trial_next(t)) {
        t->status = impel_segmented_sort_by_key_copy(&t->policy, to.keys->range, to.values->range,
                                                     segments_range(&all), to.keys_out->range,
                                                     to.values_out->range, t->ops.less.op);
    }
}

static void segmented_argsort(trial *t)
{
    const array *by = keys(t, t->size);
    array *indices = output(t, t->element->index, by->count);
    const segments all = draw_segments(t);
    expect_sorted(t, &all, (sorted_segments){by, .indices = indices, .k = UINT64_MAX});
    while (trial_next(t)) {
        t->status = impel_segmented_argsort(&t->policy, by->range, segments_range(&all),
                                            indices->range, t->ops.less.op);
    }
}

// The results take no more than a few times the room of the input. With a k of 0 nothing is read,
// so nothing could fault.
static uint64_t draw_k(trial *t, const segments *all)
{
    const uint64_t choices[] = {
        twisted(t, TWIST_BAD_INDEX | TWIST_OVERCOUNT), 1, 2, 8, 8, 50, 50, 128, 300};
    return smaller(choices[draw_below(&t->shape, COUNT_OF(choices))],
                   2 + 3 * t->size / (all->count + 1));
}

static void top_of_segments(trial *t, segments all, sorted_segments to)
{
    const bool with_values = to.values != NULL;
    to.keys_out = output(t, to.keys->type, all.count * to.k);
    to.values_out = with_values ? output(t, to.values->type, all.count * to.k) : NULL;
    expect_sorted(t, &all, to);
    while (trial_next(t)) {
        const impel_range offsets = segments_range(&all);
        t->status = with_values
                        ? impel_segmented_top_k_by_key(&t->policy, to.keys->range, to.values->range,
                                                       offsets, to.k, to.keys_out->range,
                                                       to.values_out->range, t->ops.less.op)
                        : impel_segmented_top_k(&t->policy, to.keys->range, offsets, to.k,
                                                to.keys_out->range, t->ops.less.op);
    }
}

static void top_of_drawn_segments(trial *t, bool with_values)
{
    sorted_segments to = {.keys = keys(t, t->size)};
    to.values = with_values ? payloads(t, t->size) : NULL;
    const segments all = draw_segments(t);
    to.k = draw_k(t, &all);
    top_of_segments(t, all, to);
}

static void segmented_top_k(trial *t)
{
    top_of_drawn_segments(t, false);
}

static void segmented_top_k_by_key(trial *t)
{
    top_of_drawn_segments(t, true);
}

// A GPU has a kernel for a large k, but uses it only on millions of keys.
static void large_k(trial *t)
{
    const uint64_t length = 26003;
    const uint64_t count = impel_device_describe(NULL)->kind < IMPEL_DEVICE_CPU ? 170 : 2;
    sorted_segments to = {.keys = keys(t, count * length), .k = 1000};
    to.values = payloads(t, count * length);
    top_of_segments(t, equal_rows(t, 0, count, length), to);
}

enum {
    SEGMENT_TWISTS = TWIST_BAD_INDEX | TWIST_ROWS | TWIST_BEGINS_ENDS,
    SCAN_TWISTS = SEGMENT_TWISTS | TWIST_IN_PLACE | TWIST_REPRODUCIBLE
};

#define ON_SEGMENTS(name) #name, .describe = name, .high_level = true

static const algorithm algorithms[] = {
    {ON_SEGMENTS(segmented_reduce), .allows = SEGMENT_TWISTS | TWIST_REPRODUCIBLE,
     .everyday = "affine/patterns affine/rows u8/patterns u32/begins_ends u32/bad_begins_ends "
                 "u32/resident f32/reproducible padded/plain",
     .primitive = true},
    {ON_SEGMENTS(segmented_min_element), .allows = SEGMENT_TWISTS,
     .everyday = "u32/rows packed/plain"},
    {ON_SEGMENTS(segmented_max_element), .allows = SEGMENT_TWISTS},
    {ON_SEGMENTS(segmented_inclusive_scan), .allows = SCAN_TWISTS,
     .everyday = "affine/patterns u32/rows u32/begins_ends padded/plain padded/views"},
    {ON_SEGMENTS(segmented_exclusive_scan), .allows = SCAN_TWISTS,
     .everyday = "f32/reproducible padded/rows"},
    {ON_SEGMENTS(segmented_sort), .allows = SEGMENT_TWISTS,
     .everyday = "affine/patterns u32/rows u32/begins_ends f16/patterns", .primitive = true},
    {ON_SEGMENTS(segmented_sort_by_key), .allows = SEGMENT_TWISTS, .everyday = "f32/patterns"},
    {ON_SEGMENTS(segmented_sort_copy), .allows = SEGMENT_TWISTS},
    {ON_SEGMENTS(segmented_sort_by_key_copy), .allows = SEGMENT_TWISTS},
    {ON_SEGMENTS(segmented_argsort), .allows = SEGMENT_TWISTS, .everyday = "u32/rows"},
    {ON_SEGMENTS(segmented_top_k), .allows = SEGMENT_TWISTS, .everyday = "u32/begins_ends"},
    {ON_SEGMENTS(segmented_top_k_by_key), .allows = SEGMENT_TWISTS,
     .everyday = "u32/rows bf16/rows"},
    {0},
};

static const example examples[] = {
    {"segmented_reduce/long_rows", .describe = long_rows, .rounds = LISTED_ROUNDS,
     .high_level = true},
    {"segmented_reduce/odd_rows", .describe = odd_rows, .rounds = LISTED_ROUNDS},
    {"segmented_sort_by_key/crowded_tile", .describe = crowded_tile, .rounds = 6},
    {"segmented_top_k_by_key/large_k", .describe = large_k, .high_level = true},
    {0},
};

const family segmented_family = {algorithms, examples};
