// The first k keys, where k is small. A worker reads its part of the keys once, and keeps as
// candidates those that beat its k-th best so far. When the candidates fill their room, it sorts
// them and keeps k. They stay in the order of their indices among equals, so the result is stable.
#include "backends/cpu/evaluation/flags.h"
#include "backends/cpu/evaluation/moves.h"
#include "backends/cpu/primitives/primitives.h"
#include "backends/cpu/sorting/order.h"
#include "backends/cpu/sorting/sorter.h"

enum {
    TILE_BYTES = 4 * 1024,
    SHORTEST_PART = 1 << 16,
    KEYS_PER_RESULT = 64, // with fewer in a part, sorting the candidates costs too much
    SAMPLING_STEP = 32,   // in tiles
};

typedef struct top_job {
    cpu_job job;
    const cpu_program *keys;
    const cpu_program *values;
    const cpu_program *k;
    const cpu_program *keys_out;
    const cpu_program *values_out;
    cpu_order_plan order;
    const cpu_sorter *sorter;
    uint64_t tile;
    uint64_t parts;
    uint64_t room;       // for one part's candidates
    uint64_t candidates; // keys, with their indices as values
    uint64_t copies;     // a tile of the bar
    uint64_t buffer;
    uint64_t flags;
} top_job;

typedef struct top_run {
    const top_job *top;
    uint64_t length;
    uint64_t k;
    uint64_t part;
    cpu_columns candidates;
} top_run;

// What a key must do to become a candidate.
typedef enum bar_kind {
    NO_BAR,
    REACH_BAR, // at least k keys of the part are known to reach it, but they may be still to come
    BEAT_BAR,  // k earlier keys have reached it
} bar_kind;

typedef struct search {
    const top_run *run;
    cpu_order order;
    uint64_t first_row; // of this part's room
    cpu_columns rows;
    uint64_t count;
    bar_kind kind;
    char *bar;
} search;

static cpu_columns candidate_columns(const top_job *top)
{
    return (cpu_columns){.key_size = top->order.size, .value_size = sizeof(uint64_t)};
}

impel_status cpu_plan_top_k(const impel_task *task, impel_plan *plan)
{
    const impel_top_k_task *asked = &task->as.top_k;
    const uint64_t capacity = task->length.capacity;
    const uint64_t parts = cpu_max(1, cpu_min(plan->info->compute_units, capacity / SHORTEST_PART));
    if (asked->k.capacity > cpu_max(capacity, SHORTEST_PART) / parts / KEYS_PER_RESULT)
        return IMPEL_DECLINED;
    top_job *top = cpu_job_begin(task, plan, sizeof *top);
    if (!top)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    cpu_job *job = &top->job;
    const uint32_t size = asked->keys->type->size;
    top->tile = cpu_tile(TILE_BYTES, size, capacity);
    top->parts = parts;
    top->room = 2 * asked->k.capacity + top->tile;
    top->keys = cpu_compile_read(&job->compiler, asked->keys, top->tile);
    top->values = cpu_compile_read(&job->compiler, asked->values, 1);
    top->k = cpu_job_count(job, asked->k);
    top->keys_out = cpu_compile_write(&job->compiler, asked->keys_out, asked->k.capacity);
    top->values_out = cpu_compile_write(&job->compiler, asked->values_out, 1);
    top->order = cpu_plan_comparisons(job, asked->order.less, size, top->tile);
    top->candidates =
        cpu_reserve_shared(job, cpu_columns_bytes(candidate_columns(top), parts * top->room));
    top->copies = cpu_reserve_private(job, top->tile * size);
    top->buffer = cpu_reserve_private(job, cpu_buffer_bytes(top->keys, top->tile));
    top->flags = cpu_reserve_private(job, top->tile);
    cpu_limit_workers(job, parts);
    const cpu_sort_request request = {asked->keys->type, sizeof(uint64_t), asked->order,
                                      parts * top->room, capacity};
    top->sorter = cpu_plan_sorter(job, &request);
    return cpu_job_finish(job);
}

// Keeps the best k candidates, in order, and raises the bar to the last of them.
static void keep_best(search *s)
{
    const top_job *top = s->run->top;
    const uint64_t k = s->run->k;
    top->sorter->sort_alone(top->sorter, s->order.worker, s->rows, s->count, s->first_row);
    if (s->count < k)
        return;
    s->count = k;
    s->kind = BEAT_BAR;
    const uint32_t size = s->rows.key_size;
    cpu_copy_pitched(size, top->tile, s->bar, size, cpu_columns_from(s->rows, k - 1).keys, 0);
}

