// Each step compares the next key of each input, and must wait for the step before. So a tile is
// cut into a few strands, between groups of equal keys, and their steps take turns.
#include "backends/cpu/primitives/builtin_sets.h"

#include "backends/cpu/structs/order_loops.h"
#include "base/view.h"
#include <string.h>

enum {
    STRANDS = 3, // the most that fit the registers
    FEWEST_STEPS_TOGETHER = 8,
};

typedef struct strand {
    const char *first;
    const char *second;
    char *output;
    const char *first_end;
    const char *second_end;
} strand;

typedef struct set_terms {
    // A step takes the first input's key, the second's, or both if they are equal. This has the
    // bytes that it then writes. Bit 0 of the index stands for the first input, and bit 1 for the
    // second.
    uint64_t kept_bytes[4];
    uint32_t size;
    const cpu_key_lead *lead; // of a struct
} set_terms;

// Each takes `steps` steps, for which both inputs must have keys enough.
struct cpu_set_loops {
    void (*together)(set_terms terms, uint64_t steps, strand *strands);
    void (*alone)(set_terms terms, uint64_t steps, strand *one);
};

CPU_SPECIALIZED strand advanced(uint32_t size, const set_terms *terms, strand at,
                                uint64_t takes_first, uint64_t takes_second)
{
    at.output += terms->kept_bytes[takes_first + 2 * takes_second];
    at.first += takes_first * size;
    at.second += takes_second * size;
    return at;
}

// Keys whose leads tie are mostly copies of each other, so only the others take a branch.
CPU_SPECIALIZED strand step_struct(uint32_t size, const set_terms *terms, cpu_key_lead lead,
                                   strand at)
{
    const uint64_t a = cpu_lead_rank(size, lead, at.first);
    const uint64_t b = cpu_lead_rank(size, lead, at.second);
    uint64_t takes_first = a <= b;
    uint64_t takes_second = b <= a;
    uint64_t differing = 0;
#pragma GCC unroll 8
    for (uint32_t offset = 0; offset < size; offset += sizeof(uint32_t)) {
        uint32_t words[2];
        memcpy(&words[0], at.first + offset, sizeof *words);
        memcpy(&words[1], at.second + offset, sizeof *words);
        differing |= words[0] ^ words[1];
    }
    differing &= 0 - (takes_first & takes_second);
    if (__builtin_expect(differing != 0, false)) {
        takes_first = !cpu_is_less_by_fields(lead.fields, at.second, at.first);
        takes_second = !cpu_is_less_by_fields(lead.fields, at.first, at.second);
    }
    memcpy(at.output, IMPEL__PICK(char, takes_first, at.first, at.second), size);
    return advanced(size, terms, at, takes_first, takes_second);
}

CPU_SPECIALIZED void step_structs(uint32_t size, uint32_t count, set_terms terms, uint64_t steps,
                                  strand *strands)
{
    const cpu_key_lead lead = *terms.lead;
    strand own[STRANDS];
    memcpy(own, strands, count * sizeof *own);
    for (; steps > 0; steps--) {
#pragma GCC unroll 3
        for (uint32_t i = 0; i < count; i++)
            own[i] = step_struct(size, &terms, lead, own[i]);
    }
    memcpy(strands, own, count * sizeof *own);
}

static void together_structs(set_terms terms, uint64_t steps, strand *strands)
{
    CPU_BY_SIZE(step_structs, terms.size, STRANDS, terms, steps, strands);
}

static void alone_structs(set_terms terms, uint64_t steps, strand *one)
{
    CPU_BY_SIZE(step_structs, terms.size, 1, terms, steps, one);
}

// NaNs come last.
#define ASCENDS(a, b) (!((a) >= (b)) & ((a) == (a)))
#define DESCENDS(a, b) ASCENDS(b, a)

