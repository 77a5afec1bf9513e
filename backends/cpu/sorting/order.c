// Merging. A comparison without a merge loop is only cheap on a block of pairs, so its merges are
// cut into many short ones that advance together.
#include "backends/cpu/sorting/order.h"

#include "backends/cpu/evaluation/flags.h"
#include "backends/cpu/evaluation/moves.h"
#include "backends/cpu/evaluation/numbers.h"

#include <string.h>

enum {
    MAX_LANES = 128,
    LANE_BYTES = 4 * 1024,  // of keys on each side
    MAX_SUMMED = 64,        // flags that are added up without a call
    WINDOW = 64,            // keys that are compared at once with one of the other run
    LONG_STRETCH = 16,      // of keys from one run, on average
    FEWEST_STRETCHED = 256, // keys in a merge
    LANE_STEPS = 64,        // outputs of a lane, which must outweigh the search for its start
};

// Positions count from the start of the first pair of runs.
typedef struct lane_state {
    uint64_t output[MAX_LANES]; // where the lane's part starts
    uint64_t length[MAX_LANES];
    int64_t first[MAX_LANES]; // the next key of each run, and its last
    int64_t second[MAX_LANES];
    int64_t first_last[MAX_LANES];
    int64_t second_last[MAX_LANES];
    int64_t unsure[MAX_LANES]; // how much further `first` may be, while the lane's start is sought
    uint64_t first_probe[MAX_LANES]; // the keys to compare next
    uint64_t second_probe[MAX_LANES];
    uint64_t from_second[MAX_LANES]; // a bit for each step
    uint8_t overtakes[MAX_LANES];
} lane_state;

cpu_order_plan cpu_plan_comparisons(cpu_job *job, const impel_view *less, uint32_t size,
                                    uint64_t tile)
{
    cpu_order_plan plan = {.program = cpu_compile_read(&job->compiler, less, tile), .size = size};
    if (less->kind == IMPEL_VIEW_BUILTIN && less->children[0]->kind == IMPEL_VIEW_ARGUMENT &&
        cpu_direct_loops(plan.program, NULL)->merge) {
        const impel_loops *levels =
            cpu_loops_without_nans(less->as.builtin, less->children[0]->type->kind);
        plan.without_nans = levels ? &levels[job->compiler.level] : NULL;
    }
    return plan;
}

cpu_order_plan cpu_plan_order(cpu_job *job, const impel_view *less, uint32_t size, uint64_t tile)
{
    cpu_order_plan plan =
        cpu_plan_comparisons(job, less, size, min_u64(tile, 2 * (uint64_t)MAX_LANES));
    plan.lanes = cpu_tile(LANE_BYTES, size, MAX_LANES);
    if (!cpu_direct_loops(plan.program, NULL)->merge) {
        plan.state = cpu_reserve_private(job, sizeof(lane_state));
        plan.operands = cpu_reserve_private(job, 2 * plan.lanes * size);
    }
    plan.copies = cpu_reserve_private(job, WINDOW * (uint64_t)size);
    return plan;
}

void cpu_order_bind(cpu_order *order, const cpu_order_plan *plan, const cpu_worker *worker)
{
    order->plan = plan;
    order->worker = worker;
    order->loops = cpu_direct_loops(plan->program, order->captures);
}

// The two halves are read side by side, since one instruction can test two vectors for NaNs.
#define HAS_NAN(T, Bits, count, keys)                                                   \
    Bits found = 0;                                                                     \
    for (uint64_t i = 0; i < (count) - (count) / 2; i++)                                \
        found |= 0 - (Bits)__builtin_isunordered(((const T *)(keys))[i],                \
                                                 ((const T *)(keys))[i + (count) / 2]); \
    return found != 0
CPU_VECTORIZE(bool, floats_have_nan, (uint64_t count, const void *keys),
              HAS_NAN(float, uint32_t, count, keys));
CPU_VECTORIZE(bool, doubles_have_nan, (uint64_t count, const void *keys),
              HAS_NAN(double, uint64_t, count, keys));

