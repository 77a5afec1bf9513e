// What the make-believe drivers of the core's tests share.
#ifndef TESTS_CORE_PRETEND_H
#define TESTS_CORE_PRETEND_H

#include <impel/backend.h>
#include <stdlib.h>

// The library wants each group of slots whole, also where a test never gets to call one.
#define ABORT_UNLESS_FILLED(table, slot) \
    ((table)->slot = (table)->slot ? (table)->slot : (__typeof__((table)->slot))abort)

static inline impel_status pretend_probe(uint32_t *count)
{
    *count = 1;
    return IMPEL_OK;
}

// Completes the table of a backend with one device, whose queues and events are plain allocations.
static inline const impel_backend *pretend_backend(impel_backend *table,
                                                   const impel_services *services)
{
    table->struct_size = sizeof *table;
    table->abi_major = IMPEL_ABI_MAJOR;
    table->probe = pretend_probe;
    table->queue_release = table->event_release = services->release;
    ABORT_UNLESS_FILLED(table, pinned_release);
    ABORT_UNLESS_FILLED(table, upload);
    ABORT_UNLESS_FILLED(table, download);
    ABORT_UNLESS_FILLED(table, copy);
    ABORT_UNLESS_FILLED(table, event_create);
    ABORT_UNLESS_FILLED(table, event_signal);
    ABORT_UNLESS_FILLED(table, event_elapsed);
    ABORT_UNLESS_FILLED(table, primitives[IMPEL_PRIMITIVE_MAP].plan);
    ABORT_UNLESS_FILLED(table, primitives[IMPEL_PRIMITIVE_MAP].enqueue);
    return table;
}

#endif
