// Creates, synchronizes and releases streams. core/queues.h puts work on them.
#include "core/stream.h"

#include "base/allocate.h"
#include "base/entry.h"
#include "base/linked.h"
#include "base/process.h"
#include "base/report.h"
#include "core/callback.h"
#include "core/faults.h"
#include "core/pool.h"
#include "core/queues.h"

static _Atomic uint64_t last_id;

static void destroy(impel_stream *stream)
{
    for (stream_queue *each = &stream->first_queue, *next = NULL; each; each = next) {
        next = each->next;
        event_drop(each->tail);
        host_release(each->spare);
        if (each->handle && stream->generation == process_generation())
            stream->device->slots->queue_release(each->handle);
        if (each != &stream->first_queue)
            host_release(each);
    }
    faults_drop(stream->faults);
    pthread_mutex_destroy(&stream->lock);
    host_release(stream);
}

// Sets aside the memory that the generated kernels want to keep, which only works where calls run
// one after another. Failure is not an error: the kernels then use each call's scratch.
static void take_kept_memory(impel_stream *stream)
{
    const uint64_t bytes = generated_kernels_stream_bytes(&stream->device->info);
    if (bytes > 0 && stream->id && !stream->per_thread &&
        pool_take(stream->device, bytes, false, &stream->kept_block) == IMPEL_OK)
        stream->kept.handle = stream->kept_block->handle;
}

static impel_status create(impel_device *device, impel_queue_request request, bool has_faults,
                           impel_stream **stream)
{
    LIBRARY_SCOPE();
    if (!stream)
        return fail(IMPEL_ERROR_ARGUMENT, "the place for the stream is NULL");
    *stream = NULL;
    IMPEL_TRY(device_resolve(&device));
    impel_stream *const made = host_allocate(sizeof *made);
    if (!made)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    made->device = device;
    made->generation = process_generation();
    pthread_mutex_init(&made->lock, NULL);

    void *queue = NULL;
    impel_status status = device_queue(device, &request, &queue);
    if (status == IMPEL_OK) {
        made->first_queue.handle = queue;
        made->per_thread = request.per_thread;
        made->serial = ++last_id;
        made->id = request.out_of_order ? 0 : made->serial;
        made->queue_count = 1;
        made->latest_queue = made->polled_queue = &made->first_queue;
        status = has_faults ? faults_create(device, &made->faults) : IMPEL_OK;
    }
    if (status != IMPEL_OK) {
        destroy(made);
        return status;
    }
    take_kept_memory(made);
    *stream = made;
    return IMPEL_OK;
}

impel_status impel_stream_create(impel_device *device, impel_order order, impel_stream **stream)
{
    if (order != IMPEL_IN_ORDER && order != IMPEL_OUT_OF_ORDER)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_stream_create: %d is no order", order);
    return create(device, (impel_queue_request){.out_of_order = order == IMPEL_OUT_OF_ORDER}, true,
                  stream);
}

impel_status impel_stream_wrap(impel_device *device, void *native, impel_stream **stream)
{
    return create(device, (impel_queue_request){.wrap = true, .native = native}, true, stream);
}

// Creates a device's default or transfer stream on first use, and again in a child of fork().
static impel_status own_stream(impel_device *device, _Atomic(impel_stream *) *place,
                               bool for_transfers, impel_stream **stream)
{
    impel_stream *known = *stream = *place;
    if (known && known->generation == process_generation())
        return IMPEL_OK;
    IMPEL_TRY(create(device, (impel_queue_request){.out_of_order = for_transfers}, !for_transfers,
                     stream));
    if (!atomic_compare_exchange_strong(place, &known, *stream)) {
        pool_return((*stream)->kept_block, NULL, 0);
        destroy(*stream);
        *stream = known;
    }
    return IMPEL_OK;
}

