// A key's place in its row is the number of keys that go before it. The rows are first transposed,
// so that the keys which lie a given distance apart, in all rows, are compared by one vector loop.
#include "backends/cpu/sorting/short_rows.h"

enum {
    ROOM_BYTES = 12 * 1024,
    MAX_ROOM = 2048,
    MAX_ROWS = 256, // at a time
    VECTOR = 32,    // flags and places are padded to this many
};

cpu_short_plan cpu_plan_short_rows(cpu_job *job, const cpu_order_plan *order, bool by_radix,
                                   uint32_t value_size, uint64_t capacity)
{
    // The comparisons for each key grow with the row's length, so dear ones suit only short rows.
    const bool is_cheap = cpu_direct_loops(order->program, NULL)->map && order->size <= 16;
    const uint32_t size = (uint32_t)max_u64(order->size, value_size);
    cpu_short_plan plan = {.longest = is_cheap ? CPU_LONGEST_SHORT_ROW : 16,
                           .is_trusted = by_radix};
    plan.room = max_u64(plan.longest, cpu_tile(ROOM_BYTES, size, min_u64(capacity, MAX_ROOM)));
    plan.columns = cpu_reserve_private(job, plan.room * size);
    plan.places = cpu_reserve_private(job, plan.room + VECTOR);
    plan.flags = cpu_reserve_private(job, plan.room + VECTOR);
    return plan;
}

// Element j of row r goes to columns[j * rows.count + r].
CPU_SPECIALIZED void transpose(uint32_t size, cpu_short_rows rows, char *restrict columns,
                               const char *from)
{
    for (uint32_t j = 0; j < rows.length; j++, from += size, columns += rows.count * size) {
#pragma GCC unroll 4
        for (uint64_t r = 0; r < rows.count; r++)
            memcpy(columns + r * size, from + (uint64_t)rows.starts[r] * size, size);
    }
}

static void to_columns(uint32_t size, cpu_short_rows rows, char *columns, const char *from)
{
    CPU_BY_SIZE(transpose, size, rows, columns, from);
}

CPU_SPECIALIZED void put_back(uint32_t size, cpu_short_rows rows, char *restrict to,
                              const char *columns, const uint8_t *places)
{
    for (uint32_t j = 0; j < rows.length; j++, places += rows.count, columns += rows.count * size) {
#pragma GCC unroll 4
        for (uint64_t r = 0; r < rows.count; r++)
            memcpy(to + (uint64_t)(rows.starts[r] + places[r]) * size, columns + r * size, size);
    }
}

static void to_places(uint32_t size, cpu_short_rows rows, char *to, const char *columns,
                      const uint8_t *places)
{
    CPU_BY_SIZE(put_back, size, rows, to, columns, places);
}

// Where the key that is `apart` places later is less, the two each move one place toward the other.
CPU_SPECIALIZED void trade_places(uint64_t pairs, uint64_t apart, uint8_t *restrict places,
                                  uint8_t *restrict overtakes)
{
    memset(overtakes + pairs, 0, VECTOR);
    for (uint64_t i = 0; i < pairs; i += VECTOR) {
        for (uint64_t lane = 0; lane < VECTOR; lane++)
            places[i + lane] = (uint8_t)(places[i + lane] + overtakes[i + lane]);
    }
    places += apart;
    for (uint64_t i = 0; i < pairs; i += VECTOR) {
        for (uint64_t lane = 0; lane < VECTOR; lane++)
            places[i + lane] = (uint8_t)(places[i + lane] - overtakes[i + lane]);
    }
}
CPU_VECTORIZE(void, trade_places,
              (uint64_t pairs, uint64_t apart, uint8_t *places, uint8_t *overtakes),
              trade_places(pairs, apart, places, overtakes));

// An order that contradicts itself can give two keys one place. Such a row is left as it is.
CPU_SPECIALIZED void undo_clashes(cpu_short_rows rows, uint8_t *places)
{
    const uint32_t all = (uint32_t)((UINT64_C(1) << rows.length) - 1);
    uint32_t taken[MAX_ROWS];
    memset(taken, 0, rows.count * sizeof *taken);
    for (uint64_t j = 0; j < rows.length; j++) {
        for (uint64_t r = 0; r < rows.count; r++)
            taken[r] |= UINT32_C(1) << places[j * rows.count + r];
    }
    for (uint64_t r = 0; r < rows.count; r++) {
        for (uint64_t j = 0; taken[r] != all && j < rows.length; j++)
            places[j * rows.count + r] = (uint8_t)j;
    }
}
CPU_VECTORIZE(void, undo_clashes, (cpu_short_rows rows, uint8_t *places),
              undo_clashes(rows, places));

