// A graph records calls so that they can be replayed many times without being planned again. It
// keeps their scratch for as long as it lives. If the backend has native graphs, such as CUDA's, a
// replay launches one of those; otherwise it queues the calls one by one.
#include "base/allocate.h"
#include "base/arithmetic.h"
#include "base/process.h"
#include "core/queues.h"
#include "core/step.h"

// A native graph for one stream. It has the address of that stream's fault word built in, so a
// graph whose calls may fault needs an instance for each stream that it is launched on.
typedef struct instance {
    faults *faults;
    void *native; // NULL if the backend declined
    struct instance *next;
} instance;

struct impel_graph {
    _Atomic uint32_t references; // the user's, and one for each replay that a worker still holds
    impel_device *device;
    uint32_t generation;
    impel_policy policy;
    impel_hooks hooks;
    impel_call *calls;
    impel_call **calls_end;
    bool finished;
    bool ready; // impel_graph_finish succeeded
    bool may_fault;
    call_scratch borrowed;

    pthread_mutex_t lock; // held while a replay is queued; guards the fields below
    impel_event *last;    // the next replay waits for this, since replays share the scratch
    instance *instances;
};

impel_status graph_device(const impel_graph *graph, impel_device **device)
{
    *device = graph->device;
    return check_generation("graph", graph->generation);
}

impel_status impel_graph_create(const impel_policy *policy, impel_graph **graph)
{
    LIBRARY_SCOPE();
    if (!graph)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_graph_create: `graph` is NULL");
    *graph = NULL;
    impel_policy given = policy ? *policy : (impel_policy){0};
    given.graph = NULL;
    impel_device *device = NULL;
    impel_stream *stream = NULL;
    IMPEL_TRY(policy_resolve(&given, &device, &stream));
    impel_graph *const made = host_allocate(sizeof *made);
    if (!made)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    made->references = 1;
    made->device = device;
    made->generation = process_generation();
    made->hooks = given.hooks ? *given.hooks : (impel_hooks){0};
    made->policy =
        (impel_policy){.stream = stream, .hooks = &made->hooks, .workspace = given.workspace};
    made->calls_end = &made->calls;
    pthread_mutex_init(&made->lock, NULL);
    *graph = made;
    return IMPEL_OK;
}

impel_status graph_add(impel_graph *graph, impel_call *call)
{
    if (graph->finished || call->kind == WORK_REPLAY)
        return fail(IMPEL_ERROR_ARGUMENT, "a graph takes no calls once it is finished, and no "
                                          "other graph");
    call->references++;
    if (call->kind == WORK_FREE)
        call->work.freed->freed = true;
    *graph->calls_end = call;
    graph->calls_end = &call->next;
    graph->may_fault = graph->may_fault || call->may_fault;
    return IMPEL_OK;
}

static impel_status enqueue_calls(const impel_graph *graph, void *queue, faults *reported_to)
{
    for (impel_call *each = graph->calls; each; each = each->next)
        IMPEL_TRY(call_enqueue(each, queue, reported_to));
    return IMPEL_OK;
}

// Records on a new queue, so that no other thread's work is caught in the recording.
static impel_status record_native(const impel_graph *graph, instance *made)
{
    impel_device *const device = graph->device;
    void *queue = NULL;
    IMPEL_TRY(device_queue(device, &(impel_queue_request){0}, &queue));
    impel_status status = device->slots->graph_begin(queue);
    if (status == IMPEL_OK) {
        const impel_status queued = enqueue_calls(graph, queue, made->faults);
        status = device->slots->graph_end(queue, &made->native);
        if (status == IMPEL_OK && queued != IMPEL_OK)
            device->slots->graph_release(device->handle, made->native);
        status = queued == IMPEL_OK ? status : queued;
    }
    device->slots->queue_release(queue);
    return status;
}

static instance *find_instance(const impel_graph *graph, const faults *reported_to)
{
    instance *found = graph->instances;
    while (found && graph->may_fault && found->faults != reported_to)
        found = found->next;
    return found;
}

static impel_status instantiate(impel_graph *graph, faults *reported_to)
{
    if (!graph->device->slots->graph_begin || find_instance(graph, reported_to))
        return IMPEL_OK;
    instance *const made = host_allocate(sizeof *made);
    if (!made)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    *made = (instance){.faults = reported_to, .next = graph->instances};
    const impel_status status = record_native(graph, made);
    if (status != IMPEL_OK && status != IMPEL_DECLINED) {
        host_release(made);
        return status;
    }
    faults_keep(reported_to);
    graph->instances = made;
    return IMPEL_OK;
}

