// The inside of a program, which compile.c builds and evaluate.c runs.
//
// A step makes one value for each lane of a block. The steps that change the index, or that leave
// some lanes out, hold nested sequences, which run with lanes of their own.
#ifndef BACKENDS_CPU_STEP_H
#define BACKENDS_CPU_STEP_H

#include "backends/cpu/evaluation/program.h"

typedef enum cpu_step_kind {
    STEP_ARGUMENT, // given by the caller, and in no sequence
    STEP_CONSTANT,
    STEP_INDEX,
    STEP_LOAD,
    STEP_STORE, // of input 0
    STEP_PICK,  // input 0, which is of the enclosing sequence, at this one's lanes
    STEP_FIELD,
    STEP_ZIP,
    STEP_CALL,
    STEP_BLEND,           // a CHOOSE whose two sides are cheap and safe to evaluate everywhere
    STEP_CHOOSE,          // input 0 is the condition
    STEP_CHOOSE_BY_INDEX, // input 0 is what the condition sets the index against
    STEP_AFFINE,
    STEP_GATHER,   // input 0 is the index
    STEP_LOAD_AT,  // a GATHER from plain memory; input 0 is the index, in 32 bits
    STEP_STORE_AT, // the same for writing input 1
    STEP_SEARCH,   // input 0 is the length
} cpu_step_kind;

// How many lists of uint64_t, each with room for a block, a step keeps after its values.
enum {
    AFFINE_LISTS = 1,
    GATHER_LISTS = 2,
    CHOOSE_LISTS = 3
};

typedef struct cpu_step cpu_step;

typedef struct cpu_sequence {
    cpu_step *first;
    cpu_step *last;
    cpu_step *result; // NULL if it writes
} cpu_sequence;

struct cpu_step {
    cpu_step *next;
    cpu_step_kind kind;
    uint32_t size;          // of a value
    uint32_t slot;          // where a worker notes the address of its values
    uint64_t buffer;        // where it may put them, in bytes for each lane
    const impel_view *view; // for LOAD and STORE, the MEMORY
    uint32_t offset;        // of the field, for LOAD, STORE and FIELD
    bool is_plain_array;    // for LOAD: the values are adjacent and aligned where they lie
    bool tests_wide_array;  // for CALL: it gives a byte for each large struct of a plain array
    const impel_loops *loops;
    const void *constants; // a block of them
    cpu_sequence nested[2];

    // For the compiler.
    const impel_view *source;
    cpu_step *known_before;
    cpu_step *constant_before;

    uint32_t input_count;
    cpu_step *inputs[];
};

struct cpu_program {
    uint32_t size; // of an element
    uint32_t slot_count;
    uint64_t lanes;
    const impel_view *memory; // if the view is just that; there are then no steps
    cpu_step *arguments[2];
    cpu_sequence steps;
};

// A worker's blocks start with the slots.
static inline uint64_t cpu_slot_bytes(const cpu_program *program)
{
    return cpu_whole_lines(program->slot_count * sizeof(void *));
}

#endif
