// A radix sort in one launch, for an input that fits in the local memory of one group or one
// cluster. Each group holds a part of the input, called its share. In each pass it sorts its share
// by the digit. In a cluster, it then sends each element to the group in whose share it belongs.
//
// The input is spread evenly over the sub-groups, so a short input takes few rows. Loops over rows
// are not unrolled, because fetching instructions takes much of the time of so short a kernel.

#define VALUE_WORDS (HAS_VALUES ? WORD_COUNT(value_t, u32) : 0)

typedef WORDS_OF(value_t, u32) value_words;

typedef struct {
    bits_t keys[TILE];
    u32 values[HAS_VALUES ? VALUE_WORDS * TILE : 2];
} share;

typedef struct {
    share shares[2];
    ranking ranking;
    u32 varying[SUBGROUPS]; // a bit for each pass whose digit is not the same in every key
#if CLUSTER > 1
    u32 counts[2][DIGITS]; // alternating: other groups may still read the last pass's counts
    impel_mailbox mailboxes[MOST_PASSES];
#endif
} alone_shared;

// The work-item's positions in its group's share: `begin`, and every LANES-th one below `end`.
typedef struct {
    u32 begin;
    u32 end;
    u32 rows;
} stretch;

#define EACH_PLACE(at, own) \
    IMPEL_ROLLED            \
    for (u32 at = (own).begin; at < (own).end; at += LANES)

IMPEL_FN stretch stretch_for(u32 length)
{
    stretch own;
    own.rows = (length + CLUSTER * GROUP - 1) / (CLUSTER * GROUP);
    own.begin = subgroup() * own.rows * LANES + lane();
    own.end = (subgroup() + 1) * own.rows * LANES;
    return own;
}

IMPEL_FN u32 index_at(stretch own, u32 at)
{
    return impel_group() * own.rows * GROUP + at;
}

// Loads the group's share. Returns the bits in which any of the work-item's keys differs from the
// input's first key.
#define LOADED 4
IMPEL_FN bits_t load_input(const params *p, IMPEL_LOCAL share *to, stretch own, u32 length)
{
    const digit_place any = place_of(p, 0);
    const bits_t first = p->keys[0];
    bits_t differing = 0;
    IMPEL_ROLLED
    for (u32 begin = own.begin; begin < own.end; begin += LOADED * LANES) {
        bits_t keys[LOADED];
        value_words values[LOADED];
        UNROLLED (row, LOADED) {
            const u32 index = min32(index_at(own, begin + row * LANES), length - 1);
            keys[row] = p->keys[index];
            if (HAS_VALUES)
                values[row].value = p->values[index];
        }
        UNROLLED (row, LOADED) {
            const u32 at = begin + row * LANES;
            differing |= number_of(any, keys[row]) ^ number_of(any, first);
            if (at >= own.end)
                continue;
            to->keys[at] = index_at(own, at) < length ? keys[row] : last_key(p);
            UNROLLED (word, VALUE_WORDS)
                to->values[word * TILE + at] = values[row].words[word];
        }
    }
    return differing;
}

