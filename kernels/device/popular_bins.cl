// For kernels that have more bins than a group has slots in local memory. A sample of the input
// decides which bin owns each of the SLOTS slots, so a popular bin is likely to get one. The other
// bins are updated straight in device memory, where their atomics rarely collide.

#define NO_BIN 0xffffffffU

// The only slot that the bin can own.
IMPEL_FN u32 hashed_slot(u32 bin)
{
    return (bin * 0x9e3779b1U >> 16) % SLOTS;
}

// Ends with a barrier.
IMPEL_FN void clear_slots(IMPEL_LOCAL u32 *slots, u32 value)
{
    for (u32 slot = impel_thread(); slot < SLOTS; slot += GROUP)
        slots[slot] = value;
    impel_barrier();
}

// Gives each slot to the first sampled bin that hashes to it. `claims` is overwritten. Ends with a
// barrier.
IMPEL_FN void choose_owners(const params *p, IMPEL_LOCAL u32 *owners, IMPEL_LOCAL u32 *claims,
                            u64 length)
{
    clear_slots(claims, 0);
    clear_slots(owners, NO_BIN);
    for (u32 sample = impel_thread(); sample < SLOTS && length > 0; sample += GROUP) {
        const u32 bin = bins_at(p, (sample * (length / SLOTS + 1) + impel_group()) % length);
        if (impel_local_add32(&claims[hashed_slot(bin)], 1U) == 0)
            owners[hashed_slot(bin)] = bin;
    }
    impel_barrier();
}
