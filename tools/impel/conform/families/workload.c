// Small jobs made of several queued calls, in which counts feed later calls on the device.
#include "../family.h"

static const impel_policy queued = {.nosync = true};

static array *words(trial *t, const uint32_t *elements, uint64_t count)
{
    return given(t, IMPEL_TYPE(uint32_t), elements, count);
}

static array *wanted_words(trial *t, const uint32_t *elements, uint64_t count)
{
    return wanted(t, IMPEL_TYPE(uint32_t), elements, count);
}

// Lets the calls leave anything in the array.
static array *scribbled(array *in)
{
    in->unspecified = true;
    return updated(in);
}

static array *spare_words(trial *t, uint64_t count)
{
    return scribbled(input(t, IMPEL_TYPE(uint32_t), count));
}

// Waits once, for all of a job's calls.
static impel_status finish(impel_status job)
{
    IMPEL_TRY(job);
    return impel_stream_sync(NULL);
}

// The lesser of three letters from `start` and their reverse complement; 64 if one is no base.
IMPEL_MAP(canonical_3mer, uint32_t, (uint64_t, start), IMPEL_READS(uint8_t, letters), {
    uint32_t forward = 0;
    uint32_t backward = 0;
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t letter = letters[start + i];
        uint32_t code = (uint32_t)((letter == 'C') + 2 * (letter == 'G') + 3 * (letter == 'T'));
        if (code == 0 && letter != 'A')
            return 64;
        forward = forward << 2 | code;
        backward |= (3 - code) << 2 * i;
    }
    return forward < backward ? forward : backward;
});

static impel_status count_kmers(impel_range letters, impel_range windows, impel_range valid,
                                impel_range found, impel_range counts)
{
    IMPEL_TRY(impel_tabulate(&queued, windows, canonical_3mer(letters)));
    IMPEL_TRY(impel_remove(&queued, windows, impel_value(64U), valid));
    IMPEL_TRY(impel_sort(&queued, impel_first(windows, valid), IMPEL_LESS));
    return impel_run_length_encode(&queued, impel_first(windows, valid), found, counts,
                                   impel_discard());
}

static void kmers(trial *t)
{
    const uint32_t acg = 0x06;
    const uint32_t gta = 0x2c;
    const array *letters = given(t, IMPEL_TYPE(uint8_t), "ACGTNACGTA", 10);
    const array *windows = spare_words(t, 8);
    const array *valid = index_result(t, 5);
    const array *found = wanted_words(t, (const uint32_t[]){acg, gta}, 2);
    const array *counts = wanted_words(t, (const uint32_t[]){4, 1}, 2);
    while (trial_next(t))
        t->status = finish(
            count_kmers(letters->range, windows->range, valid->range, found->range, counts->range));
}

IMPEL_STRUCT(point, (float, x), (float, y));
IMPEL_MAP(cell_of, uint32_t, (point, p), { return (uint32_t)(2 * p.y) * 2 + (uint32_t)(2 * p.x); });

static impel_status list_cells(impel_range points, impel_range cells, impel_range order,
                               impel_range starts)
{
    IMPEL_TRY(impel_transform(&queued, points, cells, cell_of));
    IMPEL_TRY(impel_sequence(&queued, order, impel_value(0U), impel_value(1U)));
    IMPEL_TRY(impel_sort_by_key(&queued, cells, order, IMPEL_LESS));
    return impel_lower_bound(&queued, cells, impel_counting(uint32_t, 0, starts.count), starts,
                             IMPEL_LESS);
}

static void cell_list(trial *t)
{
    const point places[] = {{.9F, .9F}, {.1F, .1F}, {.6F, .2F}, {.2F, .3F}, {.7F, .8F}};
    const array *points = given(t, IMPEL_TYPE(point), places, COUNT_OF(places));
    const array *cells = spare_words(t, 5);
    const array *order = wanted_words(t, (const uint32_t[]){1, 3, 2, 0, 4}, 5);
    const array *starts = wanted_words(t, (const uint32_t[]){0, 2, 3, 3, 5}, 5);
    while (trial_next(t))
        t->status = finish(list_cells(points->range, cells->range, order->range, starts->range));
}

// A place in the matrix is 4 * row + column.
typedef struct matrix {
    const array *places, *entries;
    const array *merged_places, *merged_entries, *merged_count;
    const array *row_starts, *row_sums;
} matrix;

