// Saves the caller's floating-point mode and cancellation state, and restores them.
#include "base/entry.h"

#include "base/float_mode.h"

typedef struct thread_state {
    library_visit visit;
    float_mode callers_mode;
} thread_state;

static _Thread_local thread_state thread;

// In a shared library, each use of a thread-local variable may cost a function call. The empty asm
// hides where the address came from, so that the compiler keeps it instead of looking it up again.
static thread_state *this_thread(void)
{
    thread_state *state = &thread;
    __asm__("" : "+r"(state));
    return state;
}

void library_enter(void)
{
    thread_state *const own = this_thread();
    if (own->visit.depth++ > 0)
        return;
    own->visit.only_waits = false;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &own->visit.cancel_state);
    float_mode_use_default(&own->callers_mode);
}

void library_leave(void)
{
    thread_state *const own = this_thread();
    if (--own->visit.depth > 0)
        return;
    float_mode_restore(&own->callers_mode);
    pthread_setcancelstate(own->visit.cancel_state, NULL);
}

void library_enter_to_wait(void)
{
    pthread_testcancel();
    library_enter();
    thread_state *const own = this_thread();
    own->visit.only_waits |= own->visit.depth == 1;
}

static void abandon_wait(void *name)
{
    unlock(*(const lock_name *)name);
    library_leave();
}

void library_wait(lock_name name, pthread_cond_t *condition)
{
    if (!thread.visit.only_waits || thread.visit.depth > 1) {
        lock_wait(name, condition);
        return;
    }
    pthread_cleanup_push(abandon_wait, &name);
    pthread_setcancelstate(thread.visit.cancel_state, NULL);
    lock_wait(name, condition);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    pthread_cleanup_pop(false);
}

library_visit library_pause(void)
{
    thread_state *const own = this_thread();
    const library_visit paused = own->visit;
    own->visit.depth = 0;
    float_mode_restore(&own->callers_mode);
    return paused;
}

void library_resume(library_visit paused)
{
    thread_state *const own = this_thread();
    own->visit = paused;
    float_mode_use_default(&own->callers_mode);
}
