// Decides whether a call can work by chunks and how long they are, and then runs it that way.
#include "algorithms/chunks/chunks.h"

#include "algorithms/chunks/forms.h"
#include "algorithms/lowering/outline.h"
#include "algorithms/lowering/reproducible.h"

enum {
    SHORTEST_CHUNK = 1024, // a call is refused if even chunks of this length do not fit
    FORCED_CHUNKS = 5,     // about how many to make when IMPEL_DISABLE asks for chunks
};

// The workspace is larger than the rehearsal needed, by 1 / SPARE_SHARE plus SPARE_BYTES. A count
// on the device can make a chunk shorter than rehearsed, and a shorter chunk may take a path that
// needs a little more scratch.
enum {
    SPARE_SHARE = 16,
    SPARE_BYTES = 16 << 10,
};

static chunked_form *const forms[IMPEL_PRIMITIVE_SLOTS] = {
    [IMPEL_PRIMITIVE_MAP] = map_by_chunks,
    [IMPEL_PRIMITIVE_REDUCE] = reduce_by_chunks,
    [IMPEL_PRIMITIVE_SCAN] = scan_by_chunks,
    [IMPEL_PRIMITIVE_SCAN_FROM] = scan_by_chunks,
    [IMPEL_PRIMITIVE_SELECT] = select_by_chunks,
    [IMPEL_PRIMITIVE_FIND] = find_by_chunks,
    [IMPEL_PRIMITIVE_HISTOGRAM] = histogram_by_chunks,
    [IMPEL_PRIMITIVE_REDUCE_BY_INDEX] = reduce_by_index_by_chunks,
    [IMPEL_PRIMITIVE_TOP_K] = top_k_by_chunks,
};

// Adds the task's expansion, if it is one that leads only to tasks with chunked forms. Returns
// whether it did.
static bool add_expansion(lowering *job, const impel_task *task)
{
#define EXPAND(NAME, name)                                \
    case IMPEL_PRIMITIVE_##NAME:                          \
        expand_##name(job, task->length, &task->as.name); \
        return true
    switch (task->primitive) {
        EXPAND(REDUCE_BY_KEY, reduce_by_key);
        EXPAND(SCAN_IN_RUNS, scan_in_runs);
        EXPAND(EXTREMES, extremes);
        EXPAND(SELECT_IN_PLACE, select_in_place);
        EXPAND(SEARCH, search);
    default:
        return false;
    }
#undef EXPAND
}

static bool has_form(lowering *job, const outline_item *item)
{
    const impel_task *const task = item->task;
    if (!task)
        return !item->sort.segments;
    // A reproducible reduce_by_index takes its order from one sort of the whole input, so it cannot
    // be split.
    if (task->primitive == IMPEL_PRIMITIVE_REDUCE_BY_INDEX &&
        must_reproduce(job, task->as.reduce_by_index.input->type))
        return false;
    return forms[task->primitive] != NULL;
}

// Expands the outline until each item has a chunked form. Returns the number of items, or 0 if some
// item cannot be chunked.
static uint32_t prepare_outline(lowering *job)
{
    uint32_t count = 0;
    for (outline_item **link = &job->outline; *link && call_ok(job->call);) {
        outline_item *const item = *link;
        job->outline_end = link;
        if (has_form(job, item)) {
            count++;
            link = &item->next;
        } else if (item->task && add_expansion(job, item->task)) {
            *job->outline_end = item->next;
        } else {
            return 0;
        }
    }
    return count;
}

static impel_length length_of(const outline_item *item)
{
    return item->task ? item->task->length : item->sort.length;
}

static void run_item(series *parts, const outline_item *item)
{
    const uint64_t length = series_length(parts, length_of(item));
    parts->chunk_length = item->chunk_length;
    if (item->task)
        forms[item->task->primitive](parts, length, item->task);
    else
        sort_by_chunks(parts, length, &item->sort);
}

// Rehearses the item with shorter and shorter chunks until they fit. Returns whether they did.
static bool choose_chunk_length(series *parts, outline_item *item)
{
    const uint64_t capacity = length_of(item).capacity;
    item->chunk_length = max_u64(capacity / (parts->terms.is_forced ? FORCED_CHUNKS : 1), 1);
    for (;;) {
        parts->needed_bytes = 0;
        run_item(parts, item);
        if (series_goes_on(parts))
            return true;
        if (!call_ok(parts->whole->call) || item->chunk_length <= SHORTEST_CHUNK)
            return false;
        // Scratch is roughly proportional to the length. Cutting 3% more makes sure that the loop
        // makes progress.
        const double share = (double)parts->terms.room_bytes / (double)parts->needed_bytes * 0.97;
        item->chunk_length =
            max_u64((uint64_t)((double)item->chunk_length * share), SHORTEST_CHUNK);
    }
}

// Returns how large a workspace the parts need, or 0 if they cannot be made to fit in `room`.
static uint64_t rehearse(series *parts, uint64_t room)
{
    parts->terms.room_bytes = room - min_u64(room / SPARE_SHARE + SPARE_BYTES, room);
    uint64_t most = 1;
    for (outline_item *item = parts->whole->outline; item; item = item->next) {
        if (!choose_chunk_length(parts, item))
            return 0;
        most = max_u64(most, parts->needed_bytes);
    }
    return most + most / SPARE_SHARE + SPARE_BYTES;
}

// Allocates one workspace for all the parts, so that none can run out of device memory half-way.
// The only way to learn how much is free, and how large a buffer may be, is to try. So each failure
// is followed by a rehearsal with a quarter less.
static bool take_workspace(series *parts, storage *workspace)
{
    for (uint64_t bytes = rehearse(parts, parts->terms.room_bytes); bytes > 0;
         bytes = rehearse(parts, bytes - divide_up(bytes, 4))) {
        const impel_status status = storage_allocate(&parts->terms.policy, bytes, false, workspace);
        if (status == IMPEL_OK)
            parts->terms.policy.workspace = (impel_block){workspace->handle, 0, bytes};
        if (status != IMPEL_ERROR_OUT_OF_MEMORY)
            return call_check(parts->whole->call, status);
    }
    return false;
}

bool work_by_chunks(void *job, const chunk_terms *terms)
{
    series parts = {job, *terms, .is_rehearsal = true, .item_count = prepare_outline(job)};
    parts.terms.policy.warm_up = false;
    storage workspace;
    if (parts.item_count == 0 || !take_workspace(&parts, &workspace))
        return !call_ok(parts.whole->call);

    parts.is_rehearsal = false;
    const outline_item *const first = terms->policy.warm_up ? NULL : parts.whole->outline;
    for (const outline_item *item = first; item && series_goes_on(&parts); item = item->next) {
        parts.item_number++;
        run_item(&parts, item);
    }
    series_end(&parts);
    call_check(parts.whole->call,
               storage_release(&(impel_policy){.stream = terms->policy.stream}, &workspace));
    return true;
}
