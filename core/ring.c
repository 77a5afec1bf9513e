// Moves a large pageable array to or from a device in portions, through a ring of two pinned slots.
//
// The device's copies and the host's handovers take turns, in one order that needs no events:
//
//     inward:   handover 0, copy 0, handover 1, copy 1, ...
//     outward:  copy 0, handover 0, copy 1, handover 1, ...
//
// A handover waits for the threads to finish with one slot, and starts them on the other. So they
// are at work during the copy that follows it.
#include "core/ring.h"

#include "base/references.h"
#include "core/copiers.h"
#include "core/device.h"
#include "core/transfer.h"

// Nothing overlaps the first portion, which asks for many. Each handover leaves the link idle for
// some tens of microseconds, which asks for large ones.
#define FEWEST_PORTIONS 8
#define MAX_PORTION_BYTES ((uint64_t)16 << 20)
#define PAGE_BYTES 4096

// The argument of one callback.
typedef struct handover {
    ring_state *state;
    uint64_t portion;
} handover;

struct ring_state {
    ring_trip trip;
    shared_copy running;
    atomic_bool cut_short;       // queuing failed, so any handover may be the last
    bool is_lasting;             // if not, it is from host_allocate, and counts its references
    _Atomic uint32_t references; // one for each queued handover, and one for whoever queues them
    handover handovers[];        // if it is queued
};

static uint64_t portion_bytes(uint64_t array_bytes)
{
    return min_u64(MAX_PORTION_BYTES, round_up(array_bytes / FEWEST_PORTIONS + 1, PAGE_BYTES));
}

static uint64_t portion_count(uint64_t array_bytes)
{
    return (array_bytes - 1) / portion_bytes(array_bytes) + 1;
}

uint64_t ring_bytes(uint64_t array_bytes)
{
    return 2 * portion_bytes(array_bytes);
}

typedef struct portion_place {
    storage on_device;
    storage slot;
    char *in_array;
    uint64_t bytes;
} portion_place;

static portion_place locate(const ring_trip *trip, uint64_t portion)
{
    const uint64_t whole = portion_bytes(trip->bytes);
    const uint64_t start = portion * whole;
    portion_place found = {
        .on_device = trip->place,
        .slot = {.handle = trip->ring + portion % 2 * whole},
        .in_array = trip->host + start,
        .bytes = min_u64(whole, trip->bytes - start),
    };
    found.on_device.offset += start;
    return found;
}

static void start_threads_on(ring_state *state, uint64_t portion)
{
    const portion_place at = locate(&state->trip, portion);
    if (state->trip.inward)
        copiers_start(&state->running, at.slot.handle, at.in_array, at.bytes);
    else
        copiers_start(&state->running, at.in_array, at.slot.handle, at.bytes);
}

static void hand_over(ring_state *state, uint64_t portion)
{
    const bool inward = state->trip.inward;
    const bool is_last = portion + 1 == portion_count(state->trip.bytes);
    if (inward && portion == 0)
        start_threads_on(state, 0);
    copiers_finish(&state->running);
    if (!inward || !is_last)
        start_threads_on(state, inward ? portion + 1 : portion);
    if (is_last || state->cut_short)
        copiers_finish(&state->running);
}

impel_status ring_move(const ring_trip *trip)
{
    ring_state state = {.trip = *trip};
    impel_status status = IMPEL_OK;
    for (uint64_t portion = 0; portion < portion_count(trip->bytes) && status == IMPEL_OK;
         portion++) {
        const portion_place at = locate(trip, portion);
        if (trip->inward)
            hand_over(&state, portion);
        status = trip->inward ? transfer(&at.on_device, &at.slot, at.bytes)
                              : transfer(&at.slot, &at.on_device, at.bytes);
        if (!trip->inward && status == IMPEL_OK)
            hand_over(&state, portion);
    }
    copiers_finish(&state.running);
    return status;
}

uint64_t ring_state_bytes(uint64_t array_bytes)
{
    return sizeof(ring_state) + portion_count(array_bytes) * sizeof(handover);
}

ring_state *ring_state_init(void *memory, const ring_trip *trip)
{
    ring_state *const state = memory;
    *state = (ring_state){.trip = *trip, .is_lasting = true, .references = 1};
    for (uint64_t portion = 0; portion < portion_count(trip->bytes); portion++)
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
    const impel_backend *const slots = state->trip.place.device->slots;
    state->references++;
    const impel_status status =
        slots->queue_callback(queue, run_handover, &state->handovers[portion]);
    if (status != IMPEL_OK)
        state->references--;
    return status;
}

static impel_status enqueue_portions(ring_state *state, void *queue)
{
    const ring_trip *const trip = &state->trip;
    const impel_device *const device = trip->place.device;
    for (uint64_t portion = 0; portion < portion_count(trip->bytes); portion++) {
        const portion_place at = locate(trip, portion);
        if (trip->inward) {
            IMPEL_TRY(enqueue_handover(state, portion, queue));
            IMPEL_TRY(transfer_enqueue(device, queue, &at.on_device, &at.slot, at.bytes));
        } else {
            IMPEL_TRY(transfer_enqueue(device, queue, &at.slot, &at.on_device, at.bytes));
            IMPEL_TRY(enqueue_handover(state, portion, queue));
        }
    }
    return IMPEL_OK;
}

impel_status ring_enqueue(const ring_trip *trip, ring_state *lasting, void *queue)
{
    ring_state *state = lasting;
    if (!state) {
        void *const memory = host_allocate(ring_state_bytes(trip->bytes));
        if (!memory)
            return IMPEL_ERROR_OUT_OF_MEMORY;
        state = ring_state_init(memory, trip);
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
