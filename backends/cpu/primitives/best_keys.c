// A worker reads its part of the keys once, and keeps as candidates those that beat its k-th best
// so far. When it has twice as many as it needs, it selects k of them. They stay in the order of
// their indices among equals, so the result is stable.
#include "backends/cpu/primitives/best_keys.h"

#include "backends/cpu/evaluation/moves.h"
#include "backends/cpu/evaluation/packing.h"

enum {
    SHORTEST_PART = 1 << 16,
    KEYS_PER_RESULT = 16, // with fewer in a part, the candidates take more room than the keys
    SAMPLING_STEP = 32,   // in tiles
    // Vector loops compare numbers so quickly that insertion suits fewer of those.
    MOST_INSERTED = 16,
    MOST_NUMBERS_INSERTED = 8,
    LONGEST_INSERTED = 1 << 16,
    LONGEST_INSERTED_BYTES = 16 * 1024, // of numbers
    FEWEST_OFFERED = 32,
    SPARSE = 32, // when fewer than one key in this many passes, each is looked for on its own
};

// What a key must do to become a candidate.
typedef enum bar_kind {
    NO_BAR,
    REACH_BAR, // at least k keys of the part are known to reach it, but they may be still to come
    BEAT_BAR,  // k earlier keys have reached it
} bar_kind;

typedef struct search {
    const cpu_best_keys *best;
    cpu_order order;
    uint64_t begin;
    uint64_t end;
    uint64_t k;
    uint64_t first_row; // of this part's room
    cpu_columns rows;
    uint64_t count;
    bar_kind kind;
    char *bar;
    bool is_quiet; // no key of the last offer passed
} search;

typedef struct shared_search {
    const cpu_best_keys *best;
    uint64_t begin;
    uint64_t end;
    uint64_t k;
    uint64_t part;
} shared_search;

uint64_t cpu_best_keys_parts(uint64_t capacity, uint64_t k)
{
    return max_u64(capacity, SHORTEST_PART) / KEYS_PER_RESULT / max_u64(k, 1);
}

void cpu_plan_best_keys(cpu_job *job, cpu_best_keys *best, const impel_top_k_task *asked,
                        uint64_t capacity)
{
    const uint32_t size = asked->keys->type->size;
    const uint64_t k = asked->k.capacity;
    const uint64_t tile = cpu_selector_tile(size, capacity);
    best->plan = job->compiler.plan;
    best->like =
        (cpu_columns){.key_size = size, .value_size = asked->values ? sizeof(uint64_t) : 0};
    best->tile = tile;
    best->by_radix = asked->order.by_radix;
    best->most_inserted = best->by_radix ? MOST_NUMBERS_INSERTED : MOST_INSERTED;
    best->longest_inserted = best->by_radix ? LONGEST_INSERTED_BYTES / size : LONGEST_INSERTED;
    best->words = cpu_plan_best_words(job, asked->keys->type, asked->order, tile);
    best->parts = job->workers;
    best->room = min_u64(2 * k, capacity) + tile;
    best->keys = cpu_compile_read(&job->compiler, asked->keys, tile);
    best->values = cpu_compile_read(&job->compiler, asked->values, tile);
    best->keys_out = cpu_compile_write(&job->compiler, asked->keys_out, tile);
    best->values_out = cpu_compile_write(&job->compiler, asked->values_out, tile);
    best->candidates =
        cpu_reserve_shared(job, cpu_columns_bytes(best->like, best->parts * best->room));
    best->bar = cpu_reserve_private(job, tile * size);
    best->buffer = cpu_reserve_private(job, cpu_buffer_bytes(best->keys, tile));
    best->flags = cpu_reserve_private(job, tile);
    best->passed = cpu_reserve_private(job, tile * sizeof(uint64_t));
    best->gathered = cpu_reserve_private(job, asked->values ? tile * asked->values->type->size : 0);
    best->selector = cpu_plan_selector(
        job, (cpu_sort_request){asked->keys->type, best->like.value_size, asked->order,
                                best->parts * best->room, .elements = capacity});
}

static cpu_columns candidates_of(const cpu_best_keys *best, uint64_t part)
{
    return cpu_columns_from(cpu_columns_in(best->like, best->parts * best->room,
                                           cpu_shared(best->plan, best->candidates)),
                            part * best->room);
}

// Keeps the best k candidates, and raises the bar to the last of them.
static void keep_best(search *s)
{
    if (s->count < s->k)
        return;
    cpu_select(&s->best->selector, &s->order, s->rows, s->count, s->k - 1, s->first_row);
    s->count = s->k;
    s->kind = BEAT_BAR;
    cpu_fill(s->rows.key_size, min_u64(s->best->tile, s->end - s->begin), s->bar,
             cpu_columns_from(s->rows, s->k - 1).keys);
}

