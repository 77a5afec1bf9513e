// Runs or rehearses the parts of a call, and keeps what lasts from one part to the next.
#include "algorithms/chunks/part.h"

#include "algorithms/chunks/window.h"
#include <inttypes.h>

typedef struct host_temporary {
    const viewed_array *array;
    storage memory;
    struct host_temporary *next;
} host_temporary;

bool series_goes_on(const series *run)
{
    return call_ok(run->whole->call) &&
           !(run->is_rehearsal && run->needed_bytes > run->terms.room_bytes);
}

void series_report(const series *run, const char *work, uint64_t done, uint64_t length)
{
    if (!run->is_rehearsal && length > 1)
        log_message(IMPEL_LOG_PROGRESS,
                    "%s, step %" PRIu32 " of %" PRIu32 ": %s %" PRIu64 " of %" PRIu64 " elements",
                    call_name(run->whole->call), run->step, run->step_count, work, done, length);
}

// Chunks differ only at the two ends, but for a scan's, which need the most where their number is 3
// or a power of two. So a rehearsal takes chunks 0 to 4, then 8, 16 and so on, and the last.
bool series_next(const series *run, uint64_t length, uint64_t chunk_length, span *chunk)
{
    uint64_t first = chunk->first + chunk->count;
    if (!series_goes_on(run))
        return false;
    if (first > 0)
        series_report(run, "has been through", first, length);
    if (first == length)
        return false;
    if (run->is_rehearsal && chunk->first / chunk_length >= 4)
        first = chunk->first +
                min_u64(chunk->first, (length - 1) / chunk_length * chunk_length - chunk->first);
    *chunk = (span){first, min_u64(chunk_length, length - first)};
    return true;
}

static void note_fault(series *run, const char *message)
{
    if (!run->has_faulted)
        run->fault = host_copy_text(message);
    run->has_faulted = true;
}

uint64_t series_fetch(series *run, expr number)
{
    uint64_t value = 0;
    part piece = part_begin(run);
    add_map(piece.job, length_fixed(1), window_of_value(&piece, number),
            part_result(&piece, &value));
    part_finish(&piece);
    // Windows at equal places would share a copy, which they cannot count on in the real run.
    return run->is_rehearsal ? ++run->made_up_count * REHEARSED_PLACE : value;
}

uint64_t series_length(series *run, impel_length length)
{
    const uint64_t count = length.count ? series_fetch(run, length.count) : length.capacity;
    if (run->is_rehearsal)
        return length.capacity;
    if (count > length.capacity)
        note_fault(run, "a count on the device is above its range's capacity, or the counts of "
                        "two inputs differ");
    return min_u64(count, length.capacity);
}

void *series_address(series *run, expr temporary)
{
    if (run->is_rehearsal || !series_goes_on(run))
        return NULL;
    uint64_t offset = 0;
    const viewed_array *const array = call_viewed_array(temporary, &offset);
    host_temporary *found = run->temporaries;
    while (found && found->array != array)
        found = found->next;
    if (!found) {
        impel_call *const call = run->whole->call;
        found = call_allocate(call, sizeof *found);
        if (!found || !call_take_host_memory(call, array->bytes, &found->memory))
            return NULL;
        found->array = array;
        found->next = run->temporaries;
        run->temporaries = found;
    }
    return (char *)found->memory.handle + offset;
}

void series_end(series *run)
{
    for (const host_temporary *each = run->temporaries; each; each = each->next)
        call_return_host_memory(&each->memory);
    if (run->has_faulted)
        call_fail(run->whole->call, IMPEL_ERROR_FAULT, "%s", run->fault ? run->fault : "a fault");
    host_release(run->fault);
}

part part_begin(series *run)
{
    impel_policy policy = run->terms.policy;
    policy.scratch_bytes = run->is_rehearsal ? &run->planned_bytes : NULL;
    return (part){run, .job = lowering_begin("one of its chunks", &policy)};
}

void part_finish(const part *piece)
{
    series *const run = piece->run;
    // A part that was made after the series had failed may lack its memory.
    if (!call_ok(run->whole->call))
        call_fail(piece->job->call, IMPEL_ERROR_UNSUPPORTED, "an earlier one failed");
    const impel_status status = lowering_finish(piece->job);
    if (status == IMPEL_ERROR_FAULT)
        note_fault(run, impel_error());
    else if (call_check(run->whole->call, status) && run->is_rehearsal)
        run->needed_bytes = max_u64(run->needed_bytes, run->planned_bytes);
}

expr part_result(const part *piece, uint64_t *variable)
{
    return expr_storage(piece->job, &(storage){.handle = variable}, type_u64(), 1, USE_OVERWRITE);
}
