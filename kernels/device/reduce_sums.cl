// What a reduction's tiles pass on, for tagged.cl.

typedef input_t link_t;
