// The promises of policies, checked in the same way for every algorithm.
#include "regime.h"

#include "gate.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// A multiple of IMPEL_SCRATCH_ALIGNMENT and of nothing larger, so that more cannot be assumed.
static const uint64_t scratch_guard = UINT64_C(17) * IMPEL_SCRATCH_ALIGNMENT;

typedef struct rig {
    impel_stream *stream;
    impel_stream *wrapper; // of the stream's native handle
    impel_event *done;
    impel_graph *graph;
    gate gate;
    impel_range bystander; // one byte, which only a held call writes
    impel_hooks hooks;
    uint32_t stream_requests, synchronizations, loans, returns;
    uint64_t waits, allocations; // the device's counters before the call
    uint64_t scratch_bytes;
    impel_range scratch; // with a guard zone on each side
    impel_block block;   // the part between them
} rig;

static void keep_policy(trial *t)
{
    (void)t;
}

static bool create_stream(trial *t, impel_order order)
{
    return trial_check(t, impel_stream_create(NULL, order, &t->rig->stream));
}

static void warm_up(trial *t)
{
    t->policy = impel_par(.stream = t->rig->stream, .warm_up = true);
}

static void warm_up_in_order(trial *t)
{
    if (create_stream(t, IMPEL_IN_ORDER))
        warm_up(t);
}

static void warm_up_out_of_order(trial *t)
{
    if (create_stream(t, IMPEL_OUT_OF_ORDER))
        warm_up(t);
}

static void note_counters(rig *r)
{
    r->waits = impel_device_counter(NULL, IMPEL_COUNTER_HOST_WAITS);
    r->allocations = impel_device_counter(NULL, IMPEL_COUNTER_ALLOCATIONS);
}

static void check_no_allocation(trial *t)
{
    if (impel_device_counter(NULL, IMPEL_COUNTER_ALLOCATIONS) != t->rig->allocations)
        trial_fail(t, "the call took memory from the driver");
}

static void queue_behind_gated_stream(trial *t)
{
    rig *r = t->rig;
    gate_stream(t, &r->gate, r->stream);
    t->policy = impel_par_nosync(.stream = r->stream, .done = &r->done);
    note_counters(r);
}

// Reading back on the same stream shows that a blocking copy waits for its own wait list alone.
static void queue_behind_wait_list(trial *t)
{
    rig *r = t->rig;
    gate_shut(t, &r->gate);
    t->policy = impel_par_nosync(.stream = r->stream, .waits = &r->gate.event, .wait_count = 1,
                                 .done = &r->done);
    t->reading = impel_par(.stream = r->stream);
    note_counters(r);
}

static void open_gate_and_check(trial *t)
{
    rig *r = t->rig;
    if (impel_device_counter(NULL, IMPEL_COUNTER_HOST_WAITS) != r->waits)
        trial_fail(t, "a warm nosync call waited for the device");
    check_no_allocation(t);
    trial_check_untouched(t);
    bool complete = false;
    if (trial_check(t, impel_event_query(r->done, &complete)) && complete)
        trial_fail(t, "the call's event completed behind a shut gate");
    gate_open(t, &r->gate);
    trial_check(t, impel_event_wait(r->done));
    trial_check_results(t);
}

static impel_status fill_bystander(const rig *r, const impel_policy *policy, uint8_t value)
{
    return impel_fill(policy, r->bystander, impel_value(value));
}

static void check_bystander(trial *t, uint8_t expected)
{
    uint8_t seen = 0;
    if (trial_check(t, impel_copy(&t->reading, t->rig->bystander, impel_host(&seen, 1))) &&
        seen != expected)
        trial_fail(t, "the held call's output is %d, and should be %d", seen, expected);
}

// The held call launches a kernel, since a backend may keep mere markers out of the way.
static void block_beside_held_call(trial *t)
{
    rig *r = t->rig;
    t->policy = t->reading = impel_par(.stream = r->stream);
    r->bystander = impel_alloc(NULL, uint8_t, 1);
    if (!trial_check(t, fill_bystander(r, &t->policy, 0)) || !gate_shut(t, &r->gate))
        return;
    const impel_policy held = impel_par_nosync(.stream = r->stream, .waits = &r->gate.event,
                                               .wait_count = 1, .done = &r->done);
    trial_check(t, fill_bystander(r, &held, 1));
}

static void check_held_call_was_passed(trial *t)
{
    rig *r = t->rig;
    trial_check_results(t);
    check_bystander(t, 0);
    gate_open(t, &r->gate);
    trial_check(t, impel_event_wait(r->done));
    check_bystander(t, 1);
}

