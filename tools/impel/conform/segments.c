// Draws segments, and answers questions about them.
#include "segments.h"

#include "data.h"

#include <stdlib.h>
#include <string.h>

// Half of the time, some elements at each end are in no segment.
static segments draw_offsets(trial *t)
{
    const uint64_t margin = draw(&t->shape) % 2 == 0 ? t->size / 8 + (t->size > 1) : 0;
    const uint64_t begin = draw_below(&t->shape, margin + 1);
    const array *bounds = offsets(t, begin, t->size - draw_below(&t->shape, margin + 1));
    return (segments){bounds->count - 1, .begins = bounds};
}

segments equal_rows(trial *t, uint64_t first, uint64_t count, uint64_t length)
{
    const array *bounds = declare(t, IMPEL_TYPE(uint64_t), count + 1, USAGE_READ);
    for (uint64_t i = 0; i <= count; i++)
        store_integer(bounds->type, first + i * length, at(bounds, i));
    return (segments){count, bounds, .row_length = length};
}

// Lengths are spread over the orders of magnitude, and half of them are powers of two.
static segments draw_rows(trial *t)
{
    const uint64_t first = draw(&t->shape) % 4 == 0 ? t->size / 9 : 0;
    const uint64_t scale = UINT64_C(1) << draw_below(&t->shape, 18);
    const uint64_t drawn = draw(&t->shape) % 2 == 0 ? scale : scale + draw_below(&t->shape, scale);
    const uint64_t length = drawn <= t->size - first ? drawn : 1 + drawn % (t->size / 3 + 1);
    return equal_rows(t, first, (t->size - first) / length, length);
}

// Some segments lose their tails to gaps. Often they are shuffled, and empty ones put anywhere.
static segments draw_begins_and_ends(trial *t)
{
    const segments plain = draw_offsets(t);
    const segments made = {plain.count, declare(t, t->element->index, plain.count, USAGE_READ),
                           .ends = declare(t, IMPEL_TYPE(uint32_t), plain.count, USAGE_READ)};
    const bool is_shuffled = draw(&t->data) % 3 != 0;
    for (uint64_t i = 0; i < made.count; i++) {
        uint64_t begin = segment_begin(&plain, i);
        uint64_t end = segment_end(&plain, i);
        if (draw(&t->data) % 3 == 0)
            end -= draw_below(&t->data, (end - begin) / 2 + 2) * (begin < end);
        if (is_shuffled && begin == end)
            begin = end = draw_below(&t->data, t->size + 1);
        const uint64_t place = is_shuffled ? draw_below(&t->data, i + 1) : i;
        memmove(at(made.begins, i), at(made.begins, place), made.begins->type->size);
        memmove(at(made.ends, i), at(made.ends, place), made.ends->type->size);
        store_integer(made.begins->type, begin, at(made.begins, place));
        store_integer(made.ends->type, end, at(made.ends, place));
    }
    return made;
}

segments draw_segments(trial *t)
{
    if (twisted(t, TWIST_BEGINS_ENDS))
        return draw_begins_and_ends(t);
    return twisted(t, TWIST_ROWS) ? draw_rows(t) : draw_offsets(t);
}

uint64_t segment_begin(const segments *all, uint64_t segment)
{
    return integer_at(all->begins, segment);
}

uint64_t segment_end(const segments *all, uint64_t segment)
{
    return all->ends != NULL ? integer_at(all->ends, segment)
                             : integer_at(all->begins, segment + 1);
}

impel_range segments_range(const segments *all)
{
    if (all->ends != NULL)
        return impel_zip(all->begins->range, all->ends->range);
    if (all->row_length == 0)
        return all->begins->range;
    const uint64_t first = segment_begin(all, 0);
    if (first == 0)
        return impel_rows(all->count, all->row_length);
    return impel_strided(impel_counting(uint64_t, first, all->count * all->row_length + 1),
                         all->row_length);
}

bool *segment_edges(const segments *all, uint64_t count)
{
    bool *edges = allocate(count + 1, sizeof *edges);
    for (uint64_t i = 0; i < all->count; i++) {
        if (segment_begin(all, i) < segment_end(all, i))
            edges[segment_begin(all, i)] = edges[segment_end(all, i)] = true;
    }
    return edges;
}

bool *segment_members(const segments *all, uint64_t count)
{
    bool *members = allocate(count + 1, sizeof *members);
    for (uint64_t i = 0; i < all->count; i++)
        memset(members + segment_begin(all, i), true, segment_end(all, i) - segment_begin(all, i));
    return members;
}

// Puts the last bound past the end, or the first above the rest, or makes two segments overlap.
void spoil_segments(const trial *t, const segments *all)
{
    if (!twisted(t, TWIST_BAD_INDEX) || t->size == 0)
        return;
    const array *last = all->ends != NULL ? all->ends : all->begins;
    if (all->ends != NULL && all->count > 1 && t->size % 3 == 1) {
        for (uint64_t i = 0; i < all->count; i += all->count - 1) {
            store_integer(all->begins->type, 0, at(all->begins, i));
            store_integer(last->type, 1, at(last, i));
        }
    } else if (t->size % 2 == 0) {
        store_integer(last->type, t->size + 1, at(last, last->count - 1));
    } else {
        store_integer(all->begins->type, t->size + 1,
                      at(all->begins, all->count / 2 * (t->size % 4 / 2)));
    }
}
