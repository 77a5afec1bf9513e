// Sets up tagged.cl for find.cl, whose tiles publish the index of their first hit.
typedef u32 link_t;
