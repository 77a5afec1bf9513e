// Applies every kind of operator to expressions. A user's operator becomes an APPLY view with its
// converted arguments and its captures. builtin.h and adapters.h expand the other kinds.
#include "algorithms/lowering/function.h"

#include "algorithms/lowering/adapters.h"
#include "algorithms/lowering/builtin.h"
#include "algorithms/lowering/expression.h"
#include "base/operator.h"
#include <inttypes.h>

static function open_any(lowering *job, const char *name, const impel_op *op)
{
    const op_record *record = NULL;
    const bool is_open = call_ok(job->call) && lowering_check(job, name, op_open(op, &record));
    return (function){.name = name, .record = is_open ? record : NULL};
}

function open_function(lowering *job, const char *name, const impel_op *op)
{
    function opened = open_any(job, name, op);
    if (opened.record && opened.record->kind == OP_STENCIL) {
        call_fail(job->call, IMPEL_ERROR_ARGUMENT,
                  "`%s` is not a predicate, so it takes no stencil", name);
        opened.record = NULL;
    }
    return opened;
}

function open_predicate(lowering *job, const char *name, const impel_op *op, source *input)
{
    function opened = open_any(job, name, op);
    if (opened.record && opened.record->kind == OP_STENCIL) {
        opened.record = op_inner(opened.record);
        source stencil = open_record(job, "stencil", op_next(opened.record), input->aliasing);
        join_lengths(job, input, &stencil);
        opened.stencil = stencil.elements;
    }
    return opened;
}

function function_equal(const char *name)
{
    static const op_record equal = {.kind = OP_BUILTIN, .builtin = IMPEL_BUILTIN_EQUAL};
    return (function){.name = name, .record = &equal};
}

// The definition of a user's operator, with canonical types; NULL for any other kind. It was
// already checked when the operator was opened.
static const impel_op_definition *definition_of(const function *op)
{
    const canonical_op *canonical = NULL;
    if (!op->record || op->record->kind != OP_DEFINED ||
        op_canonical(op->record->definition, &canonical) != IMPEL_OK)
        return NULL;
    return &canonical->definition;
}

static const impel_type *argument_type(const impel_op_definition *definition, uint32_t position)
{
    for (uint32_t i = 0; definition && i < definition->parameter_count; i++) {
        if (definition->parameters[i].role == IMPEL_ROLE_ARGUMENT && position-- == 0)
            return definition->parameters[i].type;
    }
    return NULL;
}

const impel_type *function_argument_type(const function *op, uint32_t position)
{
    return argument_type(definition_of(op), position);
}

const impel_type *function_result_type(const function *op)
{
    const impel_op_definition *definition = definition_of(op);
    return definition ? definition->result : NULL;
}

bool function_is_builtin(const function *op, impel_builtin builtin)
{
    return op->record && op->record->kind == OP_BUILTIN && op->record->builtin == builtin;
}

bool function_is_builtin_order(const function *op)
{
    return function_is_builtin(op, IMPEL_BUILTIN_LESS) ||
           function_is_builtin(op, IMPEL_BUILTIN_GREATER);
}

static const char *title(const function *op)
{
    if (op->record->kind == OP_DEFINED)
        return op->record->definition->name;
    if (op->record->kind == OP_BUILTIN)
        return builtin_name(op->record->builtin);
    if (op->record->kind == OP_BY_COLUMNS)
        return "impel_by_columns";
    return op->record->kind == OP_BY ? "impel_by" : "impel_by_bits";
}

static uint32_t argument_count(const function *op, const impel_op_definition *definition)
{
    if (!definition)
        return op->record->kind == OP_BUILTIN && builtin_is_unary(op->record->builtin) ? 1 : 2;
    uint32_t count = 0;
    for (uint32_t i = 0; i < definition->parameter_count; i++)
        count += definition->parameters[i].role == IMPEL_ROLE_ARGUMENT;
    return count;
}

