// Tables that turn a mask of eight lanes into the order in which a permutation takes them.
#ifndef BACKENDS_CPU_LANE_LISTS_H
#define BACKENDS_CPU_LANE_LISTS_H

// The numbers of the set bits of `m`, from the lowest, each in four bits.
#define CPU_SET_LANES(m)                                                                 \
    (CPU_SET_LANE(m, 1) | CPU_SET_LANE(m, 2) | CPU_SET_LANE(m, 3) | CPU_SET_LANE(m, 4) | \
     CPU_SET_LANE(m, 5) | CPU_SET_LANE(m, 6) | CPU_SET_LANE(m, 7))
#define CPU_SET_LANE(m, bit) \
    (((m) >> (bit)&1U) * (bit) << 4 * __builtin_popcount((m) & ((1U << (bit)) - 1)))

// entry(0), entry(1) and so on, up to entry(255).
#define CPU_EACH_MASK(entry)                                          \
    CPU_MASKS_64(entry, 0, 1, 2, 3), CPU_MASKS_64(entry, 4, 5, 6, 7), \
        CPU_MASKS_64(entry, 8, 9, a, b), CPU_MASKS_64(entry, c, d, e, f)
#define CPU_MASKS_64(entry, p, q, r, s)                                                 \
    CPU_MASKS_16(entry, 0x##p), CPU_MASKS_16(entry, 0x##q), CPU_MASKS_16(entry, 0x##r), \
        CPU_MASKS_16(entry, 0x##s)
#define CPU_MASKS_16(entry, high)                                                            \
    entry(high##0U), entry(high##1U), entry(high##2U), entry(high##3U), entry(high##4U),     \
        entry(high##5U), entry(high##6U), entry(high##7U), entry(high##8U), entry(high##9U), \
        entry(high##aU), entry(high##bU), entry(high##cU), entry(high##dU), entry(high##eU), \
        entry(high##fU)

#endif
