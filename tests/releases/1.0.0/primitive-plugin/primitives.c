// The ten primitives, as plain loops.
#include "serial.h"

#include <string.h>

typedef struct run {
    const impel_plan *plan;
    uint64_t length;
} run;

static void get(run r, const impel_view *view, uint64_t index, void *result)
{
    view_read(view, (place){r.plan, .index = index}, result);
}

static void put(run r, const impel_view *view, uint64_t index, const void *written)
{
    view_write(view, (place){r.plan, .index = index}, written);
}

static void put_within(run r, const impel_view *view, uint64_t capacity, uint64_t index,
                       const void *written)
{
    if (index < capacity)
        put(r, view, index, written);
    else
        raise_fault(r.plan, IMPEL_FAULT_OUTPUT);
}

// `result` may be `a` or `b`.
static void combine(run r, const impel_view *op, const void *a, const void *b, void *result)
{
    value combined;
    view_read(op, (place){r.plan, 0, {a, b}}, &combined);
    memcpy(result, &combined, op->type->size);
}

static bool test(run r, const impel_view *op, uint64_t index, const void *a, const void *b)
{
    uint8_t truth = 0;
    view_read(op, (place){r.plan, index, {a, b}}, &truth);
    return truth != 0;
}

static uint64_t length_of(const impel_plan *plan, impel_length length)
{
    uint64_t count = length.capacity;
    if (length.count)
        view_read(length.count, (place){.plan = plan}, &count);
    if (count <= length.capacity)
        return count;
    raise_fault(plan, IMPEL_FAULT_COUNT);
    return length.capacity;
}

static void map(run r, const impel_map_task *task)
{
    for (uint64_t i = 0; i < r.length; i++) {
        value element;
        get(r, task->input, i, &element);
        put(r, task->output, i, &element);
    }
}

// Totals are always formed as the reproducible tree. Slot b of the scratch holds the sum of a block
// of 2^b elements, for each bit b that is set in the count so far.
static char *slot(run r, const impel_view *op, int number)
{
    return address_of(r.plan->scratch) + (uint64_t)number * op->type->size;
}

// Adds element `index`, and gives the slot that now holds the last block.
static int push(run r, const impel_view *op, uint64_t index, value *element)
{
    int bit = 0;
    for (; index >> bit & 1; bit++)
        combine(r, op, slot(r, op, bit), element, element);
    memcpy(slot(r, op, bit), element, op->type->size);
    return bit;
}

// The total of `count` elements that were pushed, of which there is at least one.
static void collapse(run r, const impel_view *op, uint64_t count, value *total)
{
    memcpy(total, slot(r, op, __builtin_ctzl(count)), op->type->size);
    while ((count &= count - 1) != 0)
        combine(r, op, slot(r, op, __builtin_ctzl(count)), total, total);
}

static void reduce(run r, const impel_reduce_task *task)
{
    value total = {{0}};
    value next;
    for (uint64_t i = 0; i < r.length; i++) {
        get(r, task->input, i, &next);
        push(r, task->combine, i, &next);
    }
    if (r.length > 0)
        collapse(r, task->combine, r.length, &total);
    if (task->initial)
        get(r, task->initial, 0, r.length > 0 ? &next : &total);
    if (task->initial && r.length > 0)
        combine(r, task->combine, &next, &total, &total);
    put(r, task->output, 0, &total);
}

// Slot 64 + b holds the exclusive total of the latest index whose lowest set bit is b.
static const void *total_before(run r, const impel_view *op, uint64_t index, const void *initial)
{
    return index > 0 ? slot(r, op, 64 + __builtin_ctzl(index)) : initial;
}

