// The inside of the worker queues. It is under LOCK_WORKER, unless it is atomic or says otherwise.
#ifndef BACKENDS_DEFAULTS_WORKER_H
#define BACKENDS_DEFAULTS_WORKER_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

typedef struct queue queue;

typedef enum command_kind {
    COMMAND_RUN,
    COMMAND_WAIT,
    COMMAND_SIGNAL,
} command_kind;

typedef struct command {
    command_kind kind;
    bool is_in_event; // it is an event's `earlier`, and so has no memory of its own
    void (*function)(void *user);
    void *argument; // the function's, or the event
    uint64_t place; // a later command of the queue has a higher one
    struct command *next;
} command;

typedef struct event {
    command signal;
    command earlier; // room for one command ahead of `signal`, which saves a call an allocation
    _Atomic uint32_t references;
    bool complete;
    bool timed;
    struct timespec time; // if it is timed, and complete
    queue *source;        // completes it, and may be gone afterwards; NULL for a user's event
    queue *parked;
    bool unstarted; // `source` is left for the thread that waits for this event to run

    uint64_t searched; // the latest search for a deadlock that met it
    struct event *next_to_search;
} event;

// A wait by an operator or a callback. It holds up the queue that is running that code.
typedef struct inner_wait {
    event *goal;
    struct inner_wait *next;
} inner_wait;

typedef enum queue_state {
    QUEUE_IDLE,
    QUEUE_READY,
    QUEUE_RUNNING,
    QUEUE_PARKED,
} queue_state;

struct queue {
    command *first;
    command **end;
    queue_state state;
    bool released;
    bool awaited;            // the latest event's waiter will run it
    void *spare;             // the next event
    queue *next;             // among the ready ones, or those parked on one event
    inner_wait *inner_waits; // of its running command, which may have several threads

    // These belong to the thread that is adding a call, and need no lock.
    command *gathered; // not yet handed over to the list above
    command **gathered_end;
    uint64_t commands_added;

    uint64_t searched;         // as in an event
    const command *unsearched; // the first command that this search has not read
};

// Whether `goal` cannot complete until the command that `running` is running has returned.
bool event_needs_queue(event *goal, const queue *running);

#endif
