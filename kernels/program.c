// Finds the compiled program for a planned kernel, so that each is compiled only once.
//
// Programs in memory are looked up by signature. On a miss the source is generated, and is looked
// up in the target's pack if it has one. Otherwise it is looked up in the disk cache, and then
// compiled.
#include "kernels/program.h"

#include "base/allocate.h"
#include "base/hash.h"
#include "base/ledger.h"
#include "base/plan.h"
#include "base/process.h"
#include "base/report.h"
#include "kernels/disk_cache.h"
#include "kernels/generator/generator.h"
#include "kernels/generator/places.h"
#include "kernels/packs/targets.h"
#include <string.h>
#include <time.h>

#define BUCKETS 1024

typedef struct program {
    const struct program *next;
    const device_source *source;
    bool too_large;
    bool is_missing; // the target's pack lacks it, or its binary does not load
    void *entries[MAX_ENTRIES];
    uint32_t signature_count;
    uint64_t signature[];
} program;

typedef struct kernel_table {
    const program *buckets[BUCKETS];
} kernel_table;

static uint64_t bucket_of(const kernel *built)
{
    // Rotate and add, and hash only the result. Hashing each word would be a chain of dependent
    // multiplications, which would slow every warm call.
    uint64_t folded = 0;
    for (uint32_t i = 0; i < built->signature.count; i++)
        folded = (folded << 7 | folded >> 57) + ((const uint64_t *)built->signature.items)[i];
    return hash_word(hash_word(HASH_START, folded), 0) % BUCKETS;
}

static const program *look_up(const kernel *built, uint64_t bucket)
{
    const ledger *const kept = plan_ledger(built->plan);
    lock(LOCK_KERNELS);
    const program *found = kept->kernels ? kept->kernels->buckets[bucket] : NULL;
    unlock(LOCK_KERNELS);
    while (found &&
           (found->source != built->source || found->signature_count != built->signature.count ||
            memcmp(found->signature, built->signature.items,
                   found->signature_count * sizeof(uint64_t)) != 0))
        found = found->next;
    return found;
}

static impel_status load(const kernel *built, const void *binary, size_t bytes, program *loaded)
{
    impel_load request = {
        .struct_size = sizeof request,
        .group_size = built->shape.group,
        .local_bytes = built->local_bytes,
        .names = built->source->entries,
        .binary = binary,
        .binary_bytes = bytes,
        .resident_groups = built->resident,
    };
    while (request.name_count < MAX_ENTRIES && request.names[request.name_count])
        request.name_count++;
    const impel_plan *const plan = built->plan;
    const impel_status status = plan->backend->load(plan->device, &request, loaded->entries);
    loaded->too_large = status == IMPEL_ERROR_LIMIT;
    return loaded->too_large ? IMPEL_OK : status;
}

// Takes a binary from a pack or from the disk cache, and releases it.
static impel_status load_found(const kernel *built, void *binary, size_t bytes, program *loaded)
{
    const bool is_from_pack = built->target.packed != NULL;
    const char *const place = is_from_pack ? "in a pack" : "on disk";
    const impel_status status = load(built, binary, bytes, loaded);
    host_release(binary);
    if (status == IMPEL_OK) {
        ledger_count(plan_ledger(built->plan),
                     is_from_pack ? IMPEL_COUNTER_PACK_HITS : IMPEL_COUNTER_DISK_HITS);
        log_message(IMPEL_LOG_CACHE, "%s: hit %s", built->source->name, place);
    } else {
        log_message(IMPEL_LOG_CACHE, "%s: the entry %s does not load: %s", built->source->name,
                    place, impel_error());
    }
    return status;
}

static int64_t milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static impel_status compile(const kernel *built, const char *source, const char *key,
                            program *loaded)
{
    const char *const no_compiler = plan_ledger(built->plan)->no_compiler;
    if (no_compiler)
        return fail(
            IMPEL_ERROR_UNSUPPORTED,
            "no pack has its kernel %s for %s, and that cannot be compiled here. Run "
            "`impel pack --add` on a program that makes this call, or install the compiler: "
            "%s",
            source_title(source).text, kernel_device(built)->architecture, no_compiler);
    const int64_t start = milliseconds();
    void *binary = NULL;
    size_t bytes = 0;
    ledger_count(plan_ledger(built->plan), IMPEL_COUNTER_COMPILES);
    impel_status status =
        built->plan->backend->compile(built->plan->device, source, &binary, &bytes);
    log_message(IMPEL_LOG_COMPILE, "%s for " DEVICE_FORMAT " took %ld ms", built->source->name,
                DEVICE_NAME(kernel_device(built)), milliseconds() - start);
    if (status == IMPEL_ERROR_COMPILE)
        return explain_compile_error(source, kernel_device(built)->backend);
    IMPEL_TRY(status);
    status = load(built, binary, bytes, loaded);
    if (status == IMPEL_OK)
        disk_cache_write(kernel_device(built), DISK_KERNEL, key, binary, bytes);
    host_release(binary);
    return status;
}

