// What a backend's algorithm slots are asked to do. Part of the plugin ABI; see backend.h.
//
// The library validates a call and turns it into tasks. A task's inputs, outputs and operators are
// all views: small expression graphs whose types already agree.
//
// There are two sorts of task. The ten basic ones, from map to histogram, are all that a backend
// needs. A high-level task, such as a segmented sort, says what a whole algorithm wants. A backend
// takes one only if it can do better than the library, which otherwise expands it into basic tasks.
#ifndef IMPEL_TASK_H
#define IMPEL_TASK_H

#include "operator.h"

IMPEL_BEGIN_DECLARATIONS

// Algorithms pair elements with flags, indices and each other, so a view's tuple may be this large.
#define IMPEL_MAX_TUPLE_BYTES (4 * IMPEL_MAX_ELEMENT_BYTES)

// A place in device memory. With IMPEL_FEATURE_ADDRESSES it is (char *)handle + offset.
typedef struct impel_memory {
    void *handle;
    uint64_t offset;
} impel_memory;

// A view is read, or written, at an index i. Below, c0, c1 and so on are its children, and they
// are at the same index unless one is shown. Indices and counts are uint64_t, conditions are bool.
// While a value is written to a view, it is argument 0 of the children that are read.
// A bool is 0 or 1, except in a user's struct: reading it as a FIELD makes any byte but 0 true.
typedef enum impel_view_kind {
    // Read or written.
    IMPEL_VIEW_MEMORY = 1, // memory[i]
    IMPEL_VIEW_AFFINE = 2, // c0[start + i * stride], modulo 2^64
    IMPEL_VIEW_GATHER = 3, // c0[c1]; if c1 >= bound: a fault, and zero bytes or no write
    IMPEL_VIEW_CHOOSE = 4, // c0 ? c1 : c2; the other one is not evaluated
    IMPEL_VIEW_ZIP = 5,    // the struct or tuple whose fields, none an array, are the children
    IMPEL_VIEW_FIELD = 6,  // field `position` of c0, not an array; when written, c0 is MEMORY

    // Read.
    IMPEL_VIEW_CONSTANT = 7, // *constant
    IMPEL_VIEW_INDEX = 8,    // i
    IMPEL_VIEW_ARGUMENT = 9, // argument `position`: 0, 1 or 2; AFFINE and GATHER do not move it
    IMPEL_VIEW_CAST = 10,    // the number c0, converted as impel_cast describes
    IMPEL_VIEW_BUILTIN = 11, // `builtin`, never IDENTITY, on one or two numbers of one type
    IMPEL_VIEW_APPLY = 12,   // `op` with a child for each parameter: a CONSTANT for a captured
                             // value, a MEMORY for a captured buffer. An action gives any uint8_t.
    IMPEL_VIEW_SEARCH = 13,  // by bisection, the first j in [0, c1) where c2[j] is false, else c1;
                             // argument 2 of c2 is c0, and c1 is the same for every i

    // Written.
    IMPEL_VIEW_DISCARD = 14,
    IMPEL_VIEW_CONVERT = 15, // writes c1 to c0
} impel_view_kind;

typedef struct impel_view impel_view;

// Later versions may make a view longer, so keep pointers to views and not copies. Views may share
// children. Equal types are equal pointers, and last as long as the process.
struct impel_view {
    impel_view_kind kind;
    uint32_t child_count;
    const impel_type *type; // of what is read from it or written to it
    const impel_view *const *children;
    union {
        impel_memory memory; // not final until the enqueue phase
        const void *constant;
        uint64_t bound;
        uint32_t position;
        impel_builtin builtin;
        const impel_op_definition *op; // its `loops` and `memo` are the library's own
        struct {
            uint64_t start;
            uint64_t stride;
        } affine;
    } as;
};

// How many elements there are. A `count`, read at index 0, replaces the capacity; one above the
// capacity is a fault and is taken as the capacity.
typedef struct impel_length {
    uint64_t capacity;
    const impel_view *count; // or NULL
} impel_length;

// What queued work stores in the fault word. It never stores 0.
typedef enum impel_fault {
    IMPEL_FAULT_COUNT = 1,  // a count above its capacity
    IMPEL_FAULT_OUTPUT = 2, // more results than an output holds; those that fit are written
    IMPEL_FAULT_INDEX = 3,  // an index out of bounds
    IMPEL_FAULT_ORDER = 4,  // a comparison contradicted itself, or keys were not sorted by it
} impel_fault;

