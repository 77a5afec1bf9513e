// The library's global locks and threads, and what fork() does to them.
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include <impel/status.h>
#include <pthread.h>
#include <stdbool.h>

// A thread that holds one may take only those after it. fork() takes all, so that a child finds
// the state behind them whole.
typedef enum lock_name {
    LOCK_REGISTRY,
    LOCK_KERNELS,
    LOCK_CANONICAL,
    LOCK_POOL,
    LOCK_FAULTS,
    LOCK_WORKER,
    LOCK_COPIERS,
    LOCK_LOG,
    LOCK_COUNT,
} lock_name;

void lock(lock_name name);
void unlock(lock_name name);
void lock_wait(lock_name name, pthread_cond_t *condition);

// Starts a thread that is never joined. The program's signals do not go to it, but for those that
// its own faults raise, which would otherwise end the process past the program's handlers.
bool start_library_thread(void *(*run)(void *unused), const char *name);

// Goes up in the child of each fork(). Threads and drivers of an older generation are gone.
uint32_t process_generation(void);

// Fails unless a `thing`, such as "stream", that was made in `made_in` is of this process.
impel_status check_generation(const char *thing, uint32_t made_in);

#endif
