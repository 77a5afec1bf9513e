// The library's global locks and background threads. They are in one place so that the locks have
// one order, and so that a child of fork() can go on using the library.
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include <impel/status.h>
#include <pthread.h>
#include <stdbool.h>

// A thread that holds one of these locks may take only those that are listed after it. fork() takes
// them all, so that the child finds the state that they guard consistent.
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

// Starts a detached thread, and returns whether that worked. The thread blocks all signals except
// those that its own faults raise, such as SIGSEGV. Blocking those would end the process without
// running the program's handlers.
bool start_library_thread(void *(*run)(void *unused), const char *name);

// A number that goes up in the child of each fork(). An object stores it when it is made. If the
// stored number is older, the threads and drivers that the object relied on are gone.
uint32_t process_generation(void);

// Fails unless `made_in` is the current generation. `thing` names the object, such as "stream", for
// the message.
impel_status check_generation(const char *thing, uint32_t made_in);

#endif
