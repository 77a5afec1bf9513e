// Sums and scans down the columns of a matrix, which is read row after row.
//
// The matrix is cut into bands of columns that fit the cache. If those are too few for the workers,
// it is also cut into strips of rows. A scan then totals the strips first, to learn where each
// starts from.
#include "backends/cpu/evaluation/moves.h"
#include "backends/cpu/primitives/combiner.h"
#include "backends/cpu/primitives/primitives.h"

#include <string.h>

enum {
    TILE_BYTES = 8 * 1024,
    WIDE_BYTES = 256, // a row of this size is worth a call of its own
    FEWEST_WIDE = 16, // columns that make such a row, for an operator without loops
    VECTOR_BYTES = 32,
    // Scans of floats make two passes over the rows in hand. With this few, memory does not go
    // idle.
    SIP_BYTES = 1024,
    MIN_PART = 1 << 15,
    MIN_STRIP = 64, // rows
    PARTS_PER_WORKER = 4,
    // Floats are totalled in groups of about this many rows, and each group's totals then added to
    // the earlier ones. Otherwise a large total would lose each small term, and stop growing.
    FLOAT_GROUP = 1 << 14,
};

typedef struct columns_job {
    cpu_job job;
    const cpu_program *input;
    const cpu_program *initial;
    const cpu_program *output;
    cpu_combiner_plan combiner;
    bool commutes;
    bool is_number;
    uint64_t columns;
    uint64_t band; // columns in a band
    uint64_t bands;
    uint64_t step; // rows that are read at a time; 1 if there are several bands
    uint64_t group;
    uint64_t max_strips;
    uint64_t strip_totals; // a row for each strip
    uint64_t buffer;
    uint64_t running; // a row, and then `step` more
    uint64_t carried; // `step` copies of a row
} columns_job;

typedef struct columns_run {
    const columns_job *job;
    uint64_t rows;
    uint64_t strip; // rows in a strip
    uint64_t strips;
    char *strip_totals;
    cpu_element initial;
} columns_run;

// One band of one strip.
typedef struct part {
    const columns_run *run;
    cpu_combiner combiner;
    uint64_t strip;
    uint64_t first_row;
    uint64_t end_row;
    uint64_t first_column;
    uint64_t width;
    uint64_t row_bytes;
    char *running;
    char *carried;
} part;

// The least and the greatest of floats are left out, since of two zeros they give the first.
static bool commutes(const impel_view *combine)
{
    return combine->kind == IMPEL_VIEW_BUILTIN &&
           (!type_is_float(combine->type) ||
            (combine->as.builtin != IMPEL_BUILTIN_MIN && combine->as.builtin != IMPEL_BUILTIN_MAX));
}

static void plan_parts(columns_job *job, uint64_t capacity, bool takes_sips)
{
    const uint64_t size = job->combiner.size;
    const uint64_t rows = capacity / job->columns;
    const uint64_t tile = cpu_tile(TILE_BYTES, size, capacity);
    job->band = min_u64(job->columns, tile);
    job->bands = divide_up(job->columns, job->band);
    job->step =
        takes_sips ? max_u64(1, min_u64(tile, SIP_BYTES / size) / job->band) : tile / job->band;
    job->group =
        job->combiner.rounds ? divide_up(FLOAT_GROUP, job->step) * job->step : UINT64_MAX / 2;
    cpu_limit_workers(&job->job, capacity / MIN_PART);
    const uint64_t workers = job->job.workers;
    const uint64_t wanted = job->bands >= workers ? 1 : PARTS_PER_WORKER * workers / job->bands;
    job->max_strips = max_u64(1, min_u64(wanted, rows / MIN_STRIP));
    cpu_limit_workers(&job->job, job->max_strips * job->bands);
}

