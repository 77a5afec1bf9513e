// Threads that share large copies within host memory. One thread copies far more slowly than the
// link to a GPU does.
#ifndef CORE_COPIERS_H
#define CORE_COPIERS_H

#include <stdint.h>

// Holds one copy at a time. All zeros is a finished one. Only copiers.c looks inside.
typedef struct shared_copy {
    char *to;
    const char *from;
    uint64_t bytes;
    uint64_t claimed_bytes;
    uint64_t copied_bytes;
    struct shared_copy *next;
} shared_copy;

// Starts a copy in the background, and returns at once. The last one in `copy` must be finished.
void copiers_start(shared_copy *copy, void *to, const void *from, uint64_t bytes);

// Helps with the copy until it is done. So it also ends where no thread could be started.
void copiers_finish(shared_copy *copy);

// Waits until no thread is copying. A lost device drops its callbacks, and with them their calls
// of copiers_finish.
void copiers_settle(void);

#endif