void cpu_order_fit_to(cpu_order *order, uint64_t count, const void *keys)
{
    if (!order->plan->without_nans)
        return;
    const uint32_t level = order->worker->level;
    const bool has_nan = order->plan->size == sizeof(float)
                             ? floats_have_nan_levels[level](count, keys)
                             : doubles_have_nan_levels[level](count, keys);
    if (!has_nan)
        order->loops = order->plan->without_nans;
}

void cpu_order_compare(const cpu_order *order, uint64_t count, const void *a, const void *b,
                       bool *results)
{
    cpu_apply_loops(order->worker, order->plan->program, order->loops, order->captures, count, a, b,
                    results);
}

bool cpu_order_less(const cpu_order *order, const void *a, const void *b)
{
    bool less;
    cpu_order_compare(order, 1, a, b, &less);
    return less;
}

// A lane with nothing to compare repeats the last key of a run, and ignores the answer.
CPU_SPECIALIZED void aim(lane_state *s, uint64_t lane, int64_t first, int64_t second)
{
    const int64_t first_last = s->first_last[lane];
    const int64_t second_last = s->second_last[lane];
    s->first_probe[lane] = (uint64_t)(first < first_last ? first : first_last);
    s->second_probe[lane] = (uint64_t)(second < second_last ? second : second_last);
}

// One round of cpu_split_at, for every lane. Says whether any needs another.
CPU_SPECIALIZED bool narrow(lane_state *s, uint64_t lanes, bool compared)
{
    int64_t left = 0;
    for (uint64_t lane = 0; lane < lanes; lane++) {
        int64_t unsure = s->unsure[lane];
        const int64_t goes_on = (int64_t)compared & (unsure > 0) & (s->overtakes[lane] ^ 1);
        const int64_t distance = (int64_t)((uint64_t)unsure / 2 + 1) & -goes_on;
        const int64_t first = s->first[lane] += distance;
        const int64_t second = s->second[lane] -= distance;
        s->unsure[lane] = unsure = (int64_t)((uint64_t)(unsure - goes_on) >> compared);
        const int64_t half = (int64_t)((uint64_t)unsure / 2);
        aim(s, lane, first + half, second - half - (unsure > 0));
        left |= unsure;
    }
    return left != 0;
}
CPU_VECTORIZE(bool, narrow, (lane_state * s, uint64_t lanes, bool compared),
              return narrow(s, lanes, compared));

CPU_SPECIALIZED void advance(lane_state *s, uint64_t lanes, uint64_t step)
{
    for (uint64_t lane = 0; lane < lanes; lane++) {
        const int64_t first = s->first[lane];
        const int64_t second = s->second[lane];
        const int64_t take = (int64_t)(first > s->first_last[lane]) |
                             ((int64_t)(second <= s->second_last[lane]) & s->overtakes[lane]);
        s->from_second[lane] |= (uint64_t)take << step;
        s->first[lane] = first + 1 - take;
        s->second[lane] = second + take;
        aim(s, lane, first + 1 - take, second + take);
    }
}
CPU_VECTORIZE(void, advance, (lane_state * s, uint64_t lanes, uint64_t step),
              advance(s, lanes, step));

static void compare_lanes(const cpu_order *order, const cpu_runs *keys, lane_state *s,
                          uint64_t lanes)
{
    const uint32_t size = order->plan->size;
    char *firsts = cpu_private(order->worker, order->plan->operands);
    char *seconds = firsts + order->plan->lanes * size;
    cpu_gather(size, lanes, firsts, keys->first, size, s->first_probe);
    cpu_gather(size, lanes, seconds, keys->second, size, s->second_probe);
    cpu_order_compare(order, lanes, seconds, firsts, (bool *)s->overtakes);
}

