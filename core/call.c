// The life of a call: call_begin creates it, an algorithm adds views and steps to it, and
// call_finish plans it and then submits or records it.
#include "base/allocate.h"
#include "base/arithmetic.h"
#include "base/notes.h"
#include "base/references.h"
#include "core/step.h"

// A MEMORY view whose address may be unknown until the call has its scratch. call_bind then fills
// it in. Until then, the view's offset counts from the start of its array.
typedef struct late_view {
    impel_view view;           // first, so that a pointer to it can be cast to a late_view
    const viewed_array *array; // NULL if the device uses the memory in place
    struct late_view *next;
} late_view;

// Stands in for a call that could not be allocated.
static impel_call no_call = {.head.status = IMPEL_ERROR_OUT_OF_MEMORY};

bool call_check(impel_call *call, impel_status status)
{
    if (call_ok(call) && status != IMPEL_OK) {
        call->head.status = status == IMPEL_DECLINED ? IMPEL_ERROR_UNSUPPORTED : status;
        call->message = host_copy_text(impel_error());
    }
    return call_ok(call);
}

void call_fail(impel_call *call, impel_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (call_ok(call))
        call_check(call, fail_list(status, format, arguments));
    va_end(arguments);
}

impel_call *call_begin(const char *name, const impel_policy *policy)
{
    // A thread that makes one blocking call after another needs a cancellation point somewhere.
    // This is a safe place for it, since there is nothing to undo yet.
    if (!policy || !policy->nosync)
        pthread_testcancel();
    library_enter();
    arena memory = arena_recycled();
    impel_call *const call = arena_allocate(&memory, sizeof *call);
    if (!call) {
        if (policy && policy->done)
            *policy->done = NULL;
        return &no_call;
    }
    call->head.memory = memory;
    call->name = name;
    atomic_init(&call->references, 1);
    call->work.steps.end = &call->work.steps.first;
    if (policy)
        call->policy = *policy;
    if (call_check(call, policy_resolve(&call->policy, &call->device, &call->stream)) &&
        call->stream) {
        call->captured = stream_is_captured(call->stream);
        call->blocking = !call->policy.nosync;
    }
    return call;
}

void call_drop(impel_call *call)
{
    if (!drop_reference(&call->references))
        return;
    graph_drop(call_replayed(call));
    faults_drop(call->faults);
    host_release(call->message);
    arena_recycle(call->head.memory);
}

bool call_is_on_gpu(const impel_call *call)
{
    return call->device && call->device->info.kind < IMPEL_DEVICE_CPU;
}

bool call_is_on_cpu(const impel_call *call)
{
    return call->device && call->device->info.kind == IMPEL_DEVICE_CPU;
}

bool call_makes_kernels(const impel_call *call)
{
    return call->device && (call->device->slots->launch || notes_are_taken());
}

static bool takes_notes(const impel_device *device)
{
    return notes_are_taken() && device->backend->entry == notes_plugin;
}

bool call_is_noted(const impel_call *call)
{
    return call_ok(call) && notes_are_taken() && !takes_notes(call->device);
}

const char *call_name(const impel_call *call)
{
    return call->name;
}

bool call_is_reproducible(const impel_call *call)
{
    return call->policy.reproducible;
}

void call_align_widely(impel_call *call)
{
    call->aligns_widely = true;
}

uint64_t call_reserve(impel_call *call, uint64_t *total, uint64_t bytes)
{
    const uint64_t at = round_up(*total, PART_ALIGNMENT);
    if (bytes > INT64_MAX || at + bytes > INT64_MAX)
        call_fail(call, IMPEL_ERROR_LIMIT, "the size of its scratch overflows");
    else if (bytes > 0)
        *total = at + bytes;
    return bytes > 0 ? at : 0;
}

static uint64_t bytes_of(const impel_type *type, uint64_t count)
{
    uint64_t bytes = 0;
    return __builtin_mul_overflow(count, type->size, &bytes) ? UINT64_MAX : bytes;
}

static const impel_view *add_view(impel_call *call, late_view given, const impel_type *type)
{
    late_view *const added = call_allocate(call, sizeof *added);
    if (!added)
        return NULL;
    *added = given;
    if (type->alignment > IMPEL_SCRATCH_ALIGNMENT)
        call_align_widely(call);
    added->view.kind = IMPEL_VIEW_MEMORY;
    added->view.type = type;
    added->next = call->views;
    call->views = added;
    return &added->view;
}

static const impel_view *add_array(impel_call *call, viewed_array array, const impel_type *type)
{
    viewed_array *const kept = call_allocate(call, sizeof *kept);
    if (kept)
        *kept = array;
    return add_view(call, (late_view){.array = kept}, type);
}

