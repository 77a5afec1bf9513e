// Binds what the sorts' device sources have in common.
#include "kernels/primitives/sorted.h"

// The sizes of the structs in device/long_list.cl and device/pieces.cl.
enum {
    LIST_ENTRY_BYTES = 16,
    PIECE_BYTES = 24,
};

static const impel_type *value_type_of(const sort_job *sort)
{
    if (!sort->values)
        return impel_type_number(IMPEL_KIND_U8);
    return sort->maps_keys ? sort->values->type : carried_type(sort->values->type);
}

uint32_t entry_bytes(const sort_job *sort)
{
    return sort->values ? pair_bytes(sort->keys->type, sort->values->type) : sort->keys->type->size;
}

spare_copy spare_for(kernel *built, const sort_job *sort, uint64_t count)
{
    if (sort->spare)
        return *sort->spare;
    const uint64_t keys =
        kernel_reserve(built, sort->maps_keys ? 0 : count, sort->keys->type->size);
    return (spare_copy){keys,
                        kernel_reserve(built, sort->values ? count : 0, value_type_of(sort)->size)};
}

void bind_sorted(kernel *built, const char *key_name, const sort_job *sort, spare_copy spare)
{
    kernel_define(built, "HAS_VALUES", sort->values != NULL);
    kernel_type(built, "value_t", value_type_of(sort));
    kernel_define(built, "MAPS_KEYS", sort->maps_keys);
    if (sort->maps_keys) {
        kernel_type(built, "mapped_t", sort->keys->type);
        kernel_operator(built, "mapped", sort->keys, value_type_of(sort));
    }
    kernel_pointer(built, "keys", key_name, sort->maps_keys ? NULL : &sort->keys->as.memory);
    kernel_pointer(built, "values", "value_t", sort->values ? &sort->values->as.memory : NULL);
    kernel_scratch_at(built, "spare_keys", key_name, spare.keys);
    kernel_scratch_at(built, "spare_values", "value_t", spare.values);
}

void bind_radix_order(kernel *built, const sort_job *sort)
{
    const impel_type *const key = sort->keys->type;
    const uint64_t sign = type_is_signed_integer(key) ? UINT64_C(1) << (8 * key->size - 1) : 0;
    kernel_type(built, "bits_t", carried_type(key));
    kernel_define(built, "INFINITE_KEY", infinite_bits(key));
    kernel_scalar(built, "flip", sort->order.descending ? ~sign : sign);
    kernel_scalar(built, "begin_bit", sort->order.begin_bit);
    kernel_scalar(built, "end_bit", sort->order.end_bit);
}

// One extra entry is reserved for the list's header.
long_list reserve_long_list(kernel *built, uint64_t capacity, uint32_t longest_local)
{
    const uint64_t most = capacity / (longest_local + 1);
    return (long_list){kernel_reserve(built, most + 1, LIST_ENTRY_BYTES), most};
}

void bind_long_list(kernel *built, const long_list *list)
{
    kernel_define(built, "HAS_LONG_LIST", list != NULL);
    if (list) {
        kernel_scratch_at(built, "long_list", "u64", list->place);
        kernel_scalar(built, "most_listed", list->most);
    }
}

uint64_t most_segments(const sort_job *sort)
{
    if (sort->extent == LONG_ROWS)
        return sort->segments->length.capacity - 1;
    return sort->extent == LISTED_SEGMENTS ? sort->listed.most : 1;
}

uint64_t longest_segment(const sort_job *sort)
{
    return sort->extent == LONG_ROWS ? sort->segments->row_length : sort->length.capacity;
}

uint64_t bind_pieces(kernel *built, const sort_job *sort)
{
    uint64_t tiles = tiles_for(built, longest_segment(sort));
    kernel_define(built, "PIECES", sort->extent);
    bind_long_list(built, sort->extent == LISTED_SEGMENTS ? &sort->listed : NULL);
    if (sort->extent == LONG_ROWS) {
        kernel_scalar(built, "first_offset", sort->segments->first);
        kernel_scalar(built, "row_length", sort->segments->row_length);
        kernel_scalar(built, "row_count", most_segments(sort));
        kernel_scalar(built, "row_tiles", tiles);
        tiles *= most_segments(sort);
    } else if (sort->extent == LISTED_SEGMENTS) {
        tiles += most_segments(sort); // each segment may end in a partial tile
        kernel_scratch(built, "pieces", "u64", tiles, PIECE_BYTES);
    }
    return tiles;
}
