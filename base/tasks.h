// Every kind of task, listed once. The functions that add tasks, the table of expansions, the slots
// of the CPU backend and of the kernels, and the names in messages are all made from these lists.
//
// Each row is m(NAME, name, views...). NAME is the suffix of the task's impel_primitive, and `name`
// is its member of impel_task's union. The other arguments are all of the task's views, written in
// terms of `t`, a pointer to that member.
#ifndef BASE_TASKS_H
#define BASE_TASKS_H

#include <impel/task.h>

// clang-format off

// Every backend must be able to run these, itself or through its parent or the kernels.
#define BASIC_TASKS(m) \
    m(MAP, map, t->input, t->output) \
    m(REDUCE, reduce, t->input, t->combine, t->initial, t->output) \
    m(SCAN, scan, t->input, t->combine, t->initial, t->output) \
    m(SELECT, select, t->input, t->keep, t->selected, t->rejected, t->count) \
    m(REDUCE_BY_KEY, reduce_by_key, t->keys, t->values, t->equal, t->combine, t->keys_out, \
      t->values_out, t->count) \
    m(RADIX_SORT, radix_sort, t->keys, t->values) \
    m(MERGE_SORT, merge_sort, t->keys, t->values, t->less) \
    m(MERGE, merge, t->second_length.count, t->first_keys, t->second_keys, t->first_values, \
      t->second_values, t->values_out, t->keys_out, t->less, t->count) \
    m(FIND, find, t->found, t->index) \
    m(HISTOGRAM, histogram, t->bins, t->counts)

// Each of these has an expansion, expand_NAME in algorithms/expansions/, for when nobody takes it.
#define HIGH_LEVEL_TASKS(m) \
    m(SCAN_IN_RUNS, scan_in_runs, t->input, t->edges, t->combine, t->initial, t->output, \
      t->keys, t->equal) \
    m(SEGMENTED_REDUCE, segmented_reduce, SEGMENT_VIEWS(t), t->input, t->combine, t->initial, \
      t->output) \
    m(SEGMENTED_SCAN, segmented_scan, SEGMENT_VIEWS(t), t->input, t->combine, t->initial, \
      t->output) \
    m(SEGMENTED_SORT, segmented_sort, SEGMENT_VIEWS(t), t->keys, t->values, t->order.less) \
    m(EXTREMES, extremes, t->keys, t->less, t->least, t->greatest) \
    m(TOP_K, top_k, t->keys, t->values, t->order.less, t->k.count, t->keys_out, t->values_out) \
    m(NTH_ELEMENT, nth_element, t->keys, t->values, t->order.less, t->keys_out, t->values_out) \
    m(RUN_LENGTH_DECODE, run_length_decode, t->runs.count, t->ends, t->values, t->output) \
    m(SCAN_FROM, scan_from, t->input, t->combine, t->initial, t->output) \
    m(SEGMENTED_EXTREME, segmented_extreme, SEGMENT_VIEWS(t), t->keys, t->less, t->index) \
    m(SEGMENTED_TOP_K, segmented_top_k, SEGMENT_VIEWS(t), t->keys, t->values, t->order.less, \
      t->keys_out, t->values_out) \
    m(COLUMN_REDUCE, column_reduce, t->input, t->combine, t->initial, t->output) \
    m(COLUMN_SCAN, column_scan, t->input, t->combine, t->initial, t->output) \
    m(REDUCE_BY_INDEX, reduce_by_index, t->bins, t->input, t->combine, t->initial, t->output) \
    m(SELECT_IN_PLACE, select_in_place, t->select.input, t->select.keep, t->select.selected, \
      t->select.rejected, t->select.count, t->spare) \
    m(SEARCH, search, t->sorted_length.count, t->sorted, t->needles, t->is_before, t->output) \
    m(FOR_EACH_GROUP, for_each_group, t->kernel) \
    m(RADIX_SORT_BY, radix_sort_by, t->elements, t->key)

#define SEGMENT_VIEWS(t) (t)->segments.length.count, (t)->segments.offsets

#define ALL_TASKS(m) BASIC_TASKS(m) HIGH_LEVEL_TASKS(m)

// clang-format on

#define TASK_NAME(NAME, name, ...) [IMPEL_PRIMITIVE_##NAME] = #name,

// The task's name, such as "segmented_sort"; or NULL for a slot that no task has yet.
static inline const char *task_name(impel_primitive primitive)
{
    static const char *const names[IMPEL_PRIMITIVE_SLOTS] = {ALL_TASKS(TASK_NAME)};
    return names[primitive];
}

#endif
