// The radix sort. All workers split the rows by the highest bits that vary, into buckets that each
// then sorts in its cache, so most rows cross the memory bus only twice. A bucket that holds too
// much of the work for one worker is split again by all.
#include "backends/cpu/prefetch.h"
#include "backends/cpu/sorting/few_keys.h"
#include "backends/cpu/sorting/presorted.h"
#include "backends/cpu/sorting/radix_bucket.h"
#include "backends/cpu/sorting/radix_sample.h"
#include "backends/cpu/sorting/sorter.h"

#include <stdatomic.h>

enum {
    CACHE_BYTES = 512 * 1024,
    MAX_CACHE_ROWS = 1 << 16,
    MIN_PART = 1 << 14, // rows
    SPANS_TILE = 1 << 13,
    PARTS_PER_WORKER = 2,
    MAX_LONE_ROWS = 1 << 21,
    FEWEST_SPLIT_BITS = 7,    // with fewer buckets, a sample could not share out skewed keys
    BUCKET_BYTES = 64 * 1024, // what a split aims for
};

typedef struct radix_sorter {
    cpu_sorter sorter;
    cpu_ranking ranking;
    uint64_t cache_count;
    uint64_t cache;
    uint64_t table;
    const cpu_word_sorter *word_sorter;
    uint64_t words;
    uint64_t places; // a table for each part
    uint64_t ends;   // a table for each depth of splitting
    uint64_t bucket_of;
    uint64_t own_bucket_of;
    uint32_t max_parts;
} radix_sorter;

typedef struct split {
    const impel_plan *plan;
    const radix_sorter *radix;
    cpu_bucket bucket;
    cpu_radix_pass pass;
    uint64_t parts;
    uint64_t *places;
    uint64_t *ends;
    uint64_t fair_share; // the most rows that are left to one worker
    _Atomic uint64_t varying;
} split;

// Rows that will be sorted as numbered words are split into the most buckets. The fewer rows a
// bucket has, the fewer bits of a word their numbers take, and the more are left for the keys.
static uint32_t split_bits(const radix_sorter *radix, cpu_columns rows, uint64_t count)
{
    const uint32_t row_bytes = rows.key_size + rows.value_size;
    const bool uses_words = radix->word_sorter && rows.key_size >= sizeof(uint32_t) &&
                            radix->word_sorter->most_numbered * row_bytes >= BUCKET_BYTES;
    const bool rows_are_words = uses_words && row_bytes == sizeof(uint32_t);
    const uint32_t bits = cpu_bit_width((count * row_bytes - 1) / BUCKET_BYTES);
    const uint32_t most =
        uses_words && !rows_are_words ? CPU_MAX_SPLIT_BITS : CPU_MAX_SPLIT_BITS - 1;
    return (uint32_t)min_u64(most, max_u64(FEWEST_SPLIT_BITS, bits));
}

static cpu_radix_cache cache_of(const radix_sorter *radix, const cpu_worker *worker,
                                cpu_columns like)
{
    return (cpu_radix_cache){
        .rows = cpu_columns_in(like, radix->cache_count, cpu_private(worker, radix->cache)),
        .capacity = radix->cache_count,
        .table = cpu_private(worker, radix->table),
    };
}

CPU_SPECIALIZED cpu_bucket_sorter own_sorter(const radix_sorter *radix, const cpu_worker *worker,
                                             cpu_columns like)
{
    return (cpu_bucket_sorter){&radix->ranking, cache_of(radix, worker, like), radix->word_sorter,
                               cpu_private(worker, radix->words),
                               cpu_private(worker, radix->own_bucket_of)};
}

CPU_SPECIALIZED void sort_bucket(const radix_sorter *radix, const cpu_worker *worker,
                                 cpu_bucket bucket)
{
    const cpu_bucket_sorter sorter = own_sorter(radix, worker, bucket.sides[0]);
    cpu_bucket_sort(&sorter, bucket);
}

static uint64_t part_start(const split *s, uint64_t part)
{
    return cpu_part_start(s->bucket.count, s->parts, part);
}

static void count_part(void *context, const cpu_worker *worker, uint64_t part)
{
    split *s = context;
    const cpu_radix_cache cache = cache_of(s->radix, worker, s->pass.from);
    s->varying |= cpu_radix_count(&s->pass, part_start(s, part), part_start(s, part + 1), &cache,
                                  s->places + part * s->pass.buckets);
}

static void move_part(void *context, const cpu_worker *worker, uint64_t part)
{
    const split *s = context;
    const cpu_radix_cache cache = cache_of(s->radix, worker, s->pass.from);
    cpu_radix_move(&s->pass, part_start(s, part), part_start(s, part + 1), &cache,
                   s->places + part * s->pass.buckets,
                   cpu_columns_bytes(s->pass.to, s->bucket.count) > CPU_UNCACHED_BYTES);
}

