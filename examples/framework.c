// A small framework that has its own active stream and memory manager, and lends both to Impel.
// One policy then serves every call, whichever stream is active.
#include "common/example.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    LANES = 2,
    COUNT = 100000,
};

// A stream with its own slab of memory. Work on one stream runs in order, so each call can have the
// slab as soon as the call before is queued.
typedef struct lane {
    impel_stream *stream;
    impel_range slab;
    uint32_t loans;
    uint32_t returns;
} lane;

typedef struct framework {
    lane lanes[LANES];
    lane *active;
} framework;

static impel_stream *active_stream(void *user)
{
    const framework *f = user;
    return f->active->stream;
}

static impel_status lend(void *user, impel_stream *stream, uint64_t bytes, impel_block *block)
{
    lane *active = ((framework *)user)->active;
    if (bytes > active->slab.count) {
        const impel_policy on_stream = impel_par_nosync(.stream = stream);
        IMPEL_TRY(impel_free(&on_stream, active->slab));
        active->slab = impel_alloc(&on_stream, uint8_t, bytes);
    }
    active->loans++;
    return impel_range_native(active->slab, block);
}

// A manager that moved blocks between streams would keep this one until `done` completes.
static void take_back(void *user, impel_stream *stream, impel_event *done, impel_block block)
{
    (void)stream, (void)done, (void)block;
    ((framework *)user)->active->returns++;
}

IMPEL_MAP(random_key, uint32_t, (uint64_t, i), { return scramble(i); });

// Knows nothing of the framework.
static void queue_median(const impel_policy *policy, uint64_t first, uint32_t *median)
{
    const impel_range keys = impel_alloc(policy, uint32_t, COUNT);
    check(impel_transform(policy, impel_counting(uint64_t, first, COUNT), keys, random_key));
    check(impel_sort(policy, keys, IMPEL_LESS));
    check(impel_copy(policy, impel_slice(keys, COUNT / 2, 1), impel_result(median)));
    check(impel_free(policy, keys));
}

int main(void)
{
    framework f = {0};
    const impel_hooks hooks = {
        .user = &f,
        .get_stream = active_stream,
        .get_temporary = lend,
        .return_temporary = take_back,
    };
    const impel_policy policy = impel_par_nosync(.hooks = &hooks);

    uint32_t medians[LANES] = {0};
    for (uint64_t i = 0; i < LANES; i++) {
        f.active = &f.lanes[i];
        check(impel_stream_create(NULL, IMPEL_IN_ORDER, &f.active->stream));
        queue_median(&policy, i * COUNT, &medians[i]);
    }

    for (uint32_t i = 0; i < LANES; i++) {
        const lane *l = &f.lanes[i];
        check(impel_stream_sync(l->stream));
        printf("stream %u: median %u; %u loans, %u returned, from a slab of %" PRIu64 " bytes\n", i,
               medians[i], l->loans, l->returns, l->slab.count);
        check(impel_free(NULL, l->slab));
        impel_stream_release(l->stream);
    }
    return finish_output();
}