// clang-format off
#define DEFINE_ORDER(name, T, Bits, goes_before) \
    CPU_SPECIALIZED strand step_##name(const set_terms *terms, strand at) \
    { \
        union { T number; Bits bits; } a, b; \
        memcpy(&a, at.first, sizeof a); \
        memcpy(&b, at.second, sizeof b); \
        const uint64_t takes_first = !goes_before(b.number, a.number); \
        const uint64_t takes_second = !goes_before(a.number, b.number); \
        const Bits taken = takes_first ? a.bits : b.bits; \
        memcpy(at.output, &taken, sizeof taken); \
        return advanced(sizeof(T), terms, at, takes_first, takes_second); \
    } \
    static void together_##name(set_terms terms, uint64_t steps, strand *strands) \
    { \
        strand own[STRANDS] = {strands[0], strands[1], strands[2]}; \
        for (; steps > 0; steps--) { \
            _Pragma("GCC unroll 3") for (uint32_t i = 0; i < STRANDS; i++) \
                own[i] = step_##name(&terms, own[i]); \
        } \
        _Pragma("GCC unroll 3") for (uint32_t i = 0; i < STRANDS; i++) \
            strands[i] = own[i]; \
    } \
    static void alone_##name(set_terms terms, uint64_t steps, strand *one) \
    { \
        strand own = *one; \
        for (; steps > 0; steps--) \
            own = step_##name(&terms, own); \
        *one = own; \
    }

