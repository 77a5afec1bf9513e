// The select primitive. A worker packs a tile in its cache, and then learns where that goes.
// By then all earlier tiles have been read, so it may as well write over them.
#include "backends/cpu/evaluation/moves.h"
#include "backends/cpu/evaluation/packing.h"
#include "backends/cpu/prefetch.h"
#include "backends/cpu/primitives/primitives.h"
#include "backends/cpu/threads/job.h"
#include "backends/cpu/threads/relay.h"
#include "base/view.h"

#include <stdatomic.h>

enum {
    TILE_BYTES = 64 * 1024,
    LONE_TILE_BYTES = 4 * 1024, // a lone worker takes no turns, and overlaps reading with writing
    BLOCK_BYTES = 4 * 1024,
    SIP_BYTES = 1024,    // a block of data in no cache, between fetches of what follows
    SIP = 128,           // elements, at least, which pay for evaluating the condition
    NARROWEST_FUSED = 8, // bytes; with vectors, narrower elements are packed by flags
    SPARSE = 16,         // a tile is sparse if fewer than one element in this many is selected
    SCRATCH_PERCENT = 2,
};

typedef struct select_side {
    const cpu_program *output; // or NULL
    uint64_t capacity;
    uint64_t packed;
} select_side;

typedef struct select_job {
    cpu_job job;
    const cpu_program *input;
    const cpu_program *test;
    bool wanted;   // the result of `test` for which an element is selected
    bool can_fuse; // whether to use the predicate's own loop, which tests and packs at once
    const cpu_program *count;
    select_side selected;
    select_side rejected;
    bool in_place;
    uint32_t size;
    uint64_t tile;
    uint64_t block;
    uint64_t values;
    uint64_t flags;
} select_job;

typedef struct select_run {
    cpu_relay relay;
    const select_job *select;
    uint64_t length;
    atomic_bool is_sparse; // whether a recent tile had few elements to move
} select_run;

static select_side plan_side(select_job *select, const impel_view *output, uint64_t capacity)
{
    if (!output)
        return (select_side){0};
    return (select_side){
        .output = cpu_compile_write(&select->job.compiler, output, select->block),
        .capacity = capacity,
        .packed = cpu_reserve_private(&select->job, select->tile * select->size),
    };
}

static void plan_test(select_job *select, const impel_view *keep)
{
    cpu_compiler *compiler = &select->job.compiler;
    const bool is_negation = view_is_builtin(keep, IMPEL_BUILTIN_LOGICAL_NOT) &&
                             keep->children[0]->type->kind == IMPEL_KIND_BOOL;
    select->wanted = !is_negation;
    select->test =
        cpu_compile_read(compiler, is_negation ? keep->children[0] : keep, select->block);
    // A vector holds too few wide elements to make up for a second pass over them.
    const impel_loops *loops = cpu_unary_loops(select->test, NULL);
    select->can_fuse = loops->tests && loops->tests->select &&
                       (compiler->level == 0 || select->size >= NARROWEST_FUSED);
}

impel_status cpu_plan_select(const impel_task *task, impel_plan *plan)
{
    select_job *select = cpu_job_begin(task, plan, sizeof *select);
    if (!select)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    select->in_place = task->primitive == IMPEL_PRIMITIVE_SELECT_IN_PLACE;
    const impel_select_task *asked =
        select->in_place ? &task->as.select_in_place.select : &task->as.select;
    cpu_job *job = &select->job;
    const uint64_t capacity = task->length.capacity;
    select->size = asked->input->type->size;
    select->block = cpu_tile(BLOCK_BYTES, select->size, capacity);
    select->input = cpu_compile_read(&job->compiler, asked->input, select->block);
    plan_test(select, asked->keep);
    select->tile = cpu_tile(job->workers > 1 || select->can_fuse ? TILE_BYTES : LONE_TILE_BYTES,
                            (uint64_t)select->size * (asked->rejected ? 2 : 1), capacity);
    select->block = min_u64(select->block, select->tile);
    select->count = cpu_compile_write(&job->compiler, asked->count, 1);
    select->selected = plan_side(select, asked->selected, asked->selected_capacity);
    select->rejected = plan_side(select, asked->rejected, asked->rejected_capacity);
    select->values = cpu_reserve_private(job, cpu_buffer_bytes(select->input, select->block));
    select->flags = cpu_reserve_private(job, select->block);
    if (asked->selected_capacity < capacity ||
        (asked->rejected && asked->rejected_capacity < capacity))
        plan->may_fault = true;
    cpu_limit_workers(job, divide_up(capacity, select->tile));
    cpu_limit_memory(job, capacity, select->size, SCRATCH_PERCENT);
    return cpu_job_finish(job);
}

