// Finds every kernel that a call can need, by planning it at many sizes.
//
// Planners choose kernels by comparing sizes with thresholds. So each power of two is tried as the
// length, and wherever two neighbours get different kernels, the lengths between them are bisected.
// The other sizes, width and k, are tried from fixed lists, since their divisibility matters too.
#include "algorithms/notes/notes.h"

#include "algorithms/notes/sizes.h"
#include "base/hash.h"
#include "base/notes.h"
#include "base/text.h"
#include <stdatomic.h>

enum {
    FINEST_SHARE = 256, // bisection ends when two lengths differ by one part in this many
    DENSE_WIDTHS = 64,  // every width up to this one is tried
    REMEMBERED = 4096,  // slots in the table of items that have been tried
};

// One item of an outline, for one target.
typedef struct noted_item {
    const impel_call *call;
    const outline_item *item;
    impel_device *target;
} noted_item;

// Plans the item at the `given` sizes, or at its own if that is NULL. Returns a hash of the kernels
// that it needs. A failure at other sizes is expected, and is reported only if it is a system
// error.
static uint64_t plan_at(const noted_item *of, const sizes *given)
{
    uint64_t scratch_bytes = 0;
    const impel_policy policy = {.device = of->target,
                                 .reproducible = call_is_reproducible(of->call),
                                 .scratch_bytes = &scratch_bytes};
    lowering *const job = lowering_begin(call_name(of->call), &policy);
    add_resized(job, of->item, given);
    const impel_status status = lowering_finish(job);
    if (status != IMPEL_OK && (!given || status == IMPEL_ERROR_SYSTEM))
        notes_add_refusal(impel_device_describe(of->target));
    return notes_take_trail();
}

typedef struct probe {
    uint64_t length;
    uint64_t kernels;
} probe;

static probe probe_at(const noted_item *of, sizes others, uint64_t length)
{
    others.length = length;
    return (probe){length, plan_at(of, &others)};
}

static void bisect(const noted_item *of, sizes others, probe low, probe high)
{
    if (low.kernels == high.kernels ||
        high.length - low.length <= max_u64(low.length / FINEST_SHARE, 1))
        return;
    const probe middle = probe_at(of, others, low.length + (high.length - low.length) / 2);
    bisect(of, others, low, middle);
    bisect(of, others, middle, high);
}

static void try_lengths(const noted_item *of, sizes others, uint64_t longest)
{
    probe low = probe_at(of, others, 0);
    for (uint64_t length = 1; length <= longest; length *= 2) {
        const probe high = probe_at(of, others, length);
        bisect(of, others, low, high);
        low = high;
    }
}

// The next width to try. Beyond DENSE_WIDTHS, those are each power of two and one and a half times
// it, each also with 1, 2, 4 and so on up to 32 added.
static uint64_t next_width(uint64_t width)
{
    if (width < DENSE_WIDTHS)
        return width + 1;
    const uint64_t half_power = UINT64_C(1) << (62 - __builtin_clzll(width));
    const uint64_t above = width % half_power;
    return above < 32 ? width + max_u64(above, 1) : width - above + half_power;
}

// The next k to try: each power of two, and that plus 1.
static uint64_t next_k(uint64_t k)
{
    return (k & (k - 1)) == 0 ? k + 1 : 2 * (k - 1);
}

static void try_sizes(const noted_item *of)
{
    const sizes most = greatest_sizes(of->item);
    for (sizes each = {.k = 1}; each.k <= most.k; each.k = next_k(each.k)) {
        // Trying every width for every k would take minutes, so a k above 1 gets the shorter list.
        for (each.width = 1; each.width <= most.width;
             each.width = most.k > 1 && each.k > 1 ? next_k(each.width) : next_width(each.width))
            try_lengths(of, each, most.length);
    }
}

// Whether the item has not been tried yet. A program may make the same call a million times. Two
// items count as the same if they need the same kernels at a few sample sizes.
static bool is_new(const noted_item *of)
{
    static _Atomic uint64_t tried[REMEMBERED];
    const sizes most = greatest_sizes(of->item);
    uint64_t hash = hash_word(most.width, most.k);
    for (uint64_t length = 1000; length < most.length; length *= 1000) {
        const sizes given = {length, min_u64(length / 4, most.width), min_u64(10, most.k)};
        hash = hash_word(hash, plan_at(of, &given));
    }
    return atomic_exchange(&tried[hash % REMEMBERED], hash) != hash;
}

void note_call(lowering *job)
{
    noted_item of = {.call = job->call};
    for (uint32_t index = 0, count = 1; index < count; index++) {
        if (impel_device_open(make_name(NOTES_BACKEND ":%u", index).text, &of.target) != IMPEL_OK) {
            notes_add_refusal(NULL);
            return;
        }
        count = impel_device_describe(of.target)->device_count;
        for (of.item = job->outline; of.item; of.item = of.item->next) {
            (void)plan_at(&of, NULL);
            if (notes_want_every_size() && is_new(&of))
                try_sizes(&of);
        }
    }
}