static bool takes_fields_as_arguments(const impel_type *given, uint32_t wanted,
                                      const impel_op_definition *definition)
{
    if (given->field_count != wanted || type_is_number_or_half(given) ||
        type_has_array_field(given))
        return false;
    if (wanted > 1)
        return true;
    const impel_type *only = argument_type(definition, 0);
    return given->kind == IMPEL_KIND_TUPLE && only && !known_converts((known){given, NULL}, only);
}

// Fills `arguments` with as many as the operator takes, from the `given` ones or from the fields of
// a single one. Fails the call if the numbers do not match.
static bool fit_arguments(lowering *job, const function *op, const impel_op_definition *definition,
                          const expr *given, uint32_t count, expr *arguments)
{
    const uint32_t wanted = argument_count(op, definition);
    const bool is_spread =
        count == 1 && takes_fields_as_arguments(given[0]->type, wanted, definition);
    if (!is_spread && count != wanted) {
        if (count == 1) {
            call_fail(job->call, IMPEL_ERROR_TYPE,
                      "`%s`: operator `%s` takes %" PRIu32 " arguments, but is given one %s",
                      op->name, title(op), wanted, given[0]->type->name);
        } else {
            call_fail(job->call, IMPEL_ERROR_TYPE,
                      "`%s`: operator `%s` must take %" PRIu32 " arguments, not %" PRIu32, op->name,
                      title(op), count, wanted);
        }
        return false;
    }
    for (uint32_t i = 0; i < wanted; i++)
        arguments[i] = is_spread ? expr_field(job, given[0], i) : given[i];
    return call_ok(job->call);
}

static expr pass_argument(lowering *job, const function *op, const impel_parameter *parameter,
                          expr argument)
{
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): fit_arguments gave one for each
    const impel_type *given = argument->type;
    if (!expr_converts(argument, parameter->type)) {
        call_fail(job->call, IMPEL_ERROR_TYPE, "`%s`: operator `%s` takes `%s %s`, but is given %s",
                  op->name, title(op), parameter->type->name, parameter->name, given->name);
    }
    return expr_convert(job, argument, parameter->type);
}

// Moves `*held` past the capture.
static expr pass_capture(lowering *job, const impel_parameter *parameter, const uint64_t **held)
{
    const void *capture = *held;
    if (parameter->role == IMPEL_ROLE_VALUE) {
        *held += words_for(parameter->type->size);
        return expr_constant(job, parameter->type, capture);
    }
    *held += words_for(sizeof(captured_buffer));
    const captured_buffer *buffer = capture;
    const storage_use use = parameter->role == IMPEL_ROLE_WRITES ? USE_READ | USE_WRITE : USE_READ;
    return expr_storage(job, &buffer->where, parameter->type, buffer->count, use);
}

static expr apply_defined(lowering *job, const function *op, const impel_op_definition *definition,
                          const expr *arguments)
{
    expr children[IMPEL_MAX_PARAMETERS];
    const uint64_t *held = op->record->held;
    for (uint32_t i = 0; i < definition->parameter_count; i++) {
        const impel_parameter *parameter = &definition->parameters[i];
        children[i] = parameter->role == IMPEL_ROLE_ARGUMENT
                          ? pass_argument(job, op, parameter, *arguments++)
                          : pass_capture(job, parameter, &held);
    }
    const impel_type *result = definition->result;
    return expr_make(job, (impel_view){IMPEL_VIEW_APPLY,
                                       definition->parameter_count,
                                       result ? result : impel_type_number(IMPEL_KIND_U8),
                                       children,
                                       {.op = op->record->definition}});
}

static expr apply_builtin(lowering *job, const function *op, const expr *arguments)
{
    const impel_builtin builtin = op->record->builtin;
    expr a = arguments[0];
    expr b = builtin_is_unary(builtin) ? a : arguments[1];

    const impel_type *type = op->operand_type;
    if (!type || !expr_converts(a, type) || !expr_converts(b, type))
        type = expr_common_type(a, b);
    if (!type) {
        call_fail(job->call, IMPEL_ERROR_TYPE,
                  "`%s`: %s has no type that holds both %s and %s; use impel_cast", op->name,
                  title(op), a->type->name, b->type->name);
        return expr_failed();
    }
    return builtin_apply(job, op->name, builtin, expr_convert(job, a, type),
                         expr_convert(job, b, type));
}

