// Finds who takes each step of a call, and sizes its scratch. No data is touched.
#include "core/step.h"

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
        .memory = &call->memory,
        .ledger = &device->ledger,
        .kept = kept_memory_for(call),
    };
    return slots->plan(&planned->task, &planned->whole.plan);
}

static impel_status plan_step(impel_call *call, step *planned)
{
    const impel_device *const device = call->device;
    const impel_primitive primitive = planned->task.primitive;
    impel_status status = IMPEL_DECLINED;
    for (const backend *asked = device->backend; asked && status == IMPEL_DECLINED;
         asked = asked->parent)
        if (asked->slots.abi_minor >= planned->task.abi_minor)
            status = offer(call, planned, &asked->slots.primitives[primitive]);
    if (status == IMPEL_DECLINED && device->slots->launch)
        status = offer(call, planned, &generated_kernels);
    if (status == IMPEL_DECLINED)
        return fail(IMPEL_ERROR_UNSUPPORTED,
                    "%s declined primitive %d, and has neither a parent nor kernels to take it",
                    device->info.backend, primitive);
    return status;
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
    for (step *each = call_steps(call); each && call_ok(call); each = each->next) {
        impel_status status = plan_step(call, each);
        while (pool_makes_room(call->device, status, false)) // loading a kernel takes memory too
            status = plan_step(call, each);
        call_check(call, status);
        largest = max_u64(largest, each->whole.plan.scratch_bytes);
        call->may_fault = call->may_fault || each->whole.plan.may_fault;
    }
    call->steps_scratch_at = call_reserve(call, &call->scratch_bytes, largest);
    if (call_ok(call))
        stages_lay_out(call);
}