IMPEL_FN void store_output(const params *p, IMPEL_LOCAL const share *from, stretch own, u32 length)
{
    EACH_PLACE (at, own) {
        if (index_at(own, at) >= length)
            break;
        p->keys[index_at(own, at)] = from->keys[at];
        value_words value;
        UNROLLED (word, VALUE_WORDS)
            value.words[word] = from->values[word * TILE + at];
        if (HAS_VALUES)
            p->values[index_at(own, at)] = value.value;
    }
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

// Sorts shares[from] into the other share. A barrier must follow before that is read. Returns where
// the work-item's digit starts there, and sets `*count` to the number of keys with it.
IMPEL_FN u32 sort_share(IMPEL_LOCAL alone_shared *shared, u32 from, stretch own, digit_place place,
                        u32 *count)
{
    IMPEL_LOCAL const share *const unsorted = &shared->shares[from];
    IMPEL_LOCAL share *const sorted = &shared->shares[1 - from];
    clear_counts(&shared->ranking);
    EACH_PLACE (at, own)
        count_digit(&shared->ranking, digit_of(place, unsorted->keys[at]));
    *count = total_count(&shared->ranking);
    const u32 start = start_ranks(&shared->ranking, *count);
    EACH_PLACE (at, own) {
        const bits_t key = unsorted->keys[at];
        const u32 rank = take_rank(&shared->ranking, digit_of(place, key));
        sorted->keys[rank] = key;
        UNROLLED (word, VALUE_WORDS)
            sorted->values[word * TILE + rank] = unsorted->values[word * TILE + at];
    }
    return start;
}

#if CLUSTER > 1

#define ALONE_KERNEL CLUSTER_KERNEL
#define SHARE_AFTER(moves) 0

IMPEL_FN IMPEL_LOCAL const alone_shared *shared_of(IMPEL_LOCAL alone_shared *own, u32 group)
{
    return (IMPEL_LOCAL const alone_shared *)impel_cluster_local(own, group);
}

// For each digit, finds what to add to a position in this group's sorted share to get the position
// in the whole cluster's data.
IMPEL_FN void find_shifts(IMPEL_LOCAL alone_shared *shared, u32 moves, u32 start)
{
    u32 total = 0;
    u32 before = 0;
    if (impel_thread() < DIGITS) {
        UNROLLED (group, CLUSTER) {
            const u32 count = shared_of(shared, group)->counts[moves % 2][impel_thread()];
            total += count;
            before += group < impel_group() ? count : 0;
        }
    }
    before += sum_lower_digits(&shared->ranking, total);
    if (impel_thread() < DIGITS)
        shared->ranking.shifts[impel_thread()] = before - start;
    impel_barrier();
}

IMPEL_FN void post_elements(IMPEL_LOCAL alone_shared *shared, IMPEL_LOCAL impel_mailbox *box,
                            stretch own, digit_place place)
{
    IMPEL_LOCAL const share *const sorted = &shared->shares[1];
    IMPEL_LOCAL share *const inbox = &shared->shares[0];
    const u32 reciprocal = (1U << 20) / own.rows + 1; // exact for as many rows as a cluster has
    EACH_PLACE (at, own) {
        const bits_t key = sorted->keys[at];
        const u32 index = shared->ranking.shifts[digit_of(place, key)] + at;
        const u32 group = index / GROUP * reciprocal >> 20;
        const u32 to = index - group * own.rows * GROUP;
        if (sizeof(bits_t) == sizeof(u32))
            impel_post32(box, group, &inbox->keys[to], key);
        else
            impel_post64(box, group, &inbox->keys[to], key);
        UNROLLED (word, VALUE_WORDS)
            impel_post32(box, group, &inbox->values[word * TILE + to],
                         sorted->values[word * TILE + at]);
    }
}

// Does one pass. The first pass also returns this lane's part of the sub-groups' `varying` bits, so
// that the sub-group as a whole knows which later passes to skip.
IMPEL_FN u32 move_elements(IMPEL_LOCAL alone_shared *shared, u32 moves, stretch own,
                           digit_place place)
{
    IMPEL_LOCAL impel_mailbox *const box = &shared->mailboxes[moves];
    if (impel_thread() == GROUP - 1)
        impel_mailbox_open(box, 0, own.rows * GROUP * (sizeof(bits_t) + 4 * VALUE_WORDS));
    u32 count;
    const u32 start = sort_share(shared, 0, own, place, &count);
    if (impel_thread() < DIGITS)
        shared->counts[moves % 2][impel_thread()] = count;
    impel_cluster_arrive();
    impel_cluster_wait();

    u32 varying = 0;
    if (moves == 0) {
        UNROLLED (group, CLUSTER)
            varying |= shared_of(shared, group)->varying[lane() % SUBGROUPS];
    }
    find_shifts(shared, moves, start);
    post_elements(shared, box, own, place);
    impel_mailbox_receive(box);
    return varying;
}

#else

#define ALONE_KERNEL KERNEL
#define SHARE_AFTER(moves) ((moves) % 2)

IMPEL_FN u32 move_elements(IMPEL_LOCAL alone_shared *shared, u32 moves, stretch own,
                           digit_place place)
{
    u32 count;
    sort_share(shared, SHARE_AFTER(moves), own, place, &count);
    impel_barrier();
    return shared->varying[lane() % SUBGROUPS];
}

#endif

IMPEL_FN void sort_all(const params *p, IMPEL_LOCAL alone_shared *shared, u32 length)
{
    const stretch own = stretch_for(length);
    note_varying(p, shared, load_input(p, &shared->shares[0], own, length));
    u32 moves = 0;
    u32 varying = 1;
    IMPEL_ROLLED
    for (u32 pass = 0; pass < p->passes; pass++)
        if (impel_ballot((varying >> pass & 1) != 0))
            varying |= move_elements(shared, moves++, own, place_of(p, pass));

#if CLUSTER > 1
    impel_cluster_arrive(); // no group may end while another reads its local memory
#endif
    store_output(p, &shared->shares[SHARE_AFTER(moves)], own, length);
#if CLUSTER > 1
    impel_cluster_wait();
#endif
}

ALONE_KERNEL(radix_alone)
{
    SHARED(alone_shared, shared);
    PARAMS(p);
    const u32 length = (u32)length_of(p);
    if (length > 0)
        sort_all(p, shared, length);
    end_tile();
}