// In the tasks below, an operator is a view of arguments 0 and 1. A `count`, an `index`, an
// `initial` and a reduction's output are used at index 0. Outputs overlap inputs only where said.

// output[i] = input[i], each evaluated exactly once. What is read for an i may be written for it.
typedef struct impel_map_task {
    const impel_view *input;
    const impel_view *output;
} impel_map_task;

// Writes combine(initial, total), or the one of them that exists, or else zero bytes.
//
// The reproducible total is a binary tree: the sum of an aligned block of 2^k elements is
// combine(left half, right half), or the left half if the right one is past the end.
typedef struct impel_reduce_task {
    const impel_view *input;
    const impel_view *combine;
    const impel_view *initial; // or NULL
    const impel_view *output;
} impel_reduce_task;

// Running totals from `initial`: exclusive with one, inclusive without. What is read for an i may
// be written for it.
//
// The reproducible exclusive total E(i) is combine(E(i - b), the tree sum of elements i - b to
// i - 1), where b is the lowest set bit of i and E(0) is `initial`, or nothing. The inclusive one
// is combine(E(i), input[i]).
typedef struct impel_scan_task {
    const impel_view *input;
    const impel_view *combine;
    const impel_view *initial; // or NULL
    const impel_view *output;
} impel_scan_task;

// Packs the elements for which `keep` holds, at their index and with them as argument 0.
typedef struct impel_select_task {
    const impel_view *input;
    const impel_view *keep;
    const impel_view *selected;
    uint64_t selected_capacity;
    const impel_view *rejected; // or NULL
    uint64_t rejected_capacity;
    const impel_view *count; // of those kept, whether or not they fit
} impel_select_task;

// A run goes on while equal(previous key, key) holds. Writes each run's first key and total. Never
// asked to be reproducible.
typedef struct impel_reduce_by_key_task {
    const impel_view *keys;
    const impel_view *values;
    const impel_view *equal;
    const impel_view *combine;
    const impel_view *keys_out;
    const impel_view *values_out;
    uint64_t out_capacity;
    const impel_view *count; // of runs, whether or not they fit
} impel_reduce_by_key_task;

// Sorts numbers stably, in place, in the built-in order. Only unsigned keys have a partial range
// of bits. From minor version 1, the keys may also be the structs impel_f16 and impel_bf16; a
// backend may decline those.
typedef struct impel_radix_sort_task {
    const impel_view *keys;   // MEMORY
    const impel_view *values; // MEMORY of at most 16 bytes an element, or NULL
    uint32_t begin_bit;
    uint32_t end_bit;
    bool descending;
} impel_radix_sort_task;

// Sorts stably, in place. If `less` contradicts itself, the result is still a permutation, or else
// the fault is IMPEL_FAULT_ORDER. The same goes for every other task that compares.
typedef struct impel_merge_sort_task {
    const impel_view *keys;   // MEMORY
    const impel_view *values; // MEMORY of at most 16 bytes an element, or NULL
    const impel_view *less;
} impel_merge_sort_task;

// The r-th of a run of equal keys is matched if the other input has an r-th such key too.
typedef enum impel_keep {
    IMPEL_KEEP_FIRST_MATCHED = 1 << 0,
    IMPEL_KEEP_FIRST_UNMATCHED = 1 << 1,
    IMPEL_KEEP_SECOND_MATCHED = 1 << 2,
    IMPEL_KEEP_SECOND_UNMATCHED = 1 << 3,
    IMPEL_KEEP_ALL = 15,
} impel_keep;

// Merges stably, and packs the elements that `keep` names. The task's length is the first input's.
typedef struct impel_merge_task {
    impel_length second_length;
    const impel_view *first_keys;
    const impel_view *second_keys;
    const impel_view *first_values;  // NULL with the two below
    const impel_view *second_values; // of the same type
    const impel_view *values_out;
    const impel_view *keys_out;
    const impel_view *less;
    uint32_t keep; // impel_keep bits; SECOND_MATCHED only as part of ALL
    uint64_t out_capacity;
    const impel_view *count; // of those kept, whether or not they fit
} impel_merge_task;

