// Pins the plugin ABI. A number here changes only with IMPEL_ABI_MAJOR; new fields add lines.
#include "support.h"

#define ASSERT_PINNED(found, pinned) \
    cr_expect_eq((size_t)(found), pinned, "%s is %zu, not %d", #found, (size_t)(found), pinned)

#define AT(field, offset) ASSERT_PINNED(offsetof(subject, field), offset);
#define SIZE(type, bytes) ASSERT_PINNED(sizeof(type), bytes);
#define ENDS(type, last)                                                                        \
    cr_expect_eq(offsetof(type, last) + sizeof(__typeof__(((type *)0)->last)[1]), sizeof(type), \
                 "%s", #type);
#define IS(name, value) ASSERT_PINNED(IMPEL_##name, value);
#define LAYOUT(type, fields)  \
    Test(abi, type)           \
    {                         \
        typedef type subject; \
        fields                \
    }

// clang-format off
LAYOUT(impel_backend,
    AT(struct_size, 0) AT(abi_major, 4) AT(abi_minor, 8) AT(priority, 12) AT(name, 16)
    AT(on_request, 24) AT(parent, 32) AT(probe, 40) AT(describe, 48) AT(open, 56) AT(trim, 64)
    AT(memory_allocate, 72) AT(memory_release, 80) AT(pinned_allocate, 88) AT(pinned_release, 96)
    AT(upload, 104) AT(download, 112) AT(copy, 120) AT(queue_create, 128) AT(queue_release, 136)
    AT(queue_prepare, 144) AT(queue_wait, 152) AT(queue_callback, 160) AT(queue_record, 168)
    AT(queue_flush, 176) AT(event_create, 184) AT(event_signal, 192) AT(event_query, 200)
    AT(event_wait, 208) AT(event_elapsed, 216) AT(event_release, 224) AT(prelude, 232)
    AT(compile, 240) AT(load, 248) AT(launch, 256) AT(primitives, 264) AT(device_wrap, 776)
    AT(device_native, 784) AT(queue_native, 792) AT(event_wrap, 800) AT(event_native, 808)
    AT(memory_extent, 816) AT(graph_begin, 824) AT(graph_end, 832) AT(graph_launch, 840)
    AT(graph_release, 848) AT(queue_is_captured, 856) AT(capture_hold, 864) AT(trace_begin, 872)
    AT(trace_end, 880) AT(target_describe, 888) AT(target_compile, 896) AT(target_rank, 904)
    AT(compiler_status, 912))

LAYOUT(impel_services,
    AT(struct_size, 0) AT(abi_major, 4) AT(abi_minor, 8) AT(fail, 16) AT(log, 24) AT(allocate, 32)
    AT(release, 40) AT(plan_allocate, 48) AT(run_callback, 56) AT(current_work, 64)
    AT(assist_work, 72))

LAYOUT(impel_plan,
    AT(struct_size, 0) AT(backend, 8) AT(device, 16) AT(info, 24) AT(scratch_bytes, 32)
    AT(may_fault, 40) AT(state, 48) AT(scratch, 56) AT(fault, 72))

LAYOUT(impel_primitive_slots,
    AT(plan, 0) AT(enqueue, 8))

LAYOUT(impel_queue_request,
    AT(struct_size, 0) AT(wrap, 4) AT(per_thread, 5) AT(out_of_order, 6) AT(sibling, 8)
    AT(native, 16))

LAYOUT(impel_load,
    AT(struct_size, 0) AT(group_size, 4) AT(local_bytes, 8) AT(name_count, 12) AT(names, 16)
    AT(binary, 24) AT(binary_bytes, 32) AT(resident_groups, 40))

LAYOUT(impel_launch,
    AT(struct_size, 0) AT(group_count, 4) AT(group_size, 8) AT(local_bytes, 12)
    AT(handle_count, 16) AT(word_count, 20) AT(handles, 24) AT(words, 32))

LAYOUT(impel_device_info,
    AT(struct_size, 0) AT(index, 4) AT(backend, 8) AT(name, 16) AT(architecture, 144)
    AT(compiler, 176) AT(kind, 432) AT(features, 436) AT(memory_bytes, 440) AT(compute_units, 448)
    AT(max_group_size, 452) AT(local_bytes, 456) AT(argument_bytes, 460) AT(subgroup_width, 464)
    AT(device_count, 468) AT(cluster_groups, 472) AT(reserved, 476) AT(unit_registers, 480)
    AT(unit_work_items, 484) AT(unit_local_bytes, 488) AT(cache_bytes, 492) AT(tile_shapes, 496))

LAYOUT(impel_native_device,
    AT(context, 0) AT(device, 8))

LAYOUT(impel_memory,
    AT(handle, 0) AT(offset, 8))

LAYOUT(impel_length,
    AT(capacity, 0) AT(count, 8))

LAYOUT(impel_view,
    AT(kind, 0) AT(child_count, 4) AT(type, 8) AT(children, 16) AT(as, 24) AT(as.affine.stride, 32))

LAYOUT(impel_task,
    AT(struct_size, 0) AT(primitive, 4) AT(length, 8) AT(abi_minor, 24) AT(reproducible, 28)
    AT(as, 32))

LAYOUT(impel_map_task,
    AT(input, 0) AT(output, 8))

LAYOUT(impel_reduce_task,
    AT(input, 0) AT(combine, 8) AT(initial, 16) AT(output, 24))

LAYOUT(impel_scan_task,
    AT(input, 0) AT(combine, 8) AT(initial, 16) AT(output, 24))

LAYOUT(impel_select_task,
    AT(input, 0) AT(keep, 8) AT(selected, 16) AT(selected_capacity, 24) AT(rejected, 32)
    AT(rejected_capacity, 40) AT(count, 48))

LAYOUT(impel_reduce_by_key_task,
    AT(keys, 0) AT(values, 8) AT(equal, 16) AT(combine, 24) AT(keys_out, 32) AT(values_out, 40)
    AT(out_capacity, 48) AT(count, 56))

LAYOUT(impel_radix_sort_task,
    AT(keys, 0) AT(values, 8) AT(begin_bit, 16) AT(end_bit, 20) AT(descending, 24))

LAYOUT(impel_merge_sort_task,
    AT(keys, 0) AT(values, 8) AT(less, 16))

LAYOUT(impel_merge_task,
    AT(second_length, 0) AT(first_keys, 16) AT(second_keys, 24) AT(first_values, 32)
    AT(second_values, 40) AT(values_out, 48) AT(keys_out, 56) AT(less, 64) AT(keep, 72)
    AT(out_capacity, 80) AT(count, 88))

LAYOUT(impel_find_task,
    AT(found, 0) AT(index, 8))

LAYOUT(impel_histogram_task,
    AT(bins, 0) AT(counts, 8) AT(bin_count, 16))

LAYOUT(impel_segments,
    AT(length, 0) AT(offsets, 16) AT(row_length, 24) AT(first, 32) AT(has_gaps, 40))

LAYOUT(impel_comparison,
    AT(less, 0) AT(begin_bit, 8) AT(end_bit, 10) AT(descending, 12) AT(by_radix, 13))

LAYOUT(impel_scan_in_runs_task,
    AT(input, 0) AT(edges, 8) AT(combine, 16) AT(initial, 24) AT(output, 32) AT(keys, 40)
    AT(equal, 48))

LAYOUT(impel_segmented_reduce_task,
    AT(segments, 0) AT(input, 48) AT(combine, 56) AT(initial, 64) AT(output, 72))

LAYOUT(impel_segmented_scan_task,
    AT(segments, 0) AT(input, 48) AT(combine, 56) AT(initial, 64) AT(output, 72))

LAYOUT(impel_segmented_sort_task,
    AT(segments, 0) AT(keys, 48) AT(values, 56) AT(order, 64))

LAYOUT(impel_extremes_task,
    AT(keys, 0) AT(less, 8) AT(least, 16) AT(greatest, 24))

LAYOUT(impel_top_k_task,
    AT(keys, 0) AT(values, 8) AT(order, 16) AT(k, 32) AT(keys_out, 48) AT(values_out, 56))

LAYOUT(impel_nth_element_task,
    AT(keys, 0) AT(values, 8) AT(order, 16) AT(nth, 32) AT(keys_out, 40) AT(values_out, 48))

LAYOUT(impel_run_length_decode_task,
    AT(runs, 0) AT(ends, 16) AT(values, 24) AT(output, 32))

LAYOUT(impel_segmented_extreme_task,
    AT(segments, 0) AT(keys, 48) AT(less, 56) AT(index, 64) AT(greatest, 72))

LAYOUT(impel_segmented_top_k_task,
    AT(segments, 0) AT(keys, 48) AT(values, 56) AT(order, 64) AT(k, 80) AT(keys_out, 88)
    AT(values_out, 96))

LAYOUT(impel_column_task,
    AT(columns, 0) AT(input, 8) AT(combine, 16) AT(initial, 24) AT(output, 32))

LAYOUT(impel_reduce_by_index_task,
    AT(bins, 0) AT(input, 8) AT(combine, 16) AT(initial, 24) AT(output, 32) AT(bin_count, 40))

LAYOUT(impel_select_in_place_task,
    AT(select, 0) AT(spare, 56))

LAYOUT(impel_search_task,
    AT(sorted_length, 0) AT(sorted, 16) AT(needles, 24) AT(is_before, 32) AT(output, 40))

LAYOUT(impel_for_each_group_task,
    AT(kernel, 0) AT(local_bytes, 8))

LAYOUT(impel_radix_sort_by_task,
    AT(elements, 0) AT(key, 8) AT(begin_bit, 16) AT(end_bit, 20) AT(descending, 24))

LAYOUT(impel_type,
    AT(struct_size, 0) AT(kind, 4) AT(size, 8) AT(alignment, 12) AT(name, 16) AT(fields, 24)
    AT(field_count, 32) AT(memo, 40) AT(layouts, 48))

LAYOUT(impel_field_layout,
    AT(alignment, 0) AT(is_carried, 2) AT(inner_lengths, 4))

LAYOUT(impel_field,
    AT(name, 0) AT(type, 8) AT(length, 16) AT(offset, 20))

LAYOUT(impel_parameter,
    AT(name, 0) AT(type, 8) AT(role, 16))

LAYOUT(impel_op_definition,
    AT(struct_size, 0) AT(line, 4) AT(file, 8) AT(name, 16) AT(body, 24) AT(result, 32)
    AT(parameters, 40) AT(parameter_count, 48) AT(level_count, 52) AT(loops, 56) AT(definitions, 64)
    AT(memo, 72) AT(language, 80))

// These are passed by value, lie in arrays, or have fields after them, so they cannot grow.
Test(abi, fixed_sizes)
{
    SIZE(impel_memory, 16) SIZE(impel_length, 16) SIZE(impel_primitive_slots, 16)
    SIZE(impel_native_device, 16) SIZE(impel_field, 24) SIZE(impel_parameter, 24)
    SIZE(impel_field_layout, 16)
    ASSERT_PINNED(sizeof(((impel_task *)0)->as), 128);
}

// A field that went into padding at the end would leave `struct_size` as it was. A new field also
// fails here until it is pinned above.
Test(abi, growing_structs_end_without_padding)
{
    ENDS(impel_backend, compiler_status) ENDS(impel_services, assist_work) ENDS(impel_plan, fault)
    ENDS(impel_queue_request, native) ENDS(impel_load, reserved) ENDS(impel_launch, words)
    ENDS(impel_task, as) ENDS(impel_device_info, tile_shapes) ENDS(impel_type, layouts)
    ENDS(impel_op_definition, language)
}

Test(abi, enumerators)
{
    IS(ABI_MAJOR, 1)
    IS(OK, 0) IS(ERROR_ARGUMENT, 1) IS(ERROR_TYPE, 2) IS(ERROR_LENGTH, 3) IS(ERROR_OVERLAP, 4)
    IS(ERROR_WRONG_DEVICE, 5) IS(ERROR_NO_BACKEND, 6) IS(ERROR_UNSUPPORTED, 7) IS(ERROR_COMPILE, 8)
    IS(ERROR_OUT_OF_MEMORY, 9) IS(ERROR_LIMIT, 10) IS(ERROR_FAULT, 11) IS(ERROR_DEVICE_LOST, 12)
    IS(ERROR_SYSTEM, 13) IS(ERROR_HOOK, 14) IS(ERROR_FORKED, 15) IS(DECLINED, 100)
    IS(DEVICE_DISCRETE_GPU, 1) IS(DEVICE_INTEGRATED_GPU, 2) IS(DEVICE_CPU, 3) IS(DEVICE_SOFTWARE, 4)
    IS(FEATURE_ADDRESSES, 1) IS(FEATURE_HOST_MEMORY, 2) IS(FEATURE_MAPS_PINNED, 4)
    IS(FEATURE_F64, 8) IS(FEATURE_IEEE, 16) IS(FEATURE_ATOMICS_64, 32) IS(FEATURE_SUBGROUPS, 64)
    IS(FEATURE_LOOK_BACK, 128) IS(FEATURE_ORDERED_GROUPS, 256) IS(FEATURE_AVX2, 512)
    IS(FEATURE_AVX512, 1024) IS(FEATURE_CLUSTERS, 2048)
    IS(PRIMITIVE_MAP, 0) IS(PRIMITIVE_REDUCE, 1) IS(PRIMITIVE_SCAN, 2) IS(PRIMITIVE_SELECT, 3)
    IS(PRIMITIVE_REDUCE_BY_KEY, 4) IS(PRIMITIVE_RADIX_SORT, 5) IS(PRIMITIVE_MERGE_SORT, 6)
    IS(PRIMITIVE_MERGE, 7) IS(PRIMITIVE_FIND, 8) IS(PRIMITIVE_HISTOGRAM, 9) IS(PRIMITIVE_SLOTS, 32)
    IS(PRIMITIVE_SCAN_IN_RUNS, 10) IS(PRIMITIVE_SEGMENTED_REDUCE, 11)
    IS(PRIMITIVE_SEGMENTED_SCAN, 12) IS(PRIMITIVE_SEGMENTED_SORT, 13) IS(PRIMITIVE_EXTREMES, 14)
    IS(PRIMITIVE_TOP_K, 15) IS(PRIMITIVE_NTH_ELEMENT, 16) IS(PRIMITIVE_RUN_LENGTH_DECODE, 17)
    IS(PRIMITIVE_SCAN_FROM, 18) IS(PRIMITIVE_SEGMENTED_EXTREME, 19)
    IS(PRIMITIVE_SEGMENTED_TOP_K, 20) IS(PRIMITIVE_COLUMN_REDUCE, 21) IS(PRIMITIVE_COLUMN_SCAN, 22)
    IS(PRIMITIVE_REDUCE_BY_INDEX, 23) IS(PRIMITIVE_SELECT_IN_PLACE, 24) IS(PRIMITIVE_SEARCH, 25)
    IS(PRIMITIVE_FOR_EACH_GROUP, 26) IS(PRIMITIVE_RADIX_SORT_BY, 27)
    IS(VIEW_MEMORY, 1) IS(VIEW_AFFINE, 2) IS(VIEW_GATHER, 3) IS(VIEW_CHOOSE, 4) IS(VIEW_ZIP, 5)
    IS(VIEW_FIELD, 6) IS(VIEW_CONSTANT, 7) IS(VIEW_INDEX, 8) IS(VIEW_ARGUMENT, 9) IS(VIEW_CAST, 10)
    IS(VIEW_BUILTIN, 11) IS(VIEW_APPLY, 12) IS(VIEW_SEARCH, 13) IS(VIEW_DISCARD, 14)
    IS(VIEW_CONVERT, 15)
    IS(RECORD_TIMED, 1) IS(RECORD_AWAITED, 2)
    IS(FAULT_COUNT, 1) IS(FAULT_OUTPUT, 2) IS(FAULT_INDEX, 3) IS(FAULT_ORDER, 4)
    IS(KEEP_FIRST_MATCHED, 1) IS(KEEP_FIRST_UNMATCHED, 2) IS(KEEP_SECOND_MATCHED, 4)
    IS(KEEP_SECOND_UNMATCHED, 8) IS(KEEP_ALL, 15)
    IS(BUILTIN_IDENTITY, 1) IS(BUILTIN_NEGATE, 2) IS(BUILTIN_LOGICAL_NOT, 3) IS(BUILTIN_PLUS, 4)
    IS(BUILTIN_MINUS, 5) IS(BUILTIN_MULTIPLIES, 6) IS(BUILTIN_DIVIDES, 7) IS(BUILTIN_MIN, 8)
    IS(BUILTIN_MAX, 9) IS(BUILTIN_BIT_AND, 10) IS(BUILTIN_BIT_OR, 11) IS(BUILTIN_BIT_XOR, 12)
    IS(BUILTIN_EQUAL, 13) IS(BUILTIN_NOT_EQUAL, 14) IS(BUILTIN_LESS, 15) IS(BUILTIN_GREATER, 16)
    IS(KIND_BOOL, 1) IS(KIND_I8, 2) IS(KIND_U8, 3) IS(KIND_I16, 4) IS(KIND_U16, 5) IS(KIND_I32, 6)
    IS(KIND_U32, 7) IS(KIND_I64, 8) IS(KIND_U64, 9) IS(KIND_F32, 10) IS(KIND_F64, 11)
    IS(KIND_STRUCT, 32) IS(KIND_TUPLE, 33)
    IS(ROLE_ARGUMENT, 0) IS(ROLE_VALUE, 1) IS(ROLE_READS, 2) IS(ROLE_WRITES, 3)
}
// clang-format on