static impel_status plan_columns(const impel_task *task, impel_plan *plan,
                                 const impel_column_task *asked)
{
    const impel_type *type = asked->input->type;
    if (task->reproducible && type_holds_float(type))
        return IMPEL_DECLINED;
    columns_job *columns = cpu_job_begin(task, plan, sizeof *columns);
    if (!columns)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    cpu_job *job = &columns->job;
    const uint64_t capacity = task->length.capacity;
    columns->combiner = cpu_plan_combiner(job, asked->combine, false, capacity);
    if (!columns->combiner.loops.map && asked->columns < FEWEST_WIDE)
        return cpu_job_decline(job);
    columns->commutes = commutes(asked->combine);
    columns->is_number = type_is_number(type);
    columns->columns = asked->columns;
    plan_parts(columns, capacity,
               task->primitive == IMPEL_PRIMITIVE_COLUMN_SCAN && columns->combiner.rounds &&
                   asked->input->kind == IMPEL_VIEW_MEMORY &&
                   asked->output->kind == IMPEL_VIEW_MEMORY);
    const uint64_t tile = columns->step * columns->band;
    columns->input = cpu_compile_read(&job->compiler, asked->input, tile);
    columns->initial = cpu_compile_read(&job->compiler, asked->initial, 1);
    columns->output = cpu_compile_write(&job->compiler, asked->output, tile);
    columns->strip_totals = cpu_reserve_shared(
        job, columns->max_strips > 1 ? columns->max_strips * asked->columns * type->size : 0);
    columns->buffer = cpu_reserve_private(job, tile * type->size);
    columns->running = cpu_reserve_private(job, (tile + columns->band) * type->size);
    columns->carried = cpu_reserve_private(job, tile * type->size);
    return cpu_job_finish(job);
}

impel_status cpu_plan_column_reduce(const impel_task *task, impel_plan *plan)
{
    return plan_columns(task, plan, &task->as.column_reduce);
}

impel_status cpu_plan_column_scan(const impel_task *task, impel_plan *plan)
{
    return plan_columns(task, plan, &task->as.column_scan);
}

static void open_part(part *p, const columns_run *run, const cpu_worker *worker, uint64_t index)
{
    const columns_job *job = run->job;
    p->run = run;
    cpu_combiner_bind(&p->combiner, &job->combiner, worker);
    p->strip = index / job->bands;
    p->first_row = p->strip * run->strip;
    p->end_row = min_u64(run->rows, p->first_row + run->strip);
    p->first_column = index % job->bands * job->band;
    p->width = min_u64(job->band, job->columns - p->first_column);
    p->row_bytes = p->width * job->combiner.size;
    p->running = cpu_private(worker, job->running);
    p->carried = cpu_private(worker, job->carried);
}

static uint64_t index_of(const part *p, uint64_t row)
{
    return row * p->run->job->columns + p->first_column;
}

static const char *read_rows(const part *p, uint64_t row, uint64_t count)
{
    const cpu_worker *worker = p->combiner.worker;
    return cpu_read(worker, p->run->job->input, index_of(p, row), count * p->width,
                    cpu_private(worker, p->run->job->buffer));
}

static char *strip_total(const part *p, uint64_t strip)
{
    return p->run->strip_totals + index_of(p, strip) * p->combiner.plan->size;
}

static bool is_wide(const part *p)
{
    return p->row_bytes >= WIDE_BYTES || !p->combiner.loops->map;
}

// Each of `count` rows of `totals` becomes the row above it combined with that row of `input`. The
// row above the first is `above`.
static void accumulate(const part *p, const char *above, const char *input, uint64_t count,
                       char *totals)
{
    const uint64_t bytes = p->row_bytes;
    if (count == 0)
        return;
    if (p->width == 1 && p->combiner.loops->scan) {
        cpu_element total;
        memcpy(&total, above, bytes);
        p->combiner.loops->scan(p->combiner.captures, count, input, totals, &total, false);
        return;
    }
    cpu_combine(&p->combiner, p->width, above, input, totals);
    // A loop over numbers goes in order, so it can read results that it has just written. But a
    // vector that lies across two which were just written has to wait for them. A loop over structs
    // cannot be relied on for this: gcc 12 vectorises some without checking for overlap.
    const bool straddles = bytes > VECTOR_BYTES && bytes % VECTOR_BYTES != 0;
    const uint64_t at_a_time = is_wide(p) || straddles || !p->run->job->is_number ? 1 : count - 1;
    for (uint64_t row = 1; row < count; row += at_a_time)
        cpu_combine(&p->combiner, at_a_time * p->width, totals + (row - 1) * bytes,
                    input + row * bytes, totals + row * bytes);
}

