// Allocates huge buffers where they fit, and reads them back a piece at a time.
#include "huge.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    PIECE = 64 << 20
};

bool huge_check_status(trial *t, impel_status status)
{
    if (status == IMPEL_ERROR_OUT_OF_MEMORY)
        trial_skip(t, "%s", impel_error());
    return trial_check(t, status);
}

// Linux grants more host memory than it has, so a successful allocation alone proves nothing.
bool huge_allocate(trial *t, uint64_t count, uint64_t needed, impel_range *bytes)
{
    const uint64_t memory = impel_device_describe(NULL)->memory_bytes;
    if (needed > memory / 2)
        trial_skip(t, "needs %" PRIu64 " MiB, over half of the device's %" PRIu64, needed >> 20,
                   memory >> 20);
    if (!trial_ok(t))
        return false;
    *bytes = impel_alloc(NULL, uint8_t, count);
    return huge_check_status(t, impel_check(*bytes));
}

void huge_free(trial *t, impel_range bytes)
{
    trial_check(t, impel_free(NULL, bytes));
    trial_check(t, impel_stream_sync(NULL));
    trial_check(t, impel_pool_trim(NULL));
}

void huge_check(trial *t, impel_range bytes, uint8_t (*right)(uint64_t index))
{
    uint8_t *piece = allocate(PIECE, 1);
    for (uint64_t begin = 0; begin < bytes.count && trial_ok(t); begin += PIECE) {
        const uint64_t count = smaller(PIECE, bytes.count - begin);
        trial_check(t,
                    impel_copy(NULL, impel_slice(bytes, begin, count), impel_host(piece, count)));
        uint64_t i = 0;
        while (i < count && piece[i] == right(begin + i))
            i++;
        if (i < count)
            trial_fail(t, "element %" PRIu64 " is %d, and should be %d", begin + i, piece[i],
                       right(begin + i));
    }
    free(piece);
}
