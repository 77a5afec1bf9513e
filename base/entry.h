// What changes for a thread while it is inside the library.
//
// It computes in the default floating-point mode, so that a call gives the same answer whatever the
// program has set. Threads that it starts, a driver's too, inherit that mode. And it cannot be
// cancelled, which would leave locks held, and queued work using a stack that is gone.
//
// So each public function enters the library if it may compute with floats, call a backend, log or
// wait. Entries nest, and the outermost restores what it found.
#ifndef BASE_ENTRY_H
#define BASE_ENTRY_H

#include "base/process.h"

void library_enter(void);
void library_leave(void);

// The same for a function that only waits. It is a cancellation point, here and in library_wait.
void library_enter_to_wait(void);

// lock_wait, but a thread that came by library_enter_to_wait may be cancelled in it. The thread
// then lets go of the lock, and leaves the library.
void library_wait(lock_name name, pthread_cond_t *condition);

static inline void library_leave_scope(const bool *entered)
{
    (void)entered;
    library_leave();
}

// Enters the library until the end of the block.
#define LIBRARY_SCOPE()                                                        \
    __attribute__((cleanup(library_leave_scope), unused)) const bool entered = \
        (library_enter(), true)

typedef struct library_visit {
    uint32_t depth;
    int cancel_state; // the caller's
    bool only_waits;
} library_visit;

// These go around a hook, which is the caller's own code: it runs in the caller's floating-point
// mode, and may change that. It still cannot be cancelled.
library_visit library_pause(void);
void library_resume(library_visit paused);

#endif