static void scan(run r, const impel_scan_task *task)
{
    const impel_view *op = task->combine;
    value start;
    const void *initial = task->initial ? &start : NULL;
    if (initial && r.length > 0)
        get(r, task->initial, 0, &start);
    for (uint64_t i = 0; i < r.length; i++) {
        value element;
        value inclusive;
        get(r, task->input, i, &element);
        const void *before = total_before(r, op, i, initial);
        if (before && !initial)
            combine(r, op, before, &element, &inclusive);
        put(r, task->output, i, initial ? before : before ? &inclusive : &element);

        char *after = slot(r, op, 64 + push(r, op, i, &element));
        before = total_before(r, op, (i + 1) & i, initial);
        if (before)
            combine(r, op, before, &element, after);
        else
            memcpy(after, &element, op->type->size);
    }
}

static void select_some(run r, const impel_select_task *task)
{
    uint64_t kept = 0;
    for (uint64_t i = 0; i < r.length; i++) {
        value element;
        get(r, task->input, i, &element);
        if (test(r, task->keep, i, &element, NULL))
            put_within(r, task->selected, task->selected_capacity, kept++, &element);
        else if (task->rejected)
            put_within(r, task->rejected, task->rejected_capacity, i - kept, &element);
    }
    put(r, task->count, 0, &kept);
}

static void reduce_by_key(run r, const impel_reduce_by_key_task *task)
{
    uint64_t runs = 0;
    for (uint64_t begin = 0, end = 0; begin < r.length; begin = end, runs++) {
        value keys[2];
        value total;
        get(r, task->keys, begin, &keys[begin % 2]);
        put_within(r, task->keys_out, task->out_capacity, runs, &keys[begin % 2]);
        do {
            get(r, task->values, end, &total);
            push(r, task->combine, end++ - begin, &total);
            if (end < r.length)
                get(r, task->keys, end, &keys[end % 2]);
        } while (end < r.length && test(r, task->equal, 0, &keys[(end - 1) % 2], &keys[end % 2]));
        collapse(r, task->combine, end - begin, &total);
        put_within(r, task->values_out, task->out_capacity, runs, &total);
    }
    put(r, task->count, 0, &runs);
}

typedef struct sorting {
    run r;
    const impel_view *keys;
    const impel_view *values;
    const impel_view *less;             // or else
    const impel_radix_sort_task *radix; // this says the order
} sorting;

static bool goes_before(const sorting *s, const char *a, const char *b)
{
    const impel_radix_sort_task *radix = s->radix;
    if (!radix)
        return test(s->r, s->less, 0, a, b);
    const uint64_t mask = UINT64_MAX >> (64 - radix->end_bit) >> radix->begin_bit
                                                                     << radix->begin_bit;
    uint64_t keys[2] = {0, 0};
    memcpy(&keys[radix->descending], a, s->keys->type->size);
    memcpy(&keys[!radix->descending], b, s->keys->type->size);
    bool before = false;
    number_builtin(IMPEL_BUILTIN_LESS, s->keys->type, &(uint64_t){keys[0] & mask},
                   &(uint64_t){keys[1] & mask}, &before);
    return before;
}

static void sort(const sorting *s, uint64_t begin, uint64_t end)
{
    if (end - begin < 2)
        return;
    const uint64_t middle = begin + (end - begin) / 2;
    sort(s, begin, middle);
    sort(s, middle, end);

    const uint64_t key_size = s->keys->type->size;
    const uint64_t value_size = s->values ? s->values->type->size : 0;
    char *keys = address_of(s->keys->as.memory);
    char *values = s->values ? address_of(s->values->as.memory) : keys;
    char *merged_keys = address_of(s->r.plan->scratch);
    char *merged_values = merged_keys + (end - begin) * key_size;
    for (uint64_t i = 0, first = begin, second = middle; i < end - begin; i++) {
        const bool takes_second =
            first == middle ||
            (second < end && goes_before(s, keys + second * key_size, keys + first * key_size));
        const uint64_t taken = takes_second ? second++ : first++;
        memcpy(merged_keys + i * key_size, keys + taken * key_size, key_size);
        memcpy(merged_values + i * value_size, values + taken * value_size, value_size);
    }
    memcpy(keys + begin * key_size, merged_keys, (end - begin) * key_size);
    memcpy(values + begin * value_size, merged_values, (end - begin) * value_size);
}

