// The blocks of a pool that nobody has taken, indexed so that finding one does not get slower as
// their number grows. Each device has one set for pinned memory and one for device memory. Nothing
// here calls the backend.
//
// An idle block is either free, or busy, which means that queued work may still use it. Only the
// backend can tell when that work ends, so the pool asks it about a few busy blocks at a time.
//
// The caller holds LOCK_POOL for every function here except size_class and class_index.
#ifndef CORE_IDLE_BLOCKS_H
#define CORE_IDLE_BLOCKS_H

#include "base/hash_table.h"
#include <impel/backend.h>
#include <stdatomic.h>

#define SMALLEST_BLOCK_LOG 12
#define LARGEST_BLOCK_LOG 56
#define SMALLEST_BLOCK (UINT64_C(1) << SMALLEST_BLOCK_LOG)
#define LARGEST_BLOCK (UINT64_C(1) << LARGEST_BLOCK_LOG)
#define CLASSES_PER_DOUBLING 16
#define CLASS_COUNT ((LARGEST_BLOCK_LOG - SMALLEST_BLOCK_LOG) * CLASSES_PER_DOUBLING + 1)

// The most busy blocks that idle_sample_busy gives.
#define SAMPLE_BLOCKS 32

typedef enum block_state {
    BLOCK_TAKEN,
    BLOCK_BUSY,
    BLOCK_FREE,
} block_state;

typedef struct pool_block {
    impel_device *device;
    void *handle;
    void *host; // the address of a pinned block; else NULL
    uint64_t bytes;
    bool freed;              // it is idle, or a graph will free it; detects a double free
    impel_event *busy_until; // or NULL
    uint64_t busy_order;     // the stream_order of that event, or 0
    atomic_bool captured;    // a user's native graph holds it

    // The remaining fields are private to the pool.
    _Atomic uint32_t references; // one for its memory, and one for each thread that polls it
    uint64_t needed_bytes;       // how much of it its latest taker asked for
    uint32_t class_index;        // of `bytes`
    block_state state;
    list_link by_age;   // among the free blocks, or the busy ones
    list_link by_size;  // if it is free
    hash_link by_order; // if it is busy, and has a `busy_order`
} pool_block;

// All zeros is an empty set.
typedef struct idle_blocks {
    uint64_t free_bytes;
    linked_list free;
    linked_list free_by_size[CLASS_COUNT];

    uint64_t busy_bytes;
    uint64_t busy_count;
    linked_list busy;
    list_link *next_sampled; // NULL stands for the oldest
    hash_table busy_by_order;
} idle_blocks;

// The size of a new block for a request of `bytes`. There are up to sixteen sizes between one power
// of two and the next, so a slowly growing request reuses blocks, and a large one wastes under 7%.
uint64_t size_class(uint64_t bytes);

// The index of the size class of `bytes`, which is below CLASS_COUNT.
uint32_t class_index(uint64_t bytes);

// Adds a block that was taken. It counts as free if its work is known to be done, or else as busy.
void idle_add(idle_blocks *to, pool_block *block);
void idle_remove(idle_blocks *from, pool_block *block);

// Moves a busy block to the free ones if its work is known to be done, and says whether it did.
bool idle_update(idle_blocks *of, pool_block *block);

// These find the smallest block that has from `least` to `most` bytes, without removing it. They
// return NULL if there is none.
pool_block *idle_find_free(idle_blocks *of, uint64_t least, uint64_t most);
pool_block *idle_find_busy(idle_blocks *of, uint64_t order, uint64_t least, uint64_t most);

// The block that has been free for longest, or NULL.
pool_block *idle_oldest_free(const idle_blocks *of);

// The size of all blocks that are busy in that stream_order.
uint64_t idle_busy_bytes(idle_blocks *of, uint64_t order);

// Chooses busy blocks to poll, and returns how many it chose. If there are few, it chooses all.
// Otherwise half of the sample is the newest blocks, and the other half moves through the list
// round-robin, from one call to the next.
uint32_t idle_sample_busy(idle_blocks *of, pool_block *sample[SAMPLE_BLOCKS]);

#endif
