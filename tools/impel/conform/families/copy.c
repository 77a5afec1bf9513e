// Cases for the algorithms of copy.h.
#include "../family.h"

#include <inttypes.h>
#include <stdlib.h>

static void copy(trial *t)
{
    const array *in = keys(t, t->size);
    array *out = output(t, in->type, in->count);
    append_all(out, in->before, in->count);
    while (trial_next(t))
        t->status = impel_copy(&t->policy, in->range, out->range);
}

static void swap_ranges(trial *t)
{
    array *first = updated(keys(t, t->size));
    array *second = updated(terms(t, t->size));
    append_all(first, second->before, t->size);
    append_all(second, first->before, t->size);
    while (trial_next(t))
        t->status = impel_swap_ranges(&t->policy, first->range, second->range);
}

// Distinct indices where `bound` allows, in random order.
static array *draw_indices(trial *t, uint64_t bound)
{
    array *made = input(t, t->element->index, t->size);
    uint64_t *deck = allocate(bound, sizeof *deck);
    for (uint64_t i = 0; i < bound; i++) {
        const uint64_t other = draw_below(&t->data, i + 1);
        deck[i] = deck[other];
        deck[other] = i;
    }
    for (uint64_t i = 0; i < t->size; i++)
        store_integer(made->type, deck[i < bound ? i : draw_below(&t->data, bound)], at(made, i));
    free(deck);
    return made;
}

// Under TWIST_BAD_INDEX, makes an index that will be used just too large, or -1.
static void spoil_an_index(trial *t, array *indices, array *stencil, uint64_t bound)
{
    if (!twisted(t, TWIST_BAD_INDEX) || t->size == 0)
        return;
    const uint64_t i = draw_below(&t->data, t->size);
    store_integer(indices->type, t->size % 2 == 0 ? bound : UINT64_MAX, at(indices, i));
    if (stencil != NULL)
        force(t, stencil, i, true);
}

static void gather_with(trial *t, bool conditional)
{
    const array *table = uncounted(terms(t, t->size / 2 + 1));
    array *indices = draw_indices(t, table->count);
    array *stencil = conditional ? keys(t, t->size) : NULL;
    array *out = output(t, table->type, t->size);
    for (uint64_t i = 0; i < t->size; i++) {
        if (!conditional || chosen(t, stencil, i))
            expect(out, i, at(table, integer_at(indices, i)));
    }
    spoil_an_index(t, indices, stencil, table->count);
    while (trial_next(t)) {
        t->status = conditional
                        ? impel_gather_if(&t->policy, indices->range, stencil->range, table->range,
                                          out->range, t->ops.predicates[0].op)
                        : impel_gather(&t->policy, indices->range, table->range, out->range);
    }
}

static void gather(trial *t)
{
    gather_with(t, false);
}

static void gather_if(trial *t)
{
    gather_with(t, true);
}

static void scatter_with(trial *t, bool conditional)
{
    const array *in = terms(t, t->size);
    array *out = declare(t, in->type, t->size + t->size / 4 + 1, USAGE_WRITTEN);
    array *indices = draw_indices(t, out->count);
    array *stencil = conditional ? keys(t, t->size) : NULL;
    for (uint64_t i = 0; i < t->size; i++) {
        if (!conditional || chosen(t, stencil, i))
            expect(out, integer_at(indices, i), at(in, i));
    }
    spoil_an_index(t, indices, stencil, out->count);
    while (trial_next(t)) {
        t->status = conditional
                        ? impel_scatter_if(&t->policy, in->range, indices->range, stencil->range,
                                           out->range, t->ops.predicates[0].op)
                        : impel_scatter(&t->policy, in->range, indices->range, out->range);
    }
}

static void scatter(trial *t)
{
    scatter_with(t, false);
}

static void scatter_if(trial *t)
{
    scatter_with(t, true);
}

static void append_reversed(array *out, const array *in)
{
    for (uint64_t i = in->count; i > 0; i--)
        append(out, at(in, i - 1));
}

static void reverse(trial *t)
{
    array *range = updated(keys(t, t->size));
    append_reversed(range, range);
    while (trial_next(t))
        t->status = impel_reverse(&t->policy, range->range);
}

