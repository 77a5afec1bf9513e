// Cuts rows or segments into the chunks of top_k.cl, one for each group. p->launch_value is the
// level: level 0 reads the input, and each later one reads the results of the level before.

typedef struct {
    u64 first;   // the index of its first key in this level's input
    u64 results; // the index of its results: in the output if is_final, else in the next level
    u32 count;
    u32 k;
    bool is_final;
} chunk;

#if !RAGGED

IMPEL_FN u64 chunk_length(const params *p, u64 level)
{
    return level == 0 ? p->first_chunk : level == p->last_level ? MOST_LAST_TILES * TILE : TILE;
}

// Rows are spaced by their capacity. A length that is only known on the device may be less.
IMPEL_FN chunk chunk_of(const params *p)
{
    u64 length = row_length(p);
    u64 pitch = p->row_capacity;
    chunk own;
    own.k = (u32)wanted_count(p);
    for (u64 level = 0; level < p->launch_value; level++) {
        const u64 each = chunk_length(p, level);
        length = length / each * own.k + min64(length % each, own.k);
        pitch = divide_up(pitch, each) * p->most_wanted;
    }
    const u64 each = chunk_length(p, p->launch_value);
    const u32 chunks = (u32)divide_up(pitch, each);
    const u64 row = impel_group() / chunks;
    const u64 start = impel_group() % chunks * each;
    own.first = (p->launch_value == 0 ? p->first_offset : 0) + row * pitch + start;
    own.count = own.k == 0 ? 0 : (u32)min64(length - min64(length, start), each);
    own.results = row * chunks * p->most_wanted + (u64)(impel_group() % chunks) * own.k;
    own.is_final = p->launch_value == p->last_level;
    return own;
}

#else

// Segments of varying length take two levels. The input is divided into slots of p->first_chunk
// elements, and each slot has room for k results. Each segment has a group, which takes it from its
// start to the end of the first slot that begins in it. For most segments that is all of it. Each
// slot has a group too, which takes the slot if it is a further part of a long segment. The slots'
// groups come first in the launch.

// The second level's work for a slot. If the partial results of a long segment start in this slot,
// `count` is their number. Otherwise it is 0.
typedef struct {
    u64 segment;
    u64 count;
} slot_work;

IMPEL_FN u64 first_filled_slot(const params *p, u64 begin)
{
    return divide_up(begin, p->first_chunk);
}

IMPEL_FN chunk chunk_between(const params *p, u64 begin, u64 end, u64 place, bool is_final)
{
    const chunk own = {begin, place * p->most_wanted, begin < end ? (u32)(end - begin) : 0,
                       (u32)p->most_wanted, is_final};
    return own;
}

IMPEL_FN chunk front_of_segment(const params *p, segment_list all, u64 segment)
{
    const u64 begin = segment < all.count ? segment_start(p, all, segment) : 0;
    const u64 end = segment < all.count ? segment_start(p, all, segment + 1) : 0;
    if (begin > end)
        raise(p, FAULT_INDEX);
    const u64 slot = first_filled_slot(p, begin);
    const u64 front_end = (slot + 1) * p->first_chunk;
    return chunk_between(p, begin, min64(end, front_end), end <= front_end ? segment : slot,
                         end <= front_end);
}

IMPEL_FN chunk chunk_in_slot(const params *p, segment_list all, u64 slot)
{
    const u64 start = slot * p->first_chunk;
    slot_work work = {last_starting_by(p, all, 0, all.count, start), 0};
    const u64 begin = offset_count(p) > 0 ? segment_start(p, all, work.segment) : 0;
    const u64 end = all.count > 0 ? segment_start(p, all, work.segment + 1) : 0;
    const u64 first_slot = first_filled_slot(p, begin);
    if (slot == first_slot && end > start + p->first_chunk) {
        const u64 last_slot = (end - 1) / p->first_chunk;
        work.count = (last_slot - slot) * p->most_wanted +
                     min64(end - last_slot * p->first_chunk, p->most_wanted);
    }
    if (impel_thread() == 0)
        ((IMPEL_GLOBAL slot_work *)p->slot_work)[slot] = work;
    return chunk_between(p, start, slot > first_slot ? min64(end, start + p->first_chunk) : start,
                         slot, false);
}

IMPEL_FN chunk chunk_of(const params *p)
{
    const u64 group = impel_group();
    if (p->launch_value > 0) {
        const slot_work work = ((IMPEL_GLOBAL const slot_work *)p->slot_work)[group];
        return chunk_between(p, group * p->most_wanted, group * p->most_wanted + work.count,
                             work.segment, true);
    }
    return group < p->slots ? chunk_in_slot(p, segments_of(p), group)
                            : front_of_segment(p, segments_of(p), group - p->slots);
}

#endif
