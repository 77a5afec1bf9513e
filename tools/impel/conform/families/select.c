// Cases for the algorithms of select.h.
#include "../family.h"

#include <stdlib.h>

// The kept elements of `in`: in a new output, or at its own start.
static array *expect_kept(trial *t, array *in, const bool *kept, bool copying)
{
    array *out = copying ? packed_output(t, in->type, in->count) : updated(in);
    for (uint64_t i = 0; i < in->count; i++) {
        if (kept[i])
            append(out, at(in, i));
    }
    return out;
}

static array *expect_where(trial *t, array *in, const array *subjects, bool meeting, bool copying)
{
    bool *kept = allocate(in->count, sizeof *kept);
    for (uint64_t i = 0; i < in->count; i++)
        kept[i] = chosen(t, subjects, i) == meeting;
    array *out = expect_kept(t, in, kept, copying);
    free(kept);
    return out;
}

static void copy_where(trial *t, bool meeting)
{
    array *in = t->pattern == PATTERN_FEW ? runs(t, t->size) : keys(t, t->size);
    const array *subjects = subjects_of(t, in);
    const array *out = expect_where(t, in, subjects, meeting, true);
    const array *count = index_result(t, out->appended);
    while (trial_next(t)) {
        t->status = (meeting ? impel_copy_if : impel_remove_copy_if)(
            &t->policy, in->range, out->range, predicate_on(t, subjects), count->range);
    }
}

static void copy_if(trial *t)
{
    copy_where(t, true);
}

static void remove_copy_if(trial *t)
{
    copy_where(t, false);
}

static void remove_if(trial *t)
{
    array *in = keys(t, t->size);
    const array *subjects = subjects_of(t, in);
    const array *count = index_result(t, expect_where(t, in, subjects, false, false)->appended);
    while (trial_next(t))
        t->status = impel_remove_if(&t->policy, in->range, predicate_on(t, subjects), count->range);
}

static void remove_equal(trial *t, bool copying)
{
    array *in = keys(t, t->size);
    const array *value = key_value(t);
    plant(t, in, value);
    bool *kept = allocate(in->count, sizeof *kept);
    for (uint64_t i = 0; i < in->count; i++)
        kept[i] = value_compare(in->type, at(in, i), at(value, 0)) != 0;
    const array *out = expect_kept(t, in, kept, copying);
    const array *count = index_result(t, out->appended);
    free(kept);
    while (trial_next(t)) {
        t->status = copying ? impel_remove_copy(&t->policy, in->range, out->range, value->range,
                                                count->range)
                            : impel_remove(&t->policy, in->range, value->range, count->range);
    }
}

static void remove_in_place(trial *t)
{
    remove_equal(t, false);
}

static void remove_copy(trial *t)
{
    remove_equal(t, true);
}

// The elements of `in` at which a run of `by` starts.
static array *expect_heads(trial *t, const array *by, array *in, bool copying)
{
    bool *heads = run_heads(&t->ops.equal, by);
    array *out = expect_kept(t, in, heads, copying);
    free(heads);
    return out;
}

static void unique(trial *t)
{
    array *in = runs(t, t->size);
    const array *count = index_result(t, expect_heads(t, in, in, false)->appended);
    while (trial_next(t))
        t->status = impel_unique(&t->policy, in->range, t->ops.equal.op, count->range);
}

static void unique_copy(trial *t)
{
    array *in = runs(t, t->size);
    const array *out = expect_heads(t, in, in, true);
    const array *count = index_result(t, out->appended);
    while (trial_next(t))
        t->status =
            impel_unique_copy(&t->policy, in->range, out->range, t->ops.equal.op, count->range);
}

static void unique_by_key(trial *t)
{
    array *in = runs(t, t->size);
    const array *values = expect_heads(t, in, payloads(t, t->size), false);
    const array *count = index_result(t, expect_heads(t, in, in, false)->appended);
    while (trial_next(t))
        t->status = impel_unique_by_key(&t->policy, in->range, values->range, t->ops.equal.op,
                                        count->range);
}

static void unique_by_key_copy(trial *t)
{
    array *in = runs(t, t->size);
    array *values = payloads(t, t->size);
    const array *keys_out = expect_heads(t, in, in, true);
    const array *values_out = expect_heads(t, in, values, true);
    const array *count = index_result(t, keys_out->appended);
    while (trial_next(t)) {
        t->status = impel_unique_by_key_copy(&t->policy, in->range, values->range, keys_out->range,
                                             values_out->range, t->ops.equal.op, count->range);
    }
}

static void unique_count(trial *t)
{
    const array *in = runs(t, t->size);
    bool *heads = run_heads(&t->ops.equal, in);
    uint64_t distinct = 0;
    for (uint64_t i = 0; i < in->count; i++)
        distinct += heads[i];
    free(heads);
    const array *count = index_result(t, distinct);
    while (trial_next(t))
        t->status = impel_unique_count(&t->policy, in->range, t->ops.equal.op, count->range);
}

static void run_length_encode(trial *t)
{
    array *in = clones(t, t->size);
    bool *heads =
        run_heads(&(const relation){.type = in->type, .builtin = IMPEL_BUILTIN_EQUAL}, in);
    const array *values = expect_kept(t, in, heads, true);
    array *lengths = packed_output(t, t->element->index, in->count);
    for (uint64_t i = 1, start = 0; i <= in->count; i++) {
        if (heads[i]) {
            append_integer(lengths, i - start);
            start = i;
        }
    }
    free(heads);
    const array *count = index_result(t, values->appended);
    while (trial_next(t))
        t->status = impel_run_length_encode(&t->policy, in->range, values->range, lengths->range,
                                            count->range);
}

