// Wraps the C library's allocator.
#include "base/allocate.h"

#include "base/report.h"
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define CACHE_LINE_BYTES 64
#define HUGE_PAGE_BYTES ((size_t)2 << 20)

void *host_allocate(size_t bytes)
{
    void *const memory = calloc(1, bytes ? bytes : 1);
    if (!memory)
        fail(IMPEL_ERROR_OUT_OF_MEMORY, "no host memory for %zu bytes", bytes);
    return memory;
}

impel_status host_allocate_array(uint64_t bytes, void **memory)
{
    const bool huge = bytes >= HUGE_PAGE_BYTES;
    if (posix_memalign(memory, huge ? HUGE_PAGE_BYTES : CACHE_LINE_BYTES, bytes) != 0)
        return fail(IMPEL_ERROR_OUT_OF_MEMORY, "no host memory for %lu bytes", bytes);
    // Ask for huge pages, because passes that scatter over a large array are limited by TLB misses.
    if (huge)
        (void)madvise(*memory, bytes, MADV_HUGEPAGE);
    return IMPEL_OK;
}

char *host_copy_text(const char *text)
{
    const size_t bytes = strlen(text) + 1;
    char *const copy = host_allocate(bytes);
    return copy ? memcpy(copy, text, bytes) : NULL;
}

void host_release(void *memory)
{
    free(memory);
}
