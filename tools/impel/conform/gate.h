// A gate is an event that holds work back until a case opens it.
#ifndef CONFORM_GATE_H
#define CONFORM_GATE_H

#include "trial.h"

#include <pthread.h>
#include <semaphore.h>

typedef struct gate {
    impel_event *event; // NULL unless it is shut
    pthread_t watchdog;
    sem_t opening;
    bool forced;
} gate;

// If the gate stays shut for too long, a watchdog opens it, so a call that blocks fails its case
// and does not hang.
bool gate_shut(trial *t, gate *shut);

// The same, with all later work on `stream` behind the gate. NULL is the default stream.
bool gate_stream(trial *t, gate *shut, impel_stream *stream);

// Fails the trial if the watchdog got there first. A gate that is not shut is ignored.
void gate_open(trial *t, gate *opened);

#endif
