// Finds memory for the tile states of device/tagged.cl, and resets them between launches.
#include "kernels/primitives/states.h"

#include "base/arithmetic.h"
#include "base/linked.h"
#include "base/plan.h"
#include "kernels/binding.h"

// Larger links do not use look-back, since every 4 bytes cost a load for each tile looked at.
#define MAX_LINK_BYTES 32

// The size of a stream's look-back buffer, in 64-bit words.
#define BUFFER_WORDS (UINT64_C(1) << 16)

// A tag has 30 bits for the epoch.
#define EPOCHS (1U << 30)

static uint64_t words_for(uint64_t tiles, uint32_t link_bytes)
{
    return tiles > 1 ? 2 + tiles * divide_up(link_bytes, sizeof(uint32_t)) : 0;
}

bool states_can_pass(const kernel *built, shape fitted, uint32_t link_bytes)
{
    return kernel_has(built, IMPEL_FEATURE_LOOK_BACK) && fitted.lanes > 1 &&
           link_bytes <= MAX_LINK_BYTES;
}

// The size of the look-back buffer that each stream should have, or 0. If groups may start in any
// order, they take their tiles from a counter, which needs clearing for each call anyway. So the
// buffer only saves a launch where groups start in order.
uint64_t generated_kernels_stream_bytes(const impel_device_info *device)
{
    const uint32_t needed = IMPEL_FEATURE_LOOK_BACK | IMPEL_FEATURE_ORDERED_GROUPS;
    return (device->features & needed) == needed ? BUFFER_WORDS * sizeof(uint64_t) : 0;
}

bool states_fit_buffer(const kernel *built, uint64_t tiles, uint32_t link_bytes)
{
    // A pack's kernels may take tickets even on a device whose streams have the buffer.
    return kernel_has(built, IMPEL_FEATURE_ORDERED_GROUPS) && plan_stream_memory(built->plan) &&
           words_for(tiles, link_bytes) <= BUFFER_WORDS;
}

void states_bind(kernel *built, uint64_t tiles, uint32_t link_bytes, bool looks_back)
{
    tile_states *const states = &built->states;
    states->looks_back = looks_back;
    states->words = words_for(tiles, link_bytes);
    if (looks_back && states_fit_buffer(built, tiles, link_bytes))
        states->buffer = plan_stream_memory(built->plan);
    kernel_define(built, "LOOK_BACK", looks_back);
    states->epoch_word = built->words.count;
    kernel_scalar(built, "epoch", 0);
    if (states->buffer) {
        states->memory.handle = states->buffer->handle;
        kernel_pointer(built, "states", "u64", &states->memory);
    } else {
        kernel_scratch(built, "states", "u64", states->words, sizeof(uint64_t));
    }
}

bool states_look_back(const kernel *built)
{
    return built->states.looks_back;
}

static impel_status clear(const kernel *built, void *queue, uint64_t words)
{
    return kernel_launch(built, queue, ENTRY_CLEAR_STATES, divide_up(words, built->shape.group),
                         words);
}

impel_status states_reset(kernel *built, void *queue)
{
    const tile_states *const states = &built->states;
    if (!states->buffer || states->words == 0)
        return clear(built, queue, states->words);
    // The buffer's state is the next epoch, or 0 if it must be cleared first.
    if (states->buffer->state == 0)
        IMPEL_TRY(clear(built, queue, BUFFER_WORDS));
    ((launch_word *)built->words.items)[states->epoch_word].value = states->buffer->state;
    states->buffer->state = (states->buffer->state + 1) % EPOCHS;
    return IMPEL_OK;
}
