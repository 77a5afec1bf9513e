// A stable sort and running totals, written for plainness and sharing nothing with the library.
#include "serial.h"

#include <stdlib.h>
#include <string.h>

typedef struct entry {
    uint64_t rank;
    const uint8_t *element;
} entry;

// Without `less`, the ranks decide.
static void merge_entries(const relation *less, const entry *left, const entry *middle,
                          const entry *end, entry *out)
{
    const entry *right = middle;
    while (left < middle && right < end) {
        const bool take_right =
            less != NULL ? related(less, right->element, left->element) : right->rank < left->rank;
        *out++ = *(take_right ? right : left);
        right += take_right;
        left += !take_right;
    }
    while (left < middle)
        *out++ = *left++;
    while (right < end)
        *out++ = *right++;
}

// Ranking numbers once, and not in every comparison, saves much of a conformance run's time.
uint64_t *serial_order(const relation *less, const void *elements, uint64_t size, uint64_t count)
{
    const uint8_t *first = elements;
    const bool ranked = less->serial == NULL && is_number(less->type);
    const uint64_t flip = less->builtin == IMPEL_BUILTIN_GREATER ? UINT64_MAX : 0;
    entry *from = allocate(count, sizeof *from);
    entry *to = allocate(count, sizeof *to);
    for (uint64_t i = 0; i < count; i++)
        from[i] = (entry){ranked ? number_rank(less->type, first + i * size) ^ flip : 0,
                          first + i * size};
    for (uint64_t width = 1; width < count; width *= 2) {
        for (uint64_t i = 0; i < count; i += 2 * width) {
            merge_entries(ranked ? NULL : less, from + i, from + smaller(i + width, count),
                          from + smaller(i + 2 * width, count), to + i);
        }
        entry *merged = to;
        to = from;
        from = merged;
    }
    uint64_t *order = allocate(count, sizeof *order);
    for (uint64_t i = 0; i < count; i++)
        order[i] = (uint64_t)(from[i].element - first) / size;
    free(to);
    free(from);
    return order;
}

uint64_t serial_rank(const relation *less, const array *sorted, const void *needle,
                     bool with_equals)
{
    uint64_t low = 0;
    uint64_t high = sorted->count;
    while (low < high) {
        const uint64_t middle = low + (high - low) / 2;
        const void *other = at(sorted, middle);
        if (with_equals ? !related(less, needle, other) : related(less, other, needle))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void assign(const accumulator *sum, subtotal *to, const subtotal *from)
{
    memmove(to, from, offsetof(subtotal, value) + sum->size);
}

// `out` may be either operand.
static void join(const accumulator *sum, const subtotal *left, const subtotal *right, subtotal *out)
{
    if (!right->present) {
        assign(sum, out, left);
    } else if (!left->present || right->head) {
        assign(sum, out, right);
    } else {
        apply(sum->combine, &left->value, &right->value, &out->value);
        out->present = true;
        out->head = left->head;
    }
}

void accumulator_start(accumulator *sum, const trial *t, const void *initial)
{
    memset(sum, 0, sizeof *sum);
    sum->combine = &t->ops.combine;
    sum->size = t->element->type->size;
    sum->reproducible = t->policy.reproducible;
    if (initial != NULL) {
        sum->total.present = true;
        memcpy(&sum->total.value, initial, sum->size);
    }
    sum->starts[0] = sum->total;
}

const void *accumulator_add(accumulator *sum, const void *term, bool head)
{
    subtotal *block = &sum->blocks[sum->depth];
    block->present = true;
    block->head = head;
    memcpy(&block->value, term, sum->size);
    if (!sum->reproducible) {
        join(sum, &sum->total, block, &sum->total);
        return &sum->total.value;
    }
    join(sum, &sum->starts[sum->depth], block, &sum->total);
    for (uint64_t carries = sum->count++; carries % 2 == 1; carries /= 2) {
        sum->depth--;
        block--;
        join(sum, block, block + 1, block);
    }
    join(sum, &sum->starts[sum->depth], block, &sum->starts[sum->depth + 1]);
    sum->depth++;
    return &sum->total.value;
}

const void *accumulator_exclusive(const accumulator *sum)
{
    return sum->reproducible ? &sum->starts[sum->depth].value : &sum->total.value;
}

void accumulator_reduce(const accumulator *sum, void *out)
{
    subtotal total = {0};
    for (uint32_t i = sum->depth; i > 0; i--)
        join(sum, &sum->blocks[i - 1], &total, &total);
    join(sum, sum->reproducible ? &sum->starts[0] : &sum->total, &total, &total);
    memcpy(out, &total.value, sum->size);
}

bool *run_heads(const relation *equal, const array *in)
{
    bool *heads = allocate(in->count + 1, sizeof *heads);
    for (uint64_t i = 0; i <= in->count; i++)
        heads[i] = i == 0 || i == in->count || !related(equal, at(in, i - 1), at(in, i));
    return heads;
}

// An exclusive scan starts from `initial`, and restarts from it in place of each last element.
void serial_scan_from_heads(const trial *t, const array *in, const bool *heads,
                            const array *initial, array *out)
{
    accumulator sum;
    accumulator_start(&sum, t, initial != NULL ? at(initial, 0) : NULL);
    for (uint64_t i = 0; i < in->count; i++) {
        if (initial == NULL) {
            expect(out, i, accumulator_add(&sum, at(in, i), heads[i]));
        } else {
            expect(out, i, accumulator_exclusive(&sum));
            accumulator_add(&sum, heads[i + 1] ? at(initial, 0) : at(in, i), heads[i + 1]);
        }
    }
}