// The lane starts as early in the first run as it can, for `output` within the pair at `base`.
static void start_lane(lane_state *s, uint64_t lane, const cpu_runs *keys, uint64_t base,
                       uint64_t output)
{
    const uint64_t seconds = min_u64(output, keys->second_count);
    s->output[lane] = base + output;
    s->length[lane] = min_u64(LANE_STEPS, keys->first_count + keys->second_count - output);
    s->first[lane] = (int64_t)(base + output - seconds);
    s->second[lane] = (int64_t)(base + seconds);
    s->first_last[lane] = (int64_t)(base + keys->first_count - 1);
    s->second_last[lane] = (int64_t)(base + keys->second_count - 1);
    s->unsure[lane] = (int64_t)(min_u64(output, keys->first_count) - (output - seconds));
    s->from_second[lane] = 0;
}

static void merge_lanes(const cpu_order *order, const cpu_runs *keys, lane_state *s, uint64_t lanes,
                        bool *from_second)
{
    const uint32_t level = order->worker->level;
    for (bool compared = false; narrow_levels[level](s, lanes, compared); compared = true)
        compare_lanes(order, keys, s, lanes);
    for (uint64_t step = 0; step < min_u64(LANE_STEPS, keys->first_count + keys->second_count);
         step++) {
        compare_lanes(order, keys, s, lanes);
        advance_levels[level](s, lanes, step);
    }
    for (uint64_t lane = 0; lane < lanes; lane++)
        cpu_unpack_flags(s->length[lane], from_second + s->output[lane], s->from_second[lane]);
}

// The first of `repeats` merges from `pair` on in which the second run gave other than `wanted`.
CPU_SPECIALIZED uint64_t find_lopsided(uint64_t total, uint64_t wanted, uint64_t pair,
                                       uint64_t repeats, const bool *from_second)
{
    for (; pair < repeats; pair++) {
        uint64_t bytes[MAX_SUMMED / sizeof(uint64_t)] = {0};
        memcpy(bytes, from_second + pair * total, total);
        uint64_t sums = 0;
        for (uint64_t i = 0; i * sizeof(uint64_t) < total; i++)
            sums += bytes[i];
        if (sums * UINT64_C(0x0101010101010101) >> 56 != wanted) // the sum of its bytes
            break;
    }
    return pair;
}

static uint64_t next_lopsided(const cpu_order *order, const cpu_runs *keys, uint64_t pair,
                              const bool *from_second)
{
    const uint64_t total = keys->first_count + keys->second_count;
    // A sort's first passes have so many short merges that a call for each would show.
#pragma GCC unroll 8
    for (uint64_t common = 2; common <= MAX_SUMMED; common *= 2) {
        if (total == common)
            return find_lopsided(common, keys->second_count, pair, keys->repeats, from_second);
    }
    while (pair < keys->repeats && cpu_count_true(order->worker->level, total,
                                                  from_second + pair * total) == keys->second_count)
        pair++;
    return pair;
}

// Merges work from several places at once. Under a comparison that contradicts itself, those can
// disagree on where they meet, and take more from one run than it has. Such a merge becomes the
// first run and then the second. Returns whether there was one.
static bool balance(const cpu_order *order, const cpu_runs *keys, bool *from_second)
{
    const uint64_t total = keys->first_count + keys->second_count;
    bool changed = false;
    for (uint64_t pair = 0; (pair = next_lopsided(order, keys, pair, from_second)) < keys->repeats;
         pair++) {
        bool *flags = from_second + pair * total;
        memset(flags, false, keys->first_count);
        memset(flags + keys->first_count, true, keys->second_count);
        changed = true;
    }
    return changed;
}

static void merge_in_step(const cpu_order *order, const cpu_runs *keys, bool *from_second)
{
    lane_state *state = cpu_private(order->worker, order->plan->state);
    const uint64_t total = keys->first_count + keys->second_count;
    uint64_t lanes = 0;
    for (uint64_t pair = 0; pair < keys->repeats; pair++) {
        for (uint64_t output = 0; output < total; output += LANE_STEPS) {
            start_lane(state, lanes++, keys, pair * total, output);
            if (lanes == order->plan->lanes) {
                merge_lanes(order, keys, state, lanes, from_second);
                lanes = 0;
            }
        }
    }
    if (lanes > 0)
        merge_lanes(order, keys, state, lanes, from_second);
    balance(order, keys, from_second);
}

