// The copier threads. They start on first use, and take pieces of the oldest unfinished copy until
// none is left.
#include "core/copiers.h"

#include "base/arithmetic.h"
#include "base/process.h"
#include "base/quota.h"
#include <string.h>

// A server's core copies only 4 to 5 GB/s, so it takes about this many to fill a PCIe 5 link.
#define MAX_COPIERS 14

// A thread takes this much of a copy at a time.
#define PIECE_BYTES ((uint64_t)256 << 10)

// Guarded by LOCK_COPIERS.
static struct {
    uint32_t generation;
    bool started;
    shared_copy *open; // copies with pieces that nobody has claimed, the oldest first
    uint32_t busy_threads;
    pthread_cond_t has_work;
    pthread_cond_t progress;
} copiers = {.has_work = PTHREAD_COND_INITIALIZER, .progress = PTHREAD_COND_INITIALIZER};

// Takes the lock. A child of fork() has none of its parent's threads, and starts afresh.
static void enter(void)
{
    lock(LOCK_COPIERS);
    if (copiers.generation == process_generation())
        return;
    copiers.generation = process_generation();
    copiers.started = false;
    copiers.open = NULL;
    copiers.busy_threads = 0;
    pthread_cond_init(&copiers.has_work, NULL);
    pthread_cond_init(&copiers.progress, NULL);
}

// The link that points to an open copy. For NULL, that is the end of the list.
static shared_copy **link_to(const shared_copy *copy)
{
    shared_copy **link = &copiers.open;
    while (*link != copy)
        link = &(*link)->next;
    return link;
}

// Spreads pieces that are claimed one after another far apart. If the target is new memory, the
// threads would otherwise all fault on the same huge page, and wait while it is cleared.
static uint64_t next_piece_start(const shared_copy *copy)
{
    const uint64_t claimed = copy->claimed_bytes / PIECE_BYTES;
    const uint64_t stripe = copy->bytes / PIECE_BYTES / MAX_COPIERS;
    if (claimed >= stripe * MAX_COPIERS)
        return copy->claimed_bytes;
    return (claimed % MAX_COPIERS * stripe + claimed / MAX_COPIERS) * PIECE_BYTES;
}

// The caller holds the lock, which is released during the memcpy.
static void copy_piece(shared_copy *copy)
{
    const uint64_t start = next_piece_start(copy);
    char *const to = copy->to + start;
    const char *const from = copy->from + start;
    const uint64_t bytes = min_u64(PIECE_BYTES, copy->bytes - start);
    copy->claimed_bytes += bytes;
    if (copy->claimed_bytes == copy->bytes)
        *link_to(copy) = copy->next;
    copiers.busy_threads++;
    unlock(LOCK_COPIERS);
    memcpy(to, from, bytes);
    lock(LOCK_COPIERS);
    copiers.busy_threads--;
    copy->copied_bytes += bytes;
    if (copy->copied_bytes == copy->bytes)
        pthread_cond_broadcast(&copiers.progress);
}

static void *serve(void *unused)
{
    lock(LOCK_COPIERS);
    for (;;) {
        while (!copiers.open)
            lock_wait(LOCK_COPIERS, &copiers.has_work);
        copy_piece(copiers.open);
    }
    return unused;
}

static void start_threads(void)
{
    const uint64_t wanted = min_u64(MAX_COPIERS, quota_processors());
    uint64_t count = 0;
    while (count < wanted && start_library_thread(serve, "impel-copy"))
        count++;
    copiers.started = count > 0;
}

void copiers_start(shared_copy *copy, void *to, const void *from, uint64_t bytes)
{
    enter();
    if (!copiers.started)
        start_threads();
    *copy = (shared_copy){.to = to, .from = from, .bytes = bytes};
    *link_to(NULL) = copy;
    unlock(LOCK_COPIERS);
    pthread_cond_broadcast(&copiers.has_work);
}

void copiers_finish(shared_copy *copy)
{
    enter();
    while (copy->copied_bytes < copy->bytes) {
        if (copy->claimed_bytes < copy->bytes)
            copy_piece(copy);
        else
            lock_wait(LOCK_COPIERS, &copiers.progress);
    }
    unlock(LOCK_COPIERS);
}

void copiers_settle(void)
{
    enter();
    while (copiers.open)
        copy_piece(copiers.open);
    while (copiers.busy_threads > 0)
        lock_wait(LOCK_COPIERS, &copiers.progress);
    unlock(LOCK_COPIERS);
}
