// Types that a program has already, as elements and in operators.
#include "tests/algorithms/expect.h"

typedef float real;
typedef unsigned long long ticket;
typedef enum phase {
    SOLID = -1,
    LIQUID,
    GAS = 70000
} phase;
typedef struct vector {
    real x, y;
} vector;
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the gaps are what it tests
typedef struct node {
    char initial;
    vector corners[2][2];
    struct node *next;
    union {
        int32_t whole;
        char text[5];
    } tag;
    _Alignas(64) phase state;
    void (*visit)(void);
} node;
#pragma pack(push, 2)
typedef struct record {
    uint8_t kind;
    double price;
    vector at;
} record;
#pragma pack(pop)

IMPEL_ADOPT(real);
IMPEL_ADOPT(ticket);
IMPEL_ADOPT_ENUM(phase, SOLID, LIQUID, GAS);
IMPEL_ADOPT_STRUCT(vector, (real, x), (real, y));
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding)
IMPEL_ADOPT_STRUCT(node, (char, initial), (vector, corners, 2, 2), (void, next), (void, tag),
                   (phase, state), (void, visit));
IMPEL_ADOPT_STRUCT(record, (uint8_t, kind), (double, price), (vector, at));

#define EIGHT(m, a) m(a##0) m(a##1) m(a##2) m(a##3) m(a##4) m(a##5) m(a##6) m(a##7)
#define SIXTY_FOUR(m) \
    EIGHT(m, a) EIGHT(m, b) EIGHT(m, c) EIGHT(m, d) EIGHT(m, e) EIGHT(m, f) EIGHT(m, g) EIGHT(m, h)
#define MEMBER(name) int16_t name;
#define LISTED(name) , (int16_t, name)
#define ADOPT(...) IMPEL_ADOPT_STRUCT(__VA_ARGS__)
typedef struct wide {
    SIXTY_FOUR(MEMBER)
} wide;
ADOPT(wide SIXTY_FOUR(LISTED));

IMPEL_MAP(melted, phase, (phase, before), (real, heat), {
    const enum phase next = before == SOLID ? LIQUID : GAS;
    return heat > (real)0.5 ? next : before;
});
IMPEL_MAP(numbered, ticket, (uint64_t, i), { return (ticket)1 << (40 + i); });
IMPEL_MAP(far_corner, real, (node, n), { return n.state == GAS ? 0 : n.corners[1][0].y; });
IMPEL_MAP(doubled, record, (record, r), {
    r.price *= 2;
    r.at.y += r.kind;
    return r;
});
IMPEL_MAP(last_field, int16_t, (wide, w), { return w.h7; });

Test(adopted, numbers_and_enums)
{
    phase phases[] = {SOLID, SOLID, LIQUID};
    const real heat[] = {0, 1, 1};
    OK(impel_transform(NULL, impel_zip(ALL_OF(phase, phases), ALL_OF(real, heat)),
                       ALL_OF(phase, phases), melted));
    HOLDS(phases, SOLID, LIQUID, GAS);
    OK(impel_sort(NULL, ALL_OF(phase, phases), IMPEL_GREATER));
    HOLDS(phases, GAS, LIQUID, SOLID);
    ticket tickets[2];
    OK(impel_tabulate(NULL, ALL_OF(ticket, tickets), numbered));
    HOLDS(tickets, 1ULL << 40, 1ULL << 41);
}

Test(adopted, carried_fields_travel_with_an_aligned_struct)
{
    static node nodes[300];
    for (size_t i = 0; i < LENGTH(nodes); i++) {
        nodes[i] = (node){.next = &nodes[i], .tag.text = {[4] = (char)(i % 100)}};
        nodes[i].corners[1][0].y = -(real)i;
    }
    OK(impel_sort(NULL, ALL_OF(node, nodes), impel_by(far_corner, IMPEL_LESS)));
    for (size_t i = 0; i < LENGTH(nodes); i++) {
        cr_assert_eq(nodes[i].next, &nodes[299 - i]);
        cr_assert_eq(nodes[i].tag.text[4], (char)((299 - i) % 100));
    }
    FAILS(ARGUMENT, "aligned",
          impel_check(impel_range_host(IMPEL_TYPE(node), (char *)nodes + 32, 1, true)));
}