// Where to pack one side of a tile of `length` elements. A lone worker already knows that they go
// to element `start` of the output, and packs them straight there if that writes nothing past them.
// That is safe in place too: elements only move towards the front, so none that is still to be read
// gets another value.
static char *packing_place(const select_job *select, const cpu_worker *worker,
                           const select_side *side, uint64_t start, uint64_t length)
{
    if (!side->output)
        return NULL;
    void *buffer = cpu_private(worker, side->packed);
    const bool goes_straight = select->job.workers == 1 && start + length <= side->capacity &&
                               (select->can_fuse || cpu_compresses_exactly(worker, select->size));
    return goes_straight ? cpu_destination(side->output, start, buffer) : buffer;
}

static void write_side(const select_run *run, const cpu_worker *worker, const select_side *side,
                       const void *packed, uint64_t start, uint64_t count)
{
    // In place, the memory that is written has often just been read, and is still in the cache.
    const bool was_read = run->select->in_place && side == &run->select->selected;
    if (start + count <= side->capacity && !was_read && run->select->job.workers > 1 &&
        cpu_uncached(side->output, min_u64(run->length, side->capacity), start)) {
        cpu_stream(cpu_destination(side->output, start, NULL), packed, count * run->select->size);
        cpu_stream_fence();
    } else {
        cpu_write_within(worker, side->output, side->capacity, start, count, packed);
    }
}

// One worker's tile.
typedef struct packing {
    const select_run *run;
    const cpu_worker *worker;
    uint64_t start;
    uint64_t length;
    uint64_t known; // how many elements before it are selected, if the worker is alone
    char *selected;
    char *rejected; // NULL if they are dropped
} packing;

// A lone worker knows where in the output it is: at element `next`. It fetches as many elements as
// it has just packed, a block further on, so that writing there will not have to wait.
static void fetch_output(const select_run *run, const select_side *side, uint64_t next,
                         uint64_t count)
{
    const char *ahead = cpu_uncached(side->output, run->length, next + run->select->block);
    if (ahead && run->select->job.workers == 1)
        cpu_prefetch(ahead, count * run->select->size);
}

// Tests a short block of elements, and then packs it. Returns how many of the tile are selected.
static uint64_t pack_by_flags(const packing *tile)
{
    const select_run *run = tile->run;
    const select_job *select = run->select;
    const cpu_worker *worker = tile->worker;
    const uint32_t size = select->size;
    bool *flags = cpu_private(worker, select->flags);
    // The workers take the tiles in rotation, so this worker's next tile is `workers` further on.
    // A lone worker goes straight on to the next block.
    const uint64_t lead =
        select->job.workers > 1 ? select->job.workers * select->tile : select->block;
    const char *ahead = cpu_uncached(select->input, run->length, tile->start + lead);
    const uint64_t block = ahead
                               ? cpu_tile(cpu_sip_length(max_u64(SIP_BYTES, SIP * (uint64_t)size)),
                                          size, select->block)
                               : select->block;
    uint64_t kept = 0;
    for (uint64_t done = 0; done < tile->length; done += block) {
        const uint64_t count = min_u64(block, tile->length - done);
        if (ahead)
            cpu_prefetch((const void *)((uintptr_t)ahead + done * size), count * size);
        const void *values = cpu_read(worker, select->input, tile->start + done, count,
                                      cpu_private(worker, select->values));
        cpu_evaluate(worker, select->test, tile->start + done, count, values, NULL, flags);
        // The rejected come first, since packing the others may write over them.
        if (tile->rejected) {
            const uint64_t failed =
                cpu_compress(worker, size, count, tile->rejected + (done - kept) * size, values,
                             flags, !select->wanted);
            fetch_output(run, &select->rejected, tile->start - tile->known + done - kept, failed);
        }
        const uint64_t passed = cpu_compress(worker, size, count, tile->selected + kept * size,
                                             values, flags, select->wanted);
        fetch_output(run, &select->selected, tile->known + kept, passed);
        kept += passed;
    }
    return kept;
}