// Takes element `index` of one input, and packs it if `kind` is among those kept.
static void offer(run r, const impel_merge_task *task, impel_keep kind, uint64_t index,
                  uint64_t *kept)
{
    if (!(task->keep & kind))
        return;
    const bool is_first = kind <= IMPEL_KEEP_FIRST_UNMATCHED;
    value element;
    get(r, is_first ? task->first_keys : task->second_keys, index, &element);
    put_within(r, task->keys_out, task->out_capacity, *kept, &element);
    if (task->values_out) {
        get(r, is_first ? task->first_values : task->second_values, index, &element);
        put_within(r, task->values_out, task->out_capacity, *kept, &element);
    }
    ++*kept;
}

static void merge(run r, const impel_merge_task *task)
{
    const uint64_t second_length = length_of(r.plan, task->second_length);
    uint64_t kept = 0;
    for (uint64_t i = 0, j = 0; i < r.length || j < second_length;) {
        value a;
        value b;
        if (i < r.length)
            get(r, task->first_keys, i, &a);
        if (j < second_length)
            get(r, task->second_keys, j, &b);
        if (i == r.length || (j < second_length && test(r, task->less, 0, &b, &a))) {
            offer(r, task, IMPEL_KEEP_SECOND_UNMATCHED, j++, &kept);
        } else if (task->keep == IMPEL_KEEP_ALL || j == second_length ||
                   test(r, task->less, 0, &a, &b)) {
            offer(r, task, IMPEL_KEEP_FIRST_UNMATCHED, i++, &kept);
        } else {
            offer(r, task, IMPEL_KEEP_FIRST_MATCHED, i++, &kept);
            j++;
        }
    }
    put(r, task->count, 0, &kept);
}

static void find(run r, const impel_find_task *task)
{
    uint64_t index = 0;
    while (index < r.length && !test(r, task->found, index, NULL, NULL))
        index++;
    put(r, task->index, 0, &index);
}

static void histogram(run r, const impel_histogram_task *task)
{
    for (uint64_t bin = 0; bin < task->bin_count; bin++)
        put(r, task->counts, bin, &(uint64_t){0});
    for (uint64_t i = 0; i < r.length; i++) {
        uint32_t bin = 0;
        uint64_t count = 0;
        get(r, task->bins, i, &bin);
        if (bin < task->bin_count) {
            get(r, task->counts, bin, &count);
            put(r, task->counts, bin, &(uint64_t){count + 1});
        }
    }
}

impel_status serial_enqueue(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const run r = {plan, length_of(plan, task->length)};
    const impel_radix_sort_task *radix = &task->as.radix_sort;
    const impel_merge_sort_task *compared = &task->as.merge_sort;
    switch (task->primitive) {
    case IMPEL_PRIMITIVE_MAP:
        map(r, &task->as.map);
        break;
    case IMPEL_PRIMITIVE_REDUCE:
        reduce(r, &task->as.reduce);
        break;
    case IMPEL_PRIMITIVE_SCAN:
        scan(r, &task->as.scan);
        break;
    case IMPEL_PRIMITIVE_SELECT:
        select_some(r, &task->as.select);
        break;
    case IMPEL_PRIMITIVE_REDUCE_BY_KEY:
        reduce_by_key(r, &task->as.reduce_by_key);
        break;
    case IMPEL_PRIMITIVE_RADIX_SORT:
        sort(&(sorting){r, radix->keys, radix->values, NULL, radix}, 0, r.length);
        break;
    case IMPEL_PRIMITIVE_MERGE_SORT:
        sort(&(sorting){r, compared->keys, compared->values, compared->less, NULL}, 0, r.length);
        break;
    case IMPEL_PRIMITIVE_MERGE:
        merge(r, &task->as.merge);
        break;
    case IMPEL_PRIMITIVE_FIND:
        find(r, &task->as.find);
        break;
    case IMPEL_PRIMITIVE_HISTOGRAM:
        histogram(r, &task->as.histogram);
        break;
    }
    return IMPEL_OK;
}
