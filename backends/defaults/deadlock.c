// Finds out whether an operator or a callback is about to wait for itself.
//
// An event needs the command that its queue is running, all that this command is waiting for, and
// every event that the queue is to wait for first. The search follows those, and reads each command
// at most once.
#include "backends/defaults/worker.h"

#include <stddef.h>

typedef struct search {
    uint64_t number;
    event *pending;
} search;

static void add(search *current, event *needed)
{
    if (needed->complete || !needed->source || needed->searched == current->number)
        return;
    needed->searched = current->number;
    needed->next_to_search = current->pending;
    current->pending = needed;
}

// Adds what `source` is waiting for, or will wait for before it completes `goal`.
static void add_earlier_waits(search *current, queue *source, const event *goal)
{
    if (source->searched != current->number) {
        source->searched = current->number;
        source->unsearched = source->first;
        for (const inner_wait *each = source->inner_waits; each; each = each->next)
            add(current, each->goal);
    }
    // The queue has been read past the goal already if a later event of it came first.
    for (const command *each = source->unsearched; each && each->place < goal->signal.place;
         each = source->unsearched = each->next)
        if (each->kind == COMMAND_WAIT)
            add(current, each->argument);
}

bool event_needs_queue(event *goal, const queue *running)
{
    static uint64_t searches;
    search current = {++searches, NULL};
    add(&current, goal);
    while (current.pending) {
        const event *const needed = current.pending;
        current.pending = needed->next_to_search;
        if (needed->source == running)
            return true;
        add_earlier_waits(&current, needed->source, needed);
    }
    return false;
}
