// Runs a user's work-group kernel.

// Local memory for the kernel's group arrays, aligned for any element type.
typedef struct {
    u64 words[ARRAY_BYTES / sizeof(u64) + 1];
} __attribute__((aligned(ARRAY_ALIGNMENT))) group_arrays;

KERNEL(run_groups)
{
    SHARED(group_arrays, arrays);
    PARAMS(p);
    run_group(p, (IMPEL_LOCAL u8 *)arrays, impel_group());
    end_tile();
}
