// An intrusive hash table that grows with its contents. Each member contains its own link, so
// adding one cannot fail: without the memory to grow, the table only gets slower. The caller does
// any locking.
#ifndef BASE_HASH_TABLE_H
#define BASE_HASH_TABLE_H

#include "base/list.h"
#include <stdint.h>

#define HASH_TABLE_FIRST_BUCKETS 64

typedef struct hash_link {
    uint64_t hash;
    struct hash_link *next;
} hash_link;

// All zeros is an empty table.
typedef struct hash_table {
    uint64_t count;
    uint32_t doublings;
    hash_link **grown_buckets; // NULL until the table outgrows `first_buckets`
    hash_link *first_buckets[HASH_TABLE_FIRST_BUCKETS];
} hash_table;

void hash_table_add(hash_table *table, hash_link *added, uint64_t hash);
void hash_table_remove(hash_table *table, const hash_link *removed);

// These iterate over the members that have the given hash, and return NULL after the last.
hash_link *hash_table_first(hash_table *table, uint64_t hash);
hash_link *hash_table_next(const hash_link *after);

#endif