const impel_view *call_storage(impel_call *call, const storage *where, const impel_type *type,
                               uint64_t count, storage_use use)
{
    // The notes backend plans calls that were made for other devices. It never touches their
    // buffers, so those may belong to any device.
    if (call_ok(call) && where->device && !takes_notes(call->device))
        call_check(call, device_expect("buffer", where->device, call->device));
    if (!call_ok(call) || where->device || device_has(call->device, IMPEL_FEATURE_HOST_MEMORY))
        return add_view(call, (late_view){.view.as.memory = {where->handle, where->offset}}, type);
    if (count == 0)
        return add_view(call, (late_view){0}, type);
    stage_add(call, where, bytes_of(type, count), use, count == 1);
    return add_array(call, (viewed_array){*where, bytes_of(type, count), .use = use}, type);
}

const impel_view *call_temporary(impel_call *call, const impel_type *type, uint64_t count)
{
    if (!call_ok(call))
        return NULL;
    const uint64_t bytes = bytes_of(type, count);
    const storage place = {.offset = call_reserve(call, &call->scratch_bytes, bytes)};
    return add_array(call, (viewed_array){place, bytes, USE_READ | USE_WRITE, true}, type);
}

const viewed_array *call_viewed_array(const impel_view *memory, uint64_t *offset)
{
    *offset = memory->as.memory.offset;
    return ((const late_view *)memory)->array;
}

const impel_view *call_offset(impel_call *call, const impel_view *memory, uint64_t bytes,
                              const impel_type *type)
{
    if (!call_ok(call))
        return NULL;
    late_view moved = *(const late_view *)memory;
    moved.view.as.memory.offset += bytes;
    return add_view(call, moved, type);
}

const impel_task *call_task(impel_call *call, const impel_task *task, task_expansion *expand)
{
    step *const added = call_allocate(call, sizeof *added);
    if (!added)
        return NULL;
    added->task = *task;
    added->expand = expand;
    added->task.struct_size = sizeof *task;
    added->task.reproducible = call->policy.reproducible;
    *call->work.steps.end = added;
    call->work.steps.end = &added->next;
    return &added->task;
}

void call_bind(impel_call *call, const call_scratch *borrowed, uint64_t bounce_at)
{
    impel_memory scratch = {borrowed->block.handle, borrowed->block.offset};
    if (call->aligns_widely) {
        const bool is_address = device_has(call->device, IMPEL_FEATURE_ADDRESSES);
        const uint64_t start = (is_address ? (uintptr_t)scratch.handle : 0) + scratch.offset;
        scratch.offset += round_up(start, IMPEL_MAX_ALIGNMENT) - start;
    }
    stages_bind(call, scratch, borrowed->pinned, bounce_at);
    for (late_view *each = call->views; each; each = each->next) {
        const viewed_array *const array = each->array;
        if (!array)
            continue;
        const impel_memory start =
            array->is_temporary
                ? (impel_memory){scratch.handle, scratch.offset + array->where.offset}
                : stages_find(call, storage_address(&array->where));
        each->view.as.memory.handle = start.handle;
        each->view.as.memory.offset += start.offset;
    }
    for (step *each = call_steps(call); each; each = each->next)
        each->whole.plan.scratch =
            (impel_memory){scratch.handle, scratch.offset + call->steps_scratch_at};
}

// Does what the policy asks with a planned call: reports its scratch size, warms up, records it in
// a graph, or submits it.
static impel_status conclude(impel_call *call)
{
    const impel_policy *const policy = &call->policy;
    if (policy->scratch_bytes)
        *policy->scratch_bytes = call->scratch_bytes;
    // A warm-up leaves the call's memory in the pool for later. That is not needed for scratch that
    // the user supplies, nor for a recorded call, whose graph borrows its own.
    if (policy->warm_up && call->stream) {
        call_scratch borrowed;
        call_borrow(call, policy_lends_scratch(policy) ? 0 : call->scratch_bytes, false, &borrowed);
        scratch_return(policy, call->stream, &borrowed, NULL);
    }
    if (policy->scratch_bytes || policy->warm_up)
        return IMPEL_OK;
    ledger_count(&call->device->ledger, IMPEL_COUNTER_CALLS);
    log_message(IMPEL_LOG_CALL, "%s on " DEVICE_FORMAT ", with %lu bytes of scratch", call->name,
                DEVICE_NAME(&call->device->info), call->scratch_bytes);
    return policy->graph ? graph_add(policy->graph, call) : call_submit(call);
}

impel_status call_finish(impel_call *call)
{
    if (call == &no_call) {
        library_leave();
        return fail(IMPEL_ERROR_OUT_OF_MEMORY, "no host memory for the call");
    }
    impel_event **const done = call->policy.done;
    impel_event *event = NULL;
    // `done` may point into the wait list, so it is written last.
    call->policy.done = done ? &event : NULL;
    if (call_ok(call)) {
        const impel_backend *const slots = call->device->slots;
        if (slots->trace_begin)
            slots->trace_begin(call->name);
        call_plan(call);
        if (call_ok(call))
            call_check(call, conclude(call));
        if (slots->trace_end)
            slots->trace_end();
    }
    const impel_status status = call->head.status;
    if (status != IMPEL_OK)
        fail(status, "%s: %s", call->name, call->message ? call->message : "out of host memory");
    if (done)
        *done = event;
    call_drop(call);
    library_leave();
    return status;
}
