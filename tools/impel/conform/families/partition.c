// Cases for the algorithms of partition.h.
#include "../family.h"

typedef impel_status in_place_call(const impel_policy *, impel_range, impel_op, impel_range);
typedef impel_status copying_call(const impel_policy *, impel_range, impel_range, impel_range,
                                  impel_op, impel_range);

static uint64_t append_where(const trial *t, array *out, const array *in, const array *subjects,
                             bool meeting)
{
    for (uint64_t i = 0; i < in->count; i++) {
        if (chosen(t, subjects, i) == meeting)
            append(out, at(in, i));
    }
    return out->appended;
}

static void split_in_place(trial *t, in_place_call *call)
{
    array *range = updated(keys(t, t->size));
    const array *subjects = subjects_of(t, range);
    const array *count = index_result(t, append_where(t, range, range, subjects, true));
    append_where(t, range, range, subjects, false);
    while (trial_next(t))
        t->status = call(&t->policy, range->range, predicate_on(t, subjects), count->range);
}

static void partition(trial *t)
{
    split_in_place(t, impel_partition);
}

static void stable_partition(trial *t)
{
    split_in_place(t, impel_stable_partition);
}

static void split_into_copies(trial *t, copying_call *call)
{
    array *in = keys(t, t->size);
    const array *subjects = subjects_of(t, in);
    array *accepted = packed_output(t, in->type, in->count);
    array *rejected = packed_output(t, in->type, in->count);
    const array *count = index_result(t, append_where(t, accepted, in, subjects, true));
    append_where(t, rejected, in, subjects, false);
    while (trial_next(t)) {
        t->status = call(&t->policy, in->range, accepted->range, rejected->range,
                         predicate_on(t, subjects), count->range);
    }
}

static void partition_copy(trial *t)
{
    split_into_copies(t, impel_partition_copy);
}

static void stable_partition_copy(trial *t)
{
    split_into_copies(t, impel_stable_partition_copy);
}

// Returns how many meet the predicate.
static uint64_t make_partitioned(trial *t, array *subjects)
{
    const uint64_t point = position(t, subjects->count);
    for (uint64_t i = 0; i < subjects->count; i++)
        force(t, subjects, i, i < point);
    return point;
}

static void partition_point(trial *t)
{
    array *in = keys(t, t->size);
    array *subjects = subjects_of(t, in);
    const array *index = index_result(t, make_partitioned(t, subjects));
    while (trial_next(t))
        t->status =
            impel_partition_point(&t->policy, in->range, predicate_on(t, subjects), index->range);
}

static void is_partitioned(trial *t)
{
    array *in = keys(t, t->size);
    array *subjects = subjects_of(t, in);
    const uint64_t point = make_partitioned(t, subjects);
    const uint64_t stray = position(t, in->count);
    if (stray < in->count)
        force(t, subjects, stray, stray >= point);
    bool partitioned = true;
    for (uint64_t i = 1; i < in->count; i++)
        partitioned = partitioned && (chosen(t, subjects, i - 1) || !chosen(t, subjects, i));
    const array *out = bool_result(t, partitioned);
    while (trial_next(t))
        t->status =
            impel_is_partitioned(&t->policy, in->range, predicate_on(t, subjects), out->range);
}

static void three_way_partition(trial *t)
{
    const condition *tests = t->ops.predicates;
    const array *in = keys(t, t->size);
    array *parts[3];
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        parts[i] = packed_output(t, in->type, in->count);
    for (uint64_t i = 0; i < in->count; i++) {
        size_t part = 0;
        while (part < 2 && !meets(&tests[part], at(in, i)))
            part++;
        append(parts[part], at(in, i));
    }
    const array *first_count = index_result(t, parts[0]->appended);
    const array *second_count = index_result(t, parts[1]->appended);
    while (trial_next(t)) {
        t->status = impel_three_way_partition(&t->policy, in->range, parts[0]->range,
                                              parts[1]->range, parts[2]->range, tests[0].op,
                                              tests[1].op, first_count->range, second_count->range);
    }
}

static const algorithm algorithms[] = {
    {"partition", .describe = partition, .allows = TWIST_STENCIL, .everyday = "u32/resident",
     .high_level = true},
    {"partition_copy", .describe = partition_copy, .allows = TWIST_STENCIL | TWIST_SHORT_OUTPUT,
     .everyday = "i64/views", .primitive = true},
    {"stable_partition", .describe = stable_partition, .allows = TWIST_STENCIL, .high_level = true},
    {"stable_partition_copy", .describe = stable_partition_copy,
     .allows = TWIST_STENCIL | TWIST_SHORT_OUTPUT},
    {"partition_point", .describe = partition_point, .allows = TWIST_STENCIL},
    {"is_partitioned", .describe = is_partitioned, .allows = TWIST_STENCIL},
    {"three_way_partition", .describe = three_way_partition, .allows = TWIST_SHORT_OUTPUT},
    {0},
};

const family partition_family = {algorithms, NULL};