static expr apply(lowering *job, const function *op, const expr *given, uint32_t count)
{
    expr arguments[IMPEL_MAX_PARAMETERS] = {expr_failed(), expr_failed()};
    const impel_op_definition *definition = definition_of(op);
    if (!op->record || !call_ok(job->call) ||
        !fit_arguments(job, op, definition, given, count, arguments))
        return expr_failed();
    if (definition)
        return apply_defined(job, op, definition, arguments);
    if (op->record->kind == OP_BUILTIN)
        return apply_builtin(job, op, arguments);
    return apply_adapter(job, op, arguments);
}

expr function_run(lowering *job, const function *op, expr argument)
{
    const impel_op_definition *definition = definition_of(op);
    if (definition && ((const canonical_op *)definition)->is_group_kernel) {
        call_fail(job->call, IMPEL_ERROR_TYPE,
                  "`%s`: %s is a work-group kernel; run it with impel_for_each_group", op->name,
                  title(op));
    }
    return apply(job, op, &argument, 1);
}

expr function_run_group(lowering *job, const function *kernel, expr group, expr groups)
{
    return apply(job, kernel, (expr[]){group, groups}, 2);
}

expr function_apply(lowering *job, const function *op, const expr *arguments, uint32_t count)
{
    const impel_op_definition *definition = definition_of(op);
    if (definition && !definition->result) {
        call_fail(job->call, IMPEL_ERROR_TYPE, "`%s`: operator `%s` is an action, with no result",
                  op->name, title(op));
    }
    return apply(job, op, arguments, count);
}

expr function_call(lowering *job, impel_op op, const expr *arguments, uint32_t count)
{
    const function opened = open_function(job, "the library's operator", &op);
    return function_apply(job, &opened, arguments, count);
}

expr function_call_on(lowering *job, const impel_op *op, expr argument)
{
    const function opened = open_any(job, "the library's operator", op);
    const impel_op_definition *definition = definition_of(&opened);
    if (!definition)
        return expr_failed();
    return expr_make(
        job,
        (impel_view){
            IMPEL_VIEW_APPLY, 1, definition->result, &argument, {.op = opened.record->definition}});
}

expr function_map(lowering *job, const function *op, expr argument)
{
    return function_apply(job, op, &argument, 1);
}

expr function_map2(lowering *job, const function *op, expr a, expr b)
{
    return function_apply(job, op, (expr[]){a, b}, 2);
}

static expr as_condition(lowering *job, const function *op, expr result)
{
    if (call_ok(job->call) && result->type != type_bool()) {
        call_fail(job->call, IMPEL_ERROR_TYPE, "`%s`: operator `%s` gives %s, not bool", op->name,
                  title(op), result->type->name);
    }
    return result;
}

expr function_test(lowering *job, const function *predicate, expr element)
{
    expr result = function_map(job, predicate, predicate->stencil ? predicate->stencil : element);
    const impel_type *type = result->type;
    if (function_is_builtin(predicate, IMPEL_BUILTIN_IDENTITY) && type_is_number_or_half(type) &&
        type != type_bool())
        return expr_binary(job, IMPEL_BUILTIN_NOT_EQUAL, result, expr_constant(job, type, NULL));
    return as_condition(job, predicate, result);
}

expr function_compare(lowering *job, const function *compare, expr a, expr b)
{
    return as_condition(job, compare, function_map2(job, compare, a, b));
}

expr function_comparison(lowering *job, const function *compare, const impel_type *type)
{
    return function_compare(job, compare, expr_argument(job, 0, type), expr_argument(job, 1, type));
}
