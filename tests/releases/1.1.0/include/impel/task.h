// Tasks: what the library asks a backend to do. This header is part of the plugin ABI; start with
// backend.h. A program that only calls algorithms does not need it.
//
// The library validates each call and turns it into tasks. A task's inputs, outputs and operators
// are all views. A view is a small expression graph, and the types in it already agree.
//
// There are two sorts of task. The ten basic ones, from map to histogram, are all that a backend
// needs. A high-level task, such as a segmented sort, describes a whole algorithm. A backend takes
// one only if it can do better than the library, which otherwise expands it into basic tasks.
//
// The high-level tasks, from impel_scan_in_runs_task onwards, were added in minor version 1. If one
// is `reproducible` and its totals hold floats, the totals must have the bits that docs/contract.md
// describes, NaNs included. A backend that does not combine elements in that order must decline it.
//
// These rules hold for every task:
//
// - An operator, such as `combine` or `less`, is a view that computes its result from arguments 0
//   and 1. See IMPEL_VIEW_ARGUMENT.
// - A single value is read or written at index 0 of its view. That goes for a `count`, an `index`,
//   an `initial`, and the output of a reduction.
// - Outputs overlap inputs only where the task's comment says so.
// - If a comparison contradicts itself, the task must still neither lose nor repeat an element, or
//   else it must report IMPEL_FAULT_ORDER.
#ifndef IMPEL_TASK_H
#define IMPEL_TASK_H

#include "operator.h"

IMPEL_BEGIN_DECLARATIONS

// The largest tuple in a view, in bytes. It is larger than an element, because algorithms pair
// elements with flags, indices and each other.
#define IMPEL_MAX_TUPLE_BYTES (4 * IMPEL_MAX_ELEMENT_BYTES)

// A position in device memory. On a device with IMPEL_FEATURE_ADDRESSES, its address is
// `(char *)handle + offset`.
typedef struct impel_memory {
    void *handle;
    uint64_t offset;
} impel_memory;

// What a view computes when it is read, or does when it is written, at an index i.
//
// In the comments on the kinds, c0, c1 and c2 are the view's children. A child is evaluated at the
// same index i, unless another index is shown in brackets. Indices and counts are uint64_t, and
// conditions are bool.
//
// While a value is being written to a view, the children that are read see it as argument 0.
//
// A bool is 0 or 1, except inside a user's struct. Reading such a bool through IMPEL_VIEW_FIELD
// turns any byte other than 0 into true.
typedef enum impel_view_kind {
    // Read or written: element i of the array at `memory`.
    IMPEL_VIEW_MEMORY = 1,

    // Read or written: c0[start + i * stride]. The index is computed modulo 2^64.
    IMPEL_VIEW_AFFINE = 2,

    // Read or written: c0[c1]. It is a fault if c1 is not below `bound`. A read then gives a value
    // whose bytes are all zero, and a write does nothing.
    IMPEL_VIEW_GATHER = 3,

    // Read or written: c1 if the condition c0 is true, and otherwise c2. The child that is not
    // chosen is not evaluated.
    IMPEL_VIEW_CHOOSE = 4,

    // Read or written: the struct or tuple whose fields are the children. No field is an array.
    IMPEL_VIEW_ZIP = 5,

    // Read or written: field number `position` of c0. The field is not an array. If the view is
    // written, c0 is an IMPEL_VIEW_MEMORY.
    IMPEL_VIEW_FIELD = 6,

    // Read: the value `*constant`, at every index.
    IMPEL_VIEW_CONSTANT = 7,

    // Read: the index i itself.
    IMPEL_VIEW_INDEX = 8,

    // Read: argument number `position`, which is 0, 1 or 2. It does not depend on the index, so an
    // IMPEL_VIEW_AFFINE or IMPEL_VIEW_GATHER above it does not change it.
    IMPEL_VIEW_ARGUMENT = 9,

    // Read: the number c0, converted to the view's type as impel_cast describes.
    IMPEL_VIEW_CAST = 10,

    // Read: the operator `builtin`, applied to one or two children that are numbers of one type. It
    // is never IMPEL_BUILTIN_IDENTITY.
    IMPEL_VIEW_BUILTIN = 11,

    // Read: the user's operator `op`, with one child for each parameter. A captured value is an
    // IMPEL_VIEW_CONSTANT, and a captured buffer is an IMPEL_VIEW_MEMORY. An action has no result,
    // so it may give any uint8_t.
    IMPEL_VIEW_APPLY = 12,

    // Read: a binary search for the first j below c1 at which c2[j] is false. It gives c1 if there
    // is none. c2 sees the value of c0 as its argument 2. c1 is the same for every i.
    IMPEL_VIEW_SEARCH = 13,

    // Written: drops the value.
    IMPEL_VIEW_DISCARD = 14,

    // Written: reads c1, which sees the written value as argument 0, and writes the result to c0.
    IMPEL_VIEW_CONVERT = 15,
} impel_view_kind;

