// The list of segments that are too long to sort in local memory. The kernel that sorts the shorter
// ones appends these to the list, in any order, and a later sort handles them.

#if HAS_LONG_LIST

typedef struct {
    u32 count;
    u32 is_faulty; // bad offsets: segments may overlap, and lead a radix sort out of bounds
    u32 tiles;
    u32 unused;
} long_list;

typedef struct {
    u64 begin;
    u64 length;
} listed_segment;

IMPEL_FN IMPEL_GLOBAL long_list *long_list_of(const params *p)
{
    return (IMPEL_GLOBAL long_list *)p->long_list;
}

IMPEL_FN IMPEL_GLOBAL listed_segment *listed_segments_of(const params *p)
{
    return (IMPEL_GLOBAL listed_segment *)(long_list_of(p) + 1);
}

IMPEL_FN void clear_long_list(const params *p)
{
    const long_list empty = {0, 0, 0, 0};
    if (impel_group() == 0 && impel_thread() == 0)
        *long_list_of(p) = empty;
}

// If the list overflows, the whole input is sorted as one segment. That gives the right result for
// ties.cl, whose list is short on purpose. Other lists can only overflow if the offsets are bad.
IMPEL_FN bool list_overflows(const params *p)
{
    return long_list_of(p)->count > p->most_listed;
}

// Appends a segment to the list. Only one work-item may call this for each segment.
IMPEL_FN void list_long_segment(const params *p, u64 begin, u64 length)
{
    const u32 place = impel_add32(&long_list_of(p)->count, 1U);
    const listed_segment listed = {begin, length};
    if (place < p->most_listed)
        listed_segments_of(p)[place] = listed;
}

#endif
