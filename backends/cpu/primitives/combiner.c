// Totals and running totals of a tile, by folding or as a tree.
#include "backends/cpu/primitives/combiner.h"

#include "backends/cpu/evaluation/moves.h"
#include "backends/cpu/prefetch.h"

#include <string.h>

enum {
    PIECE_BYTES = 4 * 1024,
    TOTAL_SIP_BYTES = 256,
    SCAN_SIP_BYTES = 512,
};

cpu_combiner_plan cpu_plan_combiner(cpu_job *job, const impel_view *combine, bool reproducible,
                                    uint64_t capacity)
{
    const impel_type *type = combine->type;
    cpu_combiner_plan plan = {.type = type,
                              .size = type->size,
                              .rounds = type_holds_float(type),
                              .piece = cpu_tile(PIECE_BYTES, type->size, capacity)};
    plan.program = cpu_compile_read(&job->compiler, combine, plan.piece);
    plan.loops = *cpu_direct_loops(plan.program, NULL);
    plan.sums_vectors =
        !(reproducible && plan.rounds) &&
        cpu_use_vector_sums(&job->compiler, combine, &plan.loops, &plan.exclusive_segments);
    // A compiler may not reorder a fold of floats, but it can vectorise a level of a tree.
    const bool folds_slowly = type_is_float(type) && !plan.sums_vectors;
    const bool may_round = reproducible && combine->kind != IMPEL_VIEW_BUILTIN;
    plan.as_tree = folds_slowly || may_round || !plan.loops.reduce;
    return plan;
}

void cpu_plan_combiner_tiles(cpu_job *job, cpu_combiner_plan *plan, uint64_t tile, bool scans)
{
    plan->tile = tile;
    // Each call of an operator without loops is so dear that it takes whole tiles, not sips.
    const bool sips = plan->loops.reduce != NULL;
    plan->total_sip = sips ? 2 * divide_up(cpu_sip_length(TOTAL_SIP_BYTES) / 2, plan->size) : tile;
    plan->scan_sip = sips ? divide_up(cpu_sip_length(SCAN_SIP_BYTES), plan->size) : tile;
    plan->copies = cpu_reserve_private(job, scans ? plan->piece * plan->size : 0);
    if (!plan->as_tree)
        return;
    if (!plan->loops.pair)
        plan->operands = cpu_reserve_private(job, 2 * plan->piece * plan->size);
    plan->sums = cpu_reserve_private(job, tile * plan->size);
    if (scans)
        plan->befores = cpu_reserve_private(job, (tile + tile / 2) * plan->size);
}

void cpu_combiner_bind(cpu_combiner *combiner, const cpu_combiner_plan *plan,
                       const cpu_worker *worker)
{
    combiner->plan = plan;
    combiner->worker = worker;
    combiner->loops = &plan->loops;
    cpu_direct_loops(plan->program, combiner->captures);
    combiner->ahead = NULL;
    combiner->bypass = false;
}

void cpu_combine(const cpu_combiner *combiner, uint64_t count, const void *a, const void *b,
                 void *results)
{
    cpu_apply_loops(combiner->worker, combiner->plan->program, combiner->loops, combiner->captures,
                    count, a, b, results);
}

void cpu_combine_onto(const cpu_combiner *combiner, const void *before, uint64_t count,
                      void *totals)
{
    const cpu_combiner_plan *plan = combiner->plan;
    void *copies = cpu_private(combiner->worker, plan->copies);
    cpu_copy_pitched(plan->size, min_u64(count, plan->piece), copies, plan->size, before, 0);
    for (uint64_t done = 0; done < count; done += plan->piece) {
        char *piece = (char *)totals + done * plan->size;
        cpu_combine(combiner, min_u64(plan->piece, count - done), copies, piece, piece);
    }
}

// As the `pair` loop of an operator.
static void pair(const cpu_combiner *combiner, uint64_t count, const char *input, char *sums)
{
    if (combiner->loops->pair) {
        combiner->loops->pair(combiner->captures, count, input, sums);
        return;
    }
    const cpu_combiner_plan *plan = combiner->plan;
    const uint32_t size = plan->size;
    const uint64_t pitch = 2 * (uint64_t)size;
    char *lefts = cpu_private(combiner->worker, plan->operands);
    char *rights = lefts + plan->piece * size;
    for (uint64_t done = 0; done < count; done += plan->piece) {
        const uint64_t piece = min_u64(plan->piece, count - done);
        cpu_copy_pitched(size, piece, lefts, size, input + done * pitch, pitch);
        cpu_copy_pitched(size, piece, rights, size, input + done * pitch + size, pitch);
        cpu_combine(combiner, piece, lefts, rights, sums + done * size);
    }
}