#define DEFINE_TYPE(KIND, name, T, FAMILY, bits, ...) \
    DEFINE_ORDER(less_##name, T, uint##bits##_t, ASCENDS) \
    DEFINE_ORDER(greater_##name, T, uint##bits##_t, DESCENDS)
NUMBER_TYPES(DEFINE_TYPE, ~) // NOLINT(misc-redundant-expression)

#define ROW(KIND, name, ...) \
    [IMPEL_KIND_##KIND] = {{together_less_##name, alone_less_##name}, \
                           {together_greater_##name, alone_greater_##name}},
static const cpu_set_loops all_loops[NUMBER_KINDS][2] = {NUMBER_TYPES(ROW, ~)};
// clang-format on

static const cpu_key_lead *lead_of(const cpu_order *order)
{
    return cpu_integer_lead(order->loops, order->captures, order->plan->size, order->worker->level);
}

const cpu_set_loops *cpu_set_loops_for(const impel_view *less, const cpu_order *order)
{
    static const cpu_set_loops for_structs = {together_structs, alone_structs};
    if (!view_is_builtin_order(less))
        return lead_of(order) ? &for_structs : NULL;
    return &all_loops[less->children[0]->type->kind][less->as.builtin == IMPEL_BUILTIN_GREATER];
}

// How many of `count` keys go before `key`, or with `or_equal` do not go after it.
static uint64_t count_before(const cpu_order *order, const char *keys, uint64_t count,
                             const void *key, bool or_equal)
{
    uint64_t low = 0;
    for (uint64_t high = count; low < high;) {
        const uint64_t middle = low + (high - low) / 2;
        const char *const probe = keys + middle * order->plan->size;
        if (or_equal ? !cpu_order_less(order, key, probe) : cpu_order_less(order, probe, key))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Cuts at keys of the longer input. A strand's output starts where its keys would in a merge.
static void cut_strands(const cpu_order *order, cpu_runs keys, char *output, strand *strands)
{
    const uint64_t size = order->plan->size;
    for (uint32_t i = 0; i < STRANDS; i++) {
        const bool first_is_longer = keys.first_count > keys.second_count;
        const uint64_t longer = max_u64(keys.first_count, keys.second_count);
        cpu_split taken = {keys.first_count, keys.second_count};
        if (i + 1 < STRANDS && longer > 0) {
            const char *const key =
                (first_is_longer ? keys.first : keys.second) + longer / (STRANDS - i) * size;
            taken.first = count_before(order, keys.first, keys.first_count, key, false);
            taken.second = count_before(order, keys.second, keys.second_count, key, false);
        }
        strands[i] = (strand){keys.first, keys.second, output, keys.first + taken.first * size,
                              keys.second + taken.second * size};
        output += (taken.first + taken.second) * size;
        keys = (cpu_runs){strands[i].first_end, strands[i].second_end,
                          keys.first_count - taken.first, keys.second_count - taken.second, 1};
    }
}

static uint64_t safe_steps(const strand *strands, uint32_t count, uint64_t size)
{
    uint64_t bytes = UINT64_MAX;
    for (const strand *each = strands; each < strands + count; each++)
        bytes = min_u64(bytes, min_u64((uint64_t)(each->first_end - each->first),
                                       (uint64_t)(each->second_end - each->second)));
    return (uint32_t)bytes / (uint32_t)size;
}

static char *append_if(bool is_kept, char *output, const char *begin, const char *end)
{
    const size_t bytes = is_kept ? (size_t)(end - begin) : 0;
    if (bytes > 0)
        memmove(output, begin, bytes);
    return output + bytes;
}

// For keys whose groups are whole. Returns the end of the output.
static char *combine_whole(const cpu_set_loops *loops, const cpu_order *order, uint32_t keep,
                           cpu_runs keys, char *output)
{
    const uint64_t size = order->plan->size;
    const set_terms terms = {{0, keep & IMPEL_KEEP_FIRST_UNMATCHED ? size : 0,
                              keep & IMPEL_KEEP_SECOND_UNMATCHED ? size : 0,
                              keep & IMPEL_KEEP_FIRST_MATCHED ? size : 0},
                             order->plan->size,
                             lead_of(order)};
    strand strands[STRANDS];
    cut_strands(order, keys, output, strands);
    const char *const starts[STRANDS] = {strands[0].output, strands[1].output, strands[2].output};
    for (uint64_t steps; (steps = safe_steps(strands, STRANDS, size)) >= FEWEST_STEPS_TOGETHER;)
        loops->together(terms, steps, strands);
    for (uint32_t i = 0; i < STRANDS; i++) {
        strand *const own = &strands[i];
        for (uint64_t steps; (steps = safe_steps(own, 1, size)) > 0;)
            loops->alone(terms, steps, own);
        output = append_if(true, output, starts[i], own->output);
        output = append_if(keep & IMPEL_KEEP_FIRST_UNMATCHED, output, own->first, own->first_end);
        output =
            append_if(keep & IMPEL_KEEP_SECOND_UNMATCHED, output, own->second, own->second_end);
    }
    return output;
}

uint64_t cpu_builtin_set(const cpu_set_loops *loops, const cpu_order *order, uint32_t keep,
                         cpu_runs keys, cpu_set_edges edges, char *output)
{
    // The tile's first group of equal keys may have begun earlier. The first input's keys there are
    // matched with the second input's here, so those are left out.
    const uint64_t size = order->plan->size;
    const uint64_t waiting = edges.surplus > 0 ? (uint64_t)edges.surplus : 0;
    const uint64_t claimed = count_before(order, keys.second, min_u64(keys.second_count, waiting),
                                          edges.first_key, true);
    keys.second += claimed * size;
    keys.second_count -= claimed;
    uint64_t to_come = (uint64_t)edges.to_come;
    if (!cpu_order_less(order, edges.first_key, edges.last_key))
        to_come -= min_u64(to_come, waiting - claimed);

    // The last group may go on. The first input's keys in it that find no partner here may find one
    // in a later tile, so they are handled apart.
    const uint64_t firsts =
        keys.first_count - count_before(order, keys.first, keys.first_count, edges.last_key, false);
    const uint64_t seconds = keys.second_count - count_before(order, keys.second, keys.second_count,
                                                              edges.last_key, false);
    const uint64_t left_over = firsts - min_u64(firsts, seconds);
    keys.first_count -= left_over;
    const char *const left = keys.first + keys.first_count * size;
    const char *const unmatched = left + min_u64(left_over, to_come) * size;

    char *end = combine_whole(loops, order, keep, keys, output);
    end = append_if(keep & IMPEL_KEEP_FIRST_MATCHED, end, left, unmatched);
    end = append_if(keep & IMPEL_KEEP_FIRST_UNMATCHED, end, unmatched, left + left_over * size);
    return (uint64_t)(end - output) / size;
}
