// The kinds of element that algorithms are tried on: a type, its operators, and how to make one.
#ifndef CONFORM_ELEMENT_H
#define CONFORM_ELEMENT_H

#include "value.h"

// An operator from and to the element type, beside what it must give.
typedef struct operation {
    impel_op op;
    const impel_type *type;
    impel_builtin builtin;
    void (*serial)(const void *a, const void *b, void *result); // replaces `builtin`
} operation;

// The same for a comparison.
typedef struct relation {
    impel_op op;
    const impel_type *type;
    impel_builtin builtin;
    bool (*serial)(const void *a, const void *b);
} relation;

// A predicate that about half of all elements meet. Two variants are offered.
typedef struct condition {
    impel_op op;
    uint32_t variant;
    bool (*serial)(const void *x, uint32_t variant);
} condition;

typedef struct operators {
    operation map;       // of one argument
    operation binary;    // need not be associative
    operation combine;   // associative
    operation commuting; // if set, reduce_by_index uses it, since `combine` does not commute
    relation less;
    relation equal;
    condition predicates[2];
} operators;

typedef struct element {
    const char *name;
    const impel_type *type;
    const impel_type *payload; // of the values that travel with keys
    const impel_type *index;   // of counts, indices and offsets

    // Elements with the same `key` compare equal. `noise` fills what comparisons ignore.
    void (*make)(const impel_type *type, uint64_t key, uint64_t noise, void *out);

    // Built-in operators, where they are not negate, minus, plus and less.
    impel_builtin map, binary, combine, less;

    impel_op (*predicate)(uint32_t variant);
    bool (*holds)(const void *x, uint32_t variant);

    // Replaces built-in operators with the element's own. May be NULL.
    impel_status (*customize)(operators *ops);
} element;

// The first is the base element, which every algorithm takes. NULL past the last.
const element *element_at(uint32_t index);

impel_status element_operators(const element *kind, operators *ops);

// Each list ends with an element that has no name.
extern const element number_elements[];
extern const element struct_elements[];
extern const element text_elements[];

// Whether its `combine` is a sum of floats, which depends on the order.
bool element_rounds(const element *kind);

// The `make` of every integer type.
void make_integer(const impel_type *type, uint64_t key, uint64_t noise, void *out);

// `result` may be an argument. A map ignores `b`.
static inline void apply(const operation *op, const void *a, const void *b, void *result)
{
    if (op->serial != NULL)
        op->serial(a, b, result);
    else
        value_apply(op->type, op->builtin, a, b, result);
}

static inline bool related(const relation *op, const void *a, const void *b)
{
    if (op->serial != NULL)
        return op->serial(a, b);
    const int order = value_compare(op->type, a, b);
    if (op->builtin == IMPEL_BUILTIN_EQUAL)
        return order == 0;
    return op->builtin == IMPEL_BUILTIN_LESS ? order < 0 : order > 0;
}

static inline bool meets(const condition *op, const void *x)
{
    return op->serial(x, op->variant);
}

#endif
