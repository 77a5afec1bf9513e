// Compiles the kernel sources that `impel pack` noted while it ran a program. Results go through
// the disk cache, so building the pack again is quick.
#include "base/notes.h"
#include "kernels/disk_cache.h"
#include "kernels/generator/places.h"
#include "packs/tool.h"
#include <stdio.h>

static impel_status compile(const note_compiler *compiler, const char *source, const char *key,
                            void **binary, size_t *bytes)
{
    if (disk_cache_read(compiler->info, DISK_KERNEL, key, binary, bytes))
        return IMPEL_OK;
    const impel_backend *const slots = compiler->slots;
    const impel_status status =
        compiler->is_present ? slots->compile(compiler->device, source, binary, bytes)
                             : slots->target_compile(compiler->target, source, binary, bytes);
    if (status == IMPEL_ERROR_COMPILE)
        return explain_compile_error(source, compiler->target);
    if (status == IMPEL_OK)
        disk_cache_write(compiler->info, DISK_KERNEL, key, *binary, *bytes);
    return status;
}

impel_status notes_compile(const note_compiler *compiler, const char *noted,
                           compiled_note *compiled)
{
    text_buffer source = {0};
    text_buffer key = {0};
    text_add(&source, compiler->slots->prelude(compiler->device));
    text_add(&source, noted);
    add_without_places(&key, source.failed ? "" : source.bytes);
    size_t bytes = 0;
    const impel_status status =
        source.failed || key.failed
            ? IMPEL_ERROR_OUT_OF_MEMORY
            : compile(compiler, source.bytes, key.bytes, &compiled->binary, &bytes);
    if (status == IMPEL_OK) {
        pack_kernel *const kernel = &compiled->kernel;
        *kernel =
            (pack_kernel){pack_hash_of(key.bytes, key.length), .binary_bytes = (uint32_t)bytes};
        (void)snprintf(kernel->title, sizeof kernel->title, "%s", source_title(noted).text);
    }
    text_release(&source);
    text_release(&key);
    return status;
}
