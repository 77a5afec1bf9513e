// What the tiles of a search pass on, for tagged.cl: the offset of their first hit.
typedef u32 link_t;