// Writes the first i at which `found` holds, or else the length, and stops reading soon after.
typedef struct impel_find_task {
    const impel_view *found;
    const impel_view *index;
} impel_find_task;

// counts[b] becomes the number of i with bins[i] == b. Larger bins are not counted.
typedef struct impel_histogram_task {
    const impel_view *bins;   // uint32_t
    const impel_view *counts; // MEMORY of uint32_t or uint64_t
    uint32_t bin_count;
} impel_histogram_task;

// The high-level tasks, from minor version 1.
//
// If one is `reproducible` and its totals hold floats, they must have the bits that the manual's
// contract.md describes, NaNs included. A backend that does not follow that order declines.

// Running totals that start again with each run of elements. Without `initial` they are inclusive,
// and `edges` holds at the first element of each run. With it they are exclusive, each run starts
// from `initial`, and `edges` holds at the last element of each run. The ends of the input count as
// edges too. What is read for an i may be written for it.
typedef struct impel_scan_in_runs_task {
    const impel_view *input;
    const impel_view *edges; // bool
    const impel_view *combine;
    const impel_view *initial; // or NULL
    const impel_view *output;

    // Unless these are NULL, they give the same runs as `edges`, in the terms of
    // impel_reduce_by_key_task. The output does not overlap the keys.
    const impel_view *keys;
    const impel_view *equal;
} impel_scan_in_runs_task;

// Segment s is the elements from offsets[s] to offsets[s + 1] - 1. Elements that are in no segment
// are left alone. An offset above the next one, or above the task's length, is a fault: the results
// then mean nothing, but nothing is written out of bounds.
typedef struct impel_segments {
    impel_length length;       // of the offsets
    const impel_view *offsets; // uint64_t

    // Unless `row_length` is 0, offsets[s] is known to be first + s * row_length. Such offsets are
    // all in bounds, and neither their length nor the task's has a count.
    uint64_t row_length;
    uint64_t first;

    // Segments 1, 3, 5 and so on are only gaps between the others. A sort must leave them alone.
    // The outputs of the other tasks discard whatever is written for them.
    bool has_gaps;
} impel_segments;

// For each segment s, writes to output[s] what impel_reduce_task would.
typedef struct impel_segmented_reduce_task {
    impel_segments segments;
    const impel_view *input;
    const impel_view *combine;
    const impel_view *initial; // or NULL
    const impel_view *output;
} impel_segmented_reduce_task;

// A scan of each segment, as impel_scan_task describes.
typedef struct impel_segmented_scan_task {
    impel_segments segments;
    const impel_view *input;
    const impel_view *combine;
    const impel_view *initial; // or NULL
    const impel_view *output;
} impel_segmented_scan_task;

// An order on keys. `less` always gives it. With `by_radix` it is the built-in order, and the
// other members say the same in the terms of impel_radix_sort_task.
typedef struct impel_comparison {
    const impel_view *less;
    uint16_t begin_bit;
    uint16_t end_bit;
    bool descending;
    bool by_radix;
} impel_comparison;

// Sorts each segment stably, in place.
typedef struct impel_segmented_sort_task {
    impel_segments segments;
    const impel_view *keys;   // MEMORY
    const impel_view *values; // MEMORY of at most 16 bytes an element, or NULL
    impel_comparison order;
} impel_segmented_sort_task;

// Writes the index of the first least key, of the first greatest, or both. With no keys it is 0.
typedef struct impel_extremes_task {
    const impel_view *keys;
    const impel_view *less;
    const impel_view *least;    // or NULL
    const impel_view *greatest; // or NULL
} impel_extremes_task;

// Writes the first `k` keys and values that a stable sort would give. `k` is at most the length.
typedef struct impel_top_k_task {
    const impel_view *keys;
    const impel_view *values; // or NULL, with `values_out`
    impel_comparison order;
    impel_length k;
    const impel_view *keys_out;
    const impel_view *values_out;
} impel_top_k_task;

// Rearranges the keys and values, so that the pair at `nth` is the one that a stable sort would put
// there, with no greater key before it and no lesser one after it. `nth` may be past the length.
// The outputs may write the very elements that the inputs read.
typedef struct impel_nth_element_task {
    const impel_view *keys;
    const impel_view *values; // or NULL, with `values_out`
    impel_comparison order;
    uint64_t nth;
    const impel_view *keys_out;
    const impel_view *values_out;
} impel_nth_element_task;