typedef struct impel_view impel_view;

// One node of an expression graph. Several views may share a child.
//
// Later versions may make this struct longer, so keep pointers to views, and do not copy them.
// Equal types have equal pointers, and last as long as the process.
struct impel_view {
    impel_view_kind kind;
    uint32_t child_count;
    const impel_type *type; // the type of the values that are read or written
    const impel_view *const *children;
    union {
        impel_memory memory; // may still change until the task is enqueued
        const void *constant;
        uint64_t bound;
        uint32_t position;
        impel_builtin builtin;
        const impel_op_definition *op; // its `loops` and `memo` are private to the library
        struct {
            uint64_t start;
            uint64_t stride;
        } affine;
    } as;
};

// A number of elements, which may be known only on the device.
//
// Without a `count`, the length is `capacity`. Otherwise it is the value of `count` at index 0. A
// count above the capacity is a fault, and the length is then taken to be the capacity.
typedef struct impel_length {
    uint64_t capacity;
    const impel_view *count; // or NULL
} impel_length;

// The codes that queued work stores in the fault word, which is `fault` in impel_plan. Work never
// stores 0 there.
typedef enum impel_fault {
    IMPEL_FAULT_COUNT = 1,  // a count above its capacity
    IMPEL_FAULT_OUTPUT = 2, // more results than an output holds; those that fit are written
    IMPEL_FAULT_INDEX = 3,  // an index out of bounds
    IMPEL_FAULT_ORDER = 4,  // a comparison contradicted itself, or keys were not sorted by it
} impel_fault;

// Sets output[i] = input[i] for every i, and evaluates each exactly once. The output at i may be
// the memory that the input reads at i.
typedef struct impel_map_task {
    const impel_view *input;
    const impel_view *output;
} impel_map_task;

// Writes combine(initial, total), where the total combines all of the input. If the input is empty
// or there is no `initial`, it writes the one that exists. If neither exists, it writes a value
// whose bytes are all zero.
//
// A reproducible total follows a binary tree. The sum of an aligned block of 2^k elements is
// combine(left half, right half), or just the left half if the right half is past the end.
typedef struct impel_reduce_task {
    const impel_view *input;
    const impel_view *combine;
    const impel_view *initial; // or NULL
    const impel_view *output;
} impel_reduce_task;

// Writes running totals. With an `initial` they start from it and are exclusive; without one they
// are inclusive. The output at i may be the memory that the input reads at i.
//
// In a reproducible scan, the exclusive total E(i) is combine(E(i - b), S). There, b is the lowest
// set bit of i, and S is the sum of elements i - b through i - 1, by the tree that
// impel_reduce_task describes. E(0) is `initial`, or nothing. The inclusive total is combine(E(i),
// input[i]).
typedef struct impel_scan_task {
    const impel_view *input;
    const impel_view *combine;
    const impel_view *initial; // or NULL
    const impel_view *output;
} impel_scan_task;

// Writes the elements for which `keep` is true to the front of `selected`, in order, and any others
// to `rejected`. `keep` is evaluated at each element's index, with the element as argument 0.
typedef struct impel_select_task {
    const impel_view *input;
    const impel_view *keep;
    const impel_view *selected;
    uint64_t selected_capacity;
    const impel_view *rejected; // or NULL
    uint64_t rejected_capacity;
    const impel_view *count; // receives the number kept, whether or not they fit
} impel_select_task;

