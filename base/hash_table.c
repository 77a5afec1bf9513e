// A hash table with a chain in each bucket.
#include "base/hash_table.h"

#include <stdlib.h>

static uint64_t bucket_count(const hash_table *table)
{
    return (uint64_t)HASH_TABLE_FIRST_BUCKETS << table->doublings;
}

static hash_link **buckets_of(hash_table *table)
{
    return table->grown_buckets ? table->grown_buckets : table->first_buckets;
}

// The multiplication spreads hashes that differ in few bits, such as serial numbers.
static hash_link **bucket_for(hash_table *table, uint64_t hash)
{
    const uint64_t mixed = hash * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    return &buckets_of(table)[mixed & (bucket_count(table) - 1)];
}

static void push(hash_table *table, hash_link *added)
{
    hash_link **const bucket = bucket_for(table, added->hash);
    added->next = *bucket;
    *bucket = added;
}

static void grow(hash_table *table)
{
    const uint64_t old_count = bucket_count(table);
    hash_link **const old = buckets_of(table);
    // This avoids host_allocate, because a failure here is not an error, and must not overwrite the
    // thread's error message.
    hash_link **const grown = calloc(2 * old_count, sizeof(hash_link *));
    if (!grown)
        return;
    table->grown_buckets = grown;
    table->doublings++;
    for (uint64_t i = 0; i < old_count; i++) {
        for (hash_link *each = old[i], *next = NULL; each; each = next) {
            next = each->next;
            push(table, each);
        }
    }
    if (old != table->first_buckets)
        free(old);
}

void hash_table_add(hash_table *table, hash_link *added, uint64_t hash)
{
    if (++table->count > bucket_count(table))
        grow(table);
    added->hash = hash;
    push(table, added);
}

void hash_table_remove(hash_table *table, const hash_link *removed)
{
    hash_link **place = bucket_for(table, removed->hash);
    while (*place != removed)
        place = &(*place)->next;
    *place = removed->next;
    table->count--;
}

static hash_link *find_from(hash_link *link, uint64_t hash)
{
    while (link && link->hash != hash)
        link = link->next;
    return link;
}

hash_link *hash_table_first(hash_table *table, uint64_t hash)
{
    return find_from(*bucket_for(table, hash), hash);
}

hash_link *hash_table_next(const hash_link *after)
{
    return find_from(after->next, after->hash);
}