// The calls run one after another, so they share the scratch and the ring. Each call has bounce
// buffers of its own, because those also hold the arguments of its callbacks.
static impel_status take_scratch(impel_graph *graph)
{
    uint64_t scratch_bytes = 0;
    uint64_t ring_bytes = 0;
    uint64_t bounce_bytes = 0;
    for (const impel_call *each = graph->calls; each; each = each->next) {
        scratch_bytes = max_u64(scratch_bytes, each->scratch_bytes);
        ring_bytes = max_u64(ring_bytes, each->ring_bytes);
        bounce_bytes += round_up(each->bounce_bytes, PART_ALIGNMENT);
    }
    impel_stream *const stream = graph->policy.stream;
    IMPEL_TRY(scratch_borrow(&graph->policy, stream, scratch_bytes, ring_bytes + bounce_bytes,
                             false, &graph->borrowed));
    uint64_t bounce_at = ring_bytes;
    for (impel_call *each = graph->calls; each; each = each->next) {
        call_bind(each, &graph->borrowed, bounce_at);
        bounce_at += round_up(each->bounce_bytes, PART_ALIGNMENT);
    }
    // Memory from a hook is only safe to use in the order of the hook's stream. The first replay
    // may be on another stream, so it must wait for this one.
    if (graph->borrowed.from_hook)
        return stream_mark(stream, (wait_list){.whole_stream = true}, END_WITH_EVENT, &graph->last);
    return IMPEL_OK;
}

impel_status impel_graph_finish(impel_graph *graph)
{
    LIBRARY_SCOPE();
    if (!graph || graph->finished)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_graph_finish: the graph is NULL or finished");
    graph->finished = true;
    impel_status status = check_generation("graph", graph->generation);
    if (status == IMPEL_OK)
        status = take_scratch(graph);
    if (status == IMPEL_OK)
        status = instantiate(graph, graph->policy.stream->faults);
    graph->ready = status == IMPEL_OK;
    return graph->ready ? status : fail(status, "impel_graph_finish: %s", impel_error());
}

impel_status graph_begin_replay(impel_graph *graph, void *queue, faults *reported_to)
{
    pthread_mutex_lock(&graph->lock);
    IMPEL_TRY(event_follow(graph->last, queue));
    return instantiate(graph, reported_to);
}

impel_status graph_enqueue(impel_graph *graph, void *queue, faults *reported_to)
{
    const instance *const found = find_instance(graph, reported_to);
    return found && found->native ? graph->device->slots->graph_launch(queue, found->native)
                                  : enqueue_calls(graph, queue, reported_to);
}

void graph_end_replay(impel_graph *graph, impel_event *done, bool is_unmarked)
{
    if (is_unmarked)
        graph->borrowed = (call_scratch){0};
    if (done) {
        event_drop(graph->last);
        graph->last = event_keep(done);
    }
    pthread_mutex_unlock(&graph->lock);
}

impel_status impel_graph_launch(const impel_policy *policy, impel_graph *graph)
{
    impel_policy given = policy ? *policy : (impel_policy){0};
    if (graph && !given.device)
        given.device = graph->device;
    impel_call *const call = call_begin("impel_graph_launch", &given);
    if (!graph || !graph->ready) {
        call_fail(call, IMPEL_ERROR_ARGUMENT, "the graph is NULL or not finished");
    } else if (call_check(call, check_generation("graph", graph->generation)) &&
               call_check(call, device_expect("graph", graph->device, call->device))) {
        graph->references++;
        call->kind = WORK_REPLAY;
        call->work.replayed = graph;
        call->may_fault = graph->may_fault;
    }
    return call_finish(call);
}

void graph_drop(impel_graph *graph)
{
    if (!graph || --graph->references > 0)
        return;
    for (impel_call *each = graph->calls, *next = NULL; each; each = next) {
        next = each->next;
        call_drop(each);
    }
    pthread_mutex_destroy(&graph->lock);
    host_release(graph);
}

// A hook may reuse the block for later work on its stream, so that stream is first made to wait for
// the last replay.
static void return_scratch(impel_graph *graph)
{
    impel_stream *stream = graph->policy.stream;
    impel_event *done = NULL;
    if (!graph->borrowed.from_hook)
        stream = NULL; // the user may have released it
    else if (graph->last)
        (void)stream_mark(stream, (wait_list){&graph->last, 1, false}, END_WITH_EVENT, &done);
    done = done ? done : event_keep(graph->last);
    scratch_return(&graph->policy, stream, &graph->borrowed, done);
    for (const impel_call *each = graph->calls; each; each = each->next)
        pool_return(call_freed(each), done, 0);
    event_drop(done);
}

void impel_graph_release(impel_graph *graph)
{
    LIBRARY_SCOPE();
    if (!graph || graph->generation != process_generation())
        return;
    return_scratch(graph);
    for (instance *each = graph->instances, *next = NULL; each; each = next) {
        next = each->next;
        if (each->native)
            graph->device->slots->graph_release(graph->device->handle, each->native);
        faults_drop(each->faults);
        host_release(each);
    }
    event_drop(graph->last);
    graph_drop(graph);
}
