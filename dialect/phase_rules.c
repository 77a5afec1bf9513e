// Like the reader, this is no parser. It knows where each variable was declared, and looks at the
// symbols around each use to see whether that writes it.
#include "dialect/phase_rules.h"

#include "base/arithmetic.h"
#include "dialect/phases.h"
#include "dialect/reader.h"
#include <string.h>

#define GROUP_ATOMIC "impel_group_atomic_"
#define ATOMIC "impel_atomic_"

typedef struct inspection {
    reader in;
    group_needs *needs;
    uint64_t bytes; // of the group arrays so far
    scope arrays;
    lexeme before[2]; // the two lexemes before this token, the nearest first

    // Inside a phase, these say where its braces lie in the text, and how many are around it.
    const char *phase_start;
    const char *phase_end;
    uint32_t phase_depth;
    const char *inner_loop_end; // of the outermost loop or switch in it
} inspection;

static bool starts_with(lexeme name, const char *prefix)
{
    return strncmp(name.start, prefix, strlen(prefix)) == 0;
}

static bool is_in_phase(const inspection *seen, lexeme at)
{
    return at.start >= seen->phase_start && at.start < seen->phase_end;
}

static const char *open_phase(inspection *seen, const phase *opened, lexeme at)
{
    if (is_in_phase(seen, at))
        return "A phase cannot hold another. Use IMPEL_EACH_2D, or a plain loop inside it.";
    if (!lexeme_is(opened->first, "{"))
        return "A phase needs braces.";
    seen->phase_start = opened->first.start;
    seen->phase_end = lexeme_after_group(opened->first).start;
    seen->phase_depth = seen->in.braces;

    int64_t width = 0;
    int64_t height = 0;
    const bool is_known = constant_value(seen->in.op, opened->x.most, &width) &&
                          constant_value(seen->in.op, opened->y.most, &height);
    const uint64_t turns = is_known ? min_u64((uint64_t)(width * height), UINT16_MAX) : UINT16_MAX;
    seen->needs->most_turns = (uint16_t)max_u64(seen->needs->most_turns, turns);
    return NULL;
}

static const char *add_array(inspection *seen, const group_array *array, lexeme at)
{
    uint64_t offset = 0;
    if (is_in_phase(seen, at))
        return "Declare a group array outside the phases.";
    if (!place_group_array(seen->in.op, array, &seen->bytes, &offset))
        return "A group array's type is one word, and its lengths are made of numbers, "
               "IMPEL_CONSTANTs and arithmetic.";
    seen->needs->local_bytes = (uint32_t)min_u64(seen->bytes, UINT32_MAX);
    scope_add(&seen->arrays, array->name, (own_name){.kind = OWN_VALUE});
    return NULL;
}

// The lexeme after the statement that starts with `first`.
static lexeme after_statement(lexeme first)
{
    const bool is_if = lexeme_is(first, "if");
    if (is_if || lexeme_is(first, "for") || lexeme_is(first, "while") ||
        lexeme_is(first, "switch")) {
        const lexeme after = after_statement(lexeme_after_group(lexeme_after(first)));
        return is_if && lexeme_is(after, "else") ? after_statement(lexeme_after(after)) : after;
    }
    if (lexeme_is(first, "{"))
        return lexeme_after_group(first);
    if (lexeme_is(first, "do"))
        first = after_statement(lexeme_after(first));
    while (first.length > 0 && !lexeme_is(first, ";"))
        first = lexeme_after_group(first);
    return lexeme_after(first);
}

static const char *check_jump(inspection *seen, lexeme word)
{
    const bool is_in_loop = word.start < seen->inner_loop_end;
    if (!is_in_loop && (lexeme_is(word, "for") || lexeme_is(word, "while") ||
                        lexeme_is(word, "do") || lexeme_is(word, "switch")))
        seen->inner_loop_end = after_statement(word).start;
    if (lexeme_is(word, "return") || lexeme_is(word, "goto") ||
        (lexeme_is(word, "break") && !is_in_loop))
        return "No turn can end the others of its phase. `continue` ends its own.";
    return NULL;
}

static const impel_parameter *buffer_named(const inspection *seen, lexeme name)
{
    const impel_op_definition *const op = &seen->in.op->definition;
    for (uint32_t i = 0; i < op->parameter_count; i++) {
        if (op->parameters[i].role >= IMPEL_ROLE_READS && lexeme_is(name, op->parameters[i].name))
            return &op->parameters[i];
    }
    return NULL;
}

static const char *check_atomic(const inspection *seen, lexeme function)
{
    lexeme target = lexeme_after(function);
    while (target.length > 0 && !lexeme_is_name(target))
        target = lexeme_after(target);
    if (!is_in_phase(seen, function))
        return "Between phases, every work-item would do this. Put it in IMPEL_EACH(i, 1).";
    if (starts_with(function, ATOMIC) && scope_find(&seen->arrays, target, false))
        return "A group array takes the functions that start with " GROUP_ATOMIC ".";
    if (starts_with(function, GROUP_ATOMIC) && buffer_named(seen, target))
        return "A captured buffer takes the functions that start with " ATOMIC ".";
    return NULL;
}

// Whether the text at `at` starts with =, +=, ++ or their like.
static bool assigns(const char *at)
{
    if (at[0] == '=')
        return at[1] != '=';
    if (at[0] == '<' || at[0] == '>')
        return at[1] == at[0] && at[2] == '=';
    return at[0] && strchr("+-*/%&|^", at[0]) &&
           (at[1] == '=' || (at[1] == at[0] && strchr("+-", at[0])));
}

