// Among equal keys, the r-th of one input is matched if the other input has an r-th too. Two
// running counts over the merged keys tell that, with no branch.
#include "backends/cpu/primitives/set_flags.h"

enum {
    FAR = 2 * CPU_MAX_MERGE_TILE // a count of equal keys that no tile can use up
};

// In a group of equal keys, those of the first input come first. surpluses[i] is how many more keys
// the first input has given to the group than the second, before element i. partners[i] is how many
// keys of the second input are still to come in the group. Each count is one long chain of
// additions, so the two are worked out side by side, in opposite directions.
CPU_SPECIALIZED void follow_groups(uint64_t count, int32_t surplus, int32_t to_come,
                                   int16_t *restrict surpluses, int16_t *restrict partners,
                                   const uint8_t *from_second, const int8_t *goes_on)
{
#pragma GCC unroll 4
    for (uint64_t i = 0, j = count - 1; i < count; i++, j--) {
        surpluses[i] = (int16_t)surplus;
        int32_t step = 1 - 2 * from_second[i];
        __asm__("" : "+r"(step), "+r"(surplus), "+r"(to_come)); // keeps each chain short
        surplus = (surplus + step) & goes_on[i];
        to_come = (to_come & goes_on[j]) + from_second[j];
        partners[j] = (int16_t)to_come;
    }
}

CPU_SPECIALIZED void flag_kept(uint32_t keep, uint64_t count, int16_t surplus, int16_t to_come,
                               int16_t *restrict surpluses, const uint8_t *restrict from_second,
                               uint8_t *restrict flags)
{
    int16_t *restrict partners = surpluses + count;
    for (uint64_t i = 0; i < count; i++)
        flags[i] = (uint8_t)(flags[i] - 1); // all ones where the group goes on
    follow_groups(count, surplus, to_come, surpluses, partners, from_second, (const int8_t *)flags);
    const uint8_t first_matched = (keep & IMPEL_KEEP_FIRST_MATCHED) != 0;
    const uint8_t first_unmatched = (keep & IMPEL_KEEP_FIRST_UNMATCHED) != 0;
    const uint8_t second_unmatched = (keep & IMPEL_KEEP_SECOND_UNMATCHED) != 0;
    for (uint64_t i = 0; i < count; i++) {
        const uint8_t has_partner = surpluses[i] < partners[i];
        const uint8_t of_first =
            (has_partner & first_matched) | ((has_partner ^ 1) & first_unmatched);
        const uint8_t of_second = (surpluses[i] <= 0) & second_unmatched;
        flags[i] = (from_second[i] & of_second) | ((from_second[i] ^ 1) & of_first);
    }
}
CPU_VECTORIZE(void, flag_kept,
              (uint32_t keep, uint64_t count, int16_t surplus, int16_t to_come, int16_t *surpluses,
               const uint8_t *from_second, uint8_t *flags),
              flag_kept(keep, count, surplus, to_come, surpluses, from_second, flags));

static int16_t within_reach(int64_t number)
{
    const int64_t reach = 2 * (int64_t)FAR;
    return (int16_t)(number < -reach ? -reach : number > reach ? reach : number);
}

void cpu_flag_kept(uint32_t level, uint32_t keep, uint64_t count, cpu_set_edges edges,
                   const bool *from_second, int16_t *surpluses, bool *flags)
{
    // If both counts are above FAR, only their difference matters.
    const int64_t lesser = edges.surplus < edges.to_come ? edges.surplus : edges.to_come;
    const int64_t excess = lesser > FAR ? lesser - FAR : 0;
    flag_kept_levels[level](keep, count, within_reach(edges.surplus - excess),
                            within_reach(edges.to_come - excess), surpluses,
                            (const uint8_t *)from_second, (uint8_t *)flags);
}