// As the `spread` loop of an operator.
static void spread(const cpu_combiner *combiner, uint64_t count, const char *before,
                   const char *input, char *output)
{
    if (combiner->loops->spread) {
        combiner->loops->spread(combiner->captures, count, before, input, output);
        return;
    }
    const cpu_combiner_plan *plan = combiner->plan;
    const uint32_t size = plan->size;
    const uint64_t pitch = 2 * (uint64_t)size;
    char *lefts = cpu_private(combiner->worker, plan->operands);
    for (uint64_t done = 0; done < count; done += plan->piece) {
        const uint64_t piece = min_u64(plan->piece, count - done);
        cpu_copy_pitched(size, piece, lefts, size, input + done * pitch, pitch);
        cpu_combine(combiner, piece, before + done * size, lefts, lefts);
        cpu_interleave(size, piece, output + done * pitch, before + done * size, lefts);
    }
}

// Level 0 of a tree is its elements, and each one above has half as many nodes, rounded up.
static uint64_t level_count(uint64_t count, uint32_t level)
{
    return ((count - 1) >> level) + 1;
}

static char *level_sums(const cpu_combiner *combiner, uint32_t level)
{
    const cpu_combiner_plan *plan = combiner->plan;
    return cpu_private(combiner->worker,
                       plan->sums + (plan->tile - (2 * plan->tile >> level)) * plan->size);
}

void cpu_combiner_total(const cpu_combiner *combiner, uint64_t count, const void *input,
                        void *total)
{
    const uint32_t size = combiner->plan->size;
    const uint64_t most = combiner->plan->total_sip;
    const char *below = input;
    if (!combiner->plan->as_tree) {
        memcpy(total, below, size);
        for (uint64_t done = 0, taken; done < count; done += taken) {
            const uint64_t first = max_u64(done, 1);
            taken = cpu_sip(combiner->ahead, size, done, count, most);
            combiner->loops->reduce(combiner->captures, done + taken - first, below + first * size,
                                    total);
        }
        return;
    }
    for (uint32_t level = 1; count > 1; level++, count = level_count(count, 1)) {
        char *sums = level_sums(combiner, level);
        for (uint64_t done = 0, taken; done < count; done += taken) {
            taken = level == 1 ? cpu_sip(combiner->ahead, size, done, count, most) : count;
            pair(combiner, taken / 2, below + done * size, sums + done / 2 * size);
        }
        if (count % 2)
            memcpy(sums + count / 2 * size, below + (count - 1) * size, size);
        below = sums;
    }
    memcpy(total, below, size);
}

// Gives the total before each element. Without `before`, the first of each level has none.
static const char *sweep_down(const cpu_combiner *combiner, uint64_t count, const char *input,
                              const void *before)
{
    const cpu_combiner_plan *plan = combiner->plan;
    const uint32_t size = plan->size;
    const uint64_t skipped = before ? 0 : 1;
    const char *above = before ? before : input;
    for (uint32_t level = cpu_bit_width(count - 1); level-- > 0;) {
        const uint64_t nodes = level_count(count, level);
        const char *sums = level ? level_sums(combiner, level) : input;
        char *befores =
            cpu_private(combiner->worker, plan->befores + level % 2 * plan->tile * size);
        if (!before)
            memcpy(befores + size, sums, size);
        spread(combiner, nodes / 2 - skipped, above + skipped * size, sums + 2 * skipped * size,
               befores + 2 * skipped * size);
        if (nodes % 2)
            memcpy(befores + (nodes - 1) * size, above + nodes / 2 * size, size);
        above = befores;
    }
    return above;
}

// Running totals come from the `befores` of a tree, or else by folding from `*before`.
typedef struct tile_scan {
    const cpu_combiner *combiner;
    const char *input;
    const char *befores;
    void *before;
    bool exclusive;
} tile_scan;

static void scan_part(const tile_scan *scan, uint64_t first, uint64_t count, void *results)
{
    const cpu_combiner *combiner = scan->combiner;
    const uint64_t size = combiner->plan->size;
    const char *input = scan->input + first * size;
    if (!scan->befores)
        combiner->loops->scan(combiner->captures, count, input, results, scan->before,
                              scan->exclusive);
    else if (scan->exclusive)
        memcpy(results, scan->befores + first * size, count * size);
    else
        cpu_combine(combiner, count, scan->befores + first * size, input, results);
}

