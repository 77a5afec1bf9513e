// Beginning and ending a lowering, and adding its tasks.
#include "algorithms/lowering/lowering.h"

#include "algorithms/lowering/expression.h"

lowering *lowering_begin(const char *name, const impel_policy *policy)
{
    // A call that has failed allocates nothing, and needs no more state than itself.
    static _Thread_local lowering failed;

    impel_call *call = call_begin(name, policy);
    lowering *job = call_allocate(call, sizeof(*job));
    if (!job)
        job = &failed;
    job->call = call;
    return job;
}

impel_status lowering_finish(lowering *job)
{
    return call_finish(job->call);
}

bool lowering_check(lowering *job, const char *argument, impel_status status)
{
    if (status != IMPEL_OK)
        call_fail(job->call, status, "`%s`: %s", argument, impel_error());
    return call_ok(job->call);
}

void add_task(lowering *job, const impel_task *task)
{
    call_task(job->call, task);
}

void add_map(lowering *job, impel_length length, expr input, expr output)
{
    add_task(job, &(impel_task){.primitive = IMPEL_PRIMITIVE_MAP,
                                .length = length,
                                .as.map = {input, output}});
}

void add_reduce(lowering *job, impel_length length, impel_reduce_task reduce)
{
    add_task(job, &(impel_task){
                      .primitive = IMPEL_PRIMITIVE_REDUCE, .length = length, .as.reduce = reduce});
}

void add_scan(lowering *job, impel_length length, impel_scan_task scan)
{
    add_task(job,
             &(impel_task){.primitive = IMPEL_PRIMITIVE_SCAN, .length = length, .as.scan = scan});
}

void add_select(lowering *job, impel_length length, impel_select_task select)
{
    add_task(job, &(impel_task){
                      .primitive = IMPEL_PRIMITIVE_SELECT, .length = length, .as.select = select});
}

void add_reduce_by_key(lowering *job, impel_length length, impel_reduce_by_key_task runs)
{
    add_task(job, &(impel_task){.primitive = IMPEL_PRIMITIVE_REDUCE_BY_KEY,
                                .length = length,
                                .as.reduce_by_key = runs});
}

void add_find(lowering *job, impel_length length, expr found, expr index)
{
    add_task(job, &(impel_task){.primitive = IMPEL_PRIMITIVE_FIND,
                                .length = length,
                                .as.find = {found, index}});
}

void add_histogram(lowering *job, impel_length length, impel_histogram_task histogram)
{
    add_task(job, &(impel_task){.primitive = IMPEL_PRIMITIVE_HISTOGRAM,
                                .length = length,
                                .as.histogram = histogram});
}

expr materialize(lowering *job, impel_length length, expr elements)
{
    expr copy = expr_temporary(job, elements->type, length.capacity);
    add_map(job, length, elements, copy);
    return copy;
}
