// The host's half of device/tagged.cl.
#include "kernels/primitives/states.h"

#include "base/linked.h"
#include "base/report.h"
#include "kernels/binding.h"

// Each 4 bytes of a link are a load in every look-back.
#define MAX_LINK_BYTES 32

#define SLATE_WORDS (SLATE_BYTES / sizeof(uint64_t))

// A tag has 30 bits for it.
#define EPOCHS (1U << 30)

static uint64_t words_for(uint64_t tiles, uint32_t link_bytes)
{
    return tiles > 1 ? 2 + tiles * divide_up(link_bytes, sizeof(uint32_t)) : 0;
}

bool states_can_pass(const kernel *built, uint32_t link_bytes)
{
    return kernel_has(built, IMPEL_FEATURE_LOOK_BACK) && built->shape.lanes > 1 &&
           link_bytes <= MAX_LINK_BYTES;
}

// A ticket counter would need clearing, so groups must start in order.
bool states_fit_slate(const kernel *built, uint64_t tiles, uint32_t link_bytes)
{
    return plan_slate(built->plan) && kernel_has(built, IMPEL_FEATURE_ORDERED_GROUPS) &&
           words_for(tiles, link_bytes) <= SLATE_WORDS;
}

void states_bind(kernel *built, uint64_t tiles, uint32_t link_bytes, bool looks_back)
{
    tile_states *const states = &built->states;
    states->looks_back = looks_back;
    states->words = words_for(tiles, link_bytes);
    if (looks_back && states_fit_slate(built, tiles, link_bytes))
        states->slate = plan_slate(built->plan);
    kernel_define(built, "LOOK_BACK", looks_back);
    states->epoch_word = built->words.count;
    kernel_scalar(built, "epoch", 0);
    if (states->slate) {
        states->memory.handle = states->slate->handle;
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
    if (!states->slate || states->words == 0)
        return clear(built, queue, states->words);
    if (states->slate->epoch == 0)
        IMPEL_TRY(clear(built, queue, SLATE_WORDS));
    ((launch_word *)built->words.items)[states->epoch_word].value = states->slate->epoch;
    states->slate->epoch = (states->slate->epoch + 1) % EPOCHS;
    return IMPEL_OK;
}
