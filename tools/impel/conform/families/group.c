// Cases for group.h.
#include "../family.h"

#include <string.h>

enum {
    BLOCK = 200,
    SIDE = 24,
    BINS = 37,
    TREE = 512,
};
IMPEL_CONSTANT(BLOCK);
IMPEL_CONSTANT(SIDE);
IMPEL_CONSTANT(BINS);
IMPEL_CONSTANT(TREE);

// A kernel reaches an array through a pointer, so the array takes no view.
static array *captured(array *of)
{
    uncounted(of)->usage |= USAGE_PLAIN;
    of->usage &= ~(uint32_t)USAGE_ROOMY;
    return of;
}

static uint32_t word_at(const array *of, uint64_t i)
{
    return (uint32_t)integer_at(of, i);
}

static uint64_t blocks_of(uint64_t count, uint64_t length)
{
    return (count + length - 1) / length;
}

IMPEL_GROUP_KERNEL(reverse_blocks, IMPEL_CAPTURE(int32_t, count), IMPEL_WRITES(uint32_t, data), {
    IMPEL_GROUP_ARRAY(uint32_t, block, BLOCK);
    const int32_t start = group.x * BLOCK;
    const int32_t length = count - start < BLOCK ? count - start : BLOCK;
    IMPEL_EACH (i, length) {
        block[i] = data[start + i];
    }
    IMPEL_EACH (i, length) {
        data[start + i] = block[length - 1 - i];
    }
});

static void for_each_group(trial *t)
{
    array *data = captured(updated(keys(t, t->size)));
    for (uint64_t i = 0; i < data->count; i++) {
        const uint64_t start = i / BLOCK * BLOCK;
        expect(data, i, at(data, smaller(start + BLOCK, data->count) - 1 - (i - start)));
    }
    while (trial_next(t)) {
        t->status = impel_for_each_group(&t->policy, impel_groups(blocks_of(data->count, BLOCK)),
                                         reverse_blocks((int32_t)data->count, data->range));
    }
}

// Each layer of the grid transposes one matrix.
IMPEL_GROUP_KERNEL(transpose, IMPEL_CAPTURE(int32_t, width), IMPEL_CAPTURE(int32_t, height),
                   IMPEL_READS(uint32_t, from), IMPEL_WRITES(uint32_t, to), {
                       IMPEL_GROUP_ARRAY(uint32_t, tile, SIDE, SIDE + 1);
                       const int32_t left = group.x * SIDE;
                       const int32_t top = group.y * SIDE;
                       const int32_t layer = (groups.z - 1 - group.z) * width * height;
                       IMPEL_EACH_2D (x, y, SIDE, SIDE) {
                           if (left + x >= width || top + y >= height)
                               continue;
                           tile[y][x] = from[layer + (top + y) * width + left + x];
                       }
                       IMPEL_EACH_2D (y, x, IMPEL_AT_MOST(SIDE, height - top),
                                      IMPEL_AT_MOST(SIDE, width - left)) {
                           to[layer + (left + x) * height + top + y] = tile[y][x];
                       }
                   });

static void three_dimensions(trial *t)
{
    static const impel_grid sizes[] = {{101, 53, 3}, {1, 70, 1}, {48, 24, 5}, {9, 0, 2}};
    const impel_grid size = sizes[t->round];
    const array *from = captured(keys(t, size.x * size.y * size.z));
    array *to = captured(output(t, from->type, from->count));
    for (uint64_t i = 0; i < from->count; i++) {
        const uint64_t inside = i % (size.x * size.y);
        expect(to, i - inside + inside % size.x * size.y + inside / size.x, at(from, i));
    }
    const impel_grid grid = impel_groups(blocks_of(size.x, SIDE), blocks_of(size.y, SIDE), size.z);
    while (trial_next(t)) {
        t->status = impel_for_each_group(
            &t->policy, grid, transpose((int32_t)size.x, (int32_t)size.y, from->range, to->range));
    }
}

IMPEL_STRUCT(span, (uint32_t, least), (uint64_t, sum));

IMPEL_FUNCTION(void, take_in, (IMPEL_IN_GROUP span * into, span other), {
    into->least = other.least < into->least ? other.least : into->least;
    into->sum += other.sum;
});

