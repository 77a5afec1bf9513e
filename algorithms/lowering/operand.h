// An algorithm's range arguments, checked and translated. `name` is the parameter's.
//
// Outputs are opened first, so that each input can be checked against them.
#ifndef ALGORITHMS_LOWERING_OPERAND_H
#define ALGORITHMS_LOWERING_OPERAND_H

#include "algorithms/lowering/lowering.h"

typedef enum aliasing {
    APART,    // from every output
    IN_PLACE, // or else exactly where an output is
} aliasing;

typedef struct source {
    const char *name;
    expr elements;
    impel_length length;
    aliasing aliasing;
    bool is_overwritten;
    expr target; // writes the same elements, if it came from open_mutable
} source;

typedef struct source_pair {
    source first;
    source second;
} source_pair;

typedef struct sink {
    const char *name;
    const range_record *range;
    uint64_t capacity;           // as far as the call can write
    uint64_t needed;             // if the inputs fill their capacity; 0 if that depends on the data
    const impel_type *rounds_to; // or NULL; what it is given is first cast to this
} sink;

// The record of a range that can be read, or NULL.
const range_record *open_readable(lowering *job, const char *name, const impel_range *range);

// Returns whether the call works in place on `range`, or may.
bool check_aliasing(lowering *job, const char *name, const range_record *range, aliasing allowed);

// Inputs.

source open_input(lowering *job, const char *name, const impel_range *range, aliasing allowed);
source open_record(lowering *job, const char *name, const range_record *range, aliasing allowed);

// Integers of any type, read as uint64_t, where a negative one is past every bound.
source open_indices(lowering *job, const char *name, const impel_range *range);

// A range that is both input and output.
source open_mutable(lowering *job, const char *name, const impel_range *range);

// Two such, of one length.
source_pair open_mutable_pair(lowering *job, const char *first_name, const impel_range *first,
                              const char *second_name, const impel_range *second);

// A range of one element, at every index.
expr open_value(lowering *job, const char *name, const impel_range *range);
expr open_value_as(lowering *job, const char *name, const impel_range *range,
                   const impel_type *type);

// Gives both the length that they must share.
void join_lengths(lowering *job, source *a, source *b);

// Converts an argument's elements, or says why they do not convert.
expr convert_argument(lowering *job, const char *name, expr elements, const impel_type *type);

// Converts the elements of both to a type that holds them all.
void join_types(lowering *job, source *a, source *b);

// Outputs.

// One shorter than `needed` is refused once it is written, unless the length is on the device.
sink open_output(lowering *job, const char *name, const impel_range *range, uint64_t needed);
sink open_result(lowering *job, const char *name, const impel_range *range);

// For a result whose length depends on the data, so that a short output is a fault.
sink open_output_up_to(lowering *job, const char *name, const impel_range *range, uint64_t most);

// For an output whose own length says how much to write.
sink open_output_whole(lowering *job, const char *name, const impel_range *range);
impel_length sink_length(lowering *job, const sink *output);

// Its own type, or `fallback` if it takes any.
const impel_type *sink_type(lowering *job, const sink *output, const impel_type *fallback);

// Views that take `type`: to write every element up to `length`, some of those, any, or element 0.
expr write_all(lowering *job, const sink *output, const impel_type *type, impel_length length);
expr write_among(lowering *job, const sink *output, const impel_type *type, impel_length length);
expr write_some(lowering *job, const sink *output, const impel_type *type);
expr write_result(lowering *job, const sink *result, const impel_type *type);

// The output's integer type, which must hold `maximum`.
const impel_type *sink_count_type(lowering *job, const sink *output, uint64_t maximum);

// A view that takes uint64_t counts or indices, none above `maximum`, at every index up to
// `length`.
expr write_counts(lowering *job, const sink *output, uint64_t maximum, impel_length length);
expr write_count(lowering *job, const sink *result, uint64_t maximum);

// Converts to the output's type here if possible, since a constant converts by its value.
expr convert_for_output(lowering *job, expr elements, const sink *output);

// Adds the map that writes `elements` to `output`.
void write_elements(lowering *job, impel_length length, expr elements, const sink *output);

#endif
