// Operators that two source files share, with every form of definition and parameter.
#ifndef UNITS_SHARED_H
#define UNITS_SHARED_H

// C++ then has an `abs` without overloads, which the macros must try without a warning.
#ifdef __cplusplus
#include <cstdlib>
#endif
#include <impel/impel.h>

enum {
    BINS = 2
};
IMPEL_CONSTANT(BINS);

IMPEL_STRUCT(span, (int32_t, low), (int32_t, high));
IMPEL_STRUCT(never_used, (span, spans, 3), (bool, flag));
IMPEL_FUNCTION(int32_t, least, (int32_t a, int32_t b), { return a < b ? a : b; });
IMPEL_MAP(span_of, span, (int32_t, x), {
    const span one = {x, x};
    return one;
});
IMPEL_COMBINE(widen, span, {
    const span both = {least(a.low, b.low), -least(-a.high, -b.high)};
    return both;
});
IMPEL_PREDICATE(above, (int32_t, x), IMPEL_CAPTURE(int32_t, limit), { return x > limit; });
IMPEL_COMPARE(by_rank, int32_t, IMPEL_READS(int32_t, ranks), { return ranks[a] < ranks[b]; });
IMPEL_ACTION(tally, (int32_t, x), (int32_t, ignored), IMPEL_WRITES(uint32_t, counts), {
    IMPEL_GLOBAL uint32_t *bin = counts + x % BINS;
    impel_atomic_add_u32(bin, 1);
});

typedef double length;
typedef enum side {
    LEFT,
    RIGHT
} side;
typedef struct edge {
    side facing;
    length ends[2][3];
    struct edge *next;
    impel_bf16 weight;
} edge;
IMPEL_ADOPT(length);
IMPEL_ADOPT_ENUM(side, LEFT, RIGHT);
IMPEL_ADOPT_STRUCT(edge, (side, facing), (length, ends, 2, 3), (void, next), (impel_bf16, weight));
IMPEL_GROUP_KERNEL(count_sides, IMPEL_READS(edge, edges), IMPEL_WRITES(uint32_t, counts), {
    IMPEL_GROUP_ARRAY(uint32_t, own, 1, BINS);
    IMPEL_EACH (i, BINS) {
        own[0][i] = 0;
    }
    IMPEL_EACH_2D (x, y, 2, groups.y) {
        IMPEL_IN_GROUP uint32_t *bin = &own[0][edges[x + y].facing == RIGHT];
        impel_group_atomic_add_u32(bin, (uint32_t)impel_bf16_to_f32(edges[x].weight));
    }
    IMPEL_EACH (i, BINS) {
        counts[i] += own[0][i];
    }
});

IMPEL_BEGIN_DECLARATIONS
impel_op other_adjust(void);
impel_status other_span(impel_range input, span *result);
IMPEL_END_DECLARATIONS

#endif