// Adds the `keys` that `passed` lists. The first of `keys` has the index `start`.
static void add_candidates(search *s, const void *keys, uint64_t start, const uint64_t *passed,
                           uint64_t count)
{
    const cpu_columns added = cpu_columns_from(s->rows, s->count);
    cpu_gather(added.key_size, count, added.keys, keys, added.key_size, passed);
    for (uint64_t i = 0; added.value_size > 0 && i < count; i++)
        ((uint64_t *)added.values)[i] = start + passed[i];
    s->count += count;
}

static uint64_t list_flags(const cpu_worker *worker, uint64_t count, uint64_t *indices,
                           const bool *flags, bool wanted)
{
    uint64_t listed = 0;
    for (const bool *at = flags; (at = memchr(at, wanted, count - (uint64_t)(at - flags))); at++) {
        indices[listed++] = (uint64_t)(at - flags);
        if (listed > 2 + (uint64_t)(at - flags) / SPARSE)
            return cpu_indices_where(worker, count, indices, flags, wanted);
    }
    return listed;
}

static const void *read_keys(const search *s, uint64_t start, uint64_t count)
{
    const cpu_worker *worker = s->order.worker;
    return cpu_read(worker, s->best->keys, start, count, cpu_private(worker, s->best->buffer));
}

// Without vector loops, finding the best of some keys is quicker than comparing each with the bar.
static bool none_would_pass(const search *s, const char *keys, uint64_t count)
{
    if (!s->is_quiet || s->kind == NO_BAR || s->best->by_radix || !cpu_can_search(s->order.loops))
        return false;
    const impel_spans whole = {1, &(const uint16_t){0}, (const uint64_t[]){0, count}, count};
    uint32_t least = 0;
    s->order.loops->tests->best_of_spans(s->order.captures, &whole, keys, 1, false, &least);
    keys += (uint64_t)least * s->rows.key_size;
    return s->kind == BEAT_BAR ? !cpu_order_less(&s->order, keys, s->bar)
                               : cpu_order_less(&s->order, s->bar, keys);
}

static void offer(search *s, uint64_t start, uint64_t count)
{
    const cpu_worker *worker = s->order.worker;
    const void *keys = read_keys(s, start, count);
    // Copies of the bar cannot beat it, and memcmp tells sooner than any comparison.
    if (s->kind == BEAT_BAR && memcmp(keys, s->bar, count * s->rows.key_size) == 0)
        return;
    if (none_would_pass(s, keys, count))
        return;

    bool *flags = cpu_private(worker, s->best->flags);
    uint64_t *passed = cpu_private(worker, s->best->passed);
    const bool passes = s->kind != REACH_BAR; // what a flag is if its key passes
    if (s->kind == NO_BAR)
        memset(flags, passes, count);
    else
        cpu_order_compare(&s->order, count, passes ? keys : s->bar, passes ? s->bar : keys, flags);
    const uint64_t passing = list_flags(worker, count, passed, flags, passes);
    s->is_quiet = passing == 0;
    add_candidates(s, keys, start, passed, passing);
    if (s->count >= 2 * s->k)
        keep_best(s);
}

// Starts afresh. While the bar is low, few keys are offered at a time, so that it rises early.
static void offer_all(search *s, bar_kind kind)
{
    s->count = 0;
    s->kind = kind;
    for (uint64_t start = s->begin, count; start < s->end; start += count) {
        const uint64_t wanted = max_u64(FEWEST_OFFERED, 4 * max_u64(s->k, start - s->begin));
        count = min_u64(min_u64(wanted, s->best->tile), s->end - start);
        offer(s, start, count);
    }
}

// Where the keys get better and better, as in sorted input, each would beat the bar so far. So a
// sample of the whole part sets a bar first.
static void find_by_selecting(search *s)
{
    const uint64_t tile = s->best->tile;
    const uint64_t length = s->end - s->begin;
    const uint64_t piece = min_u64(tile, length / SAMPLING_STEP / SAMPLING_STEP * 4);
    for (uint64_t end = s->end; length > 4 * tile && length / SAMPLING_STEP > 4 * s->k &&
                                piece > 0 && end - s->begin >= SAMPLING_STEP * piece;
         end -= SAMPLING_STEP * piece)
        offer(s, end - piece, piece);
    keep_best(s);
    if (s->count == s->k)
        offer_all(s, REACH_BAR);
    // There was no sample, or the order contradicted itself and turned too many away.
    if (s->count < s->k)
        offer_all(s, NO_BAR);

    const cpu_selector *selector = &s->best->selector;
    if (s->count > max_u64(selector->most_sorted, s->k + s->k / 4)) {
        cpu_select(selector, &s->order, s->rows, s->count, s->k - 1, s->first_row);
        s->count = s->k;
    }
    selector->sorter->sort_alone(selector->sorter, s->order.worker, s->rows, s->count,
                                 s->first_row);
}

