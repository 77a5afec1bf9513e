// Indexes a pool's idle blocks three ways: by age, to release the oldest first; by size, to serve a
// request; and by the stream that last used them, which can reuse them while they are busy.
#include "core/idle_blocks.h"

#include "base/arithmetic.h"
#include "core/event.h"

static uint32_t floor_log2(uint64_t number)
{
    return 63 - (uint32_t)__builtin_clzl(number);
}

uint64_t size_class(uint64_t bytes)
{
    if (bytes <= SMALLEST_BLOCK)
        return SMALLEST_BLOCK;
    const uint64_t power = UINT64_C(1) << floor_log2(bytes);
    const uint64_t spacing = max_u64(power / CLASSES_PER_DOUBLING, SMALLEST_BLOCK);
    return (bytes + spacing - 1) & ~(spacing - 1);
}

uint32_t class_index(uint64_t bytes)
{
    if (bytes <= SMALLEST_BLOCK)
        return 0;
    const uint64_t size = size_class(min_u64(bytes, LARGEST_BLOCK));
    const uint32_t doublings = floor_log2(size);
    const uint32_t sixteenths = (uint32_t)(size * CLASSES_PER_DOUBLING >> doublings);
    return (doublings - SMALLEST_BLOCK_LOG) * CLASSES_PER_DOUBLING + sixteenths -
           CLASSES_PER_DOUBLING;
}

static uint64_t class_bytes(uint32_t index)
{
    const uint64_t power = SMALLEST_BLOCK << index / CLASSES_PER_DOUBLING;
    return power + power / CLASSES_PER_DOUBLING * (index % CLASSES_PER_DOUBLING);
}

static bool is_known_free(const pool_block *block)
{
    return !block->captured && (!block->busy_until || block->busy_until->complete);
}

void idle_add(idle_blocks *to, pool_block *block)
{
    if (is_known_free(block)) {
        block->state = BLOCK_FREE;
        to->free_bytes += block->bytes;
        list_add(&to->free, &block->by_age);
        list_add(&to->free_by_size[block->class_index], &block->by_size);
        return;
    }
    block->state = BLOCK_BUSY;
    to->busy_bytes += block->bytes;
    to->busy_count++;
    list_add(&to->busy, &block->by_age);
    if (block->busy_order)
        hash_table_add(&to->busy_by_order, &block->by_order, block->busy_order);
}

void idle_remove(idle_blocks *from, pool_block *block)
{
    if (block->state == BLOCK_FREE) {
        from->free_bytes -= block->bytes;
        list_remove(&from->free, &block->by_age);
        list_remove(&from->free_by_size[block->class_index], &block->by_size);
    } else {
        from->busy_bytes -= block->bytes;
        from->busy_count--;
        if (from->next_sampled == &block->by_age)
            from->next_sampled = block->by_age.newer;
        list_remove(&from->busy, &block->by_age);
        if (block->busy_order)
            hash_table_remove(&from->busy_by_order, &block->by_order);
    }
    block->state = BLOCK_TAKEN;
}

bool idle_update(idle_blocks *of, pool_block *block)
{
    if (block->state != BLOCK_BUSY || !is_known_free(block))
        return false;
    idle_remove(of, block);
    idle_add(of, block);
    return true;
}

// A block that was allocated when memory was short may be smaller than the rest of its class.
pool_block *idle_find_free(idle_blocks *of, uint64_t least, uint64_t most)
{
    most = min_u64(most, 2 * of->free_bytes); // no class above that can have a block
    for (uint32_t index = class_index(least); index < CLASS_COUNT && class_bytes(index) <= most;
         index++) {
        for (list_link *each = of->free_by_size[index].newest; each; each = each->older) {
            pool_block *const block = CONTAINER_OF(each, pool_block, by_size);
            if (block->bytes >= least)
                return block;
        }
    }
    return NULL;
}

// A linear search is enough: one stream_order has few busy blocks, since each of its calls reuses
// those of the calls before.
pool_block *idle_find_busy(idle_blocks *of, uint64_t order, uint64_t least, uint64_t most)
{
    pool_block *best = NULL;
    for (hash_link *each = hash_table_first(&of->busy_by_order, order); each;
         each = hash_table_next(each)) {
        pool_block *const block = CONTAINER_OF(each, pool_block, by_order);
        if (block->bytes >= least && block->bytes <= (best ? best->bytes : most))
            best = block;
    }
    return best;
}

pool_block *idle_oldest_free(const idle_blocks *of)
{
    return of->free.oldest ? CONTAINER_OF(of->free.oldest, pool_block, by_age) : NULL;
}

uint64_t idle_busy_bytes(idle_blocks *of, uint64_t order)
{
    uint64_t bytes = 0;
    for (hash_link *each = hash_table_first(&of->busy_by_order, order); each;
         each = hash_table_next(each))
        bytes += CONTAINER_OF(each, pool_block, by_order)->bytes;
    return bytes;
}

uint32_t idle_sample_busy(idle_blocks *of, pool_block *sample[SAMPLE_BLOCKS])
{
    const uint32_t count = (uint32_t)min_u64(of->busy_count, SAMPLE_BLOCKS);
    const uint32_t in_turn = of->busy_count > SAMPLE_BLOCKS ? SAMPLE_BLOCKS / 2 : 0;
    for (uint32_t i = 0; i < in_turn; i++) {
        list_link *const next = of->next_sampled ? of->next_sampled : of->busy.oldest;
        sample[i] = CONTAINER_OF(next, pool_block, by_age);
        of->next_sampled = next->newer;
    }
    // Oldest first, so that blocks keep their order when they become free.
    list_link *newest = of->busy.newest;
    for (uint32_t i = count; i > in_turn; i--, newest = newest->older)
        sample[i - 1] = CONTAINER_OF(newest, pool_block, by_age);
    return count;
}