static void return_part(void *context, const cpu_worker *worker, uint64_t part)
{
    (void)worker;
    const split *s = context;
    const cpu_bucket rows =
        cpu_bucket_part(s->bucket, part_start(s, part), part_start(s, part + 1));
    cpu_columns_copy(rows.sides[0], rows.sides[1], rows.count);
}

static cpu_bucket bucket_at(const split *s, uint64_t index)
{
    return cpu_bucket_part(s->bucket, index ? s->ends[index - 1] : 0, s->ends[index]);
}

static void sort_fair_bucket(void *context, const cpu_worker *worker, uint64_t index)
{
    const split *s = context;
    const cpu_bucket bucket = bucket_at(s, index);
    if (bucket.count <= s->fair_share)
        sort_bucket(s->radix, worker, bucket);
}

static void count_by(split *s, uint64_t varying)
{
    const uint64_t count = s->bucket.count;
    cpu_choose_buckets(&s->pass, count, varying, split_bits(s->radix, s->pass.from, count),
                       cpu_shared(s->plan, s->radix->bucket_of));
    cpu_job_run(s->plan, count, s->parts, count_part, s);
}

// Counts by the bits that a sample suggests, and again if that finds others that the digit needs.
static void count_buckets(split *s)
{
    count_by(s, cpu_sample_varying(s->pass.ranking, s->pass.from.keys, s->bucket.count));
    const cpu_digit used = s->pass.digit;
    const cpu_digit needed =
        cpu_top_digit(s->varying, (uint32_t)max_u64(used.bits, CPU_MIN_SPLIT_BITS));
    if (needed.shift != used.shift || needed.bits != used.bits)
        count_by(s, s->varying);
}

static uint64_t parts_for(const radix_sorter *radix, uint64_t count)
{
    return min_u64(radix->max_parts, divide_up(count, MIN_PART));
}

// A large bucket often holds one repeated key. It then only has to be copied back to the caller's
// array, if it is in the spare one.
static bool return_if_sorted(const radix_sorter *radix, cpu_bucket bucket)
{
    const impel_plan *plan = radix->sorter.plan;
    if (!cpu_are_sorted(plan, NULL, &radix->ranking, bucket.sides[bucket.side], bucket.count))
        return false;
    split s = {.bucket = bucket, .parts = parts_for(radix, bucket.count)};
    if (bucket.side != 0)
        cpu_job_run(plan, bucket.count, s.parts, return_part, &s);
    return true;
}

// The bucket must not be sorted already. Its keys then differ in some bit, so the split makes
// smaller buckets.
static void split_together(const radix_sorter *radix, cpu_bucket bucket, uint64_t fair_share,
                           uint64_t *ends)
{
    const impel_plan *plan = radix->sorter.plan;
    split s = {
        .plan = plan,
        .radix = radix,
        .bucket = bucket,
        .pass = {.ranking = &radix->ranking,
                 .from = bucket.sides[bucket.side],
                 .to = bucket.sides[!bucket.side]},
        .parts = parts_for(radix, bucket.count),
        .places = cpu_shared(plan, radix->places),
        .ends = ends,
        .fair_share = fair_share,
    };
    count_buckets(&s);
    cpu_radix_places(&s.pass, s.parts, s.places);
    cpu_job_run(plan, bucket.count, s.parts, move_part, &s);

    const uint64_t buckets = s.pass.buckets;
    memcpy(ends, s.places + (s.parts - 1) * buckets, buckets * sizeof *ends);
    cpu_job_run(plan, UINT64_MAX, buckets, sort_fair_bucket, &s);
    for (uint64_t index = 0; index < buckets; index++) {
        const cpu_bucket large = bucket_at(&s, index);
        if (large.count > fair_share && !return_if_sorted(radix, large))
            split_together(radix, large, fair_share, ends + buckets);
    }
}

// Rows that fit the cache need no spare copy.
CPU_SPECIALIZED cpu_bucket whole_bucket(const radix_sorter *radix, cpu_columns rows, uint64_t count,
                                        uint64_t spare_row)
{
    cpu_bucket all = {.sides = {rows}, .count = count};
    if (count > radix->cache_count)
        all.sides[1] = cpu_spare_rows(&radix->sorter, rows, spare_row);
    return all;
}

static void sort_alone(const cpu_sorter *sorter, const cpu_worker *worker, cpu_columns rows,
                       uint64_t count, uint64_t spare_row)
{
    const radix_sorter *radix = (const radix_sorter *)sorter;
    if (count < CPU_FEWEST_CHECKED ||
        !cpu_are_sorted(sorter->plan, worker, &radix->ranking, rows, count))
        sort_bucket(radix, worker, whole_bucket(radix, rows, count, spare_row));
}

