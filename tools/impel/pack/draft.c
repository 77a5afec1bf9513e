// Puts a pack together, and writes it as packs/format.h describes.
#include "pack.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

draft draft_begin(void)
{
    return (draft){.targets = allocate(MAX_TARGETS, sizeof(pack_target))};
}

void draft_end(draft *ended)
{
    free(ended->targets);
    free(ended->kernels);
    free(ended->binaries);
}

bool draft_add_target(draft *to, const pack_target *target, uint32_t *index)
{
    for (*index = 0; *index < to->target_count; ++*index)
        if (memcmp((const char *)&to->targets[*index], (const char *)target, sizeof *target) == 0)
            return true;
    if (to->target_count == MAX_TARGETS) {
        fprintf(stderr, "impel: a pack has at most %d targets\n", MAX_TARGETS);
        return false;
    }
    to->targets[to->target_count++] = *target;
    return true;
}

static void *appended(void *array, uint64_t bytes, const void *more, uint64_t more_bytes)
{
    char *const longer = realloc(array, bytes + more_bytes + 1);
    if (!longer) {
        fputs("impel: out of host memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    memcpy(longer + bytes, more, more_bytes);
    return longer;
}

void draft_add_kernel(draft *to, pack_kernel kernel, const void *stored)
{
    for (uint32_t i = 0; i < to->kernel_count; i++)
        if (to->kernels[i].target == kernel.target &&
            memcmp(&to->kernels[i].key, &kernel.key, sizeof kernel.key) == 0)
            return;
    kernel.offset = to->binary_bytes;
    to->binaries = appended(to->binaries, to->binary_bytes, stored, kernel.stored_bytes);
    to->binary_bytes += kernel.stored_bytes;
    to->kernels = appended(to->kernels, to->kernel_count++ * sizeof kernel, &kernel, sizeof kernel);
}

bool draft_read(draft *into, const char *path)
{
    size_t bytes = 0;
    pack old = {0};
    void *const data = read_file(path, &bytes);
    const char *fault = data ? pack_open(data, bytes, &old) : strerror(errno);
    if (!fault && old.header.target_count > MAX_TARGETS)
        fault = "it has too many targets";
    if (fault) {
        fprintf(stderr, "impel: cannot read %s: %s\n", path, fault);
        free(data);
        return false;
    }
    for (; into->target_count < old.header.target_count; into->target_count++)
        pack_target_at(&old, into->target_count, &into->targets[into->target_count]);
    for (uint32_t i = 0; i < old.header.kernel_count; i++) {
        const pack_kernel kernel = pack_kernel_at(&old, i);
        draft_add_kernel(into, kernel, old.bytes + kernel.offset);
    }
    free(data);
    return true;
}

// A program that is starting meanwhile finds the old pack or the new one, but never a part.
static bool replace_file(const char *path, const void *data, size_t bytes)
{
    char unfinished[PATH_MAX + 16];
    snprintf(unfinished, sizeof unfinished, "%s.%d", path, getpid());
    bool is_done = write_file(unfinished, data, bytes);
    if (is_done && rename(unfinished, path) != 0) {
        fprintf(stderr, "impel: cannot write %s: %s\n", path, strerror(errno));
        is_done = false;
    }
    unlink(unfinished);
    return is_done;
}

bool draft_write(const draft *from, const char *path)
{
    const uint64_t target_bytes = from->target_count * sizeof(pack_target);
    const uint64_t kernels_at = sizeof(pack_header) + target_bytes;
    const uint64_t binaries_at = kernels_at + from->kernel_count * sizeof(pack_kernel);
    const uint64_t bytes = binaries_at + from->binary_bytes;
    pack_header *const header = allocate(bytes, 1);
    char *const whole = (char *)header;
    *header = (pack_header){
        .bytes = bytes, .target_count = from->target_count, .kernel_count = from->kernel_count};
    memcpy(header->magic, PACK_MAGIC, sizeof header->magic);
    snprintf(header->release, sizeof header->release, "%s", impel_version());
    memcpy(header + 1, from->targets, target_bytes);
    for (uint32_t i = 0; i < from->kernel_count; i++) {
        pack_kernel kernel = from->kernels[i];
        memcpy(whole + binaries_at + kernel.offset, from->binaries + kernel.offset,
               kernel.stored_bytes);
        kernel.offset += binaries_at;
        memcpy(whole + kernels_at + i * sizeof kernel, &kernel, sizeof kernel);
    }
    header->checksum = pack_checksum(whole, bytes);
    const bool is_written = replace_file(path, whole, bytes);
    free(whole);
    return is_written;
}

// The path is in a string for the assembler, which is inside one for C.
static void print_path(FILE *to, const char *path)
{
    for (const char *at = path; *at; at++) {
        if (*at < ' ' || *at > '~' || strchr("\"\\?", *at))
            fprintf(to, "\\\\%03o", (unsigned char)*at);
        else
            fputc(*at, to);
    }
}

// The checksum makes the text change with the pack, so that compiler caches see it.
static void print_embedding(FILE *to, const char *path, const pack_header *header)
{
    const uint64_t name = header->checksum.words[0];
    fprintf(
        to,
        "// Written by `impel pack`. Linked into a program, it adds a kernel pack at the start.\n"
        "#include <impel/pack.h>\n\n"
        "__asm__(\".pushsection .rodata\\n\"\n"
        "        \".globl impel_pack_%016" PRIx64 "\\n.hidden impel_pack_%016" PRIx64 "\\n\"\n"
        "        \"impel_pack_%016" PRIx64 ": .incbin \\\"",
        name, name, name);
    print_path(to, path);
    fprintf(to,
            "\\\"\\n\"\n"
            "        \".popsection\");\n"
            "extern const char impel_pack_%016" PRIx64 "[];\n\n"
            "__attribute__((constructor)) static void add_pack(void)\n{\n"
            "    // If it is refused, IMPEL_LOG=cache says why.\n"
            "    const impel_status status = impel_pack_add(impel_pack_%016" PRIx64 ", %" PRIu64
            "U);\n"
            "    (void)status;\n}\n",
            name, name, header->bytes);
}

bool draft_write_embedding(const char *pack_path, const char *path)
{
    char absolute[PATH_MAX];
    size_t bytes = 0;
    pack_header *const header = realpath(pack_path, absolute) ? read_file(absolute, &bytes) : NULL;
    FILE *const file = header ? fopen(path, "we") : NULL;
    if (file)
        print_embedding(file, absolute, header);
    const bool is_written = file && close_written(file);
    if (!is_written)
        fprintf(stderr, "impel: cannot write %s: %s\n", path, strerror(errno));
    free(header);
    return is_written;
}