static void find_by_inserting(search *s)
{
    const void *keys = read_keys(s, s->begin, s->end - s->begin);
    const impel_spans whole = {1, &(const uint16_t){0}, (const uint64_t[]){s->begin, s->end}, 0};
    uint32_t best[MOST_INSERTED];
    uint64_t passed[MOST_INSERTED];
    cpu_order_fit_to(&s->order, s->end - s->begin, keys);
    s->order.loops->tests->best_of_spans(s->order.captures, &whole, keys, (uint32_t)s->k, false,
                                         best);
    for (uint64_t i = 0; i < s->k; i++)
        passed[i] = best[i];
    add_candidates(s, keys, s->begin, passed, s->k);
}

// Returns false if it does not suit these keys.
static bool find_by_words(search *s)
{
    const cpu_worker *worker = s->order.worker;
    const uint64_t count = s->end - s->begin;
    if (!cpu_best_words_suit(&s->best->words, count, s->k))
        return false;
    const void *keys = read_keys(s, s->begin, count);
    uint64_t *passed = cpu_private(worker, s->best->passed);
    if (!cpu_find_best_words(&s->best->words, worker, keys, count, s->k, passed))
        return false;
    add_candidates(s, keys, s->begin, passed, s->k);
    return true;
}

// Leaves the best k keys, or all if there are fewer, in order in the room of `part`.
static void find_best(const cpu_best_keys *best, const cpu_worker *worker, uint64_t part,
                      uint64_t begin, uint64_t end, uint64_t k)
{
    search s = {.best = best,
                .begin = begin,
                .end = end,
                .k = min_u64(k, end - begin),
                .first_row = part * best->room,
                .rows = candidates_of(best, part),
                .bar = cpu_private(worker, best->bar)};
    cpu_order_bind(&s.order, &best->selector.order, worker);
    if (find_by_words(&s))
        return;
    if (cpu_can_search(s.order.loops) && s.k <= best->most_inserted &&
        end - begin <= best->longest_inserted &&
        cpu_buffer_bytes(best->keys, end - begin) <= cpu_buffer_bytes(best->keys, best->tile))
        find_by_inserting(&s);
    else
        find_by_selecting(&s);
}

static void search_part(void *context, const cpu_worker *worker, uint64_t part)
{
    const shared_search *run = context;
    const uint64_t begin = run->begin + part * run->part;
    find_best(run->best, worker, part, begin, min_u64(run->end, begin + run->part), run->k);
}

static void find_together(const cpu_best_keys *best, uint64_t begin, uint64_t end, uint64_t k)
{
    const uint64_t part = max_u64(SHORTEST_PART, divide_up(end - begin, best->parts));
    const uint64_t parts = divide_up(end - begin, part);
    shared_search run = {best, begin, end, k, part};
    cpu_job_run(best->plan, end - begin, parts, search_part, &run);
    if (parts == 1)
        return;
    const cpu_columns all = candidates_of(best, 0);
    uint64_t count = 0;
    for (uint64_t i = 0; i < parts; i++) {
        const uint64_t found = min_u64(k, min_u64(part, end - begin - i * part));
        cpu_columns_copy(cpu_columns_from(all, count), candidates_of(best, i), found);
        count += found;
    }
    best->selector.sorter->sort_together(best->selector.sorter, all, count);
}

void cpu_write_best_keys(const cpu_best_keys *best, const cpu_worker *worker, uint64_t begin,
                         uint64_t end, uint64_t k, uint64_t place)
{
    const cpu_worker writer = cpu_worker_or_caller(best->plan, worker);
    if (worker)
        find_best(best, worker, worker->index, begin, end, k);
    else
        find_together(best, begin, end, k);
    const cpu_columns found = candidates_of(best, writer.index);
    cpu_write(&writer, best->keys_out, place, k, found.keys);
    void *values = cpu_private(&writer, best->gathered);
    for (uint64_t done = 0; best->values && done < k; done += best->tile) {
        const uint64_t count = min_u64(best->tile, k - done);
        cpu_read_at(&writer, best->values, (const uint64_t *)found.values + done, count, values);
        cpu_write(&writer, best->values_out, place + done, count, values);
    }
}
