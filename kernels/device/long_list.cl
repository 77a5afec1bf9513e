// The segments that are too long to sort in local memory. The kernel that sorts the others lists
// these, in any order, for the sort that follows.

#if HAS_LONG_LIST

typedef struct {
    u32 count;
    u32 is_faulty; // segments may overlap, which could lead a radix sort out of bounds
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

// Then the whole input is sorted as one segment. That is right for ties, whose list is short on
// purpose. Other lists only overflow on bad offsets.
IMPEL_FN bool list_overflows(const params *p)
{
    return long_list_of(p)->count > p->most_listed;
}

// For one work-item to call.
IMPEL_FN void list_long_segment(const params *p, u64 begin, u64 length)
{
    const u32 place = impel_add32(&long_list_of(p)->count, 1U);
    const listed_segment listed = {begin, length};
    if (place < p->most_listed)
        listed_segments_of(p)[place] = listed;
}

#endif
