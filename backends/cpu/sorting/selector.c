// Quickselect. Each round parts the rows stably around a pivot, a tile at a time with vector loops,
// and goes on with the part that has the wanted place. If the pivots are unlucky for too long, or
// the order contradicts itself, what is left is sorted.
#include "backends/cpu/sorting/selector.h"

#include "backends/cpu/evaluation/flags.h"
#include "backends/cpu/evaluation/moves.h"
#include "backends/cpu/evaluation/packing.h"

enum {
    TILE_BYTES = 8 * 1024,
    MAX_TILE = 1024,
    MOST_SORTED_BY_RADIX = 64,
    MOST_SORTED_BY_MERGING = 16,
    FEWEST_SAMPLED = 512,
    WORK_LIMIT = 12, // rows that are parted, for each of the rows; about 2 are expected
};

typedef struct selection {
    const cpu_selector *selector;
    const cpu_order *order;
    cpu_columns rows; // those that are left
    uint64_t count;
    cpu_columns spare;
    uint64_t spare_row;
} selection;

typedef enum parting {
    LESS_FIRST,
    GREATER_LAST,
} parting;

uint64_t cpu_selector_tile(uint32_t key_size, uint64_t elements)
{
    return cpu_tile(TILE_BYTES, key_size, min_u64(MAX_TILE, elements));
}

cpu_selector cpu_plan_selector(cpu_job *job, cpu_sort_request request)
{
    const uint32_t size = request.key->size;
    cpu_selector selector = {.most_sorted = request.order.by_radix ? MOST_SORTED_BY_RADIX
                                                                   : MOST_SORTED_BY_MERGING,
                             .tile = cpu_selector_tile(size, request.elements)};
    selector.order = cpu_plan_comparisons(job, request.order.less, size, selector.tile);
    selector.pivots = cpu_reserve_private(job, selector.tile * size);
    selector.flags = cpu_reserve_private(job, selector.tile);
    request.lends_spare = true;
    selector.sorter = cpu_plan_sorter(job, &request);
    return selector;
}

static uint64_t scrambled(uint64_t number)
{
    return number * UINT64_C(0x9e3779b97f4a7c15) >> 24;
}

// The median of one key from each third, at places that follow no simple pattern.
static const char *median_of_three(const selection *s)
{
    const uint32_t size = s->rows.key_size;
    const uint64_t third = max_u64(1, s->count / 3);
    const uint64_t offset = scrambled(s->count) % third;
    const uint64_t rows[] = {offset, third + third / 2, s->count - 1 - offset, offset};
    char *keys = cpu_private(s->order->worker, s->selector->pivots);
    bool ascends[3];
    cpu_gather(size, 4, keys, s->rows.keys, size, rows);
    cpu_order_compare(s->order, 3, keys, keys + size, ascends);
    // Going round the three, the median is where the direction does not turn.
    const uint32_t median = ascends[0] == ascends[1] ? 1 : 2 * (ascends[1] == ascends[2]);
    return s->rows.keys + rows[median] * size;
}

// A key that likely lies a little past `nth`, toward the middle, so that the smaller part is kept.
// The sample is selected from in the spare copy.
static const char *key_near(const selection *s, uint64_t nth)
{
    const uint32_t size = s->rows.key_size;
    const uint64_t margin = UINT64_C(1) << (cpu_bit_width(s->count) / 3);
    const uint64_t samples = max_u64(1, margin * margin / 2);
    const uint64_t stride = max_u64(1, s->count / samples);
    for (uint64_t i = 0; i < samples; i++) {
        const uint64_t row = i * stride + ((scrambled(i) & UINT32_MAX) * stride >> 32);
        cpu_copy_element(size, s->spare.keys + i * size, s->rows.keys + row * size);
    }
    const uint64_t expected = min_u64(samples - 1, nth / stride);
    const uint64_t place = expected < samples / 2 ? expected + margin / 2 : expected - margin / 2;
    const cpu_columns sample = {s->spare.keys, s->spare.keys, size, 0};
    cpu_select(s->selector, s->order, sample, samples, place, s->spare_row + samples);
    return sample.keys + place * size;
}

