// Operators: written once in C, compiled for the CPU with the program and for a GPU at run time.
//
// A definition lists up to 16 parameters and ends with a body in braces. A parameter is an
// argument, (type, name), or a capture. An operator without captures is a constant; one with
// captures is a function that takes them in order and returns the operator:
//
//     IMPEL_MAP(saxpy, float, (float, x), (float, y), IMPEL_CAPTURE(float, a), {
//         return a * x + y;
//     });
//     impel_transform(NULL, impel_zip(x, y), y, saxpy(2.0f));
//
// An operator of several arguments takes them from the columns of a zip. docs/operators.md says
// which C a body may use.
#ifndef IMPEL_OPERATOR_H
#define IMPEL_OPERATOR_H

#include "type.h"

IMPEL_BEGIN_DECLARATIONS

#define IMPEL_MAX_PARAMETERS 16
#define IMPEL_MAX_OPERATOR_TEXT 65536

// A function from its arguments to `result`.
#define IMPEL_MAP(name, result, ...) IMPEL__OPERATOR(MAP, name, result, __VA_ARGS__)

// A function from its arguments to bool.
#define IMPEL_PREDICATE(name, ...) IMPEL__OPERATOR(PREDICATE, name, bool, __VA_ARGS__)

// An associative function of `T a` and `T b`, where a comes first in the input.
#define IMPEL_COMBINE(name, T, ...) IMPEL__OPERATOR(COMBINE, name, T, (T, a), (T, b), __VA_ARGS__)

// An order or an equality on `T a` and `T b`.
#define IMPEL_COMPARE(name, T, ...) \
    IMPEL__OPERATOR(COMPARE, name, bool, (T, a), (T, b), __VA_ARGS__)

// A function without a result, for impel_for_each. It acts through IMPEL_WRITES captures.
#define IMPEL_ACTION(name, ...) IMPEL__OPERATOR(ACTION, name, void, __VA_ARGS__)

// A value, copied when the operator is made. A new value never recompiles.
#define IMPEL_CAPTURE(T, name) (T, name, IMPEL__VALUE)

// A buffer or host array, passed as an impel_range. The body sees `const T *name`.
#define IMPEL_READS(T, name) (T, name, IMPEL__READS)

// The same, seen as `T *name`.
#define IMPEL_WRITES(T, name) (T, name, IMPEL__WRITES)

// A helper that the host, and any later operator or helper of this source file, can call:
//
//     IMPEL_FUNCTION(float, square, (float x), { return x * x; });
#define IMPEL_FUNCTION(result, name, parameters, ...) \
    IMPEL__FUNCTION(result, name, parameters, __VA_ARGS__)

// Lets the operators of this source file use an enumerator, which may come from any header. Unlike
// a #define, it would not otherwise reach a device:
//
//     enum { WIDTH = 640 };
//     IMPEL_CONSTANT(WIDTH);
#define IMPEL_CONSTANT(name) IMPEL__ENUMERATOR(name) struct impel__semicolon

// Qualifies a pointer into a captured buffer, as in `IMPEL_GLOBAL const float *row`. It means
// nothing to the host compiler, but marks the place for devices that have address spaces.
#define IMPEL_GLOBAL __attribute__(())

typedef struct impel_op_definition impel_op_definition;

// An operator with its captures: a plain value that needs no release. A mistake in making one is
// reported by the call that uses it. One without captures is its definition and zeros.
typedef struct impel_op {
    const impel_op_definition *definition;
    uint64_t opaque[63];
} impel_op;

// Built-in operators take their type from the call. Integer arithmetic wraps. In comparisons -0
// equals +0, and NaNs equal each other and follow every number. On zips and structs, arithmetic
// goes field by field and comparisons are lexicographic.
typedef enum impel_builtin {
    IMPEL_BUILTIN_IDENTITY = 1, // as a predicate: not zero
    IMPEL_BUILTIN_NEGATE = 2,
    IMPEL_BUILTIN_LOGICAL_NOT = 3,
    IMPEL_BUILTIN_PLUS = 4,
    IMPEL_BUILTIN_MINUS = 5,
    IMPEL_BUILTIN_MULTIPLIES = 6,
    IMPEL_BUILTIN_DIVIDES = 7, // an integer divided by 0 gives 0
    IMPEL_BUILTIN_MIN = 8,     // the first of two equal values
    IMPEL_BUILTIN_MAX = 9,     // the first of two equal values
    IMPEL_BUILTIN_BIT_AND = 10,
    IMPEL_BUILTIN_BIT_OR = 11,
    IMPEL_BUILTIN_BIT_XOR = 12,
    IMPEL_BUILTIN_EQUAL = 13,
    IMPEL_BUILTIN_NOT_EQUAL = 14,
    IMPEL_BUILTIN_LESS = 15,
    IMPEL_BUILTIN_GREATER = 16,
} impel_builtin;

