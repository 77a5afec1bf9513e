// Recognises phases and group arrays, and rewrites them for a GPU.
#include "dialect/phases.h"

#include "base/arithmetic.h"
#include "dialect/scope.h"
#include <stdlib.h>
#include <string.h>

#define ARRAY_MARK "impel__group_array_"
#define LEAST_ALIGNMENT 16 // which lets a compiler use the widest accesses

// Moves past lexemes that are spelled like those of `expected`.
static bool pass(lexeme *at, const char *expected)
{
    for (lexeme each = lexeme_at(expected); each.length > 0; each = lexeme_after(each)) {
        if (!lexemes_equal(*at, each))
            return false;
        *at = lexeme_after(*at);
    }
    return true;
}

static lexeme take(lexeme *at)
{
    const lexeme taken = *at;
    *at = lexeme_after(taken);
    return taken;
}

// Takes all up to the first `stop` that is outside brackets.
static lexeme take_until(lexeme *at, const char *stop)
{
    const char *const start = at->start;
    while (at->length > 0 && !lexeme_is(*at, stop))
        *at = lexeme_after_group(*at);
    return (lexeme){start, (size_t)(at->start - start)};
}

// `count` is in parentheses.
static lexeme most_of(lexeme count)
{
    lexeme at = lexeme_at(count.start);
    if (!pass(&at, "(impel__at_most") || !lexeme_is(lexeme_after_group(at), ")"))
        return count;
    take(&at);
    return take_until(&at, ",");
}

// Moves past the head of a loop from IMPEL__TURNS, whose count is kept in `end`.
static bool pass_turns(lexeme *at, const char *end, phase_axis *axis)
{
    lexeme inside = *at;
    if (!pass(&inside, "for (int32_t"))
        return false;
    const lexeme name = take(&inside);
    if (!pass(&inside, "= 0,") || !pass(&inside, end) || !pass(&inside, "= (int32_t)"))
        return false;
    const lexeme count = take_until(&inside, ";");
    *axis = (phase_axis){name, count, most_of(count)};
    *at = lexeme_after_group(lexeme_after(*at));
    return true;
}

bool phase_at(lexeme at, phase *found)
{
    *found = (phase){.y = {.count = lexeme_at("1"), .most = lexeme_at("1")}};
    pass_turns(&at, "impel__rows", &found->y);
    const bool is_phase = pass_turns(&at, "impel__turns", &found->x);
    found->first = at;
    return is_phase;
}

bool group_array_at(lexeme at, group_array *found)
{
    if (!pass(&at, "enum {") || strncmp(take(&at).start, ARRAY_MARK, strlen(ARRAY_MARK)) != 0 ||
        !pass(&at, "="))
        return false;
    found->length = take_until(&at, "}");
    if (!pass(&at, "};"))
        return false;
    found->type = take_until(&at, "[");
    found->name = lexeme_at(found->type.start);
    for (lexeme word = found->name; word.start < at.start;)
        found->name = take(&word);
    found->type.length = (size_t)(found->name.start - found->type.start);
    at = lexeme_after_group(at);
    found->inner_bounds = take_until(&at, ";");
    found->end = at;
    return true;
}

typedef struct calculation {
    const canonical_op *op;
    lexeme at;
    uint32_t depth;
    bool failed;
} calculation;

static int64_t calculate(calculation *c, uint32_t least_rank);

static int64_t operand(calculation *c)
{
    const lexeme first = take(&c->at);
    if (lexeme_is(first, "(") && c->depth++ < 64) {
        const int64_t inner = calculate(c, 1);
        c->depth--;
        c->failed |= !pass(&c->at, ")");
        return inner;
    }
    const impel_definition *const shared = find_definition(c->op, first).helper;
    if (shared && shared->constant)
        return *shared->constant;
    char *end = NULL;
    const int64_t number = strtol(first.start, &end, 0);
    c->failed |= end == first.start || end + strspn(end, "uUlL") != first.start + first.length;
    return number;
}

// Operators of a higher rank bind more tightly. It is 0 for anything else.
static uint32_t rank_of(lexeme symbol)
{
    if (lexeme_is_among(symbol, "<>"))
        return symbol.start[1] == symbol.start[0];
    return lexeme_is_among(symbol, "*/%") ? 3 : lexeme_is_among(symbol, "+-") ? 2 : 0;
}

// -1 where C does not define the result. `<` and `>` stand for the shifts.
static int64_t apply(char symbol, int64_t a, int64_t b)
{
    switch (symbol) {
    case '<':
        return b < 32 ? a << b : -1;
    case '>':
        return b < 32 ? a >> b : -1;
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    case '/':
        return b != 0 ? a / b : -1;
    default:
        return b != 0 ? a % b : -1;
    }
}

// Every step stays from 0 to INT32_MAX, where signed and unsigned arithmetic agree.
static int64_t calculate(calculation *c, uint32_t least_rank)
{
    int64_t a = operand(c);
    for (uint32_t rank = 0; !c->failed && (rank = rank_of(c->at)) >= least_rank;) {
        const char symbol = *take(&c->at).start;
        if (rank == 1)
            take(&c->at);
        const int64_t b = calculate(c, rank + 1);
        c->failed |= a < 0 || a > INT32_MAX;
        a = c->failed ? 0 : apply(symbol, a, b);
    }
    c->failed |= a < 0 || a > INT32_MAX;
    return a;
}