// Adds the last half of the rows to the first until one is left, with a vector loop each time.
static const char *fold_by_halves(const part *p, const char *rows, uint64_t count)
{
    char *sums = p->running + p->row_bytes;
    for (; count > 1; count -= count / 2, rows = sums) {
        const uint64_t pairs = count / 2;
        cpu_combine(&p->combiner, pairs * p->width, rows, rows + (count - pairs) * p->row_bytes,
                    sums);
        if (count % 2 == 1 && rows != sums)
            memcpy(sums + pairs * p->row_bytes, rows + pairs * p->row_bytes, p->row_bytes);
    }
    return rows;
}

// Combines `count` rows into the first row of `running`.
static void add_rows(const part *p, const char *rows, uint64_t count)
{
    if (count == 0)
        return;
    if (is_wide(p)) {
        for (uint64_t row = 0; row < count; row++)
            cpu_combine(&p->combiner, p->width, p->running, rows + row * p->row_bytes, p->running);
    } else if (p->run->job->commutes) {
        cpu_combine(&p->combiner, p->width, p->running, fold_by_halves(p, rows, count), p->running);
    } else {
        accumulate(p, p->running, rows, count, p->running + p->row_bytes);
        memcpy(p->running, p->running + count * p->row_bytes, p->row_bytes);
    }
}

// Adds `totals` to the first row of `carried`, or starts that row with them.
static void carry(const part *p, const char *totals, bool has_carried)
{
    if (has_carried)
        cpu_combine(&p->combiner, p->width, p->carried, totals, p->carried);
    else
        memcpy(p->carried, totals, p->row_bytes);
}

static void carry_all_rows(const part *p, bool has_carried)
{
    const columns_job *job = p->run->job;
    for (uint64_t first = p->first_row; first < p->end_row; first += job->group) {
        const uint64_t end = min_u64(p->end_row, first + job->group);
        for (uint64_t row = first; row < end; row += job->step) {
            const uint64_t count = min_u64(job->step, end - row);
            const char *rows = read_rows(p, row, count);
            const uint64_t copied = row == first;
            memcpy(p->running, rows, copied * p->row_bytes);
            add_rows(p, rows + copied * p->row_bytes, count - copied);
        }
        carry(p, p->running, has_carried || first > p->first_row);
    }
}

static void total_strip(void *context, const cpu_worker *worker, uint64_t index)
{
    part p;
    open_part(&p, context, worker, index);
    carry_all_rows(&p, false);
    memcpy(strip_total(&p, p.strip), p.carried, p.row_bytes);
}

// Carries the initial value, and the totals of the first `strips`. Says whether there was any.
static bool carry_strips(const part *p, uint64_t strips)
{
    const bool has_initial = p->run->job->initial != NULL;
    if (has_initial)
        cpu_fill(p->combiner.plan->size, p->width, p->carried, &p->run->initial);
    for (uint64_t strip = 0; strip < strips; strip++)
        carry(p, strip_total(p, strip), has_initial || strip > 0);
    return has_initial || strips > 0;
}

static void reduce_band(void *context, const cpu_worker *worker, uint64_t band)
{
    const columns_run *run = context;
    part p;
    open_part(&p, run, worker, band);
    const bool has_carried = carry_strips(&p, run->strips > 1 ? run->strips : 0);
    if (run->strips == 1)
        carry_all_rows(&p, has_carried);
    if (!has_carried && run->rows == 0)
        memset(p.carried, 0, p.row_bytes);
    cpu_write(worker, run->job->output, p.first_column, p.width, p.carried);
}

