// Operators: the functions that algorithms apply to elements. You write one once, in C. It is
// compiled for the CPU along with your program, and for a GPU at run time.
//
// A definition lists up to 16 parameters and ends with a body in braces. A parameter is either an
// argument or a capture. An argument is written (type, name), and receives an element. A capture
// receives a value or a buffer from the caller.
//
// An operator without captures is a constant. An operator with captures is a function that takes
// them in order and returns an impel_op:
//
//     IMPEL_MAP(saxpy, float, (float, x), (float, y), IMPEL_CAPTURE(float, a), {
//         return a * x + y;
//     });
//     impel_transform(NULL, impel_zip(x, y), y, saxpy(2.0f));
//
// An operator with several arguments takes them from the columns of a zip. docs/operators.md says
// which parts of C a body may use.
#ifndef IMPEL_OPERATOR_H
#define IMPEL_OPERATOR_H

#include "type.h"

IMPEL_BEGIN_DECLARATIONS

// The most parameters that an operator may have, counting both arguments and captures.
#define IMPEL_MAX_PARAMETERS 16

// The most bytes of source text that an operator may have, together with its helpers.
#define IMPEL_MAX_OPERATOR_TEXT 65536

// Defines the operator `name`, which returns a value of type `result`. Its parameters and its body
// follow.
#define IMPEL_MAP(name, result, ...) IMPEL__OPERATOR(MAP, name, result, __VA_ARGS__)

// Defines the operator `name`, which returns bool. Its parameters and its body follow.
#define IMPEL_PREDICATE(name, ...) IMPEL__OPERATOR(PREDICATE, name, bool, __VA_ARGS__)

// Defines the operator `name` for reductions and scans. Any captures, and then its body, follow.
// The body sees `T a` and `T b`, where `a` comes earlier in the input, and returns a T. The
// operation must be associative.
#define IMPEL_COMBINE(name, T, ...) IMPEL__OPERATOR(COMBINE, name, T, (T, a), (T, b), __VA_ARGS__)

// Defines the comparison `name`, which is either a strict weak order or an equality. Any captures,
// and then its body, follow. The body sees `T a` and `T b`, and returns bool.
#define IMPEL_COMPARE(name, T, ...) \
    IMPEL__OPERATOR(COMPARE, name, bool, (T, a), (T, b), __VA_ARGS__)

// Defines the operator `name`, which returns nothing, for impel_for_each. Its parameters and its
// body follow. It takes effect by writing to its IMPEL_WRITES captures.
#define IMPEL_ACTION(name, ...) IMPEL__OPERATOR(ACTION, name, void, __VA_ARGS__)

// A parameter that captures a value of type T. The value is copied when the operator is made.
// Passing a new value never causes a recompile.
#define IMPEL_CAPTURE(T, name) (T, name, IMPEL__VALUE)

// A parameter that captures a buffer or host array for reading. The caller passes an impel_range,
// and the body sees `const T *name`.
#define IMPEL_READS(T, name) (T, name, IMPEL__READS)

// A parameter that captures a buffer or host array for reading and writing. The caller passes an
// impel_range, and the body sees `T *name`.
#define IMPEL_WRITES(T, name) (T, name, IMPEL__WRITES)

// Defines a helper function. The host can call it, and so can any later operator or helper in this
// source file:
//
//     IMPEL_FUNCTION(float, square, (float x), { return x * x; });
#define IMPEL_FUNCTION(result, name, parameters, ...) \
    IMPEL__FUNCTION(result, name, parameters, __VA_ARGS__)

// Lets the operators of this source file use an enumerator, which may come from any header. A macro
// needs no such step, because the preprocessor puts its value into the text that a device compiles.
// An enumerator is only a name in that text:
//
//     enum { WIDTH = 640 };
//     IMPEL_CONSTANT(WIDTH);
#define IMPEL_CONSTANT(name) IMPEL__ENUMERATOR(name) struct impel__semicolon

// Qualifies a pointer into a captured buffer, as in `IMPEL_GLOBAL const float *row`. The host
// compiler ignores it. Devices that have address spaces, such as OpenCL's, need it.
#define IMPEL_GLOBAL __attribute__(())

// The code and parameters of an operator, without its captures. The macros of this header make one,
// and so does impel_op_define.
typedef struct impel_op_definition impel_op_definition;

