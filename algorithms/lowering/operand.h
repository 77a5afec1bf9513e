// Opens an algorithm's range arguments: checks them, and translates them into expressions. An
// opened input is a `source`, and an opened output is a `sink`. Throughout, `name` is the name of
// the parameter, for error messages.
//
// Open the outputs first, so that each input can be checked for overlap with them.
#ifndef ALGORITHMS_LOWERING_OPERAND_H
#define ALGORITHMS_LOWERING_OPERAND_H

#include "algorithms/lowering/lowering.h"

// How an input may overlap the outputs.
typedef enum aliasing {
    APART,    // not at all
    IN_PLACE, // not at all, or as the very same elements as an output
} aliasing;

typedef struct source {
    const char *name;
    expr elements;
    impel_length length;
    aliasing aliasing;
    bool is_overwritten; // the call writes, or may write, over these elements
    expr target;         // writes the same elements, if it came from open_mutable
} source;

typedef struct source_pair {
    source first;
    source second;
} source_pair;

typedef struct sink {
    const char *name;
    const range_record *range;
    uint64_t capacity;           // the most elements that the call can write
    uint64_t needed;             // room for inputs of full capacity; 0 if the data decides
    const impel_type *rounds_to; // or NULL; each value is first cast to this type
} sink;

// Returns the range's record. Fails the call and returns NULL if the range cannot be read.
const range_record *open_readable(lowering *job, const char *name, const impel_range *range);

// Fails the call if `range` overlaps an output in a way that is not `allowed`. Returns whether the
// call works, or may work, in place on `range`.
bool check_aliasing(lowering *job, const char *name, const range_record *range, aliasing allowed);

// Inputs.

source open_input(lowering *job, const char *name, const impel_range *range, aliasing allowed);
source open_record(lowering *job, const char *name, const range_record *range, aliasing allowed);

// Opens integers of any type as uint64_t. A negative one becomes so large that it is out of bounds.
source open_indices(lowering *job, const char *name, const impel_range *range);

// A range that is both input and output.
source open_mutable(lowering *job, const char *name, const impel_range *range);

// Two ranges that are both input and output, and that must have the same length.
source_pair open_mutable_pair(lowering *job, const char *first_name, const impel_range *first,
                              const char *second_name, const impel_range *second);

// Opens a range of one element, as a view that gives that element at every index. open_value_as
// also converts it to `type`.
expr open_value(lowering *job, const char *name, const impel_range *range);
expr open_value_as(lowering *job, const char *name, const impel_range *range,
                   const impel_type *type);

// Opens the argument `initial` of a reduction or a scan, whose totals have `type`.
expr open_initial(lowering *job, const impel_range *range, const impel_type *type);

// Requires two inputs to have the same length, and sets both to it. Different capacities fail the
// call; different counts on the device are a fault.
void join_lengths(lowering *job, source *a, source *b);

// Converts an argument's elements implicitly, or fails the call with the reason why they do not
// convert.
expr convert_argument(lowering *job, const char *name, expr elements, const impel_type *type);

// Converts the elements of both to a type that holds them all.
void join_types(lowering *job, source *a, source *b);

// Outputs.

// An output for `needed` elements. If it is shorter, the write_ functions below fail the call,
// unless the length to write is on the device. open_result opens an output for one element.
sink open_output(lowering *job, const char *name, const impel_range *range, uint64_t needed);
sink open_result(lowering *job, const char *name, const impel_range *range);

// An output for up to `most` elements, where the data decides how many. If it turns out to be too
// short, that is a fault.
sink open_output_up_to(lowering *job, const char *name, const impel_range *range, uint64_t most);

// For an output whose own length says how much to write.
sink open_output_whole(lowering *job, const char *name, const impel_range *range);
impel_length sink_length(lowering *job, const sink *output);

// The output's element type, or `fallback` if it takes any type, as impel_discard does.
const impel_type *sink_type(lowering *job, const sink *output, const impel_type *fallback);

// These give the view through which a task writes elements of `type` to an output. They differ in
// which elements the task writes. For write_all, it is every one below `length`, and for
// write_among, some of those. For write_some, it is any that fit. For write_result, it is element
// 0.
expr write_all(lowering *job, const sink *output, const impel_type *type, impel_length length);
expr write_among(lowering *job, const sink *output, const impel_type *type, impel_length length);
expr write_some(lowering *job, const sink *output, const impel_type *type);
expr write_result(lowering *job, const sink *result, const impel_type *type);

// The output's integer type, which must hold `maximum`.
const impel_type *sink_count_type(lowering *job, const sink *output, uint64_t maximum);

// Like write_all and write_result, for a task that writes uint64_t counts or indices, none above
// `maximum`. The view casts them to the output's integer type.
expr write_counts(lowering *job, const sink *output, uint64_t maximum, impel_length length);
expr write_count(lowering *job, const sink *result, uint64_t maximum);

// Converts `elements` to the output's type if they convert implicitly, and otherwise leaves them
// alone. Do this before they go into a task: whether a constant converts depends on its value, and
// the output's view sees only its type.
expr convert_for_output(lowering *job, expr elements, const sink *output);

// Adds the map that writes `elements` to `output`.
void write_elements(lowering *job, impel_length length, expr elements, const sink *output);

#endif