static impel_stream *active_stream(const rig *r)
{
    return r->wrapper != NULL ? r->wrapper : r->stream;
}

static impel_stream *give_stream(void *user)
{
    const trial *t = user;
    t->rig->stream_requests++;
    return active_stream(t->rig);
}

static void check_hook_stream(trial *t, const impel_stream *stream)
{
    if (stream != active_stream(t->rig))
        trial_fail(t, "a hook was given another stream than the call's");
}

static impel_status synchronize(void *user, impel_stream *stream, impel_event *done)
{
    trial *t = user;
    t->rig->synchronizations++;
    check_hook_stream(t, stream);
    return impel_event_wait(done);
}

static void warm_up_foreign_stream(trial *t)
{
    rig *r = t->rig;
    void *native = NULL;
    if (!create_stream(t, IMPEL_IN_ORDER))
        return;
    const impel_status status = impel_stream_native(r->stream, &native);
    if (status != IMPEL_ERROR_UNSUPPORTED && trial_check(t, status) && native != NULL)
        trial_check(t, impel_stream_wrap(NULL, native, &r->wrapper));
    t->policy = impel_par(.stream = active_stream(r), .warm_up = true);
}

// Any work that strays to the default stream is held up there.
static void block_on_foreign_stream(trial *t)
{
    rig *r = t->rig;
    gate_stream(t, &r->gate, NULL);
    r->hooks = (impel_hooks){.user = t, .get_stream = give_stream, .synchronize = synchronize};
    t->policy = impel_par(.hooks = &r->hooks);
    t->reading = impel_par(.stream = active_stream(r));
}

static void check_foreign_stream(trial *t)
{
    const rig *r = t->rig;
    if (r->stream_requests != 1 || r->synchronizations != 1) {
        trial_fail(t, "get_stream ran %" PRIu32 " times and synchronize %" PRIu32 ", not once each",
                   r->stream_requests, r->synchronizations);
    }
    trial_check_results(t);
}

static void query_scratch(trial *t)
{
    rig *r = t->rig;
    r->scratch_bytes = UINT64_MAX;
    if (create_stream(t, IMPEL_IN_ORDER))
        t->policy = impel_par(.stream = r->stream, .scratch_bytes = &r->scratch_bytes);
}

static impel_range scratch_inside(const rig *r)
{
    return impel_slice(r->scratch, scratch_guard, r->scratch_bytes);
}

static impel_status poison(const rig *r, impel_range bytes)
{
    const impel_policy queued = impel_par_nosync(.stream = r->stream);
    return impel_fill(&queued, bytes, impel_value((uint8_t)POISON));
}

static bool make_scratch(trial *t)
{
    rig *r = t->rig;
    if (r->scratch_bytes == UINT64_MAX)
        trial_fail(t, "the scratch query gave no answer");
    trial_check_untouched(t);
    if (!trial_ok(t))
        return false;
    r->scratch = impel_alloc(NULL, uint8_t, r->scratch_bytes + 2 * scratch_guard);
    return trial_check(t, impel_range_native(scratch_inside(r), &r->block)) &&
           trial_check(t, poison(r, r->scratch));
}

static void check_scratch_guards(trial *t)
{
    const rig *r = t->rig;
    uint8_t *seen = allocate(r->scratch.count, 1);
    const bool copied =
        trial_check(t, impel_copy(NULL, r->scratch, impel_host(seen, r->scratch.count)));
    for (uint64_t i = 0; copied && i < scratch_guard; i++) {
        if (seen[i] != POISON || seen[r->scratch.count - 1 - i] != POISON)
            trial_fail(t, "a write outside the %" PRIu64 " bytes of scratch", r->scratch_bytes);
    }
    free(seen);
}

static impel_status lend(void *user, impel_stream *stream, uint64_t bytes, impel_block *block)
{
    trial *t = user;
    rig *r = t->rig;
    r->loans++;
    check_hook_stream(t, stream);
    if (bytes != r->scratch_bytes) {
        trial_fail(t,
                   "the call asked for %" PRIu64 " bytes of scratch, but its query gave %" PRIu64,
                   bytes, r->scratch_bytes);
        return IMPEL_ERROR_OUT_OF_MEMORY;
    }
    *block = r->block;
    return poison(r, scratch_inside(r));
}

// The next work on the stream may have the block, so poisoning it must do no harm.
static void take_back(void *user, impel_stream *stream, impel_event *done, impel_block block)
{
    (void)done;
    trial *t = user;
    rig *r = t->rig;
    r->returns++;
    check_hook_stream(t, stream);
    if (memcmp(&block, &r->block, sizeof block) != 0)
        trial_fail(t, "the block that came back is not the one that was lent");
    trial_check(t, poison(r, scratch_inside(r)));
}

