// The loops of an operator on structs, made from those of its operators on numbers.
#ifndef BACKENDS_CPU_FIELD_BY_FIELD_H
#define BACKENDS_CPU_FIELD_BY_FIELD_H

#include "backends/cpu/base.h"

#define CPU_MAX_FIELDS 32
#define CPU_MOST_FIELD_BYTES 256 // of the whole struct

typedef struct cpu_field {
    const impel_loops *loops;
    uint32_t offset;
    uint32_t size;
} cpu_field;

// What the loops capture.
typedef struct cpu_fields {
    uint32_t size; // of the struct
    uint32_t operands;
    bool has_padding;
    bool are_alike; // the struct is as good as an array of one type of number
    uint32_t count;
    cpu_field each[CPU_MAX_FIELDS];
} cpu_fields;

extern const impel_loops cpu_mapping_fields;
extern const impel_loops cpu_folding_fields; // for an operator whose fields' loops can fold

#endif
