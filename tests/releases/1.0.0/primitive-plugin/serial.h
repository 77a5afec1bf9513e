// `serial`, a backend that fills the ten primitives of 1.0 and nothing else. It has no parent and
// no kernels, and it works on one element at a time, exactly as 1.0's task.h describes.
#ifndef SERIAL_H
#define SERIAL_H

#include <impel/backend.h>

// Room for one value of any type.
typedef struct value {
    _Alignas(16) char bytes[IMPEL_MAX_TUPLE_BYTES];
} value;

// Where a view is read or written.
typedef struct place {
    const impel_plan *plan;
    uint64_t index;
    const void *arguments[3];
} place;

extern const impel_services *services;

static inline char *address_of(impel_memory memory)
{
    return (char *)((uintptr_t)memory.handle + memory.offset);
}

static inline void raise_fault(const impel_plan *plan, impel_fault fault)
{
    *(uint32_t *)address_of(plan->fault) = fault;
}

// views.c

// Fails on anything that 1.0 did not have, and compiles the operators that are given as text.
impel_status view_prepare(const impel_view *view);
void view_read(const impel_view *view, place at, void *result);
void view_write(const impel_view *view, place at, const void *written);

// numbers.c

void number_cast(const impel_type *from, const void *number, const impel_type *to, void *result);
void number_builtin(impel_builtin builtin, const impel_type *type, const void *a, const void *b,
                    void *result);

// text.c

typedef void map_loop(const void *const *captures, uint64_t count, const void *const *arguments,
                      void *results);

// NULL, with the message set, if it does not compile.
map_loop *text_loop(const impel_op_definition *op);

// primitives.c

impel_status serial_enqueue(const impel_task *task, const impel_plan *plan, void *queue);

#endif
