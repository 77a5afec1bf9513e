// Workers keep only the best key so far and the tile that it came from. The index is found last, by
// looking through the winning tile again.
#include "backends/cpu/primitives/seeker.h"

#include "backends/cpu/evaluation/flags.h"
#include "backends/cpu/evaluation/moves.h"
#include "backends/cpu/structs/order_loops.h"

#include <string.h>

enum {
    TILE_BYTES = 8 * 1024,
    PARTS_PER_WORKER = 8,
    SCRATCH_PERCENT = 2,
    MOST_LOOPED = 32, // numbers; a tournament of so few costs more in calls than it saves
};

typedef struct champion {
    uint64_t tile_start;
    _Alignas(IMPEL_MAX_ALIGNMENT) char key[]; // the comparison reads it in place
} champion;

typedef struct search {
    const cpu_seeker *seeker;
    uint64_t begin;
    uint64_t end;
    uint64_t part;
} search;

static uint64_t champion_bytes(const cpu_seeker *seeker)
{
    return cpu_whole_lines(sizeof(champion) + seeker->order.size);
}

void cpu_plan_seeker(cpu_job *job, cpu_seeker *seeker, const impel_view *keys,
                     const impel_view *less, uint64_t capacity)
{
    const uint32_t size = keys->type->size;
    const uint64_t tile = cpu_tile(TILE_BYTES, size, capacity);
    seeker->plan = job->compiler.plan;
    seeker->tile = tile;
    seeker->is_number = type_is_number(keys->type);
    seeker->keys = cpu_compile_read(&job->compiler, keys, tile);
    seeker->order = cpu_plan_comparisons(job, less, size, tile);
    for (uint32_t i = 0; i < 2; i++) {
        seeker->built_in[i] = cpu_extreme_loops_for(less, i == CPU_GREATEST, job->compiler.level);
        seeker->copies[i] = cpu_reserve_private(job, seeker->wants[i] ? tile * size : 0);
        seeker->rounds[i] = cpu_reserve_private(job, tile / 2 * size);
    }
    seeker->buffer = cpu_reserve_private(job, cpu_buffer_bytes(seeker->keys, tile));
    seeker->flags = cpu_reserve_private(job, tile);
    cpu_limit_memory(job, capacity, size, SCRATCH_PERCENT);
    seeker->max_parts = job->workers > 1 ? (uint64_t)job->workers * PARTS_PER_WORKER : 1;
    seeker->champions =
        cpu_reserve_shared(job, seeker->max_parts * CPU_SIDES * champion_bytes(seeker));
}

static champion *champion_of(const cpu_seeker *seeker, uint64_t part, cpu_side wanted)
{
    return cpu_shared(seeker->plan,
                      seeker->champions + (part * CPU_SIDES + wanted) * champion_bytes(seeker));
}

// Gives a flag for each i: whether a[i] is strictly better than b[i].
static const bool *beats(const cpu_seeker *seeker, const cpu_order *order, cpu_side wanted,
                         uint64_t count, const void *a, const void *b)
{
    bool *flags = cpu_private(order->worker, seeker->flags);
    cpu_order_compare(order, count, wanted == CPU_LEAST ? a : b, wanted == CPU_LEAST ? b : a,
                      flags);
    return flags;
}

// The index of the first best key, by the comparison's own loop.
static uint32_t loop_over(const cpu_order *order, cpu_side wanted, uint64_t count, const char *keys)
{
    const impel_spans whole = {1, &(const uint16_t){0}, (const uint64_t[]){0, count}, count};
    uint32_t best = 0;
    cpu_order fitted = *order;
    cpu_order_fit_to(&fitted, count, keys);
    fitted.loops->tests->best_of_spans(order->captures, &whole, keys, 1, wanted == CPU_GREATEST,
                                       &best);
    return best;
}

// One of the best keys. Each round sets the first half against the last, which vectorises.
static const char *best_key(const cpu_seeker *seeker, const cpu_order *order, cpu_side wanted,
                            uint64_t count, const char *keys)
{
    const uint32_t size = seeker->order.size;
    for (uint32_t round = 0; count > 1; round ^= 1) {
        if (cpu_can_search(order->loops) && (!seeker->is_number || count <= MOST_LOOPED))
            return keys + (uint64_t)loop_over(order, wanted, count, keys) * size;
        const uint64_t pairs = count / 2;
        count -= pairs;
        const char *rivals = keys + count * size;
        char *winners = cpu_private(order->worker, seeker->rounds[round]);
        cpu_blend(order->worker->level, size, pairs, winners,
                  beats(seeker, order, wanted, pairs, rivals, keys), rivals, keys);
        memcpy(winners + pairs * size, keys + pairs * size, (count - pairs) * size);
        keys = winners;
    }
    return keys;
}

static const void *read_tile(const cpu_seeker *seeker, const cpu_worker *worker, uint64_t start,
                             uint64_t count)
{
    return cpu_read(worker, seeker->keys, start, count, cpu_private(worker, seeker->buffer));
}

// For keys that have a loop which finds the best of a tile. Other tiles are first compared with the
// champion, and mostly passed over.
static void challenge_by_best(const cpu_seeker *seeker, const cpu_order *order, cpu_side wanted,
                              champion *best, bool is_first, uint64_t start, uint64_t count,
                              const char *keys)
{
    uint64_t number;
    const void *rival = &number;
    if (seeker->built_in[wanted])
        seeker->built_in[wanted]->best(count, keys, &number);
    else
        rival = best_key(seeker, order, wanted, count, keys);
    if (is_first || *beats(seeker, order, wanted, 1, rival, best->key)) {
        best->tile_start = start;
        memcpy(best->key, rival, seeker->order.size);
    }
}

