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
        apply(&sum->combine, &left->value, &right->value, &out->value);
        out->present = true;
        out->head = left->head;
    }
}

static void take_term(const accumulator *sum, const void *term, subtotal *to)
{
    to->present = true;
    if (sum->half != NULL)
        store_float(sum->combine.type, load_float(sum->half, term), &to->value);
    else
        memcpy(&to->value, term, sum->size);
}

static uint32_t element_size(const accumulator *sum)
{
    return sum->half != NULL ? sum->half->size : sum->size;
}

static const void *as_element(accumulator *sum, const subtotal *total)
{
    if (sum->half == NULL)
        return &total->value;
    store_float(sum->half, load_float(sum->combine.type, &total->value), &sum->rounded);
    return &sum->rounded;
}

void accumulator_start(accumulator *sum, const trial *t, const void *initial)
{
    memset(sum, 0, sizeof *sum);
    sum->combine = t->ops.combine;
    sum->size = t->element->type->size;
    if (is_half(t->element->type) && element_rounds(t->element)) {
        sum->half = t->element->type;
        sum->combine.type = IMPEL_TYPE(float);
        sum->size = sizeof(float);
    }
    sum->reproducible = t->policy.reproducible;
    if (initial != NULL)
        take_term(sum, initial, &sum->total);
    sum->starts[0] = sum->total;
}

// The term is in the block after the last.
static const void *add_next_block(accumulator *sum, bool head)
{
    subtotal *block = &sum->blocks[sum->depth];
    block->head = head;
    if (!sum->reproducible) {
        join(sum, &sum->total, block, &sum->total);
        return as_element(sum, &sum->total);
    }
    join(sum, &sum->starts[sum->depth], block, &sum->total);
    for (uint64_t carries = sum->count++; carries % 2 == 1; carries /= 2) {
        sum->depth--;
        block--;
        join(sum, block, block + 1, block);
    }
    join(sum, &sum->starts[sum->depth], block, &sum->starts[sum->depth + 1]);
    sum->depth++;
    return as_element(sum, &sum->total);
}

const void *accumulator_add(accumulator *sum, const void *term, bool head)
{
    take_term(sum, term, &sum->blocks[sum->depth]);
    return add_next_block(sum, head);
}

void accumulator_add_result(accumulator *sum, const operation *op, const void *a, const void *b)
{
    operation widened = *op;
    widened.type = sum->half != NULL ? sum->combine.type : op->type;
    subtotal *block = &sum->blocks[sum->depth];
    subtotal second;
    take_term(sum, a, block);
    take_term(sum, b, &second);
    apply(&widened, &block->value, &second.value, &block->value);
    add_next_block(sum, false);
}

void accumulator_prefixed(accumulator *sum, const void *initial, void *out)
{
    subtotal total;
    take_term(sum, initial, &total);
    apply(&sum->combine, &total.value, &sum->total.value, &total.value);
    memcpy(out, as_element(sum, &total), element_size(sum));
}

const void *accumulator_exclusive(accumulator *sum)
{
    return as_element(sum, sum->reproducible ? &sum->starts[sum->depth] : &sum->total);
}

void accumulator_reduce(accumulator *sum, void *out)
{
    subtotal total = {0};
    for (uint32_t i = sum->depth; i > 0; i--)
        join(sum, &sum->blocks[i - 1], &total, &total);
    join(sum, sum->reproducible ? &sum->starts[0] : &sum->total, &total, &total);
    memcpy(out, as_element(sum, &total), element_size(sum));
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