IMPEL_API impel_op impel_op_builtin(impel_builtin builtin);

#define IMPEL_IDENTITY impel_op_builtin(IMPEL_BUILTIN_IDENTITY)
#define IMPEL_NEGATE impel_op_builtin(IMPEL_BUILTIN_NEGATE)
#define IMPEL_LOGICAL_NOT impel_op_builtin(IMPEL_BUILTIN_LOGICAL_NOT)
#define IMPEL_PLUS impel_op_builtin(IMPEL_BUILTIN_PLUS)
#define IMPEL_MINUS impel_op_builtin(IMPEL_BUILTIN_MINUS)
#define IMPEL_MULTIPLIES impel_op_builtin(IMPEL_BUILTIN_MULTIPLIES)
#define IMPEL_DIVIDES impel_op_builtin(IMPEL_BUILTIN_DIVIDES)
#define IMPEL_MIN impel_op_builtin(IMPEL_BUILTIN_MIN)
#define IMPEL_MAX impel_op_builtin(IMPEL_BUILTIN_MAX)
#define IMPEL_BIT_AND impel_op_builtin(IMPEL_BUILTIN_BIT_AND)
#define IMPEL_BIT_OR impel_op_builtin(IMPEL_BUILTIN_BIT_OR)
#define IMPEL_BIT_XOR impel_op_builtin(IMPEL_BUILTIN_BIT_XOR)
#define IMPEL_EQUAL impel_op_builtin(IMPEL_BUILTIN_EQUAL)
#define IMPEL_NOT_EQUAL impel_op_builtin(IMPEL_BUILTIN_NOT_EQUAL)
#define IMPEL_LESS impel_op_builtin(IMPEL_BUILTIN_LESS)
#define IMPEL_GREATER impel_op_builtin(IMPEL_BUILTIN_GREATER)

// Compares elements by what the map `key` gives for them. With IMPEL_LESS or IMPEL_GREATER on a
// number, a sort is still a radix sort.
IMPEL_API impel_op impel_by(impel_op key, impel_op compare);

// Compares unsigned integers by their bits `begin` to `end` - 1 alone.
IMPEL_API impel_op impel_by_bits(uint32_t begin, uint32_t end, impel_op compare);

// Gives `definition` its captures: a pointer to the value, or to the impel_range, of each in order.
IMPEL_API impel_op impel_op_bind(const impel_op_definition *definition,
                                 const void *const *captures);

typedef enum impel_role {
    IMPEL_ROLE_ARGUMENT = 0,
    IMPEL_ROLE_VALUE = 1,
    IMPEL_ROLE_READS = 2,
    IMPEL_ROLE_WRITES = 3,
} impel_role;

typedef struct impel_parameter {
    const char *name;
    const impel_type *type;
    impel_role role;
} impel_parameter;

// An operator given as text, for language bindings. The text is trusted code.
typedef struct impel_op_text {
    const char *name;
    const impel_type *result; // NULL for an action
    const impel_parameter *parameters;
    uint32_t parameter_count;
    const char *body;                // in braces, without preprocessor directives
    const impel_definition *helpers; // a list of what it names, or NULL
    void *reserved[4];               // zero
} impel_op_text;

// Makes a definition for impel_op_bind. It lasts as long as the process, and equal requests share
// one. It is compiled on first use; the CPU backend needs `cc` for that.
IMPEL_CALL impel_status impel_op_define(const impel_op_text *text,
                                        const impel_op_definition **definition);

IMPEL_END_DECLARATIONS

#include "detail/atomics.h"
#include "detail/functions.h"
#include "detail/operators.h"

#endif