typedef struct reading {
    float value;
    float spare;
} reading;
typedef struct summary {
    float value;
    float spare;
} summary;
IMPEL_ADOPT_STRUCT(reading, (float, value), (void, spare));
IMPEL_ADOPT_STRUCT(summary, (float, value), (void, spare));
IMPEL_MAP(reads_spare, float, (reading, r), { return r.spare; });
IMPEL_MAP(sets_spare, reading, (reading, r), {
    r.spare = r.value;
    return r;
});
IMPEL_MAP(copies_spare, summary, (reading, r), {
    const summary made = {.value = 2 * r.value, .spare = r.spare};
    return made;
});

typedef struct labelled {
    uint8_t label[3];
    uint8_t number;
} labelled;
IMPEL_ADOPT_STRUCT(labelled, (void, label, 3), (uint8_t, number));

Test(adopted, built_in_operators_compare_carried_arrays)
{
    labelled all[] = {{{1, 2, 4}, 7}, {{1, 2, 3}, 9}, {{1, 2, 3}, 8}};
    OK(impel_sort(NULL, ALL_OF(labelled, all), IMPEL_LESS));
    cr_expect(all[0].number == 8 && all[1].number == 9 && all[2].number == 7);
}

// A device would take the float for an integer.
Test(adopted, a_carried_field_can_only_be_copied)
{
    reading readings[] = {{1, 2.5F}};
    const impel_range all = ALL_OF(reading, readings);
    float spare[1];
    FAILS(COMPILE, "`spare` was adopted as `void`",
          impel_transform(NULL, all, ALL(spare), reads_spare));
    FAILS(COMPILE, "`spare` was adopted as `void`", impel_transform(NULL, all, all, sets_spare));
    summary summaries[1] = {0};
    OK(impel_transform(NULL, all, ALL_OF(summary, summaries), copies_spare));
    cr_expect(summaries[0].value == 2 && summaries[0].spare == 2.5F);
}

typedef struct board {
    int16_t cells[2][3];
    float weights[2][1][2];
} board;
IMPEL_ADOPT_STRUCT(board, (int16_t, cells, 2, 3), (float, weights, 2, 1, 2));

Test(adopted, arrays_of_several_dimensions_compare_in_the_order_of_memory)
{
    const board sorted[] = {
        {.cells = {{0, 0, -1}, {9, 9, 9}}}, {.weights = {{{0, 1}}, {{2, 0}}}},
        {.weights = {{{0, 1}}, {{2, 1}}}},  {.weights = {{{0, 2}}, {{0, 0}}}},
        {.cells = {{0, 0, 0}, {0, 1, 0}}},  {.cells = {{0, 0, 0}, {1, 0, 0}}},
    };
    board boards[] = {sorted[5], sorted[3], sorted[2], sorted[4], sorted[1], sorted[0]};
    OK(impel_sort(NULL, ALL_OF(board, boards), IMPEL_LESS));
    check_bytes(__LINE__, boards, sorted, sizeof sorted, sizeof(board));
    uint64_t different = 0;
    OK(impel_unique_count(NULL, ALL_OF(board, boards), IMPEL_EQUAL, impel_result(&different)));
    cr_expect_eq(different, LENGTH(boards));
}

Test(adopted, packed_structs)
{
    record records[] = {{3, 1.5, {1, 2}}, {1, -4, {3, 4}}};
    const impel_range all = ALL_OF(record, records);
    OK(impel_transform(NULL, all, all, doubled));
    OK(impel_sort(NULL, impel_column(all, 1), IMPEL_LESS));
    cr_expect(records[0].price == -8 && records[1].price == 3 && records[0].kind == 3);
    real sum = 0;
    const impel_range ys = impel_column(impel_column(all, 2), 1);
    OK(impel_reduce(NULL, ys, impel_value(0), IMPEL_PLUS, impel_result(&sum)));
    cr_expect_eq(sum, 10);
    FAILS(TYPE, "which is packed", impel_fill(NULL, ys, impel_value(0)));
}

Test(adopted, sixty_four_fields)
{
    wide rows[] = {{.a0 = 1, .h7 = 9}, {.a0 = 2, .h7 = -9}};
    OK(impel_sort(NULL, ALL_OF(wide, rows), impel_by(last_field, IMPEL_LESS)));
    cr_expect(rows[0].a0 == 2 && rows[1].a0 == 1);
    wide sum = {0};
    OK(impel_reduce(NULL, ALL_OF(wide, rows), impel_value_of(wide, {.h7 = 5}), IMPEL_PLUS,
                    impel_result_of(wide, &sum)));
    cr_expect(sum.a0 == 3 && sum.h7 == 5);
}
