// Begins and ends a lowering, and connects it to chunked work and to the notes for kernel packs.
#include "algorithms/lowering/lowering.h"

#include "algorithms/chunks/chunks.h"
#include "algorithms/notes/notes.h"

lowering *lowering_begin(const char *name, const impel_policy *policy)
{
    // A failed call cannot allocate its lowering. It needs only the `call` member, so this one will
    // do.
    static _Thread_local lowering failed;

    impel_call *call = call_begin(name, policy);
    lowering *job = call_allocate(call, sizeof(*job));
    if (!job)
        job = &failed;
    job->call = call;
    if (call_may_need_chunks(call))
        call_offer_chunks(call, work_by_chunks, job);
    if (call_may_need_chunks(call) || call_is_noted(call))
        job->outline_end = &job->outline;
    return job;
}

impel_status lowering_finish(lowering *job)
{
    if (job->outline && call_is_noted(job->call))
        note_call(job);
    return call_finish(job->call);
}

bool lowering_check(lowering *job, const char *argument, impel_status status)
{
    if (status != IMPEL_OK)
        call_fail(job->call, status, "`%s`: %s", argument, impel_error());
    return call_ok(job->call);
}
