// Asks the C library, the kernel, the pool and nvidia-smi.
#include "footprint.h"

#include <impel/impel.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// The second number of the line that starts with `first`, or of any line if that is 0.
static uint64_t second_number(FILE *lines, uint64_t first)
{
    uint64_t found = 0;
    for (char line[256]; lines && fgets(line, sizeof line, lines);) {
        char *rest = NULL;
        if (strtoul(line, &rest, 10) == first || first == 0)
            found = strtoul(rest + 1, NULL, 10);
    }
    return found;
}

static uint64_t resident_kib(void)
{
    FILE *lines = fopen("/proc/self/statm", "re");
    const uint64_t pages = second_number(lines, 0);
    if (lines)
        fclose(lines);
    return pages * (uint64_t)getpagesize() >> 10;
}

static uint64_t card_kib(void)
{
    // NOLINTNEXTLINE(cert-env33-c): a fixed command, in a test
    FILE *lines = popen("nvidia-smi --query-compute-apps=pid,used_memory "
                        "--format=csv,noheader,nounits 2>/dev/null",
                        "re");
    const uint64_t mib = second_number(lines, (uint64_t)getpid());
    if (lines)
        pclose(lines);
    return mib << 10;
}

footprint footprint_now(void)
{
    malloc_trim(0);
    const struct mallinfo2 heap = mallinfo2();
    return (footprint){{
        [MEASURE_HEAP] = (heap.uordblks + heap.hblkhd) >> 10,
        [MEASURE_RESIDENT] = resident_kib(),
        [MEASURE_POOL] = impel_device_counter(NULL, IMPEL_COUNTER_POOL_BYTES) >> 10,
        [MEASURE_CARD] = card_kib(),
    }};
}

bool footprint_is_flat(footprint before, footprint after)
{
    // A card is charged in pages of 2 MiB.
    static const struct {
        const char *name;
        uint64_t noise_kib;
    } measures[MEASURE_COUNT] = {{"heap", 1024}, {"resident", 8192}, {"pool", 64}, {"card", 4096}};
    bool is_flat = true;
    for (measure each = 0; each < MEASURE_COUNT; each++) {
        if (each != MEASURE_CARD || before.kib[each] > 0)
            printf("%-8s from %8lu to %8lu KiB\n", measures[each].name, before.kib[each],
                   after.kib[each]);
        else if (impel_device_describe(NULL)->kind < IMPEL_DEVICE_CPU)
            puts("skipped: the card's memory, since nvidia-smi does not list this process");
        is_flat &= after.kib[each] <= before.kib[each] + measures[each].noise_kib;
    }
    return is_flat;
}
