// Prefix sums across one tile. An earlier file defines the type `sum_t`, and `add(p, a, b)`.
//
// Sums go up a binary tree over the indices. An element's prefix is then made by adding, from left
// to right, the largest subtrees that lie before it. That order does not depend on the tile's
// shape, which makes scans reproducible, and it needs no identity element.

DEFINE_SHUFFLE(shuffle_sum, sum_t)

// The sum of the elements before some position. If there are none, `exists` is false.
typedef struct {
    sum_t value;
    u32 exists;
    IMPEL_LAST_MEMBER
} prefix;

// A work-item's part of the tree, at three levels: across the lanes of each row, across its
// sub-group's rows, and across sub-groups. Each entry is the sum of the largest subtree that ends
// at its position.
typedef struct {
    sum_t lanes[ROWS];
    sum_t rows[ROWS];
    sum_t subgroups;
} tree;

typedef struct {
    sum_t sums[SUBGROUPS];
} tree_shared;

IMPEL_FN prefix extend(const params *p, prefix left, sum_t right)
{
    left.value = left.exists ? add(p, left.value, right) : right;
    left.exists = true;
    return left;
}

// Turns `count` values into subtree sums, and returns their total.
IMPEL_FN sum_t sum_items(const params *p, sum_t *items, u32 count)
{
    IMPEL_UNROLL
    for (u32 distance = 1; distance < count; distance *= 2) {
        IMPEL_UNROLL
        for (u32 i = 2 * distance - 1; i < count; i += 2 * distance)
            items[i] = add(p, items[i - distance], items[i]);
    }
    return items[count - 1];
}

// Fills prefixes[1] onwards, from prefixes[0] and the subtree sums that sum_items made.
IMPEL_FN void prefix_items(const params *p, const sum_t *sums, u32 count, prefix *prefixes)
{
    IMPEL_UNROLL
    for (u32 i = 1; i < count; i++)
        prefixes[i] = extend(p, prefixes[i & (i - 1)], sums[i - 1]);
}

IMPEL_FN sum_t sum_lanes(const params *p, sum_t sum, u32 width)
{
    IMPEL_UNROLL
    for (u32 distance = 1; distance < width; distance *= 2) {
        const sum_t left = shuffle_sum(sum, lane() ^ distance);
        if ((lane() + 1) % (2 * distance) == 0)
            sum = add(p, left, sum);
    }
    return sum;
}

// Adds to `before` the values of the lanes below lane `place`. `sums` is a result of sum_lanes.
IMPEL_FN prefix prefix_lanes(const params *p, prefix before, sum_t sums, u32 width, u32 place)
{
    IMPEL_UNROLL
    for (u32 bit = width / 2; bit > 0; bit /= 2) {
        const sum_t subtree = shuffle_sum(sums, (place & ~(2 * bit - 1)) + bit - 1);
        if (place & bit)
            before = extend(p, before, subtree);
    }
    return before;
}

// Builds the tree from the sum of each pack, which the caller puts in `sums->lanes`. Returns the
// tile's total to every work-item. Contains a barrier.
IMPEL_FN sum_t sum_tile(const params *p, IMPEL_LOCAL tree_shared *shared, tree *sums)
{
    UNROLLED (row, ROWS) {
        sums->lanes[row] = sum_lanes(p, sums->lanes[row], LANES);
        sums->rows[row] = shuffle_sum(sums->lanes[row], LANES - 1);
    }
    const sum_t own = sum_items(p, sums->rows, ROWS);
    if (lane() == 0)
        shared->sums[subgroup()] = own;
    impel_barrier();
#if LANES > 1
    sums->subgroups = sum_lanes(p, shared->sums[lane() % SUBGROUPS], SUBGROUPS);
    return shuffle_sum(sums->subgroups, SUBGROUPS - 1);
#else
    const u32 place = impel_thread();
    for (u32 distance = 1; distance < GROUP; distance *= 2) {
        if ((place + 1) % (2 * distance) == 0)
            shared->sums[place] = add(p, shared->sums[place - distance], shared->sums[place]);
        impel_barrier();
    }
    return shared->sums[GROUP - 1];
#endif
}

// Fills `packs` with the prefix before each of the work-item's packs. `before` is the prefix before
// the tile.
IMPEL_FN void prefix_tile(const params *p, IMPEL_LOCAL const tree_shared *shared, const tree *sums,
                          prefix before, prefix *packs)
{
#if LANES > 1
    before = prefix_lanes(p, before, sums->subgroups, SUBGROUPS, subgroup());
#else
    for (u32 bit = GROUP / 2; bit > 0; bit /= 2)
        if (impel_thread() & bit)
            before = extend(p, before, shared->sums[(impel_thread() & ~(bit - 1)) - 1]);
#endif
    packs[0] = before;
    prefix_items(p, sums->rows, ROWS, packs);
    UNROLLED (row, ROWS)
        packs[row] = prefix_lanes(p, packs[row], sums->lanes[row], LANES, lane());
}
