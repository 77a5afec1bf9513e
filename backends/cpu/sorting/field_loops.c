// The loops come from the same macros as those of a user's comparison, once for each common size of
// key. They compare the leads without a branch, and go through the fields only where those tie.
#include "backends/cpu/sorting/field_loops.h"

#include <string.h>

#define KEY_SIZES(m) m(4) m(8) m(12) m(16) m(20) m(24) m(32)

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

static bool is_less_by_fields(const cpu_key_fields *fields, const char *a, const char *b)
{
    for (uint32_t i = 0; i < fields->count; i++) {
        const cpu_key_field *field = &fields->each[i];
        const int order = compare_field(field, a + field->offset, b + field->offset);
        if (order != 0)
            return (order < 0) != field->descending;
    }
    return false;
}

CPU_SPECIALIZED uint64_t rank_of(cpu_key_lead lead, uint64_t word)
{
    word &= lead.mask;
    if (lead.kind == CPU_LEAD_BYTES)
        return __builtin_bswap64(word) ^ lead.flip;
    return (word >> lead.rotation | word << (-lead.rotation & 63)) ^ lead.flip;
}

CPU_SPECIALIZED double number_of(cpu_key_lead lead, uint64_t word)
{
    word ^= lead.flip;
    float narrow;
    double wide;
    memcpy(&narrow, &word, sizeof narrow);
    memcpy(&wide, &word, sizeof wide);
    return lead.kind == CPU_LEAD_FLOAT ? narrow : wide;
}

// Gives whether the leads tie, and otherwise sets `*is_less`.
CPU_SPECIALIZED bool leads_tie(cpu_key_lead lead, uint64_t a, uint64_t b, bool *is_less)
{
    if (lead.kind == CPU_LEAD_INTEGERS || lead.kind == CPU_LEAD_BYTES) {
        *is_less = rank_of(lead, a) < rank_of(lead, b);
        return rank_of(lead, a) == rank_of(lead, b);
    }
    *is_less = number_of(lead, a) < number_of(lead, b);
    return !__builtin_islessgreater(number_of(lead, a), number_of(lead, b));
}

// The keys go to the rare path by value, so that the common one can keep them in registers.
// clang-format off
#define DEFINE_LOOPS(size) \
    typedef struct __attribute__((packed, may_alias)) key_##size { \
        uint32_t words[(size) / 4]; \
    } key_##size; \
    __attribute__((noinline)) static bool break_tie_##size(const cpu_key_fields *fields, \
                                                           key_##size a, key_##size b) \
    { \
        return is_less_by_fields(fields, (const char *)&a, (const char *)&b); \
    } \
    IMPEL__INLINE bool impel__body_fields_##size(int nothing IMPEL__MAYBE_UNUSED, key_##size a, \
                                                 key_##size b, cpu_key_lead lead) \
    { \
        uint64_t leads[2] = {0, 0}; \
        memcpy(&leads[0], &a, (size) < 8 ? (size) : 8); \
        memcpy(&leads[1], &b, (size) < 8 ? (size) : 8); \
        bool is_less; \
        if (__builtin_expect(leads_tie(lead, leads[0], leads[1], &is_less), false)) \
            return memcmp(&a, &b, size) != 0 && break_tie_##size(lead.fields, a, b); \
        return is_less; \
    } \
    IMPEL__LOOPS(IMPEL__LOOPS_COMPARE, IMPEL__SET_COMPARE, fields_##size, bool, 3, \
                 (key_##size, a), (key_##size, b), IMPEL_CAPTURE(cpu_key_lead, lead), ~)
// clang-format on
KEY_SIZES(DEFINE_LOOPS)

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
static cpu_key_lead lead_of_integers(const cpu_key_fields *fields)
{
    const cpu_key_field *each = fields->each;
    const bool has_second = fields->count > 1 && is_leading_integer(&each[1]) && each[1].offset > 0;
    cpu_key_lead lead = {CPU_LEAD_INTEGERS, .rotation = 8 * each[0].size % 64};
    uint64_t flip = 0;
    for (uint32_t i = 0; i <= has_second; i++) {
        lead.mask |= bits_of(&each[i]);
        flip ^= type_is_signed_integer(each[i].number) ? sign_of(&each[i]) : 0;
        flip ^= each[i].descending ? bits_of(&each[i]) : 0;
    }
    lead.flip = rank_of(lead, flip);
    return lead;
}

const impel_loops *cpu_field_loops(const cpu_key_fields *fields, uint32_t key_size,
                                   cpu_key_lead *lead)
{
    const cpu_key_field *first = &fields->each[0];
    if (first->offset > 0 || (first->number && first->number->kind == IMPEL_KIND_BOOL))
        return NULL;
    if (!first->number) {
        *lead = (cpu_key_lead){CPU_LEAD_BYTES, .mask = bits_of(first),
                               .flip = first->descending ? UINT64_MAX : 0};
    } else if (type_is_float(first->number)) {
        *lead = (cpu_key_lead){first->size == sizeof(float) ? CPU_LEAD_FLOAT : CPU_LEAD_DOUBLE,
                               .flip = first->descending ? sign_of(first) : 0};
    } else {
        *lead = lead_of_integers(fields);
    }
    lead->fields = fields;
#define LOOPS_FOR(size)     \
    if (key_size == (size)) \
        return impel__loops_fields_##size;
    KEY_SIZES(LOOPS_FOR)
    return NULL;
}
