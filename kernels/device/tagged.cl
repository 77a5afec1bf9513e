// Lets a tile pass a value, called a link, to later tiles of the same launch. Look-back is built on
// this. An earlier file or a binding defines the type `link_t`.
//
// A link is cut into 32-bit pieces, and each piece is stored with a tag in one atomic 64-bit word.
// A reader accepts the pieces only if all their tags are equal, so no fence is needed. A tag also
// holds the launch's epoch, so words left by earlier launches read as TAG_NONE.

#if LOOK_BACK

#define STATE_WORDS WORD_COUNT(link_t, u32)
#define TAG_NONE 0
#define TAG_OWN 1       // the link is the total of this tile alone
#define TAG_INCLUSIVE 2 // the link is the total of this tile and all before it

// Returns a ticket, which numbers the groups in the order in which they start. The counter is the
// first word of p->states.
IMPEL_FN u32 take_ticket(const params *p)
{
    return impel_add32((IMPEL_GLOBAL u32 *)p->states, 1U);
}

IMPEL_FN IMPEL_GLOBAL u64 *state_of(const params *p, u32 tile)
{
    return p->states + 2 + (u64)tile * STATE_WORDS;
}

IMPEL_FN u64 tagged_word(const params *p, u32 tag, u32 piece)
{
    return (4 * p->epoch + tag) << 32 | piece;
}

IMPEL_FN void publish(const params *p, u32 tile, link_t link, u32 tag)
{
    WORDS_OF(link_t, u32) bits = {{0}};
    bits.value = link;
    UNROLLED (i, STATE_WORDS)
        impel_store64(state_of(p, tile) + i, tagged_word(p, tag, bits.words[i]));
}

// Reads a tile's link, and returns its tag. With TAG_NONE, the link is not ready and means nothing.
IMPEL_FN u32 inspect(const params *p, u32 tile, link_t *link)
{
    u64 words[STATE_WORDS];
    UNROLLED (i, STATE_WORDS)
        words[i] = impel_load64(state_of(p, tile) + i);
    WORDS_OF(link_t, u32) bits;
    const u32 tag = (u32)(words[0] >> 32) - 4 * (u32)p->epoch;
    bool whole = tag <= TAG_INCLUSIVE;
    UNROLLED (i, STATE_WORDS) {
        bits.words[i] = (u32)words[i];
        whole = whole && words[i] >> 32 == words[0] >> 32;
    }
    *link = bits.value;
    return whole ? tag : TAG_NONE;
}

#endif

KERNEL(clear_states)
{
    PARAMS(p);
    const u64 at = (u64)impel_group() * GROUP + impel_thread();
    if (at < p->launch_value)
        p->states[at] = 0;
}