// The loop around the phases, and the test between them, read what earlier phases wrote.
IMPEL_GROUP_KERNEL(sum_by_tree, IMPEL_READS(uint32_t, terms), IMPEL_WRITES(uint64_t, sums), {
    IMPEL_GROUP_ARRAY(uint8_t, rounds, 1);
    IMPEL_GROUP_ARRAY(span, spans, TREE);
    IMPEL_EACH (i, TREE) {
        const span one = {terms[group.x * TREE + i], terms[group.x * TREE + i]};
        spans[i] = one;
    }
    IMPEL_EACH (i, 1) {
        rounds[i] = 1;
    }
    while (TREE >> rounds[0] > 0) {
        const int32_t half = TREE >> rounds[0];
        IMPEL_EACH (i, half) {
            take_in(&spans[i], spans[i + half]);
        }
        IMPEL_EACH (i, 1) {
            rounds[i]++;
        }
    }
    if (spans[0].least % 2 == 0)
        return;
    IMPEL_EACH (i, 1) {
        sums[group.x] = spans[i].sum;
    }
});

static void loop_around_phases(trial *t)
{
    const uint64_t groups = 41;
    t->pattern = PATTERN_RANDOM;
    array *in = captured(input(t, IMPEL_TYPE(uint32_t), groups * TREE));
    array *sums = captured(output(t, IMPEL_TYPE(uint64_t), groups));
    for (uint64_t group = 0; group < groups; group++) {
        uint64_t sum = 0;
        uint64_t least = UINT32_MAX;
        for (uint64_t i = group * TREE; i < (group + 1) * TREE; i++) {
            store_integer(in->type, draw(&t->data), at(in, i));
            sum += word_at(in, i);
            least = smaller(least, word_at(in, i));
        }
        if (least % 2 == 1)
            expect(sums, group, &sum);
    }
    while (trial_next(t))
        t->status = impel_for_each_group(&t->policy, impel_groups(groups),
                                         sum_by_tree(in->range, sums->range));
}

IMPEL_GROUP_KERNEL(count_bins, IMPEL_CAPTURE(int32_t, share), IMPEL_READS(uint32_t, samples),
                   IMPEL_WRITES(uint32_t, counts), {
                       IMPEL_GROUP_ARRAY(uint32_t, bins, BINS);
                       IMPEL_EACH (i, BINS) {
                           bins[i] = 0;
                       }
                       IMPEL_EACH (i, share) {
                           impel_group_atomic_add_u32(&bins[samples[group.x * share + i] % BINS],
                                                      1);
                       }
                       IMPEL_EACH (i, BINS) {
                           impel_atomic_add_u32(counts + i, bins[i]);
                       }
                   });

static void adding_atomics(trial *t)
{
    const uint64_t groups = 7;
    const uint64_t share = 1500;
    const array *samples = captured(keys(t, groups * share));
    array *counts = captured(updated(terms(t, BINS)));
    for (uint64_t i = 0; i < samples->count; i++)
        ++*(uint32_t *)expected_at(counts, word_at(samples, i) % BINS);
    while (trial_next(t))
        t->status = impel_for_each_group(&t->policy, impel_groups(groups),
                                         count_bins((int32_t)share, samples->range, counts->range));
}

IMPEL_STRUCT(findings, (int32_t, signed_ones, 8), (uint32_t, unsigned_ones, 8), (float, halves));

// The exchanges hand each value on to the next turn, so together with the last they sum to all.
#define FIND(T, suffix, ones, x)                                        \
    impel_group_atomic_add_##suffix(&(ones)[0], (T)(x));                \
    impel_group_atomic_min_##suffix(&(ones)[1], (T)(x));                \
    impel_group_atomic_max_##suffix(&(ones)[2], (T)(x));                \
    impel_group_atomic_and_##suffix(&(ones)[3], (T)((x) | 0x0ff00ff0)); \
    impel_group_atomic_or_##suffix(&(ones)[4], (T)((x)&0x0ff00ff0));    \
    impel_group_atomic_xor_##suffix(&(ones)[5], (T)(x));                \
    impel_group_atomic_add_##suffix(&(ones)[6],                         \
                                    impel_group_atomic_exchange_##suffix(&(ones)[7], (T)(x)))

