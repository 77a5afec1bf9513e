// Plans a call: finds a backend or the generated kernels to take each step, expands the steps that
// nobody takes, and works out the size of the scratch. No data is touched, so a call that fails
// here has changed nothing.
#include "core/step.h"

#include "base/arithmetic.h"
#include "base/linked.h"
#include "base/tasks.h"
#include "base/words.h"
#include <stdlib.h>

static uint32_t always_expanded; // a bit for each impel_primitive

// IMPEL_DISABLE can name high-level tasks, which are then always expanded. That lets one device
// test both a task's own implementation and its expansion.
static void read_disabled_tasks(void)
{
    const char *const list = secure_getenv("IMPEL_DISABLE");
    for (uint32_t i = 0; i < IMPEL_PRIMITIVE_SLOTS && task_name((impel_primitive)i); i++) {
        if (list_has_word(list, "high_level") || list_has_word(list, task_name((impel_primitive)i)))
            always_expanded |= 1U << i;
    }
}

static bool must_expand(const step *planned)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!planned->expand)
        return false;
    pthread_once(&once, read_disabled_tasks);
    return always_expanded >> planned->task.primitive & 1;
}

static stream_memory *kept_memory_for(const impel_call *call)
{
    const bool is_direct = call->stream && !call->captured && !call->policy.scratch_bytes;
    return is_direct && call->stream->kept.handle && !policy_lends_scratch(&call->policy)
               ? &call->stream->kept
               : NULL;
}

static impel_status offer(impel_call *call, step *planned, const impel_primitive_slots *slots)
{
    if (!slots->plan)
        return IMPEL_DECLINED;
    impel_device *const device = call->device;
    planned->slots = slots;
    planned->whole = (whole_plan){
        .plan = {sizeof(impel_plan), device->slots, device->handle, .info = &device->info},
        .memory = &call->head.memory,
        .ledger = &device->ledger,
        .kept = kept_memory_for(call),
    };
    return slots->plan(&planned->task, &planned->whole.plan);
}

// Offers the step to the backend, then to its parents, and then to the generated kernels.
static impel_status find_taker(impel_call *call, step *planned)
{
    const impel_device *const device = call->device;
    impel_status status = IMPEL_DECLINED;
    for (const backend *asked = device->backend; asked && status == IMPEL_DECLINED;
         asked = asked->parent)
        if (asked->slots.abi_minor >= planned->task.abi_minor)
            status = offer(call, planned, &asked->slots.primitives[planned->task.primitive]);
    if (status == IMPEL_DECLINED && device->slots->launch)
        status = offer(call, planned, &generated_kernels);
    return status;
}

// Returns false if the step must be replaced by its expansion.
static bool plan_step(impel_call *call, step *planned)
{
    impel_status status = must_expand(planned) ? IMPEL_DECLINED : find_taker(call, planned);
    while (pool_makes_room(call->device, status, false)) // loading a kernel takes memory too
        status = find_taker(call, planned);
    if (status == IMPEL_DECLINED && planned->expand)
        return false;
    const uint32_t minor = call->device->backend->slots.abi_minor;
    if (status == IMPEL_DECLINED && minor < planned->task.abi_minor)
        call_fail(call, IMPEL_ERROR_UNSUPPORTED,
                  "%s was built for plugin ABI %d.%u, which has no structs that are packed, "
                  "over-aligned or hold arrays of several dimensions",
                  call->device->info.backend, IMPEL_ABI_MAJOR, minor);
    else if (status == IMPEL_DECLINED)
        call_fail(call, IMPEL_ERROR_UNSUPPORTED,
                  "%s declined the task %s, and has neither a parent nor kernels to take it",
                  call->device->info.backend, task_name(planned->task.primitive));
    call_check(call, status);
    return true;
}

// Replaces the step at `*link` by the steps that its expansion adds.
static void expand_step(impel_call *call, step **link)
{
    const step *const replaced = *link;
    log_message(IMPEL_LOG_CALL, "%s expands its task %s", call->name,
                task_name(replaced->task.primitive));
    call->work.steps.end = link;
    replaced->expand(call, &replaced->task);
    *call->work.steps.end = replaced->next;
}

// Steps run one after another, so they share one part of the scratch.
void call_plan(impel_call *call)
{
    if (call->policy.reproducible && call_steps(call) &&
        !device_has(call->device, IMPEL_FEATURE_IEEE))
        call_fail(call, IMPEL_ERROR_UNSUPPORTED,
                  "%s lacks the feature ieee, so its results cannot be reproducible",
                  call->device->info.name);
    uint64_t largest = 0;
    for (step **link = &call->work.steps.first; call_steps(call) && *link && call_ok(call);) {
        step *const each = *link;
        if (!plan_step(call, each)) {
            expand_step(call, link);
            continue;
        }
        largest = max_u64(largest, each->whole.plan.scratch_bytes);
        call->may_fault = call->may_fault || each->whole.plan.may_fault;
        link = &each->next;
    }
    call->steps_scratch_at = call_reserve(call, &call->scratch_bytes, largest);
    if (call_ok(call))
        stages_lay_out(call);
    if (call->aligns_widely && call->scratch_bytes > 0)
        call->scratch_bytes += IMPEL_MAX_ALIGNMENT - IMPEL_SCRATCH_ALIGNMENT;
}