// Writes the first key and the total of each run of keys. A run continues while equal(previous key,
// key) is true. This task is never asked to be reproducible.
typedef struct impel_reduce_by_key_task {
    const impel_view *keys;
    const impel_view *values;
    const impel_view *equal;
    const impel_view *combine;
    const impel_view *keys_out;
    const impel_view *values_out;
    uint64_t out_capacity;
    const impel_view *count; // receives the number of runs, whether or not they fit
} impel_reduce_by_key_task;

// Sorts number keys and their values stably, in place, in the built-in order. It compares the bits
// from `begin_bit` up to but not including `end_bit`. That is all of the bits, unless the keys are
// unsigned.
//
// From minor version 1, the keys may also be the structs impel_f16 and impel_bf16. A backend may
// decline those.
typedef struct impel_radix_sort_task {
    const impel_view *keys;   // MEMORY
    const impel_view *values; // MEMORY of at most 16 bytes an element, or NULL
    uint32_t begin_bit;
    uint32_t end_bit;
    bool descending;
} impel_radix_sort_task;

// Sorts keys and their values stably, in place, in the order `less`. If `less` contradicts itself,
// the result must still be a permutation of the input, or else the task must report
// IMPEL_FAULT_ORDER.
typedef struct impel_merge_sort_task {
    const impel_view *keys;   // MEMORY
    const impel_view *values; // MEMORY of at most 16 bytes an element, or NULL
    const impel_view *less;
} impel_merge_sort_task;

// Which elements a merge keeps. Set operations are merges that keep only some.
//
// The r-th key in a run of equal keys is "matched" if the other input has at least r keys that
// equal it, and "unmatched" otherwise.
typedef enum impel_keep {
    IMPEL_KEEP_FIRST_MATCHED = 1 << 0,
    IMPEL_KEEP_FIRST_UNMATCHED = 1 << 1,
    IMPEL_KEEP_SECOND_MATCHED = 1 << 2,
    IMPEL_KEEP_SECOND_UNMATCHED = 1 << 3,
    IMPEL_KEEP_ALL = 15,
} impel_keep;

// Merges two sorted inputs stably, and writes the elements that `keep` names to the front of the
// outputs. The task's own length is that of the first input.
typedef struct impel_merge_task {
    impel_length second_length;
    const impel_view *first_keys;
    const impel_view *second_keys;
    const impel_view *first_values;  // NULL if there are no values, as are the next two
    const impel_view *second_values; // has the type of `first_values`
    const impel_view *values_out;
    const impel_view *keys_out;
    const impel_view *less;
    uint32_t keep; // impel_keep bits; IMPEL_KEEP_SECOND_MATCHED only as part of IMPEL_KEEP_ALL
    uint64_t out_capacity;
    const impel_view *count; // receives the number kept, whether or not they fit
} impel_merge_task;

// Writes to `index` the first i at which `found` is true, or the task's length if there is none. It
// stops reading soon after a match.
typedef struct impel_find_task {
    const impel_view *found;
    const impel_view *index;
} impel_find_task;

// Sets counts[b] to the number of i for which bins[i] is b. Values that are not below `bin_count`
// are not counted.
typedef struct impel_histogram_task {
    const impel_view *bins;   // uint32_t
    const impel_view *counts; // MEMORY of uint32_t or uint64_t
    uint32_t bin_count;
} impel_histogram_task;

// Writes running totals that restart at each run of elements.
//
// - Without `initial`, the totals are inclusive, and `edges` is true at the first element of each
//   run.
// - With `initial`, the totals are exclusive and each run starts from `initial`. `edges` is then
//   true at the last element of each run.
//
// The two ends of the input also count as edges. The output at i may be the memory that the input
// reads at i.
typedef struct impel_scan_in_runs_task {
    const impel_view *input;
    const impel_view *edges; // bool
    const impel_view *combine;
    const impel_view *initial; // or NULL
    const impel_view *output;

    // If `keys` and `equal` are not NULL, they define the same runs as `edges` does: a run
    // continues while equal(previous key, key) is true. The output does not overlap the keys.
    const impel_view *keys;
    const impel_view *equal;
} impel_scan_in_runs_task;