static impel_status sum_rows(const matrix *m)
{
    const impel_range row_places = impel_strided(impel_counting(uint32_t, 0, 17), 4);
    IMPEL_TRY(impel_sort_by_key(&queued, m->places->range, m->entries->range, IMPEL_LESS));
    IMPEL_TRY(impel_reduce_by_key(&queued, m->places->range, m->entries->range,
                                  m->merged_places->range, m->merged_entries->range, IMPEL_EQUAL,
                                  IMPEL_PLUS, m->merged_count->range));
    IMPEL_TRY(impel_lower_bound(&queued,
                                impel_first(m->merged_places->range, m->merged_count->range),
                                row_places, m->row_starts->range, IMPEL_LESS));
    return impel_segmented_reduce(&queued, m->merged_entries->range, m->row_starts->range,
                                  m->row_sums->range, impel_value(0U), IMPEL_PLUS);
}

static void sparse_matrix(trial *t)
{
    matrix m;
    m.places = scribbled(words(t, (const uint32_t[]){4 * 2 + 1, 0, 4 * 2 + 1, 2, 4 * 3 + 3}, 5));
    m.entries = scribbled(words(t, (const uint32_t[]){1, 2, 3, 4, 5}, 5));
    m.merged_places = spare_words(t, 5);
    m.merged_entries = spare_words(t, 5);
    m.merged_count = index_result(t, 4);
    m.row_starts = wanted_words(t, (const uint32_t[]){0, 2, 2, 3, 4}, 5);
    m.row_sums = wanted_words(t, (const uint32_t[]){6, 0, 4, 5}, 4);
    while (trial_next(t))
        t->status = finish(sum_rows(&m));
}

IMPEL_STRUCT(summary, (uint32_t, count), (uint32_t, sum), (uint32_t, least), (uint32_t, most));
IMPEL_MAP(as_summary, summary, (uint32_t, x), {
    summary one = {1, x, x, x};
    return one;
});
IMPEL_COMBINE(pooled, summary, {
    summary both = {a.count + b.count, a.sum + b.sum, a.least < b.least ? a.least : b.least,
                    a.most > b.most ? a.most : b.most};
    return both;
});

static impel_status summarize(impel_range by, impel_range values, impel_range groups,
                              impel_range summaries)
{
    IMPEL_TRY(impel_sort_by_key(&queued, by, values, IMPEL_LESS));
    return impel_reduce_by_key(&queued, by, impel_map(as_summary, values), groups, summaries,
                               IMPEL_EQUAL, pooled, impel_discard());
}

static void group_by(trial *t)
{
    const summary right[] = {{2, 30, 10, 20}, {3, 9, 1, 5}};
    const array *by = scribbled(words(t, (const uint32_t[]){2, 1, 2, 1, 2}, 5));
    const array *values = scribbled(words(t, (const uint32_t[]){1, 10, 3, 20, 5}, 5));
    const array *groups = wanted_words(t, (const uint32_t[]){1, 2}, 2);
    const array *summaries = wanted(t, IMPEL_TYPE(summary), right, 2);
    while (trial_next(t))
        t->status = finish(summarize(by->range, values->range, groups->range, summaries->range));
}

// Unsigned, the distance -1 of an unreached vertex is the greatest of all.
IMPEL_ACTION(relax, (uint32_t, from), (uint32_t, to), IMPEL_CAPTURE(uint32_t, level),
             IMPEL_WRITES(uint32_t, distances), {
                 if (impel_atomic_or_u32(distances + from, 0) == level)
                     impel_atomic_min_u32(distances + to, level + 1);
             });

static impel_status search_levels(impel_range from, impel_range to, impel_range distances)
{
    IMPEL_TRY(impel_fill(&queued, distances, impel_value(UINT32_MAX)));
    IMPEL_TRY(impel_fill(&queued, impel_slice(distances, 0, 1), impel_value(0U)));
    for (uint32_t level = 0; level < distances.count; level++)
        IMPEL_TRY(impel_for_each(&queued, impel_zip(from, to), relax(level, distances)));
    return IMPEL_OK;
}

static void breadth_first(trial *t)
{
    const array *from = words(t, (const uint32_t[]){0, 0, 1, 2, 3}, 5);
    const array *to = words(t, (const uint32_t[]){1, 2, 3, 3, 4}, 5);
    const array *distances = wanted_words(t, (const uint32_t[]){0, 1, 1, 2, 3, UINT32_MAX}, 6);
    while (trial_next(t))
        t->status = finish(search_levels(from->range, to->range, distances->range));
}

static const example examples[] = {
    {"run_length_encode/workload/kmers", .describe = kmers},
    {"sort_by_key/workload/cell_list", .describe = cell_list},
    {"segmented_reduce/workload/sparse_matrix", .describe = sparse_matrix},
    {"reduce_by_key/workload/group_by", .describe = group_by},
    {"for_each/workload/breadth_first", .describe = breadth_first},
    {0},
};

const family workload_family = {NULL, examples};