bool constant_value(const canonical_op *op, lexeme text, int64_t *value)
{
    calculation c = {.op = op, .at = lexeme_at(text.start)};
    *value = calculate(&c, 1);
    return !c.failed && c.at.start >= text.start + text.length;
}

#define NAMED(T, described) {#described, IMPEL_TYPE(described)},

// NULL unless `words` is one word that names a type of element.
static const impel_type *type_named(const canonical_op *op, lexeme words)
{
    static const struct {
        const char *name;
        const impel_type *type;
    } numbers[] = {IMPEL__PLAIN_NUMBERS(NAMED) NAMED(~, short) NAMED(~, int) NAMED(~, unsigned)
                       NAMED(~, long) NAMED(~, size_t) NAMED(~, _Bool)};
    const lexeme word = lexeme_at(words.start);
    if (lexeme_after(word).start < words.start + words.length)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (lexeme_is(word, numbers[i].name))
            return numbers[i].type;
    }
    const impel_type *const shared = find_definition(op, word).type;
    return shared ? shared : find_struct(op, word).type;
}

bool place_group_array(const canonical_op *op, const group_array *array, uint64_t *bytes,
                       uint64_t *offset)
{
    const impel_type *const type = type_named(op, array->type);
    int64_t length = 0;
    if (!type || !constant_value(op, array->length, &length))
        return false;
    *offset = round_up(*bytes, max_u64(type->alignment, LEAST_ALIGNMENT));
    *bytes = *offset + (uint64_t)length * type->size;
    return true;
}

#define SPAN(text) (int)(text).length, (text).start

// The array becomes a pointer to its first element or row.
static void write_array(const canonical_op *op, const group_array *array, uint64_t *bytes,
                        text_buffer *to)
{
    uint64_t offset = 0;
    place_group_array(op, array, bytes, &offset);
    text_print(
        to,
        "IMPEL_IN_GROUP %.*s (*const %.*s)%.*s = (IMPEL_IN_GROUP %.*s (*)%.*s)(impel__local + %lu)",
        SPAN(array->type), SPAN(array->name), SPAN(array->inner_bounds), SPAN(array->type),
        SPAN(array->inner_bounds), offset);
}

static bool is_cut_off(const phase_axis *axis)
{
    return axis->index.length > 0 && axis->most.start != axis->count.start;
}

// The turns are laid out by each axis's `most`. Where that is a constant, the compiler can unroll
// the loop and needs no division.
static void write_turns(const phase *turns, lexeme body, bool tests_ends, text_buffer *to)
{
    const bool has_rows = turns->y.index.length > 0;
    text_add(to, "for (uint32_t impel__done = 0; impel__done < impel__turns; "
                 "impel__done += impel__turns_at_once()) "
                 "if (impel__has_turn(impel__done, impel__turns)) { "
                 "const uint32_t impel__turn = impel__own_turn(impel__done); ");
    text_print(to, "const int32_t %.*s = (int32_t)(impel__turn%s); ", SPAN(turns->x.index),
               has_rows ? " % (uint32_t)impel__width" : "");
    if (has_rows)
        text_print(to, "const int32_t %.*s = (int32_t)(impel__turn / (uint32_t)impel__width); ",
                   SPAN(turns->y.index));
    if (tests_ends)
        text_print(to, "if (%.*s < impel__x_end) ", SPAN(turns->x.index));
    if (tests_ends && has_rows)
        text_print(to, "if (%.*s < impel__y_end) ", SPAN(turns->y.index));
    text_print(to, "%.*s } ", SPAN(body));
}

// A tile that is not cut off gets a loop of its own. With no tests between its turns, a work-item
// can have the loads of them all under way at once.
static void write_phase(const phase *turns, lexeme body, bool waits_first, text_buffer *to)
{
    text_print(to,
               "{ const int32_t impel__width = (int32_t)(%.*s), impel__height = (int32_t)(%.*s); "
               "const uint32_t impel__turns = impel__count_turns(impel__width, impel__height); ",
               SPAN(turns->x.most), SPAN(turns->y.most));
    const bool has_ends = is_cut_off(&turns->x) || is_cut_off(&turns->y);
    if (has_ends)
        text_print(to, "const int32_t impel__x_end = (int32_t)%.*s, impel__y_end = (int32_t)%.*s; ",
                   SPAN(turns->x.count), SPAN(turns->y.count));
    text_add(to, waits_first ? "impel__wait(); " : "");
    if (has_ends) {
        text_add(to, "if (impel__x_end < impel__width || impel__y_end < impel__height) { ");
        write_turns(turns, body, true, to);
        text_add(to, "} else ");
    }
    write_turns(turns, body, false, to);
    text_add(to, "impel__wait(); } ");
}

void write_work_item_body(const canonical_op *op, text_buffer *to)
{
    const char *copied = op->definition.body;
    uint64_t bytes = 0;
    for (lexeme at = lexeme_at(copied); at.length > 0;) {
        phase turns;
        group_array array;
        if (phase_at(at, &turns)) {
            text_append(to, copied, (size_t)(at.start - copied));
            at = lexeme_after_group(turns.first);
            const lexeme body = {turns.first.start, (size_t)(at.start - turns.first.start)};
            write_phase(&turns, body, op_group_needs(op).reads_between_phases, to);
            copied = at.start;
        } else if (group_array_at(at, &array)) {
            text_append(to, copied, (size_t)(at.start - copied));
            write_array(op, &array, &bytes, to);
            at = array.end;
            copied = at.start;
        } else {
            at = lexeme_after(at);
        }
    }
    text_add(to, copied);
}