// The segments of a task. Segment s is the elements from offsets[s] up to but not including
// offsets[s + 1]. Elements that are in no segment are left unchanged.
//
// An offset above the next one, or above the task's length, is a fault. The results are then
// meaningless, but nothing may be written out of bounds.
typedef struct impel_segments {
    impel_length length;       // the number of offsets
    const impel_view *offsets; // uint64_t

    // If this is not 0, the segments are rows of equal length: offsets[s] is known to be
    // `first + s * row_length`. Such offsets are all in bounds, and neither their length nor the
    // task's has a `count`.
    uint64_t row_length;
    uint64_t first;

    // If true, segments 1, 3, 5 and so on are only the gaps between the real segments. A sort must
    // leave them unchanged. In the other tasks, the output view discards whatever is written for
    // them.
    bool has_gaps;
} impel_segments;

// Reduces each segment s as impel_reduce_task describes, and writes its total to output[s].
typedef struct impel_segmented_reduce_task {
    impel_segments segments;
    const impel_view *input;
    const impel_view *combine;
    const impel_view *initial; // or NULL
    const impel_view *output;
} impel_segmented_reduce_task;

// Scans each segment separately, as impel_scan_task describes.
typedef struct impel_segmented_scan_task {
    impel_segments segments;
    const impel_view *input;
    const impel_view *combine;
    const impel_view *initial; // or NULL
    const impel_view *output;
} impel_segmented_scan_task;

// An order on keys. `less` always defines it. If `by_radix` is true, it is the built-in order, so a
// radix sort can be used. The other fields then describe that same order, as they do in
// impel_radix_sort_task.
typedef struct impel_comparison {
    const impel_view *less;
    uint16_t begin_bit;
    uint16_t end_bit;
    bool descending;
    bool by_radix;
} impel_comparison;

// Sorts the keys and values of each segment stably, in place.
typedef struct impel_segmented_sort_task {
    impel_segments segments;
    const impel_view *keys;   // MEMORY
    const impel_view *values; // MEMORY of at most 16 bytes an element, or NULL
    impel_comparison order;
} impel_segmented_sort_task;

// Writes the index of the first smallest key to `least`, and that of the first largest key to
// `greatest`. Either output may be absent. If there are no keys, the index is 0.
typedef struct impel_extremes_task {
    const impel_view *keys;
    const impel_view *less;
    const impel_view *least;    // or NULL
    const impel_view *greatest; // or NULL
} impel_extremes_task;

// Writes the first `k` keys and values that a stable sort would give. `k` is at most the task's
// length.
typedef struct impel_top_k_task {
    const impel_view *keys;
    const impel_view *values; // NULL if there are no values, as is `values_out`
    impel_comparison order;
    impel_length k;
    const impel_view *keys_out;
    const impel_view *values_out;
} impel_top_k_task;

// Rearranges the keys and values, so that position `nth` gets the pair that a stable sort would put
// there. The pairs that it would put earlier come before it, and those among them with equal keys
// keep their order. `nth` may be past the task's length. The outputs may be exactly the elements
// that the inputs read.
typedef struct impel_nth_element_task {
    const impel_view *keys;
    const impel_view *values; // NULL if there are no values, as is `values_out`
    impel_comparison order;
    uint64_t nth;
    const impel_view *keys_out;
    const impel_view *values_out;
} impel_nth_element_task;

// Expands runs: output[i] = values[r], where r is the first run for which ends[r] is above i. The
// task's length is that of the output, and is at most the end of the last run.
typedef struct impel_run_length_decode_task {
    impel_length runs;
    const impel_view *ends; // MEMORY of uint64_t: the running totals of the runs' lengths
    const impel_view *values;
    const impel_view *output;
} impel_run_length_decode_task;