// Leaves the transposed keys in the plan's columns, and gives their places in the same layout.
static const uint8_t *find_places(const cpu_short_plan *plan, const cpu_order *order,
                                  cpu_short_rows rows, const char *keys)
{
    const cpu_worker *worker = order->worker;
    const uint32_t size = order->plan->size;
    const uint64_t elements = rows.count * rows.length;
    char *columns = cpu_private(worker, plan->columns);
    uint8_t *places = cpu_private(worker, plan->places);
    uint8_t *flags = cpu_private(worker, plan->flags);
    to_columns(size, rows, columns, keys);
    for (uint32_t j = 0; j < rows.length; j++)
        memset(places + j * rows.count, (int)j, rows.count);
    for (uint64_t apart = rows.count; apart < elements; apart += rows.count) {
        cpu_order_compare(order, elements - apart, columns + apart * size, columns, (bool *)flags);
        trade_places_levels[worker->level](elements - apart, apart, places, flags);
    }
    if (!plan->is_trusted)
        undo_clashes_levels[worker->level](rows, places);
    return places;
}

static uint64_t rows_at_a_time(const cpu_short_plan *plan, uint32_t length)
{
    const uint64_t most = min_u64(MAX_ROWS, plan->room / length);
    return most > VECTOR ? most - most % VECTOR : most;
}

void cpu_sort_short_rows(const cpu_short_plan *plan, const cpu_order *order, cpu_short_rows rows,
                         cpu_columns data)
{
    if (rows.length < 2)
        return;
    char *columns = cpu_private(order->worker, plan->columns);
    const uint64_t most = rows_at_a_time(plan, rows.length);
    for (uint64_t done = 0; done < rows.count; done += most) {
        const cpu_short_rows some = {rows.length, min_u64(most, rows.count - done),
                                     rows.starts + done};
        const uint8_t *places = find_places(plan, order, some, data.keys);
        to_places(data.key_size, some, data.keys, columns, places);
        if (data.value_size > 0) {
            to_columns(data.value_size, some, columns, data.values);
            to_places(data.value_size, some, data.values, columns, places);
        }
    }
}

// Takes from the front of `spans` as many as are worked on at a time.
static cpu_short_rows take_rows(const cpu_short_plan *plan, impel_spans *spans, uint32_t *starts)
{
    const uint32_t length = (uint32_t)cpu_span_length(spans, 0);
    const uint64_t count = min_u64(spans->count, rows_at_a_time(plan, length));
    for (uint64_t i = 0; i < count; i++)
        starts[i] = (uint32_t)cpu_span_start(spans, i);
    spans->count -= count;
    spans->listed += count;
    return (cpu_short_rows){length, count, starts};
}

void cpu_sort_short_spans(const cpu_short_plan *plan, const cpu_order *order, impel_spans spans,
                          cpu_columns data)
{
    uint32_t starts[MAX_ROWS];
    while (spans.count > 0)
        cpu_sort_short_rows(plan, order, take_rows(plan, &spans, starts), data);
}

void cpu_best_of_short_spans(const cpu_short_plan *plan, const cpu_order *order, impel_spans spans,
                             const void *keys, uint32_t k, uint32_t *best)
{
    uint32_t starts[MAX_ROWS];
    while (spans.count > 0) {
        const uint16_t *listed = spans.listed;
        const cpu_short_rows rows = take_rows(plan, &spans, starts);
        const uint8_t *places = find_places(plan, order, rows, keys);
        const uint32_t wanted = (uint32_t)min_u64(k, rows.length);
        for (uint64_t r = 0; r < rows.count; r++) {
            uint8_t sorted[CPU_LONGEST_SHORT_ROW] = {0};
            for (uint32_t j = 0; j < rows.length; j++)
                sorted[places[j * rows.count + r]] = (uint8_t)j;
            for (uint32_t place = 0; place < wanted; place++)
                best[listed[r] * k + place] = sorted[place];
        }
    }
}