static void reverse_copy(trial *t)
{
    const array *in = keys(t, t->size);
    array *out = output(t, in->type, in->count);
    append_reversed(out, in);
    while (trial_next(t))
        t->status = impel_reverse_copy(&t->policy, in->range, out->range);
}

// What a seed does to 0, 1, 2 and so on, checked to be a permutation that moves nearly everything.
// `pinned_permutations` ties it down further. The caller frees it.
static uint32_t *permutation(trial *t, uint64_t count, uint64_t seed)
{
    uint32_t *order = allocate(count, sizeof *order);
    for (uint64_t i = 0; i < count; i++)
        order[i] = (uint32_t)i;
    trial_check(t, impel_shuffle(NULL, impel_host(order, count), seed));
    bool *taken = allocate(count, sizeof *taken);
    uint64_t unmoved = 0;
    for (uint64_t i = 0; i < count && trial_ok(t); i++) {
        if (order[i] >= count || taken[order[i]])
            trial_fail(
                t, "shuffled indices hold %" PRIu32 " at %" PRIu64 ", so they are no permutation",
                order[i], i);
        else
            taken[order[i]] = true;
        unmoved += order[i] == i;
    }
    if (unmoved > 20)
        trial_fail(t, "the shuffle left %" PRIu64 " elements where they were", unmoved);
    free(taken);
    return order;
}

static uint64_t expect_shuffled(trial *t, const array *in, array *out)
{
    const uint64_t seed = draw(&t->shape);
    uint32_t *order = permutation(t, in->count, seed);
    for (uint64_t i = 0; i < in->count && trial_ok(t); i++)
        append(out, at(in, order[i]));
    free(order);
    return seed;
}

static void shuffle(trial *t)
{
    array *range = updated(terms(t, t->size));
    const uint64_t seed = expect_shuffled(t, range, range);
    while (trial_next(t))
        t->status = impel_shuffle(&t->policy, range->range, seed);
}

static void shuffle_copy(trial *t)
{
    const array *in = terms(t, t->size);
    array *out = output(t, in->type, in->count);
    const uint64_t seed = expect_shuffled(t, in, out);
    while (trial_next(t))
        t->status = impel_shuffle_copy(&t->policy, in->range, out->range, seed);
}

// A seed's permutation is the same on every backend and in every release.
static void pinned_permutations(trial *t)
{
    static const struct {
        uint64_t count, seed, digest;
    } pins[] = {
        {10, 1, 0x74736c3a17b80eb0U},
        {10, 2, 0x9e7b4950be57d9c5U},
        {4096, 0, 0xcccdf2179128a30U},
        {100003, 0xfedcba9876543210U, 0x7ae8d97e15ecaa16U},
    };
    for (size_t i = 0; i < COUNT_OF(pins); i++) {
        uint32_t *order = permutation(t, pins[i].count, pins[i].seed);
        uint64_t digest = 0;
        for (uint64_t j = 0; j < pins[i].count; j++)
            digest = scramble(digest + order[j] + 1);
        if (digest != pins[i].digest) {
            trial_fail(t,
                       "seed %" PRIu64 " permutes %" PRIu64
                       " elements in another way (digest %#" PRIx64 ")",
                       pins[i].seed, pins[i].count, digest);
        }
        free(order);
    }
}

static const algorithm algorithms[] = {
    {"copy", .describe = copy, .primitive = true,
     .everyday =
         "u8/unaligned f32/plain padded/plain pair/zipped u32/views u32/resident u32/overcount"},
    {"swap_ranges", .describe = swap_ranges},
    {"gather", .describe = gather, .allows = TWIST_BAD_INDEX,
     .everyday = "i16/bad_index i16/plain"},
    {"gather_if", .describe = gather_if, .allows = TWIST_BAD_INDEX},
    {"scatter", .describe = scatter, .allows = TWIST_BAD_INDEX, .everyday = "u64/views"},
    {"scatter_if", .describe = scatter_if, .allows = TWIST_BAD_INDEX},
    {"reverse", .describe = reverse, .everyday = "u32/resident"},
    {"reverse_copy", .describe = reverse_copy},
    {"shuffle", .describe = shuffle},
    {"shuffle_copy", .describe = shuffle_copy},
    {0},
};

static const example examples[] = {
    {"shuffle/known/pinned", .describe = pinned_permutations},
    {0},
};

const family copy_family = {algorithms, examples};
