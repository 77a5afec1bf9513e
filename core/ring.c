// Overlaps a device's copies of pinned memory with the host's copies of pageable memory.
//
// In a queued transfer, the host's part is done by callbacks, called handovers. They alternate with
// the device's copies on one queue, so no events are needed:
//
//     to the device:    handover 0, copy 0, handover 1, copy 1, ...
//     from the device:  copy 0, handover 0, copy 1, handover 1, ...
//
// A handover waits for the copier threads to finish with one slot, and starts them on the other. So
// they work during the device's copy that follows it.
#include "core/ring.h"

#include "base/allocate.h"
#include "base/arithmetic.h"
#include "base/references.h"
#include "core/device.h"
#include "core/transfer.h"

// The size of a portion is a compromise. The first portion overlaps with nothing, so portions
// should be small. But each handover leaves the link to the device idle for some tens of
// microseconds, so they should be few.
#define FEWEST_PORTIONS 8
#define MAX_PORTION_BYTES ((uint64_t)16 << 20)
#define PAGE_BYTES 4096

// The argument of one callback.
typedef struct handover {
    ring_state *state;
    uint64_t portion;
} handover;

struct ring_state {
    ring_transfer array;
    shared_copy running;
    atomic_bool cut_short;       // queuing failed, so any handover may be the last
    bool is_lasting;             // a graph owns it; else it is freed with its last reference
    _Atomic uint32_t references; // one for each queued handover, and one for whoever queues them
    handover handovers[];
};

uint64_t ring_slot_bytes(uint64_t total_bytes)
{
    return min_u64(MAX_PORTION_BYTES, round_up(total_bytes / FEWEST_PORTIONS + 1, PAGE_BYTES));
}

static uint64_t portion_count(const ring_transfer *array)
{
    return divide_up(array->bytes, array->slot_bytes);
}

// Finds a portion in the array, on the device and in the ring. The two slots alternate, and `turn`
// says which one the portion gets.
static ring_portion locate(const ring_transfer *array, uint64_t portion, uint64_t turn)
{
    const uint64_t start = portion * array->slot_bytes;
    ring_portion found = {
        .on_device = array->place,
        .slot = {.handle = array->ring + turn % 2 * array->slot_bytes},
        .in_array = array->host + start,
        .bytes = min_u64(array->slot_bytes, array->bytes - start),
    };
    found.on_device.offset += start;
    return found;
}

static void start_threads(shared_copy *running, ring_portion at, bool to_device)
{
    if (to_device)
        copiers_start(running, at.slot.handle, at.in_array, at.bytes);
    else
        copiers_start(running, at.in_array, at.slot.handle, at.bytes);
}

static void start_threads_on(ring_state *state, uint64_t portion)
{
    start_threads(&state->running, locate(&state->array, portion, portion), state->array.to_device);
}

static void hand_over(ring_state *state, uint64_t portion)
{
    const bool to_device = state->array.to_device;
    const bool is_last = portion + 1 == portion_count(&state->array);
    if (to_device && portion == 0)
        start_threads_on(state, 0);
    copiers_finish(&state->running);
    if (!to_device || !is_last)
        start_threads_on(state, to_device ? portion + 1 : portion);
    if (is_last || state->cut_short)
        copiers_finish(&state->running);
}

static void send(ring_pipeline *pipeline, ring_portion filled)
{
    if (filled.bytes > 0 && pipeline->status == IMPEL_OK)
        pipeline->status = transfer(&filled.on_device, &filled.slot, filled.bytes);
}

void ring_move(ring_pipeline *pipeline, const ring_transfer *array)
{
    for (uint64_t i = 0; i < portion_count(array) && pipeline->status == IMPEL_OK; i++) {
        const ring_portion at = locate(array, i, pipeline->portion_count++);
        if (!array->to_device)
            pipeline->status = transfer(&at.slot, &at.on_device, at.bytes);
        copiers_finish(&pipeline->running);
        if (pipeline->status == IMPEL_OK)
            start_threads(&pipeline->running, at, array->to_device);
        if (array->to_device) {
            send(pipeline, pipeline->filling);
            pipeline->filling = at;
        }
    }
}

impel_status ring_finish(ring_pipeline *pipeline)
{
    if (pipeline->portion_count > 0)
        copiers_finish(&pipeline->running);
    send(pipeline, pipeline->filling);
    return pipeline->status;
}

uint64_t ring_state_bytes(const ring_transfer *array)
{
    return sizeof(ring_state) + portion_count(array) * sizeof(handover);
}

ring_state *ring_state_init(void *memory, const ring_transfer *array)
{
    ring_state *const state = memory;
    *state = (ring_state){.array = *array, .is_lasting = true, .references = 1};
    for (uint64_t portion = 0; portion < portion_count(array); portion++)
        state->handovers[portion] = (handover){state, portion};
    return state;
}

static void drop(ring_state *state)
{
    if (!state->is_lasting && drop_reference(&state->references))
        host_release(state);
}

static void run_handover(void *user)
{
    const handover *const due = user;
    hand_over(due->state, due->portion);
    drop(due->state);
}

static impel_status enqueue_handover(ring_state *state, uint64_t portion, void *queue)
{
    const impel_backend *const slots = state->array.place.device->slots;
    state->references++;
    const impel_status status =
        slots->queue_callback(queue, run_handover, &state->handovers[portion]);
    if (status != IMPEL_OK)
        state->references--;
    return status;
}

static impel_status enqueue_portions(ring_state *state, void *queue)
{
    const ring_transfer *const array = &state->array;
    const impel_device *const device = array->place.device;
    for (uint64_t portion = 0; portion < portion_count(array); portion++) {
        const ring_portion at = locate(array, portion, portion);
        if (array->to_device) {
            IMPEL_TRY(enqueue_handover(state, portion, queue));
            IMPEL_TRY(transfer_enqueue(device, queue, &at.on_device, &at.slot, at.bytes));
        } else {
            IMPEL_TRY(transfer_enqueue(device, queue, &at.slot, &at.on_device, at.bytes));
            IMPEL_TRY(enqueue_handover(state, portion, queue));
        }
    }
    return IMPEL_OK;
}

impel_status ring_enqueue(const ring_transfer *array, ring_state *lasting, void *queue)
{
    ring_state *state = lasting;
    if (!state) {
        void *const memory = host_allocate(ring_state_bytes(array));
        if (!memory)
            return IMPEL_ERROR_OUT_OF_MEMORY;
        state = ring_state_init(memory, array);
        state->is_lasting = false;
    }
    const impel_status status = enqueue_portions(state, queue);
    // No thread may still be copying once the stream has passed the part that was queued.
    if (status != IMPEL_OK) {
        state->cut_short = true;
        copiers_finish(&state->running);
    }
    drop(state);
    return status;
}