// output[i] = values[r], where r is the first run whose end is above i. The task's length is the
// output's, and no more than the last run's end.
typedef struct impel_run_length_decode_task {
    impel_length runs;
    const impel_view *ends; // MEMORY of uint64_t: the running totals of the runs' lengths
    const impel_view *values;
    const impel_view *output;
} impel_run_length_decode_task;

// An inclusive scan whose totals all start from `initial`, which is never NULL.
typedef impel_scan_task impel_scan_from_task;

// index[s] = how far into segment s its first least key is, or its first greatest. It is 0 for an
// empty segment.
typedef struct impel_segmented_extreme_task {
    impel_segments segments;
    const impel_view *keys;
    const impel_view *less;
    const impel_view *index;
    bool greatest;
} impel_segmented_extreme_task;

// Writes the first `k` keys and values that a stable sort of segment s would give, from index s * k
// on. A shorter segment writes only as many as it has.
typedef struct impel_segmented_top_k_task {
    impel_segments segments;
    const impel_view *keys;
    const impel_view *values; // or NULL, with `values_out`
    impel_comparison order;
    uint64_t k; // at least 1
    const impel_view *keys_out;
    const impel_view *values_out;
} impel_segmented_top_k_task;

// Work down the columns of a matrix that is stored row after row. The task's length is a multiple
// of `columns`, which is at least 1. A reduction writes output[c] for column c, as
// impel_reduce_task describes. A scan writes a matrix like its input, as impel_scan_task describes
// for each column.
typedef struct impel_column_task {
    uint64_t columns;
    const impel_view *input;
    const impel_view *combine;
    const impel_view *initial; // or NULL, in a scan
    const impel_view *output;
} impel_column_task;
typedef impel_column_task impel_column_reduce_task;
typedef impel_column_task impel_column_scan_task;

// output[b] combines `initial` and each input[i] for which bins[i] is b, in any order. Elements of
// larger bins are left out.
typedef struct impel_reduce_by_index_task {
    const impel_view *bins; // uint32_t
    const impel_view *input;
    const impel_view *combine; // commutative too
    const impel_view *initial;
    const impel_view *output;
    uint32_t bin_count; // from 1 to 2^31 - 1
} impel_reduce_by_index_task;

// A selection whose `selected` writes the elements that `input` reads, which are one MEMORY or a
// ZIP of several. Of them, `keep` reads only element i and the one before, and must see both as
// they were before the task.
typedef struct impel_select_in_place_task {
    impel_select_task select;
    const impel_view *spare; // or NULL; has room for the selected elements, if that is of any use
} impel_select_in_place_task;

// output[i] = the first j at which is_before(sorted[j], needles[i]) fails, or else the number of
// sorted keys. If it holds again for a later j, the result may be any j up to that number. The keys
// and the needles have one type.
typedef struct impel_search_task {
    impel_length sorted_length;
    const impel_view *sorted;
    const impel_view *needles;
    const impel_view *is_before;
    const impel_view *output; // uint64_t
} impel_search_task;

// Runs a work-group kernel once for each i. `kernel` is an APPLY, whose operator's text has the
// phases that impel/group.h describes. Read like any other action, it runs group i in one thread.
typedef struct impel_for_each_group_task {
    const impel_view *kernel;
    uint32_t local_bytes; // that its group arrays take
} impel_for_each_group_task;

// Sorts the elements stably, in place, as impel_radix_sort_task would with their keys beside them.
typedef struct impel_radix_sort_by_task {
    const impel_view *elements; // MEMORY of at most 16 bytes an element
    const impel_view *key;      // a number, but no bool, from argument 0 alone; it reads no memory
    uint32_t begin_bit;
    uint32_t end_bit;
    bool descending;
} impel_radix_sort_by_task;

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

#define IMPEL_PRIMITIVE_SLOTS 32 // with room for later ones

// It and its views last as long as its plan.
typedef struct impel_task {
    uint32_t struct_size;
    impel_primitive primitive;
    impel_length length; // may be 0

    // The first version of the ABI that has all it uses: its primitive, fields, kinds of view and
    // of type, built-in operators and limits. A plugin from before that is never offered it.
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
        uint64_t room[16]; // for each of these to grow in, and for fields to follow
    } as;
} impel_task;

IMPEL_END_DECLARATIONS

#endif