// The same with the predicate's own loop, which tests and packs at once. On plain memory it needs
// neither short blocks nor prefetching.
static uint64_t pack_fused(const packing *tile)
{
    const select_job *select = tile->run->select;
    const void *captures[IMPEL_MAX_PARAMETERS];
    const impel_test_loops *loops = cpu_unary_loops(select->test, captures)->tests;
    const uint64_t block = cpu_buffer_bytes(select->input, 1) > 0 ? select->block : select->tile;
    uint64_t kept = 0;
    for (uint64_t done = 0; done < tile->length; done += block) {
        const uint64_t count = min_u64(block, tile->length - done);
        const void *values = cpu_read(tile->worker, select->input, tile->start + done, count,
                                      cpu_private(tile->worker, select->values));
        char *selected = tile->selected + kept * select->size;
        char *rejected = tile->rejected ? tile->rejected + (done - kept) * select->size : NULL;
        kept += select->wanted ? loops->select(captures, count, values, selected, rejected)
                               : count - loops->select(captures, count, values, rejected, selected);
    }
    return kept;
}

// The predicate's loop writes every element, while flags let the packing skip those that are
// dropped. So flags are quicker for structs if nearly all are dropped.
static uint64_t pack(select_run *run, const packing *tile)
{
    const select_job *select = run->select;
    if (!select->can_fuse)
        return pack_by_flags(tile);
    const bool was_sparse = atomic_load_explicit(&run->is_sparse, memory_order_relaxed);
    const uint64_t kept = was_sparse ? pack_by_flags(tile) : pack_fused(tile);
    const bool is_sparse = kept * SPARSE < tile->length && !tile->rejected &&
                           select->size > sizeof(uint64_t) &&
                           cpu_compresses_exactly(tile->worker, select->size);
    if (is_sparse != was_sparse)
        atomic_store_explicit(&run->is_sparse, is_sparse, memory_order_relaxed);
    return kept;
}

static void select_tile(void *context, const cpu_worker *worker, uint64_t tile)
{
    select_run *run = context;
    const select_job *select = run->select;
    const uint64_t start = tile * select->tile;
    const uint64_t length = min_u64(select->tile, run->length - start);
    const uint64_t known = select->job.workers == 1 ? run->relay.count : 0;
    char *selected = packing_place(select, worker, &select->selected, known, length);
    char *rejected = packing_place(select, worker, &select->rejected, start - known, length);
    const uint64_t kept =
        pack(run, &(packing){run, worker, start, length, known, selected, rejected});

    uint64_t before = known;
    if (select->job.workers > 1)
        before = cpu_relay_add(&run->relay, tile, kept);
    else
        run->relay.count += kept;
    // If nothing has been dropped yet, nothing moves. Only then would the last element be written,
    // which the next tile may be reading.
    if (select->in_place && before + kept == start + length)
        return;
    write_side(run, worker, &select->selected, selected, before, kept);
    if (select->rejected.output)
        write_side(run, worker, &select->rejected, rejected, start - before, length - kept);
}

impel_status cpu_run_select(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const select_job *select = plan->state;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    select_run run = {.select = select,
                      .length = cpu_length(&caller, task->length, select->job.count)};
    cpu_job_run(plan, run.length, divide_up(run.length, select->tile), select_tile, &run);
    cpu_write(&caller, select->count, 0, 1, &run.relay.count);
    return IMPEL_OK;
}

impel_status cpu_plan_select_in_place(const impel_task *task, impel_plan *plan)
{
    return cpu_plan_select(task, plan);
}

impel_status cpu_run_select_in_place(const impel_task *task, const impel_plan *plan, void *queue)
{
    return cpu_run_select(task, plan, queue);
}
