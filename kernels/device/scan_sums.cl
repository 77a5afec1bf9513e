// Sets up tree.cl and chain.cl for scan.cl, which sums its input with the user's operator.

typedef input_t sum_t;
typedef input_t link_t;
#define add combine
#define join combine
#define HAS_SEED has_initial
#define seed(p) initial_at(p, 0)
