// Queued work can fail after its call has returned. Each stream has a `faults`, which holds such a
// failure until the next sync or wait reports it.
//
// A kernel reports a fault, such as an index out of bounds, by writing an impel_fault to the
// stream's fault word. A worker thread reports an error with faults_defer.
#ifndef CORE_FAULTS_H
#define CORE_FAULTS_H

#include "core/device.h"

typedef struct faults faults;

impel_status faults_create(impel_device *device, faults **created);
faults *faults_keep(faults *kept);
void faults_drop(faults *dropped); // ignores NULL

// For a stream that is being released. After the event `after`, its work can no longer write the
// fault word, so the word can be reused. Takes over the caller's reference to the event.
void faults_retire(faults *retired, impel_event *after);

impel_memory faults_word(const faults *of);

// Returns a ticket: the number of calls so far that may write the fault word, including this one if
// `may_fault`. Reading the word can need a copy from the device, and tickets let faults_collect
// skip that if the word has already been read since those calls ended.
uint64_t faults_ticket(faults *of, bool may_fault);

// That copy takes less time if it is queued before the host waits. faults_fetch queues it if it
// will be needed, and returns whether it did. If so, call faults_use_fetched once the copy is
// complete.
bool faults_fetch(faults *of, uint64_t ticket, void *queue);
void faults_use_fetched(faults *of, uint64_t ticket);

// Stores a failure of work that ran on a worker thread, with that thread's error message.
void faults_defer(faults *of, impel_status status);

// Returns a stored failure, if there is one, and clears it. The caller promises that the calls up
// to `ticket` are complete; a ticket of 0 promises nothing.
impel_status faults_collect(faults *of, uint64_t ticket);

#endif
