// Cases for the algorithms of merge.h.
#include "../family.h"

// What an operation keeps. A key of one input is matched by at most one equal key of the other.
typedef enum rule {
    ONLY_IN_FIRST = 1 << 0,
    ONLY_IN_SECOND = 1 << 1,
    MATCHED = 1 << 2,    // once, from the first input
    EVERYTHING = 1 << 3, // nothing is matched, as in a merge
    MERGE = ONLY_IN_FIRST | ONLY_IN_SECOND | EVERYTHING,
    UNION = ONLY_IN_FIRST | ONLY_IN_SECOND | MATCHED,
    SYMMETRIC_DIFFERENCE = ONLY_IN_FIRST | ONLY_IN_SECOND,
} rule;

typedef struct operands {
    const array *keys[2];
    const array *values[2]; // NULL without values
    array *keys_out;
    array *values_out;
    const array *count;
} operands;

static void keep_element(const operands *of, size_t side, uint64_t i)
{
    append(of->keys_out, at(of->keys[side], i));
    if (of->values_out != NULL)
        append(of->values_out, at(of->values[side], i));
}

static void expect_merged(const trial *t, const operands *of, rule keeps)
{
    const array *first = of->keys[0];
    const array *second = of->keys[1];
    uint64_t i = 0;
    uint64_t j = 0;
    while (i < first->count || j < second->count) {
        const bool both = i < first->count && j < second->count;
        if (both ? related(&t->ops.less, at(second, j), at(first, i)) : j < second->count) {
            if ((keeps & ONLY_IN_SECOND) != 0)
                keep_element(of, 1, j);
            j++;
            continue;
        }
        const bool matched = both && (keeps & EVERYTHING) == 0 &&
                             !related(&t->ops.less, at(first, i), at(second, j));
        if ((keeps & (matched ? MATCHED : ONLY_IN_FIRST)) != 0)
            keep_element(of, 0, i);
        i++;
        j += matched;
    }
}

// The size is split between the inputs, sometimes very unevenly.
static operands prepare(trial *t, rule keeps, bool with_values)
{
    const uint64_t splits[] = {0,
                               t->size,
                               t->size / 2,
                               t->size / 2,
                               t->size / 40,
                               draw_below(&t->shape, t->size),
                               draw_below(&t->shape, t->size),
                               t->size - t->size / 3};
    const uint64_t split = splits[draw_below(&t->shape, COUNT_OF(splits))];
    const uint32_t uses = USAGE_WRITTEN | USAGE_ROOMY | (keeps == MERGE ? 0 : USAGE_PACKED);
    operands of = {0};
    for (size_t side = 0; side < 2; side++) {
        of.keys[side] = sorted_keys(t, side == 0 ? split : t->size - split);
        of.values[side] = with_values ? payloads(t, of.keys[side]->count) : NULL;
    }
    of.keys_out = declare(t, t->element->type, t->size, uses);
    of.values_out = with_values ? declare(t, t->element->payload, t->size, uses) : NULL;
    expect_merged(t, &of, keeps);
    of.count = keeps == MERGE ? NULL : index_result(t, of.keys_out->appended);
    return of;
}

static void merge(trial *t)
{
    const operands of = prepare(t, MERGE, false);
    while (trial_next(t))
        t->status = impel_merge(&t->policy, of.keys[0]->range, of.keys[1]->range,
                                of.keys_out->range, t->ops.less.op);
}

static void merge_by_key(trial *t)
{
    const operands of = prepare(t, MERGE, true);
    while (trial_next(t)) {
        t->status = impel_merge_by_key(&t->policy, of.keys[0]->range, of.keys[1]->range,
                                       of.values[0]->range, of.values[1]->range, of.keys_out->range,
                                       of.values_out->range, t->ops.less.op);
    }
}

typedef impel_status set_call(const impel_policy *, impel_range, impel_range, impel_range, impel_op,
                              impel_range);

static void set_of_keys(trial *t, rule keeps, set_call *call)
{
    const operands of = prepare(t, keeps, false);
    while (trial_next(t)) {
        t->status = call(&t->policy, of.keys[0]->range, of.keys[1]->range, of.keys_out->range,
                         t->ops.less.op, of.count->range);
    }
}

static void set_union(trial *t)
{
    set_of_keys(t, UNION, impel_set_union);
}

static void set_intersection(trial *t)
{
    set_of_keys(t, MATCHED, impel_set_intersection);
}

static void set_difference(trial *t)
{
    set_of_keys(t, ONLY_IN_FIRST, impel_set_difference);
}

static void set_symmetric_difference(trial *t)
{
    set_of_keys(t, SYMMETRIC_DIFFERENCE, impel_set_symmetric_difference);
}

static void set_from_both(trial *t, rule keeps)
{
    const operands of = prepare(t, keeps, true);
    while (trial_next(t)) {
        t->status =
            (keeps == UNION ? impel_set_union_by_key : impel_set_symmetric_difference_by_key)(
                &t->policy, of.keys[0]->range, of.keys[1]->range, of.values[0]->range,
                of.values[1]->range, of.keys_out->range, of.values_out->range, t->ops.less.op,
                of.count->range);
    }
}

static void set_union_by_key(trial *t)
{
    set_from_both(t, UNION);
}

static void set_symmetric_difference_by_key(trial *t)
{
    set_from_both(t, SYMMETRIC_DIFFERENCE);
}

static void set_from_first(trial *t, rule keeps)
{
    const operands of = prepare(t, keeps, true);
    while (trial_next(t)) {
        t->status =
            (keeps == MATCHED ? impel_set_intersection_by_key : impel_set_difference_by_key)(
                &t->policy, of.keys[0]->range, of.keys[1]->range, of.values[0]->range,
                of.keys_out->range, of.values_out->range, t->ops.less.op, of.count->range);
    }
}

static void set_intersection_by_key(trial *t)
{
    set_from_first(t, MATCHED);
}

static void set_difference_by_key(trial *t)
{
    set_from_first(t, ONLY_IN_FIRST);
}

static const algorithm algorithms[] = {
    {"merge", .describe = merge, .everyday = "affine/plain u32/resident u32/overcount",
     .primitive = true},
    {"merge_by_key", .describe = merge_by_key, .everyday = "f64/views"},
    {"set_union", .describe = set_union, .allows = TWIST_SHORT_OUTPUT,
     .everyday = "affine/patterns", .primitive = true},
    {"set_intersection", .describe = set_intersection, .allows = TWIST_SHORT_OUTPUT},
    {"set_difference", .describe = set_difference, .allows = TWIST_SHORT_OUTPUT},
    {"set_symmetric_difference", .describe = set_symmetric_difference,
     .allows = TWIST_SHORT_OUTPUT},
    {"set_union_by_key", .describe = set_union_by_key, .allows = TWIST_SHORT_OUTPUT},
    {"set_intersection_by_key", .describe = set_intersection_by_key, .allows = TWIST_SHORT_OUTPUT},
    {"set_difference_by_key", .describe = set_difference_by_key, .allows = TWIST_SHORT_OUTPUT},
    {"set_symmetric_difference_by_key", .describe = set_symmetric_difference_by_key,
     .allows = TWIST_SHORT_OUTPUT},
    {0},
};

const family merge_family = {algorithms, NULL};