// For structs in a built-in order.
static void challenge_by_lead(const cpu_seeker *seeker, const cpu_key_lead *lead, uint64_t part,
                              bool is_first, uint64_t start, uint64_t count, const char *keys)
{
    const char *best[CPU_SIDES] = {NULL, NULL};
    for (cpu_side side = CPU_LEAST; side < CPU_SIDES; side++) {
        if (seeker->wants[side])
            best[side] = is_first ? keys : champion_of(seeker, part, side)->key;
    }
    cpu_improve_extremes(lead, seeker->order.size, count, keys, best);
    for (cpu_side side = CPU_LEAST; side < CPU_SIDES; side++) {
        champion *const holder = champion_of(seeker, part, side);
        if (best[side] && best[side] != holder->key) {
            holder->tile_start = start;
            memcpy(holder->key, best[side], seeker->order.size);
        }
    }
}

static void find_champions(const cpu_seeker *seeker, const cpu_worker *worker, uint64_t part,
                           uint64_t begin, uint64_t end)
{
    const uint32_t size = seeker->order.size;
    cpu_order order;
    cpu_order_bind(&order, &seeker->order, worker);
    const bool has_loop =
        seeker->built_in[CPU_LEAST] || (cpu_can_search(order.loops) && !seeker->is_number);
    const cpu_key_lead *lead = cpu_integer_lead(order.loops, order.captures, size, worker->level);
    for (uint64_t start = begin; start < end; start += seeker->tile) {
        const uint64_t count = min_u64(seeker->tile, end - start);
        const void *keys = read_tile(seeker, worker, start, count);
        if (lead)
            challenge_by_lead(seeker, lead, part, start == begin, start, count, keys);
        for (cpu_side wanted = CPU_LEAST; !lead && wanted < CPU_SIDES; wanted++) {
            if (!seeker->wants[wanted])
                continue;
            champion *best = champion_of(seeker, part, wanted);
            char *copies = cpu_private(worker, seeker->copies[wanted]);
            if (has_loop) {
                challenge_by_best(seeker, &order, wanted, best, start == begin, start, count, keys);
            } else if (start == begin ||
                       memchr(beats(seeker, &order, wanted, count, keys, copies), true, count)) {
                best->tile_start = start;
                memcpy(best->key, best_key(seeker, &order, wanted, count, keys), size);
                cpu_fill(size, min_u64(count, end - start - count), copies, best->key);
            }
        }
    }
}

static void search_part(void *context, const cpu_worker *worker, uint64_t part)
{
    const search *run = context;
    const uint64_t begin = run->begin + part * run->part;
    find_champions(run->seeker, worker, part, begin, min_u64(run->end, begin + run->part));
}

// The first key of the champion's tile that the champion does not beat.
static uint64_t locate(const cpu_seeker *seeker, const cpu_order *order, cpu_side wanted,
                       const champion *best, uint64_t end)
{
    const uint32_t size = seeker->order.size;
    const uint64_t count = min_u64(seeker->tile, end - best->tile_start);
    const char *keys = read_tile(seeker, order->worker, best->tile_start, count);
    if (seeker->built_in[wanted])
        return best->tile_start + seeker->built_in[wanted]->locate(count, keys, best->key);
    char *copies = cpu_private(order->worker, seeker->copies[wanted]);
    cpu_fill(size, count, copies, best->key);
    // Under an order such as <= a key beats itself, so then its bytes are looked for too.
    const bool beats_itself = *beats(seeker, order, wanted, 1, copies, copies);
    const bool *beaten = beats(seeker, order, wanted, count, copies, keys);
    const bool *unbeaten = memchr(beaten, false, count);
    const uint64_t last = unbeaten ? (uint64_t)(unbeaten - beaten) : count - 1;
    uint64_t index = beats_itself ? 0 : last;
    while (index < last && memcmp(keys + index * size, best->key, size) != 0)
        index++;
    return best->tile_start + index;
}

void cpu_seek(const cpu_seeker *seeker, const cpu_worker *worker, uint64_t begin, uint64_t end,
              uint64_t found[CPU_SIDES])
{
    const cpu_worker judge = cpu_worker_or_caller(seeker->plan, worker);
    uint64_t parts = 1;
    if (worker) {
        find_champions(seeker, worker, worker->index, begin, end);
    } else {
        search run = {seeker, begin, end,
                      seeker->tile * divide_up(end - begin, seeker->tile * seeker->max_parts)};
        parts = divide_up(end - begin, run.part);
        cpu_job_run(seeker->plan, end - begin, parts, search_part, &run);
    }
    cpu_order order;
    cpu_order_bind(&order, &seeker->order, &judge);
    for (cpu_side wanted = CPU_LEAST; wanted < CPU_SIDES; wanted++) {
        if (!seeker->wants[wanted])
            continue;
        const champion *best = champion_of(seeker, judge.index, wanted);
        for (uint64_t part = 1; part < parts; part++) {
            const champion *rival = champion_of(seeker, part, wanted);
            best = *beats(seeker, &order, wanted, 1, rival->key, best->key) ? rival : best;
        }
        found[wanted] = locate(seeker, &order, wanted, best, end);
    }
}