static void merge_key_by_key(const cpu_order *order, const cpu_runs *keys, void *output,
                             bool *from_second)
{
    const uint32_t size = order->plan->size;
    const uint64_t total = keys->first_count + keys->second_count;
    if (keys->first_count == 0 || keys->second_count == 0) {
        memset(from_second, keys->first_count == 0, keys->repeats * total);
        cpu_order_follow(size, keys, output, from_second);
    } else if (!order->loops->merge) {
        merge_in_step(order, keys, from_second);
        cpu_order_follow(size, keys, output, from_second);
    } else {
        for (uint64_t at = 0; at < keys->repeats * total; at += total) {
            order->loops->merge(order->captures, keys->first + at * size, keys->first_count,
                                keys->second + at * size, keys->second_count,
                                (char *)output + at * size, from_second + at);
        }
        if (balance(order, keys, from_second))
            cpu_order_follow(size, keys, output, from_second);
    }
}

// How many keys from the front of one run go before the front of the other.
static uint64_t stretch_of(const cpu_order *order, const cpu_runs *left, bool of_second)
{
    const uint32_t size = order->plan->size;
    const char *own = of_second ? left->second : left->first;
    const uint64_t count = of_second ? left->second_count : left->first_count;
    char *rivals = cpu_private(order->worker, order->plan->copies);
    cpu_copy_pitched(size, WINDOW, rivals, size, of_second ? left->first : left->second, 0);
    for (uint64_t done = 0; done < count; done += WINDOW, own += WINDOW * (uint64_t)size) {
        bool overtakes[WINDOW];
        const uint64_t window = min_u64(WINDOW, count - done);
        cpu_order_compare(order, window, of_second ? own : rivals, of_second ? rivals : own,
                          overtakes);
        const bool *end = memchr(overtakes, !of_second, window);
        if (end)
            return done + (uint64_t)(end - overtakes);
    }
    return count;
}

// Few different keys, or inputs that are nearly in order, make long stretches from each run, which
// are simply copied. Stops when they turn out short, and leaves the rest in `left`.
static uint64_t merge_stretches(const cpu_order *order, cpu_runs *left, char *output,
                                bool *from_second)
{
    const uint32_t size = order->plan->size;
    uint64_t done = 0;
    const uint64_t credit = LONG_STRETCH + (left->first_count + left->second_count) / WINDOW;
    for (uint64_t turn = 0;
         left->first_count > 0 && left->second_count > 0 && done + credit >= turn * LONG_STRETCH;
         turn++) {
        const bool of_second = turn % 2 == 1;
        const uint64_t count = stretch_of(order, left, of_second);
        const char **from = of_second ? &left->second : &left->first;
        memcpy(output + done * size, *from, count * size);
        memset(from_second + done, of_second, count);
        *from += count * size;
        *(of_second ? &left->second_count : &left->first_count) -= count;
        done += count;
    }
    return done;
}

void cpu_order_merge(const cpu_order *order, const cpu_runs *keys, void *output, bool *from_second)
{
    const uint32_t size = order->plan->size;
    const uint64_t total = keys->first_count + keys->second_count;
    if (total < FEWEST_STRETCHED || keys->first_count == 0 || keys->second_count == 0 ||
        !order->loops->merge) {
        merge_key_by_key(order, keys, output, from_second);
        return;
    }
    for (uint64_t at = 0; at < keys->repeats * total; at += total) {
        cpu_runs left = {keys->first + at * size, keys->second + at * size, keys->first_count,
                         keys->second_count, 1};
        const uint64_t done =
            at + merge_stretches(order, &left, (char *)output + at * size, from_second + at);
        merge_key_by_key(order, &left, (char *)output + done * size, from_second + done);
    }
}

// The pairs of runs of a span from its row `done` on: all the whole ones, or else the last.
static cpu_runs runs_from(const char *span, uint32_t size, uint64_t length, uint64_t done,
                          uint64_t width)
{
    const uint64_t left = length - done;
    const uint64_t first_count = min_u64(width, left);
    return (cpu_runs){span + done * size, span + (done + first_count) * size, first_count,
                      min_u64(width, left - first_count), max_u64(1, left / (2 * width))};
}