// Only whole lines bypass the cache, so each sip ends where one does. It goes out after the next is
// made, since reading numbers as vectors just after writing them stalls.
static void scan_around_cache(const tile_scan *scan, uint64_t done, uint64_t count, char *output)
{
    const cpu_combiner_plan *plan = scan->combiner->plan;
    _Alignas(CPU_LINE_BYTES) char staged[2][CPU_LONG_SIP_FACTOR * SCAN_SIP_BYTES];
    uint64_t most =
        plan->scan_sip - ((uintptr_t)output + done * plan->size) % CPU_LINE_BYTES / plan->size;
    uint64_t waiting = 0;
    for (uint32_t side = 0; done < count || waiting > 0; side ^= 1, most = plan->scan_sip) {
        const uint64_t taken = cpu_sip(scan->combiner->ahead, plan->size, done, count, most);
        scan_part(scan, done, taken, staged[side]);
        cpu_stream(output + (done - waiting) * plan->size, staged[!side], waiting * plan->size);
        waiting = taken;
        done += taken;
    }
    cpu_stream_fence();
}

// Folding from a large float total would lose the small terms one by one, until it stopped growing.
// So the tile is folded on its own, and the total before it is added to each result afterwards.
// The two take turns in sips, so that memory is kept busy.
static void fold_then_add(const tile_scan *scan, uint64_t count, char *output)
{
    const cpu_combiner *combiner = scan->combiner;
    const cpu_combiner_plan *plan = combiner->plan;
    const uint32_t size = plan->size;
    const uint64_t most = min_u64(plan->scan_sip, plan->piece);
    void *copies = cpu_private(combiner->worker, plan->copies);
    cpu_fill(size, most, copies, scan->before);
    cpu_element total;
    memcpy(&total, scan->input, size);
    if (scan->exclusive)
        memcpy(output, scan->before, size);
    else
        cpu_combine(combiner, 1, scan->before, &total, output);
    // Each sip is added to after the next is folded, since reading vectors just written stalls.
    for (uint64_t done = 1, waiting = 0; done < count || waiting > 0; done += waiting) {
        const uint64_t taken =
            cpu_sip(combiner->ahead, size, done, min_u64(count, done + most), most);
        char *folded = output + (done - waiting) * size;
        combiner->loops->scan(combiner->captures, taken, scan->input + done * size,
                              output + done * size, &total, scan->exclusive);
        cpu_combine(combiner, waiting, copies, folded, folded);
        waiting = taken;
    }
    cpu_combine(combiner, 1, scan->before, &total, scan->before);
}

void cpu_combiner_scan(const cpu_combiner *combiner, uint64_t count, const void *input,
                       void *output, void *before, bool has_before, bool exclusive)
{
    const uint32_t size = combiner->plan->size;
    tile_scan scan = {combiner, input, NULL, before, exclusive};
    if (combiner->plan->as_tree)
        scan.befores = sweep_down(combiner, count, input, has_before ? before : NULL);
    if (!combiner->plan->as_tree && combiner->plan->rounds && has_before) {
        fold_then_add(&scan, count, output);
        return;
    }
    if (!has_before) {
        memcpy(before, input, size);
        memcpy(output, before, size);
    }
    const uint64_t most = combiner->plan->scan_sip;
    if (combiner->ahead && combiner->bypass && most * size == cpu_sip_length(SCAN_SIP_BYTES) &&
        CPU_LINE_BYTES % size == 0) {
        scan_around_cache(&scan, !has_before, count, output);
        return;
    }
    for (uint64_t done = !has_before, taken; done < count; done += taken) {
        taken = cpu_sip(combiner->ahead, size, done, count, most);
        scan_part(&scan, done, taken, (char *)output + done * size);
    }
}

uint32_t cpu_combiner_push(const cpu_combiner *combiner, void *stack, uint64_t index, void *total)
{
    const uint64_t size = combiner->plan->size;
    uint32_t place = 0;
    for (; index >> place & 1; place++)
        cpu_combine(combiner, 1, (char *)stack + place * size, total, total);
    memcpy((char *)stack + place * size, total, size);
    return place;
}

void cpu_combiner_collapse(const cpu_combiner *combiner, const void *stack, uint64_t count,
                           void *total)
{
    const uint64_t size = combiner->plan->size;
    for (uint64_t left = count; left; left &= left - 1) {
        const char *sum = (const char *)stack + (uint64_t)__builtin_ctzll(left) * size;
        if (left == count)
            memcpy(total, sum, size);
        else
            cpu_combine(combiner, 1, sum, total, total);
    }
}
