// The loops come from the same macros as those of a user's comparison, once for each common size of
// key. They compare the leads without a branch, and go through the fields only where those tie.
#include "backends/cpu/structs/order_loops.h"

#include <string.h>

// As the built-in orders do, this takes all NaNs to be equal, and greater than any number.
#define COMPARE_AS(KIND, name, T, ...)                            \
    case IMPEL_KIND_##KIND: {                                     \
        T x;                                                      \
        T y;                                                      \
        memcpy(&x, a, sizeof x);                                  \
        memcpy(&y, b, sizeof y);                                  \
        return (x > y) - (x < y) + (int)(x != x) - (int)(y != y); \
    }

// Negative, zero or positive, in ascending order.
static inline int compare_field(const cpu_key_field *field, const char *a, const char *b)
{
    if (!field->number)
        return memcmp(a, b, field->size);
    // A user's struct may hold any byte for true.
    if (field->number->kind == IMPEL_KIND_BOOL)
        return (*a != 0) - (*b != 0);
    switch (field->number->kind) {
        NUMBER_TYPES(COMPARE_AS, ~) // NOLINT(misc-redundant-expression)
    default:
        return 0;
    }
}

bool cpu_is_less_by_fields(const cpu_key_fields *fields, const char *a, const char *b)
{
    for (uint32_t i = 0; i < fields->count; i++) {
        const cpu_key_field *field = &fields->each[i];
        const int order = compare_field(field, a + field->offset, b + field->offset);
        if (order != 0)
            return (order < 0) != field->descending;
    }
    return false;
}

// Each form of lead has its own loops, since a test of the form would double the cost of most.
typedef enum form {
    SINGLE, // an integer
    PAIR,   // two integers
    WHOLE,  // one or two integers, and no field comes after them
    OTHER,
    FORMS
} form;

CPU_SPECIALIZED uint64_t rank_of(form shape, cpu_key_lead lead, uint64_t word)
{
    // The rotation only matters if there are two integers, so a single one is spared it.
    if (shape == SINGLE)
        lead.rotation = 0;
    return cpu_lead_rank(sizeof word, lead, (const char *)&word);
}

#define TIE_AS(T)             \
    T x;                      \
    T y;                      \
    memcpy(&x, &a, sizeof x); \
    memcpy(&y, &b, sizeof y); \
    *is_less = x < y;         \
    return !__builtin_islessgreater(x, y)

// Gives whether the leads tie, and otherwise sets `*is_less`.
CPU_SPECIALIZED bool leads_tie(form shape, cpu_key_lead lead, uint64_t a, uint64_t b, bool *is_less)
{
    if (shape != OTHER) {
        *is_less = rank_of(shape, lead, a) < rank_of(shape, lead, b);
        return shape != WHOLE && rank_of(shape, lead, a) == rank_of(shape, lead, b);
    }
    a = (a & lead.mask) ^ lead.flip;
    b = (b & lead.mask) ^ lead.flip;
    if (lead.kind == CPU_LEAD_FLOAT) {
        TIE_AS(float);
    }
    if (lead.kind == CPU_LEAD_DOUBLE) {
        TIE_AS(double);
    }
    *is_less = __builtin_bswap64(a) < __builtin_bswap64(b);
    return a == b;
}