impel_status impel_stream_default(impel_device *device, impel_stream **stream)
{
    if (!stream)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_stream_default: `stream` is NULL");
    IMPEL_TRY(device_resolve(&device));
    return own_stream(device, &device->default_stream, false, stream);
}

impel_status device_transfer_stream(impel_device *device, impel_stream **stream)
{
    IMPEL_TRY(device_resolve(&device));
    return own_stream(device, &device->transfer_stream, true, stream);
}

impel_status stream_resolve(impel_device *device, impel_stream **stream)
{
    if (!*stream)
        return impel_stream_default(device, stream);
    IMPEL_TRY(check_generation("stream", (*stream)->generation));
    return device_expect("stream", (*stream)->device, device);
}

uint64_t stream_order(const impel_stream *stream)
{
    static _Thread_local uint64_t latest_stream;
    static _Thread_local uint64_t own_order;
    if (!stream->per_thread || !stream->id)
        return stream->id;
    if (latest_stream != stream->id) {
        latest_stream = stream->id;
        own_order = ++last_id;
    }
    return own_order;
}

uint64_t stream_ticket(const impel_stream *stream, bool may_fault)
{
    const uint64_t ticket = faults_ticket(stream->faults, may_fault);
    return stream->id ? ticket : 0;
}

bool stream_is_captured(const impel_stream *stream)
{
    const impel_backend *const slots = stream->device->slots;
    return slots->queue_is_captured && slots->queue_is_captured(stream->first_queue.handle);
}

static impel_status sync_stream(impel_stream *stream)
{
    IMPEL_TRY(stream_resolve(NULL, &stream));
    IMPEL_TRY(callback_check_wait(stream->device));
    if (stream_is_captured(stream))
        return fail(IMPEL_ERROR_UNSUPPORTED, "impel_stream_sync: the stream is being captured");
    const uint64_t ticket = stream_ticket(stream, false);
    stream_queue *claimed = NULL;
    IMPEL_TRY(stream_claim(stream, (wait_list){.whole_stream = true}, &claimed));
    const bool is_fetched = faults_fetch(stream->faults, ticket, claimed->handle);
    IMPEL_TRY(stream_finish(stream, claimed, "impel_stream_sync"));
    if (is_fetched)
        faults_use_fetched(stream->faults, ticket);
    return faults_collect(stream->faults, ticket);
}

impel_status impel_stream_sync(impel_stream *stream)
{
    library_enter_to_wait();
    const impel_status status = sync_stream(stream);
    library_leave();
    return status;
}

void impel_stream_release(impel_stream *stream)
{
    LIBRARY_SCOPE();
    if (!stream || stream == stream->device->default_stream)
        return;
    // Queued work may still use the kept memory and, on a driver's queue, the fault word. So they
    // go back to the pool with an event for the end of that work. If no such event can be recorded,
    // they are leaked on purpose.
    const bool in_use = stream->kept_block || (!stream->device->backend->synchronous &&
                                               faults_ticket(stream->faults, false) > 0);
    impel_event *end = NULL;
    if (in_use &&
        (stream->generation != process_generation() || stream_is_captured(stream) ||
         stream_mark(stream, (wait_list){.whole_stream = true}, END_WITH_EVENT, &end) != IMPEL_OK))
        faults_keep(stream->faults);
    else
        pool_return(stream->kept_block, end, 0);
    faults_retire(stream->faults, end);
    destroy(stream);
}

impel_device *impel_stream_device(const impel_stream *stream)
{
    return stream ? stream->device : NULL;
}

impel_status impel_stream_native(impel_stream *stream, void **native)
{
    LIBRARY_SCOPE();
    IMPEL_TRY(stream_resolve(NULL, &stream));
    if (!native)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_stream_native: `native` is NULL");
    if (!stream->device->slots->queue_native)
        return no_native(stream->device->backend, "streams");
    *native = stream->device->slots->queue_native(stream->first_queue.handle);
    return IMPEL_OK;
}
