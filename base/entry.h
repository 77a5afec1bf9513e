// Two things change for a thread while it is inside the library.
//
// It computes in the default floating-point mode, so that a call gives the same answer whatever
// mode the program has set. Threads that it or a driver starts meanwhile inherit that mode. And it
// cannot be cancelled, since that would leave locks held, and queued work using a stack that is
// gone.
//
// So each public function enters the library if it may compute with floats, call a backend, log or
// wait. Entries nest, and leaving the outermost restores the caller's state.
#ifndef BASE_ENTRY_H
#define BASE_ENTRY_H

#include "base/process.h"

void library_enter(void);
void library_leave(void);

// library_enter for a function that only waits. The thread can be cancelled here, and later in
// library_wait.
void library_enter_to_wait(void);

// Like lock_wait, but a thread that entered by library_enter_to_wait may be cancelled while it
// waits. It then releases the lock, and leaves the library.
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

// A thread's state while it is inside the library.
typedef struct library_visit {
    uint32_t depth;   // how many entries are nested
    int cancel_state; // the caller's
    bool only_waits;  // the outermost entry was library_enter_to_wait
} library_visit;

// Call these before and after a hook. A hook is the caller's own code, so it runs in the caller's
// floating-point mode, and may change that mode. The thread still cannot be cancelled.
library_visit library_pause(void);
void library_resume(library_visit paused);

#endif