// Sets `from_second` wherever there are two runs to merge.
static void merge_spans_in_step(const cpu_order *order, const impel_spans *spans, uint64_t width,
                                const char *keys, bool *from_second)
{
    lane_state *state = cpu_private(order->worker, order->plan->state);
    const cpu_runs whole = {keys, keys + width * order->plan->size, width, width, 1};
    uint64_t lanes = 0;
    for (uint64_t i = 0; i < spans->count; i++) {
        const uint64_t end = cpu_span_start(spans, i) + cpu_span_length(spans, i);
        for (uint64_t base = cpu_span_start(spans, i); base + width < end; base += 2 * width) {
            cpu_runs pair = whole;
            pair.second_count = min_u64(width, end - base - width);
            for (uint64_t output = 0; output < width + pair.second_count; output += LANE_STEPS) {
                start_lane(state, lanes++, &pair, base, output);
                if (lanes == order->plan->lanes) {
                    merge_lanes(order, &whole, state, lanes, from_second);
                    lanes = 0;
                }
            }
        }
    }
    if (lanes > 0)
        merge_lanes(order, &whole, state, lanes, from_second);
}

void cpu_order_merge_spans(const cpu_order *order, const impel_spans *spans, uint64_t width,
                           cpu_columns from, cpu_columns to, bool *from_second)
{
    if (!order->loops->merge)
        merge_spans_in_step(order, spans, width, from.keys, from_second);
    for (uint64_t i = 0; i < spans->count; i++) {
        const uint64_t start = cpu_span_start(spans, i);
        const uint64_t length = cpu_span_length(spans, i);
        const cpu_columns span = cpu_columns_from(from, start);
        for (uint64_t done = 0; done < length;) {
            const cpu_runs keys = runs_from(span.keys, span.key_size, length, done, width);
            const cpu_columns output = cpu_columns_from(to, start + done);
            bool *flags = from_second + start + done;
            if (order->loops->merge || keys.second_count == 0) {
                cpu_order_merge(order, &keys, output.keys, flags);
            } else {
                balance(order, &keys, flags);
                cpu_order_follow(span.key_size, &keys, output.keys, flags);
            }
            if (span.value_size > 0) {
                const cpu_runs values =
                    runs_from(span.values, span.value_size, length, done, width);
                cpu_order_follow(span.value_size, &values, output.values, flags);
            }
            done += keys.repeats * (keys.first_count + keys.second_count);
        }
    }
}

void cpu_order_follow(uint32_t size, const cpu_runs *values, void *output, const bool *from_second)
{
    const uint64_t total = values->first_count + values->second_count;
    if (total > 0 && (values->first_count == 0 || values->second_count == 0)) {
        memcpy(output, values->first_count ? values->first : values->second,
               values->repeats * total * size);
        return;
    }
    for (uint64_t at = 0; at < values->repeats * total; at += total) {
        cpu_weave(size, total, (char *)output + at * size, values->first + at * size,
                  values->second + at * size, from_second + at);
    }
}

cpu_split cpu_split_at(cpu_split end, uint64_t count, cpu_overtakes overtakes, const void *context)
{
    uint64_t low = count - min_u64(count, end.second);
    uint64_t high = min_u64(count, end.first);
    while (low < high) {
        const uint64_t middle = low + (high - low) / 2;
        if (overtakes(context, middle, count - middle - 1))
            high = middle;
        else
            low = middle + 1;
    }
    return (cpu_split){low, count - low};
}

// Each place is already within both inputs, and keeping it near the one before leaves it so.
void cpu_mend_splits(cpu_split end, uint64_t tile, uint64_t *firsts)
{
    const uint64_t total = end.first + end.second;
    uint64_t before = 0;
    for (uint64_t start = 0; start < total; start += tile, before = *firsts++)
        *firsts = max_u64(before, min_u64(*firsts, before + min_u64(tile, total - start)));
}