// An inclusive scan in which every total starts from `initial`, which is never NULL.
typedef impel_scan_task impel_scan_from_task;

// Sets index[s] to the position of the first smallest key of segment s, or of the first largest if
// `greatest` is true. Positions count from the start of the segment. An empty segment gives 0.
typedef struct impel_segmented_extreme_task {
    impel_segments segments;
    const impel_view *keys;
    const impel_view *less;
    const impel_view *index;
    bool greatest;
} impel_segmented_extreme_task;

// For each segment s, writes the first `k` keys and values that a stable sort would give, starting
// at index s * k of the outputs. A segment with fewer than `k` elements writes only as many as it
// has.
typedef struct impel_segmented_top_k_task {
    impel_segments segments;
    const impel_view *keys;
    const impel_view *values; // NULL if there are no values, as is `values_out`
    impel_comparison order;
    uint64_t k; // at least 1
    const impel_view *keys_out;
    const impel_view *values_out;
} impel_segmented_top_k_task;

// A reduction or scan down the columns of a row-major matrix. The task's length is a multiple of
// `columns`, which is at least 1.
typedef struct impel_column_task {
    uint64_t columns;
    const impel_view *input;
    const impel_view *combine;
    const impel_view *initial; // may be NULL, but only in a scan
    const impel_view *output;
} impel_column_task;

// Reduces each column c as impel_reduce_task describes, and writes its total to output[c].
typedef impel_column_task impel_column_reduce_task;

// Scans each column as impel_scan_task describes. The output is a matrix of the input's shape.
typedef impel_column_task impel_column_scan_task;

// Sets output[b] to `initial` combined with each input[i] for which bins[i] is b, in any order.
// Elements whose bin is not below `bin_count` are ignored.
typedef struct impel_reduce_by_index_task {
    const impel_view *bins; // uint32_t
    const impel_view *input;
    const impel_view *combine; // commutative as well as associative
    const impel_view *initial;
    const impel_view *output;
    uint32_t bin_count; // from 1 to 2^31 - 1
} impel_reduce_by_index_task;

// A selection in place: `selected` writes the same elements that `input` reads. They are one
// IMPEL_VIEW_MEMORY, or an IMPEL_VIEW_ZIP of several.
//
// Of those elements, `keep` reads only element i and the one before it. It must see both as they
// were before the task began.
typedef struct impel_select_in_place_task {
    impel_select_task select;

    // NULL, or a temporary with room for the selected elements, which the backend may use.
    const impel_view *spare;
} impel_select_in_place_task;

// Binary searches: output[i] is the first j at which is_before(sorted[j], needles[i]) is false, or
// the number of sorted keys if there is none. The keys and the needles have the same type.
//
// If the keys are not sorted, so that `is_before` is true again for a later j, the result may be
// any j up to the number of keys.
typedef struct impel_search_task {
    impel_length sorted_length;
    const impel_view *sorted;
    const impel_view *needles;
    const impel_view *is_before;
    const impel_view *output; // uint64_t
} impel_search_task;

// Runs a work-group kernel once for each i. `kernel` is an IMPEL_VIEW_APPLY, and the text of its
// operator has the phases that group.h describes. A backend may also read it like any other action,
// which runs all of group i in one thread.
typedef struct impel_for_each_group_task {
    const impel_view *kernel;
    uint32_t local_bytes; // the size of the kernel's group arrays
} impel_for_each_group_task;

// Sorts the elements stably, in place, by a key that is computed from each. The result is what
// impel_radix_sort_task would give with those keys, and the elements as their values.
typedef struct impel_radix_sort_by_task {
    const impel_view *elements; // MEMORY of at most 16 bytes an element

    // Computes the key from argument 0 alone, and reads no memory. It is a number, but not a bool.
    const impel_view *key;
    uint32_t begin_bit;
    uint32_t end_bit;
    bool descending;
} impel_radix_sort_by_task;

