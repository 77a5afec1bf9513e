// Finds the phases and group arrays in the text of a work-group kernel. The text holds what
// <impel/detail/groups.h> expands them to.
#ifndef DIALECT_PHASES_H
#define DIALECT_PHASES_H

#include "base/operator.h"
#include "base/text.h"
#include "dialect/lexeme.h"

// Each lexeme here may span several.
typedef struct phase_axis {
    lexeme index; // or nothing, for the rows of a phase of one dimension
    lexeme count;
    lexeme most; // the constant of an IMPEL_AT_MOST, or else the count again
} phase_axis;

typedef struct phase {
    phase_axis x;
    phase_axis y;
    lexeme first; // of its statement, which should be a brace
} phase;

typedef struct group_array {
    lexeme type;
    lexeme name;
    lexeme length;       // over all dimensions
    lexeme inner_bounds; // the brackets after the first pair
    lexeme end;          // the semicolon
} group_array;

// Whether one of them starts at `at`.
bool phase_at(lexeme at, phase *found);
bool group_array_at(lexeme at, group_array *found);

// Works out a constant of numbers, the operator's constants, and + - * / % << >>.
bool constant_value(const canonical_op *op, lexeme text, int64_t *value);

// Puts an array after the `*bytes` that earlier ones take, and gives its offset. False if its type
// or length cannot be worked out.
bool place_group_array(const canonical_op *op, const group_array *array, uint64_t *bytes,
                       uint64_t *offset);

// Writes the body as one work-item runs it, in the terms of kernels/device/phases.cl.
void write_work_item_body(const canonical_op *op, text_buffer *to);

#endif