IMPEL_GROUP_KERNEL(use_every_atomic, IMPEL_READS(uint32_t, samples), IMPEL_WRITES(findings, found),
                   {
                       IMPEL_GROUP_ARRAY(findings, own, 1);
                       IMPEL_GROUP_ARRAY(int32_t, winners, 2);
                       IMPEL_EACH (i, 1) {
                           own[i] = found[group.x];
                           winners[0] = winners[1] = 0;
                       }
                       IMPEL_EACH (i, TREE) {
                           const uint32_t x = samples[group.x * TREE + i];
                           FIND(int32_t, i32, own[0].signed_ones, x);
                           FIND(uint32_t, u32, own[0].unsigned_ones, x);
                           impel_group_atomic_add_f32(&own[0].halves, 0.5F);
                           if (impel_group_atomic_cas_i32(&winners[0], 0, -1 - i) == 0)
                               impel_group_atomic_add_i32(&winners[1], 1);
                       }
                       IMPEL_EACH (i, 1) {
                           own[i].signed_ones[6] = (int32_t)((uint32_t)own[i].signed_ones[6] +
                                                             (uint32_t)own[i].signed_ones[7]);
                           own[i].unsigned_ones[6] += own[i].unsigned_ones[7];
                           own[i].signed_ones[7] = winners[1];
                           own[i].unsigned_ones[7] = winners[0] < 0;
                           found[group.x] = own[i];
                       }
                   });

static void find_serially(const impel_type *type, void *ones, uint32_t x)
{
    static const impel_builtin builtins[] = {
        IMPEL_BUILTIN_PLUS,   IMPEL_BUILTIN_MIN,     IMPEL_BUILTIN_MAX, IMPEL_BUILTIN_BIT_AND,
        IMPEL_BUILTIN_BIT_OR, IMPEL_BUILTIN_BIT_XOR, IMPEL_BUILTIN_PLUS};
    const uint32_t operands[] = {x, x, x, x | 0x0ff00ff0, x & 0x0ff00ff0, x, x};
    uint32_t *const words = ones;
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        value_apply(type, builtins[i], &words[i], &operands[i], &words[i]);
    words[COUNT_OF(builtins)] = 1;
}

static void every_atomic(trial *t)
{
    const findings start = {{0, INT32_MAX, INT32_MIN, -1}, {0, UINT32_MAX, 0, UINT32_MAX}, 1};
    array *samples = captured(input(t, IMPEL_TYPE(uint32_t), UINT64_C(3) * TREE));
    array *found =
        captured(updated(given(t, IMPEL_TYPE(findings), (findings[]){start, start, start}, 3)));
    for (uint64_t i = 0; i < samples->count; i++) {
        store_integer(samples->type, draw(&t->data), at(samples, i));
        findings *right = expected_at(found, i / TREE);
        find_serially(IMPEL_TYPE(int32_t), right->signed_ones, word_at(samples, i));
        find_serially(IMPEL_TYPE(uint32_t), right->unsigned_ones, word_at(samples, i));
        right->halves += 0.5F;
    }
    while (trial_next(t))
        t->status = impel_for_each_group(&t->policy, impel_groups(found->count),
                                         use_every_atomic(samples->range, found->range));
}

IMPEL_GROUP_KERNEL(hoard, IMPEL_WRITES(uint32_t, out), {
    IMPEL_GROUP_ARRAY(uint32_t, plenty, IMPEL_MAX_GROUP_BYTES / 4 + 1);
    IMPEL_EACH (i, 1) {
        plenty[i] = 1;
    }
    IMPEL_EACH (i, 1) {
        out[i] = plenty[i];
    }
});

static void too_much_local_memory(trial *t)
{
    const array *out = captured(output(t, IMPEL_TYPE(uint32_t), 1));
    t->expected = IMPEL_ERROR_LIMIT;
    while (trial_next(t)) {
        t->status = impel_for_each_group(&t->policy, impel_groups(1), hoard(out->range));
        if (strstr(impel_error(), "kernel hoard") == NULL)
            trial_fail(t, "the error does not name the kernel: %s", impel_error());
    }
}

static const algorithm algorithms[] = {
    {"for_each_group", .describe = for_each_group, .domain = CAPTURES_ONLY, .high_level = true},
    {0},
};

static const example examples[] = {
    {"for_each_group/three_dimensions", .describe = three_dimensions, .rounds = 4,
     .high_level = true},
    {"for_each_group/loop_around_phases", .describe = loop_around_phases, .high_level = true},
    {"for_each_group/adding_atomics", .describe = adding_atomics, .high_level = true},
    {"for_each_group/every_atomic", .describe = every_atomic, .high_level = true},
    {"for_each_group/too_much_local_memory", .describe = too_much_local_memory},
    {0},
};

const family group_family = {algorithms, examples};