// Without a vector instruction that packs, one pass can fill both parts.
CPU_SPECIALIZED void deal(uint32_t size, uint64_t count, char *front, char *back, const char *from,
                          const bool *flags, bool flag_of_front)
{
#pragma GCC unroll 2
    for (uint64_t i = 0, fronts = 0; i < count; i++) {
        char element[16];
        const bool is_small = size <= sizeof element;
        const char *source = is_small ? memcpy(element, from + i * size, size) : from + i * size;
        memcpy(back + (i - fronts) * size, source, size);
        memmove(front + fronts * size, source, size);
        fronts += flags[i] == flag_of_front;
    }
}

// `front` may overlap `from`, and `back` has room for all.
static void part_column(const cpu_worker *worker, uint32_t size, uint64_t count, char *front,
                        char *back, const char *from, const bool *flags, bool flag_of_front)
{
    if (worker->level > 0 && (size == sizeof(uint32_t) || size == sizeof(uint64_t))) {
        cpu_compress(worker, size, count, back, from, flags, !flag_of_front);
        cpu_compress(worker, size, count, front, from, flags, flag_of_front);
    } else if (size > 0) {
        CPU_BY_SIZE(deal, size, count, front, back, from, flags, flag_of_front);
    }
}

// Gives the number of rows in the first part.
static uint64_t part_rows(const selection *s, parting how)
{
    const cpu_worker *worker = s->order->worker;
    const char *pivots = cpu_private(worker, s->selector->pivots);
    bool *flags = cpu_private(worker, s->selector->flags);
    const bool flag_of_first = how == LESS_FIRST;
    uint64_t firsts = 0;
    uint64_t unmoved = 0; // rows at the start, while all belong to the second part
    for (uint64_t done = 0; done < s->count; done += s->selector->tile) {
        const uint64_t count = min_u64(s->selector->tile, s->count - done);
        const cpu_columns tile = cpu_columns_from(s->rows, done);
        uint64_t flagged = 0;
        // Copies of the pivot tie with it, and memcmp tells sooner than any comparison.
        if (memcmp(tile.keys, pivots, count * tile.key_size) != 0) {
            cpu_order_compare(s->order, count, flag_of_first ? tile.keys : pivots,
                              flag_of_first ? pivots : tile.keys, flags);
            flagged = cpu_count_true(worker->level, count, flags);
        }
        const uint64_t found = flag_of_first ? flagged : count - flagged;
        if (firsts + found == 0) {
            unmoved += count;
            continue;
        }
        if (firsts == 0)
            cpu_columns_copy(s->spare, s->rows, unmoved);
        const cpu_columns front = cpu_columns_from(s->rows, firsts);
        const cpu_columns back = cpu_columns_from(s->spare, done - firsts);
        if (found == 0 || found == count) {
            cpu_columns_copy(found == 0 ? back : front, tile, count);
        } else {
            part_column(worker, tile.key_size, count, front.keys, back.keys, tile.keys, flags,
                        flag_of_first);
            part_column(worker, tile.value_size, count, front.values, back.values, tile.values,
                        flags, flag_of_first);
        }
        firsts += found;
    }
    if (firsts > 0)
        cpu_columns_copy(cpu_columns_from(s->rows, firsts), s->spare, s->count - firsts);
    return firsts;
}

static void drop_front(selection *s, uint64_t *nth, uint64_t count)
{
    s->rows = cpu_columns_from(s->rows, count);
    s->count -= count;
    *nth -= count;
}

void cpu_select(const cpu_selector *selector, const cpu_order *order, cpu_columns rows,
                uint64_t count, uint64_t nth, uint64_t spare_row)
{
    const cpu_sorter *sorter = selector->sorter;
    selection s = {selector, order, rows, count, cpu_spare_rows(sorter, rows, spare_row),
                   spare_row};
    for (uint64_t work = 0; s.count > selector->most_sorted && work < WORK_LIMIT * count;) {
        work += s.count;
        const char *pivot = s.count < FEWEST_SAMPLED ? median_of_three(&s) : key_near(&s, nth);
        cpu_fill(rows.key_size, min_u64(s.count, selector->tile),
                 cpu_private(order->worker, selector->pivots), pivot);
        const uint64_t less = part_rows(&s, LESS_FIRST);
        if (nth < less) {
            s.count = less;
            continue;
        }
        // When few are less, it is often because many are equal.
        const bool may_tie = less <= s.count / 16;
        drop_front(&s, &nth, less);
        const uint64_t equal = may_tie ? part_rows(&s, GREATER_LAST) : 0;
        if (nth < equal)
            return;
        drop_front(&s, &nth, equal);
    }
    sorter->sort_alone(sorter, order->worker, s.rows, s.count, spare_row);
}
