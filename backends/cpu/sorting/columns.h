// The keys of a sort, and the values that move with them.
#ifndef BACKENDS_CPU_COLUMNS_H
#define BACKENDS_CPU_COLUMNS_H

#include "backends/cpu/evaluation/moves.h"
#include "backends/cpu/prefetch.h"
#include "backends/cpu/threads/job.h"

#include <string.h>

// Beyond a second copy of the data.
#define CPU_SORT_SCRATCH_PERCENT 12

typedef struct cpu_columns {
    char *keys;
    char *values;
    uint32_t key_size;
    uint32_t value_size; // 0 without values
} cpu_columns;

// `values` may be NULL. While planning, only the sizes mean anything.
static inline cpu_columns cpu_columns_of(const impel_view *keys, const impel_view *values)
{
    return (cpu_columns){
        .keys = cpu_address(keys->as.memory),
        .values = cpu_address((values ? values : keys)->as.memory),
        .key_size = keys->type->size,
        .value_size = values ? values->type->size : 0,
    };
}

static inline uint64_t cpu_columns_bytes(cpu_columns like, uint64_t count)
{
    return cpu_whole_lines(count * like.key_size) + count * like.value_size;
}

// Room for `count` rows, in memory of the size above.
static inline cpu_columns cpu_columns_in(cpu_columns like, uint64_t count, char *memory)
{
    like.keys = memory;
    like.values = memory + cpu_whole_lines(count * like.key_size);
    return like;
}

static inline cpu_columns cpu_columns_from(cpu_columns columns, uint64_t row)
{
    columns.keys += row * columns.key_size;
    columns.values += row * columns.value_size;
    return columns;
}

static inline void cpu_columns_copy(cpu_columns to, cpu_columns from, uint64_t count)
{
    if (to.keys == from.keys)
        return;
    memmove(to.keys, from.keys, count * from.key_size);
    memmove(to.values, from.values, count * from.value_size);
}

// The rows need not exist.
static inline void cpu_columns_prefetch(cpu_columns rows, uint64_t count)
{
    cpu_prefetch(rows.keys, count * rows.key_size);
    cpu_prefetch(rows.values, count * rows.value_size);
}

#endif
