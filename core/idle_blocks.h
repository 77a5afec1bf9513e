// A shelf holds the idle blocks of one kind, pinned or not, of one device's pool. It finds a block
// in a time that does not grow with their number, and never calls the backend.
//
// A block on it is either free, or busy: queued work may still use it. Only the backend can tell
// when that ends, so the pool asks it about a few busy blocks at a time.
//
// Everything here needs LOCK_POOL, but for size_class and class_index.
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

// The most busy blocks that shelf_sample_busy gives.
#define SAMPLE_BLOCKS 32

typedef enum block_state {
    BLOCK_TAKEN,
    BLOCK_BUSY,
    BLOCK_FREE,
} block_state;

typedef struct pool_block {
    impel_device *device;
    void *handle;
    void *host; // of a pinned block; else NULL
    uint64_t bytes;
    bool freed;              // it is idle, or a graph will free it
    impel_event *busy_until; // or NULL
    uint64_t busy_order;     // the stream_order of that event, or 0
    atomic_bool captured;    // a user's native graph holds it

    // The rest is the pool's own.
    _Atomic uint32_t references; // one for its memory, and one for each thread that asks about it
    uint64_t needed_bytes;       // how much of it its latest taker asked for
    uint32_t class_index;        // of `bytes`
    block_state state;
    list_link by_age;   // among the free blocks, or the busy ones
    list_link by_size;  // if it is free
    hash_link by_order; // if it is busy, and has a `busy_order`
} pool_block;

// All zeros is an empty shelf.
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

// The size of a new block for `bytes`. There are sixteen sizes to each doubling, so a slowly
// growing request reuses blocks, and wastes under 7%.
uint64_t size_class(uint64_t bytes);

// Numbers those sizes, from 0 to below CLASS_COUNT.
uint32_t class_index(uint64_t bytes);

// Puts a taken block among the free ones if its work is known to be done, or else the busy ones.
void idle_add(idle_blocks *to, pool_block *block);
void idle_remove(idle_blocks *from, pool_block *block);

// Moves a busy block to the free ones if its work is known to be done, and says whether it did.
bool idle_update(idle_blocks *of, pool_block *block);

// Each gives the smallest block that has from `least` to `most` bytes, or NULL, and leaves it
// there.
pool_block *idle_find_free(idle_blocks *of, uint64_t least, uint64_t most);
pool_block *idle_find_busy(idle_blocks *of, uint64_t order, uint64_t least, uint64_t most);

// The one that has been free for longest, or NULL.
pool_block *idle_oldest_free(const idle_blocks *of);

// The size of all blocks that are busy in that stream_order.
uint64_t idle_busy_bytes(idle_blocks *of, uint64_t order);

// Gives every busy block if there are few, and returns their number. Otherwise half of the sample
// is the newest ones, and the other half goes round the rest, moving on with each call.
uint32_t idle_sample_busy(idle_blocks *of, pool_block *sample[SAMPLE_BLOCKS]);

#endif