// The runs are the segments of a random split, empty ones included.
static void run_length_decode(trial *t)
{
    const array *bounds = offsets(t, 0, t->size);
    const array *values = terms(t, t->size == 0 ? 0 : bounds->count - 1);
    const array *lengths = input(t, t->element->index, values->count);
    array *out = packed_output(t, values->type, t->size + t->size / 8);
    for (uint64_t run = 0; run < values->count; run++) {
        store_integer(lengths->type, integer_at(bounds, run + 1) - out->appended, at(lengths, run));
        while (out->appended < integer_at(bounds, run + 1))
            append(out, at(values, run));
    }
    const array *count = index_result(t, t->size);
    while (trial_next(t))
        t->status = impel_run_length_decode(&t->policy, values->range, lengths->range, out->range,
                                            count->range);
}

// A few elements of the output lie among more empty runs than 16 bits can count.
static void empty_runs(trial *t)
{
    const uint64_t run_count = 200000;
    const array *values = terms(t, run_count);
    const array *lengths = input(t, t->element->index, run_count);
    array *out = packed_output(t, values->type, run_count);
    for (uint64_t run = 0; run < run_count; run++) {
        const uint64_t length = run < 3000 || run % 40000 == 0 ? 3 : 0;
        store_integer(lengths->type, length, at(lengths, run));
        for (uint64_t i = 0; i < length; i++)
            append(out, at(values, run));
    }
    const array *count = index_result(t, out->appended);
    while (trial_next(t))
        t->status = impel_run_length_decode(&t->policy, values->range, lengths->range, out->range,
                                            count->range);
}

static void null_and_empty(trial *t)
{
    uint32_t *nothing = NULL;
    array *count = updated(given(t, IMPEL_TYPE(uint32_t), &(const uint32_t){99}, 1));
    append_integer(count, 0);
    while (trial_next(t)) {
        t->status = impel_copy_if(&t->policy, impel_host(nothing, 0), impel_host(nothing, 0),
                                  t->ops.predicates[0].op, count->range);
    }
}

static void discarded_keys(trial *t)
{
    const impel_type *type = IMPEL_TYPE(uint32_t);
    const array *in = given(t, type, (const uint32_t[]){7, 7, 7, 2, 7, 7}, 6);
    const array *lengths = wanted(t, type, (const uint32_t[]){3, 1, 2}, 3);
    while (trial_next(t))
        t->status = impel_run_length_encode(&t->policy, in->range, impel_discard(), lengths->range,
                                            impel_discard());
}

IMPEL_PREDICATE(ends_a_gibi, (uint64_t, x), { return (x + 1) % 0x40000000 == 0; });

static void select_past_32_bits(trial *t)
{
    const uint64_t gibi = UINT64_C(1) << 30;
    array *out = output(t, IMPEL_TYPE(uint64_t), 5);
    for (uint64_t i = 1; i <= 5; i++)
        append_integer(out, i * gibi - 1);
    const array *count = wanted(t, IMPEL_TYPE(uint64_t), &out->appended, 1);
    while (trial_next(t)) {
        t->status = impel_copy_if(&t->policy, impel_counting(uint64_t, 0, 5 * gibi + 3), out->range,
                                  ends_a_gibi, count->range);
    }
}

static const algorithm algorithms[] = {
    {"copy_if", .describe = copy_if, .allows = TWIST_STENCIL | TWIST_SHORT_OUTPUT,
     .everyday = "u8/plain f64/plain padded/plain bulky/plain text/plain affine/zipped u32/views "
                 "u32/stencil u32/resident "
                 "u32/overcount",
     .primitive = true},
    {"remove", .describe = remove_in_place, .domain = NO_ARRAY_FIELDS, .high_level = true},
    {"remove_if", .describe = remove_if, .allows = TWIST_STENCIL, .everyday = "padded/plain",
     .high_level = true},
    {"remove_copy", .describe = remove_copy, .allows = TWIST_SHORT_OUTPUT,
     .domain = NO_ARRAY_FIELDS},
    {"remove_copy_if", .describe = remove_copy_if, .allows = TWIST_STENCIL | TWIST_SHORT_OUTPUT},
    {"unique", .describe = unique, .everyday = "u32/resident", .high_level = true},
    {"unique_copy", .describe = unique_copy, .allows = TWIST_SHORT_OUTPUT,
     .everyday = "f32/patterns"},
    {"unique_by_key", .describe = unique_by_key, .high_level = true},
    {"unique_by_key_copy", .describe = unique_by_key_copy, .allows = TWIST_SHORT_OUTPUT},
    {"unique_count", .describe = unique_count},
    {"run_length_encode", .describe = run_length_encode, .allows = TWIST_SHORT_OUTPUT,
     .domain = NO_ARRAY_FIELDS},
    {"run_length_decode", .describe = run_length_decode, .allows = TWIST_SHORT_OUTPUT,
     .high_level = true},
    {0},
};

static const example examples[] = {
    {"copy_if/known/null_and_empty", .describe = null_and_empty},
    {"run_length_encode/known/discarded_keys", .describe = discarded_keys},
    {"run_length_decode/empty_runs", .describe = empty_runs, .high_level = true},
    {"copy_if/huge", .describe = select_past_32_bits, .huge = true},
    {0},
};

const family select_family = {algorithms, examples};