static void sort_spans(const cpu_sorter *sorter, const cpu_worker *worker, cpu_columns rows,
                       const impel_spans *spans, uint64_t spare_row)
{
    for (uint64_t i = 0; i < spans->count; i++) {
        const uint64_t start = cpu_span_start(spans, i);
        sort_alone(sorter, worker, cpu_columns_from(rows, start), cpu_span_length(spans, i),
                   spare_row + start);
    }
}

static bool sort_tile(const cpu_sorter *sorter, const cpu_worker *worker, cpu_columns rows,
                      uint64_t count, const impel_spans *spans)
{
    const cpu_bucket_sorter own = own_sorter((const radix_sorter *)sorter, worker, rows);
    return cpu_sort_spans_as_ranks(&own, rows, count, spans);
}

static bool sort_if_few(const radix_sorter *radix, cpu_columns rows, uint64_t count)
{
    return rows.value_size == 0 && rows.key_size >= sizeof(uint32_t) &&
           cpu_sort_few_keys(radix->sorter.plan, cpu_job_workers(radix->sorter.plan),
                             &radix->ranking, rows.keys, count,
                             cpu_spare_rows(&radix->sorter, rows, 0).keys);
}

static void sort_together(const cpu_sorter *sorter, cpu_columns rows, uint64_t count)
{
    const radix_sorter *radix = (const radix_sorter *)sorter;
    if (count <= radix->cache_count) {
        const cpu_worker caller = cpu_worker_at(sorter->plan, 0);
        sort_alone(sorter, &caller, rows, count, 0);
    } else if (!cpu_are_sorted(sorter->plan, NULL, &radix->ranking, rows, count) &&
               !cpu_reverse_if_falling(sorter->plan, &radix->ranking, rows, count) &&
               !sort_if_few(radix, rows, count)) {
        const uint64_t fair_share = max_u64(
            radix->cache_count, min_u64(MAX_LONE_ROWS, count / cpu_job_workers(sorter->plan) / 4));
        split_together(radix, whole_bucket(radix, rows, count, 0), fair_share,
                       cpu_shared(sorter->plan, radix->ends));
    }
}

// Sets aside what only a sort of more rows than the cache holds needs.
static void plan_splits(cpu_job *job, radix_sorter *radix, cpu_columns data, uint64_t capacity)
{
    const uint32_t bits = split_bits(radix, data, capacity);
    const uint64_t table_bytes = sizeof(uint64_t) << bits;
    radix->max_parts = job->workers > 1 ? job->workers * PARTS_PER_WORKER : 1;
    radix->bucket_of = cpu_reserve_shared(job, cpu_bucket_table_bytes(bits));
    radix->places = cpu_reserve_shared(job, radix->max_parts * table_bytes);
    radix->ends =
        cpu_reserve_shared(job, (data.key_size * 8 / CPU_MIN_SPLIT_BITS + 1) * table_bytes);
}

const cpu_sorter *cpu_plan_radix_sorter(cpu_job *job, const cpu_sort_request *request)
{
    radix_sorter *radix = cpu_allocate(&job->compiler, sizeof *radix);
    if (!radix)
        return NULL;
    const impel_plan *plan = job->compiler.plan;
    const uint64_t capacity = request->capacity;
    const cpu_columns data = {.key_size = request->key->size, .value_size = request->value_size};
    const uint32_t row_bytes = data.key_size + data.value_size;
    const uint64_t cache_count = min_u64(MAX_CACHE_ROWS, CACHE_BYTES / row_bytes);
    radix->sorter = (cpu_sorter){
        .sort_alone = sort_alone,
        .sort_spans = sort_spans,
        .sort_together = sort_together,
        .plan = plan,
        .tile = SPANS_TILE,
        .capacity = capacity,
        .sort_tile = sort_tile,
    };
    radix->ranking = cpu_ranking_of(request->key, request->order, &job->compiler);
    radix->cache_count = min_u64(capacity, cache_count);
    radix->cache = cpu_reserve_private(job, cpu_columns_bytes(data, radix->cache_count));
    radix->table = cpu_reserve_private(
        job, sizeof(uint32_t) << min_u64(CPU_MAX_CACHED_BITS, cpu_bit_width(capacity)));
    radix->word_sorter = cpu_word_sorter_for(plan->info->features);
    if (radix->word_sorter)
        radix->words = cpu_reserve_private(job, cpu_bucket_word_bytes(data, radix->cache_count));
    if (capacity > cache_count)
        radix->own_bucket_of =
            cpu_reserve_private(job, cpu_bucket_table_bytes(CPU_LONE_SPLIT_BITS));
    cpu_limit_workers(job, request->elements <= cache_count ? 1 : request->elements / MIN_PART);
    cpu_limit_memory(job, request->elements, row_bytes, CPU_SORT_SCRATCH_PERCENT);
    if (capacity > cache_count || request->lends_spare)
        radix->sorter.spare = cpu_reserve_shared(job, cpu_columns_bytes(data, capacity));
    if (capacity > cache_count)
        plan_splits(job, radix, data, capacity);
    return &radix->sorter;
}
