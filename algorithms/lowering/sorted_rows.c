// The sort tasks work in place on plain memory, with small values. This file chooses keys that suit
// them: the user's own, keys derived by impel_by, or keys packed into words. Where the targets are
// plain memory, it sorts directly in them.
#include "algorithms/lowering/sorted_rows.h"

#include "algorithms/lowering/adapters.h"
#include "algorithms/lowering/key_words.h"
#include "algorithms/lowering/outline.h"
#include "algorithms/lowering/segments.h"
#include "algorithms/lowering/tasks.h"

// The shortest inputs whose keys are packed into words. Packing takes more tasks, so a merge sort
// is faster for shorter ones.
enum {
    FEWEST_FOR_ONE_WORD = 1 << 12,
    FEWEST_FOR_MORE_WORDS = 1 << 14,
};

// One sort whose keys have been chosen: the rows to read, and where the sorted rows go.
typedef struct movement {
    const sort_request *request;
    rows from;
    rows to;
    expr is_inside; // whether an element is in a segment; NULL until it is first needed
} movement;

static bool writes_only_values(const sort_request *request)
{
    return request->given.values && request->targets.keys->kind == IMPEL_VIEW_DISCARD;
}

// False for a temporary and for a discard.
static bool is_final_target(const movement *move, expr view)
{
    return (view == move->to.keys || view == move->to.values) && view->kind != IMPEL_VIEW_DISCARD;
}

// If `to` is a final target, wraps it so that elements outside the segments are not written.
static expr only_inside_segments(lowering *job, movement *move, expr from, expr to)
{
    const sort_request *request = move->request;
    if (from == to || !is_final_target(move, to) || segments_start_at_zero(*request->segments))
        return to;
    if (!move->is_inside)
        move->is_inside = inside_segments(job, *request->segments, request->length);
    return expr_store_if(job, move->is_inside, to);
}

static void copy_rows(lowering *job, movement *move, rows from, rows to)
{
    if (move->request->segments) {
        to.keys = only_inside_segments(job, move, from.keys, to.keys);
        to.values = only_inside_segments(job, move, from.values, to.values);
    }
    add_row_copy(job, move->request->length, from, to);
}

// Copies the rows into plain memory, sorts them there, and copies them to the targets.
static void sort_and_move(lowering *job, movement *move, impel_comparison order)
{
    const sort_request *request = move->request;
    const sort_layout layout =
        lay_out_sort(job, request->length, move->from, &move->to, request->in_place);
    copy_rows(job, move, layout.carried, layout.memory);
    add_sort(job, (sorting){request->length, order, request->segments}, layout.memory);
    copy_rows(job, move, layout.sorted, move->to);
}

// Sorts by `keys`, which were derived from the given keys. Those cannot be rebuilt from them, so
// they move as part of the values.
static void sort_by_derived_keys(lowering *job, const sort_request *request, expr keys,
                                 impel_comparison order)
{
    const bool drops_keys = writes_only_values(request);
    movement move = {
        request,
        {keys, drops_keys ? request->given.values : rows_joined(job, request->given)},
        .to = {expr_discard(job, keys->type),
               drops_keys ? request->targets.values : rows_joined(job, request->targets)}};
    sort_and_move(job, &move, order);
}

static bool sorts_one_array_of_small_elements(const sort_request *request)
{
    expr elements = request->targets.keys;
    return !request->segments && !request->given.values && elements->kind == IMPEL_VIEW_MEMORY &&
           elements->type->size <= MAX_CARRIED_BYTES;
}

// Sorts small elements with no array of keys: the task computes each key again whenever it needs
// it. Returns false, and adds no task, if the request does not allow that.
static bool sort_by_mapped_keys(lowering *job, const sort_request *request, impel_comparison order)
{
    expr elements = request->targets.keys;
    if (!order.by_radix || order.begin_bit == order.end_bit ||
        !sorts_one_array_of_small_elements(request))
        return false;
    function compare = *request->less;
    expr key = function_take_keys(job, &compare, expr_argument(job, 0, elements->type));
    if (!type_is_number(key->type) || expr_has_random_access(key))
        return false;
    if (key->type == type_bool())
        key = expr_cast(job, key, impel_type_number(IMPEL_KIND_U8));
    add_row_copy(job, request->length, request->given, request->targets);
    add_radix_sort_by_task(job, request->length,
                           (impel_radix_sort_by_task){elements, key, order.begin_bit, order.end_bit,
                                                      order.descending});
    return true;
}

static impel_comparison word_order(lowering *job, const key_words *words, uint32_t position)
{
    return comparison_up_to(job, words->words[position]->type, bits_below(words->bits[position]));
}

static void sort_by_one_word(lowering *job, const sort_request *request, const key_words *words)
{
    expr word = words->words[0];
    if (!words->unpacked || request->targets.keys->kind == IMPEL_VIEW_DISCARD) {
        sort_by_derived_keys(job, request, word, word_order(job, words, 0));
        return;
    }
    expr unpacking =
        expr_store(job, expr_argument(job, 0, word->type), words->unpacked, request->targets.keys);
    movement move = {
        request, {word, request->given.values}, .to = {unpacking, request->targets.values}};
    sort_and_move(job, &move, word_order(job, words, 0));
}

// The state of a sort by several words: the rows as sorted so far, and which of them are still
// tied.
typedef struct ties {
    impel_length length; // 0 once there are no ties left
    rows sorted;         // the latest word, and the row's index
    expr starts;         // whether a row differs from the one before; true past the end too
    expr offsets;
} ties;

