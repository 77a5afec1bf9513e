// Merging. A comparison without a merge loop is only cheap on a block of pairs, so its merges are
// cut into many short ones that advance together.
#include "backends/cpu/order.h"

#include "backends/cpu/flags.h"
#include "backends/cpu/moves.h"

#include <string.h>

enum {
    MAX_LANES = 128,
    LANE_BYTES = 4 * 1024, // of keys on each side
    LANE_STEPS = 64,       // outputs of a lane, which must outweigh the search for its start
};

// Positions count from the start of the first pair of runs.
typedef struct lane_state {
    uint64_t base[MAX_LANES];   // of the lane's pair
    uint64_t output[MAX_LANES]; // its start, within the pair
    uint64_t taken[MAX_LANES];  // from the first run
    uint64_t unsure[MAX_LANES]; // how many more it may have taken, while its start is sought
    uint64_t firsts[MAX_LANES];
    uint64_t seconds[MAX_LANES];
    bool overtakes[MAX_LANES];
} lane_state;

cpu_order_plan cpu_plan_order(cpu_job *job, const impel_view *less, uint32_t size, uint64_t tile)
{
    cpu_order_plan plan = {.size = size, .lanes = cpu_tile(LANE_BYTES, size, MAX_LANES)};
    plan.program = cpu_compile_read(&job->compiler, less, cpu_min(tile, 2 * (uint64_t)MAX_LANES));
    if (!cpu_direct_loops(plan.program, NULL)->merge) {
        plan.state = cpu_reserve_private(job, sizeof(lane_state));
        plan.operands = cpu_reserve_private(job, 2 * plan.lanes * size);
    }
    return plan;
}

void cpu_order_bind(cpu_order *order, const cpu_order_plan *plan, const cpu_worker *worker)
{
    order->plan = plan;
    order->worker = worker;
    order->loops = cpu_direct_loops(plan->program, order->captures);
}

void cpu_order_compare(const cpu_order *order, uint64_t count, const void *a, const void *b,
                       bool *results)
{
    if (order->loops->map)
        order->loops->map(order->captures, count, (const void *[]){a, b}, results);
    else
        cpu_evaluate(order->worker, order->plan->program, 0, count, a, b, results);
}

bool cpu_order_less(const cpu_order *order, const void *a, const void *b)
{
    bool less;
    cpu_order_compare(order, 1, a, b, &less);
    return less;
}

// A lane with nothing to compare repeats the last key of a run, and ignores the answer.
static inline void aim(lane_state *state, const cpu_runs *keys, uint64_t lane, uint64_t first,
                       uint64_t second)
{
    state->firsts[lane] = state->base[lane] + cpu_min(first, keys->first_count - 1);
    state->seconds[lane] = state->base[lane] + cpu_min(second, keys->second_count - 1);
}

static void compare_lanes(const cpu_order *order, const cpu_runs *keys, lane_state *state,
                          uint64_t lanes)
{
    const uint32_t size = order->plan->size;
    char *firsts = cpu_private(order->worker, order->plan->operands);
    char *seconds = firsts + order->plan->lanes * size;
    cpu_gather(size, lanes, firsts, keys->first, size, state->firsts);
    cpu_gather(size, lanes, seconds, keys->second, size, state->seconds);
    cpu_order_compare(order, lanes, seconds, firsts, state->overtakes);
}

// As cpu_split_after, for every lane.
static void find_starts(const cpu_order *order, const cpu_runs *keys, lane_state *state,
                        uint64_t lanes)
{
    uint64_t widest = 0;
    for (uint64_t lane = 0; lane < lanes; lane++) {
        const uint64_t output = state->output[lane];
        state->taken[lane] = output - cpu_min(output, keys->second_count);
        state->unsure[lane] = cpu_min(output, keys->first_count) - state->taken[lane];
        widest |= state->unsure[lane];
    }
    for (; widest > 0; widest /= 2) {
        for (uint64_t lane = 0; lane < lanes; lane++) {
            const uint64_t middle = state->taken[lane] + state->unsure[lane] / 2;
            aim(state, keys, lane, middle, state->output[lane] - middle - 1);
        }
        compare_lanes(order, keys, state, lanes);
        for (uint64_t lane = 0; lane < lanes; lane++) {
            const uint64_t unsure = state->unsure[lane];
            const uint64_t goes_on = (uint64_t)(unsure > 0) & !state->overtakes[lane];
            state->taken[lane] += (unsure / 2 + 1) * goes_on;
            state->unsure[lane] = (unsure - goes_on) / 2;
        }
    }
}

static void merge_lanes(const cpu_order *order, cpu_runs keys, lane_state *state, uint64_t lanes,
                        bool *from_second)
{
    const uint64_t total = keys.first_count + keys.second_count;
    find_starts(order, &keys, state, lanes);
    for (uint64_t lane = 0; lane < lanes; lane++)
        aim(state, &keys, lane, state->taken[lane], state->output[lane] - state->taken[lane]);
    for (uint64_t step = 0; step < cpu_min(LANE_STEPS, total); step++) {
        compare_lanes(order, &keys, state, lanes);
        for (uint64_t lane = 0; lane < lanes; lane++) {
            const uint64_t output = state->output[lane] + step;
            if (output >= total)
                continue;
            uint64_t taken = state->taken[lane];
            const bool second = (taken >= keys.first_count) |
                                ((output - taken < keys.second_count) & state->overtakes[lane]);
            from_second[state->base[lane] + output] = second;
            taken += !second;
            state->taken[lane] = taken;
            aim(state, &keys, lane, taken, output + 1 - taken);
        }
    }
}

// Lanes that disagree on where they meet would take more from a run than it has.
static void balance(const cpu_order *order, const cpu_runs *keys, bool *from_second)
{
    const uint64_t total = keys->first_count + keys->second_count;
    for (uint64_t pair = 0; total > LANE_STEPS && pair < keys->repeats; pair++) {
        bool *flags = from_second + pair * total;
        if (cpu_count_true(order->worker->level, total, flags) != keys->second_count) {
            memset(flags, false, keys->first_count);
            memset(flags + keys->first_count, true, keys->second_count);
        }
    }
}

static void merge_in_step(const cpu_order *order, const cpu_runs *keys, bool *from_second)
{
    lane_state *state = cpu_private(order->worker, order->plan->state);
    const uint64_t total = keys->first_count + keys->second_count;
    uint64_t lanes = 0;
    for (uint64_t pair = 0; pair < keys->repeats; pair++) {
        for (uint64_t output = 0; output < total; output += LANE_STEPS) {
            state->base[lanes] = pair * total;
            state->output[lanes++] = output;
            if (lanes == order->plan->lanes) {
                merge_lanes(order, *keys, state, lanes, from_second);
                lanes = 0;
            }
        }
    }
    if (lanes > 0)
        merge_lanes(order, *keys, state, lanes, from_second);
    balance(order, keys, from_second);
}

void cpu_order_merge(const cpu_order *order, const cpu_runs *keys, void *output, bool *from_second)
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

cpu_split cpu_split_after(cpu_split from, cpu_split end, uint64_t count, cpu_overtakes overtakes,
                          const void *context)
{
    uint64_t low = count - cpu_min(count, end.second - from.second);
    uint64_t high = cpu_min(count, end.first - from.first);
    while (low < high) {
        const uint64_t middle = low + (high - low) / 2;
        if (overtakes(context, from.first + middle, from.second + count - middle - 1))
            high = middle;
        else
            low = middle + 1;
    }
    return (cpu_split){from.first + low, from.second + count - low};
}