// An operator together with its captures. It is a plain value that needs no release. A mistake in
// making one is reported by the call that uses it. An operator without captures consists of its
// `definition`, with `opaque` all zeros.
typedef struct impel_op {
    const impel_op_definition *definition;
    uint64_t opaque[63];
} impel_op;

// The built-in operators. Programs normally use them through macros such as IMPEL_PLUS.
//
// A built-in operator takes its type from the call. Integer arithmetic wraps around. In
// comparisons, -0 equals +0, and NaNs equal each other and come after every number. On zips and
// structs, arithmetic works field by field, and comparisons are lexicographic.
typedef enum impel_builtin {
    IMPEL_BUILTIN_IDENTITY = 1, // as a predicate, true if the element is not zero
    IMPEL_BUILTIN_NEGATE = 2,
    IMPEL_BUILTIN_LOGICAL_NOT = 3,
    IMPEL_BUILTIN_PLUS = 4,
    IMPEL_BUILTIN_MINUS = 5,
    IMPEL_BUILTIN_MULTIPLIES = 6,
    IMPEL_BUILTIN_DIVIDES = 7, // an integer divided by 0 gives 0
    IMPEL_BUILTIN_MIN = 8,     // of two equal values, gives the first
    IMPEL_BUILTIN_MAX = 9,     // of two equal values, gives the first
    IMPEL_BUILTIN_BIT_AND = 10,
    IMPEL_BUILTIN_BIT_OR = 11,
    IMPEL_BUILTIN_BIT_XOR = 12,
    IMPEL_BUILTIN_EQUAL = 13,
    IMPEL_BUILTIN_NOT_EQUAL = 14,
    IMPEL_BUILTIN_LESS = 15,
    IMPEL_BUILTIN_GREATER = 16,
} impel_builtin;

// Returns the built-in operator `builtin`. This is the function behind IMPEL_PLUS, IMPEL_LESS and
// the other macros for built-in operators.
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

// Returns a comparison that orders elements by a key: it gives compare(key(a), key(b)), where `key`
// is an IMPEL_MAP. If the key is a number and `compare` is IMPEL_LESS or IMPEL_GREATER, a sort is
// still a radix sort.
IMPEL_API impel_op impel_by(impel_op key, impel_op compare);

// Returns a comparison of unsigned integers that applies `compare` to only their bits from `begin`
// up to but not including `end`. Bit 0 is the least significant.
IMPEL_API impel_op impel_by_bits(uint32_t begin, uint32_t end, impel_op compare);

// Returns the operator made of `definition` and its captures. `captures` has one pointer for each
// capture, in order. It points to the value for an IMPEL_CAPTURE, and to an impel_range for an
// IMPEL_READS or an IMPEL_WRITES.
IMPEL_API impel_op impel_op_bind(const impel_op_definition *definition,
                                 const void *const *captures);

// What a parameter of an operator receives.
typedef enum impel_role {
    IMPEL_ROLE_ARGUMENT = 0, // an element
    IMPEL_ROLE_VALUE = 1,    // a captured value, as with IMPEL_CAPTURE
    IMPEL_ROLE_READS = 2,    // a captured buffer to read, as with IMPEL_READS
    IMPEL_ROLE_WRITES = 3,   // a captured buffer to read and write, as with IMPEL_WRITES
} impel_role;

// One parameter of an operator.
typedef struct impel_parameter {
    const char *name;
    const impel_type *type;
    impel_role role;
} impel_parameter;

// An operator given as source text, for language bindings. The text is compiled and run with the
// program's own rights, so it must be code that you trust.
typedef struct impel_op_text {
    const char *name;
    const impel_type *result; // the type that it returns; NULL for an action
    const impel_parameter *parameters;
    uint32_t parameter_count;
    const char *body;                // in braces, without preprocessor directives
    const impel_definition *helpers; // a list of the definitions that the body uses, or NULL
    void *reserved[4];               // must be zero
} impel_op_text;

// Makes an operator's definition from `text`, and stores it in `*definition`. Pass that to
// impel_op_bind to get an impel_op.
//
// The definition lasts as long as the process, and equal requests share one. It is compiled on
// first use. The CPU backend needs the system's C compiler, `cc`, for that.
IMPEL_CALL impel_status impel_op_define(const impel_op_text *text,
                                        const impel_op_definition **definition);

IMPEL_END_DECLARATIONS

#include "detail/atomics.h"
#include "detail/functions.h"
#include "detail/operators.h"

#endif