static void offer_tile(search *s, uint64_t start, uint64_t count)
{
    const top_job *top = s->run->top;
    const cpu_worker *worker = s->order.worker;
    const uint32_t size = s->rows.key_size;
    const void *keys = cpu_read(worker, top->keys, start, count, cpu_private(worker, top->buffer));
    // Copies of the bar cannot beat it, and memcmp tells sooner than any comparison.
    if (s->kind == BEAT_BAR && memcmp(keys, s->bar, count * size) == 0)
        return;

    bool *flags = cpu_private(worker, top->flags);
    const bool passes = s->kind != REACH_BAR; // what a flag is if its key passes
    if (s->kind == NO_BAR)
        memset(flags, passes, count);
    else
        cpu_order_compare(&s->order, count, passes ? keys : s->bar, passes ? s->bar : keys, flags);
    if (!memchr(flags, passes, count))
        return;

    const cpu_columns added = cpu_columns_from(s->rows, s->count);
    uint64_t *indices = (uint64_t *)added.values;
    cpu_compress(worker->level, size, count, added.keys, keys, flags, passes);
    count = cpu_indices_where(worker->level, count, indices, flags, passes);
    for (uint64_t i = 0; i < count; i++)
        indices[i] += start;
    s->count += count;
    if (s->count >= 2 * s->run->k)
        keep_best(s);
}

// Starts afresh, and looks at every `step`-th tile.
static void search_tiles(search *s, uint64_t begin, uint64_t end, uint64_t step, bar_kind kind)
{
    const uint64_t tile = s->run->top->tile;
    s->count = 0;
    s->kind = kind;
    for (uint64_t start = begin; start < end; start += step * tile)
        offer_tile(s, start, cpu_min(tile, end - start));
    keep_best(s);
}

// Where the keys get better and better, as in sorted input, each would beat the bar so far. So a
// sample of the whole part sets a bar first.
static void search_part(void *context, const cpu_worker *worker, uint64_t part)
{
    const top_run *run = context;
    const top_job *top = run->top;
    const uint64_t begin = part * run->part;
    const uint64_t end = cpu_min(run->length, begin + run->part);
    search s = {.run = run, .first_row = part * top->room, .bar = cpu_private(worker, top->copies)};
    s.rows = cpu_columns_from(run->candidates, s.first_row);
    cpu_order_bind(&s.order, &top->order, worker);
    if (end - begin > SAMPLING_STEP * top->tile)
        search_tiles(&s, begin, end, SAMPLING_STEP, NO_BAR);
    if (s.count == run->k)
        search_tiles(&s, begin, end, 1, REACH_BAR);
    // There was no sample, or the order contradicted itself and turned too many away.
    if (s.count < run->k)
        search_tiles(&s, begin, end, 1, NO_BAR);
}

impel_status cpu_run_top_k(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const top_job *top = plan->state;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    top_run run = {.top = top,
                   .length = cpu_length(&caller, task->length, top->job.count),
                   .candidates = cpu_columns_in(candidate_columns(top), top->parts * top->room,
                                                cpu_shared(plan, top->candidates))};
    run.k = cpu_min(run.length, cpu_length(&caller, task->as.top_k.k, top->k));
    if (run.k == 0)
        return IMPEL_OK;
    run.part = cpu_divide_up(run.length, top->parts);
    const uint64_t parts = cpu_divide_up(run.length, run.part);
    cpu_job_run(plan, run.length, parts, search_part, &run);

    uint64_t count = 0;
    for (uint64_t part = 0; part < parts; part++) {
        const uint64_t found = cpu_min(run.k, cpu_min(run.part, run.length - part * run.part));
        const cpu_columns to = cpu_columns_from(run.candidates, count);
        cpu_columns_copy(to, cpu_columns_from(run.candidates, part * top->room), found);
        count += found;
    }
    top->sorter->sort_together(top->sorter, run.candidates, count);
    cpu_write(&caller, top->keys_out, 0, run.k, run.candidates.keys);
    for (uint64_t i = 0; top->values && i < run.k; i++) {
        cpu_element value;
        const uint64_t index = ((const uint64_t *)run.candidates.values)[i];
        cpu_write(&caller, top->values_out, i, 1, cpu_read(&caller, top->values, index, 1, &value));
    }
    return IMPEL_OK;
}