// clang-format off
#define DEFINE_FORM(shape, size) \
    IMPEL__INLINE bool impel__body_##shape##size(int nothing IMPEL__MAYBE_UNUSED, key_##size a, \
                                                 key_##size b, cpu_key_lead lead) \
    { \
        bool is_less; \
        const bool tie = leads_tie(shape, lead, a.first, b.first, &is_less); \
        /* Copies are common in some inputs, so small keys take no branch on those. */ \
        if (__builtin_expect(tie & ((size) > 16 || !are_copies_##size(a, b)), false)) \
            return !are_copies_##size(a, b) && \
                   break_tie_##size(lead.fields, copy_##size(a), copy_##size(b)); \
        return is_less; \
    } \
    IMPEL__LOOPS(IMPEL__LOOPS_COMPARE, IMPEL__SET_COMPARE, shape##size, bool, 3, \
                 (key_##size, a), (key_##size, b), IMPEL_CAPTURE(cpu_key_lead, lead), ~)

// The keys go to the rare path by value, so that the common one can keep them in registers. They
// are copied word by word on the way, or gcc would put them on the stack before the branch.
#define DEFINE_SIZE(size, Word, later_members, later_are_same, ...) \
    typedef struct __attribute__((packed, may_alias)) key_##size { \
        Word first; \
        later_members \
    } key_##size; \
    IMPEL__INLINE bool are_copies_##size(key_##size a, key_##size b) \
    { \
        return (a.first == b.first) & (later_are_same); \
    } \
    IMPEL__INLINE key_##size copy_##size(key_##size a) \
    { \
        return (key_##size){__VA_ARGS__}; \
    } \
    __attribute__((noinline, pure)) static bool break_tie_##size(const cpu_key_fields *fields, \
                                                                 key_##size a, key_##size b) \
    { \
        return cpu_is_less_by_fields(fields, (const char *)&a, (const char *)&b); \
    } \
    DEFINE_FORM(SINGLE, size) \
    DEFINE_FORM(OTHER, size)

DEFINE_SIZE(4, uint32_t, , true, a.first)
DEFINE_SIZE(8, uint64_t, , true, a.first)
DEFINE_SIZE(12, uint64_t, uint32_t second;, a.second == b.second, a.first, a.second)
DEFINE_SIZE(16, uint64_t, uint64_t second;, a.second == b.second, a.first, a.second)
DEFINE_SIZE(24, uint64_t, uint64_t second; uint64_t third;,
            a.second == b.second && a.third == b.third, a.first, a.second, a.third)
DEFINE_SIZE(32, uint64_t, uint64_t second; uint64_t third; uint64_t fourth;,
            a.second == b.second && a.third == b.third && a.fourth == b.fourth,
            a.first, a.second, a.third, a.fourth)
DEFINE_FORM(WHOLE, 4)
DEFINE_FORM(WHOLE, 8)
DEFINE_FORM(PAIR, 12)
DEFINE_FORM(PAIR, 16)

#define FORM(shape, size) [shape] = impel__loops_##shape##size,
#define ROW(size, more) [(size) / 4] = {FORM(SINGLE, size) FORM(OTHER, size) more},
static const impel_loops *const loops_by_size[][FORMS] = {
    ROW(4, FORM(WHOLE, 4)) ROW(8, FORM(WHOLE, 8)) ROW(12, FORM(PAIR, 12)) ROW(16, FORM(PAIR, 16))
    ROW(24, ) ROW(32, )
};
// clang-format on

static uint64_t bits_of(const cpu_key_field *field)
{
    return UINT64_MAX >> (64 - 8 * field->size) << 8 * field->offset;
}

static uint64_t sign_of(const cpu_key_field *field)
{
    return UINT64_C(1) << (8 * (field->offset + field->size) - 1);
}

static bool is_leading_integer(const cpu_key_field *field)
{
    return field->number && type_is_integer(field->number) &&
           field->offset + field->size <= sizeof(uint64_t);
}

// The rotation puts the first field at the top, and so the second one below it.
static cpu_key_lead lead_of_integers(const cpu_key_field *fields, uint32_t count)
{
    cpu_key_lead lead = {CPU_LEAD_INTEGERS, .rotation = 8 * fields[0].size % 64};
    for (uint32_t i = 0; i < count; i++) {
        lead.mask |= bits_of(&fields[i]);
        lead.flip ^= type_is_signed_integer(fields[i].number) ? sign_of(&fields[i]) : 0;
        lead.flip ^= fields[i].descending ? bits_of(&fields[i]) : 0;
    }
    return lead;
}

static cpu_key_lead lead_of_other(const cpu_key_field *first)
{
    if (!first->number)
        return (cpu_key_lead){CPU_LEAD_BYTES, .mask = bits_of(first),
                              .flip = first->descending ? UINT64_MAX : 0};
    return (cpu_key_lead){first->size == sizeof(float) ? CPU_LEAD_FLOAT : CPU_LEAD_DOUBLE,
                          .mask = UINT64_MAX, .flip = first->descending ? sign_of(first) : 0};
}

const impel_loops *cpu_field_loops(const cpu_key_fields *fields, uint32_t key_size,
                                   cpu_key_lead *lead)
{
    const cpu_key_field *each = fields->each;
    if (each[0].offset > 0 || (each[0].number && each[0].number->kind == IMPEL_KIND_BOOL) ||
        key_size % 4 != 0 || key_size / 4 >= COUNT_OF(loops_by_size))
        return NULL;
    const impel_loops *const *forms = loops_by_size[key_size / 4];
    form shape = OTHER;
    if (is_leading_integer(&each[0])) {
        const bool is_pair =
            fields->count > 1 && is_leading_integer(&each[1]) && each[1].offset > 0;
        shape = is_pair && forms[PAIR] ? PAIR : SINGLE;
        shape = fields->count == 1U + is_pair && forms[WHOLE] ? WHOLE : shape;
        *lead = lead_of_integers(each, shape == SINGLE ? 1 : 1U + is_pair);
    } else {
        *lead = lead_of_other(&each[0]);
    }
    lead->fields = fields;
    return forms[shape];
}

const cpu_key_lead *cpu_integer_lead(const impel_loops *loops, const void *const *captures,
                                     uint32_t key_size, uint32_t level)
{
    const size_t row = key_size / 4;
    for (form shape = SINGLE; row < COUNT_OF(loops_by_size) && shape < OTHER; shape++) {
        if (loops_by_size[row][shape] && loops == &loops_by_size[row][shape][level])
            return captures[0];
    }
    return NULL;
}

CPU_SPECIALIZED bool precedes_in_tie(uint32_t size, cpu_key_lead lead, const char *a, const char *b)
{
    return memcmp(a, b, size) != 0 && cpu_is_less_by_fields(lead.fields, a, b);
}

// A side that is not wanted gets a bar that hardly any key reaches.
CPU_SPECIALIZED void improve(uint32_t size, cpu_key_lead lead, uint64_t count, const char *keys,
                             const char **best)
{
    const char *least = best[0];
    const char *greatest = best[1];
    uint64_t low = least ? cpu_lead_rank(size, lead, least) : 0;
    uint64_t high = greatest ? cpu_lead_rank(size, lead, greatest) : UINT64_MAX;
    for (const char *key = keys; key < keys + count * size; key += size) {
        const uint64_t rank = cpu_lead_rank(size, lead, key);
        if (rank <= low && least && (rank < low || precedes_in_tie(size, lead, key, least))) {
            least = key;
            low = rank;
        }
        if (rank >= high && greatest &&
            (rank > high || precedes_in_tie(size, lead, greatest, key))) {
            greatest = key;
            high = rank;
        }
    }
    best[0] = least;
    best[1] = greatest;
}

void cpu_improve_extremes(const cpu_key_lead *lead, uint32_t key_size, uint64_t count,
                          const void *keys, const char *best[2])
{
    CPU_BY_SIZE(improve, key_size, *lead, count, keys, best);
}
