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
#define CPU_EACH_MASK(entry)                                                      \
    CPU_MASKS_64(entry, 0U), CPU_MASKS_64(entry, 64U), CPU_MASKS_64(entry, 128U), \
        CPU_MASKS_64(entry, 192U)
#define CPU_MASKS_64(entry, m)                                                            \
    CPU_MASKS_16(entry, m), CPU_MASKS_16(entry, (m) + 16), CPU_MASKS_16(entry, (m) + 32), \
        CPU_MASKS_16(entry, (m) + 48)
#define CPU_MASKS_16(entry, m)                                                       \
    CPU_MASKS_4(entry, m), CPU_MASKS_4(entry, (m) + 4), CPU_MASKS_4(entry, (m) + 8), \
        CPU_MASKS_4(entry, (m) + 12)
#define CPU_MASKS_4(entry, m) entry(m), entry((m) + 1), entry((m) + 2), entry((m) + 3)

#endif
