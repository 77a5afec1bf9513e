// The folder that holds the disk cache's files. disk_cache.c knows what is in them.
#ifndef KERNELS_CACHE_FOLDER_H
#define KERNELS_CACHE_FOLDER_H

#include <dirent.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME_BYTES 64

// Only files with this in their name are listed, and removed to make room.
#define KERNEL_MARKER ".impel-kernel"

typedef struct kernel_file {
    int64_t used; // in milliseconds
    uint64_t bytes;
    char name[NAME_BYTES];
} kernel_file;

// Entries are code that will be run, so no other user may be able to write them.
static inline bool is_private(const struct stat *status)
{
    return status->st_uid == geteuid() && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

// Returns the folder's descriptor, or -1 if the cache is off or cannot be used.
int cache_folder_open(bool create);

// Returns a listing for closedir, or NULL. The descriptor stays the caller's.
DIR *cache_folder_list(int folder);
bool cache_folder_next(DIR *listing, kernel_file *found);

// Counts a write of `bytes`, and removes the least recently used kernels when that is due.
void cache_folder_count_write(int folder, uint64_t bytes);

#endif