static void queue_with_allocator(trial *t)
{
    rig *r = t->rig;
    if (!make_scratch(t))
        return;
    r->hooks = (impel_hooks){.user = t, .get_temporary = lend, .return_temporary = take_back};
    t->policy = impel_par_nosync(.stream = r->stream, .hooks = &r->hooks);
    note_counters(r);
}

static void check_after_lent_scratch(trial *t)
{
    check_no_allocation(t);
    trial_check(t, impel_stream_sync(t->rig->stream));
    trial_check_results(t);
    check_scratch_guards(t);
}

static void check_allocator(trial *t)
{
    const rig *r = t->rig;
    if (r->loans != (r->scratch_bytes > 0 ? 1 : 0) || r->returns != r->loans) {
        trial_fail(t, "%" PRIu32 " loans and %" PRIu32 " returns for %" PRIu64 " bytes of scratch",
                   r->loans, r->returns, r->scratch_bytes);
    }
    check_after_lent_scratch(t);
}

// A call that needs no scratch has no workspace that is too small, and is only warmed here.
static void offer_short_workspace(trial *t)
{
    rig *r = t->rig;
    if (!make_scratch(t))
        return;
    t->policy = impel_par(.stream = r->stream, .warm_up = r->scratch_bytes == 0);
    if (r->scratch_bytes > 0) {
        t->policy.workspace = r->block;
        t->policy.workspace.bytes--;
        t->expected = IMPEL_ERROR_OUT_OF_MEMORY;
    }
}

static void offer_exact_workspace(trial *t)
{
    rig *r = t->rig;
    trial_check_untouched(t);
    t->policy = impel_par_nosync(.stream = r->stream, .workspace = r->block);
    t->expected = IMPEL_OK;
    note_counters(r);
}

static void record(trial *t)
{
    if (trial_check(t, impel_graph_create(NULL, &t->rig->graph)))
        t->policy = impel_par_nosync(.graph = t->rig->graph);
}

static void launch_and_check(trial *t)
{
    trial_check(t, impel_graph_launch(NULL, t->rig->graph));
    trial_check_results(t);
}

static void finish_recording(trial *t)
{
    trial_check(t, impel_graph_finish(t->rig->graph));
    trial_check_untouched(t);
    if (trial_ok(t))
        launch_and_check(t);
}

#define STEPS(...) ((trial_step *const[]){__VA_ARGS__, NULL})

const regime blocking_regime = {"blocking", STEPS(keep_policy, trial_check_results), NULL};

const regime policy_regimes[] = {
    {"gate", STEPS(warm_up_in_order, queue_behind_gated_stream, open_gate_and_check), NULL},
    {"out_of_order", STEPS(warm_up_out_of_order, queue_behind_wait_list, open_gate_and_check),
     NULL},
    {"overtake", STEPS(warm_up_out_of_order, block_beside_held_call, check_held_call_was_passed),
     NULL},
    {"stream", STEPS(warm_up_foreign_stream, block_on_foreign_stream, check_foreign_stream), NULL},
    {"allocator", STEPS(query_scratch, queue_with_allocator, check_allocator), NULL},
    {"workspace",
     STEPS(query_scratch, offer_short_workspace, offer_exact_workspace, check_after_lent_scratch),
     NULL},
    {"graph", STEPS(record, finish_recording), STEPS(launch_and_check)},
    {0},
};

// Leaves nothing in flight, whichever step the trial stopped at.
static void dismantle(trial *t, rig *r)
{
    gate_open(t, &r->gate);
    if (r->wrapper != NULL)
        trial_check(t, impel_stream_sync(r->wrapper));
    if (r->stream != NULL)
        trial_check(t, impel_stream_sync(r->stream));
    trial_check(t, impel_stream_sync(NULL));
    impel_event_release(r->done);
    impel_graph_release(r->graph);
    impel_stream_release(r->wrapper);
    impel_stream_release(r->stream);
    trial_check(t, impel_free(NULL, r->scratch));
    trial_check(t, impel_free(NULL, r->bystander));
}

void regime_run(const regime *how, trial_step *describe, trial *t)
{
    rig shared = {0};
    const generator shape = t->shape;
    t->rig = &shared;
    t->steps = how->steps;
    describe(t);
    if (how->replay != NULL && trial_ok(t)) {
        trial_rewind(t);
        t->shape = shape;
        t->steps = how->replay;
        describe(t);
    }
    dismantle(t, &shared);
    t->rig = NULL;
    trial_release(t);
}
