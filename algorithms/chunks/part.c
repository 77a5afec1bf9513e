// Runs or rehearses the parts of a call, and keeps what lasts from one part to the next.
#include "algorithms/chunks/part.h"

#include "algorithms/chunks/window.h"
#include "base/allocate.h"
#include <inttypes.h>

typedef struct host_temporary {
    const viewed_array *array;
    host_array taken;
    struct host_temporary *next;
} host_temporary;

bool series_goes_on(const series *parts)
{
    return call_ok(parts->whole->call) &&
           !(parts->is_rehearsal && parts->needed_bytes > parts->terms.room_bytes);
}

void series_report(const series *parts, const char *work, uint64_t done, uint64_t length)
{
    if (!parts->is_rehearsal && length > 1)
        log_message(IMPEL_LOG_PROGRESS,
                    "%s, step %" PRIu32 " of %" PRIu32 ": %s %" PRIu64 " of %" PRIu64 " elements",
                    call_name(parts->whole->call), parts->item_number, parts->item_count, work,
                    done, length);
}

// Most chunks need the same scratch, so a rehearsal skips them. The first and last can differ, and
// a scan's chunks need the most when their number is 3 or a power of two. So a rehearsal takes
// chunks 0 to 4, then 8, 16 and so on, and the last.
bool series_next(const series *parts, uint64_t length, uint64_t chunk_length, span *chunk)
{
    uint64_t first = chunk->first + chunk->count;
    if (!series_goes_on(parts))
        return false;
    if (first > 0)
        series_report(parts, "has been through", first, length);
    if (first == length)
        return false;
    if (parts->is_rehearsal && chunk->first / chunk_length >= 4)
        first = chunk->first +
                min_u64(chunk->first, (length - 1) / chunk_length * chunk_length - chunk->first);
    *chunk = (span){first, min_u64(chunk_length, length - first)};
    return true;
}

static void note_fault(series *parts, const char *message)
{
    if (!parts->has_faulted)
        parts->fault = host_copy_text(message);
    parts->has_faulted = true;
}

uint64_t series_fetch(series *parts, expr number)
{
    uint64_t value = 0;
    part piece = part_begin(parts);
    add_map(piece.job, length_fixed(1), window_of_value(&piece, number),
            part_result(&piece, &value));
    part_finish(&piece);
    // Each made-up number is different. Otherwise two windows at the same position would share a
    // copy in the rehearsal, and it could need less scratch than the real run.
    return parts->is_rehearsal ? ++parts->made_up_count * REHEARSED_PLACE : value;
}

uint64_t series_length(series *parts, impel_length length)
{
    const uint64_t count = length.count ? series_fetch(parts, length.count) : length.capacity;
    if (parts->is_rehearsal)
        return length.capacity;
    if (count > length.capacity)
        note_fault(parts, "a count on the device is above its range's capacity, or the counts of "
                          "two inputs differ");
    return min_u64(count, length.capacity);
}

void *series_address(series *parts, expr temporary)
{
    if (parts->is_rehearsal || !series_goes_on(parts))
        return NULL;
    uint64_t offset = 0;
    const viewed_array *const array = call_viewed_array(temporary, &offset);
    host_temporary *found = parts->temporaries;
    while (found && found->array != array)
        found = found->next;
    if (!found) {
        impel_call *const call = parts->whole->call;
        found = call_allocate(call, sizeof *found);
        if (!found || !call_take_host_array(call, array->bytes, &found->taken))
            return NULL;
        found->array = array;
        found->next = parts->temporaries;
        parts->temporaries = found;
    }
    return (char *)found->taken.memory + offset;
}

void series_end(series *parts)
{
    for (const host_temporary *each = parts->temporaries; each; each = each->next)
        call_return_host_array(parts->whole->call, each->taken);
    if (parts->has_faulted)
        call_fail(parts->whole->call, IMPEL_ERROR_FAULT, "%s",
                  parts->fault ? parts->fault : "a fault");
    host_release(parts->fault);
}

part part_begin(series *parts)
{
    impel_policy policy = parts->terms.policy;
    policy.scratch_bytes = parts->is_rehearsal ? &parts->planned_bytes : NULL;
    return (part){parts, .job = lowering_begin("one of its chunks", &policy)};
}

void part_finish(const part *piece)
{
    series *const parts = piece->parts;
    // A part that was made after the series had failed may lack its memory.
    if (!call_ok(parts->whole->call))
        call_fail(piece->job->call, IMPEL_ERROR_UNSUPPORTED, "an earlier one failed");
    const impel_status status = lowering_finish(piece->job);
    if (status == IMPEL_ERROR_FAULT)
        note_fault(parts, impel_error());
    else if (call_check(parts->whole->call, status) && parts->is_rehearsal)
        parts->needed_bytes = max_u64(parts->needed_bytes, parts->planned_bytes);
}

expr part_result(const part *piece, uint64_t *variable)
{
    return expr_storage(piece->job, &(storage){.handle = variable}, type_u64(), 1, USE_OVERWRITE);
}
