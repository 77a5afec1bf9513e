// An input that fits the local memory of one group, or of a cluster, is sorted there in one launch.
// In each pass a group sorts its share, and then posts each element to the share where it belongs.

#define VALUE_WORDS (HAS_VALUES ? WORD_COUNT(value_t, u32) : 0)

typedef WORDS_OF(value_t, u32) value_words;

typedef struct {
    sweep_shared tile;
    u32 values[HAS_VALUES ? VALUE_WORDS * TILE : 1];
    u32 varying[SUBGROUPS]; // a bit for each pass whose digit is not the same in every key
#if CLUSTER > 1
    u32 counts[MOST_PASSES][DIGITS];
    impel_mailbox mailboxes[MOST_PASSES];
#endif
} alone_shared;

// A work-item's elements. The input is spread evenly, so that a short one takes few rows.
typedef struct {
    bits_t keys[ITEMS];
    value_words values[ITEMS];
    u32 rows;
    u32 offset; // of the first, in the group's share
} holding;

IMPEL_FN u32 index_of(const holding *held, u32 item)
{
    return impel_group() * held->rows * GROUP + held->offset + item * LANES;
}

// Returns the bits in which the work-item's keys differ from the input's first.
IMPEL_FN bits_t load_input(const params *p, u32 length, holding *held)
{
    held->rows = (length + CLUSTER * GROUP - 1) / (CLUSTER * GROUP);
    held->offset = subgroup() * held->rows * LANES + lane();
    const bits_t first_key = p->keys[0];
    UNROLLED (item, ITEMS) {
        if (item >= held->rows)
            break;
        const u32 index = min32(index_of(held, item), length - 1);
        held->keys[item] = p->keys[index];
        if (HAS_VALUES)
            held->values[item].value = p->values[index];
    }
    const digit_place any = place_of(p, 0);
    bits_t differing = 0;
    UNROLLED (item, ITEMS) {
        if (item >= held->rows)
            break;
        differing |= number_of(any, held->keys[item]) ^ number_of(any, first_key);
        if (index_of(held, item) >= length)
            held->keys[item] = last_key(p);
    }
    return differing;
}

IMPEL_FN void note_varying(const params *p, IMPEL_LOCAL alone_shared *shared, bits_t differing)
{
    u32 varying = 0;
    UNROLLED (pass, MOST_PASSES)
        if (impel_ballot((differing >> p->begin_bit >> pass * DIGIT_BITS) % DIGITS != 0))
            varying |= 1U << pass;
    if (lane() == 0)
        shared->varying[subgroup()] = varying;
}

IMPEL_FN void take_sorted(IMPEL_LOCAL const alone_shared *shared, holding *held)
{
    UNROLLED (item, ITEMS) {
        if (item >= held->rows)
            break;
        const u32 at = held->offset + item * LANES;
        held->keys[item] = shared->tile.sorted.keys[at];
        UNROLLED (word, VALUE_WORDS)
            held->values[item].words[word] = shared->values[word * TILE + at];
    }
}

// Returns where the work-item's digit, of which there are `*count`, starts in the sorted share.
IMPEL_FN u32 sort_share(const params *p, IMPEL_LOCAL alone_shared *shared, digit_place place,
                        holding *held, u32 *count)
{
    *count = count_digits(p, &shared->tile, place, held->keys, held->rows);
    u32 ranks[(ITEMS + 1) / 2];
    const u32 start = sort_keys(p, &shared->tile, *count, held->keys, held->rows, ranks);
    UNROLLED (item, ITEMS) {
        if (item >= held->rows)
            break;
        UNROLLED (word, VALUE_WORDS)
            shared->values[word * TILE + rank_of(ranks, item)] = held->values[item].words[word];
    }
    impel_barrier();
    take_sorted(shared, held);
    return start;
}

#if CLUSTER > 1

#define ALONE_KERNEL CLUSTER_KERNEL

IMPEL_FN IMPEL_LOCAL const alone_shared *shared_of(IMPEL_LOCAL alone_shared *own, u32 group)
{
    return (IMPEL_LOCAL const alone_shared *)impel_cluster_local(own, group);
}

