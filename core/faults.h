// Where a stream's queued work leaves word of a failure, for the next sync to report.
#ifndef CORE_FAULTS_H
#define CORE_FAULTS_H

#include "core/device.h"

typedef struct faults faults;

impel_status faults_create(impel_device *device, faults **created);
faults *faults_keep(faults *kept);
void faults_drop(faults *dropped); // ignores NULL

// Says after which event the stream's work can no longer write the word, and takes that event.
void faults_retire(faults *retired, impel_event *after);

impel_memory faults_word(const faults *of);

// Counts the calls queued so far that may write the word, this one too if `may_fault`. Reading the
// word can cost a trip to the device, and is skipped once a ticket has been collected.
uint64_t faults_ticket(faults *of, bool may_fault);

// That trip takes less time if it is queued before the wait. The first of these queues it, if it
// will be needed, and says whether it did. If so, call the second once the queue has got that far.
bool faults_fetch(faults *of, uint64_t ticket, void *queue);
void faults_use_fetched(faults *of, uint64_t ticket);

// Keeps a failure of work that ran on a worker thread, with that thread's message.
void faults_defer(faults *of, impel_status status);

// Reports a failure once. The calls up to `ticket` are complete; 0 makes no such claim.
impel_status faults_collect(faults *of, uint64_t ticket);

#endif