// Gives the runs of two or more equal rows, as segments with gaps between them.
static impel_segments find_ties(lowering *job, ties *state, bool is_first)
{
    const uint64_t capacity = state->length.capacity;
    expr keys = state->sorted.keys;
    expr differs = expr_not(job, expr_equal(job, keys, expr_neighbor(job, keys, -1)));
    if (!is_first)
        differs = expr_or(job, state->starts, differs);
    add_map(job, state->length, expr_first_or(job, expr_bool(job, true), differs), state->starts);
    if (is_first)
        add_map(job, length_fixed(1), expr_bool(job, true),
                expr_gather(job, state->starts, length_value(job, state->length), capacity + 1));

    // Select the offsets of the runs. A run's first row gives its own index, and its last row gives
    // the index after it.
    const impel_type *type = state->offsets->type;
    expr is_last = expr_not(job, state->starts);
    expr count = expr_temporary(job, type_u64(), 1);
    add_select_task(
        job, state->length,
        (impel_select_task){.input = expr_plus(job, expr_cast(job, expr_index(job), type),
                                               expr_cast(job, is_last, type)),
                            .keep = expr_not(job, expr_equal(job, state->starts,
                                                             expr_neighbor(job, state->starts, 1))),
                            .selected = state->offsets,
                            .selected_capacity = capacity,
                            .count = count});
    expr zero = expr_u64(job, 0);
    state->length.count =
        expr_choose(job, expr_equal(job, count, zero), zero, length_value(job, state->length));
    return (impel_segments){
        {capacity, count}, expr_cast(job, state->offsets, type_u64()), .has_gaps = true};
}

// Sorts the rows' indices by the first word. Then each later word sorts only the rows that still
// tie, of which there are often none.
static void sort_by_words(lowering *job, const sort_request *request, const key_words *words)
{
    const uint64_t capacity = request->length.capacity;
    const rows first = {words->words[0], expr_narrow_index(job, capacity)};
    ties state = {request->length, rows_temporary(job, first, capacity),
                  expr_temporary(job, type_bool(), capacity + 1),
                  expr_temporary(job, first.values->type, capacity)};
    add_row_copy(job, state.length, first, state.sorted);
    add_sort(job, (sorting){state.length, word_order(job, words, 0), NULL}, state.sorted);

    for (uint32_t i = 1; i < words->count; i++) {
        const impel_segments runs = find_ties(job, &state, i == 1);
        expr is_tied =
            expr_not(job, expr_and(job, state.starts, expr_neighbor(job, state.starts, 1)));
        expr word = element_at(job, expr_cast(job, words->words[i], type_u64()),
                               length_fixed(capacity), state.sorted.values);
        add_map(job, state.length, expr_choose(job, is_tied, word, expr_u64(job, 0)),
                expr_store_if(job, is_tied, state.sorted.keys));
        add_sort(job,
                 (sorting){state.length,
                           comparison_up_to(job, type_u64(), bits_below(words->bits[i])), &runs},
                 state.sorted);
    }

    const bool drops_keys = writes_only_values(request);
    expr given = drops_keys ? request->given.values : rows_joined(job, request->given);
    add_map(job, request->length,
            gathered_by(job, request->length, given, state.sorted.values, request->in_place),
            drops_keys ? request->targets.values : rows_joined(job, request->targets));
}

// For keys that two words hold without loss. The second word moves as the value of the first, and
// the keys are rebuilt from both, so nothing has to be gathered afterwards.
static void sort_two_whole_words(lowering *job, const sort_request *request, const key_words *words)
{
    const uint64_t capacity = request->length.capacity;
    const rows both = {words->words[0], words->words[1]};
    ties state = {request->length, rows_temporary(job, both, capacity),
                  expr_temporary(job, type_bool(), capacity + 1),
                  expr_temporary(job, type_for_count(capacity), capacity)};
    add_row_copy(job, state.length, both, state.sorted);
    add_sort(job, (sorting){state.length, word_order(job, words, 0), NULL}, state.sorted);
    const impel_segments runs = find_ties(job, &state, true);
    add_sort(job, (sorting){state.length, word_order(job, words, 1), &runs},
             (rows){state.sorted.values, NULL});
    expr sorted = rows_joined(job, state.sorted);
    add_map(job, request->length, sorted,
            expr_store(job, expr_argument(job, 0, sorted->type), words->unpacked,
                       request->targets.keys));
}

static void add_sort_tasks(lowering *job, const sort_request *request)
{
    const keyed_rows keyed =
        open_sorted_rows(job, request->less, request->given, request->segments != NULL);
    const uint64_t capacity = request->length.capacity;
    key_words words = {0};
    if (!keyed.order.by_radix && !request->segments && capacity >= FEWEST_FOR_ONE_WORD)
        words = words_of_keys(job, request->less, request->given.keys);

    if (words.count == 1) {
        sort_by_one_word(job, request, &words);
    } else if (words.unpacked && !request->given.values && capacity >= FEWEST_FOR_MORE_WORDS) {
        sort_two_whole_words(job, request, &words);
    } else if (words.count > 1 && capacity >= FEWEST_FOR_MORE_WORDS) {
        sort_by_words(job, request, &words);
    } else if (keyed.has_derived_keys) {
        if (!sort_by_mapped_keys(job, request, keyed.order))
            sort_by_derived_keys(job, request, keyed.columns.keys, keyed.order);
    } else {
        movement move = {request, request->given, .to = request->targets};
        sort_and_move(job, &move, keyed.order);
    }
}

void add_sorted_rows(lowering *job, const sort_request *request)
{
    // The outline gets the sort as one item, so stop recording while its tasks are added.
    outline_add(job, (outline_item){.sort = *request});
    outline_item **const end = job->outline_end;
    job->outline_end = NULL;
    add_sort_tasks(job, request);
    job->outline_end = end;
}
