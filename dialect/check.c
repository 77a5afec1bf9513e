// Without this check, the CPU would run an operator that uses the program's variables, types or
// functions, or most of libc, and only a GPU would then fail to compile it.
#include "dialect/check.h"

#include "base/arithmetic.h"
#include "dialect/carried.h"
#include "dialect/phase_rules.h"
#include "dialect/reader.h"
#include <stdatomic.h>

// Impel 1.0 let every name through that starts with an underscore, and every text with one of these
// words. A program that was built with it may rely on that, and run on the CPU alone.
static bool passed_in_first_release(const reader *in, const token *read)
{
    static const char *const unfollowed[] = {"auto",     "enum",      "goto",  "struct",
                                             "typedef",  "typeof",    "union", "__auto_type",
                                             "__typeof", "__typeof__"};
    if (read->kind != TOKEN_UNKNOWN || *read->text.start == '_')
        return true;
    for (lexeme at = lexeme_at(in->text.bytes); at.length > 0; at = lexeme_after(at)) {
        for (size_t i = 0; i < COUNT_OF(unfollowed); i++) {
            if (lexeme_is(at, unfollowed[i]))
                return true;
        }
    }
    return false;
}

// Counts the commas between a pair of parentheses as the preprocessor does: braces hide none.
static uint32_t count_commas(lexeme opener)
{
    uint32_t commas = 0;
    for (lexeme at = lexeme_after(opener); at.length > 0 && !lexeme_is(at, ")");) {
        commas += lexeme_is(at, ",");
        at = lexeme_is(at, "(") ? lexeme_after_group(at) : lexeme_after(at);
    }
    return commas;
}

// The host may have a function where a device has a macro, and so take more, such as C++'s hypot of
// three numbers.
static bool misuses_macro(const token *read)
{
    return read->kind == TOKEN_DIALECT && read->row->kind == NAME_MACRO &&
           count_commas(lexeme_after(read->text)) != count_commas(lexeme_at(read->row->text));
}

// Why a token may not be used, to follow its name; or NULL if it may.
static const char *objection_to(const token *read)
{
    if (read->kind == TOKEN_DIALECT && read->row->kind == NAME_REFUSED)
        return read->row->text;
    if (misuses_macro(read))
        return "The dialect's takes another number of arguments. A comma in braces counts too, "
               "unless it is in parentheses.";
    if (read->kind == TOKEN_SHARED && read->shared.is_ambiguous)
        return "Several different structs or helpers have that name; rename one.";
    if (read->kind != TOKEN_UNKNOWN)
        return NULL;
    if (*read->text.start == '_')
        return "It belongs to the host's compiler or C library; a macro may have brought it in.";
    return "Share an enumerator with IMPEL_CONSTANT, a variable with IMPEL_CAPTURE, a function "
           "with IMPEL_FUNCTION and a type with IMPEL_ADOPT or IMPEL_ADOPT_STRUCT.";
}

static impel_status check_text(reader *in, const char *file, uint32_t line)
{
    for (token read; reader_next(in, &read);) {
        const char *const objection = objection_to(&read);
        if (!objection ||
            (in->language & IMPEL__LANGUAGE_UNRECORDED && passed_in_first_release(in, &read)))
            continue;
        const short_text name = read.kind == TOKEN_DIALECT
                                    ? make_name("%s", read.row->name)
                                    : make_name("%.*s", (int)read.text.length, read.text.start);
        return fail(IMPEL_ERROR_COMPILE,
                    "operator %s, defined at %s:%u: a device cannot see `%s`. %s",
                    in->op->definition.name, file, line + reader_lines_before(in, &read), name.text,
                    objection);
    }
    const token field = {.text = carried_field_used(in->op, in->text.bytes ? in->text.bytes : "")};
    if (field.text.length == 0)
        return IMPEL_OK;
    return fail(IMPEL_ERROR_COMPILE,
                "operator %s, defined at %s:%u: the field `%.*s` was adopted as `void`, so it can "
                "only be copied. To compute with it, list it with its own type.",
                in->op->definition.name, file, line + reader_lines_before(in, &field),
                (int)field.text.length, field.text.start);
}

static impel_status check_texts(reader *in)
{
    const canonical_op *const op = in->op;
    for (const impel_definition *each = op->definitions; each; each = each->next) {
        if (each->text) {
            reader_open(in, each->text, helper_language(op, each));
            IMPEL_TRY(check_text(in, each->file, each->line));
        }
    }
    reader_open_body(in, op->definition.body);
    return check_text(in, op->definition.file, op->definition.line);
}

impel_status dialect_check(const canonical_op *op)
{
    if (atomic_load_explicit(&op->is_checked, memory_order_acquire))
        return IMPEL_OK;
    reader in = {.op = op};
    const impel_status status = check_texts(&in);
    if (!reader_release(&in))
        return fail(IMPEL_ERROR_OUT_OF_MEMORY, "out of host memory to check operator %s",
                    op->definition.name);
    IMPEL_TRY(status);
    group_needs needs = {0};
    if (op->is_group_kernel)
        IMPEL_TRY(check_phases(op, &needs));
    canonical_op *const checked = (canonical_op *)op;
    __atomic_store(&checked->needs, &needs, __ATOMIC_RELAXED);
    atomic_store_explicit(&checked->is_checked, true, memory_order_release);
    return IMPEL_OK;
}
