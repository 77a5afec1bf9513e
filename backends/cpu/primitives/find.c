// The find primitive. Tiles start in order, and a worker stops at the first that is past a match.
#include "backends/cpu/primitives/primitives.h"
#include "backends/cpu/threads/job.h"

#include <stdatomic.h>
#include <string.h>

enum {
    TILE = 2048,
    SPAN = 16 * TILE,
    FIRST_ROUND = 1 << 16, // elements; each later round doubles what has been searched
};

typedef struct find_job {
    cpu_job job;
    const cpu_program *found;
    const cpu_program *index;
    uint64_t buffer;
} find_job;

typedef struct find_run {
    const find_job *find;
    uint64_t begin; // of this round
    uint64_t end;
    _Atomic uint64_t first;
} find_run;

impel_status cpu_plan_find(const impel_task *task, impel_plan *plan)
{
    find_job *find = cpu_job_begin(task, plan, sizeof *find);
    if (!find)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    const uint64_t capacity = task->length.capacity;
    find->found = cpu_compile_read(&find->job.compiler, task->as.find.found, capacity);
    find->index = cpu_compile_write(&find->job.compiler, task->as.find.index, 1);
    find->buffer = cpu_reserve_private(&find->job, min_u64(TILE, capacity));
    cpu_limit_workers(&find->job, capacity / SPAN);
    return cpu_job_finish(&find->job);
}

static void search_span(void *context, const cpu_worker *worker, uint64_t span)
{
    find_run *run = context;
    const uint64_t begin = run->begin + span * SPAN;
    const uint64_t end = min_u64(run->end, begin + SPAN);
    for (uint64_t start = begin; start < end && start < run->first; start += TILE) {
        const uint64_t count = min_u64(TILE, end - start);
        const bool *flags = cpu_read(worker, run->find->found, start, count,
                                     cpu_private(worker, run->find->buffer));
        const bool *match = memchr(flags, true, count);
        if (!match)
            continue;
        const uint64_t index = start + (uint64_t)(match - flags);
        uint64_t first = run->first;
        while (index < first && !atomic_compare_exchange_weak(&run->first, &first, index)) {
        }
    }
}

impel_status cpu_run_find(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const find_job *find = plan->state;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    const uint64_t length = cpu_length(&caller, task->length, find->job.count);
    find_run run = {.find = find, .first = length};
    // Rounds keep an early match from paying for the claiming of every later span.
    for (; run.begin < run.first; run.begin = run.end) {
        const uint64_t count = min_u64(length - run.begin, max_u64(FIRST_ROUND, run.begin));
        run.end = run.begin + count;
        cpu_job_run(plan, count, divide_up(count, SPAN), search_span, &run);
    }
    cpu_write(&caller, find->index, 0, 1, &(uint64_t){run.first});
    return IMPEL_OK;
}
