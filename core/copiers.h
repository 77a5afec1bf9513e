// Background threads that split large copies within host memory among them. They exist because one
// thread copies far more slowly than the link to a GPU does.
#ifndef CORE_COPIERS_H
#define CORE_COPIERS_H

#include <stdint.h>

// The progress of one copy, which can be reused for the next. All zeros is a finished copy. The
// fields are private to copiers.c.
typedef struct shared_copy {
    char *to;
    const char *from;
    uint64_t bytes;
    uint64_t claimed_bytes;
    uint64_t copied_bytes;
    struct shared_copy *next;
} shared_copy;

// Starts a copy in the background, and returns at once. The previous use of `copy` must be
// finished.
void copiers_start(shared_copy *copy, void *to, const void *from, uint64_t bytes);

// Works on the copy until it is done. So the copy completes even if no thread could be started.
void copiers_finish(shared_copy *copy);

// Completes every copy that has been started. This is for a lost device, which drops its callbacks,
// and with them their calls of copiers_finish.
void copiers_settle(void);

#endif