// Whether a `*` after this lexeme follows a pointer, and is no multiplication.
static bool may_precede_operand(lexeme before)
{
    return lexeme_is_among(before, ";{}(,=") || lexeme_is(before, "else");
}

static const char *check_variable(inspection *seen, lexeme name)
{
    const own_name *const variable = scope_find(&seen->in.own, name, false);
    const lexeme *const before = seen->before;
    if (!variable || variable->kind != OWN_VALUE || lexeme_is(before[0], ".") ||
        lexeme_is(before[0], "->"))
        return NULL;
    const bool is_turns_own = is_in_phase(seen, name) && variable->depth > seen->phase_depth;
    const bool is_array = !is_turns_own && scope_find(&seen->arrays, name, false);
    lexeme after = lexeme_after(name);
    if (is_array && !lexeme_is(after, "[") &&
        (lexeme_is(before[0], "sizeof") ||
         (lexeme_is(before[0], "(") && lexeme_is(before[1], "sizeof"))))
        return "On a GPU, a group array is a pointer. Write out its size.";

    bool is_followed = lexeme_is(before[0], "*") && may_precede_operand(before[1]);
    for (; lexeme_is_among(after, "[.") || lexeme_is(after, "->");) {
        is_followed = is_followed || !lexeme_is(after, ".");
        after =
            lexeme_is(after, "[") ? lexeme_after_group(after) : lexeme_after(lexeme_after(after));
    }
    const bool is_written = assigns(after.start) || lexeme_is(before[0], "--") ||
                            (lexeme_is(before[0], "+") && before[0].start[-1] == '+');
    const impel_parameter *const buffer = variable->depth == 1 ? buffer_named(seen, name) : NULL;
    const bool points = is_array || buffer || variable->is_pointer;
    if (is_in_phase(seen, name)) {
        return is_written && !(points && is_followed) && !is_turns_own
                   ? "Each work-item has its own copy of a variable from outside the phase. Keep "
                     "the value in a group array."
                   : NULL;
    }
    if (points && !(buffer && buffer->role == IMPEL_ROLE_READS))
        seen->needs->reads_between_phases = true;
    return is_written && points && is_followed
               ? "Between phases, every work-item would write this. Put it in IMPEL_EACH(i, 1)."
               : NULL;
}

// Why a token may not stand where it does, or NULL if it may.
static const char *objection_to(inspection *seen, const token *read)
{
    const lexeme at = read->text;
    phase opened;
    group_array array;
    if (at.start >= seen->phase_start && phase_at(at, &opened))
        return open_phase(seen, &opened, at);
    if (group_array_at(at, &array))
        return add_array(seen, &array, at);
    if (starts_with(at, ATOMIC) || starts_with(at, GROUP_ATOMIC))
        return check_atomic(seen, at);
    if (read->kind == TOKEN_DIALECT && is_in_phase(seen, at))
        return check_jump(seen, at);
    return read->kind == TOKEN_OWN && !read->is_declared ? check_variable(seen, at) : NULL;
}

// The start of the text at `at`. Impel's macros have been expanded there, so this puts them back.
static short_text as_written(lexeme at)
{
    phase opened;
    group_array array;
    if (phase_at(at, &opened))
        return make_name("IMPEL_EACH%s(%.*s, ...)", opened.y.index.length > 0 ? "_2D" : "",
                         (int)opened.x.index.length, opened.x.index.start);
    if (group_array_at(at, &array))
        return make_name("IMPEL_GROUP_ARRAY(%.*s, %.*s, ...)",
                         (int)lexeme_at(array.type.start).length, array.type.start,
                         (int)array.name.length, array.name.start);
    return make_name("%.*s", (int)min_u64(strcspn(at.start, ";{"), 48), at.start);
}

static impel_status check_helpers(const canonical_op *kernel, group_needs *needs)
{
    for (const impel_definition *each = kernel->definitions; each; each = each->next) {
        if (starts_with(lexeme_at(each->name), GROUP_ATOMIC) &&
            (!strstr(each->name, "_add_") || strstr(each->name, "_f32")))
            needs->swaps_in_group = true;
        if (each->text &&
            (strstr(each->text, "impel__turns") || strstr(each->text, "impel__group_array_")))
            return fail(IMPEL_ERROR_COMPILE,
                        "kernel %s: its helper %s, defined at %s:%u, has a phase or a group array, "
                        "which only the kernel's own body can have",
                        kernel->definition.name, each->name, each->file, each->line);
    }
    return IMPEL_OK;
}

impel_status check_phases(const canonical_op *kernel, group_needs *needs)
{
    IMPEL_TRY(check_helpers(kernel, needs));
    const impel_op_definition *const op = &kernel->definition;
    inspection seen = {.in = {.op = kernel}, .needs = needs};
    impel_status status = IMPEL_OK;
    reader_open_body(&seen.in, op->body);
    for (token read; status == IMPEL_OK && reader_next(&seen.in, &read);) {
        const char *const objection = objection_to(&seen, &read);
        if (objection)
            status = fail(IMPEL_ERROR_COMPILE, "kernel %s, defined at %s:%u, near `%s`: %s",
                          op->name, op->file, op->line, as_written(read.text).text, objection);
        seen.before[1] = seen.before[0];
        seen.before[0] = read.text;
    }
    const bool had_memory = scope_release(&seen.arrays);
    if (!reader_release(&seen.in) || !had_memory)
        return fail(IMPEL_ERROR_OUT_OF_MEMORY, "out of host memory to check kernel %s", op->name);
    return status;
}