static impel_status take_from_pack(const kernel *built, const char *key, program *loaded)
{
    void *binary = NULL;
    size_t bytes = 0;
    IMPEL_TRY(packed_target_read(built->target.packed, key, &binary, &bytes));
    if (!binary)
        log_message(IMPEL_LOG_CACHE, "%s: not among the kernels for %s in %s", built->source->name,
                    built->target.packed->name, built->target.packed->from->origin);
    const impel_status status = binary ? load_found(built, binary, bytes, loaded) : IMPEL_DECLINED;
    // These two errors may be temporary, so the kernel is not remembered as missing.
    if (status == IMPEL_ERROR_OUT_OF_MEMORY || status == IMPEL_ERROR_UNSUPPORTED)
        return status;
    loaded->is_missing = status != IMPEL_OK;
    return IMPEL_OK;
}

static impel_status obtain(const kernel *built, const char *source, const char *key,
                           program *loaded)
{
    void *binary = NULL;
    size_t bytes = 0;
    if (built->target.packed)
        return take_from_pack(built, key, loaded);
    if (built->target.is_noted)
        return built->plan->backend->compile(built->plan->device, source, &binary, &bytes);
    if (disk_cache_read(kernel_device(built), DISK_KERNEL, key, &binary, &bytes) &&
        load_found(built, binary, bytes, loaded) == IMPEL_OK)
        return IMPEL_OK;
    return compile(built, source, key, loaded);
}

static impel_status build(const kernel *built, program *made)
{
    made->source = built->source;
    made->signature_count = built->signature.count;
    memcpy(made->signature, built->signature.items, made->signature_count * sizeof(uint64_t));
    text_buffer source = {0};
    ledger_count(plan_ledger(built->plan), IMPEL_COUNTER_SOURCES);
    impel_status status =
        generate_source(built, built->plan->backend->prelude(built->plan->device), &source);
    text_buffer key = {0};
    if (status == IMPEL_OK)
        add_without_places(&key, source.bytes);
    if (status == IMPEL_OK)
        status =
            key.failed ? IMPEL_ERROR_OUT_OF_MEMORY : obtain(built, source.bytes, key.bytes, made);
    text_release(&key);
    text_release(&source);
    return status;
}

// Builds a program and adds it to the table. No lock is held while it compiles, so two threads may
// build the same program. That wastes less than making one of them wait for the compiler.
static impel_status add(const kernel *built, uint64_t bucket, const program **added)
{
    ledger *const kept = plan_ledger(built->plan);
    program *const made = host_allocate(sizeof *made + built->signature.count * sizeof(uint64_t));
    impel_status status = made ? build(built, made) : IMPEL_ERROR_OUT_OF_MEMORY;
    lock(LOCK_KERNELS);
    if (status == IMPEL_OK && !kept->kernels)
        kept->kernels = host_allocate(sizeof *kept->kernels);
    if (status == IMPEL_OK && !kept->kernels)
        status = IMPEL_ERROR_OUT_OF_MEMORY;
    if (status == IMPEL_OK) {
        made->next = kept->kernels->buckets[bucket];
        *added = kept->kernels->buckets[bucket] = made;
    }
    unlock(LOCK_KERNELS);
    if (status != IMPEL_OK)
        host_release(made);
    return status;
}

impel_status program_find(kernel *built)
{
    const uint64_t bucket = bucket_of(built);
    const program *found = look_up(built, bucket);
    if (found)
        log_message(IMPEL_LOG_CACHE, "%s: hit in memory", built->source->name);
    else
        IMPEL_TRY(add(built, bucket, &found));
    built->entries = found->entries;
    built->too_large = found->too_large;
    if (found->is_missing)
        return IMPEL_ERROR_UNSUPPORTED; // kernels.c goes on to other targets, and never shows this
    if (found->too_large)
        return fail(IMPEL_ERROR_UNSUPPORTED, "%s lacks the registers or local memory to run %s",
                    kernel_device(built)->name, built->source->name);
    return IMPEL_OK;
}
