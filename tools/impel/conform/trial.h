// A trial is one call of one algorithm, checked against a serial reference.
//
// An algorithm is described once, by a function that declares its arrays, fills the inputs, writes
// what it expects into the outputs, and makes the call:
//
//     const array *in = keys(t, t->size);
//     array *out = output(t, in->type, in->count);
//     for (uint64_t i = in->count; i > 0; i--)
//         append(out, at(in, i - 1));
//     while (trial_next(t))
//         t->status = impel_reverse_copy(&t->policy, in->range, out->range);
//
// The harness chooses the element, the size and the data, where each array lies and through which
// view, and the policy. Afterwards it compares every byte of every array, guard zones included.
#ifndef CONFORM_TRIAL_H
#define CONFORM_TRIAL_H

#include "element.h"

enum {
    POISON = 0xa5, // the bytes of guard zones and of outputs before the call
    MAX_ARRAYS = 32,
    MAX_STORES = 4,
};

// Departures from aligned device buffers. They combine freely.
typedef enum twist {
    TWIST_UNALIGNED = 1 << 0,
    TWIST_HOST = 1 << 1,      // host arrays and host results
    TWIST_VIEWS = 1 << 2,     // on inputs and outputs
    TWIST_RESIDENT = 1 << 3,  // lengths and values are read from the device
    TWIST_OVERCOUNT = 1 << 4, // and those lengths exceed their capacities
    TWIST_ZIPPED = 1 << 5,    // structs are kept as columns

    // For the algorithms that allow them.
    TWIST_IN_PLACE = 1 << 6,
    TWIST_STENCIL = 1 << 7,
    TWIST_SHORT_OUTPUT = 1 << 8,
    TWIST_BAD_INDEX = 1 << 9,
    TWIST_REPRODUCIBLE = 1 << 10,
    TWIST_ROWS = 1 << 11,        // segments are given by impel_rows
    TWIST_BEGINS_ENDS = 1 << 12, // or by their begins and ends
} twist;

// How keys, runs and segments are distributed.
typedef enum pattern {
    PATTERN_DUPLICATES,
    PATTERN_RANDOM,
    PATTERN_SKEWED,
    PATTERN_FEW,
    PATTERN_NARROW, // the patterns from here on hide many faults, so only some cases use them
    PATTERN_EQUAL,
    PATTERN_ASCENDING,
    PATTERN_DESCENDING,
    PATTERN_COUNT,
} pattern;

// What an algorithm does with an array, which limits the twists that apply to it.
typedef enum usage {
    USAGE_READ = 1 << 0,
    USAGE_WRITTEN = 1 << 1,
    USAGE_COUNTED = 1 << 2, // its length may be on the device
    USAGE_ROOMY = 1 << 3,   // it may be longer than needed
    USAGE_PACKED = 1 << 4,  // the data decides how much of it is needed
    USAGE_PLAIN = 1 << 5,   // no view
    USAGE_VALUE = 1 << 6,   // one element, which may be a constant
} usage;

typedef enum layout {
    LAYOUT_PLAIN,
    LAYOUT_REVERSED,
    LAYOUT_STRIDED,
    LAYOUT_PERMUTED,
    LAYOUT_MAPPED,
    LAYOUT_COLUMN,
    LAYOUT_ZIPPED,
    LAYOUT_CONSTANT,
} layout;

// The memory behind an array, or behind one column of a zipped one.
typedef struct store {
    impel_range whole; // guard zones included
    uint8_t *host;     // if it is a host array
    uint64_t front;    // slots before the first element's
    uint32_t bytes;    // of an element that this store keeps
    uint32_t element_offset;
    uint32_t slot_offset;
} store;

typedef struct array {
    const impel_type *type;
    uint64_t count;
    impel_range range; // for the call; set by trial_next
    uint32_t usage;

    uint64_t capacity;
    uint8_t *before;
    uint8_t *after; // what is expected; NULL if that is `before`
    uint8_t *seen;  // what the call left, once trial_next has returned false
    uint64_t appended;
    bool unspecified; // the call may leave anything in the first `count` elements

    layout layout;
    const struct array *length; // if that is on the device
    store stores[MAX_STORES];
    uint32_t store_count;
} array;

typedef enum outcome {
    OUTCOME_PASSED,
    OUTCOME_SKIPPED,
    OUTCOME_FAILED,
} outcome;

typedef struct verdict {
    outcome outcome;
    char reason[4096];
} verdict;

typedef struct trial trial;
typedef void trial_step(trial *t);

typedef struct trial {
    const element *element;
    operators ops;
    uint64_t size;
    uint32_t round; // of an example that has several
    pattern pattern;
    uint32_t twists;
    uint32_t first_view;

    // A graph is replayed with the same `shape` and other `data`. Lengths, values and whatever
    // else the call itself holds must come from `shape`.
    generator shape;
    generator data;
    uint64_t salt; // lets separate arrays hold the same keys

    impel_policy policy;
    impel_status status;
    impel_status expected;

    // The algorithm is called between each step and the next. NULL ends the list.
    trial_step *const *steps;
    uint32_t steps_taken;
    uint32_t repeats;     // of the first call, with the results checked after each
    struct rig *rig;      // what the steps share
    impel_policy reading; // under which arrays are read back

    array arrays[MAX_ARRAYS];
    uint32_t array_count;
    verdict *verdict;
} trial;

// Sets the element, by name, and the policy that the twists call for. Skips the trial if the device
// lacks a feature that they need. Returns trial_ok.
bool trial_use(trial *t, const char *element_name);

// True while the harness wants the call made, under t->policy, with its result put in t->status.
bool trial_next(trial *t);

// The first of these to be called decides the verdict.
PRINTF_LIKE(2) void trial_fail(trial *t, const char *format, ...);
PRINTF_LIKE(2) void trial_skip(trial *t, const char *format, ...);
bool trial_ok(const trial *t);

// Fails the trial unless `status` is IMPEL_OK. Returns trial_ok.
bool trial_check(trial *t, impel_status status);

// Fails the trial unless every array holds what is expected before, or after, the call.
void trial_check_untouched(trial *t);
void trial_check_results(trial *t);

// Forgets the arrays' contents but keeps their memory, for the description to be run again.
void trial_rewind(trial *t);
void trial_release(trial *t);

static inline bool twisted(const trial *t, twist which)
{
    return (t->twists & which) != 0;
}

// Arrays start out poisoned. `uses` is a set of `usage` bits.
array *declare(trial *t, const impel_type *type, uint64_t count, uint32_t uses);
array *input(trial *t, const impel_type *type, uint64_t count);
array *output(trial *t, const impel_type *type, uint64_t count);
array *packed_output(trial *t, const impel_type *type, uint64_t most); // filled by append
array *result(trial *t, const impel_type *type);

// Marks an input as written too, and returns it.
array *updated(array *in);

// Keeps an input's length on the host whatever the twists, and returns it.
array *uncounted(array *in);

// An output like `in`, or under TWIST_IN_PLACE `in` itself.
array *output_for(trial *t, array *in);

// Results that are expected to be `number`.
array *index_result(trial *t, uint64_t number);
array *bool_result(trial *t, bool truth);

// Element i before the call.
static inline void *at(const array *of, uint64_t i)
{
    return of->before + i * of->type->size;
}

static inline uint64_t integer_at(const array *of, uint64_t i)
{
    return load_integer(of->type, at(of, i));
}

// Element i as it should be after the call, to be filled in.
void *expected_at(array *of, uint64_t i);
void expect(array *of, uint64_t i, const void *value);
void append(array *to, const void *value);
void append_integer(array *to, uint64_t number);

#endif
