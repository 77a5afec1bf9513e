// Sets up tagged.cl for reduce.cl, whose tiles publish their partial sums.

typedef input_t link_t;
