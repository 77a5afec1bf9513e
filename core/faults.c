// Holds the failures of a stream's queued work until they are reported, and reads the fault word
// from the device as seldom as it can.
#include "core/faults.h"

#include "base/allocate.h"
#include "base/arithmetic.h"
#include "base/process.h"
#include "base/references.h"
#include "base/report.h"
#include "core/event.h"
#include "core/pool.h"
#include "core/transfer.h"

struct faults {
    _Atomic uint32_t references;
    pool_block *word;     // pinned if kernels can write pinned memory, so that reading it is free
    pool_block *copy;     // otherwise, the pinned memory that faults_fetch copies the word to
    impel_event *retired; // see faults_retire
    _Atomic uint64_t issued;       // the latest ticket
    _Atomic uint64_t collected;    // the word has been read since the calls up to this ticket ended
    _Atomic impel_status deferred; // see faults_defer
    char *message;                 // of `deferred`; guarded by LOCK_FAULTS
};

static storage word_storage(const faults *of)
{
    return (storage){.device = of->word->device, .handle = of->word->handle};
}

static impel_status clear_word(const faults *of)
{
    uint32_t zero = 0;
    if (of->word->host) {
        __atomic_store_n((uint32_t *)of->word->host, 0, __ATOMIC_RELAXED);
        return IMPEL_OK;
    }
    const storage word = word_storage(of);
    return transfer(&word, &(storage){.handle = &zero}, sizeof zero);
}

impel_status faults_create(impel_device *device, faults **created)
{
    faults *const made = host_allocate(sizeof *made);
    if (!made)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    made->references = 1;
    impel_status status = pool_take(device, sizeof(uint32_t),
                                    device_has(device, IMPEL_FEATURE_MAPS_PINNED), &made->word);
    if (status == IMPEL_OK && !made->word->host && !device->backend->synchronous)
        status = pool_take(device, sizeof(uint32_t), true, &made->copy);
    if (status == IMPEL_OK)
        status = clear_word(made);
    if (status == IMPEL_OK)
        *created = made;
    else
        faults_drop(made);
    return status;
}

faults *faults_keep(faults *kept)
{
    kept->references++;
    return kept;
}

void faults_drop(faults *dropped)
{
    if (!dropped || !drop_reference(&dropped->references))
        return;
    pool_return(dropped->word, dropped->retired, 0);
    pool_return(dropped->copy, dropped->retired, 0);
    event_drop(dropped->retired);
    host_release(dropped->message);
    host_release(dropped);
}

void faults_retire(faults *retired, impel_event *after)
{
    retired->retired = after;
}

impel_memory faults_word(const faults *of)
{
    return (impel_memory){of->word->handle, 0};
}

uint64_t faults_ticket(faults *of, bool may_fault)
{
    return may_fault ? ++of->issued : of->issued;
}

bool faults_fetch(faults *of, uint64_t ticket, void *queue)
{
    if (!of->copy || of->collected >= ticket)
        return false;
    const storage word = word_storage(of);
    return transfer_enqueue(word.device, queue, &(storage){.handle = of->copy->host}, &word,
                            sizeof(uint32_t)) == IMPEL_OK;
}

// If the fetched word is zero, faults_collect need not read it. If it shows a fault, faults_collect
// reads the word again, since another thread may have reported that fault meanwhile.
void faults_use_fetched(faults *of, uint64_t ticket)
{
    if (__atomic_load_n((uint32_t *)of->copy->host, __ATOMIC_RELAXED) == 0)
        of->collected = max_u64(of->collected, ticket);
}

void faults_defer(faults *of, impel_status status)
{
    lock(LOCK_FAULTS);
    if (of->deferred == IMPEL_OK) {
        of->message = host_copy_text(impel_error());
        of->deferred = status;
    }
    unlock(LOCK_FAULTS);
}

static impel_status take_deferred(faults *of)
{
    if (of->deferred == IMPEL_OK)
        return IMPEL_OK;
    lock(LOCK_FAULTS);
    const impel_status status = atomic_exchange(&of->deferred, IMPEL_OK);
    if (status != IMPEL_OK)
        fail(status, "queued work failed: %s", of->message ? of->message : "out of memory");
    host_release(of->message);
    of->message = NULL;
    unlock(LOCK_FAULTS);
    return status;
}

static impel_status take_word(faults *of, uint64_t ticket, uint32_t *fault)
{
    if (of->word->host) {
        uint32_t *const word = of->word->host;
        if (__atomic_load_n(word, __ATOMIC_RELAXED) != 0) // a load is cheaper than an exchange
            *fault = __atomic_exchange_n(word, 0, __ATOMIC_RELAXED);
        return IMPEL_OK;
    }
    if (of->collected >= (ticket ? ticket : of->issued))
        return IMPEL_OK;
    const storage word = word_storage(of);
    IMPEL_TRY(transfer(&(storage){.handle = fault}, &word, sizeof *fault));
    of->collected = max_u64(of->collected, ticket);
    return *fault ? clear_word(of) : IMPEL_OK;
}

impel_status faults_collect(faults *of, uint64_t ticket)
{
    static const char *const causes[] = {
        [IMPEL_FAULT_COUNT] = "a count on the device is above its range's capacity, or the counts "
                              "of two inputs differ",
        [IMPEL_FAULT_OUTPUT] = "an output is too small for the result",
        [IMPEL_FAULT_INDEX] = "an index is out of bounds",
        [IMPEL_FAULT_ORDER] = "an input is not sorted, or the comparison contradicts itself, as "
                              "a < b does when a key is NaN",
    };
    IMPEL_TRY(take_deferred(of));
    uint32_t fault = 0;
    IMPEL_TRY(take_word(of, ticket, &fault));
    if (fault == 0)
        return IMPEL_OK;
    return fail(IMPEL_ERROR_FAULT, "queued work faulted: %s",
                fault < COUNT_OF(causes) ? causes[fault] : "the backend gave an unknown cause");
}
