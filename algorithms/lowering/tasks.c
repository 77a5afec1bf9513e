// Hands tasks to the core, each with its version of the plugin ABI and its expansion.
#include "algorithms/lowering/tasks.h"

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/outline.h"
#include "algorithms/lowering/version.h"

#define EXPANSION(NAME, name, ...)                                              \
    static void run_expansion_##name(impel_call *call, const impel_task *task)  \
    {                                                                           \
        expand_##name(&(lowering){.call = call}, task->length, &task->as.name); \
    }
HIGH_LEVEL_TASKS(EXPANSION)
EXPANSION(RADIX_SORT, radix_sort, ~)

#define EXPANSION_ENTRY(NAME, name, ...) [IMPEL_PRIMITIVE_##NAME] = run_expansion_##name,
static task_expansion *const expansions[] = {HIGH_LEVEL_TASKS(EXPANSION_ENTRY)};

const impel_task *add_task_again(lowering *job, const impel_task *task)
{
    task_expansion *const expand =
        task_sorts_halves(task) ? run_expansion_radix_sort : expansions[task->primitive];
    return call_task(job->call, task, expand);
}

static void add_task(lowering *job, impel_task *task, const expr *views, size_t view_count)
{
    if (!call_ok(job->call))
        return;
    task->abi_minor = task_abi_minor(task, views, view_count);
    outline_add(job, (outline_item){.task = add_task_again(job, task)});
}

#define DEFINE_ADD(NAME, name, ...)                                                      \
    void add_##name##_task(lowering *job, impel_length length, impel_##name##_task task) \
    {                                                                                    \
        const impel_##name##_task *const t = &task;                                      \
        const expr views[] = {length.count, __VA_ARGS__};                                \
        impel_task whole = {.primitive = IMPEL_PRIMITIVE_##NAME, .length = length};      \
        whole.as.name = task;                                                            \
        add_task(job, &whole, views, COUNT_OF(views));                                   \
    }
ALL_TASKS(DEFINE_ADD)

void add_map(lowering *job, impel_length length, expr input, expr output)
{
    add_map_task(job, length, (impel_map_task){input, output});
}

expr materialize(lowering *job, impel_length length, expr elements)
{
    expr copy = expr_temporary(job, elements->type, length.capacity);
    add_map(job, length, elements, copy);
    return copy;
}