// The kinds of task. Each is an index into `primitives` in impel_backend. The first ten are the
// basic tasks.
typedef enum impel_primitive {
    IMPEL_PRIMITIVE_MAP = 0,
    IMPEL_PRIMITIVE_REDUCE = 1,
    IMPEL_PRIMITIVE_SCAN = 2,
    IMPEL_PRIMITIVE_SELECT = 3,
    IMPEL_PRIMITIVE_REDUCE_BY_KEY = 4,
    IMPEL_PRIMITIVE_RADIX_SORT = 5,
    IMPEL_PRIMITIVE_MERGE_SORT = 6,
    IMPEL_PRIMITIVE_MERGE = 7,
    IMPEL_PRIMITIVE_FIND = 8,
    IMPEL_PRIMITIVE_HISTOGRAM = 9,
    IMPEL_PRIMITIVE_SCAN_IN_RUNS = 10,
    IMPEL_PRIMITIVE_SEGMENTED_REDUCE = 11,
    IMPEL_PRIMITIVE_SEGMENTED_SCAN = 12,
    IMPEL_PRIMITIVE_SEGMENTED_SORT = 13,
    IMPEL_PRIMITIVE_EXTREMES = 14,
    IMPEL_PRIMITIVE_TOP_K = 15,
    IMPEL_PRIMITIVE_NTH_ELEMENT = 16,
    IMPEL_PRIMITIVE_RUN_LENGTH_DECODE = 17,
    IMPEL_PRIMITIVE_SCAN_FROM = 18,
    IMPEL_PRIMITIVE_SEGMENTED_EXTREME = 19,
    IMPEL_PRIMITIVE_SEGMENTED_TOP_K = 20,
    IMPEL_PRIMITIVE_COLUMN_REDUCE = 21,
    IMPEL_PRIMITIVE_COLUMN_SCAN = 22,
    IMPEL_PRIMITIVE_REDUCE_BY_INDEX = 23,
    IMPEL_PRIMITIVE_SELECT_IN_PLACE = 24,
    IMPEL_PRIMITIVE_SEARCH = 25,
    IMPEL_PRIMITIVE_FOR_EACH_GROUP = 26,
    IMPEL_PRIMITIVE_RADIX_SORT_BY = 27,
} impel_primitive;

// The length of `primitives` in impel_backend, which leaves room for later kinds of task.
#define IMPEL_PRIMITIVE_SLOTS 32

// One task. `primitive` says which member of `as` describes it. The task and its views last as long
// as its plan.
typedef struct impel_task {
    uint32_t struct_size;
    impel_primitive primitive;
    impel_length length; // may be 0

    // The first minor version of the ABI that has everything this task uses: its primitive, fields,
    // kinds of view, kinds of type, built-in operators and limits. A plugin of an earlier version
    // is never offered the task.
    uint32_t abi_minor;
    bool reproducible;
    union {
        impel_map_task map;
        impel_reduce_task reduce;
        impel_scan_task scan;
        impel_select_task select;
        impel_reduce_by_key_task reduce_by_key;
        impel_radix_sort_task radix_sort;
        impel_merge_sort_task merge_sort;
        impel_merge_task merge;
        impel_find_task find;
        impel_histogram_task histogram;
        impel_scan_in_runs_task scan_in_runs;
        impel_segmented_reduce_task segmented_reduce;
        impel_segmented_scan_task segmented_scan;
        impel_segmented_sort_task segmented_sort;
        impel_extremes_task extremes;
        impel_top_k_task top_k;
        impel_nth_element_task nth_element;
        impel_run_length_decode_task run_length_decode;
        impel_scan_from_task scan_from;
        impel_segmented_extreme_task segmented_extreme;
        impel_segmented_top_k_task segmented_top_k;
        impel_column_reduce_task column_reduce;
        impel_column_scan_task column_scan;
        impel_reduce_by_index_task reduce_by_index;
        impel_select_in_place_task select_in_place;
        impel_search_task search;
        impel_for_each_group_task for_each_group;
        impel_radix_sort_by_task radix_sort_by;
        uint64_t room[16]; // lets each task grow, without moving any field after this union
    } as;
} impel_task;

IMPEL_END_DECLARATIONS

#endif