// For each digit, from a place in this group's sorted share to its place among all shares.
IMPEL_FN void find_shifts(IMPEL_LOCAL alone_shared *shared, u32 pass, u32 start)
{
    u32 total = 0;
    u32 before = 0;
    if (impel_thread() < DIGITS) {
        UNROLLED (group, CLUSTER) {
            const u32 count = shared_of(shared, group)->counts[pass][impel_thread()];
            total += count;
            before += group < impel_group() ? count : 0;
        }
    }
    before += sum_lower_digits(&shared->tile, total);
    if (impel_thread() < DIGITS)
        shared->tile.shifts[impel_thread()] = before - start;
    impel_barrier();
}

IMPEL_FN void post_elements(IMPEL_LOCAL alone_shared *shared, IMPEL_LOCAL impel_mailbox *box,
                            digit_place place, const holding *held)
{
    const u32 reciprocal = (1U << 20) / held->rows + 1; // exact for as many rows as a cluster has
    UNROLLED (item, ITEMS) {
        if (item >= held->rows)
            break;
        const u32 index =
            shared->tile.shifts[digit_of(place, held->keys[item])] + held->offset + item * LANES;
        const u32 group = index / GROUP * reciprocal >> 20;
        const u32 at = index - group * held->rows * GROUP;
        if (sizeof(bits_t) == sizeof(u32))
            impel_post32(box, group, &shared->tile.sorted.keys[at], held->keys[item]);
        else
            impel_post64(box, group, &shared->tile.sorted.keys[at], held->keys[item]);
        UNROLLED (word, VALUE_WORDS)
            impel_post32(box, group, &shared->values[word * TILE + at],
                         held->values[item].words[word]);
    }
}

// Returns the lane's part of what the sub-groups noted as varying.
IMPEL_FN u32 sort_by_digit(const params *p, IMPEL_LOCAL alone_shared *shared, u32 pass,
                           holding *held)
{
    const digit_place place = place_of(p, pass);
    IMPEL_LOCAL impel_mailbox *const box = &shared->mailboxes[pass];
    if (impel_thread() == GROUP - 1)
        impel_mailbox_open(box, 0, held->rows * GROUP * (sizeof(bits_t) + 4 * VALUE_WORDS));
    u32 count;
    const u32 start = sort_share(p, shared, place, held, &count);
    if (impel_thread() < DIGITS)
        shared->counts[pass][impel_thread()] = count;
    impel_cluster_arrive();
    impel_cluster_wait();

    u32 varying = 0;
    if (pass == 0) {
        UNROLLED (group, CLUSTER)
            varying |= shared_of(shared, group)->varying[lane() % SUBGROUPS];
    }
    find_shifts(shared, pass, start);
    post_elements(shared, box, place, held);
    impel_mailbox_receive(box);
    take_sorted(shared, held);
    return varying;
}

#else

#define ALONE_KERNEL KERNEL

IMPEL_FN u32 sort_by_digit(const params *p, IMPEL_LOCAL alone_shared *shared, u32 pass,
                           holding *held)
{
    u32 count;
    sort_share(p, shared, place_of(p, pass), held, &count);
    return shared->varying[lane() % SUBGROUPS];
}

#endif

ALONE_KERNEL(radix_alone)
{
    SHARED(alone_shared, shared);
    PARAMS(p);
    const u32 length = (u32)length_of(p);
    if (length == 0)
        return;
    holding held;
    note_varying(p, shared, load_input(p, length, &held));
    u32 varying = 1;
    IMPEL_ROLLED
    for (u32 pass = 0; pass < p->passes; pass++)
        if (impel_ballot((varying >> pass & 1) != 0))
            varying |= sort_by_digit(p, shared, pass, &held);

#if CLUSTER > 1
    impel_cluster_arrive(); // no group may end while another reads its local memory
#endif
    UNROLLED (item, ITEMS) {
        if (item >= held.rows || index_of(&held, item) >= length)
            break;
        p->keys[index_of(&held, item)] = held.keys[item];
        if (HAS_VALUES)
            p->values[index_of(&held, item)] = held.values[item].value;
    }
#if CLUSTER > 1
    impel_cluster_wait();
#endif
}