// Scans the rows from `first` to `end` - 1, from the first row of `running` if `has_above`. That
// row is left with their last totals. With `adds_carried`, `carried` is added to what is written.
static void scan_rows(const part *p, uint64_t first, uint64_t end, bool has_above,
                      bool adds_carried)
{
    const columns_job *job = p->run->job;
    const cpu_worker *worker = p->combiner.worker;
    const uint64_t bytes = p->row_bytes;
    const bool is_exclusive = job->initial != NULL;
    for (uint64_t row = first; row < end; row += job->step, has_above = true) {
        const uint64_t count = min_u64(job->step, end - row);
        const char *input = read_rows(p, row, count);
        char *target =
            cpu_destination(job->output, index_of(p, row), cpu_private(worker, job->buffer));
        char *totals = is_exclusive || adds_carried ? p->running + bytes : target;
        if (has_above) {
            accumulate(p, p->running, input, count, totals);
        } else {
            memmove(totals, input, bytes);
            accumulate(p, totals, input + bytes, count - 1, totals + bytes);
        }
        const char *results = is_exclusive ? p->running : totals;
        if (adds_carried) {
            const uint64_t bare = is_exclusive && !has_above; // the first row has nothing above it
            memcpy(target, p->carried, bare * bytes);
            cpu_combine(&p->combiner, (count - bare) * p->width, p->carried, results + bare * bytes,
                        target + bare * bytes);
            results = target;
        }
        cpu_write(worker, job->output, index_of(p, row), count * p->width, results);
        memcpy(p->running, totals + (count - 1) * bytes, bytes);
    }
}

static void scan_part(void *context, const cpu_worker *worker, uint64_t index)
{
    const columns_run *run = context;
    const columns_job *job = run->job;
    part p;
    open_part(&p, run, worker, index);
    const bool has_carried = carry_strips(&p, p.strip);
    for (uint64_t first = p.first_row; first < p.end_row; first += job->group) {
        const bool adds_carried = job->combiner.rounds && first > 0;
        if (adds_carried)
            cpu_fill((uint32_t)p.row_bytes, job->step - 1, p.carried + p.row_bytes, p.carried);
        else if (has_carried)
            memcpy(p.running, p.carried, p.row_bytes);
        scan_rows(&p, first, min_u64(p.end_row, first + job->group), has_carried && !adds_carried,
                  adds_carried);
        carry(&p, p.running, adds_carried);
    }
}

static void open_run(columns_run *run, const impel_task *task, const impel_plan *plan)
{
    const columns_job *job = plan->state;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    run->job = job;
    run->rows = cpu_length(&caller, task->length, job->job.count) / job->columns;
    run->strip = max_u64(MIN_STRIP, divide_up(run->rows, job->max_strips));
    run->strips = max_u64(1, divide_up(run->rows, run->strip));
    run->strip_totals = cpu_shared(plan, job->strip_totals);
    if (job->initial)
        cpu_evaluate(&caller, job->initial, 0, 1, NULL, NULL, &run->initial);
}

impel_status cpu_run_column_reduce(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    columns_run run;
    open_run(&run, task, plan);
    const uint64_t elements = run.rows * run.job->columns;
    if (run.strips > 1)
        cpu_job_run(plan, elements, run.strips * run.job->bands, total_strip, &run);
    cpu_job_run(plan, run.strips > 1 ? 0 : elements, run.job->bands, reduce_band, &run);
    return IMPEL_OK;
}

impel_status cpu_run_column_scan(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    columns_run run;
    open_run(&run, task, plan);
    const uint64_t elements = run.rows * run.job->columns;
    cpu_job_run(plan, elements, (run.strips - 1) * run.job->bands, total_strip, &run);
    cpu_job_run(plan, elements, run.strips * run.job->bands, scan_part, &run);
    return IMPEL_OK;
}
